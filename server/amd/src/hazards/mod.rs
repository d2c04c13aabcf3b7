//! Pipeline hazards: what must stand between two instructions because the hardware does not check.
//!
//! The table is `row`s in `gcn`, `matrix`, `rdna1`, `rdna3`, `gfx1250` and `expert`. `index` arranges a family's rows,
//! `profile` hands them to the distance engine, and `words` and `edits` turn its shortfalls into findings and fixes.
//! Where LLVM, ACO and AMD's manuals differ, a row reports only what all ask for.
//! `docs/amd-hazards.md` lists the rows.

mod cure;
mod edits;
mod expert;
mod forwarding;
mod gcn;
mod gfx1250;
mod index;
mod is;
mod latches;
mod matrix;
mod operands;
mod padding;
mod profile;
mod rdna1;
mod rdna3;
mod row;
mod search;
mod step;
#[cfg(test)]
mod tests;
mod words;

use gpuasm_analysis::distances::Requirement;

pub use edits::spell;
use row::Row;
pub use words::{describe, title, word};

fn rows() -> impl Iterator<Item = &'static Row> {
    [gcn::ROWS, matrix::ROWS, rdna1::ROWS, rdna3::ROWS, gfx1250::ROWS, expert::ROWS].into_iter().flatten()
}

fn row_of(requirement: Requirement) -> &'static Row {
    rows().nth(requirement.row.into()).expect("requirements are made from rows")
}
