//! The analysis of one text for one chip, kept up to date through edits.

use std::ops::Range;

use gpuasm_analysis::dataflow::{Interrupt, Solutions, Unsolved};
use gpuasm_analysis::{Cfg, Chip, Flags, Links, Program, counters, distances};
use gpuasm_syntax::{LineChange, Source};

use crate::rules::LIMIT;
use crate::{Check, Code, Finding, Isa, Reading, Settings, hazards, problems};

/// Room is made for an instruction on each line, up to this many.
const MAX_RESERVED: u32 = 1 << 20;

pub struct Session {
    isa: &'static dyn Isa,
    chip: Chip,
    settings: Settings,
    reading: Reading,
    program: Program,
    cfg: Cfg,
    counters: counters::Solution,
    distances: distances::Solution,
    own: Solutions,
    findings: Vec<Finding>,
    editable: bool,
    /// What has changed since it last read.
    change: Option<LineChange>,
    is_current: bool,
}

/// The work so far is kept for the next try.
#[derive(Debug)]
pub struct Interrupted;

impl Session {
    /// It has read nothing yet. `editable` spends a little time and memory to make catching up with edits quick.
    pub fn new(isa: &'static dyn Isa, chip: Chip, settings: Settings, source: &Source, editable: bool) -> Self {
        let mut session = Self {
            editable,
            change: None,
            is_current: false,
            isa,
            chip,
            reading: isa.reading(source, chip, &settings),
            settings,
            program: Program::default(),
            cfg: Cfg::default(),
            counters: counters::Solution::default(),
            distances: distances::Solution::default(),
            own: Solutions::default(),
            findings: Vec::new(),
        };
        session.program.reserve(source.line_count().min(MAX_RESERVED) as usize);
        session
    }

    pub fn follow(&mut self, change: LineChange) {
        (self.change, self.is_current) = (Some(self.change.map_or(change, |earlier| earlier.then(change))), false);
    }

    /// `source` differs from the last one by the changes that it has followed.
    pub fn catch_up(&mut self, source: &Source, interrupt: Interrupt) -> Result<(), Interrupted> {
        if let Some(change) = self.change.take() {
            self.editable = true;
            if self.reading.0.starts_like(&*self.isa.reading(source, self.chip, &self.settings).0) {
                let splice = self.reading.0.reread(source, change, &mut self.program, interrupt);
                self.counters.follow(splice);
                self.distances.follow(splice);
                self.own.follow(splice);
            } else {
                *self = Self::new(self.isa, self.chip, self.settings.clone(), source, true);
            }
        }
        if !self.is_current {
            self.reading
                .0
                .read_rest(source, &mut self.program, self.editable, interrupt)
                .then_some(())
                .ok_or(Interrupted)?;
            self.analyse(source, interrupt)?;
            self.is_current = true;
        }
        Ok(())
    }

    fn analyse(&mut self, source: &Source, interrupt: Interrupt) -> Result<(), Interrupted> {
        let mut links = Links::resolve(&self.program);
        self.isa.link(source, &self.program, &mut links);
        self.cfg = Cfg::new(&self.program, &links);

        let code = Code { source, settings: &self.settings, chip: self.chip, program: &self.program, cfg: &self.cfg };
        let machine = self.isa.machine(code);
        let mut findings = Vec::new();
        problems::report(&code, &links, &mut findings);
        let counted = self.counters.solve_unless(
            interrupt,
            code.cfg,
            &mut counters::Engine::new(code.program, &*machine, self.chip),
        );
        let measured = self.distances.solve_unless(interrupt, code.cfg, &mut distances::Engine::new(&*machine));
        if [counted, measured].contains(&Err(Unsolved::Interrupted)) {
            return Err(Interrupted);
        }
        if counted.and(measured).is_err() {
            findings.push(code.finding(&LIMIT, 0, "the loops in this file are too tangled to analyse; split it up"));
        }
        let check = Check { code, machine, counters: &self.counters, distances: &self.distances };
        hazards::missing_waits(&check, &mut findings);
        hazards::shortfalls(&check, &mut findings);
        check.machine.own_rules(&check, &mut self.own, &mut findings);
        findings.sort_by_key(|finding| (finding.span.line, finding.severity, finding.span.start));
        // The trips of a repetition give the same finding many times.
        findings.dedup_by(|next, kept| {
            let is_repeat = (next.span, &next.message, &next.related) == (kept.span, &kept.message, &kept.related);
            kept.changes.extend(next.changes.iter().filter(|_| is_repeat));
            is_repeat
        });
        self.findings = findings;
        Ok(())
    }

    /// `source` is the one that the session last saw.
    pub fn check<'a>(&'a self, source: &'a Source) -> Check<'a> {
        let code = Code { source, settings: &self.settings, chip: self.chip, program: &self.program, cfg: &self.cfg };
        Check { code, machine: self.isa.machine(code), counters: &self.counters, distances: &self.distances }
    }

    /// In text order.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Hints on the waits on these lines that retire nothing.
    pub fn idle_waits(&self, source: &Source, lines: Range<u32>) -> Vec<Finding> {
        hazards::idle_waits(&self.check(source), |at| lines.contains(&self.program[at].origin.line)).collect()
    }

    pub fn has_idle_waits(&self, source: &Source) -> bool {
        hazards::idle_waits(&self.check(source), |_| true).next().is_some()
    }

    pub fn chip(&self) -> Chip {
        self.chip
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn unanalysed(&self) -> usize {
        self.program.instrs.iter().filter(|instr| instr.flags.contains(Flags::UNKNOWN)).count()
    }
}
