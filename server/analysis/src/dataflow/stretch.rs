//! The fixed point inside a group of short blocks or a part of a long one, remembered with the states that went in.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::groups::Layout;
use super::{Analysis, Renumber, State};
use crate::{InstrId, Splice, each_bit};

/// A tangle of loops runs a stretch very often; remembering every run would make look-ups quadratic.
const MAX_RUNS: usize = 12;

pub(super) struct Run<S, N> {
    /// One for each block that is entered, and one for each that is left.
    entries: Vec<S>,
    pub exits: Vec<S>,
    pub notes: Vec<N>,
    /// Instructions plus facts, summed over block visits.
    pub work: usize,
    /// The state before each block. Only requests need it, so it is worked out again on first use.
    before: OnceLock<Vec<S>>,
    reusable: bool,
    used: bool,
}

pub(super) struct Stretch<S, N> {
    pub instrs: Range<InstrId>,
    pub layout: Arc<Layout>,
    /// The run from the fixed point comes last.
    runs: Vec<Run<S, N>>,
}

/// What is known of each block during a run. It is kept from run to run, for its allocations.
pub(super) struct Scratch<S, N>(Vec<Visit<S, N>>);

struct Visit<S, N> {
    /// What comes from outside and along backward edges. It only grows, so the iteration ends.
    seed: S,
    exit: S,
    notes: Vec<N>,
}

impl<S: State, N> Scratch<S, N> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    fn reset(&mut self, layout: &Layout, entries: &[S]) {
        let blank = || Visit { seed: S::default(), exit: S::default(), notes: Vec::new() };
        self.0.resize_with(layout.nodes.len().max(self.0.len()), blank);
        for visit in &mut self.0[..layout.nodes.len()] {
            visit.seed.clear();
            visit.exit.clear();
        }
        for (node, entry) in each_bit(layout.entered).zip(entries) {
            self.0[node].seed.join(entry);
        }
    }

    fn enter(&self, layout: &Layout, node: usize, state: &mut S) {
        state.clear();
        state.join(&self.0[node].seed);
        for earlier in each_bit(layout.nodes[node].predecessors & ((1 << node) - 1)) {
            state.join(&self.0[earlier].exit);
        }
    }
}

impl<S: State, N: Renumber> Stretch<S, N> {
    pub fn new(instrs: Range<InstrId>, layout: Arc<Layout>) -> Self {
        Self { instrs, layout, runs: Vec::new() }
    }

    pub fn last(&self) -> &Run<S, N> {
        self.runs.last().expect("every group is visited")
    }

    /// Stops early once it has done more than `budget` work.
    pub fn run<A: Analysis<State = S, Note = N>>(
        &mut self,
        analysis: &mut A,
        entries: &[S],
        scratch: &mut Scratch<S, N>,
        budget: usize,
    ) -> &Run<S, N> {
        if let Some(found) = self.runs.iter().rposition(|run| run.entries == entries) {
            self.runs[found].used = true;
            self.runs[found..].rotate_left(1);
            return self.last();
        }
        if self.runs.len() == MAX_RUNS {
            self.runs.remove(0);
        }
        let (reusable, work) = self.settle(analysis, entries, scratch, budget);
        let exits = each_bit(self.layout.left).map(|node| scratch.0[node].exit.clone()).collect();
        let mut notes = Vec::new();
        scratch.0[..self.layout.nodes.len()].iter_mut().for_each(|visit| notes.append(&mut visit.notes));
        self.runs.reserve_exact(1);
        self.runs.push(Run {
            entries: entries.into(),
            exits,
            notes,
            work,
            before: OnceLock::new(),
            reusable,
            used: true,
        });
        self.last()
    }

    fn block(&self, node: usize) -> Range<InstrId> {
        let start =
            |node: usize| self.layout.nodes.get(node).map_or(self.instrs.end, |it| self.instrs.start + it.offset);
        start(node)..start(node + 1)
    }

    /// Sweeps down the blocks whose entry may have changed until none is left, one outermost loop after another.
    fn settle<A: Analysis<State = S, Note = N>>(
        &self,
        analysis: &mut A,
        entries: &[S],
        scratch: &mut Scratch<S, N>,
        budget: usize,
    ) -> (bool, usize) {
        let (layout, mut state) = (&*self.layout, S::default());
        scratch.reset(layout, entries);
        let (mut stale, mut ahead) = (u64::MAX >> (64 - layout.nodes.len()), u64::MAX);
        let (mut reusable, mut work) = (true, 0);
        while stale != 0 && work <= budget {
            let (first, next) = (stale.trailing_zeros(), (stale & ahead).trailing_zeros());
            let loop_end = (layout.outside_loops & u64::MAX << first << 1).trailing_zeros();
            let node = if next < loop_end { next } else { first } as usize;
            (stale, ahead) = (stale & !(1 << node), u64::MAX << node << 1);
            scratch.enter(layout, node, &mut state);
            let visit = &mut scratch.0[node];
            visit.notes.clear();
            reusable &= analysis.transfer(self.block(node), &mut state, &mut visit.notes);
            work += self.block(node).len() + state.size();
            if state != visit.exit {
                let successors = layout.nodes[node].successors;
                stale |= successors & ahead;
                for head in each_bit(successors & !ahead) {
                    stale |= u64::from(scratch.0[head].seed.join(&state)) << head;
                }
                std::mem::swap(&mut scratch.0[node].exit, &mut state);
            }
        }
        (reusable, work)
    }

    pub fn keep_runs(&mut self) {
        self.runs.iter_mut().for_each(|run| run.used = true);
    }

    /// Drops the runs that the last solve did not use, or that may have depended on anything else.
    pub fn forget_stale_runs(&mut self) {
        self.runs.retain_mut(|run| std::mem::take(&mut run.used) && run.reusable);
    }

    /// Returns false if some of its instructions were replaced.
    pub fn follow(&mut self, splice: Splice) -> bool {
        let Range { start, end } = &mut self.instrs;
        if *start >= splice.old_end {
            splice.renumber(start);
            splice.renumber(end);
        } else if *end > splice.start {
            return false;
        }
        self.runs.retain_mut(|run| {
            run.before.take();
            run.entries.iter_mut().chain(&mut run.exits).all(|state| state.renumber(splice))
                && run.notes.iter_mut().all(|note| note.renumber(splice))
        });
        true
    }

    /// Each block, with the state before it.
    pub fn blocks<A: Analysis<State = S, Note = N>>(
        &self,
        analysis: &mut A,
    ) -> impl Iterator<Item = (Range<InstrId>, &S)> + use<'_, A, S, N> {
        let (layout, run) = (&*self.layout, self.last());
        let before = || {
            let mut scratch = Scratch::new();
            self.settle(analysis, &run.entries, &mut scratch, usize::MAX);
            let mut states = vec![S::default(); layout.nodes.len()];
            states.iter_mut().enumerate().for_each(|(node, state)| scratch.enter(layout, node, state));
            states
        };
        let is_straight = matches!(layout.nodes[..], [only] if only.successors == 0) && layout.entered == 1;
        let states = if is_straight { &run.entries } else { run.before.get_or_init(before) };
        states.iter().enumerate().map(|(node, state)| (self.block(node), state))
    }
}
