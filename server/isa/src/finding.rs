//! Findings, and the changes that repair them.

use std::path::Path;
use std::sync::Arc;

use gpuasm_analysis::counters::Conflict;
use gpuasm_analysis::distances::Shortfall;
use gpuasm_analysis::{InstrId, Rule, Severity, Wait};
use gpuasm_syntax::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub related: Vec<Related>,
    /// Its quick-fix. `fix` applies those of errors and warnings.
    pub changes: Vec<Change>,
}

impl Finding {
    pub fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        Self { rule, severity: rule.severity, span, message: message.into(), related: Vec::new(), changes: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    /// `None` for the checked file.
    pub file: Option<Arc<Path>>,
    /// In another file only the line is known.
    pub span: Span,
    pub message: String,
}

/// A change of synchronisation, which the vendor spells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Wait for this before `at`.
    Wait { at: InstrId, wait: Wait },
    /// The producer raises no counter: make it raise one, and wait for that.
    Signal(Conflict),
    /// Add the missing distance, or the cure.
    Pad(Shortfall),
    /// Weaken the wait that `at` has on `counter` to `count` or the nearest stronger one that can be spelled;
    /// with no count, remove it.
    Relax { at: InstrId, counter: u8, count: Option<u8> },
    /// Remove this many of the ticks that the instruction's profile calls spare.
    Trim { at: InstrId, ticks: u8 },
    /// Let everything that `at` starts finish before the next instruction. Spells as nothing if that is so already.
    Serialise { at: InstrId },
    /// A fix of one of the vendor's own rules.
    Own { at: InstrId, kind: u16, value: u32 },
}

impl Change {
    pub fn at(&self) -> InstrId {
        match *self {
            Self::Signal(Conflict { at, .. })
            | Self::Pad(Shortfall { at, .. })
            | Self::Wait { at, .. }
            | Self::Relax { at, .. }
            | Self::Trim { at, .. }
            | Self::Serialise { at }
            | Self::Own { at, .. } => at,
        }
    }
}
