//! Findings about the text itself.

use gpuasm_analysis::{Links, MarkKind, Problem};
use rustc_hash::FxHashMap;

use crate::rules::{UNANALYSED, UNKNOWN_LABEL};
use crate::{Code, Finding, counted};

pub(crate) fn report(code: &Code, links: &Links, findings: &mut Vec<Finding>) {
    let same_run =
        |one: &Problem, next: &Problem| *one.rule == UNANALYSED && *next.rule == UNANALYSED && next.at - one.at <= 1;
    // A fault in a macro's body is reported on the first call, with a count of the others.
    let mut in_bodies: FxHashMap<_, (usize, usize)> = FxHashMap::default();
    for run in code.program.problems.chunk_by(same_run) {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        if let Some(body) = code.program.expansion(first.origin) {
            let file = body.frame.as_ref().and_then(|frame| frame.file.as_deref());
            let (index, repeats) = in_bodies.entry((file, body.line, &first.message)).or_insert((findings.len(), 0));
            if *index < findings.len() {
                *repeats += 1;
                continue;
            }
        }
        let message = match run.len() - 1 {
            _ if code.source.line(first.origin.line).contains("\x1b[") => {
                "this line has terminal colour codes; save the text without them".to_owned()
            }
            0 => first.message.clone(),
            more if last.origin.line == first.origin.line => format!("{} ({more} more here)", first.message),
            more => {
                let last_line = last.origin.line + 1 + code.settings.line_offset;
                format!("{} ({more} more, up to line {last_line})", first.message)
            }
        };
        findings.push(code.finding_at(first.rule, first.origin, message));
    }
    for (index, repeats) in in_bodies.into_values().filter(|&(_, repeats)| repeats > 0) {
        findings[index].message += &format!(" (also in {})", counted(repeats, "later expansion"));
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
