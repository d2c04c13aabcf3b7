//! Splits the parameters of a macro, and the arguments of a call or `.irp`.

use std::borrow::Cow;

use compact_str::CompactString;

use super::words::{NAME, quoted_len, skip_comma, split_word};

const MAX_PARAMETERS: usize = 256;

#[derive(Default, Hash)]
pub struct Parameter {
    pub name: CompactString,
    default: CompactString,
    required: bool,
    takes_the_rest: bool,
}

impl Parameter {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

pub fn parameters(mut text: &str) -> Result<Vec<Parameter>, String> {
    let mut parameters: Vec<Parameter> = Vec::new();
    while !text.is_empty() {
        let (name, mut rest) = split_word(text);
        match parameters.last() {
            _ if name.is_empty() => return Err("expected the name of a parameter".into()),
            _ if parameters.iter().any(|other| other.name == name) => {
                return Err(format!("there are two parameters named `{name}`"));
            }
            _ if parameters.len() == MAX_PARAMETERS => {
                return Err(format!("this macro has more than the limit of {MAX_PARAMETERS} parameters"));
            }
            Some(last) if last.takes_the_rest => return Err(format!("`{}:vararg` must come last", last.name)),
            _ => {}
        }
        let mut parameter = Parameter::named(name);
        if let Some(qualified) = rest.strip_prefix(':') {
            let qualifier;
            (qualifier, rest) = split_word(qualified.trim_ascii_start());
            match qualifier {
                "req" => parameter.required = true,
                "vararg" => parameter.takes_the_rest = true,
                _ => return Err(format!("expected `req` or `vararg` after `{name}:`")),
            }
        }
        if let Some(default) = rest.strip_prefix('=') {
            let value;
            (value, rest) = split_argument(default.trim_ascii_start(), false)?;
            parameter.default = value.unwrap_or_default().as_ref().into();
        }
        parameters.push(parameter);
        text = skip_comma(rest);
    }
    Ok(parameters)
}

/// An argument's value, `None` if it is blank, and the text after it.
type Split<'a> = (Option<Cow<'a, str>>, &'a str);

/// The arguments that are still to be read.
pub struct Arguments<'a, 'e> {
    pub text: &'a str,
    /// Under `.altmacro`, gives the value of a `%expression`.
    pub evaluate: Option<&'e mut dyn FnMut(&str) -> i64>,
}

impl<'a> Arguments<'a, '_> {
    /// One value for each parameter.
    pub fn bind(mut self, parameters: &'a [Parameter]) -> Result<Vec<Cow<'a, str>>, String> {
        let mut values: Vec<Option<Cow<str>>> = vec![None; parameters.len()];
        let (mut position, mut by_name) = (0, false);
        while !self.text.is_empty() {
            let takes_the_rest = parameters.get(position).is_some_and(|parameter| parameter.takes_the_rest);
            let index = match self.keyword() {
                Some(name) => {
                    by_name = true;
                    let index = parameters.iter().position(|parameter| parameter.name == name);
                    index.ok_or_else(|| format!("it has no parameter `{name}`"))?
                }
                None if by_name => return Err("an argument without a name follows one with a name".into()),
                None => position,
            };
            match (self.value(takes_the_rest)?, values.get_mut(index)) {
                (None, _) => {}
                (value, Some(slot)) => *slot = value,
                (_, None) => return Err(format!("there are too many arguments: it takes {}", parameters.len())),
            }
            position += 1;
        }
        let complete = |(value, parameter): (Option<_>, &'a Parameter)| match value {
            None if parameter.required => Err(format!("it needs a value for `{}`", parameter.name)),
            _ => Ok(value.unwrap_or(Cow::Borrowed(parameter.default.as_str()))),
        };
        values.into_iter().zip(parameters).map(complete).collect()
    }

    /// Every value up to the last that is not blank.
    pub fn list(mut self) -> Result<Vec<Cow<'a, str>>, String> {
        let (mut values, mut len) = (Vec::new(), 0);
        while !self.text.is_empty() {
            let value = self.value(false)?;
            len = if value.is_some() { values.len() + 1 } else { len };
            values.push(value.unwrap_or_default());
        }
        values.truncate(len);
        Ok(values)
    }

