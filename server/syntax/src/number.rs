//! Register numbers.

/// One to three decimal digits, with no leading zero. Their count cannot be predicted, so this does not branch on it.
#[inline]
pub fn small_number(digits: &[u8]) -> Option<u16> {
    let len = digits.len();
    let weights: [u16; 2] = *[[0, 0], [10, 0], [100, 10]].get(len.wrapping_sub(1))?;
    let [first, middle, last] = [0, len / 2, len - 1].map(|at| u16::from(digits[at].wrapping_sub(b'0')));
    let is_valid = (first.max(middle).max(last) < 10) & ((first != 0) | (len == 1));
    is_valid.then_some(first * weights[0] + middle * weights[1] + last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_small_numbers_are_read() {
        assert!((0..1000).all(|number| small_number(number.to_string().as_bytes()) == Some(number)));
        assert!(["", "00", "010", "1000", "1x", "+1", "1 2"].iter().all(|it| small_number(it.as_bytes()).is_none()));
    }
}
