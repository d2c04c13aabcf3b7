//! The chips, and what sets them apart. The figures are those of Mesa's `freedreno_devices.py` and `ir3_compiler.c`.

use gpuasm_analysis::Chip;

/// One row per group of chips that behave alike.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Model {
    pub names: &'static [&'static str],
    pub generation: u8,
    /// Shared registers have an ALU of their own. These chips also need nops after `prede`.
    pub scalar_alu: bool,
    /// The second `predt` or `predf` of a pair must be followed by nops.
    pub nops_after_else: bool,
    /// Full four-component registers that the waves of one slot share.
    pub register_file: u16,
    /// Waves are started this many at a time.
    pub wave_granularity: u16,
}

/// Cycles that must pass between a vector ALU write and its read.
#[derive(Clone, Copy)]
pub(crate) struct Slots {
    /// To the vector ALU, at the same width.
    pub alu: u8,
    /// To everything else.
    pub other: u8,
    /// How much later `mad` reads its third source.
    pub third_source: u8,
}

pub(crate) const MAX_WAVES: u16 = 16;

const fn vector_only(names: &'static [&'static str], generation: u8, register_file: u16) -> Model {
    Model { names, generation, scalar_alu: false, nops_after_else: false, register_file, wave_granularity: 2 }
}

const fn with_scalar_alu(names: &'static [&'static str], generation: u8, register_file: u16) -> Model {
    Model { scalar_alu: true, nops_after_else: true, ..vector_only(names, generation, register_file) }
}

static MODELS: [Model; 13] = [
    vector_only(&["a305", "a306", "a307", "a320", "a330"], 3, 96),
    vector_only(&["a405", "a420", "a430"], 4, 48),
    vector_only(&["a505", "a506", "a508", "a510", "a530", "a540"], 5, 64),
    vector_only(&["a509", "a512"], 5, 96),
    Model { wave_granularity: 1, ..vector_only(&["a605", "a610"], 6, 48) },
    Model { wave_granularity: 1, ..vector_only(&["a608", "a612", "a613"], 6, 32) },
    // Despite their names, these are built like the a610.
    Model { wave_granularity: 1, ..vector_only(&["a702", "a704"], 6, 64) },
    vector_only(&["a615", "a616", "a618", "a619", "a620", "a630", "a640", "a680"], 6, 96),
    Model { nops_after_else: false, ..with_scalar_alu(&["a621", "a623", "a650"], 6, 64) },
    with_scalar_alu(&["a643", "a644", "a660", "a663", "a690"], 6, 64),
    with_scalar_alu(&["a710", "a720", "a722", "a725", "a730", "a735", "a740", "a750", "a753", "x1-45", "x1-85"], 7, 96),
    with_scalar_alu(&["a810", "a830"], 8, 96),
    with_scalar_alu(&["a829", "a840", "x2-85", "x2-90"], 8, 128),
];

/// Every chip with its name. A chip's number is its row, then its place in the row.
pub(crate) fn chips() -> impl Iterator<Item = (Chip, &'static str)> {
    (0..)
        .zip(&MODELS)
        .flat_map(|(row, model)| (0..).zip(model.names).map(move |(at, &name)| (Chip(row << 8 | at), name)))
}

pub(crate) fn named(name: &str) -> Option<Chip> {
    chips().find(|&(_, known)| known == name).map(|(chip, _)| chip)
}

pub(crate) fn name(chip: Chip) -> &'static str {
    Model::of(chip).names[usize::from(chip.0 & 0xff)]
}

impl Model {
    pub fn of(chip: Chip) -> &'static Self {
        &MODELS[usize::from(chip.0 >> 8)]
    }

    /// Whether each full register overlays two half registers.
    pub fn merged_registers(&self) -> bool {
        self.generation >= 6
    }

    pub fn slots(&self) -> Slots {
        match self.generation {
            7 => Slots { alu: 2, other: 5, third_source: 1 },
            _ => Slots { alu: 3, other: 6, third_source: 2 },
        }
    }

    /// Whether the compiler uses `(nopN)`.
    pub fn has_nop_flag(&self) -> bool {
        self.generation >= 6
    }

    /// Whether `end` frees the varying storage that no `(ei)` did.
    pub fn end_frees_varyings(&self) -> bool {
        self.generation >= 5
    }
}
