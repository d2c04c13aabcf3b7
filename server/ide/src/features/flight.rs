//! Operations in flight: what a wait retires, what becomes of an operation, and what to call it.

use gpuasm_analysis::counters::{Counters, Hold, Pending};
use gpuasm_analysis::{InstrId, Wait};
use gpuasm_isa::Check;
use rustc_hash::FxHashMap;

use super::cursor::is_explicit;
use super::words::{line_list, listed};

/// An operation is followed over this many instructions.
const MAX_STEPS: usize = 4000;
/// Paths reach a block with different counts; this many of them are followed.
const MAX_VISITS: u8 = 4;

pub fn counters<'a>(check: &'a Check, at: InstrId) -> &'a Counters {
    check.machine.counters(check.program[at].chip)
}

pub fn noun(check: &Check, pending: &Pending) -> &'static str {
    counters(check, pending.producer).queues[usize::from(pending.queue)].noun
}

/// The names of the counters that an instruction raises.
pub fn raised(check: &Check, at: InstrId) -> impl Iterator<Item = &'static str> {
    let raised = check.program.events(&check.program[at]).fold(0, |all, event| all | event.counters);
    let counters = counters(check, at).counters.iter().enumerate();
    counters.filter(move |(index, _)| raised >> index & 1 == 1).map(|(_, counter)| counter.name)
}

pub fn is_retired(check: &Check, at: InstrId, pending: &Pending) -> bool {
    check.program.waits(&check.program[at]).any(|wait| pending.cover.by(wait))
}

/// The name of the registers that it holds, if an operand names them.
pub fn registers(check: &Check, pending: &Pending) -> Option<String> {
    let producer = &check.program[pending.producer];
    let named = check.program.accesses(producer).iter().any(|it| is_explicit(it) && it.regs.overlaps(pending.regs));
    named.then(|| check.machine.register_name(producer.chip, pending.regs))
}

/// One entry for each instruction, in text order: its results if it has any, and neighbouring registers joined.
pub fn operations<'a>(pending: impl IntoIterator<Item = &'a Pending>) -> Vec<Pending> {
    let mut operations: Vec<Pending> = pending.into_iter().copied().collect();
    operations.sort_by_key(|it| (it.producer, it.hold, it.regs));
    operations.dedup_by(|next, kept| {
        if (next.producer, next.hold, next.regs.start) == (kept.producer, kept.hold, kept.regs.end) {
            kept.regs.end = next.regs.end;
        }
        next.producer == kept.producer
    });
    operations
}

/// `v[4:7] from line 31`, `store on line 7`, `5 operations on lines 31–40`.
pub fn summary(check: &Check, operations: &[Pending]) -> String {
    let lines = line_list(operations.iter().map(|it| check.line_number(it.producer)));
    let names = |hold| -> Option<Vec<String>> {
        let few = Some(operations).filter(|it| it.len() <= 3)?;
        let mut names: Vec<_> =
            few.iter().map(|it| registers(check, it).filter(|_| it.hold == hold)).collect::<Option<_>>()?;
        names.dedup();
        Some(names)
    };
    if let Some(results) = names(Hold::Result) {
        return format!("{} from {lines}", results.join(", "));
    }
    let first = noun(check, &operations[0]);
    match (operations.len(), names(Hold::Source)) {
        (_, Some(sources)) => format!("{} read on {lines}", sources.join(", ")),
        (1, _) => format!("{first} on {lines}"),
        (count, _) if operations.iter().all(|it| noun(check, it) == first) => {
            format!("{count} × {first} on {lines}")
        }
        (count, _) => format!("{count} operations on {lines}"),
    }
}

/// `vmcnt(1) and lgkmcnt(0)`.
pub fn wait_names(check: &Check, at: InstrId, waits: impl IntoIterator<Item = Wait>) -> String {
    listed(waits.into_iter().map(|wait| check.machine.wait_name(at, wait)))
}

#[derive(Default)]
pub struct Fate {
    /// The instructions whose waits retire it.
    pub waits: Vec<InstrId>,
    /// Whether on some path it is needed before any wait retires it.
    pub is_needed: bool,
}

/// Follows an operation that is in flight after `at`.
pub fn fate(check: &Check, at: InstrId, pending: Pending) -> Fate {
    let (cfg, mut engine, mut fate) = (check.cfg, check.counter_engine(), Fate::default());
    let (mut visits, mut steps) = (FxHashMap::default(), 0..MAX_STEPS);
    let mut work = vec![(cfg.block_of(at), at + 1, pending)];
    'paths: while let Some((block, first, mut pending)) = work.pop() {
        for at in first..cfg[block].instrs.end {
            if steps.next().is_none() {
                break 'paths;
            }
            if is_retired(check, at, &pending) {
                fate.waits.push(at);
                continue 'paths;
            }
            let is_needed = engine.needs(at, &pending);
            fate.is_needed |= is_needed;
            if is_needed || !engine.carry(at, &mut pending) {
                continue 'paths;
            }
        }
        for &next in &cfg[block].successors {
            let visits = visits.entry(next).or_insert(0);
            if *visits < MAX_VISITS {
                *visits += 1;
                work.push((next, cfg[next].instrs.start, pending));
            }
        }
    }
    fate
}

/// The waits that retire those operations of `producer` that are `wanted`, in text order.
pub fn retiring_waits(check: &Check, producer: InstrId, wanted: impl Fn(&Pending) -> bool) -> Vec<InstrId> {
    if check.program.events(&check.program[producer]).next().is_none() {
        return Vec::new();
    }
    let block = &check.cfg[check.cfg.block_of(producer)];
    let next = match block.successors.first() {
        _ if producer + 1 < block.instrs.end => producer + 1,
        Some(&successor) => check.cfg[successor].instrs.start,
        None => return Vec::new(),
    };
    let in_flight = check.in_flight_before(next);
    let started = in_flight.iter().filter(|pending| pending.producer == producer && wanted(pending));
    let mut waits: Vec<InstrId> = started.flat_map(|&pending| fate(check, producer, pending).waits).collect();
    waits.sort_unstable();
    waits.dedup();
    waits
}
