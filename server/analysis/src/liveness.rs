//! Register pressure: how many registers hold a value that some path still reads.
//!
//! A write replaces the value in every lane unless its instruction is guarded. Nothing is live after the kernel.

use std::collections::VecDeque;

use crate::loops::{Nest, Node};
use crate::{Access, Flags, InstrId, Program, RegSet, Regs};

/// Calls `visit` for each instruction, in no set order, with the number of units of each of `files` that are live
/// on the way in or on the way out, whichever is more. A result that nothing reads still takes its register.
pub fn pressure(program: &Program, nest: &Nest, files: &[Regs], mut visit: impl FnMut(InstrId, &[u32])) {
    let liveness = Liveness::solve(program, nest, files);
    let (mut counts, mut peaks) = (vec![0; files.len()], vec![0; files.len()]);
    for node in &nest.nodes {
        let mut live = liveness.after(node);
        counts.iter_mut().zip(files).for_each(|(count, &file)| *count = live.count(file));
        let mut set = |counts: &mut [u32], regs: Regs, is_live: bool| {
            for (count, &file) in counts.iter_mut().zip(files).filter(|(_, file)| file.overlaps(regs)) {
                let part = regs.intersection(file);
                *count = *count - live.count(part) + if is_live { part.len().into() } else { 0 };
            }
            if is_live { live.insert(regs) } else { live.remove(regs) }
        };
        for at in node.instrs.clone().rev() {
            liveness.replaced(at).for_each(|regs| set(&mut counts, regs, true));
            peaks.copy_from_slice(&counts);
            liveness.replaced(at).for_each(|regs| set(&mut counts, regs, false));
            liveness.read(at).for_each(|regs| set(&mut counts, regs, true));
            peaks.iter_mut().zip(&counts).for_each(|(peak, &count)| *peak = count.max(*peak));
            visit(at, &peaks);
        }
    }
}

/// An instruction's accesses, less those to a whole file, which only say that any of its registers may be meant.
#[inline]
pub fn named<'a>(program: &'a Program, at: InstrId, files: &'a [Regs]) -> impl Iterator<Item = &'a Access> {
    program.accesses(&program[at]).iter().filter(|access| !files.iter().any(|&file| access.regs.contains(file)))
}

struct Liveness<'a> {
    program: &'a Program,
    files: &'a [Regs],
    /// The guarded instructions that are the first to touch their results, so that there is no older value to keep.
    first_writers: Vec<InstrId>,
    /// By node.
    before: Vec<RegSet>,
}

impl<'a> Liveness<'a> {
    fn solve(program: &'a Program, nest: &Nest, files: &'a [Regs]) -> Self {
        let count = nest.nodes.len();
        let mut liveness = Self {
            program,
            files,
            first_writers: first_writers(program, nest),
            before: vec![RegSet::default(); count],
        };
        let mut predecessors = vec![smallvec::SmallVec::<[usize; 2]>::new(); count];
        for (id, node) in nest.nodes.iter().enumerate() {
            node.successors.iter().for_each(|&next| predecessors[next].push(id));
        }
        // Nothing reads what is live before a node without predecessors.
        let mut queued: Vec<bool> = predecessors.iter().map(|it| !it.is_empty()).collect();
        let mut queue: VecDeque<usize> = (0..count).rev().filter(|&id| queued[id]).collect();
        while let Some(id) = queue.pop_front() {
            queued[id] = false;
            let mut live = liveness.after(&nest.nodes[id]);
            for at in nest.nodes[id].instrs.clone().rev() {
                liveness.replaced(at).for_each(|regs| live.remove(regs));
                liveness.read(at).for_each(|regs| live.insert(regs));
            }
            if liveness.before[id].union(&live) {
                let matters = predecessors[id].iter().filter(|&&from| !predecessors[from].is_empty());
                queue.extend(matters.filter(|&&from| !std::mem::replace(&mut queued[from], true)));
            }
        }
        liveness
    }

    fn after(&self, node: &Node) -> RegSet {
        let mut live = RegSet::default();
        for &next in &node.successors {
            live.union(&self.before[next]);
        }
        live
    }

    #[inline]
    fn replaced(&self, at: InstrId) -> impl Iterator<Item = Regs> + use<'a> {
        let instr = &self.program[at];
        let replaces = !instr.flags.contains(Flags::GUARDED) || self.first_writers.binary_search(&at).is_ok();
        named(self.program, at, self.files).filter(move |access| access.write && replaces).map(|access| access.regs)
    }

    #[inline]
    fn read(&self, at: InstrId) -> impl Iterator<Item = Regs> + use<'a> {
        named(self.program, at, self.files).filter(|access| !access.write).map(|access| access.regs)
    }
}

fn first_writers(program: &Program, nest: &Nest) -> Vec<InstrId> {
    let (mut touched, mut writers) = (RegSet::default(), Vec::new());
    for at in nest.nodes.iter().flat_map(|node| node.instrs.clone()) {
        let accesses = program.accesses(&program[at]);
        if program[at].flags.contains(Flags::GUARDED)
            && !accesses.iter().any(|it| it.write && touched.overlaps(it.regs))
        {
            writers.push(at);
        }
        accesses.iter().for_each(|access| touched.insert(access.regs));
    }
    writers.sort_unstable();
    writers
}