    fn keyword(&mut self) -> Option<&'a str> {
        let (name, rest) = split_word(self.text);
        let value = rest.strip_prefix('=').filter(|value| !value.starts_with('='))?;
        self.text = name.starts_with(|first: char| !first.is_ascii_digit()).then(|| value.trim_ascii_start())?;
        Some(name)
    }

    fn value(&mut self, takes_the_rest: bool) -> Result<Option<Cow<'a, str>>, String> {
        let (value, rest) = if let Some(evaluate) = &mut self.evaluate
            && let Some(expression) = self.text.strip_prefix('%')
        {
            let (expression, rest) = split_argument(expression.trim_ascii_start(), true)?;
            (Some(evaluate(&expression.unwrap_or_default()).to_string().into()), rest)
        } else if let Some(split) = self.evaluate.as_ref().and_then(|_| split_angle_string(self.text)) {
            split
        } else if takes_the_rest {
            (Some(self.text.into()), "")
        } else {
            split_argument(self.text, false)?
        };
        self.text = skip_comma(rest);
        Ok(value)
    }
}

/// Outside parentheses a comma ends an argument, and so does a blank that touches no operator. Blanks around
/// operators, and the quotes of strings, are dropped.
fn split_argument(text: &str, percent_is_operator: bool) -> Result<Split<'_>, String> {
    let bytes = text.as_bytes();
    let is_operator = |at: usize| match bytes.get(at) {
        Some(b'+' | b'-' | b'~' | b'/' | b'*' | b'=' | b'|' | b'^' | b'&' | b'!' | b'<' | b'>') => true,
        Some(b'%') => percent_is_operator,
        Some(b'.') => ![at.wrapping_sub(1), at + 1].iter().any(|&at| bytes.get(at).is_some_and(|&b| NAME.has(b))),
        _ => false,
    };
    let mut joined = String::new();
    let (mut kept_from, mut at, mut depth) = (0, 0, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b',' if depth == 0 => break,
            b' ' | b'\t' if depth == 0 => {
                let after = text.len() - text[at..].trim_ascii_start().len();
                if !is_operator(at.wrapping_sub(1)) && !is_operator(after) {
                    break;
                }
                joined.push_str(&text[kept_from..at]);
                (kept_from, at) = (after, after);
            }
            b'"' => {
                let end = at + quoted_len(&bytes[at..]).ok_or("a string has no closing quote")?;
                joined.extend([&text[kept_from..at], &text[at + 1..end - 1]]);
                (kept_from, at) = (end, end);
            }
            b'\'' => at += quoted_len(&bytes[at..]).unwrap_or(1),
            b'(' => (depth, at) = (depth + 1, at + 1),
            b')' if depth > 0 => (depth, at) = (depth - 1, at + 1),
            _ => at += 1,
        }
    }
    if depth > 0 {
        return Err("a parenthesis is not closed".into());
    }
    let value = if kept_from == 0 { Cow::Borrowed(&text[..at]) } else { Cow::Owned(joined + &text[kept_from..at]) };
    Ok(((at > 0).then_some(value), text[at..].trim_ascii_start()))
}

/// `<text>`, in which `!` escapes the next character.
fn split_angle_string(text: &str) -> Option<Split<'_>> {
    let mut characters = text.strip_prefix('<')?.chars();
    let mut value = String::new();
    loop {
        match characters.next()? {
            '>' => return Some((Some(value.into()), characters.as_str().trim_ascii_start())),
            '!' => value.push(characters.next()?),
            other => value.push(other),
        }
    }
}
