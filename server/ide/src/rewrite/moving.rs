//! Moves an instruction past its neighbour.

use std::ops::RangeInclusive;

use gpuasm_analysis::counters::Keep;
use gpuasm_analysis::{Flags, Flow, InstrId, MarkKind};
use gpuasm_isa::Check;
use gpuasm_syntax::Edit;

use super::Rewriter;
use crate::advice::weakenings;
use crate::{Analysis, Document};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

/// The instruction on `line`, its neighbour and the waits and nops between them; or why it cannot move.
/// It looks only at those, so it is quick.
pub fn check_move(analysis: Analysis, line: u32, direction: Direction) -> Result<RangeInclusive<InstrId>, String> {
    super::require_one_chip(analysis.document)?;
    let check = analysis.check();
    let is_work = |at: &InstrId| !check.program[*at].flags.contains(Flags::SYNC_ONLY);
    let mover = check.program.on_lines(line..line + 1).find(is_work).ok_or("there is no instruction to move here")?;
    let block = &check.cfg.block_at(mover).instrs;
    let other = match direction {
        Direction::Up => (block.start..mover).rfind(is_work),
        Direction::Down => (mover + 1..block.end).find(is_work),
    };
    let other = other.ok_or("it would leave its block")?;
    let (first, last) = (mover.min(other), mover.max(other));
    for at in first..last {
        if check.program.marks_at(at + 1).iter().any(|mark| matches!(mark.kind, MarkKind::Label | MarkKind::Symbol(_)))
        {
            return Err("it would cross a label or a definition".into());
        }
        check.machine.exchange(&check, at)?;
    }
    independent(&check, mover, other)?;
    keeps_memory_order(&check, first..=last)?;
    Ok(first..=last)
}

/// Moves the instruction on `line` and repairs all counts. Returns the edits, against the text as it was.
pub fn move_instruction(document: &mut Document, line: u32, direction: Direction) -> Result<Vec<Edit>, String> {
    let analysis = document.analysis().map_err(ToString::to_string)?;
    let (first, last) = check_move(analysis, line, direction)?.into_inner();
    let line_of = |at| analysis.session().program()[at].origin.line;
    let lines = line_of(first)..line_of(last) + 1;

    let mut rewriter = Rewriter::new(document, lines);
    for step in 0..last - first {
        let at = if direction == Direction::Down { first + step } else { last - 1 - step };
        let mut refusal = Ok(());
        rewriter.round(|analysis, _| {
            let check = analysis.check();
            Edit::normalise(check.machine.exchange(&check, at).map_err(|why| refusal = Err(why)).unwrap_or_default())
        });
        refusal?;
    }
    rewriter.tighten();
    rewriter.finish()
}

fn independent(check: &Check, mover: InstrId, other: InstrId) -> Result<(), String> {
    let (program, line) = (check.program, check.line_number(other));
    for (at, name) in [(mover, "it".to_owned()), (other, format!("line {line}"))] {
        match &program[at] {
            instr if instr.flags.contains(Flags::UNKNOWN) => return Err(format!("the effects of {name} are unknown")),
            instr if instr.flow != Flow::Next => return Err(format!("{name} is a branch")),
            instr if instr.flags.contains(Flags::FENCE) => return Err(format!("{name} may order memory")),
            _ => {}
        }
    }
    for mine in program.accesses(&program[mover]) {
        let clash = |theirs: &&gpuasm_analysis::Access| (mine.write || theirs.write) && mine.regs.overlaps(theirs.regs);
        if let Some(theirs) = program.accesses(&program[other]).iter().find(clash) {
            let register = check.machine.operand_name(&program[mover], mine.regs.intersection(theirs.regs));
            let verb = |write| if write { "writes" } else { "reads" };
            return Err(format!("it {} {register}, which line {line} {}", verb(mine.write), verb(theirs.write)));
        }
    }
    let (mine, theirs) = (program[mover].flags, program[other].flags);
    if touches_memory(mine) && touches_memory(theirs) && (mine | theirs).contains(Flags::WRITES_MEMORY) {
        return Err(format!("it and line {line} may access the same memory"));
    }
    Ok(())
}

fn touches_memory(flags: Flags) -> bool {
    flags.intersects(Flags::READS_MEMORY | Flags::WRITES_MEMORY)
}

/// A wait that may order memory must keep each memory access on its own side.
fn keeps_memory_order(check: &Check, window: RangeInclusive<InstrId>) -> Result<(), String> {
    let program = check.program;
    if !window.clone().any(|at| touches_memory(program[at].flags)) {
        return Ok(());
    }
    let free = weakenings(check, *window.start()..window.end() + 1, Keep::MemoryOrder);
    let is_free = |at, wait| free.iter().any(|it| (it.at, it.wait, it.count) == (at, wait, None));
    match window.into_iter().find(|&at| program.waits(&program[at]).any(|wait| !is_free(at, wait))) {
        Some(at) => Err(format!("the wait on line {} may order memory", check.line_number(at))),
        None => Ok(()),
    }
}
