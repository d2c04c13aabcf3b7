//! Turns one instruction statement into an instruction of the neutral program.

mod banks;
mod effects;
pub mod modifier;
mod operand;
pub mod select;
mod size;
pub mod symbolic;
mod target;
pub mod varying;

use std::ops::Range;

use gpuasm_analysis::{Access, Flags, Flow, Instr, Origin, Program, Regs, Sync};
use gpuasm_isa::rules::{INVALID_SYNTAX, UNANALYSED};
use gpuasm_isa::stencils::Operands;
use smallvec::SmallVec;

use banks::BANK_UNITS;
pub use banks::VgprBanks;
use modifier::Modified;
use operand::Operand;
use select::Candidates;
use varying::Varying;

use crate::chip::{Chip, Family};
use crate::decoded::{self, Modifiers};
use crate::marks::Fact;
use crate::registers::{self, EXEC, M0, SCC, VCC};
use crate::source::Kind;
use crate::table::{Accepts, Encoding, Form, Implicit, Op, Role, Slot, Traits};
use crate::waitcnt;

type Node<'a> = gpuasm_syntax::Node<'a, Kind>;
/// The value of an expression. It is asked about labels and relocations too, so `None` is no fault in itself.
pub type Evaluate<'a> = &'a dyn Fn(Node) -> Option<i64>;

/// Where a statement stands.
#[derive(Clone, Copy)]
pub struct Site {
    pub chip: Chip,
    /// It starts where the statement's node does.
    pub origin: Origin,
    /// Its address in a listing.
    pub address: Option<u32>,
}

/// An expression that must have a value has none. It is the last one that `Evaluate` was asked about.
pub struct NoValue;

/// Columns are those of the nodes. The boxes keep results small enough for registers.
pub enum Fault {
    Opcode(Box<(Range<usize>, String)>),
    Operand(Box<(Range<usize>, String)>),
    NoValue,
}

impl Fault {
    #[cold]
    fn operand(columns: Range<usize>, message: impl Into<String>) -> Self {
        Self::Operand(Box::new((columns, message.into())))
    }
}

#[inline]
fn required(expression: Node, evaluate: Evaluate) -> Result<i64, Fault> {
    evaluate(expression).ok_or(Fault::NoValue)
}

/// Pushes exactly one instruction for an `Instruction` or `DualInstruction` node, with its marks. A fault in it is
/// reported here, except for a missing value, which the caller can explain better. `banks` is state that the
/// caller keeps from one statement to the next. Returns the operands that may vary, if a stencil can stand for it.
pub fn instruction(
    node: Node,
    site: Site,
    banks: &mut VgprBanks,
    evaluate: Evaluate,
    program: &mut Program,
) -> Result<Option<Operands<Varying>>, NoValue> {
    let mut lowered = Lowered::new(site, node.range().start, *banks);
    let lowering = match node.kind() {
        Kind::DualInstruction => lowered.dual(node, evaluate, program),
        _ => lowered.single(node, evaluate, program),
    };
    let problem = match lowering {
        Ok(form) => {
            banks.follow(form.op(), lowered.imm);
            lowered.push(form, program);
            return Ok(Some(lowered.varying).filter(|_| !VgprBanks::are_set_by(form.op())));
        }
        Err(Fault::Opcode(it)) => Ok((&UNANALYSED, *it)),
        Err(Fault::Operand(it)) => Ok((&INVALID_SYNTAX, *it)),
        Err(Fault::NoValue) => Err(NoValue),
    };
    let outcome = problem.map(|(rule, (columns, message))| program.problem(lowered.place(columns), rule, message));
    unknown(node.text(), site, program);
    outcome.map(|()| None)
}

/// Pushes a four-byte instruction whose effects are unknown. So that one fault gives one finding, `text` that starts
/// like a wait waits for everything, and one that starts like a jump does not fall through.
pub fn unknown(text: &str, site: Site, program: &mut Program) {
    let starts = |prefix: &str| text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let mut instr = Instr::new(site.origin, site.chip.into());
    (instr.address, instr.class) = (site.address, 4);
    instr.flags = if starts("s_wait") { Flags::UNKNOWN | Flags::DRAINS } else { Flags::UNKNOWN };
    if starts("s_branch") || starts("s_endp") || starts("s_setpc") {
        instr.flow = Flow::Stop;
    }
    program.push(instr, [], &[]);
}

