//! What one row of the instruction table says.

use super::SLOT_LISTS;

#[derive(Debug)]
pub struct Shape {
    /// Bit n is set if the chip named `CHIP_NAMES[n]` has it.
    pub chips: u64,
    pub encoding: Encoding,
    /// In bytes, without a literal.
    pub size: u8,
    pub schedule: Schedule,
    pub flags: Traits,
    pub(super) slots: u16,
    pub reads: Implicit,
    pub writes: Implicit,
    /// The role in which the first operand, a result, is also read.
    pub tied: Option<Role>,
}

impl Shape {
    /// The operands, in the order in which they are written.
    #[inline]
    pub fn slots(&self) -> &'static [Slot] {
        SLOT_LISTS[usize::from(self.slots)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::FromRepr)]
#[repr(u8)]
pub enum Encoding {
    Sopp,
    Sop1,
    Sop2,
    Sopk,
    Sopc,
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    Vopd,
    Vintrp,
    Vinterp,
    LdsDirect,
    Export,
    Ds,
    Tensor,
    Mubuf,
    Mtbuf,
    Image,
    Flat,
    Global,
    Scratch,
}

impl Encoding {
    /// Scalar arithmetic and program control.
    pub fn is_salu(self) -> bool {
        self <= Self::Sopc
    }

    pub fn is_valu(self) -> bool {
        (Self::Vop1..=Self::Vinterp).contains(&self)
    }

    /// Buffer, image, flat, global and scratch.
    pub fn is_vmem(self) -> bool {
        self >= Self::Mubuf
    }

    /// Flat, global and scratch.
    pub fn is_flat_family(self) -> bool {
        self >= Self::Flat
    }
}

/// LLVM's scheduling classes. The number is a matrix instruction's passes; `Or` depends on its input formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    Salu,
    Sfpu,
    Branch,
    Barrier,
    Smem,
    Lds,
    Vmem,
    Export,
    Valu32,
    Valu64,
    FloatCvt,
    FloatFma,
    IntMul,
    QuarterRate32,
    Double,
    DoubleAdd,
    DoubleCvt,
    Trans32,
    Trans64,
    PseudoScalarTrans,
    Mfma2,
    Mfma4,
    Mfma8,
    Mfma16,
    Mfma4Or8,
    Mfma8Or16,
    Dgemm4,
    Dgemm8,
    Dgemm16,
    Wmma4,
    WmmaXdl2,
    WmmaXdl4,
    WmmaXdl2Or4,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u32 {
        const LOAD = 1;
        const STORE = 1 << 1;
        const ATOMIC_RETURN = 1 << 2;
        const ATOMIC_NO_RETURN = 1 << 3;
        const FP_ATOMIC = 1 << 4;
        /// It moves data between memory and LDS under the vector memory counter.
        const LDS_DMA = 1 << 5;
        /// It counts on asynccnt.
        const ASYNC = 1 << 6;
        /// It always works on GDS.
        const GDS = 1 << 7;
        const GWS = 1 << 8;
        /// A buffer load that also returns a status register.
        const TFE = 1 << 9;
        const SAMPLER = 1 << 10;
        const POINT_SAMPLE = 1 << 11;
        const BVH = 1 << 12;
        const MSAA = 1 << 13;
        /// An export that takes its row from M0.
        const ROW = 1 << 14;
        const DPP = 1 << 15;
        const SDWA = 1 << 16;
        const OP_SEL = 1 << 17;
        const FP8_BYTE_SEL = 1 << 18;
        const FP4_BYTE_SEL = 1 << 19;
        const PACKED = 1 << 20;
        const COMPARE = 1 << 21;
        const TRANS = 1 << 22;
        const DOT = 1 << 23;
        const DPMACC = 1 << 24;
        /// MFMA, SMFMAC and the `v_accvgpr` moves.
        const MAI = 1 << 25;
        const DGEMM = 1 << 26;
        /// It runs on the XDL unit, if the chip is gfx942, gfx950 or gfx1250.
        const XDL = 1 << 27;
        const WMMA = 1 << 28;
        const SWMMAC = 1 << 29;
        /// A load or store of at most 16 bits that leaves the other half of its register alone.
        const LOW_HALF = 1 << 30;
        const HIGH_HALF = 1 << 31;

        const ATOMIC = Self::ATOMIC_RETURN.bits() | Self::ATOMIC_NO_RETURN.bits();
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Implicit: u8 {
        const EXEC = 1;
        const VCC = 1 << 1;
        const M0 = 1 << 2;
        const SCC = 1 << 3;
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Accepts: u8 {
        const VGPR = 1;
        const AGPR = 1 << 1;
        const SGPR = 1 << 2;
        const VCC = 1 << 3;
        const CONSTANT = 1 << 4;
        const LABEL = 1 << 5;
        const OFF = 1 << 6;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub role: Role,
    pub read: bool,
    pub write: bool,
    pub accepts: Accepts,
    pub width: Width,
    pub number: Number,
}

/// What an operand is for, after LLVM's operand names. `Access::role` holds one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Role {
    /// Also the scalar result of `v_readlane`, and the LDS address of an asynchronous copy.
    Vdst,
    /// Also a carry or a comparison's result, and the register that `s_setreg` and `s_cmpk` read.
    Sdst,
    Src0,
    Src1,
    /// Also a matrix instruction's C, a carry-in and the mask of `v_cndmask`.
    Src2,
    Src3,
    /// The part of a result that is kept: lanes that DPP leaves out, or the other half of a 16-bit load.
    Old,
    Vaddr,
    Saddr,
    Soffset,
    /// What is stored; for buffer and image instructions also what is loaded.
    Data,
    Data1,
    Rsrc,
    Sampler,
    Scale,
    Index,
    Imm,
    /// EXEC, VCC, M0, SCC or a pseudo-register that the text does not name.
    Implicit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Dwords(u8),
    /// One bit for each lane.
    LaneMask,
    Any,
}

/// Which constants fit an operand without a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    /// 32 or 64 bits, as wide as the operand.
    Plain,
    Short,
    Half,
    /// bfloat16.
    Brain,
    /// Two 32-bit values.
    Pair,
}
