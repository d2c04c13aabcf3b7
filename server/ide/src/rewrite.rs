//! `fix` and its modes: rounds of edits, each checked afresh, until nothing is left to do.

use std::ops::Range;

use gpuasm_isa::Change;
use gpuasm_syntax::Edit;

use crate::{Analysis, Document};

/// A fix can uncover another, as when a new barrier needs two cycles to be seen. Real code settles in three.
const MAX_ROUNDS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Adds the weakest synchronisation that removes every fixable error and warning.
    Fix,
}

/// Rewrites these lines of the document, and returns the edits, against the text as it was.
pub fn rewrite(document: &mut Document, mode: Mode, lines: Range<u32>) -> Result<Vec<Edit>, String> {
    let mut rewriter = Rewriter::new(document, lines);
    match mode {
        Mode::Fix => rewriter.fix(),
    }
    Ok(rewriter.edits)
}

struct Rewriter<'a> {
    document: &'a mut Document,
    /// The lines to rewrite, counted from the top and from the bottom so that edits within them change neither.
    above: u32,
    below: u32,
    edits: Vec<Edit>,
}

impl<'a> Rewriter<'a> {
    fn new(document: &'a mut Document, lines: Range<u32>) -> Self {
        let below = document.source().line_count().saturating_sub(lines.end);
        Self { document, above: lines.start, below, edits: Vec::new() }
    }

    /// Returns whether the text changed.
    fn round(&mut self, propose: impl FnOnce(Analysis, Range<u32>) -> Vec<Edit>) -> bool {
        let source = self.document.source();
        let lines = self.above..source.line_count().saturating_sub(self.below);
        let mut edits = self.document.analysis().map(|analysis| propose(analysis, lines)).unwrap_or_default();
        edits.retain(|edit| source.text()[edit.range.clone()] != edit.text);
        self.edits = Edit::compose(&self.edits, source.text(), &edits);
        self.document.apply(&edits);
        !edits.is_empty()
    }

    fn settle(&mut self, propose: impl Fn(Analysis, Range<u32>) -> Vec<Edit>) {
        (0..MAX_ROUNDS).all(|_| self.round(&propose));
    }

    fn fix(&mut self) {
        self.settle(|analysis, lines| {
            let alarms =
                analysis.findings().iter().filter(|it| it.severity.is_alarm() && lines.contains(&it.span.line));
            let changes: Vec<Change> = alarms.flat_map(|finding| &finding.changes).copied().collect();
            if changes.is_empty() { Vec::new() } else { analysis.check().spell(changes) }
        });
    }
}
