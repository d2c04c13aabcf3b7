//! Strengthens, weakens, inserts and removes wait instructions.

use std::collections::BTreeMap;
use std::ops::Range;

use gpuasm_analysis::counters::Conflict;
use gpuasm_analysis::{Flags, Flow, InstrId, Wait};
use gpuasm_isa::Change;
use gpuasm_syntax::Span;
use rustc_hash::FxHashMap;

use super::plan::{Order, Place, Plan};
use crate::chip::Family;
use crate::counters::Counter;
use crate::table::{Encoding, Op};
use crate::waitcnt::{self, CountField};

/// A wait further back than this is not taken to be adjacent.
const MAX_RUN: usize = 16;

/// A counter without an entry is not waited for.
type Counts = BTreeMap<Counter, u8>;

#[derive(Default)]
struct Wanted {
    /// The new counts of the waits that are there.
    changed: BTreeMap<Span, (InstrId, Counts)>,
    added: BTreeMap<Place, (Family, Counts)>,
}

pub fn plan(plan: &mut Plan, changes: &[Change]) {
    let (amd, mut wanted) = (plan.amd, Wanted::default());
    let mut in_macros: FxHashMap<InstrId, Vec<Conflict>> = FxHashMap::default();
    if changes.iter().any(|change| amd.program[change.at()].origin.is_expanded()) {
        plan.check.conflicts().for_each(|conflict| in_macros.entry(conflict.at).or_default().push(*conflict));
    }
    for change in changes {
        if let Change::Relax { at, counter, count } = *change
            && !amd.program[at].origin.is_expanded()
            && let Some((counts, counter)) = wanted.counts_of(plan, at).zip(Counter::from_repr(counter))
        {
            counts.remove(&counter);
            counts
                .extend(count.filter(|&count| count < counter.limit(amd.chip_at(at).family())).map(|it| (counter, it)));
        }
    }
    for change in changes {
        match *change {
            Change::Wait { at, wait } => {
                let hoisted = in_macros.get(&at).and_then(|conflicts| before_call(plan, at, wait, conflicts));
                let (at, wait) = hoisted.unwrap_or((at, wait));
                wanted.wait(plan, at, wait);
            }
            Change::Serialise { at } if amd.program[at].flow == Flow::Next && at + 1 < amd.program.len() => {
                let is_work = |&next: &InstrId| !amd.program[next].flags.contains(Flags::SYNC_ONLY);
                let rest = at + 1..amd.block(at + 1).end;
                let next = rest.clone().find(is_work).unwrap_or(rest.end - 1);
                for event in amd.program.events(&amd.program[at]).filter(|event| event.preferred != Counter::X as u8) {
                    wanted.wait(plan, next, Wait { counter: event.preferred, count: 0 });
                }
            }
            _ => {}
        }
    }
    for (at, counts) in wanted.changed.into_values() {
        respell(plan, at, &counts);
    }
    for (place, (family, counts)) in wanted.added {
        instructions(family, counts).into_iter().for_each(|text| plan.insert(Some(place), Order::Waits, text, 4));
    }
}

/// The wait that does the same before the macro call, if all that it is for is in flight there already.
fn before_call(plan: &Plan, at: InstrId, wait: Wait, conflicts: &[Conflict]) -> Option<(InstrId, Wait)> {
    let start = Some(plan.call_start(at)).filter(|&start| start < at)?;
    let (in_flight, is_straight) = (plan.check.in_flight_before(start), plan.amd.block(at).contains(&start));
    let mut counts = conflicts.iter().filter(|it| it.wait.is_some_and(|own| own.counter == wait.counter)).map(|it| {
        let producer = it.pending.producer;
        let is_inside = if is_straight { (start..at).contains(&producer) } else { plan.call_start(producer) == start };
        let same = in_flight.iter().filter(|early| early.producer == producer && early.queue == it.pending.queue);
        same.filter_map(|early| early.cover.weakest(wait.counter)).min().filter(|_| !is_inside)
    });
    let first = counts.next()??;
    Some((start, counts.try_fold(first, |all, one| Some(all.min(one?)))?))
}

