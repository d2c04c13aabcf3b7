//! The counter engine's model. The queues and their orders are in `queue`.

use gpuasm_analysis::counters::{Counters, Engine, Hold, InFlight, Model, Pending};
use gpuasm_analysis::dataflow::Analysis;
use gpuasm_analysis::{Access, Chip, InstrId};

use super::Graph;
use super::paths::{Carried, Walker};
use crate::chip;
use crate::detail::Traits;
use crate::queue::{self, Queue};

impl Model for Graph<'_> {
    fn counters(&self, chip: Chip) -> &Counters {
        queue::counters(chip::sm(chip))
    }

    fn excuses(&self, at: InstrId, access: &Access, pending: &Pending, _: &InFlight) -> bool {
        let queue = Queue::of_index(pending.queue);
        if pending.hold == Hold::Result && queue.forwards() && Queue::of(&self.program[at]) == Some(queue) {
            return true;
        }
        match (self.detail(pending.producer).is(Traits::BARE), self.detail(at).is(Traits::BARE)) {
            (_, true) => return false,
            (true, false) => return true,
            (false, false) => {}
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

impl Carried for Pending {
    fn is_safer_than(&self, other: &Self) -> bool {
        Pending::is_safer_than(self, other)
    }
}

impl Walker<Pending> for (Graph<'_>, Engine<'_>) {
    fn arrive(&mut self, at: InstrId, pending: &Pending) -> bool {
        !self.0.program.waits(&self.0.program[at]).any(|wait| pending.cover.by(wait))
    }

    fn leave(&mut self, at: InstrId, pending: &mut Pending) -> bool {
        self.1.carry(at, pending)
    }
}
