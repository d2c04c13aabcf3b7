//! gfx11's partial forwarding hazard, which takes four instructions: a vector write, a scalar write of EXEC, another
//! vector write, and a vector instruction that reads both results.

use gpuasm_analysis::paths::{Outcome, Step as Walk};
use smallvec::SmallVec;

use super::is;
use super::operands::{VGPR, sources, writes};
use super::row::Pair;
use super::search::walk_back;
use super::step::{Step, VA_VDST};

const MAX_VALUS_BETWEEN_WRITES: u8 = 2;
const MAX_VALUS_BEFORE_READ: u8 = 4;
/// This many vector instructions after the write of EXEC end the hazard.
pub const REACH: u8 = MAX_VALUS_BETWEEN_WRITES + 1 + MAX_VALUS_BEFORE_READ + 1;

#[derive(Clone, Default, PartialEq)]
struct Seen {
    valus: u8,
    /// A bit for each source whose write has been found.
    written: u32,
    /// The vector instructions between the later write and the read.
    later_write: Option<u8>,
    exec_write: bool,
}

/// ACO does not cure all that lies beyond the head of a loop, so the search ends there.
pub fn reads_across_exec_write(pair: &Pair) -> bool {
    let reader = &pair.second;
    let sources: SmallVec<[_; 4]> = reader.all(sources(VGPR)).take(32).collect();

    if reader.starts_loop() {
        return false;
    }
    let outcome = walk_back(reader, Seen::default(), |step, seen| {
        let limit = seen.later_write.map_or(MAX_VALUS_BEFORE_READ, |after| after + 1 + MAX_VALUS_BETWEEN_WRITES);
        if seen.valus > limit || is::memory_or_export(step.form()) || step.depctr(VA_VDST) == 0 {
            return Walk::Stop;
        }
        if !is::valu(step.form()) {
            seen.exec_write |= seen.later_write.is_some() && step.at == pair.first.at;
            return unless_at_loop_head(step);
        }
        let is_written = |&(_, &source): &(u32, &_)| step.all(writes(VGPR)).any(|result| result.overlaps(source));
        let written = (0..).zip(&sources).filter(is_written).fold(0, |bits, (index, _)| bits | 1 << index);
        if written & !seen.written != 0 {
            if seen.exec_write {
                return Walk::Found;
            }
            seen.later_write.get_or_insert(seen.valus);
        }
        (seen.written, seen.valus) = (seen.written | written, seen.valus + 1);
        unless_at_loop_head(step)
    });
    outcome == Outcome::Found
}

fn unless_at_loop_head(step: &Step) -> Walk {
    if step.starts_loop() { Walk::Stop } else { Walk::Go }
}
