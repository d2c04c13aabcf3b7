//! Works control fields out as a compiler does: scoreboards first, then waits, then stalls and yields.
//!
//! It runs the engines on a copy of the kernel, and adds to the copy's fields whatever they find missing.

mod allocate;
mod draft;

use std::ops::Range;

use gpuasm_analysis::counters::{Conflict, Hold};
use gpuasm_analysis::{Access, Flags, Instr, InstrId, Kernel};
use gpuasm_isa::Check;

use self::draft::Draft;
use crate::chip::{self, VOLTA};
use crate::control::{Control, Notation, SCOREBOARDS};
use crate::detail::{Detail, Traits};
use crate::model::Graph;
use crate::queue::Queue;
use crate::table::{self, Role, Unit};

const MAX_ROUNDS: usize = 8;
/// A warp that stalls this long lets another one issue.
const YIELDING_STALL: u8 = 4;
/// Before sm_70, the stall that lets a branch take effect.
const MAXWELL_BRANCH_STALL: u8 = 13;
/// Hints in a longer kernel are inferred from the code around them: a margin, and on to a multiple of it, so that
/// they change little while scrolling.
const MAX_WHOLE_KERNEL: usize = 3000;
const MARGIN: InstrId = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Hints,
    Rewrite,
}

/// Fresh fields for those of `instrs` that are `wanted`, in order. The waits that they have now are kept, with the
/// barriers that those wait for. A stall count may pass the limit, where `NOP`s are needed.
pub fn fields(
    check: &Check,
    instrs: Range<InstrId>,
    purpose: Purpose,
    wanted: impl Fn(InstrId) -> bool,
) -> Vec<(InstrId, Control)> {
    let graph = Graph::of(check);
    let is_chosen =
        |at: InstrId| wanted(at) && !graph.detail(at).is(Traits::GARBLED) && !check.program[at].origin.is_expanded();
    let mut fields = Vec::new();
    let kernels = &check.cfg.kernels[check.cfg.kernels.partition_point(|kernel| kernel.instrs.end <= instrs.start)..];
    for kernel in kernels.iter().take_while(|kernel| kernel.instrs.start < instrs.end) {
        let shown = kernel.instrs.start.max(instrs.start)..kernel.instrs.end.min(instrs.end);
        if shown.clone().any(is_chosen) {
            let mut kernel = kernel.clone();
            if purpose == Purpose::Hints && kernel.instrs.len() > MAX_WHOLE_KERNEL {
                let around = (shown.start / MARGIN).saturating_sub(1) * MARGIN..(shown.end / MARGIN + 2) * MARGIN;
                kernel.instrs = around.start.max(kernel.instrs.start)..around.end.min(kernel.instrs.end);
            }
            // What is inferred for a bare instruction must not depend on which lines are asked about.
            let is_free = |at| is_chosen(at) && (shown.contains(&at) || graph.detail(at).is(Traits::BARE));
            let all = kernel_fields(check, &kernel, &is_free);
            fields.extend(kernel.instrs.zip(all).filter(|(at, _)| shown.contains(at) && is_chosen(*at)));
        }
    }
    fields
}

fn kernel_fields(check: &Check, kernel: &Kernel, is_free: &dyn Fn(InstrId) -> bool) -> Vec<Control> {
    let (graph, first) = (Graph::of(check), kernel.instrs.start);
    let mut draft = Draft::new(graph, kernel);
    let demands = allocate::demands(&mut draft);
    draft.fields = starting_fields(check, kernel, is_free);
    allocate::assign(&mut draft, &demands);
    for _ in 0..MAX_ROUNDS {
        let conflicts = draft.conflicts();
        if !conflicts.iter().fold(false, |changed, conflict| cover(&mut draft, conflict) | changed) {
            break;
        }
    }
    if chip::sm(check.program[first].chip) < VOLTA {
        pair(check, kernel, is_free, &mut draft.fields);
    }
    (0..MAX_ROUNDS).all(|_| draft.pad());
    for (at, field) in kernel.instrs.clone().zip(&mut draft.fields) {
        let (instr, detail) = (&check.program[at], graph.detail(at));
        if detail.is(Traits::BARE) || detail.has_plain_stall(instr) {
            field.yields = field.stall >= YIELDING_STALL && !detail.is(Traits::REUSE);
        }
        *field = field.with_needed_yield(instr.chip);
    }
    draft.fields
}

