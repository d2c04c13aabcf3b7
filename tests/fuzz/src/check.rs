//! The parsers, the macro expander and the analysis, afresh and after an edit.
#![no_main]

use gpuasm_fuzz::{open, some_line};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut document = open(input);
    let _ = document.analysis().map(gpuasm_ide::advice);
    let edit = document.source().delete_line(some_line(&document));
    document.apply(&[edit]);
    assert_eq!(document.analysis().map(|it| it.findings()), document.fork().analysis().map(|it| it.findings()));
});
