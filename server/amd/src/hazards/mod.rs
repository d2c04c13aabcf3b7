//! Pipeline hazards, on the distance engine. The table has no rows yet.

use gpuasm_analysis::InstrId;
use gpuasm_analysis::distances::{Armed, Model, Probe, Profile, Requirement, Shortfall};
use gpuasm_isa::rules::MISSING_WAIT;
use gpuasm_isa::{Change, Check, Finding};

use crate::machine::Amd;
use crate::spell::Plan;

impl Model for Amd<'_> {
    fn profile(&self, _: InstrId, _: u64, profile: &mut Profile) {
        profile.ticks[0] = 1;
    }

    fn requirement(&self, _: &Armed, _: InstrId, _: &Probe) -> Option<Requirement> {
        None
    }
}

pub fn word(_: &Amd, check: &Check, shortfall: &Shortfall) -> Finding {
    check.finding(&MISSING_WAIT, shortfall.at, "this instruction comes too soon")
}

pub fn title(_: &Amd, _: &Check, _: &Change) -> String {
    "Insert padding".into()
}

/// Plans the changes to one instruction that are about padding: `Pad`, `Trim` and `Serialise`.
pub fn spell(_: &mut Plan, _: &[Change]) {}
