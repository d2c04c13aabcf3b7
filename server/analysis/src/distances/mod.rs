//! The distance engine: hazards that pass after a fixed number of slots, or when something cures them.
//!
//! - **State:** the hazards that are [`Armed`], each with the time since on up to four clocks (wait states,
//!   vector instructions, cycles by one count or another), and the vendor's latches.
//! - **Join:** the union of all paths; a hazard on several takes its shortest times.
//! - **Transfer:** an instruction's [`Profile`] cures, trips, disarms, ticks and arms, in that order. For each
//!   hazard that it trips, the vendor says what distance that pair of instructions needs.
//! - **Recovery:** after a [`Shortfall`] the engine goes on as if the padding were there.
//! - **Precision:** branch conditions are not solved. A vendor can excuse a shortfall that no real path has.

mod engine;
mod slack;
mod ticks;

pub use engine::{Armory, Engine};
pub use ticks::Ticks;

use crate::dataflow::{self, Renumber};
use crate::{InstrId, Regs, Splice};

pub type Solution = dataflow::Solution<Armory, Shortfall>;

/// The reach on a clock that does not end a hazard. As a distance: only a cure helps.
pub const NEVER: u8 = u8::MAX;

/// The clock that `Profile::counts` moves and `Profile::retires` reads.
pub const OWN_CLOCK: usize = 3;

/// A hazard that an instruction has set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Armed {
    pub producer: InstrId,
    /// For a hazard that is not about registers, any one pseudo-register.
    pub regs: Regs,
    /// Time since the producer. It arms with what it contributes itself, such as its own stall count.
    pub elapsed: Ticks,
    /// It is gone once any clock reaches this. Keep it tight: every armed hazard costs time on every instruction.
    pub reach: Ticks,
    /// The vendor's kind of hazard, below 64.
    pub kind: u8,
    /// Free for the vendor; usually the index of the producer's access.
    pub operand: u8,
}

/// Selects armed hazards: those on these registers whose kind has its bit set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probe {
    pub kinds: u64,
    pub regs: Regs,
    /// Free for the vendor; usually the index of the consumer's access.
    pub operand: u8,
}

/// An instruction's part in the hazards.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// Kinds that end before it runs, on all registers.
    pub cures: u64,
    /// Kinds that end before it runs once their own clock has reached a count, as by a wait on a counter.
    pub retires: Vec<(u8, u8)>,
    pub trips: Vec<Probe>,
    /// Whether to ask `Model::look_back` about it.
    pub looks_back: bool,
    /// Hazards that it makes harmless, as by overwriting their registers.
    pub disarms: Vec<Probe>,
    /// How far it moves each clock for the hazards armed before it.
    pub ticks: Ticks,
    /// Kinds whose own clock it moves by one more.
    pub counts: u64,
    /// How many of those ticks are padding that could go: a nop's, or a stall above the least allowed.
    /// They count on every clock that it moves, and in the `elapsed` of what it arms.
    pub spare: u8,
    pub arms: Vec<Armed>,
    /// Facts that stay set until the vendor clears them, such as the first step of a hazard of three. They come in
    /// as any path leaves them before the instruction, and go out as they are after it.
    pub latches: u128,
}

impl Profile {
    #[inline]
    pub fn reset(&mut self, latches: u128) {
        (self.cures, self.counts, self.ticks, self.spare) = (0, 0, [0; 4], 0);
        (self.looks_back, self.latches) = (false, latches);
        self.retires.clear();
        self.trips.clear();
        self.disarms.clear();
        self.arms.clear();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub clock: u8,
    /// The least `elapsed` on that clock that is safe.
    pub distance: u8,
    /// Free for the vendor: the table row that asks for it.
    pub row: u16,
}

pub trait Model {
    /// Fills in an empty profile, from that instruction alone. `armed` has the bit of each kind that may be
    /// armed before it, so that work on trips and disarms of other kinds can be skipped.
    fn profile(&self, at: InstrId, armed: u64, profile: &mut Profile);

    /// What `at` needs of a hazard that it trips, from the two instructions alone.
    fn requirement(&self, armed: &Armed, at: InstrId, trip: &Probe) -> Option<Requirement>;

    /// Searches the graph for hazards that are not armed, because their producers are everywhere and their
    /// consumers rare.
    fn look_back(&self, _at: InstrId, _shortfalls: &mut Vec<Shortfall>) {}

    /// Whether a requirement is one that rewrites honour, but that is never reported.
    fn is_advisory(&self, _requirement: Requirement) -> bool {
        false
    }

    /// Whether a shortfall is harmless after all. It may search the graph.
    fn excuses(&self, _shortfall: &Shortfall) -> bool {
        false
    }

    /// How far the repair of a shortfall would move each clock. With none moved, the hazard stays armed, so that
    /// a doubtful shortfall cannot hide a certain one after it.
    fn recovery(&self, shortfall: &Shortfall) -> Ticks {
        std::array::from_fn(|clock| if clock == shortfall.requirement.clock.into() { shortfall.missing() } else { 0 })
    }

    /// How many of an instruction's spare ticks must stay for reasons that lie outside it. It may search the graph.
    fn reserved(&self, _at: InstrId) -> u8 {
        0
    }
}

/// An instruction that comes too soon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall {
    pub at: InstrId,
    pub trip: Probe,
    pub armed: Armed,
    pub requirement: Requirement,
}

impl Shortfall {
    pub fn present(&self) -> u8 {
        self.armed.elapsed[usize::from(self.requirement.clock)]
    }

    pub fn missing(&self) -> u8 {
        self.requirement.distance.saturating_sub(self.present())
    }

    pub fn regs(&self) -> Regs {
        self.armed.regs.intersection(self.trip.regs)
    }
}

impl Renumber for Shortfall {
    fn renumber(&mut self, splice: Splice) -> bool {
        splice.renumber(&mut self.at) && splice.renumber(&mut self.armed.producer)
    }
}
