//! Cuts off what stands around an instruction on its line: control field, address, braces, encoding and comments.

use std::ops::Range;

use gpuasm_syntax::{Alphabet, leading_hex, skip_blanks, trim_end};

const WORD_DIGITS: usize = 16;

/// All ranges are byte columns.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// Where all of this starts, after any indentation and labels.
    pub start: usize,
    /// A field before the instruction, whether or not it is well formed.
    pub control: Option<Range<usize>>,
    pub address: Option<u32>,
    /// The `{` of a dual-issued pair, and its `}`.
    pub opens_pair: Option<usize>,
    pub closes_pair: Option<usize>,
    /// What is left for the grammar, without any `;`.
    pub body: Range<usize>,
    pub terminated: bool,
    /// Text after the `;` that is no comment.
    pub rest: Option<Range<usize>>,
    /// The digits of an encoding, perhaps cut short.
    pub word: Option<Range<usize>>,
    /// Its value, if it is whole.
    pub word_value: Option<u64>,
    /// What follows `//`.
    pub comment: Option<Range<usize>>,
    /// A `/*` comment goes on past the line.
    pub opens_comment: bool,
}

impl Frame {
    /// Reads the line from byte `at`.
    #[inline(always)]
    pub fn new(line: &str, mut at: usize) -> Self {
        let bytes = line.as_bytes();
        let mut frame = Self::default();
        at = skip_blanks(bytes, at);
        frame.start = at;
        if bytes.get(at) != Some(&b'/') {
            frame.control = control_at(bytes, at);
            at = frame.control.as_ref().map_or(at, |control| control.end);
        }
        at = frame.skip_comments(line, at);
        if bytes.get(at) == Some(&b'{') {
            frame.opens_pair = Some(at);
            at = skip_blanks(bytes, at + 1);
        }

        let end = body_end(bytes, at);
        let mut body = trim_end(&line[at..end]);
        if body.len() > 1 && body.ends_with('}') && body.matches('}').count() > body.matches('{').count() {
            frame.closes_pair = Some(at + body.len() - 1);
            body = body[..body.len() - 1].trim_ascii_end();
        }
        frame.body = at..at + body.len();
        frame.terminated = bytes.get(end) == Some(&b';');
        at = skip_blanks(bytes, end + usize::from(frame.terminated));
        if bytes.get(at) == Some(&b'}') {
            frame.closes_pair = Some(at);
            at += 1;
        }
        at = frame.skip_comments(line, at);
        frame.rest = (at < line.len()).then_some(at..line.len());
        frame
    }

    /// The same, but what a log has put before an address or an encoding is passed over.
    #[inline(always)]
    pub fn of_listing(line: &str, at: usize) -> Self {
        let mut frame = Self::new(line, at);
        if frame.control.is_none() && frame.address.is_none() && !frame.terminated && !frame.body.is_empty() {
            frame.pass_stamp(line);
        }
        frame
    }

    #[inline(never)]
    fn pass_stamp(&mut self, line: &str) {
        let rest = Self::new(line, self.body.end);
        let prefix = &line[self.body.clone()];
        let is_stamp = !prefix.starts_with(|first: char| first.is_ascii_uppercase() || first == '@')
            || prefix.ends_with([':', ']']);
        if is_stamp && !prefix.starts_with('.') && (rest.address.is_some() || rest.is_lone_word()) {
            *self = rest;
        }
    }

    /// The same, and labels are passed over too.
    pub fn of_instruction(line: &str) -> Self {
        let mut frame = Self::of_listing(line, 0);
        while let Some(label) = frame.label(line) {
            frame = Self::new(line, frame.body.start + label.len() + 1);
        }
        frame
    }

