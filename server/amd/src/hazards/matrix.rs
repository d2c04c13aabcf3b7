//! The wait states around MFMA, SMFMAC, DOT and the accumulator moves, on gfx908 to gfx950.

use super::gcn::{VALU_EXEC, VALU_VECTOR};
use super::is;
use super::operands::{AGPR, EXEC, VECTOR, VGPR, WHOLE, reads, writes};
use super::row::Needs::{States, StatesAfter, StatesFor};
use super::row::{Cause, Pair, Row, cause, row};
use super::step::Step;
use crate::chip::Family::{self, Gfx90a, Gfx908, Gfx942, Gfx950};
use crate::table::Role::Src2;
use crate::table::{Form, Op, Traits};
use crate::timing;

static MFMA_RESULT: Cause = Cause {
    superseded_by: is::mfma,
    lasts: Some(|it| Mfma::of(it).until_settled().max(Mfma::of(it).until_stored())),
    ..cause(is::mfma, writes(VECTOR))
};
/// Where C is the result too, the result's own hazard is the longer one.
static MFMA_C: Cause = Cause {
    only: Some(|it| it.all(writes(VECTOR)).next() != Some(it.regs())),
    superseded_by: is::mfma,
    lasts: Some(|it| Mfma::of(it).until_c_is_read()),
    ..cause(is::mfma, reads(VECTOR).only(&[Src2]))
};
static DGEMM: Cause = cause(is::dgemm, WHOLE);
/// A DGEMM in between keeps gfx90a from adding by itself the wait states that a memory read needs.
static VALU_BEFORE_DGEMM: Cause = Cause { counted_by: is::dgemm, ..cause(is::valu_but_mfma, writes(VECTOR)) };
static DOT_RESULT: Cause = Cause { superseded_by: is::dot, ..cause(is::dot, writes(VGPR)) };

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    row("valu-vgpr-mfma", Gfx908..=Gfx908, &[&VALU_VECTOR], (feeds_accumulators, reads(VGPR)), States(2)),
    row("valu-vgpr-mfma", Gfx90a..=Gfx950, &[&VALU_VECTOR], (is::mfma, reads(VECTOR)), States(2))
        .when(|pair| !is::dot(pair.first.form())),
    row("valu-exec-mfma", Gfx908..=Gfx908, &[&VALU_EXEC], (feeds_accumulators, reads(EXEC)), States(4)),
    row("valu-exec-mfma", Gfx90a..=Gfx950, &[&VALU_EXEC], (is::mfma, reads(EXEC)), States(4)),

    row("mfma-result-read", Gfx908..=Gfx950, &[&MFMA_RESULT], (is::valu_but_mfma, reads(VECTOR)), StatesAfter(|it| Mfma::of(it).until_settled())),
    row("mfma-result-memory", Gfx90a..=Gfx950, &[&MFMA_RESULT], (is::memory_or_export, reads(VECTOR)), StatesAfter(|it| Mfma::of(it).until_stored())),
    row("mfma-result-overwrite", Gfx908..=Gfx950, &[&MFMA_RESULT], (uses_vectors, writes(VECTOR)), StatesAfter(|it| Mfma::of(it).until_written())),
    row("mfma-result-as-ab", Gfx908..=Gfx950, &[&MFMA_RESULT], (is::mfma, reads(VECTOR).but(&[Src2])), StatesAfter(as_a_or_b)),
    row("mfma-result-as-c", Gfx908..=Gfx950, &[&MFMA_RESULT], (is::mfma, reads(VECTOR).only(&[Src2])), StatesFor(as_c)),
    row("sgemm-result-as-xdl-c", Gfx942..=Gfx950, &[&MFMA_RESULT], (is::mfma, reads(VECTOR).only(&[Src2])), StatesAfter(|it| Mfma::of(it).passes))
        .when(feeds_xdl_from_sgemm).disputed(),
    row("mfma-c-overwrite", Gfx908..=Gfx950, &[&MFMA_C], (uses_vectors, writes(VECTOR)), StatesAfter(|it| Mfma::of(it).until_c_is_read())),

    row("accvgpr-write-as-c", Gfx908..=Gfx908, &[&VALU_VECTOR], (is::mfma, reads(AGPR).only(&[Src2])), States(1)),
    row("accvgpr-write-read", Gfx908..=Gfx908, &[&VALU_VECTOR], (is::valu, reads(AGPR).but(&[Src2])), States(3)),
    row("accvgpr-write-overwrite", Gfx908..=Gfx908, &[&VALU_VECTOR], (is::accvgpr_write, writes(AGPR)), States(3)).disputed(),
    row("accvgpr-read-memory", Gfx908..=Gfx908, &[&VALU_VECTOR], (is::memory, reads(VGPR)), States(2))
        .when(|pair| is::accvgpr_read(pair.first.form())),
    row("valu-accvgpr-memory", Gfx908..=Gfx908, &[&VALU_VECTOR], (is::memory, reads(VGPR)), States(2))
        .when(|pair| pair.counted() > 0 && !is::accvgpr_read(pair.first.form())),

    row("valu-dgemm-memory", Gfx90a..=Gfx90a, &[&VALU_BEFORE_DGEMM], (is::memory, reads(VECTOR)), States(2)).when(|pair| pair.counted() > 0),
    row("dgemm-fma-f64", Gfx90a..=Gfx950, &[&DGEMM], (|it| matches!(it.op(), Op::V_FMA_F64 | Op::V_FMAC_F64), WHOLE), States(2)),
    row("dot-result-read", Gfx90a..=Gfx950, &[&DOT_RESULT], (uses_vectors, reads(VGPR)), States(3))
        .when(|pair| pair.first.op() != pair.second.op() || pair.second.role() != Src2),
    row("dot-result-mfma", Gfx90a..=Gfx950, &[&DOT_RESULT], (is::mfma, reads(VGPR)), States(3)).disputed(),
    row("dot-result-overwrite", Gfx90a..=Gfx950, &[&DOT_RESULT], (uses_vectors, writes(VGPR)), States(3))
        .when(|pair| pair.first.op() != pair.second.op()),
];

