//! A copy of one kernel, or of part of one, whose control fields can be changed without any text.

use gpuasm_analysis::counters::{self, Conflict, Note};
use gpuasm_analysis::paths::Reserve;
use gpuasm_analysis::{Access, Cfg, Flags, Flow, Instr, InstrId, Kernel, Links, Program, Regs, Sync, Wait, distances};

use crate::control::{Control, MAX_STALL, SCOREBOARDS};
use crate::detail::{Detail, Traits};
use crate::latency::Port;
use crate::model::{Graph, reserve};
use crate::queue::{self, GROUP_COUNTER, Queue, Syncs};
use crate::table::{self, Role};

/// Its instructions count from the kernel's first.
pub struct Draft<'a> {
    original: Graph<'a>,
    first: InstrId,
    program: Program,
    cfg: Cfg,
    reserve: Reserve,
    pub fields: Vec<Control>,
}

impl<'a> Draft<'a> {
    /// It starts with no barriers and no waits.
    pub fn new(original: Graph<'a>, kernel: &Kernel) -> Self {
        let first = kernel.instrs.start;
        let fields = vec![Control { stall: 1, ..Control::default() }; kernel.instrs.len()];
        let mut draft = Self {
            original,
            first,
            program: Program::default(),
            cfg: Cfg::default(),
            reserve: Reserve::new(0, 0),
            fields,
        };
        let mut links = Links::default();
        for block in original.cfg.blocks_of(&kernel.instrs).map(|block| &original.cfg[block]) {
            if block.instrs.end > kernel.instrs.end {
                break;
            }
            let targets = block.successors.iter().map(|&next| original.cfg[next].instrs.start);
            let last = block.instrs.end - 1 - first;
            links.stops.push(last);
            links.edges.extend(targets.filter(|at| kernel.instrs.contains(at)).map(|at| (last, at - first)));
        }
        draft.rebuild(false);
        draft.cfg = Cfg::new(&draft.program, &links);
        draft
    }

    pub fn graph(&self) -> Graph<'_> {
        Graph { program: &self.program, cfg: &self.cfg, reserve: Some(&self.reserve) }
    }

    /// Whether the text gives this instruction no field.
    pub fn is_bare(&self, at: InstrId) -> bool {
        self.original.detail(self.first + at).is(Traits::BARE)
    }

    /// Whether code that the text does not show runs next, and so may use any register.
    fn hands_over(&self, at: InstrId) -> bool {
        let instr = &self.original.program[at];
        let returns = || self.original.cfg.after(at).len() == usize::from(instr.flow == Flow::Branch);
        match table::of(instr).role {
            Role::Call => instr.flags.contains(Flags::DRAINS),
            Role::Return => returns(),
            Role::Jump => Detail::of(instr).is(Traits::COMPUTED),
            _ => false,
        }
    }

    fn rebuild(&mut self, with_handovers: bool) {
        let original = self.original.program;
        self.program = Program::default();
        for (at, &control) in (self.first..).zip(&self.fields) {
            let (instr, old) = (&original[at], self.original.detail(at));
            // A stall past the limit stands for NOPs, and those end every fixed latency but a matrix operation's.
            let control = Control { stall: control.stall.min(MAX_STALL), ..control };
            let detail = Detail { control, traits: old.traits - Traits::BARE - Traits::SCHEDULED, ..old };
            let is_counted = |wait: &Wait| {
                wait.count > 0 || wait.counter >= SCOREBOARDS || old.control.waits >> wait.counter & 1 == 0
            };
            let mut syncs: Syncs = original.waits(instr).filter(is_counted).map(Sync::Wait).collect();
            let closes_group = original.events(instr).any(|event| event.counters >> GROUP_COUNTER & 1 == 1);
            queue::push_syncs(&mut syncs, control, Queue::of(instr), closes_group);
            let mut copy: Instr = instr.clone();
            copy.detail = detail.pack();
            let everything = [Access { role: Port::Guard as u8, ..Access::write(Regs::new(0, Regs::LIMIT), 0..0) }];
            let takes_all = with_handovers && old.is(Traits::BARE) && self.hands_over(at);
            let accesses = if takes_all { &everything } else { original.accesses(instr) };
            self.program.push(copy, accesses.iter().copied(), &syncs);
        }
        self.reserve = reserve(&self.program);
    }

    pub fn conflicts(&mut self) -> Vec<Conflict> {
        self.rebuild(true);
        let (graph, mut solution) = (self.graph(), counters::Solution::default());
        // A kernel that is too tangled has its finding already, and gets no notes here.
        let _ = solution.solve(&self.cfg, &mut counters::Engine::new(&self.program, &graph, self.program[0].chip));
        solution.notes().filter_map(|note| if let Note::Conflict(it) = note { Some(*it) } else { None }).collect()
    }

    /// Raises the stalls that are too short. Returns whether another round is called for.
    pub fn pad(&mut self) -> bool {
        self.rebuild(false);
        let (graph, mut solution) = (
            Graph { program: &self.program, cfg: &self.cfg, reserve: Some(&self.reserve) },
            distances::Solution::default(),
        );
        let _ = solution.solve(&self.cfg, &mut distances::Engine::new(&graph));
        let mut changed = false;
        for (at, more) in solution.notes().flat_map(|shortfall| graph.padding_for(shortfall)) {
            let (stall, needed) = (&mut self.fields[at as usize].stall, graph.detail(at).control.stall + more);
            changed |= needed > *stall && *stall < MAX_STALL;
            *stall = needed.max(*stall);
        }
        changed
    }
}
