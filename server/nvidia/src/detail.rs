//! What is kept in an instruction's `detail` bits.

use gpuasm_analysis::{Chip, Flags, Instr};

use crate::chip::{self, VOLTA};
use crate::control::{Control, Notation};
use crate::registers::Guard;
use crate::table::{self, Role, Unit};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u8 {
        /// The text gives it no control field, or none that can be read.
        const BARE = 1;
        /// The assembler chooses its stall count.
        const SCHEDULED = 1 << 1;
        /// An operand has the reuse flag.
        const REUSE = 1 << 2;
        /// It branches on more than its guard.
        const CONDITIONAL = 1 << 3;
        /// Its target is in a register, and the text does not list the choices.
        const COMPUTED = 1 << 4;
        /// Waiting for its barriers orders memory.
        const ORDERS = 1 << 5;
        /// The text of its control field is faulty or ambiguous, so nothing may be written there.
        const GARBLED = 1 << 6;
        /// It ends a group of warpgroup matrix operations.
        const CLOSES_GROUP = 1 << 7;
    }
}

/// What is certain about the predicates that an instruction writes, whatever the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    Unknown,
    Clears,
    /// They are all `result` if the first predicate among its sources is `deciding`.
    Combines {
        deciding: bool,
        result: bool,
    },
}

impl Logic {
    #[inline]
    fn from_bits(bits: u8) -> Self {
        match bits {
            0 => Self::Unknown,
            1 => Self::Clears,
            _ => Self::Combines { deciding: bits & 1 != 0, result: bits & 2 != 0 },
        }
    }

    #[inline]
    fn bits(self) -> u8 {
        match self {
            Self::Unknown => 0,
            Self::Clears => 1,
            Self::Combines { deciding, result } => 4 | u8::from(result) << 1 | u8::from(deciding),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detail {
    pub control: Control,
    /// For a bare instruction, the notation that the code around it uses.
    pub notation: Notation,
    pub traits: Traits,
    pub guard: Option<Guard>,
    pub logic: Logic,
    /// How many lines above it its shared control word stands.
    pub word_distance: u16,
}

impl Detail {
    pub fn bare(notation: Notation) -> Self {
        Self {
            control: Control::default(),
            notation,
            traits: Traits::BARE,
            guard: None,
            logic: Logic::Unknown,
            word_distance: 0,
        }
    }

    #[inline]
    pub fn of(instr: &Instr) -> Self {
        let byte = |index: u32| (instr.detail >> (8 * index)) as u8;
        Self {
            control: Control::from_bits(instr.detail),
            notation: Notation::from_repr(byte(3) & 15).unwrap_or(Notation::CuAssembler),
            traits: Traits::from_bits_retain(byte(4)),
            guard: (byte(5) & 32 != 0).then(|| Guard { predicate: byte(5) & 15, negated: byte(5) & 16 != 0 }),
            logic: Logic::from_bits(byte(3) >> 4),
            word_distance: (instr.detail >> 48) as u16,
        }
    }

    #[inline]
    pub fn pack(self) -> u64 {
        let guard = self.guard.map_or(0, |guard| 32 | u8::from(guard.negated) << 4 | guard.predicate);
        self.control.bits()
            | (self.notation as u64) << 24
            | u64::from(self.logic.bits()) << 28
            | u64::from(self.traits.bits()) << 32
            | u64::from(guard) << 40
            | u64::from(self.word_distance) << 48
    }

    #[inline]
    pub fn is(self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// From sm_70 on, a stall of 0 lets the pipeline empty.
    #[inline]
    pub fn drains(self, instr: &Instr) -> bool {
        self.control.stall == 0 && chip::sm(instr.chip) >= VOLTA && !self.is(Traits::BARE)
    }

    /// Whether its stall serves registers alone. That of a branch, a fence or a matrix step may be its own.
    #[inline]
    pub fn has_plain_stall(self, instr: &Instr) -> bool {
        let opcode = table::of(instr);
        let is_special = opcode.least_stall > 1
            || matches!(opcode.unit, Unit::Branch | Unit::Warpgroup)
            || instr.flags.contains(Flags::FENCE);
        // NAK lengthens a branch's stall with a nop.
        let may_extend = opcode.role == Role::Nop && self.notation == Notation::Nak;
        self.control.stall > 0 && !is_special && !may_extend && !self.is(Traits::BARE | Traits::SCHEDULED)
    }

    /// Whether it is a `NOP` that only stalls, and that no address or encoding counts on.
    #[inline]
    pub fn is_idle_nop(self, instr: &Instr) -> bool {
        instr.flags.contains(Flags::SYNC_ONLY)
            && instr.address.is_none()
            && self.control.waits | self.control.signals() == 0
            && self.has_plain_stall(instr)
    }

    /// What is wrong with its yield flag, if anything.
    #[inline]
    pub fn yield_fault(self, chip: Chip) -> Option<String> {
        let flag = if self.notation == Notation::Nak { "the absence of yld" } else { "the yield flag" };
        if chip::sm(chip) < VOLTA || self.is(Traits::BARE | Traits::SCHEDULED) {
            None
        } else if self.control.with_needed_yield(chip) != self.control {
            Some(format!("a stall count of {} needs {flag}", self.control.stall))
        } else {
            (self.control.yields && self.is(Traits::REUSE)).then(|| format!("a reused operand excludes {flag}"))
        }
    }
}
