//! gfx1250 has 1024 VGPRs and 8-bit operands; `s_set_vgpr_msb` supplies the upper bits.

use gpuasm_analysis::Regs;

use crate::registers::VGPRS;
use crate::table::{Encoding, Form, Op, Role, Slot};

pub const BANK_UNITS: u16 = VGPRS.len() / 4;

/// Two bits each for src0, src1, src2 and the result. It is followed in text order, which is exact for LLVM's
/// code, since that goes back to bank 0 before every branch and label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VgprBanks(u8);

impl VgprBanks {
    #[inline]
    pub fn bits(self) -> u8 {
        self.0
    }

    #[inline]
    pub(super) fn are_set_by(op: Op) -> bool {
        matches!(op, Op::S_SET_VGPR_MSB | Op::S_ENDPGM)
    }

    #[inline]
    pub(super) fn follow(&mut self, op: Op, imm: Option<i64>) {
        match op {
            Op::S_SET_VGPR_MSB => self.0 = imm.unwrap_or(0) as u8,
            Op::S_ENDPGM => self.0 = 0,
            _ => {}
        }
    }

    #[inline]
    pub(super) fn rebank(self, regs: Regs, slot: &Slot, form: Form) -> Regs {
        if self.0 == 0 || !VGPRS.contains(regs) {
            return regs;
        }
        // In `v_fmamk` the constant stands where src1 would.
        let is_third = || form.shape().slots().get(2).is_some_and(|slot| slot.role == Role::Imm);
        let field = match (slot.role, form.shape().encoding) {
            (Role::Vdst, _) | (Role::Data, Encoding::Mubuf | Encoding::Mtbuf) => 3,
            (Role::Src0 | Role::Vaddr, _) => 0,
            (Role::Src1, _) if is_third() => 2,
            (Role::Src1 | Role::Data, _) => 1,
            (Role::Src2 | Role::Data1, _) => 2,
            _ => return regs,
        };
        Regs::new(regs.start + u16::from(self.0 >> (2 * field) & 3) * BANK_UNITS, regs.len())
    }
}
