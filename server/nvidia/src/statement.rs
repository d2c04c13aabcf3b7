//! One instruction's text, taken apart: what every dialect is read into, and what lowering starts from.

use std::ops::Range;

use smallvec::SmallVec;

use crate::registers::{File, Register};

/// Where in an operand a register stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Plain,
    /// `[R2]`
    Address,
    /// `c[0x0][R2]`, `a[R2]`, `tmem[UR4]`
    Index,
    /// `cx[UR4][0x0]`
    ConstantHandle,
    /// `desc[UR4]`
    Descriptor,
    /// `gdesc[UR4]`
    MatrixDescriptor,
}

/// One mention of a register.
#[derive(Clone, Debug)]
pub struct Use {
    pub register: Register,
    pub columns: Range<usize>,
    /// An index into the statement's operands.
    pub operand: usize,
    pub place: Place,
    /// Its width, where the text gives it.
    pub len: Option<u16>,
    pub negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    Register(File),
    /// It has brackets.
    Address,
    Number,
    /// A label, or a keyword such as `ARRAY_2D`.
    Name,
    /// `` `(symbol) ``
    Symbol,
    /// `PR` or `UPR`: the predicates that a mask selects.
    Predicates(File),
    Other,
}

#[derive(Clone, Debug)]
pub struct Operand<'a> {
    pub kind: OperandKind,
    pub text: &'a str,
    pub start: usize,
}

#[derive(Debug, Default)]
pub struct Statement<'a> {
    pub mnemonic: &'a str,
    /// Without their dots.
    pub modifiers: SmallVec<[&'a str; 8]>,
    pub guard: Option<Use>,
    pub operands: SmallVec<[Operand<'a>; 8]>,
    pub uses: SmallVec<[Use; 8]>,
    /// How many operands are results, where the text says so.
    pub results: Option<usize>,
    /// The operand with `.CC`.
    pub sets_carry: Option<Range<usize>>,
    pub reuses: bool,
    /// nvdisasm's `(*"BRANCH_TARGETS a,b"*)`.
    pub annotation: Option<Operand<'a>>,
}

impl Statement<'_> {
    #[inline]
    pub fn has(&self, modifier: &str) -> bool {
        self.modifiers.iter().any(|own| own.eq_ignore_ascii_case(modifier))
    }

    #[inline]
    pub fn has_any(&self, modifiers: &[&str]) -> bool {
        !self.modifiers.is_empty() && modifiers.iter().any(|modifier| self.has(modifier))
    }

    pub fn last_number(&self) -> Option<i64> {
        number(self.operands.last()?.text)
    }
}

pub fn number(text: &str) -> Option<i64> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let value = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    Some(sign * i64::from(value.ok()?))
}
