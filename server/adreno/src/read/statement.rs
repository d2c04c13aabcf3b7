//! Turns one statement into an instruction, or says why it cannot be one.

use std::cell::RefCell;
use std::ops::Range;

use gpuasm_analysis::{Flags, Flow, Instr, MarkKind, Origin, Program, Rule, Sync};
use gpuasm_isa::rules::{INVALID_SYNTAX, UNANALYSED};
use gpuasm_isa::stencils;
use gpuasm_syntax::ParseError;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lower::Lowering;
use super::syntax::{Fault, Head, Operands, Parser, Value, integer};
use super::{Place, Reader, varying};
use crate::chip::{self, Model};
use crate::control::{Bits, Control};
use crate::opcodes::{Class, Family, Mnemonic, Slot, Suffixes, UNKNOWN};
use crate::registers::{A1, File};
use crate::rules::IGNORED_FLAG;
use crate::spell::encoded_waits;
use crate::waits::waits_of;

const MAX_CACHED_MNEMONICS: usize = 4096;
/// The hardware's table holds this many.
const MAX_ALIASES: usize = 16;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
    static MNEMONICS: RefCell<FxHashMap<Box<str>, Mnemonic>> = RefCell::default();
}

pub(super) fn mnemonic(word: &str) -> Option<Mnemonic> {
    MNEMONICS.with_borrow_mut(|known| {
        known.get(word).copied().or_else(|| {
            let mnemonic = Mnemonic::parse(word)?;
            if known.len() < MAX_CACHED_MNEMONICS {
                known.insert(word.into(), mnemonic);
            }
            Some(mnemonic)
        })
    })
}

/// Why a statement's effects are unknown.
struct Refusal {
    rule: &'static Rule,
    /// In the statement; empty for all of it.
    columns: Range<usize>,
    message: String,
}

fn unanalysed(message: String) -> Refusal {
    Refusal { rule: &UNANALYSED, columns: 0..0, message }
}

fn invalid(columns: Range<usize>, message: String) -> Refusal {
    Refusal { rule: &INVALID_SYNTAX, columns, message }
}

fn part_of(origin: Origin, columns: Range<usize>) -> Origin {
    if columns.is_empty() { origin } else { origin.part(columns) }
}

impl Reader {
    /// Returns the operands that may vary, if a stencil can stand for the statement.
    pub(super) fn instruction(
        &mut self,
        statement: &str,
        head: &Head,
        mnemonic: Option<Mnemonic>,
        origin: Origin,
        out: &mut Program,
    ) -> Option<stencils::Operands<()>> {
        let mut control = Control { bits: self.section | self.carried, stage: self.stage, ..Control::default() };
        let unknown_flag = head.flags().fold(None, |unknown, flag| unknown.or((!control.add(flag)).then_some(flag)));
        let mut operands = Operands::new();
        let parsed = match unknown_flag {
            Some(flag) => Err(invalid(0..head.flags.trim_end().len(), format!("there is no flag ({flag})"))),
            None => self.parse(statement, head, mnemonic, &mut operands),
        };
        let refusal = match parsed {
            Ok(mnemonic) => {
                let is_plain = self.push(statement, mnemonic, control, &operands, origin, out);
                return varying::operands(statement, mnemonic.family(), &operands).filter(|_| is_plain);
            }
            Err(refusal) => refusal,
        };
        out.problem(part_of(origin, refusal.columns), refusal.rule, refusal.message);
        if let Some(word) = statement.strip_prefix("raw ").and_then(|word| integer(word.trim())) {
            control.bits |= encoded_waits(word as u64);
        }
        let mut instr = Instr::new(origin, self.chip);
        (instr.opcode, instr.detail, instr.flags) = (UNKNOWN, control.pack(), Flags::UNKNOWN);
        // A flag that is being typed may well be the wait that later lines rely on.
        instr.flags.set(Flags::DRAINS, unknown_flag.is_some() || statement[head.flags.len()..].starts_with('('));
        out.push(instr, [], &waits_of(control).map(Sync::Wait).collect::<SmallVec<[_; 2]>>());
        self.aliases.clear();
        None
    }

