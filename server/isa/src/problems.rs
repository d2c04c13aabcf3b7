//! Findings about the text itself.

use gpuasm_analysis::{Links, MarkKind, Problem};

use crate::rules::{UNANALYSED, UNKNOWN_LABEL};
use crate::{Code, Finding};

pub(crate) fn report(code: &Code, links: &Links, findings: &mut Vec<Finding>) {
    let same_run =
        |one: &Problem, next: &Problem| *one.rule == UNANALYSED && *next.rule == UNANALYSED && next.at - one.at <= 1;
    for run in code.program.problems.chunk_by(same_run) {
        let message = match run.len() - 1 {
            0 => run[0].message.clone(),
            more => format!(
                "{} ({more} more, up to line {})",
                run[0].message,
                run[more].origin.line + 1 + code.settings.line_offset
            ),
        };
        findings.push(code.finding_at(run[0].rule, run[0].origin, message));
    }
    for mark in links.unresolved.iter().map(|&index| &code.program.marks[index]) {
        let message = match mark.kind {
            MarkKind::TargetAddress(address) => format!("no instruction has the address {address:#x}"),
            MarkKind::TargetOffset(_) | MarkKind::Own(..) => "this branch leads to no instruction".to_owned(),
            _ => format!("the label {} is not defined", mark.name),
        };
        findings.push(code.finding_at(&UNKNOWN_LABEL, mark.origin, message));
    }
}
