//! What an instruction starts, waits for and orders, beyond its operands.

use gpuasm_analysis::{Access, Event, Flags, Flow, Regs, Sync, Wait};

use super::symbolic::{EXPORT_PARAMETER, EXPORT_POSITION, MSG_DEALLOC_VGPRS};
use super::{Lowered, implicit};
use crate::chip::{Family, Modes};
use crate::counters::{Counter, Queue};
use crate::decoded::{self, Modifiers};
use crate::registers::{self, EXEC, LDS_COPIES, LDS_WRITES, REPLAYS, SCALAR_STORES, SCRATCH_STORES};
use crate::table::{Encoding, Form, Op, Role, Traits};
use crate::waitcnt;

impl Lowered {
    #[inline]
    pub(super) fn add_effects(&mut self, form: Form) {
        match form.shape().encoding {
            Encoding::Sopp | Encoding::Sop1 | Encoding::Sopk => self.control(form.op()),
            Encoding::Smem => self.scalar_memory(form),
            Encoding::Ds => self.data_share(form),
            Encoding::Export => self.export(),
            Encoding::LdsDirect => self.start(Queue::ParameterLoad, is_result),
            Encoding::Vinterp => self.wait(Counter::Export, self.imm.unwrap_or(0) as u8),
            Encoding::Tensor => self.copy(form, Queue::Tensor),
            encoding if encoding.is_vmem() => self.vector_memory(form),
            _ => {}
        }
        if is_indexed(form.op()) {
            self.flags |= Flags::FENCE | Flags::GUARDED;
        }
    }

    fn wait(&mut self, counter: Counter, count: u8) {
        if count < counter.limit(self.chip.family()) {
            self.syncs.push(Sync::Wait(Wait { counter: counter as u8, count }));
        }
    }

    /// Starts an operation that holds the accesses that `holds` picks.
    fn start(&mut self, queue: Queue, holds: impl Fn(&Access) -> bool) {
        self.start_event(Event::on(queue as u8, queue.counter(self.chip.family()) as u8), holds);
    }

    fn start_event(&mut self, event: Event, holds: impl Fn(&Access) -> bool) {
        let bit = 1 << self.syncs.iter().filter(|sync| matches!(sync, Sync::Event(_))).count();
        self.accesses.iter_mut().filter(|access| holds(access)).for_each(|access| access.held_by |= bit);
        self.syncs.push(Sync::Event(event));
    }

    fn touch(&mut self, pseudo: Regs, write: bool) {
        self.accesses.push(implicit(pseudo, write));
    }

    fn control(&mut self, op: Op) {
        let family = self.chip.family();
        // From gfx12 on, the old wait ignores its operand.
        if op == Op::S_WAIT_IDLE || op == Op::S_WAITCNT && family >= Family::Gfx1200 {
            self.flags |= Flags::DRAINS | Flags::FENCE;
            return;
        }
        for field in waitcnt::fields(op, family) {
            self.flags |= Flags::SYNC_ONLY;
            // A register operand adds to the count, by an amount that the text does not give.
            if let Some(imm) = self.imm.filter(|_| self.accesses.is_empty()) {
                self.wait(field.counter, field.get(imm as i32));
            }
        }
        match op {
            Op::S_NOP | Op::S_WAITCNT_DEPCTR => self.flags |= Flags::SYNC_ONLY,
            Op::S_ENDPGM | Op::S_ENDPGM_SAVED | Op::S_ENDPGM_ORDERED_PS_DONE | Op::S_CODE_END => self.flow = Flow::Stop,
            // The trap that aborts. Compilers put unrelated code after it.
            Op::S_TRAP if self.imm == Some(2) => (self.flow, self.flags) = (Flow::Stop, Flags::FENCE),
            Op::S_BRANCH => self.flow = Flow::Jump,
            Op::S_SETPC_B64 | Op::S_RFE_B64 | Op::S_ADD_PC_I64 => {
                (self.flow, self.flags) = (Flow::Stop, self.flags | Flags::FENCE);
            }
            Op::S_CALL_B64 => (self.flow, self.flags) = (Flow::Branch, self.flags | Flags::FENCE),
            Op::S_SWAPPC_B64 => self.flags |= Flags::DRAINS | Flags::FENCE,
            Op::S_BARRIER | Op::S_BARRIER_SIGNAL | Op::S_BARRIER_SIGNAL_ISFIRST => {
                self.flags |= Flags::FENCE;
                self.touch(LDS_WRITES, false);
                self.touch(LDS_COPIES, false);
                if op == Op::S_BARRIER_SIGNAL_ISFIRST {
                    self.start(Queue::BarrierResult, is_result);
                }
            }
            Op::S_BARRIER_LEAVE => {
                self.flags |= Flags::FENCE;
                self.start(Queue::BarrierResult, is_result);
            }
            Op::S_BARRIER_INIT | Op::S_BARRIER_JOIN | Op::S_WAIT_EVENT => self.flags |= Flags::FENCE,
            Op::S_GET_BARRIER_STATE => self.start(Queue::ScalarLoad, is_result),
            Op::S_SENDMSG | Op::S_SENDMSGHALT | Op::S_SENDMSG_RTN_B32 | Op::S_SENDMSG_RTN_B64 => {
                self.flags |= Flags::FENCE;
                if op == Op::S_SENDMSG && family >= Family::Gfx1100 && self.imm == Some(MSG_DEALLOC_VGPRS.into()) {
                    self.touch(SCRATCH_STORES, false);
                }
                self.start(Queue::Message, is_result);
            }
            Op::S_BARRIER_WAIT | Op::S_TRAP | Op::S_SETHALT | Op::S_SLEEP | Op::S_WAKEUP | Op::S_ICACHE_INV => {
                self.flags |= Flags::FENCE;
            }
            // These change how later instructions are read or run.
            Op::S_SETREG_B32 | Op::S_SETREG_IMM32_B32 | Op::S_GETREG_B32 | Op::S_ROUND_MODE | Op::S_DENORM_MODE => {
                self.flags |= Flags::FENCE;
            }
            Op::S_SET_VGPR_MSB | Op::S_SET_GPR_IDX_OFF | Op::S_ALLOC_VGPR => self.flags |= Flags::FENCE,
            Op::S_CMOV_B32 | Op::S_CMOV_B64 | Op::S_CMOVK_I32 => self.flags |= Flags::GUARDED,
            _ => {}
        }
    }

