//! Between the protocol's positions and byte offsets. A position outside the text means the nearest one inside.

use gpuasm_ide::features::Cursor;
use gpuasm_syntax::{Edit, Source, Span};
use ropey::Rope;
use tower_lsp::lsp_types::{Position, Range, TextDocumentContentChangeEvent, TextEdit};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// What the client counts columns in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    fn width(self, c: char) -> u32 {
        match self {
            Self::Utf8 => c.len_utf8() as u32,
            Self::Utf16 => c.len_utf16() as u32,
            Self::Utf32 => 1,
        }
    }

    /// How many bytes of a line come before this column.
    fn bytes(self, line: impl Iterator<Item = char>, column: u32) -> usize {
        let mut left = Some(column);
        let fits = |&c: &char| {
            left = left.and_then(|left| left.checked_sub(self.width(c)));
            left.is_some() && c != '\n' && c != '\r'
        };
        line.take_while(fits).map(char::len_utf8).sum()
    }

    pub fn cursor(self, source: &Source, position: Position) -> Cursor {
        let line = position.line.min(source.line_count() - 1);
        let column = if line == position.line { position.character } else { u32::MAX };
        Cursor { line, column: self.bytes(source.line(line).chars(), column) as u32 }
    }

    pub fn position(self, source: &Source, line: u32, column: u32) -> Position {
        let before = source.slice(Span { line, start: 0, end: column });
        let width = if before.is_ascii() { before.len() as u32 } else { before.chars().map(|c| self.width(c)).sum() };
        Position::new(line, width)
    }

    pub fn range(self, source: &Source, span: Span) -> Range {
        Range::new(self.position(source, span.line, span.start), self.position(source, span.line, span.end))
    }

    /// The text of a whole file, with blanks as wide as its byte order mark in place of that.
    pub fn without_mark(self, text: String) -> String {
        match text.strip_prefix(BYTE_ORDER_MARK) {
            Some(rest) => " ".repeat(self.width(BYTE_ORDER_MARK) as usize) + rest,
            None => text,
        }
    }

    pub fn edit(self, text: &Rope, change: TextDocumentContentChangeEvent) -> Edit {
        let offset = |position: Position| match text.get_line(position.line as usize) {
            Some(line) => text.line_to_byte(position.line as usize) + self.bytes(line.chars(), position.character),
            None => text.len_bytes(),
        };
        let (start, end) = change.range.map_or((0, text.len_bytes()), |it| (offset(it.start), offset(it.end)));
        let range = start.min(end)..start.max(end);
        Edit { text: if range.start == 0 { self.without_mark(change.text) } else { change.text }, range }
    }

    pub fn text_edit(self, text: &Rope, edit: Edit) -> TextEdit {
        let position = |offset| {
            let line = text.byte_to_line(offset);
            let before = text.byte_slice(text.line_to_byte(line)..offset);
            Position::new(line as u32, before.chars().map(|c| self.width(c)).sum())
        };
        TextEdit::new(Range::new(position(edit.range.start), position(edit.range.end)), edit.text)
    }
}

/// The lines that a range covers. It does not cover a later line that it only touches the start of.
pub fn lines(Range { start, end }: Range) -> std::ops::Range<u32> {
    let (start, end) = (start.min(end), start.max(end));
    start.line..end.line.saturating_add((end.character > 0 || end.line == start.line).into())
}
