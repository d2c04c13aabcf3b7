//! Changes to a text.

use std::ops::Range;

/// Replaces a range of byte offsets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    /// Puts edits in text order, keeping insertions at one place in the order given.
    /// Repeats go, and so does an edit that overlaps an earlier one.
    pub fn normalise(mut edits: Vec<Edit>) -> Vec<Edit> {
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        edits.dedup_by(|next, kept| next.range.start < kept.range.end || (!next.range.is_empty() && next == kept));
        edits
    }

    /// `edits` are in text order and do not overlap.
    pub fn apply_all(text: &str, edits: &[Edit]) -> String {
        let mut result = String::with_capacity(text.len() + edits.iter().map(|edit| edit.text.len()).sum::<usize>());
        let mut copied = 0;
        for edit in edits {
            result.push_str(&text[copied..edit.range.start]);
            result.push_str(&edit.text);
            copied = edit.range.end;
        }
        result + &text[copied..]
    }

    /// The edits that do at once what `first` and then `second` do. `between` is the text after `first`.
    pub fn compose(first: &[Edit], between: &str, second: &[Edit]) -> Vec<Edit> {
        let (mut first, mut second) = (first.iter().peekable(), second.iter().peekable());
        let mut composed = Vec::new();
        // What to add to an offset in the original to get one in `between`; it wraps to subtract.
        let mut growth = 0usize;
        loop {
            let starts =
                [first.peek().map(|it| it.range.start.wrapping_add(growth)), second.peek().map(|it| it.range.start)];
            let Some(start) = starts.into_iter().flatten().min() else { return composed };
            let (original_start, mut end, mut copied, mut text) =
                (start.wrapping_sub(growth), start, start, String::new());
            loop {
                if let Some(edit) = first.next_if(|it| it.range.start.wrapping_add(growth) <= end) {
                    end = end.max(edit.range.start.wrapping_add(growth) + edit.text.len());
                    growth = growth.wrapping_add(edit.text.len()).wrapping_sub(edit.range.len());
                } else if let Some(edit) = second.next_if(|it| it.range.start <= end) {
                    text.extend([&between[copied..edit.range.start], &edit.text]);
                    (copied, end) = (edit.range.end, end.max(edit.range.end));
                } else {
                    break;
                }
            }
            composed.push(Edit { range: original_start..end.wrapping_sub(growth), text: text + &between[copied..end] });
        }
    }

    /// Takes an offset from after these edits back to before them. One inside an edit goes to its start.
    pub fn undoing(edits: &[Edit]) -> impl Fn(usize) -> usize + use<> {
        let mut growth = 0usize;
        let placed = |edit: &Edit| {
            let start = edit.range.start.wrapping_add(growth);
            growth = growth.wrapping_add(edit.text.len()).wrapping_sub(edit.range.len());
            (start..start + edit.text.len(), edit.range.clone())
        };
        let ranges: Vec<_> = edits.iter().map(placed).collect();
        move |offset| match ranges[..ranges.partition_point(|(new, _)| new.start <= offset)].last() {
            Some((new, old)) => offset.checked_sub(new.end).map_or(old.start, |past| old.end + past),
            None => offset,
        }
    }

    /// The same edit, less what it would leave as it is at either end.
    pub fn narrowed(&self, text: &str) -> Edit {
        fn common(old: impl Iterator<Item = char>, new: impl Iterator<Item = char>) -> usize {
            old.zip(new).take_while(|(old, new)| old == new).map(|(old, _)| old.len_utf8()).sum()
        }
        let (old, new) = (&text[self.range.clone()], self.text.as_str());
        let head = common(old.chars(), new.chars());
        let tail = common(old[head..].chars().rev(), new[head..].chars().rev());
        Edit { range: self.range.start + head..self.range.end - tail, text: new[head..new.len() - tail].to_owned() }
    }
}

/// Lines `first..old_end` became lines `first..new_end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineChange {
    pub first: u32,
    pub old_end: u32,
    pub new_end: u32,
}

impl LineChange {
    /// One change that covers this one followed by `next`.
    pub fn then(self, next: Self) -> Self {
        let end = self.new_end.max(next.old_end);
        Self {
            first: self.first.min(next.first),
            old_end: end - self.new_end + self.old_end,
            new_end: end - next.old_end + next.new_end,
        }
    }

    /// Where a line at or after `old_end` is now.
    pub fn moved(self, line: u32) -> u32 {
        line - self.old_end + self.new_end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_edits(rng: &mut fastrand::Rng, text: &str) -> Vec<Edit> {
        let edit = |_| {
            let start = rng.usize(..=text.len());
            Edit { range: start..rng.usize(start..=text.len().min(start + 3)), text: "XYZ"[rng.usize(..4)..].into() }
        };
        Edit::normalise((0..4).map(edit).collect())
    }

    #[test]
    fn composed_and_narrowed_edits_give_the_same_text() {
        let (mut rng, text) = (fastrand::Rng::with_seed(1), "abcdefghiXYZ");
        for _ in 0..5000 {
            let first = random_edits(&mut rng, text);
            let between = Edit::apply_all(text, &first);
            let second = random_edits(&mut rng, &between);
            let composed: Vec<_> =
                Edit::compose(&first, &between, &second).iter().map(|it| it.narrowed(text)).collect();
            assert_eq!(Edit::apply_all(text, &composed), Edit::apply_all(&between, &second));
        }
    }
}
