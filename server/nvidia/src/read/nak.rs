//! Mesa's NAK compiler has a syntax of its own, with explicit results and widths. This maps it onto SASS opcodes.

use super::syntax::{self, Fault, Kind, Node};
use crate::chip::{Sm, VOLTA};
use crate::registers::{File, Register};
use crate::statement::{Operand, OperandKind, Place, Statement, Use};
use crate::table::{self, Opcode};

pub fn statement<'a>(node: Node<'a>) -> Result<Statement<'a>, Fault> {
    let mut statement = Statement { results: Some(0), ..Statement::default() };
    for child in node.children() {
        match child.kind() {
            Kind::Guard => statement.guard = Some(syntax::guard(child)?),
            Kind::Destinations => {
                child.children().try_for_each(|result| operand(result, &mut statement))?;
                statement.results = Some(statement.operands.len());
            }
            Kind::Mnemonic => statement.mnemonic = child.text(),
            Kind::Modifier => statement.modifiers.push(child.text().trim_start_matches('.')),
            // Blanks part the operands, so the grammar sees several as one.
            _ => child.children().try_for_each(|term| operand(term, &mut statement))?,
        }
    }
    if statement.mnemonic == "imad64" {
        statement.modifiers.push("WIDE");
    }
    Ok(statement)
}

fn operand<'a>(term: Node<'a>, statement: &mut Statement<'a>) -> Result<(), Fault> {
    let kind = match term.kind() {
        Kind::Register => mention(term, Place::Plain, statement)?.map_or(OperandKind::Other, OperandKind::Register),
        Kind::Number => OperandKind::Number,
        Kind::Identifier => OperandKind::Name,
        Kind::Brackets => {
            // `cx[ur2..4][0x0]` is one operand.
            let after = statement.operands.last().map(|last| last.start + last.text.len());
            let joined = (after == Some(term.range().start)).then(|| statement.operands.pop()).flatten();
            let place = match joined.map(|keyword| keyword.text) {
                Some("cx") => Place::ConstantHandle,
                Some(_) => Place::Index,
                None => Place::Address,
            };
            for register in term.children().filter(|it| it.kind() == Kind::Register) {
                mention(register, place, statement)?;
            }
            OperandKind::Address
        }
        _ => return Ok(()),
    };
    statement.operands.push(Operand { kind, text: term.text(), start: term.range().start });
    Ok(())
}

/// `r4..8` is R4 to R7. Convergence barriers are interlocked, so they are left out.
fn mention(term: Node, place: Place, statement: &mut Statement) -> Result<Option<File>, Fault> {
    let (first, end) = term.text().split_once("..").map_or((term.text(), None), |(first, end)| (first, Some(end)));
    let register = match first.as_bytes() {
        [b'b' | b'n', ..] => return Ok(None),
        [b'c', ..] => Register::CARRY,
        _ => syntax::register(first)?,
    };
    let number = register.unit.map_or(0, |unit| unit - register.file.regs().start);
    let len = end.map_or(Some(1), |end| end.parse::<u16>().ok()?.checked_sub(number).filter(|len| *len > 0));
    let len = len.ok_or_else(|| Fault::Invalid(format!("{} is not a range of registers", term.text())))?;
    let (columns, operand) = (term.range(), statement.operands.len());
    statement.uses.push(Use { register, columns, operand, place, len: Some(len), negated: false });
    Ok(Some(register.file))
}

pub fn opcode(statement: &Statement, sm: Sm) -> Option<&'static Opcode> {
    let first = statement.operands.first().filter(|_| statement.results != Some(0));
    let uniform = statement.operands.iter().take(statement.results.unwrap_or(0)).any(is_uniform) && first.is_some();
    let by_space = |shared, generic| if statement.has("shared") { shared } else { generic };
    let name = match statement.mnemonic {
        "ld" => by_space("LDS", "LDG"),
        "st" => by_space("STS", "STG"),
        "atom" => by_space("ATOMS", "ATOM"),
        "ldc" if uniform && sm >= 100 => "LDCU",
        "s2r" if uniform => "S2UR",
        "vote" if uniform => "VOTEU",
        "iadd2" => "IADD",
        "imad64" => "IMAD",
        "lop2" => "LOP",
        "idp4" => "IDP",
        "frnd" if sm < VOLTA => "F2F",
        "fswz" => "FSWZADD",
        other => &other.to_ascii_uppercase(),
    };
    uniform.then(|| table::find(&format!("U{name}"))).flatten().or(table::find(name))
}

fn is_uniform(operand: &Operand) -> bool {
    matches!(operand.kind, OperandKind::Register(file) if file.is_uniform())
}
