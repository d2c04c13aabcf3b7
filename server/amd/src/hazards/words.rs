//! Messages and titles.

use gpuasm_analysis::distances::{NEVER, Shortfall};
use gpuasm_isa::{Change, Check, Finding};

use super::cure::Cure;
use super::index::Index;
use super::row::STATES;
use super::row_of;
use crate::machine::Amd;
use crate::registers;
use crate::rules::{PIPELINE_HAZARD, WAIT_STATES};

pub fn word(amd: &Amd, check: &Check, shortfall: &Shortfall) -> Finding {
    let Shortfall { at, armed, trip, requirement } = *shortfall;
    let (row, chip) = (row_of(shortfall), amd.chip_at(at));
    let mnemonic = |at| amd.text(at).split_whitespace().next().unwrap_or_default();
    let access = |at, operand: u8| amd.accesses(at).get(usize::from(operand));
    let (first, second) = (access(armed.producer, armed.operand), access(at, trip.operand));

    let register = registers::name(shortfall.regs(), chip);
    let subject = match second {
        Some(access) => format!("{register} is {}", if access.write { "overwritten" } else { "read" }),
        None => format!("{} comes", mnemonic(at)),
    };
    let mut cause = mnemonic(armed.producer).to_owned();
    if let Some(access) = first {
        let object = if second.is_some() { "it" } else { &register };
        cause = format!("{cause} {} {object}", if access.write { "writes" } else { "reads" });
    }
    let line = check.line_name(armed.producer);
    let earlier = Index::of(chip.family()).kinds[usize::from(armed.kind)].cause.primed_by;
    let earlier = earlier.map(|step| format!(", and {step}")).unwrap_or_default();

    let (rule, gap, needed) = match requirement.distance {
        NEVER => (&PIPELINE_HAZARD, "too soon".into(), Cure::of(amd, &[shortfall]).name()),
        distance => {
            let unit = if usize::from(requirement.clock) == STATES { "wait state" } else { "vector instruction" };
            let present = shortfall.present();
            (&WAIT_STATES, format!("{present} {unit}{}", if present == 1 { "" } else { "s" }), distance.to_string())
        }
    };
    let (chip, name) = (chip.name(), row.name);
    let message = format!("{subject} {gap} after {cause} on line {line}{earlier}; {chip} needs {needed} ({name})");
    let mut finding = check.finding(rule, at, message);
    finding.severity = row.severity.unwrap_or(rule.severity);
    finding.span = second.map_or(finding.span, |access| check.access_span(at, access));
    finding
}

pub fn title(amd: &Amd, _: &Check, change: &Change) -> String {
    match change {
        Change::Pad(shortfall) => format!("Add {}", Cure::of(amd, &[shortfall]).name()),
        _ => "Remove the spare wait states".into(),
    }
}
