//! Turns a statement into an instruction: its accesses, its waits and events, and where it goes next.

mod control;
mod pipes;
mod targets;
mod widths;

use gpuasm_analysis::{Access, Flags, Instr, Program, Regs, Sync, Wait};
use smallvec::SmallVec;

pub use self::control::{add_control, lower_unknown};
use self::pipes::Pipe;
pub use self::pipes::is_hedged;
use self::widths::{Layout, Position};
use crate::chip::{self, Sm, VOLTA};
use crate::control::{Notation, SCOREBOARDS};
use crate::detail::{Detail, Logic, Traits};
use crate::latency::Port;
use crate::queue::{GROUP_COUNTER, HOLDS_RESULT, HOLDS_SOURCE, Queue, Syncs};

use crate::registers::{File, Guard, Register};
use crate::statement::{OperandKind, Place, Statement, Use, number};
use crate::table::{Opcode, Results, Role, Unit, Widths};

/// The most that a `DEPBAR` can leave outstanding.
const MAX_COUNT: i64 = 63;
/// Memory accesses that other threads may be watching for.
const VOLATILE: &[&str] = &["STRONG", "CV", "WT", "MMIO", "VOLATILE"];

type Accesses = SmallVec<[Access; 12]>;

/// Adds the instruction without its control field, or says what is wrong with its operands and adds nothing.
pub fn lower(
    opcode: &Opcode,
    statement: &Statement,
    mut instr: Instr,
    (notation, is_hedged): (Notation, bool),
    out: &mut Program,
) -> Result<(), String> {
    let sm = chip::sm(instr.chip);
    if statement.results.is_none() && statement.operands.len() < opcode.least_operands.into() {
        return Err(format!("{} needs at least these operands: {}", opcode.name, opcode.operands));
    }
    let pipe = Pipe::new(opcode, statement, is_hedged, sm);
    let mut detail = Detail { traits: Traits::empty(), ..Detail::bare(notation) };
    let (mut accesses, mut syncs) = (Accesses::new(), Syncs::new());
    let guard = statement.guard.as_ref();
    let never_runs = guard.is_some_and(|guard| guard.negated && guard.register.unit.is_none());
    if let Some((guard, unit)) = guard.and_then(|guard| Some((guard, guard.register.unit?))) {
        detail.guard = Some(Guard::new(unit, guard.negated));
        instr.flags |= Flags::GUARDED;
        accesses.push(Access { role: Port::Guard as u8, ..Access::read(Regs::new(unit, 1), guard.columns.clone()) });
    }
    if !never_runs {
        push_accesses(opcode, statement, pipe, sm, &mut accesses)?;
        push_counted_waits(opcode, statement, &mut syncs)?;
        detail.logic = logic(opcode, statement).unwrap_or(Logic::Unknown);
        targets::push(opcode, statement, &mut instr, &mut detail, out);
    }

    instr.flags |= opcode.flags;
    if instr.flags.intersects(Flags::READS_MEMORY | Flags::WRITES_MEMORY) && statement.has_any(VOLATILE) {
        instr.flags |= Flags::FENCE;
    }
    detail.traits.set(Traits::ORDERS, instr.flags.contains(Flags::FENCE));
    detail.traits |= if statement.reuses { Traits::REUSE } else { Traits::empty() };
    let closes_group = opcode.unit == Unit::Warpgroup && statement.operands.last().is_some_and(|it| it.text == "gsb0");
    detail.traits.set(Traits::CLOSES_GROUP, closes_group);
    (instr.opcode, instr.class, instr.detail) = (opcode.id, Queue::pack(pipe.queue), detail.pack());
    out.push(instr, accesses.iter().copied(), &syncs);
    Ok(())
}

/// Whether an instruction's effects may depend on the value of a number among its operands.
pub fn heeds_numbers(opcode: &Opcode) -> bool {
    opcode.role != Role::None || matches!(opcode.widths, Widths::PredicateMask | Widths::Texture)
}

