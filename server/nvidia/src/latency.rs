//! Fixed latencies: the least sum of stall counts between two instructions, by the pair and by generation.
//!
//! The figures for sm_75, sm_80 to sm_89 and sm_100 are those that NVIDIA supplied to Mesa's NAK compiler, and those
//! for sm_50 to sm_62 are from maxas. The other generations borrow from their neighbours. Wherever NVIDIA's own
//! libraries leave less, the table has what they leave.

use std::sync::OnceLock;

use gpuasm_analysis::counters::Hazard::{self, ReadAfterWrite, WriteAfterRead, WriteAfterWrite};
use strum::EnumCount;

use crate::chip::Sm;
use crate::registers::{FILES, File};

/// A scoreboard that an instruction raises can be waited on this many cycles later.
pub const SCOREBOARD_VISIBLE: u8 = 2;

/// How an operand is read or written, as far as timing goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount, strum::FromRepr)]
#[repr(u8)]
pub enum Port {
    Alu,
    /// Votes, which read predicates as early as guards do.
    Vote,
    /// From sm_120: moves, selects and comparisons, which are a cycle further from every other pipe.
    Select,
    /// From sm_120: `IADD`, and 64-bit integer operations.
    Adder,
    /// A 64-bit result of `CS2R` or `LEPC`.
    Pair,
    Fma,
    /// The factors of `IMAD.WIDE`, and the halves of its addend or result.
    WideFactor,
    WideLow,
    WideHigh,
    Half,
    HalfAlu,
    HalfToFloat,
    /// fp16 arithmetic on the tensor core: `HFMA2.MMA`.
    HalfMatrix,
    Fp64,
    /// `RRO`
    RangeReduction,
    /// Matrix operations by size: a step of `HMMA.884`, `IMMA.88xx`, one pass, two passes.
    MatrixStep,
    MatrixTiny,
    MatrixShort,
    MatrixLong,
    MatrixFp64,
    /// The addend of a matrix operation.
    Accumulator,
    /// Variable-latency units other than those of memory.
    Decoupled,
    Memory,
    Branch,
    Guard,
    Uniform,
    UniformMove,
    /// `ULDC`, and the index or handle of a constant.
    UniformConstant,
    UniformVote,
    /// `R2UR` and `CREDUX`, where their latency is fixed.
    ToUniform,
}

type Ports = u32;

macro_rules! ports {
    ($($port:ident)|+) => { $(1 << Port::$port as u32)|+ };
}

const ANY: Ports = Ports::MAX;
/// The integer pipes, but for votes.
const INTEGER: Ports = ports!(Alu | Select | Adder);
const ALU: Ports = INTEGER | ports!(Vote);
const FMA: Ports = ports!(Fma);
const WIDE: Ports = ports!(WideFactor | WideLow | WideHigh);
const HALF: Ports = ports!(Half | HalfAlu | HalfToFloat);
const CORE: Ports = ALU | FMA | WIDE | HALF | ports!(Pair | RangeReduction);
const FP64: Ports = ports!(Fp64 | HalfMatrix);
const MATRIX: Ports = ports!(MatrixStep | MatrixTiny | MatrixShort | MatrixLong | MatrixFp64 | Accumulator);
const DECOUPLED: Ports = ports!(Decoupled | Branch);
const MEMORY: Ports = ports!(Memory);
const VARIABLE: Ports = DECOUPLED | MEMORY;
const UNIFORM: Ports = ports!(Uniform);
const QUICK_UNIFORM: Ports = ports!(UniformMove | UniformConstant | UniformVote);

/// The first chip of each column.
const GENERATIONS: [Sm; 9] = [50, 52, 70, 75, 80, 86, 90, 100, 120];

/// The earlier instruction's ports, the later one's, and the cycles in each generation. Later rows override.
type Row = (Ports, Ports, [u8; GENERATIONS.len()]);

