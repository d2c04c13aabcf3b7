//! Reads bodies and included files, within the limits that stop runaway sources.

use std::io;
use std::path::Path;
use std::sync::Arc;

use gpuasm_analysis::{Frame, FrameKind, MarkKind, Origin, Program};
use gpuasm_isa::rules::{LIMIT, MISSING_INCLUDE};
use gpuasm_syntax::MAX_LINE_BYTES;

use super::input::{BodyLine, Form, Input, Line};
use super::reader::{Leave, Nesting, Outcome, Pass};
use super::substitution::Substitution;
use super::words::split_string;

/// Macro calls, repetitions and includes inside one another.
const MAX_DEPTH: u32 = 100;
/// A statement costs its length and this, so that empty ones count too.
pub const STATEMENT_COST: usize = 32;
const PROBLEM_COST: usize = 128;
const STEP_COST: usize = 8;
const MAX_BUDGET: usize = 48 << 20;
const BUDGET_PER_LINE: usize = 4 << 10;

/// How many more bytes may be expanded. Each line of the checked file adds some, which keeps the total linear and
/// lets readers agree again soon after an edit.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Budget(usize);

impl std::ops::Sub for Budget {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self(MAX_BUDGET)
    }
}

impl Budget {
    #[inline]
    pub fn refill(&mut self) {
        self.0 = MAX_BUDGET.min(self.0 + BUDGET_PER_LINE);
    }
}

