//! Picks the form of an instruction that the assembler would, or says why there is none.

use std::ops::Range;

use super::operand::Operand;
use super::{Fault, Node};
use crate::chip::Chip;
use crate::decoded::Modifiers;
use crate::registers;
use crate::table::{Accepts, Encoding, Form, Number, Op, Role, Shape, Slot, Traits, Width};

/// The encoding that a mnemonic's ending asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Suffix {
    None,
    E32,
    E64,
    Dpp,
    E64Dpp,
    Sdwa,
}

/// The forms that a mnemonic has on one chip.
pub struct Candidates {
    forms: Range<u16>,
    chip: u64,
    suffix: Suffix,
}

impl Candidates {
    #[inline]
    pub fn of(mnemonic: Node, chip: Chip) -> Result<Self, Fault> {
        Self::find(mnemonic.text(), chip).map_or_else(|| Self::find_any_case(mnemonic, chip), Ok)
    }

    #[inline]
    fn find(mnemonic: &str, chip: Chip) -> Option<Self> {
        let (name, suffix) = split_suffix(mnemonic);
        let forms = Form::range(name);
        let first = forms.clone().map(Form).find(|form| form.shape().chips & chip.bit() != 0)?;
        Some(Self { forms: first.0..forms.end, chip: chip.bit(), suffix })
    }

    #[cold]
    fn find_any_case(mnemonic: Node, chip: Chip) -> Result<Self, Fault> {
        let name = mnemonic.text().to_ascii_lowercase();
        Self::find(&name, chip).ok_or_else(|| Fault::Opcode(Box::new((mnemonic.range(), unknown(&name, chip)))))
    }

    /// The shortest.
    #[inline]
    pub fn first(&self) -> Form {
        Form(self.forms.start)
    }

    #[inline]
    fn forms(&self) -> impl Iterator<Item = Form> {
        self.forms.clone().map(Form).filter(|form| form.shape().chips & self.chip != 0)
    }

    #[inline]
    pub fn select(&self, operands: &[Operand], modifiers: Modifiers) -> Option<Form> {
        self.forms().find(|&form| {
            self.suits(form.shape(), modifiers) && takes(form, operands.len()) && first_misfit(form, operands).is_none()
        })
    }

    /// The unusual spellings that assemblers accept. It may amend the operands.
    #[cold]
    pub fn select_leniently(&self, operands: &mut [Operand], modifiers: Modifiers) -> Option<Form> {
        match self.first().shape().encoding {
            // Only SDWA has both a constant second source and an unwritten `vcc`.
            Encoding::Vop2 if self.suffix == Suffix::None => self.select(operands, modifiers | Modifiers::SDWA),
            Encoding::Export => {
                operands.first_mut().filter(|target| target.regs.is_empty())?.is = Accepts::CONSTANT;
                self.select(operands, modifiers)
            }
            Encoding::Flat if operands.last()?.is == Accepts::SGPR => self.select(operands, modifiers - Modifiers::GLC),
            // Before LLVM 12, the offset beside a scalar base was written as a pair.
            Encoding::Global if operands.last()?.is.contains(Accepts::SGPR) => {
                let suitable = |form: &Form| self.suits(form.shape(), modifiers) && takes(*form, operands.len());
                let slots = self.forms().find(suitable)?.shape().slots();
                let offset = &mut operands[slots.iter().position(|slot| slot.role == Role::Vaddr)?].regs;
                (registers::dwords(*offset) == 2).then(|| offset.end -= offset.len() / 2)?;
                self.select(operands, modifiers)
            }
            _ => None,
        }
    }

    /// Whether the suffix and the modifiers allow this form.
    #[inline]
    fn suits(&self, shape: &Shape, modifiers: Modifiers) -> bool {
        let agree = |traits, modifier| shape.flags.contains(traits) == modifiers.contains(modifier);
        if shape.encoding.is_valu() {
            let dpp = matches!(self.suffix, Suffix::Dpp | Suffix::E64Dpp) || modifiers.contains(Modifiers::DPP);
            let sdwa = self.suffix == Suffix::Sdwa || modifiers.contains(Modifiers::SDWA);
            let is_short =
                matches!(shape.encoding, Encoding::Vop1 | Encoding::Vop2 | Encoding::Vopc | Encoding::Vintrp);
            let needs_long = matches!(self.suffix, Suffix::E64 | Suffix::E64Dpp)
                || !sdwa && (modifiers.contains(Modifiers::WIDE) || !dpp && modifiers.contains(Modifiers::SIGN));
            shape.flags.contains(Traits::DPP) == dpp
                && shape.flags.contains(Traits::SDWA) == sdwa
                && !(is_short && needs_long && self.forms().any(|form| form.shape().encoding != shape.encoding))
        } else {
            let is_atomic = shape.flags.intersects(Traits::ATOMIC) && shape.encoding != Encoding::Ds;
            (!is_atomic || agree(Traits::ATOMIC_RETURN, Modifiers::GLC))
                && (!modifiers.contains(Modifiers::LDS) || shape.flags.contains(Traits::LDS_DMA))
                && (shape.encoding != Encoding::Mubuf || agree(Traits::TFE, Modifiers::STATUS))
                && agree(Traits::ROW, Modifiers::ROW)
        }
    }

