//! A file's findings as people count lines and columns. It serialises as the JSON format.

use gpuasm_analysis::Severity;
use gpuasm_ide::Analysis;
use gpuasm_ide::rules::UNCERTAIN_TARGET;
use gpuasm_isa::Finding;
use gpuasm_syntax::{Source, Span};
use serde::{Serialize, Serializer};

/// A snippet shows this many characters of a line.
const MAX_QUOTED: usize = 1000;

#[derive(Serialize)]
pub struct FileReport {
    pub path: String,
    pub isa: &'static str,
    /// `None` if several chips remain possible.
    pub target: Option<String>,
    pub possible_targets: Vec<String>,
    pub instructions: usize,
    pub unanalysed: usize,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub struct Diagnostic {
    pub code: &'static str,
    #[serde(serialize_with = "severity_name")]
    pub severity: Severity,
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
    pub fixable: bool,
    pub related: Vec<Related>,
}

#[derive(Serialize)]
pub struct Related {
    pub path: String,
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

/// Lines and columns start at 1. Columns count characters, and the end is exclusive.
#[derive(Serialize)]
pub struct Place {
    pub line: u32,
    pub column: usize,
    pub end_line: u32,
    pub end_column: usize,
    /// The line's text, if it is in the checked file and may be shown.
    #[serde(skip)]
    pub text: Option<String>,
}

impl Place {
    fn new(source: Option<&Source>, span: Span, line_offset: u32, is_quoted: bool) -> Self {
        let (line, text) =
            (span.line + 1 + source.map_or(0, |_| line_offset), source.map_or("", |it| it.line(span.line)));
        let column = |end: u32| {
            let before = &text[..text.floor_char_boundary(end as usize)];
            1 + if before.is_ascii() { before.len() } else { before.chars().count() }
        };
        let text = source.filter(|_| is_quoted).map(|_| text[..text.floor_char_boundary(MAX_QUOTED)].to_owned());
        Self { line, column: column(span.start), end_line: line, end_column: column(span.end.max(span.start)), text }
    }
}

impl FileReport {
    /// Only findings that are `quoted` keep the text of their lines.
    pub fn new(path: String, analysis: Analysis, advice: Vec<Finding>, quoted: impl Fn(Severity) -> bool) -> Self {
        let (source, offset) = (analysis.document.source(), analysis.document.options().settings.line_offset);
        let related = |related: &gpuasm_isa::Related, is_quoted| Related {
            path: related.file.as_ref().map_or_else(|| path.clone(), |file| file.display().to_string()),
            place: Place::new(related.file.is_none().then_some(source), related.span, offset, is_quoted),
            message: related.message.clone(),
        };
        let diagnostic = |finding: &Finding| Diagnostic {
            code: finding.rule.code,
            severity: finding.severity,
            place: Place::new(Some(source), finding.span, offset, quoted(finding.severity)),
            message: finding.message.clone(),
            fixable: !finding.changes.is_empty(),
            related: finding.related.iter().map(|it| related(it, quoted(finding.severity))).collect(),
        };
        let mut findings: Vec<&Finding> = analysis.findings().iter().chain(&advice).collect();
        findings.sort_by_key(|finding| finding.span.line);
        let diagnostics = findings.into_iter().map(diagnostic).collect();
        let possible_targets = analysis.possible_chips();
        Self {
            path,
            isa: analysis.target().isa.name(),
            target: if let [only] = &possible_targets[..] { Some(only.clone()) } else { None },
            possible_targets,
            instructions: analysis.session().program().instrs.len(),
            unanalysed: analysis.session().unanalysed(),
            diagnostics,
        }
    }

    /// Adds the report on the next part of the same file.
    pub fn followed_by(mut self, next: Self) -> Self {
        self.instructions += next.instructions;
        self.unanalysed += next.unanalysed;
        let said_once = self.diagnostics.iter().any(|it| it.code == UNCERTAIN_TARGET.code);
        self.diagnostics
            .extend(next.diagnostics.into_iter().filter(|it| !said_once || it.code != UNCERTAIN_TARGET.code));
        self
    }
}

fn severity_name<S: Serializer>(severity: &Severity, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(severity.name())
}

/// Each diagnostic with its file.
pub fn diagnostics(reports: &[FileReport]) -> impl Iterator<Item = (&FileReport, &Diagnostic)> {
    reports.iter().flat_map(|report| report.diagnostics.iter().map(move |diagnostic| (report, diagnostic)))
}
