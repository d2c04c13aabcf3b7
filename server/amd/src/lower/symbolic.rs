//! Immediates that are written by name: `vmcnt(0)`, `sendmsg(MSG_GS_DONE)`, `hwreg(HW_REG_MODE)`, `pos0`.

use super::{Evaluate, Fault, Node, required};
use crate::chip::Family;
use crate::source::Kind;
use crate::table::Op;
use crate::waitcnt;

/// A bit field of an immediate.
#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub shift: u8,
    pub bits: u8,
}

impl Field {
    pub const fn new(name: &'static str, shift: u8, bits: u8) -> Self {
        Self { name, shift, bits }
    }

    pub const fn max(self) -> i64 {
        (1 << self.bits) - 1
    }

    pub const fn get(self, imm: i64) -> i64 {
        imm >> self.shift & self.max()
    }

    pub const fn set(self, imm: i64, value: i64) -> i64 {
        imm & !(self.max() << self.shift) | (value & self.max()) << self.shift
    }
}

pub const DEPCTR: [Field; 7] = [
    Field::new("depctr_hold_cnt", 7, 1),
    Field::new("depctr_sa_sdst", 0, 1),
    Field::new("depctr_va_vdst", 12, 4),
    Field::new("depctr_va_sdst", 9, 3),
    Field::new("depctr_va_ssrc", 8, 1),
    Field::new("depctr_va_vcc", 1, 1),
    Field::new("depctr_vm_vsrc", 2, 3),
];
pub const DELAY: [Field; 3] = [Field::new("instid0", 0, 4), Field::new("instskip", 4, 3), Field::new("instid1", 7, 4)];
pub const DELAY_CAUSES: [&str; 12] = [
    "NO_DEP",
    "VALU_DEP_1",
    "VALU_DEP_2",
    "VALU_DEP_3",
    "VALU_DEP_4",
    "TRANS32_DEP_1",
    "TRANS32_DEP_2",
    "TRANS32_DEP_3",
    "FMA_ACCUM_CYCLE_1",
    "SALU_CYCLE_1",
    "SALU_CYCLE_2",
    "SALU_CYCLE_3",
];
pub const DELAY_SKIPS: [&str; 6] = ["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];

/// From gfx11 on.
pub const MSG_DEALLOC_VGPRS: i32 = 3;

/// The hardware registers that some rule tells apart by number.
pub mod hwreg {
    pub const MODE: i32 = 1;
    pub const STATUS: i32 = 2;
    pub const TRAPSTS: i32 = 3;
    pub const STATE_PRIV: i32 = 4;
    pub const EXCP_FLAG_PRIV: i32 = 17;
    pub const EXCP_FLAG_USER: i32 = 18;
    pub const FLAT_SCR_LO: i32 = 20;
    pub const FLAT_SCR_HI: i32 = 21;
    pub const SCHED_MODE: i32 = 26;
}

/// Others get a number made from their name.
const HARDWARE_REGISTERS: &[(&str, i32)] = &[
    ("MODE", hwreg::MODE),
    ("STATUS", hwreg::STATUS),
    ("TRAPSTS", hwreg::TRAPSTS),
    ("HW_ID", 4),
    ("STATE_PRIV", hwreg::STATE_PRIV),
    ("GPR_ALLOC", 5),
    ("LDS_ALLOC", 6),
    ("EXCP_FLAG_PRIV", hwreg::EXCP_FLAG_PRIV),
    ("EXCP_FLAG_USER", hwreg::EXCP_FLAG_USER),
    ("FLAT_SCR_LO", hwreg::FLAT_SCR_LO),
    ("FLAT_SCR_HI", hwreg::FLAT_SCR_HI),
    ("SCRATCH_BASE_LO", hwreg::FLAT_SCR_LO),
    ("SCRATCH_BASE_HI", hwreg::FLAT_SCR_HI),
    ("SCHED_MODE", hwreg::SCHED_MODE),
];

/// Calls `visit` with the name and the argument of each `name(argument)` in a list joined by `&` or `|`.
/// Returns false, having visited nothing, if the first term is not a call that `is_field` knows.
fn for_each_field<'a>(
    node: Node<'a>,
    is_field: &impl Fn(&str) -> bool,
    visit: &mut impl FnMut(Node<'a>, Node<'a>) -> Result<(), Fault>,
) -> Result<bool, Fault> {
    let mut children = node.children().filter(|child| child.kind() != Kind::Comment);
    match (node.kind(), children.next(), children.next(), children.next()) {
        (Kind::Call, Some(name), Some(argument), None) if is_field(name.text()) => visit(name, argument).map(|()| true),
        (Kind::BinaryExpression, Some(left), _, Some(right)) if for_each_field(left, is_field, visit)? => {
            match for_each_field(right, is_field, visit)? {
                true => Ok(true),
                false => Err(not_a_field(right)),
            }
        }
        _ => Ok(false),
    }
}

