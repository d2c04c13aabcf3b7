//! An include. Alone it lacks its symbols and what is in flight, so it is seen through a file that includes it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use gpuasm_analysis::{Frame, InstrId};
use gpuasm_isa::{Finding, Related};
use gpuasm_syntax::Source;

use crate::Analysis;

pub struct Inclusion<'a> {
    pub host: Analysis<'a>,
    pub source: &'a Source,
    /// What the host calls the file.
    pub paths: Vec<PathBuf>,
}

impl Inclusion<'_> {
    fn is_at(&self, file: Option<&Path>) -> bool {
        self.paths.iter().any(|path| Some(path.as_os_str()) == file.map(Path::as_os_str))
    }

    /// The host's findings that arise in the include, moved to their lines in it.
    pub fn findings(&self) -> Vec<Finding> {
        let Some(host_path) = self.host.document.options().settings.path.as_deref() else { return Vec::new() };
        let host_name = host_path.file_name().unwrap_or_default().display();
        // The chain of calls, as `Code::finding_at` words it, and not the producers.
        let is_inside = |it: &Related| it.message.starts_with("in ") && self.is_at(it.file.as_deref());
        let moved = |finding: &Finding| {
            let inner = finding.related.iter().position(is_inside)?;
            let mut related = finding.related.clone();
            let line = related.remove(inner).span.line;
            related.push(Related { file: None, span: finding.span, message: "reached from here".to_owned() });
            let message = format!("in {host_name}: {}", finding.message);
            Some(Finding { span: self.source.trimmed(line), message, related, changes: Vec::new(), ..*finding })
        };
        let mut findings: Vec<Finding> = self.host.findings().iter().filter_map(moved).collect();
        findings.sort_by_key(|it| (it.span.line, it.rule.code));
        findings.dedup_by_key(|it| (it.span.line, it.rule.code));
        findings
    }

    /// The host's instructions that are written on these lines of the include, each with its line and frame.
    pub(super) fn written_on(&self, lines: Range<u32>) -> impl Iterator<Item = (InstrId, u32, &Frame)> {
        let program = self.host.session().program();
        (0..program.len()).filter_map(move |at| {
            let body = program.expansion(program[at].origin).filter(|body| lines.contains(&body.line))?;
            Some((at, body.line, body.frame.as_deref().filter(|frame| self.is_at(frame.file.as_deref()))?))
        })
    }
}
