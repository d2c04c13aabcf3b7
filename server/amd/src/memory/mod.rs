//! Memory ordering.
//!
//! Accesses that something else may have to wait for hold a pseudo-register, so the counter engine finds the
//! conflicts. This module decides which of those matter, and words them. Fences are checked where a comment asks.

mod address;
mod classes;
mod fence;
mod lds;

use gpuasm_analysis::counters::{Conflict, InFlight, Pending};
use gpuasm_analysis::{InstrId, Regs};
use gpuasm_isa::{Finding, Machine, needed_waits};

pub use classes::barrier_hover;
pub use fence::{CacheStep, check_fences, is_at_fence};

use crate::counters::Queue;
use crate::decoded;
use crate::machine::Amd;
use crate::registers::{self, LDS_COPIES, LDS_WRITES, PSEUDO, REPLAYS, SCALAR_STORES, SCRATCH_STORES};
use crate::rules::{BARRIER_WAIT, LDS_DMA_WAIT, SCALAR_STORE_WAIT};
use crate::table::{Encoding, Role};

/// What has been worked out about one program so far.
#[derive(Default)]
pub struct Facts {
    lds: lds::Facts,
    addresses: address::Facts,
    fences: fence::Facts,
}

pub fn excuses(amd: &Amd, at: InstrId, pending: &Pending, in_flight: &InFlight) -> bool {
    match pending.regs {
        LDS_WRITES => lds::write_may_cross(amd, at),
        LDS_COPIES => lds::copy_may_cross(amd, at, pending, in_flight),
        SCALAR_STORES => are_apart(amd, pending.producer, at),
        _ => false,
    }
}

/// Whether a scalar store and a later load use one base, and offsets that do not overlap.
fn are_apart(amd: &Amd, store: InstrId, load: InstrId) -> bool {
    let extent = |at: InstrId| {
        let find = |role| amd.accesses(at).iter().find(|access| decoded::role(access) == role);
        let start = i64::from(amd.decoded(at)?.imm().filter(|_| find(Role::Soffset).is_none())?);
        Some((find(Role::Saddr)?.regs, start..start + 4 * i64::from(amd.accesses(at).first()?.regs.len())))
    };
    let is_kept =
        |base: Regs| amd.block(load).contains(&store) && store < load && !(store..load).any(|at| amd.writes(at, base));
    extent(store).zip(extent(load)).is_some_and(|((base, stored), (other, loaded))| {
        base == other && (stored.end <= loaded.start || loaded.end <= stored.start) && is_kept(base)
    })
}

fn noun(pending: &Pending) -> &'static str {
    Queue::from_repr(pending.queue).map_or("access", Queue::noun)
}

/// `store on line 7`.
fn on_its_line(amd: &Amd, pending: &Pending) -> String {
    format!("{} on line {}", noun(pending), amd.line_name(pending.producer))
}

/// Rewords a finding whose conflicts are all on pseudo-registers.
pub fn amend(amd: &Amd, conflicts: &[Conflict], finding: &mut Finding) {
    let (first, at) = (&conflicts[0], conflicts[0].at);
    let names: Vec<String> = needed_waits(conflicts).into_iter().map(|wait| amd.wait_name(at, wait)).collect();
    let noun = noun(&first.pending);
    let pending = format!("the {} may still be in flight", on_its_line(amd, &first.pending));
    let is_barrier = amd.decoded(at).is_some_and(|instr| instr.encoding() != Encoding::Ds);
    let (rule, fault) = match first.pending.regs {
        LDS_WRITES | LDS_COPIES if is_barrier => {
            (&BARRIER_WAIT, format!("{pending} at this barrier, and LDS is read after it"))
        }
        LDS_COPIES => (&LDS_DMA_WAIT, format!("LDS is read while {pending}")),
        SCALAR_STORES => (&SCALAR_STORE_WAIT, format!("this load can overtake a store: {pending}")),
        SCRATCH_STORES => (finding.rule, format!("the VGPRs are released while {pending}")),
        REPLAYS => (finding.rule, format!("a replay would repeat this atomic: {pending}")),
        _ => return,
    };
    finding.message = format!("{fault}; needs {}", names.join(" and "));
    finding.related[0].message = format!("this {noun} may not have finished");
    if conflicts.iter().all(|conflict| PSEUDO.contains(conflict.pending.regs)) {
        (finding.rule, finding.severity) = (rule, rule.severity);
    } else if let Some(register) = conflicts.iter().find(|conflict| !PSEUDO.contains(conflict.pending.regs)) {
        let name = registers::name(register.access.regs, amd.chip_at(at));
        finding.message = format!("{name} may still be in flight, and {}", finding.message);
    }
}
