//! What the fuzz targets share.

use gpuasm::VENDORS;
use gpuasm_ide::{Document, Options};
use gpuasm_syntax::Source;

/// An input is a file. Its first line, `=== TARGET` as in `tests/cases`, may name the chip.
pub fn open(input: &[u8]) -> Document {
    let text = String::from_utf8_lossy(input);
    let (header, body) = text.strip_prefix("=== ").and_then(|text| text.split_once('\n')).unwrap_or(("", &text));
    let target = header.split([' ', ':']).next().filter(|name| !name.is_empty()).map(str::to_owned);
    Document::new(VENDORS, Source::new(body), Options { target, is_named: true, ..Options::default() }, true)
}

/// Some line of the document. Any change to the text picks another.
pub fn some_line(document: &Document) -> u32 {
    document.source().text().bytes().map(u32::from).fold(0, u32::wrapping_add) % document.source().line_count()
}
