//! Delay slots, as the distance engine sees them. The figures are those of Mesa's `ir3_delay.c`.
//!
//! Time runs on two clocks. Mesa counts only the vector ALU and some flow instructions, which is what a fix pads to;
//! a distance is certainly too short only if it is so with every instruction counted.

use gpuasm_analysis::distances::{self, Armed, NEVER, Probe, Profile, Requirement, Shortfall, Ticks};
use gpuasm_analysis::paths::{Direction, Step};
use gpuasm_analysis::{Access, Flow, Instr, InstrId, Regs, Severity};
use gpuasm_isa::Finding;

use crate::control::{Bits, Ir3Instr, Role, access_name};
use crate::opcodes::Class;
use crate::registers::{self, A0};
use crate::rules::MISSING_DELAY;
use crate::view::View;

const BY_MESA: usize = 0;
const BY_ALL: usize = 1;
/// The only kind of hazard: a vector ALU result that is not ready.
const RESULT: u8 = 0;

/// Whether Mesa takes the instruction's cycles to pass.
pub(crate) fn is_counted(instr: &Instr) -> bool {
    match instr.kind() {
        Class::Jump | Class::Branch => false,
        class if class.is_alu() => !instr.has(Bits::SCALAR),
        _ => instr.family().category() == 0,
    }
}

/// Whether a reader of this write has to keep its distance.
pub(crate) fn is_delayed(instr: &Instr, access: &Access) -> bool {
    access.write && access.held_by == 0 && instr.kind().is_alu() && registers::is_per_fiber(access.regs)
}

impl distances::Model for View<'_> {
    #[inline]
    fn profile(&self, at: InstrId, armed: u64, profile: &mut Profile) {
        let instr = &self.program[at];
        let (control, class) = (instr.control(), instr.kind());
        let (cycles, lead) = (control.cycles(), control.lead());
        profile.ticks[BY_MESA] = lead + if is_counted(instr) { cycles } else { control.nops };
        profile.ticks[BY_ALL] = lead + cycles;
        match class {
            Class::Nop => profile.spare = control.repeat + u8::from(!instr.has(Bits::WRITTEN)),
            Class::End | Class::Chain | Class::Opaque => return profile.cures = 1 << RESULT,
            Class::Prefetch => return profile.ticks = [0; 4],
            _ => profile.spare = control.nops,
        }
        let reach = [self.model.slots().other, NEVER, NEVER, NEVER];
        for (operand, access) in (0..).zip(self.program.accesses(instr)) {
            let probe = Probe { kinds: 1 << RESULT, regs: access.regs, operand };
            if is_delayed(instr, access) {
                let elapsed = [cycles - 1 - access.step.min(control.repeat); 4];
                profile.arms.push(Armed { producer: at, regs: access.regs, elapsed, reach, kind: RESULT, operand });
            } else if armed == 0 || !registers::is_per_fiber(access.regs) {
            } else if !access.write {
                profile.trips.push(probe);
            } else if !class.is_alu() {
                // A result that is waited for lands after the ALU's, in either half of a register.
                let odd = u16::from(access.regs.start < registers::GENERAL.end);
                let regs = Regs { start: access.regs.start & !odd, end: access.regs.end + (access.regs.end & odd) };
                profile.disarms.push(Probe { regs, ..probe });
            }
        }
    }

    #[inline]
    fn requirement(&self, armed: &Armed, at: InstrId, trip: &Probe) -> Option<Requirement> {
        let (slots, consumer) = (self.model.slots(), &self.program[at]);
        let (write, read) = self.pair(armed, at, trip);
        let same_width = (Role::of(write) ^ Role::of(read)) & Role::HALF == Role::empty();
        let is_forwarded = consumer.kind().is_alu() && same_width && read.regs.start < A0.start;
        let late = if Role::of(read).contains(Role::LATE) { slots.third_source } else { 0 };
        let distance = if is_forwarded { slots.alu } else { slots.other };
        let distance = distance.saturating_sub(read.step + late + consumer.control().lead());
        Some(Requirement { clock: BY_MESA as u8, distance, row: 0 })
    }

    fn recovery(&self, shortfall: &Shortfall) -> Ticks {
        if self.delay_doubt(shortfall).is_none() { [shortfall.missing(); 4] } else { [0; 4] }
    }

    fn reserved(&self, at: InstrId) -> u8 {
        let instr = &self.program[at];
        let is_nop = instr.kind() == Class::Nop;
        if self.is_hidden_by_stalls(at)
            || self.is_near_array(at)
            || (is_nop && (self.is_predication_padding(at) || self.is_after_end(at)))
        {
            return u8::MAX;
        }
        // Taking an instruction out would move the alias runs after it against the cache lines.
        let aliases = &self.landmarks().alias_runs;
        let moves_run =
            || aliases.get(aliases.partition_point(|&run| run < at)).is_some_and(|&run| run < self.shader(at).end);
        u8::from(is_nop && !instr.has(Bits::WRITTEN) && moves_run())
    }
}

