//! How many wait states an `s_nop` gives, and how many of them only the table decides about.

use gpuasm_analysis::{Flags, InstrId};

use super::step::{NO_OPERAND, Step};
use super::{is, rdna3};
use crate::chip::{Family, Modes};
use crate::machine::Amd;
use crate::table::{Encoding, Form, Op};

/// Runs of waits and nops are looked through only this far.
pub const MAX_RUN: usize = 16;

/// In instructions.
const MAX_ALIGNMENT: usize = 64;

pub fn states(nop: &Step) -> u8 {
    let mask = if nop.family() >= Family::Gfx1200 { 127 } else { 15 };
    (nop.instr.imm().unwrap_or(0) & mask) as u8 + 1
}

/// The most wait states that a new `s_nop` is given. LLVM long kept to eight, which gfx8 may need.
pub fn max_states(family: Family) -> u8 {
    if family == Family::Gfx8 { 8 } else { 16 }
}

/// The wait states that may go if no row needs them.
pub fn spare(nop: &Step) -> u8 {
    let (amd, family) = (nop.amd, nop.family());
    let near = |at: InstrId| Step::new(amd, at, NO_OPERAND);
    let (before, after) = (near(nop.at.wrapping_sub(1)), near(nop.at + 1));
    let follows = |class: is::Class| before.is_some_and(|step| class(step.form()));
    let precedes = |class: is::Class| after.is_some_and(|step| class(step.form()));
    // What the callee needs is not known, and fill between functions is never run.
    let block = amd.cfg.block_at(nop.at);
    let is_fill = block.predecessors.is_empty() && block.instrs.start != amd.cfg.kernel_of(nop.at).instrs.start;
    if is_fill
        || aligns_loop(nop, block.instrs.end)
        || next_work(amd, nop.at).is_some_and(|step| step.op() == Op::S_SWAPPC_B64)
    {
        return 0;
    }
    let may_replay =
        family <= Family::Gfx1010 && !nop.instr.chip().modes.contains(Modes::NO_XNACK) || family == Family::Gfx1250;
    let breaks_clause = follows(is::smem) && precedes(is::smem) || follows(is::vmem) && precedes(is::vmem);
    let keeps_one = may_replay && breaks_clause
        || after.is_some_and(|step| rdna3::deallocates(&step))
        || match family {
            // LLVM takes a packed result for a partial one.
            Family::Gfx942 | Family::Gfx950 => follows(is_packed) && precedes(is::valu),
            // A branch over exactly 0x3f words goes wrong.
            Family::Gfx1010 => follows(is::branch),
            // Two nops belong to the drop in priority after the last export.
            Family::Gfx1150 => follows_priority_drop(nop),
            _ => false,
        };
    states(nop) - u8::from(keeps_one)
}

/// Assemblers and ACO fill up to a loop's first instruction with `s_nop 0`.
fn aligns_loop(nop: &Step, block_end: InstrId) -> bool {
    let (amd, rest) = (nop.amd, nop.at..block_end);
    let is_filler = |at| Step::new(amd, at, NO_OPERAND).is_some_and(|it| it.op() == Op::S_NOP && states(&it) == 1);
    rest.len() <= MAX_ALIGNMENT
        && rest.into_iter().all(is_filler)
        && Step::new(amd, block_end, NO_OPERAND).is_some_and(|next| next.starts_loop())
}

fn is_packed(form: Form) -> bool {
    is::encoded(form, Encoding::Vop3p)
}

fn follows_priority_drop(nop: &Step) -> bool {
    (nop.at.saturating_sub(3)..nop.at).any(|at| nop.amd.op(at) == Some(Op::S_SETPRIO))
}

/// The first instruction after `at` that is no wait or nop.
pub fn next_work<'a>(amd: &'a Amd<'a>, at: InstrId) -> Option<Step<'a>> {
    let mut rest = (at + 1..amd.program.len()).take(MAX_RUN);
    Step::new(amd, rest.find(|&at| !amd.program[at].flags.contains(Flags::SYNC_ONLY))?, NO_OPERAND)
}
