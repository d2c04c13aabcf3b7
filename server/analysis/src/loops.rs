//! The loops of one kernel, irreducible ones too, and an order of its blocks in which each loop is one stretch.
//!
//! A loop is a header with the blocks below it in the depth-first tree that lead back to it (Havlak). An edge counts
//! only from the lowest common ancestor of its ends upwards (Ramalingam), which keeps tangled loops nearly linear.

use std::ops::Range;

use smallvec::SmallVec;

use crate::{BlockId, Cfg, Flags, Flow, InstrId, Program};

/// An index into `Nest::nodes`.
pub type NodeId = usize;
/// An index into `Nest::loops`.
pub type LoopId = usize;

type Edges = SmallVec<[NodeId; 2]>;

/// A block, cut to the instructions that were asked for.
#[derive(Clone, Debug)]
pub struct Node {
    pub instrs: Range<InstrId>,
    /// One that does not come later is the header of a loop around this node.
    pub successors: Edges,
    pub innermost: Option<LoopId>,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// The header comes first.
    pub nodes: Range<NodeId>,
    pub parent: Option<LoopId>,
    /// How many loops are around it.
    pub depth: u32,
    /// How many levels of loops are inside it.
    pub height: u32,
}

#[derive(Clone, Debug)]
pub struct Nest {
    /// Every edge but a loop's way back leads to a later node.
    pub nodes: Vec<Node>,
    /// By header, so each comes after those around it.
    pub loops: Vec<Loop>,
    /// The nodes in text order.
    pub by_text: Vec<NodeId>,
}

impl Nest {
    /// Edges that leave `instrs` are dropped, and calls are stepped over.
    pub fn new(program: &Program, cfg: &Cfg, instrs: &Range<InstrId>) -> Self {
        let blocks = cfg.blocks_of(instrs);
        let is_inside = |block: &BlockId| blocks.contains(block) && instrs.contains(&cfg[*block].instrs.start);
        let edges = |block: BlockId| -> Edges {
            let is_whole = cfg[block].instrs.end <= instrs.end;
            let next = local_successors(program, cfg, block).filter(|next| is_whole && is_inside(next));
            next.map(|next| (next - blocks.start) as usize).collect()
        };
        let successors: Vec<Edges> = blocks.clone().map(edges).collect();
        let forest = Forest::search(&successors);

        let mut nest = Self { nodes: Vec::with_capacity(successors.len()), loops: Vec::new(), by_text: Vec::new() };
        let mut position = vec![0; successors.len()];
        let mut stack = vec![(None, forest.members(None))];
        while let Some((around, members)) = stack.last_mut() {
            let Some(block) = members.next() else {
                if let Some((Some(done), _)) = stack.pop() {
                    nest.close(done);
                }
                continue;
            };
            let (mut innermost, at) = (*around, nest.nodes.len());
            if forest.is_header[block] {
                nest.loops.push(Loop { nodes: at..at, parent: innermost, depth: stack.len() as u32 - 1, height: 0 });
                innermost = Some(nest.loops.len() - 1);
                stack.push((innermost, forest.members(Some(block))));
            }
            let whole = &cfg[blocks.start + block as BlockId].instrs;
            let instrs = whole.start.max(instrs.start)..whole.end.min(instrs.end);
            nest.nodes.push(Node { instrs, successors: successors[block].clone(), innermost });
            position[block] = at;
        }
        nest.nodes.iter_mut().flat_map(|node| &mut node.successors).for_each(|next| *next = position[*next]);
        Self { by_text: position, ..nest }
    }

    pub fn node_of(&self, at: InstrId) -> Option<NodeId> {
        let index = self.by_text.partition_point(|&node| self.nodes[node].instrs.end <= at);
        self.by_text.get(index).copied().filter(|&node| self.nodes[node].instrs.contains(&at))
    }

    fn close(&mut self, done: LoopId) {
        self.loops[done].nodes.end = self.nodes.len();
        let Loop { parent, height, .. } = self.loops[done];
        if let Some(parent) = parent {
            self.loops[parent].height = self.loops[parent].height.max(height + 1);
        }
    }

    /// The loop whose header this is.
    pub fn headed_by(&self, node: NodeId) -> Option<LoopId> {
        self.nodes[node].innermost.filter(|&around| self.loops[around].nodes.start == node)
    }

