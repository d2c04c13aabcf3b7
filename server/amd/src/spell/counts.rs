//! Keeps right the operands that count instructions or bytes: `s_clause`, `s_delay_alu` and numeric branch offsets.

use std::collections::BTreeMap;
use std::ops::Range;

use gpuasm_analysis::{InstrId, Links};

use super::plan::{Place, Plan, split_last_operand, with_immediate};
use crate::links::{self, Offset};
use crate::lower::symbolic::{DELAY, DELAY_CAUSES, DELAY_SKIPS};
use crate::table::Op;

/// The longest clause, and more than `s_delay_alu` reaches.
const MAX_REACH: InstrId = 64;

/// What is added before an instruction, less the instruction itself if it is removed.
#[derive(Clone, Copy, Default)]
struct Growth {
    inserted: i64,
    removed: bool,
    bytes: i64,
}

type Growths = BTreeMap<InstrId, Growth>;

/// Returns `None` if an offset cannot be spelled.
pub fn keep_right(plan: &mut Plan) -> Option<()> {
    let growths = growths(plan);
    let mut done = 0;
    for &at in growths.keys() {
        for counting in done.max(at.saturating_sub(MAX_REACH))..at {
            let removed = growths.get(&counting).is_some_and(|growth| growth.removed);
            match plan.amd.decoded(counting).filter(|_| !removed).and_then(|instr| Some((instr.op(), instr.imm()?))) {
                Some((Op::S_CLAUSE, imm)) => end_clause_early(plan, counting, imm.into(), &growths),
                Some((Op::S_DELAY_ALU, imm)) => reskip(plan, counting, imm.into(), &growths),
                _ => {}
            }
        }
        done = at;
    }
    if growths.is_empty() { Some(()) } else { move_offsets(plan) }
}

/// An edit in a macro's body shows in every expansion, so this looks at every instruction that may come from one.
fn growths(plan: &Plan) -> Growths {
    let (program, mut growths) = (plan.amd.program, Growths::new());
    let mut lines: Vec<u32> = plan.insertions.keys().map(|place| place.line).collect();
    lines.extend(plan.rewrites.iter().filter(|(_, (text, _))| text.is_empty()).map(|(span, _)| span.line));
    lines.sort_unstable();
    let is_edited = |line: u32| lines.binary_search(&line).is_ok();
    for (at, instr) in (0..).zip(&program.instrs).filter(|_| !lines.is_empty()) {
        let body =
            program.expansion(instr.origin).filter(|body| body.frame.as_ref().is_some_and(|it| it.file.is_none()));
        let in_body = body.map(|body| body.line).filter(|&line| is_edited(line));
        if in_body.is_none() && !is_edited(instr.origin.line) {
            continue;
        }
        let at_call = Place { line: instr.origin.line, column: instr.origin.start.into() };
        let at_call = plan.insertions.get(&at_call).filter(|_| plan.starts_call(at));
        let on_line = |line| plan.insertions.range(Place { line, column: 0 }..Place { line: line + 1, column: 0 });
        let added = at_call.into_iter().chain(in_body.into_iter().flat_map(on_line).map(|(_, here)| here)).flatten();
        let (inserted, bytes) = added.fold((0, 0), |(count, bytes), it| (count + 1, bytes + i64::from(it.bytes)));
        let removed =
            plan.statement(at).and_then(|span| plan.rewrites.get(&span)).is_some_and(|(text, _)| text.is_empty());
        if inserted > 0 || removed {
            growths
                .insert(at, Growth { inserted, removed, bytes: bytes - i64::from(removed) * i64::from(instr.class) });
        }
    }
    growths
}

