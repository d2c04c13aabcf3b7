//! The instruction table: what a row says, and look-up by mnemonic. The rows are in `rows.rs`.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use gpuasm_analysis::{Flags, Instr};
use rustc_hash::FxHashMap;

use crate::chip::Sm;
use crate::rows::FAMILIES;

/// What runs an instruction. With the chip and the modifiers, it decides the ports and the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Alu,
    Fma,
    /// Integer multiplication: on the FMA pipe from sm_70, and of variable latency before.
    Multiply,
    /// On the ALU from sm_70, and of variable latency before.
    Narrow,
    Vote,
    Counter,
    RangeReduction,
    Half,
    HalfAlu,
    Fp64,
    Math,
    /// `FCHK`, whose latency is fixed before sm_70.
    RangeCheck,
    Convert,
    Matrix,
    MatrixFp64,
    Warpgroup,
    Uniform,
    UniformMove,
    UniformConstant,
    UniformVote,
    /// `R2UR`, whose latency is fixed from sm_90.
    ToUniform,
    Reduction,
    SpecialToUniform,
    Special,
    Shared,
    Global,
    Memory,
    Constant,
    Texture,
    TensorMemory,
    CopyGroup,
    /// Asynchronous units, which read uniform registers late.
    Bulk,
    MemoryBarrier,
    Barrier,
    /// Of variable latency, in no order.
    Other,
    Branch,
}

/// Which operands are results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Results {
    /// The first register, with the predicates before it and the carries after it.
    Usual,
    None,
    First(u8),
    AllButLast,
    BeforeAddress,
    /// Any predicate, and one or two registers.
    Texels,
}

/// How many registers an operand stands for; see `lower::widths`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widths {
    /// One, or two under a modifier that names 64 bits.
    Usual,
    Single,
    Double,
    /// Sources are pairs, and the result is not.
    DoubleSources,
    Multiply,
    /// Its modifiers name the result's type and the source's; the flags say which of them are floats.
    Convert(bool, bool),
    Counter,
    PredicateMask,
    Memory,
    MatrixMove,
    TensorMemory,
    MemoryBarrier,
    Matrix,
    Warpgroup,
    Texture,
    Surface,
    BulkCopy,
    TensorCopy,
    Transpose,
}

/// An instruction's part in control flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    None,
    Jump,
    Call,
    Return,
    Exit,
    /// Records a place that a later `Pop` of the same kind goes to.
    Push(Token),
    Pop(Token),
    /// Names a label without going there.
    Mentions,
    /// `DEPBAR`
    CountedWait,
    /// `WARPGROUP.DEPBAR`, and other forms that wait for nothing.
    GroupWait,
    Nop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    Sync,
    Break,
    Continue,
    Return,
    Exit,
}

/// Instructions that differ only in what they compute.
#[derive(Debug)]
pub struct Family {
    /// Mnemonics, each perhaps with its chips: `FSEL/70-` or `FCMP/-62`.
    pub names: &'static str,
    pub unit: Unit,
    /// The operands of its shortest form.
    pub operands: &'static str,
    pub summary: &'static str,
    pub results: Results,
    pub widths: Widths,
    pub role: Role,
    pub flags: Flags,
    /// The least stall count that ptxas gives it.
    pub least_stall: u8,
    /// Common modifiers, for completion.
    pub modifiers: &'static str,
}

#[derive(Debug)]
pub struct Opcode {
    pub id: u16,
    pub name: &'static str,
    pub chips: RangeInclusive<Sm>,
    pub least_operands: u8,
    pub family: &'static Family,
}

impl std::ops::Deref for Opcode {
    type Target = Family;

    fn deref(&self) -> &Family {
        self.family
    }
}

/// The first stands for every instruction that is not known.
pub static OPCODES: LazyLock<Vec<Opcode>> = LazyLock::new(|| {
    let named = FAMILIES.iter().flat_map(|family| family.names.split(' ').map(move |name| (family, name)));
    let opcode = |(id, (family, name)): (u16, (&'static Family, &'static str))| {
        let (name, chips) = name.split_once('/').unwrap_or((name, "-"));
        let (first, last) = chips.split_once('-').unwrap_or((chips, chips));
        let chips = first.parse().unwrap_or(0)..=last.parse().unwrap_or(Sm::MAX);
        Opcode { id, name, chips, least_operands: family.operands.split_terminator(", ").count() as u8, family }
    };
    (0..).zip(named).map(opcode).collect()
});

#[inline]
pub fn find(mnemonic: &str) -> Option<&'static Opcode> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Opcode>> =
        LazyLock::new(|| OPCODES[1..].iter().map(|opcode| (opcode.name, opcode)).collect());
    BY_NAME.get(mnemonic).copied()
}

/// The same for a mnemonic that may have modifiers.
pub fn find_dotted(word: &str) -> Option<&'static Opcode> {
    find(word.split('.').next()?)
}

#[inline]
pub fn of(instr: &Instr) -> &'static Opcode {
    &OPCODES[usize::from(instr.opcode)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_mnemonic_has_two_rows() {
        for opcode in &OPCODES[1..] {
            assert_eq!(find(opcode.name).map(|found| found.id), Some(opcode.id), "{}", opcode.name);
        }
    }
}
