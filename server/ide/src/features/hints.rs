//! Inlay hints. Each is short, and absent where it would say nothing.

use std::collections::BTreeMap;
use std::ops::Range;

use gpuasm_analysis::counters::{Hold, InFlight, Pending};
use gpuasm_analysis::{Flags, FrameKind, InstrId, Wait};
use gpuasm_isa::{Change, Check, Finding, Hint, HintKind};
use gpuasm_syntax::Span;
use rustc_hash::FxHashSet;

use super::included::Inclusion;
use super::names::{NameKind, Names};
use super::words::{stems, words};
use super::{actions, cursor, flight, padding};
use crate::{Analysis, estimate};

/// A line that expands to more instructions than this is not summed up.
const MAX_SUMMED: usize = 64;

/// The hints of the kinds that are `wanted` on these lines, in text order.
pub fn hints(analysis: Analysis, lines: Range<u32>, wanted: impl Fn(HintKind) -> bool) -> Vec<Hint> {
    let check = analysis.check();
    let instrs = check.program.on_lines(lines.clone());
    let mut hints = Vec::new();
    check.machine.hints(&check, instrs.clone(), &mut hints);
    if wanted(HintKind::Names) {
        resolved_names(analysis, &check, instrs.clone(), &mut hints);
    }
    if wanted(HintKind::Needs) {
        needs(&check, analysis.findings(), instrs.clone(), &mut hints);
    }
    if wanted(HintKind::Waits) || wanted(HintKind::Counters) {
        synchronisation(&check, instrs.clone(), &mut hints);
    }
    if wanted(HintKind::Waits) {
        padding(&check, instrs, &mut hints);
    }
    if wanted(HintKind::Stalls) {
        hints.extend(estimate::hints(analysis, lines.clone()));
    }
    hints.retain(|hint| wanted(hint.kind) && lines.contains(&hint.line));
    for hint in hints.iter_mut().filter(|hint| matches!(hint.kind, HintKind::Stalls | HintKind::Structure)) {
        hint.column = past_semicolon(&check, hint.line, hint.column);
    }
    hints.sort_by_key(|hint| (hint.line, hint.kind));
    hints.chunk_by_mut(|one, next| one.line == next.line).for_each(shorten_stall);
    hints.sort_by_key(|hint| (hint.line, hint.column, hint.kind));
    joined(hints)
}

/// Editors leave hardly a gap between two hints, so those at one place become one.
fn joined(mut hints: Vec<Hint>) -> Vec<Hint> {
    let same_place = |one: &Hint, other: &Hint| (one.line, one.column) == (other.line, other.column);
    // A vendor's own come first, and win.
    hints.dedup_by(|next, kept| {
        same_place(next, kept) && next.kind == kept.kind && matches!(next.kind, HintKind::Names | HintKind::Waits)
    });
    hints.dedup_by(|next, kept| {
        same_place(next, kept) && {
            kept.label = format!("{} · {}", kept.label, next.label);
            kept.tooltip = next.tooltip.take().or(kept.tooltip.take());
            true
        }
    });
    hints
}

/// The waits and counters of code that stands in an include outside any macro, the first time that it is included.
pub fn in_include(inclusion: &Inclusion, lines: Range<u32>, wanted: impl Fn(HintKind) -> bool) -> Vec<Hint> {
    let (check, mut hints, mut seen) = (inclusion.host.check(), Vec::new(), FxHashSet::default());
    let written = inclusion.written_on(lines).filter(|it| it.2.kind == FrameKind::Include && seen.insert(it.1));
    let lines: BTreeMap<InstrId, u32> = written.map(|(at, line, _)| (at, line)).collect();
    let Some((&first, &last)) = lines.keys().next().zip(lines.keys().last()) else { return hints };
    check.each_in_flight(first..last + 1, |at, in_flight| {
        let Some(&line) = lines.get(&at) else { return };
        let raised = raised_label(flight::raised(&check, at).map(|name| (name, 1)));
        for (kind, label) in [(HintKind::Waits, retirement(&check, at, in_flight)), (HintKind::Counters, raised)] {
            let column = inclusion.source.trimmed(line).end;
            hints.extend(label.filter(|_| wanted(kind)).map(|label| Hint { line, column, kind, label, tooltip: None }));
        }
    });
    joined(hints)
}

/// A wait's own hint names what the stall on its line is for, so only the cycles are added to it.
fn shorten_stall(on_line: &mut [Hint]) {
    if let Some(column) = on_line.iter().find(|hint| hint.kind == HintKind::Waits).map(|hint| hint.column)
        && let Some(stall) = on_line.iter_mut().find(|hint| hint.kind == HintKind::Stalls)
    {
        stall.label.truncate(stall.label.find(':').unwrap_or(stall.label.len()));
        stall.column = column;
    }
}

fn padding(check: &Check, instrs: Range<InstrId>, hints: &mut Vec<Hint>) {
    for (at, shortfall) in padding::purposes(check, instrs).into_iter().filter(|it| !cursor::is_called(check, it.0)) {
        let (producer, line) = (shortfall.armed.producer, check.line_name(shortfall.armed.producer));
        let label = match flight::registers(check, producer, shortfall.regs()) {
            Some(name) => format!("for {name} on line {line}"),
            None => format!("for line {line}"),
        };
        hints.push(after(check, at, HintKind::Waits, label));
    }
}

fn after(check: &Check, at: InstrId, kind: HintKind, label: String) -> Hint {
    let span = check.span(at);
    Hint { line: span.line, column: past_semicolon(check, span.line, span.end), kind, label, tooltip: None }
}

