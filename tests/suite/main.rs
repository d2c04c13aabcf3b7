//! The tests that use the whole product. They are one program, so that it is linked once.

mod cases;
mod common;
mod rule_pages;
