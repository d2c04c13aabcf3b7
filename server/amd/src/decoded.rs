//! What lowering leaves in the vendor's fields of an `Instr`.

use gpuasm_analysis::{Access, Flags, Instr};

use crate::chip::Chip;
use crate::table::{Encoding, Form, Op, Role, Shape, Traits};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u32 {
        /// `glc`, `sc0`, or a `th:` that asks an atomic for the old value.
        const GLC = 1;
        /// `sc1`, `dlc`, or a `scope:` wider than a compute unit.
        const COHERENT = 1 << 1;
        const LDS = 1 << 2;
        const GDS = 1 << 3;
        /// `tfe` or `lwe`.
        const STATUS = 1 << 4;
        const D16 = 1 << 5;
        const ROW = 1 << 6;
        const DPP = 1 << 7;
        const SDWA = 1 << 8;
        /// Something that a 32-bit encoding has no room for, such as `clamp` or `op_sel`.
        const WIDE = 1 << 9;
        /// A source is negated or made absolute.
        const SIGN = 1 << 10;
        /// `dst_sel`, `op_sel` or `byte_sel` puts the result in a chosen part of its register.
        const PARTIAL_RESULT = 1 << 11;
        /// A matrix instruction's A, or B, has a format narrower than 8 bits.
        const NARROW_A = 1 << 12;
        const NARROW_B = 1 << 13;
        /// The image address is a list of separate registers.
        const ADDRESS_LIST = 1 << 14;
        /// `Decoded::imm` has a value.
        const IMM = 1 << 15;
    }
}

/// An instruction that is in the table.
#[derive(Clone, Copy, Debug)]
pub struct Decoded<'a>(&'a Instr);

impl<'a> Decoded<'a> {
    #[inline]
    pub fn of(instr: &'a Instr) -> Option<Self> {
        (!instr.flags.contains(Flags::UNKNOWN)).then_some(Self(instr))
    }

    #[inline]
    pub fn chip(self) -> Chip {
        self.0.chip.into()
    }

    /// Of a dual-issue pair, the first half.
    #[inline]
    pub fn form(self) -> Form {
        Form(self.0.opcode)
    }

    #[inline]
    pub fn op(self) -> Op {
        self.form().op()
    }

    #[inline]
    pub fn shape(self) -> &'static Shape {
        self.form().shape()
    }

    #[inline]
    pub fn encoding(self) -> Encoding {
        self.shape().encoding
    }

    /// Whether it has any of these traits.
    #[inline]
    pub fn is(self, traits: Traits) -> bool {
        self.shape().flags.intersects(traits)
    }

    /// Whether it has any of these modifiers.
    #[inline]
    pub fn has(self, modifiers: Modifiers) -> bool {
        Modifiers::from_bits_retain((self.0.detail >> 32) as u32).intersects(modifiers)
    }

    /// Its constant, as the hardware encodes it, if the text gives one that has a value:
    ///
    /// - the last constant operand, symbolic ones (`sendmsg(...)`, `depctr_va_vdst(0)`, `mrt0`) included;
    /// - for `s_setreg_imm32_b32`, the register in bits 15:0 and the low half of the value above it;
    /// - for memory instructions `offset:`, or `offset0:` with `offset1:` in bits 15:8;
    /// - `wait_exp:`, or `wait_vdst:` with `wait_vm_vsrc:` in bit 4.
    #[inline]
    pub fn imm(self) -> Option<i32> {
        self.has(Modifiers::IMM).then_some(self.0.detail as i32)
    }

    /// In bytes, with any literal.
    #[inline]
    pub fn size(self) -> u32 {
        self.0.class
    }

    pub fn is_gds(self) -> bool {
        self.is(Traits::GDS) || self.has(Modifiers::GDS)
    }
}

#[inline]
pub fn pack(modifiers: Modifiers, imm: Option<i64>) -> u64 {
    let modifiers = if imm.is_some() { modifiers | Modifiers::IMM } else { modifiers };
    u64::from(modifiers.bits()) << 32 | u64::from(imm.unwrap_or(0) as u32)
}

/// `Access::step` is 1 in the second half of a dual-issue pair.
#[inline]
pub fn role(access: &Access) -> Role {
    Role::from_repr(access.role).unwrap_or(Role::Implicit)
}
