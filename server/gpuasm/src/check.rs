//! `gpuasm check`.

use std::io::{Cursor, Read};

use anyhow::Context;
use gpuasm_analysis::Severity;
use gpuasm_disk::{Saved, disassemble, is_binary, read_bytes};
use gpuasm_ide::{Document, Unusable, advice};
use rayon::prelude::*;

use crate::args::CheckArgs;
use crate::inputs::{Input, Inputs};
use crate::output::{self, FileReport};
use crate::parts::{Part, Parts};
use crate::{Outcome, VENDORS};

/// A longer file is read as a stream, part by part.
const WHOLE_FILE_BYTES: u64 = 16 << 20;

pub fn run(args: &CheckArgs) -> anyhow::Result<Outcome> {
    let inputs = Inputs::find(&args.input)?;
    let (reports, outcome) = output::successes(inputs.each(|input| check(&inputs, input, args)));
    let reports: Vec<FileReport> = reports.into_iter().flatten().collect();
    if reports.is_empty() && outcome == Outcome::Clean && !args.input.skip_other {
        anyhow::bail!("no GPU assembly was found there");
    }
    output::print(&reports, args.format, args.hints)?;
    Ok(outcome.max(verdict(&reports)))
}

pub fn verdict(reports: &[FileReport]) -> Outcome {
    let errors = reports.iter().flat_map(|report| &report.diagnostics).any(|it| it.severity == Severity::Error);
    if errors { Outcome::Errors } else { Outcome::Clean }
}

fn check(inputs: &Inputs, input: &Input, args: &CheckArgs) -> anyhow::Result<Option<FileReport>> {
    let options = inputs.options(input)?;
    let check_text = |source, options| {
        let document = Document::new(VENDORS, source, options, false);
        let analysis = document.analysis().map_err(Unusable::clone)?;
        let advice = if args.hints { advice(analysis) } else { analysis.idle_waits(0..u32::MAX) };
        Ok(FileReport::new(input.name(), analysis, advice))
    };

    let (mut reader, size) = input.open()?;
    let head =
        read_bytes(reader.by_ref().take(WHOLE_FILE_BYTES), size.min(WHOLE_FILE_BYTES)).context("cannot read it")?;
    let report = if is_binary(&head) {
        check_text(disassemble(&read_bytes(head.chain(reader), size)?)?.into_source(), options)
    } else if (head.len() as u64) < WHOLE_FILE_BYTES {
        check_text(Saved(head).into_source(), options)
    } else {
        let check_part = |part: Part| {
            let mut options = options.clone();
            options.settings.line_offset = part.line_offset;
            (part.line_offset, check_text(part.source, options))
        };
        let parts = Parts::new(Cursor::new(head).chain(reader)).par_bridge().map(|part| part.map(check_part));
        let mut reports = parts.collect::<Result<Vec<_>, _>>().context("cannot read it")?;
        reports.sort_by_key(|(line_offset, _)| *line_offset);
        reports.into_iter().map(|(_, report)| report).reduce(join).unwrap_or(Err(Unusable::NotGpuAssembly))
    };
    match report {
        Err(Unusable::NotGpuAssembly) if !input.is_named => Ok(None),
        report => Ok(Some(report?)),
    }
}

fn join(first: Result<FileReport, Unusable>, next: Result<FileReport, Unusable>) -> Result<FileReport, Unusable> {
    Ok(first?.followed_by(next?))
}
