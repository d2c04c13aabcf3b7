//! The figures that a kernel and a loop both have.

use std::cmp::Reverse;

use gpuasm_analysis::timing::{Shares, Tally};
use gpuasm_ide::estimate::{self, headline};
use serde::{Serialize, Serializer};

/// Numbers by name. It serialises as an object, in this order.
pub struct Named<T>(pub Vec<(&'static str, T)>);

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

fn largest_first(shares: &Shares) -> Named<u64> {
    let mut shares: Vec<_> = shares.iter().filter(|(_, cycles)| *cycles > 0).collect();
    shares.sort_by_key(|&(name, cycles)| (Reverse(cycles), name));
    Named(shares)
}

#[derive(Serialize)]
pub struct Figures {
    pub cycles: u64,
    pub stall_cycles: u64,
    pub stalls: Named<u64>,
    pub busy: Named<u64>,
    /// The most that are live at once.
    pub live: Registers,
    #[serde(skip)]
    pub headline: String,
}

impl Figures {
    /// `per` follows the cycles in the headline.
    pub fn new(tally: &Tally, per: &str, live: &estimate::Registers) -> Self {
        Self {
            cycles: tally.cycles,
            stall_cycles: tally.stall_cycles(),
            stalls: largest_first(&tally.stalls),
            busy: largest_first(&tally.busy),
            live: live.into(),
            headline: headline(tally, per, live),
        }
    }
}

#[derive(Serialize)]
pub struct Registers {
    registers: Named<u32>,
    occupancy: Option<Occupancy>,
    #[serde(skip)]
    pub summary: String,
}

#[derive(Serialize)]
struct Occupancy {
    waves: u32,
    max_waves: u32,
    unit: &'static str,
}

impl From<&estimate::Registers> for Registers {
    fn from(from: &estimate::Registers) -> Self {
        let allowance = from.allowance().map(|waves| format!(" · {waves}")).unwrap_or_default();
        Self {
            registers: Named(from.counts.clone()),
            occupancy: from.occupancy.map(|it| Occupancy { waves: it.waves, max_waves: it.max_waves, unit: it.unit }),
            summary: from.listed() + &allowance,
        }
    }
}
