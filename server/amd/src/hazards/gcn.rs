//! The wait states of GCN and CDNA, other than those of matrix instructions.

use super::is;
use super::operands::{ANY_SCALAR, EXEC, M0, SGPR, VCC, VECTOR, VGPR, WHOLE, reads, uses, writes};
use super::row::Needs::{Instruction, States, StatesAfter};
use super::row::{Cause, Mode, Needs, Pair, Row, cause, row};
use super::step::Step;
use crate::chip::Family::{Gfx8, Gfx9, Gfx908, Gfx942, Gfx950, Gfx1010, Gfx1250};
use crate::decoded::Modifiers;
use crate::lower::symbolic::hwreg;
use crate::registers;
use crate::table::Role::{Data, Old, Soffset, Src0, Src1};
use crate::table::{Form, Op, Traits};

/// An accumulator move in between keeps gfx908 from adding by itself the wait states that a memory read needs.
pub static VALU_VECTOR: Cause = Cause {
    counted_by: |it| is::accvgpr_read(it) || is::accvgpr_write(it),
    ..cause(is::valu_but_mfma, writes(VECTOR))
};
pub static VALU_EXEC: Cause = Cause { superseded_by: is::salu, ..cause(is::valu, writes(EXEC)) };
/// Both compilers keep the hazards with DPP and `v_div_fmas` after a scalar write.
static VALU_EXEC_EVER: Cause = cause(is::valu, writes(EXEC));
static VALU_VCC_EVER: Cause = cause(is::valu, writes(VCC));
/// ACO drops the hazard once something else has written the register.
static VALU_SCALAR: Cause =
    Cause { superseded_by: |it| is::salu(it) || is::smem(it), ..cause(is::valu, writes(SGPR | VCC | M0)) };
static SALU_M0: Cause = cause(is::salu, writes(M0));
static SETREG: Cause = cause(is::setreg, WHOLE);
static SETVSKIP: Cause = cause(|it| it.op() == Op::S_SETVSKIP, WHOLE);
static SETREG_VSKIP: Cause = Cause { only: Some(sets_vskip), ..cause(is::setreg, WHOLE) };
static TRANS_RESULT: Cause = cause(is::trans, writes(VGPR));
static PARTIAL_RESULT: Cause = Cause { only: Some(is_partial), ..cause(may_be_partial, writes(VGPR)) };
static WIDE_STORE: Cause = Cause {
    only: Some(|it| registers::dwords(it.regs()) > 2 && !it.has_any(reads(ANY_SCALAR).only(&[Soffset]))),
    lasts: Some(wide_store_states),
    ..cause(|it| is::has(it, Traits::STORE) && (is::buffer(it) || is::flat(it)), reads(VECTOR).only(&[Data]))
};
static SMEM_CLAUSE: Cause = Cause {
    mode: Mode::Xnack,
    ended_by: |it| !is::smem(it),
    ..cause(|it| is::smem(it) && is::has_result(it), reads(ANY_SCALAR))
};
static VMEM_CLAUSE: Cause = Cause {
    mode: Mode::Xnack,
    ended_by: |it| !is::vmem(it),
    ..cause(|it| is::vmem(it) && is::has_result(it), reads(VECTOR))
};
static SMEM_LOAD: Cause = Cause { operands: WHOLE, ..SMEM_CLAUSE };
static VMEM_LOAD: Cause = Cause { operands: WHOLE, ..VMEM_CLAUSE };

