//! One instruction, and its effects as the engines see them.

use std::ops::Range;

use crate::{Origin, Regs};

/// An index into `Program::instrs`.
pub type InstrId = u32;

/// A chip and its features, in the vendor's own numbering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Chip(pub u16);

/// Where execution goes next. Targets are marks; see `Links`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Next,
    /// To its targets or to the next instruction.
    Branch,
    /// To its targets only.
    Jump,
    /// Leaves the kernel or function.
    Stop,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u8 {
        /// Its effects are not known. It counts as unanalysed, and as a younger operation in every ordered queue,
        /// so that a half-typed load does not make the waits after it look too weak.
        const UNKNOWN = 1;
        /// Nothing is in flight after it: a call whose callee waits for everything, or a half-typed wait.
        const DRAINS = 1 << 1;
        /// It may not run, so its writes do not replace earlier ones.
        const GUARDED = 1 << 2;
        /// It may publish memory or hand control to other code: a barrier, atomic, cache operation, message,
        /// volatile access, call or return. No rewrite lets more be in flight here, or moves code across it.
        const FENCE = 1 << 3;
        const READS_MEMORY = 1 << 4;
        const WRITES_MEMORY = 1 << 5;
        /// It does nothing but wait or pad.
        const SYNC_ONLY = 1 << 6;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Instr {
    pub origin: Origin,
    /// Its address in a listing.
    pub address: Option<u32>,
    pub chip: Chip,
    pub flow: Flow,
    pub flags: Flags,
    /// The vendor's table row.
    pub opcode: u16,
    /// Free for the vendor: unit, encoding family, size and the like.
    pub class: u32,
    /// Free for the vendor: control bits, modifiers, immediates.
    pub detail: u64,
    pub(crate) first_access: u32,
    pub(crate) first_sync: u32,
    pub(crate) accesses: u8,
    pub(crate) syncs: u8,
}

impl Instr {
    pub fn new(origin: Origin, chip: Chip) -> Self {
        Self { origin, chip, ..Self::default() }
    }
}

/// A read or a write of registers. An operand that is both is two accesses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub regs: Regs,
    /// The operand's byte columns, counted from the start of the statement (`Origin::start`); empty if it is implicit.
    pub start: u16,
    pub end: u16,
    pub write: bool,
    /// Bit n is set if the instruction's event n has to finish before this access is done: a result that
    /// arrives late, or a source that is read late.
    pub held_by: u8,
    /// Free for the vendor: which operand this is.
    pub role: u8,
    /// Free for the vendor: the cycle of a repeated instruction in which the access happens.
    pub step: u8,
}

impl Access {
    #[inline]
    pub fn read(regs: Regs, columns: Range<usize>) -> Self {
        Self { regs, start: columns.start as u16, end: columns.end as u16, ..Self::default() }
    }

    #[inline]
    pub fn write(regs: Regs, columns: Range<usize>) -> Self {
        Self { write: true, ..Self::read(regs, columns) }
    }
}

/// Holds an instruction back until at most `count` operations are left on `counter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wait {
    pub counter: u8,
    pub count: u8,
}

impl Wait {
    /// The strongest on each counter, in order.
    pub fn strongest(waits: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut waits: Vec<Self> = waits.into_iter().collect();
        waits.sort();
        waits.dedup_by_key(|wait| wait.counter);
        waits
    }
}

/// An operation that an instruction starts and that finishes at an unknown time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// An index into `Counters::queues`.
    pub queue: u8,
    /// Bit n is set if it raises counter n. A wait on any one of them covers it. With none, only a later
    /// operation that follows it can cover it.
    pub counters: u16,
    /// Which of several counters a fix should wait on.
    pub preferred: u8,
}

impl Event {
    pub const fn on(queue: u8, counter: u8) -> Self {
        Self { queue, counters: 1 << counter, preferred: counter }
    }
}

/// Waits take effect before the instruction's accesses, and events (at most 8) after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sync {
    Wait(Wait),
    Event(Event),
}
