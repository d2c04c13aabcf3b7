//! Estimates of where a kernel's cycles go. Nothing here runs unless it is asked for.

mod advice;
mod hints;
mod lenses;
mod moving;
mod pressure;
mod window;
mod wording;

use std::ops::Range;

use gpuasm_analysis::counters::Counters;
use gpuasm_analysis::loops::{LoopId, Nest, NodeId};
use gpuasm_analysis::timing::{Cost, Memory, Model, Reason, Schedule, Stall, Tally, Timing, Trips};
use gpuasm_analysis::{Chip, InstrId, Kernel, Mark, MarkKind, Program};
use gpuasm_isa::Check;

pub(crate) use advice::advice;
pub use hints::{hints, hover};
pub use lenses::{Lens, headline, lenses};
pub use moving::move_title;
pub use pressure::{Pressure, Registers};
pub use wording::grouped;

use crate::Analysis;
use crate::config::Latencies;

/// The vendor's costs, with the user's latencies.
#[derive(Clone, Copy)]
pub struct Estimator<'a> {
    pub check: &'a Check<'a>,
    pub latencies: Latencies,
}

pub struct Estimate {
    pub nest: Nest,
    pub timing: Timing,
}

impl Estimate {
    /// One stall for each instruction that has any: that of its loop's steady state, or else of its first run.
    pub fn stalls(&self) -> impl Iterator<Item = &Stall> {
        self.timing.stalls.chunk_by(|one, next| one.at == next.at).map(|stalls| &stalls[0])
    }

    /// The innermost loop that holds an instruction.
    pub fn loop_around(&self, at: InstrId) -> Option<LoopId> {
        self.nest.nodes[self.nest.node_of(at)?].innermost
    }
}

impl Model for Estimator<'_> {
    fn program(&self) -> &Program {
        self.check.program
    }

    fn counters(&self, chip: Chip) -> &Counters {
        self.check.machine.counters(chip)
    }

    fn cost(&self, at: InstrId) -> Cost {
        let cost = self.check.machine.cost(at);
        Cost { latency: cost.memory.and_then(|memory| self.setting(memory).1).unwrap_or(cost.latency), ..cost }
    }
}

impl<'a> Estimator<'a> {
    pub fn new(analysis: Analysis, check: &'a Check<'a>) -> Self {
        Self { check, latencies: analysis.document.options().latencies }
    }

    pub fn kernel(&self, kernel: &Kernel) -> Estimate {
        self.part(kernel, Nest::new(self.check.program, self.check.cfg, &kernel.instrs), &[])
    }

    fn part(&self, kernel: &Kernel, nest: Nest, lead_ins: &[(NodeId, Range<InstrId>)]) -> Estimate {
        let mut timing = Timing::new(self, &nest, lead_ins);
        if let Some(stalls) = self.vendor_stalls(kernel) {
            timing.whole = self.vendor_tally(&nest, &stalls);
            timing.stalls.retain(|stall| stall.trips != Trips::First);
            timing.stalls.extend(stalls.into_iter().filter(|stall| stall.cycles > 0));
            timing.stalls.sort_by_key(|stall| (stall.at, stall.trips, std::cmp::Reverse(stall.cycles)));
        }
        Estimate { nest, timing }
    }

    pub fn schedule(&self, estimate: &Estimate) -> Schedule {
        Schedule::new(self, &estimate.nest)
    }

    /// The vendor compiler's own figures, unless the user has set latencies that it does not know of, or a wait is
    /// missing, whose time it would leave out.
    fn vendor_stalls(&self, kernel: &Kernel) -> Option<Vec<Stall>> {
        let (program, machine) = (self.check.program, &self.check.machine);
        let stalls = (self.latencies == Latencies::default()).then(|| machine.own_stalls(kernel))??;
        if self.check.conflicts().any(|it| kernel.instrs.contains(&it.at) && machine.is_certain(it)) {
            return None;
        }
        let stall = |gpuasm_isa::Stall { at, cycles, cause, producer }| {
            let counters = &self.counters(program[at].chip).counters;
            let wait = program.waits(&program[at]).find(|wait| counters[usize::from(wait.counter)].name == cause);
            Stall { at, cycles, cause, reason: wait.map_or(Reason::Unit, Reason::Wait), producer, trips: Trips::First }
        };
        Some(stalls.into_iter().map(stall).collect())
    }

    /// Compilers count every block that can be reached, not one path.
    fn vendor_tally(&self, nest: &Nest, stalls: &[Stall]) -> Tally {
        let (mut tally, mut reached) = (Tally::default(), vec![false; nest.nodes.len()]);
        for (id, node) in nest.nodes.iter().enumerate() {
            if reached[id] || Some(&id) == nest.by_text.first() {
                node.successors.iter().for_each(|&next| reached[next] = true);
                node.instrs.clone().for_each(|at| tally.issue(&self.cost(at)));
            }
        }
        stalls.iter().for_each(|stall| tally.stall(stall));
        tally
    }

    /// Its key in `gpuasm.toml`, and its value there.
    fn setting(&self, memory: Memory) -> (&'static str, Option<u16>) {
        match memory {
            Memory::Global => ("global", self.latencies.global),
            Memory::Shared => ("shared", self.latencies.shared),
            Memory::Constant => ("constant", self.latencies.constant),
            Memory::Texture => ("texture", self.latencies.texture),
        }
    }

    /// The line of a kernel's name, or else of its first instruction.
    pub fn kernel_line(&self, kernel: &Kernel) -> u32 {
        let program = self.check.program;
        kernel.mark.map_or(program[kernel.instrs.start].origin.line, |mark| program.marks[mark].origin.line)
    }

    /// The label that an instruction has, if any, and the line of that or else of the instruction. Of the local
    /// labels, which debug information scatters everywhere, only a branch's target counts.
    pub fn label(&self, at: InstrId) -> (Option<&str>, u32) {
        let (program, cfg) = (self.check.program, self.check.cfg);
        let is_target = |label: &&Mark| {
            let branches = cfg.block_at(at).predecessors.iter().map(|&from| cfg[from].instrs.end - 1);
            branches.flat_map(|from| program.marks_at(from)).any(|it| it.kind.is_target() && it.name == label.name)
        };
        let labels = program.marks_at(at).iter().filter(|it| matches!(it.kind, MarkKind::Label | MarkKind::Kernel));
        let is_named = |label: &&Mark| label.kind == MarkKind::Label && !label.name.starts_with('.');
        let label = labels.clone().rfind(is_target).or_else(|| labels.clone().rfind(is_named));
        (label.map(|mark| mark.name.as_str()), label.map_or(program[at].origin, |mark| mark.origin).line)
    }
}
