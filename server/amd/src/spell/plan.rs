//! Instructions to add, rewrite and remove, and where in the text that happens.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use gpuasm_analysis::{Frame, InstrId};
use gpuasm_isa::Check;
use gpuasm_syntax::{Edit, Span};

use super::{counts, depends_on_position};
use crate::machine::Amd;
use crate::table::Op;

/// Where new instructions go: before a statement, or before the macro call that it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: u32,
    pub column: u32,
}

/// The order of new instructions at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    BeforeWaits,
    Waits,
    AfterWaits,
}

pub(super) struct Insertion {
    order: Order,
    text: String,
    pub bytes: u32,
}

pub struct Plan<'a> {
    pub amd: &'a Amd<'a>,
    pub check: &'a Check<'a>,
    pub(super) insertions: BTreeMap<Place, Vec<Insertion>>,
    /// The new text of statements, with the new first word of their encoding. Empty text removes one.
    pub(super) rewrites: BTreeMap<Span, (String, Option<u32>)>,
    /// The latest answer of `call_start` and its question, which keeps asking in text order linear.
    last_call: Cell<(InstrId, InstrId)>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(amd: &'a Amd<'a>, check: &'a Check<'a>) -> Self {
        Self { amd, check, insertions: BTreeMap::new(), rewrites: BTreeMap::new(), last_call: Cell::default() }
    }

    /// The first instruction of the outermost macro call or include that `at` comes from, or `at` itself.
    pub fn call_start(&self, at: InstrId) -> InstrId {
        let (first, last) = self.last_call.get();
        let known = |at: &InstrId| (first..=last).contains(at);
        let start = (0..=at).rev().find(|at| known(at) || self.starts_call(*at)).unwrap_or(0);
        self.last_call.set((if known(&start) { first } else { start }, at));
        self.last_call.get().0
    }

    pub(super) fn starts_call(&self, at: InstrId) -> bool {
        let frames = at.checked_sub(1).and_then(|before| self.outermost_frame(before).zip(self.outermost_frame(at)));
        frames.is_none_or(|(before, own)| !Arc::ptr_eq(before, own))
    }

    fn outermost_frame(&self, at: InstrId) -> Option<&'a Arc<Frame>> {
        let program = self.amd.program;
        let innermost = program.expansion(program[at].origin)?.frame.as_ref();
        std::iter::successors(innermost, |frame| frame.caller.as_ref().map(|(caller, _)| caller)).last()
    }

    /// Where instructions go that must run between `producer` and `at`. That is before the macro call if the
    /// producer is outside it, and else in the body; `None` if the body is in another file.
    pub fn place_before(&self, at: InstrId, producer: Option<InstrId>) -> Option<Place> {
        let start = self.call_start(at);
        let is_outside = |producer| !(start..at).contains(&producer) && self.amd.block(at).contains(&start);
        self.place_of(self.before_prefixes(at), producer.is_some_and(is_outside))
    }

    /// The place just before `at`, or with `before_call` before the whole macro call.
    pub fn place_of(&self, at: InstrId, before_call: bool) -> Option<Place> {
        let (program, source) = (self.amd.program, self.amd.source);
        let origin = program[at].origin;
        let frame = program.expansion(origin).and_then(|body| Some((body, body.frame.as_ref()?)));
        match frame {
            Some((body, frame)) if !before_call && !self.starts_call(at) => {
                let mnemonic = program.expanded_text(body).split_whitespace().next().unwrap_or_default();
                let line = frame.file.is_none().then_some(body.line)?;
                let column = source.line(line).find(mnemonic).map_or(source.trimmed(line).start, |at| at as u32);
                Some(Place { line, column })
            }
            _ => Some(Place { line: origin.line, column: origin.start.into() }),
        }
    }

    /// Steps back over what must stay right in front of `at`: `s_clause`, `s_delay_alu`, or the `s_getpc` that it adds to.
    pub fn before_prefixes(&self, mut at: InstrId) -> InstrId {
        let (amd, first) = (self.amd, self.amd.block(at).start);
        if depends_on_position(amd, at) {
            let is_plain = |&at: &InstrId| amd.program.events(&amd.program[at]).next().is_none();
            let earlier = (first..=at).rev().take(5).take_while(is_plain);
            at = earlier.into_iter().find(|&at| amd.op(at) == Some(Op::S_GETPC_B64)).unwrap_or(at);
        }
        while at > first && matches!(amd.op(at - 1), Some(Op::S_CLAUSE | Op::S_DELAY_ALU)) {
            at -= 1;
        }
        at
    }

    /// The statement's own text in the checked file, unless macro arguments went into it.
    pub fn statement(&self, at: InstrId) -> Option<Span> {
        let Some(body) = self.amd.program.expansion(self.amd.program[at].origin) else {
            return Some(self.amd.span(at));
        };
        let text = self.amd.text(at);
        let line = body.frame.as_ref().is_none_or(|frame| frame.file.is_none()).then_some(body.line)?;
        let start = self.amd.source.line(line).find(text)?;
        Some(Span::new(line, start..start + text.len()))
    }

    /// The same text at one place is inserted once, however many expansions ask for it.
    pub fn insert(&mut self, place: Option<Place>, order: Order, text: String, bytes: u32) {
        self.insert_times(place, order, &text, bytes, 1);
    }

    /// Makes sure that the text is inserted at least this often.
    pub fn insert_times(&mut self, place: Option<Place>, order: Order, text: &str, bytes: u32, times: usize) {
        let Some(place) = place else { return };
        let here = self.insertions.entry(place).or_default();
        let present = here.iter().filter(|other| other.text == text).count();
        here.extend((present..times).map(|_| Insertion { order, text: text.into(), bytes }));
    }

    /// `encode` gives the first word of the new encoding from the old, for listings that show it.
    pub fn rewrite(&mut self, at: InstrId, text: String, encode: impl FnOnce(u32) -> u32) {
        if let Some(span) = self.statement(at) {
            self.rewrites.insert(span, (text, self.encoding(span).map(|(_, word)| encode(word))));
        }
    }

    /// Gives an instruction whose last operand is its 16-bit immediate a new one, in the base that it was written in.
    pub fn set_immediate(&mut self, at: InstrId, imm: i64) {
        let (head, old) = split_last_operand(self.amd.text(at));
        let is_hex = old.starts_with("0x") || old.starts_with("0X") || imm > 63 && old.parse::<i64>().is_err();
        let text = if is_hex { format!("{head}{:#x}", imm & 0xffff) } else { format!("{head}{imm}") };
        self.rewrite(at, text, with_immediate(imm));
    }

    pub fn remove(&mut self, at: InstrId) {
        self.rewrite(at, String::new(), |word| word);
    }

    pub fn is_in_listing(&self, at: InstrId) -> bool {
        self.statement(at).is_some_and(|span| self.encoding(span).is_some())
    }

    /// The first word of the encoding in a listing's comment: `// 000000002008: BF850001` or `; bf850001`.
    fn encoding(&self, statement: Span) -> Option<(Span, u32)> {
        let line = self.amd.source.line(statement.line);
        let comment = line.get(statement.end as usize..)?.trim_start();
        let words =
            comment.strip_prefix(';').or_else(|| Some(comment.strip_prefix("//")?.split_once(':')?.1))?.trim_start();
        let word = words.split_whitespace().next().filter(|word| word.len() == 8)?;
        let start = line.len() - words.len();
        Some((Span::new(statement.line, start..start + 8), u32::from_str_radix(word, 16).ok()?))
    }

    /// Nothing, if a numeric branch offset could not be kept right.
    pub(super) fn finish(mut self) -> Vec<Edit> {
        if counts::keep_right(&mut self).is_none() {
            return Vec::new();
        }
        let (source, mut edits) = (self.amd.source, Vec::new());
        for (&Place { line, column }, here) in &mut self.insertions {
            here.sort_by_key(|insertion| insertion.order);
            let indentation = source.indentation(line);
            edits.extend(here.iter().map(|Insertion { text, .. }| match column as usize <= indentation.len() {
                true => source.insert_line(line, &format!("{indentation}{text}")),
                // After a label, so that branches to it run the new instruction too.
                false => {
                    let indentation = if indentation.is_empty() { "\t" } else { indentation };
                    let text = format!("{text}{}{indentation}", source.line_ending(line));
                    source.replace(Span { line, start: column, end: column }, text)
                }
            }));
        }
        for (&span, (text, word)) in &self.rewrites {
            self.replace(span, text, *word, &mut edits);
        }
        edits
    }

    fn replace(&self, span: Span, text: &str, word: Option<u32>, edits: &mut Vec<Edit>) {
        let source = self.amd.source;
        let (whole, encoding) = (source.trimmed(span.line), self.encoding(span));
        if text.is_empty() && whole.start == span.start && (whole.end == span.end || encoding.is_some()) {
            return edits.push(source.delete_line(span.line));
        }
        let Some(((encoding, _), word)) = encoding.zip(word) else { return edits.push(source.replace(span, text)) };
        // Listings keep their comments in one column.
        let gap = source.slice(Span { start: span.end, ..whole }).bytes().take_while(|&byte| byte == b' ').count();
        let width = (span.end - span.start) as usize + gap;
        let padded = if gap > 1 { format!("{text:0$} ", width - 1) } else { format!("{text}{:gap$}", "") };
        edits.push(source.replace(Span { end: span.end + gap as u32, ..span }, padded));
        let is_lower = source.slice(encoding).bytes().any(|byte| byte.is_ascii_lowercase());
        edits.push(source.replace(encoding, if is_lower { format!("{word:08x}") } else { format!("{word:08X}") }));
    }
}

pub fn with_immediate(imm: i64) -> impl FnOnce(u32) -> u32 {
    move |word| word & !0xffff | u32::from(imm as u16)
}

/// What follows the mnemonic, or the last comma outside brackets.
pub fn split_last_operand(text: &str) -> (&str, &str) {
    let (mut start, mut depth) = (text.find(char::is_whitespace).unwrap_or(text.len()), 0);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth -= 1,
            b',' if depth == 0 => start = at + 1,
            _ => {}
        }
    }
    text.split_at(text.len() - text[start..].trim_start().len())
}