/// What is kept of each field, and what a bare instruction needs whatever its registers.
fn starting_fields(check: &Check, kernel: &Kernel, is_free: &dyn Fn(InstrId) -> bool) -> Vec<Control> {
    let (graph, first) = (Graph::of(check), kernel.instrs.start);
    let mut awaited = vec![0u8; kernel.instrs.len()];
    check.each_in_flight(kernel.instrs.clone(), |at, in_flight| {
        for wait in check.program.waits(&check.program[at]).filter(|wait| wait.counter < SCOREBOARDS) {
            // A counted wait relies on the younger operations as well.
            for pending in in_flight.iter().filter(|it| it.cover.weakest(wait.counter).is_some()) {
                if let Some(mask) = awaited.get_mut(pending.producer.wrapping_sub(first) as usize) {
                    *mask |= 1 << wait.counter;
                }
            }
        }
    });
    let start = |(at, awaited): (InstrId, u8)| {
        let (instr, detail) = (&check.program[at], graph.detail(at));
        let old = detail.control;
        let is_opaque = detail.is(Traits::ORDERS) || instr.flags.contains(Flags::UNKNOWN);
        let kept = |barrier: Option<u8>| barrier.filter(|it| is_opaque || awaited >> it & 1 == 1);
        let stall = starting_stall(instr, detail);
        let fresh =
            Control { read_barrier: kept(old.read_barrier), write_barrier: kept(old.write_barrier), stall, ..old };
        if is_free(at) { fresh } else { old }
    };
    let mut fields: Vec<Control> = kernel.instrs.clone().zip(awaited).map(start).collect();
    let mut next_counted = None;
    for at in kernel.instrs.clone().rev() {
        let (instr, index) = (&check.program[at], (at - first) as usize);
        if table::of(instr).role == Role::CountedWait {
            next_counted = check.program.waits(instr).last().map(|wait| wait.counter);
        } else if graph.detail(at).is(Traits::BARE) && Queue::of(instr) == Some(Queue::CopyGroup) {
            fields[index].write_barrier = next_counted.or(Some(0));
        }
    }
    fields
}

fn starting_stall(instr: &Instr, detail: Detail) -> u8 {
    let (opcode, old) = (table::of(instr), detail.control.stall);
    let branches = matches!(opcode.role, Role::Jump | Role::Return | Role::Exit | Role::Pop(_));
    // ptxas gives every branch a longer stall than 1. NAK does not.
    let is_blank = detail.is(Traits::BARE) || (branches && old == 1 && detail.notation != Notation::Nak);
    match opcode.role {
        _ if !is_blank && (detail.has_plain_stall(instr) || detail.is(Traits::SCHEDULED)) => 1,
        _ if !is_blank => old,
        role if (branches || role == Role::Call) && chip::sm(instr.chip) < VOLTA => MAXWELL_BRANCH_STALL,
        _ => opcode.least_stall,
    }
}

/// Adds the wait that a conflict needs. Returns whether that changed anything.
fn cover(draft: &mut Draft, conflict: &Conflict) -> bool {
    let producer = &mut draft.fields[conflict.pending.producer as usize];
    let scoreboard = match (conflict.wait, conflict.pending.hold) {
        (Some(wait), _) => wait.counter,
        _ if Queue::of_index(conflict.pending.queue) == Queue::Warpgroup => return false,
        (None, Hold::Source) => *producer.read_barrier.get_or_insert(SCOREBOARDS - 1),
        (None, _) => *producer.write_barrier.get_or_insert(SCOREBOARDS - 1),
    };
    if scoreboard < SCOREBOARDS {
        draft.fields[conflict.at as usize].waits |= 1 << scoreboard;
    }
    scoreboard < SCOREBOARDS
}

/// Before sm_70, arithmetic can issue together with an independent memory or special-function instruction.
fn pair(check: &Check, kernel: &Kernel, is_free: &dyn Fn(InstrId) -> bool, fields: &mut [Control]) {
    let program = check.program;
    for (index, at) in (kernel.instrs.start..kernel.instrs.end - 1).enumerate() {
        let (one, next) = (&program[at], &program[at + 1]);
        let is_arithmetic = Queue::of(one).is_none() && matches!(table::of(one).unit, Unit::Alu | Unit::Fma);
        let is_partner =
            matches!(table::of(next).unit, Unit::Shared | Unit::Global | Unit::Math | Unit::Convert | Unit::Texture);
        let clashes = |mine: &Access| {
            program.accesses(next).iter().any(|theirs| (mine.write || theirs.write) && mine.regs.overlaps(theirs.regs))
        };
        // Only one of the two can read a constant.
        let has_constant = |at| check.text(at).contains("c[");
        if is_arithmetic
            && is_partner
            && is_free(at)
            && !one.flags.contains(Flags::SYNC_ONLY)
            && Detail::of(one).notation != Notation::Nak
            && (fields[index].stall, fields[index + 1].waits) == (1, 0)
            && check.cfg.block_of(at) == check.cfg.block_of(at + 1)
            && !program.accesses(one).iter().any(clashes)
            && !(has_constant(at) && has_constant(at + 1))
        {
            fields[index].stall = 0;
        }
    }
}
