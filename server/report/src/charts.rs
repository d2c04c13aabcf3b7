//! What only the page draws. Instructions are indices into the kernel's listing.

use gpuasm_analysis::loops::{LoopId, Node, NodeId};
use gpuasm_analysis::timing::{Flight, Issue};
use gpuasm_analysis::{InstrId, Kernel};
use gpuasm_ide::estimate::{Estimate, Estimator, Pressure};
use serde::Serialize;

use crate::figures::Named;

#[derive(Serialize)]
pub struct Charts {
    /// Each loop is one stretch of them, its header first.
    blocks: Vec<Block>,
    /// The first block of each loop, and the one after its last.
    loops: Vec<(NodeId, NodeId)>,
    /// The blocks of the slowest path.
    path: Vec<NodeId>,
    /// Along that path: an instruction, the cycle in which it issues, how long it stalled before that, and why.
    issues: Vec<(InstrId, u64, u32, &'static str)>,
    /// Along that path: a producer, its counter, and the cycles in which it starts and ends.
    flights: Vec<(InstrId, &'static str, u64, u64)>,
    /// For each register file, how many are live at each instruction.
    live: Named<Vec<u16>>,
}

#[derive(Serialize)]
struct Block {
    start: InstrId,
    end: InstrId,
    successors: Vec<NodeId>,
    innermost: Option<LoopId>,
}

impl Charts {
    pub fn new(estimator: Estimator, kernel: &Kernel, estimate: &Estimate, pressure: Pressure) -> Self {
        let (first, schedule) = (kernel.instrs.start, estimator.schedule(estimate));
        let block = |node: &Node| Block {
            start: node.instrs.start - first,
            end: node.instrs.end - first,
            successors: node.successors.to_vec(),
            innermost: node.innermost,
        };
        let issue = |&Issue { at, start, stall }: &Issue| {
            let (cycles, cause) = stall.map_or((0, ""), |stall| (stall.cycles, stall.cause));
            (at - first, start, cycles, cause)
        };
        let flight = |it: &Flight| (it.producer - first, it.counter, it.start, it.end);
        Self {
            blocks: estimate.nest.nodes.iter().map(block).collect(),
            loops: estimate.nest.loops.iter().map(|it| (it.nodes.start, it.nodes.end)).collect(),
            issues: schedule.issues.iter().map(issue).collect(),
            flights: schedule.flights.iter().map(flight).collect(),
            path: schedule.path,
            live: Named(pressure.live),
        }
    }
}
