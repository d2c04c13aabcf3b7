//! A forward fixed-point solver that remembers its work.
//!
//! Blocks are cut into stretches. Each run of the transfer function over a stretch is kept with the state that
//! went in. After an edit the solver takes exactly the steps of a fresh solve, but looks most of them up, so the
//! result is the same by construction.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use smallvec::SmallVec;

use crate::{Cfg, InstrId, Splice};

const STRETCH_LEN: InstrId = 256;
const MAX_RUNS: usize = 12;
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

/// The control flow is too tangled to solve within the work limit.
#[derive(Clone, Copy, Debug)]
pub struct TooTangled;

struct Run<S, N> {
    entry: S,
    exit: S,
    notes: Vec<N>,
    reusable: bool,
    used: bool,
}

struct Stretch<S, N> {
    instrs: Range<InstrId>,
    /// The run from the fixed point comes last.
    runs: SmallVec<[Run<S, N>; 1]>,
}

impl<S: State, N> Stretch<S, N> {
    fn run(&mut self, analysis: &mut impl Analysis<State = S, Note = N>, entry: &S) {
        let last = self.runs.len().wrapping_sub(1);
        if let Some(found) = self.runs.iter().rposition(|run| run.entry == *entry) {
            self.runs[found].used = true;
            if found != last {
                self.runs.swap(found, last);
            }
            return;
        }
        // A tangle of loops visits a block very often; remembering every visit would make look-ups quadratic.
        if self.runs.len() == MAX_RUNS {
            self.runs.remove(0);
        }
        let (mut exit, mut notes) = (entry.clone(), Vec::new());
        let reusable = analysis.transfer(self.instrs.clone(), &mut exit, &mut notes);
        self.runs.push(Run { entry: entry.clone(), exit, notes, reusable, used: true });
    }

    fn last(&self) -> &Run<S, N> {
        self.runs.last().expect("every block is visited")
    }
}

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
    pub fn solve(&mut self, cfg: &Cfg, analysis: &mut impl Analysis<State = S, Note = N>) -> Result<(), TooTangled> {
        let first_stretch = self.cut(cfg);
        let mut rank = vec![0; cfg.blocks.len()];
        (0..).zip(&cfg.order).for_each(|(position, &block)| rank[block as usize] = position);
        let mut entries = vec![S::default(); cfg.blocks.len()];
        let mut queued = vec![true; cfg.blocks.len()];
        let (mut revisits, mut first_visits) = (BinaryHeap::new(), 0..cfg.blocks.len());
        let mut work = BASE_WORK + WORK_PER_INSTR * cfg.blocks.last().map_or(0, |block| block.instrs.end as usize);

        while let Some(position) = revisits.pop().map(|Reverse(position)| position).or_else(|| first_visits.next()) {
            let block = cfg.order[position] as usize;
            queued[block] = false;
            let (first, rest) = self.stretches[first_stretch[block]..first_stretch[block + 1]].split_at_mut(1);
            first[0].run(analysis, &entries[block]);
            let mut exit = &first[0].last().exit;
            for stretch in rest {
                stretch.run(analysis, exit);
                exit = &stretch.last().exit;
            }
            for &next in &cfg.blocks[block].successors {
                if entries[next as usize].join(exit) && !std::mem::replace(&mut queued[next as usize], true) {
                    revisits.push(Reverse(rank[next as usize]));
                }
            }
            let Some(left) = work.checked_sub(cfg.blocks[block].instrs.len() + exit.size()) else {
                self.stretches.clear();
                return Err(TooTangled);
            };
            work = left;
        }
        Ok(())
    }

    /// Tiles the blocks with stretches, keeping the old ones that still fit. Returns each block's first.
    fn cut(&mut self, cfg: &Cfg) -> Vec<usize> {
        let capacity = self.stretches.len().max(cfg.blocks.len()) + 8;
        let mut old = std::mem::replace(&mut self.stretches, Vec::with_capacity(capacity)).into_iter().peekable();
        let mut first_stretch = Vec::with_capacity(cfg.blocks.len() + 1);
        for block in &cfg.blocks {
            first_stretch.push(self.stretches.len());
            let (mut at, end) = (block.instrs.start, block.instrs.end);
            while at < end {
                while old.next_if(|stretch| stretch.instrs.start < at).is_some() {}
                let stretch = match old.next_if(|stretch| stretch.instrs.start == at && stretch.instrs.end <= end) {
                    Some(mut kept) => {
                        kept.runs.retain(|run| std::mem::take(&mut run.used) && run.reusable);
                        kept
                    }
                    None => {
                        let next_old = old.peek().map(|stretch| stretch.instrs.start).filter(|&start| start > at);
                        let end = end.min(at + STRETCH_LEN).min(next_old.unwrap_or(end));
                        Stretch { instrs: at..end, runs: SmallVec::new() }
                    }
                };
                at = stretch.instrs.end;
                self.stretches.push(stretch);
            }
        }
        first_stretch.push(self.stretches.len());
        first_stretch
    }

    /// Forgets what depended on replaced instructions, and renumbers the rest.
    pub fn follow(&mut self, splice: Splice) {
        self.stretches.retain_mut(|stretch| {
            let Range { start, end } = &mut stretch.instrs;
            if *start >= splice.old_end {
                splice.renumber(start);
                splice.renumber(end);
            } else if *end > splice.start {
                return false;
            }
            stretch.runs.retain(|run| {
                run.entry.renumber(splice)
                    && run.exit.renumber(splice)
                    && run.notes.iter_mut().all(|note| note.renumber(splice))
            });
            true
        });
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
            let mut state = stretch.last().entry.clone();
            let first = stretch.instrs.start.max(instrs.start);
            analysis.transfer(stretch.instrs.start..first, &mut state, &mut notes);
            for at in first..stretch.instrs.end.min(instrs.end) {
                visit(at, &state);
                analysis.transfer(at..at + 1, &mut state, &mut notes);
            }
            notes.clear();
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
    ) -> Result<&Solution<A::State, A::Note>, TooTangled> {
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
