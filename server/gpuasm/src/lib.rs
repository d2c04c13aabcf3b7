//! The command line. With the language server, the only code that does I/O.

mod args;
mod check;
mod explain;
mod fix;
mod inputs;
mod output;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use gpuasm_ide::Vendors;
use gpuasm_ide::config::Config;

use args::{Args, Command};

pub static VENDORS: Vendors = Vendors(&[]);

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
        Command::Explain { code } => explain::run(code.as_deref())?,
        Command::Schema => writeln!(output::stdout(), "{}", serde_json::to_string_pretty(&Config::schema())?)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "gpuasm", &mut script);
            output::stdout().write_all(&script)?;
        }
    }
    Ok(Outcome::Clean)
}
