//! Works out which registers an instruction reads and writes, in which cycle, and which of them it holds.

use std::ops::Range;

use gpuasm_analysis::{Access, Event, Regs, Sync};
use smallvec::SmallVec;

use super::Reader;
use super::syntax::{Operand, Value};
use crate::chip::Model;
use crate::control::{Bits, Control, Role};
use crate::opcodes::{Class, Coordinates, Mnemonic, Slot, Suffixes, Width};
use crate::registers::{self, A0, A1, CONSTANTS, File, OUTPUTS, P0_X, Register, VARYINGS};
use crate::waits::{Queue, SS, SY, waits_of};

pub(super) struct Lowering<'a> {
    reader: &'a Reader,
    model: &'static Model,
    mnemonic: Mnemonic,
    class: Class,
    operands: &'a [Operand],
    pub control: Control,
    pub accesses: SmallVec<[Access; 16]>,
    pub syncs: SmallVec<[Sync; 6]>,
}

/// How an operand is used.
#[derive(Clone, Copy, Default)]
struct Use {
    write: bool,
    role: Role,
    step: u8,
}

const READ: Use = Use { write: false, role: Role::empty(), step: 0 };
const WRITE: Use = Use { write: true, ..READ };

impl<'a> Lowering<'a> {
    pub fn new(reader: &'a Reader, mnemonic: Mnemonic, control: Control, operands: &'a [Operand]) -> Self {
        let (model, class) = (Model::of(reader.chip), mnemonic.family().class);
        Self { reader, model, mnemonic, class, operands, control, accesses: SmallVec::new(), syncs: SmallVec::new() }
    }

    pub fn run(&mut self) {
        self.note_bits();
        let (slots, operands) = (self.mnemonic.family().operands, self.operands);
        for (position, (&slot, operand)) in slots.iter().zip(operands).enumerate() {
            self.slot(slot, position, operand);
        }
        match self.class {
            Class::Predicate => self.implicit(P0_X, READ),
            Class::End | Class::Chain => self.implicit(OUTPUTS, READ),
            // The source of `alias.tex` is read by its texture instruction.
            Class::Alias if operands.len() == 2 && !self.mnemonic.has(Suffixes::TEXTURE) => {
                self.part(&operands[1], 0, 1, READ)
            }
            Class::PreambleEnd => self.implicit(CONSTANTS, READ),
            Class::Varying if self.control.bits.contains(Bits::EI) => self.implicit(VARYINGS, WRITE),
            Class::Varying | Class::VaryingLoad => self.implicit(VARYINGS, READ),
            _ => {}
        }
        self.syncs.extend(waits_of(self.control).map(Sync::Wait));
        self.start_events();
    }

    fn register_at(&self, position: usize) -> Option<Register> {
        if let Value::Register(register) = self.operands.get(position)?.value { Some(register) } else { None }
    }

    fn note_bits(&mut self) {
        let (mnemonic, operands) = (self.mnemonic, self.operands);
        let is_negated = |position: usize| operands.get(position).is_some_and(|operand| operand.negated);
        let is_scalar = self.is_scalar();
        let bits = &mut self.control.bits;
        bits.set(Bits::SCALAR, is_scalar);
        bits.set(Bits::CONTINUES, mnemonic.has(Suffixes::CONTINUES));
        bits.set(Bits::OPPOSITE, mnemonic.has(Suffixes::OPPOSITE));
        bits.set(Bits::ALIAS_TEX, self.class == Class::Alias && mnemonic.has(Suffixes::TEXTURE));
        bits.set(Bits::FIRST_NEGATED, is_negated(0));
        bits.set(Bits::SECOND_NEGATED, is_negated(1));
        bits.set(Bits::EI, self.class == Class::Varying && operands[0].ends_inputs);
        match self.class {
            Class::MultiMove => self.control.repeat = if operands.len() == 4 { 1 } else { 3 },
            Class::Ballot => self.control.repeat = mnemonic.size.clamp(1, 4) - 1,
            _ => {}
        }
    }

    fn is_scalar(&self) -> bool {
        let writes_shared = self.register_at(0).is_some_and(|it| it.is_shared() || it.file == File::UniformPredicate);
        let reads_fiber = || match self.operands[1].value {
            Value::Register(source) => source.is_general(),
            Value::Relative(file, _) => file != File::Constant,
            _ => false,
        };
        writes_shared
            && self.model.scalar_alu
            && match self.class {
                Class::Move => !reads_fiber(),
                Class::Broadcast | Class::Ballot => false,
                class => class.is_alu(),
            }
    }

