//! Writes a plan into the text: control fields, encodings, and the instructions that come and go.

use std::collections::BTreeMap;
use std::ops::Range;

use gpuasm_analysis::{Flow, InstrId, MarkKind};
use gpuasm_isa::Code;
use gpuasm_syntax::{Edit, Span};

use super::Plan;
use crate::chip::{self, VOLTA};
use crate::control::{Control, MAX_STALL, Notation};
use crate::detail::{Detail, Traits};
use crate::encoding::{self, Bits};
use crate::queue::GROUP_COUNTER;
use crate::read::frame::Frame;
use crate::statement::number;

/// ptxas's stall on a `WARPGROUP.DEPBAR`.
const GROUP_WAIT_STALL: u8 = 2;

pub(super) struct Writer<'a> {
    code: &'a Code<'a>,
    edits: Vec<Edit>,
    /// The new encodings, by line. One word may hold the fields of three instructions.
    words: BTreeMap<u32, u64>,
    /// How many instructions come or go just before each of these.
    growth: BTreeMap<InstrId, i32>,
}

pub(super) fn edits(code: &Code, plan: &Plan) -> Vec<Edit> {
    let mut writer = Writer::new(code);
    let is_writable =
        |at: InstrId| !code.program[at].origin.is_expanded() && !plan.graph.detail(at).is(Traits::GARBLED);
    let mut nops = BTreeMap::<InstrId, u8>::new();
    for (&at, &control) in plan.fields.iter().filter(|(at, _)| is_writable(**at) && !plan.deleted.contains(at)) {
        writer.field(at, control.capped());
        for next in if control.stall > MAX_STALL { plan.graph.cfg.after(at) } else { Default::default() } {
            let cycles = nops.entry(next).or_default();
            *cycles = (control.stall - MAX_STALL).max(*cycles);
        }
    }
    for (at, mut cycles) in nops.into_iter().filter(|(at, _)| is_writable(*at)) {
        while cycles > 0 {
            let stall = cycles.min(MAX_STALL);
            writer.insert(at, "NOP", [encoding::NOP, 0], stall);
            cycles -= stall;
        }
    }
    for (&at, &count) in plan.group_waits.iter().filter(|(at, _)| is_writable(**at)) {
        let text = format!("WARPGROUP.DEPBAR.LE gsb0, {count:#x}");
        writer.insert(at, &text, encoding::group_wait(count), GROUP_WAIT_STALL);
    }
    plan.counts.iter().for_each(|(&at, &count)| writer.count(at, count));
    plan.deleted.iter().filter(|&&at| is_writable(at)).for_each(|&at| writer.delete(at));
    writer.finish()
}

impl<'a> Writer<'a> {
    pub fn new(code: &'a Code<'a>) -> Self {
        Self { code, edits: Vec::new(), words: BTreeMap::new(), growth: BTreeMap::new() }
    }

    pub fn finish(mut self) -> Vec<Edit> {
        self.move_offsets();
        for (line, word) in std::mem::take(&mut self.words) {
            let (text, frame) = self.line(line);
            if let Some(digits) = frame.word.clone().filter(|_| frame.word_value != Some(word)) {
                let is_upper = text[digits.clone()].contains(|digit: char| digit.is_ascii_uppercase());
                self.replace(line, digits, if is_upper { format!("{word:016X}") } else { format!("{word:016x}") });
            }
        }
        self.edits
    }

    pub fn line(&self, line: u32) -> (&'a str, Frame) {
        let text = self.code.source.line(line);
        (text, Frame::of_instruction(text))
    }

    pub fn replace(&mut self, line: u32, columns: Range<usize>, text: impl Into<String>) {
        self.edits.push(self.code.source.replace(Span::new(line, columns), text));
    }

    pub fn bits(&self, line: u32, bits: Bits) -> Option<u64> {
        let (_, frame) = self.line(line);
        frame.word_value.map(|word| bits.of(word))
    }

    pub fn set_bits(&mut self, line: u32, bits: Bits, value: u64) {
        if let Some(old) = self.words.get(&line).copied().or_else(|| self.bits(line, Bits::ALL)) {
            self.words.insert(line, bits.with(old, value));
        }
    }

