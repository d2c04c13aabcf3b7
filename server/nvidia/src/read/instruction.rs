//! Reads one instruction with its control field, wherever the dialect keeps that.

use std::ops::Range;
use std::sync::Arc;

use gpuasm_analysis::{Flags, Instr, MarkKind, Origin, Program, Rule};
use gpuasm_isa::rules::{INVALID_SYNTAX, UNANALYSED, UNDEFINED_SYMBOL};
use gpuasm_isa::stencils::Operands;
use gpuasm_syntax::ParseError;

use super::frame::Frame;
use super::syntax::{self, Builder, Fault, Kind, Node};
use super::varying::{self, Registers, STENCILS};
use super::{Line, Reader, SharedWord, nak};
use crate::chip::{self, VOLTA};
use crate::control::{Control, Notation};
use crate::detail::{Detail, Traits};
use crate::encoding::{self, OWN_FIELD};
use crate::lower::{add_control, add_hidden_descriptor, hidden_descriptor, is_hedged, lower, lower_unknown};
use crate::rules::{AMBIGUOUS_NOTATION, INVALID_CONTROL, NO_CONTROL_BITS, TRUNCATED_LISTING};
use crate::statement::Statement;
use crate::table::{self, Role};

const SCRIPT: &str = "embedded scripts are never run, so this instruction is not analysed";

/// Why an instruction's effects are unknown. With no rule, that has been said before.
struct Rejection {
    rule: Option<&'static Rule>,
    message: String,
    /// Within the statement.
    columns: Option<Range<usize>>,
}

impl Rejection {
    fn new(rule: &'static Rule, message: impl Into<String>) -> Self {
        Self { rule: Some(rule), message: message.into(), columns: None }
    }
}

/// What stands outside the statement.
struct Header {
    detail: Detail,
    /// The whole encoding, from sm_70 on.
    words: Option<[u64; 2]>,
    lines: u32,
}

/// What lowering takes from outside the statement.
#[derive(Clone, Copy)]
struct Context {
    notation: Notation,
    is_hedged: bool,
    descriptor: Option<u16>,
}

impl Reader {
    /// Returns how many lines it consumed.
    pub(super) fn read_instruction(&mut self, line: Line, frame: &Frame, out: &mut Program) -> u32 {
        let text = &line.text[frame.body.clone()];
        let is_framed = frame.address.is_some() || frame.control.is_some() || frame.terminated;
        if !is_framed && (self.in_listing || self.is_nak) && !self.looks_like_code(line, frame) {
            return 1;
        }
        self.in_listing |= frame.address.is_some();
        let Header { mut detail, words, lines } = self.header(line, frame, out);
        detail.traits |= if self.in_schedule_block { Traits::SCHEDULED } else { Traits::empty() };
        let origin = line.origin(frame.body.clone(), out);
        let mut instr = Instr::new(origin, self.chip);
        instr.address = frame.address;
        if detail.is(Traits::GARBLED) {
            instr.flags |= Flags::DRAINS;
        } else if detail.is(Traits::BARE) && !std::mem::replace(&mut self.said_bare, true) {
            let how = if frame.address.is_some() { "; cuobjdump -sass and nvdisasm -hex print them" } else { "" };
            let message = format!("instructions without control bits cannot be judged{how}. Hints show inferred ones");
            out.problem(origin, &NO_CONTROL_BITS, message);
        }

        detail.traits.set(Traits::REUSE, self.is_nak && line.text.contains("reuse="));
        let sm = chip::sm(self.chip);
        let descriptor = words.filter(|_| (80..90).contains(&sm)).and_then(|words| hidden_descriptor(text, words));
        let context = Context { notation: detail.notation, is_hedged: is_hedged(detail, sm), descriptor };
        match self.stamp_or_lower(line, text, &instr, context, out) {
            Ok(()) => add_control(detail, out),
            Err(Rejection { rule, message, columns }) => {
                if let Some(rule) = rule {
                    let within = |it: Range<usize>| frame.body.start + it.start..frame.body.start + it.end;
                    let place = columns.map_or(origin, |columns| line.origin(within(columns), out));
                    out.problem(place, rule, message);
                }
                // It may have been the wait that later code relies on.
                if text.contains("DEPBAR") {
                    instr.flags |= Flags::DRAINS;
                }
                lower_unknown(instr, detail, out);
            }
        }
        // To maxas and turingas, whatever follows the semicolon is a comment.
        if let Some(rest) =
            frame.rest.clone().filter(|_| !matches!(self.notation, Notation::Maxas | Notation::Turingas))
        {
            self.unanalysed(line, rest, "only the first statement of a line is analysed", out);
        }
        lines
    }

