//! Synchronisation that is stronger than it has to be.

use std::ops::Range;

use gpuasm_analysis::counters::{Keep, Slack, Weakening};
use gpuasm_analysis::{Flags, InstrId, Wait, distances};
use gpuasm_isa::rules::NEEDLESS_WAIT;
use gpuasm_isa::{Change, Check, Finding};

use crate::rules::{EARLY_WAIT, NEEDLESS_PADDING};
use crate::{Analysis, estimate};

/// Compilers leave a little slack nearly everywhere. Less than this is not worth a reader's attention.
const MIN_EARLY_INSTRUCTIONS: u32 = 8;
const MIN_TICKS_ON_AN_INSTRUCTION: u8 = 3;

/// All the hints and infos that cost too much to compute on each keystroke, in text order.
pub fn advice(analysis: Analysis) -> Vec<Finding> {
    let source = analysis.document.source();
    analysis.advice(|session| {
        let check = session.check(source);
        let mut findings = Vec::new();
        for instrs in sound_kernels(&check, 0..check.program.len()) {
            let weakenings = weakenings(&check, instrs.clone(), Keep::AllThatIsNeeded);
            findings.extend(weakenings.iter().map(|weakening| needless_wait(&check, weakening)));
            early_waits(&check, instrs.clone(), &weakenings, &mut findings);
            findings.extend(spare_padding(&check, instrs).into_iter().filter_map(|it| needless_padding(&check, it)));
        }
        findings.extend(estimate::advice(&check, analysis.document.options().latencies));
        findings
    })
}

/// The parts of these instructions that lie in kernels with no hazard. The engines go on after a hazard as if it
/// were repaired, which makes the synchronisation that follows look spare.
pub(crate) fn sound_kernels(check: &Check, instrs: Range<InstrId>) -> Vec<Range<InstrId>> {
    let hazards = check.conflicts().map(|it| it.at).chain(check.distances.notes().map(|it| it.at));
    let mut faulty: Vec<InstrId> = hazards.map(|at| check.cfg.kernel_of(at).instrs.start).collect();
    faulty.sort_unstable();
    let mut sound: Vec<Range<InstrId>> = Vec::new();
    for kernel in check.cfg.kernels.iter().filter(|kernel| faulty.binary_search(&kernel.instrs.start).is_err()) {
        let part = kernel.instrs.start.max(instrs.start)..kernel.instrs.end.min(instrs.end);
        match sound.last_mut() {
            _ if part.is_empty() => {}
            // Branches may lead from one kernel into the next, so neighbours are decided together.
            Some(last) if last.end == part.start => last.end = part.end,
            _ => sound.push(part),
        }
    }
    sound
}

/// A macro's body serves other calls too, and a listing may print a run of instructions as one, so only what stands in
/// the file as written is changed.
pub(crate) fn may_change(check: &Check, at: InstrId) -> bool {
    let origin = check.program[at].origin;
    let is_same = |other: InstrId| check.program.instrs.get(other as usize).is_some_and(|it| it.origin == origin);
    !origin.is_expanded() && !is_same(at.wrapping_sub(1)) && !is_same(at + 1) && check.machine.is_judged(at)
}

fn may_weaken(check: &Check, at: InstrId, wait: Wait) -> bool {
    may_change(check, at) && !check.machine.is_pinned(at, wait)
}

pub(crate) fn weakenings(check: &Check, instrs: Range<InstrId>, keep: Keep) -> Vec<Weakening> {
    let slack = Slack::new(check.counter_engine(), check.cfg, keep);
    let mut found = slack.weakenings(check.counters, instrs, |at, wait| may_weaken(check, at, wait));
    let is_counted = |it: &Weakening| {
        check.machine.counters(check.program[it.at].chip).counters[usize::from(it.wait.counter)].counted
    };
    found.retain(|it| it.count.is_none() || is_counted(it));
    found
}

pub(crate) fn relaxation(weakening: &Weakening) -> Change {
    Change::Relax { at: weakening.at, counter: weakening.wait.counter, count: weakening.count }
}

pub(crate) fn spare_padding(check: &Check, instrs: Range<InstrId>) -> Vec<(InstrId, u8)> {
    let mut engine = distances::Engine::new(&*check.machine);
    engine.spare_padding((check.program, check.cfg), check.distances, instrs, |at| may_change(check, at))
}

fn needless_wait(check: &Check, weakening: &Weakening) -> Finding {
    let Weakening { at, wait, count } = *weakening;
    let name = |wait| check.machine.wait_name(at, wait);
    let message = match count {
        Some(count) => format!("{} is stronger than needed; {} is enough", name(wait), name(Wait { count, ..wait })),
        None => format!("{} is not needed here", name(wait)),
    };
    Finding { changes: vec![relaxation(weakening)], ..check.finding(&NEEDLESS_WAIT, at, message) }
}

fn early_waits(check: &Check, instrs: Range<InstrId>, weakenings: &[Weakening], findings: &mut Vec<Finding>) {
    let slack = Slack::new(check.counter_engine(), check.cfg, Keep::AllThatIsNeeded);
    check.each_in_flight(instrs, |at, in_flight| {
        for wait in check.program.waits(&check.program[at]) {
            if weakenings.binary_search_by_key(&at, |it| it.at).is_err()
                && let Some((user, moved)) = slack.latest(at, wait, in_flight)
                && user - at > MIN_EARLY_INSTRUCTIONS
                && may_weaken(check, at, wait)
                && may_change(check, user)
            {
                let (name, line) = (check.machine.wait_name(at, wait), check.line_number(user));
                let mut finding = check.finding(&EARLY_WAIT, at, format!("{name} is not needed until line {line}"));
                finding.related.push(check.related(user, "this is the first to need it"));
                finding.changes = vec![
                    Change::Relax { at, counter: wait.counter, count: None },
                    Change::Wait { at: user, wait: moved },
                ];
                findings.push(finding);
            }
        }
    });
}

fn needless_padding(check: &Check, (at, ticks): (InstrId, u8)) -> Option<Finding> {
    let message = match ticks {
        1 => "1 cycle of padding here is not needed".to_owned(),
        _ => format!("{ticks} cycles of padding here are not needed"),
    };
    (check.program[at].flags.contains(Flags::SYNC_ONLY) || ticks >= MIN_TICKS_ON_AN_INSTRUCTION)
        .then(|| Finding { changes: vec![Change::Trim { at, ticks }], ..check.finding(&NEEDLESS_PADDING, at, message) })
}
