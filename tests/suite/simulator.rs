//! A second opinion on both engines. It takes each instruction's facts and excuses from the vendor, but walks every
//! path on its own with that path's whole history: no joins, no fixed point, no memory and no recovery.

use std::collections::BTreeSet;

use gpuasm_analysis::counters::{self, InFlight, Pending};
use gpuasm_analysis::distances::{self, Armed, OWN_CLOCK, Probe, Profile, Shortfall};
use gpuasm_analysis::{Access, BlockId, Event, InstrId, Wait};
use gpuasm_ide::Document;
use gpuasm_isa::Check;

/// A path passes through a block this often at most: once on the way to a producer, and once from it.
const VISITS: usize = 2;

#[derive(Clone)]
struct Operation {
    /// The position on the path of the instruction that started it.
    time: usize,
    producer: InstrId,
    event: Event,
    held: Vec<Access>,
    finished: bool,
}

#[derive(Clone, Default)]
struct Path {
    time: usize,
    blocks: Vec<BlockId>,
    operations: Vec<Operation>,
    armed: Vec<Armed>,
    latches: u128,
    is_faulty: bool,
}

#[derive(Default, Debug)]
pub struct Verdict {
    /// The lines that are unsafe on some path.
    pub unsafe_lines: BTreeSet<u32>,
    /// Those that are the first on some path.
    pub first_unsafe_lines: BTreeSet<u32>,
}

pub fn simulate(document: &Document) -> Verdict {
    let check = document.analysis().unwrap().check();
    let mut verdict = Verdict::default();
    let mut paths: Vec<(BlockId, Path)> = vec![(0, Path::default())];
    while let Some((block, mut path)) = paths.pop() {
        for at in check.cfg[block].instrs.clone() {
            if path.is_too_early(&check, at) | path.is_too_close(&check, at) {
                verdict.unsafe_lines.insert(check.program[at].origin.line);
                if !std::mem::replace(&mut path.is_faulty, true) {
                    verdict.first_unsafe_lines.insert(check.program[at].origin.line);
                }
            }
        }
        path.blocks.push(block);
        let is_open = |next: &&BlockId| path.blocks.iter().filter(|block| block == next).count() < VISITS;
        let open: Vec<BlockId> = check.cfg[block].successors.iter().filter(is_open).copied().collect();
        paths.extend(open.iter().copied().zip(std::iter::repeat_n(path, open.len())));
    }
    verdict
}

impl Path {
    fn is_too_early(&mut self, check: &Check, at: InstrId) -> bool {
        let (instr, queues) = (&check.program[at], &check.machine.counters(check.chip).queues);
        let (accesses, events) = (check.program.accesses(instr), check.program.events(instr).collect::<Vec<_>>());
        check.program.waits(instr).for_each(|wait| self.wait(check, wait));

        let clashes = |access: &Access, operation: &Operation, held: &Access| {
            let mut holders = (0..events.len()).filter(|index| access.held_by >> index & 1 == 1);
            let may_overwrite = holders.any(|index| {
                let queue = queues[usize::from(events[index].queue)];
                let allowed = if held.write { queue.overwrites_results } else { queue.overwrites_sources };
                allowed >> operation.event.queue & 1 == 1
            });
            let pending = Pending::new(operation.producer, operation.event, Some(held));
            (access.regs.overlaps(held.regs) && if access.write { !may_overwrite } else { held.write })
                && !counters::Model::excuses(&*check.machine, at, access, &pending, &InFlight::default())
        };
        let mut unfinished = self.operations.iter().filter(|operation| !operation.finished);
        let is_unsafe =
            unfinished.any(|it| it.held.iter().any(|held| accesses.iter().any(|mine| clashes(mine, it, held))));

        self.time += 1;
        for (index, &event) in events.iter().enumerate() {
            let held = accesses.iter().filter(|access| access.held_by >> index & 1 == 1).copied().collect();
            self.operations.push(Operation { time: self.time, producer: at, event, held, finished: false });
        }
        // A full counter holds back the next operation, as a wait would.
        for (counter, facts) in (0..).zip(&check.machine.counters(check.chip).counters) {
            if let Some(count) = facts.capacity.filter(|&count| self.operations.len() > count.into()) {
                self.wait(check, Wait { counter, count });
            }
        }
        is_unsafe
    }

    /// An operation has finished if the counter would otherwise be higher than the wait allows.
    fn wait(&mut self, check: &Check, wait: Wait) {
        let queues = &check.machine.counters(check.chip).queues;
        for index in 0..self.operations.len() {
            let own = &self.operations[index];
            let held_up = self.operations[index..].iter().enumerate().filter(|(later, it)| {
                *later == 0
                    || it.time > own.time && queues[usize::from(it.event.queue)].follows >> own.event.queue & 1 == 1
            });
            let counted = held_up.filter(|(_, it)| it.event.counters >> wait.counter & 1 == 1);
            let instructions: BTreeSet<usize> = counted.map(|(_, it)| it.time).collect();
            self.operations[index].finished |= instructions.len() > wait.count.into();
        }
    }

    fn is_too_close(&mut self, check: &Check, at: InstrId) -> bool {
        let mut profile = Profile { latches: self.latches, ..Profile::default() };
        check.machine.profile(at, u64::MAX, &mut profile);
        self.latches = profile.latches;
        self.armed.retain(|armed| {
            let is_retired = |&(kind, count): &(u8, u8)| armed.kind == kind && armed.elapsed[OWN_CLOCK] >= count;
            profile.cures >> armed.kind & 1 == 0 && !profile.retires.iter().any(is_retired)
        });
        let selects =
            |probe: &Probe, armed: &Armed| probe.kinds >> armed.kind & 1 == 1 && probe.regs.overlaps(armed.regs);
        let mut shortfalls = Vec::new();
        if profile.looks_back {
            check.machine.look_back(at, &mut shortfalls);
        }
        for &trip in &profile.trips {
            for &armed in self.armed.iter().filter(|armed| selects(&trip, armed)) {
                let requirement = check.machine.requirement(&armed, at, &trip);
                shortfalls.extend(requirement.map(|requirement| Shortfall { at, trip, armed, requirement }));
            }
        }
        let is_unsafe = shortfalls
            .iter()
            .filter(|it| it.missing() > 0)
            .any(|it| !check.machine.is_advisory(it.requirement) && !distances::Model::excuses(&*check.machine, it));
        self.armed.retain(|armed| !profile.disarms.iter().any(|probe| selects(probe, armed)));
        for armed in &mut self.armed {
            let mut ticks = profile.ticks;
            ticks[OWN_CLOCK] += (profile.counts >> armed.kind & 1) as u8;
            armed.elapsed = std::array::from_fn(|clock| armed.elapsed[clock].saturating_add(ticks[clock]).min(254));
        }
        self.armed.extend(profile.arms);
        self.armed.retain(|armed| armed.elapsed.iter().zip(armed.reach).all(|(&time, reach)| time < reach));
        is_unsafe
    }
}
