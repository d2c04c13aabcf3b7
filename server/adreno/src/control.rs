//! The flags in front of an instruction, and all else that is kept with it.

use gpuasm_analysis::{Access, Instr};

use crate::opcodes::{Class, FAMILIES, Family};
use crate::registers;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Bits: u32 {
        const SS = 1;
        const SY = 1 << 1;
        const JP = 1 << 2;
        const UL = 1 << 3;
        const EQ = 1 << 4;
        const EI = 1 << 5;
        /// `(eolm)`, `(eogm)` or `(eostsc)`.
        const END_OF_USE = 1 << 6;

        /// It runs on the scalar ALU.
        const SCALAR = 1 << 8;
        /// It has an operand that is relative to `a0.x`.
        const RELATIVE = 1 << 9;
        /// That operand is a register, so it may be any element of an array that the text does not show.
        const ARRAY = 1 << 10;
        /// It makes one operation with the instruction before it.
        const CONTINUES = 1 << 11;
        const ALIAS_TEX = 1 << 12;
        /// `predt`, `braa` or `bany`, rather than `predf`, `brao` or `ball`.
        const OPPOSITE = 1 << 13;
        const FIRST_NEGATED = 1 << 14;
        const SECOND_NEGATED = 1 << 15;
        /// The assembler puts `(sy)(ss)nop` before it.
        const FULL_SYNC = 1 << 16;
        /// The assembler puts `(rpt5)nop` before it.
        const FULL_NOP = 1 << 17;

        /// Some of its flags stand on an earlier line.
        const CARRIED = 1 << 18;

        /// It lies between `shps` and `shpe`, and so runs once for a whole draw.
        const PREAMBLE = 1 << 19;

        const WAITS = Self::SS.bits() | Self::SY.bits();
        const WRITTEN = 0xff;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stage {
    #[default]
    Unknown,
    FragmentOrCompute,
    /// Mesa starts these with both flags.
    GeometryOrTessControl,
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Control {
    pub bits: Bits,
    /// The steps after the first, whether from `(rptN)` or implied by the opcode.
    pub repeat: u8,
    pub nops: u8,
    /// How many components its result spans.
    pub components: u8,
    pub stage: Stage,
}

impl Control {
    pub fn pack(self) -> u64 {
        let bytes = u32::from_le_bytes([self.repeat, self.nops, self.components, self.stage as u8]);
        u64::from(self.bits.bits()) | u64::from(bytes) << 32
    }

    /// Takes in one flag, given without its parentheses. Returns false if there is no such flag.
    pub fn add(&mut self, flag: &str) -> bool {
        match flag.as_bytes() {
            b"ss" => self.bits |= Bits::SS,
            b"sy" => self.bits |= Bits::SY,
            b"jp" => self.bits |= Bits::JP,
            b"ul" => self.bits |= Bits::UL,
            b"eq" => self.bits |= Bits::EQ,
            b"eolm" | b"eogm" | b"eostsc" => self.bits |= Bits::END_OF_USE,
            b"sat" => {}
            [b'r', b'p', b't', count @ b'0'..=b'7'] => self.repeat = count - b'0',
            [b'n', b'o', b'p', count @ b'0'..=b'3'] => self.nops = count - b'0',
            _ => return false,
        }
        true
    }

    pub fn cycles(self) -> u8 {
        1 + self.repeat + self.nops
    }

    /// The cycles that the assembler puts before it.
    pub fn lead(self) -> u8 {
        u8::from(self.bits.contains(Bits::FULL_SYNC)) + 6 * u8::from(self.bits.contains(Bits::FULL_NOP))
    }
}

/// An instruction, read as one of ours.
pub(crate) trait Ir3Instr {
    fn family(&self) -> &'static Family;
    fn control(&self) -> Control;

    fn kind(&self) -> Class {
        self.family().class
    }

    /// Whether it has any of these.
    fn has(&self, bits: Bits) -> bool {
        self.control().bits.intersects(bits)
    }
}

impl Ir3Instr for Instr {
    #[inline]
    fn family(&self) -> &'static Family {
        &FAMILIES[usize::from(self.opcode)]
    }

    #[inline]
    fn control(&self) -> Control {
        let [repeat, nops, components, stage] = ((self.detail >> 32) as u32).to_le_bytes();
        let stages = [Stage::Unknown, Stage::FragmentOrCompute, Stage::GeometryOrTessControl, Stage::Other];
        let bits = Bits::from_bits_retain(self.detail as u32);
        Control { bits, repeat, nops, components, stage: stages[usize::from(stage & 3)] }
    }
}

bitflags::bitflags! {
    /// What an `Access::role` holds.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Role: u8 {
        const HALF = 1;
        /// The third source of a multiply-add.
        const LATE = 1 << 1;
        /// Its derivatives are taken.
        const COORDINATE = 1 << 2;
        /// The text does not show that this is the register or constant that is meant.
        const GUESSED = 1 << 3;
        /// It belongs to one step only, where other sources serve all.
        const STEPPED = 1 << 4;
    }
}

impl Role {
    #[inline]
    pub fn of(access: &Access) -> Self {
        Self::from_bits_retain(access.role)
    }
}

/// The part of an access that `regs` covers, at the width of the access.
pub(crate) fn access_name(access: &Access, regs: gpuasm_analysis::Regs) -> String {
    registers::name(access.regs.intersection(regs), Role::of(access).contains(Role::HALF))
}
