//! Reads the lines of every dialect into a program.

pub mod detect;
pub mod frame;
mod instruction;
mod nak;
mod names;
mod sections;
mod syntax;
mod varying;

use std::ops::Range;
use std::sync::Arc;

use gpuasm_analysis::{Chip, MarkKind, Origin, Program};
use gpuasm_isa::Settings;
use gpuasm_isa::rules::UNANALYSED;
use gpuasm_syntax::Source;

use self::frame::Frame;
use self::names::Names;
use self::sections::{Included, Section};
use crate::chip::{self, VOLTA};
use crate::control::Notation;

/// The kind of `MarkKind::Own` whose value is the unit of a register that the assembler has yet to pick.
pub const VIRTUAL_REGISTER: u8 = 0;
/// The kind that stands before an instruction whose yield flag cannot be encoded.
pub const BAD_YIELD: u8 = 1;

#[derive(Clone)]
struct SharedSettings(Arc<Settings>);

/// A session's settings never change.
impl PartialEq for SharedSettings {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct SharedWord {
    bits: u64,
    /// Lines since it.
    distance: u16,
    /// The first of its three fields that no instruction has taken.
    next_slot: u32,
    /// The latest instruction's own encoding is yet to come, on a line that looks like a control word.
    awaits_encoding: bool,
}

#[derive(Clone, PartialEq)]
pub struct Reader {
    settings: SharedSettings,
    chip: Chip,
    is_nak: bool,
    /// Whose notation a field such as `05:2:-:Y:4` is in, if anything tells.
    short_notation: Option<Notation>,
    /// That of the latest control field.
    notation: Notation,
    section: Section,
    in_comment: bool,
    in_schedule_block: bool,
    /// The latest instruction had an address. Around those, a line that is no instruction is the tool's own talk.
    in_listing: bool,
    shared_word: Option<SharedWord>,
    names: Arc<Names>,
    said_bare: bool,
    said_ambiguous: bool,
    saw_nak_block: bool,
    /// How many lines includes have brought in.
    included_lines: u32,
}

/// A line of the checked file or of one that it includes.
#[derive(Clone, Copy)]
struct Line<'a> {
    source: &'a Source,
    number: u32,
    text: &'a str,
    included: Option<&'a Included>,
}

impl Line<'_> {
    fn origin(&self, columns: Range<usize>, out: &mut Program) -> Origin {
        match self.included {
            Some(included) => {
                out.expanded(included.call, Some(included.frame.clone()), self.number, &self.text[columns])
            }
            None => Origin::new(self.number, columns),
        }
    }

    /// The columns of a part of its text.
    fn columns_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    fn mark(&self, name: &str, kind: MarkKind, out: &mut Program) {
        let origin = self.origin(self.columns_of(name), out);
        out.mark(origin, kind, name);
    }
}

impl Reader {
    pub fn new(source: &Source, chip: Chip, settings: &Settings) -> Self {
        let dialect = settings.dialect.as_deref();
        let is_nak = dialect == Some("nak") || detect::is_nak(source);
        let short_notation = detect::short_notation(source, chip, dialect);
        let is_short = matches!(dialect, Some("maxas" | "turingas")) || detect::has_short_signs(source);
        Self {
            settings: SharedSettings(Arc::new(settings.clone())),
            chip,
            is_nak,
            short_notation,
            notation: if is_nak {
                Notation::Nak
            } else {
                short_notation.filter(|_| is_short).unwrap_or(Notation::CuAssembler)
            },
            section: Section::Code,
            in_comment: false,
            in_schedule_block: false,
            in_listing: false,
            shared_word: None,
            names: Arc::default(),
            said_bare: false,
            said_ambiguous: false,
            saw_nak_block: false,
            included_lines: 0,
        }
    }

    /// Returns how many lines it consumed.
    fn read_line(&mut self, line: Line, out: &mut Program) -> u32 {
        let consumed = self.dispatch(line, out);
        if let Some(word) = &mut self.shared_word {
            word.distance = word.distance.saturating_add(consumed as u16);
        }
        consumed
    }

    fn dispatch(&mut self, line: Line, out: &mut Program) -> u32 {
        let mut start = 0;
        if self.in_comment {
            let Some(end) = line.text.find("*/") else { return 1 };
            (start, self.in_comment) = (end + 2, false);
        }
        if self.section != Section::Code && self.read_in_section(line, out) {
            return 1;
        }
        let mut frame = Frame::of_listing(line.text, start);
        while let Some(label) = frame.label(line.text).filter(|_| !self.is_nak) {
            self.label(line, label, out);
            frame = Frame::new(line.text, line.columns_of(label).end + 1);
        }
        self.in_comment = frame.opens_comment;
        if frame.is_lone_word() {
            self.read_shared_word(&frame);
        } else if frame.control.is_some() || !self.read_structure(line, &frame, out) {
            return self.read_instruction(line, &frame, out);
        }
        1
    }

