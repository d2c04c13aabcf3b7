//! How changes of synchronisation are written: flags where there is a bit for them, and nops where there is not.

mod added;
mod exchange;
mod patch;
mod statement;

use gpuasm_analysis::distances::Model;
use gpuasm_analysis::{Flow, InstrId};
use gpuasm_isa::{Change, Check};
use gpuasm_syntax::Edit;

pub(crate) use exchange::exchange;
pub(crate) use patch::{Inserted, Patches};
pub(crate) use statement::encoded_waits;

use added::Added;

use crate::control::{Bits, Control, Ir3Instr};
use crate::delays::is_delayed;
use crate::opcodes::Class;
use crate::rules::Repair;
use crate::view::{View, within};
use crate::waits::FLAGS;

/// Mesa pads with `(rpt5)nop` at most.
const MAX_NOP_CYCLES: u8 = 6;
const MAX_FOLDED_NOPS: u8 = 3;

pub(crate) fn spell(view: &View, check: &Check, changes: &[Change]) -> Vec<Edit> {
    let (mut patches, mut added) = (Patches::new(view), Added::new(view, check));
    for changes in changes.chunk_by(|one, next| one.at() == next.at()) {
        let at = changes[0].at();
        added.advance_to(at);
        let (mut missing, mut foreseen) = (0, 0);
        for &change in changes {
            match change {
                Change::Wait { wait, .. } if added.covers(at, wait) => {}
                Change::Wait { wait, .. } => {
                    patches.wait(at, FLAGS[usize::from(wait.counter)]);
                    added.flag(at, wait);
                }
                Change::Pad(shortfall) => {
                    missing = missing
                        .max(shortfall.missing().saturating_sub(added.cycles_since(shortfall.armed.producer, at)));
                    foreseen = foreseen.max(view.recovery(&shortfall)[0]);
                }
                Change::Relax { counter, .. } => patches.at(at).control.bits.remove(FLAGS[usize::from(counter)]),
                Change::Trim { ticks, .. } => patches.trim(at, ticks),
                Change::Serialise { .. } => patches.serialise(at),
                Change::Own { kind, value, .. } => patches.repair(at, Repair::of(kind), value),
                Change::Signal(_) => {}
            }
        }
        let inserted = patches.cycles_before(at);
        patches.pad(at, missing.saturating_sub(inserted));
        added.cycles(at, i16::from(missing.max(inserted)) - i16::from(foreseen));
    }
    patches.into_edits()
}

pub(crate) fn title(change: &Change) -> String {
    let cycles = |count: u32| if count == 1 { "Add 1 nop".into() } else { format!("Add {count} nops") };
    match *change {
        Change::Pad(shortfall) => cycles(shortfall.missing().into()),
        Change::Own { kind, value, .. } => match Repair::of(kind) {
            Repair::PlaceEi => "Put (ei) after the last varying fetch".into(),
            Repair::MoveEq => "Move (eq) down".into(),
            Repair::AddJp => "Add (jp)".into(),
            Repair::AddUl => "Add (ul)".into(),
            Repair::Align | Repair::AddNops => cycles(value),
        },
        _ => "Add the flag".into(),
    }
}

