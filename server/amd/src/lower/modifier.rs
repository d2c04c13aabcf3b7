//! The words that may follow an instruction's operands.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Evaluate, Fault, Node, required};
use crate::chip::{Chip, Family};
use crate::decoded::Modifiers;
use crate::source::Kind;
use crate::table::{Encoding, Form, Traits};

/// What the modifiers of one instruction say.
#[derive(Default)]
pub struct Modified {
    pub flags: Modifiers,
    pub imm: Option<i64>,
    /// The columns of the offsets in `imm`, and how far up each stands.
    pub offsets: SmallVec<[(Range<usize>, u8); 2]>,
    pub dmask: u8,
    /// The bits of `op_sel:[...]`, first entry lowest.
    pub op_sel: u8,
    pub is_dpp8: bool,
    /// `fi:` or `bound_ctrl:`, which `v_permlane16` takes without being DPP.
    pub reads_idle_lanes: bool,
}

#[rustfmt::skip]
const CACHE: &[&str] = &[
    "glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "nv", "noglc", "noslc", "nodlc", "noscc", "nosc0", "nosc1", "nont",
    "th:", "scope:", "scale_offset",
];
const FLAT: &[&str] = &["offset:", "inst_offset:", "lds"];
const BUFFER: &[&str] = &["offset:", "offen", "idxen", "addr64", "lds", "tfe", "format:", "dfmt:", "nfmt:", "swz"];
#[rustfmt::skip]
const IMAGE: &[&str] = &[
    "dmask:", "dim:", "unorm", "da", "r128", "a16", "tfe", "lwe", "d16", "nounorm", "noda", "nor128", "noa16", "notfe",
    "nolwe", "nod16",
];
#[rustfmt::skip]
const OUTPUT: &[&str] = &[
    "clamp", "noclamp", "mul:", "div:", "high", "op_sel:", "op_sel_hi:", "neg_lo:", "neg_hi:", "byte_sel:", "bitop3:",
    "scale_sel:",
];
#[rustfmt::skip]
const DPP: &[&str] = &[
    "quad_perm:", "row_shl:", "row_shr:", "row_ror:", "wave_shl:", "wave_rol:", "wave_shr:", "wave_ror:", "row_mirror",
    "row_half_mirror", "row_bcast:", "row_share:", "row_xmask:", "row_newbcast:", "dpp8:", "row_mask:", "bank_mask:",
    "bound_ctrl:", "fi:",
];
const SDWA: &[&str] = &["dst_sel:", "dst_unused:", "src0_sel:", "src1_sel:"];
#[rustfmt::skip]
const MATRIX: &[&str] = &[
    "cbsz:", "abid:", "blgp:", "neg:", "index_key:", "matrix_a_fmt:", "matrix_b_fmt:", "matrix_a_scale:",
    "matrix_b_scale:", "matrix_a_scale_fmt:", "matrix_b_scale_fmt:", "matrix_a_reuse", "matrix_b_reuse",
];

/// The modifiers of an encoding. Those that take a value end in a colon.
fn names(encoding: Encoding) -> impl Iterator<Item = &'static str> {
    let groups: &[&[&str]] = match encoding {
        Encoding::Sopp | Encoding::Sop1 | Encoding::Sop2 | Encoding::Sopk | Encoding::Sopc => &[],
        Encoding::Smem => &[&["offset:"], CACHE],
        Encoding::Vop1 | Encoding::Vop2 | Encoding::Vopc | Encoding::Vintrp => &[OUTPUT, DPP, SDWA],
        Encoding::Vop3 | Encoding::Vop3p => &[OUTPUT, DPP, SDWA, MATRIX],
        Encoding::Vopd => &[&["bitop3:"]],
        Encoding::Vinterp => &[&["wait_exp:"], OUTPUT],
        Encoding::LdsDirect => &[&["wait_vdst:", "wait_va_vdst:", "wait_vm_vsrc:"]],
        Encoding::Export => &[&["done", "compr", "vm", "row_en"]],
        Encoding::Ds => &[&["offset:", "offset0:", "offset1:", "gds", "nogds"]],
        Encoding::Tensor => &[&["r128"], CACHE],
        Encoding::Mubuf | Encoding::Mtbuf => &[BUFFER, CACHE],
        Encoding::Image => &[IMAGE, CACHE],
        Encoding::Flat | Encoding::Global | Encoding::Scratch => &[FLAT, CACHE],
    };
    groups.iter().flat_map(|group| group.iter().copied())
}

/// The modifiers worth offering for a form: those of its encoding, less negations and other chips' cache controls.
pub fn suggested(form: Form, chip: Chip) -> impl Iterator<Item = &'static str> {
    let cache: &[&str] = match chip.family() {
        Family::Gfx942 | Family::Gfx950 => &["sc0", "sc1", "nt"],
        Family::Gfx1200 | Family::Gfx1250 => &["th:", "scope:"],
        family if family >= Family::Gfx1010 => &["glc", "slc", "dlc"],
        _ => &["glc", "slc"],
    };
    let groups = [(DPP, Traits::DPP), (SDWA, Traits::SDWA), (MATRIX, Traits::MAI | Traits::WMMA | Traits::SWMMAC)];
    names(form.shape().encoding).filter(move |name| {
        !name.starts_with("no")
            && (cache.contains(name) || !CACHE.contains(name))
            && groups.iter().all(|&(group, traits)| !group.contains(name) || form.shape().flags.intersects(traits))
    })
}

