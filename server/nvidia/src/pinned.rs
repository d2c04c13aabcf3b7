//! The waits that must stay whether or not a register needs them.

use gpuasm_analysis::{Flags, InstrId, Kernel};

use crate::control::ALL_SCOREBOARDS;
use crate::detail::Traits;
use crate::model::Graph;

/// For each instruction of a kernel, the scoreboards that may count something other than a register's value on
/// reaching it: an operation that orders memory, or whatever code outside the text has left.
pub fn scoreboards(graph: Graph, kernel: &Kernel) -> Vec<u8> {
    let (first, blocks) = (kernel.instrs.start, graph.cfg.blocks_of(&kernel.instrs));
    // The graph may lack some of such a jump's edges.
    if kernel.instrs.clone().any(|at| graph.detail(at).is(Traits::COMPUTED)) {
        return vec![ALL_SCOREBOARDS; kernel.instrs.len()];
    }
    let mut pinned = vec![0; kernel.instrs.len()];
    let entry =
        |block| if block > blocks.start && graph.cfg[block].predecessors.is_empty() { ALL_SCOREBOARDS } else { 0 };
    let mut paths: Vec<_> = blocks.clone().rev().map(|block| (block, entry(block))).collect();
    while let Some((block, mut mask)) = paths.pop() {
        for at in graph.cfg[block].instrs.clone() {
            let detail = graph.detail(at);
            pinned[(at - first) as usize] |= mask;
            mask &= !detail.control.waits;
            if graph.program[at].flags.contains(Flags::DRAINS) {
                mask = ALL_SCOREBOARDS;
            } else if detail.is(Traits::ORDERS) || graph.program[at].flags.contains(Flags::UNKNOWN) {
                mask |= detail.control.signals();
            }
        }
        let is_news = |at: InstrId| mask & !pinned[(at - first) as usize] != 0;
        let successors = graph.cfg[block].successors.iter().filter(|next| blocks.contains(next));
        paths.extend(successors.filter(|&&next| is_news(graph.cfg[next].instrs.start)).map(|&next| (next, mask)));
    }
    pinned
}
