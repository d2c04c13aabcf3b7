//! Shares six scoreboards among any number of operations.
//!
//! Waiting for one operation means waiting for all that its scoreboard counts. So each operation gets, on an
//! estimated timeline, the scoreboard where that costs least.

use gpuasm_analysis::InstrId;
use gpuasm_analysis::counters::Hold;

use super::draft::Draft;
use crate::chip;
use crate::control::SCOREBOARDS;
use crate::detail::Traits;
use crate::queue::Queue;
use crate::table::{self, Role, Unit};
use crate::timing::{self, SOURCE_LATENCY};

/// An operation that needs a barrier, and the instructions that first need it to have finished.
pub struct Demand {
    producer: InstrId,
    hold: Hold,
    consumers: Vec<InstrId>,
}

/// A stretch of the timeline in which a scoreboard counts an operation.
#[derive(Clone, Copy)]
struct Tenancy {
    producer: InstrId,
    /// The instruction that waits for it, and when that would issue if it shared with nothing.
    consumer: InstrId,
    needed: i64,
    ready: i64,
}

impl Tenancy {
    /// The cycles that this one's consumer loses by waiting for `other` too.
    fn delay_by(&self, other: &Self) -> i64 {
        let is_counted = other.producer < self.consumer && self.consumer <= other.consumer;
        if is_counted { (other.ready - self.needed).max(0) } else { 0 }
    }
}

/// In text order. `draft` has no barriers yet, so each conflict in it is a first use.
pub fn demands(draft: &mut Draft) -> Vec<Demand> {
    let mut uses: Vec<_> = draft.conflicts().iter().map(|it| (it.pending.producer, it.pending.hold, it.at)).collect();
    let program = draft.graph().program;
    uses.extend((0..program.len()).filter(|&at| is_finished_at_once(draft, at)).map(|at| (at, Hold::Result, at + 1)));
    uses.retain(|it| Queue::of(&program[it.0]) != Some(Queue::Warpgroup));
    uses.sort_unstable();
    uses.dedup();
    let demand = |uses: &[(InstrId, Hold, InstrId)]| Demand {
        producer: uses[0].0,
        hold: uses[0].1,
        consumers: uses.iter().map(|it| it.2).collect(),
    };
    let mut demands: Vec<Demand> = uses.chunk_by(|one, next| (one.0, one.1) == (next.0, next.1)).map(demand).collect();
    drop_covered(draft, &mut demands);
    demands
}

/// What orders memory finishes before anything else starts, unless the text says how it is waited for.
fn is_finished_at_once(draft: &Draft, at: InstrId) -> bool {
    let program = draft.graph().program;
    let has_result = || program.accesses(&program[at]).iter().any(|it| it.write && it.held_by != 0);
    at + 1 < program.len()
        && draft.is_bare(at)
        && draft.graph().detail(at).is(Traits::ORDERS)
        && (has_result() || matches!(table::of(&program[at]).name, "FENCE" | "BMOV"))
}

/// Drops the demands that a wait for the same operation, or for a later one that follows it, meets first.
fn drop_covered(draft: &Draft, demands: &mut Vec<Demand>) {
    const LOOK_AHEAD: usize = 64;
    let (program, cfg) = (draft.graph().program, draft.graph().cfg);
    let sm = chip::sm(program[0].chip);
    let covers = |later: &Demand, earlier: &Demand| {
        let queues = Queue::of(&program[earlier.producer]).zip(Queue::of(&program[later.producer]));
        let follows = queues.is_some_and(|(one, next)| match earlier.hold {
            Hold::Source => later.producer == earlier.producer || one.reads_with(next, sm),
            _ => later.hold == Hold::Result && one.finishes_with(next, sm),
        });
        let end = cfg.block_at(earlier.producer).instrs.end;
        let first_wait = later.consumers.iter().copied().find(|&at| at > later.producer && at < end);
        follows
            && first_wait.is_some_and(|wait| earlier.consumers.iter().all(|&at| at >= wait || at <= earlier.producer))
    };
    let is_covered = |index: usize| {
        let same_producer = demands[..index].last().filter(|it| it.producer == demands[index].producer);
        same_producer
            .into_iter()
            .chain(demands[index + 1..].iter().take(LOOK_AHEAD))
            .any(|it| covers(it, &demands[index]))
    };
    let mut covered = (0..demands.len()).map(is_covered).collect::<Vec<_>>().into_iter();
    demands.retain(|_| covered.next() == Some(false));
}

fn latency(draft: &Draft, demand: &Demand) -> i64 {
    let result = timing::cost(&draft.graph().program[demand.producer]).latency;
    i64::from(if demand.hold == Hold::Source { result.min(SOURCE_LATENCY) } else { result })
}

