//! Reads AMD text: assembler sources with their macro language, and the listings of llvm-objdump and ACO.
//!
//! The macro language is textual, so comments, labels and macro arguments are cut as text, the way llvm-mc cuts
//! them. Instructions and expressions go through the grammar.

mod arguments;
mod conditionals;
mod data;
mod dialect;
mod directives;
mod expansion;
mod expression;
mod input;
mod instructions;
mod kind;
mod listings;
mod macros;
mod memo;
mod reader;
mod statements;
mod substitution;
mod symbols;
mod table;
mod target;
mod wave;
mod words;

pub use dialect::{DIALECTS, cut, includes, recognises};
pub use expression::integer;
pub use kind::Kind;
pub use reader::reading;
pub use target::{declared_target, possible_chips};