/// An instruction in the making.
struct Lowered {
    chip: Chip,
    site: Site,
    /// The column at which the statement starts.
    start: usize,
    banks: VgprBanks,
    accesses: SmallVec<[Access; 16]>,
    syncs: SmallVec<[Sync; 4]>,
    flags: Flags,
    flow: Flow,
    modifiers: Modifiers,
    imm: Option<i64>,
    size: u32,
    literal: u32,
    /// 1 while reading the second half of a dual-issue pair.
    half: u8,
    varying: Operands<Varying>,
}

impl Lowered {
    #[inline]
    fn new(site: Site, start: usize, banks: VgprBanks) -> Self {
        Self {
            chip: site.chip,
            site,
            start,
            banks,
            accesses: SmallVec::new(),
            syncs: SmallVec::new(),
            flags: Flags::empty(),
            flow: Flow::Next,
            modifiers: Modifiers::empty(),
            imm: None,
            size: 0,
            literal: 0,
            half: 0,
            varying: Operands::new(),
        }
    }

    #[inline]
    fn push(&self, form: Form, program: &mut Program) {
        let mut instr = Instr::new(self.site.origin, self.chip.into());
        (instr.address, instr.flow, instr.flags) = (self.site.address, self.flow, self.flags);
        (instr.opcode, instr.class) = (form.0, self.size + self.literal);
        instr.detail = decoded::pack(self.modifiers, self.imm);
        program.push(instr, self.accesses.iter().copied(), &self.syncs);
    }

    fn place(&self, columns: Range<usize>) -> Origin {
        self.site.origin.part(columns.start.saturating_sub(self.start)..columns.end.saturating_sub(self.start))
    }

    fn single(&mut self, node: Node, evaluate: Evaluate, program: &mut Program) -> Result<Form, Fault> {
        let form = self.statement(node, evaluate, program)?;
        if form.shape().encoding == Encoding::Vopd {
            return Err(Fault::operand(node.range(), "expected `::` and the other half of the pair"));
        }
        self.add_effects(form);
        Ok(form)
    }

    fn dual(&mut self, node: Node, evaluate: Evaluate, program: &mut Program) -> Result<Form, Fault> {
        let mut first = None;
        for half in node.children().filter(|half| half.kind() == Kind::Instruction) {
            let form = self.statement(half, evaluate, program)?;
            if form.shape().encoding != Encoding::Vopd {
                return Err(Fault::operand(half.range(), "only `v_dual_` instructions can be paired"));
            }
            (first, self.half) = (first.or(Some(form)), 1);
        }
        // The short encoding has room for one even and one odd result, and its halves share a literal.
        let first = first.ok_or_else(|| Fault::operand(node.range(), "expected two instructions"))?;
        let parities = self.accesses.iter().filter(|access| access.write).map(|access| access.regs.start / 2 % 2);
        if parities.sum::<u16>() != 1 || self.modifiers.contains(Modifiers::SIGN) || size::is_late_half(first) {
            self.size = 12;
        }
        (self.size, self.literal) = ((self.size + self.literal).min(12), 0);
        Ok(first)
    }

