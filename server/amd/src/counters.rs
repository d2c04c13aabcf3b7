//! The wait counters of each chip, and the kinds of operation that raise them.

use std::sync::OnceLock;

use gpuasm_analysis::Wait;
use gpuasm_analysis::counters::{self as engine, Counters};
use strum::VariantArray;

use crate::chip::{Chip, Family};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::FromRepr, VariantArray)]
#[repr(u8)]
pub enum Counter {
    /// vmcnt, or loadcnt.
    Load,
    Export,
    /// lgkmcnt, or dscnt.
    Ds,
    /// vscnt, or storecnt.
    Store,
    Sample,
    Bvh,
    Km,
    X,
    Async,
    Tensor,
}

impl Counter {
    pub fn of(wait: Wait) -> Self {
        Self::from_repr(wait.counter).unwrap_or(Self::Load)
    }

    pub fn name(self, family: Family) -> &'static str {
        match self {
            Self::Load if family < Family::Gfx1200 => "vmcnt",
            Self::Ds if family < Family::Gfx1200 => "lgkmcnt",
            Self::Store if family < Family::Gfx1200 => "vscnt",
            Self::Load => "loadcnt",
            Self::Export => "expcnt",
            Self::Ds => "dscnt",
            Self::Store => "storecnt",
            Self::Sample => "samplecnt",
            Self::Bvh => "bvhcnt",
            Self::Km => "kmcnt",
            Self::X => "xcnt",
            Self::Async => "asynccnt",
            Self::Tensor => "tensorcnt",
        }
    }

    /// Its largest value. A wait for that count waits for nothing.
    #[inline]
    pub fn limit(self, family: Family) -> u8 {
        match self {
            Self::Load if family == Family::Gfx8 => 15,
            Self::Ds if family < Family::Gfx1010 => 15,
            Self::Export | Self::Bvh => 7,
            Self::Km => 31,
            _ => 63,
        }
    }

    /// The counter that does this one's work on a chip from before it was split off.
    #[inline]
    pub fn on(self, family: Family) -> Self {
        match self {
            Self::Store if family < Family::Gfx1010 => Self::Load,
            Self::Sample | Self::Bvh if family < Family::Gfx1200 => Self::Load,
            Self::Km if family < Family::Gfx1200 => Self::Ds,
            _ => self,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr, VariantArray)]
#[repr(u8)]
pub enum Queue {
    /// Returning atomics too.
    Load,
    Sample,
    /// A sample that gfx1150 to gfx1152 may turn into a plain load.
    PointSample,
    /// A multisample load before gfx12, which LLVM takes for a sample and ACO for a plain load.
    MsaaLoad,
    Bvh,
    /// Atomics without a result too.
    Store,
    ImageStore,
    ScratchStore,
    Invalidate,
    WriteBack,
    LdsDma,
    /// A flat access counts twice: as one of these two, and as `FlatLds`.
    FlatLoad,
    FlatStore,
    FlatLds,
    LdsRead,
    LdsWrite,
    Gds,
    GdsSources,
    ScalarLoad,
    ScalarStore,
    Message,
    BarrierResult,
    ColourExport,
    PositionExport,
    ParameterExport,
    ParameterLoad,
    VectorTranslation,
    ScalarTranslation,
    AsyncLoad,
    AsyncStore,
    Tensor,
}

