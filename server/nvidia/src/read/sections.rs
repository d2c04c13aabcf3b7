//! Stretches of a file that are not code: data, other stages of a dump, and the tagged blocks of maxas and turingas.

use std::sync::Arc;

use gpuasm_analysis::{Frame, FrameKind, MarkKind, Origin, Program};
use gpuasm_isa::rules::{INVALID_SYNTAX, LIMIT, MISSING_INCLUDE};

use super::names::{Declaration, Meaning};
use super::syntax::{self, Kind};
use super::{Line, Reader, VIRTUAL_REGISTER};
use crate::control::Notation;
use crate::registers::FIRST_VIRTUAL;

const MAX_INCLUDE_DEPTH: u32 = 16;
const MAX_INCLUDED_LINES: u32 = 500_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Code,
    /// An ELF section other than `.text`.
    Data,
    /// PTX, an unsupported chip, or an early stage of NAK.
    Foreign,
    /// A block of declarations, and perhaps a script inside it with the text that ends that.
    Names(Block, Option<&'static str>),
    /// A script or a comment, until this text.
    Skipped(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Registers,
    Constants,
    /// turingas's `name, size`.
    Parameters,
}

impl Section {
    pub fn closer(self) -> Option<&'static str> {
        match self {
            Self::Names(_, Some(closer)) | Self::Skipped(closer) => Some(closer),
            Self::Names(..) => Some("the closing tag of its names"),
            _ => None,
        }
    }
}

pub struct Included {
    pub call: Origin,
    pub frame: Arc<Frame>,
    depth: u32,
}

fn has_closer(text: &str, closer: &str) -> bool {
    text.as_bytes().windows(closer.len()).any(|window| window.eq_ignore_ascii_case(closer.as_bytes()))
}

/// What ends the script that `text` starts, and whether the script writes text.
fn script_at(text: &str) -> Option<(&'static str, bool)> {
    match text.as_bytes() {
        [b'[', b'+', ..] => Some(("+]", true)),
        [b'[', b'-', ..] => Some(("-]", false)),
        [b'<', tag @ ..] if tag.get(..4)?.eq_ignore_ascii_case(b"CODE") => Some(("</CODE", true)),
        _ => None,
    }
}

impl Reader {
    /// Returns whether the line belongs to the section. One that ends it may be for the caller to read.
    pub(super) fn read_in_section(&mut self, line: Line, out: &mut Program) -> bool {
        let text = line.text.trim_ascii();
        match self.section {
            Section::Code => return false,
            Section::Data | Section::Foreign => {
                let resumes = match self.section {
                    Section::Data => {
                        text.split_ascii_whitespace().next() == Some(".section") || text.starts_with(".text.")
                    }
                    _ => text.starts_with("NAK IR after calc_instr_deps") || text.starts_with("Fatbin "),
                };
                if resumes || text.starts_with("code for sm_") {
                    self.section = Section::Code;
                    return false;
                }
            }
            Section::Skipped(closer) if has_closer(text, closer) => self.section = Section::Code,
            Section::Names(block, Some(closer)) if has_closer(text, closer) => {
                self.section = Section::Names(block, None)
            }
            Section::Skipped(_) | Section::Names(_, Some(_)) => {}
            Section::Names(_, None) if text.starts_with("</") => self.section = Section::Code,
            Section::Names(block, None) => self.read_declaration(line, block, out),
        }
        true
    }

    fn read_declaration(&mut self, line: Line, block: Block, out: &mut Program) {
        let text =
            line.text.split('#').next().and_then(|text| text.split("//").next()).unwrap_or(line.text).trim_ascii();
        let script = text.match_indices(['[', '<']).find_map(|(at, _)| Some((at, script_at(&text[at..])?)));
        if let Some((at, (closer, _))) = script {
            self.section = Section::Names(block, (!has_closer(&text[at + 2..], closer)).then_some(closer));
        }
        if script.is_some() || text.contains('{') {
            // A constant is a constant whatever its value.
            match text.split_once(':').filter(|_| block == Block::Constants && script.is_some_and(|(at, _)| at > 0)) {
                Some((name, _)) => self.declare(line, Ok(vec![constant(line, name, Meaning::Constant)]), out),
                None => Arc::make_mut(&mut self.names).incomplete = true,
            }
            return;
        }
        let declared = match block {
            _ if text.is_empty() => return,
            Block::Registers => {
                syntax::parse(&line.text[..line.columns_of(text.trim_end_matches(',')).end], |parsed| match parsed {
                    Ok(Some(node)) if node.kind() == Kind::RegisterMapping => {
                        self.names.mapping(node, self.short_notation == Some(Notation::Maxas))
                    }
                    _ => Err("a line of register names looks like 0-3, 8 : a<0-3>, b".into()),
                })
            }
            Block::Constants => match text.split_once(':') {
                Some((name, value)) => Ok(vec![constant(line, name, self.names.meaning_of_value(value.trim_ascii()))]),
                None => Err("a constant looks like name : c[0x0][0x140]".into()),
            },
            Block::Parameters => match text.split_once(',') {
                Some((name, _)) => Ok(vec![constant(line, name, Meaning::Constant)]),
                None => Err("a parameter looks like name, 8".into()),
            },
        };
        self.declare(line, declared, out);
    }

