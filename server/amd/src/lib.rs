//! AMD GCN, CDNA and RDNA assembly, gfx8 to gfx12.5.

pub mod chip;
pub mod counters;
pub mod decoded;
pub mod lower;
pub mod marks;
pub mod registers;
pub mod source;
pub mod table;
pub mod waitcnt;
