//! A text and its findings, kept up to date through edits.

use std::ops::Range;

use gpuasm_analysis::dataflow::{Interrupt, NEVER_INTERRUPT};
use gpuasm_isa::rules::LIMIT;
use gpuasm_isa::{Check, Finding, Interrupted, Session};
use gpuasm_syntax::{Edit, LineChange, Source};

use crate::allow::Allows;
use crate::annotations::annotations;
use crate::candidates::{Candidates, MAX_EXPANDED_INSTRUCTIONS};
use crate::rules::UNCERTAIN_TARGET;
use crate::target::resolve;
use crate::{Options, Target, Unusable, Vendors};

pub struct Document {
    vendors: Vendors,
    options: Options,
    source: Source,
    editable: bool,
    is_current: bool,
    state: Result<State, Unusable>,
}

struct State {
    candidates: Candidates,
    allows: Allows,
    findings: Vec<Finding>,
}

impl Document {
    /// Analyses the text. `editable` spends a little time and memory to make `refresh` quick.
    pub fn new(vendors: Vendors, source: Source, options: Options, editable: bool) -> Self {
        let mut document = Self::unread(vendors, source, options, editable);
        document.refresh();
        document
    }

    /// The same, but the analysis is left to `refresh`.
    pub fn unread(vendors: Vendors, source: Source, options: Options, editable: bool) -> Self {
        Self { vendors, options, source, editable, is_current: false, state: Err(Unusable::NotGpuAssembly) }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes the text. Call `refresh` after the last edit.
    pub fn edit(&mut self, edit: &Edit) -> LineChange {
        let change = self.source.apply(edit);
        self.state.iter_mut().for_each(|state| state.candidates.follow(change));
        self.is_current = false;
        change
    }

    /// Applies edits that are in text order and do not overlap, and refreshes.
    pub fn apply(&mut self, edits: &[Edit]) {
        if let (Some(first), Some(last)) = (edits.first(), edits.last()) {
            let (text, range) = (self.source.text(), first.range.start..last.range.end);
            let mut edited = Edit::apply_all(&text[..range.end], edits);
            edited.drain(..range.start);
            self.edit(&Edit { range, text: edited });
        }
        self.refresh();
    }

    pub fn refresh(&mut self) {
        self.refresh_unless(NEVER_INTERRUPT).expect("nothing interrupts it");
    }

    pub fn refresh_unless(&mut self, interrupt: Interrupt) -> Result<(), Interrupted> {
        if !self.is_current {
            self.analyse(interrupt)?;
            self.is_current = true;
        }
        Ok(())
    }

    /// An editable copy, to try edits on.
    pub fn fork(&self) -> Self {
        Self::new(self.vendors, self.source.clone(), self.options.clone(), true)
    }

    pub fn analysis(&self) -> Result<Analysis<'_>, &Unusable> {
        debug_assert!(self.is_current, "the document was not refreshed");
        self.state.as_ref().map(|state| Analysis { document: self, state })
    }

    fn analyse(&mut self, interrupt: Interrupt) -> Result<(), Interrupted> {
        let annotations = annotations(&self.source, 0);
        let old = std::mem::replace(&mut self.state, Err(Unusable::NotGpuAssembly));
        let mut judged = Ok(());
        self.state = resolve(self.vendors, &self.source, &annotations, &self.options).map(|target| {
            let candidates = match old {
                Ok(old) if old.candidates.target == target => old.candidates,
                _ => Candidates::new(target, &self.options.settings),
            };
            let mut state = State { candidates, allows: Allows::new(&annotations), findings: Vec::new() };
            judged = self.judge(&mut state, interrupt);
            state
        });
        judged
    }

    fn judge(&self, state: &mut State, interrupt: Interrupt) -> Result<(), Interrupted> {
        state.candidates.compare(&self.source, self.editable, interrupt)?;
        let mut findings = state.candidates.agreed_findings();
        let used = state.allows.filter(&mut findings);
        findings.extend(state.allows.unused(&used, self.vendors));
        findings.extend(self.uncertainty(&state.candidates));
        findings.sort_by_key(|finding| finding.span.line);
        state.findings = self.levelled(findings);
        Ok(())
    }

    fn uncertainty(&self, candidates: &Candidates) -> Option<Finding> {
        let chips = candidates.possible_chips();
        let first = candidates.shown().program().instrs.first().filter(|_| chips.len() > 1)?;
        let (rule, result) = if candidates.is_cut_short {
            (
                &LIMIT,
                format!(
                    "reading it for each chip passes the limit of {MAX_EXPANDED_INSTRUCTIONS} expanded instructions"
                ),
            )
        } else {
            (&UNCERTAIN_TARGET, format!("only what is wrong on all of {} is reported", chips.join(", ")))
        };
        let message = format!(
            "the chip is not named, so {result}; name it with --target, in gpuasm.toml or in a comment: \
         `gpuasm: target={}`",
            chips[0]
        );
        Some(Finding::new(rule, self.source.trimmed(first.origin.line), message))
    }

    fn levelled(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.retain_mut(|finding| match self.options.levels.get(finding.rule.code) {
            Some(level) => level.severity().map(|severity| finding.severity = severity).is_some(),
            None => true,
        });
        findings
    }
}

/// The results for a document that is GPU assembly.
#[derive(Clone, Copy)]
pub struct Analysis<'a> {
    pub document: &'a Document,
    state: &'a State,
}

impl<'a> Analysis<'a> {
    pub fn target(&self) -> &'a Target {
        &self.state.candidates.target
    }

    /// The names of the chips that the text may be for.
    pub fn possible_chips(&self) -> Vec<String> {
        self.state.candidates.possible_chips()
    }

    /// The session that findings, hints and hovers come from.
    pub fn session(&self) -> &'a Session {
        self.state.candidates.shown()
    }

    pub fn check(&self) -> Check<'a> {
        self.session().check(&self.document.source)
    }

    /// All but the advice, in text order.
    pub fn findings(&self) -> &'a [Finding] {
        &self.state.findings
    }

    /// The advice that costs nothing more to compute: waits on these lines that retire nothing.
    pub fn idle_waits(&self, lines: Range<u32>) -> Vec<Finding> {
        self.advice(|session| session.idle_waits(&self.document.source, lines.clone()))
    }

    /// Further findings, held to the same target, comments and severities as the others.
    pub fn advice(&self, find: impl Fn(&Session) -> Vec<Finding>) -> Vec<Finding> {
        let mut findings = self.state.candidates.agreed_advice(&self.document.source, find);
        findings.sort_by_key(|finding| finding.span.line);
        self.state.allows.filter(&mut findings);
        self.document.levelled(findings)
    }
}
