//! Waits that may be there for more than registers. The text does not say which accesses a fence was for.

use gpuasm_analysis::{Flags, InstrId, Wait};

use crate::chip::Family;
use crate::counters::Counter;
use crate::machine::{Amd, ByKernel};
use crate::registers::LDS_COPIES;
use crate::table::Encoding;
use crate::{convention, memory};

/// How far to look for the instructions on either side of a run of waits, and for the accesses that a wait parts.
const NEAR: usize = 16;
const REACH: usize = 512;

#[derive(Default)]
pub struct Facts {
    has_hidden_flow: ByKernel<bool>,
}

pub fn is_pinned(amd: &Amd, at: InstrId, wait: Wait) -> bool {
    let counter = Counter::of(wait);
    // These three count nothing but writes to memory.
    matches!(counter, Counter::Store | Counter::Async | Counter::Tensor)
        || amd.pinned.has_hidden_flow.get(amd, at, |kernel| convention::has_hidden_flow(amd, kernel))
        || convention::is_entry_wait(amd, at)
        || memory::is_at_fence(amd, at)
        || is_for_flat_access(amd, at)
        || wait.count == 0 && may_be_a_fence(amd, at, counter)
}

/// On gfx8, a wait on both counters is the only sign that a flat access may reach LDS.
fn is_for_flat_access(amd: &Amd, at: InstrId) -> bool {
    amd.chip_at(at).family() == Family::Gfx8
        && amd.waits_on(at, Counter::Load)
        && amd.waits_on(at, Counter::Ds)
        && earlier(amd, at).any(|at| encoding(amd, at) == Some(Encoding::Flat))
}

/// Fences and volatile accesses always wait for zero.
fn may_be_a_fence(amd: &Amd, at: InstrId, counter: Counter) -> bool {
    let has = |at: &InstrId, flags: Flags| amd.program[*at].flags.intersects(flags);
    let is_work = |at: &InstrId| !has(at, Flags::SYNC_ONLY);
    let (before, after) = (earlier(amd, at).take(NEAR).find(is_work), later(amd, at).take(NEAR).find(is_work));
    if before.iter().chain(&after).any(|at| has(at, Flags::FENCE)) {
        return true;
    }
    if counter == Counter::Export {
        return false;
    }

    let block = amd.block(at);
    let drains =
        |at: &InstrId| amd.program.waits(&amd.program[*at]).any(|it| it == Wait { counter: counter as u8, count: 0 });
    let raises = |at: &InstrId| amd.program.events(&amd.program[*at]).any(|it| it.counters >> counter as u8 & 1 == 1);
    let retired = || earlier(amd, at).take_while(|at| !(block.contains(at) && drains(at))).filter(raises);
    let is_idle = (block.start..at).rev().take(REACH).take_while(|at| !raises(at)).any(|at| drains(&at));
    // A release waits just before the store that publishes.
    let publishes = !is_idle && after.is_some_and(|at| has(&at, Flags::WRITES_MEMORY));
    if publishes || counter == Counter::X {
        return publishes;
    }

    // Accesses that take different ways to memory overtake each other, unless this wait parts them.
    let held_back = || later(amd, at).take_while(|at| !drains(at));
    let is_lds = |at: InstrId| encoding(amd, at) == Some(Encoding::Ds);
    let acquires_lds = before.is_some_and(|at| matches!(encoding(amd, at), Some(Encoding::Ds | Encoding::Flat)))
        && held_back().any(|at| encoding(amd, at).is_some_and(Encoding::is_vmem));
    let frees_lds = || retired().any(is_lds) && held_back().any(|at| amd.writes(at, LDS_COPIES));
    !is_idle && (acquires_lds || frees_lds() || retired().any(|at| has(&at, Flags::WRITES_MEMORY)))
}

fn earlier(amd: &Amd, at: InstrId) -> impl Iterator<Item = InstrId> + use<> {
    (amd.cfg.kernel_of(at).instrs.start..at).rev().take(REACH)
}

fn later(amd: &Amd, at: InstrId) -> impl Iterator<Item = InstrId> + use<> {
    (at + 1..amd.cfg.kernel_of(at).instrs.end).take(REACH)
}

fn encoding(amd: &Amd, at: InstrId) -> Option<Encoding> {
    amd.decoded(at).map(|instr| instr.encoding())
}
