//! The register files, laid out in one space.

use gpuasm_analysis::Regs;
use gpuasm_syntax::small_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum File {
    General,
    Uniform,
    Predicate,
    UniformPredicate,
    /// `CC`, before sm_70.
    Carry,
}

pub const FILES: usize = 5;
/// Pseudo-registers for the cycles that pass before a scoreboard can be waited on.
pub const SCOREBOARDS: u16 = 536;
/// maxas picks the register of a name declared with `~`, so each such name counts as a register of its own.
pub const FIRST_VIRTUAL: u16 = 1024;

impl File {
    /// The registers that hold a value: all but `RZ`, `PT` and the like.
    #[inline]
    pub const fn regs(self) -> Regs {
        match self {
            Self::General => Regs::new(0, 255),
            Self::Uniform => Regs::new(256, 255),
            Self::Predicate => Regs::new(512, 7),
            Self::UniformPredicate => Regs::new(520, 7),
            Self::Carry => Regs::new(528, 1),
        }
    }

    #[inline]
    pub fn of(unit: u16) -> Self {
        match unit {
            256..512 => Self::Uniform,
            512..520 => Self::Predicate,
            520..528 => Self::UniformPredicate,
            528 => Self::Carry,
            _ => Self::General,
        }
    }

    pub fn is_predicate(self) -> bool {
        matches!(self, Self::Predicate | Self::UniformPredicate)
    }

    pub fn is_uniform(self) -> bool {
        matches!(self, Self::Uniform | Self::UniformPredicate)
    }

    fn prefix(self) -> &'static str {
        ["R", "UR", "P", "UP", "CC"][self as usize]
    }
}

/// A register as an operand names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub file: File,
    /// `None` for `RZ`, `PT` and the like.
    pub unit: Option<u16>,
}

impl Register {
    pub const CARRY: Self = Self { file: File::Carry, unit: Some(File::Carry.regs().start) };

    /// The number after a file's last register is another name for its constant one.
    #[inline]
    pub fn numbered(file: File, number: u16) -> Option<Self> {
        let regs = file.regs();
        (number <= regs.len()).then(|| Self { file, unit: (number < regs.len()).then_some(regs.start + number) })
    }

    /// `R12`, `URZ`, `P0`, or NAK's `r12`, `rZ`, `pT`.
    #[inline(always)]
    pub fn parse(text: &str) -> Option<Self> {
        if let [b'R', digits @ ..] = text.as_bytes()
            && let Some(number) = small_number(digits)
        {
            return Self::numbered(File::General, number);
        }
        let (file, rest) = match text.as_bytes() {
            [b'R' | b'r', ..] => (File::General, &text[1..]),
            [b'P' | b'p', ..] => (File::Predicate, &text[1..]),
            [b'U' | b'u', b'R' | b'r', ..] => (File::Uniform, &text[2..]),
            [b'U' | b'u', b'P' | b'p', ..] => (File::UniformPredicate, &text[2..]),
            _ => return None,
        };
        match (rest, file.is_predicate()) {
            ("Z", false) | ("T" | "F", true) => Some(Self { file, unit: None }),
            _ => Self::numbered(file, rest.parse().ok()?),
        }
    }

    /// This one and those after it, as far as its file goes.
    #[inline]
    pub fn span(self, len: u16) -> Regs {
        match self.unit {
            Some(unit) if unit >= FIRST_VIRTUAL => Regs::new(unit, 1),
            Some(unit) => Regs::new(unit, len).intersection(self.file.regs()),
            None => Regs::NONE,
        }
    }
}

/// `R4`, or `R4-R7`.
pub fn name(regs: Regs) -> String {
    let file = File::of(regs.start);
    let (prefix, first) = (file.prefix(), regs.start - file.regs().start);
    match regs.len() {
        _ if file == File::Carry => prefix.to_owned(),
        0 | 1 => format!("{prefix}{first}"),
        len => format!("{prefix}{first}-{prefix}{}", first + len - 1),
    }
}

/// The predicate that decides whether an instruction runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    /// Counted from `P0`, so that `UP0` is 8.
    pub predicate: u8,
    pub negated: bool,
}

impl Guard {
    pub fn new(unit: u16, negated: bool) -> Self {
        Self { predicate: (unit - File::Predicate.regs().start) as u8, negated }
    }
}

/// Bit n is set if `regs` holds the predicate that a `Guard` calls n.
pub fn predicate_mask(regs: Regs) -> u16 {
    let all = Regs::new(File::Predicate.regs().start, 16);
    let within = regs.intersection(all);
    (within.start..within.end).fold(0, |mask, unit| mask | 1 << (unit - all.start))
}
