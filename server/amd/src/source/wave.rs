//! The wave size of code for gfx10 and later, which listings and many sources do not state.

use gpuasm_syntax::Source;

use super::dialect::code_lines;
use super::target::descriptor_field;
use super::words::split_word;
use crate::chip::{Chip, Modes};

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Wave {
    /// The chip, the target or a kernel descriptor fixes it.
    Stated,
    /// Each shader starts with the size of the file's first, until its own code tells.
    Inferred { first_is_64: bool, settled: bool },
}

impl Wave {
    /// `chip` has the modes that the file declares.
    pub fn of(source: &Source, chip: Chip) -> Self {
        if chip.is_wave64() || descriptor_field(source, ".amdhsa_wavefront_size32").is_some() {
            return Self::Stated;
        }
        Self::Inferred { first_is_64: code_lines(source).find_map(needs_wave64).unwrap_or(false), settled: false }
    }

    pub fn restart(&mut self, chip: Chip) -> Chip {
        let Self::Inferred { first_is_64, settled } = self else { return chip };
        *settled = false;
        sized(chip, *first_is_64)
    }

    /// The chip for this instruction and those after it.
    #[inline]
    pub fn observe(&mut self, statement: &str, chip: &mut Chip) {
        if let Self::Inferred { settled: settled @ false, .. } = self
            && let Some(is_64) = needs_wave64(statement)
        {
            (*chip, *settled) = (sized(*chip, is_64), true);
        }
    }
}

fn sized(mut chip: Chip, is_64: bool) -> Chip {
    chip.modes.set(Modes::WAVE64, is_64);
    chip
}

/// What an instruction's lane mask says. `vcc_lo` says nothing: llvm-objdump prints it for both sizes.
#[inline]
fn needs_wave64(statement: &str) -> Option<bool> {
    if !statement.starts_with("s_") && !statement.starts_with("v_cmp") {
        return statement.starts_with("v_dual_").then_some(false);
    }
    match split_word(statement) {
        (mnemonic, _) if mnemonic.ends_with("exec_b32") => Some(false),
        (mnemonic, _) if mnemonic.ends_with("exec_b64") => Some(true),
        (mnemonic, operands) if mnemonic.starts_with("v_cmp") => operands.starts_with("vcc,").then_some(true),
        (_, operands) => operands.starts_with("exec,").then_some(true),
    }
}
