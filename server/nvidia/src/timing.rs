//! Rough costs for estimates. Verdicts never use these; theirs are in `latency`.

use gpuasm_analysis::{Chip, Flags, Instr};
use gpuasm_isa::{Cost, Memory, Occupancy, RegisterFile};

use crate::chip::{self, Sm, VOLTA};
use crate::detail::{Detail, Traits};
use crate::model::ticks;
use crate::queue::Queue;
use crate::registers::File;
use crate::table::{self, Role, Unit};

/// Each of an SM's four schedulers has this many registers for each lane, handed out in steps.
const REGISTERS_PER_SCHEDULER: u32 = 512;
const REGISTER_STEP: u32 = 8;
/// A late source is read about this long after issue.
pub const SOURCE_LATENCY: u16 = 20;

pub fn cost(instr: &Instr) -> Cost {
    let (detail, opcode, sm) = (Detail::of(instr), table::of(instr), chip::sm(instr.chip));
    let issue = match detail.control.stall {
        _ if detail.is(Traits::BARE | Traits::SCHEDULED) => 1,
        // ptxas's filler after the last instruction.
        0 if opcode.role == Role::Nop || opcode.role == Role::Jump => 0,
        0 => ticks(instr, detail),
        stall => stall,
    };
    let work = u8::from(!instr.flags.contains(Flags::SYNC_ONLY));
    let (unit, occupies, mut latency, memory) = pipe(instr, sm);
    // Stall counts already hold the fixed latencies.
    if Queue::of(instr).is_none() && !detail.is(Traits::BARE | Traits::SCHEDULED) {
        latency = 0;
    }
    Cost { issue: issue.into(), padding: issue.saturating_sub(work).into(), unit, occupies, latency, memory }
}

/// The unit, the cycles that it is taken for, the latency and the memory.
fn pipe(instr: &Instr, sm: Sm) -> (&'static str, u16, u16, Option<Memory>) {
    let (half_rate, core) = if sm < VOLTA { (1, 6) } else { (2, 4) };
    let has_fast_fp64 = matches!(sm, 60 | 70 | 80 | 90 | 100);
    let fp64 = |latency| if has_fast_fp64 { ("fp64", 4, latency, None) } else { ("fp64", 16, 64, None) };
    match (table::of(instr).unit, Queue::of(instr)) {
        (_, Some(Queue::Math)) => ("special function", 4, 20, None),
        (_, Some(Queue::Convert64)) => fp64(24),
        (Unit::Fp64, _) => fp64(10),
        (Unit::Matrix | Unit::MatrixFp64, _) => ("tensor", 8, 24, None),
        (Unit::Warpgroup, _) => ("tensor", 8, 128, None),
        (Unit::Shared, _) => ("load/store", 2, 30, Some(Memory::Shared)),
        (Unit::Global | Unit::Memory, _) => ("load/store", 2, 200, Some(Memory::Global)),
        (Unit::Bulk | Unit::MemoryBarrier | Unit::TensorMemory, _) => ("load/store", 1, 30, None),
        (Unit::CopyGroup, _) => ("load/store", 1, 200, Some(Memory::Global)),
        (Unit::Constant, _) => ("constant", 1, 30, Some(Memory::Constant)),
        (Unit::Texture, _) => ("texture", 4, 200, Some(Memory::Texture)),
        (_, Some(Queue::Half)) => ("fp16", half_rate, 16, None),
        (_, Some(_)) => ("other", 1, 25, None),
        (Unit::Half | Unit::HalfAlu, _) => ("fp16", half_rate, core, None),
        (Unit::Fma | Unit::Multiply, _) => ("FMA", if sm >= 86 { 1 } else { half_rate }, core, None),
        (Unit::Uniform | Unit::UniformMove | Unit::UniformConstant | Unit::UniformVote, _) => ("uniform", 1, 6, None),
        (Unit::Branch, _) => ("branch", 0, 0, None),
        _ if instr.flags.contains(Flags::SYNC_ONLY) => ("branch", 0, 0, None),
        _ => ("ALU", half_rate, core, None),
    }
}

pub fn register_files() -> Vec<RegisterFile> {
    vec![RegisterFile { name: "R", regs: File::General.regs(), units_per_register: 1 }]
}

/// As far as registers decide it. From sm_70 on, the hardware keeps two for itself.
pub fn occupancy(chip: Chip, registers: u32) -> Occupancy {
    let allocated = (registers + if chip::sm(chip) >= VOLTA { 2 } else { 0 }).max(1).next_multiple_of(REGISTER_STEP);
    let max_waves = chip::max_warps(chip);
    Occupancy { waves: (REGISTERS_PER_SCHEDULER / allocated * 4).min(max_waves), max_waves, unit: "warps per SM" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn occupancy_follows_the_register_file() {
        let warps = |target, registers| occupancy(chip::parse(target).unwrap(), registers).waves;
        assert_eq!([warps("sm_80", 30), warps("sm_80", 31), warps("sm_80", 126), warps("sm_80", 253)], [64, 48, 16, 8]);
        assert_eq!([warps("sm_75", 20), warps("sm_52", 32)], [32, 64]);
    }
}
