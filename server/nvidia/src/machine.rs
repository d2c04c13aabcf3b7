//! NVIDIA's view of one program.

use std::cell::RefCell;
use std::ops::Range;

use gpuasm_analysis::counters::{self, Conflict, Counters, Hazard, InFlight, Pending};
use gpuasm_analysis::dataflow::Solutions;
use gpuasm_analysis::distances::{self, Armed, Probe, Profile, Requirement, Shortfall};
use gpuasm_analysis::paths::Reserve;
use gpuasm_analysis::{Access, Chip, Flags, Instr, InstrId, Kernel, MarkKind, Regs, Wait};
use gpuasm_isa::{Change, Check, Code, Cost, Description, Finding, Hint, Machine, Occupancy, RegisterFile};
use gpuasm_syntax::Edit;
use rustc_hash::FxHashMap;

use crate::detail::Traits;
use crate::model::{Cause, Graph, reserve};
use crate::queue::{GROUP_COUNTER, Queue};
use crate::read::{BAD_YIELD, VIRTUAL_REGISTER};
use crate::registers::{self, FIRST_VIRTUAL};
use crate::rules::{INVALID_YIELD, SHORT_STALL};
use crate::{explain, infer, pinned, spell, table, timing};

pub struct Sass<'a> {
    code: Code<'a>,
    graph: Graph<'a>,
    reserve: Reserve,
    /// By the first instruction of each kernel that has been asked about.
    pinned: RefCell<FxHashMap<InstrId, Vec<u8>>>,
}

impl<'a> Sass<'a> {
    pub fn new(code: Code<'a>) -> Self {
        Self { code, graph: Graph::of(&code), reserve: reserve(code.program), pinned: RefCell::default() }
    }

    fn counting_graph(&self) -> Graph<'_> {
        Graph { reserve: Some(&self.reserve), ..self.graph }
    }
}

impl<'a> Graph<'a> {
    pub fn of(code: &Code<'a>) -> Self {
        Self { program: code.program, cfg: code.cfg, reserve: None }
    }
}

impl counters::Model for Sass<'_> {
    fn counters(&self, chip: Chip) -> &Counters {
        self.graph.counters(chip)
    }

    fn excuses(&self, at: InstrId, access: &Access, pending: &Pending, in_flight: &InFlight) -> bool {
        counters::Model::excuses(&self.counting_graph(), at, access, pending, in_flight)
    }
}

impl distances::Model for Sass<'_> {
    fn profile(&self, at: InstrId, armed: u64, profile: &mut Profile) {
        self.graph.profile(at, armed, profile);
    }

    fn requirement(&self, armed: &Armed, at: InstrId, trip: &Probe) -> Option<Requirement> {
        self.graph.requirement(armed, at, trip)
    }

    fn excuses(&self, shortfall: &Shortfall) -> bool {
        distances::Model::excuses(&self.counting_graph(), shortfall)
    }
}

