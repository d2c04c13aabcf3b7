//! `(ss)` and `(sy)`, as the counter engine sees them. The rules are those of Mesa's `ir3_legalize.c`.

use std::sync::LazyLock;

use gpuasm_analysis::counters::{self, Conflict, Counter, Counters, Hazard, Hold, InFlight, Pending};
use gpuasm_analysis::paths::{Direction, Outcome, Search, Step};
use gpuasm_analysis::{Access, BlockId, Chip, InstrId, Severity, Wait};
use gpuasm_isa::Finding;

use strum::VariantArray;

use crate::control::{Bits, Control, Ir3Instr, Role, Stage};
use crate::opcodes::Class;
use crate::read::Declared;
use crate::registers::{CONSTANTS, OUTPUTS, VARYINGS};
use crate::view::{View, within};

pub(crate) const SS: u8 = 0;
pub(crate) const SY: u8 = 1;
pub(crate) const NAMES: [&str; 2] = ["ss", "sy"];
pub(crate) const FLAGS: [Bits; 2] = [Bits::SS, Bits::SY];

const MAX_STEPS_TO_PRODUCER: usize = 50_000;

/// The kinds of operation. None finishes in an order that code may rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(crate) enum Queue {
    Special,
    ScalarFull,
    ScalarHalf,
    SharedWrite,
    AddressWrite,
    Texture,
    Prefetch,
    Load,
    Store,
    Atomic,
    Query,
    LocalLoad,
    LocalStore,
    LocalAtomic,
    ConstantStore,
    ConstantLoad,
    /// A wait that only caution asks for: `(ss)` on a load into shared registers, `(sy)` on `ldg.k`.
    Unproven,
}

impl Queue {
    pub fn of(pending: &Pending) -> Self {
        Self::VARIANTS[usize::from(pending.queue)]
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Special => "special function",
            Self::ScalarFull | Self::ScalarHalf => "scalar instruction",
            Self::SharedWrite => "shared write",
            Self::AddressWrite => "address write",
            Self::Texture => "texture instruction",
            Self::Prefetch => "texture prefetch",
            Self::Load | Self::Unproven => "load",
            Self::Store => "store",
            Self::Atomic => "atomic",
            Self::Query => "query",
            Self::LocalLoad => "local load",
            Self::LocalStore => "local store",
            Self::LocalAtomic => "local atomic",
            Self::ConstantStore => "constant store",
            Self::ConstantLoad => "constant load",
        }
    }
}

static COUNTERS: LazyLock<Counters> = LazyLock::new(|| {
    let queue = |queue: &Queue| counters::Queue {
        noun: queue.noun(),
        follows: 0,
        overwrites_results: 0,
        overwrites_sources: 0,
        remembered: 1,
    };
    Counters {
        counters: NAMES.map(|name| Counter { name, capacity: None, counted: false }).to_vec(),
        queues: Queue::VARIANTS.iter().map(queue).collect(),
    }
});

pub(crate) fn waits_of(control: Control) -> impl Iterator<Item = Wait> {
    let has = move |counter: &u8| control.bits.intersects(FLAGS[usize::from(*counter)] | Bits::FULL_SYNC);
    [SS, SY].into_iter().filter(has).map(|counter| Wait { counter, count: 0 })
}

impl counters::Model for View<'_> {
    fn counters(&self, _: Chip) -> &Counters {
        &COUNTERS
    }

    fn excuses(&self, at: InstrId, access: &Access, pending: &Pending, _: &InFlight) -> bool {
        self.is_harmless(at, access, pending) || self.is_covered_behind_election(at, pending)
    }

    fn is_certain(&self, conflict: &Conflict) -> bool {
        self.doubt(conflict).is_none()
    }
}

