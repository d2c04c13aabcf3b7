//! What the scalar branches on a path say about its SGPRs.
//!
//! Hand-written kernels test one counter twice: to skip a prefetch, and later to skip the loop that would use it.
//! No run takes the first branch without the second.

use gpuasm_analysis::{InstrId, Regs};

use crate::decoded::{self, Decoded};
use crate::machine::Amd;
use crate::registers::{SCC, SGPRS};
use crate::table::{Encoding, Op, Role};

/// How many instructions before the start of a path are read for what already holds there.
const LOOK_BACK: usize = 512;

/// A comparison of one SGPR with a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Test {
    register: u16,
    constant: u32,
    is_signed: bool,
    /// Whether it holds for a value below the constant, at it and above it.
    holds: [bool; 3],
}

impl Test {
    fn of(amd: &Amd, at: InstrId, instr: Decoded) -> Option<Self> {
        let name = instr.op().name();
        let (relation, kind) = name.strip_prefix("s_cmp_").or_else(|| name.strip_prefix("s_cmpk_"))?.split_once('_')?;
        let mut holds = match relation {
            "lt" => [true, false, false],
            "le" => [true, true, false],
            "eq" => [false, true, false],
            "lg" => [true, false, true],
            "ge" => [false, true, true],
            _ => [false, false, true],
        };
        let [source, _scc] = amd.accesses(at) else { return None };
        if decoded::role(source) == Role::Src1 {
            holds.reverse();
        }
        let is_signed = kind == "i32";
        let constant = match (instr.encoding(), instr.imm()?) {
            (Encoding::Sopk, imm) if is_signed => i32::from(imm as i16),
            (Encoding::Sopk, imm) => imm & 0xffff,
            (_, imm) => imm,
        };
        let is_plain = (is_signed || kind == "u32") && SGPRS.contains(source.regs);
        is_plain.then_some(Self { register: source.regs.start, constant: constant as u32, is_signed, holds })
    }

    fn accepts(self, value: u32) -> bool {
        let order =
            if self.is_signed { (value as i32).cmp(&(self.constant as i32)) } else { value.cmp(&self.constant) };
        self.holds[(order as i8 + 1) as usize]
    }

    fn is_about(self, regs: Regs) -> bool {
        regs.overlaps(Regs::new(self.register, 1))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    /// The tests that are known to hold, newest first.
    known: [Option<Test>; 6],
    /// The test whose outcome SCC holds.
    in_scc: Option<Test>,
}

impl Conditions {
    /// What holds after `at` because only one way leads there.
    pub fn after(amd: &Amd, at: InstrId) -> Self {
        let before = |&at: &InstrId| match amd.cfg.before(at)[..] {
            [only] if amd.cfg.kernel_of(at).instrs.start != at => Some(only),
            _ => None,
        };
        let way: Vec<InstrId> = std::iter::successors(Some(at), before).take(LOOK_BACK).collect();
        let mut conditions = Self::default();
        for (index, &at) in way.iter().enumerate().rev() {
            conditions.step(amd, at);
            conditions =
                index.checked_sub(1).and_then(|next| conditions.going(amd, at, way[next])).unwrap_or(conditions);
        }
        conditions
    }

    pub fn step(&mut self, amd: &Amd, at: InstrId) {
        // Indexed writes and callees change registers that the text does not name.
        let is_opaque = |instr: &Decoded| {
            matches!(instr.op(), Op::S_SWAPPC_B64 | Op::S_MOVRELD_B32 | Op::S_MOVRELD_B64 | Op::S_MOVRELSD_2_B32)
        };
        let Some(instr) = amd.decoded(at).filter(|instr| !is_opaque(instr)) else { return *self = Self::default() };
        for written in amd.accesses(at).iter().filter(|access| access.write) {
            for test in self.known.iter_mut().chain([&mut self.in_scc]) {
                test.take_if(|test| test.is_about(written.regs));
            }
            if written.regs == SCC {
                self.in_scc = Test::of(amd, at, instr);
            }
        }
    }

    /// What holds on going from `at` to `next`; `None` if no value of the register leads there.
    pub fn going(mut self, amd: &Amd, at: InstrId, next: InstrId) -> Option<Self> {
        let (Some(op @ (Op::S_CBRANCH_SCC0 | Op::S_CBRANCH_SCC1)), Some(mut test)) = (amd.op(at), self.in_scc) else {
            return Some(self);
        };
        if amd.cfg.block_at(at).successors.len() < 2 {
            return Some(self);
        }
        if (op == Op::S_CBRANCH_SCC1) == (next == at + 1) {
            test.holds = test.holds.map(|holds| !holds);
        }
        let tests = || self.known.into_iter().flatten().filter(|it| it.register == test.register).chain([test]);
        // If any value passes all the tests, one beside a constant or at the end of a range does.
        let edges = tests().map(|test| test.constant).chain([0, 1 << 31]);
        let mut values = edges.flat_map(|edge| [edge.wrapping_sub(1), edge, edge.wrapping_add(1)]);
        values.find(|&value| tests().all(|test| test.accepts(value)))?;
        if !self.known.contains(&Some(test)) {
            let free = self.known.iter().position(Option::is_none).unwrap_or(self.known.len() - 1);
            self.known[..=free].rotate_right(1);
            self.known[0] = Some(test);
        }
        Some(self)
    }

    /// Whether every run that `other` describes is one of these too.
    pub fn allows(&self, other: &Self) -> bool {
        self.merge(other) == *self
    }

    pub fn merge(&self, other: &Self) -> Self {
        Self {
            known: self.known.map(|test| test.filter(|_| other.known.contains(&test))),
            in_scc: self.in_scc.filter(|_| self.in_scc == other.in_scc),
        }
    }
}
