//! One analysis for each chip that a text may be for, and what they agree on.

use gpuasm_analysis::dataflow::{Interrupt, NEVER_INTERRUPT};
use gpuasm_isa::{Finding, Interrupted, Session, Settings};
use gpuasm_syntax::{LineChange, Source};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Target, TargetSource};

/// A few lines of macros can take a lot of memory, which would be taken again for each chip.
pub(crate) const MAX_EXPANDED_INSTRUCTIONS: u32 = 2_000_000;

pub(crate) struct Candidates {
    pub target: Target,
    settings: Settings,
    /// For the target's first chips. Each is added, and brought up to date, only when it is needed.
    sessions: Vec<Session>,
    /// How many of them are up to date.
    compared: usize,
    /// Those among these that know the most instructions. The first is the one shown.
    fitting: Vec<usize>,
    /// Whether the comparison stopped at `MAX_EXPANDED_INSTRUCTIONS`.
    pub is_cut_short: bool,
}

impl Candidates {
    pub fn new(target: Target, settings: &Settings) -> Self {
        let settings = Settings { chip_is_forced: target.source < TargetSource::Header, ..settings.clone() };
        Self { target, settings, sessions: Vec::new(), compared: 0, fitting: Vec::new(), is_cut_short: false }
    }

    pub fn follow(&mut self, change: LineChange) {
        self.sessions.iter_mut().for_each(|session| session.follow(change));
    }

    /// Only what is wrong on every chip is reported, so this stops at the first on which nothing is.
    pub fn compare(&mut self, source: &Source, editable: bool, interrupt: Interrupt) -> Result<(), Interrupted> {
        let (mut expanded, mut misfits) = (0, Vec::new());
        for index in 0..self.target.chips.len() {
            self.is_cut_short = expanded > MAX_EXPANDED_INSTRUCTIONS;
            if self.is_cut_short {
                break;
            }
            if index == self.sessions.len() {
                self.sessions.push(self.start(index, source, editable));
            }
            let session = &mut self.sessions[index];
            session.catch_up(source, interrupt)?;
            self.compared = index + 1;
            expanded += session.program().len().saturating_sub(source.line_count());
            misfits.push(if self.target.chips.len() > 1 { misfit(session) } else { Misfit::default() });
            // A source that does not fit one chip may rule out later ones too.
            let may_stop = self.compared < self.target.chips.len() && misfits.iter().all(|it| *it == Misfit::default());
            if may_stop && session.findings().is_empty() && !session.has_idle_waits(source) {
                break;
            }
        }
        let least = misfits.iter().min();
        self.fitting = (0..self.compared).filter(|&index| Some(&misfits[index]) == least).collect();
        Ok(())
    }

    fn start(&self, index: usize, source: &Source, editable: bool) -> Session {
        Session::new(self.target.isa, self.target.chips[index], self.settings.clone(), source, editable)
    }

    pub fn shown(&self) -> &Session {
        &self.sessions[self.fitting[0]]
    }

    pub fn possible_chips(&self) -> Vec<String> {
        let is_possible = |index: &usize| *index >= self.compared || self.fitting.contains(index);
        let possible = (0..self.target.chips.len()).filter(is_possible);
        possible.map(|index| self.target.isa.chip_name(self.target.chips[index])).collect()
    }

    /// The shown session's findings that every other fitting one has too, each at its mildest.
    pub fn agreed_findings(&self) -> Vec<Finding> {
        let mut findings = if self.is_cut_short { Vec::new() } else { self.shown().findings().to_vec() };
        for &other in &self.fitting[1..] {
            let theirs = self.sessions[other].findings().iter().rev();
            let theirs: FxHashMap<_, _> = theirs.map(|it| ((it.span.line, it.rule.code), it.severity)).collect();
            findings.retain_mut(|finding| {
                let severity = theirs.get(&(finding.span.line, finding.rule.code));
                severity.map(|&severity| finding.severity = finding.severity.max(severity)).is_some()
            });
        }
        findings
    }

    /// The shown session's advice. What offers a change is kept only if every possible chip offers the same, so
    /// that may take the sessions that `compare` had no need of.
    pub fn agreed_advice(&self, source: &Source, find: impl Fn(&Session) -> Vec<Finding>) -> Vec<Finding> {
        let mut advice = if self.is_cut_short { Vec::new() } else { find(self.shown()) };
        for index in self.fitting[1..].iter().copied().chain(self.compared..self.target.chips.len()) {
            if advice.iter().all(|it| it.changes.is_empty()) {
                break;
            }
            let theirs = if index < self.compared {
                find(&self.sessions[index])
            } else {
                let mut session = self.start(index, source, false);
                session.catch_up(source, NEVER_INTERRUPT).expect("nothing interrupts it");
                if misfit(&session) > misfit(self.shown()) {
                    continue;
                }
                find(&session)
            };
            let theirs: FxHashSet<_> = theirs.iter().map(|it| (it.span, &it.message)).collect();
            advice.retain(|it| it.changes.is_empty() || theirs.contains(&(it.span, &it.message)));
        }
        advice
    }
}

/// How badly a text fits a chip.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Misfit {
    /// A source may refuse a chip before its first instruction.
    knows_nothing: bool,
    unanalysed: usize,
}

fn misfit(session: &Session) -> Misfit {
    let unanalysed = session.unanalysed();
    Misfit { knows_nothing: unanalysed == session.program().instrs.len(), unanalysed }
}