    #[inline]
    fn stamp_or_lower(
        &mut self,
        line: Line,
        text: &str,
        instr: &Instr,
        context: Context,
        out: &mut Program,
    ) -> Result<(), Rejection> {
        if self.is_nak || !self.names.is_empty() {
            return self.lower_text(line, text, instr, context, out).map(drop);
        }
        let Context { notation, is_hedged, descriptor } = context;
        let descriptor = descriptor.map_or(u8::MAX, |number| number as u8);
        let key = u32::from_le_bytes([notation as u8, self.notation as u8, is_hedged.into(), descriptor]);
        STENCILS.with_borrow_mut(|stencils| {
            let Err(unstamped) = stencils.stamp(text, key.into(), instr, &Registers, out) else { return Ok(()) };
            let lowered = self.lower_text(line, text, instr, context, out);
            stencils.learn(unstamped, lowered.as_ref().ok().cloned(), &Registers, out);
            lowered.map(drop)
        })
    }

    #[inline(never)]
    fn lower_text(
        &mut self,
        line: Line,
        text: &str,
        instr: &Instr,
        context: Context,
        out: &mut Program,
    ) -> Result<Operands<()>, Rejection> {
        syntax::parse(text, |parsed| match parsed {
            _ if text.contains("[+") && !self.is_nak => Err(Rejection::new(&UNANALYSED, SCRIPT)),
            Ok(Some(node)) if node.kind() == Kind::Instruction => {
                self.lower_node(line, text, node, instr.clone(), context, out)
            }
            Ok(_) if text.is_empty() => Err(Rejection::new(&INVALID_SYNTAX, "this control field has no instruction")),
            Err(ParseError::Invalid(_)) if text.contains('{') && self.notation == Notation::Turingas => {
                Err(Rejection::new(&UNANALYSED, SCRIPT))
            }
            Ok(_) => Err(Rejection::new(&INVALID_SYNTAX, "this is not an instruction")),
            Err(error) => Err(Rejection::new(&INVALID_SYNTAX, error.to_string())),
        })
    }

    /// Whether a line without an address, a control field or a semicolon is meant as an instruction.
    fn looks_like_code(&self, line: Line, frame: &Frame) -> bool {
        let text = &line.text[frame.body.clone()];
        let mut words = text.split_ascii_whitespace().filter(|word| !word.starts_with('@'));
        let mnemonic = words.next().and_then(|word| word.split('.').next()).unwrap_or("");
        if self.is_nak {
            let is_assignment = text.contains(" = ") && text.starts_with(['@', 'r', 'u', 'p', 'b', 'c', 'n']);
            return self.nak_field(line, frame).is_some()
                || is_assignment
                || table::find(&mnemonic.to_ascii_uppercase()).is_some();
        }
        table::find(mnemonic).is_some()
    }

    fn nak_field(&self, line: Line, frame: &Frame) -> Option<Range<usize>> {
        frame.nak_field(line.text).filter(|_| self.is_nak)
    }

    fn lower_node(
        &mut self,
        line: Line,
        text: &str,
        node: Node,
        instr: Instr,
        Context { notation, is_hedged, descriptor }: Context,
        out: &mut Program,
    ) -> Result<Operands<()>, Rejection> {
        let sm = chip::sm(self.chip);
        let mut statement = Statement::default();
        self.fill(&mut statement, node).map_err(|fault| self.reject(fault, text))?;
        let opcode = if self.is_nak { nak::opcode(&statement, sm) } else { table::find(statement.mnemonic) };
        let opcode = opcode
            .ok_or_else(|| Rejection::new(&UNANALYSED, format!("{} is not a known instruction", statement.mnemonic)))?;
        if let Some(number) = descriptor {
            add_hidden_descriptor(&mut statement, number);
        }
        // NAK puts the labels that convergence barriers name on a nop.
        if let ([label], Role::Nop, true) = (&statement.operands[..], opcode.role, self.is_nak) {
            line.mark(&text[label.start..][..label.text.len()], MarkKind::Label, out);
        }
        lower(opcode, &statement, instr, (notation, is_hedged), out)
            .map_err(|message| Rejection::new(&INVALID_SYNTAX, message))?;
        Ok(varying::operands(opcode, &statement, node))
    }