#[rustfmt::skip]
const SECTIONS: &[(Hazard, File, &[Row])] = &[
    //                                                           50  52  70  75  80  86  90 100 120
    (ReadAfterWrite, File::General, &[
        (CORE, ANY,                                             [ 6,  6,  5,  5,  5,  5,  5,  5,  5]),
        (ALU, ALU,                                              [ 6,  6,  4,  4,  4,  4,  4,  4,  4]),
        (INTEGER, ports!(Select),                               [ 0,  0,  0,  0,  0,  0,  0,  0,  5]),
        (ports!(Select | Adder), ports!(Alu),                   [ 0,  0,  0,  0,  0,  0,  0,  0,  5]),
        (ports!(Alu), ports!(Adder),                            [ 0,  0,  0,  0,  0,  0,  0,  0,  5]),
        (FMA | WIDE, FMA | WIDE,                                [ 6,  6,  4,  4,  4,  4,  4,  4,  4]),
        (ports!(Pair), ANY,                                     [ 6,  6,  6,  6,  6,  6,  6,  6,  6]),
        (CORE, HALF,                                            [ 6,  6,  6,  6,  5,  5,  5,  5,  5]),
        (ports!(WideLow), ALU,                                  [ 6,  6,  3,  3,  3,  3,  3,  3,  3]),
        (ports!(WideLow), HALF,                                 [ 6,  6,  6,  6,  3,  3,  3,  3,  3]),
        (ports!(WideLow), FMA | ports!(WideLow),                [ 6,  6,  2,  2,  2,  2,  2,  2,  2]),
        (ports!(WideHigh), ports!(WideFactor),                  [ 6,  6,  6,  6,  6,  6,  6,  6,  6]),
        (ports!(WideHigh), ports!(WideLow),                     [ 6,  6,  2,  2,  4,  4,  4,  4,  4]),
        (CORE, ports!(WideHigh),                                [ 6,  6,  3,  3,  3,  3,  3,  3,  3]),
        (FMA | WIDE, ports!(WideHigh),                          [ 6,  6,  2,  2,  2,  2,  2,  2,  2]),
        (CORE, FP64,                                            [ 4,  6,  6,  6,  6,  6,  6,  6,  6]),
        (CORE, MATRIX,                                          [ 6,  6,  6,  6,  7,  7,  7,  7,  7]),
        (CORE, DECOUPLED,                                       [ 2,  2,  6,  6,  4,  4,  4,  4,  4]),
        (CORE, MEMORY,                                          [ 4,  4,  6,  6,  5,  5,  5,  5,  5]),
        (HALF, ANY & !HALF & !ports!(WideHigh) & !FP64 & !MATRIX & !DECOUPLED & !MEMORY,
                                                                [ 6,  6,  8,  8,  5,  5,  5,  5,  5]),
        (HALF, DECOUPLED,                                       [ 2,  2,  8,  8,  4,  4,  4,  4,  4]),
        (HALF, MEMORY,                                          [ 4,  4,  8,  8,  5,  5,  5,  5,  5]),
        (ports!(Half), ports!(Half),                            [ 6,  6,  6,  6,  4,  4,  4,  4,  4]),
        (ports!(HalfAlu), ports!(HalfAlu),                      [ 6,  6,  6,  6,  4,  4,  4,  4,  4]),
        (ports!(Fp64), ANY,                                     [ 0,  0,  9,  0, 10,  0, 10, 10,  0]),
        (ports!(Fp64), ports!(WideHigh),                        [ 0,  0,  7,  0,  8,  0,  8,  8,  0]),
        (ports!(Fp64), FP64,                                    [ 0,  0,  8,  0,  6,  0,  8,  8,  0]),
        (ports!(Fp64), DECOUPLED,                               [ 0,  0,  9,  0,  6,  0,  6,  6,  0]),
        (ports!(Fp64), MEMORY,                                  [ 0,  0,  9,  0,  7,  0,  7,  7,  0]),
        (ports!(HalfMatrix), ANY,                               [ 0,  0,  0,  0, 10, 10, 10, 10, 10]),
        (ports!(HalfMatrix), ports!(WideHigh),                  [ 0,  0,  0,  0,  8,  8,  8,  8,  8]),
        (ports!(HalfMatrix), FP64 | DECOUPLED,                  [ 0,  0,  0,  0,  6,  6,  6,  6,  6]),
        (ports!(HalfMatrix), MEMORY,                            [ 0,  0,  0,  0,  7,  7,  7,  7,  7]),
        (ports!(MatrixStep), ANY,                               [ 0,  0, 10, 10,  0,  0,  0,  0,  0]),
        (ports!(MatrixStep), ports!(Accumulator),               [ 0,  0,  4,  4,  0,  0,  0,  0,  0]),
        (ports!(MatrixTiny), ANY,                               [ 0,  0, 10, 10, 13, 13, 13, 19, 26]),
        (ports!(MatrixTiny), ports!(Accumulator),               [ 0,  0,  4,  4,  6,  6,  6,  6,  6]),
        (ports!(MatrixTiny), DECOUPLED,                         [ 0,  0, 10, 10, 11, 11, 11, 19, 26]),
        (ports!(MatrixTiny), MEMORY,                            [ 0,  0, 10, 10, 12, 12, 12, 19, 26]),
        (ports!(MatrixShort), ANY,                              [ 0,  0, 14, 14, 16, 16, 16, 19, 26]),
        (ports!(MatrixShort), DECOUPLED,                        [ 0,  0, 14, 14, 14, 14, 14, 19, 26]),
        (ports!(MatrixShort), MEMORY,                           [ 0,  0, 14, 14, 15, 15, 15, 19, 26]),
        (ports!(MatrixLong), ANY,                               [ 0,  0, 22, 22, 24, 24, 24, 19, 28]),
        (ports!(MatrixLong), DECOUPLED,                         [ 0,  0, 22, 22, 22, 22, 22, 19, 28]),
        (ports!(MatrixLong), MEMORY,                            [ 0,  0, 22, 22, 23, 23, 23, 19, 28]),
        (ports!(MatrixFp64), ANY,                               [ 0,  0,  0,  0, 25,  0,  0,  0,  0]),
        (ports!(MatrixFp64), ports!(Accumulator),               [ 0,  0,  0,  0, 18,  0,  0,  0,  0]),
        (ports!(MatrixFp64), DECOUPLED | FP64,                  [ 0,  0,  0,  0, 23,  0,  0,  0,  0]),
        (ports!(MatrixFp64), MEMORY,                            [ 0,  0,  0,  0, 24,  0,  0,  0,  0]),
    ]),
    (WriteAfterWrite, File::General, &[
        (ports!(Pair), ALU | FMA,                               [ 0,  0,  2,  2,  0,  0,  0,  0,  0]),
        (CORE, FP64,                                            [ 0,  0,  2,  2,  0,  0,  0,  0,  0]),
        (CORE, MATRIX,                                          [ 0,  0,  2,  2,  2,  2,  2,  2,  2]),
        (HALF, ALU | FMA | WIDE,                                [ 0,  0,  3,  3,  0,  0,  0,  0,  0]),
        (ports!(Fp64), CORE,                                    [ 0,  0,  4,  0,  3,  0,  3,  3,  0]),
        (ports!(HalfMatrix), CORE,                              [ 0,  0,  0,  0,  3,  3,  3,  3,  3]),
        (ports!(MatrixTiny), CORE | FP64 | VARIABLE,            [ 0,  0,  2,  2,  7,  7,  7, 13, 13]),
        (ports!(MatrixShort), CORE | FP64 | VARIABLE,           [ 0,  0,  6,  6, 10, 10, 10, 13, 13]),
        (ports!(MatrixLong), CORE | FP64 | VARIABLE,            [ 0,  0, 14, 14, 18, 18, 18, 13, 13]),
    ]),
    (WriteAfterRead, File::General, &[
        (ports!(MatrixShort), CORE,                             [ 0,  0,  5,  5,  0,  0,  0,  0,  0]),
        (ports!(MatrixLong), CORE,                              [ 0,  0, 13, 13,  7,  7,  7,  0,  0]),
    ]),
    (ReadAfterWrite, File::Predicate, &[
        (CORE, ANY,                                             [13, 13, 12, 12, 13, 13, 13, 13, 13]),
        (CORE, INTEGER | FMA | WIDE,                            [13, 13,  5,  5,  5,  5,  5,  5,  5]),
        (ALU, INTEGER,                                          [13, 13,  4,  4,  4,  4,  4,  4,  4]),
        (INTEGER, ports!(Select),                               [ 0,  0,  0,  0,  0,  0,  0,  0,  5]),
        (ports!(Select), ports!(Alu),                           [ 0,  0,  0,  0,  0,  0,  0,  0,  5]),
        (FMA | WIDE, FMA | WIDE,                                [13, 13,  4,  4,  4,  4,  4,  4,  4]),
        (WIDE, WIDE,                                            [13, 13,  2,  2,  4,  4,  4,  4,  4]),
        (HALF, ANY,                                             [13, 13, 14, 14, 13, 13, 13, 13, 13]),
        (HALF, INTEGER | FMA | WIDE,                            [13, 13,  8,  8,  5,  5,  5,  5,  5]),
        (HALF, HALF,                                            [13, 13,  6,  6,  5,  5,  5,  5,  5]),
        (ports!(Fp64), ANY,                                     [ 0,  0, 15,  0, 14,  0, 14, 14,  0]),
        (ports!(Fp64), INTEGER | ports!(Fp64) | FMA | WIDE,     [ 0,  0,  8,  0,  6,  0,  6,  6,  0]),
        (ports!(ToUniform | Uniform), ANY,                      [ 0,  0,  0,  0,  0,  0, 13, 13, 13]),
        (ports!(ToUniform | Uniform), INTEGER,                  [ 0,  0,  0,  0,  0,  0,  8,  8,  8]),
    ]),
    (WriteAfterWrite, File::Predicate, &[
        (ports!(Fp64), ALU | FMA,                               [ 0,  0,  4,  0,  2,  0,  2,  2,  0]),
        (ALU | FMA, ports!(Fp64) | VARIABLE,                    [ 0,  0,  2,  2,  2,  2,  2,  2,  2]),
    ]),
    (ReadAfterWrite, File::Carry, &[
        (CORE, ANY,                                             [ 6,  6,  0,  0,  0,  0,  0,  0,  0]),
        (CORE, ports!(Branch),                                  [13, 13,  0,  0,  0,  0,  0,  0,  0]),
    ]),
    (ReadAfterWrite, File::Uniform, &[
        (UNIFORM, ANY,                                          [ 0,  0,  0,  6,  6,  6,  6,  6,  6]),
        (UNIFORM, UNIFORM,                                      [ 0,  0,  0,  4,  4,  4,  4,  4,  4]),
        (UNIFORM, ports!(UniformMove),                          [ 0,  0,  0,  7,  6,  6,  7,  7,  7]),
        (UNIFORM, VARIABLE,                                     [ 0,  0,  0,  9,  9,  9,  9,  9,  9]),
        (UNIFORM, ports!(Branch),                               [ 0,  0,  0,  9, 10, 10, 10, 10, 10]),
        (UNIFORM, ports!(UniformConstant),                      [ 0,  0,  0, 12, 12, 12, 12, 12, 12]),
        (QUICK_UNIFORM, ANY,                                    [ 0,  0,  0,  2,  2,  2,  2,  2,  2]),
        (QUICK_UNIFORM, ports!(Branch),                         [ 0,  0,  0,  2,  3,  3,  3,  3,  3]),
        (QUICK_UNIFORM, ports!(UniformConstant),                [ 0,  0,  0,  5,  5,  5,  5,  5,  5]),
        (ports!(ToUniform), ANY,                                [ 0,  0,  0,  0,  0,  0, 13, 13, 13]),
        (ports!(ToUniform), UNIFORM,                            [ 0,  0,  0,  0,  0,  0, 13, 13, 13]),
    ]),
    (WriteAfterWrite, File::Uniform, &[
        (UNIFORM, QUICK_UNIFORM,                                [ 0,  0,  0,  7,  7,  7,  7,  7,  7]),
        (UNIFORM | QUICK_UNIFORM, VARIABLE,                     [ 0,  0,  0,  4,  4,  4,  4,  4,  4]),
        (ports!(ToUniform), UNIFORM,                            [ 0,  0,  0,  0,  0,  0,  4,  4,  4]),
        (ports!(ToUniform), QUICK_UNIFORM,                      [ 0,  0,  0,  0,  0,  0, 10, 10, 10]),
    ]),
    (WriteAfterRead, File::Uniform, &[
        (UNIFORM, QUICK_UNIFORM,                                [ 0,  0,  0,  3,  3,  3,  3,  3,  3]),
    ]),
    (ReadAfterWrite, File::UniformPredicate, &[
        (UNIFORM, ANY,                                          [ 0,  0,  0, 11, 11, 11, 11, 11, 11]),
        (UNIFORM, CORE,                                         [ 0,  0,  0,  6,  6,  6,  6,  6,  6]),
        (UNIFORM, UNIFORM,                                      [ 0,  0,  0,  4,  4,  4,  4,  4,  4]),
        (UNIFORM, ports!(Branch),                               [ 0,  0,  0,  9,  9,  9,  9,  9,  9]),
        (ports!(UniformVote), ports!(Guard) | MATRIX,           [ 0,  0,  0,  5,  5,  5,  5,  5,  5]),
        (ports!(UniformVote), ports!(Branch),                   [ 0,  0,  0,  2,  2,  2,  2,  2,  2]),
    ]),
    (WriteAfterWrite, File::UniformPredicate, &[
        (UNIFORM, ports!(UniformVote),                          [ 0,  0,  0,  7,  7,  7,  7,  7,  7]),
    ]),
    (WriteAfterRead, File::UniformPredicate, &[
        (UNIFORM | CORE, ports!(UniformVote),                   [ 0,  0,  0,  2,  2,  2,  2,  2,  2]),
    ]),
];

