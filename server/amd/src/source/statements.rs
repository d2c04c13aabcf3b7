//! Tells the kinds of statement apart, and reads labels and assignments.

use compact_str::CompactString;
use gpuasm_analysis::{MarkKind, Origin};
use gpuasm_isa::rules::{INVALID_SYNTAX, LIMIT, UNANALYSED, UNDEFINED_SYMBOL};
use gpuasm_syntax::ParseError;

use super::Kind;
use super::directives::Directive;
use super::expression::{Expression, integer};
use super::input::{Form, Input, Line};
use super::reader::{Entry, Outcome, PARSER, Pass, Position};
use super::symbols::Lack;
use super::words::{split_name, split_word};

impl Pass<'_> {
    /// A statement that opens a block takes the block's lines from `input`.
    #[inline]
    pub fn statement(&mut self, mut line: Line, input: &mut Input) -> Outcome {
        loop {
            let (name, rest) = split_name(line.text);
            if name.is_empty() {
                self.nameless(line);
            } else if let Some(rest) = rest.strip_prefix(':') {
                self.label(line, name);
                line = line.narrowed(rest.trim_ascii_start());
                continue;
            } else if let Some(value) = rest.strip_prefix('=').filter(|value| !value.starts_with('=')) {
                self.assign(line, name, value);
            } else if let Some(definition) = self.state.macros.get(name) {
                return self.call(line, &definition, rest);
            } else if name.starts_with('.') {
                return self.directive(line, Directive::named(name), rest, input);
            } else {
                self.instruction(line);
            }
            return Ok(());
        }
    }

    fn nameless(&mut self, line: Line) {
        if line.form == Form::OpenComment {
            self.invalid(line, "this comment never ends; add `*/`");
        } else if let Some(comment) = line.text.strip_prefix('#') {
            let is_preprocessed =
                self.settings.path.as_ref().and_then(|path| path.extension()).is_some_and(|it| it == "S");
            let is_command = matches!(split_word(comment).0, "define" | "include" | "if" | "ifdef" | "ifndef");
            if is_preprocessed && is_command && !std::mem::replace(&mut self.state.incomplete, true) {
                self.report(line, &UNANALYSED, "the C preprocessor is not run; check the output of `clang -E`");
            }
        } else if !line.text.is_empty() {
            self.instruction(line);
        }
    }

    pub fn label(&mut self, line: Line, name: &str) {
        let position = self.state.position;
        let is_numbered = name.starts_with(|first: char| first.is_ascii_digit());
        let starts_kernel = match self.state.entries.get(name) {
            Some(Entry::Function) => true,
            Some(Entry::Global) => position != Position::Reachable,
            None => position == Position::Start && !is_numbered && !name.starts_with(".L"),
        };
        let in_code = self.state.sections.in_code();
        self.mark(line, if starts_kernel && in_code { MarkKind::Kernel } else { MarkKind::Label }, name);
        if in_code && position != Position::Reachable {
            self.state.position = Position::Labelled;
        }
        if !is_numbered && !self.state.symbols.define_label(name, self.state.unit) {
            self.invalid(line.narrowed(name), format!("the label `{name}` is already defined"));
        }
    }

    pub fn assign(&mut self, line: Line, name: &str, value: &str) {
        let Some(expression) = self.expression(line, value) else { return self.state.symbols.set_reported(name) };
        let kind = MarkKind::Symbol(expression.value());
        // Macros count with symbols, and only the first of those many values is worth a mark.
        if self.state.symbols.assign(name, expression) || line.form == Form::Verbatim {
            self.mark(line, kind, name);
        }
    }

    pub fn define_settings(&mut self) {
        for (name, value) in &self.settings.defines {
            match self.parse_expression(if value.is_empty() { "1" } else { value }) {
                Ok(Expression::Invalid) | Err(_) => {
                    let message = format!("the definition `{name}={value}` is not a number or an expression");
                    self.out.problem(Origin::default(), &INVALID_SYNTAX, message);
                    self.state.symbols.set_reported(name);
                }
                Ok(expression) => _ = self.state.symbols.assign(name, expression),
            }
        }
    }

    /// Reports bad syntax.
    fn expression(&mut self, line: Line, text: &str) -> Option<Expression> {
        match self.parse_expression(text) {
            Ok(expression) => return Some(expression),
            Err(ParseError::Invalid(_)) if text.trim_ascii().is_empty() => self.invalid(line, "expected a value"),
            Err(ParseError::Invalid(_)) => self.invalid(line, "this is not a valid expression"),
            Err(limit) => self.report(line, &LIMIT, limit.to_string()),
        }
        None
    }

    fn parse_expression(&mut self, text: &str) -> Result<Expression, ParseError> {
        let text = text.trim_ascii();
        if let Some(value) = integer(text) {
            return Ok(Expression::Value(value));
        }
        // One wrapper for every use lets them all share the parser's cache.
        let assignment = CompactString::const_new("x=") + text;
        PARSER.with_borrow_mut(|parser| {
            let statement = parser.parse(&assignment)?.find(|node| node.kind() == Kind::Assignment);
            let value = statement.and_then(|statement| statement.children().nth(1));
            Ok(value.map_or(Expression::Invalid, |value| self.state.symbols.fold(value)))
        })
    }

    /// The value of an expression that must have one here. Reports why it has none.
    pub fn absolute(&mut self, line: Line, text: &str) -> Option<i64> {
        let expression = self.expression(line, text)?;
        self.state.symbols.resolve(&expression).map_err(|lack| self.report_lack(line, lack)).ok()
    }

    /// The same, where nothing is lost without it.
    pub fn optional(&mut self, text: &str) -> Option<i64> {
        let expression = self.parse_expression(text).ok()?;
        self.state.symbols.resolve(&expression).ok()
    }

    pub fn report_lack(&mut self, line: Line, lack: Lack) {
        match lack {
            Lack::Reported => {}
            Lack::Undefined(_) if self.state.incomplete => {}
            Lack::Undefined(name) => {
                self.state.symbols.set_reported(&name);
                let place = line.text.find(name.as_str()).map_or(line.text, |at| &line.text[at..at + name.len()]);
                let message = format!(
                    "`{name}` is not defined here; set it earlier, pass `-D {name}=VALUE`, or add it to `define` in gpuasm.toml"
                );
                self.report(line.narrowed(place), &UNDEFINED_SYMBOL, message);
            }
            Lack::Address => self.report(line, &UNANALYSED, "this depends on addresses, which are not worked out"),
            Lack::Invalid => self.invalid(
                line,
                "this has no value: a bad number, an unknown function, a division by zero or a circular definition",
            ),
        }
    }
}