impl Queue {
    #[inline]
    pub fn counter(self, family: Family) -> Counter {
        let counter = match self {
            Self::Load | Self::Invalidate | Self::LdsDma | Self::FlatLoad => Counter::Load,
            Self::Sample | Self::PointSample | Self::MsaaLoad => Counter::Sample,
            Self::Bvh => Counter::Bvh,
            Self::Store | Self::ImageStore | Self::ScratchStore | Self::WriteBack | Self::FlatStore => Counter::Store,
            Self::FlatLds | Self::LdsRead | Self::LdsWrite | Self::Gds => Counter::Ds,
            Self::ScalarLoad | Self::ScalarStore | Self::Message | Self::BarrierResult => Counter::Km,
            Self::GdsSources | Self::ParameterLoad => Counter::Export,
            Self::ColourExport | Self::PositionExport | Self::ParameterExport => Counter::Export,
            Self::VectorTranslation | Self::ScalarTranslation => Counter::X,
            Self::AsyncLoad | Self::AsyncStore => Counter::Async,
            Self::Tensor => Counter::Tensor,
        };
        counter.on(family)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Load | Self::MsaaLoad => "load",
            Self::Sample | Self::PointSample => "sample",
            Self::Bvh => "ray query",
            Self::Store => "store",
            Self::ImageStore => "image store",
            Self::ScratchStore => "scratch store",
            Self::Invalidate => "cache invalidation",
            Self::WriteBack => "cache write-back",
            Self::LdsDma => "LDS DMA",
            Self::FlatLoad => "flat load",
            Self::FlatStore => "flat store",
            Self::FlatLds => "flat access",
            Self::LdsRead => "LDS read",
            Self::LdsWrite => "LDS write",
            Self::Gds | Self::GdsSources => "GDS access",
            Self::ScalarLoad => "scalar load",
            Self::ScalarStore => "scalar store",
            Self::Message => "message",
            Self::BarrierResult => "barrier signal",
            Self::ColourExport | Self::PositionExport | Self::ParameterExport => "export",
            Self::ParameterLoad => "parameter load",
            Self::VectorTranslation | Self::ScalarTranslation => "replayable access",
            Self::AsyncLoad | Self::AsyncStore => "asynchronous copy",
            Self::Tensor => "tensor copy",
        }
    }

    /// Operations of one stream finish in the order in which they were issued. Those of none finish in any order.
    fn stream(self, family: Family) -> Option<(Counter, Self)> {
        let counter = self.counter(family);
        let leader = match self {
            Self::ScalarLoad | Self::ScalarStore | Self::ScalarTranslation => return None,
            // The side of a flat access that turns out to have nothing to do reports early.
            Self::FlatLoad | Self::FlatStore | Self::FlatLds if family < Family::Gfx1010 => return None,
            Self::FlatLds | Self::LdsWrite => Self::LdsRead,
            _ if matches!(counter, Counter::Load | Counter::Store | Counter::Sample) => Self::Load,
            _ => self,
        };
        Some((counter, leader))
    }

    fn follows(self, older: Self, family: Family) -> bool {
        self.stream(family).is_some_and(|stream| older.stream(family) == Some(stream))
            || (self, older) == (Self::Invalidate, Self::VectorTranslation)
    }

    /// Whether its result is written after that of an `older` one still in flight.
    fn overwrites(self, older: Self, family: Family) -> bool {
        match (self, older) {
            (Self::LdsRead | Self::LdsWrite, Self::LdsRead | Self::LdsWrite) => true,
            (Self::Load | Self::Sample | Self::Bvh | Self::MsaaLoad, _) if family >= Family::Gfx1200 => false,
            (Self::MsaaLoad, Self::Load | Self::Sample) | (Self::Load | Self::Sample, Self::MsaaLoad) => true,
            // The memory side of a flat load is a load like any other. Its LDS side still has to be waited for.
            (Self::Load | Self::Sample | Self::Bvh | Self::MsaaLoad, Self::FlatLoad) => true,
            (Self::PointSample | Self::FlatLoad | Self::FlatLds | Self::ScalarLoad, _) => false,
            // These write only pseudo-registers.
            (Self::AsyncLoad | Self::Tensor, Self::AsyncLoad | Self::Tensor) => true,
            _ => self == older,
        }
    }
}

pub fn of(chip: Chip) -> &'static Counters {
    static BY_FAMILY: [OnceLock<Counters>; Family::Gfx1250 as usize + 1] = [const { OnceLock::new() }; _];
    let family = chip.family();
    BY_FAMILY[family as usize].get_or_init(|| {
        let counter = |counter: &Counter| engine::Counter {
            name: counter.name(family),
            capacity: Some(counter.limit(family)),
            counted: true,
        };
        let those = |holds: &dyn Fn(Queue) -> bool| {
            Queue::VARIANTS.iter().filter(|queue| holds(**queue)).fold(0, |bits, queue| bits | 1 << *queue as u8)
        };
        let queue = |&queue: &Queue| engine::Queue {
            noun: queue.noun(),
            follows: those(&|older| queue.follows(older, family)),
            overwrites_results: those(&|older| queue.overwrites(older, family)),
            // Addresses are translated in order, and a result comes after its own translation.
            overwrites_sources: those(&|older| {
                older == Queue::VectorTranslation && queue.counter(family) == Counter::Load
            }),
            remembered: 8,
        };
        Counters {
            counters: Counter::VARIANTS.iter().map(counter).collect(),
            queues: Queue::VARIANTS.iter().map(queue).collect(),
        }
    })
}
