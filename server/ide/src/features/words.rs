//! The words of a line, for text that is half typed or that no reader looks at, such as a macro's body.

use std::ops::Range;

use gpuasm_syntax::Source;

/// Some work here grows with the square of a line's length.
pub const MAX_LINE_BYTES: usize = 4096;
const MAX_SUFFIXES: usize = 12;

/// The line, or nothing if it is too long to look at.
pub fn readable(source: &Source, line: u32) -> &str {
    Some(source.line(line)).filter(|text| text.len() <= MAX_LINE_BYTES).unwrap_or_default()
}

pub fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$')
}

/// The columns of the word that touches this column; empty if there is none.
pub fn word_at(line: &str, column: usize) -> Range<usize> {
    let Some((before, after)) = line.split_at_checked(column) else { return 0..0 };
    before.trim_end_matches(is_word_char).len()..line.len() - after.trim_start_matches(is_word_char).len()
}

/// Each word with its column.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let column = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty()).map(move |word| (column(word), word))
}

/// `a.b.c`, `a.b` and `a`: a name may carry suffixes, as in `sum.reuse`.
pub fn stems(word: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(word), |word| word.rsplit_once('.').map(|(stem, _)| stem))
        .filter(|it| !it.is_empty())
        .take(MAX_SUFFIXES + 1)
}

/// Whether a comment is open after this start of a line.
pub fn ends_in_comment(start: &str, leader: &str) -> bool {
    start.contains(leader) || start.contains("//") || start.rfind("/*") > start.rfind("*/")
}

/// `3`, `3 and 5`, `3, 5 and 8`.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
