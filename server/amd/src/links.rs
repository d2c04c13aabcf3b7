//! Control flow that labels alone do not give: numeric offsets, long jumps, and subroutines' returns.

use std::cell::LazyCell;

use gpuasm_analysis::{Flow, InstrId, Links, Mark, MarkKind, Program, Regs};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::decoded::{self, Decoded};
use crate::marks::Fact;
use crate::table::{Op, Role};

/// How many instructions a long jump may take from `s_getpc` to `s_setpc`.
const LONG_JUMP_LEN: InstrId = 16;
/// How many instructions are searched for the returns of all subroutines, and how many returns one may have.
const MAX_SUBROUTINE_STEPS: usize = 2_000_000;
const MAX_RETURNS: usize = 16;

/// A distance in the text that has to change when code is added or removed inside it.
#[derive(Clone, Copy)]
pub struct Offset {
    /// The instruction whose last operand it is.
    pub holder: InstrId,
    /// It is measured from the end of this instruction.
    pub from: InstrId,
    pub to: InstrId,
    pub unit_bytes: i64,
}

/// Adds to `links`, and returns the numeric offsets that it followed.
pub fn link(program: &Program, links: &mut Links) -> Vec<Offset> {
    let (mut offsets, mut calls, mut returns) = (Vec::new(), Vec::new(), Vec::new());
    let starts = LazyCell::new(|| starts(program, |_| 0));
    let labels = LazyCell::new(|| labels(program));
    let after = |from: InstrId, bytes: i64| {
        let place = starts.binary_search(&(starts[from as usize] + i64::from(program[from].class) + bytes)).ok()?;
        Some(place as InstrId)
    };
    for (index, mark) in program.marks.iter().enumerate().filter(|(_, mark)| matches!(mark.kind, MarkKind::Own(..))) {
        let at = mark.at;
        let Some(instr) = program.instrs.get(at as usize).and_then(Decoded::of) else { continue };
        let target = if let Some(bytes) = Fact::BranchOffset.of(mark) {
            let to = after(at, bytes);
            links.unresolved.extend(to.is_none().then_some(index));
            offsets.extend(to.map(|to| Offset { holder: at, from: at, to, unit_bytes: 4 }));
            to
        } else if Fact::IndirectJump.of(mark).is_some() && instr.op() != Op::S_SWAPPC_B64 {
            let to = match long_jump(program, at) {
                Some(LongJump::Label(name)) => labels.get(name).copied(),
                Some(LongJump::Bytes { holder, from, bytes }) => match program[from].address {
                    Some(address) => {
                        at_address(program, from, i64::from(address) + i64::from(program[from].class) + bytes)
                    }
                    None => after(from, bytes).inspect(|&to| offsets.push(Offset { holder, from, to, unit_bytes: 1 })),
                },
                None => None,
            };
            returns.extend(to.is_none().then_some(at));
            // A jump to another function is a tail call, and the callee waits for what it inherits.
            to.filter(|&to| program.marks_at(to).iter().all(|mark| mark.kind != MarkKind::Kernel))
        } else {
            calls.extend(Fact::Call.of(mark).map(|_| at));
            None
        };
        links.edges.extend(target.filter(|&to| to < program.len()).map(|to| (at, to)));
    }
    if !calls.is_empty() {
        link_returns(program, &calls, &returns, links);
    }
    end_functions(program, &calls, links);
    offsets
}

/// LLVM leaves out the last instruction of a function that returns to a shader's epilog, or never returns.
fn end_functions(program: &Program, calls: &[InstrId], links: &mut Links) {
    let is_end = |mark: &&Mark| mark.kind == MarkKind::Label && mark.at > 0 && mark.name.starts_with(".Lfunc_end");
    let ends: Vec<InstrId> = program.marks.iter().filter(is_end).map(|mark| mark.at).collect();
    links.stops.extend(ends.iter().map(|end| end - 1));
    links.edges.retain(|(from, to)| from >= to || ends.binary_search(to).is_err() || calls.binary_search(from).is_ok());
}

/// Each instruction's offset in bytes, and the end's, once each has grown by some.
pub fn starts(program: &Program, growth: impl Fn(InstrId) -> i64) -> Vec<i64> {
    let (mut marks, mut offset) = (program.marks.iter().peekable(), 0i64);
    let start = |at: InstrId| {
        while let Some(mark) = marks.next_if(|mark| mark.at <= at) {
            let padding = Fact::Alignment.of(mark).map(|bytes| offset.wrapping_neg().rem_euclid(bytes.max(1)));
            offset = offset.saturating_add(padding.or(Fact::Data.of(mark)).unwrap_or(0).clamp(0, u32::MAX.into()));
        }
        let size = program.instrs.get(at as usize).map_or(0, |instr| i64::from(instr.class) + growth(at));
        offset += size;
        offset - size
    };
    (0..=program.len()).map(start).collect()
}