    /// Explains the mismatch with the form that comes closest.
    #[cold]
    pub fn mismatch(&self, instruction: Node, operands: &[Operand], modifiers: Modifiers) -> Fault {
        let suitable = || self.forms().filter(|form| self.suits(form.shape(), modifiers));
        let misfits = suitable().filter(|&form| takes(form, operands.len()));
        let misfits = misfits.filter_map(|form| Some((first_misfit(form, operands)?, form.shape().slots())));
        if let Some((position, slots)) = misfits.max_by_key(|&(position, _)| position) {
            return Fault::operand(operands[position].columns(), format!("expected {}", describe(&slots[position])));
        }
        let counts = suitable().map(|form| form.shape().slots().len());
        let message = match counts.min_by_key(|count| (count.abs_diff(operands.len()), usize::MAX - count)) {
            Some(1) => format!("expected 1 operand, found {}", operands.len()),
            Some(count) => format!("expected {count} operands, found {}", operands.len()),
            None => "no encoding of this instruction has these modifiers".into(),
        };
        Fault::operand(instruction.range(), message)
    }
}

#[inline]
fn split_suffix(mnemonic: &str) -> (&str, Suffix) {
    let (len, suffix) = match mnemonic.as_bytes() {
        [.., b'_', b'e', b'3', b'2'] => (4, Suffix::E32),
        [.., b'_', b'e', b'6', b'4'] => (4, Suffix::E64),
        [.., b'_', b'e', b'6', b'4', b'_', b'd', b'p', b'p'] => (8, Suffix::E64Dpp),
        [.., b'_', b'd', b'p', b'p'] => (4, Suffix::Dpp),
        [.., b'_', b's', b'd', b'w', b'a'] => (5, Suffix::Sdwa),
        _ => (0, Suffix::None),
    };
    (&mnemonic[..mnemonic.len() - len], suffix)
}

/// The forms that a mnemonic has on any chip, whatever its letter case and suffix.
pub fn forms_of(mnemonic: &str) -> impl Iterator<Item = Form> + use<> {
    Form::range(split_suffix(&mnemonic.to_ascii_lowercase()).0).map(Form)
}

/// The chips that have a mnemonic, as `Chip::bit`s.
pub fn chips_with(mnemonic: &str) -> u64 {
    forms_of(mnemonic).fold(0, |chips, form| chips | form.shape().chips)
}

fn unknown(mnemonic: &str, chip: Chip) -> String {
    let ops: Vec<Op> = forms_of(mnemonic).map(Form::op).collect();
    let renamed = |form: &Form| form.shape().chips & chip.bit() != 0 && ops.contains(&form.op());
    let chips = chips_with(mnemonic);
    let Some(other) = Chip::all().find(|other| chips & other.bit() != 0) else {
        return format!("unknown instruction `{mnemonic}`");
    };
    match Form::all().find(renamed) {
        Some(form) => format!("{} has no `{mnemonic}`; it calls it `{}`", chip.name(), form.mnemonic()),
        None => format!("{} has no `{mnemonic}`; {} does", chip.name(), other.name()),
    }
}

#[inline]
fn takes(form: Form, operands: usize) -> bool {
    let slots = form.shape().slots();
    let last_is_optional = || {
        (form.op() == Op::S_ENDPGM || form.shape().encoding == Encoding::Smem)
            && slots.last().is_some_and(|slot| slot.accepts == Accepts::CONSTANT)
    };
    operands == slots.len() || operands + 1 == slots.len() && last_is_optional()
}

#[inline]
fn first_misfit(form: Form, operands: &[Operand]) -> Option<usize> {
    form.shape().slots().iter().zip(operands).position(|(slot, operand)| !fits(slot, operand))
}

#[inline]
fn fits(slot: &Slot, operand: &Operand) -> bool {
    let dwords = registers::dwords(operand.regs);
    // LLVM's class for a true 16-bit source does not list the SGPRs that it takes.
    let is_scalar_half = || slot.number == Number::Short && operand.is.contains(Accepts::SGPR);
    (slot.accepts.intersects(operand.is) || is_scalar_half())
        && match slot.width {
            Width::Any => true,
            _ if operand.scattered => false,
            Width::Dwords(wanted) => dwords == wanted.into() || dwords == 0 || operand.is_condition,
            Width::LaneMask => dwords <= 2,
        }
}

pub fn describe(slot: &Slot) -> String {
    let files = [(Accepts::VGPR, "VGPR"), (Accepts::AGPR, "AGPR"), (Accepts::SGPR, "SGPR")];
    let files = files.iter().filter(|(file, _)| slot.accepts.contains(*file)).map(|(_, name)| match slot.width {
        Width::Dwords(1) => format!("one {name}"),
        Width::Dwords(count) => format!("{count} {name}s"),
        Width::LaneMask => format!("a lane mask in {name}s"),
        Width::Any => format!("{name}s"),
    });
    let others = [
        (Accepts::VCC, "vcc"),
        (Accepts::CONSTANT, "a constant"),
        (Accepts::LABEL, "a label"),
        (Accepts::OFF, "`off`"),
    ];
    let others = others.iter().filter(|(kind, _)| slot.accepts.contains(*kind)).map(|(_, name)| name.to_string());
    files.chain(others).collect::<Vec<_>>().join(" or ")
}
