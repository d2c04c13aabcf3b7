//! Puts cures into the text, and takes spare padding out.

use gpuasm_analysis::distances::{Model, NEVER, Profile, Shortfall};
use gpuasm_analysis::{Flags, Flow, InstrId};
use gpuasm_isa::Change;

use super::cure::{Cure, NO_WAIT};
use super::is;
use super::padding::{self, MAX_RUN};
use super::row::STATES;
use super::step::{NO_OPERAND, Step, VA_VDST, VM_VSRC};
use crate::chip::Family;
use crate::lower::symbolic::{DEPCTR, Field};
use crate::spell::{Order, Place, Plan, with_immediate};
use crate::table::Op;

/// The size of every instruction that cures.
const BYTES: u32 = 4;

/// Plans the changes to one instruction that are about padding: `Pad`, `Trim` and `Serialise`.
pub fn spell(plan: &mut Plan, changes: &[Change]) {
    let mut shortfalls = Vec::new();
    for change in changes {
        match change {
            Change::Pad(shortfall) => shortfalls.push(shortfall),
            &Change::Trim { at, ticks } => trim(plan, at, ticks),
            &Change::Serialise { at } => serialise(plan, at).unwrap_or_default(),
            _ => {}
        }
    }
    if let Some(&&Shortfall { at, .. }) = shortfalls.first() {
        let producers = shortfalls.iter().map(|shortfall| shortfall.armed.producer);
        let nearest = producers.max_by_key(|&producer| (producer < at, producer)).unwrap_or(at);
        apply(plan, Cure::of(plan.amd, &shortfalls), nearest, at);
    }
}

fn trim(plan: &mut Plan, at: InstrId, ticks: u8) {
    match Step::new(plan.amd, at, NO_OPERAND).map(|nop| padding::states(&nop).saturating_sub(ticks)) {
        Some(0) => plan.remove(at),
        Some(left) => plan.set_immediate(at, i64::from(left) - 1),
        None => {}
    }
}

/// Pads until all that `at` arms is gone; from gfx10 on, waits on every dependency counter.
fn serialise(plan: &mut Plan, at: InstrId) -> Option<()> {
    let (amd, step) = (plan.amd, Step::new(plan.amd, at, NO_OPERAND)?);
    let next = padding::next_work(amd, at)?.at;
    let is_work = is::alu(step.form()) && !is::counter_wait(step.form()) || !is::salu(step.form());
    if !is_work || amd.program[at].flow != Flow::Next || step.is_idle() || plan.before_prefixes(next) <= at {
        return None;
    }
    let (mut profile, mut cure) = (Profile::default(), Cure::nothing(step.family()));
    amd.profile(at, 0, &mut profile);
    let reach = profile.arms.iter().map(|it| it.reach[STATES]).filter(|&ticks| ticks != NEVER).max();
    let between = (at + 1..next).filter_map(|at| Step::new(amd, at, NO_OPERAND));
    if step.family() < Family::Gfx1010 {
        let present = between.map(|it| if it.op() == Op::S_NOP { padding::states(&it) } else { 1 });
        cure.states = reach?.saturating_sub(present.fold(0, u8::saturating_add));
    } else if !between.clone().any(|it| it.depctr(VA_VDST) == 0 && it.depctr(VM_VSRC) == 0) {
        cure.depctr = 0;
    }
    apply(plan, cure, at, next);
    Some(())
}

fn apply(plan: &mut Plan, mut cure: Cure, producer: InstrId, at: InstrId) {
    let amd = plan.amd;
    let first = plan.before_prefixes(at);
    let splits_address = (first..at).contains(&producer)
        && amd.op(producer).is_some_and(|op| op != Op::S_CLAUSE && op != Op::S_DELAY_ALU);
    let (place, end) =
        if splits_address { (plan.place_of(at, false), at) } else { (plan.place_before(at, Some(producer)), first) };
    // A wait or nop in a macro's body serves other calls too, so it is changed only for a hazard within the call.
    let is_own =
        |&near: &InstrId| !amd.program[near].origin.is_expanded() || (plan.call_start(at)..at).contains(&producer);
    let run = (amd.block(at).start..end).rev().take(MAX_RUN);
    let run = run.take_while(|&near| near != producer && amd.program[near].flags.contains(Flags::SYNC_ONLY));
    let run: Vec<_> = run.filter(|near| is_own(near) && plan.statement(*near).is_some()).collect();
    let adjacent = |op| run.iter().filter_map(|&at| Step::new(amd, at, NO_OPERAND)).find(|step| step.op() == op);

    let most = padding::max_states(cure.family);
    if let Some(nop) = adjacent(Op::S_NOP).filter(|nop| cure.states > 0 && padding::states(nop) < most) {
        let grown = most.min(padding::states(&nop) + cure.states);
        cure.states -= grown - padding::states(&nop);
        plan.set_immediate(nop.at, i64::from(grown) - 1);
    }
    if let Some(load) = Step::new(amd, at, NO_OPERAND).filter(|step| is::lds_direct(step.form()) && cure.depctr != 0) {
        wait_in_load(plan, &load, &mut cure);
    }
    if let Some(wait) = adjacent(Op::S_WAITCNT_DEPCTR).filter(|_| cure.depctr != NO_WAIT) {
        strengthen(plan, &wait, &mut cure);
    }
    let inserted = insert(plan, cure, place);
    if splits_address {
        move_relocations(plan, at, inserted * BYTES);
    }
}