    fn declare(&mut self, line: Line, declared: Result<Vec<Declaration>, String>, out: &mut Program) {
        let names = Arc::make_mut(&mut self.names);
        let outcome = declared.and_then(|declared| {
            declared.into_iter().try_for_each(|Declaration { name, columns, meaning }| {
                let unit = if let Meaning::Register(register) = meaning { register.unit } else { None };
                let origin = line.origin(columns, out);
                out.mark(origin, MarkKind::Symbol(unit.filter(|unit| *unit < FIRST_VIRTUAL).map(i64::from)), &name);
                if let Some(unit) = unit.filter(|unit| *unit >= FIRST_VIRTUAL) {
                    out.mark(origin, MarkKind::Own(VIRTUAL_REGISTER, unit.into()), &name);
                }
                names.declare(&name, meaning)
            })
        });
        if let Err(message) = outcome {
            names.incomplete = true;
            let origin = line.origin(line.columns_of(line.text.trim_ascii()), out);
            out.problem(origin, &INVALID_SYNTAX, message);
        }
    }

    /// Reads a line that starts with a tag or a script, and returns whether it does.
    pub(super) fn read_tag(&mut self, line: Line, text: &str, out: &mut Program) -> bool {
        if let Some((closer, writes)) = script_at(text) {
            if writes {
                self.unanalysed(
                    line,
                    line.columns_of(text),
                    "embedded scripts are never run, so their code is not analysed",
                    out,
                );
            }
            if !has_closer(&text[2..], closer) {
                self.section = Section::Skipped(closer);
            }
            return true;
        }
        let Some(tag) = text.strip_prefix('<').and_then(|tag| tag.split([' ', '\t', '>']).next()) else { return false };
        let closed_here = text.contains("</");
        match tag.to_ascii_uppercase().as_str() {
            "REGISTER_MAPPING" | "REGS" if !closed_here => self.section = Section::Names(Block::Registers, None),
            "CONSTANT_MAPPING" if !closed_here => self.section = Section::Names(Block::Constants, None),
            "PARAMS" | "CONSTS" if !closed_here => self.section = Section::Names(Block::Parameters, None),
            "COMMENT" if !closed_here => self.section = Section::Skipped("</COMMENT>"),
            "SMEM" if !closed_here => self.section = Section::Skipped("</SMEM>"),
            "SCHEDULE_BLOCK" => self.in_schedule_block = true,
            "/SCHEDULE_BLOCK" => self.in_schedule_block = false,
            "ORDERED" | "/ORDERED" | "COMMENT" | "SMEM" => {}
            "INCLUDE" => return text.split('"').nth(1).map(|name| self.include(line, name, out)).is_some(),
            _ => return false,
        }
        true
    }

    fn include(&mut self, line: Line, name: &str, out: &mut Program) {
        let origin = line.origin(line.columns_of(name), out);
        let depth = line.included.map_or(0, |outer| outer.depth) + 1;
        let from = line.included.and_then(|outer| outer.frame.file.as_deref());
        let settings = self.settings.0.clone();
        // maxas looks for the path as written, and then for the file's own name in its include folder.
        let own_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let (rule, message) = match settings.include(name, from).or_else(|_| settings.include(own_name, from)) {
            _ if self.included_lines > MAX_INCLUDED_LINES => return,
            Ok((path, source))
                if depth <= MAX_INCLUDE_DEPTH
                    && self.included_lines.saturating_add(source.line_count()) <= MAX_INCLUDED_LINES =>
            {
                self.included_lines += source.line_count();
                out.mark(origin, MarkKind::Include, &path.to_string_lossy());
                let caller = line.included.map(|outer| (outer.frame.clone(), line.number));
                let frame = Arc::new(Frame { kind: FrameKind::Include, name: name.into(), file: Some(path), caller });
                let included = Included { call: line.included.map_or(origin, |outer| outer.call), frame, depth };
                let mut number = 0;
                while number < source.line_count() {
                    let inner = Line { source: &source, number, text: source.line(number), included: Some(&included) };
                    number += self.read_line(inner, out);
                }
                return;
            }
            Ok(_) => {
                self.included_lines = u32::MAX;
                (
                    &LIMIT,
                    format!("includes go past the limit of {MAX_INCLUDE_DEPTH} levels or {MAX_INCLUDED_LINES} lines"),
                )
            }
            Err(error) => (&MISSING_INCLUDE, format!("cannot read {name} ({error}); name its folder with -I")),
        };
        out.problem(origin, rule, message);
        Arc::make_mut(&mut self.names).incomplete = true;
        self.stand_in(origin, out);
    }

    /// Reads NAK's `block 2 L7 [0] -> {` and `} -> [3]`. Each shader starts at block 0.
    pub(super) fn read_nak_block(&mut self, line: Line, body: &str, out: &mut Program) -> bool {
        syntax::parse(body, |parsed| match parsed.ok().flatten() {
            Some(node) if node.kind() == Kind::BlockHeader => {
                let label = node.child(Kind::Identifier).map_or(body, |label| &body[label.range()]);
                self.saw_nak_block = true;
                if node.child(Kind::Number).is_some_and(|number| number.text() == "0") {
                    self.start_kernel(line, label, out);
                } else {
                    line.mark(label, MarkKind::Label, out);
                }
                true
            }
            node => node.is_some_and(|node| matches!(node.kind(), Kind::BlockFooter | Kind::Heading)),
        })
    }
}

/// An element such as `param[0]` declares `param`.
fn constant(line: Line, name: &str, meaning: Meaning) -> Declaration {
    let name = name.split('[').next().unwrap_or(name).trim_ascii();
    Declaration { name: name.to_owned(), columns: line.columns_of(name), meaning }
}