impl Wanted {
    /// The counts of a wait whose text can be changed. In a macro's body a symbol may differ between expansions.
    fn counts_of(&mut self, plan: &Plan, at: InstrId) -> Option<&mut Counts> {
        let (span, instr) = (plan.statement(at)?, &plan.amd.program[at]);
        if instr.origin.is_expanded() && has_symbols(plan.amd.text(at)) {
            return None;
        }
        let written = || plan.amd.program.waits(instr).map(|wait| (Counter::of(wait), wait.count)).collect();
        Some(&mut self.changed.entry(span).or_insert_with(|| (at, written())).1)
    }

    fn wait(&mut self, plan: &Plan, at: InstrId, wait: Wait) {
        let (amd, counter) = (plan.amd, Counter::of(wait));
        let (family, first) = (amd.chip_at(at).family(), plan.before_prefixes(at));
        let is_filler =
            |&at: &InstrId| amd.program[at].flags.contains(Flags::SYNC_ONLY) || amd.op(at) == Some(Op::S_DELAY_ALU);
        let run = (amd.block(at).start..first).rev().take(MAX_RUN).take_while(is_filler);
        let strengthen = |counts: &mut Counts| {
            counts.entry(counter).and_modify(|count| *count = wait.count.min(*count)).or_insert(wait.count);
        };
        for holder in [at].into_iter().chain(run) {
            let has_it = amd.program.waits(&amd.program[holder]).any(|has| has.counter == wait.counter && has <= wait);
            if has_it && plan.statement(holder).is_none_or(|span| !self.changed.contains_key(&span)) {
                return;
            }
            // A wait at the end of a macro serves its other calls too, which may need less.
            let is_local = holder == at
                || plan.call_start(holder) == plan.call_start(at)
                || !amd.program[holder].origin.is_expanded();
            if is_local
                && can_wait_on(plan, holder, counter)
                && let Some(counts) = self.counts_of(plan, holder)
            {
                return strengthen(counts);
            }
        }
        if let Some(place) = plan.place_of(first, false) {
            strengthen(&mut self.added.entry(place).or_insert((family, Counts::new())).1);
        }
    }
}

fn has_symbols(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').skip(1);
    words
        .into_iter()
        .any(|word| word.starts_with(|c: char| !c.is_ascii_digit()) && !word.ends_with("cnt") && word != "null")
}

fn can_wait_on(plan: &Plan, at: InstrId, counter: Counter) -> bool {
    plan.amd.decoded(at).is_some_and(|instr| match instr.encoding() {
        Encoding::Vinterp => counter == Counter::Export,
        _ => {
            let fields = waitcnt::fields(instr.op(), instr.chip().family());
            plan.amd.accesses(at).is_empty() && fields.iter().any(|field| field.counter == counter)
        }
    })
}

/// The instructions that wait for these counts, as LLVM prints them.
fn instructions(family: Family, mut counts: Counts) -> Vec<String> {
    let mut texts = Vec::new();
    if family < Family::Gfx1200 {
        let stores = counts.remove(&Counter::Store);
        let fields = counts.iter().map(|(counter, count)| format!(" {}({count})", counter.name(family)));
        texts.extend((!counts.is_empty()).then(|| format!("s_waitcnt{}", fields.collect::<String>())));
        texts.extend(stores.map(|count| format!("s_waitcnt_vscnt null, {count:#x}")));
        return texts;
    }
    for memory in [Counter::Load, Counter::Store] {
        if let Some((&high, &low)) = counts.get(&memory).zip(counts.get(&Counter::Ds)) {
            texts.push(format!("s_wait_{}_dscnt {:#x}", memory.name(family), u16::from_be_bytes([high, low])));
            counts.retain(|counter, _| ![memory, Counter::Ds].contains(counter));
        }
    }
    texts.extend(counts.iter().map(|(counter, count)| format!("s_wait_{} {count:#x}", counter.name(family))));
    texts
}

