//! What makes an instruction longer than its shortest form. Numeric branch offsets depend on it.

use super::modifier::Modified;
use super::operand::{self, Operand};
use super::{Evaluate, Node};
use crate::chip::{Chip, Family};
use crate::decoded::Modifiers;
use crate::source::Kind;
use crate::table::{Accepts, Encoding, Form, Number, Op, Role, Slot, Traits, Width};

/// From gfx11 on, a short form spends one bit of a 16-bit operand on the half, and so ends before v128.
pub const SHORT_HALVES: u16 = 2 * 128;
/// Beside these and their negatives, 1/(2π) is inline.
const INLINE: [f64; 4] = [0.5, 1.0, 2.0, 4.0];
const INLINE_HALF: [u64; 4] = [0x3800, 0x3c00, 0x4000, 0x4400];
const INVERSE_TWO_PI: f64 = 0.159_154_943_091_895_32;
const INVERSE_TWO_PI_HALF: u64 = 0x3118;

/// Whether a vector operation cannot have its short form, `shortest`, though no one modifier rules that out.
#[inline]
pub fn needs_long_form(shortest: Form, operands: &[Operand], modified: &Modified, chip: Chip) -> bool {
    let is_high = |operand: &Operand| operand.is == Accepts::VGPR && operand.regs.start >= SHORT_HALVES;
    modified.is_dpp8 && modified.flags.contains(Modifiers::SIGN)
        || modified.reads_idle_lanes && !modified.flags.contains(Modifiers::DPP)
        || chip.family() >= Family::Gfx1100
            && operands.iter().any(is_high)
            && may_lack_upper_registers(shortest)
            && (0..).zip(operands).any(|(position, operand)| is_high(operand) && is_half(shortest, position == 0))
}

pub fn may_lack_upper_registers(shortest: Form) -> bool {
    shortest.shape().size == 4 && shortest.mnemonic().contains(['6', '8'])
}

/// Unsigned integers of one class take the same room in every operand.
#[inline]
pub fn class_of(value: i64) -> u64 {
    let may_be_inline = || {
        let numbers = [Number::Plain, Number::Half, Number::Brain, Number::Short];
        value >> 16 == value & 0xffff || numbers.into_iter().any(|number| is_inline_bits(value, number, false))
    };
    match value {
        0..=64 => 0,
        65..=0xffff_ffff if !may_be_inline() => 1 + (value >> 31) as u64,
        _ => value as u64,
    }
}

/// By the types in its name: the result's, then the sources' if that differs.
fn is_half(form: Form, is_first: bool) -> bool {
    let is_type = |word: &&str| word.ends_with(|last: char| last.is_ascii_digit()) && word.len() <= 4;
    let (name, is_result) = (form.op().name(), is_first && form.shape().slots()[0].role == Role::Vdst);
    let mut types = name.split('_').filter(is_type);
    match (form.op(), is_result) {
        (Op::V_SAT_PK_U8_I16 | Op::V_SAT_PK4_I4_I8 | Op::V_SAT_PK4_U4_U8, _) => is_result,
        _ if name.starts_with("v_cvt_pk") => !is_result && name.ends_with('8'),
        _ if name.starts_with("v_pk_") || form.shape().flags.contains(Traits::DOT) => false,
        (_, true) => types.next().is_some_and(|it| it.ends_with("16")),
        (_, false) => types.next_back().is_some_and(|it| it.ends_with("16")),
    }
}

/// From gfx10 on, addresses in brackets get a field each, even if they are consecutive.
pub fn is_address_list(addresses: Node, chip: Chip) -> bool {
    chip.family() >= Family::Gfx1010 && addresses.kind() == Kind::List && addresses.children().count() > 1
}

/// Whether the short encoding of a pair has this only as its second half: the integer operations.
pub fn is_late_half(form: Form) -> bool {
    let name = form.mnemonic();
    name.ends_with("u32") || name.ends_with("i32") || name.ends_with("rev_b32")
}

