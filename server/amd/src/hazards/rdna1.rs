//! The hazards of gfx10. All but one were mended in gfx1030.

use super::is;
use super::operands::{ANY_SCALAR, EXEC, WHOLE, reads, writes};
use super::row::Needs::{Drained, Instruction, RealValu, States};
use super::row::{Cause, Pair, Row, cause, row};
use super::step::{SA_SDST, Step, VM_VSRC, all_if};
use crate::chip::Family::{Gfx1010, Gfx1030};
use crate::counters::Counter;
use crate::decoded::Modifiers;
use crate::table::{Form, Op, Traits};

static LOAD_SCALARS: Cause = Cause {
    ended_by: is::valu,
    waited_for: (is::wait, |it| has_read_sources(it, Counter::Load)),
    ..cause(|it| is::vmem(it) && counts_as_load(it), reads(ANY_SCALAR))
};
static STORE_SCALARS: Cause = Cause {
    by: |it| is::vmem(it) && !counts_as_load(it),
    waited_for: (is::wait, |it| has_read_sources(it, Counter::Store)),
    ..LOAD_SCALARS
};
static DS_SCALARS: Cause =
    Cause { by: is::ds, waited_for: (is::wait, |it| has_read_sources(it, Counter::Ds)), ..LOAD_SCALARS };
static SMEM_SCALARS: Cause = Cause {
    ended_by: |it| {
        is::scalar_arithmetic(it) && !is::counter_wait(it) && !matches!(it.op(), Op::S_SETVSKIP | Op::S_VERSION)
    },
    waited_for: (is::wait, |it| it.count(&[Counter::Ds])),
    ..cause(is::smem, reads(ANY_SCALAR))
};
static SALU_READS_EXEC: Cause = Cause {
    ended_by: is::valu_with_scalar_result,
    waited_for: (is::wait, |it| it.depctr(SA_SDST)),
    ..cause(is::scalar_arithmetic, reads(EXEC))
};
static CMPX: Cause = Cause { ended_by: is::real_valu, ..cause(is::cmpx, WHOLE) };
static LDS_ACCESS: Cause = Cause {
    ended_by: is::memory,
    counted_by: is::branch,
    waited_for: (is::wait, |it| all_if(it.count(&[Counter::Store]) == 0)),
    ..cause(is::ds, WHOLE)
};
static VMEM_ACCESS: Cause = Cause { by: is_vmem_but_lds_dma, ..LDS_ACCESS };
static LONG_ADDRESS_LIST: Cause = Cause { only: Some(|it| it.instr.size() >= 16), ..cause(is::image, WHOLE) };
static WRITELANE: Cause = cause(|it| it.op() == Op::V_WRITELANE_B32, WHOLE);
static FLOAT_ATOMIC: Cause = Cause {
    ended_by: |it| is::valu(it) || is::counter_wait(it),
    ..cause(|it| is::vmem(it) && is::has(it, Traits::FP_ATOMIC), WHOLE)
};

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    row("vmem-sgpr-overwrite", Gfx1010..=Gfx1010, &[&LOAD_SCALARS, &STORE_SCALARS, &DS_SCALARS], (|it| is::salu(it) || is::smem(it), writes(ANY_SCALAR).named()), Drained(&[VM_VSRC])),
    row("smem-sgpr-overwrite", Gfx1010..=Gfx1010, &[&SMEM_SCALARS], (is::valu, writes(ANY_SCALAR)), Instruction("s_mov_b32 null, 0")),
    row("exec-read-overwrite", Gfx1010..=Gfx1010, &[&SALU_READS_EXEC], (is::valu, writes(EXEC)), Drained(&[SA_SDST])),
    row("cmpx-permlane", Gfx1010..=Gfx1010, &[&CMPX], (is::permlane, WHOLE), RealValu),
    row("lds-branch-vmem", Gfx1010..=Gfx1010, &[&LDS_ACCESS], (is_vmem_but_lds_dma, WHOLE), Instruction("s_waitcnt_vscnt null, 0x0")).when(crosses_branch),
    row("vmem-branch-lds", Gfx1010..=Gfx1010, &[&VMEM_ACCESS], (is::ds, WHOLE), Instruction("s_waitcnt_vscnt null, 0x0")).when(crosses_branch),
    row("nsa-buffer", Gfx1010..=Gfx1010, &[&LONG_ADDRESS_LIST], (is::buffer, WHOLE), States(1))
        .when(|pair| pair.second.instr.imm().is_some_and(|offset| offset & 6 != 0)),
    row("writelane-nsa", Gfx1010..=Gfx1010, &[&WRITELANE], (is::image, WHOLE), States(1))
        .when(|pair| pair.second.instr.has(Modifiers::ADDRESS_LIST)).disputed(),
    row("float-atomic-denorm-mode", Gfx1010..=Gfx1030, &[&FLOAT_ATOMIC], (|it| it.op() == Op::S_DENORM_MODE, WHOLE), States(3)),
];

fn counts_as_load(form: Form) -> bool {
    is::has_result(form) || is::lds_dma(form)
}

/// LLVM takes LDS DMA for an LDS access, and ACO for a vector memory access.
fn is_vmem_but_lds_dma(form: Form) -> bool {
    is::vmem(form) && !is::lds_dma(form)
}

fn crosses_branch(pair: &Pair) -> bool {
    pair.counted() > 0
}

/// Whether all memory instructions on this counter have read their registers after the wait.
pub fn has_read_sources(wait: &Step, counter: Counter) -> u8 {
    all_if(wait.depctr(VM_VSRC) == 0 || wait.count(&[counter.on(wait.family())]) == 0 || wait.is_full_waitcnt())
}
