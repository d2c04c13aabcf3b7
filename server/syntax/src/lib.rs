//! Text, lines and edits, and parsing one line at a time with a tree-sitter grammar.

mod edit;
mod number;
mod parser;
mod search;
mod shape;
mod source;
mod word;

pub use edit::{Edit, LineChange};
pub use number::{leading_hex, small_number};
pub use parser::{Children, LineParser, MAX_LINE_BYTES, MAX_NESTING, Node, ParseError};
pub use shape::Shape;
pub use source::{MAX_SOURCE_BYTES, Source, Span};
pub use word::{Alphabet, each_line_break, skip_blanks, trim_end};