/// One generation's table, spread out for look-up.
pub struct Latencies {
    cycles: [[[[u8; Port::COUNT]; Port::COUNT]; FILES]; 3],
    /// The most that any later instruction needs after a read, and after a write.
    reach: [[[u8; Port::COUNT]; FILES]; 2],
}

impl Latencies {
    #[inline]
    pub fn of(sm: Sm) -> &'static Self {
        static TABLES: [OnceLock<Box<Latencies>>; GENERATIONS.len()] = [const { OnceLock::new() }; GENERATIONS.len()];
        let column = GENERATIONS[1..].iter().take_while(|&&first| first <= sm).count();
        TABLES[column].get_or_init(|| Self::build(column))
    }

    fn build(column: usize) -> Box<Self> {
        let mut table = Box::new(Self { cycles: Default::default(), reach: Default::default() });
        let members = |ports: Ports| (0..Port::COUNT).filter(move |port| ports >> port & 1 == 1);
        for &(hazard, file, rows) in SECTIONS {
            let pairs = &mut table.cycles[hazard as usize][file as usize];
            for &(earlier, later, cycles) in rows {
                members(earlier).for_each(|one| members(later).for_each(|next| pairs[one][next] = cycles[column]));
            }
            for (reach, cycles) in
                table.reach[usize::from(hazard != WriteAfterRead)][file as usize].iter_mut().zip(pairs)
            {
                *reach = cycles.iter().fold(*reach, |most, &cycles| most.max(cycles));
            }
        }
        table
    }

    /// The ports are as accesses keep them in their `role`.
    #[inline]
    pub fn between(&self, hazard: Hazard, file: File, earlier: u8, later: u8) -> u8 {
        self.cycles[hazard as usize][file as usize][usize::from(earlier)][usize::from(later)]
    }

    #[inline]
    pub fn reach(&self, write: bool, file: File, port: u8) -> u8 {
        self.reach[usize::from(write)][file as usize][usize::from(port)]
    }
}
