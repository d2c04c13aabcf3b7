//! Mesa's soft latencies (`ir3.h`), and the stall statistics that it derives from them (`ir3_collect_info`).

use gpuasm_analysis::{BlockId, Instr, InstrId, Kernel};
use gpuasm_isa::{Cost, Memory, Occupancy, Stall};

use crate::chip::MAX_WAVES;
use crate::control::{Bits, Ir3Instr, Stage};
use crate::opcodes::Class;
use crate::read::Declared;
use crate::registers;
use crate::view::View;
use crate::waits::{FLAGS, NAMES, Queue};

const SPECIAL_CYCLES: u16 = 10;
const SHARED_CYCLES: u16 = 6;

pub(crate) fn unit(instr: &Instr) -> &'static str {
    use Class::*;
    match instr.kind() {
        _ if instr.has(Bits::SCALAR) => "scalar ALU",
        class if class.is_alu() => "ALU",
        Special | Identity | Shuffle => "SFU",
        LocalLoad | LocalStore | LocalAtomic | VaryingLoad => "local memory",
        ConstantStore | ConstantLoad | UniformLoad => "constants",
        _ => match instr.family().category() {
            5 => "texture",
            6 => "memory",
            _ => "flow",
        },
    }
}

impl View<'_> {
    /// How long `(ss)` and `(sy)` would wait for this instruction, where Mesa takes it to be a producer.
    fn soft_latencies(&self, at: InstrId) -> [Option<u16>; 2] {
        use Class::*;
        let instr = &self.program[at];
        let (control, class) = (instr.control(), instr.kind());
        let writes_shared = || {
            let is_write = |queue| queue == Queue::SharedWrite as u8 || queue == Queue::AddressWrite as u8;
            self.program.events(instr).any(|event| is_write(event.queue))
                || self.program.accesses(instr).iter().any(|access| access.write && registers::is_shared(access.regs))
        };
        let ss = match class {
            Special | Identity | LocalLoad | VaryingLoad => Some(SPECIAL_CYCLES),
            _ => (class == Shuffle || writes_shared()).then_some(SHARED_CYCLES),
        };
        // These stages run waves of twice the size, in which most instructions take twice as long.
        let is_doubled = matches!(control.stage, Stage::FragmentOrCompute | Stage::Unknown);
        let components = u16::from(control.components.max(1));
        let sy = match class {
            Texture | TextureDerivative | TextureShuffle | TextureCache | Prefetch => {
                let by_width = if is_doubled { [29, 30, 38, 39] } else { [51, 53, 62, 64] };
                Some(by_width[usize::from(components.min(4) - 1)])
            }
            UniformLoad => Some(if is_doubled { (21 + 8 * components) / 2 } else { 18 + 4 * components }),
            Load | Atomic | LocalAtomic | Ray => {
                Some(if is_doubled { (172 + components) / 2 } else { 109 + components })
            }
            _ => None,
        };
        [ss, sy]
    }

    pub fn cost_of(&self, at: InstrId) -> Cost {
        let instr = &self.program[at];
        let (control, class) = (instr.control(), instr.kind());
        if instr.has(Bits::PREAMBLE) {
            return Cost { issue: 0, padding: 0, unit: unit(instr), occupies: 0, latency: 0, memory: None };
        }
        let work = if class == Class::Prefetch { 0 } else { 1 + u16::from(control.repeat) };
        let nops = u16::from(control.nops + control.lead());
        let feeds_scalar =
            instr.has(Bits::SCALAR) && self.program.instrs.get(at as usize + 1).is_some_and(|it| it.has(Bits::SCALAR));
        let latency = match (class, self.soft_latencies(at)) {
            _ if feeds_scalar => 0,
            (Class::LocalAtomic, _) => SPECIAL_CYCLES,
            (_, [ss, sy]) => ss.max(sy).unwrap_or(0),
        };
        let memory = match class {
            Class::Load | Class::Atomic | Class::Ray => Some(Memory::Global),
            Class::LocalLoad | Class::LocalAtomic => Some(Memory::Shared),
            Class::UniformLoad => Some(Memory::Constant),
            Class::Texture | Class::TextureDerivative | Class::Prefetch => Some(Memory::Texture),
            _ => None,
        };
        let padding = nops + if class == Class::Nop { work } else { 0 };
        let latency = if latency == 0 { 0 } else { work + latency };
        Cost { issue: work + nops, padding, unit: unit(instr), occupies: work, latency, memory }
    }

    /// One countdown for each flag, which every producer sets anew. Loops count once, and the preamble not at all.
    pub fn mesa_stalls(&self, kernel: &Kernel) -> Vec<Stall> {
        type Countdowns = [(u16, InstrId); 2];
        let (blocks, mut stalls) = (self.cfg.blocks_of(&kernel.instrs), Vec::new());
        let mut entries = vec![Countdowns::default(); blocks.len()];

        for block in blocks.clone() {
            let mut countdowns = entries[(block - blocks.start) as usize];
            for at in self.cfg[block].instrs.clone() {
                let instr = &self.program[at];
                if instr.has(Bits::PREAMBLE) || instr.kind() == Class::Prefetch {
                    continue;
                }
                for (counter, latency) in self.soft_latencies(at).into_iter().enumerate() {
                    let (left, producer) = &mut countdowns[counter];
                    if instr.has(FLAGS[counter]) && *left > 0 {
                        let cycles = std::mem::take(left).into();
                        stalls.push(Stall { at, cycles, cause: NAMES[counter], producer: Some(*producer) });
                    }
                    match latency {
                        Some(latency) => (*left, *producer) = (latency, at),
                        None => *left = left.saturating_sub(instr.control().cycles().into()),
                    }
                }
            }
            for next in self.mesa_successors(block).filter(|&next| next > block && next < blocks.end) {
                let entry = &mut entries[(next - blocks.start) as usize];
                *entry = std::array::from_fn(|counter| entry[counter].max(countdowns[counter]));
            }
        }
        stalls
    }

    /// Mesa's model adds up stalls that overlap, so padding that shortens several of them saves more than it costs.
    pub fn is_hidden_by_stalls(&self, at: InstrId) -> bool {
        let counts = self.overlapped_stalls.get_or_init(|| {
            let mut counts = vec![0; self.program.instrs.len()];
            for stall in self.cfg.kernels.iter().flat_map(|kernel| self.mesa_stalls(kernel)) {
                counts[stall.producer.map_or(0, |producer| producer as usize + 1)] += 1;
                counts[stall.at as usize] -= 1;
            }
            (1..counts.len()).for_each(|at| counts[at] += counts[at - 1]);
            counts
        });
        counts[at as usize] > 1
    }

    /// In Mesa's graph both halves of a two-way branch end one block, but a loop's closing jump has its own.
    fn mesa_successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + use<'_> {
        let is_second_half = |block: BlockId| {
            (block as usize) < self.cfg.blocks.len()
                && self.continues_branch(block)
                && (self.program[self.last_of(block)].kind() != Class::Jump
                    || self.target_of(block) > Some(self.last_of(block)))
        };
        let own =
            self.cfg[block].successors.iter().filter(move |&&next| !is_second_half(block + 1) || next == block + 1);
        let inherited = is_second_half(block).then(|| self.cfg[block - 1].successors.iter()).into_iter().flatten();
        own.chain(inherited).copied()
    }

    /// Mesa's `ir3_get_reg_dependent_max_waves`, with the wave size that the driver chose, or else the largest.
    pub fn occupancy_of(&self, kernel: &Kernel, used: &[u32]) -> Occupancy {
        let (file, registers) = (u32::from(self.model.register_file), used[0].max(1));
        let stage = self.program[kernel.instrs.start].control().stage;
        let is_single = self.declarations(kernel.instrs.start).any(|(kind, _)| kind == Declared::SingleWaves);
        let is_doubled = stage == Stage::FragmentOrCompute && !is_single && 2 * registers <= file;
        let waves = file / (registers << u32::from(is_doubled)) * u32::from(self.model.wave_granularity);
        Occupancy { waves: waves.min(MAX_WAVES.into()), max_waves: MAX_WAVES.into(), unit: "waves" }
    }
}