fn feeds_accumulators(form: Form) -> bool {
    is::mfma(form) || is::accvgpr_write(form)
}

/// All that reads or writes vector registers outside the matrix unit.
fn uses_vectors(form: Form) -> bool {
    is::valu_but_mfma(form) || is::memory_or_export(form)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    /// Inputs narrower than f32; before gfx942, f32 too.
    Xdl,
    Single,
    Double4x4,
    Double16x16,
}

#[derive(Clone, Copy)]
struct Mfma {
    family: Family,
    unit: Unit,
    passes: u8,
}

impl Mfma {
    fn of(step: &Step) -> Self {
        let (instr, family) = (step.instr, step.family());
        let passes = timing::passes(instr).unwrap_or(16);
        let unit = match instr.is(Traits::DGEMM) {
            true if passes == 4 => Unit::Double4x4,
            true => Unit::Double16x16,
            false if family < Gfx942 || instr.is(Traits::XDL) => Unit::Xdl,
            false => Unit::Single,
        };
        Self { family, unit, passes }
    }

    fn is_double(self) -> bool {
        matches!(self.unit, Unit::Double4x4 | Unit::Double16x16)
    }

    /// Until a vector instruction may read the result.
    fn until_settled(self) -> u8 {
        match (self.unit, self.family) {
            (Unit::Double4x4, _) => 6,
            (Unit::Double16x16, Gfx950) => 19,
            (Unit::Double16x16, _) => 11,
            (Unit::Single, _) | (_, Gfx908) => self.passes + 2,
            (Unit::Xdl, Gfx950) if self.passes > 2 => self.passes + 4,
            (Unit::Xdl, _) => self.passes + 3,
        }
    }

    /// Until a memory instruction or an export may read it.
    fn until_stored(self) -> u8 {
        match self.unit {
            Unit::Double4x4 => 9,
            Unit::Double16x16 => 18,
            _ => self.until_settled(),
        }
    }

    /// Until something else may write its registers.
    fn until_written(self) -> u8 {
        match (self.unit, self.family) {
            (_, Gfx908) => self.passes - 1,
            (Unit::Double16x16, _) => 11,
            _ => self.until_settled(),
        }
    }

    fn until_c_is_read(self) -> u8 {
        match (self.unit, self.family) {
            (_, Gfx908) => self.passes.saturating_sub(3),
            (Unit::Xdl, _) => self.passes - 1,
            _ => 0,
        }
    }
}

fn as_a_or_b(mfma: &Step) -> u8 {
    let first = Mfma::of(mfma);
    if first.family == Gfx908 { 4 } else { first.until_settled() }
}

/// AMD's CDNA3 manual asks for padding here, and LLVM adds none.
fn feeds_xdl_from_sgemm(pair: &Pair) -> bool {
    let units = (Mfma::of(&pair.first).unit, Mfma::of(&pair.second).unit);
    units == (Unit::Single, Unit::Xdl) && pair.first.regs() != pair.second.regs()
}

fn as_c(pair: &Pair) -> u8 {
    let (first, second) = (Mfma::of(&pair.first), Mfma::of(&pair.second));
    let Mfma { family, passes, .. } = first;
    if pair.first.regs() == pair.second.regs() {
        return match (first.unit, second.unit) {
            (Unit::Double4x4, Unit::Double4x4) => 4,
            _ if passes == 2 && family >= Gfx942 => 2,
            _ => 0,
        };
    }
    match (first.unit, second.unit, family) {
        (_, _, Gfx908) => 2,
        (Unit::Xdl, _, Gfx90a) => passes + u8::from(second.is_double()),
        (Unit::Xdl, Unit::Xdl, Gfx950) => passes + 2,
        (Unit::Xdl, _, Gfx950) if passes > 2 => passes + 2,
        (Unit::Xdl, _, _) => passes + 1,
        (_, Unit::Xdl, _) => 0,
        (Unit::Single, _, _) => passes,
        (Unit::Double4x4, _, _) => 4,
        (Unit::Double16x16, _, Gfx950) => 17,
        (Unit::Double16x16, _, _) => 9,
    }
}
