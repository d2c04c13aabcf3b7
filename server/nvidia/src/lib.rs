//! NVIDIA SASS, sm_50 to sm_121.
//!
//! `read` turns each dialect into statements, `lower` turns those into instructions, and `flow` completes the graph.
//! `model` gives the shared engines NVIDIA's scoreboards and latencies. `infer` works control fields out as a
//! compiler does, and `spell` writes them in the file's own notation.

mod chip;
mod control;
mod detail;
mod encoding;
mod explain;
mod flow;
mod infer;
mod latency;
mod lower;
mod machine;
mod model;
mod pinned;
mod queue;
mod read;
mod registers;
mod rows;
mod rules;
mod spell;
mod statement;
mod table;
mod timing;

use gpuasm_analysis::{Chip, Links, Program, Rule};
use gpuasm_isa::{Code, Cut, Isa, Machine, Reading, Settings};
use gpuasm_syntax::Source;

use crate::read::detect;

pub struct Nvidia;

impl Isa for Nvidia {
    fn name(&self) -> &'static str {
        "nvidia"
    }

    fn language_id(&self) -> &'static str {
        "nvsass"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["sass", "cuasm", "nvsass", "nak"]
    }

    fn recognises(&self, source: &Source) -> bool {
        detect::recognises(source)
    }

    fn comment_leader(&self, source: &Source) -> &'static str {
        if detect::has_short_signs(source) { "#" } else { "//" }
    }

    fn rules(&self) -> &'static [&'static Rule] {
        rules::ALL
    }

    fn chips(&self) -> Vec<String> {
        chip::names()
    }

    fn chip(&self, name: &str) -> Option<Chip> {
        chip::parse(name)
    }

    fn chip_name(&self, chip: Chip) -> String {
        chip::name(chip)
    }

    fn declared_target(&self, source: &Source) -> Option<String> {
        detect::declared_target(source)
    }

    fn possible_chips(&self, source: &Source) -> Vec<Chip> {
        detect::possible_chips(source)
    }

    fn dialects(&self) -> &'static [&'static str] {
        &["maxas", "turingas", "nak"]
    }

    fn reading(&self, source: &Source, chip: Chip, settings: &Settings) -> Reading {
        Reading::new(read::Reader::new(source, chip, settings))
    }

    fn cut(&self, _: &str, line: &str) -> Cut {
        if line.ends_with("*/") {
            return Cut::No;
        }
        let line = line.trim_ascii_start();
        match line.as_bytes().first() {
            Some(b'F') if line.starts_with("Function :") => Cut::Here,
            Some(b'.') if line.starts_with(".section") && line.contains(".text.") => Cut::Here,
            Some(b'.' | b'c') if detect::target_in(line).is_some() => Cut::Header,
            _ => Cut::No,
        }
    }

    fn link(&self, _: &Source, program: &Program, links: &mut Links) {
        flow::link(program, links);
    }

    fn machine<'a>(&self, code: Code<'a>) -> Box<dyn Machine + 'a> {
        Box::new(machine::Sass::new(code))
    }

    fn mnemonics(&self, chip: Chip) -> Vec<String> {
        let available = table::OPCODES[1..].iter().filter(|opcode| opcode.chips.contains(&chip::sm(chip)));
        available.map(|opcode| opcode.name.to_owned()).collect()
    }

    fn modifiers(&self, _: Chip, mnemonic: &str) -> Vec<String> {
        let modifiers = table::find_dotted(mnemonic).map_or("", |opcode| opcode.modifiers);
        modifiers.split_ascii_whitespace().map(|modifier| format!(".{modifier}")).collect()
    }

    fn signature(&self, _: Chip, mnemonic: &str) -> Option<Vec<String>> {
        Some(table::find_dotted(mnemonic)?.operands.split_terminator(", ").map(str::to_owned).collect())
    }
}
