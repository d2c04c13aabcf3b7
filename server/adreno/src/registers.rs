//! The register files, laid out in units of half a register.

use gpuasm_analysis::Regs;
use gpuasm_syntax::small_number;

use crate::chip::Model;

/// `r0` to `r47`. From a6xx on, `hr0` to `hr47` are the lower half of these.
pub(crate) const GENERAL: Regs = Regs::new(0, 2 * FIRST_SHARED);
/// `r48` and up, which all fibers of a wave share.
pub(crate) const SHARED: Regs = Regs { start: GENERAL.end, end: 2 * FIRST_SPECIAL };
/// Before a6xx the half registers are a file of their own.
const SEPARATE_HALVES: Regs = Regs::new(512, FIRST_SPECIAL);
pub(crate) const A0: Regs = Regs::new(768, 1);
pub(crate) const A1: Regs = Regs::new(769, 1);
pub(crate) const PREDICATES: Regs = Regs::new(772, 4);
pub(crate) const P0_X: Regs = Regs::new(PREDICATES.start, 1);
/// The storage that varying fetches read and `(ei)` frees.
pub(crate) const VARYINGS: Regs = Regs::new(780, 1);
/// One unit a component.
pub(crate) const CONSTANTS: Regs = Regs { start: 1024, end: Regs::LIMIT };
/// Every register that may hold one of the shader's outputs.
pub(crate) const OUTPUTS: Regs = Regs { start: 0, end: SEPARATE_HALVES.end };

const FIRST_SHARED: u16 = 4 * 48;
const FIRST_SPECIAL: u16 = 4 * 61;
const NOWHERE: u16 = 4 * 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum File {
    Full,
    Half,
    Constant,
    Address,
    Predicate,
    /// `up0`: the predicates, as the scalar ALU writes them.
    UniformPredicate,
    /// `r63.x`, and the render targets of `alias.rt`.
    Nowhere,
}

/// One component, as the text names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Register {
    pub file: File,
    /// Four times its number, plus its component.
    pub index: u16,
}

impl Register {
    /// `None` if it is not a register, or lies outside its file.
    #[inline(always)]
    pub fn parse(text: &str) -> Option<Self> {
        let (file, rest) = match text.as_bytes() {
            [b'r', b't', rest @ ..] => (File::Nowhere, rest),
            [b'r', rest @ ..] => (File::Full, rest),
            [b'h', b'r', rest @ ..] => (File::Half, rest),
            [b'c', rest @ ..] | [b'h', b'c', rest @ ..] => (File::Constant, rest),
            [b'a', number @ (b'0' | b'1'), b'.', b'x'] => {
                return Some(Self { file: File::Address, index: (number - b'0').into() });
            }
            [b'p', rest @ ..] => (File::Predicate, rest),
            [b'u', b'p', rest @ ..] => (File::UniformPredicate, rest),
            _ => return None,
        };
        let [digits @ .., b'.', letter] = rest else { return None };
        let is_long = || digits.len() <= 4 && digits.iter().all(u8::is_ascii_digit);
        let long = || str::from_utf8(digits).ok().filter(|_| is_long())?.parse().ok();
        let index = 4 * small_number(digits).or_else(long)? + component(*letter)?;
        let (file, index) = match (file, index) {
            (File::Full | File::Half, 244..246) => (File::Address, index - 244),
            (File::Full | File::Half, 248..NOWHERE) => (File::Predicate, index - 248),
            (File::Full | File::Half, NOWHERE..256) => (File::Nowhere, 0),
            other => other,
        };
        Some(Self { file, index }).filter(|_| index < file.len())
    }

    pub fn plus(self, components: u8) -> Self {
        Self { index: self.index + u16::from(components), ..self }
    }

    pub fn is_general(self) -> bool {
        matches!(self.file, File::Full | File::Half) && self.index < FIRST_SHARED
    }