/// Recognises `R2P PR, RZ, mask`, and comparisons such as `ISETP.LT.AND p, q, a, b, !P0`.
fn logic(opcode: &Opcode, statement: &Statement) -> Option<Logic> {
    let register = |operand| statement.uses.iter().find(|it| it.operand == operand && statement.results.is_none());
    match opcode.name {
        "R2P" => register(1)?.register.unit.is_none().then_some(Logic::Clears),
        "ISETP" | "FSETP" | "DSETP" | "UISETP" | "UFSETP" if statement.has_any(&["AND", "OR"]) => {
            let source = register(4).filter(|it| it.register.file.is_predicate() && it.register.unit.is_some())?;
            let result = statement.has("OR");
            Some(Logic::Combines { deciding: result != source.negated, result })
        }
        _ => None,
    }
}

/// How many of the operands, from the first, are results.
fn result_count(opcode: &Opcode, statement: &Statement, sm: Sm) -> usize {
    let operands = &statement.operands;
    let predicates_from = |start: usize| {
        let rest = operands.iter().skip(start).take(2);
        rest.take_while(|it| matches!(it.kind, OperandKind::Register(file) if file.is_predicate())).count()
    };
    match opcode.results {
        Results::None => 0,
        Results::First(count) => count.into(),
        Results::AllButLast => operands.len().saturating_sub(1),
        Results::BeforeAddress => operands.iter().position(|it| it.kind == OperandKind::Address).unwrap_or(0),
        Results::Texels => predicates_from(0) + 1 + usize::from(widths::splits_texels(opcode, sm)),
        Results::Usual => {
            let leading = predicates_from(0);
            match operands.get(leading).map(|operand| operand.kind) {
                Some(OperandKind::Register(_)) => leading + 1 + predicates_from(leading + 1),
                _ => leading,
            }
        }
    }
}

fn push_accesses(
    opcode: &Opcode,
    statement: &Statement,
    pipe: Pipe,
    sm: Sm,
    accesses: &mut Accesses,
) -> Result<(), String> {
    let results = statement.results.unwrap_or_else(|| result_count(opcode, statement, sm));
    let has_no_result = results == 0 && opcode.results == Results::Usual && opcode.least_operands > 0;
    if has_no_result && statement.results.is_none() {
        return Err(format!("the first operand of {} is the register that it writes", opcode.name));
    }
    let layout = Layout::new(opcode, statement, sm);
    let mut push = |regs: Regs, columns, write: bool, port: Port| {
        let held_by = match write {
            // Whether a generic address is in shared memory is known once it has been read.
            true if opcode.name == "ATOM" && File::of(regs.start).is_predicate() => HOLDS_SOURCE,
            true if pipe.queue.is_some() => HOLDS_RESULT,
            false if pipe.holds(File::of(regs.start)) => HOLDS_SOURCE,
            _ => 0,
        };
        if !regs.is_empty() {
            accesses.push(Access { write, held_by, role: port as u8, ..Access::read(regs, columns) });
        }
    };

    let mut mentions = statement.uses.iter().peekable();
    let (mut result, mut source, mut address) = (0, 0, 0);
    for (index, operand) in statement.operands.iter().enumerate() {
        let (position, counter) = match operand.kind {
            OperandKind::Address
                if statement.uses.iter().any(|it| it.operand == index && it.place == Place::Address) =>
            {
                (Position::Address(address), &mut address)
            }
            _ if index < results => (Position::Result(result), &mut result),
            _ => (Position::Source(source), &mut source),
        };
        let is_predicate = matches!(operand.kind, OperandKind::Register(file) if file.is_predicate());
        let is_descriptor =
            mentions.peek().is_some_and(|it| it.operand == index && it.place == Place::MatrixDescriptor);
        *counter += usize::from(!is_predicate && !is_descriptor);
        let write = index < results && operand.kind != OperandKind::Address;

        while let Some(mention) = mentions.next_if(|mention| mention.operand == index) {
            let regs = mention.register.span(layout.width(mention, position));
            let columns = mention.columns.clone();
            match pipe.ports(mention, position) {
                (low, Some(high)) if regs.len() == 2 => {
                    push(Regs::new(regs.start, 1), columns.clone(), write, low);
                    push(Regs::new(regs.start + 1, 1), columns, write, high);
                }
                (_, Some(_)) if write => push(regs, columns, write, pipe.result_port()),
                (port, _) => push(regs, columns, write, port),
            }
        }
        if let (OperandKind::Predicates(file), Widths::PredicateMask) = (operand.kind, opcode.widths) {
            let mask = statement.last_number().unwrap_or(-1);
            for bit in (0..file.regs().len()).filter(|bit| mask >> bit & 1 == 1) {
                let columns = operand.start..operand.start + operand.text.len();
                push(Regs::new(file.regs().start + bit, 1), columns, write, pipe.result_port());
            }
        }
    }
    if sm < VOLTA && statement.results.is_none() {
        if statement.has("X") {
            push(File::Carry.regs(), 0..0, false, Port::Alu);
        }
        if let Some(columns) = &statement.sets_carry {
            push(File::Carry.regs(), columns.clone(), true, pipe.result_port());
        }
    }
    Ok(())
}

