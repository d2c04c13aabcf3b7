//! Runs rounds of edits on a document.

use std::ops::Range;

use gpuasm_analysis::counters::Keep;
use gpuasm_analysis::{InstrId, Severity, distances};
use gpuasm_isa::{Change, Check, Finding};
use gpuasm_syntax::{Edit, Source};
use rustc_hash::FxHashSet;

use crate::advice::{may_change, relaxation, sound_kernels, spare_padding, weakenings};
use crate::{Analysis, Document};

/// One round can uncover work for another, as when a new barrier needs two cycles to be seen.
const MAX_ROUNDS: usize = 16;

pub(super) struct Rewriter<'a> {
    document: &'a mut Document,
    /// Byte offsets, which follow the edits.
    selection: Range<usize>,
    /// All rounds so far, against the first text.
    edits: Vec<Edit>,
    /// That text, once a round has changed it.
    first_source: Option<Source>,
    hazards_at_start: usize,
    /// What `fix` repairs. A rewrite must not leave even doubtful hazards in code that had none.
    mildest: Severity,
}

impl<'a> Rewriter<'a> {
    pub(super) fn new(document: &'a mut Document, lines: Range<u32>) -> Self {
        let selection = document.source().line_start(lines.start)..document.source().line_start(lines.end);
        let hazards_at_start = hazards(document, Severity::Warning).len();
        let has_doubts = hazards(document, Severity::Info).len() > hazards_at_start;
        let mildest = if has_doubts { Severity::Warning } else { Severity::Info };
        Self { hazards_at_start, mildest, document, selection, edits: Vec::new(), first_source: None }
    }

    /// Refuses a result with more hazards than there were, which a change that cannot be spelled would leave.
    pub(super) fn finish(self) -> Result<Vec<Edit>, String> {
        match &hazards(self.document, Severity::Warning)[..] {
            left @ [first, ..] if left.len() > self.hazards_at_start => {
                Err(format!("nothing was changed, because this could not be repaired: {}", first.message))
            }
            _ => {
                // A later round may have put back what an earlier one took away.
                let first_text = self.first_source.as_ref().map_or("", Source::text);
                Ok(self.edits.into_iter().filter(|edit| first_text[edit.range.clone()] != edit.text).collect())
            }
        }
    }

    /// `propose` is given the selected lines. Returns whether the text changed.
    pub(super) fn round(&mut self, propose: impl FnOnce(Analysis, Range<u32>) -> Vec<Edit>) -> bool {
        let (source, Range { start, end }) = (self.document.source(), self.selection.clone());
        let lines = source.line_at(start)..source.line_at(end) + u32::from(end == source.text().len());
        let mut edits = self.document.analysis().map(|analysis| propose(analysis, lines)).unwrap_or_default();
        edits.retain(|edit| source.text()[edit.range.clone()] != edit.text);

        // A line added at either end of the selection belongs to it.
        let moved = |offset: usize, is_before: &dyn Fn(&Edit) -> bool| {
            let before = edits.iter().take_while(|edit| is_before(edit));
            before.fold(offset, |moved, edit| moved + edit.text.len() - (edit.range.end.min(offset) - edit.range.start))
        };
        self.selection = moved(start, &|edit| edit.range.start < start)..moved(end, &|edit| {
            edit.range.start < end || edit.range.end == end
        });
        if !edits.is_empty() {
            self.first_source.get_or_insert_with(|| source.clone());
        }
        self.edits = Edit::compose(&self.edits, source.text(), &edits);
        self.document.apply(&edits);
        !edits.is_empty()
    }

    fn settle(&mut self, propose: impl Fn(Analysis, Range<u32>) -> Vec<Edit>) {
        (0..MAX_ROUNDS).all(|_| self.round(&propose));
    }

    /// One round of changes to the selected instructions.
    fn change(&mut self, changes: impl FnOnce(&Check, Range<InstrId>) -> Vec<Change>) -> bool {
        self.round(|analysis, lines| {
            let check = analysis.check();
            check.spell(changes(&check, check.program.on_lines(lines)))
        })
    }

    pub(super) fn fix_selection(&mut self) {
        let Some(analysis) = self.document.analysis().ok().filter(|_| self.hazards_at_start > 0) else { return };
        let program = analysis.session().program();
        let waits = program.instrs.iter().flat_map(|it| program.waits(it).map(|wait| (it.origin.line, wait.counter)));
        let written: FxHashSet<(u32, u8)> = waits.collect();
        let fix = |analysis: Analysis, lines| fixes(analysis, lines, Severity::Warning);
        self.settle(fix);
        if self.drop_idle_waits(&written) {
            self.settle(fix);
        }
    }

