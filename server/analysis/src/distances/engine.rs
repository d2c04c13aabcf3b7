//! The effect of one instruction on the armed hazards.

use std::ops::Range;

use super::{Armed, Model, NEVER, OWN_CLOCK, Probe, Profile, Shortfall, Ticks, ticks};
use crate::dataflow::{Analysis, Renumber, State};
use crate::{InstrId, Splice};

/// One kind of hazard on one register keeps this many producers apart; past that the nearest stand for all.
const MAX_WITNESSES: usize = 8;

/// The hazards that are armed at one point, and the latches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Armory(pub(super) Vec<Armed>, pub(super) u128);

impl std::ops::Deref for Armory {
    type Target = [Armed];

    fn deref(&self) -> &[Armed] {
        &self.0
    }
}

#[inline]
fn zip(a: Ticks, b: Ticks, combine: impl Fn(u8, u8) -> u8) -> Ticks {
    std::array::from_fn(|clock| combine(a[clock], b[clock]))
}

impl Armed {
    #[inline]
    fn is_live(&self) -> bool {
        ticks::all_below(self.elapsed, self.reach)
    }

    #[inline]
    fn matches(&self, probe: &Probe) -> bool {
        (probe.kinds >> self.kind & 1 == 1) & probe.regs.overlaps(self.regs)
    }

    #[inline]
    fn same_slot(&self, other: &Self) -> bool {
        (self.regs == other.regs) & (self.kind == other.kind)
    }
}

impl Armory {
    #[inline]
    pub(super) fn kinds(&self) -> u64 {
        self.iter().fold(0, |kinds, armed| kinds | 1 << armed.kind)
    }

    /// Returns the kinds that are left. Clocks that cannot end a hazard run too, since a requirement may be on any.
    #[inline]
    pub(super) fn tick(&mut self, ticks: Ticks, counts: u64) -> u64 {
        if self.is_empty() {
            return 0;
        }
        let mut counted = ticks;
        counted[OWN_CLOCK] = ticks[OWN_CLOCK].saturating_add(1);
        let (all, mut kept, mut kinds) = (&mut self.0[..], 0, 0);
        for index in 0..all.len() {
            let Armed { elapsed, reach, kind, .. } = all[index];
            let elapsed = ticks::later(elapsed, [ticks, counted][(counts >> kind & 1) as usize]);
            let is_live = ticks::all_below(elapsed, reach);
            // Which ones expire is unpredictable, so compact without branching.
            all[kept] = all[index];
            all[kept].elapsed = elapsed;
            kept += usize::from(is_live);
            kinds |= u64::from(is_live) << kind;
        }
        self.0.truncate(kept);
        kinds
    }

    fn cure(&mut self, kinds: u64) {
        self.0.retain(|armed| kinds >> armed.kind & 1 == 0);
    }

    pub(super) fn disarm(&mut self, probe: &Probe) {
        while let Some(index) = self.iter().position(|armed| armed.matches(probe)) {
            let whole = self.0.remove(index);
            let (mut below, mut above) = (whole, whole);
            (below.regs.end, above.regs.start) = (probe.regs.start, probe.regs.end);
            self.0.extend([below, above].into_iter().filter(|part| !part.regs.is_empty()));
        }
    }

    #[inline(always)]
    fn arm(&mut self, new: Armed) {
        // Hazards that time does not end would pile up; the newest on a register stands for the older.
        if new.reach == [NEVER; 4] || self.len() >= 64 {
            let outlived = |old: &Armed| zip(old.reach, new.reach, u8::max) == new.reach;
            self.0.retain(|old| !(old.same_slot(&new) && outlived(old)));
        }
        self.0.push(new);
    }
}

impl State for Armory {
    fn join(&mut self, other: &Self) -> bool {
        let mut changed = other.1 & !self.1 != 0;
        self.1 |= other.1;
        if self.is_empty() {
            self.0.clone_from(&other.0);
            return changed || !other.is_empty();
        }
        for theirs in other.iter() {
            let same_cause = |mine: &Armed| mine.producer == theirs.producer && mine.operand == theirs.operand;
            let mut alike = (0..self.len()).filter(|&index| self[index].same_slot(theirs));
            let partner =
                alike.clone().find(|&index| same_cause(&self[index])).or_else(|| alike.nth(MAX_WITNESSES - 1));
            let Some(index) = partner else {
                self.0.push(*theirs);
                changed = true;
                continue;
            };
            let mine = &mut self.0[index];
            let elapsed = zip(mine.elapsed, theirs.elapsed, u8::min);
            if elapsed != mine.elapsed {
                *mine = Armed { elapsed, ..*theirs };
                changed = true;
            }
        }
        changed
    }

