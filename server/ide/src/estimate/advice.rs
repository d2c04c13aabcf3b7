//! Each loop's worst stall, where independent work nearby could hide some of it.

use gpuasm_analysis::counters::Hold;
use gpuasm_analysis::loops::Nest;
use gpuasm_analysis::timing::{Model, Reason, Stall, Timing, Trips};
use gpuasm_analysis::{Flags, Flow, InstrId, RegSet};
use gpuasm_isa::{Check, Finding};

use super::Estimator;
use super::wording::about;
use crate::config::Latencies;
use crate::rules::LOOP_STALL;

/// A stall is worth a finding if it is this long, and this much of its loop.
const MIN_CYCLES: u32 = 16;
const MIN_PERCENT: u64 = 10;
/// The work is worth moving if it is this many instructions, or hides half the stall.
const MIN_INSTRUCTIONS: usize = 4;
/// How far work is looked for.
const REACH: usize = 200;

/// This takes a pass over every kernel that has a loop.
pub fn advice(check: &Check, latencies: Latencies) -> Vec<Finding> {
    let (estimator, mut findings) = (Estimator { check, latencies }, Vec::new());
    for kernel in &check.cfg.kernels {
        let nest = Nest::new(check.program, check.cfg, &kernel.instrs);
        if nest.loops.is_empty() {
            continue;
        }
        let timing = Timing::new(&estimator, &nest, &[]);
        let mut worst: Vec<Option<&Stall>> = vec![None; nest.loops.len()];
        for stall in &timing.stalls {
            if let Trips::Steady(id) = stall.trips
                && worst[id].is_none_or(|worst| stall.cycles > worst.cycles)
            {
                worst[id] = Some(stall);
            }
        }
        for (stall, trip) in worst.into_iter().zip(&timing.loops) {
            let matters = |it: &&Stall| it.cycles >= MIN_CYCLES && trip.percent(it.cycles.into()) >= MIN_PERCENT;
            findings.extend(stall.filter(matters).and_then(|stall| estimator.advise(stall, trip.cycles)));
        }
    }
    findings
}

impl Estimator<'_> {
    fn advise(&self, stall: &Stall, trip_cycles: u64) -> Option<Finding> {
        let check = self.check;
        let producer = stall.producer.filter(|_| matches!(stall.reason, Reason::Wait(_) | Reason::Result(_)))?;
        let block = &check.cfg.block_at(stall.at).instrs;

        let mut in_the_way = Obstacles::default();
        let in_flight = check.in_flight_before(stall.at);
        for pending in in_flight.iter() {
            let held = if pending.hold == Hold::Result { &mut in_the_way.written } else { &mut in_the_way.read };
            held.insert(pending.regs);
        }
        if let Reason::Result(regs) = stall.reason {
            in_the_way.written.insert(regs);
        }
        in_the_way.add(check, stall.at);
        // Where the producer ran on the trip before, the work after it overlaps it already.
        let end = if (stall.at..block.end).contains(&producer) { producer } else { block.end };
        let later = self.movable(stall.at + 1..end, in_the_way);

        let mut in_the_way = Obstacles::default();
        in_the_way.add(check, producer);
        let above = if (block.start..stall.at).contains(&producer) { block.start..producer } else { 0..0 };
        let earlier = self.movable(above.rev(), in_the_way);

        let (work, is_later) = if later.cycles >= earlier.cycles { (later, true) } else { (earlier, false) };
        let nearest = work.nearest.filter(|_| work.count >= MIN_INSTRUCTIONS || 2 * work.cycles >= stall.cycles)?;
        let (noun, line) = (self.noun(producer), check.line_name(producer));
        let place = if is_later { "below" } else { "above it" };
        let message = format!(
            "the loop stalls here for an estimated {} of its {} cycles, waiting for the {noun} on line {line}; \
             {} {place} could hide {}",
            stall.cycles,
            trip_cycles,
            gpuasm_isa::counted(work.count, "independent instruction"),
            about(work.cycles.min(stall.cycles).into()),
        );
        let mut finding = check.finding(&LOOP_STALL, stall.at, message);
        finding
            .related
            .push(check.related(producer, format!("this {noun} takes {}", about(self.cost(producer).latency.into()))));
        finding.related.push(check.related(nearest, "this does not depend on it, and could run meanwhile"));
        Some(finding)
    }

    /// The work among these instructions that could move past the obstacles, and past the rest that cannot.
    fn movable(&self, instrs: impl Iterator<Item = InstrId>, mut in_the_way: Obstacles) -> Work {
        let (program, mut work) = (self.check.program, Work::default());
        for at in instrs.take(REACH) {
            let instr = &program[at];
            if in_the_way.is_fence || instr.flow != Flow::Next {
                break;
            }
            // Moving another slow operation would only move its own wait along with it.
            if in_the_way.blocks(self.check, at) || program.events(instr).next().is_some() {
                in_the_way.add(self.check, at);
            } else if program.accesses(instr).iter().any(|access| access.write) {
                let cost = self.cost(at);
                work.cycles += u32::from(cost.issue.saturating_sub(cost.padding).max(cost.occupies));
                work.count += 1;
                work.nearest.get_or_insert(at);
            }
        }
        work
    }
}

#[derive(Default)]
struct Work {
    count: usize,
    cycles: u32,
    nearest: Option<InstrId>,
}

/// What the instructions that stay in place do.
#[derive(Default)]
struct Obstacles {
    read: RegSet,
    written: RegSet,
    is_fence: bool,
}

impl Obstacles {
    const IMMOVABLE: Flags = Flags::FENCE.union(Flags::UNKNOWN).union(Flags::DRAINS);

    fn add(&mut self, check: &Check, at: InstrId) {
        let instr = &check.program[at];
        self.is_fence |= instr.flags.intersects(Self::IMMOVABLE);
        for access in check.program.accesses(instr) {
            if access.write { &mut self.written } else { &mut self.read }.insert(access.regs);
        }
    }

    fn blocks(&self, check: &Check, at: InstrId) -> bool {
        let instr = &check.program[at];
        let mut accesses = check.program.accesses(instr).iter();
        instr.flags.intersects(Self::IMMOVABLE)
            || accesses.any(|it| self.written.overlaps(it.regs) || (it.write && self.read.overlaps(it.regs)))
    }
}