/// A relocation after `s_getpc` holds its own distance from it, as in `symbol@rel32@lo+4`.
fn move_relocations(plan: &mut Plan, from: InstrId, bytes: u32) {
    let amd = plan.amd;
    let rest = (from..amd.block(from).end).take(MAX_RUN).take_while(|&at| amd.op(at) != Some(Op::S_GETPC_B64));
    for at in rest.filter(|&at| bytes > 0 && ["rel32", "rel64", "@gotpcrel"].iter().any(|it| amd.text(at).contains(it)))
    {
        let text = amd.text(at);
        let addend = text.rsplit_once('+').and_then(|(head, addend)| Some((head, addend.trim().parse::<i64>().ok()?)));
        let (head, addend) = addend.unwrap_or((text, 0));
        plan.rewrite(at, format!("{head}+{}", addend.saturating_add(bytes.into())), |word| word);
    }
}

/// Returns how many instructions that takes.
fn insert(plan: &mut Plan, cure: Cure, place: Option<Place>) -> u32 {
    let most = padding::max_states(cure.family);
    let nops = (0..cure.states).step_by(most.into()).map(|done| format!("s_nop {}", most.min(cure.states - done) - 1));
    let wait = (cure.depctr != NO_WAIT).then(|| cure.depctr_text());
    let texts: Vec<_> =
        nops.chain((0..cure.valus).map(|_| "v_nop".into())).chain(cure.instructions).chain(wait).collect();
    for alike in texts.chunk_by(String::eq) {
        plan.insert_times(place, Order::AfterWaits, &alike[0], BYTES, alike.len());
    }
    texts.len() as u32
}

fn strengthen(plan: &mut Plan, wait: &Step, cure: &mut Cure) {
    let old = i64::from(wait.instr.imm().unwrap_or(0));
    DEPCTR.iter().for_each(|&field| cure.wait(field, field.get(old)));
    let (mnemonic, operand) = wait.text().split_once(char::is_whitespace).unwrap_or_default();
    let imm = cure.depctr & old | DEPCTR.iter().fold(0, |imm, field| field.set(imm, field.get(cure.depctr)));
    let operand = if operand.contains("depctr_") { cure.fields() } else { format!("{imm:#x}") };
    plan.rewrite(wait.at, format!("{mnemonic} {operand}"), with_immediate(imm));
    cure.depctr = NO_WAIT;
}

/// Moves into a parameter load's own fields the waits that it has room for.
fn wait_in_load(plan: &mut Plan, load: &Step, cure: &mut Cure) {
    let fields = [
        (VA_VDST, Field::new("wait_vdst:", 16, 4)),
        (VA_VDST, Field::new("wait_va_vdst:", 16, 4)),
        (VM_VSRC, Field::new("wait_vm_vsrc:", 23, 1)),
    ];
    let (mut text, mut changed) = (load.text().to_owned(), Vec::new());
    for (counter, own) in fields.into_iter().filter(|_| plan.statement(load.at).is_some()) {
        let (count, Some(name)) = (counter.get(cure.depctr), text.find(own.name)) else { continue };
        let start = name + own.name.len();
        let end = text[start..].find(char::is_whitespace).map_or(text.len(), |length| start + length);
        if count < counter.max() && text[start..end].parse::<u8>().is_ok() {
            let count = count.min(own.max() - 1);
            text.replace_range(start..end, &count.to_string());
            cure.depctr = counter.set(cure.depctr, counter.max());
            changed.push((own, count));
        }
    }
    if !changed.is_empty() {
        let encode =
            |word: u32| changed.iter().fold(word.into(), |word, &(field, count)| field.set(word, count)) as u32;
        plan.rewrite(load.at, text, encode);
    }
}
