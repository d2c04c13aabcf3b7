//! Registers, as ranges of units in one flat space.

/// A run of register units. A vendor lays its register files out in `0..Regs::LIMIT`, one unit for the smallest
/// piece that can be written alone, and may add pseudo-registers for other state that has to be waited for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Regs {
    pub start: u16,
    pub end: u16,
}

impl Regs {
    pub const LIMIT: u16 = 4096;
    pub const NONE: Self = Self { start: 0, end: 0 };

    pub const fn new(start: u16, len: u16) -> Self {
        Self { start, end: start.saturating_add(len) }
    }

    pub const fn len(self) -> u16 {
        self.end.saturating_sub(self.start)
    }

    pub const fn is_empty(self) -> bool {
        self.end <= self.start
    }

    #[inline]
    pub const fn overlaps(self, other: Self) -> bool {
        (self.start < other.end) & (other.start < self.end)
    }

    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        (self.start <= other.start) & (other.end <= self.end)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { start: self.start.max(other.start), end: self.end.min(other.end) }
    }
}

const WORDS: usize = Regs::LIMIT as usize / 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegSet([u64; WORDS]);

impl Default for RegSet {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

impl RegSet {
    #[inline]
    pub fn insert(&mut self, regs: Regs) {
        match one_word(regs) {
            Some((word, bits)) => self.0[word] |= bits,
            None => words(regs).for_each(|(word, bits)| self.0[word] |= bits),
        }
    }

    #[inline]
    pub fn remove(&mut self, regs: Regs) {
        words(regs).for_each(|(word, bits)| self.0[word] &= !bits);
    }

    #[inline]
    pub fn overlaps(&self, regs: Regs) -> bool {
        let overlaps = |(word, bits): (usize, u64)| self.0[word] & bits != 0;
        one_word(regs).map_or_else(|| words(regs).any(overlaps), overlaps)
    }

    /// How many units of `regs` are in the set.
    pub fn count(&self, regs: Regs) -> u32 {
        words(regs).map(|(word, bits)| (self.0[word] & bits).count_ones()).sum()
    }

    /// Returns whether the set grew.
    pub fn union(&mut self, other: &Self) -> bool {
        let mut gained = 0;
        for (mine, theirs) in self.0.iter_mut().zip(&other.0) {
            gained |= theirs & !*mine;
            *mine |= theirs;
        }
        gained != 0
    }
}

/// Nearly every operand lies in one word, and this spares those the loop.
#[inline]
fn one_word(regs: Regs) -> Option<(usize, u64)> {
    let (at, len) = (usize::from(regs.start), usize::from(regs.len()));
    (at % 64 + len < 64).then(|| (at / 64 % WORDS, ((1 << len) - 1) << (at % 64)))
}

#[inline]
fn words(regs: Regs) -> impl Iterator<Item = (usize, u64)> {
    let (mut at, end) = (usize::from(regs.start), usize::from(regs.end));
    std::iter::from_fn(move || {
        (at < end).then(|| {
            let len = (end - at).min(64 - at % 64);
            let item = (at / 64 % WORDS, (u64::MAX >> (64 - len)) << (at % 64));
            at += len;
            item
        })
    })
}
