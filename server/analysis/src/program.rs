//! A file's instructions, in flat vectors.

use std::ops::Range;
use std::sync::Arc;

use crate::{Access, Event, Expansion, Frame, Instr, InstrId, Mark, MarkKind, Origin, Problem, Rule, Sync, Wait};

/// Everything is in the order in which it was read, so that a stretch of lines owns a stretch of each vector.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub instrs: Vec<Instr>,
    pub marks: Vec<Mark>,
    pub problems: Vec<Problem>,
    accesses: Vec<Access>,
    syncs: Vec<Sync>,
    expansions: Vec<Expansion>,
    expanded_text: String,
}

impl Program {
    /// Growing step by step would copy each vector several times.
    pub fn reserve(&mut self, instrs: usize) {
        self.instrs.reserve(instrs);
        self.accesses.reserve(4 * instrs);
        self.syncs.reserve(instrs);
    }

    /// Keeps the first 255 accesses and syncs.
    #[inline]
    pub fn push(&mut self, mut instr: Instr, accesses: impl IntoIterator<Item = Access>, syncs: &[Sync]) {
        (instr.first_access, instr.first_sync) = (self.accesses.len() as u32, self.syncs.len() as u32);
        self.accesses.extend(accesses.into_iter().take(255));
        (instr.accesses, instr.syncs) = ((self.accesses.len() as u32 - instr.first_access) as u8, 0);
        self.instrs.push(instr);
        self.add_syncs(syncs);
    }

    /// Adds to the last instruction's.
    #[inline]
    pub fn add_syncs(&mut self, syncs: &[Sync]) {
        if let Some(last) = self.instrs.last_mut().filter(|_| !syncs.is_empty()) {
            let kept = &syncs[..syncs.len().min(usize::from(u8::MAX - last.syncs))];
            self.syncs.extend_from_slice(kept);
            last.syncs += kept.len() as u8;
        }
    }

    /// Marks the place before the next instruction.
    pub fn mark(&mut self, origin: Origin, kind: MarkKind, name: &str) {
        self.marks.push(Mark { at: self.len(), origin, kind, name: name.into() });
    }

    /// Push it before the instruction that it is about.
    pub fn problem(&mut self, origin: Origin, rule: &'static Rule, message: impl Into<String>) {
        self.problems.push(Problem { at: self.len(), origin, rule, message: message.into() });
    }

    /// The origin of `text`, which line `line` of `frame` expanded to under the outermost `call`.
    pub fn expanded(&mut self, call: Origin, frame: Option<Arc<Frame>>, line: u32, text: &str) -> Origin {
        let start = self.expanded_text.len() as u32;
        self.expanded_text.push_str(text);
        self.expansions.push(Expansion { frame, line, text: start..self.expanded_text.len() as u32 });
        Origin { expansion: self.expansions.len() as u32, ..call }
    }

    pub fn len(&self) -> InstrId {
        self.instrs.len() as InstrId
    }

    pub fn is_empty(&self) -> bool {
        self.instrs.is_empty()
    }

    #[inline]
    pub fn accesses(&self, instr: &Instr) -> &[Access] {
        &self.accesses[instr.first_access as usize..][..instr.accesses.into()]
    }

    #[inline]
    pub fn syncs(&self, instr: &Instr) -> &[Sync] {
        &self.syncs[instr.first_sync as usize..][..instr.syncs.into()]
    }

