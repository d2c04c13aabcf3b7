//! `(eq)` ends the helper invocations, so all that derivatives need must be done by then.

use gpuasm_isa::Finding;

use super::releases::{LateUse, Need};
use super::{EARLY_EQ, Repair};
use crate::control::{Bits, Ir3Instr, access_name};
use crate::view::View;

pub(super) fn report(view: &View, late_uses: &[LateUse], findings: &mut Vec<Finding>) {
    let late: Vec<&LateUse> = late_uses.iter().filter(|it| it.need != Need::Varyings).collect();
    for uses in late.chunk_by(|one, next| one.release == next.release) {
        let (&LateUse { at, release, need }, last) = (uses[0], uses[uses.len() - 1]);
        let ended = format!("after the (eq) on line {} has ended the helper invocations", view.line_name(release));
        let mut finding = match need {
            Need::Coordinate(access) => {
                let message = format!(
                    "derivatives of {} are taken, but it is written {ended}",
                    access_name(&access, access.regs)
                );
                Finding { span: view.access_span(at, &access), ..view.finding(&EARLY_EQ, at, message) }
            }
            _ => view.finding(&EARLY_EQ, at, format!("this combines values across fibers {ended}")),
        };
        finding.related.push(view.related(release, "the helper invocations end here"));
        let free_from = if last.need == Need::Helpers { last.at + 1 } else { view.start_of_operation(last.at) };
        finding.changes = move_eq(view, release, free_from);
        findings.push(finding);
    }
    for &release in view.landmarks().releases.iter().filter(|&&at| view.program[at].has(Bits::EQ)) {
        let main = view.cfg[view.start_block(release)].instrs.start;
        if release < main && late.binary_search_by_key(&release, |it| it.release).is_err() {
            let finding = view.finding(&EARLY_EQ, release, "(eq) is not allowed in the preamble");
            findings.push(Finding { changes: move_eq(view, release, main), ..finding });
        }
    }
}

/// With nowhere left to put it, the flag goes: that only costs speed.
fn move_eq(view: &View, release: u32, free_from: u32) -> Vec<gpuasm_isa::Change> {
    let place = view.first_unconditional(free_from).filter(|place| view.shader(release).contains(place));
    Repair::MoveEq.change(place.unwrap_or(release), release)
}