impl Modified {
    /// Takes `word` if it is a modifier without a value. Elsewhere the same word may be a symbol, like `done`.
    #[inline]
    pub fn take_flag(&mut self, word: &str, encoding: Encoding) -> bool {
        if encoding.is_salu() {
            return false;
        }
        let is_memory = encoding.is_vmem() || matches!(encoding, Encoding::Smem | Encoding::Tensor);
        self.flags |= match word {
            "vcc" | "vcc_lo" | "off" | "null" | "exec" | "exec_lo" | "m0" => return false,
            "glc" | "sc0" if is_memory => Modifiers::GLC,
            "sc1" | "dlc" if is_memory => Modifiers::COHERENT,
            "offen" if encoding.is_vmem() => Modifiers::empty(),
            "lds" if encoding.is_vmem() => Modifiers::LDS,
            "tfe" | "lwe" if encoding.is_vmem() => Modifiers::STATUS,
            "d16" if encoding == Encoding::Image => Modifiers::D16,
            "gds" if encoding == Encoding::Ds => Modifiers::GDS,
            "row_en" if encoding == Encoding::Export => Modifiers::ROW,
            "row_mirror" | "row_half_mirror" if encoding.is_valu() => Modifiers::DPP,
            "clamp" | "high" if encoding.is_valu() => Modifiers::WIDE,
            _ => return names(encoding).any(|name| name == word),
        };
        true
    }

    /// Takes a `name:value` node.
    #[inline]
    pub fn take(&mut self, modifier: Node, encoding: Encoding, evaluate: Evaluate) -> Result<(), Fault> {
        let mut parts = modifier.children().filter(|part| part.kind() != Kind::Comment);
        let (Some(name), Some(value)) = (parts.next(), parts.next()) else { return Ok(()) };
        let mut set_field = |shift: u8| {
            self.offsets.push((value.range(), shift));
            self.imm = evaluate(value).map(|value| self.imm.unwrap_or(0) | value << shift);
        };
        match name.text() {
            "offset" | "offset0" | "inst_offset" if !encoding.is_valu() && !encoding.is_salu() => set_field(0),
            "offset1" if encoding == Encoding::Ds => set_field(8),
            "wait_exp" if encoding == Encoding::Vinterp => self.imm = Some(required(value, evaluate)?),
            "wait_vdst" | "wait_va_vdst" if encoding == Encoding::LdsDirect => set_field(0),
            "wait_vm_vsrc" if encoding == Encoding::LdsDirect => set_field(4),
            word if !names(encoding).any(|known| known.strip_suffix(':') == Some(word)) => {
                return Err(Fault::operand(name.range(), format!("`{word}` is not a modifier of this instruction")));
            }
            "dmask" => self.dmask = evaluate(value).unwrap_or(0) as u8 & 0xf,
            "op_sel" => {
                let set = value.children().take(8).enumerate().filter(|(_, bit)| evaluate(*bit) == Some(1));
                self.op_sel = set.fold(0, |bits, (position, _)| bits | 1 << position);
                self.flags |= Modifiers::WIDE;
            }
            "dpp8" => (self.flags, self.is_dpp8) = (self.flags | Modifiers::DPP, true),
            "fi" | "bound_ctrl" => self.reads_idle_lanes = true,
            word => self.flags |= flags_of(word, value, evaluate),
        }
        Ok(())
    }
}

fn flags_of(name: &str, value: Node, evaluate: Evaluate) -> Modifiers {
    let when = |holds: bool, flags: Modifiers| if holds { flags } else { Modifiers::empty() };
    let is_narrow = || evaluate(value).map_or_else(|| value.text().ends_with(['4', '6']), |format| format > 1);
    match name {
        "th" => when(value.text().contains("RETURN"), Modifiers::GLC),
        "scope" => when(value.text() != "SCOPE_CU", Modifiers::COHERENT),
        "dst_sel" => Modifiers::SDWA | when(value.text() != "DWORD", Modifiers::PARTIAL_RESULT),
        "dst_unused" | "src0_sel" | "src1_sel" => Modifiers::SDWA,
        "byte_sel" => Modifiers::WIDE | Modifiers::PARTIAL_RESULT,
        "mul" | "div" => Modifiers::WIDE,
        "cbsz" | "matrix_a_fmt" => when(is_narrow(), Modifiers::NARROW_A),
        "blgp" | "matrix_b_fmt" => when(is_narrow(), Modifiers::NARROW_B),
        _ => when(DPP.iter().any(|known| known.strip_suffix(':') == Some(name)), Modifiers::DPP),
    }
}
