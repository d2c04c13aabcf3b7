//! The time on one path, and the effect of one instruction on it.

use smallvec::SmallVec;

use super::{Cost, Flight, Issue, Model, Reason, Schedule, Stall, Tally, Trips, same};
use crate::counters::{Counters, MAX_COUNTERS};
use crate::loops::NodeId;
use crate::{Access, Flags, Instr, InstrId, Program, Regs, Wait, each_bit};

/// No list holds more than this; what would be done first is dropped.
const MAX_BUSY: usize = 192;
/// How long an operation takes to read its sources, where it signals that apart from its end.
const SOURCE_CYCLES: u16 = 16;

/// Something that is not done before `until`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Busy<T> {
    what: T,
    until: u64,
    producer: InstrId,
}

/// Latest first.
#[derive(Clone, Debug)]
struct Agenda<T>(Vec<Busy<T>>);

impl<T> Default for Agenda<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy + PartialEq> Agenda<T> {
    #[inline]
    fn add(&mut self, what: T, until: u64, producer: InstrId) {
        self.0.insert(self.0.partition_point(|busy| busy.until > until), Busy { what, until, producer });
        self.0.truncate(MAX_BUSY);
    }

    #[inline]
    fn expire(&mut self, now: u64) {
        while self.0.pop_if(|busy| busy.until <= now).is_some() {}
    }

    /// The one that has to be done for only `left` of those picked to remain.
    #[inline]
    fn blocker(&self, left: u8, picks: impl Fn(T) -> bool) -> Option<&Busy<T>> {
        self.0.iter().filter(|busy| picks(busy.what)).nth(left.into())
    }

    /// Of each thing, the nth latest becomes the later of the two nth latest.
    fn join(&mut self, other: &Self) {
        if self.0 == other.0 {
            return;
        }
        let mut all: Vec<(Busy<T>, usize)> = Vec::with_capacity(self.0.len() + other.0.len());
        all.extend(self.0.drain(..).map(|busy| (busy, 0)).chain(other.0.iter().map(|&busy| (busy, 1))));
        all.sort_by_key(|(busy, _)| std::cmp::Reverse(busy.until));
        let mut seen: SmallVec<[(T, [u32; 2]); 16]> = SmallVec::new();
        for (busy, side) in all {
            let index = seen.iter().rposition(|(what, _)| *what == busy.what).unwrap_or_else(|| {
                seen.push((busy.what, [0, 0]));
                seen.len() - 1
            });
            let counts = &mut seen[index].1;
            counts[side] += 1;
            if counts[side] > counts[1 - side] && self.0.len() < MAX_BUSY {
                self.0.push(busy);
            }
        }
    }

    /// What is left to do, as seen from `now`.
    fn ahead(&self, now: u64) -> impl Iterator<Item = Busy<T>> + '_ {
        self.0
            .iter()
            .take_while(move |busy| busy.until > now)
            .map(move |busy| Busy { until: busy.until - now, ..*busy })
    }
}

/// What a walk writes down.
pub(super) struct Log {
    pub trips: Trips,
    pub stalls: Vec<Stall>,
    pub schedule: Option<Schedule>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Clock {
    /// Its cycles are the time.
    pub tally: Tally,
    /// Where the path that took this time ends.
    pub last_node: Option<NodeId>,
    /// One entry for each counter that an operation raises.
    operations: Agenda<u8>,
    /// The last operation of each queue.
    queues: Agenda<u8>,
    results: Agenda<Regs>,
    units: Agenda<&'static str>,
}

impl Clock {
    pub fn join(&mut self, other: &Self) {
        if other.tally.cycles > self.tally.cycles {
            self.tally.clone_from(&other.tally);
            self.last_node = other.last_node;
        }
        self.operations.join(&other.operations);
        self.queues.join(&other.queues);
        self.results.join(&other.results);
        self.units.join(&other.units);
    }

    /// Keeps only the time.
    pub fn forget_work(&mut self) {
        *self = Self { tally: self.tally.clone(), last_node: self.last_node, ..Self::default() };
    }

    /// Whether the same code would stall alike after both.
    pub fn is_like(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.tally.cycles, other.tally.cycles);
        self.operations.ahead(mine).eq(other.operations.ahead(theirs))
            && self.queues.ahead(mine).eq(other.queues.ahead(theirs))
            && self.results.ahead(mine).eq(other.results.ahead(theirs))
            && self.units.ahead(mine).eq(other.units.ahead(theirs))
    }

