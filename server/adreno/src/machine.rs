//! Hands each of the core's questions to the module that answers it.

use std::ops::Range;

use gpuasm_analysis::counters::Conflict;
use gpuasm_analysis::dataflow::Solutions;
use gpuasm_analysis::distances::Shortfall;
use gpuasm_analysis::{Chip, Instr, InstrId, Kernel, Regs, Wait};
use gpuasm_isa::{
    Action, Change, Check, Cost, Description, Finding, Hint, Machine, Occupancy, Region, RegisterFile, Stall,
};
use gpuasm_syntax::Edit;

use crate::control::Role;
use crate::view::View;
use crate::{hoist, present, registers, rules, spell, waits};

impl Machine for View<'_> {
    fn amend(&self, _: &Check, conflicts: &[Conflict], finding: &mut Finding) {
        self.amend_missing_wait(conflicts, finding);
    }

    fn word(&self, _: &Check, shortfall: &Shortfall) -> Finding {
        self.word_delay(shortfall)
    }

    fn own_rules(&self, check: &Check, solutions: &mut Solutions, findings: &mut Vec<Finding>) {
        rules::run(self, check, solutions, findings);
    }

    fn register_name(&self, _: Chip, regs: Regs) -> String {
        registers::name(regs, false)
    }

    fn operand_name(&self, instr: &Instr, regs: Regs) -> String {
        let mut accesses = self.program.accesses(instr).iter().filter(|access| access.regs.overlaps(regs));
        registers::name(regs, accesses.any(|access| Role::of(access).contains(Role::HALF)))
    }

    fn wait_name(&self, _: InstrId, wait: Wait) -> String {
        format!("({})", waits::NAMES[usize::from(wait.counter)])
    }

    fn spell(&self, check: &Check, changes: &[Change]) -> Vec<Edit> {
        spell::spell(self, check, changes)
    }

    fn title(&self, _: &Check, change: &Change) -> String {
        spell::title(change)
    }

    fn is_pinned(&self, at: InstrId, wait: Wait) -> bool {
        self.is_flag_pinned(at, wait)
    }

    fn exchange(&self, _: &Check, at: InstrId) -> Result<Vec<Edit>, String> {
        spell::exchange(self, at)
    }

    // A flag waits for everything, so there is nothing to count.
    fn names_its_counters(&self, _: InstrId) -> bool {
        true
    }

    fn hints(&self, _: &Check, instrs: Range<InstrId>, hints: &mut Vec<Hint>) {
        present::hints(self, instrs, hints);
    }

    fn hover(&self, _: &Check, at: InstrId, column: u32) -> Option<String> {
        present::hover(self, at, column)
    }

    fn actions(&self, _: &Check, at: InstrId) -> Vec<Action> {
        hoist::action(self, at).into_iter().collect()
    }

    fn regions(&self, _: &Check) -> Vec<Region> {
        present::regions(self)
    }

    fn describe(&self, at: InstrId) -> Description {
        present::describe(self, at)
    }

    fn cost(&self, at: InstrId) -> Cost {
        self.cost_of(at)
    }

    fn register_files(&self, _: Chip) -> Vec<RegisterFile> {
        vec![RegisterFile { name: "vec4", regs: registers::GENERAL, units_per_register: 8 }]
    }

    fn occupancy(&self, kernel: &Kernel, used: &[u32]) -> Option<Occupancy> {
        Some(self.occupancy_of(kernel, used))
    }

    fn own_stalls(&self, kernel: &Kernel) -> Option<Vec<Stall>> {
        Some(self.mesa_stalls(kernel))
    }
}