/// The immediate of `s_waitcnt`, `s_waitcnt_depctr` or `s_delay_alu`: a list of fields, or one expression.
pub fn named_fields(op: Op, instruction: Node, family: Family, evaluate: Evaluate) -> Result<i64, Fault> {
    let counts = waitcnt::fields(op, family);
    let (plain, mut imm): (&[Field], i64) = match op {
        Op::S_WAITCNT => (&[], 0xffff),
        Op::S_WAITCNT_DEPCTR => (&DEPCTR, 0xffff),
        _ => (&DELAY, 0),
    };
    let count = |name: &str| counts.iter().find(|it| waitcnt::field_name(it.counter) == name.trim_end_matches("_sat"));
    let field = |name: &str| plain.iter().find(|field| field.name == name);
    let is_field = |name: &str| count(name).is_some() || field(name).is_some();

    let mut operands = instruction.children().skip(1).filter(|child| child.kind() != Kind::Comment).peekable();
    if operands.peek().is_none() {
        return Err(Fault::operand(instruction.range(), "expected an operand"));
    }
    for operand in operands {
        let mut set = |name: Node, argument: Node| {
            let named = |names: &[&str]| names.iter().position(|known| *known == argument.text()).map(|at| at as i64);
            let named = if op == Op::S_DELAY_ALU { named(&DELAY_CAUSES).or_else(|| named(&DELAY_SKIPS)) } else { None };
            let (name, value) = (name.text(), named.map_or_else(|| required(argument, evaluate), Ok)?);
            let within = |max: i64| match value {
                0.. if value <= max || name.ends_with("_sat") => Ok(value.min(max)),
                _ => Err(Fault::operand(argument.range(), format!("{name} takes 0 to {max} on this chip"))),
            };
            if let Some(count) = count(name) {
                imm = count.set(imm as i32, within(count.counter.limit(family).into())? as u8).into();
            } else if let Some(field) = field(name) {
                imm = field.set(imm, within(field.max())?);
            }
            Ok(())
        };
        if !for_each_field(operand, &is_field, &mut set)? {
            imm = match evaluate(operand) {
                None if operand.kind() == Kind::Call => return Err(not_a_field(operand)),
                value => value.ok_or(Fault::NoValue)?,
            };
        }
    }
    Ok(imm)
}

fn not_a_field(node: Node) -> Fault {
    Fault::operand(node.range(), "this instruction has no such field")
}

/// The value of a constant operand of `op`.
#[inline]
pub fn constant(op: Op, node: Node, evaluate: Evaluate) -> Option<i64> {
    let mut arguments = node.children();
    match node.kind() {
        Kind::Call => match arguments.next()?.text() {
            "sendmsg" => message(arguments.next()?, evaluate),
            "lit" | "lit64" => evaluate(arguments.next()?),
            "hwreg" => hardware_register(arguments.next()?, arguments.next(), arguments.next(), evaluate),
            _ => evaluate(node),
        },
        Kind::Structure => {
            let field = |name| node.children().find(|field| field.text().starts_with(name))?.children().nth(1);
            hardware_register(field("id")?, field("offset"), field("size"), evaluate)
        }
        Kind::Identifier if op == Op::EXP => Some(export_target(node.text())),
        _ => evaluate(node),
    }
}

fn message(id: Node, evaluate: Evaluate) -> Option<i64> {
    match id.text() {
        "MSG_DEALLOC_VGPRS" => Some(MSG_DEALLOC_VGPRS.into()),
        _ => evaluate(id),
    }
}

fn hardware_register(id: Node, offset: Option<Node>, size: Option<Node>, evaluate: Evaluate) -> Option<i64> {
    let id = match id.text().strip_prefix("HW_REG_") {
        Some(name) => {
            let name = name.strip_prefix("WAVE_").unwrap_or(name);
            let known = HARDWARE_REGISTERS.iter().find(|(known, _)| *known == name);
            let invented = || 32 + name.bytes().fold(0, |sum, byte| (sum * 3 + i32::from(byte)) % 31);
            known.map_or_else(invented, |&(_, id)| id).into()
        }
        None => evaluate(id)?,
    };
    let (offset, size) = (offset.map_or(Some(0), evaluate)?, size.map_or(Some(32), evaluate)?);
    Some(id & 63 | (offset & 31) << 6 | (size.wrapping_sub(1) & 31) << 11)
}

pub const EXPORT_POSITION: i64 = 12;
pub const EXPORT_PARAMETER: i64 = 32;

/// The first target of the group that it belongs to.
fn export_target(name: &str) -> i64 {
    match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "pos" => EXPORT_POSITION,
        "param" => EXPORT_PARAMETER,
        _ => 0,
    }
}
