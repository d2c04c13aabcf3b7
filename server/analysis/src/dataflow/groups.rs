//! Cuts the graph into groups of neighbouring blocks. The cuts depend only on the graph, so that a solve after an
//! edit takes the steps of a fresh one.

use std::ops::Range;
use std::sync::Arc;

use crate::{BlockId, Cfg, InstrId, each_bit};

/// A longer block is a group by itself.
const MAX_SHORT_BLOCK: usize = 64;
/// How many short blocks a group takes, where there are enough. A set of them is one word.
const GROUP_BLOCKS: Range<usize> = 24..u64::BITS as usize;

/// A block in a group. Masks have bit n set for the group's block n.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Node {
    /// Counted from the group's first instruction.
    pub offset: InstrId,
    pub predecessors: u64,
    pub successors: u64,
}

/// The graph inside a group.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub nodes: Vec<Node>,
    /// The blocks with an edge from outside, and those with one that leads out.
    pub entered: u64,
    pub left: u64,
    /// The blocks that are in no loop of the group, or that head an outermost one.
    pub outside_loops: u64,
}

/// One end of an edge between groups: a group, and an index among its entered blocks or its left ones.
#[derive(Clone, Copy, Debug)]
pub(super) struct Port {
    pub group: usize,
    pub slot: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub(super) instrs: Range<InstrId>,
    pub(super) layout: Arc<Layout>,
    /// One long block. Its layout fits each part of it too, since an edge to itself counts as one from outside.
    pub(super) is_long: bool,
    /// The edges from earlier groups, and all that lead out, each with this group's slot.
    pub(super) inputs: Vec<(usize, Port)>,
    pub(super) outputs: Vec<(usize, Port)>,
}

pub(crate) fn groups(cfg: &Cfg) -> Vec<Group> {
    let cuts = cuts(cfg);
    let mut groups: Vec<Group> = cuts.windows(2).map(|ends| group(cfg, ends[0]..ends[1])).collect();
    let slot = |mask: u64, node: BlockId| (mask & ((1 << node) - 1)).count_ones() as usize;
    for (from, ends) in cuts.windows(2).enumerate() {
        let (left, is_long) = (groups[from].layout.left, groups[from].is_long);
        for (exit, node) in each_bit(left).enumerate() {
            let leaves = |next: &&BlockId| is_long || !(ends[0]..ends[1]).contains(next);
            for &next in cfg[ends[0] + node as BlockId].successors.iter().filter(leaves) {
                let to = cuts.partition_point(|&cut| cut <= next) - 1;
                let entry = slot(groups[to].layout.entered, next - cuts[to]);
                groups[from].outputs.push((exit, Port { group: to, slot: entry }));
                if to > from {
                    groups[to].inputs.push((entry, Port { group: from, slot: exit }));
                }
            }
        }
    }
    groups
}

fn is_long(cfg: &Cfg, block: BlockId) -> bool {
    cfg[block].instrs.len() > MAX_SHORT_BLOCK
}

/// Each group's first block, and the end. A group ends where the fewest loops are cut, and at each kernel.
fn cuts(cfg: &Cfg) -> Vec<BlockId> {
    let end = cfg.blocks.len() as BlockId;
    let mut loops_cut = vec![0i32; cfg.blocks.len() + 1];
    for (latch, block) in cfg.blocks.iter().enumerate() {
        for &head in block.successors.iter().filter(|&&head| head as usize <= latch) {
            loops_cut[head as usize + 1] += 1;
            loops_cut[latch + 1] -= 1;
        }
    }
    (1..loops_cut.len()).for_each(|block| loops_cut[block] += loops_cut[block - 1]);

    let (mut cuts, mut first) = (vec![0], 0);
    while first < end {
        let kernel_end = cfg.kernel_of(cfg[first].instrs.start).instrs.end;
        let must_cut =
            |&at: &BlockId| at == end || cfg[at].instrs.start == kernel_end || is_long(cfg, first) || is_long(cfg, at);
        let places = (first + 1..).take(GROUP_BLOCKS.end);
        let best = || places.clone().skip(GROUP_BLOCKS.start).min_by_key(|&at| loops_cut[at as usize]);
        first = places.clone().find(must_cut).or_else(best).unwrap_or(end);
        cuts.push(first);
    }
    cuts
}

fn group(cfg: &Cfg, blocks: Range<BlockId>) -> Group {
    let instrs = cfg[blocks.start].instrs.start..cfg[blocks.end - 1].instrs.end;
    let is_long = is_long(cfg, blocks.start);
    let mut layout = Layout {
        nodes: vec![Node::default(); blocks.len()],
        entered: is_long.into(),
        left: is_long.into(),
        outside_loops: u64::MAX,
    };
    for (index, block) in blocks.clone().enumerate().filter(|_| !is_long) {
        let mask = |neighbours: &[BlockId], outside: &mut u64| {
            neighbours.iter().fold(0, |mask, other| {
                *outside |= u64::from(!blocks.contains(other)) << index;
                if blocks.contains(other) { mask | 1 << (other - blocks.start) } else { mask }
            })
        };
        layout.nodes[index] = Node {
            offset: cfg[block].instrs.start - instrs.start,
            predecessors: mask(&cfg[block].predecessors, &mut layout.entered),
            successors: mask(&cfg[block].successors, &mut layout.left),
        };
        let head = layout.nodes[index].successors.trailing_zeros();
        layout.outside_loops &= !(u64::MAX.unbounded_shl(head + 1) & u64::MAX >> (63 - index));
    }
    Group { instrs, layout: Arc::new(layout), is_long, inputs: Vec::new(), outputs: Vec::new() }
}
