//! The listing: one row for each instruction, after macro expansion.

use gpuasm_analysis::timing::Model;
use gpuasm_analysis::{InstrId, Kernel};
use gpuasm_ide::Analysis;
use gpuasm_ide::estimate::{Estimate, Estimator};
use gpuasm_ide::features::hints::hints;
use gpuasm_isa::HintKind;
use serde::Serialize;

use crate::kernel::StallReport;

#[derive(Serialize)]
pub struct Row {
    pub line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub text: String,
    unit: &'static str,
    /// Cycles until the next instruction may issue.
    issue: u16,
    /// How many of those are nops or stall counts.
    #[serde(skip_serializing_if = "is_zero")]
    pub padding: u16,
    latency: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stall: Option<StallReport>,
    /// The producers that its waits retire, as indices into the listing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    retires: Vec<InstrId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
}

fn is_zero(cycles: &u16) -> bool {
    *cycles == 0
}

#[derive(Clone, Serialize)]
pub struct Note {
    /// `control`, `needs`, `waits`, `error` or `warning`.
    pub kind: &'static str,
    pub text: String,
}

/// What the editor would show beside each line, sorted by line.
pub struct Notes(Vec<(u32, Note)>);

impl Notes {
    pub fn new(analysis: Analysis) -> Self {
        let name = |kind| match kind {
            HintKind::Control => Some("control"),
            HintKind::Needs => Some("needs"),
            HintKind::Waits => Some("waits"),
            _ => None,
        };
        let alarms: Vec<_> = analysis.findings().iter().filter(|finding| finding.severity.is_alarm()).collect();
        let has_alarm = |line| alarms.binary_search_by_key(&line, |alarm| alarm.span.line).is_ok();
        let hints = hints(analysis, 0..u32::MAX, |kind| name(kind).is_some()).into_iter();
        // An alarm's message says what is needed.
        let hints = hints.filter(|hint| hint.kind != HintKind::Needs || !has_alarm(hint.line));
        let hints = hints.filter_map(|hint| Some((hint.line, Note { kind: name(hint.kind)?, text: hint.label })));
        let alarms =
            alarms.iter().map(|it| (it.span.line, Note { kind: it.severity.name(), text: it.message.clone() }));
        let mut notes: Vec<_> = hints.chain(alarms).collect();
        notes.sort_by_key(|(line, _)| *line);
        Self(notes)
    }

    fn on(&self, line: u32) -> Vec<Note> {
        let rest = &self.0[self.0.partition_point(|(at, _)| *at < line)..];
        rest.iter().take_while(|(at, _)| *at == line).map(|(_, note)| note.clone()).collect()
    }
}

pub fn rows(estimator: Estimator, kernel: &Kernel, estimate: &Estimate, notes: &Notes) -> Vec<Row> {
    let (check, first) = (estimator.check, kernel.instrs.start);
    let line = |at: InstrId| check.program[at].origin.line;
    let row = |at: InstrId| {
        let cost = estimator.cost(at);
        Row {
            line: check.line_number(at),
            label: estimator.label(at).0.map(str::to_owned),
            text: check.text(at).to_owned(),
            unit: cost.unit,
            issue: cost.issue,
            padding: cost.padding,
            latency: cost.latency,
            stall: None,
            retires: Vec::new(),
            notes: if at == first || line(at - 1) != line(at) { notes.on(line(at)) } else { Vec::new() },
        }
    };
    let mut rows: Vec<Row> = kernel.instrs.clone().map(row).collect();
    for stall in estimate.stalls() {
        rows[(stall.at - first) as usize].stall = Some(StallReport::new(estimator, kernel, stall));
    }
    check.each_in_flight(kernel.instrs.clone(), |at, in_flight| {
        let retires = &mut rows[(at - first) as usize].retires;
        for wait in check.program.waits(&check.program[at]) {
            let retired = in_flight.iter().filter(|it| it.cover.by(wait) && kernel.instrs.contains(&it.producer));
            retires.extend(retired.map(|pending| pending.producer - first));
        }
        retires.sort_unstable();
        retires.dedup();
    });
    rows
}
