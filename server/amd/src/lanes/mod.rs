//! The graph that each lane follows.
//!
//! The wave takes every branch that any lane needs, and EXEC says which lanes take part. So a path of the wave may
//! be one that no lane runs: from a load on the then-side to a use on the else-side, or past both sides at once.

mod calls;
mod conditions;
mod endless;
mod masks;
mod paths;
mod structure;

pub use endless::check_loops;
pub use paths::{Paths, can_meet, can_reach, name_skipped_wait};
pub use structure::{hints, regions};
