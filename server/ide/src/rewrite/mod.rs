//! `fix`, its modes and moving an instruction: rounds of edits, each checked afresh, until nothing is left to do.

mod moving;
mod rewriter;

use std::ops::Range;

use gpuasm_syntax::Edit;

pub use moving::{Direction, check_move, move_instruction};

use crate::Document;
use rewriter::Rewriter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Adds the weakest synchronisation that removes every fixable error and warning.
    Fix,
    /// Also weakens or removes synchronisation that is not needed.
    Tighten,
    /// Recomputes all register synchronisation, keeping what may order memory.
    Resync,
    /// Waits for everything after every instruction.
    Serial,
}

/// Rewrites these lines of the document, and returns the edits, against the text as it was.
/// All but `Fix` repair what lies outside the lines too, since they may have changed what that needs.
pub fn rewrite(document: &mut Document, mode: Mode, lines: Range<u32>) -> Result<Vec<Edit>, String> {
    if mode != Mode::Fix {
        require_one_chip(document)?;
    }
    let mut rewriter = Rewriter::new(document, lines);
    match mode {
        Mode::Fix => rewriter.fix_selection(),
        Mode::Tighten => rewriter.tighten(),
        Mode::Resync => rewriter.resync(),
        Mode::Serial => rewriter.serialise(),
    }
    rewriter.finish()
}

/// Applies an action's edits, and repairs the synchronisation that they break. Returns all the edits.
pub fn apply_and_repair(document: &mut Document, edits: Vec<Edit>) -> Result<Vec<Edit>, String> {
    let mut rewriter = Rewriter::new(document, 0..u32::MAX);
    rewriter.round(|_, _| Edit::normalise(edits));
    rewriter.fix();
    rewriter.finish()
}

/// What is spare on one chip is needed on another.
fn require_one_chip(document: &Document) -> Result<(), String> {
    match &document.analysis().map_err(ToString::to_string)?.target().chips[..] {
        [_] => Ok(()),
        _ => {
            Err("this needs to know the chip; name it with --target, in gpuasm.toml or in a `gpuasm: target=` comment"
                .into())
        }
    }
}
