//! The hazards of gfx11 and gfx12 in the normal scheduling mode.

use gpuasm_analysis::distances::NEVER;

use super::operands::{EXEC, SGPR, VCC, VGPR, WHOLE, reads, sources, uses, writes};
use super::rdna1::has_read_sources;
use super::row::Needs::{Counted, Drained, Instruction, RealValu, Valus};
use super::row::{Cause, Mode, Pair, Row, VALUS, cause, reach, row};
use super::step::{SA_SDST, Step, VA_SDST, VA_VCC, VA_VDST, VM_VSRC, all_if};
use super::{forwarding, is};
use crate::chip::Family::{Gfx1100, Gfx1150, Gfx1200, Gfx1250};
use crate::counters::Counter;
use crate::lower::symbolic::{Field, MSG_DEALLOC_VGPRS};
use crate::table::Role::{Src0, Src1, Src2};
use crate::table::{Form, Op, Traits};

static CMPX: Cause = Cause { reach: reach(1, NEVER), ..cause(is::cmpx, WHOLE) };
static WMMA_RESULT: Cause = cause(is::wmma, writes(VGPR));
static NO_NOP: Cause = Cause { ended_by: is::anything, is_searched: true, ..cause(|it| it.op() != Op::S_NOP, WHOLE) };

/// Memory instructions and exports wait for all vector results by themselves.
static TRANS_RESULT: Cause = Cause {
    ended_by: is::memory_or_export,
    counted_by: is::trans,
    waited_for: (is::wait, |it| it.depctr(VA_VDST)),
    reach: reach(6, 2),
    ..cause(is::trans, writes(VGPR))
};
static SALU_EXEC: Cause = Cause {
    mode: Mode::Wave64,
    ended_by: is::memory_or_export,
    waited_for: (is::wait, |it| it.depctr(VA_VDST)),
    reach: reach(forwarding::REACH, NEVER),
    ..cause(is::salu, writes(EXEC))
};

/// A later vector instruction on the same register waits for this one by itself.
static TRANS_VGPRS: Cause =
    Cause { superseded_by: is::valu, operands: uses(VGPR), reach: reach(15, NEVER), is_searched: true, ..TRANS_RESULT };
static VALU_VGPRS: Cause = Cause { by: is::valu_but_trans, counted_by: is::valu_but_trans, ..TRANS_VGPRS };
static LOAD_VGPRS: Cause = Cause {
    ended_by: |it| is::valu(it) || is::export(it),
    waited_for: (is::wait, |it| {
        [Counter::Load, Counter::Sample, Counter::Bvh]
            .map(|on| has_read_sources(it, on))
            .into_iter()
            .fold(NEVER, u8::min)
    }),
    is_searched: true,
    ..cause(|it| is::vmem(it) && is::has_result(it), uses(VGPR))
};
static STORE_VGPRS: Cause = Cause {
    by: |it| is::vmem(it) && !is::has_result(it),
    waited_for: (is::wait, |it| has_read_sources(it, Counter::Store)),
    ..LOAD_VGPRS
};
static DS_VGPRS: Cause =
    Cause { by: is::ds, waited_for: (is::wait, |it| has_read_sources(it, Counter::Ds)), ..LOAD_VGPRS };

static MASK_BY_SALU: Cause = Cause {
    mode: Mode::Wave64,
    primed_by: Some("a vector instruction had read it as a lane mask"),
    waited_for: (is::wait, |it| it.depctr(SA_SDST)),
    ..cause(is::salu, writes(SGPR | VCC))
};
static MASK_BY_VALU: Cause = Cause {
    by: is::valu,
    operands: writes(SGPR),
    ended_by: |it| is::memory_or_export(it) || is::smem(it),
    waited_for: (may_wait_for_valu, |it| waits_for_valu(it, VA_SDST).min(it.depctr(VA_VDST))),
    ..MASK_BY_SALU
};
static VCC_MASK_BY_VALU: Cause = Cause {
    operands: writes(VCC),
    waited_for: (may_wait_for_valu, |it| waits_for_valu(it, VA_VCC).min(it.depctr(VA_VDST))),
    ..MASK_BY_VALU
};

