//! `(jp)`: where parked fibers rejoin the wave. The rule is that of Mesa's `ir3_reconvergence.c`.
//!
//! When fibers part, the wave runs the earlier successor and parks the others at the later one. A forward branch over
//! a place where fibers are parked has to park its own fibers too.

use std::collections::{BTreeMap, BTreeSet};

use gpuasm_analysis::dataflow::Solutions;
use gpuasm_analysis::{BlockId, Flow, InstrId};
use gpuasm_isa::Finding;

use super::divergence::divergent_branches;
use super::{MISSING_JP, Repair};
use crate::control::{Bits, Ir3Instr};
use crate::opcodes::Class;
use crate::view::View;

#[derive(Clone, Copy)]
pub(crate) struct Parking {
    /// The earliest branch that parks fibers here.
    pub branch: InstrId,
    /// Where fibers wait that this branch leaps over; `None` if it is divergent itself.
    pub over: Option<InstrId>,
}

#[derive(Default)]
pub(crate) struct Rejoins {
    /// Sorted. `predt` and `predf` are among them, though they park nothing.
    pub divergent: Vec<InstrId>,
    pub points: BTreeMap<InstrId, Parking>,
}

impl Rejoins {
    pub fn find(view: &View, solutions: &mut Solutions) -> Self {
        let mut lasts = (0..view.cfg.blocks.len() as BlockId).map(|block| view.last_of(block));
        let has_branch = lasts.any(|at| matches!(view.program[at].kind(), Class::Branch | Class::Predicate));
        let mut divergent = if has_branch { divergent_branches(view, solutions) } else { Vec::new() };
        divergent.extend(&view.landmarks().elections);
        divergent.sort_unstable();

        let mut rejoins = Self { divergent, points: BTreeMap::new() };
        for &branch in rejoins.divergent.iter().filter(|&&at| view.program[at].kind() != Class::Predicate) {
            if let Some(point) = later_successor(view, branch) {
                rejoins.points.entry(point).or_insert(Parking { branch, over: None });
            }
        }
        rejoins.add_leaps(view);
        rejoins
    }

    /// One sweep does, since a leap only ever parks fibers further down.
    fn add_leaps(&mut self, view: &View) {
        let mut starts: Vec<(InstrId, InstrId)> = self.points.iter().map(|(&point, it)| (it.branch, point)).collect();
        starts.sort_unstable();
        let (mut starts, mut waiting) = (starts.into_iter().peekable(), BTreeSet::new());
        for block in 0..view.cfg.blocks.len() as BlockId {
            let branch = view.last_of(block);
            waiting.extend(std::iter::from_fn(|| starts.next_if(|&(from, _)| from < branch)).map(|(_, point)| point));
            let Some(target) = view.target_of(block).filter(|_| view.program[branch].kind() != Class::Call) else {
                continue;
            };
            if let Some(&over) = waiting.range(branch + 1..).next().filter(|&&over| over < target) {
                self.points.entry(target).or_insert(Parking { branch, over: Some(over) });
                waiting.insert(target);
            }
        }
    }

    pub fn report(&self, view: &View, findings: &mut Vec<Finding>) {
        for (&point, &Parking { branch, over }) in &self.points {
            let (instr, line) = (&view.program[point], view.line_name(branch));
            let fault = match instr.has(Bits::JP) {
                true if view.ignores_jp(point) => "(jp) has no effect on `end` on a5xx; needs (jp)nop before it",
                true => continue,
                false => "needs (jp)",
            };
            let mut finding =
                view.finding(&MISSING_JP, point, format!("the fibers that line {line} parks rejoin here; {fault}"));
            finding.related.push(view.related(
                branch,
                match over {
                    Some(over) => format!("this leaps over fibers that wait on line {}", view.line_name(over)),
                    None if view.program[branch].kind() == Class::Elect => "only some fibers fall through this".into(),
                    None => "this predicate is computed from values that differ between fibers".into(),
                },
            ));
            finding.changes = Repair::AddJp.change(point, 0);
            findings.push(finding);
        }
    }
}

/// Where a divergent branch parks fibers. A branch right behind it belongs to it, and names its other successor.
fn later_successor(view: &View, branch: InstrId) -> Option<InstrId> {
    let block = view.cfg.block_of(branch);
    let target = view.target_of(block)?;
    if target > branch {
        return Some(target).filter(|&target| target > branch + 1);
    }
    view.cfg[block].successors.iter().find(|&&next| next == block + 1)?;
    if view.continues_branch(block + 1) && !view.program[branch + 1].has(Bits::JP) {
        return view.target_of(block + 1).filter(|&other| other > branch);
    }
    Some(branch + 1)
}

impl View<'_> {
    pub fn ignores_jp(&self, at: InstrId) -> bool {
        self.model.generation == 5 && self.program[at].kind() == Class::End
    }

    /// Whether the block is only the second half of a two-way branch: one instruction that never falls through.
    pub fn continues_branch(&self, block: BlockId) -> bool {
        let (it, last) = (&self.cfg[block], self.last_of(block));
        let always_leaves = self.program[last].flow == Flow::Jump
            || (self.program[last].flow == Flow::Branch && it.successors.len() == 1);
        it.instrs.len() == 1
            && always_leaves
            && it.predecessors[..] == [block.wrapping_sub(1)]
            && self.program[last - 1].flow == Flow::Branch
    }
}
