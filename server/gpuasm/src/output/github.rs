//! Findings as GitHub Actions workflow commands.

use std::io::{self, Write};

use gpuasm_analysis::Severity;

use super::report::{Diagnostic, FileReport, Place, diagnostics};

pub fn print(out: &mut impl Write, reports: &[FileReport], shown: impl Fn(&Diagnostic) -> bool) -> io::Result<()> {
    for (report, diagnostic) in diagnostics(reports).filter(|(_, it)| shown(it)) {
        let command = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info | Severity::Hint => "notice",
        };
        let related = diagnostic.related.iter().map(|it| format!("\n{}:{}: {}", it.path, it.place.line, it.message));
        let message = data(&related.fold(diagnostic.message.clone(), |message, line| message + &line));
        let (file, code) = (property(report.path.trim_start_matches("./")), diagnostic.code);
        let Place { line, column, end_line, end_column, .. } = diagnostic.place;
        let place = format!("file={file},line={line},col={column},endLine={end_line},endColumn={end_column}");
        writeln!(out, "::{command} {place},title=gpuasm ({code})::{message}")?;
    }
    Ok(())
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
