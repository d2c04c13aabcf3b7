//! What may be in flight at one point.

use wide::bytemuck::cast;
use wide::u8x16;

use super::{Counters, MAX_COUNTERS};
use crate::dataflow::{Renumber, State};
use crate::paths::Carried;
use crate::{Access, Event, InstrId, Program, Regs, Splice, Wait};

/// Where paths meet, one register keeps this many producers apart. Further ones only weaken their cover.
const MAX_WITNESSES: u8 = 4;
/// Counts stop growing here on a counter without a capacity.
const MAX_COVER: u8 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    /// The registers are yet to be written.
    Result,
    /// They are yet to be read.
    Source,
    /// The operation holds no register.
    Nothing,
}

/// The waits that retire an operation: for each counter, those with a count below the number here.
///
/// A load on `vm` with two younger loads behind it has 3 there, and 0 elsewhere: `vm(2)` or less covers it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cover([u8; MAX_COUNTERS]);

impl Cover {
    /// One on each of these counters.
    #[inline]
    pub(super) fn ones(counters: u16) -> Self {
        let [low, high] = counters.to_le_bytes().map(|bits| [bits; 8]);
        let places = u8x16::from_array(std::array::from_fn(|counter| 1 << (counter % 8)));
        Self((cast::<_, u8x16>([low, high]) & places).min(u8x16::splat(1)).to_array())
    }

    #[inline]
    pub fn by(&self, wait: Wait) -> bool {
        wait.count < self.0[usize::from(wait.counter) % MAX_COUNTERS]
    }

    /// The weakest wait on this counter that covers the operation.
    pub fn weakest(&self, counter: u8) -> Option<Wait> {
        Some(Wait { counter, count: self.0[usize::from(counter) % MAX_COUNTERS].checked_sub(1)? })
    }

