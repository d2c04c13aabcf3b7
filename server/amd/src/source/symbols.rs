//! What each name stands for.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use compact_str::CompactString;

use super::expression::{Expression, Node, apply, evaluate};
use super::table::{Name, Table, hash};
use crate::chip::Chip;

/// How many operators and names a value defined through later symbols may take to work out.
const MAX_STEPS: u32 = 2000;
/// Instructions raise these to one more than the highest register that they name.
const NEXT_FREE: [&str; 2] = [".amdgcn.next_free_vgpr", ".amdgcn.next_free_sgpr"];

#[derive(Clone, Hash)]
enum Symbol {
    /// A use that came before the first definition takes the `first` value.
    Constant { value: i64, first: i64 },
    /// It is defined through symbols that had no value then.
    Deferred(Arc<Expression>),
    /// In this one of several assembler outputs that were pasted together.
    Label { unit: u32, offset: Option<i64> },
    /// It has no value, and that has been reported.
    Reported,
}

/// Why an expression has no value.
#[derive(Clone, PartialEq)]
pub enum Lack {
    Undefined(CompactString),
    Address,
    Invalid,
    Reported,
}

#[derive(Clone, PartialEq)]
pub struct Symbols {
    table: Table<Symbol>,
    pub builtins: Builtins,
    /// The names that have been looked up or set, while a macro call is being recorded.
    log: Option<RefCell<Vec<Name>>>,
    /// The steps that `resolve` has taken and that the budget has yet to pay for.
    pub steps: Cell<usize>,
}

/// What the predefined symbols are worked out from.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Builtins {
    pub chip: Chip,
    /// The values of `NEXT_FREE`.
    next_free: [i64; 2],
    /// The bytes of code so far. They are counted only for a file that asks, since any edit changes them.
    pub here: Option<i64>,
}

pub struct Assignments(Vec<(Name, Symbol)>);

impl Symbols {
    pub fn new(chip: Chip, counts_bytes: bool) -> Self {
        let builtins = Builtins { chip, next_free: [0; 2], here: counts_bytes.then_some(0) };
        Self { table: Table::default(), builtins, log: None, steps: Cell::new(0) }
    }

    #[inline]
    fn get(&self, name: &str) -> Option<&Symbol> {
        let name = name.into();
        self.touch(&[name]);
        self.table.get(name)
    }

    #[inline]
    pub fn touch(&self, names: &[Name]) {
        if let Some(log) = &self.log {
            log.borrow_mut().extend_from_slice(names);
        }
    }

    /// Returns the log that was being kept, for `end_log`.
    pub fn start_log(&mut self) -> Option<Vec<Name>> {
        self.log.replace(RefCell::default()).map(RefCell::into_inner)
    }

    pub fn end_log(&mut self, outer: Option<Vec<Name>>) -> Vec<Name> {
        let mut names = std::mem::replace(&mut self.log, outer.map(RefCell::new)).unwrap_or_default().into_inner();
        names.sort_unstable();
        names.dedup();
        self.touch(&names);
        names
    }

    /// A hash of these names and what they stand for.
    pub fn fingerprint(&self, names: &[Name]) -> u64 {
        names.iter().fold(0, |all, &name| hash((all, name, self.table.fingerprint_of(name))))
    }

    /// What has become of these names since `before`.
    pub fn assignments(&self, before: &Self, names: &[Name]) -> Assignments {
        let changed =
            names.iter().filter(|&&name| self.table.fingerprint_of(name) != before.table.fingerprint_of(name));
        Assignments(changed.filter_map(|&name| Some((name, self.table.get(name)?.clone()))).collect())
    }

    pub fn repeat(&mut self, assignments: &Assignments) {
        assignments.0.iter().for_each(|(name, symbol)| self.table.insert(*name, symbol.clone()));
    }

    #[inline]
    pub fn evaluate(&self, node: Node) -> Option<i64> {
        evaluate(node, &|name| self.value_of(name))
    }

    pub fn fold(&self, node: Node) -> Expression {
        Expression::fold(node, &|node| self.evaluate(node), self.builtins.here)
    }

    #[inline]
    pub fn value_of(&self, name: &str) -> Option<i64> {
        match self.get(name) {
            Some(Symbol::Constant { value, .. }) => Some(*value),
            Some(Symbol::Deferred(expression)) => self.resolve(expression).ok(),
            Some(_) => None,
            None => self.predefined(name),
        }
    }

    #[inline]
    pub fn resolve(&self, expression: &Expression) -> Result<i64, Lack> {
        match self.resolve_within(expression, &mut { MAX_STEPS })? {
            (value, 0) => Ok(value),
            _ => Err(Lack::Address),
        }
    }