    pub fn is_shared(self) -> bool {
        matches!(self.file, File::Full | File::Half) && self.index >= FIRST_SHARED
    }

    /// The units of a general register or a constant, and of the rest of its kind.
    #[inline]
    pub fn and_later_ones(self, model: &Model) -> Regs {
        self.units(model, if self.file == File::Constant { u16::MAX } else { FIRST_SHARED - self.index })
    }

    /// The units of this many components from here, as far as its file reaches.
    #[inline]
    pub fn units(self, model: &Model, components: u16) -> Regs {
        let (index, count) = (self.index, components.min(self.file.len().saturating_sub(self.index)));
        match self.file {
            _ if count == 0 => Regs::NONE,
            File::Full => Regs::new(2 * index, 2 * count),
            File::Half if !model.merged_registers() => Regs::new(SEPARATE_HALVES.start + index, count),
            File::Half if index >= FIRST_SHARED => Regs::new(SHARED.start + index - FIRST_SHARED, count),
            File::Half => Regs::new(index, count),
            File::Constant => Regs::new(CONSTANTS.start + index, count),
            File::Address => Regs::new(A0.start + index, 1),
            File::Predicate | File::UniformPredicate => Regs::new(PREDICATES.start + index, count),
            File::Nowhere => Regs::NONE,
        }
    }
}

impl File {
    fn len(self) -> u16 {
        match self {
            Self::Full | Self::Half => FIRST_SPECIAL,
            Self::Constant => CONSTANTS.len(),
            Self::Address => 2,
            Self::Predicate | Self::UniformPredicate => PREDICATES.len(),
            Self::Nowhere => 32,
        }
    }
}

pub(crate) fn component(letter: u8) -> Option<u16> {
    matches!(letter, b'w'..=b'z').then(|| u16::from(letter.wrapping_sub(b'x') & 3))
}

pub(crate) fn is_shared(regs: Regs) -> bool {
    regs.overlaps(SHARED) || regs.overlaps(Regs { start: SEPARATE_HALVES.start + FIRST_SHARED, ..SEPARATE_HALVES })
}

/// Whether each fiber has its own copy.
pub(crate) fn is_per_fiber(regs: Regs) -> bool {
    regs.start < VARYINGS.start && !is_shared(regs)
}

/// `r1.x`, or `r1.x..r1.w`. With `half`, units that make up whole full registers are named as half ones all the same.
pub(crate) fn name(regs: Regs, half: bool) -> String {
    let Regs { start, end } = regs;
    let has_half_name =
        end <= FIRST_SHARED || (start >= SHARED.start && end - SHARED.start <= FIRST_SPECIAL - FIRST_SHARED);
    let (prefix, first, last) = match start {
        _ if regs == CONSTANTS => return "a constant".into(),
        _ if regs == OUTPUTS => return "the outputs".into(),
        _ if regs == VARYINGS => return "the varying storage".into(),
        _ if regs == A0 => return "a0.x".into(),
        _ if regs == A1 => return "a1.x".into(),
        _ if start >= CONSTANTS.start => ("c", start - CONSTANTS.start, end - 1 - CONSTANTS.start),
        _ if start >= PREDICATES.start => ("p", start - PREDICATES.start, end - 1 - PREDICATES.start),
        _ if start >= SEPARATE_HALVES.start => ("hr", start - SEPARATE_HALVES.start, end - 1 - SEPARATE_HALVES.start),
        _ if has_half_name && (half || (start | end) & 1 == 1) => {
            let skipped = if start >= SHARED.start { FIRST_SHARED } else { 0 };
            ("hr", start - skipped, end.saturating_sub(1 + skipped))
        }
        _ => ("r", start / 2, end.saturating_sub(1) / 2),
    };
    let one = |index: u16| format!("{prefix}{}.{}", index / 4, ["x", "y", "z", "w"][usize::from(index % 4)]);
    if last <= first { one(first) } else { format!("{}..{}", one(first), one(last)) }
}
