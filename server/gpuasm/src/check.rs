//! `gpuasm check`.

use gpuasm_analysis::Severity;
use gpuasm_disk::{disassemble, is_binary};
use gpuasm_ide::{Document, Unusable};

use crate::args::CheckArgs;
use crate::inputs::{Input, Inputs};
use crate::output::{self, FileReport};
use crate::{Outcome, VENDORS};

pub fn run(args: &CheckArgs) -> anyhow::Result<Outcome> {
    let inputs = Inputs::find(&args.input)?;
    let (reports, outcome) = output::successes(inputs.each(|input| check(&inputs, input, args)));
    let reports: Vec<FileReport> = reports.into_iter().flatten().collect();
    if reports.is_empty() && outcome == Outcome::Clean {
        anyhow::bail!("no GPU assembly was found there");
    }
    output::print(&reports, args.format, args.hints)?;
    Ok(outcome.max(verdict(&reports)))
}

pub fn verdict(reports: &[FileReport]) -> Outcome {
    let errors = reports.iter().flat_map(|report| &report.diagnostics).any(|it| it.severity == Severity::Error);
    if errors { Outcome::Errors } else { Outcome::Clean }
}

fn check(inputs: &Inputs, input: &Input, _args: &CheckArgs) -> anyhow::Result<Option<FileReport>> {
    let mut saved = input.read()?;
    if is_binary(&saved.0) {
        saved = disassemble(&saved.0)?;
    }
    let document = Document::new(VENDORS, saved.into_source(), inputs.options(input)?, false);
    match document.analysis() {
        Ok(analysis) => Ok(Some(FileReport::new(input.name(), analysis, analysis.idle_waits(0..u32::MAX)))),
        Err(Unusable::NotGpuAssembly) if !input.is_named => Ok(None),
        Err(unusable) => Err(unusable.clone().into()),
    }
}