    fn statement(&mut self, node: Node, evaluate: Evaluate, program: &mut Program) -> Result<Form, Fault> {
        let mut children = (0..).zip(node.children());
        let Some((_, mnemonic)) = children.next() else {
            return Err(Fault::operand(node.range(), "expected a mnemonic"));
        };
        let candidates = Candidates::of(mnemonic, self.chip)?;
        let (first, encoding) = (candidates.first(), candidates.first().shape().encoding);
        if matches!(first.op(), Op::S_WAITCNT | Op::S_WAITCNT_DEPCTR | Op::S_DELAY_ALU) {
            self.imm = Some(symbolic::named_fields(first.op(), node, self.chip.family(), evaluate)?);
            self.size = 4;
            return Ok(first);
        }

        let (mut operands, mut modified) = (SmallVec::<[Operand; 8]>::new(), Modified::default());
        for (index, child) in children {
            match child.kind() {
                Kind::Comment => {}
                Kind::Modifier => modified.take(child, encoding, evaluate)?,
                // A buffer's scalar offset, and not the cache control of that name.
                Kind::Identifier
                    if index == 4 && child.text() == "scc" && matches!(encoding, Encoding::Mubuf | Encoding::Mtbuf) =>
                {
                    operands.push(Operand::read(child, index, evaluate)?);
                }
                Kind::Identifier if modified.take_flag(child.text(), encoding) => {}
                Kind::Register if encoding == Encoding::Image && index > 2 && child.text() == "a16" => {}
                _ => {
                    let operand = Operand::read(child, index, evaluate)?;
                    if operand.is == Accepts::VGPR
                        && operand.regs.end > BANK_UNITS
                        && self.chip.family() != Family::Gfx1250
                    {
                        return Err(Fault::operand(operand.columns(), "this runs past the last VGPR, v255"));
                    }
                    modified.flags.set(Modifiers::SIGN, operand.signed || modified.flags.contains(Modifiers::SIGN));
                    operands.push(operand);
                }
            }
        }
        // Older assemblers wanted a data operand on a load into LDS, though nothing uses it.
        let has_idle_data =
            modified.flags.contains(Modifiers::LDS) && encoding == Encoding::Mubuf && operands.len() == 4;
        let operands = &mut operands[has_idle_data.into()..];
        let mut wanted = modified.flags;
        if encoding.is_valu() && size::needs_long_form(first, operands, &modified, self.chip) {
            wanted |= Modifiers::WIDE;
        }
        let form = candidates.select(operands, wanted).or_else(|| candidates.select_leniently(operands, wanted));
        let form = form.ok_or_else(|| candidates.mismatch(node, operands, wanted))?;

        let (shape, first_access) = (form.shape(), self.accesses.len());
        self.size = self.size.max(shape.size.into());
        self.modifiers |= modified.flags;
        // The last bit of `op_sel` picks the result's half, and the last two of four its byte.
        let result_bit = if shape.flags.contains(Traits::FP8_BYTE_SEL) { 2 } else { operands.len().clamp(1, 8) - 1 };
        if shape.flags.contains(Traits::OP_SEL) && modified.op_sel >> result_bit != 0 {
            self.modifiers |= Modifiers::PARTIAL_RESULT;
        }
        for (slot, operand) in shape.slots().iter().zip(&*operands) {
            let child = || node.children().nth(operand.child.into()).unwrap_or(node);
            if operand.scattered
                || encoding == Encoding::Image && slot.role == Role::Vaddr && size::is_address_list(child(), self.chip)
            {
                self.address_list(child(), slot, form, evaluate)?;
            } else if !operand.is_constant() {
                let regs = self.accessed(operand.regs, slot, form, &modified);
                self.access(regs, operand.columns(), slot, form);
                self.note_register(operand, child(), slot, first);
            } else if !(slot.accepts & operand.is).contains(Accepts::OFF) {
                self.constant(child(), slot, form, evaluate, program)?;
            }
        }
        if encoding.is_vmem() || modified.imm.is_some() {
            self.imm = modified.imm;
            self.note_new_imm();
        }
        modified.offsets.into_iter().for_each(|(columns, shift)| self.note(columns, Varying::Offset(shift)));
        self.add_implicit(form, first_access);
        if matches!(form.op(), Op::S_SETPC_B64 | Op::S_SWAPPC_B64 | Op::S_ADD_PC_I64) {
            program.mark(self.site.origin, Fact::IndirectJump.mark(0), "");
        }
        Ok(form)
    }

    /// The registers that an operand really covers.
    #[inline]
    fn accessed(&self, written: Regs, slot: &Slot, form: Form, modified: &Modified) -> Regs {
        let (shape, family) = (form.shape(), self.chip.family());
        if !matches!(slot.role, Role::Data | Role::Vdst) || shape.encoding.is_valu() || !registers::is_vector(written) {
            return written;
        }
        let whole = registers::whole(written);
        if shape.flags.intersects(Traits::LOW_HALF | Traits::HIGH_HALF) {
            // With ECC, and from gfx11 on, a 16-bit load rewrites the whole register.
            let merges = family >= Family::Gfx1100 || (Family::Gfx908..=Family::Gfx950).contains(&family);
            return match () {
                () if slot.write && (merges || family == Family::Gfx8) || whole.len() != 2 => whole,
                () if written != whole => written,
                () if shape.flags.contains(Traits::HIGH_HALF) => registers::high(whole),
                () => registers::low(whole),
            };
        }
        if shape.encoding != Encoding::Image || shape.flags.intersects(Traits::ATOMIC | Traits::BVH) {
            return written;
        }
        // Disassemblers may print fewer data registers than `dmask` selects.
        let channels = modified.dmask.count_ones() as u16;
        let dwords = if modified.flags.contains(Modifiers::D16) { channels.div_ceil(2) } else { channels };
        Regs { end: whole.end.max((whole.start + 2 * dwords).min(registers::VECTOR.end)), ..whole }
    }

