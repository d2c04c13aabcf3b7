//! What a row of the hazard table says: after this cause, that instruction needs so much.

use std::ops::RangeInclusive;

use gpuasm_analysis::distances::{Armed, NEVER, OWN_CLOCK, Probe, Ticks};
use gpuasm_analysis::{InstrId, Severity};

use super::is::{self, Class};
use super::operands::Operands;
use super::step::Step;
use crate::chip::Family;
use crate::lower::symbolic::Field;
use crate::machine::Amd;

/// The clock of wait states: `s_nop N` gives N + 1, and every other instruction one.
pub const STATES: usize = 0;
/// The clock of vector ALU instructions.
pub const VALUS: usize = 1;

/// The first instruction of a hazard, and what makes it harmless. Rows that share a cause share the cost of it.
pub struct Cause {
    pub by: Class,
    pub operands: Operands,
    pub only: Option<fn(&Step) -> bool>,
    pub mode: Mode,
    /// What the earlier step of a hazard of three was, if this cause counts only on registers that `latches` marks.
    pub primed_by: Option<&'static str>,
    /// Instructions that end it on all registers.
    pub ended_by: Class,
    /// Instructions that end it on the registers that they use in the same way.
    pub superseded_by: Class,
    /// Instructions that move its own clock.
    pub counted_by: Class,
    /// Instructions that may wait for it, and the time on its own clock from which one of them does.
    pub waited_for: (Class, fn(&Step) -> u8),
    /// When it expires, if that is sooner than its rows say.
    pub reach: Ticks,
    /// The longest distance that a row can ask of this instruction, where rows compute theirs.
    pub lasts: Option<fn(&Step) -> u8>,
    /// It is found by a search back from the second instruction, which is rare, and costs other code nothing.
    pub is_searched: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Any,
    Wave64,
    /// `xnack+`, which gfx1250 always has.
    Xnack,
    /// gfx12's expert scheduling mode.
    Expert,
}

pub const fn cause(by: Class, operands: Operands) -> Cause {
    Cause {
        by,
        operands,
        only: None,
        mode: Mode::Any,
        primed_by: None,
        ended_by: is::nothing,
        superseded_by: is::nothing,
        counted_by: is::nothing,
        waited_for: (is::nothing, |_| NEVER),
        reach: [NEVER; 4],
        lasts: None,
        is_searched: false,
    }
}

/// A reach of this many vector instructions, or of this many on the cause's own clock.
pub const fn reach(valus: u8, own: u8) -> Ticks {
    let mut reach = [NEVER; 4];
    (reach[VALUS], reach[OWN_CLOCK]) = (valus, own);
    reach
}

pub struct Row {
    pub name: &'static str,
    pub families: RangeInclusive<Family>,
    pub after: &'static [&'static Cause],
    pub then: Class,
    pub operands: Operands,
    pub when: Option<fn(&Pair) -> bool>,
    /// A last test that may look at the code around the second instruction.
    pub confirmed_by: Option<fn(&Pair) -> bool>,
    pub needs: Needs,
    /// `None` where the sources disagree: missing padding is not reported, and present padding is kept.
    pub severity: Option<Severity>,
}

pub const fn row(
    name: &'static str,
    families: RangeInclusive<Family>,
    after: &'static [&'static Cause],
    (then, operands): (Class, Operands),
    needs: Needs,
) -> Row {
    Row {
        name,
        families,
        after,
        then,
        operands,
        when: None,
        confirmed_by: None,
        needs,
        severity: Some(Severity::Error),
    }
}

impl Row {
    pub const fn when(self, holds: fn(&Pair) -> bool) -> Self {
        Self { when: Some(holds), ..self }
    }

    pub const fn confirmed_by(self, holds: fn(&Pair) -> bool) -> Self {
        Self { confirmed_by: Some(holds), ..self }
    }

    pub const fn warning(self) -> Self {
        Self { severity: Some(Severity::Warning), ..self }
    }

    pub const fn disputed(self) -> Self {
        Self { severity: None, ..self }
    }

    pub fn is_tripped_by(&self, second: &Step) -> bool {
        second.access().map_or(self.operands.is_whole(), |access| self.operands.has(access))
            && (self.then)(second.instr.form())
    }
}

#[derive(Clone, Copy)]
pub enum Needs {
    States(u8),
    /// As many as the first instruction decides, or the two together.
    StatesAfter(fn(&Step) -> u8),
    StatesFor(fn(&Pair) -> u8),
    Valus(u8),
    ValusAfter(fn(&Step) -> u8),
    /// These fields of `s_waitcnt_depctr` at zero.
    Drained(&'static [Field]),
    /// This field at no more than the time on the cause's own clock.
    Counted(Field),
    /// This four-byte instruction.
    Instruction(&'static str),
    /// A vector instruction that does something; the fix copies the first source to itself.
    RealValu,
}

impl Needs {
    pub fn clock(self) -> usize {
        match self {
            Self::States(_) | Self::StatesAfter(_) | Self::StatesFor(_) => STATES,
            Self::Valus(_) | Self::ValusAfter(_) | Self::RealValu => VALUS,
            Self::Drained(_) | Self::Counted(_) | Self::Instruction(_) => OWN_CLOCK,
        }
    }

    /// The distance for a pair, or with none the most that it can be. `NEVER` if only a cure helps.
    pub fn distance(self, pair: Option<&Pair>) -> u8 {
        match self {
            Self::States(distance) | Self::Valus(distance) => distance,
            Self::StatesAfter(distance) | Self::ValusAfter(distance) => {
                pair.map_or(NEVER - 1, |pair| distance(&pair.first))
            }
            Self::StatesFor(distance) => pair.map_or(NEVER - 1, distance),
            _ => NEVER,
        }
    }
}

/// The two instructions of a hazard, and the time between them.
pub struct Pair<'a> {
    pub first: Step<'a>,
    pub second: Step<'a>,
    pub elapsed: Ticks,
}

impl<'a> Pair<'a> {
    pub fn new(amd: &'a Amd<'a>, armed: &Armed, at: InstrId, trip: &Probe) -> Option<Self> {
        let (first, second) = (Step::new(amd, armed.producer, armed.operand)?, Step::new(amd, at, trip.operand)?);
        (first.family() == second.family()).then_some(Self { first, second, elapsed: armed.elapsed })
    }

    /// How many instructions of the cause's `counted_by` stand between the two.
    pub fn counted(&self) -> u8 {
        self.elapsed[OWN_CLOCK]
    }
}