    fn size(&self) -> usize {
        self.len()
    }

    fn clear(&mut self) {
        self.0.clear();
        self.1 = 0;
    }
}

impl Renumber for Armory {
    fn renumber(&mut self, splice: Splice) -> bool {
        self.0.iter_mut().all(|armed| splice.renumber(&mut armed.producer))
    }
}

pub struct Engine<'a> {
    pub(super) model: &'a dyn Model,
    pub(super) profile: Profile,
}

impl<'a> Engine<'a> {
    pub fn new(model: &'a dyn Model) -> Self {
        Self { model, profile: Profile::default() }
    }

    #[inline]
    pub(super) fn load(&mut self, at: InstrId, kinds: u64, latches: u128) {
        self.profile.reset(latches);
        self.model.profile(at, kinds, &mut self.profile);
    }

    /// Ends the hazards that the loaded instruction cures or retires.
    #[inline(always)]
    pub(super) fn cure(&self, state: &mut Armory, kinds: u64) {
        if self.profile.cures & kinds != 0 {
            state.cure(self.profile.cures);
        }
        for &(kind, count) in &self.profile.retires {
            state.0.retain(|armed| armed.kind != kind || armed.elapsed[OWN_CLOCK] < count);
        }
    }

    /// Calls `found` for each hazard that the loaded instruction trips too soon.
    #[inline]
    pub(super) fn trip(&self, at: InstrId, state: &Armory, kinds: u64, mut found: impl FnMut(Shortfall)) {
        for trip in self.profile.trips.iter().filter(|trip| trip.kinds & kinds != 0) {
            for armed in state.iter().filter(|armed| armed.matches(trip)) {
                if let Some(requirement) = self.model.requirement(armed, at, trip)
                    && armed.elapsed[usize::from(requirement.clock)] < requirement.distance
                {
                    found(Shortfall { at, trip: *trip, armed: *armed, requirement });
                }
            }
        }
    }

    /// Applies the loaded instruction's disarms, ticks and arms. Returns the kinds that are armed after it.
    #[inline(always)]
    pub(super) fn advance(&self, state: &mut Armory, kinds: u64) -> u64 {
        self.profile.disarms.iter().filter(|probe| probe.kinds & kinds != 0).for_each(|probe| state.disarm(probe));
        state.1 = self.profile.latches;
        let mut kinds = state.tick(self.profile.ticks, self.profile.counts);
        for &armed in self.profile.arms.iter().filter(|armed| armed.is_live()) {
            state.arm(armed);
            kinds |= 1 << armed.kind;
        }
        kinds
    }
}

#[cold]
fn recover(model: &dyn Model, shortfalls: &[Shortfall], state: &mut Armory) {
    let mut padding = [0; 4];
    for shortfall in shortfalls {
        if shortfall.requirement.distance == NEVER {
            state.cure(1 << shortfall.armed.kind);
        } else if model.recovery(shortfall) != [0; 4] {
            padding = zip(padding, model.recovery(shortfall), u8::max);
            state.0.retain(|armed| *armed != shortfall.armed);
        }
    }
    state.tick(padding, 0);
}

impl Analysis for Engine<'_> {
    type State = Armory;
    type Note = Shortfall;

    fn transfer(&mut self, instrs: Range<InstrId>, state: &mut Armory, notes: &mut Vec<Shortfall>) -> bool {
        let (mut reusable, mut kinds) = (true, state.kinds());
        for at in instrs {
            self.load(at, kinds, state.1);
            self.cure(state, kinds);
            let before = notes.len();
            self.trip(at, state, kinds, |shortfall| {
                if !self.model.is_advisory(shortfall.requirement) {
                    reusable = false;
                    notes.extend(Some(shortfall).filter(|shortfall| !self.model.excuses(shortfall)));
                }
            });
            if self.profile.looks_back {
                reusable = false;
                self.model.look_back(at, notes);
            }
            if notes.len() > before {
                recover(self.model, &notes[before..], state);
            }
            kinds = self.advance(state, kinds);
        }
        reusable
    }
}
