//! The effect of one instruction on what is in flight.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Conflict, Counters, Cover, Hold, InFlight, Model, Note, Pending};
use crate::dataflow::Analysis;
use crate::{Access, Chip, Event, Flags, Instr, InstrId, Program, RegSet, Wait};

#[derive(Clone)]
pub struct Engine<'a> {
    pub(super) program: &'a Program,
    model: &'a dyn Model,
    chip: Chip,
    counters: &'a Counters,
    capacities: Cover,
    /// Supersets of the registers in flight as results, and as results or sources. Most accesses miss them;
    /// a hit that finds nothing in the state clears its bits.
    written: RegSet,
    held: RegSet,
}

impl<'a> Engine<'a> {
    pub fn new(program: &'a Program, model: &'a dyn Model, chip: Chip) -> Self {
        let counters = model.counters(chip);
        let capacities = Cover::capacities(counters);
        Self { program, model, chip, counters, capacities, written: RegSet::default(), held: RegSet::default() }
    }

    /// Nearly every instruction is for the file's own chip.
    #[inline]
    fn counters_of(&self, instr: &Instr) -> (&'a Counters, Cover) {
        if instr.chip == self.chip {
            return (self.counters, self.capacities);
        }
        let counters = self.model.counters(instr.chip);
        (counters, Cover::capacities(counters))
    }

    #[inline]
    fn watch(&mut self, pending: &Pending) {
        self.held.insert(pending.regs);
        if pending.hold == Hold::Result {
            self.written.insert(pending.regs);
        }
    }

    /// Whether `access` must wait for `pending`, unless the vendor excuses it.
    #[inline]
    fn clashes(&self, instr: &Instr, access: &Access, pending: &Pending) -> bool {
        if !access.regs.overlaps(pending.regs) {
            return false;
        }
        if !access.write {
            return pending.hold == Hold::Result;
        }
        let holders = self.program.events(instr).enumerate().filter(|(index, _)| access.held_by >> index & 1 == 1);
        let overwritable =
            holders.map(|(_, event)| &self.counters_of(instr).0.queues[usize::from(event.queue)]).map(|queue| {
                if pending.hold == Hold::Result { queue.overwrites_results } else { queue.overwrites_sources }
            });
        overwritable.fold(0, |all, queues| all | queues) >> pending.queue & 1 == 0
    }

    /// Notes the conflicts of one access. Returns whether the vendor was left unasked.
    fn examine(&mut self, at: InstrId, access: &Access, state: &InFlight, conflicts: &mut Vec<Conflict>) -> bool {
        let (mut overlapped, mut unasked) = (false, true);
        for pending in state.iter().filter(|pending| pending.regs.overlaps(access.regs)) {
            overlapped |= access.write || pending.hold == Hold::Result;
            if self.clashes(&self.program[at], access, pending) {
                unasked = false;
                if !self.model.excuses(at, access, pending, state) {
                    conflicts.push(Conflict { at, access: *access, pending: *pending, wait: None });
                }
            }
        }
        if !overlapped {
            self.written.remove(access.regs);
            if access.write {
                self.held.remove(access.regs);
            }
        }
        unasked
    }

    /// Picks a wait for each conflict, sharing counters where there is a choice, and carries on as if it were there.
    #[cold]
    fn recover(&self, conflicts: &mut Vec<Conflict>, state: &mut InFlight, notes: &mut Vec<Note>) {
        conflicts.sort_by_key(|conflict| conflict.pending.cover.options().count());
        let mut chosen = 0u16;
        for mut conflict in conflicts.drain(..) {
            let Pending { cover, preferred, .. } = conflict.pending;
            let shared = cover.options().find(|wait| chosen >> wait.counter & 1 == 1);
            conflict.wait = shared.or(cover.weakest(preferred)).or(cover.options().next());
            notes.push(Note::Conflict(conflict));
            if !self.model.is_certain(&conflict) {
                continue;
            }
            if let Some(wait) = conflict.wait {
                chosen |= 1 << wait.counter;
                let counted =
                    self.counters_of(&self.program[conflict.at]).0.counters[usize::from(wait.counter)].counted;
                state.retire(if counted { wait } else { Wait { count: 0, ..wait } });
            } else {
                state.0.retain(|pending| {
                    pending.producer != conflict.pending.producer || pending.hold != conflict.pending.hold
                });
            }
        }
    }

