//! The wave size of code for gfx10 and later, which listings and many sources do not state.

use gpuasm_syntax::Source;

use super::dialect::{Dialect, code_lines};
use super::target::descriptor_field;
use super::words::split_word;
use crate::chip::{Chip, Modes};

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Wave {
    /// The chip, the target or a kernel descriptor fixes it.
    Stated,
    /// Each shader starts with the size of the file's first, until its own code tells.
    Inferred { first_is_64: bool, settled: bool, dialect: Dialect },
}

impl Wave {
    /// `chip` has the modes that the file declares.
    pub fn of(source: &Source, chip: Chip, dialect: Dialect) -> Self {
        if chip.is_wave64() || descriptor_field(source, ".amdhsa_wavefront_size32").is_some() {
            return Self::Stated;
        }
        let first_is_64 = code_lines(source).find_map(|line| needs_wave64(line, dialect)).unwrap_or(false);
        Self::Inferred { first_is_64, settled: false, dialect }
    }

    pub fn restart(&mut self, chip: Chip) -> Chip {
        let Self::Inferred { first_is_64, settled, .. } = self else { return chip };
        *settled = false;
        sized(chip, *first_is_64)
    }

    /// The chip for this instruction and those after it.
    #[inline]
    pub fn observe(&mut self, statement: &str, chip: &mut Chip) {
        if let Self::Inferred { settled: settled @ false, dialect, .. } = self
            && let Some(is_64) = needs_wave64(statement, *dialect)
        {
            (*chip, *settled) = (sized(*chip, is_64), true);
        }
    }
}

fn sized(mut chip: Chip, is_64: bool) -> Chip {
    chip.modes.set(Modes::WAVE64, is_64);
    chip
}

/// What an instruction's lane mask says.
#[inline]
fn needs_wave64(statement: &str, dialect: Dialect) -> Option<bool> {
    if !statement.starts_with("s_") && !statement.starts_with("v_cmp") {
        return statement.starts_with("v_dual_").then_some(false);
    }
    let (mnemonic, operands) = split_word(statement);
    let is_logic = || ["s_wqm", "s_and", "s_or", "s_xor"].iter().any(|start| mnemonic.starts_with(start));
    match operands.split(',').next()? {
        _ if mnemonic.ends_with("exec_b32") || mnemonic == "s_wqm_b32" => Some(false),
        _ if mnemonic.ends_with("exec_b64") => Some(true),
        "exec" => Some(true),
        "exec_lo" => is_logic().then_some(false),
        _ if !mnemonic.starts_with("v_cmp_") => None,
        // llvm-objdump prints this for both sizes.
        "vcc_lo" => (dialect != Dialect::Objdump).then_some(false),
        mask => (mask == "vcc" || mask.starts_with("s[") && mask.contains(':') && operands.matches(',').count() > 1)
            .then_some(true),
    }
}
