//! The subroutines that a path is in, so that it returns only to where it came from.

use gpuasm_analysis::InstrId;

use crate::links::first_operand;
use crate::machine::Amd;

const MAX_DEPTH: usize = 3;

/// The innermost `s_call`s that a path has entered and not left, latest first.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Calls([Option<InstrId>; MAX_DEPTH]);

impl Calls {
    pub fn entering(self, amd: &Amd, call: InstrId) -> Self {
        let Self(mut calls) = self.depth_of(amd, call).map_or(self, |depth| self.leaving(depth));
        calls.rotate_right(1);
        calls[0] = Some(call);
        Self(calls)
    }

    /// `None` if the return at `at` cannot lead to `next`.
    pub fn returning(self, amd: &Amd, at: InstrId, next: InstrId) -> Option<Self> {
        match self.depth_of(amd, at) {
            Some(depth) => (self.0[depth] == Some(next - 1)).then(|| self.leaving(depth)),
            None => Some(self),
        }
    }

    /// A subroutine may be left by a plain branch, so calls are told apart by the register with the return address.
    fn depth_of(self, amd: &Amd, at: InstrId) -> Option<usize> {
        let register = |at| first_operand(amd.program, at);
        self.0.iter().position(|call| call.is_some_and(|call| register(call) == register(at)))
    }

    fn leaving(self, depth: usize) -> Self {
        Self(std::array::from_fn(|index| self.0.get(index + depth + 1).copied().flatten()))
    }
}
