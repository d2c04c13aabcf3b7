//! Collects changes to instructions, and turns them into edits that keep labels, prefixes and relative targets right.

use std::collections::BTreeMap;

use gpuasm_analysis::{InstrId, MarkKind};
use gpuasm_syntax::{Edit, Span};

use super::statement::{encoding_with_flags, with_flags};
use crate::control::{Bits, Control, Ir3Instr};
use crate::read::Frame;
use crate::view::View;

/// A statement to insert.
#[derive(Clone)]
pub(crate) struct Inserted {
    /// It has none of the flags in `control`.
    pub text: String,
    pub control: Control,
}

impl Inserted {
    pub fn nop(bits: Bits, cycles: u8) -> Self {
        Self { text: "nop".into(), control: Control { bits, repeat: cycles - 1, ..Control::default() } }
    }

    /// A fetch that is only there to carry `(ei)`.
    pub fn dummy_fetch() -> Self {
        Self { text: "bary.f r63.x, 0, r0.x".into(), control: Control { bits: Bits::EI, ..Control::default() } }
    }

    fn spelled(&self) -> String {
        with_flags(&self.text, Control::default(), self.control)
    }
}

#[derive(Default)]
pub(crate) struct Patch {
    pub control: Control,
    /// These go after the instruction's labels, and take over its `(jp)`.
    pub before: Vec<Inserted>,
    pub after: Vec<Inserted>,
    pub is_deleted: bool,
}

pub(crate) struct Patches<'a> {
    pub view: &'a View<'a>,
    patches: BTreeMap<InstrId, Patch>,
}

impl<'a> Patches<'a> {
    pub fn new(view: &'a View<'a>) -> Self {
        Self { view, patches: BTreeMap::new() }
    }

    pub fn at(&mut self, at: InstrId) -> &mut Patch {
        self.patches.entry(at).or_insert_with(|| Patch { control: self.view.program[at].control(), ..Patch::default() })
    }

    pub fn into_edits(mut self) -> Vec<Edit> {
        for patch in self.patches.values_mut() {
            if let Some(first) = patch.before.first_mut() {
                first.control.bits |= patch.control.bits & Bits::JP;
                patch.control.bits.remove(Bits::JP);
            }
        }
        let mut edits = Vec::new();
        self.patches.iter().for_each(|(&at, patch)| self.render(at, patch, &mut edits));
        self.retarget(&mut edits);
        Edit::normalise(edits)
    }

    fn render(&self, at: InstrId, patch: &Patch, edits: &mut Vec<Edit>) {
        let (source, span, old) = (self.view.source, self.view.span(at), self.view.program[at].control());
        let line = source.line(span.line);
        let (frame, ending) = (Frame::of(line), source.line_ending(span.line));
        let has_label = frame.end < span.start as usize;
        // An inserted line has no index or encoding, but lines up with the others.
        let log = &line[..frame.log_end];
        let blanks = line[frame.log_end..span.start as usize].chars().filter(|&it| it != '\u{feff}');
        let prefix =
            log.replace('\u{feff}', "") + &blanks.map(|it| if it == '\t' { '\t' } else { ' ' }).collect::<String>();

        let point = |column: u32| Span { start: column, end: column, ..span };
        for inserted in patch.before.iter().map(Inserted::spelled) {
            edits.push(match has_label || line.starts_with('\u{feff}') {
                true => source.replace(point(span.start), format!("{inserted}{ending}{prefix}")),
                false => source.insert_line(span.line, &format!("{prefix}{inserted}")),
            });
        }
        if patch.is_deleted {
            let has_more = !line[span.end as usize..].trim().is_empty();
            edits.push(if has_label || has_more { source.replace(span, "") } else { source.delete_line(span.line) });
        } else if patch.control != old {
            let statement = source.replace(span, with_flags(self.view.text(at), old, patch.control));
            edits.push(statement.narrowed(source.text()));
            self.reencode(span.line, &frame, |encoding| encoding_with_flags(encoding, old, patch.control), edits);
        }
        for inserted in patch.after.iter().map(Inserted::spelled) {
            edits.push(source.insert_line(span.line + 1, &format!("{prefix}{inserted}")));
        }
    }

    /// A decoder repeats an instruction's encoding in front of its label.
    fn reencode(&self, line: u32, frame: &Frame, change: impl Fn(&str) -> Option<String>, edits: &mut Vec<Edit>) {
        let (source, Some(columns)) = (self.view.source, frame.encoding.clone()) else { return };
        let Some(encoding) = change(&source.line(line)[columns.clone()]) else { return };
        let repeats = |&above: &u32| {
            source.line(above).starts_with(&source.line(line)[..columns.end])
                && source.line(above).trim_end().ends_with(':')
        };
        for line in line.checked_sub(1).filter(repeats).into_iter().chain([line]) {
            edits.push(source.replace(Span::new(line, columns.clone()), encoding.clone()));
        }
    }

    /// Keeps targets such as `#-3` on the instruction that they led to, or on the first one inserted before it.
    fn retarget(&self, edits: &mut Vec<Edit>) {
        let mut growth = 0;
        let mut add = |(&at, patch): (&InstrId, &Patch)| {
            growth += (patch.before.len() + patch.after.len()) as i64 - i64::from(patch.is_deleted);
            (at, growth)
        };
        let growths: Vec<(InstrId, i64)> = self.patches.iter().map(&mut add).collect();
        let place = |at: i64| {
            at + growths[..growths.partition_point(|&(it, _)| i64::from(it) < at)].last().map_or(0, |it| it.1)
        };
        for mark in &self.view.program.marks {
            let MarkKind::TargetOffset(offset) = mark.kind else { continue };
            let (from, inserted) = (i64::from(mark.at), self.patches.get(&mark.at).map_or(0, |it| it.before.len()));
            let moved = place(from + i64::from(offset)) - place(from) - inserted as i64;
            if moved != i64::from(offset) {
                let span =
                    Span { line: mark.origin.line, start: mark.origin.start.into(), end: mark.origin.end.into() };
                edits.push(self.view.source.replace(span, format!("#{moved}")));
            }
        }
    }
}
