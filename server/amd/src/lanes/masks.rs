//! What is known of the lane masks in scalar registers, as scalar logic and comparisons change them.

use gpuasm_analysis::{Access, InstrId, Regs};

use crate::decoded::{self, Decoded};
use crate::machine::Amd;
use crate::registers::{self, EXEC, M0, SCC, SGPRS, VCC};
use crate::table::{Encoding, Op, Role, Traits};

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
    /// Unknown ones that date from before the start. Structured code only ever widens EXEC to a mask that it saved
    /// on the way in, when the lane was active too.
    saved: u128,
    /// While EXEC is unknown: those that are equal to it, and opposite to it.
    like_exec: u128,
    unlike_exec: u128,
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

/// Reductions and shuffles turn on lanes that are not theirs, and ignore what those hold.
fn borrows_lanes(instr: Decoded, accesses: &[Access]) -> bool {
    match instr.op() {
        Op::S_OR_SAVEEXEC_B32 | Op::S_OR_SAVEEXEC_B64 => instr.imm() == Some(-1),
        Op::S_BFM_B64 => operand(accesses, Role::Sdst) == Some(EXEC),
        _ => false,
    }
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
        let saved = if subject == Subject::OneLane { !bits(SCC) } else { 0 };
        let mut masks = Self { subject, ones: 0, zeros: 0, saved, like_exec: 0, unlike_exec: 0 };
        masks.set(EXEC, Some(subject == Subject::OneLane));
        masks
    }

    pub fn get(&self, regs: Regs) -> Bit {
        ((self.ones | self.zeros) & key(regs) != 0).then(|| self.ones & key(regs) != 0)
    }

    fn set(&mut self, regs: Regs, value: Bit) {
        let changed = if regs.overlaps(EXEC) { bits(EXEC) } else { bits(regs) };
        (self.ones, self.zeros, self.saved) = (self.ones & !changed, self.zeros & !changed, self.saved & !changed);
        match value {
            Some(true) => self.ones |= key(regs),
            Some(false) => self.zeros |= key(regs),
            None => {}
        }
    }

    /// The case in which the last instruction, which left EXEC unknown, made the lane active or not.
    pub fn deciding(mut self, active: bool) -> Self {
        let (ones, zeros) =
            if active { (self.like_exec, self.unlike_exec) } else { (self.unlike_exec, self.like_exec) };
        // One inactive lane does not make a whole mask zero.
        (self.ones, self.zeros) = (self.ones | ones, self.zeros | zeros & !bits(SCC));
        (self.saved, self.like_exec, self.unlike_exec) = (self.saved & !(ones | zeros), 0, 0);
        self.set(EXEC, Some(active));
        self
    }

    /// Whether `other` is a special case of this.
    pub fn allows(&self, other: &Self) -> bool {
        self.merge(other) == *self
    }

    pub fn merge(&self, other: &Self) -> Self {
        let (ones, zeros) = (self.ones & other.ones, self.zeros & other.zeros);
        Self { ones, zeros, saved: (self.ones | self.saved) & (other.ones | other.saved) & !ones, ..*self }
    }

    /// How much would be lost by merging the two: first the masks on which they disagree, then those that one knows.
    pub fn distance(&self, other: &Self) -> (u32, u32) {
        (
            (self.ones & other.zeros | self.zeros & other.ones).count_ones() + (self.saved ^ other.saved).count_ones(),
            (self.zeros ^ other.zeros).count_ones(),
        )
    }

    pub fn step(&mut self, amd: &Amd, at: InstrId) {
        let accesses = amd.accesses(at);
        let results = || accesses.iter().filter(|access| access.write && !registers::is_vector(access.regs));
        let Some(instr) = amd.decoded(at).filter(|_| results().next().is_some()) else { return };
        (self.like_exec, self.unlike_exec) = (0, 0);
        if self.subject == Subject::OneLane && self.get(EXEC) == Some(false) && borrows_lanes(instr, accesses) {
            return results().for_each(|result| self.set(result.regs, Some(false).filter(|_| result.regs != SCC)));
        }
        if let Some((logic, destination)) = logic(instr.op()) {
            return self.apply(instr, accesses, logic, destination);
        }
        let value = match instr.op() {
            Op::S_CSELECT_B32 | Op::S_CSELECT_B64 => {
                let [first, second] = [Role::Src0, Role::Src1].map(|role| self.source(instr, accesses, role));
                first.filter(|_| first == second)
            }
            // A comparison gives zero for the lanes that are not active.
            _ => self.get(EXEC).filter(|&active| !active && instr.is(Traits::COMPARE)),
        };
        for result in results() {
            self.set(result.regs, value);
            // A mask that comes back from a spill.
            if instr.op() == Op::V_READLANE_B32 && self.subject == Subject::OneLane {
                self.saved |= key(result.regs);
            }
        }
        if instr.is(Traits::COMPARE) && self.get(EXEC).is_none() {
            self.like_exec = results().fold(0, |all, result| all | key(result.regs));
        }
    }

    fn source(&self, instr: Decoded, accesses: &[Access], role: Role) -> Bit {
        // Only the last constant is recorded.
        let is_last =
            role == Role::Src1 || operand(accesses, Role::Src1).is_some() || instr.encoding() == Encoding::Sop1;
        match operand(accesses, role) {
            Some(regs) => self.get(regs),
            None => instr.imm().filter(|imm| is_last && matches!(imm, -1 | 0)).map(|imm| imm != 0),
        }
    }

    fn apply(&mut self, instr: Decoded, accesses: &[Access], logic: Logic, destination: Destination) {
        let (result, old_exec) = (operand(accesses, Role::Sdst).unwrap_or_default(), self.get(EXEC));
        let is_plain = destination == Destination::Operand;
        let sets_exec = !is_plain || result.overlaps(EXEC);
        let sources =
            [operand(accesses, Role::Src0), if is_plain { operand(accesses, Role::Src1) } else { Some(EXEC) }];
        let second = if is_plain { self.source(instr, accesses, Role::Src1) } else { old_exec };
        let known = [self.source(instr, accesses, Role::Src0), second];

        // Where an older mask is used as a saved one would be, and not as a condition, it is taken to be one.
        let is_saved = |index: usize| {
            sources[index].is_some_and(|regs| self.saved & key(regs) != 0)
                && match logic {
                    Logic::Move | Logic::Or => true,
                    Logic::Xor => sets_exec,
                    Logic::AndNot => index == 0,
                    Logic::And => {
                        !sets_exec
                            && sources[index] == Some(result)
                            && sources[1 - index].is_some_and(|it| it.overlaps(EXEC))
                    }
                    Logic::Not | Logic::NotAnd | Logic::OrNot => false,
                }
        };
        let assumed = [0, 1].map(|index| known[index].or(is_saved(index).then_some(true)));
        let (value, is_assumed) = (logic.apply(assumed[0], assumed[1]), logic.apply(known[0], known[1]).is_none());
        // Lanes that a kill takes out of a saved mask never come back, so only the others matter.
        let stays_saved =
            is_assumed && (value == Some(true) || value.is_none() && logic == Logic::AndNot && is_saved(0));

        for (index, regs) in sources.iter().enumerate().filter(|_| sets_exec && value.is_none()) {
            let with = |bit| if index == 0 { logic.apply(bit, assumed[1]) } else { logic.apply(assumed[0], bit) };
            match (regs.filter(|regs| !regs.overlaps(result)), with(Some(false)), with(Some(true))) {
                (Some(regs), Some(false), Some(true)) => self.like_exec |= key(regs),
                (Some(regs), Some(true), Some(false)) => self.unlike_exec |= key(regs),
                _ => {}
            }
        }
        let restored = sources[0].filter(|_| sets_exec && is_saved(0) && logic != Logic::Xor);
        restored.into_iter().for_each(|regs| self.set(regs, Some(true)));
        match destination {
            Destination::SaveExec => self.set(result, old_exec),
            _ if stays_saved && !sets_exec => {
                self.set(result, None);
                self.saved |= key(result);
            }
            _ => self.set(result, value),
        }
        if sets_exec {
            self.set(EXEC, value);
        }
        let sets_scc = accesses.iter().any(|access| access.write && access.regs == SCC);
        if sets_scc {
            self.set(SCC, self.is_nonzero(value));
        }
        if sets_exec && value.is_none() {
            self.like_exec |= if sets_scc { key(SCC) } else { 0 };
            self.like_exec |= if destination == Destination::WriteExec { key(result) } else { 0 };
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
