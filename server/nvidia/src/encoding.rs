//! Where synchronisation stands in the encodings of a listing.

use crate::chip::{Sm, VOLTA};
use crate::control::BITS;

/// A run of bits in a 64-bit word.
#[derive(Clone, Copy)]
pub struct Bits {
    shift: u32,
    len: u32,
}

impl Bits {
    pub const ALL: Self = Self { shift: 0, len: 64 };

    #[inline]
    pub fn of(self, word: u64) -> u64 {
        word >> self.shift & u64::MAX >> (64 - self.len)
    }

    pub fn with(self, word: u64, value: u64) -> u64 {
        word ^ (self.of(word) ^ value) << self.shift
    }

    /// A control field and the reuse flags that follow it.
    pub fn with_reuse(self) -> Self {
        Self { len: self.len + OWN_REUSE.len, ..self }
    }
}

/// From sm_70 on, an instruction has two words, and its control field is in the second.
pub const INSTRUCTION_BYTES: i64 = 16;
pub const OWN_FIELD: Bits = Bits { shift: 41, len: BITS };
pub const OWN_REUSE: Bits = Bits { shift: 41 + BITS, len: 4 };
/// A `NOP`'s first word. Its second is all control field.
pub const NOP: u64 = 0x7918;

/// Before sm_70, each 32 bytes are a control word and three instructions. This says which has this address.
pub fn slot(address: u32) -> u32 {
    (address / 8 % 4).saturating_sub(1)
}

pub fn shared_field(address: u32) -> Bits {
    Bits { shift: slot(address) * (BITS + OWN_REUSE.len), len: BITS }
}

/// The word and the place of the count in `DEPBAR.LE` or, for a group, `WARPGROUP.DEPBAR.LE`.
pub fn count(sm: Sm, is_group: bool) -> (u32, Bits) {
    match is_group {
        true => (1, Bits { shift: 8, len: 3 }),
        false => (0, Bits { shift: if sm < VOLTA { 20 } else { 38 }, len: 6 }),
    }
}

/// `WARPGROUP.DEPBAR.LE gsb0, count`, without a control field.
pub fn group_wait(count: u8) -> [u64; 2] {
    [0x8000_0000_79c5, 0x1_0000 | u64::from(count.min(7)) << 8]
}
