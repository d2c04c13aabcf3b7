//! A file's structure: its outline and its folds.

use std::ops::Range;

use gpuasm_analysis::{Mark, MarkKind, Program};
use gpuasm_syntax::Span;
use rustc_hash::FxHashSet;

use super::Place;
use super::names::{NameKind, Names, is_generated};
use crate::Analysis;

/// Past this many labels or symbols, an outline leaves that kind out: editors ask for it after every edit.
const MAX_OF_A_KIND: usize = 500;

pub struct Item<'a> {
    pub name: &'a str,
    pub kind: NameKind,
    /// The place of the name.
    pub span: Span,
    pub lines: Range<u32>,
    pub children: Vec<Item<'a>>,
}

/// Kernels, labels, macros and symbols as written in the file, in text order. Kernels hold what stands in them.
pub fn outline(analysis: Analysis<'_>) -> Vec<Item<'_>> {
    let mut seen = FxHashSet::default();
    let mut items = items(analysis);
    items.retain(|item| match item.kind {
        NameKind::Symbol => !is_generated(item.name, item.kind) && seen.insert(item.name),
        NameKind::Label => item.lines.len() > 1 || !item.name.starts_with('.'),
        NameKind::Kernel | NameKind::Macro => true,
    });
    for kind in [NameKind::Label, NameKind::Symbol] {
        if items.iter().filter(|item| item.kind == kind).count() > MAX_OF_A_KIND {
            items.retain(|item| item.kind != kind);
        }
    }
    let mut outline: Vec<Item> = Vec::new();
    for item in items {
        match outline.last_mut() {
            Some(kernel) if kernel.kind == NameKind::Kernel && item.lines.end <= kernel.lines.end => {
                kernel.children.push(item);
            }
            _ => outline.push(item),
        }
    }
    outline
}

/// Ranges of two lines or more, the most useful kinds first.
pub fn folds(analysis: Analysis) -> Vec<Range<u32>> {
    let check = analysis.check();
    let (labels, others): (Vec<_>, Vec<_>) = items(analysis).into_iter().partition(|it| it.kind == NameKind::Label);
    let mut folds: Vec<Range<u32>> = others.into_iter().map(|item| item.lines).collect();
    folds.extend(inactive(check.program).map(|lines| lines.start.saturating_sub(1)..lines.end));
    folds.extend(check.machine.regions(&check).into_iter().map(|region| region.lines));
    folds.extend(labels.into_iter().map(|item| item.lines));
    folds.retain(|lines| lines.len() > 1);
    folds
}

/// The definitions, those in includes too, whose names hold the query's letters in order.
pub fn search<'a>(analysis: Analysis<'a>, query: &str) -> impl Iterator<Item = (&'a str, NameKind, Place)> {
    let (names, mut seen) = (Names::new(analysis), FxHashSet::default());
    let matches = move |name: &str| {
        let mut letters = name.chars();
        query.chars().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
    };
    analysis.session().program().marks.iter().filter_map(move |mark| {
        let kind = NameKind::of(mark).filter(|_| matches(&mark.name) && seen.insert(&mark.name))?;
        Some((mark.name.as_str(), kind, names.place(mark)))
    })
}

/// The lines that conditional assembly skips.
pub(super) fn inactive(program: &Program) -> impl Iterator<Item = Range<u32>> {
    program.marks.iter().filter(|mark| !mark.origin.is_expanded()).filter_map(|mark| match mark.kind {
        MarkKind::Inactive(lines) => Some(mark.origin.line..mark.origin.line.saturating_add(lines)),
        _ => None,
    })
}

fn items(analysis: Analysis<'_>) -> Vec<Item<'_>> {
    let (names, program) = (Names::new(analysis), analysis.session().program());
    let (mut kernel_end, mut label_end) = (program.len(), program.len());
    let mut items = Vec::new();
    let code_end = |mark: &Mark, end| if mark.at < end { program[end - 1].origin.line + 1 } else { 0 };
    for mark in program.marks.iter().rev() {
        let end = match mark.kind {
            MarkKind::Kernel | MarkKind::Scope => {
                label_end = mark.at;
                code_end(mark, std::mem::replace(&mut kernel_end, mark.at))
            }
            MarkKind::Label if !mark.origin.is_expanded() => code_end(mark, std::mem::replace(&mut label_end, mark.at)),
            MarkKind::Macro(lines) => mark.origin.line.saturating_add(lines),
            _ => 0,
        };
        if let Some(kind) = NameKind::of(mark).filter(|_| !mark.origin.is_expanded()) {
            let span = names.place(mark).span;
            let lines = span.line..end.max(span.line + 1);
            items.push(Item { name: &mark.name, kind, span, lines, children: Vec::new() });
        }
    }
    items.reverse();
    items
}
