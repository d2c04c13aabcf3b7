//! A map from names that is cloned and compared in constant time, for the reader's checkpoints.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use rpds::HashTrieMapSync;
use rustc_hash::FxBuildHasher;

/// The hash of a name, which stands for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u64);

impl From<&str> for Name {
    #[inline]
    fn from(name: &str) -> Self {
        Self(hash(name))
    }
}

#[derive(Clone)]
pub struct Table<V> {
    /// Each value with the hash of its entry.
    entries: HashTrieMapSync<Name, (V, u64), FxBuildHasher>,
    /// The exclusive or of the entries' hashes.
    pub fingerprint: u64,
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self { entries: HashTrieMapSync::new_with_hasher_and_ptr_kind(FxBuildHasher), fingerprint: 0 }
    }
}

impl<V> PartialEq for Table<V> {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl<V: Clone + Hash> Table<V> {
    #[inline]
    pub fn get(&self, name: impl Into<Name>) -> Option<&V> {
        if self.entries.is_empty() { None } else { self.entries.get(&name.into()).map(|(value, _)| value) }
    }

    pub fn insert(&mut self, name: impl Into<Name>, value: V) {
        let name = name.into();
        let print = hash((name, &value));
        self.fingerprint ^= print;
        match self.entries.get_mut(&name) {
            Some(old) => self.fingerprint ^= std::mem::replace(old, (value, print)).1,
            None => self.entries.insert_mut(name, (value, print)),
        }
    }

    pub fn remove(&mut self, name: &str) -> bool {
        self.fingerprint ^= self.fingerprint_of(name.into());
        self.entries.remove_mut(&name.into())
    }

    /// That of one entry; 0 if there is none.
    #[inline]
    pub fn fingerprint_of(&self, name: Name) -> u64 {
        self.entries.get(&name).map_or(0, |&(_, print)| print)
    }
}

#[inline]
pub fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
