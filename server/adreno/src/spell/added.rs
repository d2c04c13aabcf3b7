//! What one round of changes has added so far to the block that it has reached.
//!
//! The engines go on from a certain hazard as if it were repaired, but not from a doubtful one, and they do not know
//! of the nops that carry flags. Without this, what follows would be repaired twice.

use std::ops::Range;

use gpuasm_analysis::counters::Conflict;
use gpuasm_analysis::{InstrId, Wait};
use gpuasm_isa::Check;

use crate::view::View;

/// No delay spans more repairs than this.
const MAX_REPAIRS: usize = 16;

pub(super) struct Added<'a> {
    view: &'a View<'a>,
    /// In text order.
    conflicts: Vec<&'a Conflict>,
    block: Range<InstrId>,
    /// Where each flag was last added.
    flags: [Option<InstrId>; 2],
    /// How many more cycles were added before an instruction than the engine took for granted.
    cycles: Vec<(InstrId, i16)>,
}

/// Whether every path from the producer to `at` passes `place`, which is in the same block and not after `at`.
fn passes(producer: InstrId, place: InstrId, at: InstrId) -> bool {
    !(place..at).contains(&producer)
}

impl<'a> Added<'a> {
    pub fn new(view: &'a View<'a>, check: &'a Check) -> Self {
        Self { view, conflicts: check.conflicts().collect(), block: 0..0, flags: [None; 2], cycles: Vec::new() }
    }

    pub fn advance_to(&mut self, at: InstrId) {
        if !self.block.contains(&at) {
            (self.block, self.flags) = (self.view.cfg.block_at(at).instrs.clone(), [None; 2]);
            self.cycles.clear();
        }
    }

    pub fn flag(&mut self, at: InstrId, wait: Wait) {
        self.flags[usize::from(wait.counter)] = Some(at);
    }

    pub fn cycles(&mut self, at: InstrId, cycles: i16) {
        self.cycles.push((at, cycles));
    }

    /// Whether the conflicts that ask for this wait are all settled.
    pub fn covers(&self, at: InstrId, wait: Wait) -> bool {
        let rest = &self.conflicts[self.conflicts.partition_point(|it| it.at < at)..];
        let mut asking = rest.iter().take_while(|it| it.at == at).filter(|it| it.wait == Some(wait)).peekable();
        let is_settled = |Conflict { pending, .. }: &Conflict| {
            let mut places = pending.cover.options().filter_map(|wait| self.flags[usize::from(wait.counter)]);
            places.any(|place| passes(pending.producer, place, at))
        };
        asking.peek().is_some() && asking.all(|it| is_settled(it))
    }

    pub fn cycles_since(&self, producer: InstrId, at: InstrId) -> u8 {
        let between = self.cycles.iter().rev().take(MAX_REPAIRS).take_while(|&&(place, _)| passes(producer, place, at));
        between.map(|&(_, cycles)| cycles).sum::<i16>().clamp(0, u8::MAX.into()) as u8
    }
}
