//! Register numbers, addresses and encodings.

/// One to three decimal digits, with no leading zero. Their count cannot be predicted, so this does not branch on it.
#[inline]
pub fn small_number(digits: &[u8]) -> Option<u16> {
    let len = digits.len();
    let weights: [u16; 2] = *[[0, 0], [10, 0], [100, 10]].get(len.wrapping_sub(1))?;
    let [first, middle, last] = [0, len / 2, len - 1].map(|at| u16::from(digits[at].wrapping_sub(b'0')));
    let is_valid = (first.max(middle).max(last) < 10) & ((first != 0) | (len == 1));
    is_valid.then_some(first * weights[0] + middle * weights[1] + last)
}

/// The value of the hexadecimal digits that `text` starts with, or of the last 16, and how many there are.
#[inline]
pub fn leading_hex(text: &[u8]) -> (u64, usize) {
    const ONES: u64 = u64::MAX / 0xff;
    let (mut value, mut len) = (0, 0);
    // Eight bytes at a time, since whether a digit is a letter cannot be predicted.
    loop {
        let rest = &text[len..];
        let padded = || rest.iter().rfold(0, |bytes, &byte| bytes << 8 | u64::from(byte));
        let bytes = rest.first_chunk().map_or_else(padded, |&chunk| u64::from_le_bytes(chunk));
        let within = |bytes: u64, first: u8, last: u8| {
            let at_least = |least: u8| (bytes & (0x7f * ONES)) + u64::from(0x80 - least) * ONES;
            at_least(first) & !at_least(last + 1)
        };
        let are_digits = (within(bytes, b'0', b'9') | within(bytes | (0x20 * ONES), b'a', b'f')) & !bytes;
        let count = (!are_digits & (0x80 * ONES)).trailing_zeros() / 8;
        // Each byte becomes its value, and then neighbours are packed in three steps.
        let nibbles = (((bytes & (15 * ONES)) + 9 * (bytes >> 6 & ONES)) & (15 * ONES)).swap_bytes();
        let pairs = (nibbles | nibbles >> 4) & 0x00ff_00ff_00ff_00ff;
        let quads = (pairs | pairs >> 8) & 0x0000_ffff_0000_ffff;
        let digits = (quads | quads >> 16) & 0xffff_ffff;
        if count < 8 {
            return (value << (4 * count) | digits >> (32 - 4 * count), len + count as usize);
        }
        (value, len) = (value << 32 | digits, len + 8);
        if text.get(len).is_none_or(|&byte| byte == b' ') {
            return (value, len);
        }
    }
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
                !end.is_ascii_hexdigit()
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
