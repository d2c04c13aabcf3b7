//! Where statements come from: a file, or the body of a macro or repetition. Comments end here.

use std::ops::Range;

use gpuasm_syntax::{Source, trim_end};

use super::substitution::Substitution;
use super::words::{offset_in, quoted_len};

/// A statement without its comments and the blanks around it.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    /// Its line in the file where it was written.
    pub number: u32,
    /// Its columns there.
    pub start: usize,
    pub end: usize,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The text is what stands at its columns.
    Verbatim,
    /// Arguments were substituted, or a comment joined it from several lines.
    Composed,
    /// A comment starts in it and never ends.
    OpenComment,
}

impl<'a> Line<'a> {
    #[inline]
    fn new(number: u32, code: &'a str, form: Form) -> Self {
        let text = trim_end(code).trim_ascii_start();
        let start = offset_in(code, text);
        Self { text, number, start, end: start + text.len(), form }
    }

    /// The line from which only `part`, a slice of its text, is left.
    #[inline]
    pub fn narrowed(self, part: &'a str) -> Self {
        if self.form == Form::Composed {
            return Self { text: part, ..self };
        }
        let start = self.start + offset_in(self.text, part);
        Self { text: part, start, end: start + part.len(), ..self }
    }

    #[inline]
    pub fn columns(&self) -> Range<usize> {
        self.start..self.end
    }
}

#[derive(Hash)]
pub struct BodyLine {
    text: Box<str>,
    number: u32,
    columns: Range<usize>,
    has_backslash: bool,
}

impl From<Line<'_>> for BodyLine {
    fn from(line: Line) -> Self {
        let has_backslash = line.text.contains('\\');
        Self { text: line.text.into(), number: line.number, columns: line.columns(), has_backslash }
    }
}

impl BodyLine {
    pub fn text(&self) -> &str {
        &self.text
    }
}

pub enum Input<'a> {
    File { source: &'a Source, next: u32 },
    Body { lines: std::slice::Iter<'a, BodyLine>, substitution: &'a Substitution<'a> },
}

impl<'a> Input<'a> {
    /// `buffer` holds the text if it is not a slice of what was written.
    #[inline]
    pub fn next<'b>(&mut self, buffer: &'b mut String) -> Option<Line<'b>>
    where
        'a: 'b,
    {
        match self {
            Self::File { source, next } => (*next < source.line_count()).then(|| file_line(source, next, buffer)),
            Self::Body { lines, substitution } => {
                let BodyLine { text, number, columns, has_backslash } = lines.next()?;
                let mut text: &str = text;
                if *has_backslash || substitution.alternate {
                    buffer.clear();
                    substitution.apply(text, buffer);
                    // A quoted argument can bring a comment with it.
                    text = buffer[..code_len(buffer)].trim_ascii();
                }
                Some(Line { text, number: *number, start: columns.start, end: columns.end, form: Form::Composed })
            }
        }
    }

    /// Passes over lines that cannot start with a directive, without the cost of substituting in them, and says
    /// how many there were.
    pub fn skip_to_directive(&mut self) -> usize {
        let Self::Body { lines, .. } = self else { return 0 };
        let rest = lines.as_slice();
        let skipped = rest.iter().take_while(|line| !line.text.starts_with(['.', '\\'])).count();
        *lines = rest[skipped..].iter();
        skipped
    }
}

#[inline]
pub fn file_line<'a>(source: &'a Source, next: &mut u32, buffer: &'a mut String) -> Line<'a> {
    let (number, text) = (*next, source.line(*next));
    *next += 1;
    let (code, comment) = text.split_at(code_len(text));
    if comment.starts_with("/*") && !code.trim_ascii_start().starts_with('#') {
        return around_block_comments(source, next, buffer);
    }
    Line::new(number, code, Form::Verbatim)
}

/// Where the first comment starts.
#[inline]
pub fn code_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut from = 0;
    while let Some(found) = memchr::memchr3(b';', b'/', b'"', &bytes[from..]) {
        let at = from + found;
        from = match bytes[at..] {
            [_, b'\'', ..] if bytes[..at].ends_with(b"'") => at + 2,
            [b';', ..] | [b'/', b'/' | b'*', ..] => return at,
            [b'"', ..] => quoted_len(&bytes[at..]).map_or(bytes.len(), |len| at + len),
            _ => at + 1,
        };
    }
    bytes.len()
}

/// Blanks out the block comments of the line before `next`, and reads on to the end of the last.
fn around_block_comments<'a>(source: &Source, next: &mut u32, buffer: &'a mut String) -> Line<'a> {
    let mut number = *next - 1;
    let mut rest = source.line(number);
    let (mut has_code, mut first_line_len) = (false, None);
    buffer.clear();
    loop {
        let (code, comment) = rest.split_at(code_len(rest));
        buffer.push_str(code);
        has_code |= !code.trim_ascii().is_empty();
        let Some(mut inside) = comment.strip_prefix("/*") else { break };
        let (opened, mut blanks) = (Line::new(*next - 1, "", Form::OpenComment), "/*".len());
        let len = loop {
            match inside.find("*/") {
                Some(at) => break at + "*/".len(),
                None if *next == source.line_count() => return Line { end: usize::MAX, ..opened },
                None if has_code => _ = first_line_len.get_or_insert(buffer.len()),
                None => {
                    buffer.clear();
                    number = *next;
                }
            }
            (inside, blanks) = (source.line(*next), 0);
            *next += 1;
        };
        buffer.extend(std::iter::repeat_n(' ', blanks + len));
        rest = &inside[len..];
    }
    let line = Line::new(number, buffer, Form::Verbatim);
    match first_line_len {
        Some(end) if line.end > end => Line { end, form: Form::Composed, ..line },
        _ => line,
    }
}
