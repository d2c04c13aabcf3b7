//! Where each register lies in the engines' flat space, and what it is called.
//!
//! A vector register is two units, since 16-bit instructions use its halves apart. A scalar register is one.

use gpuasm_analysis::Regs;

use crate::chip::{Chip, Family};

pub const VGPRS: Regs = Regs::new(0, 2 * 1024);
pub const AGPRS: Regs = Regs::new(VGPRS.end, 2 * 256);
/// VGPRs and AGPRs.
pub const VECTOR: Regs = Regs { start: VGPRS.start, end: AGPRS.end };

pub const SGPRS: Regs = Regs::new(VECTOR.end, 106);
pub const VCC: Regs = Regs::new(SGPRS.end, 2);
pub const TTMPS: Regs = Regs::new(VCC.end, 16);
pub const M0: Regs = Regs::new(TTMPS.end, 1);
pub const EXEC: Regs = Regs::new(M0.end + 1, 2);
const FLAT_SCRATCH: Regs = Regs::new(EXEC.end, 2);
const XNACK_MASK: Regs = Regs::new(FLAT_SCRATCH.end, 2);
const TBA: Regs = Regs::new(XNACK_MASK.end, 2);
const TMA: Regs = Regs::new(TBA.end, 2);
/// Every register that a scalar operand can name.
pub const SCALAR: Regs = Regs { start: SGPRS.start, end: TMA.end };
pub const SCC: Regs = Regs::new(SCALAR.end, 1);

// Pseudo-registers. Operations on memory "write" one, and instructions that need them finished "read" it.
pub const LDS_WRITES: Regs = Regs::new(SCC.end, 1);
pub const LDS_COPIES: Regs = Regs::new(LDS_WRITES.end, 1);
pub const SCALAR_STORES: Regs = Regs::new(LDS_COPIES.end, 1);
pub const SCRATCH_STORES: Regs = Regs::new(SCALAR_STORES.end, 1);
/// Accesses that a page fault would replay "read" this one, and atomics "write" it.
pub const REPLAYS: Regs = Regs::new(SCRATCH_STORES.end, 1);
pub const PSEUDO: Regs = Regs { start: LDS_WRITES.start, end: REPLAYS.end };

const PAIRS: [(&str, Regs); 6] = [
    ("vcc", VCC),
    ("exec", EXEC),
    ("flat_scratch", FLAT_SCRATCH),
    ("xnack_mask", XNACK_MASK),
    ("tba", TBA),
    ("tma", TMA),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum File {
    Vgpr,
    Agpr,
    Sgpr,
    Ttmp,
}

impl File {
    pub fn prefix(self) -> &'static str {
        ["v", "a", "s", "ttmp"][self as usize]
    }

    /// How many registers an operand can name.
    #[inline]
    pub fn addressable(self) -> u16 {
        [256, 256, SGPRS.len(), TTMPS.len()][self as usize]
    }

    #[inline]
    pub fn regs(self, first: u16, count: u16) -> Regs {
        Regs::new(self.all().start + first * self.units(), count * self.units())
    }

    #[inline]
    fn all(self) -> Regs {
        [VGPRS, AGPRS, SGPRS, TTMPS][self as usize]
    }

    #[inline]
    fn units(self) -> u16 {
        if matches!(self, Self::Vgpr | Self::Agpr) { 2 } else { 1 }
    }
}

/// A register with a name of its own. Those that hold nothing to wait for, such as `null`, are empty.
pub fn named(name: &str) -> Option<Regs> {
    match name {
        "m0" => Some(M0),
        "scc" | "src_scc" => Some(SCC),
        "vccz" | "src_vccz" => Some(low(VCC)),
        "execz" | "src_execz" => Some(low(EXEC)),
        "null" => Some(Regs::NONE),
        _ => PAIRS.iter().find_map(|&(pair, regs)| match name.strip_prefix(pair)? {
            "" => Some(regs),
            "_lo" => Some(low(regs)),
            "_hi" => Some(high(regs)),
            _ => None,
        }),
    }
}

/// The first unit: a pair's low register, or a vector register's low half.
#[inline]
pub const fn low(regs: Regs) -> Regs {
    Regs::new(regs.start, 1)
}

#[inline]
pub const fn high(regs: Regs) -> Regs {
    Regs::new(regs.start + 1, 1)
}

/// As much of VCC or EXEC as the wave has lanes.
#[inline]
pub fn lane_mask(pair: Regs, chip: Chip) -> Regs {
    if chip.is_wave64() { pair } else { low(pair) }
}

#[inline]
pub fn is_vector(regs: Regs) -> bool {
    regs.start < VECTOR.end
}

/// Widens halves to whole registers.
#[inline]
pub fn whole(regs: Regs) -> Regs {
    if is_vector(regs) { Regs { start: regs.start & !1, end: regs.end.next_multiple_of(2) } } else { regs }
}

#[inline]
pub fn dwords(regs: Regs) -> u16 {
    if is_vector(regs) { whole(regs).len() / 2 } else { regs.len() }
}

pub fn name(regs: Regs, chip: Chip) -> String {
    if let Some(file) = [File::Vgpr, File::Agpr, File::Sgpr, File::Ttmp].into_iter().find(|f| f.all().contains(regs)) {
        let number = |unit: u16| unit.saturating_sub(file.all().start) / file.units();
        let (prefix, first, last) = (file.prefix(), number(regs.start), number(regs.end.saturating_sub(1)));
        let is_half = regs.len() < file.units() && chip.family() >= Family::Gfx1100;
        return match (first == last, is_half) {
            (true, true) => format!("{prefix}{first}.{}", if regs.start.is_multiple_of(2) { 'l' } else { 'h' }),
            (true, false) => format!("{prefix}{first}"),
            (false, _) => format!("{prefix}[{first}:{last}]"),
        };
    }
    match PAIRS.iter().find(|(_, pair)| pair.overlaps(regs)) {
        Some(&(name, pair)) if regs == low(pair) => format!("{name}_lo"),
        Some(&(name, pair)) if regs == high(pair) => format!("{name}_hi"),
        Some(&(name, _)) => name.into(),
        None if regs == M0 => "m0".into(),
        None if regs == SCC => "scc".into(),
        None if regs == LDS_WRITES || regs == LDS_COPIES => "LDS".into(),
        None if regs == SCRATCH_STORES => "scratch".into(),
        None => "memory".into(),
    }
}
