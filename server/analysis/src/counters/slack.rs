//! How much weaker each wait could be.
//!
//! Each operation that a wait retires is followed forward as if the wait were not there, until something needs it
//! or another wait retires it. Waits are decided in text order, and an operation that escapes one is handed to the
//! waits that now retire it, so all the answers hold together.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Engine, InFlight, Pending, Solution};
use crate::paths::{Direction, Outcome, Search, Step};
use crate::{Block, BlockId, Cfg, Flags, Flow, InstrId, Wait};

/// An operation that is still in flight after this many instructions counts as needed.
const HORIZON: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// What keeps registers safe, and what may order memory.
    AllThatIsNeeded,
    /// Only what may order memory: waits for registers will be added afresh.
    MemoryOrder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weakening {
    pub at: InstrId,
    pub wait: Wait,
    /// The weakest count that will do; `None` if the wait can go.
    pub count: Option<u8>,
}

pub struct Slack<'a> {
    engine: Engine<'a>,
    cfg: &'a Cfg,
    keep: Keep,
    /// The waits that have been weakened so far.
    decided: FxHashMap<(InstrId, u8), Option<u8>>,
    /// Operations that reach an instruction only because an earlier wait was weakened.
    escaped: FxHashMap<InstrId, InFlight>,
    /// For each block, whether anything that may order memory lies in it or after it.
    leads_to_fence: OnceCell<Vec<bool>>,
}

/// The places where an operation ends up being retired; `None` if it is needed before that.
type Fate = Option<SmallVec<[(InstrId, Pending); 2]>>;

impl<'a> Slack<'a> {
    pub fn new(engine: Engine<'a>, cfg: &'a Cfg, keep: Keep) -> Self {
        Self {
            engine,
            cfg,
            keep,
            decided: FxHashMap::default(),
            escaped: FxHashMap::default(),
            leads_to_fence: OnceCell::new(),
        }
    }

    /// The waits among these instructions that can all be weakened at once, of those that `may_change` allows.
    pub fn weakenings(
        mut self,
        solution: &Solution,
        instrs: Range<InstrId>,
        may_change: impl Fn(InstrId, Wait) -> bool,
    ) -> Vec<Weakening> {
        let (program, mut found) = (self.engine.program, Vec::new());
        let mut search = Search::new(self.cfg, Direction::Forward, HORIZON).inclusive();
        solution.replay(&mut self.engine.clone(), instrs, |at, in_flight| {
            for wait in program.waits(&program[at]).filter(|&wait| may_change(at, wait)) {
                let count = self.decide(&mut search, at, wait, in_flight);
                if count != Some(wait.count) {
                    self.decided.insert((at, wait.counter), count);
                    found.push(Weakening { at, wait, count });
                }
            }
            self.escaped.remove(&at);
        });
        found
    }

    fn decide(&mut self, search: &mut Search<Pending>, at: InstrId, wait: Wait, in_flight: &InFlight) -> Option<u8> {
        let escaped = self.escaped.get(&at).map_or(&[][..], |escaped| escaped);
        let mut retired: Vec<Pending> =
            in_flight.iter().chain(escaped).filter(|it| it.cover.by(wait)).copied().collect();
        let weakest = |pending: &Pending| pending.cover.weakest(wait.counter).map_or(0, |wait| wait.count);
        // Youngest first: once one is needed, the wait for it covers the older ones.
        retired.sort_by_key(|pending| std::cmp::Reverse(weakest(pending)));
        let (mut count, mut handed_on, mut followed) = (None, Vec::new(), Vec::<Pending>::new());
        while let Some(pending) = retired.pop() {
            if count.is_some_and(|count| count <= weakest(&pending)) || followed.contains(&pending) {
                continue;
            }
            followed.push(pending);
            match self.fate(search, at, wait.counter, pending) {
                None => count = Some(weakest(&pending)),
                Some(ends) => {
                    // Round a loop it comes back to this very wait, older, and is followed again from here.
                    retired.extend(ends.iter().filter(|(end, _)| *end == at).map(|(_, older)| older));
                    handed_on.push((weakest(&pending), ends));
                }
            }
        }
        let escaping = handed_on.into_iter().filter(|(weakest, _)| count.is_none_or(|count| *weakest < count));
        for (end, pending) in escaping.flat_map(|(_, ends)| ends).filter(|(end, _)| *end > at) {
            self.escaped.entry(end).or_default().absorb(&[pending]);
        }
        count
    }