    /// For each loop, a value merged over all its nodes.
    pub fn fold_loops<T>(&self, of_node: impl Fn(&Node) -> T, merge: impl Fn(&mut T, &T)) -> Vec<T> {
        let mut values: Vec<T> = self.loops.iter().map(|it| of_node(&self.nodes[it.nodes.start])).collect();
        for (id, node) in self.nodes.iter().enumerate() {
            if let Some(around) = node.innermost.filter(|_| self.headed_by(id).is_none()) {
                merge(&mut values[around], &of_node(node));
            }
        }
        for inner in (0..self.loops.len()).rev() {
            let (outer_values, inner_values) = values.split_at_mut(inner);
            if let Some(parent) = self.loops[inner].parent {
                merge(&mut outer_values[parent], &inner_values[0]);
            }
        }
        values
    }
}

/// A block's successors without the edges into and out of subroutines, which look like a loop where one is called
/// twice. An instruction that only jumps to itself is a trap, not a loop.
fn local_successors<'a>(program: &'a Program, cfg: &'a Cfg, block: BlockId) -> impl Iterator<Item = BlockId> + 'a {
    let hands_over = |at: InstrId| program[at].flow != Flow::Next && program[at].flags.contains(Flags::FENCE);
    let is_call = move |at: InstrId| hands_over(at) && program.marks_at(at).iter().any(|mark| mark.kind.is_target());
    let last = cfg[block].instrs.end - 1;
    let calls = is_call(last);
    let is_local = move |next: &BlockId| {
        let start = cfg[*next].instrs.start;
        let returns = hands_over(last) && start.checked_sub(1).is_some_and(is_call);
        !(calls || returns || (start == last && program[last].flow == Flow::Jump))
    };
    cfg[block].successors.iter().copied().filter(is_local).chain(calls.then_some(block + 1))
}

/// Which header each block belongs to, as lists in reverse postorder.
struct Forest {
    is_header: Vec<bool>,
    /// The first member of each header's loop, and last of all the first block outside every loop.
    first_member: Vec<Option<usize>>,
    next_member: Vec<Option<usize>>,
}

impl Forest {
    fn search(successors: &[Edges]) -> Self {
        let count = successors.len();
        let mut collapse = Collapse {
            leader: (0..count).collect(),
            header: vec![count; count],
            predecessors: vec![Edges::new(); count],
        };
        let mut preorder = vec![None; count];
        let mut postorder = Vec::with_capacity(count);
        let mut is_header = vec![false; count];
        let (mut stack, mut visited): (Vec<Visit>, usize) = (Vec::new(), 0);
        let mut roots = 0..count;
        loop {
            let step = match stack.last_mut() {
                Some(visit) => visit.unexplored.next_back().copied(),
                None => roots.find(|&root| preorder[root].is_none()),
            };
            let Some(next) = step else {
                let Some(done) = stack.pop() else { break };
                is_header[done.block] = !done.latches.is_empty();
                postorder.push(done.block);
                collapse.finish(done);
                continue;
            };
            let number = *preorder[next].get_or_insert(visited);
            let ancestors = stack.partition_point(|visit| visit.preorder <= number);
            if let Some(from) = stack.last().map(|visit| visit.block)
                && let Some(ancestor) = stack[..ancestors].last_mut()
            {
                if ancestor.block == next { ancestor.latches.push(from) } else { ancestor.edges.push((from, next)) }
            }
            if number == visited {
                let (unexplored, latches, edges) = (successors[next].iter(), Edges::new(), SmallVec::new());
                stack.push(Visit { block: next, preorder: number, unexplored, latches, edges });
                visited += 1;
            }
        }
        let (mut first_member, mut next_member) = (vec![None; count + 1], vec![None; count]);
        for block in postorder {
            next_member[block] = first_member[collapse.header[block]].replace(block);
        }
        Self { is_header, first_member, next_member }
    }

    fn members(&self, header: Option<usize>) -> impl Iterator<Item = usize> + '_ {
        let first = self.first_member[header.unwrap_or(self.next_member.len())];
        std::iter::successors(first, |&member| self.next_member[member])
    }
}

