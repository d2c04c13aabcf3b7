//! The instruction set. Names, operands and generations follow Mesa's `isa/ir3-cat*.xml` and `ir3_parser.y`.

use super::Class::{self, *};
use super::Coordinates::*;
use super::Slot::{self, Address, AtomicInPlace, Constants, Ignored, Read, Target, Update, Write};
use super::Width::*;
use super::{Family, Width};

const ONE: Width = Fixed(1);
const PAIR: Width = Fixed(2);
const DST: Slot = Write(Step);
const SRC: Slot = Read(Step);
const IF: Slot = Slot::Predicate;
const UNARY: &[Slot] = &[DST, SRC];
const BINARY: &[Slot] = &[DST, SRC, SRC];
const TERNARY: &[Slot] = &[DST, SRC, SRC, SRC];
/// `g[N]`: a buffer or image, by number or in a register.
const RESOURCE: Slot = Address(ONE);

const fn row(names: &'static [&'static str], class: Class, operands: &'static [Slot], summary: &'static str) -> Family {
    Family { names, class, operands, generations: 3..=u8::MAX, summary }
}

impl Family {
    const fn since(self, generation: u8) -> Self {
        Self { generations: generation..=u8::MAX, ..self }
    }

    const fn until(self, generation: u8) -> Self {
        Self { generations: 3..=generation, ..self }
    }
}

macro_rules! texture {
    ($coordinates:expr) => {
        &[Write(Mask), Slot::Texture($coordinates)]
    };
}

macro_rules! atomics {
    ($prefix:literal: $($operation:literal)*) => { &[$(concat!($prefix, $operation)),*] };
    ($prefix:literal) => { atomics!($prefix: "add" "sub" "xchg" "inc" "dec" "cmpxchg" "min" "max" "and" "or" "xor") };
}

pub(crate) const UNKNOWN: u16 = 0;
pub(crate) const PREFETCH: u16 = 1;

