//! One program, as all the rules see it.

use std::cell::OnceCell;
use std::ops::{Deref, Range};

use gpuasm_analysis::{InstrId, Regs};
use gpuasm_isa::Code;

use crate::chip::Model;
use crate::control::{Bits, Ir3Instr};
use crate::opcodes::Class;
use crate::read::Declared;
use crate::registers::VARYINGS;

pub(crate) struct View<'a> {
    code: Code<'a>,
    pub model: &'static Model,
    landmarks: OnceCell<Landmarks>,
    /// For each instruction, how many of Mesa's stalls it shortens.
    pub overlapped_stalls: OnceCell<Vec<i32>>,
}

/// The rare instructions that rules start from, in text order.
#[derive(Default)]
pub(crate) struct Landmarks {
    /// Varying fetches and texture prefetches.
    pub inputs: Vec<InstrId>,
    /// Those with `(ei)` or `(eq)`.
    pub releases: Vec<InstrId>,
    pub relative: Vec<InstrId>,
    pub has_arrays: bool,
    /// The first `alias.tex` of each run.
    pub alias_runs: Vec<InstrId>,
    /// Barriers, and `shpe`.
    pub barriers: Vec<InstrId>,
    /// `getone` and `getlast`.
    pub elections: Vec<InstrId>,
    /// `predt`, `predf` and `prede`.
    pub predication: Vec<InstrId>,
}

impl<'a> Deref for View<'a> {
    type Target = Code<'a>;

    fn deref(&self) -> &Code<'a> {
        &self.code
    }
}

impl<'a> View<'a> {
    pub fn new(code: Code<'a>) -> Self {
        Self { code, model: Model::of(code.chip), landmarks: OnceCell::new(), overlapped_stalls: OnceCell::new() }
    }

    pub fn landmarks(&self) -> &Landmarks {
        self.landmarks.get_or_init(|| {
            let mut found = Landmarks::default();
            for (at, instr) in (0..).zip(&self.program.instrs) {
                match instr.kind() {
                    Class::Varying | Class::VaryingLoad | Class::Prefetch => found.inputs.push(at),
                    Class::Barrier | Class::PreambleEnd => found.barriers.push(at),
                    Class::Elect => found.elections.push(at),
                    Class::Predicate | Class::PredicateEnd => found.predication.push(at),
                    Class::Alias if instr.has(Bits::ALIAS_TEX) && self.start_of_operation(at) == at => {
                        found.alias_runs.push(at)
                    }
                    _ => {}
                }
                if instr.has(Bits::EI | Bits::EQ | Bits::RELATIVE) {
                    found.releases.extend(instr.has(Bits::EI | Bits::EQ).then_some(at));
                    found.relative.extend(instr.has(Bits::RELATIVE).then_some(at));
                    found.has_arrays |= instr.has(Bits::ARRAY);
                }
            }
            found
        })
    }

    /// The instructions of the shader that holds this one.
    pub fn shader(&self, at: InstrId) -> Range<InstrId> {
        self.cfg.kernel_of(at).instrs.clone()
    }

    /// The inputs and outputs of the shader that holds this instruction.
    pub fn declarations(&self, at: InstrId) -> impl Iterator<Item = (Declared, Regs)> + Clone + use<'a> {
        let first = self.cfg.kernel_of(at).mark.map_or(0, |mark| mark + 1);
        let marks = self.program.marks[first..].iter();
        marks.take_while(|mark| mark.kind != gpuasm_analysis::MarkKind::Scope).filter_map(Declared::of)
    }

    /// Whether it is a fetch into `r63.x`, which is only there to carry `(ei)`.
    pub fn is_dummy_fetch(&self, at: InstrId) -> bool {
        let instr = &self.program[at];
        instr.kind() == Class::Varying && self.program.accesses(instr).iter().all(|access| access.regs == VARYINGS)
    }

    /// The first of the instructions that nothing may come between: a run of aliases with its texture instruction,
    /// or the parts of a fine derivative or a `samgq`.
    pub fn start_of_operation(&self, at: InstrId) -> InstrId {
        let is_joined = |at: &InstrId| {
            *at > 0
                && (self.program[at - 1].has(Bits::ALIAS_TEX)
                    || self.program[*at].has(Bits::CONTINUES)
                        && self.program[at - 1].opcode == self.program[*at].opcode)
        };
        let earliest = at.saturating_sub(20);
        (earliest..=at).rev().find(|at| !is_joined(at)).unwrap_or(earliest)
    }
}

/// The part of a sorted list that lies in a range.
pub(crate) fn within<'a>(sorted: &'a [InstrId], range: &Range<InstrId>) -> &'a [InstrId] {
    let rest = &sorted[sorted.partition_point(|&at| at < range.start)..];
    &rest[..rest.partition_point(|&at| at < range.end)]
}
