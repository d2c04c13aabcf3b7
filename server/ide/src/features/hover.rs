//! Hovers, in Markdown. Users' text goes in code spans and fences.

use std::cmp::Reverse;

use gpuasm_analysis::counters::{Hold, Pending};
use gpuasm_analysis::{Access, Expansion, Flags, InstrId, Mark, MarkKind, Wait};
use gpuasm_isa::{Check, code_span};
use gpuasm_syntax::Span;

use super::included::Inclusion;
use super::names::{Name, NameKind, Names};
use super::reach::{reaching_writes, readers};
use super::words::listed;
use super::{Cursor, cursor, flight, padding};
use crate::{Analysis, estimate};

const MAX_EXPANDED_LINES: usize = 40;
const MAX_WRITES: usize = 6;
const MAX_QUEUED: usize = 24;

pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

pub fn hover(analysis: Analysis, cursor: Cursor) -> Option<Hover> {
    let (check, names) = (analysis.check(), Names::new(analysis));
    let name = names.at(check.source, cursor);
    let mut span = name.as_ref().map(|name| name.span);
    let mut sections: Vec<String> = name.iter().map(|name| describe_name(names, name)).collect();
    if let Some(at) = cursor::instruction(&check, cursor) {
        let waits = check.program.waits(&check.program[at]);
        let queues = waits.clone().map(|wait| queue(&check, at, wait));
        let mnemonic = if waits.clone().next().is_some() { mnemonic_column(&check, at) } else { 0 };
        let before = check.source.slice(Span::new(cursor.line, 0..mnemonic as usize));
        let waits_in_prefix = !check.program[at].flags.contains(Flags::SYNC_ONLY) && !before.trim().is_empty();
        if let Some(access) = cursor::operand(&check, at, cursor) {
            span.get_or_insert(check.access_span(at, &access));
            sections.push(register(&check, at, &access));
        } else if name.is_none() && waits_in_prefix && cursor.column < mnemonic {
            sections.extend(queues);
        } else if name.is_none() && cursor.touches(check.span(at)) {
            span = Some(check.span(at));
            sections.push(instruction(&check, at));
            sections.extend(queues.filter(|_| !waits_in_prefix));
            sections.extend(padding::purposes(&check, at..at + 1).iter().map(|(_, shortfall)| {
                let (line, finding) = (check.line_number(shortfall.at), check.machine.word(&check, shortfall));
                format!("Line {line} needs this. Without it: {}", code_span(&finding.message))
            }));
            sections.extend(estimate::hover(analysis, cursor.line));
        }
        sections.extend(check.machine.hover(&check, at, cursor.column));
    } else if name.as_ref().is_none_or(|name| name.kind == NameKind::Macro) {
        sections.extend(expansion(&check, analysis.target().isa.language_id(), cursor));
        if name.is_none() && sections.is_empty() {
            sections.extend(in_body(&check, cursor));
        }
    }
    let span = span.unwrap_or_else(|| check.source.trimmed(cursor.line));
    (!sections.is_empty()).then(|| Hover { span, markdown: joined(&sections) })
}

pub fn in_include(inclusion: &Inclusion, cursor: Cursor) -> Option<Hover> {
    let (check, names) = (inclusion.host.check(), Names::new(inclusion.host));
    if let Some(name) = names.at(inclusion.source, cursor) {
        return Some(Hover { span: name.span, markdown: describe_name(names, &name) });
    }
    let span = Some(inclusion.source.trimmed(cursor.line)).filter(|&span| cursor.touches(span))?;
    let (at, ..) = inclusion.written_on(cursor.line..cursor.line + 1).next()?;
    Some(Hover { span, markdown: as_expanded(&check, at) })
}

/// What comes before it are flags or a control field.
fn mnemonic_column(check: &Check, at: InstrId) -> u32 {
    check.span(at).start + check.text(at).find(&check.machine.describe(at).mnemonic).unwrap_or(0) as u32
}

fn lines_of(check: &Check, instrs: Vec<InstrId>) -> String {
    escaped(&flight::lines(check, instrs))
}

/// A line's name may hold an include's.
fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c])).collect()
}

