//! Turns the engines' notes into findings.

use std::cmp::Reverse;

use gpuasm_analysis::counters::{Conflict, Hazard, Hold, MAX_COUNTERS, Note};
use gpuasm_analysis::distances::Shortfall;
use gpuasm_analysis::{InstrId, Wait};

use crate::rules::{MISSING_WAIT, NEEDLESS_WAIT};
use crate::{Change, Check, Finding};

const MAX_RELATED_PRODUCERS: usize = 8;

/// A finding whose missing wait, had it been stronger, would have served later instructions too.
#[derive(Clone, Copy)]
struct Leader {
    finding: usize,
    at: InstrId,
    /// No wait on its counter stands between `at` and this.
    unbroken_to: InstrId,
}

/// One deleted wait leaves several instructions unsafe, each needing a weaker wait of its own. They make one
/// finding, on the first, whose fix holds all those waits.
pub(crate) fn missing_waits(check: &Check, findings: &mut Vec<Finding>) {
    let mut conflicts: Vec<Conflict> = check.conflicts().filter(|it| check.machine.is_judged(it.at)).copied().collect();
    conflicts.sort_by_key(|it| (it.at, it.hazard(), it.wait.map(|wait| wait.count), Reverse(it.pending.producer)));
    let mut leaders: [Option<Leader>; MAX_COUNTERS] = [None; MAX_COUNTERS];
    for conflicts in conflicts.chunk_by(|one, next| one.at == next.at) {
        let mut finding = missing_wait(check, conflicts);
        check.machine.amend(check, conflicts, &mut finding);
        let leader = conflicts.iter().map(|it| leader_of(check, it, &mut leaders)).reduce(|all, one| all.and(one));
        if let Some(leader) = leader.flatten().filter(|&leader| findings[leader].rule == finding.rule)
            && findings[leader].severity <= finding.severity
        {
            findings[leader].changes.append(&mut finding.changes);
            continue;
        }
        let at = conflicts[0].at;
        // A conflict that only arises on a loop's next trip comes after those further down, not before them.
        for wait in conflicts.iter().filter(|it| it.pending.producer < at).filter_map(|it| it.wait) {
            leaders[usize::from(wait.counter)] = Some(Leader { finding: findings.len(), at, unbroken_to: at });
        }
        findings.push(finding);
    }
}

fn leader_of(check: &Check, conflict: &Conflict, leaders: &mut [Option<Leader>]) -> Option<usize> {
    let counter = conflict.wait?.counter;
    let slot = &mut leaders[usize::from(counter)];
    let leader = slot.take()?;
    let waits_here = |at| check.program.waits(&check.program[at]).any(|wait| wait.counter == counter);
    let same_block = check.cfg.block_of(leader.at) == check.cfg.block_of(conflict.at);
    if !same_block || (leader.unbroken_to + 1..=conflict.at).any(waits_here) {
        return None;
    }
    *slot = Some(Leader { unbroken_to: conflict.at, ..leader });
    (!(leader.at..conflict.at).contains(&conflict.pending.producer)).then_some(leader.finding)
}

/// The strongest of the conflicts' waits on each counter.
pub fn needed_waits(conflicts: &[Conflict]) -> Vec<Wait> {
    Wait::strongest(conflicts.iter().filter_map(|conflict| conflict.wait))
}

fn missing_wait(check: &Check, conflicts: &[Conflict]) -> Finding {
    let (first, machine) = (&conflicts[0], &check.machine);
    let at = first.at;
    let name = |it: &Conflict| machine.operand_name(&check.program[at], it.access.regs.intersection(it.pending.regs));
    let noun = |it: &Conflict| machine.operation_name(&check.program[it.pending.producer], it.pending.queue);
    let (register, operation, line) = (name(first), noun(first), check.line_name(first.pending.producer));
    let fault = match first.hazard() {
        Hazard::ReadAfterWrite => format!("read while the {operation} on line {line} may still be in flight"),
        Hazard::WriteAfterWrite => format!("overwritten while the {operation} on line {line} may still be in flight"),
        Hazard::WriteAfterRead => format!("overwritten while the {operation} on line {line} may still be reading it"),
    };
    let waits = needed_waits(conflicts);
    let names: Vec<String> = waits.iter().map(|&wait| machine.wait_name(at, wait)).collect();
    let cure = match first.wait {
        Some(_) => format!("needs {}", names.join(" and ")),
        None => format!("that {operation} signals nothing to wait for"),
    };

    let mut finding = check.finding(&MISSING_WAIT, at, format!("{register} is {fault}; {cure}"));
    finding.span = check.access_span(at, &first.access);
    let mut producers = Vec::new();
    for conflict in conflicts {
        if producers.len() < MAX_RELATED_PRODUCERS && !producers.contains(&conflict.pending.producer) {
            let verb = if conflict.pending.hold == Hold::Source { "read" } else { "written" };
            let message = format!("{} is {verb} by this {}", name(conflict), noun(conflict));
            finding.related.insert(producers.len(), check.related(conflict.pending.producer, message));
            producers.push(conflict.pending.producer);
        }
    }
    finding.changes.extend(waits.into_iter().map(|wait| Change::Wait { at, wait }));
    finding.changes.extend(conflicts.iter().filter(|it| it.wait.is_none()).map(|&it| Change::Signal(it)));
    finding
}

pub(crate) fn shortfalls(check: &Check, findings: &mut Vec<Finding>) {
    let mut all: Vec<&Shortfall> = check.distances.notes().filter(|it| check.machine.is_judged(it.at)).collect();
    all.sort_by_key(|it| (it.at, Reverse(it.missing()), Reverse(it.armed.producer)));
    for shortfalls in all.chunk_by(|one, next| one.at == next.at) {
        let first = findings.len();
        for &&shortfall in shortfalls {
            let worded = check.machine.word(check, &shortfall);
            let alike = |other: &Finding| other.rule == worded.rule && other.severity == worded.severity;
            let index = findings[first..].iter().position(alike).map_or(findings.len(), |index| first + index);
            if index == findings.len() {
                findings.push(worded);
            }
            let (finding, producer) =
                (&mut findings[index], check.related(shortfall.armed.producer, "too soon after this"));
            if finding.related.iter().all(|related| related.span != producer.span) {
                finding.related.push(producer);
            }
            finding.changes.push(Change::Pad(shortfall));
        }
    }
}

/// Waits that retire nothing on any path. Recovery from a missing wait makes later ones look idle, so a kernel
/// with a conflict gets none.
pub(crate) fn idle_waits(check: &Check, wanted: impl Fn(InstrId) -> bool) -> impl Iterator<Item = Finding> {
    let mut faulty: Vec<InstrId> = check.conflicts().map(|it| check.cfg.kernel_of(it.at).instrs.start).collect();
    faulty.dedup();
    check.counters.notes().filter_map(move |note| {
        if let Note::Idle(at, wait) = *note
            && wanted(at)
            && faulty.binary_search(&check.cfg.kernel_of(at).instrs.start).is_err()
            && !check.program[at].origin.is_expanded()
            && !check.machine.is_pinned(at, wait)
        {
            let message = format!("{} has nothing to wait for", check.machine.wait_name(at, wait));
            let changes = vec![Change::Relax { at, counter: wait.counter, count: None }];
            return Some(Finding { changes, ..check.finding(&NEEDLESS_WAIT, at, message) });
        }
        None
    })
}
