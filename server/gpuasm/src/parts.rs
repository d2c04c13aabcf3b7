//! Cuts a huge dump into parts that are checked alone, so that memory stays small and every core has work.

use std::io::{self, Read};

use gpuasm_disk::{Lines, MAX_FILE_BYTES};
use gpuasm_ide::annotations::annotations;
use gpuasm_isa::{Cut, Isa};
use gpuasm_syntax::Source;

use crate::VENDORS;

/// A part ends at the first place after this size where it can.
const PART_BYTES: usize = 4 << 20;
/// A part that outgrows its room gets this many times as much, so that few copies are left behind.
const GROWTH: usize = 7;

pub struct Part {
    pub source: Source,
    /// What to add to its line numbers to get the file's.
    pub line_offset: u32,
}

pub struct Parts<R> {
    lines: Lines<R>,
    isa: Option<&'static dyn Isa>,
    /// What the first `gpuasm: target=` comment names, and the latest header. Later parts need both.
    target: Option<String>,
    header: String,
    /// Whether a part ended before any such comment.
    has_part_without_target: bool,
    open_allow_regions: usize,
    /// The part being collected; `None` once the file has ended.
    next: Option<Part>,
    /// How many of its lines have been searched for a cut.
    scanned: u32,
}

impl<R: Read> Parts<R> {
    pub fn new(bytes: R) -> Self {
        Self {
            lines: Lines::new(bytes),
            isa: None,
            target: None,
            has_part_without_target: false,
            header: String::new(),
            open_allow_regions: 0,
            next: Some(Part { source: Source::new(""), line_offset: 0 }),
            scanned: 0,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.next.is_none()
    }

    /// What a target comment names, if it came too late for some of the parts.
    pub fn late_target(&self) -> Option<&str> {
        self.target.as_deref().filter(|_| self.has_part_without_target)
    }

    /// Reads on to the next cut. What follows it starts the next part.
    fn fill(&mut self, mut part: Part) -> io::Result<Part> {
        let mut room = 0;
        loop {
            let (block, len) = (self.lines.more()?, part.source.text().len());
            let (has_ended, new_len) = (block.is_empty(), len + block.len());
            if new_len as u64 > MAX_FILE_BYTES {
                let limit = MAX_FILE_BYTES >> 20;
                return Err(io::Error::other(format!(
                    "it has more than the limit of {limit} MiB in one kernel or source"
                )));
            }
            if new_len > room {
                // The first part may turn out to be the whole file.
                let least = if self.scanned == 0 { PART_BYTES } else { len };
                room = (GROWTH * least).clamp(PART_BYTES + PART_BYTES / 4, MAX_FILE_BYTES as usize);
                part.source.reserve(room - len);
            }
            part.source.splice(len..len, &block);
            if self.scanned == 0 {
                if new_len < PART_BYTES && !has_ended {
                    continue;
                }
                self.isa = VENDORS.iter().find(|isa| isa.recognises(&part.source));
            }
            self.next = self.find_cut(&part.source).map(|(line, cut)| self.split(&mut part, line, cut));
            if self.next.is_some() || has_ended {
                return Ok(part);
            }
        }
    }

    /// Searches the lines that are new.
    fn find_cut(&mut self, source: &Source) -> Option<(u32, Cut)> {
        let mut annotations = annotations(source, self.scanned).into_iter().peekable();
        for line in self.scanned..source.line_count() - 1 {
            self.scanned = line + 1;
            let (above, text) = (&source.text()[..source.line_start(line)], source.line(line));
            let cut = self.isa.map_or(Cut::No, |isa| isa.cut(above, text.trim_ascii_end()));
            if cut == Cut::Header {
                self.header = format!("{text}\n");
            }
            if let Some(annotation) = annotations.next_if(|it| it.span.line == line) {
                self.target = self.target.take().or(annotation.target().map(str::to_owned));
                self.open_allow_regions += usize::from(annotation.begins_region().is_some());
                self.open_allow_regions = self.open_allow_regions.saturating_sub(annotation.ends_region().into());
            }
            if cut != Cut::No && above.len() >= PART_BYTES && self.open_allow_regions == 0 {
                return Some((line, cut));
            }
        }
        None
    }

    /// Takes off the lines from `line` on.
    fn split(&mut self, part: &mut Part, line: u32, cut: Cut) -> Part {
        self.has_part_without_target |= self.target.is_none();
        let comment = self.target.as_ref().map(|target| format!("// gpuasm: target={target}\n")).unwrap_or_default();
        let context = comment + if cut == Cut::Header { "" } else { &self.header };
        let added = context.lines().count() as u32;
        let rest = part.source.line_start(line)..part.source.text().len();
        let source = Source::new(context + &part.source.text()[rest.clone()]);
        part.source.splice(rest, "");
        self.scanned = added + 1;
        Part { source, line_offset: part.line_offset.saturating_add(line).saturating_sub(added) }
    }
}

impl<R: Read> Iterator for Parts<R> {
    type Item = io::Result<Part>;

    fn next(&mut self) -> Option<Self::Item> {
        let part = self.next.take()?;
        Some(self.fill(part))
    }
}
