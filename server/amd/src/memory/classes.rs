//! Storage classes, and what is in flight in each.

use gpuasm_analysis::counters::Pending;
use gpuasm_analysis::{InstrId, Wait};
use gpuasm_isa::{Check, Machine};

use super::{lds, on_its_line};
use crate::chip::Family;
use crate::counters::Queue;
use crate::machine::Amd;
use crate::table::{Encoding, Op};

/// A hover names this many lines for each class.
const MAX_LINES: usize = 6;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Classes: u8 {
        const LDS = 1;
        /// Buffers too.
        const GLOBAL = 1 << 1;
        const IMAGE = 1 << 2;
        const SCRATCH = 1 << 3;
        const GDS = 1 << 4;
    }
}

const NAMES: [(Classes, &str); 5] = [
    (Classes::LDS, "LDS"),
    (Classes::GLOBAL, "global and buffer"),
    (Classes::IMAGE, "image"),
    (Classes::SCRATCH, "scratch"),
    (Classes::GDS, "GDS"),
];

/// The classes that an operation may touch.
pub fn of(amd: &Amd, pending: &Pending) -> Classes {
    let Some((queue, instr)) = Queue::from_repr(pending.queue).zip(amd.decoded(pending.producer)) else {
        return Classes::empty();
    };
    match (queue, instr.encoding()) {
        (Queue::VectorTranslation | Queue::ScalarTranslation | Queue::GdsSources | Queue::Invalidate, _) => {
            Classes::empty()
        }
        (Queue::FlatLds, _) if instr.chip().family() == Family::Gfx8 => Classes::empty(),
        (Queue::LdsRead | Queue::LdsWrite | Queue::FlatLds, _) => Classes::LDS,
        (Queue::LdsDma | Queue::AsyncLoad | Queue::AsyncStore | Queue::Tensor, _) => Classes::LDS | Classes::GLOBAL,
        (Queue::Gds, _) => Classes::GDS,
        (Queue::ScalarStore, _) => Classes::GLOBAL,
        (_, Encoding::Image) => Classes::IMAGE,
        (_, Encoding::Scratch) => Classes::SCRATCH,
        (_, encoding) if encoding.is_vmem() => Classes::GLOBAL,
        _ => Classes::empty(),
    }
}

pub fn barrier_hover(amd: &Amd, check: &Check, at: InstrId) -> Option<String> {
    if !lds::is_barrier(amd, at) && amd.op(at) != Some(Op::S_BARRIER_WAIT) {
        return None;
    }
    let in_flight = check.in_flight_before(at);
    let row = |&(class, name): &(Classes, &str)| {
        let mut own: Vec<&Pending> = in_flight.iter().filter(|pending| of(amd, pending).contains(class)).collect();
        let waits = Wait::strongest(own.iter().filter_map(|pending| pending.cover.options().next()));
        own.sort_by_key(|pending| std::cmp::Reverse(pending.producer));
        own.dedup_by_key(|pending| pending.producer);

        let mut accesses: Vec<String> = own.iter().take(MAX_LINES).map(|it| on_its_line(amd, it)).collect();
        accesses.extend((own.len() > MAX_LINES).then(|| "and earlier ones".into()));
        let waits: Vec<String> = waits.into_iter().map(|wait| format!("`{}`", amd.wait_name(at, wait))).collect();
        (!own.is_empty()).then(|| format!("\n| {name} | {} | {} |", accesses.join(", "), waits.join(" ")))
    };
    let rows: String = NAMES.iter().filter_map(row).collect();
    Some(match rows.is_empty() {
        true => "No memory access is in flight at this barrier.".into(),
        false => {
            format!("The barrier does not wait for these:\n\n| Storage | In flight | Covered by |\n|---|---|---|{rows}")
        }
    })
}
