//! Arithmetic on all four clocks at once, as the bytes of one word. Compilers do not find this by themselves.

/// A time on each clock. Times stop growing at 254.
pub type Ticks = [u8; 4];

const ONES: u32 = 0x0101_0101;
const TOPS: u32 = 0x8080_8080;

/// The bytes of the sum, and the top bit of each that overflows.
#[inline]
fn add(a: u32, b: u32) -> (u32, u32) {
    let low = (a & !TOPS) + (b & !TOPS);
    (low ^ (a ^ b) & TOPS, (a & b | (a | b) & low) & TOPS)
}

#[inline]
fn saturating_add(a: u32, b: u32) -> u32 {
    let (sum, overflows) = add(a, b);
    sum | ((overflows >> 7) * 0xff)
}

#[inline]
pub fn later(time: Ticks, by: Ticks) -> Ticks {
    (saturating_add(u32::from_le_bytes(time) + ONES, u32::from_le_bytes(by)) - ONES).to_le_bytes()
}

#[inline]
pub fn all_below(time: Ticks, limit: Ticks) -> bool {
    add(!u32::from_le_bytes(time), u32::from_le_bytes(limit)).1 == TOPS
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
