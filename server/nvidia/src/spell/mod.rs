//! Turns changes of synchronisation into new control fields, which `write` puts in the file's own notation.

mod exchange;
mod write;

use std::collections::BTreeMap;

use gpuasm_analysis::counters::{Conflict, Hold};
use gpuasm_analysis::{Flags, InstrId, Wait};
use gpuasm_isa::{Change, Check};
use gpuasm_syntax::Edit;

pub use self::exchange::exchange;
use crate::control::{Control, MAX_STALL, MAX_STALL_WITHOUT_YIELD, SCOREBOARDS, mask_of};
use crate::detail::Traits;
use crate::explain::{cycles, scoreboard_name};
use crate::model::Graph;
use crate::queue::{GROUP_COUNTER, Queue};
use crate::table::{self, Role};

/// How far back from a consumer its `DEPBAR`, or a free scoreboard, is looked for.
const LOOK_BACK: InstrId = 256;

/// What the text is to say. A stall count may pass the limit; the rest becomes `NOP`s.
struct Plan<'a> {
    graph: Graph<'a>,
    fields: BTreeMap<InstrId, Control>,
    /// The new counts of `DEPBAR`s.
    counts: BTreeMap<InstrId, u8>,
    /// The counts of `WARPGROUP.DEPBAR`s to insert before instructions.
    group_waits: BTreeMap<InstrId, u8>,
    deleted: Vec<InstrId>,
}

pub fn changes(check: &Check, changes: &[Change]) -> Vec<Edit> {
    let mut plan = Plan::new(Graph::of(check));
    changes.iter().for_each(|change| plan.add(check, change));
    write::edits(check, &plan)
}

pub fn fields(check: &Check, fields: Vec<(InstrId, Control)>) -> Vec<Edit> {
    write::edits(check, &Plan { fields: fields.into_iter().collect(), ..Plan::new(Graph::of(check)) })
}

pub fn title(check: &Check, change: &Change) -> String {
    let graph = Graph::of(check);
    match change {
        Change::Signal(conflict) => {
            let (producer, scoreboard) = (conflict.pending.producer, Plan::new(graph).free_scoreboard(check, conflict));
            let name = scoreboard_name(graph, producer, scoreboard);
            format!("Raise {name} on line {}, and wait for it", check.line_name(producer))
        }
        Change::Pad(shortfall) => match graph.padding_for(shortfall)[..] {
            [(at, more)] => format!("Stall {} more on line {}", cycles(more), check.line_name(at)),
            _ => format!("Stall up to {} more on the way here", cycles(shortfall.missing())),
        },
        _ => "Correct the yield flag".into(),
    }
}

/// The `DEPBAR` before `at` that would give it `wait` with a lower count: nothing raises the counter between them.
pub fn depbar_to_tighten(graph: Graph, at: InstrId, wait: Wait) -> Option<InstrId> {
    let program = graph.program;
    let earlier =
        std::iter::successors(Some(at), |&at| if let [only] = graph.cfg.before(at)[..] { Some(only) } else { None });
    for at in earlier.skip(1).take(LOOK_BACK as usize) {
        if program.waits(&program[at]).any(|own| own.counter == wait.counter && own.count > 0) {
            return program.waits(&program[at]).any(|own| own.count > wait.count).then_some(at);
        }
        if program.events(&program[at]).any(|event| event.counters >> wait.counter & 1 == 1) {
            break;
        }
    }
    None
}

impl<'a> Plan<'a> {
    fn new(graph: Graph<'a>) -> Self {
        let (fields, counts, group_waits, deleted) = Default::default();
        Self { graph, fields, counts, group_waits, deleted }
    }

    fn planned(&self, at: InstrId) -> Control {
        self.fields.get(&at).copied().unwrap_or_else(|| self.graph.detail(at).control)
    }

    fn field(&mut self, at: InstrId) -> &mut Control {
        self.fields.entry(at).or_insert_with(|| self.graph.detail(at).control)
    }

