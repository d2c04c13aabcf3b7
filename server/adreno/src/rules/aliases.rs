//! A run of `alias.tex` must lie in one line of the instruction cache with its texture instruction.

use gpuasm_analysis::InstrId;
use gpuasm_isa::Finding;

use super::{Repair, SPLIT_ALIAS_RUN};
use crate::control::{Bits, Ir3Instr};
use crate::opcodes::Class;
use crate::view::{View, within};

const CACHE_LINE: u32 = 16;

pub(super) fn report(view: &View, findings: &mut Vec<Finding>) {
    let program = view.program;
    let words = |at: InstrId| match &program[at] {
        instr if instr.kind() == Class::Prefetch => 0,
        instr => 1 + u32::from(instr.has(Bits::FULL_SYNC)) + u32::from(instr.has(Bits::FULL_NOP)),
    };
    for shader in view.cfg.kernels.iter().map(|kernel| &kernel.instrs) {
        // Later runs are judged where the repairs before them will leave them.
        let (mut address, mut counted_to) = (0, shader.start);
        for &run in within(&view.landmarks().alias_runs, shader) {
            address += (counted_to..run).map(words).sum::<u32>();
            counted_to = run;
            let length = 1 + (run..shader.end).take_while(|&at| program[at].has(Bits::ALIAS_TEX)).count() as u32;
            let room = CACHE_LINE - address % CACHE_LINE;
            if length > room && length <= CACHE_LINE {
                let message = "these aliases and their texture instruction cross a 16-instruction cache line, which can hang the GPU";
                findings.push(Finding {
                    changes: Repair::Align.change(run, room),
                    ..view.finding(&SPLIT_ALIAS_RUN, run, message)
                });
                address += room;
            }
        }
    }
}
