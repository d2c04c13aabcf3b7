//! The command line. With the language server, the only code that does I/O.

mod analysed;
mod args;
mod check;
mod explain;
mod fix;
mod inputs;
mod output;
mod parts;
mod report;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser};
use gpuasm_disk::{Saved, disassemble};
use gpuasm_ide::Vendors;
use gpuasm_ide::config::Config;

use args::{Args, Command};

pub static VENDORS: Vendors = Vendors(&[&gpuasm_amd::Amdgpu, &gpuasm_nvidia::Nvidia, &gpuasm_adreno::Ir3]);

/// How a command ended, worst last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Clean = 0,
    Errors = 1,
    Failed = 2,
}

pub fn main() -> ExitCode {
    let outcome = run(Args::parse().command).unwrap_or_else(|error| {
        output::complain(&error);
        Outcome::Failed
    });
    ExitCode::from(outcome as u8)
}

fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::Check(args) => return check::run(&args),
        Command::Fix(args) => return fix::run(&args),
        Command::Lsp { .. } => {
            // The protocol asks for status 1 unless the client shut the server down first.
            if gpuasm_lsp::serve(VENDORS, std::io::stdin(), std::io::stdout())? == gpuasm_lsp::Ending::Abrupt {
                return Ok(Outcome::Errors);
            }
        }
        Command::Report(args) => return report::run(&args),
        Command::Explain { code } => explain::run(code.as_deref())?,
        Command::Disassemble { path } => {
            let listing = Saved::read(&path).map_err(Into::into).and_then(|file| disassemble(&file.0));
            output::stdout().write_all(&listing.with_context(|| path.display().to_string())?.0)?;
        }
        Command::Schema => writeln!(output::stdout(), "{}", serde_json::to_string_pretty(&Config::schema())?)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "gpuasm", &mut script);
            output::stdout().write_all(&script)?;
        }
    }
    Ok(Outcome::Clean)
}
