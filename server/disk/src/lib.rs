//! Reading and writing users' files, for the command line and the language server.

mod binary;
mod project;
mod saved;

pub use binary::{disassemble, is_binary};
pub use project::{Disk, Projects};
pub use saved::{Lines, MAX_FILE_BYTES, Saved, read_bytes, write_atomically};
