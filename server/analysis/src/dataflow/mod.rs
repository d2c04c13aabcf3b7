//! A forward fixed-point solver that remembers its work.
//!
//! The code is cut into stretches: groups of short blocks, and parts of long ones. Each run over a stretch is kept
//! with the states that went in. After an edit the solver takes exactly the steps of a fresh solve, but looks most
//! of them up, so the result is the same by construction.

mod groups;
mod stretch;

use std::any::Any;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

pub(crate) use groups::{Group, groups};

use crate::{Cfg, InstrId, Splice};
use stretch::{Scratch, Stretch};

const PART_LEN: InstrId = 256;
/// The solver gives up after this much work (instructions plus facts, summed over block visits), and this much
/// more for each instruction.
const BASE_WORK: usize = 8_000_000;
const WORK_PER_INSTR: usize = 100;

/// Data that names instructions.
pub trait Renumber {
    /// Returns false if it names an instruction that was replaced.
    fn renumber(&mut self, splice: Splice) -> bool;
}

/// What is known at one point. The default is the state at an entry, and joining it changes nothing.
pub trait State: Clone + Default + PartialEq + Renumber + Send + 'static {
    /// Merges in another path's state. Returns whether this one changed.
    fn join(&mut self, other: &Self) -> bool;

    /// How many facts it holds, as a measure of work.
    fn size(&self) -> usize;

    /// Becomes the default. Keeping its allocations makes the solver faster.
    fn clear(&mut self) {
        *self = Self::default();
    }
}

pub trait Analysis {
    type State: State;
    type Note: Renumber + Send + 'static;

    /// Carries `state` over instructions of one block and notes what it finds.
    ///
    /// Returns whether the run may be reused: whether it depended only on these instructions, on the state and on
    /// the instructions that the state names (not on their line numbers, their neighbours or the graph).
    fn transfer(&mut self, instrs: Range<InstrId>, state: &mut Self::State, notes: &mut Vec<Self::Note>) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsolved {
    /// The control flow is too tangled to solve within the work limit.
    TooTangled,
    /// The solution may not be read, but the next solve takes up its work.
    Interrupted,
}

/// Long work asks it now and then whether to stop.
pub type Interrupt<'a> = &'a dyn Fn() -> bool;

pub const NEVER_INTERRUPT: Interrupt = &|| false;

/// The result of an analysis, and the memory that makes the next solve quick.
pub struct Solution<S, N> {
    stretches: Vec<Stretch<S, N>>,
}

impl<S, N> Default for Solution<S, N> {
    fn default() -> Self {
        Self { stretches: Vec::new() }
    }
}

impl<S: State, N: Renumber> Solution<S, N> {
    pub fn solve(&mut self, cfg: &Cfg, analysis: &mut impl Analysis<State = S, Note = N>) -> Result<(), Unsolved> {
        self.solve_unless(NEVER_INTERRUPT, cfg, analysis)
    }

    pub fn solve_unless(
        &mut self,
        interrupt: Interrupt,
        cfg: &Cfg,
        analysis: &mut impl Analysis<State = S, Note = N>,
    ) -> Result<(), Unsolved> {
        let groups = &cfg.groups;
        let first_stretch = self.cut(groups);
        // What has come along backward edges only grows, so the iteration ends.
        let blank = |group: &Group| vec![S::default(); group.layout.entered.count_ones() as usize];
        let mut seeds: Vec<Vec<S>> = groups.iter().map(blank).collect();
        let mut exits: Vec<Vec<S>> = vec![Vec::new(); groups.len()];
        let (mut queued, mut scratch) = (vec![true; groups.len()], Scratch::new());
        let (mut revisits, mut first_visits) = (BinaryHeap::new(), 0..groups.len());
        let mut budget = BASE_WORK + WORK_PER_INSTR * groups.last().map_or(0, |group| group.instrs.end as usize);

        while let Some(index) = revisits.pop().map(|Reverse(index)| index).or_else(|| first_visits.next()) {
            queued[index] = false;
            let mut entries = seeds[index].clone();
            for &(slot, from) in &groups[index].inputs {
                entries[slot].join(&exits[from.group][from.slot]);
            }
            let (mut states, mut work) = (&entries, groups[index].inputs.len() + groups[index].outputs.len());
            for stretch in &mut self.stretches[first_stretch[index]..first_stretch[index + 1]] {
                if interrupt() {
                    self.stretches.iter_mut().for_each(Stretch::keep_runs);
                    return Err(Unsolved::Interrupted);
                }
                let run = stretch.run(analysis, states, &mut scratch, budget);
                // A long block's parts are cut as earlier edits left them, which must not change the outcome.
                work += if groups[index].is_long { 0 } else { run.work };
                states = &run.exits;
            }
            work += groups[index].instrs.len() + states.iter().map(S::size).sum::<usize>();
            if work > budget {
                self.stretches.clear();
                return Err(Unsolved::TooTangled);
            }
            budget -= work;
            if *states == exits[index] {
                continue;
            }
            for &(slot, to) in &groups[index].outputs {
                let is_stale = to.group > index || seeds[to.group][to.slot].join(&states[slot]);
                if is_stale && !std::mem::replace(&mut queued[to.group], true) {
                    revisits.push(Reverse(to.group));
                }
            }
            exits[index].clone_from(states);
        }
        Ok(())
    }