    /// What the operations that `instr` starts do to an older one. The result is false if that must have finished.
    #[inline]
    fn ageing(&self, instr: &Instr) -> impl Fn(&mut Pending) -> bool + use<'a> {
        let (Counters { queues, .. }, capacities) = self.counters_of(instr);
        let is_unknown = instr.flags.contains(Flags::UNKNOWN);
        let (mut events, mut followed) = (SmallVec::<[(u64, Cover); 4]>::new(), 0);
        for event in self.program.events(instr) {
            let follows = queues[usize::from(event.queue)].follows;
            if follows != 0 {
                events.push((follows, Cover::ones(event.counters)));
                followed |= follows;
            }
        }
        move |pending| {
            if is_unknown && queues[usize::from(pending.queue)].follows >> pending.queue & 1 == 1 {
                pending.cover.age_in_doubt(capacities);
            }
            followed >> pending.queue & 1 == 0 || {
                // Two events of one instruction that follow it on the same counter count once.
                let following = events.iter().filter(|(follows, _)| follows >> pending.queue & 1 == 1);
                let younger = following.fold(Cover::default(), |all, (_, ones)| all.max(*ones));
                pending.cover.age(younger, capacities)
            }
        }
    }

    fn start(&mut self, at: InstrId, instr: &Instr, state: &mut InFlight) {
        let program = self.program;
        for (index, event) in program.events(instr).enumerate().take(8) {
            let mut holds_registers = false;
            for access in program.accesses(instr).iter().filter(|access| access.held_by >> index & 1 == 1) {
                let new = Pending::new(at, event, Some(access));
                // A guarded instruction may be excused where the one that it would replace is not.
                let may_replace = |old: &Pending| {
                    old.producer == at || !instr.flags.contains(Flags::GUARDED) || old.cover.is_ancient()
                };
                if self.held.overlaps(new.regs) {
                    state.0.retain(|old| !(new.outlasts(old) && may_replace(old)));
                }
                self.watch(&new);
                state.0.push(new);
                holds_registers = true;
            }
            if !holds_registers {
                let mut new = Pending::new(at, event, None);
                let remembered = self.counters_of(instr).0.queues[usize::from(event.queue)].remembered.max(1);
                new.witnesses = new.witnesses.max(remembered);
                let older = state.iter().filter(|old| new.outlasts(old)).count();
                let mut surplus = (older + 1).saturating_sub(remembered.into());
                state.0.retain(|old| {
                    let forget = new.outlasts(old) && (surplus > 0 || old.producer == at);
                    surplus = surplus.saturating_sub(forget.into());
                    !forget
                });
                state.0.push(new);
            }
        }
    }

    /// Whether `at` touches the registers of this operation too early.
    #[inline]
    pub fn needs(&self, at: InstrId, pending: &Pending) -> bool {
        let instr = &self.program[at];
        self.program.accesses(instr).iter().any(|access| self.clashes(instr, access, pending))
    }

    /// Carries one operation over all of an instruction but its waits. Returns whether it is still in flight.
    #[inline]
    pub fn carry(&self, at: InstrId, pending: &mut Pending) -> bool {
        let instr = &self.program[at];
        let follows =
            |event: Event| self.counters_of(instr).0.queues[usize::from(event.queue)].follows >> pending.queue & 1 == 1;
        let is_followed = instr.flags.contains(Flags::UNKNOWN) || self.program.events(instr).any(follows);
        !instr.flags.contains(Flags::DRAINS) && (!is_followed || self.ageing(instr)(pending))
    }
}

impl Analysis for Engine<'_> {
    type State = InFlight;
    type Note = Note;

    fn transfer(&mut self, instrs: Range<InstrId>, state: &mut InFlight, notes: &mut Vec<Note>) -> bool {
        let program = self.program;
        let (mut reusable, mut conflicts) = (true, Vec::new());
        state.iter().for_each(|pending| self.watch(pending));
        for at in instrs {
            let instr = &program[at];
            let synchronises = instr.syncs > 0 || instr.flags.intersects(Flags::UNKNOWN | Flags::DRAINS);
            if synchronises {
                for wait in program.waits(instr) {
                    if !state.retire(wait) {
                        notes.push(Note::Idle(at, wait));
                    }
                }
            }
            if !state.is_empty() {
                for access in program.accesses(instr) {
                    if (if access.write { &self.held } else { &self.written }).overlaps(access.regs) {
                        reusable &= self.examine(at, access, state, &mut conflicts);
                    }
                }
                if !conflicts.is_empty() {
                    self.recover(&mut conflicts, state, notes);
                }
            }
            if synchronises {
                if instr.flags.contains(Flags::DRAINS) {
                    state.0.clear();
                }
                if instr.flags.contains(Flags::UNKNOWN) || program.events(instr).next().is_some() {
                    state.0.retain_mut(self.ageing(instr));
                    self.start(at, instr, state);
                }
            }
        }
        reusable
    }
}
