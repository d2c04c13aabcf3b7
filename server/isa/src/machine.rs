//! A vendor's view of one program.

use std::ops::Range;

use gpuasm_analysis::counters::{self, Conflict};
use gpuasm_analysis::dataflow::Solutions;
use gpuasm_analysis::distances::{self, Shortfall};
use gpuasm_analysis::{Chip, Instr, InstrId, Kernel, Regs, Wait};
use gpuasm_syntax::Edit;

use crate::{Action, Change, Check, Cost, Description, Finding, Hint, Occupancy, Region, RegisterFile, Stall};

/// The models that the two engines run on, and how the vendor words, shows and spells what they find.
pub trait Machine: counters::Model + distances::Model {
    // Verdicts

    /// Whether this instruction's text holds its synchronisation at all. If not, the engines' findings on it
    /// are dropped, and the reader has said so.
    fn is_judged(&self, _at: InstrId) -> bool {
        true
    }

    /// Adjusts the `missing-wait` finding made from these conflicts of one instruction.
    fn amend(&self, _check: &Check, _conflicts: &[Conflict], _finding: &mut Finding) {}

    /// Words a shortfall, with `Check::finding`. Its producer and its fix are added afterwards, and those of one
    /// rule on one instruction become one finding.
    fn word(&self, check: &Check, shortfall: &Shortfall) -> Finding;

    /// Runs the rules that fit neither engine.
    fn own_rules(&self, _check: &Check, _solutions: &mut Solutions, _findings: &mut Vec<Finding>) {}

    // Spelling

    /// `v[4:7]`, `R2`, `r0.x`.
    fn register_name(&self, chip: Chip, regs: Regs) -> String;

    /// The name that this instruction has for them, where they have several.
    fn operand_name(&self, instr: &Instr, regs: Regs) -> String {
        self.register_name(instr.chip, regs)
    }

    /// What messages call an operation that an instruction starts: "load".
    fn operation_name(&self, producer: &Instr, queue: u8) -> &'static str {
        self.counters(producer.chip).queues[usize::from(queue)].noun
    }

    /// `vmcnt(1)`, `scoreboard 2`, `(sy)`.
    fn wait_name(&self, at: InstrId, wait: Wait) -> String;

    /// The edits that make these changes, which are sorted by instruction. Changes to one place become one edit;
    /// no edits overlap. A change that cannot be spelled is left out.
    fn spell(&self, check: &Check, changes: &[Change]) -> Vec<Edit>;

    /// What the editor calls a `Signal`, `Pad` or `Own` change: "Insert s_nop 1".
    fn title(&self, check: &Check, change: &Change) -> String;

    /// Whether a wait must stay as it is even if no register needs it, because it may order memory or belongs
    /// to a calling convention.
    fn is_pinned(&self, at: InstrId, wait: Wait) -> bool;

    /// For `--resync`, once the waits that can go are gone: assigns what producers signal, afresh.
    fn reallocate(&self, _check: &Check, _instrs: Range<InstrId>) -> Vec<Edit> {
        Vec::new()
    }

    /// Exchanges the text of instruction `at` and the next one, or says why that cannot be done.
    fn exchange(&self, check: &Check, at: InstrId) -> Result<Vec<Edit>, String> {
        check.exchange_lines(at)
    }

    // Presentation. What waits retire, what is raised and what is missing are shown for every vendor alike.

    /// Whether the instruction's text, or a hint of the vendor's own, already says which counters it raises.
    fn names_its_counters(&self, _at: InstrId) -> bool {
        false
    }

    /// Inlay hints of the vendor's own.
    fn hints(&self, _check: &Check, _instrs: Range<InstrId>, _hints: &mut Vec<Hint>) {}

    /// Markdown to add to the hover at this byte column of an instruction's line.
    fn hover(&self, _check: &Check, _at: InstrId, _column: u32) -> Option<String> {
        None
    }

    /// Actions on an instruction that fix no finding.
    fn actions(&self, _check: &Check, _at: InstrId) -> Vec<Action> {
        Vec::new()
    }

    /// Structure to fold besides kernels, labels and macros.
    fn regions(&self, _check: &Check) -> Vec<Region> {
        Vec::new()
    }

    fn describe(&self, at: InstrId) -> Description;

    // Timing

    fn cost(&self, at: InstrId) -> Cost;

    /// The files that limit occupancy.
    fn register_files(&self, chip: Chip) -> Vec<RegisterFile>;

    /// `used` has a count for each of `register_files`.
    fn occupancy(&self, kernel: &Kernel, used: &[u32]) -> Option<Occupancy>;

    /// A kernel's stalls at waits by the vendor compiler's own model, where its users compare with that.
    fn own_stalls(&self, _kernel: &Kernel) -> Option<Vec<Stall>> {
        None
    }
}
