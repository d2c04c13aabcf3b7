//! Looks on disk for a file that includes a given one.

use std::path::{Path, PathBuf};

use gpuasm_disk::Disk;
use gpuasm_ide::Vendors;
use gpuasm_isa::Files;

/// The first diagnostics wait for the search, so it is kept short.
const MAX_ENTRIES: usize = 5000;
const MAX_BYTES: u64 = 32 << 20;
const MAX_CANDIDATES: usize = 3;

/// Files that name `path` in an include, nearest first. Outside a workspace folder, only the file's own folder and
/// the one above are searched.
pub fn candidates(vendors: Vendors, path: &Path, root: Option<&Path>) -> Vec<PathBuf> {
    let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return Vec::new() };
    let is_near = |&(up, folder): &(usize, &Path)| root.map_or(up <= 2, |root| folder.starts_with(root));
    let below = path.ancestors().map(Path::to_owned);
    let walks = path.ancestors().enumerate().skip(1).take_while(is_near).zip(below).flat_map(|((_, folder), done)| {
        let mut walk = ignore::WalkBuilder::new(folder);
        walk.max_depth(root.is_none().then_some(1)).require_git(false).sort_by_file_name(Ord::cmp);
        walk.filter_entry(move |entry| entry.path() != done).build().flatten()
    });
    let mut bytes = 0;
    walks
        .take(MAX_ENTRIES)
        .map(ignore::DirEntry::into_path)
        .filter(|other| may_include(vendors, other, path))
        .take_while(|other| {
            bytes += other.metadata().map_or(0, |metadata| metadata.len());
            bytes <= MAX_BYTES
        })
        .filter(|other| includes(other, name))
        .take(MAX_CANDIDATES)
        .collect()
}

fn may_include(vendors: Vendors, other: &Path, path: &Path) -> bool {
    let mut known = vendors.iter().flat_map(|isa| isa.extensions());
    other
        .extension()
        .is_some_and(|it| Some(it) == path.extension() || known.any(|known| it.eq_ignore_ascii_case(known)))
}

fn includes(path: &Path, name: &str) -> bool {
    let Ok(source) = Disk.read(path) else { return false };
    memchr::memmem::find_iter(source.text().as_bytes(), name).any(|offset| {
        let before = &source.text()[source.line_start(source.line_at(offset))..offset];
        before.ends_with(['"', '/', '<', '\'']) && before.to_ascii_lowercase().contains("include")
    })
}
