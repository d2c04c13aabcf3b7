//! The action that moves varying fetches to the start block, so that `(ei)` can free their storage early.
//!
//! The fetches take along what they depend on. No register is renamed: the move is made only if every read then
//! sees the same writes as before.

use std::collections::BTreeSet;
use std::ops::Range;

use gpuasm_analysis::{BlockId, Flow, InstrId, Regs};
use gpuasm_isa::Action;
use gpuasm_syntax::Edit;
use rustc_hash::FxHashMap;

use crate::control::{Bits, Ir3Instr};
use crate::opcodes::Class;
use crate::read::Declared;
use crate::registers::{self, OUTPUTS, VARYINGS};
use crate::spell::{Inserted, Patches};
use crate::view::{View, within};

const TITLE: &str = "Move varying fetches to the start block";
const MAX_MOVED: usize = 512;
/// Stands for the value that a register has when the shader starts.
const ENTRY: InstrId = InstrId::MAX;

/// For one register unit: each instruction that reads it, with the writes that may reach it.
type Reaching = FxHashMap<InstrId, BTreeSet<InstrId>>;

pub(crate) fn action(view: &View, at: InstrId) -> Option<Action> {
    if !view.program[at].kind().is_varying_fetch() {
        return None;
    }
    let (shader, home) = (view.shader(at), view.start_block(at));
    let late = within(&view.landmarks().inputs, &(view.cfg[home].instrs.end..shader.end));
    let (fetches, dummies): (Vec<_>, Vec<_>) = late.iter().copied().partition(|&at| !view.is_dummy_fetch(at));
    let last = view.last_of(home);
    let ends_in_branch = view.program[last].flow != Flow::Next || view.program[last].kind() == Class::Predicate;
    let hoist = Hoist { view, shader, home, place: last + u32::from(!ends_in_branch) };
    (!fetches.is_empty())
        .then(|| Action { title: TITLE.into(), edits: hoist.plan(fetches).map(|moved| hoist.edits(&moved, &dummies)) })
}

struct Hoist<'a> {
    view: &'a View<'a>,
    shader: Range<InstrId>,
    home: BlockId,
    /// The moved instructions go into `home`, after all that comes before this one.
    place: InstrId,
}

