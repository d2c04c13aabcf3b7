//! Cuts a huge dump into parts that are checked alone, so that memory stays small and every core has work.

use std::io::{self, Read};

use gpuasm_disk::{Lines, MAX_FILE_BYTES};
use gpuasm_isa::{Cut, Isa};
use gpuasm_syntax::Source;

use crate::VENDORS;

/// A part ends at the first place after this size where it can.
const PART_BYTES: usize = 4 << 20;

const ANNOTATION: &str = "gpuasm:";

pub struct Part {
    pub source: Source,
    /// What to add to its line numbers to get the file's.
    pub line_offset: u32,
}

pub struct Parts<R> {
    lines: Lines<R>,
    isa: Option<&'static dyn Isa>,
    /// The lines that later parts need: the first `gpuasm: target=` comment, and the latest header.
    target_comment: String,
    header: String,
    open_allow_regions: usize,
    /// The part being collected; `None` once the file has ended.
    next: Option<Draft>,
    lines_scanned: u32,
}

#[derive(Default)]
struct Draft {
    text: String,
    line_offset: u32,
    /// How much of the text has been searched for a cut.
    scanned: usize,
}

impl<R: Read> Parts<R> {
    pub fn new(bytes: R) -> Self {
        Self {
            lines: Lines::new(bytes),
            isa: None,
            target_comment: String::new(),
            header: String::new(),
            open_allow_regions: 0,
            next: Some(Draft::default()),
            lines_scanned: 0,
        }
    }

    /// Reads on to the next cut. What follows it starts the next part.
    fn fill(&mut self, draft: &mut Draft) -> io::Result<()> {
        loop {
            let block = self.lines.more()?;
            let has_ended = block.is_empty();
            if (draft.text.len() + block.len()) as u64 > MAX_FILE_BYTES {
                let limit = MAX_FILE_BYTES >> 20;
                return Err(io::Error::other(format!(
                    "it has more than the limit of {limit} MiB in one kernel or source"
                )));
            }
            if draft.text.capacity() < draft.text.len() + block.len() {
                // Few, large steps leave few copies behind.
                draft
                    .text
                    .reserve((8 * draft.text.len()).clamp(PART_BYTES + PART_BYTES / 4, MAX_FILE_BYTES as usize / 2));
            }
            draft.text.push_str(&block);
            if self.lines_scanned == 0 {
                if draft.text.len() < PART_BYTES && !has_ended {
                    continue;
                }
                let head = Source::new(std::mem::take(&mut draft.text));
                self.isa = VENDORS.iter().find(|isa| isa.recognises(&head));
                draft.text = head.into_text();
            }
            self.next = self.split(draft);
            if self.next.is_some() || has_ended {
                return Ok(());
            }
        }
    }

    /// Searches the lines that are new, and takes off those from a cut on.
    fn split(&mut self, draft: &mut Draft) -> Option<Draft> {
        let (text, first) = (&draft.text, draft.scanned);
        let is_annotated = memchr::memmem::find(&text.as_bytes()[first..], ANNOTATION.as_bytes()).is_some();
        for end in memchr::memchr_iter(b'\n', &text.as_bytes()[first..]).map(|at| first + at + 1) {
            let (above, line) = text[..end].split_at(std::mem::replace(&mut draft.scanned, end));
            self.lines_scanned = self.lines_scanned.saturating_add(1);
            let cut = self.isa.map_or(Cut::No, |isa| isa.cut(above, line.trim_ascii_end()));
            if cut == Cut::Header {
                line.clone_into(&mut self.header);
            }
            if is_annotated && let Some((_, annotation)) = line.split_once(ANNOTATION) {
                self.note(annotation.trim_start());
            }
            if cut != Cut::No && above.len() >= PART_BYTES && self.open_allow_regions == 0 {
                let context = [&*self.target_comment, if cut == Cut::Header { "" } else { &self.header }].concat();
                let line_offset = self.lines_scanned.saturating_sub(1 + context.lines().count() as u32);
                let (start, scanned) = (above.len(), context.len() + line.len());
                let next = Draft { text: context + &text[start..], line_offset, scanned };
                draft.text.truncate(start);
                return Some(next);
            }
        }
        None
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

impl<R: Read> Iterator for Parts<R> {
    type Item = io::Result<Part>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut draft = self.next.take()?;
        Some(self.fill(&mut draft).map(|()| Part { source: Source::new(draft.text), line_offset: draft.line_offset }))
    }
}