impl View<'_> {
    fn pair(&self, armed: &Armed, at: InstrId, trip: &Probe) -> (&Access, &Access) {
        let access = |at: InstrId, operand: u8| &self.program.accesses(&self.program[at])[usize::from(operand)];
        (access(armed.producer, armed.operand), access(at, trip.operand))
    }

    fn is_near_array(&self, at: InstrId) -> bool {
        let is_near = |direction| {
            let mut steps = 0;
            self.search(at, direction, |other| {
                steps += 1;
                match self.program[other].has(Bits::ARRAY) {
                    true => Step::Found,
                    false if self.cfg.block_of(other) == self.cfg.block_of(at) && other.abs_diff(at) > 12 => Step::Stop,
                    false if steps > 64 => Step::Stop,
                    false => Step::Go,
                }
            })
        };
        self.landmarks().has_arrays
            && (self.program[at].has(Bits::ARRAY) || is_near(Direction::Forward) || is_near(Direction::Backward))
    }

    fn is_after_end(&self, at: InstrId) -> bool {
        let block = self.cfg.block_at(at);
        block.predecessors.is_empty() && block.instrs.start > self.shader(at).start
    }

    /// The cycles between producer and consumer with every instruction counted.
    fn issued_between(&self, shortfall: &Shortfall) -> u8 {
        let (Shortfall { at, armed, .. }, instrs) = (shortfall, &self.program.instrs);
        // The wave issues both arms of a predicated region, and what follows a `getone`, whichever fibers run them.
        let between = instrs.get(armed.producer as usize + 1..*at as usize).unwrap_or_default().iter().take(16);
        let is_election = |it: InstrId| {
            instrs[it as usize].kind() == Class::Elect
                && self.target_of(self.cfg.block_of(it)).is_some_and(|to| it < to && to <= *at)
        };
        if (armed.producer + 1..*at).take(16).all(|it| instrs[it as usize].flow == Flow::Next || is_election(it)) {
            return armed.elapsed[BY_ALL].max(between.map(|it| it.control().cycles()).sum());
        }
        armed.elapsed[BY_ALL]
    }

    fn delay_doubt(&self, shortfall: &Shortfall) -> Option<&'static str> {
        let (write, read) = self.pair(&shortfall.armed, shortfall.at, &shortfall.trip);
        if (Role::of(write) | Role::of(read)).contains(Role::GUESSED) {
            Some("the text does not show which element of the array is meant")
        } else {
            (self.issued_between(shortfall) >= shortfall.requirement.distance)
                .then_some("it is enough if the instructions that Mesa does not count take a cycle each")
        }
    }

    pub fn word_delay(&self, shortfall: &Shortfall) -> Finding {
        let (at, producer) = (shortfall.at, shortfall.armed.producer);
        let (write, read) = self.pair(&shortfall.armed, at, &shortfall.trip);
        let register = access_name(read, shortfall.regs());
        let is_half = |access| Role::of(access).contains(Role::HALF);
        let width = match (is_half(write), is_half(read)) {
            (true, false) | (false, true) => format!(" as {}", access_name(write, write.regs)),
            _ => String::new(),
        };
        let (present, needed) = (shortfall.present(), shortfall.requirement.distance);
        let slots = if present == 1 { "slot" } else { "slots" };
        let line = self.line_name(producer);
        let message =
            format!("{register} is read {present} delay {slots} after line {line} writes it{width}; needs {needed}");
        let mut finding = self.finding(&MISSING_DELAY, at, message);
        finding.span = self.access_span(at, read);
        if let Some(doubt) = self.delay_doubt(shortfall) {
            finding.severity = Severity::Info;
            finding.message = format!("{} by Mesa's count, but {doubt}", finding.message);
        }
        finding
    }
}
