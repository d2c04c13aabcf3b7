//! Hints, hovers and folds.

use std::fmt::Write;
use std::ops::Range;

use gpuasm_analysis::dataflow::Solutions;
use gpuasm_analysis::{Access, Flow, InstrId};
use gpuasm_isa::{Description, Hint, HintKind, Region};

use crate::control::{Bits, Ir3Instr, Role, access_name};
use crate::delays::{is_counted, is_delayed};
use crate::opcodes::Class;
use crate::read::{Head, word_len};
use crate::registers;
use crate::rules::Rejoins;
use crate::view::View;
use crate::waits::NAMES;

pub(crate) fn hints(view: &View, instrs: Range<InstrId>, hints: &mut Vec<Hint>) {
    let program = view.program;
    let has_structure = instrs.clone().any(|at| {
        program[at].has(Bits::JP) || program[at].flow == Flow::Branch || program[at].kind() == Class::Predicate
    });
    let rejoins = if has_structure { Rejoins::find(view, &mut Solutions::default()) } else { Rejoins::default() };
    for at in instrs {
        let (instr, span) = (&program[at], view.span(at));
        let mut hint =
            |column, kind, label, tooltip| hints.push(Hint { line: span.line, column, kind, label, tooltip });
        if let Some(parking) = rejoins.points.get(&at).filter(|_| instr.has(Bits::JP)) {
            hint(span.end, HintKind::Structure, format!("rejoins line {}", view.line_name(parking.branch)), None);
        }
        if rejoins.divergent.binary_search(&at).is_ok() && instr.kind() != Class::Elect {
            hint(span.end, HintKind::Structure, "divergent".into(), None);
        }
        let mut writes = program.accesses(instr).iter().filter(|access| access.write && access.start < access.end);
        if let (Some(first), Some(last), false) = (writes.next(), writes.next_back(), instr.kind() == Class::MultiMove)
            && instr.control().repeat > 0
        {
            let label = format!("..{}", access_name(last, last.regs));
            hint(view.access_span(at, first).end, HintKind::Names, label, steps(view, at));
        }
    }
}

pub(crate) fn hover(view: &View, at: InstrId, column: u32) -> Option<String> {
    let (text, column) = (view.text(at), column.saturating_sub(view.span(at).start) as usize);
    let open = text.as_bytes()[..text.len().min(column + 1)].iter().rposition(|&byte| byte == b'(');
    let flag = open.map(|open| (open, &text[open + 1..][..word_len(&text[open + 1..])]));
    let meaning = flag
        .filter(|&(open, flag)| column <= open + flag.len() + 1)
        .and_then(|(_, flag)| meaning(flag).map(|it| format!("`({flag})` {it}")));
    let timing = (column < Head::of(text).len()).then(|| steps(view, at)).flatten();
    [meaning, timing].into_iter().flatten().reduce(|first, second| format!("{first}\n\n{second}"))
}

fn meaning(flag: &str) -> Option<&'static str> {
    Some(match flag.trim_end_matches(|it: char| it.is_ascii_digit()) {
        "ss" => "waits for all special functions, local loads and shared writes, and until all late sources are read.",
        "sy" => "waits for all texture instructions, loads and atomics.",
        "jp" => "marks a place where parked fibers rejoin the wave.",
        "ul" => "marks the last use of the value in `a0.x`.",
        "eq" => "ends the helper invocations.",
        "ei" => "on the last varying fetch frees the varying storage.",
        "eolm" => "says that local memory is not used again.",
        "eogm" => "says that no texture or memory instruction follows.",
        "rpt" => "runs the instruction that many more times, on the next register each cycle.",
        "nop" => "idles for that many cycles after the instruction.",
        "r" => "moves this source on by one register in each step of a repeat.",
        "last" => "says that this value is not read again.",
        "sat" => "clamps the result.",
        _ => return None,
    })
}

/// A table of what a repeated instruction does in each cycle, and how long each result takes after it.
fn steps(view: &View, at: InstrId) -> Option<String> {
    let instr = &view.program[at];
    let (control, slots, accesses) = (instr.control(), view.model.slots(), view.program.accesses(instr));
    if control.repeat == 0 || accesses.is_empty() {
        return None;
    }
    let mut table =
        "| Cycle | Writes | Reads | Slots still needed by ALU | by others |\n|---|---|---|---|---|".to_owned();
    for step in 0..=control.repeat {
        let in_step = |it: &&Access| {
            it.start < it.end && (it.step == step || !(it.write || Role::of(it).contains(Role::STEPPED)))
        };
        let names = |write| {
            let chosen = accesses.iter().filter(in_step).filter(|it| it.write == write);
            chosen.map(|it| access_name(it, it.regs)).collect::<Vec<_>>().join(", ")
        };
        let is_timed = accesses.iter().filter(in_step).any(|it| is_delayed(instr, it));
        let left =
            |slots: u8| if is_timed { slots.saturating_sub(control.repeat - step).to_string() } else { "(ss)".into() };
        write!(
            table,
            "\n| {step} | {} | {} | {} | {} |",
            names(true),
            names(false),
            left(slots.alu),
            left(slots.other)
        )
        .ok()?;
    }
    Some(table)
}

pub(crate) fn describe(view: &View, at: InstrId) -> Description {
    let (instr, slots) = (&view.program[at], view.model.slots());
    let (accesses, mut hazards) = (view.program.accesses(instr), Vec::new());
    for (index, event) in view.program.events(instr).enumerate() {
        let flags = NAMES.iter().enumerate().filter(|(counter, _)| event.counters >> counter & 1 == 1);
        let flags = flags.map(|(_, name)| format!("`({name})`")).collect::<Vec<_>>().join(" or ");
        hazards.push(match accesses.iter().any(|it| it.write && it.held_by >> index & 1 == 1) {
            true if instr.has(Bits::SCALAR) => {
                format!("Its result needs {flags}, except on the scalar ALU at the same width.")
            }
            true => format!("Its result needs {flags}."),
            false => format!("Overwriting its sources needs {flags}."),
        });
    }
    match accesses.iter().find(|it| is_delayed(instr, it)) {
        Some(write) if write.regs.start >= registers::A0.start => hazards.push(format!("Its result needs {} delay slots.", slots.other)),
        Some(_) => hazards.push(format!(
            "Its result needs {} delay slots before the ALU reads it at the same width, and {} before anything else does.",
            slots.alu, slots.other
        )),
        None => {}
    }
    if !is_counted(instr) && !matches!(instr.kind(), Class::Prefetch | Class::Opaque) {
        hazards.push("Mesa does not count it as a delay slot.".into());
    }
    let mnemonic = if instr.kind() == Class::Prefetch { "@tex" } else { Head::of(view.text(at)).opcode };
    Description { mnemonic: mnemonic.into(), summary: instr.family().summary, hazards }
}

/// Preambles and predicated arms.
pub(crate) fn regions(view: &View) -> Vec<Region> {
    let (mut regions, mut open) = (Vec::new(), [None; 2]);
    for instr in &view.program.instrs {
        let (kind, opens) = match instr.kind() {
            Class::PreambleStart => (0, true),
            Class::PreambleEnd => (0, false),
            Class::Predicate => (1, true),
            Class::PredicateEnd => (1, false),
            _ => continue,
        };
        let line = instr.origin.line;
        let start = std::mem::replace(&mut open[kind], opens.then_some(line));
        regions.extend(start.map(|start| Region { lines: start..line + u32::from(!opens) }));
    }
    regions
}
