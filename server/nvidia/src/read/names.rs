//! The register and constant names of maxas and turingas sources.

use std::ops::{Range, RangeInclusive};

use gpuasm_analysis::Regs;
use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Kind, Node};
use crate::registers::{FIRST_VIRTUAL, File, Register};

/// A file may declare this many names.
const MAX_NAMES: usize = (Regs::LIMIT - FIRST_VIRTUAL) as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Register(Register),
    Constant,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    meanings: FxHashMap<String, Meaning>,
    /// Undefined names that have had their finding.
    reported: FxHashSet<String>,
    /// A script or a missing include may declare more.
    pub incomplete: bool,
}

/// A name that a line declares, and the columns of the pattern that it comes from.
pub struct Declaration {
    pub name: String,
    pub columns: Range<usize>,
    pub meaning: Meaning,
}

impl Names {
    #[inline]
    pub fn get(&self, name: &str) -> Option<Meaning> {
        self.meanings.get(name).copied()
    }

    pub fn declare(&mut self, name: &str, meaning: Meaning) -> Result<(), String> {
        if self.meanings.len() >= MAX_NAMES {
            return Err(too_many());
        }
        self.meanings.insert(name.to_owned(), meaning);
        Ok(())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.meanings.is_empty()
    }

    pub fn has_registers(&self) -> bool {
        self.meanings.values().any(|meaning| matches!(meaning, Meaning::Register(_)))
    }

    /// Whether an undefined name is yet to be reported.
    pub fn is_news(&self, name: &str) -> bool {
        !self.incomplete && self.reported.len() < MAX_NAMES && !self.reported.contains(name)
    }

    pub fn note_reported(&mut self, name: &str) {
        self.reported.insert(name.to_owned());
    }

    /// What a constant stands for: maxas substitutes its text, which may name a register.
    pub fn meaning_of_value(&self, value: &str) -> Meaning {
        let register = Register::parse(value).filter(|_| value.starts_with(char::is_uppercase));
        self.get(value).or(register.map(Meaning::Register)).unwrap_or(Meaning::Constant)
    }

    /// The names of a line such as `0-3, 8 : a<0-3>, b`. Under `~`, maxas picks the registers and turingas counts up.
    pub fn mapping(&self, node: Node, assembler_picks: bool) -> Result<Vec<Declaration>, String> {
        let mut numbers = Vec::new();
        for range in node.children().filter(|it| it.kind() == Kind::NumberRange) {
            let range = span(range.text()).filter(|range| *range.end() <= u32::from(File::General.regs().len()));
            numbers.extend(range.ok_or("registers run from 0 to 255")?);
            if numbers.len() > MAX_NAMES {
                return Err(too_many());
            }
        }
        let kind = node.child(Kind::MappingSign).map_or(":", |kind| kind.text());
        let (mut declared, mut aliases) = (Vec::<Declaration>::new(), Vec::new());
        for pattern in node.children().filter(|it| it.kind() == Kind::NamePattern) {
            let (names, alias) = expand(pattern.text(), assembler_picks)?;
            let first = declared.len();
            for name in names {
                let count = self.meanings.len() + declared.len();
                let number = numbers.get(if kind == "=" { 0 } else { declared.len() });
                let number = number.ok_or("this line has more names than registers")?;
                let register = match kind {
                    _ if count >= MAX_NAMES => return Err(too_many()),
                    "~" if assembler_picks => {
                        Some(Register { file: File::General, unit: Some(FIRST_VIRTUAL + count as u16) })
                    }
                    _ => Register::numbered(File::General, *number as u16),
                };
                let meaning = register.map_or(Meaning::Constant, Meaning::Register);
                declared.push(Declaration { name, columns: pattern.range(), meaning });
            }
            // maxas lets `a` stand for the vector that starts at `a0`.
            if let Some((name, first)) = alias.zip(declared.get(first)).filter(|_| assembler_picks && kind == ":") {
                aliases.push(Declaration { name, columns: pattern.range(), meaning: first.meaning });
            }
        }
        aliases.retain(|alias| self.get(&alias.name).is_none() && declared.iter().all(|it| it.name != alias.name));
        declared.extend(aliases.into_iter().rev());
        Ok(declared)
    }
}

fn too_many() -> String {
    format!("a file may declare at most {MAX_NAMES} names")
}

/// `3` or `0-7`.
fn span(text: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
}

/// The names that `a<00-03|32>b[1]` stands for, and the name without a number.
fn expand(pattern: &str, keeps_zeros: bool) -> Result<(Vec<String>, Option<String>), String> {
    let pattern = pattern.split('[').next().unwrap_or(pattern);
    let Some((prefix, (ranges, suffix))) = pattern.split_once('<').and_then(|(a, b)| Some((a, b.split_once('>')?)))
    else {
        return Ok((vec![pattern.to_owned()], None));
    };
    let mut names = Vec::new();
    for range in ranges.split('|').map(str::trim) {
        let numbers = span(range).ok_or_else(|| format!("'{range}' is not a range of numbers"))?;
        let width = if keeps_zeros { range.bytes().take_while(u8::is_ascii_digit).count().min(8) } else { 0 };
        names.extend(numbers.take(MAX_NAMES).map(|number| format!("{prefix}{number:0width$}{suffix}")));
        if names.len() >= MAX_NAMES {
            return Err(too_many());
        }
    }
    Ok((names, Some(format!("{prefix}{suffix}"))))
}
