//! An instruction's control field, and the ways in which it is written.

use std::fmt::Write;

use gpuasm_analysis::Chip;

use crate::chip::{self, VOLTA};

pub const SCOREBOARDS: u8 = 6;
pub const ALL_SCOREBOARDS: u8 = (1 << SCOREBOARDS) - 1;
pub const MAX_STALL: u8 = 15;
/// From sm_70 on, a longer stall needs the yield flag.
pub const MAX_STALL_WITHOUT_YIELD: u8 = 11;
/// The field's length without the reuse flags, which follow it and are left alone.
pub const BITS: u32 = 17;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Control {
    /// Bit n is set if it waits for scoreboard n.
    pub waits: u8,
    pub read_barrier: Option<u8>,
    pub write_barrier: Option<u8>,
    pub yields: bool,
    pub stall: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Notation {
    /// `[B0-2---:R1:W-:Y:S04]`
    CuAssembler,
    /// `05:2:-:Y:4`: a hexadecimal mask, and barriers 1 to 6.
    Maxas,
    /// `05:1:-:Y:4`: a decimal mask, and barriers 0 to 5.
    Turingas,
    /// `delay=4 wt=000101 rd:1`
    Nak,
    /// In the instruction's second hexadecimal word.
    OwnWord,
    /// In a word that three instructions share.
    SharedWord,
}

impl Control {
    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        let barrier = |shift: u32| Some((bits >> shift & 7) as u8).filter(|&barrier| barrier != 7);
        Self {
            stall: (bits & 15) as u8,
            yields: bits & 16 == 0,
            write_barrier: barrier(5),
            read_barrier: barrier(8),
            waits: (bits >> 11 & 63) as u8,
        }
    }

    #[inline]
    pub fn bits(self) -> u64 {
        let barrier = |barrier: Option<u8>| u64::from(barrier.unwrap_or(7));
        u64::from(self.stall)
            | u64::from(!self.yields) << 4
            | barrier(self.write_barrier) << 5
            | barrier(self.read_barrier) << 8
            | u64::from(self.waits) << 11
    }

    /// Decodes a field of an encoding.
    #[inline]
    pub fn decode(bits: u64) -> Result<Self, String> {
        let control = Self::from_bits(bits);
        if control.signals() >> SCOREBOARDS != 0 {
            return Err("this encoding names scoreboard 6, but scoreboards run from 0 to 5".into());
        }
        Ok(control)
    }

    /// With as much of its stall as one field can hold.
    pub fn capped(self) -> Self {
        Self { stall: self.stall.min(MAX_STALL), ..self }
    }

    /// From sm_70 on, only some stall counts can be encoded without the yield flag.
    #[inline]
    pub fn with_needed_yield(self, chip: Chip) -> Self {
        let needs_yield = chip::sm(chip) >= VOLTA && !(1..=MAX_STALL_WITHOUT_YIELD).contains(&self.stall);
        Self { yields: self.yields || needs_yield, ..self }
    }

    /// Bit n is set if either barrier is scoreboard n.
    #[inline]
    pub fn signals(self) -> u8 {
        mask_of(self.read_barrier) | mask_of(self.write_barrier)
    }
}

#[inline]
pub fn mask_of(barrier: Option<u8>) -> u8 {
    barrier.map_or(0, |barrier| 1 << barrier)
}

#[inline]
pub fn scoreboards_in(mask: u8) -> impl Iterator<Item = u8> {
    (0..SCOREBOARDS).filter(move |scoreboard| mask >> scoreboard & 1 == 1)
}

impl Notation {
    /// What this notation calls a scoreboard.
    pub fn number(self, scoreboard: u8) -> u8 {
        scoreboard + u8::from(self == Self::Maxas)
    }

    /// Reads a field that is written as text. The flag says that it leaves the stall to the assembler.
    #[inline(always)]
    pub fn parse(self, text: &str) -> Result<(Control, bool), String> {
        match self {
            Self::Maxas | Self::Turingas => self.parse_short(text),
            Self::Nak => self.parse_nak(text).map(|control| (control, false)),
            _ => self.parse_bracketed(text).map(|control| (control, false)),
        }
    }

