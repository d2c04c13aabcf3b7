//! What is carried from line to line, and the pass that reads one line of the checked file.

use std::cell::RefCell;
use std::sync::Arc;

use gpuasm_analysis::{Extent, Frame, MarkKind, Origin, Problem, Program, Rule};
use gpuasm_isa::rules::{INVALID_SYNTAX, LIMIT, UNANALYSED};
use gpuasm_isa::stencils::Stencils;
use gpuasm_isa::{Reader, Reading, Settings};
use gpuasm_syntax::{LineParser, Source};

use super::Kind;
use super::dialect::Dialect;
use super::directives::Sections;
use super::expansion::Budget;
use super::input::{Form, Input, Line};
use super::listings::Shader;
use super::macros::Macros;
use super::memo::Memo;
use super::symbols::{Builtins, Symbols};
use super::table::Table;
use super::target;
use super::wave::Wave;
use crate::chip::Chip;
use crate::lower::VgprBanks;
use crate::lower::varying::Varying;

/// One line of the checked file gets at most this many errors, however much it expands to.
const MAX_ERRORS: usize = 10;

thread_local! {
    pub static PARSER: RefCell<LineParser<Kind>> = RefCell::new(LineParser::new(tree_sitter_amdgpu::LANGUAGE));
static STENCILS: RefCell<Stencils<Varying>> = RefCell::new(Stencils::new(false));
}

pub fn reading(source: &Source, chip: Chip, settings: &Settings) -> Reading {
    let dialect = Dialect::of(source, settings);
    let chip = chip.with(target::declared_modes(source));
    let mut wave = Wave::of(source, chip, dialect);
    let has_includes = dialect == Dialect::Source && source.contains(".include");
    let state = State {
        dialect,
        symbols: Symbols::new(wave.restart(chip), dialect == Dialect::Source && measures_code(source)),
        wave,
        banks: VgprBanks::default(),
        counts_registers: dialect == Dialect::Source && (source.contains(".amdgcn.next_free_") || has_includes),
        macros: Macros::new(source.contains("\\@") || has_includes),
        entries: Table::default(),
        sections: Sections::default(),
        shader: Shader::default(),
        budget: Budget::default(),
        position: Position::Start,
        open_conditionals: 0,
        unit: 0,
        after_metadata: false,
        incomplete: false,
        ended: false,
    };
    Reading::new(AmdReader { settings: Arc::new(settings.clone()), memo: Arc::default(), state })
}

/// Whether a count or a condition subtracts from `.`, as code that pads itself to a size does.
fn measures_code(source: &Source) -> bool {
    let bytes = source.text().as_bytes();
    let mut dots = source.find_all(". -").chain(source.find_all(".-"));
    dots.any(|at| {
        let line = source.line(source.line_at(at)).trim_ascii_start();
        bytes[..at].ends_with(b"(")
            || bytes[..at].ends_with(b" ") && !line.starts_with(".size") && !line.starts_with(['/', ';'])
    })
}

#[derive(Clone, PartialEq)]
pub struct State {
    pub dialect: Dialect,
    pub symbols: Symbols,
    pub wave: Wave,
    pub banks: VgprBanks,
    /// Whether anything might read `.amdgcn.next_free_vgpr`. Counting makes more edits reach the end of the file.
    pub counts_registers: bool,
    pub macros: Macros,
    /// The labels that directives have announced.
    pub entries: Table<Entry>,
    pub sections: Sections,
    pub shader: Shader,
    pub budget: Budget,
    pub position: Position,
    pub open_conditionals: u32,
    /// Counts the assembler outputs that were pasted together.
    pub unit: u32,
    pub after_metadata: bool,
    /// Some text could not be read, and an error says so. Whatever is undefined from here on may be defined there.
    pub incomplete: bool,
    pub ended: bool,
}

/// All of the state that a macro call may read or change but its tables, its budget and its count of calls.
pub type Scalars = (Builtins, Wave, VgprBanks, Sections, Position, u32, [bool; 3]);

impl State {
    #[inline]
    pub fn scalars(&self) -> Scalars {
        let flags = [self.macros.alternate, self.after_metadata, self.incomplete];
        (self.symbols.builtins, self.wave, self.banks, self.sections, self.position, self.open_conditionals, flags)
    }

