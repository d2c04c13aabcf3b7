//! `(ul)` marks the last use of a value of `a0.x`.

use gpuasm_analysis::InstrId;
use gpuasm_analysis::paths::{Direction, Step};
use gpuasm_isa::Finding;

use super::{MISSING_UL, Repair};
use crate::control::{Bits, Ir3Instr};
use crate::opcodes::Class;
use crate::registers::A0;
use crate::view::View;

pub(super) fn report(view: &View, findings: &mut Vec<Finding>) {
    let program = view.program;
    let rewrites = |at: InstrId| program.accesses(&program[at]).iter().any(|access| access.write && access.regs == A0);
    let uses_again = |at: InstrId| match &program[at] {
        instr if instr.has(Bits::RELATIVE) || instr.kind() == Class::Opaque => Step::Found,
        _ if rewrites(at) => Step::Stop,
        _ => Step::Go,
    };
    for &at in &view.landmarks().relative {
        let lacks_flag = !program[at].has(Bits::UL) && program[at].family().category() <= 4;
        if lacks_flag && (rewrites(at) || !view.search(at, Direction::Forward, uses_again)) {
            let finding =
                view.finding(&MISSING_UL, at, "this is the last use of this value of a0.x, which Mesa marks with (ul)");
            findings.push(Finding { changes: Repair::AddUl.change(at, 0), ..finding });
        }
    }
}
