//! How wait instructions encode their counts.

use crate::chip::Family;
use crate::counters::Counter;
use crate::table::Op;

/// Where a counter's count lies in an immediate. On gfx9 and gfx10 vmcnt has two more bits at the top.
#[derive(Clone, Copy)]
pub struct CountField {
    pub counter: Counter,
    shift: u8,
    bits: u8,
    split: bool,
}

const fn field(counter: Counter, shift: u8, bits: u8) -> CountField {
    CountField { counter, shift, bits, split: false }
}

const SPLIT_VMCNT: CountField = CountField { split: true, ..field(Counter::Load, 0, 4) };

impl CountField {
    #[inline]
    pub fn get(self, imm: i32) -> u8 {
        let high = if self.split { (imm >> 14 & 3) << 4 } else { 0 };
        (imm >> self.shift & ((1 << self.bits) - 1) | high) as u8
    }

    #[inline]
    pub fn set(self, imm: i32, count: u8) -> i32 {
        let (count, mask) = (i32::from(count), (1 << self.bits) - 1);
        let imm = imm & !(mask << self.shift) | (count & mask) << self.shift;
        if self.split { imm & !0xc000 | (count >> 4 & 3) << 14 } else { imm }
    }
}

/// The counters that `op` can wait on. It is empty for all but wait instructions.
#[inline]
pub fn fields(op: Op, family: Family) -> &'static [CountField] {
    use Counter::{Async, Bvh, Ds, Export, Km, Load, Sample, Store, Tensor, X};
    macro_rules! alone {
        ($counter:ident, $bits:literal) => {
            const { &[field($counter, 0, $bits)] }
        };
    }
    match op {
        Op::S_WAITCNT => match family {
            Family::Gfx8 => const { &[field(Load, 0, 4), field(Export, 4, 3), field(Ds, 8, 4)] },
            _ if family < Family::Gfx1010 => const { &[SPLIT_VMCNT, field(Export, 4, 3), field(Ds, 8, 4)] },
            _ if family < Family::Gfx1100 => const { &[SPLIT_VMCNT, field(Export, 4, 3), field(Ds, 8, 6)] },
            _ => const { &[field(Load, 10, 6), field(Export, 0, 3), field(Ds, 4, 6)] },
        },
        Op::S_WAIT_LOADCNT_DSCNT => const { &[field(Load, 8, 6), field(Ds, 0, 6)] },
        Op::S_WAIT_STORECNT_DSCNT => const { &[field(Store, 8, 6), field(Ds, 0, 6)] },
        Op::S_WAIT_LOADCNT | Op::S_WAITCNT_VMCNT => alone!(Load, 6),
        Op::S_WAIT_EXPCNT | Op::S_WAITCNT_EXPCNT => alone!(Export, 3),
        Op::S_WAIT_DSCNT | Op::S_WAITCNT_LGKMCNT => alone!(Ds, 6),
        Op::S_WAIT_STORECNT | Op::S_WAITCNT_VSCNT => alone!(Store, 6),
        Op::S_WAIT_SAMPLECNT => alone!(Sample, 6),
        Op::S_WAIT_BVHCNT => alone!(Bvh, 3),
        Op::S_WAIT_KMCNT => alone!(Km, 5),
        Op::S_WAIT_XCNT => alone!(X, 6),
        Op::S_WAIT_ASYNCCNT => alone!(Async, 6),
        Op::S_WAIT_TENSORCNT => alone!(Tensor, 6),
        _ => &[],
    }
}

/// A counter's name inside `s_waitcnt`, which keeps the old names on gfx12.
pub fn field_name(counter: Counter) -> &'static str {
    counter.name(Family::Gfx1100)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn immediates_are_those_of_llvm_mc() {
        let encode = |family, counter, count| {
            let set = |imm, field: &CountField| field.set(imm, if field.counter == counter { count } else { 63 });
            fields(Op::S_WAITCNT, family).iter().fold(0, set)
        };
        assert_eq!(encode(Family::Gfx8, Counter::Ds, 0), 0x007f);
        assert_eq!(encode(Family::Gfx942, Counter::Ds, 0), 0xc07f);
        assert_eq!(encode(Family::Gfx1030, Counter::Load, 0), 0x3f70);
        assert_eq!(encode(Family::Gfx1100, Counter::Ds, 0), 0xfc07);
        assert_eq!(SPLIT_VMCNT.get(encode(Family::Gfx9, Counter::Load, 37)), 37);
    }
}
