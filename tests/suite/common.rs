use std::path::{Path, PathBuf};
use std::sync::Arc;

use gpuasm::VENDORS;
use gpuasm_ide::rewrite::{Mode, rewrite};
use gpuasm_ide::{Document, Options};
use gpuasm_isa::Finding;
use gpuasm_syntax::Source;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Every file below a folder of the repository, in order.
pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(repository().join(folder)).sort_by_file_name(Ord::cmp).build();
    walk.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect()
}

pub fn open_at(text: &str, target: Option<&str>, path: Option<&Path>) -> Document {
    let mut options = Options { target: target.map(str::to_owned), is_named: true, ..Options::default() };
    options.settings.path = path.map(Path::to_owned);
    options.settings.files = Arc::new(gpuasm_disk::Disk);
    Document::new(VENDORS, Source::new(text), options, true)
}

pub fn open(text: &str, target: &str) -> Document {
    open_at(text, Some(target), None)
}

/// Every finding, advice included.
pub fn findings(document: &Document) -> Vec<Finding> {
    let analysis = document.analysis().unwrap_or_else(|unusable| panic!("{unusable}:\n{}", document.source().text()));
    [analysis.findings(), &gpuasm_ide::advice(analysis)].concat()
}

pub fn alarms(document: &Document) -> Vec<Finding> {
    document.analysis().unwrap().findings().iter().filter(|it| it.severity.is_alarm()).cloned().collect()
}

pub fn rewritten(document: &Document, mode: Mode) -> Document {
    let mut copy = document.fork();
    rewrite(&mut copy, mode, 0..u32::MAX).unwrap();
    copy
}

/// The seeds for a property test: `usual` of them, or as many as `SEEDS` says.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}