const BREAK_CLAUSE: Needs = Instruction("s_nop 0");

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    row("valu-sgpr-vmem", Gfx8..=Gfx950, &[&VALU_SCALAR], (is::vmem, reads(ANY_SCALAR)), States(5)),
    row("valu-exec-vmem", Gfx8..=Gfx950, &[&VALU_EXEC], (is::vmem, reads(EXEC)), States(5)).disputed(),
    row("valu-sgpr-lane-select", Gfx8..=Gfx950, &[&VALU_SCALAR, &VALU_EXEC], (is::lane_access, reads(ANY_SCALAR).only(&[Src1])), States(4)),
    row("valu-vcc-div-fmas", Gfx8..=Gfx950, &[&VALU_VCC_EVER], (|it| is::named(it, "v_div_fmas"), WHOLE), States(4)),
    row("valu-zero-flag", Gfx8..=Gfx950, &[&VALU_SCALAR, &VALU_EXEC], (is::valu, reads(VCC | EXEC).named()), States(5)).when(reads_zero_flag),
    row("valu-vgpr-dpp", Gfx8..=Gfx950, &[&VALU_VECTOR], (is::dpp, reads(VGPR).only(&[Src0])), States(2)),
    row("valu-vgpr-dpp-other", Gfx8..=Gfx950, &[&VALU_VECTOR], (is::dpp, reads(VGPR).but(&[Src0])), States(2)).disputed(),
    row("valu-exec-dpp", Gfx8..=Gfx950, &[&VALU_EXEC_EVER], (is::dpp, reads(EXEC)), States(5)),
    row("setreg-getreg", Gfx8..=Gfx950, &[&SETREG], (is::getreg, WHOLE), States(2)).when(same_hardware_register),
    row("setreg-setreg", Gfx8..=Gfx950, &[&SETREG], (is::setreg, WHOLE), States(2)).when(same_hardware_register),
    row("setreg-rfe", Gfx8..=Gfx950, &[&SETREG], (|it| it.op() == Op::S_RFE_B64, WHOLE), States(1))
        .when(|pair| pair.first.hardware_register() == Some(hwreg::TRAPSTS)),
    row("setvskip-getreg", Gfx8..=Gfx950, &[&SETVSKIP], (is::getreg, WHOLE), States(2))
        .when(|pair| pair.second.hardware_register() == Some(hwreg::MODE)),
    row("setreg-vskip", Gfx8..=Gfx950, &[&SETREG_VSKIP], (|it| !is::salu(it) && !is::smem(it), WHOLE), States(2)),
    row("salu-m0-message", Gfx8..=Gfx950, &[&SALU_M0], (sends_m0, reads(M0)), States(1)),
    row("salu-m0-gds", Gfx8..=Gfx950, &[&SALU_M0], (is::ds, reads(M0)), States(1)).when(|pair| pair.second.instr.is_gds()),
    row("salu-m0-movrel", Gfx9..=Gfx950, &[&SALU_M0], (|it| is::named(it, "s_movrel"), reads(M0)), States(1)),
    row("salu-m0-lds", Gfx9..=Gfx950, &[&SALU_M0], (addresses_lds_by_m0, reads(M0)), States(1)),
    row("salu-m0-lds-direct", Gfx9..=Gfx908, &[&SALU_M0], (is::valu, WHOLE), States(1))
        .when(|pair| pair.second.text().contains("lds_direct")),
    row("salu-m0-buffer-lds", Gfx9..=Gfx950, &[&SALU_M0], (is_buffer_load_to_lds, reads(M0)), States(1)).disputed(),
    row("salu-m0-interp-f16", Gfx9..=Gfx908, &[&SALU_M0], (is_half_interpolation, reads(M0)), States(1)).disputed(),
    row("wide-store-data", Gfx8..=Gfx950, &[&WIDE_STORE], (is::valu, writes(VECTOR)), StatesAfter(wide_store_states)),

    row("smem-clause-source", Gfx8..=Gfx1010, &[&SMEM_CLAUSE], (is::smem, writes(ANY_SCALAR)), BREAK_CLAUSE),
    row("smem-clause-own-source", Gfx8..=Gfx1010, &[&SMEM_LOAD], (is::smem, WHOLE), BREAK_CLAUSE).when(either_overwrites_its_source),
    row("smem-clause-source", Gfx1250..=Gfx1250, &[&SMEM_CLAUSE], (is::smem, writes(ANY_SCALAR)), BREAK_CLAUSE).warning(),
    row("smem-clause-own-source", Gfx1250..=Gfx1250, &[&SMEM_LOAD], (is::smem, WHOLE), BREAK_CLAUSE).when(either_overwrites_its_source).warning(),
    row("vmem-clause-source", Gfx8..=Gfx950, &[&VMEM_CLAUSE], (is::vmem, writes(VECTOR)), BREAK_CLAUSE),
    row("vmem-clause-own-source", Gfx8..=Gfx950, &[&VMEM_LOAD], (is::vmem, WHOLE), BREAK_CLAUSE).when(either_overwrites_its_source),

    row("trans-forward", Gfx942..=Gfx950, &[&TRANS_RESULT], (is::valu_but_trans, reads(VGPR)), States(1)),
    row("partial-write-forward", Gfx942..=Gfx950, &[&PARTIAL_RESULT], (is::valu, uses(VGPR)), States(1)),
    row("valu-sgpr-valu", Gfx942..=Gfx950, &[&VALU_SCALAR], (is::valu, reads(SGPR | VCC)), States(2)).when(|pair| !pair.second.is_lane_mask()),
    row("valu-mask-valu", Gfx942..=Gfx950, &[&VALU_SCALAR], (is::valu, reads(SGPR | VCC)), States(2)).when(|pair| pair.second.is_lane_mask()).disputed(),
    row("valu-exec-valu", Gfx942..=Gfx950, &[&VALU_EXEC], (is::valu, reads(EXEC).named()), States(2)),
    row("valu-vgpr-readlane", Gfx942..=Gfx950, &[&VALU_VECTOR], (is::readlane, reads(VGPR)), States(1)),
    row("valu-exec-lane", Gfx942..=Gfx950, &[&VALU_EXEC], (is::lane_access, WHOLE), States(4)),
    row("valu-vgpr-permlane-swap", Gfx950..=Gfx950, &[&VALU_VECTOR], (is::permlane, reads(VGPR)), States(2)),
    row("cmpx-permlane-swap", Gfx950..=Gfx950, &[&VALU_EXEC], (is::permlane, reads(EXEC)), States(4))
        .when(|pair| is::cmpx(pair.first.form())),
];

