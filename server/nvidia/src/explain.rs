//! Inlay hints and hovers: control fields in words.

use std::fmt::Write;
use std::ops::Range;

use gpuasm_analysis::InstrId;
use gpuasm_analysis::counters::{Hazard, Hold, Pending};
use gpuasm_isa::{Check, Code, Hint, HintKind};

use crate::chip::{self, VOLTA};
use crate::control::{Control, MAX_STALL, Notation, SCOREBOARDS, scoreboards_in};
use crate::detail::Traits;
use crate::infer;
use crate::latency::{Latencies, Port};
use crate::model::Graph;
use crate::queue::Queue;
use crate::read::frame::Frame;
use crate::registers::{self, FIRST_VIRTUAL, File};

const MAX_LISTED_OPERATIONS: usize = 6;

pub fn cycles(count: u8) -> String {
    gpuasm_isa::counted(count, "cycle")
}

/// In the numbering of the notation that `at` is written in.
pub fn scoreboard_name(graph: Graph, at: InstrId, scoreboard: u8) -> String {
    format!("scoreboard {}", graph.detail(at).notation.number(scoreboard))
}

pub fn hints(check: &Check, instrs: Range<InstrId>, hints: &mut Vec<Hint>) {
    let graph = Graph::of(check);
    let is_open = |at| graph.detail(at).is(Traits::BARE | Traits::SCHEDULED);
    let mut inferred = infer::fields(check, instrs.clone(), infer::Purpose::Hints, is_open).into_iter().peekable();
    for at in instrs.filter(|&at| !check.program[at].origin.is_expanded()) {
        let (detail, line) = (graph.detail(at), check.program[at].origin.line);
        let column = Frame::of_instruction(check.source.line(line)).start as u32;
        let hint = |label, tooltip| Hint { line, column, kind: HintKind::Control, label, tooltip };
        if let Some((_, control)) = inferred.next_if(|field| field.0 == at) {
            if detail.is(Traits::SCHEDULED) && !detail.is(Traits::BARE) {
                let tooltip = "The assembler chooses this stall count. This is what the order of the text would need.";
                let label = format!("stall {} inferred", control.stall);
                hints.extend((control.stall > 1).then(|| hint(label, Some(tooltip.into()))));
                continue;
            }
            let (field, more) = (control.capped(), control.stall.saturating_sub(MAX_STALL));
            let nop = if more > 0 { format!(" +NOP {more}") } else { String::new() };
            let label = format!("{}{nop} inferred", detail.notation.format(field, ""));
            hints.push(hint(label, Some(format!("Inferred: the text does not say.\n\n{}", meaning(check, at, field)))));
        } else if matches!(detail.notation, Notation::OwnWord | Notation::SharedWord) {
            hints.push(hint(detail.notation.format(detail.control, ""), Some(meaning(check, at, detail.control))));
        }
    }
}

/// The instruction's own text has its own hover, so this one is for the field, the address and the encoding.
pub fn hover(check: &Check, at: InstrId, column: u32) -> Option<String> {
    let (detail, span) = (Graph::of(check).detail(at), check.span(at));
    let mnemonic_end = span.start as usize + check.text(at).find(['.', ',']).unwrap_or(check.text(at).len());
    if detail.is(Traits::BARE) || (mnemonic_end as u32..span.end).contains(&column) {
        return None;
    }
    let field = detail.notation.format(detail.control, "");
    Some(format!("Control field `{field}`\n\n{}\n{}", meaning(check, at, detail.control), scoreboards(check, at)))
}

