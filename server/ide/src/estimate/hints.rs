//! Inlay hints on the instructions that stall.

use std::ops::Range;

use gpuasm_analysis::timing::{Stall, Trips};
use gpuasm_isa::{Hint, HintKind};

use super::Estimator;
use super::wording::about;
use crate::Analysis;

/// Shorter stalls, which most dependent arithmetic has, would bury the others.
const MIN_CYCLES: u32 = 8;

/// In text order, at most one a line. The work is bounded by the number of lines, not by the size of the kernel.
pub fn hints(analysis: Analysis, lines: Range<u32>) -> Vec<Hint> {
    hints_from(MIN_CYCLES, analysis, lines)
}

/// Markdown on why this line stalls, however briefly.
pub fn hover(analysis: Analysis, line: u32) -> Option<String> {
    hints_from(1, analysis, line..line.saturating_add(1)).pop()?.tooltip
}

fn hints_from(min_cycles: u32, analysis: Analysis, lines: Range<u32>) -> Vec<Hint> {
    let check = analysis.check();
    let estimator = Estimator::new(analysis, &check);
    let wanted = check.program.on_lines(lines.clone());
    let kernels = &check.cfg.kernels[check.cfg.kernels.partition_point(|kernel| kernel.instrs.end <= wanted.start)..];
    let line = |stall: &Stall| check.program[stall.at].origin.line;

    let mut hints = Vec::new();
    for kernel in kernels.iter().take_while(|kernel| !wanted.is_empty() && kernel.instrs.start < wanted.end) {
        let estimate = estimator.around(kernel, &wanted);
        let mut stalls: Vec<&Stall> = estimate.stalls().filter(|stall| lines.contains(&line(stall))).collect();
        stalls.retain(|stall| stall.cycles >= min_cycles);
        stalls.sort_by_key(|stall| (line(stall), std::cmp::Reverse(stall.cycles)));
        for on_line in stalls.chunk_by(|one, next| line(one) == line(next)) {
            let worst = on_line[0];
            hints.push(estimator.hint(worst, on_line.len(), estimate.loop_around(worst.at).is_some()));
        }
    }
    hints
}

impl Estimator<'_> {
    /// `count` stalls stand on its line, as they do on a macro's call, and this is the worst.
    fn hint(&self, stall: &Stall, count: usize, is_in_loop: bool) -> Hint {
        let once = if is_in_loop && stall.trips == Trips::First { " once" } else { "" };
        let others = if count > 1 { format!(" (worst of {count})") } else { String::new() };
        let span = self.check.span(stall.at);
        Hint {
            line: span.line,
            column: span.end,
            kind: HintKind::Stalls,
            label: format!("stalls {}{once}: {}{others}", about(stall.cycles.into()), self.subject(stall)),
            tooltip: Some(self.reasoning(stall, is_in_loop)),
        }
    }
}
