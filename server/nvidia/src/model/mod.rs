//! NVIDIA's scoreboards and stall counts, as the shared engines see them.

mod facts;
mod paths;
mod scoreboards;
mod stalls;

use gpuasm_analysis::paths::Reserve;
use gpuasm_analysis::{Cfg, InstrId, Program};

pub use self::paths::reserve;
pub use self::stalls::{Cause, ticks};
use crate::detail::Detail;

/// All that the engines' models need. Inference runs them on programs that have no text.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    pub program: &'a Program,
    pub cfg: &'a Cfg,
    /// Whoever runs an engine over all the code has one.
    pub reserve: Option<&'a Reserve>,
}

impl Graph<'_> {
    #[inline]
    pub fn detail(&self, at: InstrId) -> Detail {
        Detail::of(&self.program[at])
    }
}
