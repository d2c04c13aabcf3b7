//! Spells changes of synchronisation as edits of the text.

mod counts;
mod plan;
mod waits;

use gpuasm_analysis::InstrId;
use gpuasm_isa::{Change, Check};
use gpuasm_syntax::Edit;

pub use plan::{Order, Place, Plan, with_immediate};

use crate::hazards;
use crate::machine::Amd;
use crate::marks::Fact;
use crate::memory::CacheStep;
use crate::table::Op;

pub fn spell(amd: &Amd, check: &Check, changes: &[Change]) -> Vec<Edit> {
    let mut plan = Plan::new(amd, check);
    waits::plan(&mut plan, changes);
    for change in changes {
        if let Some(step) = CacheStep::of(change) {
            let order = if step.is_write_back { Order::BeforeWaits } else { Order::AfterWaits };
            plan.insert(
                plan.place_before(change.at(), None),
                order,
                step.text.into(),
                step.bytes(amd.chip_at(change.at())),
            );
        }
    }
    for changes in changes.chunk_by(|one, next| one.at() == next.at()) {
        hazards::spell(&mut plan, changes);
    }
    plan.finish()
}

pub fn exchange(amd: &Amd, at: InstrId) -> Result<Vec<Edit>, String> {
    for at in [at, at + 1] {
        if matches!(amd.op(at), Some(Op::S_CLAUSE | Op::S_DELAY_ALU)) {
            return Err("s_clause and s_delay_alu count the instructions after them".into());
        }
        if depends_on_position(amd, at) {
            return Err("it computes an address from its own position".into());
        }
    }
    amd.exchange_lines(at)
}

/// `s_getpc` and the additions after it, whose relocations count the bytes between them.
fn depends_on_position(amd: &Amd, at: InstrId) -> bool {
    amd.op(at) == Some(Op::S_GETPC_B64)
        || amd.program.marks_at(at).iter().any(|mark| Fact::AddressOf.of(mark).is_some())
}
