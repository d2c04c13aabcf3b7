//! The places where Mesa sets both flags, whatever is in flight.

use gpuasm_analysis::{InstrId, Wait};
use gpuasm_isa::{Change, Finding};

use super::BARRIER_FLAGS;
use crate::control::{Ir3Instr, Stage};
use crate::opcodes::Class;
use crate::view::View;
use crate::waits::{NAMES, SS, SY};

pub(super) fn report(view: &View, findings: &mut Vec<Finding>) {
    let program = view.program;
    for &at in &view.landmarks().barriers {
        findings.extend(match program[at].kind() {
            Class::PreambleEnd => unflagged(view, at, "at the end of the preamble"),
            // At the end of a block Mesa flags a jump, which it may then remove.
            _ if at + 1 < view.shader(at).end && !view.starts_block(at + 1) => {
                unflagged(view, at + 1, "after a barrier or cache operation")
            }
            _ => None,
        });
    }
    for first in view.cfg.kernels.iter().map(|kernel| kernel.instrs.start) {
        if program[first].control().stage == Stage::GeometryOrTessControl {
            findings.extend(unflagged(view, first, "at the start of this stage"));
        }
    }
}

/// The flags may be spread over the nops from `first` on and the instruction after them.
fn unflagged(view: &View, first: InstrId, place: &str) -> Option<Finding> {
    let program = view.program;
    let at = (first..view.shader(first).end)
        .find(|&at| !matches!(program[at].kind(), Class::Nop | Class::PredicateEnd | Class::Alias))?;
    let is_lacking = |&wait: &Wait| (first..=at).all(|it| program.waits(&program[it]).all(|present| present != wait));
    let lacking: Vec<Wait> =
        [SY, SS].map(|counter| Wait { counter, count: 0 }).into_iter().filter(is_lacking).collect();
    (!lacking.is_empty() && program[at].kind() != Class::Opaque).then(|| {
        let names: String = lacking.iter().map(|wait| format!("({})", NAMES[usize::from(wait.counter)])).collect();
        let finding =
            view.finding(&BARRIER_FLAGS, at, format!("Mesa always waits with both flags {place}; this lacks {names}"));
        Finding { changes: lacking.into_iter().map(|wait| Change::Wait { at, wait }).collect(), ..finding }
    })
}