    /// Returns the stall that it had, if any.
    pub fn issue(&mut self, model: &dyn Model, at: InstrId, schedule: Option<&mut Schedule>) -> Option<Stall> {
        let (program, cost) = (model.program(), model.cost(at));
        let instr = &program[at];
        let synchronises = instr.syncs > 0 || instr.flags.contains(Flags::DRAINS);
        let step = Step { program, instr, at, cost, counters: synchronises.then(|| model.counters(instr.chip)) };

        let stall = self.stall(&step);
        if let Some(stall) = &stall {
            self.tally.stall(stall);
        }
        let start = self.tally.cycles;
        self.tally.issue(&cost);
        let end = self.start_operations(&step, start);
        if let Some(schedule) = schedule {
            schedule.issues.push(Issue { at, start, stall });
            if let Some((counters, event)) = step.counters.zip(program.events(instr).find(|it| it.counters != 0)) {
                let counter = counters.counters[usize::from(event.preferred)].name;
                schedule.flights.push(Flight { producer: at, counter, start, end });
            }
        }

        let now = self.tally.cycles;
        for access in program.accesses(instr).iter().filter(|access| interlocks(access)) {
            let until = if access.held_by == 0 { start + u64::from(cost.latency) } else { end };
            if !instr.flags.contains(Flags::GUARDED) {
                self.results.0.retain(|older| !access.regs.contains(older.what));
            }
            if until > now {
                self.results.add(access.regs, until, at);
            }
        }
        if cost.occupies > cost.issue {
            self.units.add(cost.unit, start + u64::from(cost.occupies), at);
        }
        self.operations.expire(now);
        self.queues.expire(now);
        self.results.expire(now);
        self.units.expire(now);
        stall
    }

    /// The longest of all that hold the instruction back. Where two tie, the one that the text shows.
    fn stall(&self, &Step { program, instr, at, ref cost, counters }: &Step) -> Option<Stall> {
        let (now, mut worst) = (self.tally.cycles, None);
        let mut hold = |until: u64, producer: InstrId, cause: &'static str, reason: Reason| {
            let cycles = until.saturating_sub(now) as u32;
            if cycles > worst.map_or(0, |worst: Stall| worst.cycles) {
                worst = Some(Stall { at, cycles, cause, reason, producer: Some(producer), trips: Trips::First });
            }
        };
        if let Some(Counters { counters, .. }) = counters {
            let mut wait_for = |wait: Wait, reason: Reason| {
                if let Some(busy) = self.operations.blocker(wait.count, |counter| counter == wait.counter) {
                    hold(busy.until, busy.producer, counters[usize::from(wait.counter)].name, reason);
                }
            };
            let drained = self.operations.0.first().filter(|_| instr.flags.contains(Flags::DRAINS));
            for wait in program.waits(instr).chain(drained.map(|busy| Wait { counter: busy.what, count: 0 })) {
                wait_for(wait, Reason::Wait(wait));
            }
            for counter in
                each_bit(program.events(instr).fold(0, |all, event| all | event.counters)).map(|counter| counter as u8)
            {
                if let Some(count) = counters[usize::from(counter)].capacity.and_then(|most| most.checked_sub(1)) {
                    wait_for(Wait { counter, count }, Reason::Full);
                }
            }
        }
        for access in program.accesses(instr).iter().filter(|access| !access.write) {
            if let Some(busy) = self.results.blocker(0, |regs| regs.overlaps(access.regs)) {
                hold(busy.until, busy.producer, "dependency", Reason::Result(busy.what.intersection(access.regs)));
            }
        }
        if let Some(busy) = self.units.blocker(0, |unit| cost.occupies > 0 && same(unit, cost.unit)) {
            hold(busy.until, busy.producer, cost.unit, Reason::Unit);
        }
        worst
    }

    /// Returns when the last of them ends.
    fn start_operations(&mut self, &Step { program, instr, at, ref cost, counters }: &Step, start: u64) -> u64 {
        let Some(counters) = counters else { return start };
        let (mut ends, mut raised, mut last) = ([0; MAX_COUNTERS], 0, start);
        let has_several = program.events(instr).nth(1).is_some();
        for (index, event) in program.events(instr).enumerate().take(8) {
            let mut held = program.accesses(instr).iter().filter(|access| access.held_by >> index & 1 == 1).peekable();
            let only_reads = has_several && held.peek().is_some() && held.all(|access| !access.write);
            let latency = if only_reads { cost.latency.min(SOURCE_CYCLES) } else { cost.latency };
            let follows = counters.queues[usize::from(event.queue)].follows;
            let before = self.queues.blocker(0, |queue| follows >> queue & 1 == 1).map_or(0, |busy| busy.until);
            let end = before.max(start + u64::from(latency));
            self.queues.0.retain(|busy| busy.what != event.queue || busy.until > end);
            if self.queues.blocker(0, |queue| queue == event.queue).is_none() {
                self.queues.add(event.queue, end, at);
            }
            each_bit(event.counters).for_each(|counter| ends[counter] = end.max(ends[counter]));
            (raised, last) = (raised | event.counters, last.max(end));
        }
        each_bit(raised).for_each(|counter| self.operations.add(counter as u8, ends[counter], at));
        last
    }
}

struct Step<'a> {
    program: &'a Program,
    instr: &'a Instr,
    at: InstrId,
    cost: Cost,
    /// `None` if it neither waits nor starts anything.
    counters: Option<&'a Counters>,
}

/// Whether a reader has to wait for this access. Where the wait is missing from the text, time passes as if it were
/// there; but a late result that no operand names stands for memory, which a reader may not depend on.
#[inline]
fn interlocks(access: &Access) -> bool {
    access.write && (access.held_by == 0 || access.start != access.end)
}