/// Before the semicolon that ends a statement, a hint would read as an operand. One that starts a comment stays after.
fn past_semicolon(check: &Check, line: u32, column: u32) -> u32 {
    let rest = check.source.slice(Span { line, start: column, end: u32::MAX });
    let ends_it = |tail: &&str| tail.trim().is_empty() || tail.trim_start().starts_with(['/', '#']);
    column + (rest.len() - rest.trim_start().strip_prefix(';').filter(ends_it).unwrap_or(rest).len()) as u32
}

fn resolved_names(analysis: Analysis, check: &Check, instrs: Range<InstrId>, hints: &mut Vec<Hint>) {
    let symbols = Names::new(analysis).all(|kind| kind == NameKind::Symbol);
    if symbols.is_empty() {
        return;
    }
    for at in instrs {
        let first = hints.len();
        for access in cursor::operands(check, at) {
            let span = check.access_span(at, access);
            let is_symbolic =
                words(check.source.slice(span)).any(|(_, word)| stems(word).any(|stem| symbols.contains_key(stem)));
            if is_symbolic && hints[first..].iter().all(|hint| hint.column != span.end) {
                let label = check.machine.register_name(check.program[at].chip, cursor::whole(check, at, access).regs);
                // A register that the assembler has yet to pick goes by its name.
                if label != check.source.slice(span) {
                    hints.push(Hint { column: span.end, ..after(check, at, HintKind::Names, label) });
                }
            }
        }
    }
}

fn needs(check: &Check, findings: &[Finding], instrs: Range<InstrId>, hints: &mut Vec<Hint>) {
    let changes = findings.iter().filter(|it| it.severity.is_alarm()).flat_map(|it| &it.changes);
    let mut changes: Vec<Change> = changes.filter(|it| instrs.contains(&it.at())).copied().collect();
    changes.sort_by_key(Change::at);
    let mut last_span = None;
    for changes in changes.chunk_by(|one, next| one.at() == next.at()) {
        let at = changes[0].at();
        if last_span.replace(check.span(at)) == Some(check.span(at)) {
            continue;
        }
        let label = match actions::waits_of(changes) {
            waits if waits.is_empty() => {
                let mut title = actions::title(check, changes);
                title.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
                title
            }
            waits => format!("needs {}", flight::wait_names(check, at, waits)),
        };
        hints.push(after(check, at, HintKind::Needs, label));
    }
}

/// What the instructions of one statement do, summed. A macro call or a repetition has several.
#[derive(Default)]
struct Statement {
    first: InstrId,
    instructions: usize,
    waits: Vec<Option<String>>,
    raised: BTreeMap<&'static str, u32>,
}

fn synchronisation(check: &Check, instrs: Range<InstrId>, hints: &mut Vec<Hint>) {
    let mut statements = BTreeMap::new();
    check.each_in_flight(instrs, |at, in_flight| {
        let statement = statements.entry(check.span(at)).or_insert(Statement { first: at, ..Statement::default() });
        statement.instructions += 1;
        if statement.instructions > MAX_SUMMED {
            return;
        }
        if check.program.waits(&check.program[at]).next().is_some() {
            statement.waits.push(retirement(check, at, in_flight));
        }
        if !check.machine.names_its_counters(at) || cursor::is_called(check, at) {
            flight::raised(check, at).for_each(|name| *statement.raised.entry(name).or_default() += 1);
        }
    });
    for mut statement in statements.into_values().filter(|it| it.instructions <= MAX_SUMMED) {
        statement.waits.dedup();
        if let [only] = &mut statement.waits[..] {
            hints.extend(only.take().map(|label| after(check, statement.first, HintKind::Waits, label)));
        }
        hints.extend(raised_label(statement.raised).map(|it| after(check, statement.first, HintKind::Counters, it)));
    }
}

/// `vmcnt +2, lgkmcnt +1`.
fn raised_label(counts: impl IntoIterator<Item = (&'static str, u32)>) -> Option<String> {
    let raised: Vec<String> = counts.into_iter().map(|(name, count)| format!("{name} +{count}")).collect();
    (!raised.is_empty()).then(|| raised.join(", "))
}

/// `v[4:7] from line 31; 2 still in flight`.
fn retirement(check: &Check, at: InstrId, in_flight: &InFlight) -> Option<String> {
    // Sources that have been read matter only if this overwrites them, or if the wait does nothing else.
    let accesses = check.program.accesses(&check.program[at]);
    let matters =
        |it: &&Pending| it.hold != Hold::Source || accesses.iter().any(|to| to.write && to.regs.overlaps(it.regs));
    let mut retired = flight::retired(check, at, in_flight.iter().filter(matters));
    if retired.is_empty() || check.program[at].flags.contains(Flags::SYNC_ONLY) {
        retired = flight::retired(check, at, in_flight.iter());
    }
    if retired.is_empty() {
        return None;
    }
    // A wait that retires something found its counter above its count, and leaves exactly that many.
    let binds = |wait: &Wait| in_flight.iter().any(|pending| pending.cover.by(*wait));
    let left: u32 = check.program.waits(&check.program[at]).filter(binds).map(|wait| u32::from(wait.count)).sum();
    let verb = if check.program[at].flags.contains(Flags::SYNC_ONLY) { "" } else { "waits for " };
    let summary = format!("{verb}{}", flight::summary(check, &retired));
    Some(if left == 0 { summary } else { format!("{summary}; {left} still in flight") })
}
