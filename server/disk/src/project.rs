//! A file's surroundings: its `gpuasm.toml` and its includes.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use anyhow::{Context, anyhow};
use gpuasm_ide::config::{Config, FILE_NAME};
use gpuasm_ide::{Options, Vendors};
use gpuasm_isa::Files;
use gpuasm_syntax::Source;

use crate::Saved;

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Arc<Source>> {
        // A device or a pipe might never end, or never open.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok(Arc::new(Saved::read(path)?.into_source()))
    }
}

/// Reads each `gpuasm.toml` once. Make a new one to read them again.
pub struct Projects {
    vendors: Vendors,
    configs: Mutex<HashMap<PathBuf, Arc<Config>>>,
}

impl Projects {
    pub fn new(vendors: Vendors) -> Self {
        Self { vendors, configs: Mutex::default() }
    }

    /// The nearest `gpuasm.toml` at or above the file's folder.
    pub fn config_path(path: &Path) -> Option<PathBuf> {
        absolute(path).ancestors().skip(1).map(|folder| folder.join(FILE_NAME)).find(|config| config.is_file())
    }

    /// Adds the project's settings for this file to those already in `options`, which win.
    pub fn configure(&self, path: &Path, options: &mut Options) -> anyhow::Result<()> {
        let Some(config_path) = Self::config_path(path) else { return Ok(()) };
        let mut configs = self.configs.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if !configs.contains_key(&config_path) {
            configs.insert(config_path.clone(), Arc::new(self.load(&config_path)?));
        }
        configs[&config_path].apply(&absolute(path), options);
        Ok(())
    }

    fn load(&self, path: &Path) -> anyhow::Result<Config> {
        let source = Disk.read(path).with_context(|| format!("cannot read {}", path.display()))?;
        Config::parse(source.text(), path.parent().unwrap_or(path), self.vendors)
            .map_err(|error| anyhow!("{}:{}: {}", path.display(), source.line_at(error.range.start) + 1, error.message))
    }
}

/// Without `..`, whose ancestors are not the file's.
fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir {
            clean.pop();
        } else {
            clean.push(part);
        }
    }
    clean
}
