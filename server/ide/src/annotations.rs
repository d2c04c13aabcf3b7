//! Finds `gpuasm: ...` comments.

use gpuasm_syntax::{Source, Span};

const PREFIX: &str = "gpuasm:";
const COMMENT_LEADERS: [&str; 4] = [";", "//", "#", "/*"];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Annotation<'a> {
    /// From `gpuasm:` to the end of the line.
    pub span: Span,
    /// What follows `gpuasm:`.
    pub text: &'a str,
    /// Whether its comment has the line to itself.
    pub stands_alone: bool,
}

pub(crate) fn annotations(source: &Source) -> Vec<Annotation<'_>> {
    let mut found: Vec<Annotation> = Vec::new();
    let mut last_line = None;
    for offset in source.find_all(PREFIX) {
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