    /// The value, and how many times it holds the unknown start of the code. That cancels in a difference.
    fn resolve_within(&self, expression: &Expression, steps: &mut u32) -> Result<(i64, i32), Lack> {
        *steps = steps.checked_sub(1).ok_or(Lack::Invalid)?;
        self.steps.set(self.steps.get() + 1);
        let address = |offset: Option<i64>| offset.map(|offset| (offset, 1)).ok_or(Lack::Address);
        match expression {
            Expression::Value(value) => Ok((*value, 0)),
            Expression::Address(offset) => address(*offset),
            Expression::Invalid => Err(Lack::Invalid),
            Expression::Apply(operator, operands) => {
                let resolved = operands.iter().map(|it| self.resolve_within(it, steps));
                let (values, starts): (Vec<i64>, Vec<i32>) = resolved.collect::<Result<_, _>>()?;
                let starts = match (operator.as_str(), &starts[..]) {
                    ("+", [left, right]) => left + right,
                    ("-", [left, right]) => left - right,
                    _ if starts.iter().all(|&starts| starts == 0) => 0,
                    _ => return Err(Lack::Address),
                };
                Ok((apply(operator, &values).ok_or(Lack::Invalid)?, starts))
            }
            Expression::Symbol(name) => match self.get(name) {
                Some(Symbol::Constant { first, .. }) => Ok((*first, 0)),
                Some(Symbol::Deferred(expression)) => self.resolve_within(expression, steps),
                Some(Symbol::Label { offset, .. }) => address(*offset),
                Some(Symbol::Reported) => Err(Lack::Reported),
                None => Err(Lack::Undefined(name.clone())),
            },
        }
    }

    fn predefined(&self, name: &str) -> Option<i64> {
        // A chip's name is its generation in decimal, then two hexadecimal digits.
        let digit = |from_end| self.builtins.chip.name().chars().nth_back(from_end)?.to_digit(16).map(i64::from);
        match name.strip_prefix('.')? {
            "amdgcn.gfx_generation_number" | "option.machine_version_major" => {
                Some(self.builtins.chip.generation().into())
            }
            "amdgcn.gfx_generation_minor" | "option.machine_version_minor" => digit(1),
            "amdgcn.gfx_generation_stepping" | "option.machine_version_stepping" => digit(0),
            _ => NEXT_FREE.iter().position(|known| *known == name).map(|file| self.builtins.next_free[file]),
        }
    }

    /// For `.ifdef`. The `.option` symbols have values for old sources, but under the HSA triple they are not defined.
    pub fn is_defined(&self, name: &str) -> bool {
        match self.get(name) {
            Some(Symbol::Deferred(expression)) => !matches!(self.resolve(expression), Err(Lack::Undefined(_))),
            Some(symbol) => !matches!(symbol, Symbol::Reported),
            None => name.starts_with(".amdgcn.") && self.predefined(name).is_some(),
        }
    }

    /// Returns whether the name is new.
    pub fn assign(&mut self, name: &str, expression: Expression) -> bool {
        if let Some(file) = NEXT_FREE.iter().position(|known| *known == name) {
            self.builtins.next_free[file] = expression.value().unwrap_or(0);
            return false;
        }
        let old = self.get(name);
        let symbol = match (expression, old) {
            (Expression::Value(value), Some(&Symbol::Constant { first, .. })) => Symbol::Constant { value, first },
            (Expression::Value(value), _) => Symbol::Constant { value, first: value },
            // The old value is about to be lost, so keep only why it is missing.
            (expression, Some(_)) if expression.mentions(name) => match self.resolve(&expression) {
                Err(Lack::Undefined(cause)) => {
                    Symbol::Deferred(Expression::Apply("".into(), [Expression::Symbol(cause)].into()).into())
                }
                Err(Lack::Reported) => Symbol::Reported,
                _ => Symbol::Deferred(Expression::Address(None).into()),
            },
            (expression, _) => Symbol::Deferred(expression.into()),
        };
        let is_new = old.is_none();
        self.table.insert(name, symbol);
        is_new
    }

    #[inline]
    pub fn use_registers(&mut self, counts: [u16; 2]) {
        self.builtins.next_free = [0, 1].map(|file| self.builtins.next_free[file].max(counts[file].into()));
    }

    /// `None` for a size that is not known.
    #[inline]
    pub fn advance(&mut self, bytes: Option<i64>) {
        self.builtins.here = self.builtins.here.zip(bytes).map(|(here, bytes)| here.wrapping_add(bytes));
    }

    /// Returns false if the name is taken.
    pub fn define_label(&mut self, name: &str, unit: u32) -> bool {
        let is_free = match self.get(name) {
            Some(Symbol::Label { unit: other, .. }) => *other != unit,
            _ => true,
        };
        self.table.insert(name, Symbol::Label { unit, offset: self.builtins.here });
        is_free
    }

    pub fn set_reported(&mut self, name: &str) {
        self.touch(&[name.into()]);
        self.table.insert(name, Symbol::Reported);
    }
}
