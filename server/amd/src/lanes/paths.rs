//! Asks whether a conflict that the counter engine found has a path that can really be run.
//!
//! It follows the one operation from its producer, and with it one of the producer's lanes, trying both cases
//! wherever that lane's EXEC bit is unknown. Where it runs out of steps, the conflict stands.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

use gpuasm_analysis::counters::{Conflict, Engine, InFlight, Pending};
use gpuasm_analysis::paths::Reserve;
use gpuasm_analysis::{Access, InstrId, Program};
use gpuasm_isa::Finding;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Calls;
use super::conditions::Conditions;
use super::masks::{Masks, Subject};
use crate::chip::Family;
use crate::counters::{Counter, Queue};
use crate::machine::Amd;
use crate::marks::Fact;
use crate::registers::{self, EXEC};
use crate::table::{Op, Traits};

/// Steps that each search may take, and a reserve that all share, which grows with the file.
const OWN_STEPS: usize = 1_000;
const SHARED_STEPS: usize = 2_000_000;
const SHARED_STEPS_PER_INSTR: usize = 100;
/// Once this many steps have only confirmed conflicts, the file has so many faults that the rest stand unexamined.
const MAX_STEPS_TO_FAULTS: usize = 200_000;
/// How many searches are kept to be resumed.
const MAX_SEARCHES: usize = 1024;
/// One place keeps this many cases apart before they are merged.
const MAX_CASES: usize = 24;
/// How far back to look for a skipped wait, in blocks, and for an earlier access, in instructions.
const REACH: usize = 64;

pub struct Paths {
    /// By producer, queue and goal.
    searches: RefCell<FxHashMap<(InstrId, u8, Goal), Search>>,
    steps: Cell<usize>,
    steps_to_faults: Cell<usize>,
    reserve: Reserve,
    has_subroutines: OnceCell<bool>,
}

