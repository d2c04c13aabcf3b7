//! What a reader records besides instructions: where things came from, names, and problems in the text.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use compact_str::CompactString;

use crate::{InstrId, Rule};

/// A statement's place in the checked file. For one that a macro or an include produced, that is the outermost call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub line: u32,
    pub start: u16,
    pub end: u16,
    /// One more than an index into the program's expansions; 0 if the statement stands in the file as written.
    pub(crate) expansion: u32,
}

impl Origin {
    #[inline]
    pub fn new(line: u32, columns: Range<usize>) -> Self {
        let column = |at: usize| u16::try_from(at).unwrap_or(u16::MAX);
        Self { line, start: column(columns.start), end: column(columns.end), expansion: 0 }
    }

    /// The place of some columns of the statement; the whole call's if it was expanded.
    #[inline]
    pub fn part(self, columns: Range<usize>) -> Self {
        let start = usize::from(self.start);
        if self.is_expanded() { self } else { Self::new(self.line, start + columns.start..start + columns.end) }
    }

    pub fn is_expanded(self) -> bool {
        self.expansion != 0
    }
}

/// Where an expanded statement was written.
#[derive(Clone, Debug)]
pub struct Expansion {
    /// `None` in a repetition outside any macro or include, whose statements stand on their own lines.
    pub frame: Option<Arc<Frame>>,
    /// The line in the frame's file.
    pub line: u32,
    pub(crate) text: Range<u32>,
}

impl Expansion {
    /// Each call or include that led here, innermost first, with the line in its body.
    pub fn chain(&self) -> impl Iterator<Item = (&Frame, u32)> {
        let innermost = self.frame.as_deref().map(|frame| (frame, self.line));
        std::iter::successors(innermost, |(frame, _)| frame.caller.as_ref().map(|(frame, line)| (&**frame, *line)))
    }
}

/// One macro call or include.
#[derive(Debug, PartialEq, Eq)]
pub struct Frame {
    pub kind: FrameKind,
    pub name: CompactString,
    /// The file that holds the body; `None` for the checked file.
    pub file: Option<Arc<Path>>,
    /// The frame that made this call, and the line in its file; `None` for the outermost.
    pub caller: Option<(Arc<Frame>, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    Macro,
    Include,
}

#[derive(Clone, Debug)]
pub struct Mark {
    /// The instruction that follows the mark. Push a target just before its branch.
    pub at: InstrId,
    /// The place of the name.
    pub origin: Origin,
    pub kind: MarkKind,
    pub name: CompactString,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    /// A kernel, function or shader starts. It is a label as well.
    Kernel,
    /// Label names and addresses start afresh, and nothing falls through into what follows.
    Scope,
    Label,
    /// The instruction may go to the label of this name.
    Target,
    /// It may go to the nearest label of this name before it, or after it: names that can be reused.
    TargetBefore,
    TargetAfter,
    TargetAddress(u32),
    /// It may go this many instructions on from itself.
    TargetOffset(i32),
    /// A symbol is given a value.
    Symbol(Option<i64>),
    /// A macro is defined, over this many lines.
    Macro(u32),
    /// The name is the path of a file that was included.
    Include,
    /// This many lines are skipped by conditional assembly.
    Inactive(u32),
    /// A fact of the vendor's own, such as a workgroup size. `Links` ignores it.
    Own(u8, i64),
}

impl MarkKind {
    /// Whether it names a place that its instruction may go to.
    pub fn is_target(self) -> bool {
        matches!(
            self,
            Self::Target | Self::TargetBefore | Self::TargetAfter | Self::TargetAddress(_) | Self::TargetOffset(_)
        )
    }
}

/// A fault in the text itself, or a statement that could not be analysed.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The instruction that it is about, or that follows it.
    pub at: InstrId,
    pub origin: Origin,
    pub rule: &'static Rule,
    pub message: String,
}
