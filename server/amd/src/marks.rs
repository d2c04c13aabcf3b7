//! The facts that AMD code records in `MarkKind::Own`.

use gpuasm_analysis::{Mark, MarkKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    /// A branch goes this many bytes on from its end.
    BranchOffset,
    /// The instruction computes with the address of the symbol in the mark's name.
    AddressOf,
    /// The instruction jumps to, or calls, an address in registers.
    IndirectJump,
    /// The instruction calls a label.
    Call,
}

impl Fact {
    pub fn mark(self, value: i64) -> MarkKind {
        MarkKind::Own(self as u8, value)
    }

    /// Its value, if that is what the mark records.
    #[inline]
    pub fn of(self, mark: &Mark) -> Option<i64> {
        match mark.kind {
            MarkKind::Own(kind, value) if kind == self as u8 => Some(value),
            _ => None,
        }
    }
}
