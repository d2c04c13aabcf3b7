//! Findings for a terminal, with source snippets.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use gpuasm_analysis::Severity;
use gpuasm_isa::counted;

use super::report::{Diagnostic, FileReport, Place, diagnostics};

pub fn print(out: &mut impl Write, reports: &[FileReport], shown: impl Fn(&Diagnostic) -> bool) -> io::Result<()> {
    snippets(out, AutoStream::choice(&io::stdout()), reports, &shown)?;
    if reports.is_empty() {
        return Ok(());
    }
    let instructions = counted(reports.iter().map(|report| report.instructions).sum::<usize>(), "instruction");
    write!(out, "Checked {instructions} in {}: {}", counted(reports.len(), "file"), alarm_counts(reports))?;
    let fixable = diagnostics(reports).filter(|(_, it)| it.fixable && it.severity.is_alarm()).count();
    if fixable > 0 {
        write!(out, " ({fixable} fixable with `gpuasm fix`)")?;
    }
    match diagnostics(reports).filter(|(_, it)| !shown(it)).count() {
        0 => writeln!(out, "."),
        hidden => writeln!(out, "; {} (see --hints).", counted(hidden, "hint")),
    }
}

/// Errors and warnings only, for standard error.
pub fn alarms(out: &mut impl Write, reports: &[FileReport]) -> io::Result<()> {
    snippets(out, AutoStream::choice(&io::stderr()), reports, |it| it.severity.is_alarm())
}

pub fn alarm_counts(reports: &[FileReport]) -> String {
    let of = |severity: Severity| diagnostics(reports).filter(|(_, it)| it.severity == severity).count();
    format!("{}, {}", counted(of(Severity::Error), "error"), counted(of(Severity::Warning), "warning"))
}

/// Users' text without the characters that would steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}

fn snippets(
    out: &mut impl Write,
    colour: ColorChoice,
    reports: &[FileReport],
    shown: impl Fn(&Diagnostic) -> bool,
) -> io::Result<()> {
    let renderer = if colour == ColorChoice::Never { Renderer::plain() } else { Renderer::styled() };
    for (report, diagnostic) in diagnostics(reports).filter(|(_, it)| shown(it)) {
        writeln!(out, "{}\n", renderer.render(&[group(report, diagnostic)]))?;
    }
    Ok(())
}

fn group<'a>(report: &FileReport, diagnostic: &'a Diagnostic) -> Group<'a> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
        Severity::Hint => Level::HELP.with_name("hint"),
    };
    let mut group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code));
    group = group.element(snippet(&report.path, &diagnostic.place, AnnotationKind::Primary, None));
    for related in &diagnostic.related {
        let (path, place) = (&related.path, &related.place);
        group = match place.text {
            Some(_) => group.element(snippet(path, place, AnnotationKind::Context, Some(&related.message))),
            None => {
                group.element(Level::NOTE.message(printable(&format!("{path}:{}: {}", place.line, related.message))))
            }
        };
    }
    group
}

fn snippet<'a>(
    path: &str,
    place: &'a Place,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let text = place.text.as_deref().unwrap_or_default();
    let offset = |column: usize| text.char_indices().nth(column - 1).map_or(text.len(), |(offset, _)| offset);
    let annotation = kind.span(offset(place.column)..offset(place.end_column)).label(label.map(printable));
    Snippet::source(text).path(printable(path)).line_start(place.line as usize).annotation(annotation)
}
