//! The instruction set, a row for each family. `tests/oracles/nvidia/operands.py` checks it against nvdisasm.

use gpuasm_analysis::Flags;

use crate::table::Unit::*;
use crate::table::{Family, Results, Role, Token, Unit, Widths};

const fn row(names: &'static str, unit: Unit, operands: &'static str, summary: &'static str) -> Family {
    let (results, widths, role, flags) = (Results::Usual, Widths::Usual, Role::None, Flags::empty());
    Family { names, unit, operands, summary, results, widths, role, flags, least_stall: 1, modifiers: "" }
}

const fn memory(names: &'static str, unit: Unit, operands: &'static str, summary: &'static str) -> Family {
    row(names, unit, operands, summary).results(Results::BeforeAddress).widths(Widths::Memory)
}

const fn flow(names: &'static str, role: Role, operands: &'static str, summary: &'static str) -> Family {
    row(names, Branch, operands, summary).results(Results::None).widths(Widths::Single).role(role).stall(5)
}

const fn fence(names: &'static str, unit: Unit, operands: &'static str, summary: &'static str) -> Family {
    row(names, unit, operands, summary).results(Results::None).widths(Widths::Single).flags(Flags::FENCE)
}

impl Family {
    const fn results(self, results: Results) -> Self {
        Self { results, ..self }
    }

    const fn widths(self, widths: Widths) -> Self {
        Self { widths, ..self }
    }

    const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    const fn flags(self, flags: Flags) -> Self {
        Self { flags: self.flags.union(flags), ..self }
    }

    const fn stall(self, least_stall: u8) -> Self {
        Self { least_stall, ..self }
    }

    const fn mods(self, modifiers: &'static str) -> Self {
        Self { modifiers, ..self }
    }
}

const LOADS: Flags = Flags::READS_MEMORY;
const STORES: Flags = Flags::WRITES_MEMORY;
const ATOMIC: Flags = LOADS.union(STORES).union(Flags::FENCE);
const ONE: Results = Results::First(1);
const TWO: Results = Results::First(2);

const ROUNDING: &str = "FTZ SAT RM RP RZ";
const COMPARISONS: &str = "LT EQ LE GT NE GE LTU EQU LEU GTU NEU GEU NAN NUM AND OR XOR FTZ";
const INTEGER_COMPARISONS: &str = "LT EQ LE GT NE GE U32 EX AND OR XOR";
const TYPES: &str = "F16 F32 F64 U8 S8 U16 S16 U32 S32 U64 S64 FLOOR CEIL TRUNC FTZ NTZ RM RP RZ";
const SIZES: &str = "U8 S8 U16 S16 64 128";
const GLOBAL: &str = "E U8 S8 U16 S16 64 128 CONSTANT STRONG CTA SM GPU SYS EF EL LU NA";
const ATOMICS: &str = "E ADD MIN MAX INC DEC AND OR XOR EXCH CAS S32 64 S64 F32 F64 STRONG CTA GPU SYS";

