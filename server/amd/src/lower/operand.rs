//! Reads one operand, before it is known which form of the instruction it belongs to.

use std::ops::Range;

use gpuasm_analysis::Regs;

use super::{Evaluate, Fault, Node, required};
use crate::registers::{self, File};
use crate::source::Kind;
use crate::table::Accepts;

const MAX_SPILL: i64 = 31;

#[derive(Clone, Copy)]
pub struct Operand {
    /// The kinds of slot that it fits.
    pub is: Accepts,
    /// Empty if it names none, or a list with gaps.
    pub regs: Regs,
    /// Which child of the instruction it is.
    pub child: u16,
    start: u16,
    end: u16,
    /// It is negated or made absolute.
    pub signed: bool,
    /// A list of vector registers with gaps.
    pub scattered: bool,
    /// `src_scc`, `src_vccz` or `src_execz`, which is as wide as it is asked to be.
    pub is_condition: bool,
}

impl Operand {
    /// Most operands are plain registers, and those are worth keeping out of a call.
    #[inline(always)]
    pub fn read(node: Node, child: u16, evaluate: Evaluate) -> Result<Self, Fault> {
        if matches!(node.kind(), Kind::Register | Kind::RegisterRange)
            && let Some(regs) = register(node, evaluate)?
        {
            return Ok(Self { is: file_of(regs), regs, ..Self::constant(node, child, false) });
        }
        Self::read_any(node, child, evaluate)
    }

    #[inline]
    fn constant(node: Node, child: u16, signed: bool) -> Self {
        let (is, columns) = (Accepts::CONSTANT | Accepts::LABEL, node.range());
        let (start, end) = (columns.start as u16, columns.end as u16);
        Self { is, regs: Regs::NONE, child, start, end, signed, scattered: false, is_condition: false }
    }

    fn read_any(node: Node, child: u16, evaluate: Evaluate) -> Result<Self, Fault> {
        let (inner, signed) = unwrap(node);
        let mut operand = Self::constant(inner, child, signed);
        if let Some(regs) = register(inner, evaluate)? {
            (operand.is, operand.regs) = (file_of(regs), regs);
            operand.is_condition =
                inner.kind() == Kind::Identifier && inner.text().ends_with(['z', 'c']) && regs.len() == 1;
        } else if inner.kind() == Kind::List {
            operand.read_list(inner, evaluate)?;
        } else if inner.kind() == Kind::Identifier && inner.text() == "off" {
            operand.is |= Accepts::OFF;
        } else if inner.kind() == Kind::Identifier && is_hardware_value(inner.text()) {
            operand.is = Accepts::VGPR | Accepts::SGPR;
        } else {
            // The assembler works the sign into the constant where that saves space.
            operand.signed = false;
        }
        Ok(operand)
    }

    fn read_list(&mut self, list: Node, evaluate: Evaluate) -> Result<(), Fault> {
        for (position, element) in list.children().enumerate() {
            match register(element, evaluate)? {
                Some(regs) if position == 0 => (self.is, self.regs) = (file_of(regs), regs),
                Some(regs) if regs.start == self.regs.end && !self.scattered => self.regs.end = regs.end,
                Some(regs) if self.is == Accepts::VGPR && file_of(regs) == Accepts::VGPR => self.scattered = true,
                None if position == 0 => return Ok(()),
                _ => return Err(Fault::operand(element.range(), "the registers of a list must be consecutive")),
            }
        }
        if self.scattered {
            self.regs = Regs::NONE;
        }
        Ok(())
    }

    pub fn columns(&self) -> Range<usize> {
        self.start.into()..self.end.into()
    }

    pub fn is_constant(&self) -> bool {
        self.is.contains(Accepts::CONSTANT)
    }
}

/// The operand inside `-`, `|...|`, `neg()`, `abs()` and `sext()`, and whether there were any.
#[inline]
pub fn unwrap(mut node: Node) -> (Node, bool) {
    let mut signed = false;
    while let Some(inner) = unwrap_once(node) {
        (node, signed) = (inner, true);
    }
    (node, signed)
}

