//! What the top of a file says about its chip and its dialect.

use gpuasm_analysis::Chip;
use gpuasm_syntax::Source;
use memchr::memmem;

use super::frame::Frame;
use crate::chip::{self, Sm, VOLTA};
use crate::control::Notation;
use crate::table;

const HEADER_BYTES: usize = 16 << 10;
/// How far into a file, and at how many instructions, the evidence for a chip or a notation is looked for.
const EVIDENCE_BYTES: usize = 256 << 10;
const EVIDENCE_INSTRUCTIONS: usize = 400;

/// One chip for each set of rules and opcodes, the strictest first.
const BEHAVIOURS: [Sm; 14] = [75, 70, 72, 80, 86, 89, 120, 100, 103, 90, 61, 60, 52, 50];

const MAXAS_SIGNS: &[&str] = &["# Kernel:", "# Arch:", "_MAPPING>", "<SCHEDULE_BLOCK>", "<INCLUDE file"];
const TURINGAS_SIGNS: &[&str] = &["<regs>", "<REGS>", "<params>", "<PARAMS>", "<consts>", "<CONSTS>"];
const LISTING_SIGNS: &[&str] = &["code for sm_", "EF_CUDA_", ".__elf_flags", ".nv.info", "STO_CUDA_ENTRY"];

fn has_any(text: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| memmem::find(text.as_bytes(), sign.as_bytes()).is_some())
}

/// The chip that a header line names, known or not.
pub fn target_in(line: &str) -> Option<String> {
    let line = line.trim_ascii_start();
    let after = |sign: &str| line.split_once(sign).map(|(_, rest)| rest.trim_ascii_start());
    let rest = match line.as_bytes().first()? {
        b'.' if line.starts_with(".target") => after("sm_"),
        b'.' if line.starts_with(".headerflags") => after("EF_CUDA_SM"),
        b'.' if line.starts_with(".__elf_flags") => return after("0x").and_then(target_in_elf_flags),
        b'#' => after("Arch:").and_then(|rest| rest.strip_prefix("sm_")),
        _ => after("code for sm_"),
    }?;
    let name = rest.split(|letter: char| !letter.is_ascii_alphanumeric()).next()?;
    name.starts_with(|letter: char| letter.is_ascii_digit()).then(|| format!("sm_{}", name.to_ascii_lowercase()))
}

/// The chip is in the low byte, or from sm_100 on in the next one.
fn target_in_elf_flags(text: &str) -> Option<String> {
    let flags = u32::from_str_radix(text.split(|digit: char| !digit.is_ascii_hexdigit()).next()?, 16).ok()?;
    let sm = if flags & 0xff >= 20 { flags & 0xff } else { flags >> 8 & 0xff };
    Some(format!("sm_{sm}"))
}

/// A dump of several targets may start with one that is too old; its first supported one stands for the file.
pub fn declared_target(source: &Source) -> Option<String> {
    let first = source.head_lines(HEADER_BYTES).find_map(target_in)?;
    let later = std::iter::once_with(|| source.lines_with("code for sm_")).flatten().filter_map(target_in);
    std::iter::once(first.clone()).chain(later).find(|name| chip::parse(name).is_some()).or(Some(first))
}

pub fn is_nak(source: &Source) -> bool {
    let head = source.head(HEADER_BYTES);
    let is_dump = || has_any(head, &["NIR for ", "NAK IR"]) && has_any(source.text(), &["NAK IR"]);
    has_any(head, &["// delay=", "] -> {"]) || is_dump()
}

/// The first lines that hold a known SASS instruction.
fn instructions(source: &Source) -> impl Iterator<Item = (&str, Frame, &'static table::Opcode)> {
    let known = source.head_lines(EVIDENCE_BYTES).filter_map(|line| {
        let frame = Frame::new(line, 0);
        let word = line[frame.body.clone()].split_ascii_whitespace().find(|word| !word.starts_with('@'))?;
        let opcode = table::find_dotted(word)?;
        Some((line, frame, opcode))
    });
    known.take(EVIDENCE_INSTRUCTIONS)
}

pub fn recognises(source: &Source) -> bool {
    let head = source.head(HEADER_BYTES);
    if has_any(head, LISTING_SIGNS) || has_any(head, &MAXAS_SIGNS[2..]) || is_nak(source) {
        return true;
    }
    // Other assemblers have MOV and R0 too, but neither control fields nor a semicolon to end each statement.
    let is_distinctive = |(line, frame, opcode): (&str, Frame, &table::Opcode)| {
        let ends_there = frame.terminated && frame.rest.is_none();
        let is_shared = matches!(
            opcode.name,
            "MOV" | "NOP" | "RET" | "JMP" | "CALL" | "LEA" | "SHL" | "SHR" | "IMUL" | "LD" | "ST" | "BRA" | "OUT"
        );
        frame.control.is_some() || (ends_there && (frame.address.is_some() || (!is_shared && line.contains(" R"))))
    };
    instructions(source).any(is_distinctive)
}