    /// The weakest wait on each counter that can cover it.
    pub fn options(self) -> impl Iterator<Item = Wait> {
        (0..MAX_COUNTERS as u8).filter_map(move |counter| self.weakest(counter))
    }

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        Self(std::array::from_fn(|counter| combine(self.0[counter], other.0[counter])))
    }

    #[inline]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, u8::min)
    }

    #[inline]
    pub(super) fn max(self, other: Self) -> Self {
        self.zip(other, u8::max)
    }

    /// Whether so many operations have followed it that its count has stopped growing.
    pub(super) fn is_ancient(self) -> bool {
        self.0.contains(&MAX_COVER)
    }

    /// One on each counter that can cover it.
    #[inline]
    fn counters(self) -> Self {
        self.min(Self([1; MAX_COUNTERS]))
    }

    /// The cover that an operation can reach and still be in flight.
    pub(super) fn capacities(counters: &Counters) -> Self {
        let capacity = |index: usize| counters.counters.get(index).and_then(|counter| counter.capacity);
        Self(std::array::from_fn(|index| capacity(index).unwrap_or(u8::MAX)))
    }

    /// Adds younger operations. Returns false if a counter would overflow, so that the operation has finished.
    #[inline]
    pub(super) fn age(&mut self, younger: Self, capacities: Self) -> bool {
        let aged = self.zip(younger, u8::wrapping_add);
        *self = aged.min(Self([MAX_COVER; MAX_COUNTERS]));
        aged.min(capacities) == aged
    }

    /// Adds one younger operation that may not exist, and so proves nothing finished.
    pub(super) fn age_in_doubt(&mut self, capacities: Self) {
        self.age(self.counters(), capacities);
        *self = self.min(capacities);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pending {
    pub cover: Cover,
    pub producer: InstrId,
    pub regs: Regs,
    pub queue: u8,
    pub hold: Hold,
    pub(super) preferred: u8,
    /// How many producers of its kind are kept apart where paths meet.
    pub(super) witnesses: u8,
}

impl Pending {
    pub fn new(producer: InstrId, event: Event, access: Option<&Access>) -> Self {
        let (regs, hold) = match access {
            Some(access) => (access.regs, if access.write { Hold::Result } else { Hold::Source }),
            None => (Regs::NONE, Hold::Nothing),
        };
        Self {
            cover: Cover::ones(event.counters),
            producer,
            regs,
            queue: event.queue,
            hold,
            preferred: event.preferred,
            witnesses: MAX_WITNESSES,
        }
    }

    /// Whether a wait of this instruction retires it.
    #[inline]
    pub fn is_retired_by(&self, program: &Program, at: InstrId) -> bool {
        program.waits(&program[at]).any(|wait| self.cover.by(wait))
    }

    #[inline]
    fn same_slot(&self, other: &Self) -> bool {
        (self.regs == other.regs) & (self.queue == other.queue) & (self.hold == other.hold)
    }

    /// Few get this far, and a call keeps the loops that ask short.
    #[inline(never)]
    fn is_alike(&self, other: &Self) -> bool {
        self.same_slot(other) && self.cover.counters() == other.cover.counters()
    }

    /// Whether every conflict with `older` is one with this too, for as long as `older` is in flight.
    #[inline]
    pub(super) fn outlasts(&self, older: &Self) -> bool {
        (self.queue == older.queue) & (self.hold == older.hold) & self.regs.contains(older.regs)
            && self.cover.min(older.cover) == self.cover
    }
}

impl Carried for Pending {
    /// It is if both hold the same registers, and every wait that covers the earlier covers this too.
    #[inline]
    fn is_covered_by(&self, earlier: &Self) -> bool {
        self.same_slot(earlier) && self.cover.min(earlier.cover) == earlier.cover
    }
}

/// Oldest first, as far as merged paths allow.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InFlight(pub(super) Vec<Pending>);

impl std::ops::Deref for InFlight {
    type Target = [Pending];

    fn deref(&self) -> &[Pending] {
        &self.0
    }
}

impl InFlight {
    /// Returns whether the wait retired anything.
    #[inline]
    pub(super) fn retire(&mut self, wait: Wait) -> bool {
        let before = self.0.len();
        self.0.retain(|pending| !pending.cover.by(wait));
        self.0.len() < before
    }

    /// Adds operations from another path. Returns whether anything changed.
    pub(super) fn absorb(&mut self, other: &[Pending]) -> bool {
        let (mut changed, mut guess) = (false, 0);
        for theirs in other {
            if self.get(guess) == Some(theirs) {
                guess += 1;
                continue;
            }
            let Some(index) = self.partner(theirs, guess) else {
                self.0.push(*theirs);
                changed = true;
                continue;
            };
            let mine = &mut self.0[index];
            let cover = mine.cover.min(theirs.cover);
            if cover != mine.cover {
                *mine = Pending { cover, ..*theirs };
                changed = true;
            }
            guess = index + 1;
        }
        changed
    }

    /// The entry that `other` merges into. Entries covered by different counters stay apart, because a wait on
    /// both counters covers both, though no one counter does.
    fn partner(&self, other: &Pending, guess: usize) -> Option<usize> {
        let alike = |mine: &Pending| mine.regs == other.regs && mine.is_alike(other);
        // Both paths have their common past in the same order.
        if let Some(skipped) = self[guess..].iter().position(|mine| mine.producer == other.producer && alike(mine)) {
            return Some(guess + skipped);
        }
        let (mut witnesses, mut last) = (0, None);
        for (index, mine) in self.iter().enumerate().filter(|(_, mine)| alike(mine)) {
            if mine.producer == other.producer {
                return Some(index);
            }
            (witnesses, last) = (witnesses + 1, Some(index));
        }
        last.filter(|_| witnesses >= usize::from(other.witnesses))
    }
}

impl State for InFlight {
    fn join(&mut self, other: &Self) -> bool {
        if self.is_empty() {
            self.0.clone_from(&other.0);
            return !other.is_empty();
        }
        self.absorb(other)
    }

    fn size(&self) -> usize {
        self.len()
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

impl Renumber for InFlight {
    fn renumber(&mut self, splice: Splice) -> bool {
        self.0.iter_mut().all(|pending| splice.renumber(&mut pending.producer))
    }
}
