//! Exchanges two neighbouring instructions.

use gpuasm_analysis::{Access, InstrId};
use gpuasm_syntax::{Edit, Span};

use super::statement::{encoding_with_flags, with_flags};
use crate::control::{Bits, Control, Ir3Instr};
use crate::opcodes::Class;
use crate::read::Frame;
use crate::view::View;

pub(crate) fn exchange(view: &View, at: InstrId) -> Result<Vec<Edit>, String> {
    let program = view.program;
    let (first, second) = (&program[at], &program[at + 1]);
    for (at, instr) in [(at, first), (at + 1, second)] {
        let line = view.line_name(at);
        if view.start_of_operation(at) != at || (at + 1 < program.len() && view.start_of_operation(at + 1) <= at) {
            return Err(format!("line {line} makes one operation with its neighbour"));
        }
        if matches!(instr.kind(), Class::Predicate | Class::PredicateEnd | Class::Prefetch | Class::Alias)
            || instr.has(Bits::EQ | Bits::END_OF_USE | Bits::CARRIED)
            || view.is_predication_padding(at)
        {
            return Err(format!("line {line} has to stay in its place"));
        }
    }
    if first.has(Bits::RELATIVE) && second.has(Bits::RELATIVE) && (first.has(Bits::UL) || second.has(Bits::UL)) {
        return Err("(ul) has to stay on the last use of a0.x".into());
    }
    if (first.kind() == Class::Kill && second.kind().is_collective())
        || (second.kind() == Class::Kill && first.kind().is_collective())
    {
        return Err("`kill` changes which fibers take part".into());
    }
    if (first.control().bits ^ second.control().bits).intersects(Bits::FULL_SYNC | Bits::FULL_NOP) {
        return Err("it would leave its @fullsync or @fullnop section".into());
    }
    let is_read_by_first = |access: &Access| program.accesses(first).iter().any(|it| it.regs.overlaps(access.regs));
    let shares_source = program.accesses(second).iter().any(is_read_by_first);

    let mut edits = Vec::new();
    for (from, to) in [(at, at + 1), (at + 1, at)] {
        // `(jp)` marks a place, not an instruction.
        let old = program[from].control();
        let new = Control { bits: (old.bits - Bits::JP) | (program[to].control().bits & Bits::JP), ..old };
        let text = with_flags(view.text(from), old, new);
        let text = if from > to && shares_source { text.replace("(last)", "") } else { text };
        let (from, to) = (view.span(from), view.span(to));
        let line = view.source.line(from.line);
        edits.push(view.source.replace(Span { end: u32::MAX, ..to }, text + &line[from.end as usize..]));

        let encoding = Frame::of(line).encoding.and_then(|columns| encoding_with_flags(&line[columns], old, new));
        let frame = Frame::of(view.source.line(to.line));
        edits.extend(frame.encoding.map(|columns| match encoding {
            Some(encoding) => view.source.replace(Span::new(to.line, columns), encoding),
            None => {
                view.source.replace(Span::new(to.line, frame.log_end..frame.end), " ".repeat(frame.end - frame.log_end))
            }
        }));
    }
    Ok(edits)
}
