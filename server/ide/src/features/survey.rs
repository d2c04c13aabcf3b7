//! What takes a pass over the whole file: the full advice and the lenses.
//!
//! It is computed when typing pauses. Until then the last one moves with the text, so that nothing flickers.

use std::ops::Range;

use gpuasm_isa::Finding;
use gpuasm_syntax::LineChange;

use crate::Analysis;
use crate::estimate::{self, Lens};

/// The advice that costs nothing is computed afresh this many lines around an edit.
const NEARBY_LINES: u32 = 50;
/// How much advice is shown with a current survey, and how much is sent again with every keystroke.
const MAX_ADVICE: usize = 1000;
const MAX_CARRIED: usize = 60;

/// The parts of a survey that the user wants.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub advice: bool,
    pub lenses: bool,
}

#[derive(Clone, Default)]
pub struct Survey {
    /// Whether it is of the text as it is now. If not, its advice cannot be fixed: instructions have new numbers.
    pub is_current: bool,
    advice: Vec<Finding>,
    pub lenses: Vec<Lens>,
}

impl Survey {
    pub fn new(analysis: Analysis, wanted: Wanted) -> Self {
        let mut survey = Self { is_current: true, ..Self::default() };
        if wanted.advice {
            survey.advice = crate::advice(analysis);
        }
        if wanted.lenses {
            survey.lenses = estimate::lenses(analysis);
        }
        survey
    }

    /// Moves with an edit. The edit's first line keeps its lens, and no edited line keeps its advice.
    pub fn follow(&mut self, change: LineChange) {
        self.is_current = false;
        let follow = |line: &mut u32, first: u32| {
            if *line >= change.old_end {
                *line = change.moved(*line);
                return true;
            }
            *line < first
        };
        self.advice.retain_mut(|finding| {
            finding.related.retain_mut(|it| it.file.is_some() || follow(&mut it.span.line, change.first));
            follow(&mut finding.span.line, change.first)
        });
        self.lenses.retain_mut(|lens| follow(&mut lens.line, change.first + 1));
    }

    /// The advice to show to someone who is working at line `focus`.
    pub fn advice_near(&self, analysis: Analysis, focus: u32) -> Vec<Finding> {
        let mut near: Vec<&Finding> = self.advice.iter().collect();
        let most = if self.is_current { MAX_ADVICE } else { MAX_CARRIED };
        if near.len() > most {
            near.select_nth_unstable_by_key(most, |it| (it.severity, it.span.line.abs_diff(focus)));
            near.truncate(most);
        }
        let mut advice = match self.is_current {
            true => Vec::new(),
            false => analysis.idle_waits(focus.saturating_sub(NEARBY_LINES)..focus.saturating_add(NEARBY_LINES)),
        };
        near.retain(|old| !advice.iter().any(|new| (new.span.line, new.rule) == (old.span.line, old.rule)));
        advice.extend(near.into_iter().cloned());
        advice.sort_by_key(|finding| finding.span);
        advice
    }

    /// The advice on these lines whose fixes hold for the text as it is.
    pub fn advice_on(&self, analysis: Analysis, lines: Range<u32>) -> Vec<Finding> {
        match self.is_current {
            true => self.advice.iter().filter(|it| lines.contains(&it.span.line)).cloned().collect(),
            false => analysis.idle_waits(lines),
        }
    }
}
