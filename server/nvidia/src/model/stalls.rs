//! The distance engine's model. Its one clock is the sum of stall counts; the figures are in `latency`.

use gpuasm_analysis::counters::Hazard;
use gpuasm_analysis::distances::{Armed, Model, NEVER, Probe, Profile, Requirement, Shortfall};
use gpuasm_analysis::paths::{Carried, Direction, Search, Step};
use gpuasm_analysis::{Access, Flags, Flow, Instr, InstrId, Regs};

use super::Graph;
use super::paths::Walker;
use crate::chip;
use crate::control::scoreboards_in;
use crate::detail::{Detail, Traits};
use crate::latency::{Latencies, SCOREBOARD_VISIBLE};
use crate::queue::Queue;
use crate::registers::{self, File};
use crate::table::{self, Role};

const WRITE: u8 = 0;
const READ: u8 = 1;
const SIGNAL: u8 = 2;
/// Longer than every fixed latency.
const DRAIN: u8 = 37;
/// ptxas turns a branch into a `CALL` over a `BRA` after scheduling, and counts on the `CALL` to take as long.
const FAR_BRANCH: u8 = 11;

/// Why two instructions must be apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Register(Hazard),
    /// The later one waits on this scoreboard, which the earlier one raises.
    Scoreboard(u8),
}

impl Cause {
    pub fn of(graph: Graph, armed: &Armed, at: InstrId, trip: &Probe) -> Self {
        let writes = || graph.program.accesses(&graph.program[at])[usize::from(trip.operand)].write;
        match armed.kind {
            SIGNAL => Self::Scoreboard(armed.operand),
            READ => Self::Register(Hazard::WriteAfterRead),
            _ if writes() => Self::Register(Hazard::WriteAfterWrite),
            _ => Self::Register(Hazard::ReadAfterWrite),
        }
    }
}

/// The cycles that certainly pass before the next instruction issues. A stall that the text leaves open is enough.
#[inline]
pub fn ticks(instr: &Instr, detail: Detail) -> u8 {
    if detail.drains(instr) || detail.is(Traits::BARE | Traits::SCHEDULED) || instr.flags.contains(Flags::DRAINS) {
        DRAIN
    } else {
        detail.control.stall
    }
}

/// A variable-latency unit takes no work faster than ptxas feeds it, so a shorter stall there gains nothing.
fn spare(instr: &Instr, detail: Detail) -> u8 {
    let least = match Queue::of(instr) {
        _ if detail.is_idle_nop(instr) => 0,
        _ if detail.control.stall < 2 || !detail.has_plain_stall(instr) => return 0,
        Some(Queue::Math | Queue::Fp64 | Queue::Convert64) => 8,
        Some(_) => 4,
        None => 1,
    };
    detail.control.stall.saturating_sub(least)
}

fn scoreboard(number: u8) -> Regs {
    Regs::new(registers::SCOREBOARDS + u16::from(number), 1)
}

