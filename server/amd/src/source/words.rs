//! Cutting names and strings off the front of a statement.

use gpuasm_syntax::Alphabet;

pub static NAME: Alphabet = Alphabet::with(b"_.$?@");

/// The word that `text` starts with, perhaps empty, and what follows it and its blanks.
#[inline]
pub fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(NAME.word_len(text.as_bytes()));
    (word, rest.trim_ascii_start())
}

/// The same for a symbol's name, which may be quoted.
#[inline]
pub fn split_name(text: &str) -> (&str, &str) {
    split_string(text).unwrap_or_else(|| split_word(text))
}

/// The contents of the string that `text` starts with, and what follows it and its blanks.
#[inline]
pub fn split_string(text: &str) -> Option<(&str, &str)> {
    let len = text.starts_with('"').then(|| quoted_len(text.as_bytes()))??;
    Some((&text[1..len - 1], text[len..].trim_ascii_start()))
}

/// The length of the string or character literal that `text` starts with, quotes included.
#[inline]
pub fn quoted_len(text: &[u8]) -> Option<usize> {
    match text {
        [b'\'', b'\\', _, b'\'', ..] => Some(4),
        [b'\'', _, b'\'', ..] => Some(3),
        [b'"', ..] => {
            let mut at = 1;
            while *text.get(at)? != b'"' {
                at += if text[at] == b'\\' { 2 } else { 1 };
            }
            Some(at + 1)
        }
        _ => None,
    }
}

pub fn skip_comma(text: &str) -> &str {
    text.strip_prefix(',').map_or(text, str::trim_ascii_start)
}

/// Where `part`, a slice of `whole`, starts in it.
#[inline]
pub fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr().saturating_sub(whole.as_ptr().addr()).min(whole.len())
}

/// What follows `word` on each line that starts with it.
pub fn lines_starting<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    memchr::memmem::find_iter(text.as_bytes(), word).filter_map(move |at| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        let rest = &text[at + word.len()..];
        let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
        starts_line.then(|| rest.split(['\n', '\r']).next().unwrap_or(rest).trim_ascii())
    })
}
