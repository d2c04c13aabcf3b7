//! Reads a file into a program, and after an edit reads only what the edit can have changed.
//!
//! The reader's state is saved every few lines. Reading resumes from the last checkpoint before an edit, and
//! stops at the first one after it where the state is what it was before.

use std::any::Any;

use gpuasm_analysis::dataflow::Interrupt;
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

    /// Reports what is left open at the end of the file. It may look back as far as the last line that is not blank.
    fn finish(&self, _source: &Source, _out: &mut Program) {}

    /// The highest line number of the checked file that it has ever kept, such as that of a macro's body.
    fn last_remembered_line(&self) -> Option<u32> {
        None
    }
}

/// A reader of any vendor, with its checkpoints.
pub struct Reading(pub(crate) Box<dyn Resume>);

impl Reading {
    pub fn new(reader: impl Reader) -> Self {
        let start = Checkpoint { line: 0, extent: Extent::default(), reader };
        Self(Box::new(Checkpoints { saved: vec![start], last_remembered_line: None, has_ended: false }))
    }
}

/// Reading is interrupted only at a new checkpoint, and the program then ends there.
pub(crate) trait Resume: Any + Send {
    /// Returns whether it reached the end. Without `resumable`, it makes no checkpoints.
    fn read_rest(&mut self, source: &Source, program: &mut Program, resumable: bool, interrupt: Interrupt) -> bool;
    fn reread(&mut self, source: &Source, change: LineChange, program: &mut Program, interrupt: Interrupt) -> Splice;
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
    /// If not, the text from the last checkpoint on is yet to be read.
    has_ended: bool,
}

impl<R: Reader> Checkpoints<R> {
    /// Reads on from the last checkpoint. Returns whether it stopped because `rejoins` accepted a state.
    fn read_on(
        &mut self,
        source: &Source,
        out: &mut Program,
        (spacing, interrupt): (u32, Interrupt),
        mut rejoins: impl FnMut(u32, &R) -> bool,
    ) -> bool {
        let Checkpoint { mut line, extent, mut reader } = self.saved[self.saved.len() - 1].clone();
        let (before_out, mut next_checkpoint) = (extent.minus(out.extent()), line.saturating_add(spacing));
        while line < source.line_count() {
            if rejoins(line, &reader) {
                return true;
            }
            if line >= next_checkpoint {
                self.saved.push(Checkpoint { line, extent: before_out.plus(out.extent()), reader: reader.clone() });
                next_checkpoint = line.saturating_add(spacing);
                if interrupt() {
                    break;
                }
            }
            line = reader.read(source, line, out).max(line + 1);
        }
        (self.has_ended, self.last_remembered_line) = (line >= source.line_count(), reader.last_remembered_line());
        if self.has_ended {
            reader.finish(source, out);
        }
        false
    }
}

impl<R: Reader> Resume for Checkpoints<R> {
    fn read_rest(&mut self, source: &Source, program: &mut Program, resumable: bool, interrupt: Interrupt) -> bool {
        if !self.has_ended {
            let spacing = if resumable { CHECKPOINT_LINES } else { u32::MAX };
            self.read_on(source, program, (spacing, interrupt), |_, _| false);
        }
        self.has_ended
    }

    fn reread(&mut self, source: &Source, change: LineChange, program: &mut Program, interrupt: Interrupt) -> Splice {
        let kept = self.saved.partition_point(|saved| saved.line + LOOKAHEAD_LINES <= change.first).max(1);
        let from = self.saved[kept - 1].extent;
        let mut later = self.saved.split_off(kept).into_iter().peekable();
        let lines_move = change.old_end != change.new_end;
        let stale_lines = lines_move && self.last_remembered_line.is_some_and(|line| line >= change.first);
        let (mut new, last) = (Program::default(), source.last_written_line());
        let rejoined = self.read_on(source, &mut new, (CHECKPOINT_LINES, interrupt), |line, reader| {
            while later.next_if(|old| old.line < change.old_end || change.moved(old.line) < line).is_some() {}
            !stale_lines
                && line <= last
                && later.peek().is_some_and(|old| change.moved(old.line) == line && old.reader == *reader)
        });
        let to = later.peek().filter(|_| rejoined).map_or(program.extent(), |old| old.extent);
        if rejoined {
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