/// A Markdown list with an item for each part of the field.
fn meaning(code: &Code, at: InstrId, control: Control) -> String {
    let graph = Graph::of(code);
    let name = |scoreboard| scoreboard_name(graph, at, scoreboard);
    let waits: Vec<String> = scoreboards_in(control.waits).map(name).collect();
    let waits = if waits.is_empty() { "nothing".to_owned() } else { waits.join(", ") };
    let barrier =
        |barrier: Option<u8>, until| barrier.map_or("none".into(), |it| format!("raises {} until {until}", name(it)));
    let (read, write) =
        (barrier(control.read_barrier, "its sources are read"), barrier(control.write_barrier, "it finishes"));
    let yields = if control.yields { "another warp may issue next" } else { "this warp keeps issuing if it can" };
    let stall = match control.stall {
        0 if chip::sm(code.program[at].chip) < VOLTA => "0, so the next instruction issues in the same cycle".into(),
        0 => "0, which drains the pipeline".into(),
        stall => format!("{} until the next instruction", cycles(stall)),
    };
    format!(
        "- Waits for: {waits}\n- Read barrier: {read}\n- Write barrier: {write}\n- Yield: {yields}\n- Stall: {stall}\n"
    )
}

/// A Markdown table of what each scoreboard counts on reaching `at`.
fn scoreboards(check: &Check, at: InstrId) -> String {
    let (graph, in_flight) = (Graph::of(check), check.in_flight_before(at));
    let mut table = "| Scoreboard | May be counting |\n| --- | --- |\n".to_owned();
    for scoreboard in 0..SCOREBOARDS {
        let raises = |producer| graph.detail(producer).control.signals() >> scoreboard & 1 == 1;
        let mut counted: Vec<_> =
            in_flight.iter().filter(|it| it.cover.weakest(scoreboard).is_some() && raises(it.producer)).collect();
        counted.sort_by_key(|pending| (pending.producer, pending.hold));
        counted.dedup_by_key(|pending| pending.producer);
        let item = |pending: &&Pending| {
            let (line, name) =
                (check.line_name(pending.producer), || check.machine.register_name(check.chip, pending.regs));
            match pending.hold {
                Hold::Result => format!("line {line} writing {}", name()),
                Hold::Source => format!("line {line} reading {}", name()),
                Hold::Nothing => format!("line {line}"),
            }
        };
        let mut items: Vec<String> = counted.iter().take(MAX_LISTED_OPERATIONS).map(item).collect();
        items.extend(counted.len().checked_sub(MAX_LISTED_OPERATIONS + 1).map(|more| format!("{} more", more + 1)));
        let items = if items.is_empty() { "nothing".to_owned() } else { items.join(", ") };
        let _ = writeln!(table, "| {} | {items} |", graph.detail(at).notation.number(scoreboard));
    }
    table
}

/// How an instruction's results are waited for, a sentence each.
pub fn hazards(code: &Code, at: InstrId) -> Vec<String> {
    let instr = &code.program[at];
    let (sm, accesses) = (chip::sm(instr.chip), code.program.accesses(instr));
    let mut sentences = Vec::new();
    if let Some(queue) = Queue::of(instr).filter(|_| accesses.iter().any(|it| it.write && it.held_by != 0)) {
        sentences.push(match queue {
            Queue::Warpgroup => "Its accumulator is in flight until a WARPGROUP.DEPBAR covers its group.".into(),
            _ if queue.finishes_in_order(sm) => {
                format!("Its result needs a write barrier: its own, or that of a later {}.", queue.noun())
            }
            _ => "Its result needs a write barrier, and may arrive out of order.".into(),
        });
    }
    if accesses.iter().any(|it| !it.write && it.held_by != 0) {
        sentences.push("It reads its sources late: overwriting one needs its read or write barrier.".into());
    }
    for written in accesses.iter().filter(|it| it.write && it.held_by == 0 && it.regs.start < FIRST_VIRTUAL).take(3) {
        let (file, latencies) = (File::of(written.regs.start), Latencies::of(sm));
        let usual = latencies.between(Hazard::ReadAfterWrite, file, written.role, Port::Alu as u8);
        let (name, most) = (registers::name(written.regs), latencies.reach(true, file, written.role));
        sentences.push(format!(
            "{name} is ready for integer arithmetic after {usual} cycles, and for anything after {most}."
        ));
    }
    sentences
}
