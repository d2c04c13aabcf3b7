//! The fixer, the rewrites and moving an instruction.
#![no_main]

use gpuasm_fuzz::{open, some_line};
use gpuasm_ide::rewrite::{Direction, Mode, move_instruction, rewrite};
use gpuasm_syntax::Edit;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut document = open(input);
    let (original, line) = (document.source().text().to_owned(), some_line(&document));
    let edits = match input.len() % 6 {
        0 => move_instruction(&mut document, line, Direction::Up),
        1 => move_instruction(&mut document, line, Direction::Down),
        mode => rewrite(&mut document, [Mode::Fix, Mode::Tighten, Mode::Resync, Mode::Serial][mode - 2], 0..u32::MAX),
    };
    if let Ok(edits) = edits {
        assert_eq!(Edit::apply_all(&original, &edits), document.source().text());
    }
});
