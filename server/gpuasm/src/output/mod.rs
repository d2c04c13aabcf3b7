//! Prints findings, in each format.

pub mod diff;
mod github;
mod report;
mod sarif;
mod stream;
pub mod text;

use std::io::{BufWriter, Write};

use gpuasm_analysis::Severity;

pub use report::FileReport;
pub use stream::{stderr, stdout};

use crate::Outcome;
use crate::args::Format;

pub fn print(reports: &[FileReport], format: Format, hints: bool) -> anyhow::Result<()> {
    #[derive(serde::Serialize)]
    struct Json<'a> {
        files: &'a [FileReport],
    }

    let mut out = BufWriter::new(stdout());
    let shown = |report: &report::Diagnostic| is_shown(report.severity, hints);
    match format {
        Format::Text => text::print(&mut out, reports, shown)?,
        Format::Github => github::print(&mut out, reports, shown)?,
        Format::Sarif => writeln!(out, "{}", serde_json::to_string_pretty(&sarif::log(reports, shown))?)?,
        Format::Json => writeln!(out, "{}", serde_json::to_string(&Json { files: reports })?)?,
    }
    Ok(out.flush()?)
}

pub fn is_shown(severity: Severity, hints: bool) -> bool {
    hints || severity != Severity::Hint
}

pub fn complain(error: &anyhow::Error) {
    // There is nowhere left to report a failure to report.
    let _ = writeln!(stderr(), "gpuasm: {}", text::printable(&format!("{error:#}")));
}

/// Reports the failures and keeps the rest, so that one bad file does not hide the others' results.
pub fn successes<T>(results: Vec<anyhow::Result<T>>) -> (Vec<T>, Outcome) {
    let total = results.len();
    let kept: Vec<T> = results.into_iter().filter_map(|result| result.inspect_err(complain).ok()).collect();
    let outcome = if kept.len() == total { Outcome::Clean } else { Outcome::Failed };
    (kept, outcome)
}