    #[inline]
    fn access(&mut self, regs: Regs, columns: Range<usize>, slot: &Slot, form: Form) {
        if regs.is_empty() {
            return;
        }
        let columns = columns.start - self.start..columns.end - self.start;
        let regs = self.banks.rebank(regs, slot, form);
        let access = Access { role: slot.role as u8, step: self.half, ..Access::read(regs, columns) };
        if slot.read {
            self.accesses.push(access);
        }
        if slot.write {
            self.accesses.push(Access { write: true, ..access });
        }
    }

    fn address_list(&mut self, list: Node, slot: &Slot, form: Form, evaluate: Evaluate) -> Result<(), Fault> {
        self.modifiers |= Modifiers::ADDRESS_LIST;
        for element in list.children() {
            self.access(operand::register(element, evaluate)?.unwrap_or_default(), element.range(), slot, form);
        }
        // The first address is in the instruction, and the others take a byte each.
        if self.chip.family() < Family::Gfx1200 {
            self.size += (list.children().count() as u32 - 1).next_multiple_of(4);
        }
        Ok(())
    }

    fn constant(
        &mut self,
        node: Node,
        slot: &Slot,
        form: Form,
        evaluate: Evaluate,
        program: &mut Program,
    ) -> Result<(), Fault> {
        let (op, value) = (form.op(), symbolic::constant(form.op(), node, evaluate));
        let is_count = || op == Op::S_NOP || op == Op::S_CLAUSE || !waitcnt::fields(op, self.chip.family()).is_empty();
        if value.is_none() && is_count() {
            required(node, evaluate)?;
        }
        if slot.accepts == Accepts::LABEL {
            if op == Op::S_CALL_B64 {
                program.mark(self.site.origin, Fact::Call.mark(0), "");
            }
            self.mark_branch(node, value, program);
            self.flow = Flow::Branch;
            if node.kind() == Kind::Identifier {
                self.note(node.range(), Varying::Label);
            }
        } else if value.is_none() && form.shape().encoding.is_salu() && slot.accepts != Accepts::CONSTANT {
            self.mark_address(node, program);
        }
        let has_literal = form.shape().slots().iter().any(|slot| slot.role == Role::Imm);
        if slot.accepts.intersects(Accepts::VGPR | Accepts::SGPR) && !has_literal && !form.shape().encoding.is_vmem() {
            self.literal = self.literal.max(size::literal(node, value, slot, form, self.chip, evaluate));
        }
        self.imm = match (op, self.imm) {
            (Op::S_SETREG_IMM32_B32, Some(register)) => Some(register & 0xffff | value.unwrap_or(0) << 16),
            // Its bits depend on the operand's type.
            _ if operand::unwrap(node).0.kind() == Kind::Float => None,
            _ => value,
        };
        self.note_constant(node, form);
        Ok(())
    }

    #[inline]
    fn add_implicit(&mut self, form: Form, first_access: usize) {
        let shape = form.shape();
        let is_half_load = shape.flags.intersects(Traits::LOW_HALF | Traits::HIGH_HALF) && !shape.encoding.is_valu();
        if let Some(role) = shape.tied
            && let Some(&result) = self.accesses.get(first_access)
        {
            match is_half_load {
                true => self.flags.set(Flags::GUARDED, result.regs.len() > 1),
                false => self.accesses.push(Access { write: false, role: role as u8, ..result }),
            }
        }
        let mask = |pair| registers::lane_mask(pair, self.chip);
        // A pair's second half reads EXEC no more than its first.
        let reads = if self.half == 0 { shape.reads } else { shape.reads - Implicit::EXEC };
        for (names, write) in [(reads, false), (shape.writes, true)] {
            if names.is_empty() {
                continue;
            }
            // The scalar instructions that touch EXEC unasked come in two widths, like their first operand.
            let exec = match self.accesses.get(first_access).filter(|_| shape.encoding == Encoding::Sop1) {
                Some(first) => Regs::new(EXEC.start, first.regs.len().min(2)),
                None => mask(EXEC),
            };
            let all = [(Implicit::EXEC, exec), (Implicit::VCC, mask(VCC)), (Implicit::M0, M0), (Implicit::SCC, SCC)];
            for (_, regs) in all.into_iter().filter(|(name, _)| names.contains(*name)) {
                self.accesses.push(Access { step: self.half, ..implicit(regs, write) });
            }
        }
    }
}

#[inline]
fn implicit(regs: Regs, write: bool) -> Access {
    Access { write, role: Role::Implicit as u8, ..Access::read(regs, 0..0) }
}