    fn accesses_memory(&mut self, form: Form) {
        let traits = form.shape().flags;
        self.flags.set(Flags::READS_MEMORY, traits.contains(Traits::LOAD));
        self.flags.set(Flags::WRITES_MEMORY, traits.contains(Traits::STORE));
        let is_cache_operation = form.shape().slots().is_empty();
        let is_volatile = self.modifiers.intersects(Modifiers::GLC | Modifiers::COHERENT);
        self.flags
            .set(Flags::FENCE, traits.intersects(Traits::ATOMIC | Traits::GWS) || is_cache_operation || is_volatile);
    }

    fn scalar_memory(&mut self, form: Form) {
        use Op as O;
        let op = form.op();
        if matches!(op, O::S_PREFETCH_DATA | O::S_PREFETCH_INST | O::S_BUFFER_PREFETCH_DATA)
            || matches!(op, O::S_PREFETCH_DATA_PC_REL | O::S_PREFETCH_INST_PC_REL)
        {
            return;
        }
        self.accesses_memory(form);
        if matches!(op, O::S_MEMTIME | O::S_MEMREALTIME) {
            self.flags = Flags::FENCE;
        }
        let has_result = self.accesses.iter().any(is_result);
        let stores = !has_result && self.flags.contains(Flags::WRITES_MEMORY);
        if self.chip.family() == Family::Gfx1010 && form.shape().slots().len() > 2 {
            self.touch(SCALAR_STORES, stores);
        }
        self.start(if stores { Queue::ScalarStore } else { Queue::ScalarLoad }, is_result);
        self.translate(Queue::ScalarTranslation, Counter::Km);
    }

    fn data_share(&mut self, form: Form) {
        let traits = form.shape().flags;
        if form.op() == Op::DS_NOP {
            return;
        }
        self.accesses_memory(form);
        if traits.contains(Traits::ASYNC) {
            return self.start(Queue::AsyncLoad, |_| false);
        }
        if traits.contains(Traits::GDS) || self.modifiers.contains(Modifiers::GDS) {
            if !self.accesses.iter().any(|access| access.regs == registers::M0) {
                self.accesses.push(implicit(registers::M0, false));
            }
            self.start(Queue::Gds, is_result);
            return self.start(Queue::GdsSources, is_read_late);
        }
        // An atomic reads LDS too, even if it has no result.
        if traits.contains(Traits::LOAD) {
            self.touch(LDS_COPIES, false);
        }
        if traits.contains(Traits::STORE) {
            self.touch(LDS_WRITES, true);
        }
        self.start(if traits.contains(Traits::STORE) { Queue::LdsWrite } else { Queue::LdsRead }, is_result);
    }

    fn export(&mut self) {
        self.flags |= Flags::WRITES_MEMORY;
        let queue = match self.imm.unwrap_or(0) {
            EXPORT_PARAMETER.. => Queue::ParameterExport,
            EXPORT_POSITION..=16 => Queue::PositionExport,
            _ => Queue::ColourExport,
        };
        self.start(queue, is_read_late);
    }

