//! The mnemonic of a half-typed line, and the operands that it takes.

use std::ops::Range;

use super::Cursor;
use super::names::{NameKind, Names};
use super::words::{ends_in_comment, readable, stems, words};
use crate::Analysis;

pub struct Signature {
    pub mnemonic: String,
    pub operands: Vec<String>,
    /// The operand at the cursor; it may be past the last.
    pub active: usize,
}

/// `names` are those of the file, or of the one that includes it.
pub fn signature(analysis: Analysis, names: Names, cursor: Cursor) -> Option<Signature> {
    let (isa, chip) = (analysis.target().isa, analysis.session().chip());
    let typed = typed(analysis, cursor)?;
    let mnemonics = isa.mnemonics(chip);
    let (mnemonic, end, operands) = match find_mnemonic(&mnemonics, typed) {
        Some((mnemonic, columns)) => (mnemonic.to_owned(), columns.end, isa.signature(chip, mnemonic)?),
        None => {
            let column = words(typed).next()?.0 as u32;
            let name = names.at(analysis.document.source(), Cursor { column, ..cursor })?;
            let parameters = names.parameters(&name).filter(|_| name.kind == NameKind::Macro)?;
            (name.text().to_owned(), name.span.end as usize, parameters)
        }
    };
    let arguments = typed.get(end..).filter(|arguments| !arguments.is_empty() && !operands.is_empty())?;
    let (mut depth, mut active) = (0, 0);
    for c in arguments.chars() {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => active += 1,
            _ => {}
        }
    }
    Some(Signature { mnemonic, operands, active })
}

/// The line up to the cursor, unless that is in a comment or on a line too long to be read.
pub(super) fn typed<'a>(analysis: Analysis<'a>, cursor: Cursor) -> Option<&'a str> {
    let source = analysis.document.source();
    let typed = readable(source, cursor.line).get(..cursor.column as usize)?;
    (!ends_in_comment(typed, analysis.target().isa.comment_leader(source))).then_some(typed)
}

/// The first word that is a mnemonic, perhaps with suffixes: the mnemonic, and the columns of the whole word.
pub(super) fn find_mnemonic<'a>(mnemonics: &'a [String], text: &str) -> Option<(&'a str, Range<usize>)> {
    let known = |name: &str| mnemonics.iter().find(|mnemonic| mnemonic.eq_ignore_ascii_case(name));
    // An encoding's suffix, as in `v_add_f32_e64`, follows an underscore.
    let without_suffix = |word: &str| known(word.rsplit_once('_')?.0);
    words(text).take(16).find_map(|(column, word)| {
        let mnemonic = stems(word).find_map(known).or_else(|| without_suffix(word))?;
        Some((mnemonic.as_str(), column..column + word.len()))
    })
}
