//! A text and its findings, kept up to date through edits.

use std::ops::Range;

use gpuasm_analysis::dataflow::{Interrupt, NEVER_INTERRUPT};
use gpuasm_isa::{Check, Finding, Interrupted, Session, Settings};
use gpuasm_syntax::{Edit, LineChange, Source};
use rustc_hash::FxHashMap;

use crate::allow::Allows;
use crate::annotations::annotations;
use crate::rules::UNCERTAIN_TARGET;
use crate::target::resolve;
use crate::{Options, Target, TargetSource, Unusable, Vendors};

pub struct Document {
    vendors: Vendors,
    options: Options,
    source: Source,
    editable: bool,
    is_current: bool,
    state: Result<State, Unusable>,
}

struct State {
    target: Target,
    /// One for each of the target's chips. All but the first are brought up to date only when they are needed.
    sessions: Vec<Option<Session>>,
    /// The sessions that are up to date and that know the most instructions. The first is the one shown.
    fitting: Vec<usize>,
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
        self.state
            .iter_mut()
            .flat_map(|state| &mut state.sessions)
            .flatten()
            .for_each(|session| session.follow(change));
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
            let sessions = match old {
                Ok(old) if old.target == target => old.sessions,
                _ => target.chips.iter().map(|_| None).collect(),
            };

            let mut state =
                State { target, sessions, fitting: vec![0], allows: Allows::new(&annotations), findings: Vec::new() };
            judged = self.judge(&mut state, interrupt);
            state
        });
        judged
    }

    fn judge(&self, state: &mut State, interrupt: Interrupt) -> Result<(), Interrupted> {
        self.catch_up(state, 0, interrupt)?;
        if state.sessions.len() > 1 && (!state.session(0).findings().is_empty() || state.session(0).has_idle_waits()) {
            (1..state.sessions.len()).try_for_each(|index| self.catch_up(state, index, interrupt))?;
            // A source may refuse a chip before its first instruction.
            let misfit =
                |session: &Session| (session.unanalysed() == session.program().instrs.len(), session.unanalysed());
            let misfits: Vec<_> = (0..state.sessions.len()).map(|it| misfit(state.session(it))).collect();
            let least = misfits.iter().min();
            state.fitting = (0..misfits.len()).filter(|&index| Some(&misfits[index]) == least).collect();
        }
        let mut findings = state.agreed(|session| session.findings().to_vec());
        let used = state.allows.filter(&mut findings);
        findings.extend(state.allows.unused(&used, self.vendors));
        findings.extend(self.uncertainty(state));
        findings.sort_by_key(|finding| finding.span.line);
        state.findings = self.levelled(findings);
        Ok(())
    }

    fn catch_up(&self, state: &mut State, index: usize, interrupt: Interrupt) -> Result<(), Interrupted> {
        let Target { isa, chips, source } = &state.target;
        let start = || {
            let settings = Settings { chip_is_forced: *source < TargetSource::Header, ..self.options.settings.clone() };
            Session::new(*isa, chips[index], settings, &self.source, self.editable)
        };
        state.sessions[index].get_or_insert_with(start).catch_up(&self.source, interrupt)
    }

    fn uncertainty(&self, state: &State) -> Option<Finding> {
        let chips = state.possible_chips();
        let first = state.session(state.fitting[0]).program().instrs.first().filter(|_| chips.len() > 1)?;
        let message = format!(
            "the chip is not named, so only what is wrong on all of {} is reported; name it with --target, \
             in gpuasm.toml or in a comment: `gpuasm: target={}`",
            chips.join(", "),
            chips[0]
        );
        Some(Finding::new(&UNCERTAIN_TARGET, self.source.trimmed(first.origin.line), message))
    }

    fn levelled(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.retain_mut(|finding| match self.options.levels.get(finding.rule.code) {
            Some(level) => level.severity().map(|severity| finding.severity = severity).is_some(),
            None => true,
        });
        findings
    }
}

impl State {
    fn session(&self, index: usize) -> &Session {
        self.sessions[index].as_ref().expect("only sessions that have caught up are asked for")
    }

    fn possible_chips(&self) -> Vec<String> {
        let ruled_out = |index: &usize| self.sessions_compared() && !self.fitting.contains(index);
        let possible = (0..self.sessions.len()).filter(|index| !ruled_out(index));
        possible.map(|index| self.target.isa.chip_name(self.target.chips[index])).collect()
    }

    fn sessions_compared(&self) -> bool {
        self.sessions.iter().all(|session| session.as_ref().is_some_and(Session::is_current))
    }

    /// The shown session's findings that every other fitting one has too, each at its mildest.
    fn agreed(&self, find: impl Fn(&Session) -> Vec<Finding>) -> Vec<Finding> {
        let mut findings = find(self.session(self.fitting[0]));
        for &other in &self.fitting[1..] {
            let theirs = find(self.session(other));
            let theirs: FxHashMap<_, _> =
                theirs.iter().rev().map(|it| ((it.span.line, it.rule.code), it.severity)).collect();
            findings.retain_mut(|finding| {
                let severity = theirs.get(&(finding.span.line, finding.rule.code));
                severity.map(|&severity| finding.severity = finding.severity.max(severity)).is_some()
            });
        }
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
        &self.state.target
    }

    /// The names of the chips that the text may be for.
    pub fn possible_chips(&self) -> Vec<String> {
        self.state.possible_chips()
    }

    /// The session that findings, hints and hovers come from.
    pub fn session(&self) -> &'a Session {
        self.state.session(self.state.fitting[0])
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
        let mut findings = self.state.agreed(find);
        findings.sort_by_key(|finding| finding.span.line);
        self.state.allows.filter(&mut findings);
        self.document.levelled(findings)
    }
}