    /// Writes `control` in place of `old`, keeping what else that says. Encodings are shown as CuAssembler has them.
    pub fn format(self, control: Control, old: &str) -> String {
        let Control { waits, stall, .. } = control;
        let digit = |barrier: Option<u8>| barrier.map_or('-', |barrier| char::from(b'0' + self.number(barrier)));
        let (read, write) = (digit(control.read_barrier), digit(control.write_barrier));
        let yields = if control.yields { 'Y' } else { '-' };
        match self {
            Self::Maxas | Self::Turingas if waits == 0 => format!("--:{read}:{write}:{yields}:{stall:x}"),
            Self::Maxas => format!("{waits:02x}:{read}:{write}:{yields}:{stall:x}"),
            Self::Turingas => format!("{waits:02}:{read}:{write}:{yields}:{stall:x}"),
            Self::Nak => format_nak(control, old),
            Self::CuAssembler | Self::OwnWord | Self::SharedWord => {
                let reuse = old.find(":B").and_then(|colon| old.get(1..=colon)).unwrap_or("");
                let waits: String = (0..SCOREBOARDS).map(|n| digit((waits >> n & 1 == 1).then_some(n))).collect();
                format!("[{reuse}B{waits}:R{read}:W{write}:{yields}:S{stall:02}]")
            }
        }
    }

    #[inline(always)]
    fn barrier(self, text: &str) -> Result<Option<u8>, String> {
        let (first, last) = (self.number(0), self.number(SCOREBOARDS - 1));
        match *text.as_bytes() {
            [b'-'] => Ok(None),
            [digit] if (b'0' + first..=b'0' + last).contains(&digit) => Ok(Some(digit - b'0' - first)),
            _ => Err(format!("'{text}' is not a scoreboard: here they run from {first} to {last}")),
        }
    }

    #[inline(always)]
    fn parse_bracketed(self, text: &str) -> Result<Control, String> {
        let malformed = || "a control field looks like [B0-2---:R1:W-:Y:S04]".to_owned();
        let inner = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).ok_or_else(malformed)?;
        let is_reuse = |flags: &[u8]| flags.iter().all(|flag| matches!(flag, b'R' | b'-'));
        let inner = if inner.as_bytes().get(4) == Some(&b':') && is_reuse(&inner.as_bytes()[..4]) {
            &inner[5..]
        } else {
            inner
        };
        let [b'B', _, _, _, _, _, _, b':', b'R', _, b':', b'W', _, b':', _, b':', b'S', ..] = inner.as_bytes() else {
            return Err(malformed());
        };
        let (mask, read, write, yields, stall) =
            (&inner[1..7], &inner[9..10], &inner[12..13], &inner[14..15], &inner[17..]);
        let mut waits = 0;
        for (scoreboard, digit) in (0..).zip(mask.bytes()).filter(|(_, digit)| *digit != b'-') {
            if digit != b'0' + scoreboard {
                return Err(format!("place {} of a wait mask holds '{scoreboard}' or '-'", scoreboard + 1));
            }
            waits |= 1 << scoreboard;
        }
        let (read_barrier, write_barrier) = (self.barrier(read)?, self.barrier(write)?);
        Ok(Control { waits, read_barrier, write_barrier, yields: yield_flag(yields)?, stall: stall_count(stall, 10)? })
    }

    #[inline(always)]
    fn parse_short(self, text: &str) -> Result<(Control, bool), String> {
        let mut rest = Some(text);
        // `split` is slow on parts this short.
        let mut fields = std::iter::from_fn(|| {
            let text = rest?;
            let (field, others) = text.split_at(text.bytes().position(|byte| byte == b':').unwrap_or(text.len()));
            rest = others.get(1..);
            Some(field)
        });
        let [Some(mask), Some(read), Some(write), Some(yields), Some(stall), None] = [(); 6].map(|()| fields.next())
        else {
            return Err("a control field has five parts, wait:read:write:yield:stall, as in 05:2:-:Y:4".into());
        };
        let (radix, range) =
            if self == Self::Maxas { (16, "hexadecimal, 00 to 3f") } else { (10, "decimal, 00 to 63") };
        let waits = if mask == "--" { Some(0) } else { u8::from_str_radix(mask, radix).ok() };
        let waits = waits.filter(|waits| waits >> SCOREBOARDS == 0 && mask.len() == 2);
        let waits = waits.ok_or_else(|| format!("'{mask}' is not a wait mask: here it is {range}"))?;
        let automatic = self == Self::Turingas && stall == "-";
        let stall = if automatic { 1 } else { stall_count(stall, 16)? };
        let (read_barrier, write_barrier) = (self.barrier(read)?, self.barrier(write)?);
        Ok((Control { waits, read_barrier, write_barrier, yields: yield_flag(yields)?, stall }, automatic))
    }

    /// NAK's `yld` sets the bit that everyone else shows as `Y` when it is clear.
    fn parse_nak(self, text: &str) -> Result<Control, String> {
        let mut control = Control { yields: true, ..Control::default() };
        for word in text.split_ascii_whitespace() {
            match word.split_once(['=', ':']).unwrap_or((word, "")) {
                ("delay", cycles) => control.stall = stall_count(cycles, 10)?,
                ("rd", barrier) => control.read_barrier = self.barrier(barrier)?,
                ("wr", barrier) => control.write_barrier = self.barrier(barrier)?,
                ("wt", mask) => {
                    let waits = u8::from_str_radix(mask, 2).ok().filter(|_| mask.len() == usize::from(SCOREBOARDS));
                    control.waits = waits.ok_or_else(|| format!("'{mask}' is not a wait mask of six binary digits"))?;
                }
                ("yld", "") => control.yields = false,
                ("reuse", _) => {}
                _ => return Err(format!("'{word}' is not one of delay=, wt=, rd:, wr:, reuse= and yld")),
            }
        }
        Ok(control)
    }
}

