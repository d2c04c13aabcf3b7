//! What a reader is told besides the text.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gpuasm_syntax::Source;

/// Supplies included files: from disk, or from an editor's buffers.
pub trait Files: Send + Sync {
    fn read(&self, path: &Path) -> io::Result<Arc<Source>>;
}

pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Arc<Source>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// A session's settings never change: with new ones, or a changed include, the file is read afresh.
#[derive(Clone)]
pub struct Settings {
    /// The checked file, if it has a path.
    pub path: Option<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    /// Names with the text of their values.
    pub defines: Vec<(String, String)>,
    pub dialect: Option<String>,
    /// The user named the chip, so it holds whatever the file's own directives say.
    pub chip_is_forced: bool,
    /// The lines before this text, where it is one part of a huge file. `Code::line_number` adds them.
    pub line_offset: u32,
    pub files: Arc<dyn Files>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            path: None,
            include_dirs: Vec::new(),
            defines: Vec::new(),
            dialect: None,
            chip_is_forced: false,
            line_offset: 0,
            files: Arc::new(NoFiles),
        }
    }
}

impl Settings {
    /// Looks for an include beside the file that names it, beside the checked file, in the include folders and
    /// in the working folder.
    pub fn include(&self, name: &str, from: Option<&Path>) -> io::Result<(Arc<Path>, Arc<Source>)> {
        let beside = [from, self.path.as_deref()].into_iter().flatten().filter_map(Path::parent);
        for folder in beside.chain(self.include_dirs.iter().map(PathBuf::as_path)).chain([Path::new("")]) {
            let path = folder.join(name);
            match self.files.read(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                found => return found.map(|source| (path.into(), source)),
            }
        }
        Err(io::ErrorKind::NotFound.into())
    }
}
