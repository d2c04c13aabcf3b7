//! Loops that wait for a lane to end them, and can be entered with none active.

use gpuasm_analysis::{BlockId, Flow, InstrId};
use gpuasm_isa::Finding;

use super::masks::{Masks, Subject};
use super::structure::{Step, step};
use crate::machine::Amd;
use crate::registers::EXEC;
use crate::rules::ENDLESS_LOOP;
use crate::table::Op;

/// How many instructions to look back for the mask, and to follow round the loop.
const REACH: usize = 4_000;

pub fn check_loops(amd: &Amd, findings: &mut Vec<Finding>) {
    let mut last_head = None;
    for (latch, block) in (0..).zip(&amd.cfg.blocks) {
        let branch = block.instrs.end - 1;
        // With EXEC empty, these are the branches that are sure to be taken.
        let repeats = matches!(
            amd.op(branch),
            Some(Op::S_BRANCH | Op::S_CBRANCH_VCCZ | Op::S_CBRANCH_EXECZ | Op::S_CBRANCH_SCC0)
        );
        if let Some(&head) = block.successors.iter().find(|&&next| repeats && next <= latch && last_head != Some(next))
            && let Some(exit) = exit_never_taken(amd, head)
            && let Some(mask) = unguarded_narrowing(amd, amd.cfg[head].instrs.start)
        {
            let line = amd.line_name(mask);
            let message =
                format!("this loop never ends if line {line} leaves no lane active; skip it with s_cbranch_execz");
            let mut finding = amd.finding(&ENDLESS_LOOP, exit, message);
            finding.related.insert(0, amd.related(mask, "EXEC may become empty here"));
            findings.push(finding);
            last_head = Some(head);
        }
    }
}

/// Runs the loop with no lane active. If it comes round, returns the last branch that could have gone another way.
fn exit_never_taken(amd: &Amd, head: BlockId) -> Option<InstrId> {
    let (mut masks, mut block, mut exit, mut steps) = (Masks::new(Subject::AllLanes), head, None, 0);
    loop {
        let (instrs, successors) = (&amd.cfg[block].instrs, &amd.cfg[block].successors);
        steps = Some(steps + instrs.len()).filter(|&steps| steps < REACH)?;
        instrs.clone().for_each(|at| masks.step(amd, at));
        let last = instrs.end - 1;
        block = if amd.program[last].flow == Flow::Branch {
            exit = Some(last);
            *if masks.takes(amd.op(last)?)? { successors.last()? } else { successors.first()? }
        } else {
            *successors.first().filter(|_| successors.len() == 1)?
        };
        if block == head {
            return exit.filter(|_| masks.get(EXEC) == Some(false));
        }
    }
}

/// The instruction that last narrowed EXEC on the way down to `head`, if no branch after it tests for an empty mask.
fn unguarded_narrowing(amd: &Amd, head: InstrId) -> Option<InstrId> {
    let is_straight = |&at: &InstrId| amd.program[at].flow == Flow::Next;
    let earlier = (amd.cfg.kernel_of(head).instrs.start..head).rev().take(REACH).take_while(is_straight);
    let writer = earlier.into_iter().find(|&at| amd.writes(at, EXEC))?;
    matches!(step(amd, writer)?, Step::If | Step::Else).then_some(writer)
}
