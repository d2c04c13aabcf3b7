//! What a vendor supplies ([`Isa`], [`Reader`], [`Machine`]), and the check that runs on it ([`Session`]).

mod check;
mod finding;
mod hazards;
mod machine;
mod presentation;
mod problems;
mod reading;
pub mod rules;
mod session;
mod settings;
pub mod stencils;
mod timing;

pub use check::{Check, Code};
pub use finding::{Change, Finding, Related};
pub use hazards::needed_waits;
pub use machine::Machine;
pub use presentation::{Action, Description, Hint, HintKind, Region, code_span, counted};
pub use reading::{Reader, Reading};
pub use session::{Interrupted, Session};
pub use settings::{Files, NoFiles, Settings};
pub use timing::{Cost, Memory, Occupancy, RegisterFile, Stall};

use gpuasm_analysis::{Chip, Links, Program, Rule};
use gpuasm_syntax::Source;

/// One vendor's assembly language.
///
/// The methods that take a whole source run after every edit, so they look at `Source::head` or use `memchr`.
pub trait Isa: Sync {
    /// `amd`, `nvidia` or `adreno`.
    fn name(&self) -> &'static str;

    /// The editors' language id.
    fn language_id(&self) -> &'static str;

    /// File extensions that may hold this language. Content has the last word.
    fn extensions(&self) -> &'static [&'static str];

    /// Whether the text is this vendor's assembly, and not CPU assembly or anything else.
    fn recognises(&self, source: &Source) -> bool;

    /// The first few files that the text includes. One that is nothing but includes is recognised through them.
    fn includes<'a>(&self, _source: &'a Source) -> Vec<&'a str> {
        Vec::new()
    }

    /// What starts a comment in this text.
    fn comment_leader(&self, _source: &Source) -> &'static str {
        ";"
    }

    /// The vendor's own rules.
    fn rules(&self) -> &'static [&'static Rule];

    /// The names of the supported chips.
    fn chips(&self) -> Vec<String>;

    fn chip(&self, name: &str) -> Option<Chip>;

    fn chip_name(&self, chip: Chip) -> String;

    /// The target that the file's own directives or header name.
    fn declared_target(&self, source: &Source) -> Option<String>;

    /// With no target named: one chip for each behaviour that the instructions leave possible, never none, and
    /// the strictest first. Only what is wrong on all of them is reported.
    fn possible_chips(&self, source: &Source) -> Vec<Chip>;

    /// The names that the `dialect` setting takes.
    fn dialects(&self) -> &'static [&'static str] {
        &[]
    }

    /// `Reading::new` of a reader at the top of the file.
    fn reading(&self, source: &Source, chip: Chip, settings: &Settings) -> Reading;

    /// What a line means to someone cutting a huge dump into parts that are checked alone. `above` is the text
    /// before it in its part.
    fn cut(&self, _above: &str, _line: &str) -> Cut {
        Cut::No
    }

    /// Adds control flow that target marks cannot express: returns, reconvergence stacks, computed jumps.
    fn link(&self, _source: &Source, _program: &Program, _links: &mut Links) {}

    /// Runs after every edit and for every request; anything costly in it should be computed on first use.
    fn machine<'a>(&self, code: Code<'a>) -> Box<dyn Machine + 'a>;

    /// For completion.
    fn mnemonics(&self, chip: Chip) -> Vec<String>;

    /// The words that may follow a mnemonic, for completion.
    fn modifiers(&self, chip: Chip, mnemonic: &str) -> Vec<String>;

    /// The operands that a mnemonic takes, for signature help.
    fn signature(&self, chip: Chip, mnemonic: &str) -> Option<Vec<String>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    No,
    /// A part may start at this line: nothing flows across it.
    Here,
    /// A part may start here too, and later parts need the latest such line, as it names their target.
    Header,
}
