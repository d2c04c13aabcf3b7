//! The control-flow graph of a whole file.

use std::ops::Range;

use smallvec::SmallVec;

use crate::dataflow::{Group, groups};
use crate::{Flow, InstrId, Links, MarkKind, Program};

/// An index into `Cfg::blocks`.
pub type BlockId = u32;

#[derive(Clone, Debug)]
pub struct Block {
    /// Never empty.
    pub instrs: Range<InstrId>,
    /// The block that it falls into, if any, comes first.
    pub successors: SmallVec<[BlockId; 4]>,
    pub predecessors: SmallVec<[BlockId; 4]>,
}

#[derive(Clone, Debug)]
pub struct Kernel {
    /// Its mark's index; `None` for code before the first kernel mark.
    pub mark: Option<usize>,
    pub instrs: Range<InstrId>,
}

#[derive(Clone, Debug, Default)]
pub struct Cfg {
    /// In text order, covering every instruction. Those that nothing reaches are analysed too: code may be entered
    /// in ways that the text hides.
    pub blocks: Vec<Block>,
    /// In text order, covering every instruction. Edges may cross from one to another.
    pub kernels: Vec<Kernel>,
    pub(crate) groups: Vec<Group>,
}

impl Cfg {
    pub fn new(program: &Program, links: &Links) -> Self {
        let kernels = kernels(program);
        let mut starts: Vec<InstrId> = kernels.iter().map(|kernel| kernel.instrs.start).collect();
        starts.extend((1..).zip(&program.instrs).filter(|(_, instr)| instr.flow != Flow::Next).map(|(next, _)| next));
        starts.extend(links.stops.iter().map(|stop| stop + 1));
        starts.extend(links.edges.iter().flat_map(|&(from, to)| [from + 1, to]));
        starts.push(program.len());
        starts.sort();
        starts.dedup();

        let block = |ends: &[InstrId]| Block {
            instrs: ends[0]..ends[1],
            successors: SmallVec::new(),
            predecessors: SmallVec::new(),
        };
        let mut cfg = Self { blocks: starts.windows(2).map(block).collect(), kernels, groups: Vec::new() };
        let block_of = |at: InstrId| starts.partition_point(|&start| start <= at) as BlockId - 1;
        let mut stops = links.stops.clone();
        stops.sort_unstable();
        for next in 1..cfg.blocks.len() as BlockId {
            let last = cfg[next].instrs.start - 1;
            if matches!(program[last].flow, Flow::Next | Flow::Branch) && stops.binary_search(&last).is_err() {
                cfg.connect(next - 1, next);
            }
        }
        for &(from, to) in &links.edges {
            cfg.connect(block_of(from), block_of(to));
        }
        cfg.groups = groups(&cfg);
        cfg
    }

    pub fn block_of(&self, at: InstrId) -> BlockId {
        self.blocks.partition_point(|block| block.instrs.end <= at) as BlockId
    }

    pub fn kernel_of(&self, at: InstrId) -> &Kernel {
        &self.kernels[self.kernels.partition_point(|kernel| kernel.instrs.end <= at)]
    }

    /// The blocks that hold these instructions.
    pub fn blocks_of(&self, instrs: &Range<InstrId>) -> Range<BlockId> {
        let first = self.block_of(instrs.start);
        first..if instrs.is_empty() { first } else { self.block_of(instrs.end - 1) + 1 }
    }

    fn connect(&mut self, from: BlockId, to: BlockId) {
        if !self[from].successors.contains(&to) {
            self.blocks[from as usize].successors.push(to);
            self.blocks[to as usize].predecessors.push(from);
        }
    }
}

impl std::ops::Index<BlockId> for Cfg {
    type Output = Block;

    #[inline]
    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block as usize]
    }
}

fn kernels(program: &Program) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    let (mut mark, mut start) = (None, 0);
    let marks = program.marks.iter().enumerate().filter(|(_, mark)| mark.kind == MarkKind::Kernel);
    for (next_mark, end) in marks.map(|(index, mark)| (Some(index), mark.at)).chain([(None, program.len())]) {
        if start < end {
            kernels.push(Kernel { mark, instrs: start..end });
        }
        (mark, start) = (next_mark, end);
    }
    kernels
}
