//! The command line's arguments.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand, ValueEnum};
use gpuasm_ide::rewrite::Mode;

use crate::VENDORS;

/// Finds missing waits and pipeline hazards in AMD, NVIDIA and Adreno GPU assembly.
#[derive(Parser)]
#[command(name = "gpuasm", version, after_help = "Exit status: 0 no errors, 1 errors found, 2 could not run.")]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the findings in files and folders
    Check(CheckArgs),
    /// Add the weakest synchronisation that removes every fixable error and warning, in place
    Fix(FixArgs),
    /// Run the language server on standard input and output
    Lsp {
        /// Accepted because editors pass it
        #[arg(long)]
        stdio: bool,
    },
    /// Estimate where the cycles go: stalls, loops and register pressure
    Report(ReportArgs),
    /// Show a rule's page, or list the rules
    Explain { code: Option<String> },
    /// Print the listing of a code object or cubin
    Disassemble { path: PathBuf },
    /// Print the JSON schema of gpuasm.toml
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
pub struct InputArgs {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The chip, such as gfx942, sm_90a or a660 [default: from the file]
    #[arg(long, short, value_parser = target)]
    pub target: Option<String>,
    /// A folder to search for included files
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    pub include_dirs: Vec<PathBuf>,
    /// Define a symbol before the first line
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE", value_parser = definition)]
    pub defines: Vec<(String, String)>,
    /// The notation, where the text does not show it: maxas or turingas
    #[arg(long, value_parser = dialect)]
    pub dialect: Option<String>,
    /// Pass over named files that are not GPU assembly, as in a folder (for commit hooks)
    #[arg(long)]
    pub skip_other: bool,
}

#[derive(clap::Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub input: InputArgs,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Also look for synchronisation that is stronger than needed, and show every hint
    #[arg(long)]
    pub hints: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Github,
}

#[derive(clap::Args)]
pub struct FixArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// Print the changes as a unified diff, and write nothing
    #[arg(long)]
    pub diff: bool,
    /// Also weaken or remove synchronisation that is not needed
    #[arg(long, group = "mode")]
    tighten: bool,
    /// Recompute all register synchronisation, keeping what may order memory
    #[arg(long, group = "mode")]
    resync: bool,
    /// Wait for everything after every instruction, to find out whether a bug is one of synchronisation
    #[arg(long, group = "mode")]
    serial: bool,
}

impl FixArgs {
    pub fn mode(&self) -> Mode {
        let modes = [(self.tighten, Mode::Tighten), (self.resync, Mode::Resync), (self.serial, Mode::Serial)];
        modes.into_iter().find(|(is_set, _)| *is_set).map_or(Mode::Fix, |(_, mode)| mode)
    }
}

#[derive(clap::Args)]
pub struct ReportArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// html is one self-contained page
    #[arg(long, default_value = "text", value_parser = report_format())]
    pub format: gpuasm_report::Format,
    /// Leave the listing out of text and JSON
    #[arg(long)]
    pub summary: bool,
    /// Only the kernels whose names contain this
    #[arg(long, value_name = "TEXT")]
    pub kernel: Option<String>,
}

fn report_format() -> impl TypedValueParser<Value = gpuasm_report::Format> {
    PossibleValuesParser::new(gpuasm_report::Format::NAMES).try_map(|name| name.parse())
}

fn target(name: &str) -> Result<String, String> {
    VENDORS.chip(name).map(|_| name.to_owned())
}

fn dialect(name: &str) -> Result<String, String> {
    VENDORS.dialect(name).map(str::to_owned)
}

fn definition(text: &str) -> Result<(String, String), String> {
    match text.split_once('=').unwrap_or((text, "1")) {
        ("", _) | (_, "") => Err("write it as NAME=VALUE".into()),
        (name, value) => Ok((name.trim().to_owned(), value.trim().to_owned())),
    }
}
