//! The control flow that no single instruction states: returns, the reconvergence stack and jump tables.

use std::ops::Range;

use gpuasm_analysis::{Flow, InstrId, Links, Program};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::detail::{Detail, Traits};
use crate::table::{self, Role, Token};

/// One instruction is explored with at most this many different stacks, so that unbalanced pushes in a loop end.
const MAX_STACKS: u8 = 4;
/// A pop looks this far down the stack for its token.
const MAX_DEPTH: usize = 64;
/// Walks of subroutines end after this many steps for each instruction of their scope.
const STEPS_PER_INSTR: usize = 32;

type Edge = (InstrId, InstrId);

/// Whether going from `at` to `target` enters a subroutine. ptxas also leaves loops with a `CALL` over one branch.
pub fn is_call(program: &Program, at: InstrId, target: InstrId) -> bool {
    let instr = &program[at];
    table::of(instr).role == Role::Call && !(instr.flow == Flow::Branch && target <= at + 2 && target > at)
}

pub fn link(program: &Program, links: &mut Links) {
    let role = |at: InstrId| program.instrs.get(at as usize).map_or(Role::None, |instr| table::of(instr).role);
    // A function that the text does not hold is not a fault.
    links.unresolved.retain(|&mark| !matches!(role(program.marks[mark].at), Role::Call | Role::Mentions));
    let mut named = std::mem::take(&mut links.edges);
    named.sort_unstable();
    links.edges.extend(named.iter().filter(|edge| !matches!(role(edge.0), Role::Push(_) | Role::Mentions)));

    for scope in &links.scopes {
        let is_implicit = |at: InstrId| {
            program[at].flow != Flow::Next
                && (matches!(role(at), Role::Call | Role::Pop(_) | Role::Return)
                    || Detail::of(&program[at]).is(Traits::COMPUTED))
        };
        if scope.clone().any(is_implicit) {
            let own = named[named.partition_point(|edge| edge.0 < scope.start)..].iter();
            let named = own.take_while(|edge| edge.0 < scope.end).copied().collect();
            links.edges.extend(Scope::new(program, scope.clone(), named).implicit_edges());
        }
    }
}

/// An entry of the reconvergence stack. Stacks share their tails.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pushed {
    token: Token,
    target: InstrId,
    below: Stack,
}

type Stack = Option<u32>;

struct Scope<'a> {
    program: &'a Program,
    instrs: Range<InstrId>,
    /// Sorted: each instruction with the places that it names.
    named: Vec<Edge>,
    found: Vec<Edge>,
    stacks: Vec<Pushed>,
    stack_ids: FxHashMap<Pushed, u32>,
    reached: Vec<bool>,
    steps_left: usize,
}

impl<'a> Scope<'a> {
    fn new(program: &'a Program, instrs: Range<InstrId>, named: Vec<Edge>) -> Self {
        let (reached, steps_left) = (vec![false; instrs.len()], instrs.len() * STEPS_PER_INSTR);
        let (found, stacks, stack_ids) = Default::default();
        Self { program, instrs, named, found, stacks, stack_ids, reached, steps_left }
    }

    fn implicit_edges(mut self) -> Vec<Edge> {
        let mut calls: Vec<Edge> = self.named.iter().map(|&(from, to)| (to, from)).collect();
        calls.retain(|&(to, from)| is_call(self.program, from, to));
        calls.sort_unstable();
        self.guess_jump_tables(&calls);
        for calls in calls.chunk_by(|one, next| one.0 == next.0) {
            for exit in self.walk(calls[0].0) {
                self.found.extend(calls.iter().map(|&(_, call)| (exit, call + 1)));
            }
        }
        for at in self.instrs.clone() {
            if !self.reached[(at - self.instrs.start) as usize] {
                self.walk(at);
            }
        }
        self.found.retain(|edge| edge.1 < self.instrs.end);
        self.found
    }

