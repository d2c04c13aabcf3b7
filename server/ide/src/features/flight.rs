//! Operations in flight: what a wait retires, what becomes of an operation, and what to call it.

use gpuasm_analysis::counters::{Counters, Hold, Pending};
use gpuasm_analysis::paths::{Direction, Search, Step};
use gpuasm_analysis::{Flags, InstrId, Regs, Wait};
use gpuasm_isa::Check;

use super::cursor::is_explicit;
use super::words::listed;

/// An operation is followed over this many instructions.
const MAX_STEPS: usize = 4000;

const MAX_LOOK_BACK: usize = 256;
const MAX_NAMED_RUNS: usize = 2;

pub fn counters<'a>(check: &'a Check, at: InstrId) -> &'a Counters {
    check.machine.counters(check.program[at].chip)
}

pub fn noun(check: &Check, pending: &Pending) -> &'static str {
    check.machine.operation_name(&check.program[pending.producer], pending.queue)
}

/// The names of the counters that an instruction raises.
pub fn raised(check: &Check, at: InstrId) -> impl Iterator<Item = &'static str> {
    let raised = check.program.events(&check.program[at]).fold(0, |all, event| all | event.counters);
    let counters = counters(check, at).counters.iter().enumerate();
    counters.filter(move |(index, _)| raised >> index & 1 == 1).map(|(_, counter)| counter.name)
}

/// The name of these registers, if an operand of the instruction names them.
pub fn registers(check: &Check, at: InstrId, regs: Regs) -> Option<String> {
    let instr = &check.program[at];
    let named = check.program.accesses(instr).iter().any(|it| is_explicit(it) && it.regs.overlaps(regs));
    named.then(|| check.machine.operand_name(instr, regs))
}

/// The operations that the waits of `at` retire.
pub fn retired<'a>(check: &Check, at: InstrId, in_flight: impl IntoIterator<Item = &'a Pending>) -> Vec<Pending> {
    let tracked = in_flight.into_iter().filter(|pending| pending.is_retired_by(check.program, at));
    let all: Vec<Pending> = tracked.flat_map(|&pending| with_forgotten(check, pending)).collect();
    operations(&all)
}

/// Of the operations that hold no operand the engine keeps only the newest. This adds the older ones of its block.
fn with_forgotten(check: &Check, newest: Pending) -> Vec<Pending> {
    let (program, mut all) = (check.program, vec![newest]);
    let start = check.cfg.block_at(newest.producer).instrs.start;
    let is_nameless = registers(check, newest.producer, newest.regs).is_none();
    for at in (start..newest.producer).rev().take(if is_nameless { MAX_LOOK_BACK } else { 0 }) {
        let waits_on_it = |at| program.waits(&program[at]).any(|wait| newest.cover.weakest(wait.counter).is_some());
        if waits_on_it(at + 1) || program[at].flags.contains(Flags::DRAINS) {
            break;
        }
        let has_result = program.accesses(&program[at]).iter().any(|it| it.write && is_explicit(it));
        if !has_result && program.events(&program[at]).any(|event| event.queue == newest.queue) {
            let mut older = newest;
            older.producer = at;
            all.push(older);
        }
    }
    all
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

/// `line 3`, `line 3 of tiles.inc`, `lines 3 and 5`, or for more, `lines 3–40`.
pub fn lines(check: &Check, instrs: impl IntoIterator<Item = InstrId>) -> String {
    let mut instrs: Vec<InstrId> = instrs.into_iter().collect();
    instrs.sort_by_key(|&at| (check.line_number(at), at));
    let mut names: Vec<String> = instrs.into_iter().map(|at| check.line_name(at)).collect();
    names.dedup();
    match &names[..] {
        [only] => format!("line {only}"),
        [first, _, .., last] if !first.contains(' ') && !last.contains(' ') => format!("lines {first}–{last}"),
        [first, _, .., last] => format!("lines {first} to {last}"),
        _ => format!("lines {}", listed(names)),
    }
}

/// `v[4:7] from line 31`, `store on line 7`, `5 loads on lines 31–40`.
pub fn summary(check: &Check, operations: &[Pending]) -> String {
    let lines = lines(check, operations.iter().map(|it| it.producer));
    let first = noun(check, &operations[0]);
    match (held(check, operations), operations[0].hold, operations.len()) {
        (Some(names), Hold::Source, _) => format!("{names} read on {lines}"),
        (Some(names), ..) => format!("{names} from {lines}"),
        (None, _, 1) => format!("{first} on {lines}"),
        (None, _, count) if operations.iter().all(|it| noun(check, it) == first) => {
            format!("{count} {first}{} on {lines}", if first.ends_with(['s', 'h']) { "es" } else { "s" })
        }
        (None, _, count) => format!("{count} operations on {lines}"),
    }
}

/// The registers that the operations hold, if they all hold some in the same way and those are quick to name.
fn held(check: &Check, operations: &[Pending]) -> Option<String> {
    let file = |it: &Pending| {
        let name = registers(check, it.producer, it.regs).filter(|_| it.hold == operations[0].hold)?;
        Some((it.regs, name.chars().take_while(char::is_ascii_alphabetic).collect::<String>()))
    };
    let mut runs: Vec<(Regs, String)> = operations.iter().map(file).collect::<Option<_>>()?;
    runs.sort();
    runs.dedup_by(|(next, next_file), (run, file)| {
        let joins = next.start <= run.end && next_file == file;
        run.end = if joins { run.end.max(next.end) } else { run.end };
        joins
    });
    let name = |&(regs, _): &(Regs, _)| {
        let holder = operations.iter().find(|it| it.regs.overlaps(regs)).unwrap_or(&operations[0]);
        check.machine.operand_name(&check.program[holder.producer], regs)
    };
    (runs.len() <= MAX_NAMED_RUNS).then(|| runs.iter().map(name).collect::<Vec<_>>().join(", "))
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
    let (engine, mut fate) = (check.counter_engine(), Fate::default());
    Search::new(check.cfg, Direction::Forward, MAX_STEPS).run(at, pending, |at, pending| {
        if pending.is_retired_by(check.program, at) {
            fate.waits.push(at);
            return Step::Stop;
        }
        let is_needed = engine.needs(at, pending);
        fate.is_needed |= is_needed;
        if !is_needed && engine.carry(at, pending) { Step::Go } else { Step::Stop }
    });
    fate
}

/// The waits that retire those operations of `producer` that are `wanted`, in text order.
pub fn retiring_waits(check: &Check, producer: InstrId, wanted: impl Fn(&Pending) -> bool) -> Vec<InstrId> {
    if check.program.events(&check.program[producer]).next().is_none() {
        return Vec::new();
    }
    let Some(&next) = check.cfg.after(producer).first() else { return Vec::new() };
    let in_flight = check.in_flight_before(next);
    let started = in_flight.iter().filter(|pending| pending.producer == producer && wanted(pending));
    let mut waits: Vec<InstrId> = started.flat_map(|&pending| fate(check, producer, pending).waits).collect();
    waits.sort_unstable();
    waits.dedup();
    waits
}
