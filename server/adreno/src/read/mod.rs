//! Reads driver listings, debug logs, decoder output and computerator sources.

mod declarations;
mod frame;
mod lower;
mod statement;
mod syntax;
mod varying;

use gpuasm_analysis::{Chip, Instr, MarkKind, Origin, Program};
use gpuasm_isa::rules::INVALID_SYNTAX;
use gpuasm_isa::stencils::Operands;
use gpuasm_syntax::Source;
use memchr::memmem;
use smallvec::SmallVec;

pub(crate) use declarations::Declared;
pub(crate) use frame::Frame;
pub(crate) use syntax::{Head, word_len};

use crate::chip::Model;
use crate::control::{Bits, Control, Stage};
use crate::opcodes::Mnemonic;
use crate::registers::Register;

pub(crate) const HEADING: &str = "Native code";
pub(crate) const FOOTER: &str = "Stats:";
/// How much of a text is searched for signs of its kind.
pub(crate) const HEAD_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    /// Nothing of any shader has been read.
    Top,
    /// A shader has begun, but has no instruction yet.
    Header,
    Code,
    /// After an `end`: more code, padding or statistics.
    Tail,
    /// Between shaders.
    Outside,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Reader {
    chip: Chip,
    /// The text may hold anything between its shaders.
    is_log: bool,
    place: Place,
    /// The shader's lines have a prefix, so a line without one is somebody else's output.
    is_framed: bool,
    stage: Stage,
    /// `FULL_SYNC`, `FULL_NOP` and `PREAMBLE`, while their sections last.
    section: Bits,
    /// Flags that stood behind the last instruction or on a line of their own. Line ends mean nothing to Mesa's
    /// assembler, so they belong to the next instruction.
    carried: Bits,
    /// The value of `a1.x`, where it was set to a number since the last label.
    a1: Option<u16>,
    /// For the next texture instruction: each register that it names, and what it reads instead.
    aliases: SmallVec<[(Register, Option<Register>); 4]>,
}

impl Reader {
    pub fn new(source: &Source, chip: Chip) -> Self {
        Self {
            chip,
            is_log: is_log(source),
            place: Place::Top,
            is_framed: false,
            stage: Stage::Unknown,
            section: Bits::empty(),
            carried: Bits::empty(),
            a1: None,
            aliases: SmallVec::new(),
        }
    }

    fn begin_shader(&mut self, origin: Origin, name: &str, out: &mut Program) {
        out.mark(origin, MarkKind::Scope, "");
        out.mark(origin, MarkKind::Kernel, name);
        (self.place, self.stage, self.section, self.a1) = (Place::Header, Stage::Unknown, Bits::empty(), None);
        self.aliases.clear();
    }

    /// `Native code for unnamed FRAG shader NAME with blake3 HASH:`
    fn heading(&mut self, text: &str, origin: Origin, out: &mut Program) {
        let (before, after) = text.split_once(" shader").unwrap_or((text, ""));
        let stage = before.rsplit(' ').next().unwrap_or_default();
        let name = after.split(" with ").next().unwrap_or_default().trim_matches([' ', ':']);
        let name = if name.is_empty() || name == "(null)" { "shader" } else { name };
        self.begin_shader(origin, &format!("{stage} {name}"), out);
        self.stage = match stage {
            "FRAG" | "CL" | "COMPUTE" => Stage::FragmentOrCompute,
            "GEOM" | "TCS" => Stage::GeometryOrTessControl,
            _ => Stage::Other,
        };
    }

    /// Makes sure that there is a shader for a label or an instruction to go in.
    fn enter(&mut self, frame: &Frame, origin: Origin, out: &mut Program) {
        let restarts = frame.index == Some(0) && self.place != Place::Header;
        if restarts || self.place == Place::Outside {
            self.begin_shader(origin, "shader", out);
        }
        if matches!(self.place, Place::Top | Place::Header) {
            (self.place, self.is_framed) = (Place::Header, frame.is_present());
        }
    }

    /// Whether a line that is no known instruction should have been one.
    fn expects_code(&self, frame: &Frame, statement: &str) -> bool {
        let is_inside = self.place == Place::Code && (frame.is_present() || !self.is_framed);
        !self.is_log || is_inside || frame.encoding.is_some() || resembles_instruction(statement)
    }

    #[inline]
    fn stamp_or_read(&mut self, text: &str, frame: &Frame, origin: Origin, out: &mut Program) {
        if self.place != Place::Code || frame.index == Some(0) || !self.carried.is_empty() || !self.aliases.is_empty() {
            self.statement(text, frame, origin, out);
            return;
        }
        let (model, context) = (Model::of(self.chip), u64::from(self.section.bits()) << 8 | self.stage as u64);

        varying::STENCILS.with_borrow_mut(|stencils| {
            if let Err(unstamped) = stencils.stamp(text, context, &Instr::new(origin, self.chip), model, out) {
                let operands = self.statement(text, frame, origin, out);
                stencils.learn(unstamped, operands, model, out);
            }
        });
    }

