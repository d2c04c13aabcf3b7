//! What a vendor hands to the editor features.

use std::ops::Range;

use gpuasm_syntax::Edit;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub line: u32,
    /// A byte column.
    pub column: u32,
    pub kind: HintKind,
    pub label: String,
    /// Markdown.
    pub tooltip: Option<String>,
}

/// Each kind has its own switch in the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HintKind {
    /// Control bits, decoded or inferred.
    Control,
    /// The register that a symbolic operand resolves to.
    Names,
    /// The synchronisation that an instruction lacks.
    Needs,
    /// What a wait retires.
    Waits,
    /// The counter that an instruction raises.
    Counters,
    /// Divergent control flow.
    Structure,
    Stalls,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    pub title: String,
    /// The edits, or why it is refused. Synchronisation that they break is repaired afterwards.
    pub edits: Result<Vec<Edit>, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub lines: Range<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Description {
    pub mnemonic: String,
    /// What its family does, in a sentence.
    pub summary: &'static str,
    /// The hazards that it takes part in, a short sentence each.
    pub hazards: Vec<String>,
}

/// Users' text as a Markdown code span, whatever backticks it holds.
pub fn code_span(text: &str) -> String {
    let text = text.replace(['\r', '\n'], " ");
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// "1 cycle", "3 cycles".
pub fn counted(number: impl Into<usize>, noun: &str) -> String {
    let number = number.into();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
