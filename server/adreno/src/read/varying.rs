//! What may differ between the statements that share a stencil.

use std::cell::RefCell;

use gpuasm_analysis::Regs;
use gpuasm_isa::stencils::{OperandReader, Operands, Stencils, Value};

use super::syntax::{self, word_len};
use crate::chip::Model;
use crate::opcodes::{Family, Slot};
use crate::registers::{File, Register};

thread_local! {
    pub static STENCILS: RefCell<Stencils<()>> = RefCell::new(Stencils::new(true));
}

impl OperandReader for Model {
    type Role = ();

    #[inline(always)]
    fn read(&self, (): (), text: &str) -> Option<Value> {
        let register = Register::parse(text)?;
        if !register.is_general() && register.file != File::Constant {
            let class = u64::from(register.index) << 8 | register.file as u64 | 1 << 7;
            return Some(Value { class, room: Regs::new(0, Regs::LIMIT), detail: 0 });
        }
        Some(Value { class: register.file as u64, room: register.and_later_ones(self), detail: 0 })
    }
}

/// `None` if the statement's effects depend on `a1.x`, or on which numbers in its brackets are added.
pub(super) fn operands(statement: &str, family: &Family, parsed: &syntax::Operands) -> Option<Operands<()>> {
    let mut found = Operands::new();
    for (position, operand) in parsed.iter().enumerate() {
        match (&operand.value, family.operands.get(position)) {
            (syntax::Value::Relative(..), _) | (_, Some(Slot::Constants(_))) => return None,
            (syntax::Value::Label(_), _) => continue,
            _ => {}
        }
        let mut at = operand.columns.start;
        while at < operand.columns.end {
            let word = statement.get(at..).map_or("", |rest| &rest[..word_len(rest)]);
            let columns = at as u16..(at + word.len()) as u16;
            if Register::parse(word).is_some() {
                found.push((columns, Some(())));
            } else if word.starts_with(|first: char| first.is_ascii_digit())
                && family.operands.get(position) != Some(&Slot::Size)
            {
                found.push((columns, None));
            }
            at += word.len().max(1);
        }
    }
    Some(found)
}
