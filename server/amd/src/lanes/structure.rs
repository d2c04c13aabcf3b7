//! Recognises the idioms with which compilers spell divergent control flow.

use std::ops::Range;

use gpuasm_analysis::{InstrId, Regs};
use gpuasm_isa::{Hint, HintKind, Region};

use super::masks::{Destination, Logic, logic, operand};
use crate::machine::Amd;
use crate::registers::{self, EXEC, SCC};
use crate::table::{Op, Role, Traits};

/// The instructions of one idiom lie within this many of each other.
const NEAR: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    If,
    Waterfall,
    NextLanes,
    Else,
    Break,
    Continue,
    Skip,
    Reconverge,
}

impl Step {
    fn label(self) -> &'static str {
        match self {
            Self::If => "divergent if",
            Self::Waterfall => "waterfall loop",
            Self::NextLanes => "remaining lanes",
            Self::Else => "else",
            Self::Break => "divergent break",
            Self::Continue => "divergent continue",
            Self::Skip => "skipped when EXEC is empty",
            Self::Reconverge => "reconverge",
        }
    }
}

pub fn step(amd: &Amd, at: InstrId) -> Option<Step> {
    let (instr, accesses) = (amd.decoded(at)?, amd.accesses(at));
    if instr.op() == Op::S_CBRANCH_EXECZ {
        return branch_target(amd, at).is_some_and(|target| target > at).then_some(Step::Skip);
    }
    if instr.is(Traits::COMPARE) {
        return amd.writes(at, EXEC).then(|| narrowing(amd, at));
    }
    let (logic, destination) = logic(Some(instr).filter(|it| it.encoding().is_salu())?.op())?;
    let is_exec = |role| operand(accesses, role).is_some_and(|regs| regs.overlaps(EXEC));
    let exec_second = destination != Destination::Operand || is_exec(Role::Src1);
    if !amd.writes(at, EXEC) {
        return (logic == Logic::AndNot && exec_second).then(|| leaving(amd, at))?;
    }
    let loops_back = || next_branch(amd, at).and_then(|it| branch_target(amd, it)).is_some_and(|head| head <= at);
    let has_register = operand(accesses, Role::Src0).is_some();
    match logic {
        Logic::And if has_register => Some(narrowing(amd, at)),
        Logic::AndNot | Logic::Xor if (exec_second || logic == Logic::Xor) && loops_back() => Some(Step::NextLanes),
        Logic::AndNot if !exec_second => Some(if amd.enclosing_loop(at).is_some() { Step::Break } else { Step::If }),
        Logic::AndNot | Logic::Xor | Logic::Not => Some(Step::Else),
        Logic::Or if destination == Destination::Operand => Some(Step::Reconverge),
        Logic::Move if instr.op().name().contains("mov") => match operand(accesses, Role::Src0) {
            Some(mask) if is_condition(amd, at, mask) => Some(narrowing(amd, at)),
            Some(_) => Some(Step::Reconverge),
            None => (instr.imm() == Some(-1) && amd.block(at).start == at).then_some(Step::Reconverge),
        },
        _ => None,
    }
}

/// ACO takes the active lanes out of each mask up to the loop's, and goes elsewhere if that has none left.
fn leaving(amd: &Amd, at: InstrId) -> Option<Step> {
    let branch = next_branch(amd, at).filter(|&branch| !(at + 1..branch).any(|later| amd.writes(later, SCC)))?;
    let target = match (amd.op(branch)?, amd.op(branch + 1)) {
        (Op::S_CBRANCH_SCC0, _) => branch_target(amd, branch)?,
        (Op::S_CBRANCH_SCC1, Some(Op::S_BRANCH)) => branch_target(amd, branch + 1)?,
        _ => return None,
    };
    let around = amd.enclosing_loop(at)?;
    let repeats = |at| amd.op(at) == Some(Op::S_BRANCH) && branch_target(amd, at).is_some_and(|head| head <= branch);
    let is_latch = around.contains(&target) && (target..around.end).take(2).any(repeats);
    Some(if is_latch || target <= at { Step::Continue } else { Step::Break })
}

/// Whether a mask was just computed by narrowing another, rather than saved earlier.
fn is_condition(amd: &Amd, at: InstrId, mask: Regs) -> bool {
    let writer = (amd.block(at).start..at).rev().take(NEAR).find(|&earlier| amd.writes(earlier, mask));
    let writer = writer.and_then(|writer| amd.decoded(writer));
    writer.is_some_and(|it| it.is(Traits::COMPARE) || logic(it.op()) == Some((Logic::And, Destination::Operand)))
}

/// A waterfall loop picks the lanes that agree with the first on some value.
fn narrowing(amd: &Amd, at: InstrId) -> Step {
    let picks = |pick: InstrId| {
        let (value, lanes) = (operand(amd.accesses(pick), Role::Vdst)?, operand(amd.accesses(pick), Role::Src0)?);
        let compares = |at| {
            amd.decoded(at).is_some_and(|it| it.is(Traits::COMPARE)) && amd.reads(at, value) && amd.reads(at, lanes)
        };
        (registers::is_vector(lanes) && (pick..=at).any(compares)).then_some(())
    };
    let mut earlier =
        (amd.block(at).start..at).rev().take(NEAR).filter(|&it| amd.op(it) == Some(Op::V_READFIRSTLANE_B32));
    if earlier.any(|pick| picks(pick).is_some()) && amd.enclosing_loop(at).is_some() {
        Step::Waterfall
    } else {
        Step::If
    }
}

fn next_branch(amd: &Amd, at: InstrId) -> Option<InstrId> {
    Some(amd.block(at).end - 1).filter(|&last| (at..last).len() < NEAR)
}

fn branch_target(amd: &Amd, branch: InstrId) -> Option<InstrId> {
    amd.cfg.after(branch).into_iter().find(|&target| target != branch + 1)
}

pub fn hints(amd: &Amd, instrs: Range<InstrId>, hints: &mut Vec<Hint>) {
    for at in instrs.filter(|&at| !amd.program[at].origin.is_expanded()) {
        if let Some(step) = step(amd, at) {
            let (span, label) = (amd.span(at), step.label().into());
            hints.push(Hint { line: span.line, column: span.end, kind: HintKind::Structure, label, tooltip: None });
        }
    }
}

/// Each side of a divergent `if`, up to the instruction that ends it.
pub fn regions(amd: &Amd) -> Vec<Region> {
    let (mut regions, line) = (Vec::new(), |at: InstrId| amd.program[at].origin.line);
    for kernel in &amd.cfg.kernels {
        // `None` stands for a loop that lanes leave one by one, which ends in a reconvergence of its own.
        let mut open: Vec<Option<InstrId>> = Vec::new();
        for at in kernel.instrs.clone().filter(|&at| amd.writes(at, EXEC)) {
            let step = step(amd, at);
            if matches!(step, Some(Step::Else | Step::NextLanes | Step::Reconverge))
                && let Some(start) = open.pop().flatten().filter(|&start| line(start) + 1 < line(at))
            {
                regions.push(Region { lines: line(start)..line(at) });
            }
            match step {
                Some(Step::If | Step::Waterfall | Step::Else) => open.push(Some(at)),
                Some(Step::NextLanes | Step::Break) => open.push(None),
                _ => {}
            }
        }
    }
    regions
}
