//! The rows of one family, arranged so that an instruction finds its part in them with a few look-ups.

use std::sync::OnceLock;

use gpuasm_analysis::distances::{NEVER, Ticks};

use super::operands::{KEYS, Operands};
use super::row::{Cause, Mode, Row};
use super::{is, rows};
use crate::chip::Family;
use crate::table::{Form, Op};

/// A bit for each of a family's causes, which are the engine's kinds.
pub type Kinds = u32;

/// Parts are worked out when first met, and room for them is made this many at a time.
const PAGE: usize = 64;

pub struct Kind {
    pub cause: &'static Cause,
    pub reach: Ticks,
    /// With their numbers in `rows`.
    pub rows: Vec<(u16, &'static Row)>,
}

/// The kinds that an operand may have to do with.
#[derive(Clone, Copy, Default)]
pub struct Links {
    pub arms: Kinds,
    pub trips: Kinds,
}

/// The kinds that a form of instruction may have to do with.
#[derive(Clone, Copy)]
pub struct Part {
    pub arms: Kinds,
    pub trips: Kinds,
    /// Those that it trips whatever its operands are.
    pub trips_whole: Kinds,
    pub ends: Kinds,
    pub supersedes: Kinds,
    pub counts: Kinds,
    pub waits: Kinds,
    pub is_valu: bool,
    /// It pads, calls, or changes the scheduling mode.
    pub is_special: bool,
}

type Page = [OnceLock<Part>; PAGE];

pub struct Index {
    pub family: Family,
    pub kinds: Vec<Kind>,
    /// By `operands::key`.
    pub links: [Links; KEYS],
    /// Kinds whose cause is about no operand.
    pub whole: Kinds,
    pub searched: Kinds,
    pub wave64: Kinds,
    pub xnack: Kinds,
    pub expert: Kinds,
    pub primed: Kinds,
    parts: Vec<OnceLock<Box<Page>>>,
}

fn those(kinds: &[Kind], holds: impl Fn(&Kind) -> bool) -> Kinds {
    (0..).zip(kinds).filter(|(_, kind)| holds(kind)).fold(0, |bits, (bit, _)| bits | 1 << bit)
}

impl Kind {
    fn new(cause: &'static Cause, family: Family) -> Self {
        let follows = |row: &Row| row.families.contains(&family) && row.after.iter().any(|&it| std::ptr::eq(it, cause));
        let rows: Vec<_> = (0..).zip(rows()).filter(|(_, row)| follows(row)).collect();
        let reach = std::array::from_fn(|clock| {
            let on_clock = |row: &Row| if row.needs.clock() == clock { row.needs.distance(None) } else { NEVER };
            rows.iter().map(|(_, row)| on_clock(row)).max().unwrap_or(0).min(cause.reach[clock])
        });
        Self { cause, reach, rows }
    }

    fn has_row(&self, holds: impl Fn(&Row) -> bool) -> bool {
        self.rows.iter().any(|(_, row)| holds(row))
    }
}

impl Index {
    #[inline]
    pub fn of(family: Family) -> &'static Self {
        static BY_FAMILY: [OnceLock<Box<Index>>; Family::Gfx1250 as usize + 1] = [const { OnceLock::new() }; _];
        BY_FAMILY[family as usize].get_or_init(|| Box::new(Self::new(family)))
    }

    fn new(family: Family) -> Self {
        let mut kinds: Vec<Kind> = Vec::new();
        for &cause in rows().filter(|row| row.families.contains(&family)).flat_map(|row| row.after) {
            if !kinds.iter().any(|kind| std::ptr::eq(kind.cause, cause)) {
                kinds.push(Kind::new(cause, family));
            }
        }
        let mut links = [Links::default(); KEYS];
        for (bit, kind) in kinds.iter().enumerate() {
            let keys = |operands: Operands| (0..KEYS).filter(move |&key| operands.has_key(key));
            keys(kind.cause.operands).for_each(|key| links[key].arms |= 1 << bit);
            kind.rows.iter().flat_map(|(_, row)| keys(row.operands)).for_each(|key| links[key].trips |= 1 << bit);
        }
        Self {
            family,
            links,
            whole: those(&kinds, |kind| kind.cause.operands.is_whole()),
            searched: those(&kinds, |kind| kind.cause.is_searched),
            wave64: those(&kinds, |kind| kind.cause.mode == Mode::Wave64),
            xnack: those(&kinds, |kind| kind.cause.mode == Mode::Xnack),
            expert: those(&kinds, |kind| kind.cause.mode == Mode::Expert),
            primed: those(&kinds, |kind| kind.cause.primed_by.is_some()),
            parts: (0..Form::all().count().div_ceil(PAGE)).map(|_| OnceLock::new()).collect(),
            kinds,
        }
    }

    #[inline]
    pub fn part(&self, form: Form) -> &Part {
        let number = usize::from(form.0);
        let page = self.parts[number / PAGE].get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]));
        page[number % PAGE].get_or_init(|| self.work_out(form))
    }

    fn work_out(&self, form: Form) -> Part {
        let those = |holds: &dyn Fn(&Kind) -> bool| those(&self.kinds, holds);
        Part {
            arms: those(&|kind| (kind.cause.by)(form)),
            trips: those(&|kind| kind.has_row(|row| !row.operands.is_whole() && (row.then)(form))),
            trips_whole: those(&|kind| kind.has_row(|row| row.operands.is_whole() && (row.then)(form))),
            ends: those(&|kind| (kind.cause.ended_by)(form)),
            supersedes: those(&|kind| (kind.cause.superseded_by)(form)),
            counts: those(&|kind| (kind.cause.counted_by)(form)),
            waits: those(&|kind| (kind.cause.waited_for.0)(form)),
            is_valu: is::valu(form),
            is_special: is::setreg(form) || matches!(form.op(), Op::S_NOP | Op::S_SWAPPC_B64 | Op::DS_NOP),
        }
    }
}
