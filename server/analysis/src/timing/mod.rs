//! The issue model: one wave issues its instructions in order, each as soon as nothing holds it back.
//!
//! - **State:** the time, and when each operation, result and unit in use will be done.
//! - **Join:** the later of each time, which follows the slowest path exactly. So a weaker wait never adds time.
//! - **Loops:** the whole takes each loop once, and leaves it only after a full trip. Each loop is also run alone,
//!   from an idle machine, until its state repeats: that gives its steady state.
//! - **Precision:** branch conditions, caches, other waves and the time inside calls are not modelled.

mod clock;
mod walk;

use std::ops::Range;

use smallvec::SmallVec;

use crate::counters::Counters;
use crate::loops::{Loop, LoopId, Nest, NodeId};
use crate::{Chip, InstrId, Program, Regs, Wait};
use clock::Clock;
use walk::Walk;

/// A loop with more levels of loops inside it gets the figures of its first trip, which keeps the time linear.
pub const MAX_STEADY_HEIGHT: u32 = 3;
/// A loop whose state does not repeat in this many trips gets the mean of the last ones.
const MAX_TRIPS: usize = 16;
const MEAN_TRIPS: usize = 12;

/// What `Tally::stalls` calls nops and stall counts.
pub const PADDING: &str = "padding";

/// Cycles for one wave or warp that has its processor to itself.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// Until the next instruction may issue, repeats, stall counts and nops included.
    pub issue: u16,
    /// How many of those are padding rather than work.
    pub padding: u16,
    /// The unit that runs it: "VALU", "matrix", "LDS".
    pub unit: &'static str,
    /// Until that unit takes another instruction.
    pub occupies: u16,
    /// Until its results are ready and its events finish. Hardware that interlocks stalls a reader this long.
    pub latency: u16,
    /// What it accesses, if users can set that latency.
    pub memory: Option<Memory>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Global,
    Shared,
    Constant,
    Texture,
}

pub trait Model {
    fn program(&self) -> &Program;
    fn counters(&self, chip: Chip) -> &Counters;
    fn cost(&self, at: InstrId) -> Cost;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Wait(Wait),
    /// The counter that it raises is full.
    Full,
    /// It reads a result that is not ready, and has no wait for it.
    Result(Regs),
    /// Its unit is busy.
    Unit,
}

/// Which runs of an instruction a stall is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trips {
    /// The mean over the steady state of its innermost loop.
    Steady(LoopId),
    /// Its first run, or its only one.
    First,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stall {
    pub at: InstrId,
    pub cycles: u32,
    /// A counter's or a unit's name, or "dependency".
    pub cause: &'static str,
    pub reason: Reason,
    pub producer: Option<InstrId>,
    pub trips: Trips,
}

/// Cycles by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shares(SmallVec<[(&'static str, u64); 4]>);

impl Shares {
    #[inline]
    pub fn add(&mut self, name: &'static str, cycles: u64) {
        match self.0.iter_mut().find(|(known, _)| same(known, name)) {
            Some((_, sum)) => *sum += cycles,
            None => self.0.push((name, cycles)),
        }
    }

    pub fn get(&self, name: &str) -> u64 {
        self.iter().find(|(known, _)| *known == name).map_or(0, |(_, cycles)| cycles)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> + '_ {
        self.0.iter().copied()
    }

    pub fn total(&self) -> u64 {
        self.iter().map(|(_, cycles)| cycles).sum()
    }

    fn mean_since(&self, earlier: &Self, trips: u64) -> Self {
        let means = self.iter().map(|(name, cycles)| (name, mean(cycles.saturating_sub(earlier.get(name)), trips)));
        Self(means.filter(|(_, cycles)| *cycles > 0).collect())
    }
}

#[inline]
fn same(one: &str, other: &str) -> bool {
    std::ptr::eq(one, other) || one == other
}

fn mean(sum: u64, count: u64) -> u64 {
    (sum + count / 2) / count
}

/// Where the time on one path went.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub cycles: u64,
    /// By cause.
    pub stalls: Shares,
    /// How long each unit was in use.
    pub busy: Shares,
}

impl Tally {
    /// Adds an instruction that issues at once.
    #[inline]
    pub fn issue(&mut self, cost: &Cost) {
        self.cycles += u64::from(cost.issue);
        if cost.padding > 0 {
            self.stalls.add(PADDING, cost.padding.min(cost.issue).into());
        }
        if cost.padding == 0 || cost.padding < cost.issue {
            self.busy.add(cost.unit, cost.occupies.into());
        }
    }

    pub fn stall(&mut self, stall: &Stall) {
        self.cycles += u64::from(stall.cycles);
        self.stalls.add(stall.cause, stall.cycles.into());
    }

    pub fn stall_cycles(&self) -> u64 {
        self.stalls.total().min(self.cycles)
    }