impl Paths {
    pub fn new(program: &Program) -> Self {
        let reserve = Reserve::new(OWN_STEPS, SHARED_STEPS + SHARED_STEPS_PER_INSTR * program.instrs.len());
        let (searches, steps, steps_to_faults, has_subroutines) = Default::default();
        Self { searches, steps, steps_to_faults, reserve, has_subroutines }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    /// Any path of the wave will do.
    Wave,
    /// A path whose scalar branches do not contradict each other.
    Consistent,
    /// A path that the wave can take while the producer's lanes are alive.
    Feasible,
    /// Such a path, with one of those lanes active at its end.
    SameLane,
}

impl Goal {
    fn follows_lanes(self) -> bool {
        matches!(self, Self::Feasible | Self::SameLane)
    }
}

#[derive(Clone, Copy)]
struct Case {
    masks: Masks,
    conditions: Conditions,
    pending: Pending,
    calls: Calls,
}

pub fn can_meet(amd: &Amd, at: InstrId, access: &Access, pending: &Pending, in_flight: &InFlight) -> bool {
    let Some(queue) = Queue::from_repr(pending.queue) else { return true };
    // `v_readlane` ignores EXEC too, but what it gets from an inactive lane is not relied on.
    let sees_other_lanes = amd.decoded(at).is_some_and(|it| {
        it.is(Traits::MAI | Traits::WMMA | Traits::SWMMAC) || !amd.reads(at, EXEC) && it.op() != Op::V_READLANE_B32
    });
    let goal = if !registers::is_vector(access.regs) || ends_unwaited(queue) {
        Goal::Wave
    } else if sees_other_lanes || disturbs_other_lanes(amd, at, access, queue) {
        Goal::Feasible
    } else {
        Goal::SameLane
    };
    let meets = |producer: InstrId| {
        let is_straight = (amd.block(at).start..at).contains(&producer);
        // The cheapest search goes first.
        let has_path = |goal| has_path(amd, producer, queue, at, goal);
        has_path(Goal::Wave) && has_path(goal) && (is_straight || has_path(Goal::Consistent))
    };
    let (paths, steps_before) = (&amd.paths, amd.paths.steps.get());
    if paths.steps_to_faults.get() > MAX_STEPS_TO_FAULTS {
        return true;
    }
    let is_fault = meets(pending.producer) || goal == Goal::SameLane && superseded(amd, pending, in_flight).any(meets);
    if is_fault {
        paths.steps_to_faults.update(|steps| steps + (paths.steps.get() - steps_before).min(OWN_STEPS));
    }
    is_fault
}

/// The engine lets a load stand in for an earlier one of the same registers, though that may have other lanes.
fn superseded(amd: &Amd, pending: &Pending, in_flight: &InFlight) -> impl Iterator<Item = InstrId> {
    let earlier = (amd.cfg.kernel_of(pending.producer).instrs.start..pending.producer).rev().take(REACH);
    earlier.filter(move |&at| {
        let is_held = |access: &Access| access.held_by != 0 && pending.regs == access.regs;
        amd.program.events(&amd.program[at]).any(|event| event.queue == pending.queue)
            && amd.accesses(at).iter().any(is_held)
            && in_flight.iter().all(|other| other.producer != at)
    })
}

/// Whether an operation that the engine has in flight at `at` can be so for any lane.
pub fn can_reach(amd: &Amd, at: InstrId, pending: &Pending) -> bool {
    Queue::from_repr(pending.queue).is_none_or(|queue| has_path(amd, pending.producer, queue, at, Goal::Wave))
}

/// From gfx11 on, a returning load disturbs its register's inactive lanes too, for all but another such load.
fn disturbs_other_lanes(amd: &Amd, at: InstrId, access: &Access, queue: Queue) -> bool {
    let counter = queue.counter(Family::Gfx1100);
    let is_second_load =
        || counter == Counter::Load && access.write && amd.decoded(at).is_some_and(|it| it.encoding().is_vmem());
    amd.chip_at(at).family() >= Family::Gfx1100 && counter != Counter::Export && !is_second_load()
}

/// Whether `finishes` can end such an operation.
fn ends_unwaited(queue: Queue) -> bool {
    matches!(queue, Queue::VectorTranslation | Queue::ScalarTranslation | Queue::BarrierResult)
}

fn has_path(amd: &Amd, producer: InstrId, queue: Queue, at: InstrId, goal: Goal) -> bool {
    let has_subroutines = || amd.program.marks.iter().any(|mark| Fact::Call.of(mark).is_some());
    if goal == Goal::Wave && !ends_unwaited(queue) && !amd.paths.has_subroutines.get_or_init(has_subroutines) {
        return true;
    }
    let program = amd.program;
    let Some(event) = program.events(&program[producer]).find(|event| event.queue == queue as u8) else { return true };
    let start = || {
        let conditions =
            if goal == Goal::Consistent { Conditions::after(amd, producer) } else { Conditions::default() };
        let (masks, pending) = (Masks::new(Subject::OneLane), Pending::new(producer, event, None));
        let mut search = Search::default();
        search.frontier.leave(amd, producer, Case { masks, conditions, pending, calls: Calls::default() }, goal);
        search
    };
    let mut searches = amd.paths.searches.borrow_mut();
    if searches.len() > MAX_SEARCHES {
        searches.clear();
    }
    let search = searches.entry((producer, queue as u8, goal)).or_insert_with(start);
    let (steps_before, is_reached) = (search.steps, search.reaches(amd, at, queue, goal));
    amd.paths.steps.update(|steps| steps + search.steps - steps_before);
    is_reached
}

/// The paths of one operation, followed only as far as the questions so far have needed.
#[derive(Default)]
struct Search {
    frontier: Frontier,
    reached: FxHashSet<InstrId>,
    steps: usize,
}

impl Search {
    fn reaches(&mut self, amd: &Amd, consumer: InstrId, queue: Queue, goal: Goal) -> bool {
        if self.reached.contains(&consumer) {
            return true;
        }
        let (program, mut engine) = (amd.program, None);
        while let Some((first, mut case)) = self.frontier.next() {
            let engine = engine.get_or_insert_with(|| Engine::new(program, amd, amd.chip));
            let end = amd.block(first).end;
            for at in first..end {
                if case.pending.is_retired_by(program, at) {
                    break;
                }
                let is_met = goal != Goal::SameLane || case.masks.get(EXEC) == Some(true);
                self.reached.extend(is_met.then_some(at));
                self.steps += 1;
                if !amd.paths.reserve.allows(self.steps, 1) || is_met && at == consumer {
                    self.frontier.open.entry(at).or_default().push(case);
                    return true;
                }
                if !engine.carry(at, &mut case.pending) || finishes(amd, at, case.pending.producer, queue) {
                    break;
                }
                if goal.follows_lanes() {
                    case.masks.step(amd, at);
                    // A lane that whole-quad mode does not bring back has been killed.
                    if matches!(amd.op(at), Some(Op::S_WQM_B32 | Op::S_WQM_B64))
                        && case.masks.get(EXEC) == Some(false)
                        && amd.writes(at, EXEC)
                    {
                        break;
                    }
                } else if goal == Goal::Consistent {
                    case.conditions.step(amd, at);
                }
                if at + 1 == end || case.masks.get(EXEC).is_none() {
                    self.frontier.leave(amd, at, case, goal);
                    break;
                }
            }
        }
        false
    }
}

/// Whether the hardware finishes an operation of `queue` at this instruction, with no wait.
fn finishes(amd: &Amd, at: InstrId, producer: InstrId, queue: Queue) -> bool {
    match queue {
        Queue::BarrierResult => amd.op(at) == Some(Op::S_BARRIER_WAIT),
        // Scalar and vector addresses are never in translation together.
        Queue::ScalarTranslation => amd.starts(at, Queue::VectorTranslation),
        // Nor is a load let overwrite a source in use, and translations are in order.
        Queue::VectorTranslation if amd.starts(at, queue) => {
            let earlier =
                (if producer < at { producer } else { 0 }..at).rev().take(REACH).filter(|&it| amd.starts(it, queue));
            let results = || amd.accesses(at).iter().filter(|access| access.write && registers::is_vector(access.regs));
            earlier.chain([producer]).any(|earlier| results().any(|result| amd.reads(earlier, result.regs)))
        }
        Queue::VectorTranslation => amd.starts(at, Queue::ScalarTranslation),
        _ => false,
    }
}

#[derive(Default)]
struct Frontier {
    seen: FxHashMap<InstrId, Vec<Case>>,
    /// Taken in text order, so that paths meet before they go on.
    open: BTreeMap<InstrId, Vec<Case>>,
}

impl Frontier {
    fn next(&mut self) -> Option<(InstrId, Case)> {
        let mut first = self.open.first_entry()?;
        let (at, case) = (*first.key(), first.get_mut().pop());
        if first.get().is_empty() {
            first.remove();
        }
        Some((at, case?))
    }

