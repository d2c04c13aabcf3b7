//! One pass over a stretch of nodes that takes each loop once.

use std::ops::Range;

use super::clock::{Clock, Log};
use super::{Model, Stall, Tally, Trips};
use crate::InstrId;
use crate::loops::{LoopId, Nest, NodeId};

/// A loop that the walk is inside.
struct Open {
    id: LoopId,
    start: Tally,
    /// The state on the way back to the header.
    end: Option<Clock>,
    /// Where edges from inside lead that leave this loop but not the one around it.
    exits: Vec<NodeId>,
}

pub(super) struct Walk<'a> {
    model: &'a dyn Model,
    nest: &'a Nest,
    nodes: Range<NodeId>,
    entries: Vec<Option<Box<Clock>>>,
    /// Outermost first.
    open: Vec<Open>,
    pub lead_ins: &'a [(NodeId, Range<InstrId>)],
    pub log: Log,
    pub first_trips: Vec<(LoopId, Tally)>,
    /// The state at the end of the slowest path.
    pub slowest: Clock,
    /// The node before each on the slowest path to it.
    pub came_from: Vec<Option<NodeId>>,
}

impl<'a> Walk<'a> {
    pub fn new(model: &'a dyn Model, nest: &'a Nest, nodes: Range<NodeId>) -> Self {
        Self {
            model,
            nest,
            entries: vec![None; nodes.len()],
            came_from: vec![None; nodes.len()],
            nodes,
            open: Vec::new(),
            lead_ins: &[],
            log: Log { trips: Trips::First, stalls: Vec::new(), schedule: None },
            first_trips: Vec::new(),
            slowest: Clock::default(),
        }
    }

    /// If the nodes are a loop, returns the state after one trip.
    pub fn run(&mut self, start: Clock) -> Clock {
        let (nest, mut start, mut after_trip) = (self.nest, Some(Box::new(start)), Clock::default());
        for id in self.nodes.clone() {
            let mut clock = start.take().or_else(|| self.entries[id - self.nodes.start].take()).unwrap_or_default();
            if let Some(id) = nest.headed_by(id) {
                self.open.push(Open { id, start: clock.tally.clone(), end: None, exits: Vec::new() });
            }
            self.issue(id, &mut clock);
            self.came_from[id - self.nodes.start] = clock.last_node.replace(id);
            let successors = &nest.nodes[id].successors;
            if successors.iter().all(|&next| next <= id) && clock.tally.cycles > self.slowest.tally.cycles {
                self.slowest.clone_from(&clock);
            }
            for &next in successors {
                let kept = self.loops_around(next);
                if let Some(left) = self.open.get_mut(kept) {
                    left.exits.push(next);
                }
                self.deliver(&clock, id, next);
            }
            while let Some(done) = self.open.pop_if(|open| nest.loops[open.id].nodes.end == id + 1) {
                after_trip = done.end.unwrap_or_default();
                done.exits.into_iter().for_each(|next| self.deliver(&after_trip, id, next));
                if self.log.trips == Trips::First {
                    self.first_trips.push((done.id, after_trip.tally.mean_since(&done.start, 1)));
                }
            }
        }
        after_trip
    }

    fn issue(&mut self, id: NodeId, clock: &mut Clock) {
        if let Some((_, lead_in)) = self.lead_ins.iter().find(|(node, _)| *node == id) {
            clock.forget_work();
            for at in lead_in.clone() {
                clock.issue(self.model, at, None);
            }
        }
        let (node, trips) = (&self.nest.nodes[id], self.log.trips);
        if clock.last_node.is_none() && self.is_filler(id) {
            return;
        }
        let is_logged = trips == Trips::First || node.innermost.map(Trips::Steady) == Some(trips);
        for at in node.instrs.clone() {
            let stall = clock.issue(self.model, at, self.log.schedule.as_mut());
            self.log.stalls.extend(stall.filter(|_| is_logged).map(|stall| Stall { trips, ..stall }));
        }
    }

    /// Whether a node that nothing leads to only pads the end of its kernel.
    fn is_filler(&self, id: NodeId) -> bool {
        let (program, node) = (self.model.program(), &self.nest.nodes[id]);
        let does_nothing = |at: InstrId| program.accesses(&program[at]).is_empty();
        id != self.nest.by_text[0] && node.innermost.is_none() && node.instrs.clone().all(does_nothing)
    }

    /// How many of the open loops hold this node.
    fn loops_around(&self, node: NodeId) -> usize {
        self.open.partition_point(|open| self.nest.loops[open.id].nodes.contains(&node))
    }

    fn deliver(&mut self, clock: &Clock, from: NodeId, to: NodeId) {
        if !self.nodes.contains(&to) {
            return;
        }
        if to > from {
            match &mut self.entries[to - self.nodes.start] {
                Some(entry) => entry.join(clock),
                entry => *entry = Some(Box::new(clock.clone())),
            }
        } else {
            let around = self.loops_around(to);
            match &mut self.open[around - 1].end {
                Some(end) => end.join(clock),
                end => *end = Some(clock.clone()),
            }
        }
    }
}
