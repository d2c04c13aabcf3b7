//! Gives an instruction its control field, with the waits and events that stands for.

use gpuasm_analysis::{Flags, Instr, Mark, MarkKind, Program};

use crate::detail::{Detail, Traits};
use crate::queue::{self, Queue, Syncs};
use crate::read::BAD_YIELD;

/// Completes the last instruction with what stands outside its statement.
#[inline(always)]
pub fn add_control(outside: Detail, out: &mut Program) {
    let at = out.len() - 1;
    let instr = &mut out.instrs[at as usize];
    let own = Detail::of(instr);
    let detail = Detail { guard: own.guard, logic: own.logic, traits: own.traits | outside.traits, ..outside };
    instr.detail = detail.pack();
    if !instr.flags.contains(Flags::UNKNOWN) && detail.yield_fault(instr.chip).is_some() {
        out.marks.push(Mark { at, origin: instr.origin, kind: MarkKind::Own(BAD_YIELD, 0), name: "".into() });
    }
    let queue = Queue::of(instr);
    if queue.is_some() || detail.control.waits != 0 {
        let mut syncs = Syncs::new();
        queue::push_syncs(&mut syncs, detail.control, queue, detail.is(Traits::CLOSES_GROUP));
        out.add_syncs(&syncs);
    }
}

/// Adds an instruction of which only the control field is known.
pub fn lower_unknown(mut instr: Instr, detail: Detail, out: &mut Program) {
    instr.flags |= Flags::UNKNOWN | Flags::FENCE;
    instr.class = Queue::pack((detail.control.signals() != 0).then_some(Queue::Unknown));
    out.push(instr, [], &[]);
    add_control(detail, out);
}
