//! The AMD view of one program. Each method hands its work to the module that knows about it.

use std::cell::{OnceCell, RefCell};
use std::ops::{Deref, Range};

use compact_str::CompactString;
use gpuasm_analysis::counters::{self, Conflict, Counters, InFlight, Pending};
use gpuasm_analysis::dataflow::Solutions;
use gpuasm_analysis::distances::Shortfall;
use gpuasm_analysis::{self as analysis, Access, InstrId, Kernel, Regs, Wait};
use gpuasm_isa::{Change, Check, Code, Cost, Description, Finding, Hint, Machine, Occupancy, Region, RegisterFile};
use gpuasm_syntax::Edit;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::chip::Chip;
use crate::counters::{Counter, Queue};
use crate::decoded::Decoded;
use crate::marks::Fact;
use crate::table::Op;
use crate::{convention, describe, excuses, hazards, lanes, memory, pinned, registers, spell, timing};

pub struct Amd<'a> {
    code: Code<'a>,
    /// The text ranges of the outermost loops, in order.
    loops: OnceCell<Vec<Range<InstrId>>>,
    /// The names of the kernels that have a descriptor.
    described: OnceCell<FxHashSet<CompactString>>,
    pub paths: lanes::Paths,
    pub memory: memory::Facts,
    pub pinned: pinned::Facts,
    pub excuses: excuses::Facts,
}

/// A fact about each kernel, worked out when it is first asked for.
#[derive(Default)]
pub struct ByKernel<T>(RefCell<FxHashMap<InstrId, T>>);

impl<T: Clone> ByKernel<T> {
    /// The fact about the kernel that holds `at`.
    pub fn get(&self, amd: &Amd, at: InstrId, work_out: impl FnOnce(&Kernel) -> T) -> T {
        let kernel = amd.cfg.kernel_of(at);
        self.0.borrow_mut().entry(kernel.instrs.start).or_insert_with(|| work_out(kernel)).clone()
    }
}

impl<'a> Deref for Amd<'a> {
    type Target = Code<'a>;

    fn deref(&self) -> &Code<'a> {
        &self.code
    }
}

impl<'a> Amd<'a> {
    pub fn new(code: Code<'a>) -> Self {
        Self {
            code,
            loops: OnceCell::new(),
            paths: lanes::Paths::new(code.program),
            memory: memory::Facts::default(),
            pinned: pinned::Facts::default(),
            excuses: excuses::Facts::default(),
            described: OnceCell::new(),
        }
    }

    #[inline]
    pub fn decoded(&self, at: InstrId) -> Option<Decoded<'a>> {
        Decoded::of(self.program.instrs.get(at as usize)?)
    }

    #[inline]
    pub fn op(&self, at: InstrId) -> Option<Op> {
        self.decoded(at).map(Decoded::op)
    }

    #[inline]
    pub fn chip_at(&self, at: InstrId) -> Chip {
        self.program[at].chip.into()
    }

    #[inline]
    pub fn accesses(&self, at: InstrId) -> &'a [Access] {
        self.program.accesses(&self.program[at])
    }

    pub fn writes(&self, at: InstrId, regs: Regs) -> bool {
        self.accesses(at).iter().any(|access| access.write && access.regs.overlaps(regs))
    }

    pub fn reads(&self, at: InstrId, regs: Regs) -> bool {
        self.accesses(at).iter().any(|access| !access.write && access.regs.overlaps(regs))
    }

    pub fn starts(&self, at: InstrId, queue: Queue) -> bool {
        self.program.events(&self.program[at]).any(|event| event.queue == queue as u8)
    }

    pub fn waits_on(&self, at: InstrId, counter: Counter) -> bool {
        self.program.waits(&self.program[at]).any(|wait| wait.counter == counter as u8)
    }

    pub fn has_descriptor(&self, kernel: &Kernel) -> bool {
        let names = self.described.get_or_init(|| {
            let marks = self.code.program.marks.iter().filter(|mark| Fact::KernelDescriptor.of(mark).is_some());
            marks.map(|mark| mark.name.clone()).collect()
        });
        self.kernel_name(kernel).is_some_and(|name| names.contains(name))
    }

    pub fn block(&self, at: InstrId) -> Range<InstrId> {
        self.cfg.block_at(at).instrs.clone()
    }

    /// The text from the target of a backward branch to that branch, for the outermost one around `at`.
    pub fn enclosing_loop(&self, at: InstrId) -> Option<Range<InstrId>> {
        let loops = self.loops.get_or_init(|| {
            let mut loops: Vec<Range<InstrId>> = Vec::new();
            for block in &self.cfg.blocks {
                let heads = block.successors.iter().map(|&next| self.cfg[next].instrs.start);
                if let Some(mut start) = heads.min().filter(|&head| head < block.instrs.end) {
                    while let Some(inner) = loops.pop_if(|inner| inner.end > start) {
                        start = start.min(inner.start);
                    }
                    loops.push(start..block.instrs.end);
                }
            }
            loops
        });
        loops.get(loops.partition_point(|range| range.end <= at)).filter(|range| range.contains(&at)).cloned()
    }
}

