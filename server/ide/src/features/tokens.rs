//! The colouring that a grammar cannot do: registers in flight, names by their kind, and inactive lines.

use std::ops::Range;

use gpuasm_analysis::counters::Hold;
use gpuasm_syntax::Span;

use super::names::{NameKind, Names};
use super::words::{readable, stems, words};
use super::{cursor, outline};
use crate::Analysis;

/// In order of rank, where two start at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TokenKind {
    Inactive,
    /// It is yet to be written when the instruction has issued.
    RegisterInFlight,
    Register,
    Kernel,
    Macro,
    Symbol,
}

/// In text order, and none overlap.
pub fn tokens(analysis: Analysis, lines: Range<u32>) -> Vec<(Span, TokenKind)> {
    let (check, names) = (analysis.check(), Names::new(analysis));
    let lines = lines.start..lines.end.min(check.source.line_count());
    let mut tokens = Vec::new();
    for skipped in outline::inactive(check.program) {
        let shown = skipped.start.max(lines.start)..skipped.end.min(lines.end);
        tokens.extend(shown.map(|line| (check.source.trimmed(line), TokenKind::Inactive)));
    }
    check.each_in_flight(check.program.on_lines(lines.clone()), |at, in_flight| {
        for access in cursor::operands(&check, at) {
            let mut results = in_flight.iter().filter(|it| it.hold == Hold::Result && it.regs.overlaps(access.regs));
            let is_in_flight =
                (access.write && access.held_by != 0) || results.any(|it| !it.is_retired_by(check.program, at));
            let kind = if is_in_flight { TokenKind::RegisterInFlight } else { TokenKind::Register };
            tokens.push((check.access_span(at, access), kind));
        }
    });
    let known = names.all(|kind| kind != NameKind::Label);
    for line in lines.clone() {
        for (column, word) in words(readable(check.source, line)) {
            let Some((name, &kind)) = stems(word).find_map(|stem| known.get_key_value(stem)) else { continue };
            let span = Span::new(line, column..column + name.len());
            let token = match kind {
                NameKind::Macro => TokenKind::Macro,
                NameKind::Symbol => TokenKind::Symbol,
                NameKind::Kernel | NameKind::Label => TokenKind::Kernel,
            };
            tokens.extend(names.is_use(check.source, span, kind).then_some((span, token)));
        }
    }
    tokens.retain(|(span, _)| span.start < span.end && lines.contains(&span.line));
    tokens.sort_by_key(|&(span, kind)| (span.line, span.start, kind));
    tokens.dedup_by(|(next, _), (kept, _)| next.line == kept.line && next.start < kept.end);
    tokens
}
