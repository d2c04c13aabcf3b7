//! What the engine remembers for us: the scheduling mode, and a bit for each scalar register whose next write is
//! hazardous because a vector instruction has read it.

use gpuasm_analysis::Regs;

use super::step::Step;
use crate::chip::Family;
use crate::lower::symbolic::hwreg;
use crate::registers::{SGPRS, TTMPS};
use crate::table::Op;

pub const EXPERT_MODE: u128 = 1 << 127;
const EXPERT_MODE_VALUE: i32 = 2;

/// The numbered registers, VCC and the trap temporaries.
const TRACKED: Regs = Regs { start: SGPRS.start, end: TTMPS.end };

#[inline]
pub fn bits(regs: Regs) -> u128 {
    if TRACKED.contains(regs) { ((1 << regs.len()) - 1) << (regs.start - TRACKED.start) } else { 0 }
}

/// Carries the latches over an instruction. Returns those that its own writes meet.
#[inline]
pub fn note_registers(step: &Step, family: Family, is_valu: bool, latches: &mut u128) -> u128 {
    let scalars = step.accesses().iter().filter(|access| TRACKED.contains(access.regs));
    let read = scalars.clone().filter(|access| is_valu && !access.write);
    if family >= Family::Gfx1200 {
        let pairs = |regs: Regs| Regs { start: regs.start & !1, end: regs.end.next_multiple_of(2) };
        read.for_each(|access| *latches |= bits(pairs(access.regs)));
        return *latches;
    }
    // On gfx11 any vector read of a scalar register pushes the last lane mask out, and only its first write counts.
    let met = if read.clone().next().is_some() { 0 } else { *latches };
    *latches = scalars.filter(|access| access.write).fold(met, |left, access| left & !bits(access.regs));
    read.filter(|access| step.reads_lane_mask(access)).for_each(|access| *latches |= bits(access.regs));
    met
}

/// Applies `s_setreg`. A mode that comes from a register is not known, and is taken for the normal one.
pub fn note_mode(setreg: &Step, latches: &mut u128) {
    let imm = setreg.instr.imm().unwrap_or(0);
    if imm & 0x7ff == hwreg::SCHED_MODE {
        let is_expert = setreg.op() == Op::S_SETREG_IMM32_B32 && imm >> 16 & 3 == EXPERT_MODE_VALUE;
        *latches = *latches & !EXPERT_MODE | if is_expert { EXPERT_MODE } else { 0 };
    }
}
