//! Finds `gpuasm: ...` comments.

use gpuasm_syntax::{Source, Span};

const PREFIX: &str = "gpuasm:";
const COMMENT_LEADERS: [&str; 4] = [";", "//", "#", "/*"];

#[derive(Clone, Copy, Debug)]
pub struct Annotation<'a> {
    /// From `gpuasm:` to the end of the line.
    pub span: Span,
    /// What follows `gpuasm:`.
    text: &'a str,
    /// Whether its comment has the line to itself.
    pub stands_alone: bool,
}

impl<'a> Annotation<'a> {
    pub fn target(&self) -> Option<&'a str> {
        let value = self.text.strip_prefix("target")?.trim_start().strip_prefix('=')?.trim_start();
        value.split(|c: char| c.is_whitespace() || c == '*').next()
    }

    /// The rules that it allows on one line.
    pub fn allowed(&self) -> Option<&'a str> {
        self.arguments_of("allow")
    }

    /// The rules that it allows until a comment ends the region.
    pub fn begins_region(&self) -> Option<&'a str> {
        self.arguments_of("allow-begin")
    }

    pub fn ends_region(&self) -> bool {
        self.text.starts_with("allow-end")
    }

    fn arguments_of(&self, word: &str) -> Option<&'a str> {
        Some(self.text.strip_prefix(word)?.trim_start().strip_prefix('(')?.split_once(')')?.0)
    }
}

/// Those from this line on.
pub fn annotations(source: &Source, first_line: u32) -> Vec<Annotation<'_>> {
    let mut found: Vec<Annotation> = Vec::new();
    let mut last_line = None;
    for offset in source.find_from(PREFIX, source.line_start(first_line)) {
        let line = source.line_at(offset);
        if last_line.replace(line) == Some(line) {
            continue;
        }
        let (before, rest) = source.line(line).split_at(offset - source.line_start(line));
        if COMMENT_LEADERS.iter().any(|leader| before.contains(leader)) {
            found.push(Annotation {
                span: Span::new(line, before.len()..before.len() + rest.trim_end().len()),
                text: rest[PREFIX.len()..].trim(),
                stands_alone: before.chars().all(|c| c.is_whitespace() || ";/#*".contains(c)),
            });
        }
    }
    found
}