fn respell(plan: &mut Plan, at: InstrId, counts: &Counts) {
    let Some(instr) = plan.amd.decoded(at) else { return };
    let (text, family) = (plan.amd.text(at), instr.chip().family());
    let count = |counter: Counter| counts.get(&counter).copied().unwrap_or(counter.limit(family));
    if instr.encoding() == Encoding::Vinterp {
        let count = count(Counter::Export);
        let (head, tail) = text.split_once("wait_exp:").unwrap_or((text, ""));
        let (gap, tail) = (if tail.is_empty() { " " } else { "" }, tail.trim_start().trim_start_matches(|c| c != ' '));
        let encode = |word| word & !0x700 | u32::from(count) << 8;
        return plan.rewrite(at, format!("{head}{gap}wait_exp:{count}{tail}"), encode);
    }
    let fields = waitcnt::fields(instr.op(), family);
    let encode = |imm: i32| fields.iter().fold(imm, |imm, field| field.set(imm, count(field.counter)));
    let old = instr.imm().unwrap_or(0);
    if counts.is_empty() {
        plan.remove(at);
    } else if encode(old) == old {
        // It is as strong as it was.
    } else if fields.iter().any(|field| argument(text, field).is_some()) {
        let text = fields.iter().fold(text.to_owned(), |text, field| match counts.get(&field.counter) {
            Some(&count) if count == field.get(old) => text,
            count => set_field(text, fields, field, count.copied()),
        });
        plan.rewrite(at, text, |word| encode(word as i32) as u32);
    } else if fields.len() == 2 && counts.len() == 1 && !plan.is_in_listing(at) {
        plan.rewrite(at, instructions(family, counts.clone()).concat(), |word| word);
    } else {
        plan.set_immediate(at, encode(old).into());
    }
}

/// Where `vmcnt(...)` or `vmcnt_sat(...)` starts, and where its argument lies.
fn argument(text: &str, field: &CountField) -> Option<(usize, Range<usize>)> {
    let name = waitcnt::field_name(field.counter);
    let is_call = |&(at, _): &(usize, &str)| {
        text[..at].ends_with([' ', '\t', ',', '&', ')'])
            && text[at + name.len()..].trim_start_matches("_sat").trim_start().starts_with('(')
    };
    let (start, _) = text.match_indices(name).find(is_call)?;
    let (open, mut depth) = (start + text[start..].find('(')? + 1, 1);
    let len = text[open..].find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })?;
    Some((start, open..open + len))
}

/// Sets, adds or drops one field, and leaves the rest of the text as it is.
fn set_field(mut text: String, fields: &[CountField], field: &CountField, count: Option<u8>) -> String {
    const SEPARATORS: [char; 4] = [' ', '\t', ',', '&'];
    let separator = [" & ", ", "].into_iter().find(|it| text.contains(it.trim())).unwrap_or(" ");
    match (argument(&text, field), count) {
        (Some((_, value)), Some(count)) => text.replace_range(value, &count.to_string()),
        (Some((start, value)), None) => match text[value.end + 1..].trim_start_matches(SEPARATORS).len() {
            0 => text.truncate(text[..start].trim_end_matches(SEPARATORS).len()),
            rest => text.replace_range(start..text.len() - rest, ""),
        },
        (None, Some(count)) => {
            let new = format!("{}({count})", waitcnt::field_name(field.counter));
            let later = fields.iter().filter(|other| other.counter > field.counter);
            match later.filter_map(|other| argument(&text, other)).map(|(start, _)| start).min() {
                Some(start) => text.insert_str(start, &(new + separator)),
                None => text.extend([separator, &new]),
            }
        }
        (None, None) => {}
    }
    text
}
