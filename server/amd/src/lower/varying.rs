//! What may differ between the statements that share a stencil.

use gpuasm_analysis::Regs;
use gpuasm_isa::stencils::{Operands, Value};
use gpuasm_syntax::small_number;

use super::operand::{self, Operand};
use super::{BANK_UNITS, Lowered, Node, size};
use crate::registers::{self, AGPRS, SGPRS, VGPRS};
use crate::source::{Kind, integer};
use crate::table::{Encoding, Form, Op, Slot};

#[derive(Clone, Copy, PartialEq)]
pub enum Varying {
    /// Only these bits of its first unit may change the instruction's encoding.
    Register(u16),
    Constant {
        is_imm: bool,
    },
    /// It stands this far up in the immediate.
    Offset(u8),
    Label,
}

/// `has_value` says whether a name is a symbol.
#[inline(always)]
pub fn read(varying: Varying, text: &str, has_value: impl Fn(&str) -> bool) -> Option<Value> {
    let imm = |value: i64| u64::from(value as u32);
    match varying {
        Varying::Register(heeded) => {
            let regs = plain_register(text)?;
            let end = match text.as_bytes()[0] {
                b'v' => VGPRS.start + BANK_UNITS,
                b'a' => AGPRS.end,
                _ => SGPRS.end,
            };
            let class = u64::from(regs.len()) << 16 | u64::from(regs.start & heeded);
            Some(Value { class, room: Regs { end, ..regs }, detail: 0 })
        }
        Varying::Constant { is_imm } => {
            let value = integer(text)?;
            Some(Value {
                class: size::class_of(value),
                detail: if is_imm { imm(value) } else { 0 },
                ..Value::default()
            })
        }
        Varying::Offset(shift) => {
            let value = text.strip_prefix('-').map_or_else(|| integer(text), |it| Some(integer(it)?.wrapping_neg()))?;
            Some(Value { detail: imm(value << shift), ..Value::default() })
        }
        Varying::Label => (!has_value(text) && registers::named(text).is_none()).then(Value::default),
    }
}

/// `v12`, `v1.h` or `s[4:5]`.
#[inline(always)]
fn plain_register(text: &str) -> Option<Regs> {
    let (first, last) = match text.as_bytes() {
        [_, b'[', bounds @ .., b']'] => {
            let colon = bounds.iter().position(|&byte| byte == b':')?;
            (small_number(&bounds[..colon])?, small_number(&bounds[colon + 1..])?)
        }
        [_, digits @ .., b'.', _] | [_, digits @ ..] => small_number(digits).map(|number| (number, number))?,
        [] => return None,
    };
    operand::numbered(text, first.into(), last.into()).ok()
}

impl Lowered {
    pub(super) fn note_register(&mut self, operand: &Operand, node: Node, slot: &Slot, shortest: Form) {
        let inner = operand::unwrap(node).0;
        if matches!(inner.kind(), Kind::Register | Kind::RegisterRange) && plain_register(inner.text()).is_some() {
            let parity = if shortest.shape().encoding == Encoding::Vopd && slot.write { 2 } else { 0 };
            let heeded = parity | if size::may_lack_upper_registers(shortest) { size::SHORT_HALVES } else { 0 };
            self.note(operand.columns(), Varying::Register(heeded));
        }
    }

    /// The operand whose value has just become the immediate.
    pub(super) fn note_constant(&mut self, node: Node, form: Form) {
        self.note_new_imm();
        let encoding = form.shape().encoding;
        let steers = matches!(encoding, Encoding::Sopp | Encoding::Sopk | Encoding::Export | Encoding::Vinterp);
        if node.kind() == Kind::Number && (!steers || form.op() == Op::S_MOVK_I32) {
            self.note(node.range(), Varying::Constant { is_imm: true });
        }
    }

    pub(super) fn note_new_imm(&mut self) {
        for (_, varying) in &mut self.varying {
            if let Some(Varying::Constant { is_imm }) = varying {
                *is_imm = false;
            }
        }
    }

    pub(super) fn note(&mut self, columns: std::ops::Range<usize>, varying: Varying) {
        self.varying.push((columns.start as u16..columns.end as u16, Some(varying)));
    }
}

/// Whether labels account for all the symbols that lowering looked up.
pub fn explains_lookups(operands: &Operands<Varying>, lookups: usize) -> bool {
    operands.iter().filter(|(_, varying)| *varying == Some(Varying::Label)).count() == lookups
}
