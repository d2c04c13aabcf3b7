//! Whether a thread can really get from a producer to a consumer.
//!
//! The engines join all paths. ptxas knows more: that `@P0` and `@!P0` exclude each other until P0 is written,
//! which way a branch on P0 then goes, and that a subroutine returns to its own caller.

use std::cell::Cell;
use std::collections::VecDeque;

use gpuasm_analysis::{Access, BlockId, Flow, InstrId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Graph;
use crate::detail::Traits;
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
/// After this many visits to a block, further ones forget what they know of predicates.
const MAX_VISITS: usize = 16;
const MAX_CALL_DEPTH: usize = 4;

/// The predicates whose values are known on a path, a bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Facts {
    known: u16,
    set: u16,
}

impl Facts {
    /// These facts and that `guard` holds, or fails; `None` if they contradict that.
    fn assuming(self, guard: Option<Guard>, holds: bool) -> Option<Self> {
        let Some(guard) = guard else { return Some(self) };
        let bit = 1 << guard.predicate;
        let value = if holds != guard.negated { bit } else { 0 };
        (self.known & (self.set ^ value) & bit == 0).then_some(Self { known: self.known | bit, set: self.set | value })
    }

    fn forgetting(self, predicates: u16) -> Self {
        Self { known: self.known & !predicates, set: self.set & !predicates }
    }

    fn implies(self, other: Self) -> bool {
        self.forgetting(!other.known) == other
    }
}

#[derive(Clone)]
struct Path<T> {
    facts: Facts,
    /// Where the subroutines that it has entered return to, innermost last.
    returns: SmallVec<[InstrId; MAX_CALL_DEPTH]>,
    hazard: T,
}

/// What a path carries from the producer.
pub trait Carried: Copy {
    /// Whether every conflict that this can still have, `other` can have too.
    fn is_safer_than(&self, other: &Self) -> bool;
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
        let facts = Facts::default().assuming(own_guard, true).unwrap_or_default().forgetting(self.written(producer));
        let mut paths =
            VecDeque::from([(first, producer + 1, Path { facts, returns: SmallVec::new(), hazard: start() })]);
        let (mut seen, mut steps) = (FxHashMap::<BlockId, Vec<Path<T>>>::default(), 0);
        'paths: while let Some((block, from, mut path)) = paths.pop_front() {
            for at in from..self.cfg[block].instrs.end {
                steps += 1;
                if !walker.arrive(at, &path.hazard) {
                    continue 'paths;
                }
                if self.gives_up(steps) || (at == consumer && path.facts.assuming(guard, true).is_some()) {
                    return true;
                }
                if !walker.leave(at, &mut path.hazard) {
                    continue 'paths;
                }
                if path.facts.known != 0 {
                    path.facts = path.facts.forgetting(self.written(at));
                }
            }
            self.branch(block, &path, |next, mut path| {
                let earlier = seen.entry(next).or_default();
                steps += earlier.len();
                if earlier.len() >= MAX_VISITS {
                    path.facts = Facts::default();
                }
                let is_covered = |old: &Path<T>| {
                    path.facts.implies(old.facts)
                        && path.returns == old.returns
                        && path.hazard.is_safer_than(&old.hazard)
                };
                if !earlier.iter().any(is_covered) {
                    earlier.push(path.clone());
                    paths.push_back((next, self.cfg[next].instrs.start, path));
                }
            });
        }
        false
    }

    fn gives_up(&self, steps: usize) -> bool {
        let reserve = SHARED_STEPS + SHARED_STEPS_PER_INSTR * self.program.instrs.len();
        let is_used_up = |searched: &Cell<usize>| searched.replace(searched.get() + 1) > reserve;
        steps > OWN_STEPS && (steps > MAX_STEPS || self.searched.is_some_and(is_used_up))
    }

    fn written(&self, at: InstrId) -> u16 {
        let writes = self.program.accesses(&self.program[at]).iter().filter(|access| access.write);
        writes.fold(0, |mask, access| mask | predicate_mask(access.regs))
    }

    /// Calls `visit` for each way out of a block that the path can take.
    fn branch<T: Clone>(&self, block: BlockId, path: &Path<T>, mut visit: impl FnMut(BlockId, Path<T>)) {
        let (last, successors) = (self.cfg[block].instrs.end - 1, &self.cfg[block].successors);
        let (instr, detail) = (&self.program[last], self.detail(last));
        let role = table::of(instr).role;
        let start = |block: &BlockId| self.cfg[*block].instrs.start;
        let is_return_point = |at: &InstrId| role == Role::Return && successors.iter().any(|next| start(next) == *at);
        let frame = path.returns.iter().rposition(is_return_point);
        for next in successors {
            let mut path = path.clone();
            let falls = instr.flow == Flow::Branch && start(next) == last + 1;
            let is_only_way = successors.len() == 1 && role != Role::Exit && role != Role::Return;
            let facts = match instr.flow {
                Flow::Branch if !falls => path.facts.assuming(detail.guard, true),
                Flow::Branch if !is_only_way && !detail.is(Traits::CONDITIONAL) => {
                    path.facts.assuming(detail.guard, false)
                }
                _ => Some(path.facts),
            };
            let Some(facts) = facts else { continue };
            path.facts = facts;
            if let Some(frame) = frame.filter(|_| !falls) {
                if path.returns[frame] != start(next) {
                    continue;
                }
                path.returns.truncate(frame);
            } else if start(next) != last + 1 && is_call(self.program, last, start(next)) {
                if path.returns.len() == MAX_CALL_DEPTH {
                    path.returns.remove(0);
                }
                path.returns.push(last + 1);
            }
            visit(*next, path);
        }
    }
}
