//! Control flow that labels do not show, and searches along the graph.

use std::ops::Range;

use gpuasm_analysis::paths::{Direction, Outcome, Search, Step};
use gpuasm_analysis::{BlockId, Flow, InstrId, Links, Program};

use crate::control::{Bits, Ir3Instr};
use crate::opcodes::Class;
use crate::view::View;

/// A search gives up after this many steps.
pub(crate) const MAX_SEARCH: usize = 4096;
/// Past this many calls in a shader, its returns lead nowhere.
const MAX_CALLS: usize = 256;

pub(crate) fn link(program: &Program, links: &mut Links) {
    let mut targets: Vec<InstrId> = links.edges.iter().map(|&(_, to)| to).collect();
    targets.sort_unstable();
    for scope in links.scopes.clone() {
        let (mut calls, mut returns) = (Vec::new(), Vec::new());
        // The `predt` or `predf` whose arm is being read, and whether that is the second arm.
        let mut open: Option<(InstrId, bool)> = None;
        for at in scope.clone() {
            match program[at].kind() {
                Class::Predicate if at + 1 < scope.end => {
                    let is_else = |&(first, is_second): &(InstrId, bool)| {
                        !is_second && program[first].has(Bits::OPPOSITE) != program[at].has(Bits::OPPOSITE)
                    };
                    links.edges.extend(open.map(|it| (it.0, if is_else(&it) { at + 1 } else { at })));
                    let is_second = open.is_some_and(|it| is_else(&it));
                    let is_closed =
                        || (at..scope.end).take(MAX_SEARCH).any(|at| program[at].kind() == Class::PredicateEnd);
                    links.stops.extend((is_second && is_closed()).then_some(at));
                    open = Some((at, is_second));
                }
                Class::PredicateEnd => links.edges.extend(open.take().map(|(start, _)| (start, at))),
                Class::Branch | Class::Vote
                    if at > scope.start
                        && are_complements(program, at - 1, at)
                        && targets.binary_search(&at).is_err() =>
                {
                    links.stops.push(at);
                }
                Class::Call if at + 1 < scope.end => calls.push(at + 1),
                Class::Return => returns.push(at),
                _ => {}
            }
        }
        if calls.len() <= MAX_CALLS && returns.len() <= MAX_CALLS {
            links.edges.extend(returns.iter().flat_map(|&from| calls.iter().map(move |&to| (from, to))));
        }
    }
}

/// Whether every fiber that falls through the first branch takes the second.
fn are_complements(program: &Program, first: InstrId, second: InstrId) -> bool {
    let (first, second) = (&program[first], &program[second]);
    let predicates = |instr| program.accesses(instr).iter().map(|access| access.regs);
    let count = predicates(first).len();
    let mut opposed = Bits::FIRST_NEGATED;
    opposed.set(Bits::SECOND_NEGATED, count == 2);
    opposed.set(Bits::OPPOSITE, count == 2 || first.kind() == Class::Vote);
    first.kind() == second.kind()
        && predicates(first).eq(predicates(second))
        && (first.control().bits ^ second.control().bits).contains(opposed)
}

impl View<'_> {
    pub fn last_of(&self, block: BlockId) -> InstrId {
        self.cfg[block].instrs.end - 1
    }

    pub fn starts_block(&self, at: InstrId) -> bool {
        self.cfg.block_at(at).instrs.start == at
    }

    /// The first block after the preamble, in the shader that holds this instruction.
    pub fn start_block(&self, at: InstrId) -> BlockId {
        let entry = self.cfg.block_of(self.shader(at).start);
        let main = self.target_of(entry).filter(|_| self.program[self.last_of(entry)].kind() == Class::PreambleStart);
        main.map_or(entry, |main| self.cfg.block_of(main))
    }

    /// Where the branch or jump that ends a block goes when it is taken.
    pub fn target_of(&self, block: BlockId) -> Option<InstrId> {
        let starts = self.cfg[block].successors.iter().map(|&next| self.cfg[next].instrs.start);
        starts.last().filter(|_| matches!(self.program[self.last_of(block)].flow, Flow::Branch | Flow::Jump))
    }

    /// Every edge that leaves these instructions other than by falling through, as a pair of instructions.
    pub fn leaps(&self, instrs: &Range<InstrId>) -> impl Iterator<Item = (InstrId, InstrId)> + use<'_> {
        self.cfg.blocks_of(instrs).flat_map(move |block| {
            let leaps = self.cfg[block].successors.iter().filter(move |&&next| next != block + 1);
            leaps.map(move |&next| (self.last_of(block), self.cfg[next].instrs.start))
        })
    }

    /// Visits the instructions on all paths from `from`, but not `from` itself. Returns whether one was found.
    pub fn search(&self, from: InstrId, direction: Direction, mut visit: impl FnMut(InstrId) -> Step) -> bool {
        Search::new(self.cfg, direction, MAX_SEARCH).run(from, (), |at, ()| visit(at)) == Outcome::Found
    }
}