/// A clause holds only memory instructions of one kind, so it ends where something is inserted.
fn end_clause_early(plan: &mut Plan, clause: InstrId, imm: i64, growths: &Growths) {
    let members = clause + 1..clause + 2 + (imm & 63) as InstrId;
    let end = growths.range(members.clone()).find(|(_, growth)| growth.inserted > 0).map_or(members.end, |(&at, _)| at);
    let left = i64::from(end - members.start) - removed(growths, members.start..end);
    if left < 2 && left < members.len() as i64 {
        plan.remove(clause);
    } else if left < members.len() as i64 {
        plan.set_immediate(clause, imm & !63 | (left - 1));
    }
}

/// `instskip` is the distance from the instruction that the first delay is for to that of the second.
fn reskip(plan: &mut Plan, delay: InstrId, imm: i64, growths: &Growths) {
    let [first, skip, second] = DELAY.map(|field| field.get(imm));
    let between = delay + 1..delay + 1 + skip as InstrId;
    let inserted: i64 = growths.range(between.start + 1..between.end + 1).map(|(_, growth)| growth.inserted).sum();
    let new_skip = skip + inserted - removed(growths, between);
    if new_skip == skip || second == 0 {
        return;
    }
    let (head, old) = plan.amd.text(delay).split_once(char::is_whitespace).unwrap_or_default();
    let cause = |id: i64| DELAY_CAUSES.get(id as usize).copied().unwrap_or(DELAY_CAUSES[0]);
    let (imm, rest) = match DELAY_SKIPS.get(new_skip as usize) {
        Some(name) => (DELAY[1].set(imm, new_skip), format!(" | instskip({name}) | instid1({})", cause(second))),
        None => (first, String::new()),
    };
    match old.contains("inst") {
        true => plan.rewrite(delay, format!("{head} instid0({}){rest}", cause(first)), with_immediate(imm)),
        false => plan.set_immediate(delay, imm),
    }
}

fn removed(growths: &Growths, instrs: Range<InstrId>) -> i64 {
    growths.range(instrs).filter(|(_, growth)| growth.removed).count() as i64
}

fn move_offsets(plan: &mut Plan) -> Option<()> {
    let offsets = links::link(plan.amd.program, &mut Links::default());
    if offsets.is_empty() {
        return Some(());
    }
    // What is inserted counts as part of the instruction after it, so a branch reaches it too.
    let growths = growths(plan);
    let growth = |at: InstrId| growths.get(&at).map_or(0, |growth| growth.bytes);
    let (old, new) = (links::starts(plan.amd.program, |_| 0), links::starts(plan.amd.program, growth));
    let moved = |at: InstrId| new[at as usize] - old[at as usize];
    let mut agreed = BTreeMap::new();
    for Offset { holder, from, to, unit_bytes } in offsets {
        let change = (moved(to) - moved(from) - growth(from)) / unit_bytes;
        match plan.statement(holder) {
            Some(span) if *agreed.entry(span).or_insert(change) == change => {}
            None if change == 0 => {}
            _ => return None,
        }
        if change != 0 {
            move_offset(plan, holder, change, unit_bytes)?;
        }
    }
    Some(())
}

fn move_offset(plan: &mut Plan, holder: InstrId, change: i64, unit_bytes: i64) -> Option<()> {
    let (head, old) = split_last_operand(plan.amd.text(holder));
    let imm = i64::from(plan.amd.decoded(holder)?.imm()?);
    let is_number = old.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'x')
        && old.starts_with(|first: char| first == '-' || first.is_ascii_digit());
    let computed = format!("{head}({old}){change:+}");
    if unit_bytes == 1 {
        // The instruction must keep its size, so both values have to need a literal.
        [imm, imm + change].iter().all(|value| !(-16..=64).contains(value)).then_some(())?;
        let text = if is_number { format!("{head}{:#x}", (imm + change) as u32) } else { computed };
        plan.rewrite(holder, text, |word| word);
        return Some(());
    }
    i16::try_from(i64::from(imm as i16) + change).ok()?;
    match is_number {
        true => plan.set_immediate(holder, imm + change),
        false => plan.rewrite(holder, computed, with_immediate(imm + change)),
    }
    Some(())
}
