//! What each instruction is: its family in the table, and what its suffixes say.

mod mnemonic;
mod table;

use std::ops::RangeInclusive;

pub(crate) use mnemonic::{Mnemonic, Suffixes};
pub(crate) use table::{FAMILIES, PREFETCH, UNKNOWN};

/// Instructions that differ only in what they compute.
#[derive(Debug)]
pub(crate) struct Family {
    pub names: &'static [&'static str],
    pub class: Class,
    pub operands: &'static [Slot],
    pub generations: RangeInclusive<u8>,
    pub summary: &'static str,
}

/// How an instruction behaves, as far as synchronisation and control flow can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Class {
    Nop,
    /// Goes to its target for the fibers whose predicates hold.
    Branch,
    /// `bany`, `ball`: the whole wave goes one way.
    Vote,
    /// `getone`, `getlast`: a few fibers fall through and the others go to the target.
    Elect,
    /// A branch whose condition the text does not show.
    OpaqueBranch,
    Jump,
    Call,
    Return,
    End,
    /// `chmask`: hands the registers to the next stage.
    Chain,
    PreambleStart,
    PreambleEnd,
    /// `predt`, `predf`.
    Predicate,
    PredicateEnd,
    Kill,
    /// Other instructions of category 0.
    Control,

    /// `mov`, `cov`, `mova`.
    Move,
    /// `swz`, `gat`, `sct`: one move a cycle.
    MultiMove,
    /// `movs`: from a fiber to a shared register, never on the scalar ALU.
    Broadcast,
    /// `movmsk`.
    Ballot,
    Alu,
    /// Reads its third source late.
    MultiplyAdd,
    /// `bary.f`, `flat.b`.
    Varying,
    Special,

    Texture,
    /// A texture instruction that takes derivatives of its coordinates.
    TextureDerivative,
    /// Exchanges values between fibers through the texture unit.
    TextureShuffle,
    TextureCache,
    /// `@tex`.
    Prefetch,

    Load,
    Store,
    Atomic,
    LocalLoad,
    LocalStore,
    LocalAtomic,
    VaryingLoad,
    /// `ldc`.
    UniformLoad,
    /// `resinfo`, `resbase`, `getwid`.
    Query,
    /// `getfiberid`.
    Identity,
    Shuffle,
    ConstantStore,
    ConstantLoad,
    Ray,

    Barrier,
    Alias,
    /// Known by name, but not by its effects.
    Opaque,
}

/// What stands at one operand position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Write(Width),
    Read(Width),
    /// The result replaces the first register, and the data follows it.
    AtomicInPlace,
    /// Read, then written.
    Update(Width),
    /// An address in brackets, with the width of its base.
    Address(Width),
    /// `c[N]` or `c[a1.x]`, of the size operand or suffix times this many components.
    Constants(u8),
    Predicate,
    Target,
    /// The number of components.
    Size,
    /// Not read by the hardware.
    Ignored,
    /// The optional coordinates, level of detail and descriptors of a texture instruction.
    Texture(Coordinates),
}

/// How many consecutive registers an operand names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    /// One register, or one a step of a repeat.
    Step,
    Fixed(u8),
    /// A global address: two from a5xx on.
    Pointer,
    /// One a letter of the write mask.
    Mask,
    /// Data: as many as the size operand or suffix says.
    Size,
    /// Coordinates: as many as the `.2d` suffix says.
    Dimensions,
    /// One value of the instruction's type.
    Value,
    /// One value, or two for `cmpxchg`.
    AtomicData,
}

/// The first source of a texture instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coordinates {
    /// Two, and one more for each of `.3d`, `.a`, `.s` and `.p`.
    Plain,
    /// Plain, with a level of detail or bias in the second source.
    WithLevel,
    /// Plain, followed by a sample index.
    WithSample,
    /// Padded to four, followed by two gradients.
    WithGradients,
    /// Two, with two more values in the second source.
    Block,
    /// One a letter of the write mask.
    PerResult,
    Single,
}

impl Class {
    /// Categories 1 to 3.
    pub fn is_alu(self) -> bool {
        use Class::*;
        matches!(self, Move | MultiMove | Broadcast | Ballot | Alu | MultiplyAdd | Varying)
    }

    pub fn is_varying_fetch(self) -> bool {
        matches!(self, Self::Varying | Self::VaryingLoad)
    }

    /// Whether its result depends on which other fibers are active.
    pub fn is_collective(self) -> bool {
        matches!(self, Self::Vote | Self::Ballot | Self::TextureShuffle)
    }
}

impl Family {
    /// The instruction category, which is the top three bits of the encoding.
    pub fn category(&self) -> u8 {
        use Class::*;
        match self.class {
            Nop | Branch | Vote | Elect | OpaqueBranch | Jump | Call | Return | End | Chain | PreambleStart
            | PreambleEnd | Predicate | PredicateEnd | Kill | Control => 0,
            Move | MultiMove | Broadcast | Ballot => 1,
            Alu | MultiplyAdd | Varying => 2 + u8::from(self.operands.len() == 4),
            Special => 4,
            Texture | TextureDerivative | TextureShuffle | TextureCache | Prefetch => 5,
            Barrier | Alias => 7,
            _ => 6,
        }
    }

    /// What to write at each operand position, for signature help.
    pub fn signature(&self) -> Vec<&'static str> {
        let names = |slot: &Slot| match slot {
            Slot::Write(Width::Mask) | Slot::Update(Width::Mask) => &["(type)(mask)dst"][..],
            Slot::Write(_) | Slot::Update(_) => &["dst"],
            Slot::Read(Width::Dimensions) => &["coordinates"],
            Slot::Read(Width::Size | Width::AtomicData) => &["data"],
            Slot::Read(_) | Slot::Ignored => &["src"],
            Slot::AtomicInPlace => &["dst and data"],
            Slot::Address(_) => &["[address]"],
            Slot::Constants(_) => &["c[offset]"],
            Slot::Predicate => &["predicate"],
            Slot::Target => &["#target"],
            Slot::Size => &["size"],
            Slot::Texture(Coordinates::PerResult) => &["src"],
            Slot::Texture(Coordinates::WithLevel) => &["coordinates", "level", "s#sampler", "t#texture"],
            Slot::Texture(_) => &["coordinates", "s#sampler", "t#texture"],
        };
        self.operands.iter().flat_map(names).copied().collect()
    }

    /// The suffixes that users are likely to want, for completion.
    pub fn suffixes(&self) -> &'static [&'static str] {
        match self.category() {
            1 => &["f32f32", "f16f16", "u32u32", "s32s32", "u16u16", "f32f16", "f16f32", "u32f32", "s32f32", "f32s32"],
            2 if self.names[0].starts_with("cmp") => &["lt", "le", "gt", "ge", "eq", "ne"],
            5 => &["3d", "a", "o", "p", "s", "s2en", "uniform", "nonuniform", "base0"],
            6 => &["f16", "f32", "u16", "u32", "s32", "typed", "untyped", "1d", "2d", "3d", "imm", "uniform", "base0"],
            7 if self.class == Class::Barrier => &["g", "l", "r", "w"],
            _ => &[],
        }
    }
}