impl Patches<'_> {
    /// The instruction before this one, if it always runs just before it.
    fn previous(&mut self, at: InstrId) -> Option<InstrId> {
        (!self.view.starts_block(at))
            .then(|| at - 1)
            .filter(|&it| !self.at(it).is_deleted && self.at(it).after.is_empty())
    }

    fn previous_nop(&mut self, at: InstrId) -> Option<InstrId> {
        self.previous(at).filter(|&it| self.view.program[it].kind() == Class::Nop && self.at(at).before.is_empty())
    }

    /// Puts a flag on the nop before an operation, adding one if there is none.
    fn flag_before(&mut self, at: InstrId, flag: Bits) {
        let at = self.view.start_of_operation(at);
        if let Some(nop) = self.previous_nop(at) {
            self.at(nop).control.bits |= flag;
        } else if let Some(nop) = self.at(at).before.last_mut().filter(|it| it.text == "nop") {
            nop.control.bits |= flag;
        } else {
            self.at(at).before.push(Inserted::nop(flag, 1));
        }
    }

    fn wait(&mut self, at: InstrId, flag: Bits) {
        match self.view.program[at].family().category() {
            _ if self.view.program[at].kind() == Class::Prefetch => {}
            5.. if flag == Bits::SS => self.flag_before(at, flag),
            _ => self.at(at).control.bits |= flag,
        }
    }

    fn cycles_before(&mut self, at: InstrId) -> u8 {
        let before = &self.at(self.view.start_of_operation(at)).before;
        before.iter().map(|inserted| inserted.control.cycles()).fold(0, u8::saturating_add)
    }

    /// Adds delay slots before an instruction, in the nops and `(nopN)` that are there if it can.
    fn pad(&mut self, consumer: InstrId, mut missing: u8) {
        if missing == 0 {
            return;
        }
        let (program, at) = (self.view.program, self.view.start_of_operation(consumer));
        let mut fill = |count: &mut u8, most: u8| {
            let added = missing.min(most.saturating_sub(*count));
            (*count, missing) = (*count + added, missing - added);
        };
        if let Some(previous) = self.previous(at) {
            let folds = self.view.model.has_nop_flag()
                && matches!(program[previous].family().category(), 2 | 3)
                && !program[consumer].has(Bits::SCALAR);
            let control = &mut self.at(previous).control;
            if program[previous].kind() == Class::Nop {
                fill(&mut control.repeat, MAX_NOP_CYCLES - 1);
            } else if folds && control.repeat == 0 {
                fill(&mut control.nops, MAX_FOLDED_NOPS);
            }
        }
        let before = &mut self.at(at).before;
        if let Some(nop) = before.last_mut().filter(|it| it.text == "nop") {
            fill(&mut nop.control.repeat, MAX_NOP_CYCLES - 1);
        }
        before.extend((missing > 0).then(|| Inserted::nop(Bits::empty(), missing)));
    }

    fn trim(&mut self, at: InstrId, ticks: u8) {
        let is_nop = self.view.program[at].kind() == Class::Nop;
        let patch = self.at(at);
        if is_nop {
            patch.is_deleted = ticks > patch.control.repeat && !patch.control.bits.intersects(Bits::WRITTEN);
            patch.control.repeat = patch.control.repeat.saturating_sub(ticks);
        } else {
            patch.control.nops = patch.control.nops.saturating_sub(ticks);
        }
    }

    /// Makes the next instruction a nop with both flags, which lasts as long as any delay.
    fn serialise(&mut self, at: InstrId) {
        let (view, instr) = (self.view, &self.view.program[at]);
        let delays = view.program.accesses(instr).iter().any(|access| is_delayed(instr, access));
        let starts = view.program.events(instr).next().is_some() || instr.kind() == Class::Barrier;
        let next = Some(at + 1).filter(|&next| next < view.shader(at).end);
        if !(delays || starts)
            || instr.flow != Flow::Next
            || next.is_some_and(|next| view.start_of_operation(next) <= at)
        {
            return;
        }
        let bits = if starts { Bits::WAITS } else { Bits::empty() };
        let cycles = if delays { view.model.slots().other } else { 1 };
        match next {
            // Directives may stand between a prefetch and the code.
            Some(next) if instr.kind() == Class::Prefetch => {
                FLAGS.into_iter().filter(|&flag| flag == Bits::SY).for_each(|flag| self.wait(next, flag))
            }
            Some(next) if view.program[next].kind() == Class::Nop => {
                let control = &mut self.at(next).control;
                (control.bits, control.repeat) = (control.bits | bits, control.repeat.max(cycles - 1));
            }
            _ if instr.kind() == Class::Prefetch => {}
            _ => self.at(at).after.push(Inserted::nop(bits, cycles)),
        }
    }

    fn repair(&mut self, at: InstrId, repair: Repair, value: u32) {
        let (view, class) = (self.view, self.view.program[at].kind());
        match repair {
            Repair::PlaceEi => {
                let Some(place) = view.place_for_ei(at) else { return };
                self.remove_ei(at);
                match place == at {
                    true => self.at(at).control.bits |= Bits::EI,
                    false => self.at(place).before.insert(0, Inserted::dummy_fetch()),
                }
            }
            Repair::MoveEq => {
                self.at(value).control.bits.remove(Bits::EQ);
                match class {
                    _ if at == value => {}
                    Class::End => {}
                    Class::Nop => self.at(at).control.bits |= Bits::EQ,
                    _ => self.flag_before(at, Bits::EQ),
                }
            }
            Repair::AddJp => {
                self.at(at).control.bits |= Bits::JP;
                if view.ignores_jp(at) && self.at(at).before.is_empty() {
                    self.at(at).before.push(Inserted::nop(Bits::empty(), 1));
                }
            }
            Repair::AddUl => self.at(at).control.bits |= Bits::UL,
            Repair::Align => self.at(at).before.extend((0..value).map(|_| Inserted::nop(Bits::empty(), 1))),
            Repair::AddNops if class == Class::Nop => {
                self.at(at).control.repeat = view.program[at].control().repeat + value as u8;
            }
            Repair::AddNops if self.at(at).before.is_empty() => {
                self.at(at).before.push(Inserted::nop(Bits::empty(), value as u8))
            }
            Repair::AddNops => {}
        }
    }

    /// Takes `(ei)` from every fetch of the shader that holds this instruction.
    pub fn remove_ei(&mut self, at: InstrId) {
        let view = self.view;
        for &release in within(&view.landmarks().releases, &view.shader(at)) {
            self.at(release).control.bits.remove(Bits::EI);
        }
    }

    /// The statement as it can stand elsewhere: without the flags that belong to its place, and without `(last)`.
    pub fn detached(&self, at: InstrId) -> Inserted {
        let old = self.view.program[at].control();
        let bare = Control { bits: old.bits - Bits::WRITTEN, nops: 0, ..old };
        let text = statement::with_flags(self.view.text(at), old, bare).replace("(last)", "");
        Inserted { text, control: Control::default() }
    }
}
