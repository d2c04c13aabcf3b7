//! The chips, and the modes that change what their code has to wait for.

use crate::table::CHIP_NAMES;

/// Chips that follow the same rules, oldest first. The CDNA line comes before `Gfx1010`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Gfx8,
    Gfx9,
    Gfx908,
    Gfx90a,
    Gfx942,
    Gfx950,
    Gfx1010,
    Gfx1030,
    Gfx1100,
    Gfx1150,
    Gfx1200,
    Gfx1250,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modes: u8 {
        /// Known to run 64 lanes on a chip that could run 32.
        const WAVE64 = 1;
        /// `:xnack+`: memory instructions may be replayed after a page fault.
        const XNACK = 1 << 1;
        /// `:xnack-`.
        const NO_XNACK = 1 << 2;
        /// A workgroup's waves may run on different compute units (gfx90a to gfx950).
        const TGSPLIT = 1 << 3;
        /// A workgroup's waves share one compute unit and its cache (gfx10 on).
        const CU_MODE = 1 << 4;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chip {
    /// An index into `CHIP_NAMES`.
    index: u8,
    pub modes: Modes,
}

/// Names that LLVM has dropped or that stand for several chips, with the chip whose rules cover them.
const ALIASES: &[(&str, &str)] = &[
    ("gfx800", "gfx802"),
    ("gfx804", "gfx803"),
    ("gfx940", "gfx942"),
    ("gfx941", "gfx942"),
    ("gfx9-generic", "gfx900"),
    ("gfx9-4-generic", "gfx942"),
    ("gfx10-1-generic", "gfx1010"),
    ("gfx10-3-generic", "gfx1030"),
    ("gfx11-generic", "gfx1100"),
    ("gfx12-generic", "gfx1200"),
    ("carrizo", "gfx801"),
    ("iceland", "gfx802"),
    ("tonga", "gfx802"),
    ("fiji", "gfx803"),
    ("polaris10", "gfx803"),
    ("polaris11", "gfx803"),
    ("tongapro", "gfx805"),
    ("stoney", "gfx810"),
];

impl Chip {
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..CHIP_NAMES.len() as u8).map(|index| Self { index, modes: Modes::empty() })
    }

    /// Reads a target such as `gfx942` or `gfx90a:sramecc+:xnack-`, which may also name `wavefrontsize64`,
    /// `tgsplit` and `cumode`.
    pub fn parse(target: &str) -> Option<Self> {
        let target = target.trim().to_ascii_lowercase();
        let (name, features) = target.split_at(target.find([':', '+']).unwrap_or(target.len()));
        let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, chip)| chip);
        let mut chip = Self::all().find(|chip| chip.name() == name)?;
        for feature in features.split([':', '+']) {
            chip.modes |= match feature {
                "xnack" => Modes::XNACK,
                "xnack-" => Modes::NO_XNACK,
                "wavefrontsize64" | "wave64" => Modes::WAVE64,
                "tgsplit" => Modes::TGSPLIT,
                "cumode" => Modes::CU_MODE,
                "" | "sramecc" | "sramecc-" | "sram-ecc" | "wavefrontsize32" | "wave32" => Modes::empty(),
                _ => return None,
            };
        }
        Some(chip)
    }

    pub fn with(self, modes: Modes) -> Self {
        Self { modes: self.modes | modes, ..self }
    }

    pub fn name(self) -> &'static str {
        CHIP_NAMES[usize::from(self.index)]
    }

    /// Its bit in `Shape::chips`.
    #[inline]
    pub fn bit(self) -> u64 {
        1 << self.index
    }

    #[inline]
    pub fn family(self) -> Family {
        match self.index {
            0..5 => Family::Gfx8,
            5..11 => Family::Gfx9,
            11 => Family::Gfx908,
            12 => Family::Gfx90a,
            13 => Family::Gfx942,
            14 => Family::Gfx950,
            15..19 => Family::Gfx1010,
            19..26 => Family::Gfx1030,
            26..30 => Family::Gfx1100,
            30..34 => Family::Gfx1150,
            34..36 => Family::Gfx1200,
            _ => Family::Gfx1250,
        }
    }

    /// 8 to 12.
    #[inline]
    pub fn generation(self) -> u8 {
        match self.family() {
            Family::Gfx8 => 8,
            Family::Gfx9 | Family::Gfx908 | Family::Gfx90a | Family::Gfx942 | Family::Gfx950 => 9,
            Family::Gfx1010 | Family::Gfx1030 => 10,
            Family::Gfx1100 | Family::Gfx1150 => 11,
            Family::Gfx1200 | Family::Gfx1250 => 12,
        }
    }

    #[inline]
    pub fn is_wave64(self) -> bool {
        self.family() < Family::Gfx1010 || self.modes.contains(Modes::WAVE64)
    }

    pub fn lanes(self) -> u32 {
        if self.is_wave64() { 64 } else { 32 }
    }
}

impl From<Chip> for gpuasm_analysis::Chip {
    #[inline]
    fn from(chip: Chip) -> Self {
        Self(u16::from_le_bytes([chip.index, chip.modes.bits()]))
    }
}

impl From<gpuasm_analysis::Chip> for Chip {
    #[inline]
    fn from(chip: gpuasm_analysis::Chip) -> Self {
        let [index, modes] = chip.0.to_le_bytes();
        Self { index, modes: Modes::from_bits_retain(modes) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn families_follow_the_table() {
        for chip in Chip::all() {
            let family = format!("{:?}", chip.family()).to_lowercase();
            let stem = if family.len() == 7 { &family[..6] } else { &family };
            assert!(chip.name().starts_with(stem), "{} is not in {family}", chip.name());
        }
    }

    #[test]
    fn targets_carry_features() {
        let chip = Chip::parse("GFX90A:sramecc+:xnack+").unwrap();
        assert_eq!((chip.name(), chip.modes), ("gfx90a", Modes::XNACK));
        assert_eq!(Chip::parse("gfx940:xnack-").unwrap().modes, Modes::NO_XNACK);
        assert_eq!(Chip::parse("gfx700"), None);
    }
}
