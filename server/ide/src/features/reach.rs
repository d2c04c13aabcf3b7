//! Which writes reach a register, and which reads see a write. Each search covers only the paths that it needs.

use gpuasm_analysis::paths::{Carried, Direction, Search, Step};
use gpuasm_analysis::{Access, Flags, InstrId, Regs};
use gpuasm_isa::Code;

/// A search ends with this many results, or after this many steps.
const MAX_FOUND: usize = 500;
const MAX_STEPS: usize = 4_000_000;

pub type Use = (InstrId, Access);

/// The writes whose values may be in `regs` on reaching `at`.
pub fn reaching_writes(code: &Code, at: InstrId, regs: Regs) -> Vec<Use> {
    search(code, at, regs, Direction::Backward)
}

/// The reads that may see what `at` leaves in `regs`.
pub fn readers(code: &Code, at: InstrId, regs: Regs) -> Vec<Use> {
    search(code, at, regs, Direction::Forward)
}

/// A bit for each of the first 128 units that are searched for, set until it is overwritten.
#[derive(Clone)]
struct Live(u128);

impl Carried for Live {
    fn is_covered_by(&self, earlier: &Self) -> bool {
        self.0 & !earlier.0 == 0
    }
}

fn search(code: &Code, from: InstrId, wanted: Regs, direction: Direction) -> Vec<Use> {
    let below = |unit: u16| u128::MAX.unbounded_shl(unit.saturating_sub(wanted.start).into());
    let units = |regs: Regs| below(regs.start) & !below(regs.end.min(wanted.end));
    let mut found = Vec::new();
    Search::new(code.cfg, direction, MAX_STEPS).run(from, Live(units(wanted)), |at, Live(live)| {
        let (instr, before) = (&code.program[at], *live);
        for access in code.program.accesses(instr).iter().filter(|access| access.regs.overlaps(wanted)) {
            if units(access.regs) & before != 0 && access.write == (direction == Direction::Backward) {
                found.push((at, *access));
            }
            if access.write && !instr.flags.contains(Flags::GUARDED) {
                *live &= !units(access.regs);
            }
        }
        match *live {
            _ if found.len() >= MAX_FOUND => Step::Found,
            0 => Step::Stop,
            _ => Step::Go,
        }
    });
    found.sort_by_key(|(at, access)| (*at, access.start, access.regs));
    found.dedup();
    found
}
