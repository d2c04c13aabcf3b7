//! Which pipe an instruction takes on a chip: its queue, if its latency is variable, and its ports.

use super::widths::{BITS_64, Position, conversion, is_wide_multiply, matrix_shape};
use crate::chip::{Sm, VOLTA};
use crate::detail::{Detail, Traits};
use crate::latency::Port;
use crate::queue::Queue;
use crate::registers::File;
use crate::statement::{Place, Statement, Use};
use crate::table::{Opcode, Unit, Widths};

#[derive(Clone, Copy)]
pub struct Pipe {
    pub queue: Option<Queue>,
    source: Port,
    result: Port,
    /// Ordinary instructions read uniform registers as they issue; the warp's own units read them late.
    holds_uniform_sources: bool,
}

/// ptxas gives fp16 arithmetic barriers on sm_60 and sm_75, where NAK finds that the fixed latency is enough.
#[inline]
pub fn is_hedged(detail: Detail, sm: Sm) -> bool {
    matches!(sm, 60 | 75) && (detail.control.signals() != 0 || detail.is(Traits::BARE))
}

impl Pipe {
    #[inline]
    pub fn new(opcode: &Opcode, statement: &Statement, is_hedged: bool, sm: Sm) -> Self {
        let fixed = |port| Self { queue: None, source: port, result: port, holds_uniform_sources: false };
        let queued = |queue, port| Self { queue: Some(queue), ..fixed(port) };
        let math = queued(Queue::Math, Port::Decoupled);
        match opcode.unit {
            Unit::Multiply if opcode.name == "VMAD" && !has_wide_factor(statement) => fixed(Port::Alu),
            Unit::Multiply | Unit::Narrow if sm < VOLTA => math,
            Unit::RangeCheck if sm >= VOLTA => math,
            Unit::Alu if sm >= 120 => fixed(match opcode.name {
                _ if statement.has_any(BITS_64) && opcode.widths == Widths::Usual => Port::Adder,
                "IADD" => Port::Adder,
                "MOV" | "SEL" | "FSEL" | "ISETP" | "FSETP" | "IMNMX" | "VIMNMX" | "FMNMX" => Port::Select,
                _ => Port::Alu,
            }),
            Unit::Alu | Unit::Narrow | Unit::RangeCheck => fixed(Port::Alu),
            Unit::Multiply if is_wide_multiply(statement, sm) => {
                Self { result: Port::WideHigh, ..fixed(Port::WideFactor) }
            }
            Unit::Fma | Unit::Multiply => fixed(Port::Fma),
            Unit::Vote => fixed(Port::Vote),
            Unit::Counter => fixed(if statement.has("32") { Port::Alu } else { Port::Pair }),
            Unit::RangeReduction => fixed(Port::RangeReduction),
            Unit::Half | Unit::HalfAlu => {
                let port = match opcode.unit {
                    Unit::HalfAlu => Port::HalfAlu,
                    _ if statement.has("MMA") => Port::HalfMatrix,
                    _ if statement.has("F32") => Port::HalfToFloat,
                    _ => Port::Half,
                };

                match sm {
                    61 => queued(Queue::Half, Port::Decoupled),
                    _ if is_hedged => queued(Queue::Half, port),
                    _ => fixed(port),
                }
            }
            Unit::Fp64 => match sm {
                90 | 100 => fixed(Port::Fp64),
                // These run code that must also be right on their siblings with slow fp64, so both rules hold.
                70 | 80 => queued(Queue::Fp64, Port::Fp64),
                _ => Self { result: Port::Decoupled, ..queued(Queue::Fp64, Port::Fp64) },
            },
            Unit::Math => math,
            Unit::Convert => match opcode.widths {
                Widths::Convert(to, from) if conversion(statement, to, from) != (false, false) => {
                    queued(Queue::Convert64, Port::Decoupled)
                }
                _ => math,
            },
            Unit::Matrix if sm == 103 && opcode.name == "IMMA" => queued(Queue::Matrix, Port::Decoupled),
            Unit::Matrix => {
                let port = match matrix_shape(opcode, statement) {
                    Some((8, ..)) if opcode.name == "HMMA" => Port::MatrixStep,
                    Some((8, ..)) => Port::MatrixTiny,
                    _ if opcode.name == "IMMA" && sm >= 120 => Port::MatrixShort,
                    Some((_, 4.., _)) => Port::MatrixLong,
                    _ => Port::MatrixShort,
                };
                if sm < 80 { queued(Queue::Matrix, port) } else { fixed(port) }
            }
            Unit::MatrixFp64 => queued(Queue::Matrix, Port::MatrixFp64),
            Unit::Warpgroup => queued(Queue::Warpgroup, Port::Decoupled),
            Unit::Uniform => fixed(Port::Uniform),
            Unit::UniformMove => fixed(Port::UniformMove),
            Unit::UniformConstant => fixed(Port::UniformConstant),
            Unit::UniformVote => Self { result: Port::UniformVote, ..fixed(Port::Vote) },
            Unit::ToUniform if sm >= 90 => Self { result: Port::ToUniform, ..fixed(Port::Alu) },
            Unit::ToUniform | Unit::Reduction => queued(Queue::Reduction, Port::Decoupled),
            Unit::SpecialToUniform => queued(Queue::ToUniform, Port::Decoupled),
            Unit::Special => queued(Queue::Special, Port::Decoupled),
            Unit::Shared => queued(Queue::Shared, Port::Memory),
            Unit::Global | Unit::Memory => {
                // Before sm_70, what cannot reach shared memory reads its operands as late as a texture does.
                let is_late = sm < VOLTA && !matches!(opcode.name, "LD" | "ST");
                let queue = if opcode.unit == Unit::Global { Queue::Global } else { Queue::Memory };
                queued(queue, if is_late { Port::Decoupled } else { Port::Memory })
            }
            Unit::Constant => queued(Queue::Constant, Port::Decoupled),
            Unit::Texture => queued(Queue::Texture, Port::Decoupled),
            Unit::TensorMemory => queued(Queue::TensorMemory, Port::Decoupled),
            Unit::Other if opcode.name == "FENCE" && statement.has("T") => queued(Queue::TensorMemory, Port::Decoupled),
            Unit::CopyGroup => queued(Queue::CopyGroup, Port::Memory),
            Unit::Bulk => {
                Self { holds_uniform_sources: opcode.name != "UTCSHIFT", ..queued(Queue::Bulk, Port::Decoupled) }
            }
            Unit::MemoryBarrier => {
                Self { holds_uniform_sources: statement.has("EXCH"), ..queued(Queue::MemoryBarrier, Port::Decoupled) }
            }
            Unit::Barrier if sm < 80 => queued(Queue::Barrier, if sm < VOLTA { Port::Decoupled } else { Port::Memory }),
            Unit::Other | Unit::Barrier => queued(Queue::Other, Port::Decoupled),
            Unit::Branch => fixed(Port::Branch),
        }
    }

