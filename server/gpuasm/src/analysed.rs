//! Reads and analyses one input, be it text, a binary or a huge dump.

use std::io::{Cursor, Read};

use anyhow::{Context, ensure};
use gpuasm_disk::{Saved, disassemble, is_binary, read_bytes};
use gpuasm_ide::{Analysis, Document, Options, Unusable};
use gpuasm_syntax::Source;
use rayon::prelude::*;

use crate::VENDORS;
use crate::inputs::{Input, Inputs};
use crate::parts::{Part, Parts};

/// A longer file is read as a stream, part by part.
const WHOLE_FILE_BYTES: u64 = 16 << 20;
/// Enough to tell a binary from text.
const SIGNATURE_BYTES: u64 = 4096;

/// What `summarise` makes of each part, joined in order; `None` for a file that is passed over.
pub fn analysed<T: Send>(
    inputs: &Inputs,
    input: &Input,
    summarise: impl Fn(Analysis) -> T + Sync,
    join: impl Fn(T, T) -> T,
) -> anyhow::Result<Option<T>> {
    let mut options = inputs.options(input)?;
    let check_text = |source, options| {
        let document = Document::new(VENDORS, source, options, false);
        document.analysis().map(&summarise).map_err(Unusable::clone)
    };

    let (mut reader, size) = input.open()?;
    // A pipe has no size, so it is read until it turns out to be long.
    let wanted = if size < WHOLE_FILE_BYTES { WHOLE_FILE_BYTES } else { SIGNATURE_BYTES };
    let head = read_bytes(reader.by_ref().take(wanted), size.min(wanted)).context("cannot read it")?;
    let report = if is_binary(&head) {
        check_text(disassemble(&read_bytes(head.chain(reader), size)?)?.into_source(), options)
    } else if (head.len() as u64) < wanted {
        check_text(Saved(head).into_source(), options)
    } else {
        let mut parts = Parts::new(Cursor::new(head).chain(reader));
        let mut reports = each_part(&mut parts, &options, &check_text)?;
        if let Some(target) = parts.late_target().filter(|_| options.target.is_none()) {
            ensure!(size > 0, "a pipe this long needs its target comment at the top, or --target {target}");
            options.target = Some(target.to_owned());
            reports = each_part(&mut Parts::new(input.open()?.0), &options, &check_text)?;
        }
        reports.into_iter().reduce(|first, next| Ok(join(first?, next?))).unwrap_or(Err(Unusable::NotGpuAssembly))
    };
    match report {
        Err(Unusable::NotGpuAssembly) if !input.is_named => Ok(None),
        report => Ok(Some(report?)),
    }
}

/// Checks them in parallel, and returns the results in order.
fn each_part<T: Send>(
    parts: &mut Parts<impl Read + Send>,
    options: &Options,
    check_text: &(impl Fn(Source, Options) -> T + Sync),
) -> anyhow::Result<Vec<T>> {
    let check_part = |part: Part| {
        let mut options = options.clone();
        options.settings.line_offset = part.line_offset;
        (part.line_offset, check_text(part.source, options))
    };
    let first = parts.next();
    // One kernel is not worth starting threads for.
    let results: Result<Vec<_>, _> = match parts.has_ended() {
        true => first.into_iter().map(|part| part.map(check_part)).collect(),
        false => first.into_iter().chain(parts).par_bridge().map(|part| part.map(check_part)).collect(),
    };
    let mut results = results.context("cannot read it")?;
    results.sort_by_key(|(line_offset, _)| *line_offset);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
