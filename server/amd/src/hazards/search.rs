//! Searches back along the control flow, for hazards that are not armed.

use gpuasm_analysis::distances::{Armed, Model, OWN_CLOCK, Probe, Profile, Shortfall, Ticks};
use gpuasm_analysis::each_bit;
use gpuasm_analysis::paths::{Direction, Exact, Outcome, Search, Step as Walk};

use super::index::Index;
use super::profile;
use super::step::{NO_OPERAND, Step};

/// A search gives up after this many instructions over all paths.
const MAX_STEPS: usize = 512;

/// Visits the instructions before `from`, nearest first, with a state for each path. Unknown ones end a path.
pub fn walk_back<S: Clone + PartialEq>(from: &Step, state: S, mut visit: impl FnMut(&Step, &mut S) -> Walk) -> Outcome {
    Search::new(from.amd.cfg, Direction::Backward, MAX_STEPS).run(from.at, Exact(state), |at, Exact(state)| {
        Step::new(from.amd, at, NO_OPERAND).map_or(Walk::Stop, |step| visit(&step, state))
    })
}

/// Finds the shortfalls of `second` after the causes that are searched for.
pub fn look_back(second: &Step, shortfalls: &mut Vec<Shortfall>) {
    let index = Index::of(second.family());
    let mut own = Profile::default();
    profile::fill(second, index, index.searched, 0, &mut own);
    for trip in &own.trips {
        for kind in each_bit(trip.kinds as u32) {
            search(second, index, &own, Probe { kinds: 1 << kind, ..*trip }, shortfalls);
        }
    }
}

fn search(second: &Step, index: &Index, own: &Profile, trip: Probe, shortfalls: &mut Vec<Shortfall>) {
    let kind = trip.kinds.trailing_zeros() as usize;
    // A wait passes a producer by only if fewer instructions than its count came between them.
    let room_after = |profile: &Profile, room: u8| {
        let ends = profile.cures & trip.kinds != 0;
        profile.retires.iter().map(|&(_, count)| count).fold(if ends { 0 } else { room }, u8::min)
    };
    let (reach, mut profile) = (index.kinds[kind].reach, Profile::default());
    let start = ([0; 4], room_after(own, reach[OWN_CLOCK]));
    walk_back(second, start, |step, (elapsed, room): &mut (Ticks, u8)| {
        if *room == 0 || elapsed.iter().zip(reach).any(|(&time, reach)| time >= reach) {
            return Walk::Stop;
        }
        profile.reset(0);
        profile::fill(step, index, trip.kinds as u32, trip.kinds as u32, &mut profile);
        if let Some(armed) = profile.arms.iter().find(|armed| armed.regs.overlaps(trip.regs)) {
            let armed = Armed { elapsed: *elapsed, ..*armed };
            let requirement = second.amd.requirement(&armed, second.at, &trip);
            let shortfall = requirement.map(|requirement| Shortfall { at: second.at, trip, armed, requirement });
            shortfalls.extend(shortfall.filter(|it| it.missing() > 0));
            return Walk::Stop;
        }
        profile.ticks[OWN_CLOCK] = u8::from(profile.counts & trip.kinds != 0);
        let is_disarmed = profile.disarms.iter().any(|probe| probe.regs.overlaps(trip.regs));
        *room = if is_disarmed { 0 } else { room_after(&profile, *room - profile.ticks[OWN_CLOCK]) };
        // Wait states end no such hazard, and leaving them out lets more paths meet.
        (1..4).for_each(|clock| elapsed[clock] += profile.ticks[clock]);
        Walk::Go
    });
}