struct Visit<'a> {
    block: usize,
    preorder: usize,
    unexplored: std::slice::Iter<'a, usize>,
    /// The blocks that go back to this one.
    latches: Edges,
    /// The other edges whose ends have this block as their lowest common ancestor.
    edges: SmallVec<[(usize, usize); 2]>,
}

/// Merges each loop into its header, innermost first.
struct Collapse {
    /// Union-find: towards the header of the outermost loop found so far.
    leader: Vec<usize>,
    header: Vec<usize>,
    predecessors: Vec<Edges>,
}

impl Collapse {
    fn find(&mut self, mut block: usize) -> usize {
        while self.leader[block] != block {
            self.leader[block] = self.leader[self.leader[block]];
            block = self.leader[block];
        }
        block
    }

    fn finish(&mut self, Visit { block, latches: mut members, edges, .. }: Visit) {
        for (from, to) in edges {
            let to = self.find(to);
            self.predecessors[to].push(from);
        }
        while let Some(member) = members.pop() {
            let member = self.find(member);
            if member != block {
                (self.leader[member], self.header[member]) = (block, block);
                members.append(&mut self.predecessors[member]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Chip, Instr, Links, Origin};

    /// One instruction a block, with no falling through.
    fn nest_of(count: u32, edges: &[(u32, u32)]) -> Nest {
        let mut program = Program::default();
        for _ in 0..count {
            program.push(Instr { flow: Flow::Branch, ..Instr::new(Origin::default(), Chip(0)) }, [], &[]);
        }
        let links = Links { edges: edges.to_vec(), stops: (0..count).collect(), ..Links::default() };
        Nest::new(&program, &Cfg::new(&program, &links), &(0..count))
    }

    fn bodies(nest: &Nest) -> Vec<Vec<u32>> {
        let body = |it: &Loop| nest.nodes[it.nodes.clone()].iter().map(|node| node.instrs.start).collect();
        nest.loops.iter().map(body).collect()
    }

    #[test]
    fn a_loop_with_two_entries_is_one_loop() {
        assert_eq!(bodies(&nest_of(4, &[(0, 2), (0, 1), (1, 2), (2, 1), (2, 3)])), [[1, 2]]);
    }

    #[test]
    fn a_block_out_of_line_belongs_to_its_loop() {
        let nest = nest_of(6, &[(0, 1), (1, 5), (5, 5), (5, 2), (2, 1), (2, 3), (3, 4)]);
        assert_eq!(bodies(&nest), [vec![1, 5, 2], vec![5]]);
        assert_eq!(nest.fold_loops(|node| node.instrs.len(), |sum, part| *sum += part), [3, 1]);
    }

    #[test]
    fn deep_nests_need_no_deep_stack() {
        let depth = 50_000;
        let forward = (1..2 * depth).map(|at| (at - 1, at));
        let edges: Vec<_> = forward.chain((0..depth).map(|at| (2 * depth - 1 - at, at))).collect();
        let nest = nest_of(2 * depth, &edges);
        assert_eq!((nest.loops.len() as u32, nest.loops[0].height), (depth, depth - 1));
    }

    #[test]
    fn in_random_graphs_loops_are_cycles_and_all_else_leads_forward() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..3000 {
            let count = random.u32(1..12);
            let edges: Vec<_> = (0..random.u32(..24)).map(|_| (random.u32(..count), random.u32(..count))).collect();
            let nest = nest_of(count, &edges);
            assert_eq!(nest.nodes.len() as u32, count);
            for (id, node) in nest.nodes.iter().enumerate() {
                for &next in node.successors.iter().filter(|&&next| next <= id) {
                    assert!(nest.headed_by(next).is_some_and(|it| nest.loops[it].nodes.contains(&id)), "{edges:?}");
                }
            }
            for Loop { nodes, .. } in &nest.loops {
                for start in nodes.clone() {
                    let mut reached = nest.nodes[start].successors.to_vec();
                    for _ in 0..count {
                        reached.retain(|node| nodes.contains(node));
                        reached.extend(reached.clone().iter().flat_map(|&node| nest.nodes[node].successors.clone()));
                        reached.sort();
                        reached.dedup();
                    }
                    assert!(nodes.clone().all(|node| reached.contains(&node)), "{edges:?}");
                }
            }
        }
    }
}
