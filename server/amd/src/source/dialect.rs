//! Which kind of text a file is, by its content.

use gpuasm_isa::{Cut, Settings};
use gpuasm_syntax::Source;

use super::input::code_len;
use super::listings::{is_aco_encoding, objdump_address, objdump_symbol, starts_kernel};
use super::words::{lines_starting, split_string, split_word};
use crate::lower::select::chips_with;

/// How much of a file is looked at to learn about it, after every edit.
const HEAD_BYTES: usize = 256 << 10;
pub const FILE_FORMAT: &str = "file format elf64-amdgpu";

pub const DIALECTS: &[&str] = <Dialect as strum::VariantNames>::VARIANTS;

#[derive(Clone, Copy, PartialEq, Hash, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Dialect {
    /// What llvm-mc assembles.
    #[strum(serialize = "llvm")]
    Source,
    Objdump,
    Aco,
}

impl Dialect {
    /// The first line that only one dialect has decides, so a source may quote a listing in its comments.
    pub fn of(source: &Source, settings: &Settings) -> Self {
        const UNDECIDED_INSTRUCTIONS: usize = 16;
        if let Some(dialect) = settings.dialect.as_ref().and_then(|name| name.parse().ok()) {
            return dialect;
        }
        let mut instructions = 0;
        for line in head_lines(source) {
            let (code, comment) = line.split_at(code_len(line));
            let (word, rest) = split_word(code);
            if code.contains(FILE_FORMAT) || objdump_symbol(code).is_some() {
                return Self::Objdump;
            } else if is_mesa_log(code) {
                return Self::Aco;
            } else if word.starts_with('.') && !rest.starts_with(':') && word != "..." {
                break;
            } else if looks_like_mnemonic(word) {
                instructions += 1;
                match () {
                    _ if objdump_address(comment).is_some() => return Self::Objdump,
                    _ if is_aco_encoding(comment) => return Self::Aco,
                    _ if instructions == UNDECIDED_INSTRUCTIONS => break,
                    _ => {}
                }
            }
        }
        Self::Source
    }
}

fn is_mesa_log(line: &str) -> bool {
    ["shader: MESA_SHADER", "ACO shader stage", "disasm:"].iter().any(|start| line.starts_with(start))
}

/// Without the blanks around them.
pub fn head_lines(source: &Source) -> impl Iterator<Item = &str> {
    source.head_lines(HEAD_BYTES).map(str::trim_ascii)
}

/// The same from where the code starts, which in a dump of Mesa's may be far down.
pub fn code_lines(source: &Source) -> impl Iterator<Item = &str> {
    let is_log = head_lines(source).take(100).any(is_mesa_log);
    let start = is_log.then(|| source.find_all("disasm:").next()).flatten().unwrap_or(0);
    (source.line_at(start)..source.line_count())
        .take_while(move |&line| source.line_start(line) < start + HEAD_BYTES)
        .map(|line| source.line(line).trim_ascii())
}

pub fn looks_like_mnemonic(word: &str) -> bool {
    const FAMILIES: [&str; 12] =
        ["v", "s", "ds", "buffer", "global", "flat", "scratch", "image", "tbuffer", "lds", "tensor", "cluster"];
    word.split_once('_').is_some_and(|(family, _)| FAMILIES.iter().any(|known| known.eq_ignore_ascii_case(family)))
}

pub fn recognises(source: &Source) -> bool {
    let is_amd = |line: &str| {
        let (word, rest) = split_word(line);
        let is_statement = !rest.starts_with([':', '=']);
        match word {
            ".if" | ".elseif" | ".set" => rest.contains(".amdgcn.") || rest.contains(".option.machine_version"),
            _ if word.starts_with('.') => {
                is_statement
                    && [".amdgcn_", ".amdhsa_", ".amdgpu_", ".amd_kernel", ".hsa_code"]
                        .iter()
                        .any(|it| word.starts_with(it))
            }
            _ if looks_like_mnemonic(word) && is_statement => chips_with(word) != 0,
            _ => line.ends_with(FILE_FORMAT),
        }
    };
    let after_label = |line| split_word(line).1.strip_prefix(':').map_or("", str::trim_ascii_start);
    code_lines(source).any(|line| is_amd(line) || is_amd(after_label(line)))
}

pub fn includes(source: &Source) -> Vec<&str> {
    const MAX_INCLUDES: usize = 16;
    let names = lines_starting(source.head(HEAD_BYTES), ".include").filter_map(split_string);
    names.map(|(name, _)| name).take(MAX_INCLUDES).collect()
}

pub fn cut(above: &str, line: &str) -> Cut {
    // A listing shows a kernel's own labels as it shows kernels.
    let has_ended = || {
        let is_padding = |word: &&str| ["", "s_nop", "s_code_end", "..."].contains(word);
        let last = above.lines().rev().map(|line| split_word(line.trim_ascii()).0).find(|word| !is_padding(word));
        last.is_some_and(|word| ["s_endpgm", "s_setpc_b64", "s_set_pc_i64"].contains(&word))
    };
    if line.ends_with(FILE_FORMAT) || line.trim_ascii_start().starts_with(".amdgcn_target") {
        Cut::Header
    } else if objdump_symbol(line).is_some_and(|(address, name)| starts_kernel(address, name) && has_ended())
        || line.starts_with("shader: MESA_SHADER")
        || line.starts_with("\t.") && line.contains("; -- Begin function")
    {
        Cut::Here
    } else {
        Cut::No
    }
}
