//! Selects an instruction's operands by direction, register file and role.

use gpuasm_analysis::{Access, Regs};

use crate::registers::{self, AGPRS, SCALAR};
use crate::table::Role;

/// A set of register files.
pub type Files = u8;

pub const VGPR: Files = 1;
pub const AGPR: Files = 1 << 1;
/// The numbered scalar registers, and the named ones that no hazard singles out.
pub const SGPR: Files = 1 << 2;
pub const VCC: Files = 1 << 3;
pub const M0: Files = 1 << 4;
pub const EXEC: Files = 1 << 5;
pub const VECTOR: Files = VGPR | AGPR;
pub const ANY_SCALAR: Files = SGPR | VCC | M0 | EXEC;

const FILES: usize = 8;
const ROLES: usize = Role::Implicit as usize + 1;
/// How many values `key` has.
pub const KEYS: usize = 2 * ROLES * FILES;

#[derive(Clone, Copy)]
pub struct Operands {
    reads: bool,
    writes: bool,
    files: Files,
    roles: u32,
}

/// No operand: the hazard is about the instruction itself.
pub const WHOLE: Operands = Operands { reads: false, writes: false, files: 0, roles: 0 };

pub const fn reads(files: Files) -> Operands {
    Operands { writes: false, ..uses(files) }
}

pub const fn writes(files: Files) -> Operands {
    Operands { reads: false, ..uses(files) }
}

pub const fn uses(files: Files) -> Operands {
    Operands { reads: true, writes: true, files, roles: u32::MAX }
}

/// What is read, less the part of the result that is kept, which ACO does not take for an operand.
pub const fn sources(files: Files) -> Operands {
    reads(files).but(&[Role::Old])
}

const fn bits(roles: &[Role]) -> u32 {
    match roles {
        [] => 0,
        [first, rest @ ..] => 1 << *first as u32 | bits(rest),
    }
}

impl Operands {
    pub const fn only(self, roles: &[Role]) -> Self {
        Self { roles: bits(roles), ..self }
    }

    pub const fn but(self, roles: &[Role]) -> Self {
        Self { roles: self.roles & !bits(roles), ..self }
    }

    /// Those that the text names.
    pub const fn named(self) -> Self {
        self.but(&[Role::Implicit])
    }

    pub fn is_whole(self) -> bool {
        self.files == 0
    }

    /// Whether one of these could be in the same register file as `access`.
    pub fn meets(self, access: &Access) -> bool {
        self.is_whole() || self.files >> file(access.regs) & 1 == 1
    }

    #[inline]
    pub fn has(self, access: &Access) -> bool {
        self.has_key(key(access))
    }

    #[inline]
    pub fn has_key(self, key: usize) -> bool {
        let (role, is_write, file) = (key / FILES / 2, key / FILES % 2 == 1, key % FILES);
        (if is_write { self.writes } else { self.reads }) && self.roles >> role & 1 == 1 && self.files >> file & 1 == 1
    }
}

/// All that `Operands` can tell about an access, as a number.
#[inline]
pub fn key(access: &Access) -> usize {
    (usize::from(access.role) * 2 + usize::from(access.write)) * FILES + file(access.regs)
}

#[inline]
fn file(regs: Regs) -> usize {
    static BY_UNIT: [u8; Regs::LIMIT as usize] = {
        let mut table = [FILES as u8 - 1; Regs::LIMIT as usize];
        let files = [
            (registers::VGPRS, VGPR),
            (AGPRS, AGPR),
            (SCALAR, SGPR),
            (registers::VCC, VCC),
            (registers::M0, M0),
            (registers::EXEC, EXEC),
        ];
        let mut index = 0;
        while index < files.len() {
            let (Regs { mut start, end }, file) = files[index];
            while start < end {
                table[start as usize] = file.trailing_zeros() as u8;
                start += 1;
            }
            index += 1;
        }
        table
    };
    BY_UNIT[usize::from(regs.start % Regs::LIMIT)].into()
}
