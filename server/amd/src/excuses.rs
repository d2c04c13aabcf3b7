//! Conflicts that the counters show, but that the hardware or the kernel's mode makes harmless.

use gpuasm_analysis::counters::{Conflict, Pending};
use gpuasm_analysis::{Access, InstrId, Kernel, Severity};
use gpuasm_isa::Finding;

use crate::chip::{Family, Modes};
use crate::convention;
use crate::counters::{Counter, Queue};
use crate::machine::{Amd, ByKernel};
use crate::table::{Encoding, Op, Traits};

/// The immediate of `s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1`, which turns on multi-group replay.
const SET_REPLAY_MODE: i32 = 1 << 16 | 25 << 6 | 1;

#[derive(Default)]
pub struct Facts {
    replays_groups: ByKernel<bool>,
    uses_lds: ByKernel<bool>,
}

pub fn is_harmless(amd: &Amd, at: InstrId, access: &Access, pending: &Pending) -> bool {
    match Queue::from_repr(pending.queue) {
        Some(Queue::Load) => access.write && fill_different_halves(amd, pending.producer, at),
        Some(Queue::VectorTranslation | Queue::ScalarTranslation) => {
            amd.chip_at(at).modes.contains(Modes::NO_XNACK)
                || !amd.excuses.replays_groups.get(amd, at, |kernel| may_replay_groups(amd, kernel))
        }
        _ => false,
    }
}

/// gfx12 lets two loads land in either order, but 16-bit ones keep to their halves of the register.
fn fill_different_halves(amd: &Amd, first: InstrId, second: InstrId) -> bool {
    let half = |at| {
        let load = amd.decoded(at).filter(|_| amd.starts(at, Queue::Load))?;
        Some(load.is(Traits::HIGH_HALF)).filter(|&is_high| is_high || load.is(Traits::LOW_HALF))
    };
    amd.chip_at(second).family() == Family::Gfx1200
        && half(first).zip(half(second)).is_some_and(|(first, second)| first != second)
}

/// xcnt is left to software only in a mode that a kernel has to ask for. Part of a kernel may run in either.
fn may_replay_groups(amd: &Amd, kernel: &Kernel) -> bool {
    let asks = |at: InstrId| {
        let sets_mode = amd.decoded(at).filter(|it| it.op() == Op::S_SETREG_IMM32_B32).and_then(|it| it.imm());
        sets_mode == Some(SET_REPLAY_MODE) || amd.waits_on(at, Counter::X)
    };
    let is_whole = amd.has_descriptor(kernel)
        || amd.program[kernel.instrs.start].address.is_some() && !convention::is_function(amd, kernel);
    !is_whole || kernel.instrs.clone().any(asks)
}

/// A flat access that cannot reach LDS is done when its memory side is. Whether it can depends on its address.
pub fn soften_flat_access(amd: &Amd, conflicts: &[Conflict], finding: &mut Finding) {
    let uses_lds = |kernel: &Kernel| {
        let hints_at_lds = |at| {
            amd.decoded(at).is_some_and(|it| it.encoding() == Encoding::Ds) || amd.text(at).contains("shared_base")
        };
        convention::is_function(amd, kernel) || kernel.instrs.clone().any(hints_at_lds)
    };
    if conflicts.iter().all(|conflict| conflict.pending.queue == Queue::FlatLds as u8)
        && !amd.excuses.uses_lds.get(amd, conflicts[0].at, uses_lds)
    {
        finding.severity = Severity::Warning;
        finding.message += " if its address is in LDS";
    }
}
