//! What the editor says about an instruction: hover text, completion, signatures and resolved register names.

use std::ops::Range;

use gpuasm_analysis::InstrId;
use gpuasm_isa::{Description, Hint, HintKind};

use crate::chip::Chip;
use crate::decoded::Decoded;
use crate::lower::{modifier, select};
use crate::machine::Amd;
use crate::registers;
use crate::table::{Accepts, Encoding, Form, Op, Schedule, Traits};
use crate::waitcnt;

pub fn describe(amd: &Amd, at: InstrId) -> Description {
    let Some(instr) = amd.decoded(at) else { return Description::default() };
    Description {
        mnemonic: instr.form().mnemonic().into(),
        summary: summary(instr),
        hazards: crate::hazards::describe(amd, at),
    }
}

fn summary(instr: Decoded) -> &'static str {
    match (instr.op(), instr.encoding()) {
        (Op::S_WAIT_IDLE, _) => "Holds the wave until all that it has started is finished.",
        (Op::S_WAITCNT, _) if instr.chip().generation() >= 12 => {
            "Waits for everything: this chip ignores the operand. Use the s_wait_* instructions instead."
        }
        (op, _) if !waitcnt::fields(op, instr.chip().family()).is_empty() => {
            "Holds the wave until at most this many operations are left on the counter."
        }
        (Op::S_WAITCNT_DEPCTR, _) => "Holds the wave until earlier ALU results are written, or sources are read.",
        (Op::S_NOP, _) => "Idles for one wait state more than its operand.",
        (Op::S_DELAY_ALU, _) => "Lets other waves run while an ALU result is on its way. It affects only speed.",
        (Op::S_CLAUSE, _) => "Issues one more instruction than its operand without a break. It affects only speed.",
        (Op::S_SET_VGPR_MSB, _) => "Selects the bank of 256 VGPRs for each operand of later instructions.",
        (Op::S_ENDPGM, _) => "Ends the wave. Stores that are still in flight complete.",
        (Op::S_SWAPPC_B64, _) => "Calls a function, which by convention waits for everything in flight.",
        _ if instr.shape().schedule == Schedule::Barrier => {
            "Synchronises the waves of a workgroup. It waits for no counter."
        }
        _ if instr.shape().schedule == Schedule::Branch => "Transfers control for the whole wave.",
        _ if instr.is(Traits::LDS_DMA | Traits::ASYNC) => "Copies between memory and LDS, bypassing the registers.",
        _ if instr.is(Traits::ATOMIC_RETURN) => "Updates memory atomically, and returns the old value later.",
        _ if instr.is(Traits::ATOMIC_NO_RETURN) => "Updates memory atomically, and counts as a store.",
        _ if instr.is(Traits::WMMA | Traits::SWMMAC) || crate::timing::passes(instr).is_some() => {
            "Multiplies matrices held across the wave's lanes, and adds a third."
        }
        _ if instr.is(Traits::TRANS) => "Computes a transcendental function in each active lane.",
        _ if instr.is(Traits::DPP) => "A vector operation whose first source comes from another lane.",
        _ if instr.is(Traits::COMPARE) => "Compares in each active lane, and gives a lane mask.",
        _ if instr.is(Traits::SAMPLER) => "Samples an image. The result arrives later.",
        (_, Encoding::Smem) => "Accesses memory through the scalar cache. Results arrive in any order.",
        (_, Encoding::Ds) if instr.is_gds() => "Accesses the global data share, and reads its sources late.",
        (_, Encoding::Ds) => "Accesses LDS, the workgroup's shared memory. Accesses finish in order.",
        (_, Encoding::LdsDirect) => "Loads from LDS into all lanes, under expcnt.",
        (_, Encoding::Export) => "Sends data on to the graphics pipeline, and reads its sources and EXEC late.",
        (_, Encoding::Tensor) => "Copies a tile between memory and LDS, under tensorcnt.",
        (_, Encoding::Vintrp | Encoding::Vinterp) => "Interpolates a pixel's attribute.",
        (_, Encoding::Vopd) => "Issues two vector operations at once.",
        (_, encoding) if encoding.is_vmem() && instr.shape().slots().is_empty() => {
            "Invalidates or writes back a cache."
        }
        (_, Encoding::Flat) => {
            "Accesses global memory, scratch or LDS, as the address decides. It raises two counters."
        }
        (_, Encoding::Scratch) => "Accesses each lane's private memory.",
        (_, Encoding::Global) => "Accesses global memory, at an address for each lane.",
        (_, Encoding::Image) => "Accesses an image through its descriptor.",
        (_, Encoding::Mubuf | Encoding::Mtbuf) => "Accesses a buffer through its descriptor, with a bounds check.",
        (_, encoding) if encoding.is_valu() => "Computes in each active lane.",
        _ => "A scalar operation, done once for the whole wave.",
    }
}