    /// Returns the operands that may vary, if a stencil can stand for the text.
    #[inline(never)]
    fn statement(&mut self, text: &str, frame: &Frame, mut origin: Origin, out: &mut Program) -> Option<Operands<()>> {
        let mut statement = text;
        while let Some(rest) = statement[word_len(statement)..].strip_prefix(':') {
            let (name, rest) = (&statement[..word_len(statement)], rest.trim_ascii_start());
            if name.is_empty() || (self.is_log && !self.is_label_in_log(name, rest, frame)) {
                break;
            }
            let (start, end) = (usize::from(origin.start), usize::from(origin.end));
            let label = Origin::new(origin.line, start..start + name.len());
            self.enter(frame, label, out);
            out.mark(label, MarkKind::Label, name);
            (origin, statement) = (Origin::new(origin.line, start + statement.len() - rest.len()..end), rest);
            self.a1 = None;
        }
        if statement.is_empty() {
            return None;
        }
        let head = Head::of(statement);
        let rest = statement[head.len()..].trim_ascii_start();
        let trailing = only_waits(if head.opcode.is_empty() { statement } else { rest });
        if let Some(waits) = trailing {
            if head.opcode.is_empty() {
                self.carried |= waits;
                return None;
            }
            (statement, origin.end) = (&statement[..head.len()], origin.start + head.len() as u16);
        }
        let mnemonic = statement::mnemonic(head.opcode).filter(|_| !statement[head.len()..].starts_with(':'));
        let is_code = match mnemonic {
            // NIR and the driver's messages may start with a word such as `end` or `call`.
            Some(_) if self.is_log && self.place == Place::Outside => {
                resembles_instruction(statement) || statement == "end"
            }
            Some(_) => true,
            None => self.expects_code(frame, statement),
        };
        if !is_code {
            return None;
        }
        self.enter(frame, origin, out);
        if self.place == Place::Header {
            self.place = Place::Code;
        }
        let operands = self.instruction(statement, &head, mnemonic, origin, out);
        self.carried = trailing.unwrap_or_default();
        operands.filter(|_| statement.len() == text.len())
    }

    fn is_label_in_log(&self, name: &str, rest: &str, frame: &Frame) -> bool {
        let is_generated = name.strip_prefix('l').is_some_and(|number| number.parse::<u32>().is_ok());
        let is_inside = matches!(self.place, Place::Header | Place::Code | Place::Tail);
        is_generated
            || (is_inside && frame.is_present() == self.is_framed && (rest.is_empty() || resembles_instruction(rest)))
    }
}

impl gpuasm_isa::Reader for Reader {
    fn read(&mut self, source: &Source, line: u32, out: &mut Program) -> u32 {
        let whole = source.line(line);
        let frame = Frame::of(whole);
        let rest = &whole[frame.end..];
        let (code, comment) = rest.split_at(memchr::memchr(b';', rest.as_bytes()).unwrap_or(rest.len()));
        let code = code.trim_end();
        let origin = Origin::new(line, frame.end..frame.end + code.len());
        match code.as_bytes() {
            [] => self.comment(comment, origin, out),
            [b'@', ..] => self.directive(code, &frame, origin, out),
            [b'N', ..] if code.starts_with(HEADING) => self.heading(code, origin, out),
            b"Stats:" | [b'-', b' ', b's', b'h', ..] if self.is_log => self.place = Place::Outside,
            [b'S', b'I', b'M', b'D', b'0'..=b'9'] => {}
            _ if whole.len() > gpuasm_syntax::MAX_LINE_BYTES => {
                if self.expects_code(&frame, code) {
                    out.problem(origin, &INVALID_SYNTAX, gpuasm_syntax::ParseError::TooLong.to_string());
                }
            }
            _ => self.stamp_or_read(code, &frame, origin, out),
        }
        line + 1
    }
}

/// The flags of a text that is nothing but `(ss)` and `(sy)`.
fn only_waits(text: &str) -> Option<Bits> {
    let (head, mut control) = (Head::of(text), Control::default());
    let is_all = !text.is_empty() && head.flags.len() == text.len();
    (is_all && head.flags().all(|flag| matches!(flag, "ss" | "sy") && control.add(flag)))
        .then_some(control.bits | Bits::CARRIED)
}

/// Whether the statement is made of flags, a word and operands with a register or a target among them.
fn resembles_instruction(statement: &str) -> bool {
    let head = Head::of(statement);
    let operands = &statement[head.len()..];
    let has_flags = head.flags().next().is_some_and(|flag| Control::default().add(flag));
    let first = operands.split(',').next().unwrap_or_default().trim();
    let last_word = first.rsplit([')', '!', '[']).next().unwrap_or_default();
    let has_operand = Register::parse(&last_word[..word_len(last_word)]).is_some()
        || first.starts_with(['#', 'c', 'g']) && first.contains(['#', '[']);
    !head.opcode.is_empty() && (has_flags || (operands.starts_with([' ', '\t']) && has_operand))
}

fn is_log(source: &Source) -> bool {
    source.head_lines(HEAD_BYTES).take(16).any(|line| Frame::of(line).is_present()) || has_listing(source)
}

/// Whether a driver's heading or a decoder's prefix stands anywhere in the text.
fn has_listing(source: &Source) -> bool {
    source.lines_with("Native code for ").any(|line| line.contains(" shader ") && line.contains(" with "))
        || source.lines_with("x] ").take(64).any(|line| Frame::of(line).encoding.is_some())
}

pub(crate) fn recognises(source: &Source) -> bool {
    let is_ours = |line: &str| {
        let statement = &line[Frame::of(line).end..];
        let opcode = Head::of(statement).opcode;
        statement.starts_with("@localsize")
            || (resembles_instruction(statement)
                && statement.contains('.')
                && !statement.contains('_')
                && Mnemonic::parse(opcode).is_some()
                && !statement.contains('#'))
    };
    source.head_lines(HEAD_BYTES).any(is_ours)
        || (has_listing(source) && memmem::find(source.text().as_bytes(), b"r0.x").is_some())
}
