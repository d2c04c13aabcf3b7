//! Rewrites the flags of one statement, in its text and in its encoding.

use crate::control::{Bits, Control};
use crate::read::Head;

/// As Mesa's disassembler prints them. `rpt` and `nop` stand for any count.
const ORDER: [&str; 11] = ["sy", "ss", "eq", "jp", "eolm", "eogm", "eostsc", "sat", "rpt", "nop", "ul"];

/// Each flag that we change, with its bit in the encoding.
const FLAGS: [(Bits, &str, u32); 6] = [
    (Bits::SY, "sy", 60),
    (Bits::SS, "ss", 44),
    (Bits::EQ, "eq", 48),
    (Bits::JP, "jp", 59),
    (Bits::UL, "ul", 45),
    (Bits::EI, "ei", 47),
];
const REPEAT_SHIFT: u32 = 40;

/// The statement with the flags of `new` in place of those of `old`. Flags that stay keep their order.
pub(super) fn with_flags(statement: &str, old: Control, new: Control) -> String {
    let head = Head::of(statement);
    let mut flags: Vec<String> = head.flags().map(str::to_owned).collect();
    let rank = |flag: &str| ORDER.iter().position(|known| flag.starts_with(known));
    let mut changed = false;
    let mut set = |name: &str, flag: Option<String>| {
        flags.retain(|other| !other.starts_with(name));
        let place = flags.iter().position(|other| rank(other) > rank(name)).unwrap_or(flags.len());
        flags.splice(place..place, flag);
        changed = true;
    };
    for (bit, name, _) in FLAGS.into_iter().filter(|&(bit, ..)| bit != Bits::EI && (old.bits ^ new.bits).contains(bit))
    {
        set(name, new.bits.contains(bit).then(|| name.into()));
    }
    for (name, old, new) in [("rpt", old.repeat, new.repeat), ("nop", old.nops, new.nops)] {
        if old != new {
            set(name, (new > 0).then(|| format!("{name}{new}")));
        }
    }
    let spelled = |flag: &String| format!("({flag}){}", if flag.starts_with("nop") { " " } else { "" });
    let flags = if changed { flags.iter().map(spelled).collect() } else { head.flags.to_owned() };

    let operands = &statement[head.len()..];
    let first = operands.len() - operands.trim_start().len();
    let operands = match (old.bits.contains(Bits::EI), new.bits.contains(Bits::EI)) {
        (false, true) => format!("{}(ei){}", &operands[..first], &operands[first..]),
        (true, false) => operands.replacen("(ei)", "", 1),
        _ => operands.to_owned(),
    };
    format!("{flags}{}{operands}", head.opcode)
}

/// The same change to a decoder's `hi32x_lo32x`.
pub(super) fn encoding_with_flags(encoding: &str, old: Control, new: Control) -> Option<String> {
    let half = |digits: &str| u64::from_str_radix(digits, 16).ok();
    let mut word = half(encoding.get(..8)?)? << 32 | half(encoding.get(10..18)?)?;
    let category = word >> 61;
    let mut set = |position: u32, on: bool| word = word & !(1 << position) | u64::from(on) << position;
    for (bit, _, position) in FLAGS.into_iter().filter(|&(bit, ..)| (old.bits ^ new.bits).contains(bit)) {
        set(position, new.bits.contains(bit));
    }
    if old.repeat != new.repeat {
        (0..3).for_each(|bit| set(REPEAT_SHIFT + bit, new.repeat >> bit & 1 == 1));
    }
    // The count is kept in the `(r)` bits of the first two sources.
    if old.nops != new.nops {
        set(43, new.nops & 1 == 1);
        set(if category == 2 { 51 } else { 15 }, new.nops & 2 == 2);
    }
    Some(format!("{:08x}x_{:08x}x", word >> 32, word as u32))
}

/// The `(sy)` and `(ss)` of an undecoded word.
pub(crate) fn encoded_waits(word: u64) -> Bits {
    let has_ss_bit = !matches!(word >> 61, 5 | 6);
    let set = FLAGS[..1 + usize::from(has_ss_bit)].iter().filter(|(.., position)| word >> position & 1 == 1);
    set.fold(Bits::empty(), |all, &(bit, ..)| all | bit)
}
