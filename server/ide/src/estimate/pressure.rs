//! Live registers, and the occupancy that they allow.

use std::ops::Range;

use gpuasm_analysis::loops::Nest;
use gpuasm_analysis::{InstrId, Kernel, liveness};
use gpuasm_isa::{Check, Occupancy, RegisterFile};

/// A count for each register file, and what the chip can run with that many.
#[derive(Clone, Debug)]
pub struct Registers {
    pub counts: Vec<(&'static str, u32)>,
    pub occupancy: Option<Occupancy>,
}

pub struct Pressure {
    /// The most that are live at once.
    pub peak: Registers,
    /// The same in each loop.
    pub loops: Vec<Registers>,
    /// Up to the highest that the text names: what a wave is given, unless they are renumbered.
    pub allocated: Registers,
    /// For each file, its name and how many are live at each of the kernel's instructions.
    pub live: Vec<(&'static str, Vec<u16>)>,
}

impl Pressure {
    pub fn new(check: &Check, kernel: &Kernel, nest: &Nest) -> Self {
        let (program, first) = (check.program, kernel.instrs.start);
        let files = check.machine.register_files(program[first].chip);
        let whole = |file: &RegisterFile, units: u32| units.div_ceil(file.units_per_register.max(1).into());
        let mut live: Vec<_> = files.iter().map(|file| (file.name, vec![0; kernel.instrs.len()])).collect();
        let spans: Vec<_> = files.iter().map(|file| file.regs).collect();
        liveness::pressure(program, nest, &spans, |at, units| {
            for (((_, counts), file), &units) in live.iter_mut().zip(&files).zip(units) {
                counts[(at - first) as usize] = whole(file, units) as u16;
            }
        });

        let peak_in = |instrs: &Range<InstrId>| -> Vec<u32> {
            let part = (instrs.start - first) as usize..(instrs.end - first) as usize;
            live.iter().map(|(_, counts)| counts[part.clone()].iter().copied().max().unwrap_or(0).into()).collect()
        };
        let raise = |peaks: &mut Vec<u32>, others: &Vec<u32>| {
            peaks.iter_mut().zip(others).for_each(|(peak, &other)| *peak = other.max(*peak));
        };
        let highest = |file: &RegisterFile| {
            let named =
                kernel.instrs.clone().flat_map(|at| liveness::named(program, at, &spans)).map(|access| access.regs);
            let end = named.filter(|regs| regs.overlaps(file.regs)).map(|regs| regs.end.min(file.regs.end)).max();
            whole(file, end.map_or(0, |end| end - file.regs.start).into())
        };
        let registers = |counts: Vec<u32>| Registers {
            occupancy: check.machine.occupancy(kernel, &counts),
            counts: files.iter().map(|file| file.name).zip(counts).collect(),
        };
        Self {
            peak: registers(peak_in(&kernel.instrs)),
            loops: nest.fold_loops(|node| peak_in(&node.instrs), raise).into_iter().map(registers).collect(),
            allocated: registers(files.iter().map(highest).collect()),
            live,
        }
    }
}

impl Registers {
    /// `42 VGPR, 20 SGPR`.
    pub fn listed(&self) -> String {
        let used = self.counts.iter().enumerate().filter(|(index, (_, count))| *index == 0 || *count > 0);
        used.map(|(_, (name, count))| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
    }

    /// `8/10 waves per SIMD`.
    pub fn allowance(&self) -> Option<String> {
        self.occupancy.map(|Occupancy { waves, max_waves, unit }| format!("{waves}/{max_waves} {unit}"))
    }
}
