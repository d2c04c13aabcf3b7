//! A program with what the engines found in it.

use std::ops::{Deref, Range};

use gpuasm_analysis::counters::{self, Conflict, InFlight};
use gpuasm_analysis::distances;
use gpuasm_analysis::{Access, Cfg, Chip, Expansion, Frame, FrameKind, InstrId, Kernel, Origin, Program, Rule};
use gpuasm_syntax::{Edit, Source, Span};

use crate::{Change, Finding, Machine, Related, Settings};

/// A call chain longer than this is cut short in a finding.
const MAX_CHAIN: usize = 8;

/// A text with its program and graph.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub source: &'a Source,
    pub settings: &'a Settings,
    /// The file's chip. In a file with several, each instruction has its own.
    pub chip: Chip,
    pub program: &'a Program,
    pub cfg: &'a Cfg,
}

impl<'a> Code<'a> {
    /// The instruction's statement, after macro expansion. Its accesses' columns are offsets into this.
    pub fn text(&self, at: InstrId) -> &'a str {
        match self.program.expansion(self.program[at].origin) {
            Some(expansion) => self.program.expanded_text(expansion),
            None => self.source.slice(self.span(at)),
        }
    }

    pub fn span(&self, at: InstrId) -> Span {
        span_of(self.program[at].origin)
    }

    /// The operand's place; the whole statement's if it is implicit or was expanded.
    pub fn access_span(&self, at: InstrId, access: &Access) -> Span {
        let (origin, whole) = (self.program[at].origin, self.span(at));
        if origin.is_expanded() || access.start == access.end {
            return whole;
        }
        Span { start: whole.start + u32::from(access.start), end: whole.start + u32::from(access.end), ..whole }
    }

    /// The instruction's line in the checked file, as people count.
    pub fn line_number(&self, at: InstrId) -> u32 {
        self.program[at].origin.line + 1 + self.settings.line_offset
    }

    /// How a message names the instruction's line: `12`, or `12 of tiles.inc`.
    pub fn line_name(&self, at: InstrId) -> String {
        match self.included_at(at) {
            Some((include, line)) => format!("{} of {}", line + 1, include.name),
            None => self.line_number(at).to_string(),
        }
    }

    /// The included file and line that hold the instruction, or the outermost macro call that it comes from.
    fn included_at(&self, at: InstrId) -> Option<(&'a Frame, u32)> {
        let body = self.program.expansion(self.program[at].origin)?;
        let mut found = None;
        for (frame, line) in body.chain() {
            found = (frame.kind == FrameKind::Include).then(|| found.unwrap_or((frame, line)));
        }
        found
    }

    pub fn kernel_name(&self, kernel: &Kernel) -> Option<&'a str> {
        kernel.mark.map(|mark| self.program.marks[mark].name.as_str())
    }

    /// A finding on a whole instruction, with its chain of macro calls.
    pub fn finding(&self, rule: &'static Rule, at: InstrId, message: impl Into<String>) -> Finding {
        self.finding_at(rule, self.program[at].origin, message)
    }

    pub fn finding_at(&self, rule: &'static Rule, origin: Origin, message: impl Into<String>) -> Finding {
        let mut finding = Finding::new(rule, span_of(origin), message);
        for (frame, line) in self.program.expansion(origin).into_iter().flat_map(Expansion::chain).take(MAX_CHAIN) {
            let message = match frame.kind {
                FrameKind::Macro => format!("in macro {}", frame.name),
                FrameKind::Include => format!("in {}", frame.name),
            };
            let span = if frame.file.is_some() { Span::new(line, 0..0) } else { self.source.trimmed(line) };
            finding.related.push(Related { file: frame.file.clone(), span, message });
        }
        finding
    }

    pub fn related(&self, at: InstrId, message: impl Into<String>) -> Related {
        let included = self.included_at(at).map(|(include, line)| (include.file.clone(), Span::new(line, 0..0)));
        let (file, span) = included.unwrap_or((None, self.span(at)));
        let mut message = message.into();
        let innermost = self.program.expansion(self.program[at].origin).and_then(|body| body.chain().next());
        if let Some((frame, line)) = innermost.filter(|(frame, _)| frame.kind == FrameKind::Macro) {
            message += &format!(" (line {}, in macro {})", line + 1, frame.name);
        }
        Related { file, span, message }
    }

    /// Exchanges the lines of instruction `at` and the next one.
    pub fn exchange_lines(&self, at: InstrId) -> Result<Vec<Edit>, String> {
        let line = |at: InstrId| self.program.instrs.get(at as usize).map(|instr| instr.origin.line);
        let (first, second) = (self.program[at].origin.line, self.program[at + 1].origin.line);
        if self.program[at].origin.is_expanded() || self.program[at + 1].origin.is_expanded() {
            return Err("it comes from a macro or a repetition".into());
        }
        if first == second || line(at.wrapping_sub(1)) == Some(first) || line(at + 2) == Some(second) {
            return Err("it shares its line with another instruction".into());
        }
        let whole = |line| Span { line, start: 0, end: u32::MAX };
        let replace = |line, by| self.source.replace(whole(line), self.source.line(by));
        Ok(vec![replace(first, second), replace(second, first)])
    }
}

fn span_of(origin: Origin) -> Span {
    Span { line: origin.line, start: origin.start.into(), end: origin.end.into() }
}

pub struct Check<'a> {
    pub code: Code<'a>,
    pub machine: Box<dyn Machine + 'a>,
    pub counters: &'a counters::Solution,
    pub distances: &'a distances::Solution,
}

impl<'a> Deref for Check<'a> {
    type Target = Code<'a>;

    fn deref(&self) -> &Code<'a> {
        &self.code
    }
}

impl Check<'_> {
    pub fn counter_engine(&self) -> counters::Engine<'_> {
        counters::Engine::new(self.program, &*self.machine, self.chip)
    }

    /// What may be in flight on reaching `at`, before its own waits.
    pub fn in_flight_before(&self, at: InstrId) -> InFlight {
        self.counters.state_before(&mut self.counter_engine(), at)
    }

    /// The same for each of many instructions, in one pass.
    pub fn each_in_flight(&self, instrs: Range<InstrId>, visit: impl FnMut(InstrId, &InFlight)) {
        self.counters.replay(&mut self.counter_engine(), instrs, visit);
    }

    /// In text order, judged or not.
    pub fn conflicts(&self) -> impl Iterator<Item = &Conflict> {
        self.counters.notes().filter_map(|note| if let counters::Note::Conflict(it) = note { Some(it) } else { None })
    }

    /// The edits for changes in any order, ready to apply.
    pub fn spell(&self, mut changes: Vec<Change>) -> Vec<Edit> {
        changes.sort_by_key(Change::at);
        Edit::normalise(self.machine.spell(self, &changes))
    }
}
