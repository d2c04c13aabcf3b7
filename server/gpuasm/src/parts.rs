//! Cuts a huge dump into parts that are checked alone, so that memory stays small and every core has work.

use std::io::{self, BufRead, Read};

use gpuasm_disk::{MAX_FILE_BYTES, decoding};
use gpuasm_isa::{Cut, Isa};
use gpuasm_syntax::Source;

use crate::VENDORS;

/// A part ends at the first place after this size where it can.
const PART_BYTES: usize = 4 << 20;

pub struct Part {
    pub source: Source,
    /// What to add to its line numbers to get the file's.
    pub line_offset: u32,
}

pub struct Parts<'a> {
    reader: Box<dyn BufRead + Send + 'a>,
    isa: Option<&'static dyn Isa>,
    /// The lines that later parts need: the first `gpuasm: target=` comment, and the latest header.
    target_comment: String,
    header: String,
    open_allow_regions: usize,
    /// The part being collected; `None` once the file has ended.
    next: Option<(String, u32)>,
    lines_read: u32,
}

impl<'a> Parts<'a> {
    pub fn new(bytes: impl Read + Send + 'a) -> Self {
        Self {
            reader: Box::new(io::BufReader::with_capacity(1 << 16, decoding(bytes))),
            isa: None,
            target_comment: String::new(),
            header: String::new(),
            open_allow_regions: 0,
            next: Some((String::new(), 0)),
            lines_read: 0,
        }
    }

    /// Reads on to the next cut. The line after it starts the next part.
    fn fill(&mut self, text: &mut String) -> io::Result<()> {
        let annotation = memchr::memmem::Finder::new("gpuasm:");
        let mut scanned = 0;
        loop {
            let room = MAX_FILE_BYTES.saturating_sub(text.len() as u64);
            if room == 0 {
                let limit = MAX_FILE_BYTES >> 20;
                return Err(io::Error::other(format!(
                    "it has more than the limit of {limit} MiB in one kernel or source"
                )));
            }
            if self.reader.by_ref().take(room).read_line(text)? == 0 {
                return Ok(());
            }
            self.lines_read = self.lines_read.saturating_add(1);
            if text.len() < PART_BYTES {
                continue;
            }
            if self.isa.is_none() && scanned == 0 {
                let head = Source::new(&**text);
                self.isa = VENDORS.iter().find(|isa| isa.recognises(&head));
            }
            let (mut cut, mut last) = (Cut::No, "");
            for line in text[scanned..].split_inclusive('\n') {
                (cut, last) = (self.isa.map_or(Cut::No, |isa| isa.cut(line.trim_end_matches(['\r', '\n']))), line);
                if cut == Cut::Header {
                    line.clone_into(&mut self.header);
                }
                if let Some(at) = annotation.find(line.as_bytes()) {
                    self.note(line[at + annotation.needle().len()..].trim_start());
                }
            }
            scanned = text.len();
            if cut != Cut::No && self.open_allow_regions == 0 {
                let context =
                    [self.target_comment.as_str(), if cut == Cut::Header { "" } else { &self.header }].concat();
                let offset = self.lines_read.saturating_sub(1 + context.lines().count() as u32);
                self.next = Some((context + last, offset));
                text.truncate(scanned - last.len());
                return Ok(());
            }
        }
    }

    fn note(&mut self, annotation: &str) {
        if annotation.starts_with("target") && self.target_comment.is_empty() {
            self.target_comment = format!("// gpuasm: {annotation}");
        } else if annotation.starts_with("allow-begin") {
            self.open_allow_regions += 1;
        } else if annotation.starts_with("allow-end") {
            self.open_allow_regions = self.open_allow_regions.saturating_sub(1);
        }
    }
}

impl Iterator for Parts<'_> {
    type Item = io::Result<Part>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut text, line_offset) = self.next.take()?;
        text.reserve(PART_BYTES + PART_BYTES / 4);
        Some(self.fill(&mut text).map(|()| Part { source: Source::new(text), line_offset }))
    }
}
