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
    /// Padding up to a multiple of this many bytes stands here.
    Alignment,
    /// This many bytes that are never run stand here.
    Data,
    /// The function in the mark's name is a kernel. It may stand anywhere.
    KernelDescriptor,
    /// A workgroup of the kernel in the mark's name has at most this many lanes. It may stand anywhere.
    WorkgroupSize,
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