fn describe_name(names: Names, name: &Name) -> String {
    let text = code_span(name.text());
    let what = match (name.kind, name.mark.kind) {
        (_, MarkKind::Symbol(Some(value @ 10..))) => format!("{text} = {value} ({value:#x})"),
        (_, MarkKind::Symbol(Some(value))) => format!("{text} = {value}"),
        (NameKind::Symbol, _) => format!("Symbol {text}"),
        (NameKind::Kernel, _) => format!("Kernel {text}"),
        (NameKind::Label, _) => format!("Label {text}"),
        (NameKind::Macro, _) => format!("Macro {text}"),
    };
    let place = names.definition(name);
    let file = place.file.as_deref().and_then(|path| path.file_name());
    let file = file.map(|name| format!(" of {}", code_span(&name.to_string_lossy()))).unwrap_or_default();
    format!("{what}, defined on line {}{file}", place.span.line + 1)
}

fn expansion(check: &Check, language: &str, cursor: Cursor) -> Option<String> {
    let instrs = cursor::on_line(check, cursor.line).filter(|&at| cursor.touches(check.span(at)));
    let count = Some(instrs.clone().count()).filter(|&count| count > 0)?;
    let mut lines: Vec<&str> = instrs.take(MAX_EXPANDED_LINES).map(|at| check.text(at)).collect();
    lines.extend((count > MAX_EXPANDED_LINES).then_some("…"));
    let text = lines.join("\n");
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let instructions = gpuasm_isa::counted(count, "instruction");
    Some(format!("Expands to {instructions}:\n\n{fence}{language}\n{text}\n{fence}"))
}

/// A line of a macro's body, as its first call expands it.
fn in_body(check: &Check, cursor: Cursor) -> Option<String> {
    let is_body = |mark: &Mark| matches!(mark.kind, MarkKind::Macro(lines) if (mark.origin.line..mark.origin.line + lines).contains(&cursor.line));
    check.program.marks.iter().find(|mark| is_body(mark) && cursor.touches(check.source.trimmed(cursor.line)))?;
    let is_here = |it: &Expansion| it.line == cursor.line && it.frame.as_ref().is_some_and(|it| it.file.is_none());
    let at =
        (0..check.program.len()).find(|&at| check.program.expansion(check.program[at].origin).is_some_and(is_here))?;
    Some(as_expanded(check, at))
}

fn as_expanded(check: &Check, at: InstrId) -> String {
    let heading = format!("As first expanded: {}", code_span(check.text(at)));
    let queues = check.program.waits(&check.program[at]).map(|wait| queue(check, at, wait));
    joined(&[heading, instruction(check, at)].into_iter().chain(queues).collect::<Vec<_>>())
}

fn joined(sections: &[String]) -> String {
    sections.iter().map(|section| section.trim_end()).collect::<Vec<_>>().join("\n\n---\n\n")
}

fn register(check: &Check, at: InstrId, access: &Access) -> String {
    let name = check.machine.operand_name(&check.program[at], access.regs);
    let mut lines = vec![format!("{}, {} here\n", code_span(&name), if access.write { "written" } else { "read" })];
    let in_flight = check.in_flight_before(at);
    let clashes = |it: &&Pending| it.regs.overlaps(access.regs) && (access.write || it.hold == Hold::Result);
    let unfinished =
        flight::operations(in_flight.iter().filter(clashes).filter(|it| !it.is_retired_by(check.program, at)));
    for pending in unfinished.iter().take(MAX_WRITES) {
        let (noun, line) = (flight::noun(check, pending), escaped(&check.line_name(pending.producer)));
        let cover = match pending.cover.options().next() {
            Some(wait) => format!("{} covers it", code_span(&check.machine.wait_name(at, wait))),
            None => "it signals nothing to wait for".to_owned(),
        };
        let verb = if pending.hold == Hold::Source { "read" } else { "written" };
        lines.push(format!("- **In flight**: yet to be {verb} by the {noun} on line {line}; {cover}."));
    }
    let arrival = |producer| {
        let waits =
            flight::retiring_waits(check, producer, |it| it.hold == Hold::Result && it.regs.overlaps(access.regs));
        (!waits.is_empty()).then(|| lines_of(check, waits))
    };
    if access.write {
        lines.extend(arrival(at).map(|waits| format!("- In flight from here until the wait on {waits}.")));
        let reads: Vec<InstrId> = readers(check, at, access.regs).iter().map(|(at, _)| *at).collect();
        lines.extend((!reads.is_empty()).then(|| format!("- Read on {}.", lines_of(check, reads))));
        return lines.join("\n");
    }
    let mut writes: Vec<InstrId> = reaching_writes(check, at, access.regs).iter().map(|(at, _)| *at).collect();
    writes.dedup();
    for &write in writes.iter().take(MAX_WRITES) {
        let is_safe = unfinished.iter().all(|it| it.producer != write);
        let wait = arrival(write).filter(|_| is_safe).map(|waits| format!(", covered by the wait on {waits}"));
        let (line, text) = (escaped(&check.line_name(write)), code_span(check.text(write)));
        lines.push(format!("- Written on line {line} by {text}{}.", wait.unwrap_or_default()));
    }
    match writes.len() {
        0 => lines.push("- Nothing before this writes it: it holds its value from the start.".to_owned()),
        count if count > MAX_WRITES => lines.push(format!("- And {} more.", count - MAX_WRITES)),
        _ => {}
    }
    lines.join("\n")
}

