//! The control-flow graph of a whole file.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::dataflow::{Group, groups};
use crate::{Flow, InstrId, Links, MarkKind, Program, each_bit};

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
    starts: Starts,
    pub(crate) groups: Vec<Group>,
}

impl Cfg {
    pub fn new(program: &Program, links: &Links) -> Self {
        let kernels = kernels(program);
        let mut starts = Starts::new(program.len());
        kernels.iter().for_each(|kernel| starts.insert(kernel.instrs.start));
        let after_branches = (1..).zip(&program.instrs).filter(|(_, instr)| instr.flow != Flow::Next);
        after_branches.for_each(|(next, _)| starts.insert(next));
        links.stops.iter().for_each(|stop| starts.insert(stop + 1));
        links.edges.iter().flat_map(|&(from, to)| [from + 1, to]).for_each(|start| starts.insert(start));
        starts.insert(program.len());

        let mut blocks = Vec::with_capacity(starts.count());
        let mut start = 0;
        for end in starts.iter().filter(|&end| end > 0) {
            blocks.push(Block { instrs: start..end, successors: SmallVec::new(), predecessors: SmallVec::new() });
            start = end;
        }
        let mut cfg = Self { blocks, kernels, starts, groups: Vec::new() };
        let mut stops = links.stops.clone();
        stops.sort_unstable();
        for next in 1..cfg.blocks.len() as BlockId {
            let last = cfg[next].instrs.start - 1;
            if matches!(program[last].flow, Flow::Next | Flow::Branch) && stops.binary_search(&last).is_err() {
                cfg.connect(next - 1, next);
            }
        }
        for &(from, to) in &links.edges {
            cfg.connect(cfg.block_of(from), cfg.block_of(to));
        }
        cfg.groups = groups(&cfg);
        cfg
    }

    /// One past the last block for what is past the last instruction.
    #[inline]
    pub fn block_of(&self, at: InstrId) -> BlockId {
        self.starts.through(at).map_or(self.blocks.len() as BlockId, |starts| starts - 1)
    }

    #[inline]
    pub fn block_at(&self, at: InstrId) -> &Block {
        &self[self.block_of(at)]
    }

    #[inline]
    pub fn ends_block(&self, at: InstrId) -> bool {
        self.starts.contains(at + 1)
    }

    /// The instructions that can run just after `at`.
    pub fn after(&self, at: InstrId) -> SmallVec<[InstrId; 4]> {
        if !self.ends_block(at) {
            return smallvec![at + 1];
        }
        self.block_at(at).successors.iter().map(|&next| self[next].instrs.start).collect()
    }

    /// The instructions that can run just before `at`.
    pub fn before(&self, at: InstrId) -> SmallVec<[InstrId; 4]> {
        if !self.starts.contains(at) {
            return smallvec![at - 1];
        }
        self.block_at(at).predecessors.iter().map(|&earlier| self[earlier].instrs.end - 1).collect()
    }

    pub fn kernel_of(&self, at: InstrId) -> &Kernel {
        &self.kernels[self.kernels.partition_point(|kernel| kernel.instrs.end <= at)]
    }

    /// The blocks that hold these instructions.
    pub fn blocks_of(&self, instrs: &Range<InstrId>) -> Range<BlockId> {
        let first = self.block_of(instrs.start);
        first..if instrs.is_empty() { first } else { self.block_of(instrs.end - 1) + 1 }
    }

    #[inline]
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

/// The instructions that start a block: words of 64 bits, each with the number of bits set before it.
#[derive(Clone, Debug, Default)]
struct Starts(Vec<(u64, u32)>);

impl Starts {
    fn new(last: InstrId) -> Self {
        Self(vec![(0, 0); last as usize / 64 + 1])
    }

    fn insert(&mut self, at: InstrId) {
        self.0[at as usize / 64].0 |= 1 << (at % 64);
    }

    #[inline]
    fn contains(&self, at: InstrId) -> bool {
        self.0[at as usize / 64].0 >> (at % 64) & 1 == 1
    }

    /// Call it after the last insertion.
    fn count(&mut self) -> usize {
        self.0.iter_mut().fold(0, |sum, (word, before)| {
            *before = sum;
            sum + word.count_ones()
        }) as usize
    }

    fn iter(&self) -> impl Iterator<Item = InstrId> {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(index, &(word, _))| each_bit(word).map(move |bit| (64 * index + bit) as u32))
    }

    /// How many there are up to and with `at`.
    #[inline]
    fn through(&self, at: InstrId) -> Option<u32> {
        self.0.get(at as usize / 64).map(|&(word, before)| before + (word << (63 - at % 64)).count_ones())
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
