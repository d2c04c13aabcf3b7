//! How many registers each operand stands for. SASS prints only the first of a range.

use crate::chip::{Sm, VOLTA};
use crate::registers::File;
use crate::statement::{OperandKind, Place, Statement, Use, number};
use crate::table::{Opcode, Unit, Widths};

pub const BITS_64: &[&str] = &["64", "U64", "S64"];
const INTEGERS_64: &[&str] = &["U64", "S64"];

/// An instruction's widths, by the position of the operand among those that are not predicates.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    results: [u16; 2],
    /// The last holds for all further sources. Addresses are not counted.
    sources: [u16; 4],
    addresses: [u16; 2],
    /// A uniform source that is a handle, whatever its position.
    handle: Option<u16>,
    matrix_descriptor: u16,
}

#[derive(Clone, Copy)]
pub enum Position {
    Result(usize),
    Source(usize),
    Address(usize),
}

impl Layout {
    const fn all(width: u16) -> Self {
        Self::of(width, width)
    }

    const fn of(result: u16, source: u16) -> Self {
        Self { results: [result; 2], sources: [source; 4], addresses: [1; 2], handle: None, matrix_descriptor: 2 }
    }

    #[inline]
    pub fn new(opcode: &Opcode, statement: &Statement, sm: Sm) -> Self {
        let pair_if = |wide: bool| 1 + u16::from(wide);
        match opcode.widths {
            Widths::Usual => Self::all(pair_if(statement.has_any(BITS_64))),
            Widths::Single | Widths::PredicateMask => Self::all(1),
            Widths::Double => Self::all(2),
            Widths::DoubleSources => Self::of(1, pair_if(opcode.unit == Unit::Fp64 || statement.has_any(BITS_64))),
            Widths::Multiply => {
                let addend = pair_if(is_wide_multiply(statement, sm));
                Self { sources: [1, 1, addend, 1], ..Self::all(pair_if(statement.has("WIDE"))) }
            }
            Widths::Convert(to_float, from_float) => {
                let (result, source) = conversion(statement, to_float, from_float);
                Self::of(pair_if(result), pair_if(source))
            }
            Widths::Counter => Self::all(pair_if(sm >= VOLTA && !statement.has("32"))),
            Widths::Memory => {
                let address = pair_if(statement.has("E"));
                let first = if opcode.name == "LDGSTS" { 1 } else { address };
                Self { addresses: [first, address], ..Self::all(data_width(statement)) }
            }
            Widths::MatrixMove => Self::all(if statement.has("4") { 4 } else { pair_if(statement.has("2")) }),
            Widths::TensorMemory => {
                let repeats = statement.modifiers.iter().find_map(|it| it.strip_prefix('x')?.parse::<u8>().ok());
                let each = if statement.has("16dp256bit") { 4 } else { pair_if(statement.has("16dp128bit")) };
                Self::all(u16::from(repeats.unwrap_or(1)) * each)
            }
            Widths::MemoryBarrier => Self::of(2, pair_if(statement.has("EXCH"))),
            Widths::Matrix => matrix(opcode, statement),
            Widths::Warpgroup => warpgroup(opcode, statement),
            Widths::Texture => texture(opcode, statement, sm),
            Widths::Surface => surface(opcode, statement),
            Widths::BulkCopy => {
                let from_global = statement.modifiers.iter().rfind(|it| matches!(**it, "S" | "G")) == Some(&"G");
                Self { addresses: [2, pair_if(from_global)], ..Self::all(1) }
            }
            Widths::TensorCopy => {
                let rank = statement.modifiers.iter().find_map(|it| it.strip_suffix('D')?.parse::<u8>().ok());
                let before_coordinates = match opcode.name {
                    "UTMALDG" => 2,
                    "UTMAPF" => 0,
                    _ => 1,
                };
                Self { addresses: [rank.map_or(2, |rank| u16::from(rank) + before_coordinates), 2], ..Self::all(1) }
            }
            Widths::Transpose => Self::of(pair_if(statement.has("U4TO8")), 1),
        }
    }