    #[inline]
    pub fn waits(&self, instr: &Instr) -> impl Iterator<Item = Wait> + Clone + use<'_> {
        self.syncs(instr).iter().filter_map(|sync| if let Sync::Wait(wait) = sync { Some(*wait) } else { None })
    }

    #[inline]
    pub fn events(&self, instr: &Instr) -> impl Iterator<Item = Event> + Clone + use<'_> {
        self.syncs(instr).iter().filter_map(|sync| if let Sync::Event(event) = sync { Some(*event) } else { None })
    }

    pub fn expansion(&self, origin: Origin) -> Option<&Expansion> {
        self.expansions.get(origin.expansion.checked_sub(1)? as usize)
    }

    pub fn expanded_text(&self, expansion: &Expansion) -> &str {
        &self.expanded_text[expansion.text.start as usize..expansion.text.end as usize]
    }

    /// The marks that stand just before an instruction, its own targets included.
    pub fn marks_at(&self, at: InstrId) -> &[Mark] {
        let rest = &self.marks[self.marks.partition_point(|mark| mark.at < at)..];
        &rest[..rest.partition_point(|mark| mark.at == at)]
    }

    /// The instructions that stand on these lines. Those of a repetition are out of line order, so near one the
    /// range may hold others too.
    pub fn on_lines(&self, lines: Range<u32>) -> Range<InstrId> {
        let before = |line| self.instrs.partition_point(|instr| instr.origin.line < line);
        let repeated = |instr: &&Instr| self.expansion(instr.origin).is_some();
        let (start, end) = (before(lines.start), before(lines.end));
        let (start, end) = (start.min(end), start.max(end));
        let start = start - self.instrs[..start].iter().rev().take_while(repeated).count();
        let end = end + self.instrs[end..].iter().take_while(repeated).count();
        let inside = |instr: &Instr| lines.contains(&instr.origin.line);
        let found = &self.instrs[start..end];
        match (found.iter().position(inside), found.iter().rposition(inside)) {
            (Some(first), Some(last)) => (start + first) as InstrId..(start + last + 1) as InstrId,
            _ => before(lines.start) as InstrId..before(lines.start) as InstrId,
        }
    }

    /// The last instruction and its marks, if they are all that was added since `from`.
    pub fn only_since(&self, from: Extent) -> Option<(&Instr, &[Mark])> {
        let added = self.extent().minus(from).0;
        let last = self.instrs.last().filter(|_| added[INSTRS] == 1 && added[PROBLEMS] == 0)?;
        Some((last, &self.marks[from.0[MARKS] as usize..]))
    }

    #[inline]
    pub fn extent(&self) -> Extent {
        let lengths = [
            self.instrs.len(),
            self.marks.len(),
            self.problems.len(),
            self.accesses.len(),
            self.syncs.len(),
            self.expansions.len(),
            self.expanded_text.len(),
        ];
        Extent(lengths.map(|len| len as u32))
    }

    /// Replaces what lies between two extents. What follows moves down by `lines`, which wraps to move it up.
    pub fn splice(&mut self, from: Extent, to: Extent, mut new: Program, lines: u32) -> Splice {
        let new_to = from.plus(new.extent());
        new.shift(Extent::default(), from, 0);
        self.shift(to, new_to.minus(to), lines);
        let part = |index: usize| from.0[index] as usize..to.0[index] as usize;
        self.instrs.splice(part(INSTRS), new.instrs);
        self.marks.splice(part(MARKS), new.marks);
        self.problems.splice(part(PROBLEMS), new.problems);
        self.accesses.splice(part(ACCESSES), new.accesses);
        self.syncs.splice(part(SYNCS), new.syncs);
        self.expansions.splice(part(EXPANSIONS), new.expansions);
        self.expanded_text.replace_range(part(TEXT), &new.expanded_text);
        Splice { start: from.0[INSTRS], old_end: to.0[INSTRS], new_end: new_to.0[INSTRS] }
    }

    /// A copy of what has been added since `from`.
    pub fn since(&self, from: Extent) -> Program {
        let mut part = Self::default();
        part.extend(self, from);
        part.shift(Extent::default(), Extent::default().minus(from), 0);
        part
    }

    /// Adds a copy of what one macro call gave, as the result of another. `reframe` gives each frame's counterpart.
    pub fn append(&mut self, part: &Program, call: Origin, mut reframe: impl FnMut(&Arc<Frame>) -> Arc<Frame>) {
        let from = self.extent();
        let reframed = |old: &Expansion| Expansion {
            frame: old.frame.as_ref().map(&mut reframe),
            line: old.line,
            text: old.text.clone(),
        };
        self.expansions.extend(part.expansions.iter().map(reframed));
        let mut rest = Extent::default();
        rest.0[EXPANSIONS] = part.extent().0[EXPANSIONS];
        self.extend(part, rest);
        self.shift(from, from, 0);
        let instrs = self.instrs[from.0[INSTRS] as usize..].iter_mut().map(|instr| &mut instr.origin);
        let marks = self.marks[from.0[MARKS] as usize..].iter_mut().map(|mark| &mut mark.origin);
        let problems = self.problems[from.0[PROBLEMS] as usize..].iter_mut().map(|problem| &mut problem.origin);
        instrs.chain(marks).chain(problems).for_each(|origin| *origin = Origin { expansion: origin.expansion, ..call });
    }

    /// Leaves the indices in the copies as they are.
    fn extend(&mut self, other: &Program, from: Extent) {
        let start = |index: usize| from.0[index] as usize;
        self.instrs.extend_from_slice(&other.instrs[start(INSTRS)..]);
        self.marks.extend_from_slice(&other.marks[start(MARKS)..]);
        self.problems.extend_from_slice(&other.problems[start(PROBLEMS)..]);
        self.accesses.extend_from_slice(&other.accesses[start(ACCESSES)..]);
        self.syncs.extend_from_slice(&other.syncs[start(SYNCS)..]);
        self.expansions.extend_from_slice(&other.expansions[start(EXPANSIONS)..]);
        self.expanded_text.push_str(&other.expanded_text[start(TEXT)..]);
    }

    fn shift(&mut self, from: Extent, by: Extent, lines: u32) {
        if by == Extent::default() && lines == 0 {
            return;
        }
        let add = |value: &mut u32, index: usize| *value = value.wrapping_add(by.0[index]);
        let move_origin = |origin: &mut Origin| {
            origin.line = origin.line.wrapping_add(lines);
            if origin.is_expanded() {
                add(&mut origin.expansion, EXPANSIONS);
            }
        };
        for instr in &mut self.instrs[from.0[INSTRS] as usize..] {
            move_origin(&mut instr.origin);
            add(&mut instr.first_access, ACCESSES);
            add(&mut instr.first_sync, SYNCS);
        }
        for mark in &mut self.marks[from.0[MARKS] as usize..] {
            move_origin(&mut mark.origin);
            add(&mut mark.at, INSTRS);
        }
        for problem in &mut self.problems[from.0[PROBLEMS] as usize..] {
            move_origin(&mut problem.origin);
            add(&mut problem.at, INSTRS);
        }
        for expansion in &mut self.expansions[from.0[EXPANSIONS] as usize..] {
            if expansion.frame.is_none() {
                expansion.line = expansion.line.wrapping_add(lines);
            }
            add(&mut expansion.text.start, TEXT);
            add(&mut expansion.text.end, TEXT);
        }
    }
}

impl std::ops::Index<InstrId> for Program {
    type Output = Instr;

    #[inline]
    fn index(&self, at: InstrId) -> &Instr {
        &self.instrs[at as usize]
    }
}

const INSTRS: usize = 0;
const MARKS: usize = 1;
const PROBLEMS: usize = 2;
const ACCESSES: usize = 3;
const SYNCS: usize = 4;
const EXPANSIONS: usize = 5;
const TEXT: usize = 6;

/// The length of each of a program's vectors at some point of reading. Sums and differences wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent([u32; 7]);

impl Extent {
    pub fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].wrapping_add(other.0[index])))
    }

    pub fn minus(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].wrapping_sub(other.0[index])))
    }

    pub fn instrs(self) -> InstrId {
        self.0[INSTRS]
    }
}

/// Instructions `start..old_end` were replaced by `start..new_end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Splice {
    pub start: InstrId,
    pub old_end: InstrId,
    pub new_end: InstrId,
}

impl Splice {
    /// Renumbers an instruction. Returns false if it was replaced.
    #[inline]
    pub fn renumber(self, at: &mut InstrId) -> bool {
        if *at >= self.old_end {
            *at = *at - self.old_end + self.new_end;
            return true;
        }
        *at < self.start
    }
}