    /// Goes on to wherever the wave can be after `at`.
    fn leave(&mut self, amd: &Amd, at: InstrId, case: Case, goal: Goal) {
        let block = amd.cfg.block_at(at);
        if at + 1 < block.instrs.end {
            return self.reach(at + 1, case);
        }
        let op = amd.op(at);
        let taken =
            op.and_then(|op| case.masks.takes(op)).filter(|_| goal.follows_lanes() && block.successors.len() > 1);
        for next in amd.cfg.after(at) {
            let returns = op == Some(Op::S_SETPC_B64) && amd.op(next.wrapping_sub(1)) == Some(Op::S_CALL_B64);
            let Some(conditions) = case.conditions.going(amd, at, next) else { continue };
            let case = Case { conditions, ..case };
            let calls = match op {
                Some(Op::S_CALL_B64) => Some(case.calls.entering(amd, at)),
                _ if returns => case.calls.returning(amd, at, next),
                _ => Some(case.calls),
            };
            if let Some(calls) = calls.filter(|_| taken != Some(next == at + 1)) {
                self.reach(next, Case { calls, ..case });
            }
        }
    }

    fn reach(&mut self, at: InstrId, mut case: Case) {
        if case.masks.get(EXEC).is_none() {
            for active in [false, true] {
                self.reach(at, Case { masks: case.masks.deciding(active), ..case });
            }
            return;
        }
        let seen = self.seen.entry(at).or_default();
        let weakest = |old: &Case| old.pending.cover.min(case.pending.cover);
        let alike = |old: &Case| old.calls == case.calls && old.masks.get(EXEC) == case.masks.get(EXEC);
        let allows = |old: &Case| old.masks.allows(&case.masks) && old.conditions.allows(&case.conditions);
        if seen.iter().any(|old| alike(old) && allows(old) && weakest(old) == old.pending.cover) {
            return;
        }
        let is_full = seen.len() >= MAX_CASES;
        let may_merge =
            |old: &&mut Case| alike(old) && (is_full || (old.masks, old.conditions) == (case.masks, case.conditions));
        match seen.iter_mut().filter(may_merge).min_by_key(|old| old.masks.distance(&case.masks)) {
            Some(old) => {
                (old.masks, old.pending.cover) = (old.masks.merge(&case.masks), weakest(old));
                old.conditions = old.conditions.merge(&case.conditions);
                case = *old;
            }
            None => seen.push(case),
        }
        self.open.entry(at).or_default().push(case);
    }
}

/// Where the wait that seems to cover a conflict stands in a block that an empty EXEC skips, says so.
pub fn name_skipped_wait(amd: &Amd, conflict: &Conflict, finding: &mut Finding) {
    let (producer, at, Some(needed)) = (conflict.pending.producer, conflict.at, conflict.wait) else { return };
    let blocks = (amd.cfg.block_of(producer)..amd.cfg.block_of(at)).rev().take(REACH);
    let skipped = blocks.map(|block| &amd.cfg[block]).find_map(|block| {
        let branch = block.instrs.end - 1;
        let target = amd.cfg[*block.successors.last()?].instrs.start;
        let is_skip = amd.op(branch) == Some(Op::S_CBRANCH_EXECZ) && target <= at;
        let covers =
            |&at: &InstrId| amd.program.waits(&amd.program[at]).any(|it| it.counter == needed.counter && it <= needed);
        Some((branch, (branch + 1..target).take(if is_skip { OWN_STEPS } else { 0 }).find(covers)?))
    });
    if let Some((branch, wait)) = skipped {
        let (wait_line, branch_line) = (amd.line_name(wait), amd.line_name(branch));
        finding.message +=
            &format!(" (the branch on line {branch_line} skips the wait on line {wait_line} when EXEC is empty)");
        finding.related.push(amd.related(branch, "this branch skips the wait"));
    }
}
