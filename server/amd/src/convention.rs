//! LLVM's calling convention: a function waits for its caller's loads on entry, and for its own before it returns.

use gpuasm_analysis::counters::Hold;
use gpuasm_analysis::{Block, Flags, Flow, InstrId, Kernel, Wait};
use gpuasm_isa::{Change, Check, Finding, Machine};

use crate::chip::Family;
use crate::counters::Counter;
use crate::lanes;
use crate::links::first_operand;
use crate::machine::Amd;
use crate::marks::Fact;
use crate::registers::{self, File};
use crate::rules::CALL_BOUNDARY;
use crate::table::Op;

/// A function's waits come within this many instructions of its start.
const ENTRY_LEN: usize = 16;

/// Any waits before the first real work: a function, or a part of a shader, may inherit loads.
pub fn is_entry_wait(amd: &Amd, at: InstrId) -> bool {
    let start = amd.cfg.kernel_of(at).instrs.start;
    (start..at).len() < ENTRY_LEN && (start..at).all(|before| is_preamble(amd, before))
}

fn is_preamble(amd: &Amd, at: InstrId) -> bool {
    let instr = &amd.program[at];
    amd.accesses(at).is_empty() && instr.flow == Flow::Next && amd.program.events(instr).next().is_none()
}

/// Whether code that follows no convention is entered or left by a computed address. What is in flight across such
/// a jump is not followed.
pub fn has_hidden_flow(amd: &Amd, kernel: &Kernel) -> bool {
    let leads_nowhere = |block: &Block| {
        block.successors.is_empty() && matches!(amd.op(block.instrs.end - 1), Some(Op::S_SETPC_B64 | Op::S_RFE_B64))
    };
    !is_function(amd, kernel) && amd.cfg.blocks_of(&kernel.instrs).any(|block| leads_nowhere(&amd.cfg[block]))
}

pub fn check(amd: &Amd, check: &Check, findings: &mut Vec<Finding>) {
    let jumps = amd.program.marks.iter().filter(|mark| Fact::IndirectJump.of(mark).is_some()).map(|mark| mark.at);
    let returns: Vec<InstrId> = jumps.filter(|&at| is_return(amd, at)).collect();
    for returns in returns.chunk_by(|&one, next| amd.cfg.kernel_of(one).instrs.contains(next)) {
        let function = amd.cfg.kernel_of(returns[0]);
        if is_function(amd, function) {
            findings.extend(check_entry(amd, function));
            findings.extend(returns.iter().filter_map(|&at| check_return(amd, check, at)));
        }
    }
}

fn is_return(amd: &Amd, at: InstrId) -> bool {
    amd.op(at) == Some(Op::S_SETPC_B64)
        && first_operand(amd.program, at) == Some(File::Sgpr.regs(30, 2))
        && amd.cfg.block_at(at).successors.is_empty()
}

/// A kernel with a subroutine of its own ends in `s_endpgm`, and follows its own convention.
pub fn is_function(amd: &Amd, kernel: &Kernel) -> bool {
    let blocks = amd.cfg.blocks_of(&kernel.instrs);
    kernel.mark.is_some() && blocks.into_iter().all(|block| amd.op(amd.cfg[block].instrs.end - 1) != Some(Op::S_ENDPGM))
}

fn check_entry(amd: &Amd, function: &Kernel) -> Option<Finding> {
    let at = function.instrs.clone().find(|&at| !is_preamble(amd, at))?;
    let preamble = || (function.instrs.start..at).map(|at| &amd.program[at]);
    if amd.program[at].flags.contains(Flags::UNKNOWN) || preamble().any(|it| it.flags.contains(Flags::DRAINS)) {
        return None;
    }
    let inherited: &[Counter] = match amd.chip_at(at).family() {
        Family::Gfx1250 => &[Counter::Load, Counter::Ds, Counter::Km],
        Family::Gfx1200 => &[Counter::Load, Counter::Ds, Counter::Sample, Counter::Bvh, Counter::Km],
        _ => &[Counter::Load, Counter::Ds],
    };
    let wanted = inherited.iter().map(|&counter| Wait { counter: counter as u8, count: 0 });
    let missing: Vec<Wait> =
        wanted.filter(|&wait| !preamble().flat_map(|it| amd.program.waits(it)).any(|has| has == wait)).collect();
    report(amd, at, "a caller may leave loads in flight, and this function starts without waiting for them", missing)
}

fn check_return(amd: &Amd, check: &Check, at: InstrId) -> Option<Finding> {
    let in_flight = check.in_flight_before(at);
    let results = in_flight.iter().filter(|it| it.hold == Hold::Result && !registers::PSEUDO.overlaps(it.regs));
    let results = results.filter(|it| lanes::can_reach(amd, at, it));
    let first = results.clone().next()?;
    let name = registers::name(first.regs, amd.chip_at(at));
    let fault = format!("{name} may still be in flight at this return, and callers do not wait for it");
    let mut finding = report(amd, at, &fault, results.filter_map(|it| it.cover.options().next()).collect())?;
    finding.related.insert(0, amd.related(first.producer, format!("{name} is written here")));
    Some(finding)
}

fn report(amd: &Amd, at: InstrId, fault: &str, waits: Vec<Wait>) -> Option<Finding> {
    let waits = Wait::strongest(waits);
    let names: Vec<String> = waits.iter().map(|&wait| amd.wait_name(at, wait)).collect();
    let changes: Vec<Change> = waits.into_iter().map(|wait| Change::Wait { at, wait }).collect();
    let message = format!("{fault}; needs {}", names.join(" and "));
    (!changes.is_empty()).then(|| Finding { changes, ..amd.finding(&CALL_BOUNDARY, at, message) })
}
