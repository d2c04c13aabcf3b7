//! Exchanges two neighbouring instructions. In a listing, the addresses stay where they are.

use gpuasm_analysis::InstrId;
use gpuasm_isa::Code;
use gpuasm_syntax::Edit;

use super::write::Writer;
use crate::control::Notation;
use crate::detail::{Detail, Traits};
use crate::encoding::Bits;

pub fn exchange(code: &Code, at: InstrId) -> Result<Vec<Edit>, String> {
    let whole_lines = code.exchange_lines(at)?;
    let (first, second) = (&code.program[at], &code.program[at + 1]);
    let (notation, mut writer) = (Detail::of(first).notation, Writer::new(code));
    let form = |instr| (Detail::of(instr).notation, Detail::of(instr).is(Traits::BARE));
    if first.address.is_none() && second.address.is_none() && ![notation, form(second).0].contains(&Notation::OwnWord) {
        return Ok(whole_lines);
    }
    if form(first) != form(second) {
        return Err("its neighbour's control field is written in another way".into());
    }
    for (to, from) in [(at, at + 1), (at + 1, at)] {
        let (line, source_line) = (code.program[to].origin.line, code.program[from].origin.line);
        let ((_, frame), (source_text, source)) = (writer.line(line), writer.line(source_line));
        if frame.opens_pair.or(frame.closes_pair).is_some() {
            return Err("it is half of a dual-issued pair".into());
        }
        writer.replace(line, frame.body, &source_text[source.body]);
        if let Some((columns, field)) = frame.control.zip(source.control) {
            writer.replace(line, columns, &source_text[field]);
        }
        if let Some(((field_line, bits), (source_field_line, source_bits))) =
            writer.encoded_field(to).zip(writer.encoded_field(from))
        {
            let whole = |bits: Bits| if notation == Notation::OwnWord { Bits::ALL } else { bits.with_reuse() };
            let words = [
                (line, Bits::ALL, source_line, Bits::ALL),
                (field_line, whole(bits), source_field_line, whole(source_bits)),
            ];
            for (line, bits, source_line, source_bits) in words {
                let value = writer.bits(source_line, source_bits).ok_or("its encoding is missing")?;
                writer.set_bits(line, bits, value);
            }
        }
    }
    Ok(writer.finish())
}
