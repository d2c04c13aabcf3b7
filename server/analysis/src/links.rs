//! Resolves branch targets to instructions.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{InstrId, Mark, MarkKind, Program};

/// The control flow that is not falling through. A vendor may amend it before the graph is built.
#[derive(Debug, Default)]
pub struct Links {
    /// From an instruction to another.
    pub edges: Vec<(InstrId, InstrId)>,
    /// Instructions that never fall through, whatever their `Flow`.
    pub stops: Vec<InstrId>,
    /// The instructions of each scope, in order.
    pub scopes: Vec<Range<InstrId>>,
    /// Indices of the target marks that lead nowhere. Each gets a finding.
    pub unresolved: Vec<usize>,
}

impl Links {
    pub fn resolve(program: &Program) -> Self {
        let mut links = Self::default();
        let (mut first_mark, mut start) = (0, 0);
        let boundaries = program.marks.iter().enumerate().filter(|(_, mark)| mark.kind == MarkKind::Scope);
        let boundaries = boundaries.map(|(index, mark)| (index, mark.at));
        for (end_mark, end) in boundaries.chain([(program.marks.len(), program.len())]) {
            links.resolve_scope(program, first_mark..end_mark, start..end);
            if start < end {
                links.scopes.push(start..end);
                links.stops.push(end - 1);
            }
            (first_mark, start) = (end_mark, end);
        }
        links
    }

    fn resolve_scope(&mut self, program: &Program, marks: Range<usize>, scope: Range<InstrId>) {
        let is_label = |mark: &&Mark| matches!(mark.kind, MarkKind::Label | MarkKind::Kernel);
        let labels = || program.marks[marks.clone()].iter().filter(is_label).map(|label| (&*label.name, label.at));
        let first_places = LazyCell::new(|| {
            let mut places = FxHashMap::with_capacity_and_hasher(marks.len() / 2, FxBuildHasher);
            places.extend(labels().rev());
            places
        });
        let all_places = LazyCell::new(|| {
            let mut places: Vec<(&str, InstrId)> = labels().collect();
            places.sort_unstable();
            places
        });
        let mut addresses = None;
        for index in marks.clone() {
            let mark = &program.marks[index];
            let around = || all_places.split_at(all_places.partition_point(|&place| place <= (&*mark.name, mark.at)));
            let named = |&(name, at): &(&str, InstrId)| (mark.name == name).then_some(at);
            let target = match mark.kind {
                MarkKind::Target => first_places.get(&*mark.name).copied(),
                MarkKind::TargetBefore => around().0.last().and_then(named),
                MarkKind::TargetAfter => around().1.first().and_then(named),
                MarkKind::TargetOffset(offset) => mark.at.checked_add_signed(offset),
                MarkKind::TargetAddress(address) => {
                    at_address(addresses.get_or_insert_with(|| addresses_of(program, scope.clone())), address)
                }
                _ => continue,
            };
            match target.filter(|target| (scope.start..=scope.end).contains(target)) {
                Some(target) if target < scope.end && mark.at < scope.end => self.edges.push((mark.at, target)),
                Some(_) => {}
                None => self.unresolved.push(index),
            }
        }
    }
}

/// Each address with the instruction that a branch to it reaches: the first of those inserted before it, if any.
fn addresses_of(program: &Program, scope: Range<InstrId>) -> Vec<(u32, InstrId)> {
    let mut reached = scope.start;
    scope.filter_map(|at| Some((program[at].address?, std::mem::replace(&mut reached, at + 1)))).collect()
}

/// A deleted line leaves a gap, so the next address stands in for it.
fn at_address(addresses: &[(u32, InstrId)], address: u32) -> Option<InstrId> {
    addresses.get(addresses.partition_point(|&(at, _)| at < address)).map(|&(_, instr)| instr)
}
