//! Where an instruction may go, as far as its own text says. `flow` adds the rest.

use gpuasm_analysis::{Flags, Flow, Instr, MarkKind, Origin, Program};

use crate::control::Notation;
use crate::detail::{Detail, Traits};
use crate::encoding::INSTRUCTION_BYTES;
use crate::registers::File;
use crate::statement::{Operand, OperandKind, Statement, number};
use crate::table::{Opcode, Role};

pub fn push(opcode: &Opcode, statement: &Statement, instr: &mut Instr, detail: &mut Detail, out: &mut Program) {
    if matches!(opcode.role, Role::None | Role::CountedWait | Role::GroupWait | Role::Nop) {
        return;
    }
    let in_register = statement.uses.iter().any(|it| it.register.file == File::General || opcode.name.ends_with('U'));
    // A called function that is not in the text leaves nothing in flight.
    if opcode.role == Role::Call && (in_register || statement.has("ABS") || opcode.name == "JCAL") {
        instr.flags |= Flags::DRAINS;
        return;
    }

    let mut marker = Marker { origin: instr.origin, notation: detail.notation, out };
    let listed = statement.annotation.as_ref().is_some_and(|annotation| marker.list(annotation));
    let target = statement.operands.last().filter(|_| !listed && !in_register);
    match (opcode.role, target) {
        (Role::Jump | Role::Call | Role::Push(_), Some(target)) => marker.mark(target),
        (Role::Pop(_) | Role::Mentions, Some(target)) if is_label(target) => marker.mark(target),
        _ => {}
    }
    detail.traits.set(Traits::COMPUTED, opcode.role == Role::Jump && in_register && !listed);
    if detail.is(Traits::COMPUTED) {
        instr.flags |= Flags::FENCE;
    }

    let tests = statement.uses.iter().any(|it| match it.register.file {
        File::General => false,
        File::Uniform => !in_register,
        _ => it.register.unit.is_some() || it.negated,
    });
    let conditional = tests || statement.has_any(&["DIV", "CONV"]);
    detail.traits.set(Traits::CONDITIONAL, conditional);
    instr.flow = match opcode.role {
        Role::Push(_) | Role::Mentions => Flow::Next,
        Role::Exit if conditional || detail.guard.is_some() => Flow::Branch,
        Role::Exit => Flow::Stop,
        _ if conditional || detail.guard.is_some() => Flow::Branch,
        _ => Flow::Jump,
    };
}

/// Registers of the convergence barriers are names too, as far as operands go.
fn is_label(operand: &Operand) -> bool {
    matches!(operand.kind, OperandKind::Name | OperandKind::Symbol)
        && !matches!(operand.text.as_bytes(), [b'B' | b'b', b'0'..=b'9', ..])
}

struct Marker<'a> {
    origin: Origin,
    notation: Notation,
    out: &'a mut Program,
}

impl Marker<'_> {
    fn push(&mut self, kind: MarkKind, text: &str, start: usize) {
        let origin = self.origin.part(start..start + text.len());
        self.out.mark(origin, kind, if kind == MarkKind::Target { text } else { "" });
    }

    fn mark(&mut self, target: &Operand) {
        let kind = match number(target.text) {
            None => MarkKind::Target,
            Some(bytes) if self.notation == Notation::Turingas => {
                MarkKind::TargetOffset((bytes / INSTRUCTION_BYTES + 1) as i32)
            }
            Some(address) => MarkKind::TargetAddress(address as u32),
        };
        self.push(kind, target.text, target.start);
    }

    /// Marks the targets that nvdisasm lists, and returns whether it does.
    fn list(&mut self, annotation: &Operand) -> bool {
        const START: &str = "(*\"BRANCH_TARGETS ";
        let Some(names) = annotation.text.strip_prefix(START).and_then(|rest| rest.strip_suffix("\"*)")) else {
            return false;
        };
        let mut start = annotation.start + START.len();
        for name in names.split(',') {
            self.push(MarkKind::Target, name.trim(), start + name.len() - name.trim_start().len());
            start += name.len() + 1;
        }
        true
    }
}
