//! Puts arguments into a line of a body.

use std::borrow::Cow;
use std::fmt::Write;

use gpuasm_syntax::MAX_LINE_BYTES;

use super::arguments::Parameter;
use super::words::NAME;

#[derive(Clone, Copy, Default)]
pub struct Substitution<'a> {
    pub parameters: &'a [Parameter],
    pub values: &'a [Cow<'a, str>],
    /// `\@`, which `.rept` leaves alone.
    pub calls: Option<u32>,
    /// `\+`.
    pub iteration: u32,
    /// `.altmacro`: parameters need no backslash, and `&` may end them.
    pub alternate: bool,
}

impl Substitution<'_> {
    /// Stops once the result is longer than any statement may be.
    pub fn apply(&self, mut text: &str, out: &mut String) {
        let starts_substitution = |byte: u8| byte == b'\\' || self.alternate && is_parameter_byte(byte);
        out.reserve(text.len() + 32);
        while let Some(at) = text.bytes().position(starts_substitution) {
            if out.len() > MAX_LINE_BYTES {
                return;
            }
            out.push_str(&text[..at]);
            text = &text[at..];
            text = match (text.as_bytes(), self.calls) {
                ([b'\\', b'(', b')', ..], _) => &text[3..],
                ([b'\\', b'@', ..], Some(calls)) => push_count(calls, text, out),
                ([b'\\', b'+', ..], _) => push_count(self.iteration, text, out),
                _ => self.push_word(text, out),
            };
        }
        out.push_str(text);
    }

    fn push_word<'a>(&self, text: &'a str, out: &mut String) -> &'a str {
        let start = usize::from(text.starts_with('\\'));
        let end = start + text.bytes().skip(start).take_while(|&byte| is_parameter_byte(byte)).count();
        let (name, rest) = (&text[start..end], &text[end..]);
        let value = self.parameters.iter().zip(self.values).find(|(parameter, _)| parameter.name == name);
        // Before LLVM 19 a bare name stayed, and sources rely on that for parameters named after counters.
        let is_counter = start == 0 && name.ends_with("cnt") && rest.starts_with('(');
        let value = value.filter(|(_, value)| !is_counter || value.ends_with("cnt") && value.len() <= "lgkmcnt".len());
        out.push_str(value.map_or(&text[..end], |(_, value)| value));
        rest.strip_prefix('&').filter(|_| self.alternate && (start == 1 || value.is_some())).unwrap_or(rest)
    }
}

fn push_count<'a>(count: u32, text: &'a str, out: &mut String) -> &'a str {
    _ = write!(out, "{count}");
    &text[2..]
}

#[inline]
fn is_parameter_byte(byte: u8) -> bool {
    NAME.has(byte) && byte != b'@' && byte != b'?'
}
