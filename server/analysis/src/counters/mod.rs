//! The counter engine: results, and reads of sources, that finish at an unknown time.
//!
//! - **State:** the operations that may be in flight, each with the waits that would cover it ([`InFlight`]).
//! - **Join:** the union of all paths; an operation on several takes its weakest cover.
//! - **Transfer:** waits retire what they cover; an access to a register in flight is a [`Conflict`]; a new
//!   operation ages the older ones that must finish before it.
//! - **Recovery:** after a conflict the engine goes on as if the needed wait were there.
//! - **Precision:** branch conditions are not solved. A vendor can excuse a conflict that no real path has.

mod engine;
mod slack;
mod state;

pub use engine::Engine;
pub use slack::{Keep, Slack, Weakening};
pub use state::{Cover, Hold, InFlight, Pending};

use crate::dataflow::{self, Renumber};
use crate::{Access, Chip, InstrId, Splice, Wait};

pub const MAX_COUNTERS: usize = 16;

pub type Solution = dataflow::Solution<InFlight, Note>;

/// A chip's counters, and its kinds of operation (at most 64).
#[derive(Clone, Debug)]
pub struct Counters {
    pub counters: Vec<Counter>,
    pub queues: Vec<Queue>,
}

#[derive(Clone, Copy, Debug)]
pub struct Counter {
    pub name: &'static str,
    /// The most it can count. Issue stalls when it is full, so an operation with this many behind it has finished.
    pub capacity: Option<u8>,
    /// Whether a fix writes a count. If not, it waits for zero.
    pub counted: bool,
}

/// A kind of operation. Each mask has bit n set for queue n.
#[derive(Clone, Copy, Debug)]
pub struct Queue {
    /// What messages call it: "load".
    pub noun: &'static str,
    /// Earlier operations of these queues finish before one of this queue does, so a wait for it covers them.
    /// A queue that is in order follows itself.
    pub follows: u64,
    /// Its results may overwrite results of these queues that are still in flight.
    pub overwrites_results: u64,
    /// Its results may overwrite sources that these queues have yet to read.
    pub overwrites_sources: u64,
    /// How many operations that hold no register are tracked, newest first; at least one is.
    pub remembered: u8,
}

pub trait Model {
    fn counters(&self, chip: Chip) -> &Counters;

    /// Whether `at` may make `access` after all, with `pending` in flight. It is asked only where the answer
    /// would otherwise be a conflict, so it may search the graph.
    fn excuses(&self, _at: InstrId, _access: &Access, _pending: &Pending, _in_flight: &InFlight) -> bool {
        false
    }

    /// The engine does not recover from a conflict that may be none, so that it cannot hide a certain one after it.
    fn is_certain(&self, _conflict: &Conflict) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hazard {
    ReadAfterWrite,
    WriteAfterWrite,
    WriteAfterRead,
}

/// An access to a register that may still be in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub at: InstrId,
    pub access: Access,
    pub pending: Pending,
    /// The weakest wait that covers it; `None` if the producer raises no counter.
    pub wait: Option<Wait>,
}

impl Conflict {
    pub fn hazard(&self) -> Hazard {
        match (self.pending.hold, self.access.write) {
            (Hold::Source, _) => Hazard::WriteAfterRead,
            (_, true) => Hazard::WriteAfterWrite,
            (_, false) => Hazard::ReadAfterWrite,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    Conflict(Conflict),
    /// A wait that retires nothing on any path.
    Idle(InstrId, Wait),
}

impl Renumber for Note {
    fn renumber(&mut self, splice: Splice) -> bool {
        match self {
            Self::Conflict(Conflict { at, pending, .. }) => {
                splice.renumber(at) && splice.renumber(&mut pending.producer)
            }
            Self::Idle(at, _) => splice.renumber(at),
        }
    }
}