fn push_counted_waits(opcode: &Opcode, statement: &Statement, syncs: &mut Syncs) -> Result<(), String> {
    if opcode.role != Role::CountedWait && !(opcode.role == Role::GroupWait && statement.has("DEPBAR")) {
        return Ok(());
    }
    let scoreboard = |digits: &str| {
        let counter = digits.trim().parse().ok().filter(|counter| *counter < SCOREBOARDS);
        counter.ok_or_else(|| format!("'{}' is not a scoreboard: in DEPBAR they run from 0 to 5", digits.trim()))
    };
    let mut operands = statement.operands.iter().map(|operand| operand.text);
    while let Some(text) = operands.next() {
        if let Some(list) = text.strip_prefix('{') {
            for digits in list.trim_end_matches('}').split(',') {
                syncs.push(Sync::Wait(Wait { counter: scoreboard(digits)?, count: 0 }));
            }
            continue;
        }
        let counter = if text == "gsb0" { GROUP_COUNTER } else { scoreboard(text.trim_start_matches("SB"))? };
        let count = operands.next().and_then(number).filter(|count| (0..=MAX_COUNT).contains(count));
        let count = count.ok_or_else(|| format!("{text} needs a count from 0 to {MAX_COUNT} after it"))?;
        syncs.push(Sync::Wait(Wait { counter, count: count as u8 }));
    }
    Ok(())
}

/// On sm_80 to sm_89, a 64-bit address comes with a descriptor that the encoding names and the text does not.
#[inline]
pub fn hidden_descriptor(statement: &str, words: [u64; 2]) -> Option<u16> {
    let unguarded = if statement.starts_with('@') { statement.split_once([' ', '\t'])?.1 } else { statement };
    let shift = match unguarded.trim_ascii_start().as_bytes() {
        [b'L', b'D', b'G', b'.', ..] | [b'L', b'D', b'.', ..] => 32,
        [b'S', b'T', b'G', b'.', ..] | [b'S', b'T', b'.', ..] | [b'R', b'E', b'D', b'.', ..] => 64,
        name if [&b"ATOM."[..], b"ATOMG.", b"LDGSTS."].iter().any(|start| name.starts_with(start)) => 64,
        _ => return None,
    };
    Some((words[shift / 64] >> (shift % 64) & 63) as u16).filter(|&number| number != 63)
}

pub fn add_hidden_descriptor(statement: &mut Statement, number: u16) {
    let is_pair = |mention: &Use| mention.place == Place::Address && mention.len == Some(2);
    let Some(index) = statement.uses.iter().position(is_pair) else { return };
    let operand = statement.uses[index].operand;
    if !statement.uses.iter().any(|it| it.operand == operand && it.register.file == File::Uniform)
        && let Some(register) = Register::numbered(File::Uniform, number)
    {
        let hidden = Use { register, columns: 0..0, operand, place: Place::Descriptor, len: None, negated: false };
        statement.uses.insert(index, hidden);
    }
}