#[inline(always)]
fn yield_flag(text: &str) -> Result<bool, String> {
    match text {
        "Y" | "y" => Ok(true),
        "-" => Ok(false),
        _ => Err(format!("'{text}' is not a yield flag: write Y or -")),
    }
}

#[inline(always)]
fn stall_count(text: &str, radix: u32) -> Result<u8, String> {
    let most = if radix == 16 { "f" } else { "15" };
    let stall = u8::from_str_radix(text, radix).ok().filter(|stall| *stall <= MAX_STALL);
    stall.ok_or_else(|| format!("'{text}' is not a stall count: they run from 0 to {most}; add a NOP for more"))
}

fn format_nak(control: Control, old: &str) -> String {
    let mut text = format!("delay={}", control.stall);
    let words = [
        (control.waits != 0).then(|| format!("wt={:06b}", control.waits)),
        control.read_barrier.map(|barrier| format!("rd:{barrier}")),
        control.write_barrier.map(|barrier| format!("wr:{barrier}")),
        old.split_ascii_whitespace().find(|word| word.starts_with("reuse=")).map(str::to_owned),
        (!control.yields).then(|| "yld".to_owned()),
    ];
    for word in words.into_iter().flatten() {
        let _ = write!(text, " {word}");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notations_agree() {
        let control = Control { waits: 0b10101, read_barrier: Some(1), write_barrier: None, yields: true, stall: 12 };
        for (notation, text) in [
            (Notation::CuAssembler, "[B0-2-4-:R1:W-:Y:S12]"),
            (Notation::CuAssembler, "[-R--:B0-2-4-:R1:W-:Y:S12]"),
            (Notation::Maxas, "15:2:-:Y:c"),
            (Notation::Turingas, "21:1:-:Y:c"),
            (Notation::Nak, "delay=12 wt=010101 rd:1 reuse=000001"),
        ] {
            assert_eq!(notation.parse(text), Ok((control, false)));
            assert_eq!(notation.format(control, text), text);
        }
    }

    #[test]
    fn every_field_survives_encoding() {
        assert!((0..1 << BITS).all(|bits| Control::from_bits(bits).bits() == bits));
    }
}
