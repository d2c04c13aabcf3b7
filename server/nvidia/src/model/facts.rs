//! What a path knows of the predicates.

use gpuasm_analysis::each_bit;

use crate::registers::Guard;

/// The combinations in which each of a file's seven predicates is true.
const TRUE_IN: [u128; 7] = {
    let (mut all, mut predicate) = ([0; 7], 0);
    while predicate < all.len() {
        all[predicate] = !(u128::MAX / ((1 << (1 << predicate)) + 1));
        predicate += 1;
    }
    all
};

/// For `P0` to `P6`, and for `UP0` to `UP6`, a bit for each combination of values that is still possible.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Facts([u128; 2]);

impl Facts {
    pub const NONE: Self = Self([u128::MAX; 2]);

    /// These facts and that `guard` holds, or fails; `None` if they contradict that.
    pub fn assuming(mut self, guard: Option<Guard>, holds: bool) -> Option<Self> {
        let Some(Guard { predicate, negated }) = guard else { return Some(self) };
        let (file, true_in) = (&mut self.0[usize::from(predicate / 8)], TRUE_IN[usize::from(predicate % 8)]);
        *file &= if holds == negated { !true_in } else { true_in };
        (*file != 0).then_some(self)
    }

    /// `predicates` has a bit for each, as a `Guard` numbers them.
    pub fn forgetting(mut self, predicates: u16) -> Self {
        for predicate in each_bit(predicates) {
            let (file, true_in) = (&mut self.0[predicate / 8], TRUE_IN[predicate % 8]);
            let flip = 1 << (predicate % 8);
            *file |= (*file & true_in) >> flip | (*file & !true_in) << flip;
        }
        self
    }

    /// The facts once each of these predicates has been given `value`.
    pub fn setting(self, predicates: u16, value: bool) -> Self {
        let guards = each_bit(predicates).map(|bit| Guard { predicate: bit as u8, negated: false });
        guards.fold(self.forgetting(predicates), |facts, it| facts.assuming(Some(it), value).unwrap_or(facts))
    }

    /// The facts after `change`, which is made only where `guard` holds; elsewhere `otherwise` is.
    pub fn split(
        self,
        guard: Option<Guard>,
        change: impl FnOnce(Self) -> Self,
        otherwise: impl FnOnce(Self) -> Self,
    ) -> Self {
        let failing = guard.and_then(|_| self.assuming(guard, false));
        let cases = self.assuming(guard, true).map(change).into_iter().chain(failing.map(otherwise));
        cases.reduce(|one, other| Self([0, 1].map(|file| one.0[file] | other.0[file]))).unwrap_or(self)
    }

    pub fn implies(self, other: Self) -> bool {
        (self.0[0] & !other.0[0] | self.0[1] & !other.0[1]) == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_predicate_is_true_in_the_combinations_that_have_its_bit() {
        for (predicate, true_in) in TRUE_IN.into_iter().enumerate() {
            assert!((0..128).all(|values| true_in >> values & 1 == values >> predicate & 1));
        }
    }
}
