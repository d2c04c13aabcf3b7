//! How much padding could go.
//!
//! A block is trimmed from the top, each time looking ahead at the hazards that the padding separates. Those that
//! would still be armed at the block's end keep their padding, so that all blocks can be trimmed at once.

use std::ops::Range;

use super::{Armed, Armory, Engine, NEVER, Shortfall, Solution, Ticks};
use crate::{Cfg, Flags, Flow, InstrId, Program};

/// A hazard that is still armed after this many instructions keeps its padding.
const HORIZON: usize = 256;

impl Engine<'_> {
    /// All the ticks of an instruction that are padding, needed or not.
    pub fn padding(&mut self, at: InstrId) -> u8 {
        self.load(at, 0, 0);
        match self.profile.spare {
            0 => 0,
            spare => spare.saturating_sub(self.model.reserved(at)),
        }
    }

    /// The instructions that can all lose padding at once, of those that `may_change` allows, and how much.
    pub fn spare_padding(
        &mut self,
        (program, cfg): (&Program, &Cfg),
        solution: &Solution,
        instrs: Range<InstrId>,
        may_change: impl Fn(InstrId) -> bool,
    ) -> Vec<(InstrId, u8)> {
        let mut found = Vec::new();
        for block in cfg.blocks_of(&instrs).map(|block| &cfg[block]) {
            let first = block.instrs.start.max(instrs.start);
            let mut state = solution.state_before(self, first);
            for at in first..block.instrs.end.min(instrs.end) {
                let mut trim = if may_change(at) { self.padding(at) } else { 0 };
                if trim > 0 {
                    let mut trimmed = state.clone();
                    self.step(at, &mut trimmed, trim);
                    trim = trim.saturating_sub(self.lack(program, at + 1..block.instrs.end, trimmed));
                }
                self.step(at, &mut state, trim);
                found.extend((trim > 0).then_some((at, trim)));
            }
        }
        found
    }

    /// Where these instructions fall short of an advisory requirement.
    pub fn advised(&mut self, solution: &Solution, instrs: Range<InstrId>) -> Vec<Shortfall> {
        let (model, mut found) = (self.model, Vec::new());
        solution.replay(&mut Engine::new(model), instrs, |at, armed| {
            let mut state = armed.clone();
            self.load(at, u64::MAX, state.1);
            self.cure(&mut state, u64::MAX);
            self.trip(at, &state, u64::MAX, |it| found.extend(model.is_advisory(it.requirement).then_some(it)));
        });
        found
    }

    fn step(&mut self, at: InstrId, state: &mut Armory, trim: u8) {
        self.load(at, u64::MAX, state.1);
        let shorten = |ticks: &mut Ticks| *ticks = ticks.map(|ticks| ticks.saturating_sub(trim));
        let moved = self.profile.ticks;
        shorten(&mut self.profile.ticks);
        self.profile.arms.iter_mut().for_each(|armed| shorten(&mut armed.elapsed));
        self.cure(state, u64::MAX);
        self.advance(state, u64::MAX);
        self.profile.ticks = moved;
    }

    /// The most ticks that any of these hazards would lack in the rest of the block, just after `step`.
    fn lack(&mut self, program: &Program, rest: Range<InstrId>, mut state: Armory) -> u8 {
        let moved = self.profile.ticks;
        let remaining = |armed: &Armed| {
            let ending = (0..4).filter(|&clock| moved[clock] > 0 && armed.reach[clock] != NEVER);
            ending.map(|clock| armed.reach[clock] - armed.elapsed[clock]).min()
        };
        state.0.retain(|armed| remaining(armed).is_some());
        let (mut lack, mut last) = (0, rest.start - 1);
        for at in rest.take(HORIZON) {
            if state.is_empty() || program[at].flags.contains(Flags::UNKNOWN) {
                break;
            }
            self.load(at, u64::MAX, state.1);
            self.cure(&mut state, u64::MAX);
            self.trip(at, &state, u64::MAX, |shortfall| lack = lack.max(shortfall.missing()));
            self.profile.arms.clear();
            self.advance(&mut state, u64::MAX);
            last = at;
        }
        let ends_here = program[last].flow == Flow::Stop && !program[last].flags.contains(Flags::FENCE);
        if ends_here { lack } else { state.iter().filter_map(remaining).fold(lack, u8::max) }
    }
}
