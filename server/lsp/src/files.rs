//! The other files that a document depends on: its includes, unsaved or not, and its `gpuasm.toml`.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use gpuasm_disk::Disk;
use gpuasm_isa::Files;
use gpuasm_syntax::Source;
use ropey::Rope;

/// One spelling for all the ways to name a file.
pub fn identity(path: &Path) -> PathBuf {
    let unsaved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unsaved).unwrap_or_else(|| path.to_owned())
}

/// The texts in the editor, by identity.
#[derive(Clone, Default)]
pub struct OpenTexts(Arc<Mutex<HashMap<PathBuf, Rope>>>);

impl OpenTexts {
    pub fn set(&self, identity: &Path, text: Option<Rope>) {
        match text {
            Some(text) => locked(&self.0).insert(identity.to_owned(), text),
            None => locked(&self.0).remove(identity),
        };
    }

    pub fn get(&self, identity: &Path) -> Option<Rope> {
        locked(&self.0).get(identity).cloned()
    }
}

/// When a file was written, and its size; `None` if it does not exist.
type Stamp = Option<(Option<SystemTime>, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|metadata| (metadata.modified().ok(), metadata.len()))
}

struct Included {
    identity: PathBuf,
    source: Result<Arc<Source>, (io::ErrorKind, String)>,
}

/// Reads each file once, and remembers what it looked for, found or not.
#[derive(Default)]
pub struct Dependencies {
    open: OpenTexts,
    included: Mutex<HashMap<PathBuf, Included>>,
    watched: Mutex<Vec<(PathBuf, Stamp)>>,
}

impl Dependencies {
    pub fn new(open: OpenTexts) -> Self {
        Self { open, ..Self::default() }
    }

    /// Call it before reading the file.
    pub fn watch(&self, path: &Path) {
        locked(&self.watched).push((path.to_owned(), stamp(path)));
    }

    pub fn changed_on_disk(&self) -> bool {
        locked(&self.watched).iter().any(|(path, known)| stamp(path) != *known)
    }

    pub fn looked_for(&self, identity: &Path) -> bool {
        locked(&self.included).values().any(|file| file.identity.as_os_str() == identity.as_os_str())
    }

    /// The paths under which a file was looked for.
    pub fn spellings(&self, identity: &Path) -> Vec<PathBuf> {
        locked(&self.included).iter().filter(|(_, it)| it.identity == identity).map(|(path, _)| path.clone()).collect()
    }

    /// The identity of a file that was looked for under this path.
    pub fn identity(&self, path: &Path) -> Option<PathBuf> {
        locked(&self.included).get(path).map(|file| file.identity.clone())
    }

    fn load(&self, path: &Path) -> Included {
        let identity = identity(path);
        let source = match self.open.get(&identity) {
            Some(text) => Ok(Arc::new(Source::new(&text))),
            None => {
                self.watch(path);
                Disk.read(path).map_err(|error| (error.kind(), error.to_string()))
            }
        };
        Included { identity, source }
    }
}

impl Files for Dependencies {
    fn read(&self, path: &Path) -> io::Result<Arc<Source>> {
        let mut included = locked(&self.included);
        let file = included.entry(path.to_owned()).or_insert_with(|| self.load(path));
        file.source.clone().map_err(|(kind, message)| io::Error::new(kind, message))
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
