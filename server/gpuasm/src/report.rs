//! `gpuasm report`.

use std::io::{BufWriter, Write};

use anyhow::ensure;
use gpuasm_ide::Analysis;
use gpuasm_report::{Format, Report, Request, render};

use crate::analysed::analysed;
use crate::args::ReportArgs;
use crate::inputs::{Input, Inputs};
use crate::{Outcome, output};

pub fn run(args: &ReportArgs) -> anyhow::Result<Outcome> {
    let inputs = Inputs::find(&args.input)?;
    let kernel = args.kernel.as_deref().unwrap_or_default();
    let request = Request { format: args.format, summary_only: args.summary, kernel };
    let report = |input: &Input| {
        analysed(&inputs, input, |it: Analysis| Report::new(input.name(), it, &request), Report::followed_by)
    };
    let (reports, outcome) = output::successes(inputs.each(report));
    let mut reports: Vec<Report> = reports.into_iter().flatten().collect();
    if reports.is_empty() {
        return inputs.found_nothing(outcome);
    }
    if !kernel.is_empty() {
        reports.retain(Report::has_kernels);
        ensure!(!reports.is_empty(), "no kernel has `{kernel}` in its name; --summary lists the kernels");
    }

    let (rendered, mut out) = (render(&reports, args.format), BufWriter::new(output::stdout()));
    match args.format {
        Format::Text => rendered.lines().try_for_each(|line| writeln!(out, "{}", output::text::printable(line)))?,
        Format::Json | Format::Html => out.write_all(rendered.as_bytes())?,
    }
    out.flush()?;
    Ok(outcome.max(if reports.iter().any(Report::has_errors) { Outcome::Errors } else { Outcome::Clean }))
}
