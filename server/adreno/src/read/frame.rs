//! What logs and decoders print in front of a line.

use std::ops::Range;

use gpuasm_syntax::skip_blanks;

#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    /// Where the log prefix ends, with the blank after it; 0 without one.
    pub log_end: usize,
    /// The instruction's index in its shader, where a decoder prints it.
    pub index: Option<u32>,
    /// The `hi32x_lo32x` between the brackets.
    pub encoding: Option<Range<usize>>,
    /// Where the rest of the line starts.
    pub end: usize,
}

impl Frame {
    #[inline]
    pub fn of(line: &str) -> Self {
        let skip_blanks = |at: usize| skip_blanks(line.as_bytes(), at);
        let after_mark = |at: usize| at + if line[at..].starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let mut frame = Self { end: skip_blanks(after_mark(0)), ..Self::default() };
        if let Some(rest) = line[frame.end..].strip_prefix("MESA: ") {
            let level = rest.bytes().take_while(u8::is_ascii_lowercase).count();
            if let Some(rest) = rest[level..].strip_prefix(':') {
                frame.log_end = line.len() - rest.strip_prefix(' ').unwrap_or(rest).len();
                frame.end = skip_blanks(frame.log_end);
            }
        }
        let rest = &line[frame.end..];
        let counts = rest.bytes().take_while(|byte| matches!(byte, b'0'..=b':')).count();
        if counts > 0
            && let Some([b'[', word @ .., b']']) = rest.as_bytes().get(counts..counts + 21)
            && word[8..10] == *b"x_"
            && word.is_ascii()
        {
            let counts = &rest[..counts];
            frame.index = counts.split([':']).nth(2).unwrap_or(counts).parse().ok();
            frame.encoding = Some(frame.end + counts.len() + 1..frame.end + counts.len() + 20);
            frame.end = skip_blanks(frame.end + counts.len() + 21);
        }
        frame
    }

    pub fn is_present(&self) -> bool {
        self.log_end > 0 || self.encoding.is_some()
    }
}