    fn slot(&mut self, slot: Slot, position: usize, operand: &Operand) {
        match slot {
            Slot::Write(Width::Step) | Slot::Read(Width::Step) => self.stepped(position, operand, slot),
            Slot::Write(Width::Mask) => self.masked(operand, WRITE),
            Slot::Update(Width::Mask) => {
                self.masked(operand, READ);
                self.masked(operand, WRITE);
            }
            Slot::Write(width) => self.vector(operand, width, WRITE),
            // The dummy fetch that only carries `(ei)` interpolates nothing.
            Slot::Read(_)
                if self.class == Class::Varying && self.register_at(0).is_some_and(|it| it.file == File::Nowhere) => {}
            Slot::Read(width) => self.vector(operand, width, READ),
            // Only the fourth word of a ray's result has to be set beforehand.
            Slot::Update(width) => {
                self.part(operand, 3, 1, READ);
                self.vector(operand, width, WRITE);
            }
            Slot::AtomicInPlace => {
                let (value, data) = (self.width(Width::Value), self.width(Width::AtomicData));
                self.control.components = value + data;
                self.part(operand, value, data, READ);
                self.part(operand, 0, value, WRITE);
                // Mesa takes the data registers to be overwritten too.
                self.part(operand, value, data, Use { role: Role::GUESSED, ..WRITE });
            }
            Slot::Address(width) => {
                if let Value::Address { base, index, .. } = operand.value {
                    let widths = [self.width(width), 1];
                    for (register, width) in [base, index].into_iter().flatten().zip(widths) {
                        self.access(register, width, &operand.columns, READ);
                    }
                }
            }
            Slot::Constants(scale) => self.constants(operand, scale),
            Slot::Predicate | Slot::Size => self.part(operand, 0, 1, READ),
            Slot::Texture(coordinates) => self.texture(coordinates),
            Slot::Target | Slot::Ignored => {}
        }
    }

    fn width(&self, width: Width) -> u8 {
        let mnemonic = self.mnemonic;
        let value = 1 + u8::from(mnemonic.has(Suffixes::WIDE));
        match width {
            Width::Step => 1,
            Width::Fixed(count) => count,
            Width::Pointer => 1 + u8::from(self.model.generation >= 5),
            Width::Mask => (u8::BITS - self.mask().leading_zeros()) as u8,
            Width::Size if mnemonic.has(Suffixes::RESIDENCY) => 1,
            Width::Size => match (mnemonic.family().operands.last(), self.operands.last().map(|it| &it.value)) {
                (Some(Slot::Size), Some(&Value::Number(size))) => size.clamp(0, 255) as u8,
                _ => mnemonic.size,
            },
            // Buffers are accessed as `untyped.4d` before a6xx, with one offset.
            Width::Dimensions if mnemonic.dimensions == 4 && mnemonic.has(Suffixes::UNTYPED) => 1,
            Width::Dimensions => mnemonic.dimensions,
            Width::Value => value,
            Width::AtomicData => value * (1 + u8::from(mnemonic.has(Suffixes::COMPARE_EXCHANGE))),
        }
    }

    fn mask(&self) -> u8 {
        self.operands[0].mask.max(1)
    }

    fn implicit(&mut self, regs: Regs, usage: Use) {
        self.units(regs, &(0..0), usage);
    }

    #[inline]
    fn units(&mut self, regs: Regs, columns: &Range<usize>, Use { write, role, step }: Use) {
        if !regs.is_empty() {
            self.accesses.push(Access { write, role: role.bits(), step, ..Access::read(regs, columns.clone()) });
        }
    }

    #[inline]
    fn access(&mut self, first: Register, count: u8, columns: &Range<usize>, mut usage: Use) {
        usage.role.set(Role::HALF, first.file == File::Half);
        self.units(first.units(self.model, count.into()), columns, usage);
    }

    /// `count` components of an operand, from its `skipped`th.
    #[inline]
    fn part(&mut self, operand: &Operand, skipped: u8, count: u8, usage: Use) {
        match operand.value {
            Value::Register(register) => self.access(register.plus(skipped), count, &operand.columns, usage),
            Value::Relative(file, offset) => self.relative(file, offset, operand, skipped, usage),
            _ => {}
        }
    }

    #[cold]
    fn relative(&mut self, file: File, offset: i32, operand: &Operand, skipped: u8, usage: Use) {
        self.control.bits |= Bits::RELATIVE;
        if skipped == 0 {
            self.units(A0, &operand.columns, READ);
        }
        if file == File::Constant {
            return self.units(CONSTANTS, &operand.columns, usage);
        }
        self.control.bits |= Bits::ARRAY;
        // Which element is meant is not known, so reads count from the first step and writes from the last.
        let step = if usage.write { self.control.repeat } else { 0 };
        if let Ok(index) = u8::try_from(offset) {
            let first = Register { file, index: index.into() }.plus(skipped);
            self.access(first, 1, &operand.columns, Use { step, role: usage.role | Role::GUESSED, ..usage });
        }
    }

