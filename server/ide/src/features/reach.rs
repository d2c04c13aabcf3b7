//! Which writes reach a register, and which reads see a write. Each search covers only the paths that it needs.

use gpuasm_analysis::{Access, BlockId, Flags, InstrId, Regs};
use gpuasm_isa::Code;
use rustc_hash::FxHashMap;

/// A search ends with this many results.
const MAX_FOUND: usize = 500;

pub type Use = (InstrId, Access);

/// The writes whose values may be in `regs` on reaching `at`.
pub fn reaching_writes(code: &Code, at: InstrId, regs: Regs) -> Vec<Use> {
    Search { code, regs, forwards: false, found: Vec::new() }.run(at)
}

/// The reads that may see what `at` leaves in `regs`.
pub fn readers(code: &Code, at: InstrId, regs: Regs) -> Vec<Use> {
    Search { code, regs, forwards: true, found: Vec::new() }.run(at)
}

/// A bit for each of the first 128 units of the registers that are searched for.
type Units = u128;

struct Search<'a> {
    code: &'a Code<'a>,
    regs: Regs,
    forwards: bool,
    found: Vec<Use>,
}

impl Search<'_> {
    fn run(mut self, from: InstrId) -> Vec<Use> {
        let cfg = self.code.cfg;
        let mut searched: FxHashMap<BlockId, Units> = FxHashMap::default();
        let first = cfg.block_of(from);
        let rest = if self.forwards { from + 1..cfg[first].instrs.end } else { cfg[first].instrs.start..from };
        let mut work = vec![(first, rest, self.units(self.regs))];
        while let Some((block, mut instrs, mut live)) = work.pop() {
            while live != 0
                && self.found.len() < MAX_FOUND
                && let Some(at) = if self.forwards { instrs.next() } else { instrs.next_back() }
            {
                live = self.step(at, live);
            }
            for &next in if self.forwards { &cfg[block].successors } else { &cfg[block].predecessors } {
                let searched = searched.entry(next).or_default();
                if live & !*searched != 0 {
                    work.push((next, cfg[next].instrs.clone(), live & !*searched));
                    *searched |= live;
                }
            }
        }
        self.found.sort_by_key(|(at, access)| (*at, access.start, access.regs));
        self.found.dedup();
        self.found
    }

    /// Notes what the instruction does with the live units, and returns those that it does not overwrite.
    fn step(&mut self, at: InstrId, live: Units) -> Units {
        let (instr, mut written) = (&self.code.program[at], 0);
        for access in self.code.program.accesses(instr) {
            let units = self.units(access.regs) & live;
            if units != 0 && access.write != self.forwards {
                self.found.push((at, *access));
            }
            written |= if access.write { units } else { 0 };
        }
        if instr.flags.contains(Flags::GUARDED) { live } else { live & !written }
    }

    fn units(&self, regs: Regs) -> Units {
        if !regs.overlaps(self.regs) {
            return 0;
        }
        let below = |unit: u16| Units::MAX.unbounded_shl(unit.saturating_sub(self.regs.start).into());
        below(regs.start) & !below(regs.end.min(self.regs.end))
    }
}
