//! The hazards of gfx1250, where transcendental and matrix instructions run alongside other vector instructions.

use gpuasm_analysis::distances::NEVER;

use super::is;
use super::operands::{ANY_SCALAR, SGPR, VGPR, WHOLE, reads, writes};
use super::rdna3::{is_a_b_or_index, is_matrix_input};
use super::row::Needs::{Drained, Valus, ValusAfter};
use super::row::{Cause, Pair, Row, cause, reach, row};
use super::step::{SA_SDST, Step, VA_SDST, VM_VSRC, all_if};
use crate::chip::Family::Gfx1250;
use crate::decoded::Modifiers;
use crate::lower::symbolic::{DEPCTR, hwreg};
use crate::registers::File;
use crate::table::Role::Vdst;
use crate::table::{Encoding, Form, Op, Schedule, Traits};

static TRANS_RESULT: Cause = cause(is::trans, writes(VGPR | SGPR));
static TRANS_SOURCE: Cause = cause(is::trans, reads(VGPR | SGPR));
static WMMA_RESULT: Cause = Cause { lasts: Some(|it| valus_after(it) + 1), ..cause(is::xdl_wmma, writes(VGPR)) };
static WMMA_SOURCE: Cause =
    Cause { only: Some(is_matrix_input), lasts: Some(valus_after), ..cause(is::xdl_wmma, reads(VGPR)) };
static SCRATCH_BASE: Cause = Cause {
    only: Some(|it| it.regs().overlaps(File::Sgpr.regs(102, 2))),
    counted_by: |it| is::salu(it) && is::has_result(it) || is::valu_with_scalar_result(it),
    waited_for: (is::wait, |it| all_if(it.depctr(SA_SDST) == 0 && it.depctr(VA_SDST) == 0)),
    reach: reach(NEVER, 10),
    ..cause(is::alu, writes(ANY_SCALAR))
};
static REAL_VALU: Cause = Cause { is_searched: true, ..cause(is::real_valu, WHOLE) };
static UNFINISHED: Cause = Cause {
    waited_for: (is::wait, |it| all_if(DEPCTR.iter().all(|&field| it.depctr(field) == 0))),
    is_searched: true,
    ..cause(|it| is::alu(it) || is::memory(it), WHOLE)
};
static MEMORY_ACCESS: Cause =
    Cause { waited_for: (is::wait, |it| it.depctr(VM_VSRC)), is_searched: true, ..cause(is::memory, WHOLE) };
static ASYNC_ARRIVAL: Cause = Cause { by: is_async_arrival, is_searched: false, ..MEMORY_ACCESS };

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    row("trans-coexec", Gfx1250..=Gfx1250, &[&TRANS_RESULT], (is::valu_but_trans, reads(VGPR | SGPR)), Valus(1)),
    row("trans-coexec-source", Gfx1250..=Gfx1250, &[&TRANS_SOURCE], (|it| is::valu_but_trans(it) && !is_dual(it), writes(VGPR | SGPR).only(&[Vdst])), Valus(1)),
    row("wmma-coexec-wmma", Gfx1250..=Gfx1250, &[&WMMA_RESULT], (is::xdl_wmma, reads(VGPR)), ValusAfter(|it| valus_after(it) + 1))
        .when(is_a_b_or_index),
    row("wmma-coexec-read", Gfx1250..=Gfx1250, &[&WMMA_RESULT], (coexecutes, reads(VGPR)), ValusAfter(valus_after)),
    row("wmma-coexec-overwrite", Gfx1250..=Gfx1250, &[&WMMA_RESULT, &WMMA_SOURCE], (|it| coexecutes(it) && !is_dual(it), writes(VGPR).only(&[Vdst])), ValusAfter(valus_after)),
    row("scratch-base", Gfx1250..=Gfx1250, &[&SCRATCH_BASE], (is::alu, WHOLE), Drained(&[SA_SDST, VA_SDST])).when(reads_scratch_base),
    row("getreg-status", Gfx1250..=Gfx1250, &[&UNFINISHED], (is::getreg, WHOLE), Drained(&DEPCTR)).when(reads_status),
    row("setreg-mode", Gfx1250..=Gfx1250, &[&REAL_VALU], (is::setreg, WHOLE), Valus(2))
        .when(|pair| pair.second.instr.imm().is_some_and(|imm| imm & 0xffff == hwreg::MODE)),
    row("memory-async-arrival", Gfx1250..=Gfx1250, &[&MEMORY_ACCESS], (is_async_arrival, WHOLE), Drained(&[VM_VSRC])),
    row("async-arrival-memory", Gfx1250..=Gfx1250, &[&ASYNC_ARRIVAL], (is::memory, WHOLE), Drained(&[VM_VSRC])),
];

fn coexecutes(form: Form) -> bool {
    is::valu_but_trans(form) && !is::wmma(form)
}

/// LLVM 22 does not pad before a dual-issue pair that only overwrites, so its output is full of them.
fn is_dual(form: Form) -> bool {
    is::encoded(form, Encoding::Vopd)
}

fn is_async_arrival(form: Form) -> bool {
    form.op() == Op::DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64
}

/// How many vector instructions start while a matrix instruction is still at work.
fn valus_after(wmma: &Step) -> u8 {
    let is_narrow = wmma.instr.has(Modifiers::NARROW_A) && wmma.instr.has(Modifiers::NARROW_B);
    let dense = match wmma.instr.shape().schedule {
        Schedule::WmmaXdl4 => 8,
        Schedule::WmmaXdl2Or4 if !is_narrow => 8,
        _ => 4,
    };
    if wmma.instr.is(Traits::SWMMAC) { dense / 2 } else { dense }
}

/// s102 and s103 share their forwarding path with the two halves of the scratch base.
fn reads_scratch_base(pair: &Pair) -> bool {
    let halves = [(102, "flat_scratch_base_lo", hwreg::FLAT_SCR_LO), (103, "flat_scratch_base_hi", hwreg::FLAT_SCR_HI)];
    halves.into_iter().any(|(sgpr, name, id)| {
        let gets_it = is::getreg(pair.second.form()) && pair.second.hardware_register() == Some(id);
        pair.first.regs().overlaps(File::Sgpr.regs(sgpr, 1)) && (gets_it || pair.second.text().contains(name))
    })
}

fn reads_status(pair: &Pair) -> bool {
    let status = [hwreg::STATUS, hwreg::STATE_PRIV, hwreg::EXCP_FLAG_PRIV, hwreg::EXCP_FLAG_USER];
    pair.second.hardware_register().is_some_and(|id| status.contains(&id))
}
