//! LDS addresses, as far as the text gives them: a constant, plus perhaps something made from the lane's index.

use std::cell::RefCell;

use gpuasm_analysis::{InstrId, Regs};
use rustc_hash::FxHashMap;

use crate::decoded::{self, Decoded};
use crate::machine::Amd;
use crate::registers::{self, File, M0};
use crate::table::{Encoding, Op, Role, Traits};

/// How many definitions deep an address is followed.
const MAX_DEPTH: u8 = 12;

#[derive(Default)]
pub struct Facts {
    /// The instructions that write each register, by kernel.
    writers: RefCell<FxHashMap<InstrId, FxHashMap<u16, Vec<InstrId>>>>,
    results: RefCell<FxHashMap<(InstrId, u8), Option<Value>>>,
    extents: RefCell<FxHashMap<InstrId, Option<Extent>>>,
}

/// The bytes that an access covers in the first wave.
#[derive(Clone, Copy)]
pub struct Extent {
    start: i64,
    len: i64,
    /// It is the same in every wave.
    pub is_exact: bool,
}

impl Extent {
    pub fn holds(self, other: Self) -> bool {
        (self.start..self.start + self.len).contains(&other.start)
    }
}

#[derive(Clone, Copy)]
struct Value {
    constant: i32,
    is_exact: bool,
}

const LANE_DEPENDENT: Value = Value { constant: 0, is_exact: false };

/// `None` if it depends on loaded values, or changes from one trip of a loop to the next.
pub fn of(amd: &Amd, at: InstrId) -> Option<Extent> {
    *amd.memory.addresses.extents.borrow_mut().entry(at).or_insert_with(|| extent(amd, at))
}

fn extent(amd: &Amd, at: InstrId) -> Option<Extent> {
    let instr = amd.decoded(at)?;
    let (name, offset) = (instr.op().name(), i64::from(instr.imm().unwrap_or(0)));
    let bits = |bits: &str| name.contains(&format!("_b{bits}"));
    let bytes = match () {
        () if name.ends_with("x4") || bits("128") => 16,
        () if name.ends_with("x3") || bits("96") => 12,
        () if bits("64") => 8,
        () => 4,
    };
    let (base, offset) = match instr.encoding() {
        Encoding::Ds if name.contains("2st64") => (operand(amd, at, Role::Vaddr)?, (offset & 0xff) * 64 * bytes),
        Encoding::Ds if name.contains("2_") => (operand(amd, at, Role::Vaddr)?, (offset & 0xff) * bytes),
        Encoding::Ds => (operand(amd, at, Role::Vaddr)?, offset),
        _ if instr.is(Traits::ASYNC) => (operand(amd, at, Role::Vdst)?, offset),
        _ if instr.is(Traits::LDS_DMA) => (M0, offset),
        _ => return None,
    };
    // An address register that nothing sets is taken for a lane's own part, if an offset picks the buffer.
    let is_unset = || offset != 0 && registers::is_vector(base) && matches!(writer(amd, at, base), Some(None));
    let base = value(amd, at, base, MAX_DEPTH).or_else(|| is_unset().then_some(LANE_DEPENDENT))?;
    let lanes = if instr.is(Traits::ASYNC) && base.is_exact { 1 } else { instr.chip().lanes() };
    Some(Extent { start: i64::from(base.constant) + offset, len: bytes * i64::from(lanes), is_exact: base.is_exact })
}

fn operand(amd: &Amd, at: InstrId, role: Role) -> Option<Regs> {
    amd.accesses(at).iter().find(|access| !access.write && decoded::role(access) == role).map(|access| access.regs)
}