    /// These cycles as a share of all.
    pub fn percent(&self, cycles: u64) -> u64 {
        mean(100 * cycles, self.cycles.max(1)).min(100)
    }

    pub fn busiest(&self) -> Option<(&'static str, u64)> {
        self.busy.iter().filter(|(_, cycles)| *cycles > 0).max_by_key(|(_, cycles)| *cycles)
    }

    fn mean_since(&self, earlier: &Self, trips: u64) -> Self {
        Self {
            cycles: mean(self.cycles.saturating_sub(earlier.cycles), trips),
            stalls: self.stalls.mean_since(&earlier.stalls, trips),
            busy: self.busy.mean_since(&earlier.busy, trips),
        }
    }
}

/// An operation that raises a counter, from its issue to its end.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub producer: InstrId,
    pub counter: &'static str,
    pub start: u64,
    pub end: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Issue {
    pub at: InstrId,
    /// The cycle, after its stall.
    pub start: u64,
    pub stall: Option<Stall>,
}

/// When things happen on the slowest path, with each loop taken once. All three are in that order.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub path: Vec<NodeId>,
    pub issues: Vec<Issue>,
    pub flights: Vec<Flight>,
}

impl Schedule {
    pub fn new(model: &dyn Model, nest: &Nest) -> Self {
        let mut walk = Walk::new(model, nest, 0..nest.nodes.len());
        walk.log.schedule = Some(Self::default());
        walk.run(Clock::default());
        let mut path: Vec<NodeId> = std::iter::successors(walk.slowest.last_node, |&id| walk.came_from[id]).collect();
        path.reverse();
        let is_on_path = |at: InstrId| nest.node_of(at).is_some_and(|id| path.binary_search(&id).is_ok());
        let Self { mut issues, mut flights, .. } = walk.log.schedule.unwrap_or_default();
        issues.retain(|issue| is_on_path(issue.at));
        flights.retain(|flight| is_on_path(flight.producer));
        Self { path, issues, flights }
    }
}

#[derive(Clone, Debug)]
pub struct Timing {
    /// The slowest path, with each loop taken once.
    pub whole: Tally,
    /// One trip of each loop, with the loops inside it taken once.
    pub loops: Vec<Tally>,
    /// By instruction, each with the stall of its steady state, if any, before that of its first run.
    pub stalls: Vec<Stall>,
}

impl Timing {
    /// Where the nest is part of a kernel, a lead-in gives a node the instructions that run before it, in place of
    /// its predecessors: the end of a loop that is too long to hold.
    pub fn new(model: &dyn Model, nest: &Nest, lead_ins: &[(NodeId, Range<InstrId>)]) -> Self {
        let mut walk = Walk::new(model, nest, 0..nest.nodes.len());
        walk.lead_ins = lead_ins;
        walk.run(Clock::default());
        let (mut loops, mut stalls) = (vec![Tally::default(); nest.loops.len()], walk.log.stalls);
        walk.first_trips.into_iter().for_each(|(id, trip)| loops[id] = trip);
        for (id, _) in nest.loops.iter().enumerate().filter(|(_, it)| it.height <= MAX_STEADY_HEIGHT) {
            loops[id] = steady_state(model, nest, id, &mut stalls);
        }
        stalls.sort_by_key(|stall| (stall.at, stall.trips));
        Self { whole: walk.slowest.tally, loops, stalls }
    }
}

/// Software pipelines repeat only every few trips, so this is the mean over a whole period.
fn steady_state(model: &dyn Model, nest: &Nest, id: LoopId, stalls: &mut Vec<Stall>) -> Tally {
    let Loop { nodes, .. } = &nest.loops[id];
    let mut walk = Walk::new(model, nest, nodes.clone());
    walk.log.trips = Trips::Steady(id);
    // The state before each trip, and how many stalls had been logged by then.
    let mut starts = vec![(Clock::default(), 0)];
    let (first, end) = loop {
        let end = walk.run(starts[starts.len() - 1].0.clone());
        match starts.iter().rposition(|(start, _)| start.is_like(&end)) {
            Some(first) => break (first, end),
            None if starts.len() == MAX_TRIPS => break (MAX_TRIPS - MEAN_TRIPS, end),
            None => starts.push((end, walk.log.stalls.len())),
        }
    };
    let (trips, (start, logged)) = ((starts.len() - first) as u64, &starts[first]);
    let period = &mut walk.log.stalls[*logged..];
    period.sort_by_key(|stall| (stall.at, std::cmp::Reverse(stall.cycles)));
    for runs in period.chunk_by(|one, next| one.at == next.at) {
        let cycles = mean(runs.iter().map(|stall| u64::from(stall.cycles)).sum(), trips) as u32;
        stalls.extend((cycles > 0).then_some(Stall { cycles, ..runs[0] }));
    }
    end.tally.mean_since(&start.tally, trips)
}
