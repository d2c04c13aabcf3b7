//! AMD GCN, CDNA and RDNA assembly, gfx8 to gfx12.5.
//!
//! `source` reads the text and hands each statement to `lower`, which looks it up in `table`. `machine` is the
//! view of the resulting program that the engines, the rules and `spell` share.

mod chip;
mod convention;
mod counters;
mod decoded;
mod describe;
mod excuses;
mod hazards;
mod lanes;
mod links;
mod lower;
mod machine;
mod marks;
mod memory;
mod pinned;
mod registers;
mod rules;
mod source;
mod spell;
mod table;
mod timing;
mod waitcnt;

use gpuasm_analysis::{self as analysis, Links, Program, Rule};
use gpuasm_isa::{Code, Cut, Isa, Machine, Reading, Settings};
use gpuasm_syntax::Source;

use chip::Chip;

pub struct Amdgpu;

impl Isa for Amdgpu {
    fn name(&self) -> &'static str {
        "amd"
    }

    fn language_id(&self) -> &'static str {
        "amdgpu"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["s", "S", "asm", "inc", "amdgcn", "amdgpu", "gcn", "isa"]
    }

    fn recognises(&self, source: &Source) -> bool {
        source::recognises(source)
    }

    fn includes<'a>(&self, source: &'a Source) -> Vec<&'a str> {
        source::includes(source)
    }

    fn rules(&self) -> &'static [&'static Rule] {
        rules::ALL
    }

    fn chips(&self) -> Vec<String> {
        Chip::all().map(|chip| chip.name().into()).collect()
    }

    fn chip(&self, name: &str) -> Option<analysis::Chip> {
        Chip::parse(name).map(Into::into)
    }

    fn chip_name(&self, chip: analysis::Chip) -> String {
        Chip::from(chip).name().into()
    }

    fn declared_target(&self, source: &Source) -> Option<String> {
        source::declared_target(source)
    }

    fn possible_chips(&self, source: &Source) -> Vec<analysis::Chip> {
        source::possible_chips(source).into_iter().map(Into::into).collect()
    }

    fn dialects(&self) -> &'static [&'static str] {
        source::DIALECTS
    }

    fn reading(&self, source: &Source, chip: analysis::Chip, settings: &Settings) -> Reading {
        source::reading(source, chip.into(), settings)
    }

    fn cut(&self, above: &str, line: &str) -> Cut {
        source::cut(above, line)
    }

    fn link(&self, _: &Source, program: &Program, links: &mut Links) {
        links::link(program, links);
    }

    fn machine<'a>(&self, code: Code<'a>) -> Box<dyn Machine + 'a> {
        Box::new(machine::Amd::new(code))
    }

    fn mnemonics(&self, chip: analysis::Chip) -> Vec<String> {
        describe::mnemonics(chip.into())
    }

    fn modifiers(&self, chip: analysis::Chip, mnemonic: &str) -> Vec<String> {
        describe::modifiers(chip.into(), mnemonic)
    }

    fn signature(&self, chip: analysis::Chip, mnemonic: &str) -> Option<Vec<String>> {
        describe::signature(chip.into(), mnemonic)
    }
}