fn same_hardware_register(pair: &Pair) -> bool {
    pair.first.hardware_register().is_some_and(|id| pair.second.hardware_register() == Some(id))
}

/// `vskip` is bit 28 of MODE. Like ACO, this leaves out a write that starts lower, such as of the whole register.
fn sets_vskip(setreg: &Step) -> bool {
    setreg.hardware_register() == Some(hwreg::MODE) && setreg.instr.imm().is_some_and(|imm| imm >> 6 & 31 == 28)
}

/// `vccz` and `execz` are lowered as the low half of their register.
fn reads_zero_flag(pair: &Pair) -> bool {
    let columns = pair.second.access().map_or(0..0, |access| access.start.into()..access.end.into());
    pair.second.text().get(columns).is_some_and(|name| name.ends_with('z'))
}

fn sends_m0(form: Form) -> bool {
    matches!(form.op(), Op::S_SENDMSG | Op::S_SENDMSGHALT | Op::S_TTRACEDATA)
}

fn addresses_lds_by_m0(form: Form) -> bool {
    is::named(form, "v_interp") && !is_half_interpolation(form)
        || matches!(form.op(), Op::DS_READ_ADDTID_B32 | Op::DS_WRITE_ADDTID_B32)
        || is::lds_dma(form) && !is_buffer_load_to_lds(form)
}

fn is_half_interpolation(form: Form) -> bool {
    is::named(form, "v_interp") && form.op().name().contains("f16")
}

fn is_buffer_load_to_lds(form: Form) -> bool {
    is::lds_dma(form) && is::named(form, "buffer_load")
}

fn wide_store_states(store: &Step) -> u8 {
    if store.family() >= Gfx942 { 2 } else { 1 }
}

fn may_be_partial(form: Form) -> bool {
    is::has(form, Traits::SDWA | Traits::OP_SEL | Traits::FP8_BYTE_SEL | Traits::FP4_BYTE_SEL)
}

fn is_partial(valu: &Step) -> bool {
    valu.instr.has(Modifiers::PARTIAL_RESULT) || valu.instr.is(Traits::FP4_BYTE_SEL)
}

/// Alone that is safe, since a replay starts before the result is written. In a clause it is not.
fn either_overwrites_its_source(pair: &Pair) -> bool {
    [pair.first, pair.second].iter().any(|load| {
        let sources = load.all(reads(VECTOR | ANY_SCALAR).but(&[Old]));
        load.all(writes(VECTOR | ANY_SCALAR)).any(|result| sources.clone().any(|source| source.overlaps(result)))
    })
}
