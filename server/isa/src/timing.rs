//! What a vendor says about time and space, for estimates.

use gpuasm_analysis::{InstrId, Regs};

/// Cycles for one wave or warp that has its processor to itself.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// Until the next instruction may issue, repeats, stall counts and nops included.
    pub issue: u16,
    /// How many of those are padding rather than work.
    pub padding: u16,
    /// The unit that runs it: "VALU", "matrix", "LDS".
    pub unit: &'static str,
    /// Until that unit takes another instruction.
    pub occupies: u16,
    /// Until its results are ready and its events finish. Hardware that interlocks stalls a reader this long.
    pub latency: u16,
    /// What it accesses, if users can set that latency.
    pub memory: Option<Memory>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Global,
    Shared,
    Constant,
    Texture,
}

#[derive(Clone, Copy, Debug)]
pub struct RegisterFile {
    /// "VGPR".
    pub name: &'static str,
    pub regs: Regs,
    pub units_per_register: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct Occupancy {
    pub waves: u32,
    pub max_waves: u32,
    /// "waves per SIMD".
    pub unit: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stall {
    pub at: InstrId,
    pub cycles: u32,
    /// A counter's or a unit's name.
    pub cause: &'static str,
    pub producer: Option<InstrId>,
}