pub fn possible_chips(source: &Source) -> Vec<Chip> {
    let mut possible = BEHAVIOURS.to_vec();
    let mut narrow = |fits: &dyn Fn(Sm) -> bool| {
        if possible.iter().any(|&sm| fits(sm)) {
            possible.retain(|&sm| fits(sm));
        }
    };
    let head = source.head(HEADER_BYTES);
    if is_nak(source) {
        narrow(&|sm| if has_any(head, &[" iadd2", " lop2", " ssy ", " pbk "]) { sm < VOLTA } else { true });
        narrow(&|sm| if has_any(head, &[" iadd3", " lop3", " bssy "]) { sm >= VOLTA } else { true });
        narrow(&|sm| if has_any(head, &[" ur"]) { sm >= 75 } else { true });
    } else if let Some(notation) = signed_notation(head) {
        narrow(&|sm| (sm < VOLTA) == (notation == Notation::Maxas));
    }
    for (line, frame, opcode) in instructions(source) {
        narrow(&|sm| opcode.chips.contains(&sm));
        let body = &line[frame.body.clone()];
        let least =
            [("desc[", 80), ("UR", 75), (".64]", 75), (".64+", 75), (".WIDE", 70), ("IMAD.MOV", 70), (".SYS ", 70)];
        for (_, least) in least.into_iter().filter(|(sign, _)| body.contains(sign) && !body.starts_with("SUR")) {
            narrow(&|sm| sm >= least);
        }
        if frame.opens_pair.is_some() || frame.address.is_some_and(|address| address % 16 == 8) || body.contains(".CC")
        {
            narrow(&|sm| sm < VOLTA);
        } else if frame.address.is_some_and(|address| address % 32 == 0) {
            narrow(&|sm| sm >= VOLTA);
        }
        if let Some(notation) = only_notation(line, &frame) {
            narrow(&|sm| (sm < VOLTA) == (notation == Notation::Maxas));
        }
    }
    possible.into_iter().map(chip::guessed).collect()
}

pub fn has_short_signs(source: &Source) -> bool {
    signed_notation(source.head(HEADER_BYTES)).is_some()
}

fn signed_notation(head: &str) -> Option<Notation> {
    let signs = [(MAXAS_SIGNS, Notation::Maxas), (TURINGAS_SIGNS, Notation::Turingas)];
    signs.into_iter().find(|(signs, _)| has_any(head, signs)).map(|(_, notation)| notation)
}

/// The notation of a field such as `05:2:-:Y:4`, if only one of the two allows it.
fn only_notation(line: &str, frame: &Frame) -> Option<Notation> {
    let field = &line[frame.control.clone()?];
    match (Notation::Maxas.parse(field).is_ok(), Notation::Turingas.parse(field).is_ok()) {
        (true, false) => Some(Notation::Maxas),
        (false, true) => Some(Notation::Turingas),
        _ => None,
    }
}

/// Whose notation a field such as `05:2:-:Y:4` is in; `None` if nothing tells. maxas is for the chips before sm_70.
pub fn short_notation(source: &Source, chip: Chip, dialect: Option<&str>) -> Option<Notation> {
    let by_chip = |chip| if chip::sm(chip) < VOLTA { Notation::Maxas } else { Notation::Turingas };
    match dialect {
        Some("maxas") => Some(Notation::Maxas),
        Some("turingas") => Some(Notation::Turingas),
        _ => signed_notation(source.head(HEADER_BYTES)).or_else(|| {
            let is_certain =
                !chip::is_guessed(chip) || possible_chips(source).iter().all(|&it| by_chip(it) == by_chip(chip));
            is_certain.then(|| by_chip(chip))
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::latency::Latencies;

    #[test]
    fn every_chips_opcodes_can_be_guessed_with_its_latencies() {
        for sm in (0..200).filter(|sm| chip::parse(&format!("sm_{sm}")).is_some()) {
            let alike = BEHAVIOURS.iter().filter(|&&it| std::ptr::eq(Latencies::of(it), Latencies::of(sm)));
            for opcode in table::OPCODES.iter().filter(|it| it.chips.contains(&sm)) {
                assert!(alike.clone().any(|it| opcode.chips.contains(it)), "{} on sm_{sm}", opcode.name);
            }
        }
    }
}
