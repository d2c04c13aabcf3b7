//! Directives, and the comments in which the driver lists a shader's inputs and outputs.

use std::ops::Range;

use gpuasm_analysis::{Access, Event, Instr, Mark, MarkKind, Origin, Program, Regs, Sync};
use gpuasm_isa::rules::INVALID_SYNTAX;
use strum::VariantArray;

use super::syntax::integer;
use super::{Frame, Place, Reader, word_len};
use crate::chip::Model;
use crate::control::{Bits, Control, Role, Stage};
use crate::opcodes::PREFETCH;
use crate::registers::{File, Register};
use crate::waits::{Queue, SY};

/// What the text says about a shader, and about some registers at its start or end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(crate) enum Declared {
    /// An input that may or may not differ between fibers.
    Input,
    PerFiberInput,
    UniformInput,
    Output,
    /// The rest of an output whose width is not given.
    PossibleOutput,
    /// The driver chose not to double the wave size. This names no registers.
    SingleWaves,
}

impl Declared {
    pub fn of(mark: &Mark) -> Option<(Self, Regs)> {
        let MarkKind::Own(kind, packed) = mark.kind else { return None };
        Some((*Self::VARIANTS.get(usize::from(kind))?, Regs { start: packed as u16, end: (packed >> 16) as u16 }))
    }
}

/// Parts of the names of the inputs that differ between the fibers of a wave.
const PER_FIBER: [&str; 11] = [
    "LOCAL_INVOCATION",
    "GLOBAL_INVOCATION",
    "VERT_ATTRIB",
    "VERTEX_ID",
    "INSTANCE_ID",
    "BARYCENTRIC",
    "FRAG_COORD",
    "TESS_COORD",
    "HEADER_IR3",
    "REL_PATCH_ID",
    "SAMPLE_",
];

impl Reader {
    fn declare(&self, kind: Declared, register: Register, components: u16, origin: Origin, out: &mut Program) {
        let regs = register.units(Model::of(self.chip), components);
        out.mark(origin, MarkKind::Own(kind as u8, i64::from(regs.start) | i64::from(regs.end) << 16), "");
    }

    pub(super) fn directive(&mut self, text: &str, frame: &Frame, origin: Origin, out: &mut Program) {
        let (name, arguments) = text[1..].split_at(word_len(&text[1..]));
        let register =
            arguments.trim_start().strip_prefix('(').and_then(|it| Register::parse(it.split(')').next()?.trim()));
        let mask = arguments.split_once("wrmask=").and_then(|(_, rest)| integer(&rest[..word_len(rest)]));
        let mask = mask.map(|mask| mask as u8 & 0xf);
        let width = mask.map_or(1, |mask| (u8::BITS - mask.leading_zeros()) as u16);
        match name {
            "fullsyncstart" | "fullsyncend" => return self.section.set(Bits::FULL_SYNC, name.ends_with("start")),
            "fullnopstart" | "fullnopend" => return self.section.set(Bits::FULL_NOP, name.ends_with("start")),
            "in" | "out" | "tex" | "invocationid" | "wgid" | "numwg" | "const" if register.is_some() => {}
            "localsize" | "buf" | "ubo" | "branchstack" | "pvtmem" | "localmem" | "constlen" | "earlypreamble" => {}
            _ if self.is_log => return,
            "in" | "out" | "tex" | "invocationid" | "wgid" | "numwg" | "const" => {
                return out.problem(origin, &INVALID_SYNTAX, format!("@{name} needs a register, as in @{name}(r0.x)"));
            }
            _ => return out.problem(origin, &INVALID_SYNTAX, format!("there is no directive @{name}")),
        }
        // Older drivers print `@out` and `@const` after the code; the others only ever start a shader.
        if !matches!(name, "out" | "const") || self.place != Place::Tail {
            if self.place == Place::Tail {
                self.place = Place::Outside;
            }
            self.enter(frame, origin, out);
        }
        match (name, register) {
            ("localsize", _) => self.stage = Stage::FragmentOrCompute,
            ("in", Some(register)) => self.declare(Declared::Input, register, width, origin, out),
            ("invocationid", Some(register)) => self.declare(Declared::PerFiberInput, register, 3, origin, out),
            ("out", Some(register)) => self.declare(Declared::Output, register, width, origin, out),
            ("tex", Some(register)) => {
                let columns = text.find('(').map_or(0, |open| open + 1)..text.find(')').unwrap_or(text.len());
                self.prefetch(register, columns, mask.unwrap_or(0xf), origin, out);
            }
            _ => {}
        }
    }

    fn prefetch(&self, first: Register, columns: Range<usize>, mask: u8, origin: Origin, out: &mut Program) {
        let role = if first.file == File::Half { Role::HALF.bits() } else { 0 };
        let write = |component| Access {
            held_by: 1,
            role,
            ..Access::write(first.plus(component).units(Model::of(self.chip), 1), columns.clone())
        };
        let accesses = (0..4).filter(|component| mask >> component & 1 == 1).map(write);
        let mut instr = Instr::new(origin, self.chip);
        let components = (u8::BITS - mask.leading_zeros()) as u8;
        (instr.opcode, instr.detail) =
            (PREFETCH, Control { components, stage: self.stage, ..Control::default() }.pack());
        out.push(instr, accesses, &[Sync::Event(Event::on(Queue::Prefetch as u8, SY))]);
    }

    /// `; FRAG: inputs: r0.x (NAME slot=57 cm=3,il=0,b=0) ...` and `; FRAG: outputs: r1.x (NAME) ...`
    pub(super) fn comment(&mut self, text: &str, origin: Origin, out: &mut Program) {
        if !matches!(self.place, Place::Tail | Place::Outside) {
            return;
        }
        if text.trim_end().ends_with(" 0 double_threadsize") {
            return out.mark(origin, MarkKind::Own(Declared::SingleWaves as u8, 0), "");
        }
        let Some((_, list)) = text.split_once(": ") else { return };
        let Some((kind @ ("inputs" | "outputs"), list)) = list.split_once(':') else { return };
        for (register, details) in list.split(')').filter_map(|entry| entry.split_once('(')) {
            let Some(register) = Register::parse(register.trim()) else { continue };
            if kind == "outputs" {
                let is_vector = details == "VARYING_SLOT_POS";
                self.declare(Declared::Output, register, if is_vector { 4 } else { 1 }, origin, out);
                self.declare(Declared::PossibleOutput, register, 4, origin, out);
            } else if !details.ends_with("b=1") {
                let mask = details.split_once("cm=").and_then(|(_, rest)| rest.chars().next()?.to_digit(16));
                let width = mask.map_or(1, |mask| (u32::BITS - mask.leading_zeros()) as u16);
                let varies = PER_FIBER.iter().any(|name| details.contains(name));
                let kind = if varies { Declared::PerFiberInput } else { Declared::UniformInput };
                self.declare(kind, register, width, origin, out);
            }
        }
        if self.is_log {
            self.place = Place::Outside;
        }
    }
}
