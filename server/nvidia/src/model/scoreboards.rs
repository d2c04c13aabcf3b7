//! The counter engine's model. The queues and their orders are in `queue`.

use gpuasm_analysis::counters::{Counters, Engine, Hazard, Hold, InFlight, Model, Pending};
use gpuasm_analysis::dataflow::Analysis;
use gpuasm_analysis::{Access, Chip, InstrId};

use super::Graph;
use super::paths::Walker;
use crate::chip;
use crate::control::Notation;
use crate::detail::Traits;
use crate::latency::Latencies;
use crate::queue::{self, Queue};
use crate::registers::File;

/// How far maxas is expected to move an instruction.
const SCHEDULE_WINDOW: usize = 64;

impl Model for Graph<'_> {
    fn counters(&self, chip: Chip) -> &Counters {
        queue::counters(chip::sm(chip))
    }

    fn excuses(&self, at: InstrId, access: &Access, pending: &Pending, _: &InFlight) -> bool {
        if pending.hold == Hold::Result && self.is_forwarded(at, access, pending) {
            return true;
        }
        match (self.detail(pending.producer).is(Traits::BARE), self.detail(at).is(Traits::BARE)) {
            (_, true) => return false,
            (true, false) => return true,
            (false, false) => {}
        }
        if self.may_be_rescheduled(at, pending) {
            return true;
        }
        let engine = || Engine::new(self.program, self, self.program[at].chip);
        let start = || {
            let mut started = InFlight::default();
            engine().transfer(pending.producer..pending.producer + 1, &mut started, &mut Vec::new());
            started.iter().find(|new| new.queue == pending.queue).copied().unwrap_or(*pending)
        };
        !self.can_reach(pending.producer, (at, Some(access)), start, &mut (*self, engine()))
    }
}

impl Graph<'_> {
    /// Matrix and fp16 units hand a result to their own next instruction, wherever the two have a fixed latency.
    fn is_forwarded(&self, at: InstrId, access: &Access, pending: &Pending) -> bool {
        let (queue, consumer) = (Queue::of_index(pending.queue), &self.program[at]);
        let is_timed = |result: &Access| {
            let latencies = Latencies::of(chip::sm(consumer.chip));
            result.write && latencies.between(Hazard::ReadAfterWrite, File::General, result.role, access.role) > 0
        };
        Queue::of(consumer) == Some(queue)
            && match queue {
                Queue::Warpgroup => true,
                Queue::Half | Queue::Matrix => {
                    self.program.accesses(&self.program[pending.producer]).iter().any(is_timed)
                }
                _ => false,
            }
    }

    /// maxas reorders a schedule block, so a wait further down it may end up before `at`.
    fn may_be_rescheduled(&self, at: InstrId, pending: &Pending) -> bool {
        let is_movable =
            |at: &InstrId| self.detail(*at).is(Traits::SCHEDULED) && self.detail(*at).notation == Notation::Maxas;
        let mut rest = (at..self.program.len()).take(SCHEDULE_WINDOW).take_while(is_movable);
        rest.any(|later| pending.is_retired_by(self.program, later))
    }
}

impl Walker<Pending> for (Graph<'_>, Engine<'_>) {
    fn arrive(&mut self, at: InstrId, pending: &Pending) -> bool {
        !pending.is_retired_by(self.0.program, at)
    }

    fn leave(&mut self, at: InstrId, pending: &mut Pending) -> bool {
        self.1.carry(at, pending)
    }
}
