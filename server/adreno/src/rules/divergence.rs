//! Finds the branches whose predicates are computed from values that differ between fibers.
//!
//! - **State:** the registers that may hold such a value.
//! - **Precision:** only data flow is followed. A value that differs because of the path taken, or that went through
//!   memory or a shuffle, counts as uniform, so a doubt never raises an alarm.

use std::ops::Range;

use gpuasm_analysis::dataflow::{Analysis, Renumber, Solutions, State};
use gpuasm_analysis::{Access, InstrId, RegSet, Splice};

use crate::control::{Ir3Instr, Role};
use crate::opcodes::Class;
use crate::read::Declared;
use crate::registers;
use crate::view::View;

#[derive(Clone, Default, PartialEq)]
struct PerFiber(RegSet);

struct Divergent(InstrId);

impl Renumber for PerFiber {
    fn renumber(&mut self, _: Splice) -> bool {
        true
    }
}

impl State for PerFiber {
    fn join(&mut self, other: &Self) -> bool {
        self.0.union(&other.0)
    }

    fn size(&self) -> usize {
        1
    }
}

impl Renumber for Divergent {
    fn renumber(&mut self, splice: Splice) -> bool {
        splice.renumber(&mut self.0)
    }
}

struct Tracer<'a>(&'a View<'a>);

impl Tracer<'_> {
    fn add_inputs(&self, entry: InstrId, state: &mut RegSet) {
        let declarations = self.0.declarations(entry).filter(|&(_, regs)| registers::is_per_fiber(regs));
        // The driver's comments name the inputs that its `@in` lines only number.
        let are_named = declarations.clone().any(|(kind, _)| kind == Declared::UniformInput);
        let varies = |kind| kind == Declared::PerFiberInput || (kind == Declared::Input && !are_named);
        declarations.filter(|&(kind, _)| varies(kind)).for_each(|(_, regs)| state.insert(regs));
    }
}

impl Analysis for Tracer<'_> {
    type State = PerFiber;
    type Note = Divergent;

    fn transfer(&mut self, instrs: Range<InstrId>, PerFiber(state): &mut PerFiber, notes: &mut Vec<Divergent>) -> bool {
        let program = self.0.program;
        // The inputs are named in comments, which an edit may change without touching an instruction. An edit may
        // also turn code that starts with nothing known into an entry.
        let is_entry = self.0.shader(instrs.start).start == instrs.start;
        let is_reusable = !is_entry && state.overlaps(registers::OUTPUTS);
        if is_entry {
            self.add_inputs(instrs.start, state);
        }
        for at in instrs {
            let (class, accesses) = (program[at].kind(), program.accesses(&program[at]));
            let varies = |it: &&Access| !it.write && !Role::of(it).contains(Role::GUESSED) && state.overlaps(it.regs);
            let steps_of = |it: &Access| if Role::of(it).contains(Role::STEPPED) { 1 << it.step } else { u8::MAX };
            let steps = match class {
                Class::Varying | Class::VaryingLoad | Class::Prefetch | Class::Identity => u8::MAX,
                Class::Atomic | Class::LocalAtomic => u8::MAX,
                Class::Shuffle | Class::TextureShuffle | Class::Query | Class::End | Class::Chain => 0,
                _ => accesses.iter().filter(varies).fold(0, |steps, access| steps | steps_of(access)),
            };
            if steps != 0 && matches!(class, Class::Branch | Class::Predicate) {
                notes.push(Divergent(at));
            }
            for access in accesses.iter().filter(|access| access.write) {
                let is_known = !Role::of(access).contains(Role::GUESSED);
                if steps >> access.step & 1 == 1 && is_known && registers::is_per_fiber(access.regs) {
                    state.insert(access.regs);
                } else {
                    state.remove(access.regs);
                }
            }
        }
        is_reusable
    }
}

/// The branches, `predt` and `predf` that fibers may disagree on, in text order.
pub(super) fn divergent_branches(view: &View, solutions: &mut Solutions) -> Vec<InstrId> {
    let solution = solutions.solve(view.cfg, &mut Tracer(view));
    solution.map(|it| it.notes().map(|note| note.0).collect()).unwrap_or_default()
}
