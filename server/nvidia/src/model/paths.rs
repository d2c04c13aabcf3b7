//! Whether a thread can really get from a producer to a consumer.
//!
//! The engines join all paths. ptxas knows more: that `@P0` and `@!P0` exclude each other until P0 is written,
//! which way a branch on P0 then goes, and that a subroutine returns to its own caller. Whoever schedules by hand
//! also knows that one predicate is false wherever another is.

use gpuasm_analysis::paths::{Carried, Direction, Outcome, Reserve, Search, Step};
use gpuasm_analysis::{Access, BlockId, Flags, Flow, InstrId, Program};

use smallvec::SmallVec;

use super::Graph;
use super::facts::Facts;
use crate::detail::{Logic, Traits};
use crate::flow::is_call;
use crate::latency::Port;
use crate::registers::{Guard, predicate_mask};
use crate::table::{self, Role};

/// A search that takes more steps than this counts as having found a path.
const MAX_STEPS: usize = 200_000;
/// So does one that takes more than its own steps, once a reserve that all share has been used up.
const OWN_STEPS: usize = 128;
const SHARED_STEPS: usize = 20_000_000;
const SHARED_STEPS_PER_INSTR: usize = 200;

const MAX_CALL_DEPTH: usize = 4;
/// How far above a producer, in its block, the instructions that relate predicates are looked for.
const MAX_LOOK_BACK: InstrId = 512;

#[derive(Clone)]
struct Path<T> {
    facts: Facts,
    /// Where the subroutines that it has entered return to, innermost last.
    returns: SmallVec<[InstrId; MAX_CALL_DEPTH]>,
    hazard: T,
}

impl<T: Carried> Carried for Path<T> {
    fn is_covered_by(&self, earlier: &Self) -> bool {
        self.facts.implies(earlier.facts)
            && self.returns == earlier.returns
            && self.hazard.is_covered_by(&earlier.hazard)
    }

    fn generalise(&mut self) {
        self.facts = Facts::NONE;
    }
}

pub fn reserve(program: &Program) -> Reserve {
    Reserve::new(OWN_STEPS, SHARED_STEPS + SHARED_STEPS_PER_INSTR * program.instrs.len())
}

/// The hazard's view of one instruction: `arrive` is before its accesses and `leave` after. False ends the path.
pub trait Walker<T> {
    fn arrive(&mut self, at: InstrId, hazard: &T) -> bool;
    fn leave(&mut self, at: InstrId, hazard: &mut T) -> bool;
}

impl Graph<'_> {
    /// Whether `consumer` can make `access` in a thread that ran `producer`, with the hazard still there.
    pub(super) fn can_reach<T: Carried>(
        &self,
        producer: InstrId,
        (consumer, access): (InstrId, Option<&Access>),
        start: impl FnOnce() -> T,
        walker: &mut impl Walker<T>,
    ) -> bool {
        let guard = self.detail(consumer).guard.filter(|_| access.is_some_and(|it| it.role != Port::Guard as u8));
        let own_guard = self.detail(producer).guard.filter(|_| access.is_some());
        let first = self.cfg.block_of(producer);
        if (producer..self.cfg[first].instrs.end).contains(&consumer) && producer != consumer && guard.is_none() {
            return true;
        }
        let hazard = start();
        let mut finds = |facts: Facts, after: &dyn Fn(InstrId, Facts) -> Facts| {
            let Some(facts) = facts.assuming(own_guard, true) else { return false };
            let visit = |at, path: &mut Path<T>| {
                if !walker.arrive(at, &path.hazard) {
                    return Step::Stop;
                }
                if at == consumer && path.facts.assuming(guard, true).is_some() {
                    return Step::Found;
                }
                path.facts = after(at, path.facts);
                if walker.leave(at, &mut path.hazard) { Step::Go } else { Step::Stop }
            };
            let path = Path { facts: after(producer, facts), returns: SmallVec::new(), hazard: hazard.clone() };
            let mut search = Search::new(self.cfg, Direction::Forward, MAX_STEPS).drawing_on(self.reserve);
            search.run_across(producer, path, |block, next, path| self.takes(block, next, path), visit)
                != Outcome::NotFound
        };
        // Relations between predicates tell many more paths apart, so they are followed only where guards do not suffice.
        let forget = |at, facts: Facts| if facts == Facts::NONE { facts } else { facts.forgetting(self.written(at)) };
        let above = self.cfg[first].instrs.start.max(producer.saturating_sub(MAX_LOOK_BACK))..producer;
        finds(Facts::NONE, &forget)
            && finds(above.fold(Facts::NONE, |facts, at| self.after(at, facts)), &|at, facts| self.after(at, facts))
    }

    fn after(&self, at: InstrId, facts: Facts) -> Facts {
        if self.program[at].flags.intersects(Flags::UNKNOWN | Flags::DRAINS) {
            return Facts::NONE;
        }
        let written = self.written(at);
        if written == 0 {
            return facts;
        }
        let (detail, unknown) = (self.detail(at), |facts: Facts| facts.forgetting(written));
        let run = |facts: Facts| match (detail.logic, self.first_predicate_source(at)) {
            (Logic::Clears, _) => facts.setting(written, false),
            (Logic::Combines { deciding, result }, Some(unit)) => {
                facts.split(Some(Guard::new(unit, !deciding)), |facts| facts.setting(written, result), unknown)
            }
            _ => unknown(facts),
        };
        facts.split(detail.guard, run, |facts| facts)
    }

    fn first_predicate_source(&self, at: InstrId) -> Option<u16> {
        let mut sources = self.program.accesses(&self.program[at]).iter().skip(self.detail(at).guard.iter().len());
        sources.find(|it| !it.write && predicate_mask(it.regs) != 0).map(|it| it.regs.start)
    }

    fn written(&self, at: InstrId) -> u16 {
        let writes = self.program.accesses(&self.program[at]).iter().filter(|access| access.write);
        writes.fold(0, |mask, access| mask | predicate_mask(access.regs))
    }

    /// Whether the path can go from one block to the next. It learns from doing so.
    fn takes<T>(&self, block: BlockId, next: BlockId, path: &mut Path<T>) -> bool {
        let (last, successors) = (self.cfg[block].instrs.end - 1, &self.cfg[block].successors);
        let (instr, detail, target) = (&self.program[last], self.detail(last), self.cfg[next].instrs.start);
        let role = table::of(instr).role;
        let falls = instr.flow == Flow::Branch && target == last + 1;
        let is_only_way = successors.len() == 1 && role != Role::Exit && role != Role::Return;
        let facts = match instr.flow {
            Flow::Branch if !falls => path.facts.assuming(detail.guard, true),
            Flow::Branch if !is_only_way && !detail.is(Traits::CONDITIONAL) => path.facts.assuming(detail.guard, false),
            _ => Some(path.facts),
        };
        let Some(facts) = facts else { return false };
        path.facts = facts;
        let is_return_point = |at: &InstrId| role == Role::Return && self.cfg.after(last).contains(at);
        if let Some(frame) = path.returns.iter().rposition(is_return_point).filter(|_| !falls) {
            let returns_there = path.returns[frame] == target;
            path.returns.truncate(frame);
            return returns_there;
        }
        if target != last + 1 && is_call(self.program, last, target) {
            if path.returns.len() == MAX_CALL_DEPTH {
                path.returns.remove(0);
            }
            path.returns.push(last + 1);
        }
        true
    }
}