fn instruction(check: &Check, at: InstrId) -> String {
    let instr = &check.program[at];
    if instr.flags.contains(Flags::UNKNOWN) {
        return "The effects of this instruction are not known, so it is not analysed.".to_owned();
    }
    let (description, cost) = (check.machine.describe(at), check.machine.cost(at));
    let mut lines = vec![format!("{}: {}\n", code_span(&description.mnemonic), description.summary)];
    for (verb, write) in [("Reads", false), ("Writes", true)] {
        let mut names: Vec<String> = Vec::new();
        for access in check.program.accesses(instr).iter().filter(|it| it.write == write && !it.regs.is_empty()) {
            let is_explicit = cursor::is_explicit(access);
            let regs = if is_explicit { cursor::whole(check, at, access).regs } else { access.regs };
            let name = code_span(&check.machine.operand_name(instr, regs));
            if !names.iter().any(|known| known.starts_with(&name)) {
                names.push(if is_explicit { name } else { format!("{name} (implicitly)") });
            }
        }
        lines.extend((!names.is_empty()).then(|| format!("- {verb} {}.", listed(names))));
    }
    let raised = listed(flight::raised(check, at).map(code_span));
    if !raised.is_empty() {
        let waits = flight::retiring_waits(check, at, |_| true);
        let lines_of_waits = (!waits.is_empty()).then(|| lines_of(check, waits));
        let retired = lines_of_waits.map(|it| format!("; waited for on {it}")).unwrap_or_default();
        lines.push(format!("- Raises {raised}{retired}."));
    }
    if !instr.flags.contains(Flags::SYNC_ONLY) {
        let latency = (cost.latency > 1).then(|| format!(" Estimated latency: {} cycles.", cost.latency));
        lines.push(format!("- Unit: {}.{}", cost.unit, latency.unwrap_or_default()));
    }
    lines.extend(description.hazards.iter().map(|hazard| format!("- {hazard}")));
    lines.join("\n")
}

/// The operations on a wait's counter, oldest first.
fn queue(check: &Check, at: InstrId, wait: Wait) -> String {
    let in_flight = check.in_flight_before(at);
    let mut queued = flight::retired(check, at, in_flight.iter());
    queued.extend(flight::operations(in_flight.iter().filter(|it| !it.is_retired_by(check.program, at))));
    queued.retain(|it| it.cover.weakest(wait.counter).is_some());
    let name = code_span(&check.machine.wait_name(at, wait));
    if queued.is_empty() {
        return format!("{name}: nothing is in flight on this counter.");
    }
    queued.sort_by_key(|it| Reverse(it.cover.weakest(wait.counter)));
    let mut lines = vec![format!("{name}: in flight here, oldest first\n")];
    for pending in queued.iter().take(MAX_QUEUED) {
        let registers = flight::registers(check, pending.producer, pending.regs).map(|name| code_span(&name));
        let held = match pending.hold {
            Hold::Source => registers.map(|name| format!(" reading {name}")),
            _ => registers.map(|name| format!(" into {name}")),
        };
        let fate = if pending.is_retired_by(check.program, at) {
            "**retired**".to_owned()
        } else {
            format!("stays; needs {}", code_span(&flight::wait_names(check, at, pending.cover.weakest(wait.counter))))
        };
        let (line, noun) = (escaped(&check.line_name(pending.producer)), flight::noun(check, pending));
        lines.push(format!("- Line {line}: {noun}{}, {fate}", held.unwrap_or_default()));
    }
    lines.extend((queued.len() > MAX_QUEUED).then(|| format!("- And {} more", queued.len() - MAX_QUEUED)));
    lines.join("\n")
}