    /// Tiles the groups with stretches, keeping the old ones that still fit. Returns each group's first.
    fn cut(&mut self, groups: &[Group]) -> Vec<usize> {
        let capacity = self.stretches.len().max(groups.len()) + 8;
        let mut old = std::mem::replace(&mut self.stretches, Vec::with_capacity(capacity)).into_iter().peekable();
        let mut first_stretch = Vec::with_capacity(groups.len() + 1);
        for group in groups {
            first_stretch.push(self.stretches.len());
            let Range { start: mut at, end } = group.instrs;
            while at < end {
                while old.next_if(|stretch| stretch.instrs.start < at).is_some() {}
                let fits = |it: &Stretch<S, N>| {
                    let is_placed = it.instrs == (at..end) || group.is_long && it.instrs.start == at;
                    is_placed && it.instrs.end <= end && it.layout == group.layout
                };
                let mut stretch = old.next_if(fits).unwrap_or_else(|| {
                    let next_old = old.peek().map(|stretch| stretch.instrs.start).filter(|&start| start > at);
                    let part_end = end.min(at + PART_LEN).min(next_old.unwrap_or(end));
                    Stretch::new(at..if group.is_long { part_end } else { end }, group.layout.clone())
                });
                stretch.forget_stale_runs();
                at = stretch.instrs.end;
                self.stretches.push(stretch);
            }
        }
        first_stretch.push(self.stretches.len());
        first_stretch
    }

    /// Forgets what depended on replaced instructions, and renumbers the rest.
    pub fn follow(&mut self, splice: Splice) {
        self.stretches.retain_mut(|stretch| stretch.follow(splice));
    }

    /// The notes from the fixed point, in text order.
    pub fn notes(&self) -> impl Iterator<Item = &N> {
        self.stretches.iter().flat_map(|stretch| &stretch.last().notes)
    }

    /// Calls `visit` with the state before each of these instructions.
    pub fn replay(
        &self,
        analysis: &mut impl Analysis<State = S, Note = N>,
        instrs: Range<InstrId>,
        mut visit: impl FnMut(InstrId, &S),
    ) {
        let rest = &self.stretches[self.stretches.partition_point(|stretch| stretch.instrs.end <= instrs.start)..];
        let mut notes = Vec::new();
        for stretch in rest.iter().take_while(|stretch| stretch.instrs.start < instrs.end) {
            for (block, before) in stretch.blocks(analysis) {
                let wanted = block.start.max(instrs.start)..block.end.min(instrs.end);
                if wanted.is_empty() {
                    continue;
                }
                let mut state = before.clone();
                analysis.transfer(block.start..wanted.start, &mut state, &mut notes);
                for at in wanted {
                    visit(at, &state);
                    analysis.transfer(at..at + 1, &mut state, &mut notes);
                }
                notes.clear();
            }
        }
    }

    pub fn state_before(&self, analysis: &mut impl Analysis<State = S, Note = N>, at: InstrId) -> S {
        let mut found = S::default();
        self.replay(analysis, at..at + 1, |_, state| found.clone_from(state));
        found
    }
}

trait AnySolution: Any + Send {
    fn follow(&mut self, splice: Splice);
}

impl<S: State, N: Renumber + Send + 'static> AnySolution for Solution<S, N> {
    fn follow(&mut self, splice: Splice) {
        Solution::follow(self, splice);
    }
}

/// The solutions of a vendor's own analyses, one for each pair of state and note types.
#[derive(Default)]
pub struct Solutions(Vec<Box<dyn AnySolution>>);

impl Solutions {
    pub fn solve<A: Analysis>(
        &mut self,
        cfg: &Cfg,
        analysis: &mut A,
    ) -> Result<&Solution<A::State, A::Note>, Unsolved> {
        let known = self.0.iter().position(|any| (&**any as &dyn Any).is::<Solution<A::State, A::Note>>());
        let index = known.unwrap_or_else(|| {
            self.0.push(Box::new(Solution::<A::State, A::Note>::default()));
            self.0.len() - 1
        });
        let solution: &mut Solution<_, _> =
            (&mut *self.0[index] as &mut dyn Any).downcast_mut().expect("found by its type");
        solution.solve(cfg, analysis)?;
        Ok(solution)
    }

    pub fn follow(&mut self, splice: Splice) {
        self.0.iter_mut().for_each(|solution| solution.follow(splice));
    }
}
