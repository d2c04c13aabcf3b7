//! The editor's features, for every vendor alike. A place is a line and a byte column, both counted from 0.

pub mod actions;
pub mod completion;
mod cursor;
mod flight;
pub mod hints;
pub mod hover;
pub mod included;
pub mod names;
pub mod navigation;
pub mod outline;
mod padding;
mod reach;
pub mod signature;
pub mod survey;
pub mod tokens;
mod words;

use std::path::Path;
use std::sync::Arc;

use gpuasm_syntax::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    pub line: u32,
    pub column: u32,
}

impl Cursor {
    /// The end counts, as that is where the cursor stands after typing.
    fn touches(self, span: Span) -> bool {
        self.line == span.line && (span.start..=span.end).contains(&self.column)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// `None` for the checked file.
    pub file: Option<Arc<Path>>,
    pub span: Span,
}

impl From<Span> for Place {
    fn from(span: Span) -> Self {
        Self { file: None, span }
    }
}