pub fn mnemonics(chip: Chip) -> Vec<String> {
    let mut names: Vec<&str> =
        Form::all().filter(|form| form.shape().chips & chip.bit() != 0).map(Form::mnemonic).collect();
    names.dedup();
    names.into_iter().map(String::from).collect()
}

pub fn modifiers(chip: Chip, mnemonic: &str) -> Vec<String> {
    let forms = || select::forms_of(mnemonic).filter(|form| form.shape().chips & chip.bit() != 0);
    let mut names: Vec<String> = match forms().next().map(Form::op) {
        Some(op @ Op::S_WAITCNT) => waitcnt::fields(op, chip.family())
            .iter()
            .map(|it| format!("{}(", waitcnt::field_name(it.counter)))
            .collect(),
        Some(Op::S_WAITCNT_DEPCTR) => crate::lower::symbolic::DEPCTR.iter().map(|it| format!("{}(", it.name)).collect(),
        _ => forms().flat_map(|form| modifier::suggested(form, chip)).map(String::from).collect(),
    };
    names.sort();
    names.dedup();
    names
}

/// The operands of the form that accepts most.
pub fn signature(chip: Chip, mnemonic: &str) -> Option<Vec<String>> {
    let forms = select::forms_of(mnemonic).filter(|form| form.shape().chips & chip.bit() != 0);
    let plain = forms.filter(|form| !form.shape().flags.intersects(Traits::DPP | Traits::SDWA | Traits::TFE));
    let slots = plain.map(|form| form.shape().slots()).max_by_key(|slots| {
        (
            slots.len(),
            slots.iter().map(|slot| (slot.accepts - Accepts::VCC - Accepts::OFF).iter().count()).sum::<usize>(),
        )
    })?;
    Some(
        slots
            .iter()
            .map(|slot| format!("{}: {}", format!("{:?}", slot.role).to_lowercase(), select::describe(slot)))
            .collect(),
    )
}

/// Shows the register behind `v[acc+4]`, and behind a plain number in another bank.
pub fn name_hints(amd: &Amd, instrs: Range<InstrId>, hints: &mut Vec<Hint>) {
    for at in instrs.filter(|&at| !amd.program[at].origin.is_expanded()) {
        let (mut shown_to, chip) = (0, amd.chip_at(at));
        for access in amd.accesses(at) {
            let written = amd.text(at).get(access.start.into()..access.end.into()).unwrap_or_default();
            let is_symbolic = written.split_once('[').is_some_and(|(file, inside)| {
                !file.is_empty()
                    && inside.split(']').next().is_some_and(|it| it.contains(|c| !matches!(c, '0'..='9' | ':' | ' ')))
            });
            let is_rebanked =
                registers::VGPRS.contains(access.regs) && access.regs.start >= registers::File::Vgpr.regs(256, 0).start;
            if access.end > shown_to && (is_symbolic || is_rebanked && !amd.text(at).contains("/*")) {
                let (span, label) = (amd.access_span(at, access), registers::name(access.regs, chip));
                hints.push(Hint { line: span.line, column: span.end, kind: HintKind::Names, label, tooltip: None });
                shown_to = access.end;
            }
        }
    }
}
