//! A map from names that is cloned and compared in constant time, for the reader's checkpoints.

use std::hash::{BuildHasher, Hash};

use compact_str::CompactString;
use foldhash::quality::FixedState;
use rpds::HashTrieMapSync;

#[derive(Clone)]
pub struct Table<V> {
    entries: HashTrieMapSync<CompactString, V, FixedState>,
    /// The exclusive or of the entries' hashes.
    fingerprint: u64,
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self { entries: HashTrieMapSync::new_with_hasher_and_ptr_kind(FixedState::default()), fingerprint: 0 }
    }
}

impl<V> PartialEq for Table<V> {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl<V: Clone + Hash> Table<V> {
    #[inline]
    pub fn get(&self, name: &str) -> Option<&V> {
        if self.entries.is_empty() { None } else { self.entries.get(name) }
    }

    pub fn insert(&mut self, name: &str, value: V) {
        self.fingerprint ^= hash((name, &value));
        match self.entries.get_mut(name) {
            Some(old) => self.fingerprint ^= hash((name, &std::mem::replace(old, value))),
            None => self.entries.insert_mut(name.into(), value),
        }
    }

    pub fn remove(&mut self, name: &str) -> bool {
        self.fingerprint ^= self.entries.get(name).map_or(0, |old| hash((name, old)));
        self.entries.remove_mut(name)
    }
}

pub fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
