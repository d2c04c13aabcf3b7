//! `.macro` and calls of macros, `.rept`, `.irp` and `.irpc`.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use compact_str::CompactString;
use gpuasm_analysis::{FrameKind, MarkKind};

use super::arguments::{self, Arguments, Parameter};
use super::directives::Directive;
use super::input::{BodyLine, Input, Line};
use super::reader::{Leave, Outcome, Pass};
use super::substitution::Substitution;
use super::table::{self, Table};
use super::words::{skip_comma, split_name};

#[derive(Clone, Default, PartialEq)]
pub struct Macros {
    defined: Table<Arc<Macro>>,
    /// `\+`, for the macros that use it.
    calls_of: Table<u32>,
    /// `\@`. It stays 0 where nothing can read it, so that a new call does not change the rest of the file.
    pub calls: u32,
    counts_calls: bool,
    pub alternate: bool,
    /// The last line of the checked file that is in a macro.
    pub last_line: Option<u32>,
}

impl Macros {
    pub fn new(counts_calls: bool) -> Self {
        Self { counts_calls, ..Self::default() }
    }

    /// A hash of all the definitions.
    pub fn fingerprint(&self) -> u64 {
        self.defined.fingerprint
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<Arc<Macro>> {
        self.defined.get(name).cloned()
    }

    fn substitution(&self) -> Substitution<'static> {
        Substitution { calls: Some(self.calls), alternate: self.alternate, ..Substitution::default() }
    }
}

pub struct Macro {
    name: CompactString,
    parameters: Vec<Parameter>,
    body: Vec<BodyLine>,
    file: Option<Arc<Path>>,
    counts_own_calls: bool,
    counts_all_calls: bool,
    fingerprint: u64,
}

impl Hash for Macro {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.fingerprint.hash(hasher);
    }
}