    /// An ALU operand: one register in each step of a repeat.
    #[inline]
    fn stepped(&mut self, position: usize, operand: &Operand, slot: Slot) {
        let mut usage = if slot == Slot::Write(Width::Step) { WRITE } else { READ };
        if self.class == Class::MultiMove {
            let earlier = self.mnemonic.family().operands[..position].iter().filter(|&&other| other == slot);
            return self.part(operand, 0, 1, Use { step: earlier.count() as u8, role: Role::STEPPED, ..usage });
        }
        usage.role.set(Role::LATE, self.class == Class::MultiplyAdd && position == 3);
        usage.role.set(Role::STEPPED, operand.advances);
        let last = if usage.write || operand.advances { self.control.repeat } else { 0 };
        for step in 0..=last {
            self.part(operand, step, 1, Use { step, ..usage });
        }
    }

    fn vector(&mut self, operand: &Operand, width: Width, usage: Use) {
        let count = self.width(width);
        if usage.write {
            self.control.components = count;
        }
        if self.class.is_alu() && self.control.repeat > 0 {
            let role = if self.class == Class::MultiMove { Role::STEPPED } else { Role::empty() };
            (0..count).for_each(|step| self.part(operand, step, 1, Use { step, role, ..usage }));
        } else {
            self.part(operand, 0, count, usage);
        }
    }

    /// Each run of letters in the mask makes one access.
    fn masked(&mut self, operand: &Operand, usage: Use) {
        self.control.components = self.width(Width::Mask);
        let mut mask = self.mask();
        while mask != 0 {
            let skipped = mask.trailing_zeros() as u8;
            let count = (mask >> skipped).trailing_ones() as u8;
            self.part(operand, skipped, count, usage);
            mask &= u8::MAX << (skipped + count);
        }
    }

    fn constants(&mut self, operand: &Operand, scale: u8) {
        let Value::Address { base, offset, .. } = operand.value else { return };
        let mut start = Some(offset);
        if let Some(base) = base {
            self.access(base, 1, &operand.columns, READ);
            start = self.reader.a1.map(|a1| offset.saturating_add(a1.into()));
        }
        let has_size = self.class != Class::ConstantLoad
            || self.mnemonic.family().operands.last() != Some(&Slot::Size)
            || self.register_at(2).is_none();
        match start.and_then(|start| u16::try_from(start).ok()).filter(|&start| start < CONSTANTS.len() && has_size) {
            Some(index) => {
                let count = u16::from(self.width(Width::Size)) * u16::from(scale);
                self.units(Register { file: File::Constant, index }.units(self.model, count), &operand.columns, WRITE);
            }
            None => self.units(CONSTANTS, &operand.columns, Use { role: Role::GUESSED, ..WRITE }),
        }
    }

    fn texture(&mut self, coordinates: Coordinates) {
        let (mnemonic, operands) = (self.mnemonic, self.operands);
        let has = |suffix| u8::from(mnemonic.has(suffix));
        let spatial = 2 + u8::from(mnemonic.dimensions == 3);
        let plain = spatial + has(Suffixes::ARRAY) + has(Suffixes::SHADOW) + has(Suffixes::PROJECTED);
        let (first, level) = match coordinates {
            Coordinates::Plain => (plain, 0),
            Coordinates::WithLevel => (plain, 1),
            Coordinates::WithSample => (plain + 1, 0),
            Coordinates::WithGradients => (plain.max(4) + 2 * spatial, 0),
            Coordinates::Block => (2, 2),
            Coordinates::PerResult => (self.width(Width::Mask), 0),
            Coordinates::Single => (1, 0),
        };
        let second = spatial * has(Suffixes::OFFSET) + level + has(Suffixes::CLAMPED);
        let differentiated = match coordinates {
            _ if self.class != Class::TextureDerivative => 0,
            Coordinates::PerResult => first,
            _ => spatial,
        };
        let only_prefetches = self.register_at(0).is_some_and(|it| it.file == File::Nowhere);

        let mut sources = SmallVec::<[(Register, &Operand); 3]>::new();
        for operand in &operands[1..] {
            match operand.value {
                Value::Register(register) if register.file == File::Address => self.part(operand, 0, 1, READ),
                Value::Register(register) => sources.push((register, operand)),
                _ => {}
            }
        }
        if let Some((register, operand)) = mnemonic.has(Suffixes::INDIRECT).then(|| sources.pop()).flatten() {
            self.texture_source(register, operand, 2, 0);
        }
        let uses = [(if only_prefetches { 0 } else { first }, differentiated), (second.max(1), 0)];
        for ((register, operand), (count, differentiated)) in sources.into_iter().zip(uses) {
            self.texture_source(register, operand, count, differentiated);
        }
    }

