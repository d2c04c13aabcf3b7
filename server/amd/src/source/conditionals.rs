//! The `.if` family. An arm that is not taken is passed over at once, so only the open arms are counted.

use gpuasm_analysis::{MarkKind, Origin};

use super::directives::Directive;
use super::input::{Input, Line};
use super::reader::{Outcome, Pass};
use super::words::{skip_comma, split_name, split_string};

#[derive(Clone, Copy, PartialEq)]
pub enum Test {
    /// Whether it holds for a negative value, for zero and for a positive value.
    Sign([bool; 3]),
    Defined(bool),
    Blank(bool),
    SameText(bool),
    SameString(bool),
}

const NOT_ZERO: Test = Test::Sign([true, false, true]);

impl Pass<'_> {
    pub fn open_conditional(&mut self, line: Line, test: Test, arguments: &str, input: &mut Input) -> Outcome {
        match self.holds(line, test, arguments) {
            Some(true) => {
                self.state.open_conditionals += 1;
                Ok(())
            }
            decided => self.skip_arms(line, decided.is_some(), input),
        }
    }

    /// At the end of the arm that was taken.
    pub fn end_arm(&mut self, line: Line, directive: Directive, input: &mut Input) -> Outcome {
        let Some(still_open) = self.state.open_conditionals.checked_sub(1) else {
            self.invalid(line, "there is no `.if` for this to belong to");
            return Ok(());
        };
        self.state.open_conditionals = still_open;
        if directive == Directive::EndIf { Ok(()) } else { self.skip_arms(line, false, input) }
    }

    /// Reads past `.endif`, or if `seeking`, into the first arm whose condition holds.
    fn skip_arms(&mut self, opening: Line, mut seeking: bool, input: &mut Input) -> Outcome {
        let (mut buffer, mut depth, mut first) = (String::new(), 0u32, opening.number + 1);
        loop {
            self.spend(opening, input.skip_to_directive())?;
            let Some(line) = self.next_line(input, &mut buffer)? else {
                self.invalid(opening, "this conditional never ends; add `.endif`");
                return Ok(());
            };
            match Directive::of(line.text) {
                (Directive::If(_), _) => depth += 1,
                (Directive::EndIf, _) if depth > 0 => depth -= 1,
                (directive @ (Directive::ElseIf | Directive::Else | Directive::EndIf), condition) if depth == 0 => {
                    if self.nesting.depth == 0 && first < line.number {
                        self.out.mark(Origin::new(first, 0..0), MarkKind::Inactive(line.number - first), "");
                    }
                    first = line.number + 1;
                    let holds = match directive {
                        Directive::EndIf => return Ok(()),
                        Directive::ElseIf if seeking => self.holds(line, NOT_ZERO, condition),
                        _ => Some(seeking),
                    };
                    if holds == Some(true) {
                        self.state.open_conditionals += 1;
                        return Ok(());
                    }
                    seeking &= holds.is_some();
                }
                _ => {}
            }
        }
    }

    /// `None`, after an error, if it cannot be told. Then no arm is read.
    fn holds(&mut self, line: Line, test: Test, arguments: &str) -> Option<bool> {
        let holds = match test {
            Test::Sign(holds) => self.absolute(line, arguments).map(|value| holds[(value.signum() + 1) as usize]),
            Test::Blank(wanted) => Some(arguments.is_empty() == wanted),
            Test::Defined(wanted) => match split_name(arguments) {
                (name, "") if !name.is_empty() => Some(self.state.symbols.is_defined(name) == wanted),
                _ => self.expected(line, "one name"),
            },
            Test::SameText(wanted) => match arguments.split_once(',') {
                Some((left, right)) => Some((left.trim_ascii() == right.trim_ascii()) == wanted),
                None => self.expected(line, "two texts with a comma between them"),
            },
            Test::SameString(wanted) => {
                let compare = |(left, rest)| Some((left == split_string(skip_comma(rest))?.0) == wanted);
                split_string(arguments).and_then(compare).or_else(|| self.expected(line, "two quoted strings"))
            }
        };
        if holds.is_none() {
            self.lose_text(line);
        }
        holds
    }

    fn expected(&mut self, line: Line, what: &str) -> Option<bool> {
        self.invalid(line, format!("expected {what}"));
        None
    }
}