    /// A statement is too large to move about.
    fn fill<'a>(&self, statement: &mut Statement<'a>, node: Node<'a>) -> Result<(), Fault> {
        if self.is_nak {
            return nak::statement(node).map(|read| *statement = read);
        }
        let has_names = matches!(self.notation, Notation::Maxas | Notation::Turingas);
        let mut builder = Builder { statement, names: has_names.then_some(&self.names) };
        builder.instruction(node)?;
        let takes_label = || table::find(builder.statement.mnemonic).is_none_or(|opcode| opcode.role != Role::None);
        match builder.undefined_name() {
            Some(columns) if !takes_label() => Err(Fault::Undefined(columns)),
            _ => Ok(()),
        }
    }

    fn reject(&mut self, fault: Fault, text: &str) -> Rejection {
        match fault {
            Fault::Invalid(message) => Rejection::new(&INVALID_SYNTAX, message),
            Fault::Script => Rejection::new(&UNANALYSED, SCRIPT),
            Fault::Undefined(columns) if self.names.incomplete => {
                Rejection::new(&UNANALYSED, format!("{} may be declared by text that was not read", &text[columns]))
            }
            Fault::Undefined(columns) => {
                let name = &text[columns.clone()];
                let rule = self.names.is_news(name).then_some(&UNDEFINED_SYMBOL);
                if rule.is_some() {
                    Arc::make_mut(&mut self.names).note_reported(name);
                }
                let advice = match self.notation {
                    // One finding stands for all the names of a file that is written to be included.
                    Notation::Maxas | Notation::Turingas if !self.names.has_registers() => {
                        Arc::make_mut(&mut self.names).incomplete = true;
                        "no register names are declared above, so if another file includes this one, check that"
                    }
                    Notation::Maxas => "declare it above, in <REGISTER_MAPPING> or <CONSTANT_MAPPING>",
                    Notation::Turingas => "declare it above, in <regs>, <params> or <consts>",
                    _ => "only maxas and turingas sources name their registers",
                };
                Rejection { rule, message: format!("{name} is not defined; {advice}"), columns: Some(columns) }
            }
        }
    }

    fn header(&mut self, line: Line, frame: &Frame, out: &mut Program) -> Header {
        let mut header = Header { detail: Detail::bare(self.notation), words: None, lines: 1 };
        let whole = frame.word.clone().unwrap_or(frame.body.clone());
        let (notation, columns, parsed) = if let Some(columns) = frame.control.clone().or(self.nak_field(line, frame)) {
            let field = &line.text[columns.clone()];
            let notation = match self.short_notation {
                _ if frame.control.is_none() => Notation::Nak,
                _ if field.starts_with('[') => Notation::CuAssembler,
                Some(notation) => notation,
                None => return self.ambiguous(line, columns, header, out),
            };
            self.notation = notation;
            (notation, columns, notation.parse(field).map_err(|message| (&INVALID_CONTROL, message)))
        } else if chip::sm(self.chip) >= VOLTA {
            if frame.word.is_none() {
                return header;
            }
            let second = Frame::lone_word(line.source.line(line.number + 1));
            header.lines += u32::from(second.is_some());
            header.words = frame.word_value.zip(second.flatten()).map(Into::into);
            let bits = header.words.map(|[_, second]| OWN_FIELD.of(second));
            (
                Notation::OwnWord,
                whole,
                decode(bits, "its second word, which holds the control bits, is missing or cut short"),
            )
        } else {
            let Some(address) = frame.address.filter(|_| frame.word.is_some() || self.shared_word.is_some()) else {
                return header;
            };
            let slot = encoding::slot(address);
            let word = self.shared_word.as_mut().filter(|word| slot >= word.next_slot && word.distance < u16::MAX);
            let bits = word.map(|word| {
                // nvdisasm puts the encoding of a pair's second instruction on a line of its own.
                word.awaits_encoding = frame.word.is_none();
                (word.next_slot, header.detail.word_distance) = (slot + 1, word.distance);
                encoding::shared_field(address).of(word.bits)
            });
            (
                Notation::SharedWord,
                whole,
                decode(bits, "the control word that should stand above it is missing or cut short"),
            )
        };
        match parsed {
            Ok((control, automatic)) => {
                let traits = if automatic { Traits::SCHEDULED } else { Traits::empty() };
                header.detail = Detail { control, notation, traits, ..header.detail };
            }
            Err((rule, message)) => {
                header.detail.traits |= Traits::GARBLED;
                let origin = line.origin(columns, out);
                out.problem(origin, rule, message);
            }
        }
        header
    }

    fn ambiguous(&mut self, line: Line, columns: Range<usize>, mut header: Header, out: &mut Program) -> Header {
        if !std::mem::replace(&mut self.said_ambiguous, true) {
            let origin = line.origin(columns, out);
            let message = "nothing tells whether these control fields are maxas's or turingas's, which number \
                           scoreboards differently, so they are not judged; name the chip with --target, or set \
                           dialect = \"maxas\" or \"turingas\" in gpuasm.toml";
            out.problem(origin, &AMBIGUOUS_NOTATION, message);
        }
        header.detail.traits |= Traits::GARBLED;
        header
    }

    pub(super) fn read_shared_word(&mut self, frame: &Frame) {
        if let Some(word) = self.shared_word.as_mut().filter(|word| word.awaits_encoding) {
            word.awaits_encoding = false;
        } else if chip::sm(self.chip) < VOLTA {
            let word = |bits| SharedWord { bits, distance: 0, next_slot: 0, awaits_encoding: false };
            self.shared_word = frame.word_value.map(word);
        }
    }

    /// Stands in for code that cannot be read, which may hold any wait and take any time.
    pub(super) fn stand_in(&self, origin: Origin, out: &mut Program) {
        let mut instr = Instr::new(origin, self.chip);
        instr.flags = Flags::DRAINS;
        lower_unknown(instr, Detail { traits: Traits::BARE | Traits::GARBLED, ..Detail::bare(self.notation) }, out);
    }
}

fn decode(bits: Option<u64>, missing: &str) -> Result<(Control, bool), (&'static Rule, String)> {
    let bits = bits.ok_or_else(|| (&TRUNCATED_LISTING, format!("this instruction cannot be judged: {missing}")))?;
    Control::decode(bits).map(|control| (control, false)).map_err(|message| (&INVALID_CONTROL, message))
}