impl Model for Graph<'_> {
    fn profile(&self, at: InstrId, armed: u64, profile: &mut Profile) {
        let instr = &self.program[at];
        let detail = Detail::of(instr);
        let (elapsed, latencies) = (ticks(instr, detail), Latencies::of(chip::sm(instr.chip)));
        (profile.ticks[0], profile.spare) = (elapsed, spare(instr, detail));
        let arm = |regs, reach, kind, operand| {
            let reach = [reach, NEVER, NEVER, NEVER];
            Armed { producer: at, regs, elapsed: [elapsed, 0, 0, 0], reach, kind, operand }
        };
        // What has expired already matters only to whoever asks how much of the stall could go.
        let least = if armed == u64::MAX { elapsed - profile.spare } else { elapsed };
        let trips = armed != 0 && !detail.is(Traits::SCHEDULED);
        for (operand, access) in (0..u8::MAX).zip(self.program.accesses(instr)) {
            let regs = access.regs;
            if trips {
                profile.trips.push(Probe { kinds: 1 << WRITE | u64::from(access.write) << READ, regs, operand });
            }
            // ptxas counts on a wait for a late result to outlast the older value, even if the guard fails.
            if access.write && (access.held_by != 0 || !instr.flags.contains(Flags::GUARDED)) && armed != 0 {
                profile.disarms.push(Probe { kinds: 1 << WRITE, regs, operand });
            }
            let reach = latencies.reach(access.write, File::of(regs.start), access.role);
            if reach > least {
                profile.arms.push(arm(regs, reach, if access.write { WRITE } else { READ }, operand));
            }
        }
        if trips && armed >> SIGNAL & 1 == 1 {
            let trip = |counter| Probe { kinds: 1 << SIGNAL, regs: scoreboard(counter), operand: 0 };
            // A DEPBAR looks at its own operands later, so only the wait mask can be too early.
            profile.trips.extend(scoreboards_in(detail.control.waits).map(trip));
        }
        if least < SCOREBOARD_VISIBLE && detail.control.signals() != 0 && table::of(instr).id != 0 {
            let signals = scoreboards_in(detail.control.signals());
            profile.arms.extend(signals.map(|number| arm(scoreboard(number), SCOREBOARD_VISIBLE, SIGNAL, number)));
        }
    }

    fn requirement(&self, armed: &Armed, at: InstrId, trip: &Probe) -> Option<Requirement> {
        let distance = match Cause::of(*self, armed, at, trip) {
            Cause::Scoreboard(_) => SCOREBOARD_VISIBLE,
            Cause::Register(hazard) => {
                let port = |at, operand| self.program.accesses(&self.program[at])[usize::from(operand)].role;
                let (earlier, later) = (port(armed.producer, armed.operand), port(at, trip.operand));
                Latencies::of(chip::sm(self.program[at].chip)).between(
                    hazard,
                    File::of(trip.regs.start),
                    earlier,
                    later,
                )
            }
        };
        Some(Requirement { clock: 0, distance, row: 0 })
    }

    fn excuses(&self, shortfall: &Shortfall) -> bool {
        let Shortfall { at, armed, trip, requirement } = *shortfall;
        let access =
            self.program.accesses(&self.program[at]).get(trip.operand as usize).filter(|_| armed.kind != SIGNAL);
        let start = || Owed(requirement.distance.saturating_sub(self.ticks(armed.producer)));
        !self.can_reach(armed.producer, (at, access), start, &mut Countdown { graph: *self, shortfall })
    }
}

/// The cycles that have yet to pass.
#[derive(Clone, Copy)]
struct Owed(u8);

impl Carried for Owed {
    fn is_covered_by(&self, earlier: &Self) -> bool {
        self.0 <= earlier.0
    }
}

struct Countdown<'a> {
    graph: Graph<'a>,
    shortfall: &'a Shortfall,
}

impl Walker<Owed> for Countdown<'_> {
    fn arrive(&mut self, _: InstrId, owed: &Owed) -> bool {
        owed.0 > 0
    }

    fn leave(&mut self, at: InstrId, owed: &mut Owed) -> bool {
        let program = self.graph.program;
        let is_far_branch = table::of(&program[at]).role == Role::Call
            && program[at].flow == Flow::Branch
            && program.instrs.get(at as usize + 1).is_some_and(|next| next.flow == Flow::Jump);
        owed.0 = owed.0.saturating_sub(self.graph.ticks(at) + if is_far_branch { FAR_BRANCH } else { 0 });
        // A write under the consumer's own guard replaces the value whenever the consumer runs.
        let Self { graph, shortfall } = *self;
        let replaces = |access: &Access| access.write && access.regs.contains(shortfall.regs());
        shortfall.armed.kind != WRITE
            || graph.detail(at).guard != graph.detail(shortfall.at).guard
            || !graph.program.accesses(&graph.program[at]).iter().any(replaces)
    }
}

impl Graph<'_> {
    fn ticks(&self, at: InstrId) -> u8 {
        ticks(&self.program[at], self.detail(at))
    }

    /// The instructions just before the consumer whose stalls must grow to mend a shortfall, and by how much.
    pub fn padding_for(&self, shortfall: &Shortfall) -> Vec<(InstrId, u8)> {
        let needed = shortfall.requirement.distance;
        match self.cfg.before(shortfall.at)[..] {
            [only] => vec![(only, shortfall.missing())],
            ref several => {
                let missing = |last| Some((last, self.owed(shortfall.armed.producer, last, needed)?));
                several.iter().copied().filter_map(missing).collect()
            }
        }
    }

    /// The most that the stalls from `producer` through `last` fall short of `needed`, if they do.
    fn owed(&self, producer: InstrId, last: InstrId, needed: u8) -> Option<u8> {
        let mut most = None;
        Search::new(self.cfg, Direction::Backward, usize::MAX).inclusive().run(last, Owed(needed), |at, Owed(owed)| {
            *owed = owed.saturating_sub(self.ticks(at));
            most = most.max(Some(*owed).filter(|&owed| owed > 0 && at == producer));
            if *owed > 0 { Step::Go } else { Step::Stop }
        });
        most
    }
}