impl View<'_> {
    /// Whether the hardware needs no flag between these two, on any path.
    pub fn is_harmless(&self, at: InstrId, access: &Access, pending: &Pending) -> bool {
        let instr = &self.program[at];
        match Queue::of(pending) {
            _ if access.regs == OUTPUTS => !self.is_output(at, pending),
            _ if access.write && access.regs.overlaps(CONSTANTS) => true,
            _ if instr.has(Bits::CONTINUES) => (self.start_of_operation(at)..at).contains(&pending.producer),
            queue @ (Queue::ScalarFull | Queue::ScalarHalf) if instr.has(Bits::SCALAR) => {
                pending.hold == Hold::Source || Role::of(access).contains(Role::HALF) == (queue == Queue::ScalarHalf)
            }
            _ => false,
        }
    }

    fn is_output(&self, end: InstrId, pending: &Pending) -> bool {
        // A result that nothing on the way to `end` could have used must be there for an output.
        let has_no_other_use = self.cfg.block_of(pending.producer) == self.cfg.block_of(end)
            && !matches!(Queue::of(pending), Queue::Atomic | Queue::LocalAtomic);
        let counts = |kind| kind == Declared::Output || (kind == Declared::PossibleOutput && has_no_other_use);
        self.declarations(end).any(|(kind, regs)| counts(kind) && regs.overlaps(pending.regs))
    }

    /// Some fiber always falls through a `getone`, so the wave passes the flags behind it before it reaches the target.
    fn is_covered_behind_election(&self, at: InstrId, pending: &Pending) -> bool {
        let (from, home) = (self.cfg.block_of(at), self.cfg.block_of(pending.producer));
        if from == home && pending.producer < at || self.landmarks().elections.is_empty() {
            return false;
        }
        let is_taken = |block: BlockId, before: BlockId, (): &mut ()| {
            self.program[self.last_of(before)].kind() != Class::Elect
                || before + 2 != block
                || self.cfg[before + 1].successors[..] != [block]
        };
        let visit = |at, (): &mut ()| match at == pending.producer {
            true => Step::Found,
            false if pending.is_retired_by(self.program, at) => Step::Stop,
            false => Step::Go,
        };
        Search::new(self.cfg, Direction::Backward, MAX_STEPS_TO_PRODUCER).run_across(at, (), is_taken, visit)
            == Outcome::NotFound
    }

    /// Why a conflict that Mesa would wait for may be none.
    pub fn doubt(&self, conflict: &Conflict) -> Option<&'static str> {
        let (producer, consumer) = (&self.program[conflict.pending.producer], &self.program[conflict.at]);
        let is_guessed = |access: &Access| Role::of(access).contains(Role::GUESSED);
        let is_held =
            |it: &&Access| it.regs == conflict.pending.regs && it.write == (conflict.pending.hold == Hold::Result);
        let unit = crate::timing::unit(producer);
        if is_guessed(&conflict.access) || self.program.accesses(producer).iter().filter(is_held).all(is_guessed) {
            Some("the text does not show that they are the same")
        } else if Queue::of(&conflict.pending) == Queue::Unproven {
            Some("this flag is not known to be needed")
        } else if unit == crate::timing::unit(consumer)
            && !consumer.kind().is_alu()
            && (conflict.hazard() != Hazard::ReadAfterWrite || consumer.kind() == Class::Special)
        {
            Some("both run on one unit, which may keep them in order")
        } else {
            None
        }
    }

    pub fn amend_missing_wait(&self, conflicts: &[Conflict], finding: &mut Finding) {
        if conflicts[0].access.regs == VARYINGS {
            finding.message = finding.message.replacen("overwritten", "freed", 1);
        }
        if let Some(doubt) = conflicts.iter().map(|it| self.doubt(it)).reduce(|first, next| next.and(first)).flatten() {
            finding.severity = Severity::Info;
            finding.message = format!("{} by Mesa's rules, but {doubt}", finding.message);
        }
    }

    fn follows_barrier(&self, at: InstrId) -> bool {
        let starts_stage = |at: InstrId| {
            self.program[at].control().stage == Stage::GeometryOrTessControl && self.shader(at).start == at
        };
        starts_stage(at)
            || self.search(at, Direction::Backward, |before| match self.program[before].kind() {
                Class::Barrier => Step::Found,
                Class::Nop if starts_stage(before) => Step::Found,
                Class::Nop | Class::PredicateEnd | Class::Alias => Step::Go,
                _ => Step::Stop,
            })
    }

    /// Whether a flag is there for a reason that the registers do not show.
    pub fn is_flag_pinned(&self, at: InstrId, wait: Wait) -> bool {
        let instr = &self.program[at];
        let is_boundary = |at: InstrId| {
            matches!(self.program[at].kind(), Class::Barrier | Class::PreambleEnd | Class::Chain | Class::TextureCache)
        };
        let leads_to_boundary = |next| match self.program[next].kind() {
            Class::Nop => Step::Go,
            _ if is_boundary(next) => Step::Found,
            _ => Step::Stop,
        };
        // Mesa follows `resinfo` with `(ss)nop`, and parts a doubled `stsc` with one.
        let follows_quirk =
            || at > 0 && matches!(self.program[at - 1].kind(), Class::Query) || self.is_between_stsc(at);
        instr.has(Bits::FULL_SYNC | Bits::CARRIED | Bits::CONTINUES)
            || instr.kind() == Class::Opaque
            || is_boundary(at)
            || self.follows_barrier(at)
            || (instr.kind() == Class::Nop
                && (self.search(at, Direction::Forward, leads_to_boundary) || (wait.counter == SS && follows_quirk())))
            || (wait.counter == SS && (instr.has(Bits::EI) && self.is_dummy_fetch(at) || self.may_guard_other_arm(at)))
            || (instr.control().stage == Stage::Unknown && self.may_wait_for_launch(at, wait))
    }

    /// Without its heading, a listing shows neither its stage nor its texture prefetches.
    fn may_wait_for_launch(&self, at: InstrId, wait: Wait) -> bool {
        let shader = self.shader(at);
        let may_prefetch =
            wait.counter == SY && self.model.generation >= 6 && !within(&self.landmarks().inputs, &shader).is_empty();
        let leads_from_entry = |before: InstrId| match &self.program[before] {
            instr if may_prefetch && instr.has(Bits::SY) || !may_prefetch && instr.kind() != Class::Nop => Step::Stop,
            _ if before == shader.start => Step::Found,
            _ => Step::Go,
        };
        at == shader.start || self.search(at, Direction::Backward, leads_from_entry)
    }

    fn is_between_stsc(&self, at: InstrId) -> bool {
        let is_stsc =
            |at: InstrId| self.program.instrs.get(at as usize).is_some_and(|it| it.family().names == ["stsc"]);
        is_stsc(at.wrapping_sub(1)) && is_stsc(at + 1)
    }
}