/// The instruction whose result `regs` holds at `at`: `Some(None)` if none, and `None` if it varies round a loop.
fn writer(amd: &Amd, at: InstrId, regs: Regs) -> Option<Option<InstrId>> {
    let kernel = amd.cfg.kernel_of(at).instrs.clone();
    let mut by_kernel = amd.memory.addresses.writers.borrow_mut();
    let by_register = by_kernel.entry(kernel.start).or_insert_with(|| {
        let mut writers: FxHashMap<u16, Vec<InstrId>> = FxHashMap::default();
        for at in kernel {
            for regs in amd.accesses(at).iter().filter(|access| access.write).map(|it| registers::whole(it.regs)) {
                let units = (regs.start..regs.end).step_by(1 + usize::from(registers::is_vector(regs)));
                units.for_each(|unit| writers.entry(unit).or_default().push(at));
            }
        }
        writers
    });
    let all = by_register.get(&regs.start).map_or(&[][..], Vec::as_slice);
    let before = |end: InstrId| all[..all.partition_point(|&writer| writer < end)].last().copied();
    let is_near = before(at).is_some_and(|writer| amd.block(at).contains(&writer));
    let varies = amd.enclosing_loop(at).is_some_and(|around| before(around.end).is_some_and(|it| it >= around.start));
    (is_near || !varies).then(|| before(at))
}

fn value(amd: &Amd, at: InstrId, regs: Regs, depth: u8) -> Option<Value> {
    let Some(writer) = writer(amd, at, regs)? else { return (regs == File::Vgpr.regs(0, 1)).then_some(LANE_DEPENDENT) };
    let results = &amd.memory.addresses.results;
    let known = results.borrow().get(&(writer, depth)).copied();
    let result = known.unwrap_or_else(|| result(amd, writer, amd.decoded(writer)?, depth.checked_sub(1)?));
    results.borrow_mut().insert((writer, depth), result);
    result
}

fn result(amd: &Amd, at: InstrId, instr: Decoded, depth: u8) -> Option<Value> {
    let roles = [Role::Src0, Role::Src1, Role::Src2];
    let is_constant = |role| operand(amd, at, role).is_none();
    let slots = instr.shape().slots();
    // Only the last constant is recorded.
    let last_constant =
        roles.into_iter().rfind(|&role| is_constant(role) && slots.iter().any(|slot| slot.role == role));
    let constant = || Some(Value { constant: instr.imm()?, is_exact: true });
    let source = |role| match operand(amd, at, role) {
        Some(regs) => value(amd, at, regs, depth),
        None => constant().filter(|_| last_constant == Some(role)),
    };
    let sum = |a: Value, b: Value| Value {
        constant: a.constant.wrapping_add(b.constant),
        is_exact: a.is_exact && b.is_exact,
    };
    let shift = |shifted, by| match source(shifted)? {
        lanes @ Value { constant: 0, .. } => Some(lanes),
        shifted => Some(Value {
            constant: shifted.constant.wrapping_shl(source(by).filter(|by| by.is_exact)?.constant as u32),
            ..shifted
        }),
    };
    let is_lane_part = |role| is_constant(role) || source(role).is_some_and(|it| it.constant == 0);
    match instr.op() {
        _ if instr.is(Traits::DPP | Traits::SDWA) => None,
        Op::S_MOVK_I32 => constant(),
        Op::S_MOV_B32 | Op::V_MOV_B32 | Op::V_READFIRSTLANE_B32 => source(Role::Src0),
        Op::S_ADDK_I32 => Some(sum(source(Role::Src0)?, constant()?)),
        Op::S_ADD_I32 | Op::S_ADD_U32 | Op::S_OR_B32 | Op::V_ADD_U32 | Op::V_ADD_CO_U32 | Op::V_OR_B32 => {
            Some(sum(source(Role::Src0)?, source(Role::Src1)?))
        }
        Op::S_LSHL_B32 => shift(Role::Src0, Role::Src1),
        Op::V_LSHLREV_B32 => shift(Role::Src1, Role::Src0),
        Op::V_LSHL_ADD_U32 | Op::V_LSHL_OR_B32 => Some(sum(shift(Role::Src0, Role::Src1)?, source(Role::Src2)?)),
        Op::V_MBCNT_LO_U32_B32 | Op::V_MBCNT_HI_U32_B32 => Some(sum(LANE_DEPENDENT, source(Role::Src1)?)),
        Op::S_AND_B32
        | Op::S_LSHR_B32
        | Op::S_MUL_I32
        | Op::V_AND_B32
        | Op::V_LSHRREV_B32
        | Op::V_BFE_U32
        | Op::V_MUL_U32_U24 => roles.into_iter().all(is_lane_part).then_some(LANE_DEPENDENT),
        _ => None,
    }
}
