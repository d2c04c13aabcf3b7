//! The named nodes of `grammars/amdgpu`. Children are listed in order; punctuation is not a child.

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    SourceFile,
    /// A `Label` and the statements under it.
    Block,
    /// A name and its colon.
    Label,
    Comment,
    ListingNote,
    Metadata,
    MetadataText,

    /// A `Mnemonic`, then operands and modifiers.
    Instruction,
    /// The two `Instruction`s of `x :: y`.
    DualInstruction,
    Mnemonic,
    /// A `DirectiveName`, then arguments.
    Directive,
    DirectiveName,
    /// `Identifier = expression`.
    Assignment,

    /// `v12`, `s3`, `a0`, `acc0`, `ttmp9` or `v1.h`, without children. The image modifier `a16` is spelled the same.
    Register,
    /// `v[first]` or `v[first:last]`. The text starts with the file's letters and may end in `.l` or `.h`.
    RegisterRange,
    /// `|operand|`.
    Absolute,
    /// `Identifier:value`.
    Modifier,
    /// `Identifier=value`, in a macro call.
    KeywordArgument,
    /// `{Modifier, ...}`.
    Structure,
    /// `[a, b, ...]`: registers, a modifier's values, or one bracketed expression.
    List,
    /// An `Identifier`, then its arguments: `vmcnt(0)`, `hwreg(...)`, `abs(v1)`, `max(a, b)`.
    Call,

    /// A symbol, a flag such as `glc`, or a named register such as `vcc`.
    Identifier,
    /// Any word that starts with a digit and is no `Float` or `LocalLabel`, such as the `2D` of `dim:2D`.
    Number,
    Float,
    Character,
    String,
    /// `1b` or `1f`.
    LocalLabel,
    Parenthesized,
    /// An `Operator` and its operand, which may be a register.
    UnaryExpression,
    /// Left, `Operator`, right. `vmcnt(0) & lgkmcnt(0)` is one too.
    BinaryExpression,
    Operator,
}
