//! Reads a file into a program, and after an edit reads only what the edit can have changed.
//!
//! The reader's state is saved every few lines. Reading resumes from the last checkpoint before an edit, and
//! stops at the first one after it where the state is what it was before.

use std::any::Any;

use gpuasm_analysis::{Extent, Program, Splice};
use gpuasm_syntax::{LineChange, Source};

const CHECKPOINT_LINES: u32 = 64;
/// How many lines a reader may look at beyond those that it consumes.
const LOOKAHEAD_LINES: u32 = 4;

/// All that a vendor carries from one line to the next.
///
/// Equal readers must read the same lines alike. So a reader never looks back at earlier lines, nor at what earlier
/// calls put in `out` (which may hold only part of the program), and keeps no instruction ids.
pub trait Reader: Clone + PartialEq + Send + 'static {
    /// Reads from `line`, and returns the first line that it has not consumed. It may peek at four more.
    fn read(&mut self, source: &Source, line: u32, out: &mut Program) -> u32;

    /// Reports what is left open at the end of the file.
    fn finish(&self, _source: &Source, _out: &mut Program) {}

    /// The highest line number of the checked file that it has ever kept, such as that of a macro's body.
    fn last_remembered_line(&self) -> Option<u32> {
        None
    }
}

/// A reader of any vendor, with its checkpoints.
pub struct Reading(Box<dyn Resume>);

impl Reading {
    pub fn new(reader: impl Reader) -> Self {
        let start = Checkpoint { line: 0, extent: Extent::default(), reader };
        Self(Box::new(Checkpoints { saved: vec![start], last_remembered_line: None }))
    }

    /// Without `resumable`, only the first line gets a checkpoint.
    pub(crate) fn read_all(&mut self, source: &Source, program: &mut Program, resumable: bool) {
        self.0.read_all(source, program, resumable);
    }

    pub(crate) fn reread(&mut self, source: &Source, change: LineChange, program: &mut Program) -> Splice {
        self.0.reread(source, change, program)
    }

    pub(crate) fn starts_like(&self, other: &Self) -> bool {
        self.0.starts_like(&*other.0)
    }
}

trait Resume: Any + Send {
    fn read_all(&mut self, source: &Source, program: &mut Program, resumable: bool);
    fn reread(&mut self, source: &Source, change: LineChange, program: &mut Program) -> Splice;
    fn starts_like(&self, other: &dyn Any) -> bool;
}

#[derive(Clone)]
struct Checkpoint<R> {
    line: u32,
    extent: Extent,
    reader: R,
}

struct Checkpoints<R> {
    saved: Vec<Checkpoint<R>>,
    last_remembered_line: Option<u32>,
}

impl<R: Reader> Checkpoints<R> {
    /// Reads on from the last checkpoint, until `rejoins` accepts a state or the text ends. Returns whether it ended.
    fn read_on(
        &mut self,
        source: &Source,
        out: &mut Program,
        spacing: u32,
        mut rejoins: impl FnMut(u32, &R) -> bool,
    ) -> bool {
        let Checkpoint { mut line, extent, mut reader } = self.saved[self.saved.len() - 1].clone();
        let mut next_checkpoint = line.saturating_add(spacing);
        while line < source.line_count() {
            if rejoins(line, &reader) {
                return false;
            }
            if line >= next_checkpoint {
                self.saved.push(Checkpoint { line, extent: extent.plus(out.extent()), reader: reader.clone() });
                next_checkpoint = line.saturating_add(spacing);
            }
            line = reader.read(source, line, out).max(line + 1);
        }
        reader.finish(source, out);
        self.last_remembered_line = reader.last_remembered_line();
        true
    }
}

impl<R: Reader> Resume for Checkpoints<R> {
    fn read_all(&mut self, source: &Source, program: &mut Program, resumable: bool) {
        self.read_on(source, program, if resumable { CHECKPOINT_LINES } else { u32::MAX }, |_, _| false);
    }

    fn reread(&mut self, source: &Source, change: LineChange, program: &mut Program) -> Splice {
        let kept = self.saved.partition_point(|saved| saved.line + LOOKAHEAD_LINES <= change.first).max(1);
        let from = self.saved[kept - 1].extent;
        let mut later = self.saved.split_off(kept).into_iter().peekable();
        let lines_move = change.old_end != change.new_end;
        let stale_lines = lines_move && self.last_remembered_line.is_some_and(|line| line >= change.first);

        let mut new = Program::default();
        let ended = self.read_on(source, &mut new, CHECKPOINT_LINES, |line, reader| {
            while later.next_if(|old| old.line < change.old_end || change.moved(old.line) < line).is_some() {}
            !stale_lines && later.peek().is_some_and(|old| change.moved(old.line) == line && old.reader == *reader)
        });
        let to = later.peek().filter(|_| !ended).map_or(program.extent(), |old| old.extent);
        if !ended {
            let growth = from.plus(new.extent()).minus(to);
            let moved = |old: Checkpoint<R>| Checkpoint {
                line: change.moved(old.line),
                extent: old.extent.plus(growth),
                ..old
            };
            self.saved.extend(later.map(moved));
        }
        program.splice(from, to, new, change.new_end.wrapping_sub(change.old_end))
    }

    fn starts_like(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.saved[0].reader == self.saved[0].reader)
    }
}
