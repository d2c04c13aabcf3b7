//! What is known of the lane masks in scalar registers, as scalar logic and comparisons change them.

use gpuasm_analysis::{Access, InstrId, Regs};

use crate::decoded::{self, Decoded};
use crate::machine::Amd;
use crate::registers::{self, EXEC, M0, SCC, SGPRS, VCC};
use crate::table::{Op, Role, Traits};

/// `None` is unknown.
type Bit = Option<bool>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// One lane's bit of each mask. The lane is active at the start.
    OneLane,
    /// Every bit of each mask. No lane is active at the start.
    AllLanes,
}

/// A mask is known by its first register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Masks {
    subject: Subject,
    ones: u128,
    zeros: u128,
    /// Registers that have been written since the start.
    rewritten: u128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    Move,
    Not,
    And,
    /// `a & !b`.
    AndNot,
    /// `!a & b`.
    NotAnd,
    Or,
    OrNot,
    Xor,
}

/// What a logic instruction does with its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Operand,
    /// EXEC, which is also its second source. The operand gets the old EXEC.
    SaveExec,
    /// The same, but the operand gets the new EXEC.
    WriteExec,
}

pub fn logic(op: Op) -> Option<(Logic, Destination)> {
    let name = op.name().strip_prefix("s_")?;
    let name = name.strip_suffix("_b64").or_else(|| name.strip_suffix("_b32"))?;
    let (name, destination) = match name.split_once('_') {
        Some((name, "saveexec")) => (name, Destination::SaveExec),
        Some((name, "wrexec")) => (name, Destination::WriteExec),
        _ => (name, Destination::Operand),
    };
    let logic = match name {
        // Helper lanes that whole-quad mode adds take the same side as the rest of their quad.
        "mov" | "wqm" => Logic::Move,
        "not" => Logic::Not,
        "and" => Logic::And,
        "andn2" => Logic::AndNot,
        "andn1" => Logic::NotAnd,
        "or" => Logic::Or,
        "orn2" => Logic::OrNot,
        "xor" => Logic::Xor,
        _ => return None,
    };
    Some((logic, destination))
}

impl Logic {
    fn apply(self, a: Bit, b: Bit) -> Bit {
        let not = |bit: Bit| bit.map(|bit| !bit);
        let and = |a: Bit, b: Bit| if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) };
        match self {
            Self::Move => a,
            Self::Not => not(a),
            Self::And => and(a, b),
            Self::AndNot => and(a, not(b)),
            Self::NotAnd => and(not(a), b),
            Self::Or => not(and(not(a), not(b))),
            Self::OrNot => not(and(not(a), b)),
            Self::Xor => a.zip(b).map(|(a, b)| a != b),
        }
    }
}

pub fn operand(accesses: &[Access], role: Role) -> Option<Regs> {
    accesses.iter().find(|access| decoded::role(access) == role).map(|access| access.regs)
}

/// SCC takes the gap after M0.
fn bits(regs: Regs) -> u128 {
    let regs = if regs == SCC { Regs::new(M0.end, 1) } else { regs };
    let tracked = regs.intersection(Regs { start: SGPRS.start, end: EXEC.end });
    if tracked.is_empty() { 0 } else { (u128::MAX >> (128 - tracked.len())) << (tracked.start - SGPRS.start) }
}

fn key(regs: Regs) -> u128 {
    bits(registers::low(regs))
}

impl Masks {
    pub fn new(subject: Subject) -> Self {
        let mut masks = Self { subject, ones: 0, zeros: 0, rewritten: 0 };
        masks.set(EXEC, Some(subject == Subject::OneLane));
        masks
    }

    pub fn get(&self, regs: Regs) -> Bit {
        ((self.ones | self.zeros) & key(regs) != 0).then(|| self.ones & key(regs) != 0)
    }

    pub fn set(&mut self, regs: Regs, value: Bit) {
        let changed = if regs.overlaps(EXEC) { bits(EXEC) } else { bits(regs) };
        (self.ones, self.zeros, self.rewritten) =
            (self.ones & !changed, self.zeros & !changed, self.rewritten | changed);
        match value {
            Some(true) => self.ones |= key(regs),
            Some(false) => self.zeros |= key(regs),
            None => {}
        }
    }

    /// Whether `other` is a special case of this.
    pub fn allows(&self, other: &Self) -> bool {
        self.merge(other) == *self
    }

    pub fn merge(&self, other: &Self) -> Self {
        let (ones, zeros) = (self.ones & other.ones, self.zeros & other.zeros);
        Self { ones, zeros, rewritten: self.rewritten | other.rewritten, ..*self }
    }

    pub fn step(&mut self, amd: &Amd, at: InstrId) {
        let accesses = amd.accesses(at);
        let mut results =
            accesses.iter().filter(|access| access.write && !registers::is_vector(access.regs)).peekable();
        let Some(instr) = amd.decoded(at).filter(|_| results.peek().is_some()) else { return };
        if let Some((logic, destination)) = logic(instr.op()) {
            return self.apply(instr, accesses, logic, destination);
        }
        // A comparison gives zero for the lanes that are not active.
        let value = self.get(EXEC).filter(|&active| !active && instr.is(Traits::COMPARE));
        results.for_each(|result| self.set(result.regs, value));
    }

    fn apply(&mut self, instr: Decoded, accesses: &[Access], logic: Logic, destination: Destination) {
        let (result, old_exec) = (operand(accesses, Role::Sdst).unwrap_or_default(), self.get(EXEC));
        // Structured code only ever widens EXEC to a mask that it saved, when the lane was active too.
        let restores = self.subject == Subject::OneLane
            && result.overlaps(EXEC)
            && matches!(logic, Logic::Move | Logic::Or | Logic::Xor);
        let source = |role| match operand(accesses, role) {
            Some(regs) if restores && self.rewritten & key(regs) == 0 => Some(true),
            Some(regs) => self.get(regs),
            None => instr.imm().filter(|imm| matches!(imm, -1 | 0)).map(|imm| imm != 0),
        };
        let second = if destination == Destination::Operand { source(Role::Src1) } else { old_exec };
        let value = logic.apply(source(Role::Src0), second);
        self.set(result, if destination == Destination::SaveExec { old_exec } else { value });
        if destination != Destination::Operand {
            self.set(EXEC, value);
        }
        if accesses.iter().any(|access| access.write && access.regs == SCC) {
            self.set(SCC, self.is_nonzero(value));
        }
    }

    fn is_nonzero(&self, mask: Bit) -> Bit {
        mask.filter(|&bit| bit || self.subject == Subject::AllLanes)
    }

    /// Whether a conditional branch is taken.
    pub fn takes(&self, op: Op) -> Bit {
        let (nonzero, jumps_if) = match op {
            Op::S_CBRANCH_EXECZ | Op::S_CBRANCH_EXECNZ => (self.is_nonzero(self.get(EXEC)), op == Op::S_CBRANCH_EXECNZ),
            Op::S_CBRANCH_VCCZ | Op::S_CBRANCH_VCCNZ => (self.is_nonzero(self.get(VCC)), op == Op::S_CBRANCH_VCCNZ),
            Op::S_CBRANCH_SCC0 | Op::S_CBRANCH_SCC1 => (self.get(SCC), op == Op::S_CBRANCH_SCC1),
            _ => return None,
        };
        nonzero.map(|nonzero| nonzero == jumps_if)
    }
}