#[inline]
pub fn unwrap_once(node: Node) -> Option<Node> {
    let mut children = node.children();
    let wraps = match node.kind() {
        Kind::Absolute => true,
        Kind::UnaryExpression => children.next()?.text() == "-",
        Kind::Call => matches!(children.next()?.text(), "neg" | "abs" | "sext"),
        _ => false,
    };
    wraps.then(|| children.next())?
}

/// Whether the operand is negative after those, given whether what is inside them is.
pub fn sign_of(node: Node, negative: bool) -> bool {
    match unwrap_once(node) {
        Some(inner) if node.text().starts_with(['-', 'n']) => !sign_of(inner, negative),
        Some(_) => false,
        None => negative,
    }
}

#[inline]
fn file_of(regs: Regs) -> Accepts {
    if regs.is_empty() || !registers::is_vector(regs) {
        if regs.start == registers::VCC.start { Accepts::SGPR | Accepts::VCC } else { Accepts::SGPR }
    } else if regs.start < registers::VGPRS.end {
        Accepts::VGPR
    } else {
        Accepts::AGPR
    }
}

/// Sources that are spelled like registers but hold nothing that an instruction writes.
fn is_hardware_value(name: &str) -> bool {
    let apertures = ["shared_base", "shared_limit", "private_base", "private_limit"];
    let others = ["pops_exiting_wave_id", "lds_direct", "flat_scratch_base_lo", "flat_scratch_base_hi"];
    apertures.iter().chain(&others).any(|known| name.strip_prefix("src_").unwrap_or(name) == *known)
}

#[inline(always)]
pub fn register(node: Node, evaluate: Evaluate) -> Result<Option<Regs>, Fault> {
    let (text, first, last) = match node.kind() {
        Kind::Register => {
            let text = node.text();
            let digits = text.bytes().filter(u8::is_ascii_digit);
            let number = digits.fold(0i64, |n, digit| n.saturating_mul(10).saturating_add(i64::from(digit - b'0')));
            (text, number, number)
        }
        Kind::RegisterRange => {
            let mut bounds = node.children().filter(|bound| bound.kind() != Kind::Comment);
            let first = required(bounds.next().unwrap_or(node), evaluate)?;
            (node.text(), first, bounds.next().map_or(Ok(first), |last| required(last, evaluate))?)
        }
        Kind::Identifier => return Ok(registers::named(node.text())),
        _ => return Ok(None),
    };
    numbered(text, first, last).map(Some).map_err(|file| out_of_range(node, file, first, last))
}

/// These registers of the file that `text` starts with, or that file if it lacks them.
#[inline(always)]
pub fn numbered(text: &str, first: i64, last: i64) -> Result<Regs, File> {
    let file = match text.as_bytes().first() {
        Some(b'v') => File::Vgpr,
        Some(b's') => File::Sgpr,
        Some(b'a') => File::Agpr,
        _ => File::Ttmp,
    };
    // On gfx1250 a range may run on into the next bank. The caller knows the chip.
    let spill = if file == File::Vgpr { MAX_SPILL } else { 0 };
    if !(0..file.addressable().into()).contains(&first)
        || !(first..i64::from(file.addressable()) + spill).contains(&last)
    {
        return Err(file);
    }
    let regs = file.regs(first as u16, (last - first + 1) as u16);
    Ok(match text.as_bytes() {
        [.., b'.', b'l'] => registers::low(regs),
        [.., b'.', b'h'] if registers::is_vector(regs) => registers::high(regs),
        _ => regs,
    })
}

#[cold]
fn out_of_range(node: Node, file: File, first: i64, last: i64) -> Fault {
    let (prefix, highest) = (file.prefix(), file.addressable() - 1);
    let message = match last < first {
        true => format!("{prefix}[{first}:{last}] ends before it starts"),
        false => format!("there is no {prefix}{}: the last is {prefix}{highest}", if first < 0 { first } else { last }),
    };
    Fault::operand(node.range(), message)
}