    pub fn set_scalars(&mut self, scalars: Scalars) {
        let flags;
        (self.symbols.builtins, self.wave, self.banks, self.sections, self.position, self.open_conditionals, flags) =
            scalars;
        [self.macros.alternate, self.after_metadata, self.incomplete] = flags;
    }
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Entry {
    Function,
    Global,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Position {
    /// No code or label has been read.
    Start,
    /// What comes next may be executed.
    Reachable,
    /// After a jump or the end of a program.
    Unreachable,
    /// There, and then after a label.
    Labelled,
}

#[derive(Clone)]
struct AmdReader {
    settings: Arc<Settings>,
    memo: Arc<Memo>,
    state: State,
}

/// A session's settings never change.
impl PartialEq for AmdReader {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Reader for AmdReader {
    fn read(&mut self, source: &Source, line: u32, out: &mut Program) -> u32 {
        STENCILS.with_borrow_mut(|stencils| {
            let Self { settings, memo, state } = self;
            let mut pass = Pass {
                state,
                start: out.extent(),
                settings,
                memo,
                stencils,
                out,
                nesting: Nesting::default(),
                address: None,
                counted_calls: 0,
            };
            let problems = pass.out.problems.len();
            let next = match pass.state.dialect {
                Dialect::Source => pass.source_line(source, line),
                Dialect::Objdump => pass.objdump_line(source, line),
                Dialect::Aco => pass.aco_line(source, line),
            };
            if out.problems.len() > problems + 1 {
                thin_out(&mut out.problems, problems);
            }
            next
        })
    }

    fn finish(&self, source: &Source, out: &mut Program) {
        if self.state.open_conditionals > 0 && !self.state.ended {
            let end = Origin::new(source.line_count() - 1, 0..0);
            out.problem(end, &INVALID_SYNTAX, "the file ends inside an `.if`; add `.endif`");
        }
    }

    fn last_remembered_line(&self) -> Option<u32> {
        self.state.macros.last_line
    }
}

/// Leaves a few different errors of those from `first` on. Whatever is unanalysed or past a limit stays.
#[cold]
fn thin_out(problems: &mut Vec<Problem>, first: usize) {
    let mut errors = Vec::new();
    let is_needless = |problem: &mut Problem| {
        let may_go = *problem.rule != UNANALYSED && *problem.rule != LIMIT;
        let goes = may_go && (errors.len() == MAX_ERRORS || errors.contains(&problem.message));
        if may_go && !goes {
            errors.push(problem.message.clone());
        }
        goes
    };
    problems.extract_if(first.., is_needless).for_each(drop);
}

pub struct Pass<'a> {
    pub state: &'a mut State,
    pub settings: &'a Settings,
    pub memo: &'a Memo,
    pub stencils: &'a mut Stencils<Varying>,
    pub out: &'a mut Program,
    /// How much was in `out` before this line.
    pub start: Extent,
    pub nesting: Nesting,
    /// That of the statement, in a listing.
    pub address: Option<u32>,
    /// The calls of macros that use `\@` or `\+`.
    pub counted_calls: u32,
}

/// The expansion that is being read.
#[derive(Clone, Default)]
pub struct Nesting {
    /// The outermost macro call or include.
    pub call: Option<Origin>,
    pub frame: Option<Arc<Frame>>,
    /// Macro calls, repetitions and includes.
    pub depth: u32,
}

/// Why the rest of an expansion is not read.
pub enum Leave {
    /// `.exitm`.
    Body,
    /// `.end`, or a limit.
    Everything,
}

pub type Outcome = Result<(), Leave>;

impl Pass<'_> {
    /// Reads a statement with all that it encloses, and returns the line after it.
    pub fn source_line(&mut self, source: &Source, number: u32) -> u32 {
        if number == 0 {
            self.define_settings();
        }
        self.state.budget.refill();
        let (mut input, mut buffer) = (Input::File { source, next: number }, String::new());
        let open_conditionals = self.state.open_conditionals;
        if let Some(line) = input.next(&mut buffer)
            && self.paid_statement(line, &mut input).is_err()
        {
            self.state.open_conditionals = open_conditionals;
        }
        self.resume_at(source, &input)
    }

    pub fn resume_at(&self, source: &Source, input: &Input) -> u32 {
        match *input {
            Input::File { next, .. } if !self.state.ended => next,
            _ => source.line_count(),
        }
    }

    #[inline(always)]
    pub fn origin(&mut self, line: Line) -> Origin {
        let written = Origin::new(line.number, line.columns());
        if self.nesting.depth == 0 && line.form != Form::Composed {
            return written;
        }
        self.out.expanded(self.nesting.call.unwrap_or(written), self.nesting.frame.clone(), line.number, line.text)
    }

    /// `name` is a slice of the line's text.
    pub fn mark(&mut self, line: Line, kind: MarkKind, name: &str) {
        let origin = self.origin(line.narrowed(name));
        self.out.mark(origin, kind, name);
    }

    pub fn report(&mut self, line: Line, rule: &'static Rule, message: impl Into<String>) {
        let origin = self.origin(line);
        self.out.problem(origin, rule, message);
    }

    pub fn invalid(&mut self, line: Line, message: impl Into<String>) {
        self.report(line, &INVALID_SYNTAX, message);
    }

    /// Starts code that shares no labels or addresses with what came before.
    pub fn new_scope(&mut self, line: Line) {
        let origin = self.origin(line);
        self.out.mark(origin, MarkKind::Scope, "");
        self.state.unit += 1;
        self.state.position = Position::Start;
        self.state.symbols.builtins.chip = self.state.wave.restart(self.state.symbols.builtins.chip);
    }
}