    /// The line of an instruction's first word. That of a pair's second half stands below it, perhaps past labels.
    pub fn word_line(&self, at: InstrId) -> Option<u32> {
        let end =
            self.code.program.instrs.get(at as usize + 1).map_or(self.code.source.line_count(), |it| it.origin.line);
        (self.code.program[at].origin.line..end).find(|&line| self.line(line).1.word.is_some())
    }

    /// The line and the place of an encoded control field.
    pub fn encoded_field(&self, at: InstrId) -> Option<(u32, Bits)> {
        let (instr, detail) = (&self.code.program[at], Detail::of(&self.code.program[at]));
        match detail.notation {
            Notation::OwnWord => Some((instr.origin.line + 1, encoding::OWN_FIELD)),
            Notation::SharedWord => {
                Some((instr.origin.line - u32::from(detail.word_distance), encoding::shared_field(instr.address?)))
            }
            _ => None,
        }
    }

    fn field(&mut self, at: InstrId, control: Control) {
        let instr = &self.code.program[at];
        let (detail, line, control) = (Detail::of(instr), instr.origin.line, control.with_needed_yield(instr.chip));
        let drops_reuse = control.yields && detail.is(Traits::REUSE) && chip::sm(instr.chip) >= VOLTA;
        if control == detail.control && !drops_reuse && !detail.is(Traits::BARE) {
            return;
        }
        let (text, frame) = self.line(line);
        if let Some((word_line, bits)) = self.encoded_field(at) {
            self.set_bits(word_line, bits, control.bits());
            if drops_reuse {
                self.set_bits(word_line, encoding::OWN_REUSE, 0);
            }
        } else if let Some(columns) =
            frame.control.clone().or(frame.nak_field(text).filter(|_| !detail.is(Traits::BARE)))
        {
            let old = &text[columns.clone()];
            let mut new = detail.notation.format(control, &if drops_reuse { without_reuse(old) } else { old.into() });
            // turingas goes on choosing a stall that the text leaves to it.
            if detail.notation == Notation::Turingas && old.ends_with('-') {
                new.replace_range(new.len() - 1.., "-");
            }
            self.replace(line, columns, new);
        } else if detail.notation == Notation::Nak {
            self.replace(line, frame.body.end..frame.body.end, format!(" // {}", detail.notation.format(control, "")));
        } else {
            self.replace(line, frame.start..frame.start, format!("{} ", detail.notation.format(control, "")));
        }
        if drops_reuse {
            for (offset, flag) in text[frame.body.clone()].match_indices(".reuse") {
                self.replace(line, frame.body.start + offset..frame.body.start + offset + flag.len(), "");
            }
        }
        if let Some(open) = frame.opens_pair.filter(|_| control.stall > 0 && at + 1 < self.code.program.len()) {
            self.part_pair((line, open), self.code.program[at + 1].origin.line);
        }
    }

    /// Takes nvdisasm's braces off two instructions that no longer issue together.
    fn part_pair(&mut self, (line, open): (u32, usize), second_line: u32) {
        self.replace(line, open..open + 1, " ");
        let (_, second) = self.line(second_line);
        if let Some(close) = second.closes_pair {
            self.replace(second_line, close..close + 1, if second.terminated { " " } else { ";" });
        }
    }

    fn count(&mut self, at: InstrId, count: u8) {
        let (instr, span, text) = (&self.code.program[at], self.code.span(at), self.code.text(at));
        let Some(operand) = text.split(',').nth(1).map(str::trim_ascii) else { return };
        let start = span.start as usize + operand.as_ptr().addr() - text.as_ptr().addr();
        let new = if operand.starts_with("0x") { format!("{count:#x}") } else { count.to_string() };
        self.replace(span.line, start..start + operand.len(), new);
        if let Some(line) = self.encoded_field(at).and(self.word_line(at)) {
            let is_group = self.code.program.waits(instr).any(|wait| wait.counter == GROUP_COUNTER);
            let (word, bits) = encoding::count(chip::sm(instr.chip), is_group);
            self.set_bits(line + word, bits, count.into());
        }
    }

