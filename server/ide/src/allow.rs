//! `gpuasm: allow(rule, ...)` comments.
//!
//! After code, one covers its own line; alone, the next line. `allow-begin(...)` covers up to `allow-end`.

use std::ops::RangeInclusive;

use gpuasm_isa::{Finding, Isa};
use gpuasm_syntax::{Edit, Source, Span};

use crate::Vendors;
use crate::annotations::Annotation;
use crate::rules::UNUSED_ALLOW;

struct Allow {
    code: String,
    lines: RangeInclusive<u32>,
    span: Span,
}

#[derive(Default)]
pub(crate) struct Allows(Vec<Allow>);

impl Allows {
    pub(crate) fn new(annotations: &[Annotation]) -> Self {
        let (mut allows, mut open) = (Vec::new(), Vec::new());
        // Going backwards finds the line that a stack of comments stands over.
        let mut covered = vec![0; annotations.len()];
        for (index, annotation) in annotations.iter().enumerate().rev() {
            let below = annotations.get(index + 1).filter(|next| next.span.line == annotation.span.line + 1);
            covered[index] = match below {
                _ if !annotation.stands_alone => annotation.span.line,
                Some(_) => covered[index + 1],
                None => annotation.span.line + 1,
            };
        }
        for (annotation, line) in annotations.iter().zip(covered) {
            let span = annotation.span;
            let allow = |code: &str, lines| Allow { code: code.trim().to_owned(), lines, span };

            if let Some(codes) = annotation.allowed() {
                allows.extend(codes.split(',').map(|code| allow(code, line..=line)));
            } else if let Some(codes) = annotation.begins_region() {
                let first = allows.len();
                allows.extend(codes.split(',').map(|code| allow(code, span.line..=u32::MAX)));
                open.push(first..allows.len());
            } else if annotation.ends_region() {
                for allow in &mut allows[open.pop().unwrap_or_default()] {
                    allow.lines = *allow.lines.start()..=span.line;
                }
            }
        }
        allows.sort_by_key(|allow| *allow.lines.start());
        Self(allows)
    }

    /// Drops the findings, which are in text order, that are allowed. Returns for each allow whether it was used.
    pub(crate) fn filter(&self, findings: &mut Vec<Finding>) -> Vec<bool> {
        let mut used = vec![false; self.0.len()];
        let (mut ahead, mut active) = (self.0.iter().enumerate().peekable(), Vec::new());
        findings.retain(|finding| {
            active.extend(std::iter::from_fn(|| ahead.next_if(|(_, it)| *it.lines.start() <= finding.span.line)));
            active.retain(|(_, allow)| allow.lines.contains(&finding.span.line));
            let found = active.iter().rfind(|(_, allow)| allow.code == finding.rule.code);
            found.inspect(|(index, _)| used[*index] = true).is_none()
        });
        used
    }

    /// Hints are not all computed with the other findings, so an allow for one is never called unused.
    pub(crate) fn unused(&self, used: &[bool], vendors: Vendors) -> Vec<Finding> {
        let unused = self.0.iter().zip(used).filter(|(_, used)| !**used);
        let finding = |(allow, _): (&Allow, _)| {
            let message = match vendors.rule(&allow.code) {
                None => format!("there is no rule `{}`; `gpuasm explain` lists the rules", allow.code),
                Some(rule) if rule.severity.is_alarm() => format!("nothing here needs allow({})", allow.code),
                Some(_) => return None,
            };
            Some(Finding::new(&UNUSED_ALLOW, allow.span, message))
        };
        unused.filter_map(finding).collect()
    }
}

/// Adds a comment that allows this finding.
pub fn allow_edit(isa: &dyn Isa, source: &Source, finding: &Finding) -> Edit {
    let (line, leader) = (finding.span.line, isa.comment_leader(source));
    source.insert_line(line, &format!("{}{leader} gpuasm: allow({})", source.indentation(line), finding.rule.code))
}
