//! A text with an index of its lines.

use std::ops::Range;

use crate::search::Searches;
use crate::{Edit, LineChange, each_line_break};

/// Offsets are 32 bits wide; callers refuse longer texts.
pub const MAX_SOURCE_BYTES: usize = 2 << 30;

/// Part of one line. Lines and byte columns count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub line: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(line: u32, columns: Range<usize>) -> Self {
        Self { line, start: columns.start as u32, end: columns.end as u32 }
    }
}

/// Lines end at LF, CRLF or CR, as in LSP. There is always a last line without an ending, perhaps empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    text: String,
    starts: Vec<u32>,
    searches: Searches,
}

impl Source {
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        let mut starts = vec![0];
        add_line_starts(&text, 0..text.len(), &mut starts);
        Self { text, starts, searches: Searches::default() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Makes room for this many more bytes.
    pub fn reserve(&mut self, bytes: usize) {
        self.text.reserve(bytes);
    }

    /// Whole lines from the top, at most `bytes` long: a bounded place to look for headers.
    pub fn head(&self, bytes: usize) -> &str {
        if self.text.len() <= bytes { &self.text } else { &self.text[..self.line_start(self.line_at(bytes))] }
    }

    /// The lines that start in the first `bytes`.
    pub fn head_lines(&self, bytes: usize) -> impl Iterator<Item = &str> {
        (0..self.line_count()).take_while(move |&line| self.line_start(line) < bytes).map(|line| self.line(line))
    }

    /// The offsets of a word that holds no line ending. After an edit, only the lines that it touched are searched.
    pub fn find_all(&self, word: &'static str) -> impl Iterator<Item = usize> + use<> {
        self.find_from(word, 0)
    }

    pub fn find_from(&self, word: &'static str, start: usize) -> impl Iterator<Item = usize> + use<> {
        let offsets = self.searches.find(&self.text, word);
        (offsets.partition_point(|&at| (at as usize) < start)..offsets.len()).map(move |index| offsets[index] as usize)
    }

    /// The line of each of those.
    pub fn lines_with(&self, word: &'static str) -> impl Iterator<Item = &str> {
        self.find_all(word).map(|offset| self.line(self.line_at(offset)))
    }

    pub fn contains(&self, word: &'static str) -> bool {
        self.find_all(word).next().is_some()
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The last line that is not blank, or else the first.
    pub fn last_written_line(&self) -> u32 {
        self.line_at(self.text.trim_ascii_end().len())
    }

    /// The line without its ending; empty past the last line.
    #[inline(always)]
    pub fn line(&self, line: u32) -> &str {
        let text = &self.text[self.line_start(line)..self.line_start(line.saturating_add(1))];
        let text = text.strip_suffix('\n').unwrap_or(text);
        text.strip_suffix('\r').unwrap_or(text)
    }

    #[inline]
    pub fn line_start(&self, line: u32) -> usize {
        self.starts.get(line as usize).map_or(self.text.len(), |&start| start as usize)
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start as usize <= offset) as u32 - 1
    }

    /// The offsets of a span, clamped to its line and to character boundaries.
    pub fn range(&self, span: Span) -> Range<usize> {
        let (start, text) = (self.line_start(span.line), self.line(span.line));
        let offset = |column: u32| start + text.floor_char_boundary(column as usize);
        offset(span.start)..offset(span.end.max(span.start))
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[self.range(span)]
    }

    /// The line without the blanks around it.
    pub fn trimmed(&self, line: u32) -> Span {
        let start = self.indentation(line).len();
        Span::new(line, start..self.line(line).trim_end().len().max(start))
    }

    pub fn indentation(&self, line: u32) -> &str {
        let text = self.line(line);
        &text[..text.len() - text.trim_start_matches([' ', '\t']).len()]
    }

    /// The line ending in use around `line`.
    pub fn line_ending(&self, line: u32) -> &str {
        let line = line.min(self.line_count().saturating_sub(2));
        let ending = &self.text[self.line_start(line) + self.line(line).len()..self.line_start(line + 1)];
        if ending.is_empty() { "\n" } else { ending }
    }

    pub fn replace(&self, span: Span, text: impl Into<String>) -> Edit {
        Edit { range: self.range(span), text: text.into() }
    }

    /// Adds `text` as a line of its own before `line`, or after the last line.
    pub fn insert_line(&self, line: u32, text: &str) -> Edit {
        let (at, ending) = (self.line_start(line), self.line_ending(line));
        let text = if line < self.line_count() { format!("{text}{ending}") } else { format!("{ending}{text}") };
        Edit { range: at..at, text }
    }

    pub fn delete_line(&self, line: u32) -> Edit {
        Edit { range: self.line_start(line)..self.line_start(line + 1), text: String::new() }
    }

    /// Applies one edit in place and says which lines it touched.
    pub fn apply(&mut self, edit: &Edit) -> LineChange {
        self.splice(edit.range.clone(), &edit.text)
    }

    pub fn splice(&mut self, range: Range<usize>, text: &str) -> LineChange {
        // Starting one byte early covers an edit that joins or parts a CR and an LF.
        let after_cr = self.text[..range.start].ends_with('\r');
        let first = self.line_at(range.start - usize::from(after_cr));
        let old_end = self.line_at(range.end) + 1;
        let growth = text.len().wrapping_sub(range.len());
        let scanned = self.line_start(first)..self.line_start(old_end).wrapping_add(growth);
        let reaches_end = old_end == self.line_count();
        // `replace_range` copies byte by byte.
        if range.start == self.text.len() {
            self.text.push_str(text)
        } else {
            self.text.replace_range(range, text)
        }
        self.searches.follow(&self.text, scanned.clone(), growth);

        for start in &mut self.starts[old_end as usize..] {
            *start = start.wrapping_add(growth as u32);
        }
        let mut starts = Vec::new();
        add_line_starts(&self.text, scanned.clone(), &mut starts);
        starts.retain(|&start| reaches_end || (start as usize) < scanned.end);
        let new_end = first + 1 + starts.len() as u32;
        self.starts.splice(first as usize + 1..old_end as usize, starts);
        LineChange { first, old_end, new_end }
    }
}

fn add_line_starts(text: &str, range: Range<usize>, starts: &mut Vec<u32>) {
    let bytes = text.as_bytes();
    each_line_break(&bytes[range.clone()], |at| {
        let next = range.start + at + 1;
        if bytes[next - 1] == b'\n' || bytes.get(next) != Some(&b'\n') {
            starts.push(next as u32);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lf_crlf_and_cr_end_lines() {
        let source = Source::new("a\r\nb\rc\x0cd\u{2028}\n");
        let lines: Vec<_> = (0..source.line_count()).map(|line| source.line(line)).collect();
        assert_eq!(lines, ["a", "b", "c\x0cd\u{2028}", ""]);
    }

    #[test]
    fn every_small_edit_leaves_the_index_of_a_fresh_text() {
        let text = "a\r\n\rb\n\nc\r";
        for start in 0..=text.len() {
            for end in start..=text.len() {
                for inserted in ["", "x", "\n", "\r", "\r\n", "\nx\r", "b\nb"] {
                    let mut source = Source::new(text);
                    assert_eq!(source.find_all("b").collect::<Vec<_>>(), [4]);
                    let change = source.apply(&Edit { range: start..end, text: inserted.into() });
                    assert_eq!(source, Source::new(source.text()), "{start}..{end} {inserted:?}");
                    assert!(source.find_all("b").eq(source.text().match_indices('b').map(|(at, _)| at)));
                    assert_eq!(source.line_count() - change.new_end, Source::new(text).line_count() - change.old_end);
                }
            }
        }
    }

    #[test]
    fn inserted_lines_take_the_files_ending() {
        let source = Source::new("a\r\nb");
        let edits = [source.insert_line(1, "x"), source.insert_line(2, "y")];
        assert_eq!(Edit::apply_all(source.text(), &edits), "a\r\nx\r\nb\r\ny");
    }
}