    #[inline]
    fn retires(&self, at: InstrId, pending: &Pending, ignored: Option<u8>) -> bool {
        let program = self.engine.program;
        program.waits(&program[at]).filter(|&wait| pending.cover.by(wait) && Some(wait.counter) != ignored).any(
            |wait| {
                let count = self.decided.get(&(at, wait.counter)).copied().unwrap_or(Some(wait.count));
                count.is_some_and(|count| pending.cover.by(Wait { count, ..wait }))
            },
        )
    }

    /// Follows an operation along every path from `from`, whose wait on `counter` is left out.
    fn fate(&self, search: &mut Search<Pending>, from: InstrId, counter: u8, pending: Pending) -> Fate {
        let (program, mut ends, mut is_first) = (self.engine.program, SmallVec::new(), true);
        let matters = |block: BlockId| self.keep != Keep::MemoryOrder || self.leads_to_fence()[block as usize];
        let visit = |at: InstrId, pending: &mut Pending| {
            let is_first = std::mem::take(&mut is_first);
            if self.retires(at, pending, is_first.then_some(counter)) {
                // Another wait of the same instruction sees this operation without being handed it.
                ends.extend((!is_first).then_some((at, *pending)));
                return Step::Stop;
            }
            let (is_used, flags) = (self.engine.needs(at, pending), program[at].flags);
            if is_used && self.keep == Keep::MemoryOrder && !flags.contains(Flags::FENCE) {
                Step::Stop
            } else if is_used || flags.intersects(Flags::FENCE | Flags::UNKNOWN) {
                Step::Found
            } else if !self.engine.carry(at, pending) {
                Step::Stop
            } else if self.cfg.ends_block(at) && self.just_ends(self.cfg.block_at(at)) {
                Step::Found
            } else {
                Step::Go
            }
        };
        let is_free = !matters(self.cfg.block_of(from))
            || search.run_across(from, pending, |_, next, _| matters(next), visit) == Outcome::NotFound;
        is_free.then_some(ends)
    }

    /// Such code is a fragment, and what follows it is unknown.
    fn just_ends(&self, block: &Block) -> bool {
        block.successors.is_empty() && self.engine.program[block.instrs.end - 1].flow != Flow::Stop
    }

    fn leads_to_fence(&self) -> &[bool] {
        self.leads_to_fence.get_or_init(|| {
            let is_fence = |at| self.engine.program[at].flags.intersects(Flags::FENCE | Flags::UNKNOWN);
            let has_fence = |block: &Block| self.just_ends(block) || block.instrs.clone().any(is_fence);
            let mut leads: Vec<bool> = self.cfg.blocks.iter().map(has_fence).collect();
            let mut open: Vec<usize> = (0..leads.len()).filter(|&block| leads[block]).collect();
            while let Some(block) = open.pop() {
                let earlier = self.cfg.blocks[block].predecessors.iter().map(|&it| it as usize);
                open.extend(earlier.filter(|&it| !std::mem::replace(&mut leads[it], true)));
            }
            leads
        })
    }

    /// How far down its block a wait could move, and the count that it would have there.
    pub fn latest(&self, at: InstrId, wait: Wait, in_flight: &InFlight) -> Option<(InstrId, Wait)> {
        let (program, end) = (self.engine.program, self.cfg.block_at(at).instrs.end);
        let mut retired: Vec<Pending> = in_flight.iter().filter(|it| it.cover.by(wait)).copied().collect();
        for next in (at..end).take(HORIZON) {
            if retired.iter().any(|pending| self.engine.needs(next, pending)) {
                return Some((next, retired.iter().filter_map(|it| it.cover.weakest(wait.counter)).min()?));
            }
            let waits_again = next > at && program.waits(&program[next]).any(|other| other.counter == wait.counter);
            if waits_again || program[next].flags.intersects(Flags::FENCE | Flags::UNKNOWN) {
                break;
            }
            retired.retain_mut(|pending| self.engine.carry(next, pending));
        }
        None
    }
}