impl counters::Model for Amd<'_> {
    fn counters(&self, chip: analysis::Chip) -> &Counters {
        crate::counters::of(chip.into())
    }

    fn excuses(&self, at: InstrId, access: &Access, pending: &Pending, in_flight: &InFlight) -> bool {
        memory::excuses(self, at, pending, in_flight)
            || excuses::is_harmless(self, at, access, pending)
            || !lanes::can_meet(self, at, access, pending, in_flight)
    }
}

impl Machine for Amd<'_> {
    fn amend(&self, _: &Check, conflicts: &[Conflict], finding: &mut Finding) {
        memory::amend(self, conflicts, finding);
        excuses::soften_flat_access(self, conflicts, finding);
        lanes::name_skipped_wait(self, &conflicts[0], finding);
    }

    fn word(&self, check: &Check, shortfall: &Shortfall) -> Finding {
        hazards::word(self, check, shortfall)
    }

    fn own_rules(&self, check: &Check, _: &mut Solutions, findings: &mut Vec<Finding>) {
        convention::check(self, check, findings);
        memory::check_fences(self, check, findings);
        lanes::check_loops(self, findings);
    }

    fn register_name(&self, chip: analysis::Chip, regs: Regs) -> String {
        registers::name(regs, chip.into())
    }

    fn wait_name(&self, at: InstrId, wait: Wait) -> String {
        format!("{}({})", Counter::of(wait).name(self.chip_at(at).family()), wait.count)
    }

    fn spell(&self, check: &Check, changes: &[Change]) -> Vec<Edit> {
        spell::spell(self, check, changes)
    }

    fn title(&self, check: &Check, change: &Change) -> String {
        match memory::CacheStep::of(change) {
            Some(step) => format!("Insert {}", step.text),
            None => hazards::title(self, check, change),
        }
    }

    fn is_pinned(&self, at: InstrId, wait: Wait) -> bool {
        pinned::is_pinned(self, at, wait)
    }

    fn exchange(&self, _: &Check, at: InstrId) -> Result<Vec<Edit>, String> {
        spell::exchange(self, at)
    }

    fn hints(&self, _: &Check, instrs: Range<InstrId>, hints: &mut Vec<Hint>) {
        describe::name_hints(self, instrs.clone(), hints);
        lanes::hints(self, instrs, hints);
    }

    fn hover(&self, check: &Check, at: InstrId, _: u32) -> Option<String> {
        memory::barrier_hover(self, check, at)
    }

    fn regions(&self, _: &Check) -> Vec<Region> {
        lanes::regions(self)
    }

    fn describe(&self, at: InstrId) -> Description {
        describe::describe(self, at)
    }

    fn cost(&self, at: InstrId) -> Cost {
        timing::cost(self, at)
    }

    fn register_files(&self, chip: analysis::Chip) -> Vec<RegisterFile> {
        timing::register_files(chip.into())
    }

    fn occupancy(&self, kernel: &Kernel, used: &[u32]) -> Option<Occupancy> {
        timing::occupancy(self.chip_at(kernel.instrs.start), used)
    }
}
