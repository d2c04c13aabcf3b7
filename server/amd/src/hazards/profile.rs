//! The table as the distance engine asks for it.

use gpuasm_analysis::distances::{Armed, Model, NEVER, Probe, Profile, Requirement, Shortfall};
use gpuasm_analysis::each_bit;
use gpuasm_analysis::{InstrId, Regs};

use super::index::{Index, Kinds, Part};
use super::latches::{self, EXPERT_MODE};
use super::operands::key;
use super::row::{Pair, STATES, VALUS};
use super::step::{NO_OPERAND, Step};
use super::{padding, row_of, search};
use crate::chip::{Family, Modes};
use crate::machine::Amd;
use crate::table::Op;

const ALL_REGISTERS: Regs = Regs::new(0, Regs::LIMIT);
/// What a cause that is about no operand is armed on.
const NO_REGISTER: Regs = Regs::new(Regs::LIMIT - 1, 1);

impl Model for Amd<'_> {
    fn profile(&self, at: InstrId, armed: u64, profile: &mut Profile) {
        let Some(step) = Step::new(self, at, NO_OPERAND) else {
            // It may be a half-typed nop or wait, and has a finding of its own.
            profile.cures = u64::MAX;
            return;
        };
        let (chip, index) = (step.instr.chip(), Index::of(step.family()));
        let unless = |holds: bool, kinds: Kinds| if holds { 0 } else { kinds };
        let off = index.searched
            | unless(chip.is_wave64(), index.wave64)
            | unless(chip.modes.contains(Modes::XNACK) || index.family == Family::Gfx1250, index.xnack)
            | unless(profile.latches & EXPERT_MODE != 0, index.expert);
        fill(&step, index, armed as Kinds & !index.searched, !off, profile);
    }

    fn requirement(&self, armed: &Armed, at: InstrId, trip: &Probe) -> Option<Requirement> {
        let pair = Pair::new(self, armed, at, trip)?;
        let second = pair.second;
        let rows = Index::of(second.family()).kinds[usize::from(armed.kind)].rows.iter();
        let tripped = rows.filter(|(_, row)| row.is_tripped_by(&second) && row.when.is_none_or(|holds| holds(&pair)));
        let asked = tripped.map(|&(number, row)| {
            let (clock, distance) = (row.needs.clock(), row.needs.distance(Some(&pair)));
            let is_reported = row.severity.is_some() && armed.elapsed[clock] < distance;
            (is_reported, Requirement { clock: clock as u8, distance, row: number })
        });
        asked.max_by_key(|&(is_reported, requirement)| (is_reported, requirement.distance)).map(|(_, it)| it)
    }

    fn look_back(&self, at: InstrId, shortfalls: &mut Vec<Shortfall>) {
        if let Some(step) = Step::new(self, at, NO_OPERAND) {
            search::look_back(&step, shortfalls);
        }
    }

    fn is_advisory(&self, requirement: Requirement) -> bool {
        row_of(requirement).severity.is_none()
    }

    fn excuses(&self, shortfall: &Shortfall) -> bool {
        let pair = || Pair::new(self, &shortfall.armed, shortfall.at, &shortfall.trip);
        row_of(shortfall.requirement).confirmed_by.is_some_and(|holds| pair().is_some_and(|pair| !holds(&pair)))
    }
}

/// Fills in what `step` does to the kinds that are `armed`, and what it arms of those that are `enabled`.
#[inline]
pub fn fill(step: &Step, index: &Index, armed: Kinds, enabled: Kinds, profile: &mut Profile) {
    let part = index.part(step.form());
    (profile.ticks[STATES], profile.ticks[VALUS]) = (1, part.is_valu.into());
    profile.counts = part.counts.into();
    profile.looks_back = (part.trips | part.trips_whole) & index.searched != 0;
    if part.is_special {
        fill_special(step, profile);
    }
    if (part.ends | part.waits) & armed != 0 {
        fill_cures(step, index, part, armed, profile);
    }
    if part.trips_whole & armed != 0 {
        let kinds = (part.trips_whole & armed).into();
        profile.trips.push(Probe { kinds, regs: ALL_REGISTERS, operand: NO_OPERAND });
    }
    let (arms, trips, supersedes) = (part.arms & enabled, part.trips & armed, part.supersedes & armed);
    let primed = match index.primed & enabled {
        0 => 0,
        _ => latches::note_registers(step, index.family, part.is_valu, &mut profile.latches),
    };
    for kind in each_bit(arms & index.whole) {
        arm(step, index, kind, NO_REGISTER, profile);
    }
    if arms & !index.whole | trips | supersedes == 0 {
        return;
    }
    for (operand, access) in (0..NO_OPERAND).zip(step.accesses()) {
        let links = index.links[key(access)];
        let probe = |kinds: Kinds| Probe { kinds: kinds.into(), regs: access.regs, operand };
        if links.trips & trips != 0 {
            profile.trips.push(probe(links.trips & trips));
        }
        if links.arms & supersedes != 0 {
            profile.disarms.push(probe(links.arms & supersedes));
        }
        let mut arms = links.arms & arms;
        if arms & index.primed != 0 && primed & latches::bits(access.regs) == 0 {
            arms &= !index.primed;
        }
        for kind in each_bit(arms) {
            arm(&Step { operand, ..*step }, index, kind, access.regs, profile);
        }
    }
}

#[inline]
fn arm(step: &Step, index: &Index, kind: usize, regs: Regs, profile: &mut Profile) {
    let (cause, mut reach) = (index.kinds[kind].cause, index.kinds[kind].reach);
    if cause.only.is_some_and(|holds| !holds(step)) {
        return;
    }
    if let Some(lasts) = cause.lasts.map(|lasts| lasts(step)) {
        reach = reach.map(|ticks| if ticks == NEVER { NEVER } else { ticks.min(lasts) });
    }
    let (producer, operand) = (step.at, step.operand);
    profile.arms.push(Armed { producer, regs, elapsed: [0; 4], reach, kind: kind as u8, operand });
}

fn fill_cures(step: &Step, index: &Index, part: &Part, armed: Kinds, profile: &mut Profile) {
    // An instruction that ends a hazard is not itself safe from it.
    let ends_after = part.ends & armed & (part.trips | part.trips_whole);
    if ends_after != 0 {
        profile.disarms.push(Probe { kinds: ends_after.into(), regs: ALL_REGISTERS, operand: NO_OPERAND });
    }
    profile.cures |= u64::from(part.ends & !ends_after);
    for kind in each_bit(part.waits & armed) {
        match (index.kinds[kind].cause.waited_for.1)(step) {
            NEVER => {}
            0 => profile.cures |= 1 << kind,
            count => profile.retires.push((kind as u8, count)),
        }
    }
}

fn fill_special(step: &Step, profile: &mut Profile) {
    match step.op() {
        Op::S_NOP => {
            profile.ticks[STATES] = padding::states(step);
            profile.spare = padding::spare(step);
        }
        // The callee is not seen, and compilers leave nothing armed when they return.
        Op::S_SWAPPC_B64 => profile.cures = u64::MAX,
        // LLVM uses a run of these to make gfx12 forget which registers were read.
        Op::DS_NOP if step.family() >= Family::Gfx1200 => profile.latches &= EXPERT_MODE,
        Op::DS_NOP => {}
        _ if step.family() >= Family::Gfx1200 => latches::note_mode(step, &mut profile.latches),
        _ => {}
    }
}