    /// In a loop, one new wait may leave another with nothing to wait for. `written` has the lines and counters of
    /// those in the first text, which stay.
    fn drop_idle_waits(&mut self, written: &FxHashSet<(u32, u8)>) -> bool {
        let (Ok(analysis), Some(first)) = (self.document.analysis(), &self.first_source) else { return false };
        let (source, undo) = (self.document.source(), Edit::undoing(&self.edits));
        let is_new = |idle: &Finding| {
            let line = first.line_at(undo(source.range(idle.span).start));
            idle.changes
                .iter()
                .all(|it| matches!(*it, Change::Relax { counter, .. } if !written.contains(&(line, counter))))
        };
        let changes = analysis.idle_waits(0..u32::MAX).into_iter().filter(is_new).flat_map(|it| it.changes).collect();
        self.change(|_, _| changes)
    }

    pub(super) fn fix(&mut self) {
        let mildest = self.mildest;
        self.settle(|analysis, _| fixes(analysis, 0..u32::MAX, mildest));
    }

    pub(super) fn tighten(&mut self) {
        self.fix();
        for _ in 0..MAX_ROUNDS {
            // Waits go first, because a deleted wait no longer counts as padding.
            let relaxed = self.change(|check, instrs| {
                let sound = sound_kernels(check, instrs).into_iter();
                sound.flat_map(|it| weakenings(check, it, Keep::AllThatIsNeeded)).map(|it| relaxation(&it)).collect()
            });
            self.fix();
            let trimmed = self.change(|check, instrs| {
                let spare = sound_kernels(check, instrs).into_iter().flat_map(|it| spare_padding(check, it));
                spare.map(|(at, ticks)| Change::Trim { at, ticks }).collect()
            });
            self.fix();
            if !relaxed && !trimmed {
                break;
            }
        }
    }

    /// Repeats until the text comes out as it went in, since a new wait may turn out to order memory.
    pub(super) fn resync(&mut self) {
        self.mildest = Severity::Info;
        let mut stripped = None;
        for _ in 0..MAX_ROUNDS {
            let (before, mut repeats) = (self.document.source().text().to_owned(), false);
            self.round(|analysis, lines| {
                let check = analysis.check();
                let spare = weakenings(&check, check.program.on_lines(lines), Keep::MemoryOrder);
                let edits = check.spell(spare.iter().map(relaxation).collect());
                // From the same text without its waits, the rest would come to what is there now.
                let last = stripped.replace(Edit::apply_all(&before, &edits));
                repeats = last == stripped;
                if repeats { Vec::new() } else { edits }
            });
            if repeats {
                break;
            }
            self.change(|check, instrs| {
                let mut engine = distances::Engine::new(&*check.machine);
                let padding = instrs.filter(|&at| may_change(check, at)).map(|at| (at, engine.padding(at)));
                padding.filter(|&(_, ticks)| ticks > 0).map(|(at, ticks)| Change::Trim { at, ticks }).collect()
            });
            self.round(|analysis, lines| {
                let check = analysis.check();
                Edit::normalise(check.machine.reallocate(&check, check.program.on_lines(lines)))
            });
            self.fix();
            self.change(|check, instrs| {
                let advised = distances::Engine::new(&*check.machine).advised(check.distances, instrs);
                advised.into_iter().filter(|it| may_change(check, it.at)).map(Change::Pad).collect()
            });
            self.tighten();
            if self.document.source().text() == before {
                break;
            }
        }
    }

    pub(super) fn serialise(&mut self) {
        (0..MAX_ROUNDS).all(|_| self.change(|_, instrs| instrs.map(|at| Change::Serialise { at }).collect()));
        self.fix();
    }
}

fn hazards(document: &Document, mildest: Severity) -> Vec<&Finding> {
    let findings = document.analysis().map_or(&[][..], |analysis| analysis.findings());
    findings.iter().filter(|it| it.severity <= mildest && !it.changes.is_empty()).collect()
}

fn fixes(analysis: Analysis, lines: Range<u32>, mildest: Severity) -> Vec<Edit> {
    let selected = hazards(analysis.document, mildest).into_iter().filter(|it| lines.contains(&it.span.line));
    let changes: Vec<Change> = selected.flat_map(|finding| &finding.changes).copied().collect();
    if changes.is_empty() { Vec::new() } else { analysis.check().spell(changes) }
}
