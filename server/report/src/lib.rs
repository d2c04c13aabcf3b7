//! Where a file's cycles go, as text, JSON or one HTML page. Lines count from 1 here.

mod charts;
mod figures;
mod html;
mod kernel;
mod listing;
mod text;

use gpuasm_analysis::{Kernel, Severity};
use gpuasm_ide::Analysis;
use gpuasm_ide::estimate::Estimator;
use serde::Serialize;

use kernel::KernelReport;
use listing::Notes;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    #[default]
    Text,
    Json,
    Html,
}

impl Format {
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub format: Format,
    /// Leaves the listing out of text and JSON.
    pub summary_only: bool,
    /// Only the kernels whose names contain this.
    pub kernel: &'a str,
}

impl Request<'_> {
    pub fn all(format: Format) -> Self {
        Self { format, summary_only: false, kernel: "" }
    }

    fn wants_listing(&self) -> bool {
        self.format == Format::Html || !self.summary_only
    }
}

/// One file. It serialises as the JSON format.
#[derive(Serialize)]
pub struct Report {
    path: String,
    isa: &'static str,
    /// The chip whose latencies were used.
    target: String,
    target_is_certain: bool,
    /// How many errors `check` finds. Time passes as if the missing waits were there.
    errors: usize,
    kernels: Vec<KernelReport>,
}

impl Report {
    pub fn new(path: String, analysis: Analysis, request: &Request) -> Self {
        let check = analysis.check();
        let (estimator, isa) = (Estimator::new(analysis, &check), analysis.target().isa);
        let notes = request.wants_listing().then(|| Notes::new(analysis));
        let is_wanted = |kernel: &&Kernel| check.kernel_name(kernel).unwrap_or_default().contains(request.kernel);
        let report = |kernel| KernelReport::new(estimator, kernel, notes.as_ref(), request.format);
        Self {
            path,
            isa: isa.name(),
            target: isa.chip_name(check.chip),
            target_is_certain: analysis.possible_chips().len() == 1,
            errors: analysis.findings().iter().filter(|finding| finding.severity == Severity::Error).count(),
            kernels: check.cfg.kernels.iter().filter(is_wanted).map(report).collect(),
        }
    }

    /// Adds the report on the next part of the same file.
    pub fn followed_by(mut self, next: Self) -> Self {
        self.errors += next.errors;
        self.kernels.extend(next.kernels);
        self
    }

    pub fn has_kernels(&self) -> bool {
        !self.kernels.is_empty()
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// What makes the figures less certain than usual.
    fn caveats(&self) -> Vec<String> {
        let guess = format!("The chip is not named; these figures are for {}.", self.target);
        let errors = format!(
            "The code has {} (see `gpuasm check`); time passes as if missing waits were there.",
            gpuasm_isa::counted(self.errors, "error")
        );
        [(!self.target_is_certain).then_some(guess), self.has_errors().then_some(errors)]
            .into_iter()
            .flatten()
            .collect()
    }
}

#[derive(Serialize)]
struct Files<'a> {
    files: &'a [Report],
}

/// The reports must have been made for this format.
pub fn render(reports: &[Report], format: Format) -> String {
    let files = Files { files: reports };
    match format {
        Format::Text => text::Text(reports).to_string(),
        Format::Json => serde_json::to_string(&files).expect("every key is a string") + "\n",
        Format::Html => html::page(&files),
    }
}
