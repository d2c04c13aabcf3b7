//! Cycle estimates from LLVM's scheduling models, and occupancy from its register allocation granules.

use gpuasm_analysis::{Flags, InstrId};
use gpuasm_isa::{Cost, Memory, Occupancy, RegisterFile};

use crate::chip::{Chip, Family};
use crate::decoded::{Decoded, Modifiers};
use crate::machine::Amd;
use crate::registers::{AGPRS, SGPRS, VGPRS};
use crate::table::{Encoding, Op, Schedule, Traits};

/// The passes of an MFMA or SMFMAC instruction.
pub fn passes(instr: Decoded) -> Option<u8> {
    let is_narrow = instr.has(Modifiers::NARROW_A) && instr.has(Modifiers::NARROW_B);
    Some(match instr.shape().schedule {
        Schedule::Mfma2 => 2,
        Schedule::Mfma4 | Schedule::Dgemm4 => 4,
        Schedule::Mfma4Or8 if is_narrow => 4,
        Schedule::Mfma8 | Schedule::Dgemm8 | Schedule::Mfma4Or8 => 8,
        Schedule::Mfma8Or16 if is_narrow => 8,
        Schedule::Mfma16 | Schedule::Dgemm16 | Schedule::Mfma8Or16 => 16,
        _ => return None,
    })
}

pub fn cost(amd: &Amd, at: InstrId) -> Cost {
    let chip = amd.chip_at(at);
    // Before gfx10 a wave issues every fourth cycle.
    let slot = if chip.family() < Family::Gfx1010 { 4 } else { 1 };
    let plain = Cost { issue: slot, padding: 0, unit: "SALU", occupies: slot, latency: slot, memory: None };
    let Some(instr) = amd.decoded(at) else { return plain };
    let access = |unit, latency, memory| Cost { unit, latency, memory, ..plain };
    match instr.encoding() {
        Encoding::Sopp if instr.op() == Op::S_NOP => {
            let issue = slot * (instr.imm().unwrap_or(0) as u16 % if chip.generation() < 12 { 16 } else { 128 } + 1);
            Cost { issue, padding: issue, occupies: 0, ..plain }
        }
        // The sequencer takes these itself.
        Encoding::Sopp if matches!(instr.op(), Op::S_DELAY_ALU | Op::S_CLAUSE) => {
            Cost { issue: 0, occupies: 0, ..plain }
        }
        Encoding::Sopp | Encoding::Sopk if amd.program[at].flags.contains(Flags::SYNC_ONLY) => {
            Cost { occupies: 0, ..plain }
        }
        Encoding::Smem => access("SMEM", 20, Some(Memory::Constant)),
        Encoding::Ds | Encoding::LdsDirect => access("LDS", 20, Some(Memory::Shared)),
        Encoding::Export => access("export", 16, None),
        Encoding::Image => access("VMEM", 320, Some(Memory::Texture)),
        encoding if encoding.is_vmem() || encoding == Encoding::Tensor => access("VMEM", 320, Some(Memory::Global)),
        encoding if encoding.is_valu() => {
            let cost = if slot == 4 { gcn_valu(instr, plain) } else { rdna_valu(instr, plain) };
            Cost { padding: if instr.op() == Op::V_NOP { cost.issue } else { 0 }, ..cost }
        }
        _ if instr.shape().schedule == Schedule::Sfpu => Cost { latency: 4, ..plain },
        _ => Cost { latency: slot.max(2), ..plain },
    }
}

fn gcn_valu(instr: Decoded, plain: Cost) -> Cost {
    if let Some(passes) = passes(instr) {
        let cycles = 4 * u16::from(passes);
        return Cost { unit: "matrix", occupies: cycles, latency: cycles, ..plain };
    }
    let (slow, fast) = match instr.shape().schedule {
        Schedule::Valu64 => (2, 1),
        Schedule::IntMul | Schedule::DoubleCvt => (4, 1),
        Schedule::FloatCvt | Schedule::Trans32 | Schedule::QuarterRate32 => (4, 4),
        Schedule::DoubleAdd => (8, 1),
        Schedule::Double => (16, 1),
        Schedule::Trans64 => (16, 4),
        _ => (1, 1),
    };
    let cycles = 4 * if instr.chip().family() >= Family::Gfx90a { fast } else { slow };
    Cost { unit: "VALU", occupies: cycles, latency: cycles, ..plain }
}