    fn add(&mut self, check: &Check, change: &Change) {
        match *change {
            Change::Wait { at, wait } => self.wait(at, wait),
            Change::Signal(conflict) => self.signal(check, &conflict),
            Change::Pad(shortfall) => {
                for (at, more) in self.graph.padding_for(&shortfall) {
                    let (old, field) = (self.graph.detail(at).control.stall, self.field(at));
                    field.stall = field.stall.max(old + more);
                }
            }
            Change::Relax { at, counter, count: None } if counter < SCOREBOARDS => {
                self.field(at).waits &= !(1 << counter)
            }
            Change::Relax { .. } => {}
            Change::Trim { at, ticks } if ticks >= self.planned(at).stall => self.deleted.push(at),
            Change::Trim { at, ticks } => self.field(at).stall -= ticks,
            Change::Serialise { at } => self.serialise(at),
            // Writing a field sets the flag that its stall needs.
            Change::Own { at, .. } => {
                let (reuses, field) = (self.graph.detail(at).is(Traits::REUSE), self.field(at));
                field.yields &= !reuses || !(1..=MAX_STALL_WITHOUT_YIELD).contains(&field.stall);
            }
        }
    }

    fn wait(&mut self, at: InstrId, wait: Wait) {
        let least = |counts: &mut BTreeMap<InstrId, u8>, at| {
            counts.entry(at).and_modify(|count| *count = wait.count.min(*count)).or_insert(wait.count);
        };
        match depbar_to_tighten(self.graph, at, wait) {
            Some(depbar) if !self.graph.program[depbar].origin.is_expanded() => least(&mut self.counts, depbar),
            _ if wait.counter == GROUP_COUNTER => least(&mut self.group_waits, at),
            _ => self.field(at).waits |= 1 << wait.counter,
        }
    }

    fn signal(&mut self, check: &Check, conflict: &Conflict) {
        let producer = conflict.pending.producer;
        // Only closing its group would make it signal, and that would change what every later count means.
        if Queue::of(&self.graph.program[producer]) == Some(Queue::Warpgroup) {
            return;
        }
        let (free, field) = (self.free_scoreboard(check, conflict), self.field(producer));
        let scoreboard = match (conflict.pending.hold, field.write_barrier) {
            (Hold::Source, None) => *field.read_barrier.get_or_insert(free),
            _ => *field.write_barrier.get_or_insert(free),
        };
        self.field(conflict.at).waits |= 1 << scoreboard;
    }

    /// One that the consumer waits on anyway, or else one that nothing counts on, or else the one raised longest ago.
    fn free_scoreboard(&self, check: &Check, conflict: &Conflict) -> u8 {
        let (producer, consumer) = (conflict.pending.producer, conflict.at);
        let between = producer + 1..consumer.min(producer + LOOK_BACK);
        let disturbed = between.fold(0, |mask, at| mask | self.planned(at).waits | self.planned(at).signals());
        let in_flight = check.in_flight_before(producer);
        let cost = |scoreboard: u8| {
            let counted = in_flight.iter().filter(|pending| pending.cover.weakest(scoreboard).is_some());
            let has = |mask: u8| mask >> scoreboard & 1 == 1;
            (!has(self.planned(consumer).waits), has(disturbed), counted.map(|pending| pending.producer).max())
        };
        (0..SCOREBOARDS).min_by_key(|&scoreboard| cost(scoreboard)).unwrap_or(0)
    }

    fn serialise(&mut self, at: InstrId) {
        let (program, detail) = (self.graph.program, self.graph.detail(at));
        let instr = &program[at];
        if instr.flags.contains(Flags::SYNC_ONLY) && !detail.is(Traits::BARE) {
            return;
        }
        let holds = |write| program.accesses(instr).iter().any(|it| it.held_by != 0 && it.write == write);
        let (queue, field) = (Queue::of(instr), self.field(at));
        if !detail.drains(instr) {
            field.stall = MAX_STALL;
        }
        if queue != Some(Queue::Warpgroup) {
            if holds(true) || queue == Some(Queue::CopyGroup) {
                field.write_barrier.get_or_insert(0);
            } else if holds(false) && field.write_barrier.is_none() {
                field.read_barrier.get_or_insert(0);
            }
        }
        let signals = mask_of(field.read_barrier) | mask_of(field.write_barrier);
        let closes_group = program.events(instr).any(|event| event.counters >> GROUP_COUNTER & 1 == 1);
        for next in if signals != 0 || closes_group { self.graph.cfg.after(at) } else { Default::default() } {
            let next = (next..program.len()).find(|&at| table::of(&program[at]).role != Role::Nop).unwrap_or(next);
            self.field(next).waits |= signals;
            let all = Wait { counter: GROUP_COUNTER, count: 0 };
            if closes_group && program.waits(&program[next]).all(|wait| wait != all) {
                self.group_waits.insert(next, 0);
            }
        }
    }
}