    #[inline]
    pub fn width(&self, mention: &Use, position: Position) -> u16 {
        let nth = |widths: &[u16], index: usize| widths[index.min(widths.len() - 1)];
        if let Some(len) = mention.len {
            return len;
        }
        match (mention.place, position) {
            _ if !matches!(mention.register.file, File::General | File::Uniform) => 1,
            (Place::Index, _) => 1,
            (Place::ConstantHandle | Place::Descriptor, _) => 2,
            (Place::MatrixDescriptor, _) => self.matrix_descriptor,
            (_, Position::Address(index)) => nth(&self.addresses, index),
            (_, Position::Result(index)) => nth(&self.results, index),
            (_, Position::Source(index)) => {
                let handle = self.handle.filter(|_| mention.register.file == File::Uniform);
                handle.unwrap_or(nth(&self.sources, index))
            }
        }
    }
}

/// Whether the addend is 64 bits wide.
pub fn is_wide_multiply(statement: &Statement, sm: Sm) -> bool {
    statement.has("WIDE") || (sm >= VOLTA && statement.has("HI"))
}

/// Whether the result and the source are 64 bits wide. Types that are the default are not printed.
pub fn conversion(statement: &Statement, to_float: bool, from_float: bool) -> (bool, bool) {
    let mut floats = statement
        .modifiers
        .iter()
        .filter(|it| matches!(&it.as_bytes(), [b'F' | b'f', b'0'..=b'9', _] | [b'B', b'F', ..]));
    let (first, last) = (floats.next(), floats.next_back());
    let is_double = |float: Option<&&str>| float.is_some_and(|float| float.ends_with("64"));
    let integer = statement.has_any(INTEGERS_64);
    (if to_float { is_double(first) } else { integer }, if from_float { is_double(last.or(first)) } else { integer })
}

fn data_width(statement: &Statement) -> u16 {
    let width = |modifier: &&str| match *modifier {
        "128" | "256" | "F32x4" | "F16x8" | "BF16x8" => 4,
        "64" | "U64" | "S64" | "F64" | "F32x2" | "F16x4" | "BF16x4" => 2,
        _ => 1,
    };
    statement.modifiers.iter().map(width).max().unwrap_or(1)
}

/// The rows of the result, and how many registers hold each thread's share of A and of B.
pub fn matrix_shape(opcode: &Opcode, statement: &Statement) -> Option<(u16, u16, u16)> {
    let (rows, depth) = statement.modifiers.iter().find_map(|shape| {
        let shapes = [("16x8x", 16), ("8x8x", 8), ("168", 16), ("88", 8), ("m16n8k", 16), ("m8n8k", 8)];
        shapes.iter().find_map(|&(start, rows)| Some((rows, shape.strip_prefix(start)?.parse::<u16>().ok()?.min(512))))
    })?;
    let bits = match opcode.name {
        "HMMA" if statement.has("TF32") => 32,
        "HMMA" => 16,
        "DMMA" => 64,
        "BMMA" => 1,
        "OMMA" => 4,
        _ if statement.has_any(&["S4", "U4", "I4"]) => 4,
        _ => 8,
    };
    let registers = |elements: u16| (u32::from(elements) * bits / (32 * 32)) as u16;
    Some((rows, registers(rows * depth) >> u16::from(statement.has("SP")), registers(8 * depth)))
}

fn matrix(opcode: &Opcode, statement: &Statement) -> Layout {
    match matrix_shape(opcode, statement) {
        Some((8, ..)) if opcode.name == "HMMA" => Layout::all(2),
        Some((rows, a, b)) => {
            let halves = statement.has("F16") && !statement.has("F32");
            let sum = if opcode.name == "DMMA" { rows / 2 } else { (rows / 4) >> u16::from(halves) };
            Layout { sources: [a, b, sum, 1], ..Layout::all(sum) }
        }
        None => Layout::all(1),
    }
}

