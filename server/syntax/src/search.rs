//! Where fixed words stand in a text. Readers ask after every edit, so the answers are kept and patched.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

type Found = (&'static str, Arc<Vec<u32>>);

/// It adds nothing to what a text is: copies start empty, and all are equal.
#[derive(Debug, Default)]
pub(crate) struct Searches(Mutex<Vec<Found>>);

impl Clone for Searches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Searches {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Searches {}

impl Searches {
    pub(crate) fn find(&self, text: &str, word: &'static str) -> Arc<Vec<u32>> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, offsets)) = known.iter().find(|(known, _)| *known == word) {
            return offsets.clone();
        }
        let offsets = Arc::new(search(text, 0..text.len(), word).collect());
        known.push((word, Arc::clone(&offsets)));
        offsets
    }

    /// Follows an edit inside `lines`, which are whole and have grown by `growth`. That wraps to shrink them.
    pub(crate) fn follow(&mut self, text: &str, lines: Range<usize>, growth: usize) {
        for (word, offsets) in self.0.get_mut().unwrap_or_else(PoisonError::into_inner) {
            let offsets = Arc::make_mut(offsets);
            let before = |offset: usize| offsets.partition_point(|&at| (at as usize) < offset);
            let replaced = before(lines.start)..before(lines.end.wrapping_sub(growth));
            offsets[replaced.end..].iter_mut().for_each(|at| *at = at.wrapping_add(growth as u32));
            offsets.splice(replaced, search(text, lines.clone(), word));
        }
    }
}

fn search(text: &str, range: Range<usize>, word: &'static str) -> impl Iterator<Item = u32> {
    memchr::memmem::find_iter(&text.as_bytes()[range.clone()], word).map(move |at| (range.start + at) as u32)
}