impl Hoist<'_> {
    /// The instructions to move, in their order.
    fn plan(&self, fetches: Vec<InstrId>) -> Result<BTreeSet<InstrId>, String> {
        let view = self.view;
        if let Some(at) = self
            .shader
            .clone()
            .find(|&at| view.program[at].kind() == Class::Opaque || view.program[at].has(Bits::ARRAY))
        {
            return Err(format!("the text does not show which registers line {} uses", view.line_name(at)));
        }
        if view.cfg[self.home].predecessors.iter().any(|&from| from >= self.home) {
            return Err("the start block is in a loop".into());
        }
        let (mut moved, mut wanted, mut before) = (BTreeSet::new(), fetches, FxHashMap::default());
        while let Some(at) = wanted.pop() {
            if !moved.insert(at) {
                continue;
            }
            self.may_move(at, moved.len())?;
            for (unit, _) in self.units(at).filter(|&(_, write)| !write) {
                let writes = &before.entry(unit).or_insert_with(|| self.reaching(unit, &BTreeSet::new()))[&at];
                match writes.iter().find(|&&write| write != ENTRY && write >= self.place) {
                    Some(&write) if writes.len() == 1 && write < at => wanted.push(write),
                    Some(_) => {
                        return Err(format!(
                            "the value of {} on line {} depends on the path taken",
                            self.name(at, unit),
                            view.line_name(at)
                        ));
                    }
                    None => {}
                }
            }
        }
        let touched: BTreeSet<u16> = moved.iter().flat_map(|&at| self.units(at)).map(|(unit, _)| unit).collect();
        for unit in touched {
            self.keeps_definitions(
                unit,
                &before.remove(&unit).unwrap_or_else(|| self.reaching(unit, &BTreeSet::new())),
                &moved,
            )?;
        }
        Ok(moved)
    }

    fn may_move(&self, at: InstrId, count: usize) -> Result<(), String> {
        let (instr, line) = (&self.view.program[at], self.view.line_name(at));
        let writes_shared =
            self.view.program.accesses(instr).iter().any(|it| it.write && registers::is_shared(it.regs));
        match instr.kind() {
            _ if count > MAX_MOVED => {
                Err(format!("more than the limit of {MAX_MOVED} instructions would have to move"))
            }
            _ if instr.has(Bits::RELATIVE) => Err(format!("a fetch depends on line {line}, which is relative to a0.x")),
            _ if writes_shared => Err(format!("a fetch depends on line {line}, which writes a shared register")),
            Class::Move | Class::MultiMove | Class::Alu | Class::MultiplyAdd | Class::Special => Ok(()),
            Class::Varying | Class::VaryingLoad | Class::UniformLoad => Ok(()),
            _ => Err(format!("a fetch depends on line {line}, which accesses memory or other fibers")),
        }
    }

    /// Each unit that an instruction uses, and whether that use is a write.
    fn units(&self, at: InstrId) -> impl Iterator<Item = (u16, bool)> + use<'_> {
        let accesses = self.view.program.accesses(&self.view.program[at]).iter().filter(|it| it.regs != VARYINGS);
        accesses.flat_map(|access| (access.regs.start..access.regs.end).map(|unit| (unit, access.write)))
    }

    fn name(&self, at: InstrId, unit: u16) -> String {
        let (unit, accesses) = (Regs::new(unit, 1), self.view.program.accesses(&self.view.program[at]));
        let access = accesses.iter().find(|it| it.regs.overlaps(unit) && it.regs != OUTPUTS);
        access.map_or_else(|| "an output".into(), |access| crate::control::access_name(access, access.regs))
    }

    fn keeps_definitions(&self, unit: u16, before: &Reaching, moved: &BTreeSet<InstrId>) -> Result<(), String> {
        let (view, after) = (self.view, self.reaching(unit, moved));
        let mut outputs = view
            .declarations(self.shader.start)
            .filter(|(kind, _)| matches!(kind, Declared::Output | Declared::PossibleOutput))
            .peekable();
        let are_outputs_known = outputs.peek().is_some();
        let is_output = outputs.any(|(_, regs)| regs.overlaps(Regs::new(unit, 1)));
        let differs = |&(&at, old): &(&InstrId, &BTreeSet<InstrId>)| match view.program[at].kind() {
            Class::End | Class::Chain if are_outputs_known => is_output && *old != after[&at],
            // Any register may be an output, but not one that some path leaves unset.
            Class::End | Class::Chain => !old.contains(&ENTRY) && *old != after[&at],
            _ => *old != after[&at],
        };
        match before.iter().filter(differs).map(|(&at, _)| at).min() {
            Some(at) => Err(format!("line {} would read another value of {}", view.line_name(at), self.name(at, unit))),
            None => Ok(()),
        }
    }

    /// A block's instructions, once these have moved.
    fn order<'a>(&'a self, block: BlockId, moved: &'a BTreeSet<InstrId>) -> impl Iterator<Item = InstrId> + 'a {
        let Range { start, end } = self.view.cfg[block].instrs;
        let (split, arrivals) = if block == self.home { (self.place, Some(moved)) } else { (end, None) };
        (start..split).filter(|at| !moved.contains(at)).chain(arrivals.into_iter().flatten().copied()).chain(split..end)
    }

    fn reaching(&self, unit: u16, moved: &BTreeSet<InstrId>) -> Reaching {
        let (view, blocks) = (self.view, self.view.cfg.blocks_of(&self.shader));
        let uses = |at: InstrId, write: bool| {
            view.program
                .accesses(&view.program[at])
                .iter()
                .any(|it| it.write == write && it.regs.overlaps(Regs::new(unit, 1)))
        };
        let index = |block: BlockId| (block - blocks.start) as usize;
        let last_writes: Vec<_> =
            blocks.clone().map(|block| self.order(block, moved).filter(|&at| uses(at, true)).last()).collect();
        // Each write flows on until a block overwrites it.
        let mut entries = vec![BTreeSet::new(); blocks.len()];
        let leaving = blocks.clone().zip(&last_writes).filter_map(|(block, write)| Some((block, (*write)?)));
        let mut flowing: Vec<_> = leaving
            .flat_map(|(block, write)| view.cfg[block].successors.iter().map(move |&next| (next, write)))
            .collect();
        flowing.push((blocks.start, ENTRY));
        while let Some((block, write)) = flowing.pop() {
            if blocks.contains(&block) && entries[index(block)].insert(write) && last_writes[index(block)].is_none() {
                flowing.extend(view.cfg[block].successors.iter().map(|&next| (next, write)));
            }
        }
        let mut reaching = Reaching::default();
        for (block, mut writes) in blocks.clone().zip(entries) {
            for at in self.order(block, moved) {
                if uses(at, false) {
                    reaching.insert(at, writes.clone());
                }
                if uses(at, true) {
                    writes = BTreeSet::from([at]);
                }
            }
        }
        reaching
    }

    fn edits(&self, moved: &BTreeSet<InstrId>, dummies: &[InstrId]) -> Vec<Edit> {
        let (view, mut patches) = (self.view, Patches::new(self.view));
        patches.remove_ei(self.shader.start);
        let mut arrivals: Vec<Inserted> = moved.iter().map(|&at| patches.detached(at)).collect();
        match (moved.last().map(|&at| view.program[at].kind()), arrivals.last_mut()) {
            (Some(Class::Varying), Some(last)) => last.control.bits |= Bits::EI,
            _ => arrivals.push(Inserted::dummy_fetch()),
        }
        match view.cfg[self.home].instrs.contains(&self.place) {
            true => patches.at(self.place).before = arrivals,
            false => patches.at(self.place - 1).after = arrivals,
        }
        // What a removed instruction waited for, later ones may rely on, so its flags pass to the next.
        let removed: BTreeSet<InstrId> = moved.iter().chain(dummies).copied().collect();
        for &at in &removed {
            let flags = patches.at(at).control.bits & (Bits::WAITS | Bits::JP);
            patches.at(at).is_deleted = true;
            let passes = at + 1 < self.shader.end
                && !view.starts_block(at + 1)
                && view.program[at + 1].family().category() < 5
                && !view.ignores_jp(at + 1);
            if passes {
                patches.at(at + 1).control.bits |= flags;
            } else if !flags.is_empty() {
                patches.at(at).before.push(Inserted::nop(flags, 1));
            }
        }
        patches.into_edits()
    }
}
