//! Follows the paths from one instruction, for questions that are too rare or too exact for a fixed point.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{BlockId, Cfg, InstrId};

/// After this many visits to a block, further ones are generalised.
const MAX_EXACT_VISITS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

/// What a search makes of an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Go,
    /// This path ends here.
    Stop,
    /// The whole search ends here.
    Found,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Found,
    NotFound,
    OutOfSteps,
}

/// What a path carries.
pub trait Carried: Clone {
    /// Whether a path with `earlier` finds all that one with this would.
    fn is_covered_by(&self, earlier: &Self) -> bool;

    /// Forgets details, so that it covers more.
    fn generalise(&mut self) {}
}

impl Carried for () {
    fn is_covered_by(&self, (): &()) -> bool {
        true
    }
}

/// It covers only its equals.
#[derive(Clone)]
pub struct Exact<T>(pub T);

impl<T: Clone + PartialEq> Carried for Exact<T> {
    fn is_covered_by(&self, earlier: &Self) -> bool {
        self.0 == earlier.0
    }
}

/// The steps that the long searches of a file share, so that their sum grows no faster than the file.
pub struct Reserve {
    /// Each search takes this many before it draws on the reserve.
    own: usize,
    left: Cell<usize>,
}

impl Reserve {
    pub fn new(own: usize, shared: usize) -> Self {
        Self { own, left: Cell::new(shared) }
    }

    /// Whether a search that has taken `steps`, the last `new` of them since it last asked, may go on.
    #[inline]
    pub fn allows(&self, steps: usize, new: usize) -> bool {
        steps <= self.own || self.left.replace(self.left.get().saturating_sub(new)) >= new
    }
}

/// It goes breadth first, and can be run many times.
pub struct Search<'a, S> {
    cfg: &'a Cfg,
    direction: Direction,
    max_steps: usize,
    reserve: Option<&'a Reserve>,
    is_inclusive: bool,
    open: VecDeque<(BlockId, Range<InstrId>, S)>,
    seen: FxHashMap<BlockId, SmallVec<[S; 1]>>,
}

impl<'a, S: Carried> Search<'a, S> {
    pub fn new(cfg: &'a Cfg, direction: Direction, max_steps: usize) -> Self {
        let (open, seen) = Default::default();
        Self { cfg, direction, max_steps, reserve: None, is_inclusive: false, open, seen }
    }

    /// Visits the instruction that it starts from too.
    pub fn inclusive(self) -> Self {
        Self { is_inclusive: true, ..self }
    }

    pub fn drawing_on(self, reserve: Option<&'a Reserve>) -> Self {
        Self { reserve, ..self }
    }

    pub fn run(&mut self, from: InstrId, state: S, visit: impl FnMut(InstrId, &mut S) -> Step) -> Outcome {
        self.run_across(from, state, |_, _, _| true, visit)
    }

    /// `cross` says whether a path can go from one block to another, and may change what it carries there.
    pub fn run_across(
        &mut self,
        from: InstrId,
        state: S,
        mut cross: impl FnMut(BlockId, BlockId, &mut S) -> bool,
        mut visit: impl FnMut(InstrId, &mut S) -> Step,
    ) -> Outcome {
        let (cfg, is_forward) = (self.cfg, self.direction == Direction::Forward);
        let (home, middle) = (cfg.block_of(from), from + u32::from(is_forward != self.is_inclusive));
        let rest = if is_forward { middle..cfg[home].instrs.end } else { cfg[home].instrs.start..middle };
        let (mut first, mut steps) = (Some((home, rest, state)), 0);
        let mut affords = |new: usize| {
            steps += new;
            steps <= self.max_steps && self.reserve.is_none_or(|reserve| reserve.allows(steps, new))
        };
        self.open.clear();
        self.seen.clear();
        'paths: while let Some((block, mut instrs, mut state)) = first.take().or_else(|| self.open.pop_front()) {
            while let Some(at) = if is_forward { instrs.next() } else { instrs.next_back() } {
                if !affords(1) {
                    return Outcome::OutOfSteps;
                }
                match visit(at, &mut state) {
                    Step::Go => {}
                    Step::Stop => continue 'paths,
                    Step::Found => return Outcome::Found,
                }
            }
            for &next in if is_forward { &cfg[block].successors } else { &cfg[block].predecessors } {
                let mut state = state.clone();
                if !cross(block, next, &mut state) {
                    continue;
                }
                let earlier = self.seen.entry(next).or_default();
                if earlier.len() >= MAX_EXACT_VISITS {
                    state.generalise();
                    if !affords(earlier.len()) {
                        return Outcome::OutOfSteps;
                    }
                }
                if !earlier.iter().any(|earlier| state.is_covered_by(earlier)) {
                    earlier.push(state.clone());
                    self.open.push_back((next, cfg[next].instrs.clone(), state));
                }
            }
        }
        Outcome::NotFound
    }
}