fn rdna_valu(instr: Decoded, plain: Cost) -> Cost {
    let by_family = |[gfx10, gfx11, gfx1250]: [u16; 3]| match instr.chip().family() {
        Family::Gfx1010 | Family::Gfx1030 => gfx10,
        Family::Gfx1250 => gfx1250,
        _ => gfx11,
    };
    let is_narrow = instr.has(Modifiers::NARROW_A) && instr.has(Modifiers::NARROW_B);
    let (unit, occupies, latency) = match instr.shape().schedule {
        Schedule::WmmaXdl2 => ("matrix", 8, 8),
        Schedule::WmmaXdl2Or4 if is_narrow => ("matrix", 8, 8),
        Schedule::WmmaXdl4 | Schedule::WmmaXdl2Or4 | Schedule::Wmma4 => ("matrix", 16, 16),
        // LLVM has no figure for these; this is ACO's.
        _ if instr.is(Traits::WMMA | Traits::SWMMAC) => ("matrix", 32, 32),
        Schedule::Trans32 => ("transcendental", 4, by_family([10, 10, 7])),
        Schedule::PseudoScalarTrans => ("transcendental", 1, by_family([7, 7, 8])),
        Schedule::Trans64 => ("VALU", 16, by_family([24, 40, 38])),
        Schedule::Double | Schedule::DoubleAdd | Schedule::DoubleCvt => ("VALU", 16, by_family([22, 38, 32])),
        Schedule::IntMul => ("VALU", 4, by_family([8, 8, 11])),
        Schedule::QuarterRate32 => ("VALU", 4, by_family([8, 8, 6])),
        Schedule::Valu64 => ("VALU", 2, by_family([6, 6, 7])),
        _ => ("VALU", 1, 5),
    };
    // A wave of 64 runs as two halves.
    let halves = if instr.chip().is_wave64() && unit != "matrix" { 2 } else { 1 };
    Cost { issue: halves, unit, occupies: occupies * halves, latency: latency + halves - 1, ..plain }
}

/// VGPRs, SGPRs, and AGPRs where there are any.
pub fn register_files(chip: Chip) -> Vec<RegisterFile> {
    let files = [("VGPR", VGPRS, 2), ("SGPR", SGPRS, 1), ("AGPR", AGPRS, 2)];
    let count = if (Family::Gfx908..=Family::Gfx950).contains(&chip.family()) { 3 } else { 2 };
    files[..count]
        .iter()
        .map(|&(name, regs, units_per_register)| RegisterFile { name, regs, units_per_register })
        .collect()
}

pub fn occupancy(chip: Chip, used: &[u32]) -> Option<Occupancy> {
    let (vgprs, sgprs, agprs) = (*used.first()?, *used.get(1)?, used.get(2).copied().unwrap_or(0));
    let halve = if chip.is_wave64() { 2 } else { 1 };
    let has_large_file = matches!(chip.name(), "gfx1100" | "gfx1101" | "gfx1151" | "gfx1200" | "gfx1201");
    let (needed, total, granule, max_waves) = match chip.family() {
        Family::Gfx8 | Family::Gfx9 | Family::Gfx908 => (vgprs.max(agprs), 256, 4, 10),
        Family::Gfx90a | Family::Gfx942 | Family::Gfx950 => (vgprs.next_multiple_of(4) + agprs, 512, 8, 8),
        Family::Gfx1010 => (vgprs, 1024 / halve, 8 / halve, 20),
        _ if has_large_file => (vgprs, 1536 / halve, 24 / halve, 16),
        _ => (vgprs, 1024 / halve, 16 / halve, 16),
    };
    // Before gfx10, VCC, the XNACK mask and the scratch base take six SGPRs more.
    let by_sgprs = match sgprs + 6 {
        _ if chip.generation() >= 10 => max_waves,
        0..=80 => 10,
        81..=88 => 9,
        89..=100 => 8,
        _ => 7,
    };
    let waves = (total / needed.max(1).next_multiple_of(granule)).min(by_sgprs).clamp(1, max_waves);
    Some(Occupancy { waves, max_waves, unit: "waves per SIMD" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn occupancy_follows_the_granules() {
        let waves = |chip, used: &[u32]| occupancy(Chip::parse(chip).unwrap(), used).unwrap().waves;
        assert_eq!(waves("gfx900", &[24, 10]), 10);
        assert_eq!(waves("gfx900", &[25, 10]), 9);
        assert_eq!(waves("gfx900", &[4, 100]), 7);
        assert_eq!(waves("gfx908", &[64, 10, 64]), 4);
        assert_eq!(waves("gfx942", &[65, 10, 64]), 3);
        assert_eq!(waves("gfx1100", &[97, 10]), 12);
        assert_eq!(waves("gfx1102", &[97, 10]), 9);
    }
}
