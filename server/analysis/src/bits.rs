//! Sets of small numbers, held as the bits of a word.

/// The positions of the set bits, lowest first.
#[inline]
pub fn each_bit(mask: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut mask = mask.into();
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lowest)
    })
}