fn warpgroup(opcode: &Opcode, statement: &Statement) -> Layout {
    let columns = statement.modifiers.iter().find_map(|it| it.strip_prefix("64x")?.split('x').next()?.parse().ok());
    let halves = matches!(opcode.name, "HGMMA" | "QGMMA") && !statement.has("F32");
    let sum = columns.unwrap_or(8u16) / if halves { 4 } else { 2 };
    let a_in_registers = statement.operands.get(1).is_some_and(|operand| operand.kind != OperandKind::Address);
    let sources = if a_in_registers { [4, sum, 1, 1] } else { [sum, 1, 1, 1] };
    Layout { sources, matrix_descriptor: 4, ..Layout::all(sum) }
}

/// The coordinates of a texture or surface, and how many of them are not an array's index.
fn dimensions(name: &str) -> Option<(u16, u16)> {
    Some(match name {
        "1D" | "1D_BUFFER" => (1, 1),
        "2D" => (2, 2),
        "3D" | "CUBE" => (3, 3),
        "ARRAY_1D" | "1D_ARRAY" => (2, 1),
        "ARRAY_2D" | "2D_ARRAY" => (3, 2),
        "ARRAY_CUBE" => (4, 3),
        _ => return None,
    })
}

fn channels(mask: &str) -> Option<u16> {
    let letters = mask.bytes().all(|letter| b"RGBA".contains(&letter)).then_some(mask.len().min(4) as u16);
    letters.or(number(mask).map(|mask| (mask & 15).count_ones() as u16))
}

/// Whether the results are in two operands, the first two components in the second.
pub fn splits_texels(opcode: &Opcode, sm: Sm) -> bool {
    sm >= VOLTA || opcode.name.ends_with('S')
}

fn texture(opcode: &Opcode, statement: &Statement, sm: Sm) -> Layout {
    let (coordinates, spatial) = statement.operands.iter().find_map(|it| dimensions(it.text)).unwrap_or((2, 2));
    let count = |modifiers: &[&str]| statement.modifiers.iter().filter(|it| modifiers.contains(it)).count() as u16;
    // A gather names its channel first, and that may be B too.
    let bindless = if opcode.name == "TLD4" { count(&["R", "G", "B", "A"]).saturating_sub(1) } else { count(&["B"]) };
    let extra = bindless + count(&["LL", "LB", "LLA", "LBA", "AOFFI", "DC", "MS"]) + 2 * count(&["PTP"]);
    let (first, second) = match opcode.name {
        "TXQ" => (1 + bindless, 0),
        "TLDS" if coordinates > spatial => (1, spatial),
        "TXD" => (coordinates + extra, 2 * spatial),
        name if name.ends_with('S') || statement.has("SCR") => {
            ((coordinates + extra).div_ceil(2), (coordinates + extra) / 2)
        }
        _ => (coordinates, extra),
    };
    let mask = statement.operands.last().filter(|_| opcode.name != "TLD4S").and_then(|mask| channels(mask.text));
    let (texels, each) = if statement.has("F16") { (mask.unwrap_or(4).div_ceil(2), 1) } else { (mask.unwrap_or(4), 2) };
    let results = if splits_texels(opcode, sm) { [texels.saturating_sub(each), texels.min(each)] } else { [texels; 2] };
    let handle = if opcode.name == "TLD" && sm >= 120 { 1 } else { 2 };
    Layout { results, sources: [first, second, 1, 1], handle: Some(handle), ..Layout::all(1) }
}

fn surface(opcode: &Opcode, statement: &Statement) -> Layout {
    let coordinates = statement.modifiers.iter().find_map(|it| dimensions(it)).map_or(1, |(all, _)| all);
    let data = match opcode.name {
        "SULD" | "SUST" if statement.has("P") => {
            statement.modifiers.iter().filter(|it| number(it).is_none()).find_map(|it| channels(it)).unwrap_or(4)
        }
        _ => data_width(statement),
    };
    let stored = if opcode.name == "SULD" { 1 } else { data << u16::from(statement.has("CAS")) };
    Layout { sources: [stored, 1, 1, 1], addresses: [coordinates; 2], handle: Some(1), ..Layout::all(data) }
}
