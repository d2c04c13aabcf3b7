//! The instruction and the operand under the cursor.

use gpuasm_analysis::{Access, InstrId};
use gpuasm_isa::Code;

use super::Cursor;

/// The instructions that a line holds or expands to.
pub fn on_line<'a>(code: &Code<'a>, line: u32) -> impl Iterator<Item = InstrId> + Clone + use<'a> {
    let program = code.program;
    program.on_lines(line..line.saturating_add(1)).filter(move |&at| program[at].origin.line == line)
}

/// Whether the instruction comes from a macro call or an include, so that its line does not show it.
pub fn is_called(code: &Code, at: InstrId) -> bool {
    code.program.expansion(code.program[at].origin).is_some_and(|expansion| expansion.frame.is_some())
}

/// The instruction that is written at the cursor, or else the first that is written on its line.
pub fn instruction(code: &Code, cursor: Cursor) -> Option<InstrId> {
    let mut written = on_line(code, cursor.line).filter(|&at| !is_called(code, at));
    written.clone().find(|&at| cursor.touches(code.span(at))).or_else(|| written.next())
}

/// Whether an operand names these registers.
pub fn is_explicit(access: &Access) -> bool {
    access.start < access.end && !access.regs.is_empty()
}

/// The accesses whose operands stand on the instruction's line.
pub fn operands<'a>(code: &Code<'a>, at: InstrId) -> impl Iterator<Item = &'a Access> + use<'a> {
    let instr = &code.program[at];
    code.program.accesses(instr).iter().filter(|access| is_explicit(access) && !instr.origin.is_expanded())
}

/// The operand at the cursor, as one access. One that is both read and written counts as read.
pub fn operand(code: &Code, at: InstrId, cursor: Cursor) -> Option<Access> {
    let touched = operands(code, at).filter(|access| cursor.touches(code.access_span(at, access)));
    touched.min_by_key(|access| (access.end - access.start, access.write)).map(|access| whole(code, at, access))
}

/// An operand can be several accesses, one for each register or repeat. This joins those that are neighbours.
pub fn whole(code: &Code, at: InstrId, access: &Access) -> Access {
    let same = |other: &&Access| (other.start, other.end, other.write) == (access.start, access.end, access.write);
    let mut whole = *access;
    for part in operands(code, at).filter(same) {
        if part.regs.start <= whole.regs.end && whole.regs.start <= part.regs.end {
            (whole.regs.start, whole.regs.end) =
                (whole.regs.start.min(part.regs.start), whole.regs.end.max(part.regs.end));
        }
    }
    whole
}
