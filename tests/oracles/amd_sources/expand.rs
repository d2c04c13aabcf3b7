//! Prints the instructions that gpuasm reads from an AMD file, for `compare.py`.
//!
//!     expand FILE TARGET [NAME=VALUE]...
//!
//! Each line holds, between tabs: the size, whether it only waits or pads, the index of the instruction that it may
//! branch to, its mnemonic, its registers, its immediate, and its text.

use std::fmt::Write;
use std::sync::Arc;

use anyhow::Context;
use gpuasm_analysis::{Flags, Flow};
use gpuasm_ide::{Document, Options};
use gpuasm_syntax::Source;

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().context("expected a file and a target")?;
    let mut options = Options { target: arguments.next(), is_named: true, ..Options::default() };
    for definition in arguments {
        let (name, value) = definition.split_once('=').context("expected NAME=VALUE")?;
        options.settings.defines.push((name.into(), value.into()));
    }
    let source = Source::new(String::from_utf8_lossy(&std::fs::read(&path)?));
    (options.settings.path, options.settings.files) = (Some(path.into()), Arc::new(gpuasm_disk::Disk));
    let document = Document::new(gpuasm::VENDORS, source, options, false);
    let check = document.analysis().map_err(Clone::clone)?.check();

    let mut out = String::new();
    for (at, instr) in (0..).zip(&check.program.instrs) {
        let branches = matches!(instr.flow, Flow::Branch | Flow::Jump);
        let successor = check.cfg[check.cfg.block_of(at)].successors.last().filter(|_| branches);
        let target = successor.map_or(-1, |&block| i64::from(check.cfg[block].instrs.start));
        let name = check.machine.describe(at).mnemonic;
        let name = if name.is_empty() { "unknown" } else { &name };
        write!(out, "{}\t{}\t{target}\t{name}\t", instr.class, instr.flags.contains(Flags::SYNC_ONLY))?;
        for access in check.program.accesses(instr) {
            write!(out, " {}..{}", access.regs.start, access.regs.end)?;
        }
        writeln!(out, "\t{}\t{}", if branches { 0 } else { instr.detail as u16 }, check.text(at))?;
    }
    print!("{out}");
    Ok(())
}