impl Pass<'_> {
    /// Past the limit, the file is read no further.
    #[inline]
    pub fn spend(&mut self, line: Line, bytes: usize) -> Outcome {
        match self.state.budget.0.checked_sub(bytes) {
            Some(left) => self.state.budget.0 = left,
            None => {
                self.state.ended = true;
                // What the line has given so far is large, and no longer worth analysing.
                self.out.splice(self.start, self.out.extent(), Program::default(), 0);
                // The copy has no spare room, which would add up over the chips that the file may be for.
                *self.out = self.out.clone();
                return self.give_up(line, format!("{}; the rest of the file is not read", too_much()));
            }
        }
        Ok(())
    }

    /// Whether a repetition can fit, as far as can be told before it starts.
    pub fn affords(&mut self, line: Line, statements: usize) -> Outcome {
        match statements <= self.state.budget.0 / STATEMENT_COST {
            true => Ok(()),
            false if self.nesting.depth == 0 => self.give_up(line, too_much()),
            // What encloses it has used the budget up.
            false => self.spend(line, usize::MAX),
        }
    }

    #[cold]
    fn give_up(&mut self, line: Line, message: String) -> Outcome {
        let origin = self.origin(line);
        self.out.problem(origin, &LIMIT, message);
        self.lose_text(line);
        Err(Leave::Everything)
    }

    /// Code and definitions may be missing here, and the user has been told why.
    pub fn lose_text(&mut self, line: Line) {
        self.state.incomplete = true;
        self.unread_code(line);
    }

    #[inline]
    pub fn next_line<'a: 'b, 'b>(
        &mut self,
        input: &mut Input<'a>,
        buffer: &'b mut String,
    ) -> Result<Option<Line<'b>>, Leave> {
        let Some(line) = input.next(buffer) else { return Ok(None) };
        if self.nesting.depth > 0 {
            if line.form == Form::Composed && line.text.len() > MAX_LINE_BYTES {
                self.give_up(
                    line,
                    format!("this expands to a statement of more than the limit of {MAX_LINE_BYTES} bytes"),
                )?;
            }
            self.spend(line, STATEMENT_COST + line.text.len())?;
        }
        Ok(Some(line))
    }

    /// Reads a statement, and pays for the work that its length does not show.
    #[inline]
    pub fn paid_statement(&mut self, line: Line, input: &mut Input) -> Outcome {
        let problems = self.out.problems.len();
        self.statement(line, input)?;
        let is_faulty = self.out.problems.len() == problems + 1;
        self.spend(line, usize::from(is_faulty) * PROBLEM_COST + self.state.symbols.steps.take() * STEP_COST)
    }

    fn run(&mut self, mut input: Input) -> Outcome {
        let mut buffer = String::new();
        while let Some(line) = self.next_line(&mut input, &mut buffer)? {
            self.paid_statement(line, &mut input)?;
        }
        Ok(())
    }

    /// Reads a body once for each substitution, or until `.exitm`. A repetition has no frame of its own.
    pub fn expand<'s>(
        &mut self,
        line: Line,
        frame: Option<Arc<Frame>>,
        body: &[BodyLine],
        mut substitutions: impl Iterator<Item = Substitution<'s>>,
    ) -> Outcome {
        let open_conditionals = self.state.open_conditionals;
        let outcome = self.nested(line, frame, |pass| {
            substitutions.try_for_each(|it| pass.run(Input::Body { lines: body.iter(), substitution: &it }))
        });
        if let Err(Leave::Body) = outcome {
            self.state.open_conditionals = open_conditionals;
            return Ok(());
        }
        outcome
    }

    pub fn frame(&self, line: Line, kind: FrameKind, name: &str, file: Option<Arc<Path>>) -> Arc<Frame> {
        let caller = self.nesting.frame.clone().map(|frame| (frame, line.number));
        Arc::new(Frame { kind, name: name.into(), file, caller })
    }

    /// Where the statements stand that a macro call or an include on this line gives.
    pub fn outermost_call(&self, line: Line) -> Origin {
        self.nesting.call.unwrap_or_else(|| Origin::new(line.number, line.columns()))
    }

    /// The file in which the current statement was written, unless that is the checked file.
    pub fn file(&self) -> Option<Arc<Path>> {
        self.nesting.frame.as_ref()?.file.clone()
    }

    fn nested(&mut self, line: Line, frame: Option<Arc<Frame>>, read: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let depth = self.nesting.depth + 1;
        if depth > MAX_DEPTH {
            let culprit = match frame.as_deref() {
                Some(Frame { kind: FrameKind::Include, name, .. }) => format!("; does `{name}` include itself?"),
                Some(Frame { name, .. }) => format!("; does `{name}` call itself without end?"),
                None => String::new(),
            };
            return self.give_up(line, format!("this nests deeper than the limit of {MAX_DEPTH} levels{culprit}"));
        }
        let call = if frame.is_some() { Some(self.outermost_call(line)) } else { self.nesting.call };
        let frame = frame.or_else(|| self.nesting.frame.clone());
        let outer = std::mem::replace(&mut self.nesting, Nesting { call, frame, depth });
        let outcome = read(self);
        self.nesting = outer;
        outcome
    }

    pub fn include(&mut self, line: Line, arguments: &str) -> Outcome {
        let Some((name, "")) = split_string(arguments) else {
            self.invalid(line, "expected a file name in quotes");
            self.lose_text(line);
            return Ok(());
        };
        // Looking for a file takes as long as reading many statements.
        self.spend(line, BUDGET_PER_LINE)?;
        match self.settings.include(name, self.file().as_deref()) {
            Ok((path, source)) => {
                let origin = self.origin(line.narrowed(name));
                self.out.mark(origin, MarkKind::Include, &path.to_string_lossy());
                let frame = self.frame(line, FrameKind::Include, name, Some(path));
                self.nested(line, Some(frame), |pass| pass.run(Input::File { source: &source, next: 0 }))
            }
            Err(error) => {
                let message = match error.kind() {
                    io::ErrorKind::NotFound => {
                        format!(
                            "cannot find `{name}`; pass its folder with `-I`, or add it to `include` in gpuasm.toml"
                        )
                    }
                    _ => format!("cannot read `{name}`: {error}"),
                };
                self.report(line.narrowed(name), &MISSING_INCLUDE, message);
                self.lose_text(line);
                Ok(())
            }
        }
    }
}

fn too_much() -> String {
    format!("this expands to more than the limit of {} MiB of statements", MAX_BUDGET >> 20)
}
