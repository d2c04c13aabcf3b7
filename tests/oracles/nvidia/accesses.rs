//! Prints the registers that each instruction of a listing reads and writes: `LINE reads | writes`.
//! `operands.py` compares them with nvdisasm's.

use gpuasm_analysis::Regs;
use gpuasm_isa::{Isa, Session, Settings};
use gpuasm_nvidia::Nvidia;
use gpuasm_syntax::Source;

fn main() -> std::io::Result<()> {
    let source = Source::new(std::io::read_to_string(std::io::stdin())?);
    let chip = Nvidia.declared_target(&source).and_then(|name| Nvidia.chip(&name)).expect("the listing names its chip");
    let mut session = Session::new(&Nvidia, chip, Settings::default(), &source, false);
    session.catch_up(&source, &|| false).unwrap();
    let check = session.check(&source);
    for instr in &check.program.instrs {
        let names = |write: bool| {
            let accesses = check.program.accesses(instr).iter().filter(|access| access.write == write);
            let units = accesses.flat_map(|access| access.regs.start..access.regs.end);
            units.map(|unit| check.machine.register_name(chip, Regs::new(unit, 1))).collect::<Vec<_>>().join(" ")
        };
        println!("{} {} | {}", instr.origin.line + 1, names(false), names(true));
    }
    Ok(())
}
