//! Adreno's ir3, as Mesa's freedreno and Turnip print and assemble it.

mod chip;
mod control;
mod delays;
mod flow;
mod hoist;
mod machine;
mod opcodes;
mod present;
mod read;
mod registers;
mod rules;
mod spell;
mod timing;
mod view;
mod waits;

use gpuasm_analysis::{Chip, Links, Program, Rule};
use gpuasm_isa::{Code, Cut, Isa, Machine, Reading, Settings};
use gpuasm_syntax::Source;

use opcodes::{Class, FAMILIES, Mnemonic};

pub struct Ir3;

/// One chip for each behaviour, the strictest first.
const REPRESENTATIVES: [&str; 6] = ["a630", "a660", "a830", "a750", "a530", "a420"];
/// Text that no chip before this generation has.
const SIGNS: [(&str, u8); 9] = [
    ("(last)", 7),
    ("alias.", 7),
    ("up0.", 7),
    ("(eogm)", 7),
    ("(eolm)", 7),
    ("mova1.u", 7),
    (".base", 6),
    (".imm", 6),
    ("shps ", 6),
];

impl Isa for Ir3 {
    fn name(&self) -> &'static str {
        "adreno"
    }

    fn language_id(&self) -> &'static str {
        "ir3"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["ir3", "asm"]
    }

    fn recognises(&self, source: &Source) -> bool {
        read::recognises(source)
    }

    fn rules(&self) -> &'static [&'static Rule] {
        rules::ALL
    }

    fn chips(&self) -> Vec<String> {
        chip::chips().map(|(_, name)| name.into()).collect()
    }

    fn chip(&self, name: &str) -> Option<Chip> {
        chip::named(name)
    }

    fn chip_name(&self, chip: Chip) -> String {
        chip::name(chip).into()
    }

    fn declared_target(&self, _: &Source) -> Option<String> {
        None
    }

    fn possible_chips(&self, source: &Source) -> Vec<Chip> {
        let head = source.head(read::HEAD_BYTES).as_bytes();
        let is_in_code = |at: usize| !head[source.line_start(source.line_at(at))..at].contains(&b';');
        let sign = SIGNS.iter().find(|(sign, _)| memchr::memmem::find_iter(head, sign).any(is_in_code));
        let earliest = sign.map_or(0, |&(_, generation)| generation);
        REPRESENTATIVES
            .into_iter()
            .filter_map(chip::named)
            .filter(|&it| chip::Model::of(it).generation >= earliest)
            .collect()
    }

    fn reading(&self, source: &Source, chip: Chip, _: &Settings) -> Reading {
        Reading::new(read::Reader::new(source, chip))
    }

    fn cut(&self, _: &str, line: &str) -> Cut {
        let text = &line[read::Frame::of(line).end..];
        if text.starts_with(read::HEADING) || text.starts_with(read::FOOTER) { Cut::Here } else { Cut::No }
    }

    fn link(&self, _: &Source, program: &Program, links: &mut Links) {
        flow::link(program, links);
    }

    fn machine<'a>(&self, code: Code<'a>) -> Box<dyn Machine + 'a> {
        Box::new(view::View::new(code))
    }

    fn mnemonics(&self, chip: Chip) -> Vec<String> {
        let generation = chip::Model::of(chip).generation;
        let families = FAMILIES
            .iter()
            .filter(|it| it.generations.contains(&generation) && !matches!(it.class, Class::Prefetch | Class::Opaque));
        families.flat_map(|family| family.names).map(|&name| name.into()).collect()
    }

    fn modifiers(&self, _: Chip, mnemonic: &str) -> Vec<String> {
        let suffixes = Mnemonic::parse(mnemonic.trim_end_matches('.')).map_or(&[][..], |it| it.family().suffixes());
        suffixes.iter().map(|suffix| format!(".{suffix}")).collect()
    }

    fn signature(&self, _: Chip, mnemonic: &str) -> Option<Vec<String>> {
        Some(Mnemonic::parse(mnemonic)?.family().signature().into_iter().map(Into::into).collect())
    }
}
