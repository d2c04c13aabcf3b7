//! NVIDIA's scoreboards and stall counts, as the shared engines see them.

mod paths;
mod scoreboards;
mod stalls;

use std::cell::Cell;

use gpuasm_analysis::{Cfg, InstrId, Program};

pub use self::stalls::{Cause, ticks};
use crate::detail::Detail;

/// All that the engines' models need. Inference runs them on programs that have no text.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    pub program: &'a Program,
    pub cfg: &'a Cfg,
    /// The steps that long path searches have taken. Whoever runs an engine over all the code counts them.
    pub searched: Option<&'a Cell<usize>>,
}

impl Graph<'_> {
    #[inline]
    pub fn detail(&self, at: InstrId) -> Detail {
        Detail::of(&self.program[at])
    }

    /// The instructions that can run just after `at`.
    pub fn after(&self, at: InstrId) -> Vec<InstrId> {
        let block = self.cfg.block_at(at);
        if at + 1 < block.instrs.end {
            return vec![at + 1];
        }
        block.successors.iter().map(|&next| self.cfg[next].instrs.start).collect()
    }

    /// The instructions that can run just before `at`.
    pub fn before(&self, at: InstrId) -> Vec<InstrId> {
        let block = self.cfg.block_at(at);
        if at > block.instrs.start {
            return vec![at - 1];
        }
        block.predecessors.iter().map(|&earlier| self.cfg[earlier].instrs.end - 1).collect()
    }
}