#[rustfmt::skip]
pub static FAMILIES: &[Family] = &[
    row("?", Other, "", "Its effects are not known."),

    // Floating point
    row("FADD FADD32I FMUL FMUL32I", Fma, "d, a, b", "Adds or multiplies 32-bit floats.").mods(ROUNDING),
    row("FFMA FFMA32I", Fma, "d, a, b, c", "Computes a * b + c on 32-bit floats, rounding once.").mods(ROUNDING),
    row("FADD2/100- FMUL2/100- FFMA2/100-", Fma, "d, a, b", "Float arithmetic on pairs of registers.").widths(Widths::Double),
    row("FSWZADD", Fma, "d, a, b, pattern", "Adds floats across a quad of threads, for derivatives."),
    row("FMNMX FMNMX3/100-", Alu, "d, a, b, minimum", "Picks the smaller or the larger float.").mods("FTZ NAN"),
    row("FSEL/70- SEL", Alu, "d, a, b, p", "Picks a if the predicate holds, and b if not."),
    row("FCMP/-62 ICMP/-62", Alu, "d, a, b, c", "Picks a or b by comparing c with zero.").mods(COMPARISONS),
    row("FSET", Alu, "d, a, b", "Compares floats and writes the outcome to a register.").mods(COMPARISONS),
    row("FSETP", Alu, "p, q, a, b", "Compares floats and sets predicates.").results(TWO).mods(COMPARISONS),
    row("FCHK", RangeCheck, "p, a, b", "Tests whether a division needs the slow path.").results(ONE),
    row("MUFU", Math, "d, a", "Approximates a reciprocal, root, logarithm, exponential or sine.")
        .widths(Widths::Single).mods("RCP RSQ SQRT EX2 LG2 SIN COS TANH RCP64H RSQ64H F16"),
    row("RRO/-62", RangeReduction, "d, a", "Reduces an argument's range for MUFU.").mods("SINCOS EX2"),
    row("HADD2/53- HADD2_32I/53- HMUL2/53- HMUL2_32I/53- HFMA2/53- HFMA2_32I/53-", Half, "d, a, b",
        "Arithmetic on two packed 16-bit floats.").mods("F32 MMA BF16_V2 RELU FTZ SAT"),
    row("HSET2/53- HMNMX2/80-", HalfAlu, "d, a, b", "Compares packed 16-bit floats.").mods(COMPARISONS),
    row("HSETP2/53-", HalfAlu, "p, q, a, b", "Compares packed 16-bit floats and sets predicates.").results(TWO).mods(COMPARISONS),
    row("DADD DMUL DFMA DMNMX/-62", Fp64, "d, a, b", "Arithmetic on 64-bit floats, in register pairs.")
        .widths(Widths::Double).mods("RM RP RZ"),
    row("DSET/-62", Fp64, "d, a, b", "Compares 64-bit floats and writes the outcome to a register.")
        .widths(Widths::DoubleSources).mods(COMPARISONS),
    row("DSETP", Fp64, "p, q, a, b", "Compares 64-bit floats and sets predicates.")
        .results(TWO).widths(Widths::Double).mods(COMPARISONS),

    // Integers and bits
    row("IADD IADD32I", Alu, "d, a, b", "Adds two integers.").mods("X 64"),
    row("IADD3", Alu, "d, a, b, c", "Adds three integers, with carries in predicates.").mods("X"),
    row("VIADD/90-", Fma, "d, a, b", "Adds two integers, or packed halves."),
    row("ISCADD ISCADD32I LEA", Alu, "d, a, b", "Shifts a left and adds b, as for an address.").widths(Widths::Single).mods("HI X SX32"),
    row("IMAD IMAD32I/-62 IMADSP/-62", Multiply, "d, a, b, c", "Computes a * b + c on integers; also used to move, shift and add.")
        .widths(Widths::Multiply).mods("WIDE HI U32 X MOV SHL IADD"),
    row("IMUL IMUL32I", Multiply, "d, a, b", "Multiplies integers.").widths(Widths::Multiply).mods("HI U32"),
    row("XMAD/-62", Alu, "d, a, b, c", "Multiplies 16-bit halves and adds; three make a 32-bit product.")
        .mods("MRG PSL CBCC CHI CLO CSFU U16 S16 X"),
    row("IDP/61- IDP4A/61- DP4A/61 DP2A/61", Fma, "d, a, b, c", "Adds a dot product of packed integers to c.").mods("4A 2A LO HI U8 S8"),
    row("IABS/70-", Alu, "d, a", "Takes an integer's absolute value."),
    row("IMNMX VIMNMX/90- VIMNMX3/90- VIADDMNMX/90- VHMNMX/90-", Alu, "d, a, b", "Picks the smaller or the larger value.").mods("U32"),
    row("ISET/-62", Alu, "d, a, b", "Compares integers and writes the outcome to a register.").mods(INTEGER_COMPARISONS),
    row("ISETP", Alu, "p, q, a, b", "Compares integers and sets predicates.").results(TWO).mods(INTEGER_COMPARISONS),
    row("LOP LOP32I", Alu, "d, a, b", "Combines two values bit by bit.").mods("AND OR XOR PASS_B"),
    row("LOP3", Alu, "d, a, b, c, table", "Computes any bitwise function of three values, from its truth table.").mods("LUT"),
    row("SHL SHR", Alu, "d, a, shift", "Shifts an integer.").mods("U32 W"),
    row("SHF", Alu, "d, low, shift, high", "Shifts a pair of registers and keeps one half.")
        .widths(Widths::Single).mods("L R W U32 S32 U64 S64 HI"),
    row("BFE/-62 BFI/-62 BMSK/70- SGXT/70-", Alu, "d, a, b", "Extracts, inserts, masks or extends a bit field.").mods("U32"),
    row("POPC FLO BREV/70-", Math, "d, a", "Counts, finds or reverses bits.").mods("U32 SH"),
    row("VABSDIFF VABSDIFF4 VADD/-62 VMNMX/-62 VSET/-62 VSHL/-62 VSHR/-62", Alu, "d, a, b", "Arithmetic on parts of registers."),
    row("VMAD/-62", Multiply, "d, a, b, c", "Multiplies parts of registers and adds."),
    row("VSETP/-62", Alu, "p, q, a, b", "Compares parts of registers and sets predicates.").results(TWO),
    row("CLMAD/80-", Fp64, "d, a, b, c", "Multiplies without carries and adds.").widths(Widths::Double),

    // Conversions and moves
    row("F2F FRND/70-", Convert, "d, a", "Converts or rounds a float.").widths(Widths::Convert(true, true)).mods(TYPES),
    row("F2I", Convert, "d, a", "Converts a float to an integer.").widths(Widths::Convert(false, true)).mods(TYPES),
    row("I2F", Convert, "d, a", "Converts an integer to a float.").widths(Widths::Convert(true, false)).mods(TYPES),
    row("I2I", Narrow, "d, a", "Converts between integer sizes.").widths(Widths::Single).mods(TYPES),
    row("F2FP/75- F2IP/86- I2FP/86- I2IP/72-", Alu, "d, a", "Converts and packs values, with a fixed latency.")
        .mods("F16 BF16 F32 U32 S32 PACK_AB RELU"),
    row("MOV MOV32I", Alu, "d, a", "Copies a value."),
    row("PRMT", Alu, "d, a, selector, b", "Picks four bytes out of two registers."),
    row("SHFL", Shared, "p, d, a, lane", "Reads a register of another thread in the warp.").mods("IDX UP DOWN BFLY"),
    row("MOVM/75-", Shared, "d, a", "Transposes or widens a matrix that the warp holds.").widths(Widths::Transpose),
    row("S2R", Special, "d, special", "Reads a special register, such as the thread's index."),
    row("CS2R", Counter, "d, special", "Reads a clock, or zeroes a pair of registers.").widths(Widths::Counter).mods("32"),
    row("LEPC", Counter, "d", "Takes an address in the code.").widths(Widths::Double).role(Role::Mentions),
    row("RPCMOV/70-", Counter, "d, a", "Moves the return address.").results(ONE).flags(Flags::FENCE),
    row("GETLMEMBASE GETCRSPTR/-62", Other, "d", "Reads a base address of the thread."),

    // Predicates and votes
    row("PLOP3/70- PSETP CSETP/-62", Alu, "p, q, a, b", "Combines predicates or condition codes.").results(TWO).mods("LUT AND OR XOR"),
    row("PSET/-62 CSET/-62", Alu, "d, a, b", "Combines predicates or condition codes into a register.").results(ONE),
    row("P2R R2P", Alu, "d, a", "Copies predicates to or from bits of a register.").results(ONE).widths(Widths::PredicateMask),
    row("VOTE", Vote, "d, p", "Gathers a predicate from every thread of the warp.").results(Results::AllButLast).mods("ALL ANY EQ"),
    row("VOTEU/75-", UniformVote, "d, p", "Gathers a predicate from every thread into a uniform register.")
        .results(Results::AllButLast).mods("ALL ANY EQ"),
    row("ELECT/90-", UniformVote, "p, d, mask", "Picks one thread of the warp.").results(TWO),
    row("MATCH/70-", Other, "d, a", "Finds the threads of the warp that hold the same value.").widths(Widths::DoubleSources).mods("ANY ALL U64"),
    row("REDUX/80-", Reduction, "d, a", "Reduces a register over the warp.").mods("SUM MIN MAX OR XOR S32"),
    row("CREDUX/100-", ToUniform, "d, a", "Reduces a register over the warp, with a fixed latency.").mods("MIN MAX S32 F32"),

    // The uniform datapath
    row("UIADD3/75- UIABS/100- ULOP/75- ULOP3/75- ULOP32I/75- UPRMT/75- USEL/75- USGXT/75- UBMSK/75- UBREV/75- UFLO/75- \
         UPOPC/75- UIMNMX/100- UVIMNMX/100- UVIADD/100-", Uniform, "d, a", "Integer arithmetic, done once for the whole warp.")
        .mods("X LUT U32 64"),
    row("ULEA/75- USHF/75- USHL/75- USHR/75-", Uniform, "d, a, b", "Shifts, done once for the whole warp.")
        .widths(Widths::Single).mods("L R HI X U32 S32 U64"),
    row("UCLEA/75- ULEPC/90-", Uniform, "d", "Computes an address, once for the whole warp.").widths(Widths::Double).role(Role::Mentions),
    row("UIMAD/75-", Uniform, "d, a, b, c", "Computes a * b + c once for the whole warp.").widths(Widths::Multiply).mods("WIDE U32 X"),
    row("UFADD/100- UFMUL/100- UFFMA/100- UFMNMX/100- UFSEL/100- UFSET/100- UFRND/100- UF2F/100- UF2FP/86- UF2I/100- UF2IP/100- \
         UI2F/100- UI2FP/100- UI2I/100- UI2IP/100-", Uniform, "d, a", "Float arithmetic, done once for the whole warp.").widths(Widths::Single),
    row("UISETP/75- UFSETP/100- UPLOP3/75- UPSETP/75-", Uniform, "p, q, a, b", "Sets uniform predicates.").results(TWO).mods(INTEGER_COMPARISONS),
    row("UP2UR/75- UR2UP/75-", Uniform, "d, a", "Copies uniform predicates to or from bits of a register.")
        .results(ONE).widths(Widths::PredicateMask),
    row("UMOV/75-", UniformMove, "d, a", "Copies a value to a uniform register."),
    row("CS2UR/100-", Uniform, "d, special", "Reads a clock into a uniform register.").widths(Widths::Counter),
    row("ULDC/75-90", UniformConstant, "d, constant", "Reads a constant into a uniform register, with a fixed latency.")
        .results(ONE).widths(Widths::Memory).mods(SIZES),
    row("R2UR/75-", ToUniform, "d, a", "Copies a register to a uniform register."),
    row("S2UR/75-", SpecialToUniform, "d, special", "Reads a special register into a uniform register."),

    // Matrices
    row("HMMA/70- IMMA/72- BMMA/75- QMMA/89- OMMA/120-", Matrix, "d, a, b, c", "Computes a * b + c on matrices spread over the warp.")
        .results(ONE).widths(Widths::Matrix).stall(2).mods("884 1684 1688 16816 16832 8816 F16 F32 BF16 TF32 S8 U8 SP"),
    row("DMMA/80-", MatrixFp64, "d, a, b, c", "Computes a * b + c on matrices of 64-bit floats.").results(ONE).widths(Widths::Matrix),
    row("HGMMA/90 IGMMA/90 QGMMA/90 BGMMA/90", Warpgroup, "d, descriptor, c",
        "Starts a matrix product over four warps; gsb0 closes a group to wait for.").results(ONE).widths(Widths::Warpgroup).flags(LOADS),
    fence("WARPGROUP/90 WARPGROUPSET/90", Branch, "", "Orders or waits for warpgroup matrix products.").role(Role::GroupWait).mods("ARRIVE DEPBAR LE"),
    memory("LDTM/100-110 LDT/100-110", TensorMemory, "d, address", "Loads from tensor memory.").widths(Widths::TensorMemory).flags(LOADS),
    memory("STTM/100-110 STT/100-110", TensorMemory, "address, a", "Stores to tensor memory.").widths(Widths::TensorMemory).flags(STORES),
    fence("UTCHMMA/100-110 UTCIMMA/100-110 UTCQMMA/100-110 UTCOMMA/100-110 UTCMXQMMA/100-110 UTCCP/100-110 UTCSHIFT/100-110 UTCBAR/100-110",
        Bulk, "operand", "Starts or commits an operation on tensor memory.").flags(ATOMIC).stall(12),
    row("UTCATOMSWS/100-110", Bulk, "d, a", "Allocates or frees tensor memory.").flags(ATOMIC).stall(2),

    // Memory
    memory("LDG LDL", Global, "d, address", "Loads from global or thread-local memory.").flags(LOADS).mods(GLOBAL),
    memory("STG STL", Global, "address, a", "Stores to global or thread-local memory.").flags(STORES).mods(GLOBAL),
    memory("LD LDGMC/90-", Memory, "d, address", "Loads through a generic or multicast address.").flags(LOADS).mods(GLOBAL),
    memory("ST", Memory, "address, a", "Stores through a generic address.").flags(STORES).mods(GLOBAL),
    memory("LDS", Shared, "d, address", "Loads from shared memory.").flags(LOADS).mods(SIZES),
    memory("STS", Shared, "address, a", "Stores to shared memory.").flags(STORES).mods(SIZES),
    memory("LDSM/75-", Shared, "d, address", "Loads matrix tiles from shared memory.").widths(Widths::MatrixMove).flags(LOADS).mods("16 M88 MT88 2 4"),
    memory("STSM/90-", Shared, "address, a", "Stores matrix tiles to shared memory.").widths(Widths::MatrixMove).flags(STORES).mods("16 M88 MT88 2 4"),
    memory("LDC LDCU/100-", Constant, "d, constant", "Loads from constant memory.").results(ONE).mods(SIZES),
    memory("ATOM ATOMG/70-", Memory, "d, address, a", "Updates memory atomically and returns the old value.").flags(ATOMIC).mods(ATOMICS),
    memory("ATOMS", Shared, "d, address", "Updates shared memory atomically and returns the old value.").flags(ATOMIC).mods(ATOMICS),
    memory("RED/-89 REDG/90- REDAS/90- STAS/90-", Memory, "address, a", "Updates memory without returning a value.").flags(ATOMIC).mods(ATOMICS),
    memory("LDGSTS/80-", Memory, "shared, global", "Copies from global to shared memory in the background.")
        .flags(LOADS.union(STORES)).mods("E BYPASS ZFILL LTC128B 64 128"),
    fence("LDGDEPBAR/80-", CopyGroup, "", "Closes a group of background copies, which its scoreboard then counts."),
    memory("QSPC/70-", Memory, "p, address", "Tests which memory a generic address points to.").widths(Widths::Memory),
    memory("CCTL CCTLL CCTLT UCCTL/90-", Memory, "", "Prefetches, discards or invalidates cache lines.").flags(Flags::FENCE).stall(11),
    fence("MEMBAR", Other, "", "Orders this thread's memory accesses.").stall(6).mods("SC ALL CTA GPU SYS"),
    fence("FENCE/90- ERRBAR/70- CGAERRBAR/90-", Other, "", "Orders asynchronous operations or errors.").stall(6),
    memory("SYNCS/90- ARRIVES/80-", MemoryBarrier, "", "Operates on a barrier in shared memory.").widths(Widths::MemoryBarrier).flags(ATOMIC),
    fence("UBLKCP/90- UBLKRED/90- UBLKPF/90-", Bulk, "address, size", "Copies, reduces or prefetches a block in the background.")
        .widths(Widths::BulkCopy).flags(ATOMIC),
    fence("UTMALDG/90- UTMASTG/90- UTMAREDG/90- UTMAPF/90- UTMACCTL/90-", Bulk, "", "Moves a tensor's tile in the background.")
        .widths(Widths::TensorCopy).flags(ATOMIC).mods("1D 2D 3D 4D 5D MULTICAST"),
    fence("UTMACMDFLUSH/90-", CopyGroup, "", "Closes a group of bulk copies, which its scoreboard then counts."),
    fence("UMEMSETS/100- UGETNEXTWORKID/100- UREDGR/100- USTGR/100-", Bulk, "address", "Writes memory once for the whole warp.").flags(ATOMIC).stall(2),

    // Textures, surfaces and graphics
    row("TEX TLD TLD4 TXD TMML TXQ TXA/-62 TEXS/-62 TLDS/-62 TLD4S/-62", Texture, "d, coordinates", "Samples, fetches from or queries a texture.")
        .results(Results::Texels).widths(Widths::Texture).flags(LOADS).mods("B LZ LL LB AOFFI DC MS NODEP SCR"),
    memory("SULD SUQUERY/80-", Texture, "d, coordinates", "Loads from a surface.").widths(Widths::Surface).flags(LOADS),
    memory("SUST", Texture, "coordinates, a", "Stores to a surface.").widths(Widths::Surface).flags(STORES),
    memory("SUATOM SURED", Texture, "coordinates, a", "Updates a surface atomically.").widths(Widths::Surface).flags(ATOMIC),
    memory("ALD IPA LDTRAM/70- ISBERD AL2P PIXLD VILD", Memory, "d", "Reads a vertex or pixel attribute.").results(Results::Usual).flags(LOADS),
    memory("AST ISBEWR", Memory, "attribute, a", "Writes a vertex attribute.").flags(STORES),
    row("OUT", Memory, "", "Emits a vertex or ends a strip.").flags(ATOMIC),

    // Synchronisation
    fence("BAR", Barrier, "", "Waits for, or signals, the other warps of the block.").stall(6).mods("SYNC ARV RED POPC AND OR DEFER_BLOCKING"),
    row("B2R", Other, "d", "Reads the result of a barrier's reduction.").flags(Flags::FENCE),
    fence("R2B SETCTAID SETLMEMBASE SETCRSPTR/-62 IDE/-62 SAM/-62 RAM/-62", Other, "", "Sets state of the warp.").stall(13),
    row("DEPBAR", Branch, "scoreboard", "Waits until a scoreboard has at most so many operations left.")
        .results(Results::None).role(Role::CountedWait).flags(Flags::SYNC_ONLY).stall(4).mods("LE"),
    fence("UCGABAR_ARV/90- UCGABAR_WAIT/90- UCGABAR_SET/90- ACQBULK/90- ACQSHMINIT/100- PREEXIT/90- UVIRTCOUNT/100-", Branch, "",
        "Synchronises with other blocks or grids."),
    row("USETMAXREG/90- USETSHMSZ/90- UCGABAR_GET/90-", Other, "", "Changes or reads the block's resources.").flags(Flags::FENCE),
    flow("WARPSYNC/70- ENDCOLLECTIVE/90- BSYNC/70-", Role::Mentions, "", "Lets threads of the warp come together again.").flags(Flags::FENCE),
    flow("BSSY/70- BCLEAR/70-", Role::Mentions, "", "Sets up a convergence barrier.").flags(Flags::FENCE).stall(1),
    flow("BREAK/70- YIELD/70- NANOSLEEP/70-", Role::None, "", "Leaves a convergence barrier, or lets other threads run.").flags(Flags::FENCE),
    row("BMOV/70-", Other, "d, a", "Moves a convergence barrier's state.").results(ONE).widths(Widths::Single).flags(Flags::FENCE),

    // Control flow
    flow("BRA JMP", Role::Jump, "target", "Branches.").mods("U DIV CONV"),
    flow("BRX JMX BRXU/75- JMXU/75-", Role::Jump, "address", "Branches to an address in a register.").widths(Widths::Counter),
    flow("CALL/70- CAL/-62 JCAL/-62", Role::Call, "target", "Calls a function.").widths(Widths::Counter).flags(Flags::FENCE).mods("REL ABS NOINC"),
    flow("RET", Role::Return, "", "Returns from a function.").widths(Widths::Counter).flags(Flags::FENCE).mods("REL ABS NODEC"),
    flow("EXIT RTT", Role::Exit, "", "Ends the thread."),
    flow("KILL/70- KIL/-62 BPT NANOTRAP/70-", Role::None, "", "Discards the pixel, or traps.").flags(Flags::FENCE),
    flow("SSY/-62", Role::Push(Token::Sync), "target", "Records where SYNC goes.").stall(1),
    flow("PBK/-62", Role::Push(Token::Break), "target", "Records where BRK goes.").stall(1),
    flow("PCNT/-62", Role::Push(Token::Continue), "target", "Records where CONT goes.").stall(1),
    flow("PRET/-62", Role::Push(Token::Return), "target", "Records where RET goes.").stall(1),
    flow("PEXIT/-62 PLONGJMP/-62", Role::Push(Token::Exit), "target", "Records where LONGJMP goes.").stall(1),
    flow("SYNC/-62", Role::Pop(Token::Sync), "", "Goes to the place that the innermost SSY recorded."),
    flow("BRK/-62", Role::Pop(Token::Break), "", "Goes to the place that the innermost PBK recorded."),
    flow("CONT/-62", Role::Pop(Token::Continue), "", "Goes to the place that the innermost PCNT recorded."),
    flow("LONGJMP/-62", Role::Pop(Token::Exit), "", "Goes to the place that PLONGJMP recorded."),
    row("NOP", Alu, "", "Does nothing but carry a control field.").results(Results::None).role(Role::Nop).flags(Flags::SYNC_ONLY),
    fence("PMTRIG", Alu, "event", "Signals the profiler.").stall(4),
];