    pub fn holds(self, file: File) -> bool {
        let late = file == File::General || (file == File::Uniform && self.holds_uniform_sources);
        late && self.queue.is_some_and(|queue| queue != Queue::Barrier)
    }

    /// The port of a register's first unit, and of the rest if that is another.
    #[inline]
    pub fn ports(self, mention: &Use, position: Position) -> (Port, Option<Port>) {
        let general = mention.register.file == File::General;
        let is_matrix = (Port::MatrixStep as u8..=Port::MatrixFp64 as u8).contains(&(self.source as u8));
        match (position, self.source) {
            (Position::Result(_) | Position::Source(2), Port::WideFactor) if general => {
                (Port::WideLow, Some(Port::WideHigh))
            }
            (Position::Result(_), _) => (self.result, None),
            (Position::Source(2), _) if is_matrix && general => (Port::Accumulator, None),
            _ if mention.place == Place::ConstantHandle => (Port::UniformConstant, None),
            _ => (self.source, None),
        }
    }

    /// The port of a result that is one register.
    pub fn result_port(self) -> Port {
        self.result
    }
}

/// A type that is not printed is 32 bits wide.
fn has_wide_factor(statement: &Statement) -> bool {
    statement.modifiers.iter().filter(|it| matches!(**it, "U8" | "S8" | "U16" | "S16")).count() < 2
}
