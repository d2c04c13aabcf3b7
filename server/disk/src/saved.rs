//! A file's bytes as they were saved, and edits that leave the rest of them alone.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use gpuasm_syntax::{Edit, MAX_SOURCE_BYTES, Source};

/// Decoding can triple the size.
pub const MAX_FILE_BYTES: u64 = MAX_SOURCE_BYTES as u64 / 4;

pub fn read_bytes(reader: impl Read, size_hint: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
    if size_hint > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size_hint as usize + 1);
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// The lines of a stream, decoded as `Saved` decodes a whole file.
pub struct Lines<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// How much of the reader's buffer the last call handed out.
    lent: usize,
    /// A line that the buffer did not hold whole.
    line: Vec<u8>,
}

impl<R: Read> Lines<R> {
    const BLOCK_BYTES: usize = 128 << 10;

    pub fn new(bytes: R) -> Self {
        let as_utf8 = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Self { reader: BufReader::with_capacity(Self::BLOCK_BYTES, as_utf8), lent: 0, line: Vec::new() }
    }

    /// Some more whole lines; none at the end.
    pub fn more(&mut self) -> io::Result<Cow<'_, str>> {
        let Self { reader, lent, line } = self;
        reader.consume(*lent);
        *lent = reader.fill_buf()?.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        line.clear();
        if *lent == 0 {
            reader.take(MAX_FILE_BYTES + 1).read_until(b'\n', line)?;
        }
        Ok(UTF_8.decode_without_bom_handling(if *lent == 0 { line } else { &reader.buffer()[..*lent] }).0)
    }
}

/// UTF-8, or UTF-16 with a byte order mark. Invalid bytes, such as a Latin-1 comment's, read as U+FFFD.
#[derive(Clone)]
pub struct Saved(pub Vec<u8>);

impl Saved {
    pub fn read(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        read_bytes(&file, file.metadata()?.len()).map(Self)
    }

    pub fn into_source(self) -> Source {
        let (text, ..) = UTF_8.decode(&self.0);
        // Where decoding changed nothing, the bytes need not be copied.
        if text.as_bytes().as_ptr_range() == self.0.as_ptr_range() {
            return Source::new(String::from_utf8(self.0).expect("they have just been decoded"));
        }
        Source::new(text)
    }

    /// The bytes after edits to `text`, which is what they decode to.
    pub fn edited(&self, text: &str, edits: &[Edit]) -> anyhow::Result<Vec<u8>> {
        let (encoding, bom) = Encoding::for_bom(&self.0).unwrap_or((UTF_8, 0));
        let (mut result, mut rest) = (self.0[..bom].to_vec(), &self.0[bom..]);
        let mut decoded = 0;
        for edit in edits.iter().map(|edit| edit.narrowed(text)) {
            ensure!(
                !edit.text.contains('\u{fffd}'),
                "a fix would rewrite bytes that are not valid {}",
                encoding.name()
            );
            let (kept, replaced) = (&text[decoded..edit.range.start], &text[edit.range.clone()]);
            result.extend(take(&mut rest, kept, encoding));
            take(&mut rest, replaced, encoding);
            match encoding {
                _ if encoding == UTF_8 => result.extend(edit.text.bytes()),
                _ if encoding == UTF_16BE => result.extend(edit.text.encode_utf16().flat_map(u16::to_be_bytes)),
                _ => result.extend(edit.text.encode_utf16().flat_map(u16::to_le_bytes)),
            }
            decoded = edit.range.end;
        }
        result.extend(rest);
        Ok(result)
    }
}

/// Splits off the leading bytes, which decode to `text`.
fn take<'a>(bytes: &mut &'a [u8], text: &str, encoding: &'static Encoding) -> &'a [u8] {
    let mut len = 0;
    if encoding == UTF_8 {
        for piece in text.split_inclusive('\u{fffd}') {
            let Some(valid) = piece.strip_suffix('\u{fffd}') else {
                len += piece.len();
                continue;
            };
            len += valid.len();
            let next = bytes[len..bytes.len().min(len + 4)].utf8_chunks().next();
            len += next.filter(|chunk| chunk.valid().is_empty()).map_or('\u{fffd}'.len_utf8(), |it| it.invalid().len());
        }
    } else {
        len = 2 * text.encode_utf16().count();
    }
    let (taken, rest) = bytes.split_at(len.min(bytes.len()));
    *bytes = rest;
    taken
}

/// Leaves the file either as it was or wholly written, with its permissions, its owner and the links to it by name.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    let folder = path.parent().context("it has no folder")?;
    let mut file = tempfile::Builder::new().prefix(".gpuasm").tempfile_in(folder)?;
    file.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; anyone else's copy is rightly their own.
        let _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    file.as_file().set_permissions(metadata.permissions())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
