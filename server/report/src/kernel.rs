//! One kernel's summary, loops and worst stalls.

use std::cmp::Reverse;

use gpuasm_analysis::loops::Loop;
use gpuasm_analysis::timing::{Stall, Trips};
use gpuasm_analysis::{InstrId, Kernel};
use gpuasm_ide::estimate::{Estimator, Pressure};
use serde::Serialize;

use crate::Format;
use crate::charts::Charts;
use crate::figures::{Figures, Registers};
use crate::listing::{Notes, Row, rows};

const WORST_STALLS: usize = 10;

#[derive(Serialize)]
pub struct KernelReport {
    /// Empty for code that has no name.
    pub name: String,
    pub line: u32,
    pub instructions: usize,
    #[serde(flatten)]
    pub figures: Figures,
    /// Up to the highest that the text names.
    pub allocated: Registers,
    /// Each comes after those around it.
    pub loops: Vec<LoopReport>,
    pub worst_stalls: Vec<WorstStall>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub listing: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    charts: Option<Charts>,
}

/// One trip in the steady state.
#[derive(Serialize)]
pub struct LoopReport {
    pub line: u32,
    pub label: Option<String>,
    /// How many loops are around it.
    pub depth: u32,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Serialize)]
pub struct WorstStall {
    pub line: u32,
    pub text: String,
    #[serde(flatten)]
    pub stall: StallReport,
}

#[derive(Serialize)]
pub struct StallReport {
    pub cycles: u32,
    cause: &'static str,
    /// `v[4:7], line 31`.
    pub subject: String,
    /// An index into the kernel's listing.
    producer: Option<InstrId>,
    pub every_trip: bool,
}

impl StallReport {
    pub fn new(estimator: Estimator, kernel: &Kernel, stall: &Stall) -> Self {
        Self {
            cycles: stall.cycles,
            cause: stall.cause,
            subject: estimator.subject(stall),
            producer: stall.producer.filter(|at| kernel.instrs.contains(at)).map(|at| at - kernel.instrs.start),
            every_trip: stall.trips != Trips::First,
        }
    }
}

impl KernelReport {
    /// It has a listing if it is given the notes for one.
    pub fn new(estimator: Estimator, kernel: &Kernel, notes: Option<&Notes>, format: Format) -> Self {
        let (check, estimate) = (estimator.check, estimator.kernel(kernel));
        let pressure = Pressure::new(check, kernel, &estimate.nest);
        let line_number = |line: u32| line + 1 + check.settings.line_offset;

        let loop_report = |(id, it): (usize, &Loop)| {
            let (label, line) = estimator.label(estimate.nest.nodes[it.nodes.start].instrs.start);
            let figures = Figures::new(&estimate.timing.loops[id], " a trip", &pressure.loops[id]);
            LoopReport { line: line_number(line), label: label.map(str::to_owned), depth: it.depth, figures }
        };
        let mut stalls: Vec<&Stall> = estimate.stalls().collect();
        stalls.sort_by_key(|stall| Reverse(stall.cycles));
        let worst = |stall: &&Stall| WorstStall {
            line: check.line_number(stall.at),
            text: check.text(stall.at).to_owned(),
            stall: StallReport::new(estimator, kernel, stall),
        };
        Self {
            name: check.kernel_name(kernel).unwrap_or_default().to_owned(),
            line: line_number(estimator.kernel_line(kernel)),
            instructions: kernel.instrs.len(),
            figures: Figures::new(&estimate.timing.whole, "", &pressure.peak),
            allocated: (&pressure.allocated).into(),
            loops: estimate.nest.loops.iter().enumerate().map(loop_report).collect(),
            worst_stalls: stalls.iter().take(WORST_STALLS).map(worst).collect(),
            listing: notes.map(|notes| rows(estimator, kernel, &estimate, notes)).unwrap_or_default(),
            charts: (format == Format::Html).then(|| Charts::new(estimator, kernel, &estimate, pressure)),
        }
    }

    pub fn title(&self) -> &str {
        if self.name.is_empty() { "(unnamed)" } else { &self.name }
    }
}