    fn targets(&self, at: InstrId) -> impl Iterator<Item = InstrId> + Clone + use<'_> {
        let own = self.named[self.named.partition_point(|edge| edge.0 < at)..].iter();
        own.take_while(move |edge| edge.0 == at).map(|edge| edge.1)
    }

    /// cuobjdump does not list a `BRX`'s targets. They are taken to be the code after it that nothing else leads to.
    fn guess_jump_tables(&mut self, calls: &[Edge]) {
        let program = self.program;
        let targets: FxHashSet<InstrId> = self.named.iter().map(|edge| edge.1).collect();
        let (mut jump, mut return_point, mut guessed) = (None, None, Vec::new());
        for at in self.instrs.clone() {
            let falls_in = at == self.instrs.start
                || matches!(program[at - 1].flow, Flow::Next | Flow::Branch)
                || table::of(&program[at - 1]).role == Role::Call;
            if calls.binary_search_by_key(&at, |call| call.0).is_ok() {
                jump = None;
            } else if !falls_in && !targets.contains(&at) {
                guessed.extend(jump.map(|jump| (jump, at)));
            }
            match table::of(&program[at]).role {
                Role::Push(Token::Return) => return_point = self.targets(at).next(),
                // Before sm_70, this is how a function is called through a pointer.
                Role::Jump if return_point == Some(at + 1) => guessed.push((at, at + 1)),
                Role::Jump if Detail::of(&program[at]).is(Traits::COMPUTED) => jump = Some(at),
                Role::Return => jump = jump.filter(|_| targets.contains(&(at + 1))),
                _ => {}
            }
        }
        self.found.extend(&guessed);
        self.named.extend(guessed);
        self.named.sort_unstable();
    }

    /// Follows one function, stepping over its calls, and returns the instructions that leave it.
    fn walk(&mut self, entry: InstrId) -> Vec<InstrId> {
        let (mut seen, mut stacks_seen) = (FxHashSet::default(), FxHashMap::<InstrId, u8>::default());
        let (mut paths, mut exits) = (vec![(entry, None)], Vec::new());
        while let Some((start, mut stack)) = paths.pop() {
            let count = stacks_seen.entry(start).or_default();
            if *count == MAX_STACKS || !seen.insert((start, stack)) {
                continue;
            }
            *count += 1;
            for at in start..self.instrs.end {
                let Some(left) = self.steps_left.checked_sub(1) else { return exits };
                (self.steps_left, self.reached[(at - self.instrs.start) as usize]) = (left, true);
                let instr = &self.program[at];
                let role = table::of(instr).role;
                if let Role::Push(token) = role {
                    let target = self.targets(at).next();
                    stack = target.map_or(stack, |target| self.push(Pushed { token, target, below: stack }));
                }
                if instr.flow == Flow::Next {
                    continue;
                }
                let first_target = self.targets(at).next();
                let calls = role == Role::Call && first_target.is_none_or(|to| is_call(self.program, at, to));
                if calls || instr.flow == Flow::Branch {
                    paths.push((at + 1, stack));
                }
                match role {
                    Role::Return => exits.push(at),
                    Role::Call if first_target.is_none() => self.found.push((at, at + 1)),
                    Role::Call if calls => {}
                    Role::Pop(token) if first_target.is_none() => {
                        let popped = self.pop(stack, token);
                        self.found.extend(popped.map(|(target, _)| (at, target)));
                        paths.extend(popped);
                    }
                    Role::Pop(token) => {
                        let rest = self.pop(stack, token).map_or(stack, |(_, rest)| rest);
                        paths.extend(self.targets(at).map(|target| (target, rest)));
                    }
                    _ => paths.extend(self.targets(at).map(|target| (target, stack))),
                }
                break;
            }
        }
        exits
    }

    fn push(&mut self, pushed: Pushed) -> Stack {
        Some(*self.stack_ids.entry(pushed).or_insert_with(|| {
            self.stacks.push(pushed);
            self.stacks.len() as u32 - 1
        }))
    }

    /// The innermost target of this kind, and the stack there. `CONT` leaves its entry for the next trip.
    fn pop(&self, stack: Stack, token: Token) -> Option<(InstrId, Stack)> {
        let mut ids = std::iter::successors(stack, |&id| self.stacks[id as usize].below).take(MAX_DEPTH);
        let id = ids.find(|&id| self.stacks[id as usize].token == token)?;
        let Pushed { target, below, .. } = self.stacks[id as usize];
        Some((target, if token == Token::Continue { Some(id) } else { below }))
    }
}
