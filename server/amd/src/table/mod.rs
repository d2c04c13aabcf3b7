//! Every instruction of every chip, from `instructions.txt`.
//!
//! A mnemonic has several [`Form`]s: one for each encoding, operand list and set of chips.

mod shape;

pub use shape::{Accepts, Encoding, Implicit, Number, Role, Schedule, Shape, Slot, Traits, Width};

include!(concat!(env!("OUT_DIR"), "/table.rs"));

/// An operation, under LLVM's name for it on all generations: `Op::S_ANDN2_B32` is also `s_and_not1_b32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Op(u16);

impl Op {
    pub fn name(self) -> &'static str {
        piece(OPERATIONS, &OPERATION_OFFSETS, self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form(pub u16);

impl Form {
    /// The numbers of the forms of a lower-case mnemonic without an encoding suffix, shortest first.
    #[inline]
    pub fn range(mnemonic: &str) -> std::ops::Range<u16> {
        let (first, end) = BY_MNEMONIC.get(mnemonic).copied().unwrap_or_default();
        first..end
    }

    /// In the order of their mnemonics.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..FORMS.len() as u16).map(Self)
    }

    pub fn mnemonic(self) -> &'static str {
        piece(MNEMONICS, &MNEMONIC_OFFSETS, FORMS[usize::from(self.0)][0])
    }

    #[inline]
    pub fn op(self) -> Op {
        Op(FORMS[usize::from(self.0)][1])
    }

    #[inline]
    pub fn shape(self) -> &'static Shape {
        &SHAPES[usize::from(FORMS[usize::from(self.0)][2])]
    }
}

fn piece(names: &'static str, offsets: &[u32], index: u16) -> &'static str {
    &names[offsets[usize::from(index)] as usize..offsets[usize::from(index) + 1] as usize]
}
