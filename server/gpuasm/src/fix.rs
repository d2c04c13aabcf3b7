//! `gpuasm fix`.

use std::io::Write;

use anyhow::{Context, ensure};
use gpuasm_analysis::Severity;
use gpuasm_disk::{is_binary, write_atomically};
use gpuasm_ide::rewrite::rewrite;
use gpuasm_ide::{Document, Unusable};
use gpuasm_isa::counted;

use crate::args::FixArgs;
use crate::inputs::{Input, Inputs};
use crate::output::{self, FileReport};
use crate::{Outcome, VENDORS, check};

struct Fixed {
    /// A diff, or the text from standard input.
    printed: Vec<u8>,
    edits: usize,
    remaining: FileReport,
}

pub fn run(args: &FixArgs) -> anyhow::Result<Outcome> {
    let inputs = Inputs::find(&args.input)?;
    let (fixed, outcome) = output::successes(inputs.each(|input| fix(&inputs, input, args)));
    let (mut remaining, mut edits, mut files) = (Vec::new(), 0, 0);
    for file in fixed.into_iter().flatten() {
        output::stdout().write_all(&file.printed)?;
        (edits, files) = (edits + file.edits, files + usize::from(file.edits > 0));
        remaining.push(file.remaining);
    }
    if remaining.is_empty() {
        return inputs.found_nothing(outcome);
    }
    let mut log = output::stderr();
    output::text::alarms(&mut log, &remaining)?;
    let verb = if args.diff { "Would make" } else { "Made" };
    let (edits, files) = (counted(edits, "change"), counted(files, "file"));
    writeln!(log, "{verb} {edits} in {files}; {} left.", output::text::alarm_counts(&remaining))?;
    Ok(outcome.max(check::verdict(&remaining)))
}

fn fix(inputs: &Inputs, input: &Input, args: &FixArgs) -> anyhow::Result<Option<Fixed>> {
    let saved = input.read()?;
    ensure!(!is_binary(&saved.0), "a binary cannot be fixed; fix its source or its listing");
    let original = saved.clone().into_source();
    let mut document = Document::new(VENDORS, original.clone(), inputs.options(input)?, false);
    if !input.is_named && matches!(document.analysis(), Err(Unusable::NotGpuAssembly)) {
        return Ok(None);
    }
    let edits = rewrite(&mut document, args.mode(), 0..u32::MAX).map_err(anyhow::Error::msg)?;
    let remaining =
        FileReport::new(input.name(), document.analysis().map_err(Clone::clone)?, Vec::new(), Severity::is_alarm);

    let mut printed = Vec::new();
    if args.diff {
        output::diff::print(&mut printed, &input.name(), [original.text(), document.source().text()], &edits)?;
    } else if input.is_stdin() {
        printed = saved.edited(original.text(), &edits)?;
    } else if !edits.is_empty() {
        let bytes = saved.edited(original.text(), &edits)?;
        write_atomically(&input.path, &bytes).context("cannot write it, so it is as it was")?;
    }
    Ok(Some(Fixed { printed, edits: edits.len(), remaining }))
}
