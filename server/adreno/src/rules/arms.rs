//! Shared registers follow the wave, which runs on from one arm of a divergent `if` into the other though no fiber
//! does. The graph has only the fibers' paths, so the counter engine does not see these hazards.

use gpuasm_analysis::counters::{Conflict, Hold};
use gpuasm_analysis::paths::{Direction, Search, Step};
use gpuasm_analysis::{BlockId, InstrId, Wait};
use gpuasm_isa::rules::MISSING_WAIT;
use gpuasm_isa::{Change, Check, Finding};

use super::Rejoins;
use crate::control::{Bits, Ir3Instr, access_name};
use crate::flow::MAX_SEARCH;
use crate::opcodes::Class;
use crate::registers;
use crate::view::View;
use crate::waits::{Queue, SS};

const WAIT: Wait = Wait { counter: SS, count: 0 };

pub(super) fn report(view: &View, check: &Check, rejoins: &Rejoins, findings: &mut Vec<Finding>) {
    for block in 1..view.cfg.blocks.len() as BlockId {
        let start = view.cfg[block].instrs.start;
        // From a8xx on, uniform branches have `(jp)` too.
        let is_divergent = || {
            view.program[start - 1].kind() == Class::Predicate
                || rejoins.points.contains_key(&start)
                || (view.program[start].has(Bits::JP) && view.model.generation < 8)
        };
        if view.starts_second_arm(start) && is_divergent() && !view.program[start - 1].has(Bits::SS) {
            findings.extend(first_conflict(view, check, start).map(|conflict| word(view, &conflict)));
        }
    }
}

fn first_conflict(view: &View, check: &Check, start: InstrId) -> Option<Conflict> {
    let mut users = Vec::new();
    view.each_shared_user(start, |at| users.push(at));
    if users.is_empty() {
        return None;
    }
    let in_flight = check.in_flight_before(start - 1);
    let follows_wave = in_flight.iter().filter(|it| {
        registers::is_shared(it.regs)
            && it.cover.by(WAIT)
            && (it.hold == Hold::Result || Queue::of(it) == Queue::ScalarFull)
    });
    let accesses = users.iter().flat_map(|&at| view.program.accesses(&view.program[at]).iter().map(move |it| (at, it)));
    let pairs = accesses.flat_map(|(at, &access)| {
        follows_wave.clone().map(move |&pending| Conflict { at, access, pending, wait: Some(WAIT) })
    });
    let mut conflicts = pairs.filter(|Conflict { at, access, pending, .. }| {
        access.regs.overlaps(pending.regs)
            && (access.write || pending.hold == Hold::Result)
            && !view.is_harmless(*at, access, pending)
    });
    conflicts.find(|it| view.doubt(it).is_none()).filter(|it| check.conflicts().all(|known| known.at != it.at))
}

fn word(view: &View, Conflict { at, access, pending, .. }: &Conflict) -> Finding {
    let (register, line) = (access_name(access, pending.regs), view.line_name(pending.producer));
    let verb = if access.write { "overwritten" } else { "read" };
    let message = format!(
        "{register} is {verb} while line {line}, in the arm that the wave has just run, may still use it; needs (ss)"
    );
    let mut finding = view.finding(&MISSING_WAIT, *at, message);
    finding.span = view.access_span(*at, access);
    finding.related.push(view.related(pending.producer, format!("{register} is used here")));
    finding.changes.push(Change::Wait { at: *at, wait: WAIT });
    finding
}

impl View<'_> {
    /// Whether the instruction before this one leaps forward over it.
    fn starts_second_arm(&self, at: InstrId) -> bool {
        at > 0 && matches!(self.program[at - 1].kind(), Class::Jump | Class::Predicate) && {
            let successors = &self.cfg.block_at(at - 1).successors;
            !successors.is_empty() && successors.iter().all(|&next| self.cfg[next].instrs.start > at)
        }
    }

    fn uses_shared(&self, at: InstrId) -> bool {
        let instr = &self.program[at];
        instr.family().category() > 0
            && self.program.accesses(instr).iter().any(|access| registers::is_shared(access.regs))
    }

    /// Visits the instructions from `first` on that use shared registers, up to the next `(ss)`.
    fn each_shared_user(&self, first: InstrId, mut visit: impl FnMut(InstrId)) {
        let step = |at: InstrId, (): &mut ()| {
            if self.program[at].has(Bits::SS | Bits::FULL_SYNC) {
                return Step::Stop;
            }
            if self.uses_shared(at) {
                visit(at);
            }
            Step::Go
        };
        Search::new(self.cfg, Direction::Forward, MAX_SEARCH).inclusive().run(first, (), step);
    }

    /// Whether the `(ss)` here may be what waits for the other arm.
    pub fn may_guard_other_arm(&self, at: InstrId) -> bool {
        let mut guards = self.uses_shared(at);
        if !guards && at + 1 < self.program.len() {
            self.each_shared_user(at + 1, |_| guards = true);
        }
        let leads_from_arm = |before| match self.program[before].has(Bits::SS) {
            true => Step::Stop,
            false if self.starts_second_arm(before) => Step::Found,
            false => Step::Go,
        };
        guards && (self.starts_second_arm(at) || self.search(at, Direction::Backward, leads_from_arm))
    }
}
