//! The supported chips.

use gpuasm_analysis::Chip;

/// Each chip with the most warps that one of its SMs holds.
const CHIPS: &[(u16, u32)] = &[
    (50, 64),
    (52, 64),
    (53, 64),
    (60, 64),
    (61, 64),
    (62, 64),
    (70, 64),
    (72, 64),
    (75, 32),
    (80, 64),
    (86, 48),
    (87, 48),
    (88, 48),
    (89, 48),
    (90, 64),
    (100, 64),
    (101, 48),
    (103, 64),
    (110, 48),
    (120, 48),
    (121, 48),
];
const SUFFIXES: [&str; 3] = ["", "a", "f"];

/// A chip's number: 86 for `sm_86`, 90 for `sm_90a`.
pub type Sm = u16;

/// From here on instructions are 128 bits long, each with its own control field, and none dual-issues.
pub const VOLTA: Sm = 70;

/// Set in a chip that only the instructions suggest.
const GUESSED: u16 = 1 << 15;

pub fn guessed(sm: Sm) -> Chip {
    Chip(sm | GUESSED)
}

pub fn is_guessed(chip: Chip) -> bool {
    chip.0 & GUESSED != 0
}

#[inline]
pub fn sm(chip: Chip) -> Sm {
    chip.0 & 0xff
}

pub fn parse(name: &str) -> Option<Chip> {
    let name = name.to_ascii_lowercase();
    let rest = name.strip_prefix("sm")?.trim_start_matches('_');
    let (digits, suffix) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let sm = digits.parse().ok().filter(|sm| CHIPS.iter().any(|chip| chip.0 == *sm))?;
    Some(Chip(sm | (SUFFIXES.iter().position(|known| *known == suffix)? as u16) << 8))
}

pub fn name(chip: Chip) -> String {
    format!("sm_{}{}", sm(chip), SUFFIXES.get(usize::from(chip.0 >> 8 & 3)).unwrap_or(&""))
}

pub fn names() -> Vec<String> {
    let spellings = |sm: Sm| (0..if sm >= 90 { 2 } else { 1 }).map(move |suffix| name(Chip(sm | suffix << 8)));
    CHIPS.iter().flat_map(|chip| spellings(chip.0)).collect()
}

pub fn max_warps(chip: Chip) -> u32 {
    CHIPS.iter().find(|known| known.0 == sm(chip)).map_or(64, |known| known.1)
}