#[rustfmt::skip]
pub(crate) static FAMILIES: &[Family] = &[
    row(&["raw"], Opaque, &[], "An instruction that is given by its encoding, or that could not be read."),
    row(&["@tex"], Prefetch, &[], "A texture sample that the hardware starts before the shader does."),

    // Category 0: flow
    row(&["nop"], Nop, &[], "Does nothing for a cycle, or N + 1 cycles with `(rptN)`. Also carries flags."),
    row(&["br"], Branch, &[IF, Target], "Sends the fibers whose predicate holds to the target."),
    row(&["braa"], Branch, &[IF, IF, Target], "Sends the fibers for which both predicates hold to the target."),
    row(&["brao"], Branch, &[IF, IF, Target], "Sends the fibers for which either predicate holds to the target."),
    row(&["bany"], Vote, &[IF, Target], "Sends the whole wave to the target if the predicate holds in any fiber."),
    row(&["ball"], Vote, &[IF, Target], "Sends the whole wave to the target if the predicate holds in every fiber."),
    row(&["brac", "brax", "bkt"], OpaqueBranch, &[Target], "A branch whose condition is not documented."),
    row(&["getone"], Elect, &[Target], "Lets one active fiber fall through, and sends the others to the target."),
    row(&["getlast"], Elect, &[Target], "Lets the last active cluster of fibers fall through, and sends the others to the target.").since(6),
    row(&["jump"], Jump, &[Target], "Goes to the target."),
    row(&["call"], Call, &[Target], "Calls the subroutine at the target."),
    row(&["ret"], Return, &[], "Returns from a subroutine."),
    row(&["end"], End, &[], "Ends the shader and hands its output registers to the next stage."),
    row(&["chmask"], Chain, &[], "Prepares to chain to the next shader stage, which takes over the registers."),
    row(&["chsh"], End, &[], "Chains to the next shader stage."),
    row(&["shps"], PreambleStart, &[Target], "Starts the preamble, or skips to the target if it has already run for this draw.").since(6),
    row(&["shpe"], PreambleEnd, &[], "Ends the preamble, whose constants the other waves then use.").since(6),
    row(&["predt"], Class::Predicate, &[], "Runs what follows only in the fibers where `p0.x` is true."),
    row(&["predf"], Class::Predicate, &[], "Runs what follows only in the fibers where `p0.x` is false."),
    row(&["prede"], PredicateEnd, &[], "Ends the predication begun by `predt` or `predf`."),
    row(&["kill"], Kill, &[IF], "Discards the fragments whose predicate holds."),
    row(&["emit", "cut"], Control, &[], "Emits a vertex, or ends a primitive, in a geometry shader."),
    row(&["flow_rev", "stks", "stkr", "xset", "xclr", "dbg"], Control, &[], "A flow instruction whose use is not documented."),

    // Category 1: moves
    row(&["mov"], Move, UNARY, "Copies a value."),
    row(&["cov"], Move, UNARY, "Converts a value from the first type to the second."),
    row(&["mova", "mova1"], Move, UNARY, "Sets an address register: `a0.x` for relative operands, `a1.x` for descriptors and constant stores."),
    row(&["mova.r"], Move, &[DST, SRC, Ignored, Ignored], "Sets `a0.x`, within the given range.").since(8),
    row(&["movs"], Broadcast, &[DST, SRC, Read(ONE)], "Copies one fiber's value to a shared register."),
    row(&["movmsk"], Ballot, &[DST], "Writes the mask of the active fibers to shared registers, 32 fibers a cycle."),
    row(&["swz"], MultiMove, &[DST, DST, SRC, SRC], "Makes two moves at once, so it can swap registers.").since(5),
    row(&["gat"], MultiMove, &[Write(Fixed(4)), SRC, SRC, SRC, SRC], "Gathers four registers into four consecutive ones.").since(5),
    row(&["sct"], MultiMove, &[DST, DST, DST, DST, Read(Fixed(4))], "Scatters four consecutive registers to four others.").since(5),

    // Category 2: one or two sources
    row(&["bary.f"], Varying, &[DST, SRC, Read(PAIR)], "Interpolates a varying input at the barycentric coordinates in the last operand."),
    row(&["flat.b"], Varying, &[DST, SRC, Ignored], "Fetches a varying input without interpolation.").since(6),
    row(&["add.f", "add.u", "add.s"], Alu, BINARY, "Adds."),
    row(&["sub.u", "sub.s"], Alu, BINARY, "Subtracts integers."),
    row(&["mul.f"], Alu, BINARY, "Multiplies floats."),
    row(&["add.f.mul2", "add.f.div2", "mul.f.mul2", "mul.f.div2"], Alu, BINARY, "Adds or multiplies floats, then doubles or halves the result.").since(7),
    row(&["mul.u24", "mul.s24"], Alu, BINARY, "Multiplies 24-bit integers."),
    row(&["mull.u"], Alu, BINARY, "Multiplies the low 16 bits of two integers; with two `madsh.m16` it makes a 32-bit product."),
    row(&["min.f", "min.u", "min.s"], Alu, BINARY, "Takes the smaller value."),
    row(&["max.f", "max.u", "max.s"], Alu, BINARY, "Takes the larger value."),
    row(&["cmps.f", "cmps.u", "cmps.s"], Alu, BINARY, "Compares, giving 1 or 0, or sets a predicate."),
    row(&["cmpv.f", "cmpv.u", "cmpv.s"], Alu, BINARY, "Compares, giving all bits set or 0."),
    row(&["and.b", "or.b", "xor.b"], Alu, BINARY, "Combines two values bit by bit."),
    row(&["shl.b", "shr.b", "ashr.b"], Alu, BINARY, "Shifts left, right, or right keeping the sign."),
    row(&["mgen.b"], Alu, BINARY, "Makes a bit mask."),
    row(&["getbit.b"], Alu, BINARY, "Extracts one bit."),
    row(&["shb", "msad"], Alu, BINARY, "An integer operation whose use is not documented."),
    row(&["absneg.f", "absneg.s"], Alu, UNARY, "Copies a value, applying `(abs)` and `(neg)`."),
    row(&["sign.f"], Alu, UNARY, "Gives -1, 0 or 1 by the sign of a float."),
    row(&["floor.f", "ceil.f", "trunc.f", "rndne.f", "rndaz.f"], Alu, UNARY, "Rounds a float: down, up, towards zero, to the nearest even, or away from zero."),
    row(&["not.b"], Alu, UNARY, "Inverts every bit."),
    row(&["bfrev.b"], Alu, UNARY, "Reverses the order of the bits."),
    row(&["clz.b", "clz.s"], Alu, UNARY, "Counts the leading zeros, or leading sign bits."),
    row(&["cbits.b"], Alu, UNARY, "Counts the set bits."),
    row(&["setrm"], Alu, UNARY, "Sets the rounding mode."),

    // Category 3: three sources
    row(&["mad.f16", "mad.f32", "mad.u16", "mad.s16", "mad.u24", "mad.s24"], MultiplyAdd, TERNARY, "Multiplies the first two sources and adds the third, which it reads late."),
    row(&["madsh.u16", "madsh.m16"], MultiplyAdd, TERNARY, "Multiplies 16-bit halves, shifts the product left by 16 and adds the third source, which it reads late."),
    row(&["mad.f16.mul2", "mad.f16.div2", "mad.f32.mul2", "mad.f32.div2"], Alu, TERNARY, "Multiplies and adds, with a doubling or halving built in.").since(7),
    row(&["sel.b16", "sel.b32", "sel.s16", "sel.s32", "sel.f16", "sel.f32"], Alu, TERNARY, "Picks the first or the third source, by the second."),
    row(&["sad.s16", "sad.s32"], Alu, TERNARY, "Adds three integers."),
    row(&["shrm", "shlm"], Alu, TERNARY, "Shifts the second source by the first, then ANDs it with the third.").since(5),
    row(&["shrg", "shlg"], Alu, TERNARY, "Shifts the second source by the first, then ORs it with the third.").since(5),
    row(&["andg"], Alu, TERNARY, "ANDs the first two sources, then ORs in the third.").since(5),
    row(&["dp2acc"], Alu, TERNARY, "Adds a dot product of two pairs of bytes to the third source.").until(7),
    row(&["dp4acc"], Alu, TERNARY, "Adds a dot product of four pairs of bytes to the third source.").since(6),
    row(&["wmm", "wmm.accu"], Alu, TERNARY, "A matrix multiplication step across the fibers of a wave.").since(6),

    // Category 4: the special function unit
    row(&["rcp"], Special, UNARY, "Takes the reciprocal."),
    row(&["rsq", "hrsq"], Special, UNARY, "Takes the reciprocal of the square root."),
    row(&["sqrt"], Special, UNARY, "Takes the square root."),
    row(&["log2", "hlog2"], Special, UNARY, "Takes the logarithm to base 2."),
    row(&["exp2", "hexp2"], Special, UNARY, "Raises 2 to a power."),
    row(&["sin", "cos"], Special, UNARY, "Takes the sine or cosine."),

    // Category 5: the texture unit
    row(&["sam"], TextureDerivative, texture!(Plain), "Samples a texture, choosing the level of detail from the derivatives of the coordinates."),
    row(&["samb"], TextureDerivative, texture!(WithLevel), "Samples a texture, with a bias on the level of detail."),
    row(&["saml"], Texture, texture!(WithLevel), "Samples a texture at a given level of detail."),
    row(&["samgq"], Texture, texture!(WithGradients), "Samples a texture with given gradients."),
    row(&["samgp0", "samgp1", "samgp2", "samgp3"], Texture, texture!(WithGradients), "Samples a texture with given gradients, for one pixel of each quad. The four make up a `samgq`."),
    row(&["isam"], Texture, texture!(Plain), "Loads a texel, or buffer data, at integer coordinates."),
    row(&["isam.v"], Texture, texture!(Single), "Loads consecutive values of a buffer through the texture cache.").since(6),
    row(&["isaml"], Texture, texture!(WithLevel), "Loads a texel of a given level at integer coordinates."),
    row(&["isamm"], Texture, texture!(WithSample), "Loads one sample of a multisampled texture."),
    row(&["gather4r", "gather4g", "gather4b", "gather4a"], Texture, texture!(Plain), "Gathers one channel of the four texels around a point."),
    row(&["conv", "convm"], Texture, texture!(Plain), "A texture convolution."),
    row(&["img_bindless", "img_bindless.pcmn"], Texture, texture!(Block), "Image processing: block matching, or a box filter."),
    row(&["img_bindless.hof"], Texture, texture!(Plain), "Image processing: a weighted sample."),
    row(&["getlod"], TextureDerivative, texture!(Plain), "Gives the level of detail that a sample would use."),
    row(&["getsize"], Texture, texture!(Single), "Gives the size of a texture level."),
    row(&["getbuf", "getinfo", "rgetinfo"], Texture, texture!(Single), "Gives the size of a buffer, or the levels and samples of a texture or render target."),
    row(&["getpos", "rgetpos"], Texture, texture!(Single), "Gives the position of a sample."),
    row(&["dsx", "dsy"], TextureDerivative, texture!(PerResult), "Takes a coarse derivative across a quad of pixels."),
    row(&["dsxpp.1", "dsypp.1"], TextureDerivative, texture!(PerResult), "Takes a fine derivative. It is issued twice, the second time with `.p`."),
    row(&["brcst.active"], TextureShuffle, &[Update(Mask), Read(ONE)], "Passes a value from the lower half of each cluster of fibers to the upper half.").since(6),
    row(&["quad_shuffle.brcst"], TextureShuffle, &[Write(Mask), Read(ONE), Read(ONE)], "Gives every fiber of a quad the value of one of them.").since(6),
    row(&["quad_shuffle.horiz", "quad_shuffle.vert", "quad_shuffle.diag"], TextureShuffle, &[Write(Mask), Read(ONE)], "Swaps values between the fibers of a quad.").since(6),
    row(&["tcinv"], TextureCache, &[], "Invalidates the texture cache."),

    // Category 6: memory
    row(&["ldg"], Load, &[Write(Size), Address(Pointer), Slot::Size], "Loads from global memory."),
    row(&["ldg.a"], Load, &[Write(Size), Address(Pointer), Slot::Size], "Loads from global memory, at a base plus a register.").since(6),
    row(&["stg"], Store, &[Address(Pointer), Read(Size), Slot::Size], "Stores to global memory."),
    row(&["stg.a"], Store, &[Address(Pointer), Read(Size), Slot::Size], "Stores to global memory, at a base plus a register.").since(6),
    row(&["ldp"], Load, &[Write(Size), Address(ONE), Slot::Size], "Loads from the fiber's private memory."),
    row(&["stp"], Store, &[Address(ONE), Read(Size), Slot::Size], "Stores to the fiber's private memory."),
    row(&["ldl", "ldlw"], LocalLoad, &[Write(Size), Address(ONE), Slot::Size], "Loads from local memory, which a workgroup or two shader stages share."),
    row(&["stl", "stlw"], LocalStore, &[Address(ONE), Read(Size), Slot::Size], "Stores to local memory, which a workgroup or two shader stages share."),
    row(&["ldlv"], VaryingLoad, &[Write(Size), Address(ONE), Slot::Size], "Loads a varying input without interpolation."),
    row(&["ldgb", "ldib"], Load, &[Write(Size), RESOURCE, Read(Pointer), Read(Dimensions)], "Loads from a buffer or image.").until(5),
    row(&["stgb", "stib"], Store, &[RESOURCE, Read(Size), Read(Dimensions), Read(Pointer)], "Stores to a buffer or image.").until(5),
    row(&["ldib.b"], Load, &[Write(Size), Read(Dimensions), Read(ONE)], "Loads from a buffer or image.").since(6),
    row(&["stib.b"], Store, &[Read(Size), Read(Dimensions), Read(ONE)], "Stores to a buffer or image.").since(6),
    row(&["ldc"], UniformLoad, &[Write(Size), Read(ONE), Read(ONE)], "Loads from a uniform buffer.").since(6),
    row(&["ldc.k"], ConstantLoad, &[Constants(4), Read(ONE), Read(ONE)], "Copies part of a uniform buffer to the constants at `a1.x`.").since(6),
    row(&["ldg.k"], ConstantLoad, &[Constants(4), Address(Pointer), Slot::Size], "Copies global memory to constants.").since(6),
    row(&["stc"], ConstantStore, &[Constants(1), Read(Size), Slot::Size], "Stores registers to constants.").since(6),
    row(&["stsc"], ConstantStore, &[Constants(1), Ignored, Slot::Size], "Copies push constants to the shader's constants.").since(7),
    row(atomics!("atomic."), LocalAtomic, &[Write(Value), Address(ONE), Read(AtomicData)], "Changes local memory atomically, and gives the old value."),
    row(atomics!("atomic.s."), Atomic, &[Write(Value), RESOURCE, Read(AtomicData), Read(Dimensions), Read(Pointer)], "Changes a buffer or image atomically, and gives the old value.").until(5),
    row(atomics!("atomic.g."), Atomic, &[Write(Value), Read(PAIR), Read(AtomicData)], "Changes global memory atomically, and gives the old value.").since(6),
    row(atomics!("atomic.b."), Atomic, &[AtomicInPlace, Read(Dimensions), Read(ONE)], "Changes a buffer or image atomically. The old value arrives in the first register, and the data comes from the next.").since(6),
    row(&["resinfo"], Query, &[Write(Fixed(3)), RESOURCE], "Gives the size of a buffer or image."),
    row(&["resinfo.b"], Query, &[Write(Fixed(3)), Read(ONE)], "Gives the size of a buffer or image. Into `r63.x` it only prefetches the descriptor.").since(6),
    row(&["resbase"], Query, &[Write(PAIR), Read(ONE)], "Gives the address of a buffer.").since(6),
    row(&["getspid", "getwid"], Query, &[Write(ONE)], "Gives the number of the shader processor or the wave.").since(6),
    row(&["getfiberid"], Identity, &[Write(ONE)], "Gives the fiber's number within its wave.").since(6),
    row(&["shfl"], Shuffle, &[Write(ONE), Read(ONE), Read(ONE)], "Takes a value from another fiber of the wave.").since(6),
    row(&["ray_intersection"], Ray, &[Update(Fixed(5)), Address(Pointer), Read(ONE), Read(Fixed(8)), Read(ONE)], "Tests a ray against a node of an acceleration structure.").since(7),
    row(&["prefetch", "g2l", "l2g", "resfmt"], Opaque, &[], "A memory instruction whose operands are not documented."),
    row(&["print"], Opaque, &[], "A macro of Mesa's assembler, which dumps registers to a buffer."),

    // Category 7: barriers and aliases
    row(&["bar"], Barrier, &[], "Waits for the other waves of the workgroup."),
    row(&["fence"], Barrier, &[], "Orders the memory accesses before it and after it."),
    row(&["sleep"], Barrier, &[], "Lets other waves run for a while."),
    row(&["icinv", "dccln", "dcinv", "dcflu"], Barrier, &[], "Invalidates the instruction cache, or cleans, invalidates or flushes the data cache."),
    row(&["ccinv"], Barrier, &[], "Invalidates the cluster cache.").since(7),
    row(&["lock", "unlock"], Barrier, &[], "Brackets the end of a compute shader.").since(7),
    row(&["alias"], Alias, &[Ignored, Ignored], "Makes the next texture instruction read the source in place of the first register, which is not written. `alias.rt` supplies a render target's value.").since(7),
];