    fn parse(
        &self,
        statement: &str,
        head: &Head,
        mnemonic: Option<Mnemonic>,
        operands: &mut Operands,
    ) -> Result<Mnemonic, Refusal> {
        let opcode = head.opcode;
        if opcode.is_empty() {
            return Err(invalid(0..0, "this is not an instruction".into()));
        }
        let mnemonic = mnemonic.ok_or_else(|| unanalysed(format!("{opcode} is not a known instruction")))?;
        let family = mnemonic.family();
        if family.class == Class::Opaque {
            return Err(unanalysed(match opcode {
                "raw" => "this word was not decoded, so its effects are unknown".into(),
                _ => format!("the effects of {opcode} are not documented"),
            }));
        }
        if !family.generations.contains(&Model::of(self.chip).generation) {
            return Err(unanalysed(format!("the {} has no {opcode}", chip::name(self.chip))));
        }
        PARSER.with_borrow_mut(|parser| parser.operands(statement, head.len(), operands)).map_err(
            |fault| match fault {
                Fault::Syntax(ParseError::Invalid(at)) => invalid(at.clone(), ParseError::Invalid(at).to_string()),
                Fault::Syntax(error) => invalid(0..0, error.to_string()),
                Fault::Register(at) => invalid(at.clone(), format!("there is no register {}", &statement[at])),
                Fault::Modifier(at) => invalid(at.clone(), format!("there is no modifier {}", &statement[at])),
            },
        )?;
        fits(family, opcode, operands)?;
        Ok(mnemonic)
    }

    /// Returns whether it leaves a reader that has no aliases as it was.
    fn push(
        &mut self,
        statement: &str,
        mnemonic: Mnemonic,
        mut control: Control,
        operands: &Operands,
        origin: Origin,
        out: &mut Program,
    ) -> bool {
        let family = mnemonic.family();
        if family.class == Class::PreambleStart {
            control.bits |= Bits::PREAMBLE;
        }
        if let Some(message) = drop_unencodable(family, &mut control) {
            out.problem(origin, &IGNORED_FLAG, message);
        }
        for operand in operands {
            let place = |columns: &Range<usize>| part_of(origin, columns.clone());
            match &operand.value {
                Value::Label(name) => out.mark(place(name), MarkKind::Target, &statement[name.clone()]),
                Value::Offset(offset) => out.mark(place(&operand.columns), MarkKind::TargetOffset(*offset), ""),
                _ => {}
            }
        }
        let mut lowering = Lowering::new(self, mnemonic, control, operands);
        lowering.run();
        let Lowering { control, accesses, syncs, .. } = lowering;
        let mut instr = Instr::new(origin, self.chip);
        (instr.opcode, instr.detail) = (mnemonic.family, control.pack());
        (instr.flow, instr.flags) = (flow(family.class), flags(family.class, control));
        out.push(instr, accesses.iter().copied(), &syncs);

        let register = |index: usize| match operands.get(index).map(|operand| &operand.value) {
            Some(&Value::Register(register)) => Some(register),
            _ => None,
        };
        match family.class {
            Class::End => self.place = Place::Tail,
            Class::PreambleStart | Class::PreambleEnd => {
                self.section.set(Bits::PREAMBLE, family.class == Class::PreambleStart)
            }
            Class::Alias if mnemonic.has(Suffixes::TEXTURE) && self.aliases.len() < MAX_ALIASES => {
                self.aliases.extend(register(0).map(|alias| (alias, register(1))));
            }
            Class::Move if accesses.iter().any(|access| access.write && access.regs == A1) => {
                self.a1 = if let Value::Number(value) = operands[1].value { value.try_into().ok() } else { None };
            }
            _ => {
                if family.category() == 5 {
                    self.aliases.clear();
                }
                return true;
            }
        }
        false
    }
}