fn labels(program: &Program) -> FxHashMap<&str, InstrId> {
    let labels = program.marks.iter().filter(|mark| matches!(mark.kind, MarkKind::Label | MarkKind::Kernel));
    labels.map(|mark| (mark.name.as_str(), mark.at)).collect()
}

/// Instructions that a fix put before an address have none of their own, and are reached with it.
fn at_address(program: &Program, near: InstrId, address: i64) -> Option<InstrId> {
    let place = |at: &InstrId| program[*at].address.map(i64::from);
    let found = match place(&near) < Some(address) {
        true => (near..program.len()).find(|at| place(at) >= Some(address)),
        false => (0..=near).rev().find(|at| place(at).is_some_and(|place| place <= address)),
    };
    let found = found.filter(|at| place(at) == Some(address))?;
    Some(found - (0..found).rev().take_while(|at| place(at).is_none()).count() as InstrId)
}

enum LongJump<'a> {
    Label(&'a str),
    Bytes { holder: InstrId, from: InstrId, bytes: i64 },
}

/// Reads `s_getpc`, some arithmetic, then `s_setpc` on the same registers; or gfx1250's `s_add_pc_i64`.
fn long_jump(program: &Program, jump: InstrId) -> Option<LongJump<'_>> {
    let op = |at: InstrId| Decoded::of(&program[at]).map(Decoded::op);
    let pair = first_operand(program, jump);
    let from = match op(jump)? {
        Op::S_ADD_PC_I64 => jump,
        _ => (jump.saturating_sub(LONG_JUMP_LEN)..jump)
            .rfind(|&at| op(at) == Some(Op::S_GETPC_B64) && first_operand(program, at) == pair)?,
    };
    let marks = (from..=jump).flat_map(|at| program.marks_at(at));
    if let Some(symbol) = marks.into_iter().find(|mark| Fact::AddressOf.of(mark).is_some()) {
        return Some(LongJump::Label(&symbol.name));
    }
    let adds = |&at: &InstrId| {
        let writes_low_half = || first_operand(program, at).map(|regs| regs.start) == pair.map(|regs| regs.start);
        at == jump || at > from && writes_low_half()
    };
    let holder = (from..=jump).find(adds)?;
    let instr = Decoded::of(&program[holder])?;
    let is_sum = matches!(instr.op(), Op::S_ADD_U32 | Op::S_ADDC_U32 | Op::S_ADD_U64 | Op::S_ADD_PC_I64);
    Some(LongJump::Bytes { holder, from, bytes: i64::from(instr.imm().filter(|_| is_sum)?) })
}

pub fn first_operand(program: &Program, at: InstrId) -> Option<Regs> {
    let named = program.accesses(&program[at]).first().filter(|access| decoded::role(access) != Role::Implicit);
    named.map(|access| access.regs)
}

/// `s_call` goes on after the call only by way of the subroutine: from each `s_setpc` on the return address that
/// the subroutine reaches.
fn link_returns(program: &Program, calls: &[InstrId], returns: &[InstrId], links: &mut Links) {
    let mut edges = links.edges.clone();
    edges.sort_unstable();
    let targets = |from: InstrId| {
        let own = edges[edges.partition_point(|edge| edge.0 < from)..].iter().take_while(move |edge| edge.0 == from);
        own.map(|&(_, to)| to)
    };
    let mut steps = 0;
    let mut reached_from = |entry: InstrId| {
        let (mut open, mut seen, mut reached) = (vec![entry], FxHashSet::default(), Vec::new());
        while let Some(start) = open.pop().filter(|_| steps < MAX_SUBROUTINE_STEPS) {
            let ends = |&at: &InstrId| program[at].flow != Flow::Next;
            let Some(end) = seen.insert(start).then(|| (start..program.len()).find(ends)).flatten() else { continue };
            steps += (start..=end).count();
            reached.extend(returns.binary_search(&end).is_ok().then_some(end));
            open.extend((program[end].flow == Flow::Branch).then_some(end + 1));
            open.extend(targets(end).filter(|_| calls.binary_search(&end).is_err()));
        }
        reached.sort_unstable();
        reached.dedup();
        reached
    };
    let mut by_entry = FxHashMap::default();
    links.stops.extend(calls);
    for &call in calls.iter().filter(|&&call| call + 1 < program.len()) {
        let Some(entry) = targets(call).next() else { continue };
        let reached = by_entry.entry(entry).or_insert_with(|| reached_from(entry)).iter();
        let own = reached.filter(|&&at| first_operand(program, at) == first_operand(program, call));
        links.edges.extend(own.take(MAX_RETURNS).map(|&at| (at, call + 1)));
    }
}
