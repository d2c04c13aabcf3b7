//! Follows what `(ei)` and `(eq)` give up, to the instructions that still need it.

use std::ops::Range;

use gpuasm_analysis::dataflow::{Analysis, Renumber, Solutions, State};
use gpuasm_analysis::{Access, InstrId, Program, Regs, Splice};

use crate::control::{Bits, Ir3Instr, Role};
use crate::registers::{self, A0};
use crate::view::View;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Varyings,
    /// It exchanges values with the helper invocations.
    Helpers,
    /// It takes the derivative of a coordinate that the helper invocations never wrote.
    Coordinate(Access),
}

#[derive(Clone, Copy)]
pub(super) struct LateUse {
    pub at: InstrId,
    /// The instruction with the flag.
    pub release: InstrId,
    pub need: Need,
}

const WORDS: usize = A0.start as usize / 64;

#[derive(Clone, Default, PartialEq)]
struct Released {
    varyings: Option<InstrId>,
    helpers: Option<InstrId>,
    /// One bit for each unit written since the helper invocations ended.
    written: [u64; WORDS],
}

fn bits(regs: Regs) -> impl Iterator<Item = (usize, u64)> {
    (regs.start..regs.end.min(A0.start)).map(|unit| (usize::from(unit / 64), 1 << (unit % 64)))
}

impl Renumber for Released {
    fn renumber(&mut self, splice: Splice) -> bool {
        self.varyings.iter_mut().chain(&mut self.helpers).all(|at| splice.renumber(at))
    }
}

impl State for Released {
    fn join(&mut self, other: &Self) -> bool {
        let earliest = |mine: Option<InstrId>, theirs| mine.into_iter().chain(theirs).min();
        let joined = Self {
            varyings: earliest(self.varyings, other.varyings),
            helpers: earliest(self.helpers, other.helpers),
            written: std::array::from_fn(|word| self.written[word] | other.written[word]),
        };
        std::mem::replace(self, joined) != *self
    }

    fn size(&self) -> usize {
        1
    }
}

impl Renumber for LateUse {
    fn renumber(&mut self, splice: Splice) -> bool {
        splice.renumber(&mut self.at) && splice.renumber(&mut self.release)
    }
}

struct Follower<'a>(&'a Program);

impl Analysis for Follower<'_> {
    type State = Released;
    type Note = LateUse;

    fn transfer(&mut self, instrs: Range<InstrId>, state: &mut Released, notes: &mut Vec<LateUse>) -> bool {
        for at in instrs {
            let (instr, class) = (&self.0[at], self.0[at].kind());
            if let Some(release) = state.varyings.filter(|_| class.is_varying_fetch()) {
                notes.push(LateUse { at, release, need: Need::Varyings });
            }
            if let Some(release) = state.helpers {
                let accesses = self.0.accesses(instr);
                let is_written = |regs| bits(regs).any(|(word, bit)| state.written[word] & bit != 0);
                let stale = accesses.iter().find(|it| Role::of(it).contains(Role::COORDINATE) && is_written(it.regs));
                let need =
                    if class.is_collective() { Some(Need::Helpers) } else { stale.map(|&it| Need::Coordinate(it)) };
                // The second half of a fine derivative reads its source before the first has overwritten it.
                notes.extend(need.filter(|_| !instr.has(Bits::CONTINUES)).map(|need| LateUse { at, release, need }));
                let is_certain = |it: &&Access| {
                    it.write && registers::is_per_fiber(it.regs) && !Role::of(it).contains(Role::GUESSED)
                };
                for (word, bit) in accesses.iter().filter(is_certain).flat_map(|it| bits(it.regs)) {
                    state.written[word] |= bit;
                }
            }
            state.varyings = state.varyings.or(instr.has(Bits::EI).then_some(at));
            state.helpers = state.helpers.or(instr.has(Bits::EQ).then_some(at));
        }
        true
    }
}

/// Sorted by the instruction with the flag, then by use.
pub(super) fn late_uses(view: &View, solutions: &mut Solutions) -> Vec<LateUse> {
    if view.landmarks().releases.is_empty() {
        return Vec::new();
    }
    let solution = solutions.solve(view.cfg, &mut Follower(view.program));
    let mut uses: Vec<LateUse> = solution.map(|it| it.notes().copied().collect()).unwrap_or_default();
    uses.sort_by_key(|it| (it.release, it.at));
    uses
}

impl View<'_> {
    /// The first instruction from `from` on that every fiber runs exactly once, and that code may go in front of.
    pub fn first_unconditional(&self, from: InstrId) -> Option<InstrId> {
        let shader = self.shader(from.min(self.program.len() - 1));
        let span = |(source, target): (InstrId, InstrId)| {
            if target > source { (source + 1, target) } else { (target, source + 1) }
        };
        let mut spans: Vec<(InstrId, InstrId)> = self.leaps(&shader).map(span).collect();
        spans.sort_unstable();
        let (mut spans, mut at) = (spans.into_iter().peekable(), from);
        while at < shader.end {
            match spans.next_if(|&(start, _)| start <= at) {
                Some((_, end)) => at = at.max(end),
                None if self.program[at].kind() == crate::opcodes::Class::PredicateEnd
                    || self.start_of_operation(at) != at
                    || self.is_predication_padding(at) =>
                {
                    at += 1
                }
                None => return Some(at),
            }
        }
        None
    }
}
