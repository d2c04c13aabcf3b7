//! Findings as diagnostics.

use gpuasm_analysis::Severity;
use gpuasm_ide::Unusable;
use gpuasm_ide::features::Place;
use gpuasm_ide::features::included::Inclusion;
use gpuasm_isa::{Finding, Related};
use tower_lsp::lsp_types::*;

use crate::buffer::{Buffer, State};
use crate::editor::Editor;
use crate::settings::Settings;
use crate::view::View;
use crate::workspace::Workspace;

const PUBLISH: &str = "textDocument/publishDiagnostics";

pub fn push(workspace: &Workspace, buffer: &Buffer) {
    if !workspace.editor.pulls_diagnostics() {
        let params = PublishDiagnosticsParams::new(buffer.uri.clone(), all(workspace, buffer), buffer.version);
        workspace.editor.link.notify(PUBLISH, params);
    }
}

pub fn clear(editor: &Editor, uri: &Url) {
    if !editor.pulls_diagnostics() {
        editor.link.notify(PUBLISH, PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None));
    }
}

pub fn pull(workspace: &Workspace, uri: &Url) -> DocumentDiagnosticReportResult {
    let items = workspace.buffers.get(uri).map(|buffer| all(workspace, buffer)).unwrap_or_default();
    let full_document_diagnostic_report = FullDocumentDiagnosticReport { result_id: None, items };
    let report = RelatedFullDocumentDiagnosticReport { related_documents: None, full_document_diagnostic_report };
    DocumentDiagnosticReport::Full(report).into()
}

pub fn advice(buffer: &Buffer, settings: &Settings) -> Vec<Finding> {
    let Some(analysis) = buffer.analysis().filter(|_| settings.wanted().advice) else { return Vec::new() };
    buffer.survey.as_ref().unwrap_or(&Default::default()).advice_near(analysis, buffer.focus)
}

pub fn diagnostic(view: View, finding: &Finding) -> Diagnostic {
    let outermost = view.outermost();
    let related = |Related { file, span, message }: &Related| {
        let location = outermost.location(&Place { file: file.clone(), span: *span })?;
        Some(DiagnosticRelatedInformation { location, message: message.clone() })
    };
    let related: Vec<_> = finding.related.iter().filter_map(related).collect();
    Diagnostic {
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Info => DiagnosticSeverity::INFORMATION,
            Severity::Hint => DiagnosticSeverity::HINT,
        }),
        code: Some(NumberOrString::String(finding.rule.code.to_owned())),
        related_information: (!related.is_empty()).then_some(related),
        tags: (finding.rule.severity == Severity::Hint).then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..error(view.range(finding.span), finding.message.clone())
    }
}

fn error(range: Range, message: String) -> Diagnostic {
    Diagnostic::new(range, Some(DiagnosticSeverity::ERROR), None, Some("gpuasm".to_owned()), message, None, None)
}

fn all(workspace: &Workspace, buffer: &Buffer) -> Vec<Diagnostic> {
    if let State::Failed(message) = &buffer.state {
        return vec![error(Range::default(), format!("the file was not checked; {message}"))];
    }
    let Some((view, document)) = View::new(workspace, &buffer.uri).zip(buffer.document()) else { return Vec::new() };
    if buffer.host.is_some() {
        return view.inclusion().iter().flat_map(Inclusion::findings).map(|it| diagnostic(view, &it)).collect();
    }
    match document.analysis() {
        Err(Unusable::NotGpuAssembly) => Vec::new(),
        Err(Unusable::BadTarget { message, span }) => vec![error(view.range(*span), message.clone())],
        Ok(analysis) => {
            let project = buffer.project_error.clone().map(|it| error(view.range(view.source.trimmed(0)), it));
            let advice = advice(buffer, &workspace.settings);
            let findings = analysis.findings().iter().chain(&advice);
            project.into_iter().chain(findings.map(|finding| diagnostic(view, finding))).collect()
        }
    }
}