    /// Adds an instruction before `at`, written like it but without an address.
    fn insert(&mut self, at: InstrId, statement: &str, words: [u64; 2], stall: u8) {
        let instr = &self.code.program[at];
        let (notation, line) = (Detail::of(instr).notation, instr.origin.line);
        let control = Control { stall, ..Control::default() }.with_needed_yield(instr.chip);
        let ((text, frame), field) = (self.line(line), notation.format(control, ""));
        let blanks = |columns: Range<usize>| text[columns].replace(|letter| letter != '\t', " ");
        let (margin, ending) = (blanks(0..frame.start), self.code.source.line_ending(line));
        let new = match (notation, &frame.word) {
            (Notation::OwnWord, Some(word)) => {
                let second = encoding::OWN_FIELD.with(words[1], control.bits());
                let code = format!("{}{statement} ;", blanks(frame.start..frame.body.start));
                let width = word.start.saturating_sub(frame.start + "/* 0x".len()).max(code.len() + 1);
                format!("{code:width$}/* {:#018x} */{ending}{margin}{:width$}/* {second:#018x} */", words[0], "")
            }
            (Notation::Nak, _) => format!("{} // {field}", statement.to_ascii_lowercase()),
            (Notation::Maxas | Notation::Turingas, _) | (_, None) if frame.control.is_some() => {
                let gap = blanks(frame.control.as_ref().map_or(0, |it| it.end)..frame.body.start);
                format!("{field}{gap}{statement}{};", if notation == Notation::CuAssembler { " " } else { "" })
            }
            _ => format!("{field} {statement} ;"),
        };
        self.replace(line, frame.start..frame.start, format!("{new}{ending}{margin}"));
        *self.growth.entry(at).or_default() += 1;
    }

    fn delete(&mut self, at: InstrId) {
        let line = self.code.program[at].origin.line;
        let (text, frame) = self.line(line);
        if let Some((second, _)) = self.encoded_field(at) {
            self.edits.push(self.code.source.delete_line(second));
        }
        // A label or a comment keeps the line.
        if text[..frame.start].trim_ascii().is_empty() && frame.comment.is_none() && !text.contains('#') {
            self.edits.push(self.code.source.delete_line(line));
        } else {
            let end = text[frame.body.end..].find(';').map_or(frame.body.end, |at| frame.body.end + at + 1);
            self.replace(line, frame.start..end, "");
        }
        *self.growth.entry(at).or_default() -= 1;
    }

    /// Keeps turingas's numeric branches on their targets.
    fn move_offsets(&mut self) {
        let program = self.code.program;
        for mark in program.marks.iter().filter(|mark| !self.growth.is_empty() && !mark.origin.is_expanded()) {
            let MarkKind::TargetOffset(offset) = mark.kind else { continue };
            let (next, Some(target)) = (mark.at + 1, mark.at.checked_add_signed(offset)) else { continue };
            let growth: i32 = self.growth.range(next.min(target)..next.max(target)).map(|(_, growth)| growth).sum();
            let span = Span::new(mark.origin.line, mark.origin.start.into()..mark.origin.end.into());
            if let Some(old) =
                number(self.code.source.slice(span)).filter(|_| growth != 0 && program[mark.at].flow != Flow::Stop)
            {
                let new = old + i64::from(if target < next { -growth } else { growth }) * encoding::INSTRUCTION_BYTES;
                let sign = if new < 0 { "-" } else { "" };
                self.edits.push(self.code.source.replace(span, format!("{sign}{:#x}", new.abs())));
            }
        }
    }
}

/// An old CuAssembler field or a NAK one, with its reuse flags cleared.
fn without_reuse(field: &str) -> String {
    match field.split_once(":B") {
        Some((_, rest)) => format!("[----:B{rest}"),
        None => field.split(' ').filter(|word| !word.starts_with("reuse=")).collect::<Vec<_>>().join(" "),
    }
}
