//! Changes to a text.

use std::ops::Range;

/// Replaces a range of byte offsets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    /// Puts edits in text order, keeping insertions at one place in the order given.
    /// Repeats go, and so does an edit that overlaps an earlier one.
    pub fn normalise(mut edits: Vec<Edit>) -> Vec<Edit> {
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        edits.dedup_by(|next, kept| next.range.start < kept.range.end || (!next.range.is_empty() && next == kept));
        edits
    }

    /// `edits` are in text order and do not overlap.
    pub fn apply_all(text: &str, edits: &[Edit]) -> String {
        let mut result = String::with_capacity(text.len() + edits.iter().map(|edit| edit.text.len()).sum::<usize>());
        let mut copied = 0;
        for edit in edits {
            result.push_str(&text[copied..edit.range.start]);
            result.push_str(&edit.text);
            copied = edit.range.end;
        }
        result + &text[copied..]
    }
}

/// Lines `first..old_end` became lines `first..new_end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineChange {
    pub first: u32,
    pub old_end: u32,
    pub new_end: u32,
}

impl LineChange {
    /// One change that covers this one followed by `next`.
    pub fn then(self, next: Self) -> Self {
        let end = self.new_end.max(next.old_end);
        Self {
            first: self.first.min(next.first),
            old_end: end - self.new_end + self.old_end,
            new_end: end - next.old_end + next.new_end,
        }
    }

    /// Where a line at or after `old_end` is now.
    pub fn moved(self, line: u32) -> u32 {
        line - self.old_end + self.new_end
    }
}