impl Machine for Sass<'_> {
    fn is_judged(&self, at: InstrId) -> bool {
        !self.graph.detail(at).is(Traits::BARE)
    }

    fn amend(&self, _: &Check, conflicts: &[Conflict], finding: &mut Finding) {
        let counted = |wait: Wait| spell::depbar_to_tighten(self.graph, conflicts[0].at, wait);
        if let Some(depbar) = conflicts.iter().find_map(|conflict| counted(conflict.wait?)) {
            finding.related.push(self.code.related(depbar, "this leaves too many operations in flight"));
        }
    }

    fn word(&self, check: &Check, shortfall: &Shortfall) -> Finding {
        let Shortfall { at, armed, trip, requirement } = *shortfall;
        let (line, needed) = (check.line_name(armed.producer), requirement.distance);
        let gap = explain::cycles(shortfall.present());
        let (verb, earlier) = match Cause::of(self.graph, &armed, at, &trip) {
            Cause::Register(Hazard::ReadAfterWrite) => ("read", "writes"),
            Cause::Register(Hazard::WriteAfterWrite) => ("overwritten", "writes"),
            Cause::Register(Hazard::WriteAfterRead) => ("overwritten", "reads"),
            Cause::Scoreboard(counter) => {
                let name = explain::scoreboard_name(self.graph, at, counter);
                let message = format!("{name} is waited on {gap} after line {line} raises it; needs {needed}");
                return check.finding(&SHORT_STALL, at, message);
            }
        };
        let name = self.register_name(check.chip, shortfall.regs());
        let message = format!("{name} is {verb} {gap} after line {line} {earlier} it; needs {needed}");
        let span = check.access_span(at, &check.program.accesses(&check.program[at])[usize::from(trip.operand)]);
        Finding { span, ..check.finding(&SHORT_STALL, at, message) }
    }

    fn own_rules(&self, check: &Check, _: &mut Solutions, findings: &mut Vec<Finding>) {
        for mark in check.program.marks.iter().filter(|mark| matches!(mark.kind, MarkKind::Own(BAD_YIELD, _))) {
            let message = self.graph.detail(mark.at).yield_fault(check.program[mark.at].chip).unwrap_or_default();
            let changes = vec![Change::Own { at: mark.at, kind: BAD_YIELD.into(), value: 0 }];
            findings.push(Finding { changes, ..check.finding_at(&INVALID_YIELD, mark.origin, message) });
        }
    }

    fn operation_name(&self, producer: &Instr, queue: u8) -> &'static str {
        let (reads, writes) = (Flags::READS_MEMORY, Flags::WRITES_MEMORY);
        match (Queue::of_index(queue), producer.flags.contains(reads), producer.flags.contains(writes)) {
            (Queue::Global | Queue::Shared, true, false) => "load",
            (Queue::Global | Queue::Shared, false, true) => "store",
            (queue, ..) => queue.noun(),
        }
    }

    fn register_name(&self, _: Chip, regs: Regs) -> String {
        if regs.start < FIRST_VIRTUAL {
            return registers::name(regs);
        }
        let kind = MarkKind::Own(VIRTUAL_REGISTER, regs.start.into());
        let declaration = self.code.program.marks.iter().find(|mark| mark.kind == kind);
        declaration.map_or("a register", |mark| &mark.name).to_owned()
    }

    fn wait_name(&self, at: InstrId, wait: Wait) -> String {
        let Wait { counter, count } = wait;
        let is_own = self.code.program.waits(&self.code.program[at]).any(|own| own == wait);
        if counter == GROUP_COUNTER {
            format!("WARPGROUP.DEPBAR.LE gsb0, {count:#x}")
        } else if (is_own && count > 0) || (!is_own && spell::depbar_to_tighten(self.graph, at, wait).is_some()) {
            format!("DEPBAR.LE SB{counter}, {count:#x}")
        } else {
            explain::scoreboard_name(self.graph, at, counter)
        }
    }

    fn spell(&self, check: &Check, changes: &[Change]) -> Vec<Edit> {
        spell::changes(check, changes)
    }

    fn title(&self, check: &Check, change: &Change) -> String {
        spell::title(check, change)
    }

    fn is_pinned(&self, at: InstrId, wait: Wait) -> bool {
        // A DEPBAR's own operands may stand for cp.async groups, bulk copies or the shared memory that wgmma reads.
        if wait.count > 0 || u32::from(self.graph.detail(at).control.waits) >> wait.counter & 1 == 0 {
            return true;
        }
        let (kernel, mut known) = (self.code.cfg.kernel_of(at), self.pinned.borrow_mut());
        let masks = known.entry(kernel.instrs.start).or_insert_with(|| pinned::scoreboards(self.graph, kernel));
        masks[(at - kernel.instrs.start) as usize] >> wait.counter & 1 == 1
    }

    fn reallocate(&self, check: &Check, instrs: Range<InstrId>) -> Vec<Edit> {
        spell::fields(check, infer::fields(check, instrs, infer::Purpose::Rewrite, |_| true))
    }

    fn exchange(&self, check: &Check, at: InstrId) -> Result<Vec<Edit>, String> {
        spell::exchange(check, at)
    }

    fn names_its_counters(&self, _: InstrId) -> bool {
        true
    }

    fn hints(&self, check: &Check, instrs: Range<InstrId>, hints: &mut Vec<Hint>) {
        explain::hints(check, instrs, hints);
    }

    fn hover(&self, check: &Check, at: InstrId, column: u32) -> Option<String> {
        explain::hover(check, at, column)
    }

    fn describe(&self, at: InstrId) -> Description {
        let opcode = table::of(&self.code.program[at]);
        Description { mnemonic: opcode.name.into(), summary: opcode.summary, hazards: explain::hazards(&self.code, at) }
    }

    fn cost(&self, at: InstrId) -> Cost {
        timing::cost(&self.code.program[at])
    }

    fn register_files(&self, _: Chip) -> Vec<RegisterFile> {
        timing::register_files()
    }

    fn occupancy(&self, kernel: &Kernel, used: &[u32]) -> Option<Occupancy> {
        Some(timing::occupancy(self.code.program[kernel.instrs.start].chip, *used.first()?))
    }
}