    /// Reads a vector through the alias table.
    fn texture_source(&mut self, first: Register, operand: &Operand, count: u8, differentiated: u8) {
        for component in 0..count {
            let named = first.plus(component);
            let alias = self.reader.aliases.iter().rfind(|(alias, _)| *alias == named);
            if let Some(register) = alias.map_or(Some(named), |&(_, source)| source) {
                let role = if component < differentiated { Role::COORDINATE } else { Role::empty() };
                self.access(register, 1, &operand.columns, Use { role, ..READ });
            }
        }
    }

    /// Starts an event that holds the chosen accesses.
    fn hold(&mut self, event: Event, holds: impl Fn(&Access) -> bool) {
        let bit = 1 << self.syncs.iter().filter(|sync| matches!(sync, Sync::Event(_))).count();
        let mut held = false;
        for access in self.accesses.iter_mut().filter(|access| holds(access)) {
            access.held_by |= bit;
            held = true;
        }
        if held {
            self.syncs.push(Sync::Event(event));
        }
    }

    fn start_events(&mut self) {
        let destination = self.register_at(0).filter(|_| self.accesses.iter().any(|access| access.write));
        let writes_shared = destination.is_some_and(|it| it.is_shared() || it.file == File::UniformPredicate);
        if self.control.bits.contains(Bits::SCALAR) {
            let is_half = destination.is_some_and(|it| it.file == File::Half);
            let queue = match destination {
                Some(it) if it.file == File::UniformPredicate => Queue::SharedWrite,
                _ if is_half => Queue::ScalarHalf,
                _ => Queue::ScalarFull,
            };
            self.hold(Event::on(queue as u8, SS), |access| access.write);
            let is_late = |it: &Access| !it.write && (registers::is_shared(it.regs) || it.regs == A0);
            return self.hold(Event::on(Queue::ScalarFull as u8, SS), is_late);
        }
        // In an early preamble, `mova1.u` is waited for. Older listings mark it with `(r)` on its source instead.
        let sets_a1_early = || {
            let is_marked = self.mnemonic.has(Suffixes::UNIFORM) || self.operands[1].advances;
            self.model.generation >= 7 && is_marked && self.accesses.iter().any(|it| it.write && it.regs == A1)
        };
        let (ss, sy, either) = (1 << SS, 1 << SY, 1 << SS | 1 << SY);
        let (queue, result, sources) = match self.class {
            Class::Move if sets_a1_early() => (Queue::AddressWrite, SS, ss),
            class if class.is_alu() && writes_shared => (Queue::SharedWrite, SS, ss),
            Class::Special | Class::Identity | Class::Shuffle => (Queue::Special, SS, ss),
            Class::LocalLoad | Class::VaryingLoad => (Queue::LocalLoad, SS, ss),
            Class::LocalStore => (Queue::LocalStore, SS, ss),
            Class::LocalAtomic => (Queue::LocalAtomic, SS, either),
            Class::Query => (Queue::Query, SS, either),
            Class::Store => (Queue::Store, SS, ss),
            Class::ConstantStore => (Queue::ConstantStore, SS, ss),
            Class::Texture | Class::TextureDerivative | Class::TextureShuffle => (Queue::Texture, SY, either),
            Class::Load | Class::UniformLoad => (Queue::Load, SY, either),
            Class::Atomic => (Queue::Atomic, SY, either),
            Class::ConstantLoad if self.mnemonic.family().operands.last() == Some(&Slot::Size) => {
                (Queue::Unproven, SY, either)
            }
            Class::ConstantLoad => (Queue::ConstantLoad, SY, either),
            Class::Ray => (Queue::Load, SY, sy),
            _ => return,
        };
        self.hold(Event::on(queue as u8, result), |access| access.write);
        let counters = if writes_shared && sources == either { ss } else { sources };
        let preferred = if counters == sy { SY } else { SS };
        self.hold(Event { queue: queue as u8, counters, preferred }, |it| !it.write && it.regs.start < CONSTANTS.start);
        if writes_shared && result == SY {
            self.hold(Event::on(Queue::Unproven as u8, SS), |access| access.write);
        }
    }
}