/// The bytes that a constant adds: 0, 4, or 8 on gfx1250. `value` is that of an integer expression.
#[inline]
pub fn literal(node: Node, value: Option<i64>, slot: &Slot, form: Form, chip: Chip, evaluate: Evaluate) -> u32 {
    if matches!(form.op(), Op::V_CVT_PK_BF8_F16 | Op::V_CVT_PK_FP8_F16) {
        return 4;
    }
    if value.is_some_and(|value| (-16..=64).contains(&value)) && node.kind() != Kind::Call && node.text() != "-0.0" {
        return 0;
    }
    let shape = form.shape();
    let is_double = slot.number == Number::Plain && matches!(slot.width, Width::Dwords(2));
    let may_be_long =
        is_double && chip.family() == Family::Gfx1250 && !matches!(shape.encoding, Encoding::Vop3 | Encoding::Vop3p);
    let long_if = |too_wide: bool| if too_wide && may_be_long { 8 } else { 4 };
    let is_packed = || slot.number != Number::Plain && slot.number != Number::Pair && has_packed_sources(form);
    let (inner, signed) = operand::unwrap(node);
    // A short form has no bits for `neg` and `abs`, so they change the constant. A bare `-` always does.
    let is_folded = signed && shape.size == 4
        || node.kind() == Kind::UnaryExpression
            && operand::unwrap_once(node).is_some_and(|it| it.range() == inner.range());
    let is_negative = |negative: bool| if is_folded { operand::sign_of(node, negative) } else { negative };
    match inner.kind() {
        Kind::Call if inner.text().starts_with("lit64") => 8,
        Kind::Call if inner.text().starts_with("lit") => long_if(true),
        Kind::Float => match inner.text().parse::<f64>() {
            Ok(_) if form.op() == Op::V_PK_FMAC_F16 && chip.family() >= Family::Gfx1100 => 4,
            Ok(float) if is_inline_float(float, is_negative(false), slot.number, is_double) => 0,
            float => long_if(float.is_ok_and(|float| float.to_bits() as u32 != 0)),
        },
        _ => match value.or_else(|| evaluate(inner)) {
            Some(bits) if value.is_none() && is_folded && !is_double => {
                let sign = if slot.number == Number::Plain { 1 << 31 } else { 1 << 15 };
                let bits = bits & (sign - 1) | if is_negative(bits & sign != 0) { sign } else { 0 };
                if is_inline_bits(bits, slot.number, false) { 0 } else { 4 }
            }
            Some(value) if is_packed() => {
                let is_twice = form.op() == Op::V_PK_FMAC_F16 && chip.family() >= Family::Gfx1100;
                let half = if is_twice { (value >> 16 == value & 0xffff).then_some(value >> 16) } else { Some(value) };
                let is_float =
                    |half: i64| (0x100..0xff00).contains(&half) || slot.number == Number::Short && half >> 16 != 0;
                let is_inline = (-16..=64).contains(&(value as i32))
                    || half.is_some_and(|half| is_float(half) && is_inline_bits(half, slot.number, false));
                if is_inline { 0 } else { 4 }
            }
            Some(value) if is_inline_bits(value, slot.number, is_double) => 0,
            // The 32 bits of a double's literal are its upper half.
            Some(value) if form.mnemonic().ends_with("f64") => {
                long_if(value >> 32 != 0 && value >> 31 != -1 && value as u32 != 0)
            }
            Some(value) => long_if(value >> 31 != 0),
            None => long_if(!inner.text().contains("32")),
        },
    }
}

fn has_packed_sources(form: Form) -> bool {
    let name = form.mnemonic();
    name.starts_with("v_pk_") || form.shape().flags.contains(Traits::DOT)
}

fn is_inline_float(float: f64, negated: bool, number: Number, is_double: bool) -> bool {
    let precision = match number {
        Number::Half => 2f64.powi(-11),
        Number::Brain => 2f64.powi(-8),
        _ if is_double => f64::EPSILON,
        _ => 2f64.powi(-24),
    };
    let rounds_to = |constant: f64| (float - constant).abs() <= constant * precision;
    INLINE.into_iter().any(rounds_to) || !negated && (float == 0.0 || rounds_to(INVERSE_TWO_PI))
}

/// Whether an integer is the bit pattern of an inline constant.
fn is_inline_bits(value: i64, number: Number, is_double: bool) -> bool {
    let single = |float: f64| u64::from((float as f32).to_bits());
    let (bits, magnitudes, inverse_two_pi) = match number {
        Number::Half => (16, INLINE_HALF, INVERSE_TWO_PI_HALF),
        Number::Brain => (16, INLINE.map(|float| single(float) >> 16), single(INVERSE_TWO_PI) >> 16),
        Number::Short if value >> 16 == 0 => (16, [0; 4], 0),
        _ if is_double => (64, INLINE.map(f64::to_bits), INVERSE_TWO_PI.to_bits()),
        _ => (32, INLINE.map(single), single(INVERSE_TWO_PI)),
    };
    let unused = 64 - bits;
    let (signed, pattern) = (value << unused >> unused, (value as u64) << unused >> unused);
    let fits = value == signed || value == pattern as i64;
    let magnitude = pattern & !(1 << (bits - 1));
    fits && ((-16..=64).contains(&signed)
        || pattern == inverse_two_pi
        || magnitude != 0 && magnitudes.contains(&magnitude))
}
