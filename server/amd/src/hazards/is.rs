//! Classes of instruction. Each is asked once about a form, so they need not be quick.

use crate::chip::Family;
use crate::table::{Accepts, Encoding, Form, Implicit, Op, Traits};
use crate::waitcnt;

pub type Class = fn(Form) -> bool;

pub fn has(form: Form, traits: Traits) -> bool {
    form.shape().flags.intersects(traits)
}

pub fn encoded(form: Form, encoding: Encoding) -> bool {
    form.shape().encoding == encoding
}

pub fn named(form: Form, prefix: &str) -> bool {
    form.op().name().starts_with(prefix)
}

pub fn nothing(_: Form) -> bool {
    false
}

pub fn anything(_: Form) -> bool {
    true
}

pub fn salu(form: Form) -> bool {
    form.shape().encoding.is_salu()
}

/// Scalar instructions other than program control.
pub fn scalar_arithmetic(form: Form) -> bool {
    salu(form) && !encoded(form, Encoding::Sopp)
}

pub fn smem(form: Form) -> bool {
    encoded(form, Encoding::Smem)
}

pub fn valu(form: Form) -> bool {
    form.shape().encoding.is_valu()
}

pub fn alu(form: Form) -> bool {
    valu(form) || scalar_arithmetic(form)
}

/// `v_nop` can be dropped before it reaches the vector unit.
pub fn real_valu(form: Form) -> bool {
    valu(form) && form.op() != Op::V_NOP
}

pub fn valu_with_scalar_result(form: Form) -> bool {
    let names_one =
        form.shape().slots().iter().any(|it| it.write && it.accepts.intersects(Accepts::SGPR | Accepts::VCC));
    valu(form) && (names_one || form.shape().writes.intersects(Implicit::VCC | Implicit::EXEC))
}

pub fn trans(form: Form) -> bool {
    has(form, Traits::TRANS)
}

pub fn valu_but_trans(form: Form) -> bool {
    valu(form) && !trans(form)
}

pub fn dpp(form: Form) -> bool {
    has(form, Traits::DPP)
}

pub fn dot(form: Form) -> bool {
    has(form, Traits::DOT)
}

pub fn cmpx(form: Form) -> bool {
    has(form, Traits::COMPARE) && form.shape().writes.contains(Implicit::EXEC)
}

pub fn permlane(form: Form) -> bool {
    named(form, "v_permlane")
}

pub fn readlane(form: Form) -> bool {
    matches!(form.op(), Op::V_READLANE_B32 | Op::V_READFIRSTLANE_B32)
}

pub fn lane_access(form: Form) -> bool {
    readlane(form) || form.op() == Op::V_WRITELANE_B32
}

pub fn accvgpr_read(form: Form) -> bool {
    form.op() == Op::V_ACCVGPR_READ_B32
}

pub fn accvgpr_write(form: Form) -> bool {
    form.op() == Op::V_ACCVGPR_WRITE_B32
}

/// SMFMAC too.
pub fn mfma(form: Form) -> bool {
    has(form, Traits::MAI) && !accvgpr_read(form) && !accvgpr_write(form)
}

pub fn dgemm(form: Form) -> bool {
    has(form, Traits::DGEMM)
}

pub fn valu_but_mfma(form: Form) -> bool {
    valu(form) && !mfma(form)
}

/// SWMMAC too.
pub fn wmma(form: Form) -> bool {
    has(form, Traits::WMMA | Traits::SWMMAC)
}

pub fn xdl_wmma(form: Form) -> bool {
    wmma(form) && has(form, Traits::XDL)
}

pub fn vmem(form: Form) -> bool {
    form.shape().encoding.is_vmem()
}

pub fn buffer(form: Form) -> bool {
    encoded(form, Encoding::Mubuf) || encoded(form, Encoding::Mtbuf)
}

pub fn image(form: Form) -> bool {
    encoded(form, Encoding::Image)
}

/// Flat, global and scratch.
pub fn flat(form: Form) -> bool {
    form.shape().encoding.is_flat_family()
}

pub fn has_result(form: Form) -> bool {
    form.shape().slots().iter().any(|slot| slot.write)
}

pub fn ds(form: Form) -> bool {
    encoded(form, Encoding::Ds)
}

pub fn lds_dma(form: Form) -> bool {
    has(form, Traits::LDS_DMA)
}

/// Parameter and direct loads.
pub fn lds_direct(form: Form) -> bool {
    encoded(form, Encoding::LdsDirect)
}

pub fn export(form: Form) -> bool {
    encoded(form, Encoding::Export)
}

/// Vector memory and LDS.
pub fn memory(form: Form) -> bool {
    vmem(form) || ds(form)
}

pub fn memory_or_export(form: Form) -> bool {
    memory(form) || export(form)
}

pub fn branch(form: Form) -> bool {
    named(form, "s_cbranch") || form.op() == Op::S_BRANCH
}

pub fn setreg(form: Form) -> bool {
    matches!(form.op(), Op::S_SETREG_B32 | Op::S_SETREG_IMM32_B32)
}

pub fn getreg(form: Form) -> bool {
    form.op() == Op::S_GETREG_B32
}

pub fn counter_wait(form: Form) -> bool {
    !waitcnt::fields(form.op(), Family::Gfx1200).is_empty() || form.op() == Op::S_WAIT_IDLE
}

/// All that can wait on a counter or a dependency counter in so many words.
pub fn wait(form: Form) -> bool {
    counter_wait(form) || form.op() == Op::S_WAITCNT_DEPCTR || lds_direct(form)
}
