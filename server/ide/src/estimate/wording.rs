//! Stalls in words.

use gpuasm_analysis::timing::{Model, Reason, Stall, Trips};
use gpuasm_analysis::{Access, InstrId, Regs, Wait};
use gpuasm_isa::code_span;

use super::Estimator;

/// `12,345`.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

pub(super) fn about(cycles: u64) -> String {
    format!("~{} cycle{}", grouped(cycles), if cycles == 1 { "" } else { "s" })
}

impl Estimator<'_> {
    /// What a stall is for: `v[4:7], line 31`.
    pub fn subject(&self, stall: &Stall) -> String {
        let what = match (stall.reason, stall.producer) {
            (Reason::Result(regs), _) => self.register_name(stall.at, regs),
            (Reason::Wait(wait), Some(producer)) => match self.awaited(producer, wait) {
                Some(access) if access.write => self.register_name(producer, access.regs),
                Some(access) => format!("read of {}", self.register_name(producer, access.regs)),
                None => self.noun(producer).into(),
            },
            (Reason::Wait(_), None) => stall.cause.into(),
            (Reason::Full, _) => format!("{} full", stall.cause),
            (Reason::Unit, _) => format!("{} busy", stall.cause),
        };
        match stall.producer {
            Some(producer) => format!("{what}, line {}", self.check.line_name(producer)),
            None => what,
        }
    }

    /// Markdown.
    pub(super) fn reasoning(&self, stall: &Stall, is_in_loop: bool) -> String {
        let when = match stall.trips {
            Trips::Steady(_) => " on each trip of the loop",
            Trips::First if is_in_loop => " on the loop's first trip",
            Trips::First => "",
        };
        let mut text = format!("**Estimated stall: {}{when}.**", about(stall.cycles.into()));
        if let Some(producer) = stall.producer {
            text += &format!("\n\n{}\n\n{}", self.because(stall, producer), code_span(self.check.text(producer)));
            if let Some((key, value)) = self.cost(producer).memory.map(|memory| self.setting(memory)) {
                let verb = if value.is_some() { "comes from" } else { "can be set as" };
                text += &format!("\n\nIts latency {verb} `latency.{key}` in `gpuasm.toml`.");
            }
        }
        text + "\n\nThis is for one wave alone, on its slowest path. Other waves can use the time."
    }

    fn because(&self, stall: &Stall, producer: InstrId) -> String {
        let (cost, noun) = (self.cost(producer), self.noun(producer));
        let trip = if producer >= stall.at && stall.trips != Trips::First { " of an earlier trip" } else { "" };
        let place = format!("the {noun} on line {}{trip}", self.check.line_name(producer));
        let latency = about(cost.latency.into());
        match stall.reason {
            Reason::Wait(wait) => {
                let name = code_span(&self.check.machine.wait_name(stall.at, wait));
                match self.awaited(producer, wait) {
                    Some(access) if !access.write => format!("{name} waits for {place} to read its sources:"),
                    _ => format!("{name} waits for {place}, which takes {latency} and has not finished:"),
                }
            }
            Reason::Result(regs) => {
                format!("{} is ready {latency} after {place}:", code_span(&self.register_name(stall.at, regs)))
            }
            Reason::Full => format!("{} can count no more until {place} has finished:", code_span(stall.cause)),
            Reason::Unit => format!("The {} unit is taken for {} by {place}:", cost.unit, about(cost.occupies.into())),
        }
    }

    /// "load".
    pub(super) fn noun(&self, at: InstrId) -> &'static str {
        let (program, instr) = (self.check.program, &self.check.program[at]);
        program
            .events(instr)
            .next()
            .map_or("instruction", |event| self.check.machine.operation_name(instr, event.queue))
    }

    /// The operand of `producer` that a wait is for: a result, or else a source that is read late.
    fn awaited(&self, producer: InstrId, wait: Wait) -> Option<Access> {
        let (program, instr) = (self.check.program, &self.check.program[producer]);
        let raises = program.events(instr).map(|event| event.counters >> wait.counter & 1);
        let events = (0..8).zip(raises).fold(0, |events, (index, raises)| events | (raises as u8) << index);
        let held = program.accesses(instr).iter().filter(|it| it.held_by & events != 0 && it.start != it.end);
        held.min_by_key(|access| !access.write).copied()
    }

    fn register_name(&self, at: InstrId, regs: Regs) -> String {
        self.check.machine.operand_name(&self.check.program[at], regs)
    }
}