static SGPR_BY_SALU: Cause = Cause {
    primed_by: Some("a vector instruction had read that register pair"),
    ended_by: |it| is::smem(it) || is::vmem(it) && !is::flat(it),
    counted_by: is::scalar_arithmetic,
    waited_for: (is::wait, |it| it.depctr(SA_SDST)),
    reach: reach(NEVER, 11),
    ..cause(is::salu, writes(SGPR))
};
static VCC_BY_SALU: Cause = Cause { operands: writes(VCC), superseded_by: is::valu, ..SGPR_BY_SALU };
static SGPR_BY_VALU: Cause = Cause {
    primed_by: SGPR_BY_SALU.primed_by,
    ended_by: |it| is::smem(it) || is::vmem(it),
    waited_for: (may_wait_for_valu, |it| waits_for_valu(it, VA_SDST)),
    ..cause(is::valu, writes(SGPR))
};
static VCC_BY_VALU: Cause =
    Cause { operands: writes(VCC), waited_for: (may_wait_for_valu, |it| waits_for_valu(it, VA_VCC)), ..SGPR_BY_VALU };

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    row("cmpx-permlane", Gfx1100..=Gfx1250, &[&CMPX], (is::permlane, WHOLE), RealValu),
    row("wmma-result-as-ab", Gfx1100..=Gfx1250, &[&WMMA_RESULT], (is::wmma, reads(VGPR)), Valus(1)).when(is_a_b_or_index),
    row("dealloc-vgprs", Gfx1100..=Gfx1200, &[&NO_NOP], (|it| it.op() == Op::S_SENDMSG, WHOLE), Instruction("s_nop 0"))
        .when(|pair| deallocates(&pair.second)),
    row("valu-parameter-load", Gfx1100..=Gfx1200, &[&VALU_VGPRS, &TRANS_VGPRS], (is::lds_direct, writes(VGPR)), Counted(VA_VDST)),
    row("vmem-parameter-load", Gfx1100..=Gfx1200, &[&LOAD_VGPRS, &STORE_VGPRS, &DS_VGPRS], (is::lds_direct, writes(VGPR)), Drained(&[VM_VSRC])),

    row("trans-use", Gfx1100..=Gfx1100, &[&TRANS_RESULT], (is::valu, sources(VGPR)), Drained(&[VA_VDST])),
    row("partial-forward", Gfx1100..=Gfx1150, &[&SALU_EXEC], (is::valu, WHOLE), Drained(&[VA_VDST]))
        .when(|pair| pair.elapsed[VALUS] > 0 && pair.second.all(sources(VGPR)).count() > 1)
        .confirmed_by(forwarding::reads_across_exec_write),
    row("mask-salu-write", Gfx1100..=Gfx1150, &[&MASK_BY_SALU], (is::alu, sources(SGPR | VCC)), Drained(&[SA_SDST])),
    row("mask-valu-write", Gfx1100..=Gfx1150, &[&MASK_BY_VALU], (is::valu, sources(SGPR)), Drained(&[VA_SDST])).warning(),
    row("mask-valu-write-vcc", Gfx1100..=Gfx1150, &[&VCC_MASK_BY_VALU], (is::valu, sources(VCC)), Drained(&[VA_VCC])).warning(),

    row("sgpr-salu-write", Gfx1200..=Gfx1200, &[&SGPR_BY_SALU, &VCC_BY_SALU], (is::alu, sources(SGPR | VCC)), Drained(&[SA_SDST]))
        .when(|pair| pair.counted() < 10 || is::valu(pair.second.form())),
    row("sgpr-valu-write", Gfx1200..=Gfx1200, &[&SGPR_BY_VALU], (is::valu, sources(SGPR)), Drained(&[VA_SDST])),
    row("sgpr-valu-write-vcc", Gfx1200..=Gfx1200, &[&VCC_BY_VALU], (is::valu, sources(VCC)), Drained(&[VA_VCC])),
];

pub fn deallocates(step: &Step) -> bool {
    step.op() == Op::S_SENDMSG && step.instr.imm() == Some(MSG_DEALLOC_VGPRS)
}

pub fn is_a_b_or_index(pair: &Pair) -> bool {
    is_matrix_input(&pair.second)
}

/// SWMMAC's third source is its index; the accumulator, which the hardware interlocks, is its result.
pub fn is_matrix_input(wmma: &Step) -> bool {
    matches!(wmma.role(), Src0 | Src1) || wmma.role() == Src2 && wmma.instr.is(Traits::SWMMAC) && !wmma.is_tied()
}

fn may_wait_for_valu(form: Form) -> bool {
    is::wait(form) || is::salu(form)
}

/// A scalar instruction that uses VCC, or any numbered register, waits by itself for vector writes to the like.
fn waits_for_valu(step: &Step, field: Field) -> u8 {
    let files = if field.shift == VA_VCC.shift { VCC } else { SGPR };
    step.depctr(field).min(all_if(is::salu(step.form()) && step.has_any(uses(files))))
}
