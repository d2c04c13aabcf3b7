//! Waits that may be there for more than registers. The text does not say which accesses a fence was for.

use gpuasm_analysis::{Flags, InstrId, Wait};

use crate::chip::Family;
use crate::counters::Counter;
use crate::machine::Amd;
use crate::table::Encoding;
use crate::{convention, memory};

/// How far to look for the instructions on either side of a run of waits, and for a flat access.
const NEAR: usize = 16;
const FLAT_REACH: usize = 512;

pub fn is_pinned(amd: &Amd, at: InstrId, wait: Wait) -> bool {
    let (kernel, family, counter) = (&amd.cfg.kernel_of(at).instrs, amd.chip_at(at).family(), Counter::of(wait));
    // These count nothing but writes to memory.
    if matches!(counter, Counter::Store | Counter::Async | Counter::Tensor) {
        return true;
    }
    if convention::is_entry_wait(amd, at) || memory::is_at_fence(amd, at) {
        return true;
    }
    if matches!(counter, Counter::Export | Counter::X) {
        return false;
    }
    // On gfx8, a wait on both counters is the only sign that a flat access may reach LDS.
    let is_flat = |at| amd.decoded(at).is_some_and(|instr| instr.encoding() == Encoding::Flat);
    let waits_on_both = amd.waits_on(at, Counter::Load) && amd.waits_on(at, Counter::Ds);
    if family == Family::Gfx8 && waits_on_both && (kernel.start..at).rev().take(FLAT_REACH).any(is_flat) {
        return true;
    }
    // A release waits just before the store that publishes. A volatile access or an acquire waits just after.
    let flags = |at: InstrId| amd.program[at].flags;
    let is_work = |flags: &Flags| !flags.contains(Flags::SYNC_ONLY);
    let before = (kernel.start..at).rev().take(NEAR).map(flags).find(is_work).unwrap_or_default();
    let after = (at + 1..kernel.end).take(NEAR).map(flags).find(is_work).unwrap_or_default();
    let orders = Flags::FENCE | Flags::WRITES_MEMORY;
    wait.count == 0 && (before | after).intersects(orders)
}
