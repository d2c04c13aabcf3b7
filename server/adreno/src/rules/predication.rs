//! The nops with which Mesa works around a hardware fault in predication.

use gpuasm_analysis::InstrId;
use gpuasm_analysis::paths::{Direction, Step};
use gpuasm_isa::Finding;

use super::{PREDICATION_NOPS, Repair};
use crate::control::Ir3Instr;
use crate::opcodes::Class;
use crate::view::View;

const AFTER_END: u32 = 7;
const AFTER_ELSE: u32 = 5;

pub(super) fn report(view: &View, findings: &mut Vec<Finding>) {
    let program = view.program;
    for &at in &view.landmarks().predication {
        let (needed, shader) = (view.nops_needed_after(at), view.shader(at));
        if needed == 0 || at + 1 == shader.end {
            continue;
        }
        let jump = (program[at + 1].kind() == Class::Jump).then(|| view.target_of(view.cfg.block_of(at + 1)));
        let first = jump.flatten().unwrap_or(at + 1);
        let nops = (first..shader.end).take(needed as usize).take_while(|&at| program[at].kind() == Class::Nop);
        let present: u32 = nops.map(|at| u32::from(program[at].control().cycles())).sum();
        if present < needed {
            let message =
                format!("Mesa follows this with {needed} cycles of nops to avoid a hardware fault; it has {present}");
            let changes = Repair::AddNops.change(first, needed - present);
            findings.push(Finding { changes, ..view.finding(&PREDICATION_NOPS, at, message) });
        }
    }
}

impl View<'_> {
    fn nops_needed_after(&self, at: InstrId) -> u32 {
        let is_else = || {
            let all = &self.landmarks().predication;
            all[..all.partition_point(|&other| other < at)]
                .last()
                .is_some_and(|&it| self.program[it].kind() == Class::Predicate)
        };
        match self.program[at].kind() {
            Class::PredicateEnd if self.model.scalar_alu => AFTER_END,
            Class::Predicate if self.model.nops_after_else && is_else() => AFTER_ELSE,
            _ => 0,
        }
    }

    pub fn is_predication_padding(&self, at: InstrId) -> bool {
        if self.program[at].kind() != Class::Nop || self.landmarks().predication.is_empty() {
            return false;
        }
        let (mut cycles, mut first) = (0, at);
        while first > 0 && self.program[first - 1].kind() == Class::Nop && cycles < AFTER_END {
            first -= 1;
            cycles += u32::from(self.program[first].control().cycles());
        }
        let jumps_from_end = |before| match self.program[before].kind() {
            Class::Jump if before > 0 && cycles < self.nops_needed_after(before - 1) => Step::Found,
            _ => Step::Stop,
        };
        (first > 0 && cycles < self.nops_needed_after(first - 1))
            || self.search(first, Direction::Backward, jumps_from_end)
    }
}