    fn label(&mut self, line: Line, name: &str, out: &mut Program) {
        match name.strip_prefix(".text.") {
            Some(kernel) => self.start_kernel(line, kernel, out),
            None => line.mark(name, MarkKind::Label, out),
        }
    }

    fn start_kernel(&mut self, line: Line, name: &str, out: &mut Program) {
        line.mark(name, MarkKind::Scope, out);
        line.mark(name, MarkKind::Kernel, out);
        self.shared_word = None;
    }

    /// Reads a line that is no instruction, and returns whether it is one of those.
    fn read_structure(&mut self, line: Line, frame: &Frame, out: &mut Program) -> bool {
        let body = &line.text[frame.body.clone()];
        if body.is_empty() {
            let comment = line.text.trim_ascii();
            if let Some(name) = comment.strip_prefix("# Kernel:") {
                self.start_kernel(line, name.trim_ascii(), out);
            }
            return true;
        }
        if body.starts_with('.') {
            self.read_directive(line, body, out);
            return true;
        }
        if frame.address.is_some() {
            return false;
        }
        if body.starts_with(['<', '[']) {
            return self.read_tag(line, line.text[frame.body.start..].trim_ascii_end(), out);
        }
        !frame.terminated
            && (self.read_heading(line, body, out) || (self.is_nak && self.read_nak_block(line, body, out)))
    }

    fn read_directive(&mut self, line: Line, body: &str, out: &mut Program) {
        let (name, arguments) = body.split_once([' ', '\t']).unwrap_or((body, ""));
        match name {
            ".section" if !arguments.trim_ascii_start().trim_start_matches('"').starts_with(".text") => {
                self.section = Section::Data;
            }
            ".target" | ".headerflags" => {
                detect::target_in(body).into_iter().for_each(|target| self.switch_target(line, &target, out));
            }
            ".byte" | ".short" | ".word" | ".dword" | ".long" | ".quad" => {
                self.unanalysed(line, line.columns_of(body), "raw words among the code are not decoded", out);
            }
            _ => {}
        }
    }

    /// Reads what cuobjdump, turingas's disassembler and NAK print between pieces of code.
    fn read_heading(&mut self, line: Line, body: &str, out: &mut Program) -> bool {
        let function = body.split_once("Function").and_then(|(_, rest)| rest.trim_ascii_start().strip_prefix(':'));
        if let Some(name) = function {
            self.start_kernel(line, name.trim_ascii(), out);
        } else if let Some(target) = detect::target_in(body) {
            self.in_listing = true;
            self.switch_target(line, &target, out);
        } else if body.starts_with("Fatbin ") {
            self.in_listing = true;
            self.section = if body.contains("ptx") { Section::Foreign } else { Section::Code };
        } else if self.is_nak && (body.contains("NIR for ") || body.starts_with("NAK IR") || body.starts_with("Stage:"))
        {
            self.section = if body.contains("calc_instr_deps") { Section::Code } else { Section::Foreign };
        } else {
            return false;
        }
        true
    }

    fn switch_target(&mut self, line: Line, target: &str, out: &mut Program) {
        let same_encoding = |chip| (chip::sm(chip) < VOLTA) == (chip::sm(self.chip) < VOLTA);
        match chip::parse(target) {
            Some(chip) if self.settings.0.chip_is_forced && same_encoding(chip) => {}
            Some(chip) => self.chip = chip,
            None => {
                let message = format!("code for {target} is not analysed: the supported chips are sm_50 to sm_121");
                self.unanalysed(line, line.columns_of(line.text.trim_ascii()), &message, out);
                self.section = Section::Foreign;
            }
        }
    }

    fn unanalysed(&self, line: Line, columns: Range<usize>, message: &str, out: &mut Program) {
        let origin = line.origin(columns, out);
        out.problem(origin, &UNANALYSED, message);
        self.stand_in(origin, out);
    }
}

impl gpuasm_isa::Reader for Reader {
    fn read(&mut self, source: &Source, number: u32, out: &mut Program) -> u32 {
        number + self.read_line(Line { source, number, text: source.line(number), included: None }, out)
    }

    fn finish(&self, source: &Source, out: &mut Program) {
        let last = source.last_written_line();
        let origin = Origin::new(last, 0..source.line(last).len());
        if let Some(closer) = self.section.closer().or(self.in_comment.then_some("*/")) {
            out.problem(origin, &gpuasm_isa::rules::INVALID_SYNTAX, format!("the file ends without {closer}"));
        } else if self.section == Section::Foreign && self.is_nak && !self.saw_nak_block {
            let message = "this dump ends before 'NAK IR after calc_instr_deps:', the only stage with control bits";
            out.problem(origin, &crate::rules::TRUNCATED_LISTING, message);
        }
    }
}
