//! Arithmetic on all four clocks at once. Compilers do not find this by themselves.

use wide::bytemuck::cast;
use wide::u8x16;

/// A time on each clock. Times stop growing at 254.
pub type Ticks = [u8; 4];

#[inline]
fn spread(ticks: Ticks) -> u8x16 {
    cast([u32::from_ne_bytes(ticks), 0, 0, 0])
}

#[inline]
pub fn later(time: Ticks, by: Ticks) -> Ticks {
    cast::<_, [u32; 4]>(spread(time).saturating_add(spread(by)).min(u8x16::splat(254)))[0].to_ne_bytes()
}

#[inline]
pub fn all_below(time: Ticks, limit: Ticks) -> bool {
    spread(limit).simd_le(spread(time)).to_bitmask() & 0b1111 == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_clock_is_on_its_own() {
        for (time, other) in (0..=254u8).flat_map(|time| (0..=255).map(move |other| (time, other))) {
            let sum = time.saturating_add(other).min(254);
            assert_eq!(later([time, 254, time, 0], [other, 255, other, 0]), [sum, 254, sum, 0]);
            assert_eq!(all_below([0, time, 254, time], [1, other, 255, other]), time < other);
        }
    }
}
