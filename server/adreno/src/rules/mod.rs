//! Adreno's own rules, and the repairs that they ask for.

mod aliases;
mod arms;
mod barriers;
mod divergence;
mod helpers;
mod predication;
mod rejoins;
mod relative;
mod releases;
mod varyings;

use gpuasm_analysis::InstrId;
use gpuasm_analysis::dataflow::Solutions;
use gpuasm_isa::{Change, Check, Finding};
use strum::VariantArray;

pub(crate) use rejoins::Rejoins;

use crate::view::View;

gpuasm_analysis::rules! {
    MISSING_DELAY = "missing-delay", Error;
    EARLY_EI = "early-ei", Error;
    SKIPPED_EI = "skipped-ei", Error;
    MISSING_EI = "missing-ei", Error;
    MISSING_JP = "missing-jp", Error;
    EARLY_EQ = "early-eq", Error;
    SPLIT_ALIAS_RUN = "split-alias-run", Warning;
    IGNORED_FLAG = "ignored-flag", Warning;
    BARRIER_FLAGS = "barrier-flags", Info;
    PREDICATION_NOPS = "predication-nops", Info;
    MISSING_UL = "missing-ul", Hint;
}

/// The kinds of `Change::Own`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(crate) enum Repair {
    /// Put the shader's only `(ei)` where it belongs.
    PlaceEi,
    /// Take `(eq)` from the instruction that is the value, and put it before this one.
    MoveEq,
    AddJp,
    AddUl,
    /// Insert as many instructions as the value says.
    Align,
    /// Add as many cycles of nops as the value says, at the start of the instruction's block.
    AddNops,
}

impl Repair {
    pub fn of(kind: u16) -> Self {
        Self::VARIANTS[usize::from(kind)]
    }

    pub fn change(self, at: InstrId, value: u32) -> Vec<Change> {
        vec![Change::Own { at, kind: self as u16, value }]
    }
}

pub(crate) fn run(view: &View, check: &Check, solutions: &mut Solutions, findings: &mut Vec<Finding>) {
    let rejoins = Rejoins::find(view, solutions);
    rejoins.report(view, findings);
    arms::report(view, check, &rejoins, findings);
    let late_uses = releases::late_uses(view, solutions);
    varyings::report(view, &rejoins, &late_uses, findings);
    helpers::report(view, &late_uses, findings);
    relative::report(view, findings);
    aliases::report(view, findings);
    barriers::report(view, findings);
    predication::report(view, findings);
}
