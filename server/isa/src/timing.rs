//! What a vendor says about time and space, for estimates.

pub use gpuasm_analysis::timing::{Cost, Memory};
use gpuasm_analysis::{InstrId, Regs};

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
