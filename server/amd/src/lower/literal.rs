//! Whether a constant fits in its operand field or takes a literal after the instruction.

use super::{Evaluate, Node, operand};
use crate::chip::{Chip, Family};
use crate::source::Kind;
use crate::table::{Number, Slot, Width};

/// Beside these and their negatives, 1/(2π) is inline.
const INLINE: [f64; 4] = [0.5, 1.0, 2.0, 4.0];
const INLINE_HALF: [u64; 4] = [0x3800, 0x3c00, 0x4000, 0x4400];
const INVERSE_TWO_PI: f64 = 0.159_154_943_091_895_32;
const INVERSE_TWO_PI_HALF: u64 = 0x3118;

/// The bytes that a constant adds: 0, 4, or 8 on gfx1250. `value` is that of an integer expression.
#[inline]
pub fn size(node: Node, value: Option<i64>, slot: &Slot, chip: Chip, evaluate: Evaluate) -> u32 {
    if value.is_some_and(|value| (-16..=64).contains(&value)) && node.kind() != Kind::Call {
        return 0;
    }
    let is_double = slot.number == Number::Plain && matches!(slot.width, Width::Dwords(2));
    let long_if = |too_wide: bool| if too_wide && is_double && chip.family() == Family::Gfx1250 { 8 } else { 4 };
    let (inner, signed) = operand::unwrap(node);
    match inner.kind() {
        Kind::Call if inner.text().starts_with("lit64") => 8,
        Kind::Call if inner.text().starts_with("lit") => 4,
        Kind::Float => match inner.text().parse::<f64>() {
            Ok(float) if is_inline_float(float, signed, slot.number, is_double) => 0,
            float => long_if(float.is_ok_and(|float| float.to_bits() as u32 != 0)),
        },
        _ => match value.or_else(|| evaluate(inner)) {
            Some(value) if is_inline_bits(value, slot.number, is_double) => 0,
            Some(value) => long_if(!(i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&value)),
            None => long_if(inner.text().contains("64")),
        },
    }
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
