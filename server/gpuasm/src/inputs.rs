//! Turns the paths on the command line into files to work on.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use gpuasm_disk::{Disk, Projects, Saved, read_bytes};
use gpuasm_ide::Options;
use gpuasm_isa::Settings;
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::args::InputArgs;
use crate::{Outcome, VENDORS};

pub struct Input {
    /// As given, or as found under a folder that was given.
    pub path: PathBuf,
    /// Whether it was given itself. A file found in a folder is passed over if it is not GPU assembly.
    pub is_named: bool,
}

impl Input {
    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// A reader, and the size if that is known.
    pub fn open(&self) -> anyhow::Result<(Box<dyn Read + Send>, u64)> {
        if self.is_stdin() {
            return Ok((Box::new(io::stdin()), 0));
        }
        let file = std::fs::File::open(&self.path).context("cannot read it")?;
        let size = file.metadata()?.len();
        Ok((Box::new(file), size))
    }

    pub fn read(&self) -> anyhow::Result<Saved> {
        let (reader, size) = self.open()?;
        Ok(Saved(read_bytes(reader, size).context("cannot read it")?))
    }
}

pub struct Inputs<'a> {
    args: &'a InputArgs,
    projects: Projects,
    pub files: Vec<Input>,
}

impl<'a> Inputs<'a> {
    pub fn find(args: &'a InputArgs) -> anyhow::Result<Self> {
        let mut files = Vec::new();
        for path in &args.paths {
            if !path.is_dir() {
                files.push(Input { path: path.clone(), is_named: !args.skip_other });
                continue;
            }
            for entry in ignore::WalkBuilder::new(path).require_git(false).sort_by_file_name(Ord::cmp).build() {
                let path = entry?.into_path();
                if may_be_assembly(&path) && path.is_file() {
                    files.push(Input { path, is_named: false });
                }
            }
        }
        ensure!(files.iter().filter(|file| file.is_stdin()).count() <= 1, "standard input can be read only once");
        Ok(Self { args, projects: Projects::new(VENDORS), files })
    }

    pub fn options(&self, input: &Input) -> anyhow::Result<Options> {
        let settings = Settings {
            path: (!input.is_stdin()).then(|| input.path.clone()),
            include_dirs: self.args.include_dirs.clone(),
            defines: self.args.defines.clone(),
            dialect: self.args.dialect.clone(),
            files: Arc::new(Disk),
            ..Settings::default()
        };
        let mut options =
            Options { target: self.args.target.clone(), is_named: input.is_named, settings, ..Options::default() };
        self.projects.configure(&input.path, &mut options)?;
        Ok(options)
    }

    /// Finding no GPU assembly is an error of its own, unless a file has failed or it was expected.
    pub fn found_nothing(&self, outcome: Outcome) -> anyhow::Result<Outcome> {
        ensure!(outcome != Outcome::Clean || self.args.skip_other, "no GPU assembly was found there");
        Ok(outcome)
    }

    /// Works on the files in parallel, and returns the results in their order. An error names its file.
    pub fn each<T: Send>(&self, work: impl Fn(&Input) -> anyhow::Result<T> + Sync) -> Vec<anyhow::Result<T>> {
        let named = |input: &Input| work(input).with_context(|| input.name());
        if let [only] = &self.files[..] {
            return vec![named(only)];
        }
        // It draws only on a terminal.
        let progress = ProgressBar::new(self.files.len() as u64);
        let results = self.files.par_iter().map(named).inspect(|_| progress.inc(1)).collect();
        progress.finish_and_clear();
        results
    }
}

fn may_be_assembly(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    VENDORS.iter().flat_map(|isa| isa.extensions()).any(|known| extension.eq_ignore_ascii_case(known))
}