    /// The name, if the body starts with a label.
    #[inline]
    pub fn label<'a>(&self, line: &'a str) -> Option<&'a str> {
        if self.control.is_none() && self.address.is_none() { label_at(&line[self.body.clone()]) } else { None }
    }

    /// The comment, if it holds NAK's control field.
    pub fn nak_field(&self, line: &str) -> Option<Range<usize>> {
        let starts = ["delay=", "wt=", "rd:", "wr:", "reuse=", "yld"];
        let comment = self.comment.clone()?;
        // A further comment may follow it.
        let field = line[comment.clone()].split("//").next()?.trim_ascii_end();
        starts.iter().any(|start| field.starts_with(start)).then_some(comment.start..comment.start + field.len())
    }

    /// Whether the line holds nothing but an encoding.
    pub fn is_lone_word(&self) -> bool {
        self.word.is_some() && self.body.is_empty() && self.address.is_none() && self.control.is_none()
    }

    /// The value on a line that holds nothing but an encoding; `Some(None)` if that is cut short.
    pub fn lone_word(line: &str) -> Option<Option<u64>> {
        // Half of the lines of a listing are just as the tools print this.
        let usual = line[skip_blanks(line.as_bytes(), 0)..].strip_prefix("/* 0x").and_then(|it| it.strip_suffix(" */"));
        usual.and_then(word_of).map(Some).or_else(|| {
            let frame = Self::of_listing(line, 0);
            frame.is_lone_word().then_some(frame.word_value)
        })
    }

    #[inline(always)]
    fn skip_comments(&mut self, line: &str, at: usize) -> usize {
        let at = skip_blanks(line.as_bytes(), at);
        if matches!(line.as_bytes().get(at), Some(b'/' | b'#')) { self.read_comments(line, at) } else { at }
    }

    fn read_comments(&mut self, line: &str, mut at: usize) -> usize {
        let bytes = line.as_bytes();
        loop {
            at = skip_blanks(bytes, at);
            match bytes[at..] {
                [b'/', b'*', ..] => {
                    let start = skip_blanks(bytes, at + 2);
                    let is_word = matches!(bytes[start..], [b'0', b'x' | b'X', ..]);
                    let first = start + if is_word { 2 } else { 0 };
                    let (value, len) = leading_hex(&bytes[first..]);
                    let digits = first..first + len;
                    let after = skip_blanks(bytes, digits.end);
                    let later = || memchr::memmem::find(&bytes[after..], b"*/").map(|offset| after + offset);
                    let close = bytes[after..].starts_with(b"*/").then_some(after).or_else(later);
                    if is_word && (close.is_none() || (close == Some(after) && digits.len() > WORD_DIGITS / 2)) {
                        (self.word, self.word_value) = (Some(digits), (len == WORD_DIGITS).then_some(value));
                    } else if close == Some(after) && digits.len() >= 4 && self.body.is_empty() {
                        self.address = u32::try_from(value).ok();
                    } else if close.is_none() {
                        self.opens_comment = true;
                    }
                    at = close.map_or(line.len(), |close| close + 2);
                }
                [b'/', b'/', ..] => {
                    self.comment =
                        Some(skip_blanks(bytes, at + 2)..line.trim_ascii_end().len().max(skip_blanks(bytes, at + 2)));
                    return line.len();
                }
                [b'#', ..] => return line.len(),
                _ => return at,
            }
        }
    }
}

#[inline]
fn word_of(digits: &str) -> Option<u64> {
    let (word, len) = leading_hex(digits.as_bytes());
    (len == WORD_DIGITS && digits.len() == len).then_some(word)
}

fn label_at(text: &str) -> Option<&str> {
    let (name, rest) = text.split_at(const { &Alphabet::with(b"_.$#") }.word_len(text.as_bytes()));
    (rest.starts_with(':')
        && !name.starts_with(|first: char| first.is_ascii_digit())
        && !matches!(name, "" | "Function"))
    .then_some(name)
}

#[inline(always)]
fn control_at(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    let bracketed = bytes.get(at) == Some(&b'[');
    let first = at + usize::from(bracketed);
    let field = &bytes[first..first + const { &Alphabet::with(b"-:") }.word_len(&bytes[first..])];
    let mut colons = field.iter().filter(|&&byte| byte == b':');
    let end = first + field.len();
    if bracketed {
        return (field.starts_with(b"B") || colons.next().is_some())
            .then(|| at..end + usize::from(bytes.get(end) == Some(&b']')));
    }
    (field.starts_with(b"--") || colons.next().is_some() && (colons.nth(1).is_some() || field.contains(&b'-')))
        .then_some(at..end)
}

/// The first `;` or comment. A `#` inside a word belongs to a CuAssembler label.
fn body_end(bytes: &[u8], start: usize) -> usize {
    let ends = |&at: &usize| match bytes[at] {
        b'/' => matches!(bytes.get(at + 1), Some(b'/' | b'*')),
        b'#' => at == start || bytes[at - 1] != b'.',
        _ => true,
    };
    memchr::memchr3_iter(b';', b'/', b'#', &bytes[start..]).map(|at| start + at).find(ends).unwrap_or(bytes.len())
}