    /// A copy between LDS and memory, on `inward` if it fills LDS.
    fn copy(&mut self, form: Form, inward: Queue) {
        self.flags |= Flags::READS_MEMORY | Flags::WRITES_MEMORY;
        let fills_lds = form.op().name().contains("_load");
        if fills_lds {
            // Each copy fills its own part of LDS, so it does not stand in for the earlier ones.
            self.flags |= Flags::GUARDED;
            self.touch(LDS_COPIES, true);
        }
        let outward = match inward {
            Queue::AsyncLoad => Queue::AsyncStore,
            Queue::LdsDma => Queue::Store,
            _ => inward,
        };
        self.start(if fills_lds { inward } else { outward }, is_result);
    }

    fn vector_memory(&mut self, form: Form) {
        let (shape, family) = (form.shape(), self.chip.family());
        if shape.flags.contains(Traits::ASYNC) {
            return self.copy(form, Queue::AsyncLoad);
        }
        if shape.flags.contains(Traits::LDS_DMA) {
            return self.copy(form, Queue::LdsDma);
        }
        if matches!(form.op(), Op::GLOBAL_PREFETCH_B8 | Op::FLAT_PREFETCH_B8) {
            return;
        }
        self.accesses_memory(form);
        match form.op() {
            Op::GLOBAL_INV => return self.start(Queue::Invalidate, |_| false),
            Op::GLOBAL_WB | Op::GLOBAL_WBINV | Op::BUFFER_WBL2 => return self.start(Queue::WriteBack, |_| false),
            _ if shape.slots().is_empty() => return,
            _ => {}
        }
        let queue = self.vector_queue(form);
        if queue == Queue::ScratchStore && family >= Family::Gfx1100 {
            self.touch(SCRATCH_STORES, true);
        }
        self.start(queue, is_result);
        match queue {
            Queue::FlatLoad | Queue::FlatStore => self.start(Queue::FlatLds, is_result),
            _ if shape.encoding == Encoding::Flat => self.start(Queue::FlatLds, |_| false),
            _ => {}
        }
        if family == Family::Gfx1250 {
            self.touch(REPLAYS, false);
            self.translate(Queue::VectorTranslation, queue.counter(family));
            if shape.flags.intersects(Traits::ATOMIC) && shape.encoding.is_flat_family() {
                self.touch(REPLAYS, true);
            }
        }
    }

    fn vector_queue(&self, form: Form) -> Queue {
        let (shape, family) = (form.shape(), self.chip.family());
        let stores = shape.flags.contains(Traits::STORE) && !shape.flags.contains(Traits::ATOMIC_RETURN);
        // gfx8 has no global instructions, so compilers use flat ones; with tgsplit there is no LDS to reach.
        let may_be_lds = family != Family::Gfx8 && !self.chip.modes.contains(Modes::TGSPLIT);
        let accelerates = || family == Family::Gfx1150 && self.chip.name() != "gfx1153";
        match shape.encoding {
            Encoding::Flat if may_be_lds && stores => Queue::FlatStore,
            Encoding::Flat if may_be_lds => Queue::FlatLoad,
            Encoding::Image if stores => Queue::ImageStore,
            Encoding::Scratch if stores => Queue::ScratchStore,
            _ if stores => Queue::Store,
            _ if shape.flags.contains(Traits::BVH) => Queue::Bvh,
            _ if shape.flags.contains(Traits::POINT_SAMPLE) && accelerates() => Queue::PointSample,
            _ if shape.flags.contains(Traits::SAMPLER) => Queue::Sample,
            _ if shape.flags.contains(Traits::MSAA) => Queue::MsaaLoad,
            _ => Queue::Load,
        }
    }

    /// gfx1250 replays an access after a page fault, so its sources stay in use until its address is translated.
    /// That has happened too once the access itself, on `finished`, is done.
    fn translate(&mut self, queue: Queue, finished: Counter) {
        if self.chip.family() == Family::Gfx1250 {
            let event = Event::on(queue as u8, Counter::X as u8);
            self.start_event(Event { counters: event.counters | 1 << finished as u8, ..event }, |access| !access.write);
        }
    }
}

/// M0 picks the register that these really access, so whatever is waited for before one may be needed by it.
#[inline]
fn is_indexed(op: Op) -> bool {
    use Op as O;
    matches!(op, O::V_MOVRELS_B32 | O::V_MOVRELD_B32 | O::V_MOVRELSD_B32 | O::V_MOVRELSD_2_B32 | O::V_SWAPREL_B32)
        || matches!(op, O::S_MOVRELS_B32 | O::S_MOVRELS_B64 | O::S_MOVRELD_B32 | O::S_MOVRELD_B64 | O::S_MOVRELSD_2_B32)
        || op == O::S_SET_GPR_IDX_ON
}

fn is_result(access: &Access) -> bool {
    access.write
}

/// Exports and GDS accesses read their vector registers, and EXEC, long after they issue.
fn is_read_late(access: &Access) -> bool {
    let is_source = registers::is_vector(access.regs) && decoded::role(access) != Role::Old;
    !access.write && (is_source || access.regs.overlaps(EXEC))
}
