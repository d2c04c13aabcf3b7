//! Register numbers, addresses and encodings.

use wide::bytemuck::cast;
use wide::{u8x16, u16x8};

/// One to three decimal digits, with no leading zero. Their count cannot be predicted, so this does not branch on it.
#[inline]
pub fn small_number(digits: &[u8]) -> Option<u16> {
    let len = digits.len();
    let weights: [u16; 2] = *[[0, 0], [10, 0], [100, 10]].get(len.wrapping_sub(1))?;
    let digit = |at: usize| u16::from(digits[at].wrapping_sub(b'0'));
    let (first, middle, last) = (digit(0), digit(len / 2), digit(len - 1));
    let is_valid = (first.max(middle).max(last) < 10) & ((first != 0) | (len == 1));
    is_valid.then_some(first * weights[0] + middle * weights[1] + last)
}

/// The value of the hexadecimal digits that `text` starts with, and how many there are, up to 16.
/// Whether a digit is a letter cannot be predicted, so this does not branch on it.
#[inline]
pub fn leading_hex(text: &[u8]) -> (u64, usize) {
    let padded = || std::array::from_fn(|at| text.get(at).copied().unwrap_or(0));
    let (bytes, all) = (u8x16::from_array(text.first_chunk().copied().unwrap_or_else(padded)), u8x16::splat);
    let (digits, letters) = (bytes - all(b'0'), (bytes | all(0x20)) - all(b'a'));
    let len = (digits.simd_le(all(9)) | letters.simd_le(all(5))).to_bitmask().trailing_ones();
    let nibbles: u16x8 = cast(digits.min(letters + all(10)) & all(15));
    let pairs = cast((nibbles << 4 | nibbles >> 8) & u16x8::splat(0xff));
    let [packed, _]: [[u8; 8]; 2] = cast(u8x16::narrow_i16x8(pairs, pairs));
    (u64::from_be_bytes(packed).unbounded_shr(64 - 4 * len), len as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hexadecimal_digits_end_at_any_other_byte() {
        let digits = "0123456789abcdefABCDEF";
        for (len, end) in (1..=16).flat_map(|len| (0..=255u8).map(move |end| (len, end))) {
            let number = &digits[digits.len() - len..];
            let expected = (u64::from_str_radix(number, 16).unwrap(), len);
            assert_eq!(leading_hex(number.as_bytes()), expected);
            assert_eq!(
                leading_hex(&[number.as_bytes(), &[end], b" 1234567"].concat()) == expected,
                len == 16 || !end.is_ascii_hexdigit()
            );
        }
        assert_eq!(leading_hex(b""), (0, 0));
    }

    #[test]
    fn only_plain_small_numbers_are_read() {
        assert!((0..1000).all(|number| small_number(number.to_string().as_bytes()) == Some(number)));
        assert!(["", "00", "010", "1000", "1x", "+1", "1 2"].iter().all(|it| small_number(it.as_bytes()).is_none()));
    }
}