/// Checks the number and the kinds of the operands.
fn fits(family: &Family, opcode: &str, operands: &Operands) -> Result<(), Refusal> {
    let slots = family.operands;
    let least = slots.iter().filter(|slot| !matches!(slot, Slot::Ignored | Slot::Texture(_))).count();
    let most = slots.len() + if matches!(slots.last(), Some(Slot::Texture(_))) { 4 } else { 0 };
    if !(least..=most).contains(&operands.len()) {
        let message = match family.signature().join(", ") {
            signature if signature.is_empty() => format!("{opcode} takes no operands"),
            signature => format!("{opcode} takes {signature}"),
        };
        return Err(invalid(0..0, message));
    }
    for (slot, operand) in slots.iter().zip(operands) {
        let expected = match (slot, &operand.value) {
            (Slot::Target, Value::Label(_) | Value::Offset(_)) => continue,
            (Slot::Target, _) => "a target, such as #done",
            (_, Value::Label(_) | Value::Offset(_)) => "no target",
            (Slot::Predicate, Value::Register(it)) if matches!(it.file, File::Predicate | File::UniformPredicate) => {
                continue;
            }
            (Slot::Predicate, _) => "a predicate, such as p0.x",
            (Slot::Write(_) | Slot::Update(_) | Slot::AtomicInPlace, value) => match value {
                Value::Register(it) if it.file != File::Constant => continue,
                Value::Relative(file, _) if *file != File::Constant => continue,
                _ => "a register to write",
            },
            (Slot::Address(_) | Slot::Constants(_), value) if !matches!(value, Value::Address { .. }) => {
                "an address in brackets"
            }
            _ => continue,
        };
        return Err(invalid(operand.columns.clone(), format!("{opcode} takes {expected} here")));
    }
    Ok(())
}

/// Takes away the flags that the encoding has no room for, and names the first.
fn drop_unencodable(family: &Family, control: &mut Control) -> Option<&'static str> {
    let (category, mut dropped) = (family.category(), None);
    if control.repeat > 0 && (category > 4 || (category > 0 && control.repeat > 3)) {
        control.repeat = if category > 4 { 0 } else { control.repeat & 3 };
        dropped = Some("(rptN) is lost: only arithmetic repeats, and at most three times");
    }
    if control.nops > 0 && (!matches!(category, 2 | 3) || control.repeat > 0) {
        control.nops = 0;
        dropped = Some("(nopN) is lost: only two- and three-source arithmetic without (rptN) has it");
    }
    if control.bits.contains(Bits::SS) && matches!(category, 5 | 6) {
        control.bits.remove(Bits::SS);
        dropped = Some("(ss) is lost: texture and memory instructions have no such bit; put (ss)nop before this");
    }
    dropped
}

fn flow(class: Class) -> Flow {
    match class {
        Class::Branch | Class::Vote | Class::Elect | Class::OpaqueBranch | Class::PreambleStart => Flow::Branch,
        Class::Jump | Class::Call => Flow::Jump,
        Class::End | Class::Return => Flow::Stop,
        _ => Flow::Next,
    }
}

fn flags(class: Class, control: Control) -> Flags {
    use Class::*;
    match class {
        // Nothing shows which registers an array has, so whatever is waited for before it stays so.
        _ if control.bits.contains(Bits::ARRAY) => Flags::FENCE,
        Nop if !control.bits.intersects(Bits::JP | Bits::EQ | Bits::END_OF_USE) => Flags::SYNC_ONLY,
        End | Chain | Call | Return | PreambleEnd | Barrier | TextureCache | Control => Flags::FENCE,
        Atomic | LocalAtomic => Flags::READS_MEMORY | Flags::WRITES_MEMORY,
        Store | LocalStore | Kill => Flags::WRITES_MEMORY,
        Texture | TextureDerivative | Load | LocalLoad | Ray => Flags::READS_MEMORY,
        _ => Flags::empty(),
    }
}
