//! Estimates a long kernel only around the instructions that are asked for.

use std::ops::Range;

use gpuasm_analysis::loops::{Nest, Node, NodeId};
use gpuasm_analysis::{Flow, InstrId, Kernel};

use super::{Estimate, Estimator};

/// A longer kernel is estimated only around the instructions that are asked for, a margin on each side.
const MAX_WHOLE_KERNEL: usize = 3000;
const MARGIN: InstrId = 768;
const MAX_LEAD_INS: usize = 2;

impl Estimator<'_> {
    /// What was in flight a margin ago has finished, so the rest of a long kernel hardly matters.
    pub(super) fn around(&self, kernel: &Kernel, wanted: &Range<InstrId>) -> Estimate {
        if kernel.instrs.len() <= MAX_WHOLE_KERNEL {
            return self.kernel(kernel);
        }
        let Range { start, end } = kernel.instrs;
        let instrs = wanted.start.saturating_sub(MARGIN).max(start)..wanted.end.saturating_add(MARGIN).min(end);
        let nest = Nest::new(self.check.program, self.check.cfg, &instrs);
        let lead_in = |(id, node): (NodeId, &Node)| {
            let block = self.check.cfg.block_at(node.instrs.start);
            let mut ends = block.predecessors.iter().map(|&from| self.check.cfg[from].instrs.end);
            // Rarely run code is put at the end too, but jumps back without a condition.
            let closes_loop = |&after: &InstrId| {
                (instrs.end + 1..=end).contains(&after) && self.check.program[after - 1].flow == Flow::Branch
            };
            let after = ends.find(closes_loop).filter(|_| (instrs.start..wanted.end).contains(&block.instrs.start))?;
            Some((id, after.saturating_sub(MARGIN).max(block.instrs.start)..after))
        };
        let lead_ins: Vec<_> = nest.nodes.iter().enumerate().rev().filter_map(lead_in).take(MAX_LEAD_INS).collect();
        self.part(&Kernel { mark: kernel.mark, instrs }, nest, &lead_ins)
    }
}
