//! gfx12's expert scheduling mode, which leaves two dependency counters to software.
//!
//! `va_vdst` counts vector instructions that have not written their result, and `vm_vsrc` memory instructions that
//! have not read their sources. Only instructions of one unit leave a counter in order, so each unit is a cause, and
//! its own clock counts that unit's younger instructions. A full counter ends the hazard.

use gpuasm_analysis::distances::NEVER;

use super::is::{self, Class};
use super::operands::{VGPR, reads, uses, writes};
use super::padding::MAX_RUN;
use super::row::Needs::Counted;
use super::row::{Cause, Mode, Row, cause, reach, row};
use super::step::{NO_OPERAND, Step, VA_VDST, VM_VSRC};
use crate::chip::Family::{Gfx1200, Gfx1250};
use crate::counters::Counter::{Bvh, Ds, Load, Sample, Store};
use crate::table::{Encoding, Form, Op, Traits};

const fn result_of(unit: Class) -> Cause {
    Cause {
        mode: Mode::Expert,
        only: Some(|it| !it.is_idle()),
        superseded_by: is::valu,
        counted_by: unit,
        waited_for: (is::wait, |it| it.depctr(VA_VDST)),
        reach: reach(NEVER, VA_VDST.max() as u8),
        ..cause(unit, writes(VGPR))
    }
}

/// An access that has finished has read its sources too.
const fn source_of(unit: Class, waited_for: fn(&Step) -> u8) -> Cause {
    Cause {
        mode: Mode::Expert,
        only: Some(|it| !is_prefetch(it.form())),
        counted_by: unit,
        waited_for: (is::wait, waited_for),
        reach: reach(NEVER, VM_VSRC.max() as u8),
        ..cause(unit, reads(VGPR))
    }
}

static XDL: Cause = result_of(is_xdl);
static TRANS: Cause = result_of(is::trans);
static DOUBLE: Cause = result_of(is_double);
static PLAIN: Cause = result_of(|it| is::valu_but_trans(it) && !is_xdl(it) && !is_double(it));
static FLAT: Cause = source_of(is::flat, |it| it.depctr(VM_VSRC).min(it.count(&[Load, Store])));
static LDS: Cause = source_of(is::ds, |it| it.depctr(VM_VSRC).min(it.count(&[Ds])));
static BUFFER: Cause =
    source_of(|it| is::vmem(it) && !is::flat(it), |it| it.depctr(VM_VSRC).min(it.count(&[Load, Store, Sample, Bvh])));

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    row("expert-va-vdst", Gfx1200..=Gfx1250, &[&PLAIN, &TRANS, &DOUBLE, &XDL], (|it| is::memory_or_export(it) && !is_prefetch(it), uses(VGPR)), Counted(VA_VDST)),
    row("expert-vm-vsrc", Gfx1200..=Gfx1250, &[&FLAT, &LDS, &BUFFER], (is::anything, writes(VGPR)), Counted(VM_VSRC))
        .confirmed_by(|pair| count_just_before(&pair.second) > pair.counted()),
];

/// LLVM takes a wait on any memory counter, in front of the instruction, for as strong a wait on `vm_vsrc`.
fn count_just_before(second: &Step) -> u8 {
    let before = (second.amd.block(second.at).start..second.at).rev().take(MAX_RUN);
    let is_padding = |step: &Step| is::encoded(step.form(), Encoding::Sopp) || step.op() == Op::V_NOP;
    let run = before.map_while(|at| Step::new(second.amd, at, NO_OPERAND)).take_while(is_padding);
    run.map(|step| step.count(&[Load, Store, Sample, Bvh, Ds])).fold(NEVER, u8::min)
}

/// A wrong address costs it only time.
fn is_prefetch(form: Form) -> bool {
    matches!(form.op(), Op::GLOBAL_PREFETCH_B8 | Op::FLAT_PREFETCH_B8)
}

fn is_xdl(form: Form) -> bool {
    is::dot(form) || is::xdl_wmma(form)
}

fn is_double(form: Form) -> bool {
    is::has(form, Traits::DPMACC) && !is::trans(form)
}
