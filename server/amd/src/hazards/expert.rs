//! gfx12's expert scheduling mode, which leaves two dependency counters to software.
//!
//! `va_vdst` counts vector instructions that have not written their result, and `vm_vsrc` memory instructions that
//! have not read their sources. Only instructions of one unit leave a counter in order, so each unit is a cause, and
//! its own clock counts that unit's younger instructions. A full counter ends the hazard.

use gpuasm_analysis::distances::NEVER;

use super::is::{self, Class};
use super::operands::{VGPR, reads, uses, writes};
use super::row::Needs::Counted;
use super::row::{Cause, Mode, Row, cause, reach, row};
use super::step::{VA_VDST, VM_VSRC};
use crate::chip::Family::{Gfx1200, Gfx1250};
use crate::counters::Counter::{Bvh, Ds, Load, Sample, Store};
use crate::table::{Form, Traits};

const fn result_of(unit: Class) -> Cause {
    Cause {
        mode: Mode::Expert,
        superseded_by: is::valu,
        counted_by: unit,
        waited_for: (is::wait, |it| it.depctr(VA_VDST)),
        reach: reach(NEVER, VA_VDST.max() as u8),
        ..cause(unit, writes(VGPR))
    }
}

/// Like LLVM, this takes a wait on any memory counter for as strong a wait on `vm_vsrc`.
const fn source_of(unit: Class) -> Cause {
    Cause {
        mode: Mode::Expert,
        counted_by: unit,
        waited_for: (is::wait, |it| it.depctr(VM_VSRC).min(it.count(&[Load, Store, Sample, Bvh, Ds]))),
        reach: reach(NEVER, VM_VSRC.max() as u8),
        ..cause(unit, reads(VGPR))
    }
}

static XDL: Cause = result_of(is_xdl);
static TRANS: Cause = result_of(is::trans);
static DOUBLE: Cause = result_of(is_double);
static PLAIN: Cause = result_of(|it| is::valu_but_trans(it) && !is_xdl(it) && !is_double(it));
static FLAT: Cause = source_of(is::flat);
static LDS: Cause = source_of(is::ds);
static BUFFER: Cause = source_of(|it| is::vmem(it) && !is::flat(it));

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    row("expert-va-vdst", Gfx1200..=Gfx1250, &[&PLAIN, &TRANS, &DOUBLE, &XDL], (is::memory_or_export, uses(VGPR)), Counted(VA_VDST)),
    row("expert-vm-vsrc", Gfx1200..=Gfx1250, &[&FLAT, &LDS, &BUFFER], (is::anything, writes(VGPR)), Counted(VM_VSRC)),
];

fn is_xdl(form: Form) -> bool {
    is::dot(form) || is::xdl_wmma(form)
}

fn is_double(form: Form) -> bool {
    is::has(form, Traits::DPMACC) && !is::trans(form)
}
