//! Splits a word such as `ldib.b.typed.2d.f32.4.imm` into its family and what its suffixes say.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{FAMILIES, Family};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mnemonic {
    /// An index into `FAMILIES`.
    pub family: u16,
    pub suffixes: Suffixes,
    /// A bare number, or the fibers of `movmsk.wN` in words.
    pub size: u8,
    pub dimensions: u8,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Suffixes: u16 {
        const ARRAY = 1;
        const SHADOW = 1 << 1;
        const PROJECTED = 1 << 2;
        const OFFSET = 1 << 3;
        /// The last register selects the sampler and texture.
        const INDIRECT = 1 << 4;
        const CLAMPED = 1 << 5;
        const RESIDENCY = 1 << 6;
        const UNTYPED = 1 << 7;
        const WIDE = 1 << 8;
        const UNIFORM = 1 << 9;
        const COMPARE_EXCHANGE = 1 << 10;
        /// `alias.tex`.
        const TEXTURE = 1 << 11;
        /// It finishes what the instruction before it began: `dsxpp.1.p`, `samgp1`.
        const CONTINUES = 1 << 12;
        /// `predt`, `braa`, `bany`: the opposite of the other member of its pair.
        const OPPOSITE = 1 << 13;
    }
}

const TYPES: [&str; 12] = ["f16", "f32", "u16", "u32", "s16", "s32", "u8_32", "u8", "s8", "u64", "b16", "b32"];

/// Suffixes that change nothing that we track.
const NEUTRAL: [&str; 34] = [
    "lt",
    "le",
    "gt",
    "ge",
    "eq",
    "ne",
    "typed",
    "imm",
    "uniform",
    "nonuniform",
    "g",
    "l",
    "r",
    "w",
    "k",
    "v",
    "all",
    "rt",
    "mem",
    "xor",
    "up",
    "down",
    "rup",
    "rdown",
    "unsigned",
    "signed",
    "mixed",
    "low",
    "high",
    "sad",
    "ssd",
    "mul2",
    "div2",
    "b",
];

static BY_NAME: LazyLock<FxHashMap<&str, u16>> = LazyLock::new(|| {
    (0..).zip(FAMILIES).flat_map(|(index, family)| family.names.iter().map(move |&name| (name, index))).collect()
});

impl Mnemonic {
    pub fn parse(word: &str) -> Option<Self> {
        let mut ends = word.match_indices('.').map(|(at, _)| at).chain([word.len()]).rev();
        let (mut family, end) = ends.find_map(|end| Some((*BY_NAME.get(&word[..end])?, end)))?;
        let (name, rest) = word.split_at(end);
        if name == "ldc" && rest.split('.').any(|suffix| suffix == "k") {
            family = BY_NAME["ldc.k"];
        }
        let mut mnemonic = Self { family, suffixes: Suffixes::empty(), size: 1, dimensions: 1 };
        mnemonic.suffixes |= match name {
            "samgp1" | "samgp2" | "samgp3" => Suffixes::CONTINUES,
            "dsxpp.1" | "dsypp.1" if rest == ".p" => return Some(Self { suffixes: Suffixes::CONTINUES, ..mnemonic }),
            "predt" | "braa" | "bany" => Suffixes::OPPOSITE,
            _ if name.ends_with(".cmpxchg") => Suffixes::COMPARE_EXCHANGE,
            _ => Suffixes::empty(),
        };
        rest.split('.').skip(1).try_for_each(|suffix| mnemonic.apply(suffix))?;
        Some(mnemonic)
    }

    pub fn family(self) -> &'static Family {
        &FAMILIES[usize::from(self.family)]
    }

    pub fn has(self, suffix: Suffixes) -> bool {
        self.suffixes.contains(suffix)
    }

    fn apply(&mut self, suffix: &str) -> Option<()> {
        let numbered = |prefix: &str| suffix.strip_prefix(prefix)?.parse::<u16>().ok();
        self.suffixes |= match suffix {
            "a" => Suffixes::ARRAY,
            "s" => Suffixes::SHADOW,
            "p" => Suffixes::PROJECTED,
            "o" => Suffixes::OFFSET,
            "s2en" => Suffixes::INDIRECT,
            "clp" => Suffixes::CLAMPED,
            "rck" => Suffixes::RESIDENCY,
            "untyped" => Suffixes::UNTYPED,
            "u64" => Suffixes::WIDE,
            "u" => Suffixes::UNIFORM,
            "tex" => Suffixes::TEXTURE,
            _ => {
                if let Some(size) = numbered("") {
                    self.size = u8::try_from(size).unwrap_or(u8::MAX);
                } else if let Some(fibers) = numbered("w") {
                    self.size = (fibers / 32).clamp(1, 4) as u8;
                } else if let [count @ b'1'..=b'4', b'd'] = suffix.as_bytes() {
                    self.dimensions = count - b'0';
                } else if !is_types(suffix) && !NEUTRAL.contains(&suffix) {
                    numbered("base").or(numbered("offset"))?;
                }
                Suffixes::empty()
            }
        };
        Some(())
    }
}

/// One type, or the two of a conversion.
fn is_types(suffix: &str) -> bool {
    TYPES.iter().filter_map(|first| suffix.strip_prefix(first)).any(|rest| rest.is_empty() || TYPES.contains(&rest))
}
