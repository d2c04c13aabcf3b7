//! Whether LDS writes and copies may be in flight at a barrier, or at a read.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use compact_str::CompactString;
use gpuasm_analysis::counters::{InFlight, Pending};
use gpuasm_analysis::paths::{Direction, Exact, Search, Step};
use gpuasm_analysis::{Flags, InstrId};
use rustc_hash::FxHashMap;

use super::address::{self, Extent};
use crate::chip::Modes;
use crate::counters::{Counter, Queue};
use crate::lower::symbolic::{DEPCTR, Field};
use crate::machine::{Amd, ByKernel};
use crate::marks::Fact;
use crate::registers::{LDS_COPIES, LDS_WRITES};
use crate::table::{Encoding, Op};

/// How many instructions after a barrier are searched for reads, and how many reads and writes are compared.
const REACH: usize = 20_000;
const MAX_ACCESSES: usize = 256;
const VM_VSRC: Field = DEPCTR[6];

type Instrs = Rc<[InstrId]>;

#[derive(Default)]
pub struct Facts {
    workgroup_sizes: OnceCell<FxHashMap<CompactString, i64>>,
    /// By barrier, and whether a wait for LDS is needed for the next barrier to end the search.
    reads_after: RefCell<FxHashMap<(InstrId, bool), Instrs>>,
    /// The instructions that fill LDS.
    writes: ByKernel<Instrs>,
}

pub fn is_one_wave(amd: &Amd, at: InstrId) -> bool {
    let sizes = amd.memory.lds.workgroup_sizes.get_or_init(|| {
        amd.program
            .marks
            .iter()
            .filter_map(|mark| Fact::WorkgroupSize.of(mark).map(|lanes| (mark.name.clone(), lanes)))
            .collect()
    });
    let size = amd.kernel_name(amd.cfg.kernel_of(at)).and_then(|name| sizes.get(name));
    size.is_some_and(|&lanes| lanes <= amd.chip_at(at).lanes().into())
}

pub fn is_barrier(amd: &Amd, at: InstrId) -> bool {
    amd.reads(at, LDS_WRITES)
}

fn is_read(amd: &Amd, at: InstrId) -> bool {
    amd.reads(at, LDS_COPIES) && !is_barrier(amd, at)
}

pub fn write_may_cross(amd: &Amd, barrier: InstrId) -> bool {
    is_one_wave(amd, barrier) || is_ordered_by_issue(amd, barrier) || reads_after(amd, barrier, true).is_empty()
}

/// The waves of a workgroup in CU mode share one LDS queue, so it is enough that a write has entered it. Only a
/// kernel descriptor says which mode is in use; without one, that wait is taken as the sign.
fn is_ordered_by_issue(amd: &Amd, barrier: InstrId) -> bool {
    let waits =
        (amd.block(barrier).start..barrier).rev().take_while(|&at| amd.program[at].flags.contains(Flags::SYNC_ONLY));
    let mut delays = waits.filter_map(|at| amd.decoded(at).filter(|it| it.op() == Op::S_WAITCNT_DEPCTR)?.imm());
    delays.any(|imm| VM_VSRC.get(imm.into()) == 0)
        && (amd.chip_at(barrier).modes.contains(Modes::CU_MODE) || !amd.has_descriptor(amd.cfg.kernel_of(barrier)))
}

pub fn copy_may_cross(amd: &Amd, at: InstrId, copy: &Pending, in_flight: &InFlight) -> bool {
    if !is_barrier(amd, at) {
        return !is_meant_for(amd, at, copy, (at, in_flight));
    }
    // One wave has nobody to publish to, and its reads are judged where they stand.
    is_one_wave(amd, at)
        || !reads_after(amd, at, false).iter().any(|&read| is_meant_for(amd, read, copy, (at, in_flight)))
}

/// The LDS reads between a barrier and the next.
fn reads_after(amd: &Amd, barrier: InstrId, needs_wait: bool) -> Instrs {
    let search = || {
        let mut reads = Vec::new();
        Search::new(amd.cfg, Direction::Forward, REACH).run(barrier, Exact(!needs_wait), |at, Exact(waited)| {
            *waited |= amd.waits_on(at, Counter::Ds) || amd.program[at].flags.contains(Flags::DRAINS);
            reads.extend(is_read(amd, at).then_some(at));
            // One read is enough to answer for a write.
            if reads.len() == if needs_wait { 1 } else { MAX_ACCESSES } {
                Step::Found
            } else if *waited && is_barrier(amd, at) {
                Step::Stop
            } else {
                Step::Go
            }
        });
        reads.into()
    };
    amd.memory.lds.reads_after.borrow_mut().entry((barrier, needs_wait)).or_insert_with(search).clone()
}

/// Double buffering reads one buffer while a copy fills the other, so a read is taken to be for a copy in flight only
/// if their addresses say so, or if nothing else has been written that it could be for. `now` is the read or a barrier
/// before it.
fn is_meant_for(amd: &Amd, read: InstrId, copy: &Pending, (now, in_flight): (InstrId, &InFlight)) -> bool {
    let (wanted, filled) = (address::of(amd, read), address::of(amd, copy.producer));
    if let Some((wanted, filled)) = wanted.zip(filled)
        && (filled.holds(wanted) || wanted.is_exact && filled.is_exact)
    {
        return filled.holds(wanted);
    }
    let around = amd.enclosing_loop(read);
    let writes = writes(amd, read);
    let earlier = &writes[..writes.partition_point(|&write| write < around.as_ref().map_or(read, |it| it.end))];
    let nearest = || earlier.iter().rev().take(MAX_ACCESSES).copied();
    let holds_wanted = |extent: Option<Extent>| wanted.zip(extent).is_some_and(|(wanted, it)| it.holds(wanted));
    if filled.is_some() && nearest().any(|write| holds_wanted(address::of(amd, write))) {
        return false;
    }
    let is_pending = |write| {
        let is_yet_to_start = (now..read).contains(&write) && amd.writes(write, LDS_COPIES);
        is_yet_to_start || in_flight.iter().any(|it| it.producer == write && it.regs == LDS_COPIES)
    };
    // A copy to a moving address, in a loop that waits for it, has completed on earlier trips.
    let counter = Queue::from_repr(copy.queue).map(|queue| queue.counter(amd.chip_at(read).family()));
    let waits_for_it = |at| counter.is_some_and(|counter| amd.waits_on(at, counter));
    let own_loop = around.filter(|around| around.contains(&copy.producer));
    match own_loop.map(|around| around.take(REACH).any(waits_for_it)) {
        Some(false) => true,
        Some(true) if filled.is_none() => false,
        _ => nearest().all(is_pending),
    }
}

fn writes(amd: &Amd, at: InstrId) -> Instrs {
    let may_fill = |&at: &InstrId| {
        amd.program[at].flags.contains(Flags::WRITES_MEMORY)
            && (amd.writes(at, LDS_COPIES) || amd.decoded(at).is_some_and(|it| it.encoding() == Encoding::Ds))
    };
    amd.memory.lds.writes.get(amd, at, |kernel| kernel.instrs.clone().filter(may_fill).collect())
}
