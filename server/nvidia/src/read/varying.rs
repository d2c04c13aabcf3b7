//! What may differ between the statements that share a stencil.

use std::cell::RefCell;

use gpuasm_analysis::Regs;
use gpuasm_isa::stencils::{OperandReader, Operands, Stencils, Value};

use super::syntax::{Kind, Node};
use crate::lower::heeds_numbers;
use crate::registers::{File, Register};
use crate::statement::Statement;
use crate::table::Opcode;

thread_local! {
    pub static STENCILS: RefCell<Stencils<()>> = RefCell::new(Stencils::new(false));
}

pub struct Registers;

impl OperandReader for Registers {
    type Role = ();

    #[inline(always)]
    fn read(&self, (): (), text: &str) -> Option<Value> {
        let Register { file, unit } = Register::parse(text)?;
        let room = Regs { start: unit.unwrap_or(0), end: file.regs().end };
        Some(Value { class: unit.is_some().into(), room, detail: 0 })
    }
}

pub fn operands(opcode: &Opcode, statement: &Statement, node: Node) -> Operands<()> {
    let named = statement.uses.iter().filter(|it| !it.columns.is_empty() && it.register.file != File::Carry);
    let mut operands = named.map(|it| (it.columns.start as u16..it.columns.end as u16, Some(()))).collect();
    if !heeds_numbers(opcode) {
        push_numbers(node, &mut operands);
    }
    operands
}

fn push_numbers(node: Node, operands: &mut Operands<()>) {
    if node.kind() == Kind::Number {
        operands.push((node.range().start as u16..node.range().end as u16, None));
    }
    node.children().for_each(|child| push_numbers(child, operands));
}
