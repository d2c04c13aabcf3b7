//! `gpuasm check`.

use gpuasm_analysis::Severity;
use gpuasm_ide::{Analysis, advice};

use crate::Outcome;
use crate::analysed::analysed;
use crate::args::{CheckArgs, Format};
use crate::inputs::{Input, Inputs};
use crate::output::{self, FileReport};

pub fn run(args: &CheckArgs) -> anyhow::Result<Outcome> {
    let inputs = Inputs::find(&args.input)?;
    let (reports, outcome) = output::successes(inputs.each(|input| check(&inputs, input, args)));
    let reports: Vec<FileReport> = reports.into_iter().flatten().collect();
    if reports.is_empty() {
        inputs.found_nothing(outcome)?;
    }
    output::print(&reports, args.format, args.hints)?;
    Ok(outcome.max(verdict(&reports)))
}

pub fn verdict(reports: &[FileReport]) -> Outcome {
    let errors = reports.iter().flat_map(|report| &report.diagnostics).any(|it| it.severity == Severity::Error);
    if errors { Outcome::Errors } else { Outcome::Clean }
}

fn check(inputs: &Inputs, input: &Input, args: &CheckArgs) -> anyhow::Result<Option<FileReport>> {
    let report = |analysis: Analysis| {
        let advice = if args.hints { advice(analysis) } else { analysis.idle_waits(0..u32::MAX) };
        let quoted = |severity| matches!(args.format, Format::Text) && output::is_shown(severity, args.hints);
        FileReport::new(input.name(), analysis, advice, quoted)
    };
    analysed(inputs, input, report, FileReport::followed_by)
}
