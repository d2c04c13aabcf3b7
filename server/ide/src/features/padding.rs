//! What a nop is there for.

use std::ops::Range;

use gpuasm_analysis::dataflow::Analysis;
use gpuasm_analysis::distances::{Armory, Engine, Shortfall};
use gpuasm_analysis::{Flags, InstrId};
use gpuasm_isa::Check;

/// How far past a nop the instruction that needs it is looked for, in its block and in each next one.
const MAX_AHEAD: InstrId = 16;

/// Each of these instructions that does nothing but pad, with the first hazard that there would be without it.
pub fn purposes(check: &Check, instrs: Range<InstrId>) -> Vec<(InstrId, Shortfall)> {
    let pads = |at: InstrId| check.program[at].flags.contains(Flags::SYNC_ONLY);
    let (mut engine, mut found) = (Engine::new(&*check.machine), Vec::new());
    if instrs.clone().any(pads) {
        check.distances.replay(&mut Engine::new(&*check.machine), instrs, |at, armed| {
            if pads(at) && !armed.is_empty() {
                found.extend(without(check, &mut engine, at, armed).map(|shortfall| (at, shortfall)));
            }
        });
    }
    found
}

fn without(check: &Check, engine: &mut Engine, nop: InstrId, armed: &Armory) -> Option<Shortfall> {
    let block = check.cfg.block_at(nop);
    let near = |instrs: Range<InstrId>| instrs.start..instrs.end.min(instrs.start + MAX_AHEAD);
    let (mut state, mut shortfalls) = (armed.clone(), Vec::new());
    let rest = near(nop + 1..block.instrs.end);
    engine.transfer(rest.clone(), &mut state, &mut shortfalls);
    for &next in block.successors.iter().filter(|_| rest.end == block.instrs.end).take(2) {
        engine.transfer(near(check.cfg[next].instrs.clone()), &mut state.clone(), &mut shortfalls);
    }
    shortfalls.into_iter().find(|it| armed.iter().any(|before| before.producer == it.armed.producer))
}
