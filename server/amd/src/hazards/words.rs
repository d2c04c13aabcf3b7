//! Messages, titles and hover text.

use gpuasm_analysis::InstrId;
use gpuasm_analysis::distances::{Armed, Model, NEVER, Profile, Shortfall};
use gpuasm_isa::{Change, Check, Finding};

use super::cure::Cure;
use super::index::Index;
use super::row::{Needs, Pair, Row, STATES};
use super::row_of;
use super::step::{NO_OPERAND, Step};
use crate::machine::Amd;
use crate::rules::{PIPELINE_HAZARD, WAIT_STATES};
use crate::{registers, timing};

pub fn word(amd: &Amd, check: &Check, shortfall: &Shortfall) -> Finding {
    let Shortfall { at, armed, trip, requirement } = *shortfall;
    let (row, chip) = (row_of(requirement), amd.chip_at(at));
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
        distance => (&WAIT_STATES, amount(shortfall.present(), requirement.clock.into()), distance.to_string()),
    };
    let (chip, name) = (chip.name(), row.name);
    let message = format!("{subject} {gap} after {cause} on line {line}{earlier}; {chip} needs {needed} ({name})");
    let mut finding = check.finding(rule, at, message);
    finding.severity = row.severity.unwrap_or(rule.severity);
    finding.span = second.map_or(finding.span, |access| check.access_span(at, access));
    finding
}

fn amount(count: u8, clock: usize) -> String {
    let unit = if clock == STATES { "wait state" } else { "vector instruction" };
    gpuasm_isa::counted(count, unit)
}

/// For the hover: what each operand of an instruction sets up, with the distances that it alone decides.
pub fn describe(amd: &Amd, at: InstrId) -> Vec<String> {
    let Some(step) = Step::new(amd, at, NO_OPERAND) else { return Vec::new() };
    let (index, mut profile) = (Index::of(step.family()), Profile::default());
    amd.profile(at, 0, &mut profile);
    let operand = |arms: &[Armed]| {
        let first = Step { operand: arms[0].operand, ..step };
        let rows = arms.iter().flat_map(|armed| &index.kinds[usize::from(armed.kind)].rows).map(|&(_, row)| row);
        let rows = rows.filter(|row| row.severity.is_some() && first.access().is_none_or(|it| row.operands.meets(it)));
        let alone = Pair { first, second: first, elapsed: [0; 4] };
        let entry = |row: &Row| match (row.needs, row.needs.distance(Some(&alone))) {
            (Needs::StatesFor(_), _) | (_, NEVER) => Some(format!("`{}`", row.name)),
            (_, 0) => None,
            (needs, distance) => Some(format!("`{}` ({})", row.name, amount(distance, needs.clock()))),
        };
        let entries: Vec<String> = rows.filter_map(entry).collect();
        let subject = first.access().map_or("It".into(), |access| {
            let verb = if access.write { "Writing" } else { "Reading" };
            format!("{verb} {}", registers::name(access.regs, step.instr.chip()))
        });
        (!entries.is_empty()).then(|| format!("{subject} sets up {}.", entries.join(", ")))
    };
    let passes = timing::passes(step.instr).map(|passes| format!("It takes {passes} passes."));
    passes
        .into_iter()
        .chain(profile.arms.chunk_by(|one, next| one.operand == next.operand).filter_map(operand))
        .collect()
}

pub fn title(amd: &Amd, _: &Check, change: &Change) -> String {
    match change {
        Change::Pad(shortfall) => format!("Add {}", Cure::of(amd, &[shortfall]).name()),
        _ => "Remove the spare wait states".into(),
    }
}
