//! The kinds of variable-latency operation, and which of them finish in order.
//!
//! NVIDIA documents none of this. Each order is one that ptxas relies on in NVIDIA's own libraries.

use std::sync::LazyLock;

use gpuasm_analysis::counters::{self, Counter, Counters};
use gpuasm_analysis::{Event, Instr, Sync, Wait};
use smallvec::SmallVec;
use strum::{EnumCount, VariantArray};

use crate::chip::{Sm, VOLTA};
use crate::control::{Control, mask_of, scoreboards_in};

/// `gsb0`, which counts groups of warpgroup matrix operations.
pub const GROUP_COUNTER: u8 = 6;
/// It has no capacity, so whatever raises it has waited for the operations that it follows.
const IMPLICIT_COUNTER: u8 = 7;

/// An instruction's first event holds its results and its second its sources.
pub const HOLDS_RESULT: u8 = 1;
pub const HOLDS_SOURCE: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount, strum::VariantArray, strum::FromRepr)]
#[repr(u8)]
pub enum Queue {
    Shared,
    Global,
    /// Generic addresses, and atomics.
    Memory,
    Constant,
    Texture,
    Math,
    Fp64,
    Convert64,
    Half,
    Matrix,
    Warpgroup,
    ToUniform,
    /// `REDUX`, and `R2UR` before sm_90.
    Reduction,
    Special,
    TensorMemory,
    MemoryBarrier,
    CopyGroup,
    Bulk,
    /// `BAR` up to sm_75, which lets earlier memory instructions read their sources first.
    Barrier,
    Other,
    /// A half-typed instruction, which is given the benefit of the doubt.
    Unknown,
}

impl Queue {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Shared => "shared-memory operation",
            Self::Global => "global or local access",
            Self::Memory => "memory operation",
            Self::Constant => "constant load",
            Self::Texture => "texture operation",
            Self::Math => "special-function operation",
            Self::Fp64 => "fp64 operation",
            Self::Convert64 => "64-bit conversion",
            Self::Half => "fp16 operation",
            Self::Matrix => "matrix operation",
            Self::Warpgroup => "warpgroup matrix operation",
            Self::ToUniform | Self::Special => "special-register read",
            Self::Reduction => "move to a uniform register",
            Self::TensorMemory => "tensor-memory access",
            Self::MemoryBarrier => "mbarrier operation",
            Self::CopyGroup => "group of copies",
            Self::Bulk => "bulk operation",
            Self::Barrier | Self::Other | Self::Unknown => "operation",
        }
    }

    pub fn finishes_in_order(self, sm: Sm) -> bool {
        match self {
            Self::Global | Self::Memory | Self::Texture if sm < VOLTA => true,
            Self::Global | Self::Memory | Self::Constant | Self::Special | Self::Bulk | Self::MemoryBarrier => false,
            Self::Barrier | Self::Other | Self::Unknown => false,
            _ => true,
        }
    }

    /// Whether the two deliver their results in the order of issue.
    pub fn finishes_with(self, other: Self, sm: Sm) -> bool {
        (self == other && self.finishes_in_order(sm)) || self.shares_cache_with(other, sm)
    }

    /// Before sm_70, memory accesses and textures go through one cache, which answers in order.
    fn shares_cache_with(self, other: Self, sm: Sm) -> bool {
        sm < VOLTA && [self, other].iter().all(|it| matches!(it, Self::Global | Self::Memory | Self::Texture))
    }

    /// Queues with the same answer read their sources in order.
    fn source_path(self) -> Option<Self> {
        match self {
            Self::Shared | Self::Global | Self::Memory | Self::Barrier => Some(Self::Memory),
            Self::Bulk | Self::CopyGroup => Some(Self::Bulk),
            Self::Constant | Self::Special | Self::Other | Self::Unknown => None,
            _ => Some(self),
        }
    }

    /// Whether the two read their sources in the order of issue.
    pub fn reads_with(self, other: Self, sm: Sm) -> bool {
        (self.source_path().is_some() && self.source_path() == other.source_path()) || self.shares_cache_with(other, sm)
    }

    /// The queue of an event or of a pending operation.
    pub fn of_index(index: u8) -> Self {
        Self::VARIANTS[usize::from(index) % Self::COUNT]
    }

    /// The queue that an instruction joins, if its latency is variable.
    #[inline]
    pub fn of(instr: &Instr) -> Option<Self> {
        Self::from_repr((instr.class as u8).wrapping_sub(1))
    }

    pub fn pack(queue: Option<Self>) -> u32 {
        queue.map_or(0, |queue| queue as u32 + 1)
    }

    fn sources(self) -> u8 {
        (self as usize + Self::COUNT) as u8
    }
}

pub type Syncs = SmallVec<[Sync; 12]>;

/// Adds the waits and events that a control field stands for.
#[inline]
pub fn push_syncs(syncs: &mut Syncs, control: Control, queue: Option<Queue>, closes_group: bool) {
    if control.waits != 0 {
        syncs.extend(scoreboards_in(control.waits).map(|counter| Sync::Wait(Wait { counter, count: 0 })));
    }
    let event = |queue, counters: u8, preferred: Option<u8>| {
        Sync::Event(Event { queue, counters: counters.into(), preferred: preferred.unwrap_or(0) })
    };
    let group = closes_group.then_some(GROUP_COUNTER);
    let (write, read) = (group.or(control.write_barrier), control.read_barrier);
    match queue {
        Some(Queue::Barrier) => syncs.push(Sync::Event(Event::on(Queue::Barrier.sources(), IMPLICIT_COUNTER))),
        Some(queue) => syncs.extend([
            event(queue as u8, mask_of(write), write),
            event(queue.sources(), mask_of(write) | mask_of(read), read.or(write)),
        ]),
        None => {}
    }
}

pub fn counters(sm: Sm) -> &'static Counters {
    static BY_ERA: LazyLock<[Counters; 2]> = LazyLock::new(|| [build(50), build(VOLTA)]);
    &BY_ERA[usize::from(sm >= VOLTA)]
}

fn build(sm: Sm) -> Counters {
    let scoreboard = |name| Counter { name, capacity: None, counted: false };
    let mut counters = ["SB0", "SB1", "SB2", "SB3", "SB4", "SB5"].map(scoreboard).to_vec();
    counters.push(Counter { name: "gsb0", capacity: None, counted: true });
    counters.push(Counter { name: "barrier", capacity: Some(0), counted: false });

    let others = |picks: &dyn Fn(Queue) -> bool| {
        Queue::VARIANTS.iter().filter(|&&other| picks(other)).fold(0u64, |mask, &other| mask | 1 << other as u8)
    };
    let same_results = |queue: Queue| others(&|other| other.finishes_with(queue, sm));
    let same_sources = |queue: Queue| others(&|other| other.reads_with(queue, sm)) << Queue::COUNT;
    let describe = |queue: Queue, follows| counters::Queue {
        noun: queue.noun(),
        follows: if queue == Queue::Unknown { u64::MAX } else { follows },
        overwrites_results: same_results(queue),
        overwrites_sources: same_sources(queue),
        remembered: if matches!(queue, Queue::CopyGroup | Queue::Warpgroup) { 8 } else { 1 },
    };
    let results = Queue::VARIANTS.iter().map(|&queue| describe(queue, same_results(queue)));
    let sources = Queue::VARIANTS.iter().map(|&queue| describe(queue, same_sources(queue)));
    Counters { counters, queues: results.chain(sources).collect() }
}