/// When each instruction would issue, in text order, if every operation had a scoreboard of its own.
fn timeline(draft: &Draft, demands: &[Demand]) -> Vec<i64> {
    let (program, mut demands) = (draft.graph().program, demands.iter().peekable());
    let mut times = vec![0; program.instrs.len() + 1];
    for (at, instr) in program.instrs.iter().enumerate() {
        let now = times[at];
        times[at + 1] = times[at + 1].max(now + i64::from(timing::cost(instr).occupies.max(1)));
        while let Some(demand) = demands.next_if(|demand| demand.producer as usize == at) {
            for &consumer in demand.consumers.iter().filter(|&&consumer| consumer > demand.producer) {
                times[consumer as usize] = times[consumer as usize].max(now + latency(draft, demand));
            }
        }
    }
    times
}

/// One tenancy up to the first use. A use on a loop's next trip adds another, from the top of the loop.
fn tenancies(draft: &Draft, demand: &Demand, times: &[i64]) -> Vec<Tenancy> {
    let (producer, cfg) = (demand.producer, draft.graph().cfg);
    let ready = times[producer as usize] + latency(draft, demand);
    let until = |consumer: InstrId| Tenancy { producer, consumer, needed: times[consumer as usize].max(ready), ready };
    let forward = demand.consumers.iter().copied().find(|&at| at > producer);
    let mut tenancies: Vec<Tenancy> = forward.map(until).into_iter().collect();
    let Some(&consumer) = demand.consumers.first().filter(|&&at| at <= producer) else { return tenancies };
    let back_edge = cfg.blocks[cfg.block_of(producer) as usize..].iter().find_map(|block| {
        let top = block.successors.iter().map(|&next| cfg[next].instrs.start).find(|&top| top <= consumer)?;
        Some((top, block.instrs.end))
    });
    if let Some((top, end)) = back_edge {
        let period = times[end as usize] - times[top as usize];
        let needed = (times[consumer as usize] + period).max(ready);
        tenancies.push(Tenancy { producer, consumer: end, needed, ready });
        tenancies.push(Tenancy { producer: top, consumer, needed: needed - period, ready: ready - period });
    }
    tenancies
}

/// Gives a barrier to each demand that has none.
pub fn assign(draft: &mut Draft, demands: &[Demand]) {
    /// A scoreboard's older tenancies are forgotten past this many.
    const REMEMBERED: usize = 64;
    /// More than any delay by sharing.
    const RESERVED: i64 = 1 << 20;
    let (times, program) = (timeline(draft, demands), draft.graph().program);
    let counted = program.instrs.iter().filter(|instr| table::of(instr).role == Role::CountedWait);
    let reserved = counted.flat_map(|instr| program.waits(instr)).fold(0u8, |mask, wait| mask | 1 << wait.counter);
    let has_groups = program.instrs.iter().any(|instr| table::of(instr).unit == Unit::CopyGroup);
    let reserved = if has_groups || reserved.count_ones() <= 2 { reserved } else { 0 };

    let mut boards: [Vec<Tenancy>; SCOREBOARDS as usize] = Default::default();
    for demand in demands {
        let mine = tenancies(draft, demand, &times);
        let is_busy =
            |board: &&Vec<Tenancy>| board.iter().rev().take(REMEMBERED).any(|it| it.consumer > demand.producer);
        // Slow operations lose little by sharing, and should leave scoreboards for the quick ones to come.
        let rent = boards.iter().filter(is_busy).count().pow(2) as i64 * latency(draft, demand) / 128;
        let cost = |scoreboard: &u8| {
            let board = &boards[usize::from(*scoreboard)];
            let others = || board.iter().rev().take(REMEMBERED);
            let delay = |one: &Tenancy| others().map(|other| one.delay_by(other).max(other.delay_by(one))).max();
            let delay: i64 = mine.iter().filter_map(delay).sum();
            let reservation = i64::from(reserved >> scoreboard & 1) * RESERVED;
            (delay + reservation + if is_busy(&board) { 0 } else { rent }, !is_busy(&board))
        };
        let best = (0..SCOREBOARDS).min_by_key(cost).unwrap_or(0);
        let field = &mut draft.fields[demand.producer as usize];
        let barrier = if demand.hold == Hold::Source { &mut field.read_barrier } else { &mut field.write_barrier };
        let scoreboard = *barrier.get_or_insert(best);
        boards[usize::from(scoreboard)].extend(mine);
        if demand.hold == Hold::Result && is_finished_at_once(draft, demand.producer) {
            draft.fields[demand.producer as usize + 1].waits |= 1 << scoreboard;
        }
    }
}
