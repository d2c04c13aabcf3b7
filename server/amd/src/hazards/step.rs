//! One instruction of a hazard, as the rows' conditions see it.

use gpuasm_analysis::distances::NEVER;
use gpuasm_analysis::{Access, InstrId, Regs};

use super::operands::{Operands, VGPR, reads, writes};
use crate::chip::Family;
use crate::counters::Counter;
use crate::decoded::{self, Decoded};
use crate::lower::symbolic::{DEPCTR, Field};
use crate::machine::Amd;
use crate::table::{Encoding, Form, Op, Role, Traits};

pub const SA_SDST: Field = DEPCTR[1];
pub const VA_VDST: Field = DEPCTR[2];
pub const VA_SDST: Field = DEPCTR[3];
pub const VA_VCC: Field = DEPCTR[5];
pub const VM_VSRC: Field = DEPCTR[6];

/// The index of no operand.
pub const NO_OPERAND: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub amd: &'a Amd<'a>,
    pub at: InstrId,
    pub instr: Decoded<'a>,
    /// The index of the access that the hazard is about.
    pub operand: u8,
}

impl<'a> Step<'a> {
    #[inline]
    pub fn new(amd: &'a Amd<'a>, at: InstrId, operand: u8) -> Option<Self> {
        Some(Self { amd, at, instr: amd.decoded(at)?, operand })
    }

    pub fn form(&self) -> Form {
        self.instr.form()
    }

    pub fn op(&self) -> Op {
        self.instr.op()
    }

    pub fn family(&self) -> Family {
        self.instr.chip().family()
    }

    pub fn text(&self) -> &'a str {
        self.amd.text(self.at)
    }

    pub fn accesses(&self) -> &'a [Access] {
        self.amd.accesses(self.at)
    }

    pub fn access(&self) -> Option<&'a Access> {
        self.accesses().get(usize::from(self.operand))
    }

    pub fn regs(&self) -> Regs {
        self.access().map_or(Regs::NONE, |access| access.regs)
    }

    pub fn role(&self) -> Role {
        self.access().map_or(Role::Implicit, decoded::role)
    }

    /// The registers of these operands.
    pub fn all(&self, operands: Operands) -> impl Iterator<Item = Regs> + Clone + use<'a> {
        self.accesses().iter().filter(move |access| operands.has(access)).map(|access| access.regs)
    }

    pub fn has_any(&self, operands: Operands) -> bool {
        self.all(operands).next().is_some()
    }

    /// Whether it changes nothing, like the instructions that cure a hazard by being there.
    pub fn is_idle(&self) -> bool {
        match self.op() {
            Op::V_NOP => true,
            Op::S_MOV_B32 => self.accesses().is_empty(),
            Op::V_MOV_B32 => !self.instr.is(Traits::DPP) && self.all(reads(VGPR)).eq(self.all(writes(VGPR))),
            _ => false,
        }
    }

    /// Whether a branch further down leads to it.
    pub fn starts_loop(&self) -> bool {
        let (cfg, block) = (self.amd.cfg, self.amd.cfg.block_of(self.at));
        cfg[block].instrs.start == self.at && cfg[block].predecessors.iter().any(|&from| from >= block)
    }

    /// Whether the operand is the result, read as an accumulator.
    pub fn is_tied(&self) -> bool {
        self.access().zip(self.accesses().first()).is_some_and(|(own, result)| own.start == result.start)
    }

    /// Whether the operand, a scalar source, is a carry-in or selects lanes.
    pub fn is_lane_mask(&self) -> bool {
        self.access().is_some_and(|access| self.reads_lane_mask(access))
    }

    pub fn reads_lane_mask(&self, scalar: &Access) -> bool {
        let takes_mask = [Op::V_CNDMASK_B32, Op::V_CNDMASK_B16, Op::V_ADDC_U32, Op::V_SUBB_U32, Op::V_SUBBREV_U32];
        let role = decoded::role(scalar);
        role == Role::Implicit || role == Role::Src2 && takes_mask.contains(&self.op())
    }

    /// The number of the hardware register that `s_setreg` or `s_getreg` names.
    pub fn hardware_register(&self) -> Option<i32> {
        self.instr.imm().map(|imm| imm & 63)
    }

    /// The count that it waits for on a dependency counter, or `NEVER`.
    pub fn depctr(&self, field: Field) -> u8 {
        let imm = i64::from(self.instr.imm().unwrap_or(0));
        let count = match self.op() {
            Op::S_WAITCNT_DEPCTR => field.get(imm),
            Op::S_WAIT_IDLE => 0,
            _ if self.instr.encoding() != Encoding::LdsDirect => field.max(),
            _ if field.shift == VA_VDST.shift => imm & 15,
            _ if field.shift == VM_VSRC.shift && self.family() >= Family::Gfx1200 && imm & 16 == 0 => 0,
            _ => field.max(),
        };
        if count == field.max() { NEVER } else { count as u8 }
    }

    /// The lowest count that it waits for on any of these counters, or `NEVER`.
    pub fn count(&self, counters: &[Counter]) -> u8 {
        let waits = self.amd.program.waits(&self.amd.program[self.at]);
        let counts = waits.filter(|&wait| counters.contains(&Counter::of(wait))).map(|wait| wait.count);
        if self.op() == Op::S_WAIT_IDLE { 0 } else { counts.min().unwrap_or(NEVER) }
    }

    /// Whether it is `s_waitcnt 0`, which LLVM takes to mean that even stores have read their registers.
    pub fn is_full_waitcnt(&self) -> bool {
        [Counter::Load, Counter::Export, Counter::Ds].iter().all(|&counter| self.count(&[counter]) == 0)
    }
}

/// For `Cause::waited_for`: a wait for everything of the kind, or for nothing.
pub fn all_if(holds: bool) -> u8 {
    if holds { 0 } else { NEVER }
}
