//! The cheapest instructions that end some shortfalls of one instruction.

use gpuasm_analysis::distances::{OWN_CLOCK, Shortfall};
use gpuasm_analysis::{InstrId, Regs};

use super::operands::{VGPR, reads, writes};
use super::row::Needs;
use super::row_of;
use super::step::{NO_OPERAND, Step};
use crate::chip::Family;
use crate::lower::symbolic::{DEPCTR, Field};
use crate::machine::Amd;
use crate::table::Role;

/// The immediate of an `s_waitcnt_depctr` that waits for nothing.
pub const NO_WAIT: i64 = 0xffff;

pub struct Cure {
    pub family: Family,
    pub states: u8,
    pub valus: u8,
    pub depctr: i64,
    pub instructions: Vec<String>,
}

impl Cure {
    pub fn nothing(family: Family) -> Self {
        Self { family, states: 0, valus: 0, depctr: NO_WAIT, instructions: Vec::new() }
    }

    /// There must be at least one shortfall.
    pub fn of(amd: &Amd, shortfalls: &[&Shortfall]) -> Self {
        let mut cure = Self::nothing(amd.chip_at(shortfalls[0].at).family());
        for shortfall in shortfalls {
            match row_of(shortfall.requirement).needs {
                Needs::States(_) | Needs::StatesAfter(_) | Needs::StatesFor(_) => {
                    cure.states = cure.states.max(shortfall.missing())
                }
                Needs::Valus(_) | Needs::ValusAfter(_) => cure.valus = cure.valus.max(shortfall.missing()),
                Needs::Drained(fields) => fields.iter().for_each(|&field| cure.wait(field, 0)),
                Needs::Counted(field) => cure.wait(field, shortfall.armed.elapsed[OWN_CLOCK].into()),
                Needs::Instruction(text) => cure.instructions.push(text.into()),
                Needs::RealValu => cure.instructions.push(idle_move(amd, shortfall.at).unwrap_or("v_nop".into())),
            }
        }
        cure.instructions.sort();
        cure.instructions.dedup();
        // Whatever else goes in is a wait state too.
        let others = cure.instructions.len() as u8 + cure.valus + u8::from(cure.depctr != NO_WAIT);
        cure.states = cure.states.saturating_sub(others);
        cure
    }

    pub fn wait(&mut self, field: Field, count: i64) {
        self.depctr = field.set(self.depctr, field.get(self.depctr).min(count));
    }

    /// The fields of `s_waitcnt_depctr` that wait, by name.
    pub fn fields(&self) -> String {
        let waiting = DEPCTR.iter().filter(|field| field.get(self.depctr) < field.max());
        match waiting.map(|field| format!("{}({})", field.name, field.get(self.depctr))).collect::<Vec<_>>() {
            all if DEPCTR.iter().all(|field| field.get(self.depctr) == 0) || all.is_empty() => "0".into(),
            some => some.join(" "),
        }
    }

    pub fn depctr_text(&self) -> String {
        format!("{} {}", if self.family >= Family::Gfx1200 { "s_wait_alu" } else { "s_waitcnt_depctr" }, self.fields())
    }

    /// That of a cure for one shortfall.
    pub fn name(&self) -> String {
        match (self.states, self.valus) {
            (1, _) => "1 wait state".into(),
            (2.., _) => format!("{} wait states", self.states),
            (_, 1) => "v_nop".into(),
            (_, 2..) => format!("v_nop {} times", self.valus),
            _ => self.instructions.first().cloned().unwrap_or_else(|| self.depctr_text()),
        }
    }
}

/// A copy of the instruction's first source to itself, unless `s_set_vgpr_msb` would send it to another bank.
fn idle_move(amd: &Amd, at: InstrId) -> Option<String> {
    let step = Step::new(amd, at, NO_OPERAND)?;
    let place = |regs: Regs| (regs.start / 2 / 256, regs.start / 2 % 256);
    let (bank, number) = place(step.all(reads(VGPR).only(&[Role::Src0])).next()?);
    (place(step.all(writes(VGPR)).next()?).0 == bank).then(|| format!("v_mov_b32_e32 v{number}, v{number}"))
}
