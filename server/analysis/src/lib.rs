//! The vendor-neutral analyses.
//!
//! A [`Program`] says what each instruction reads, writes, starts and waits for. Over its [`Cfg`], the
//! [`counters`] engine finds uses of results that finish at an unknown time, and the [`distances`] engine finds
//! uses that come too few slots after their producer. Both run on the memoising solver in [`dataflow`].
//! Questions about single paths use the search in [`paths`].
//! Estimates come from [`loops`], [`liveness`] and the issue model in [`timing`], which run only when asked.

mod bits;
mod cfg;
pub mod counters;
pub mod dataflow;
pub mod distances;
mod instr;
mod links;
pub mod liveness;
pub mod loops;
mod marks;
pub mod paths;
mod program;
mod regs;
mod rule;
pub mod timing;

pub use bits::each_bit;
pub use cfg::{Block, BlockId, Cfg, Kernel};
pub use instr::{Access, Chip, Event, Flags, Flow, Instr, InstrId, Sync, Wait};
pub use links::Links;
pub use marks::{Expansion, Frame, FrameKind, Mark, MarkKind, Origin, Problem};
pub use program::{Extent, Program, Splice};
pub use regs::{RegSet, Regs};
pub use rule::{Rule, Severity};
