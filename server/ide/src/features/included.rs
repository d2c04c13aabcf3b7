//! An include's findings. Alone it lacks its symbols and what is in flight, so they come from a file that includes it.

use std::path::Path;

use gpuasm_isa::{Finding, Related};
use gpuasm_syntax::Source;

use crate::Analysis;

/// The findings of `host` that arise in the file that `is_included` accepts, moved to their lines in `source`.
pub fn findings(host: Analysis, source: &Source, is_included: impl Fn(&Path) -> bool) -> Vec<Finding> {
    let Some(host_path) = host.document.options().settings.path.as_deref() else { return Vec::new() };
    let host_name = host_path.file_name().unwrap_or_default().display();
    let moved = |finding: &Finding| {
        // The chain of calls, as `Code::finding_at` words it, and not the producers.
        let is_inside = |it: &Related| it.message.starts_with("in ") && it.file.as_deref().is_some_and(&is_included);
        let inner = finding.related.iter().position(is_inside)?;
        let mut related = finding.related.clone();
        let line = related.remove(inner).span.line;
        related.push(Related { file: None, span: finding.span, message: "reached from here".to_owned() });
        related.iter_mut().for_each(|it| _ = it.file.get_or_insert_with(|| host_path.into()));
        let message = format!("in {host_name}: {}", finding.message);
        Some(Finding { span: source.trimmed(line), message, related, changes: Vec::new(), ..*finding })
    };
    let mut findings: Vec<Finding> = host.findings().iter().filter_map(moved).collect();
    findings.sort_by_key(|it| (it.span.line, it.rule.code));
    findings.dedup_by_key(|it| (it.span.line, it.rule.code));
    findings
}