impl Pass<'_> {
    pub fn define_macro(&mut self, line: Line, arguments: &str, input: &mut Input) -> Outcome {
        let (name, parameters) = split_name(arguments);
        let Some((body, last_line)) = self.body(line, Directive::EndMacro, input)? else { return Ok(()) };
        let parameters = match arguments::parameters(skip_comma(parameters)) {
            _ if name.is_empty() => Err("expected the name of the macro".to_owned()),
            parameters => parameters,
        };
        let parameters = match parameters {
            Ok(parameters) => parameters,
            Err(message) => {
                self.invalid(line, message);
                self.state.incomplete = true;
                return Ok(());
            }
        };
        if self.state.macros.get(name).is_some() {
            self.invalid(line.narrowed(name), format!("the macro `{name}` is already defined; `.purgem` it first"));
            return Ok(());
        }
        self.mark(line, MarkKind::Macro(last_line.saturating_sub(line.number) + 1), name);
        let (file, macros) = (self.file(), &mut self.state.macros);
        if file.is_none() {
            macros.last_line = macros.last_line.max(Some(last_line));
        }
        let [counts_own_calls, counts_all_calls] =
            ["\\+", "\\@"].map(|count| body.iter().any(|line| line.text().contains(count)));
        if counts_own_calls {
            macros.calls_of.insert(name, 0);
        }
        let fingerprint = table::hash((name, &parameters, &body, &file));
        macros.defined.insert(
            name,
            Arc::new(Macro {
                name: name.into(),
                parameters,
                body,
                file,
                counts_own_calls,
                counts_all_calls,
                fingerprint,
            }),
        );
        Ok(())
    }

    pub fn purge_macro(&mut self, line: Line, arguments: &str) {
        let name = split_name(arguments).0;
        if !self.state.macros.defined.remove(name) && !self.state.incomplete {
            self.invalid(line, format!("there is no macro `{name}`"));
        }
    }

    pub fn call(&mut self, line: Line, definition: &Macro, arguments: &str) -> Outcome {
        let frame = self.frame(line, FrameKind::Macro, &definition.name, definition.file.clone());
        let Macro { name, parameters, body, counts_own_calls, counts_all_calls, .. } = definition;
        self.spend(line, parameters.len())?;
        let Some(values) = self.arguments(line, arguments, |arguments| arguments.bind(parameters)) else {
            return Ok(());
        };
        let macros = &mut self.state.macros;
        let mut substitution = Substitution { parameters, values: &values, ..macros.substitution() };
        macros.calls = macros.calls.wrapping_add(macros.counts_calls.into());
        if *counts_own_calls {
            substitution.iteration = macros.calls_of.get(name.as_str()).copied().unwrap_or(0);
            macros.calls_of.insert(name.as_str(), substitution.iteration.wrapping_add(1));
        }
        let expand = |pass: &mut Self| pass.expand(line, Some(frame.clone()), body, [substitution].into_iter());
        if *counts_own_calls || *counts_all_calls {
            self.counted_calls += 1;
            return expand(self);
        }
        self.memoised(table::hash((definition, &values)), self.outermost_call(line), &frame, expand)
    }

    pub fn repetition(&mut self, line: Line, directive: Directive, arguments: &str, input: &mut Input) -> Outcome {
        let Some((body, _)) = self.body(line, Directive::EndRepeat, input)? else { return Ok(()) };
        let common = self.state.macros.substitution();
        if directive == Directive::Repeat {
            let count = self.absolute(line, arguments);
            let Some(count) = count.and_then(|count| usize::try_from(count).ok()) else {
                if count.is_some() {
                    self.invalid(line, "the count is negative");
                }
                self.lose_text(line);
                return Ok(());
            };
            let count = if body.is_empty() { 0 } else { count };
            self.affords(line, count.saturating_mul(body.len()))?;
            let each = (0..count as u32).map(|iteration| Substitution { calls: None, iteration, ..common });
            return self.repeat(line, &body, table::hash(count), each);
        }
        let (name, list) = split_name(arguments);
        let values = self.arguments(line, skip_comma(list), |values| match values.list()? {
            _ if name.is_empty() || !list.starts_with(',') => Err("expected a name, a comma and values".into()),
            values if directive == Directive::EachValue => Ok(values),
            values => Ok(values.concat().chars().map(|character| character.to_string().into()).collect()),
        });
        let (parameters, values) = (&[Parameter::named(name)], values.unwrap_or_default());
        let each = (0..).zip(values.chunks(1)).map(|(iteration, values)| Substitution {
            parameters,
            values,
            iteration,
            ..common
        });
        self.repeat(line, &body, table::hash((name, &values)), each)
    }

    /// `trips` is a hash of what is substituted. In a macro the result may serve again, though the whole call's cannot.
    fn repeat<'s>(
        &mut self,
        line: Line,
        body: &[BodyLine],
        trips: u64,
        each: impl Iterator<Item = Substitution<'s>>,
    ) -> Outcome {
        let expand = |pass: &mut Self| pass.expand(line, None, body, each);
        match self.nesting.frame.clone().filter(|frame| frame.kind == FrameKind::Macro) {
            Some(frame) => {
                self.memoised(table::hash((body, trips, &frame.file)), self.outermost_call(line), &frame, expand)
            }
            None => expand(self),
        }
    }

    /// Reports arguments that cannot be read.
    fn arguments<'t>(
        &mut self,
        line: Line,
        text: &'t str,
        read: impl FnOnce(Arguments<'t, '_>) -> Result<Vec<Cow<'t, str>>, String>,
    ) -> Option<Vec<Cow<'t, str>>> {
        let (alternate, mut all_known) = (self.state.macros.alternate, true);
        let mut evaluate = |expression: &str| {
            let value = self.absolute(line, expression);
            all_known &= value.is_some();
            value.unwrap_or(0)
        };
        match read(Arguments { text, evaluate: if alternate { Some(&mut evaluate) } else { None } }) {
            Ok(values) if all_known => return Some(values),
            Ok(_) => {}
            Err(message) => self.invalid(line, format!("cannot expand `{}`: {message}", split_name(line.text).0)),
        }
        self.lose_text(line);
        None
    }

    /// The statements up to the matching `end`, and that one's line.
    fn body(
        &mut self,
        opening: Line,
        end: Directive,
        input: &mut Input,
    ) -> Result<Option<(Vec<BodyLine>, u32)>, Leave> {
        let (mut body, mut buffer, mut depth) = (Vec::new(), String::new(), 0u32);
        while let Some(line) = self.next_line(input, &mut buffer)? {
            match Directive::of(line.text).0 {
                directive if directive == end && depth == 0 => return Ok(Some((body, line.number))),
                directive if directive == end => depth -= 1,
                Directive::Macro if end == Directive::EndMacro => depth += 1,
                Directive::Repeat | Directive::EachValue | Directive::EachCharacter if end == Directive::EndRepeat => {
                    depth += 1
                }
                _ => {}
            }
            if !line.text.is_empty() {
                body.push(line.into());
            }
        }
        let end = if end == Directive::EndMacro { ".endm" } else { ".endr" };
        self.invalid(opening, format!("this body never ends; add `{end}`"));
        self.lose_text(opening);
        Ok(None)
    }
}
