//! Code objects and cubins, through the vendor's disassembler.

use std::io::{ErrorKind, Write};
use std::process::Command;

use anyhow::{Context, bail, ensure};

use crate::Saved;

const EM_CUDA: u16 = 190;
const EM_AMDGPU: u16 = 224;

pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF")
}

/// The listing of an ELF file. The file is data for the disassembler; nothing in it is run.
pub fn disassemble(bytes: &[u8]) -> anyhow::Result<Saved> {
    ensure!(is_binary(bytes), "it is not an ELF file");
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(bytes)?;
    let path = file.into_temp_path();
    let run = |names: &[String], args: &[&str], source: &str| {
        // Several versions may be installed, and an old one fails on a newer chip.
        let mut failure = None;
        for name in names {
            match Command::new(name).args(args).arg(&path).output() {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error).with_context(|| format!("cannot run {name}")),
                Ok(output) if output.status.success() => return Ok(output.stdout),
                Ok(output) => _ = failure.get_or_insert((name, output.stderr)),
            }
        }
        match failure {
            Some((name, said)) => {
                let said = String::from_utf8_lossy(&said);
                bail!("{name} failed; the file is damaged, or for a newer chip than it knows: {}", said.trim())
            }
            None => bail!("reading this binary needs {} on PATH; it comes with {source}", names[0]),
        }
    };
    match bytes.get(18..20).map(|machine| u16::from_le_bytes([machine[0], machine[1]])) {
        Some(EM_CUDA) => run(&["nvdisasm".into()], &["-c", "-hex"], "the CUDA toolkit").map(Saved),
        Some(EM_AMDGPU) => {
            // Debian and Ubuntu put the version in the name.
            let versioned = (14..=30).rev().map(|version| format!("llvm-objdump-{version}"));
            let names: Vec<String> = std::iter::once("llvm-objdump".into()).chain(versioned).collect();
            let mut listing = run(&names, &["-d"], "LLVM and ROCm")?;
            // Its header names the temporary copy.
            let copy = path.as_os_str().as_encoded_bytes();
            if let Some(at) = listing.windows(copy.len()).take(8).position(|start| start == copy) {
                listing.splice(at..at + copy.len(), *b"code-object");
            }
            // The listing does not name the chip. This fills its empty first line, so that lines stay as the tool prints them.
            if let Some(chip) = bytes.get(48).and_then(|&machine| amd_chip(machine)) {
                listing.splice(..0, format!("// gpuasm: target={chip}").into_bytes());
            }
            Ok(Saved(listing))
        }
        _ => bail!(
            "this ELF file is not an AMD code object or a cubin; for a host program or library, \
             check the output of `cuobjdump -sass`, or the code objects from `llvm-objdump --offloading`"
        ),
    }
}

/// By `EF_AMDGPU_MACH`, the low byte of the ELF header's flags, as listed in LLVM's `AMDGPUUsage.rst`.
fn amd_chip(machine: u8) -> Option<&'static str> {
    #[rustfmt::skip]
    const CHIPS: &[(u8, &str)] = &[
        (0x20, "gfx600"), (0x21, "gfx601"), (0x22, "gfx700"), (0x23, "gfx701"), (0x24, "gfx702"), (0x25, "gfx703"),
        (0x26, "gfx704"), (0x28, "gfx801"), (0x29, "gfx802"), (0x2a, "gfx803"), (0x2b, "gfx810"), (0x2c, "gfx900"),
        (0x2d, "gfx902"), (0x2e, "gfx904"), (0x2f, "gfx906"), (0x30, "gfx908"), (0x31, "gfx909"), (0x32, "gfx90c"),
        (0x33, "gfx1010"), (0x34, "gfx1011"), (0x35, "gfx1012"), (0x36, "gfx1030"), (0x37, "gfx1031"),
        (0x38, "gfx1032"), (0x39, "gfx1033"), (0x3a, "gfx602"), (0x3b, "gfx705"), (0x3c, "gfx805"),
        (0x3d, "gfx1035"), (0x3e, "gfx1034"), (0x3f, "gfx90a"), (0x41, "gfx1100"), (0x42, "gfx1013"),
        (0x43, "gfx1150"), (0x44, "gfx1103"), (0x45, "gfx1036"), (0x46, "gfx1101"), (0x47, "gfx1102"),
        (0x48, "gfx1200"), (0x49, "gfx1250"), (0x4a, "gfx1151"), (0x4c, "gfx942"), (0x4e, "gfx1201"),
        (0x4f, "gfx950"), (0x51, "gfx9-generic"), (0x52, "gfx10-1-generic"), (0x53, "gfx10-3-generic"),
        (0x54, "gfx11-generic"), (0x55, "gfx1152"), (0x58, "gfx1153"), (0x59, "gfx12-generic"), (0x5a, "gfx1251"),
        (0x5f, "gfx9-4-generic"),
    ];
    CHIPS.iter().find(|(number, _)| *number == machine).map(|(_, name)| *name)
}
