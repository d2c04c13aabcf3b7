//! What the editor shows in and around the text: hints, hovers, colours, lenses and folds.

use std::ops::Range as Lines;

use gpuasm_ide::estimate::{self, Lens};
use gpuasm_ide::features::survey::Survey;
use gpuasm_ide::features::tokens::{self, TokenKind};
use gpuasm_ide::features::{hints, hover, outline};
use gpuasm_isa::Hint;
use tower_lsp::lsp_types::*;

use crate::editor::{Shown, markdown};
use crate::view::View;

/// A client that asks for the whole of a long file gets this many lines, around its last edit.
const MAX_LINES: u32 = 20_000;
/// Up to this many instructions, lenses are computed for each request. Beyond it they come from the last survey.
const MAX_FRESH_LENS_INSTRUCTIONS: u32 = 2000;
pub const MAX_LENSES: usize = 200;
const MAX_FOLDS: usize = 1000;

fn bounded(view: View, lines: Lines<u32>) -> Lines<u32> {
    let end = lines.end.min(view.source.line_count());
    let start = view.buffer.focus.saturating_sub(MAX_LINES / 2).min(end.saturating_sub(MAX_LINES)).max(lines.start);
    start.min(end)..end.min(start.saturating_add(MAX_LINES))
}

pub fn inlay_hints(view: View, lines: Lines<u32>) -> Option<Vec<InlayHint>> {
    let hint = |Hint { line, column, label, tooltip, .. }| {
        let leads = column as usize <= view.source.indentation(line).len();
        InlayHint {
            position: view.position(line, column),
            label: label.into(),
            kind: None,
            text_edits: None,
            tooltip: tooltip.map(|text| markdown(text).into()),
            padding_left: Some(!leads),
            padding_right: leads.then_some(true),
            data: None,
        }
    };
    let (lines, wanted) = (bounded(view, lines), |kind| view.workspace.settings.shows(kind));
    follow_scrolling(view, &lines);
    let hints = match view.inclusion() {
        Some(inclusion) => hints::in_include(&inclusion, lines, wanted),
        None => hints::hints(view.analysis()?, lines, wanted),
    };
    Some(hints.into_iter().map(hint).collect())
}

pub fn hover(view: View, position: Position) -> Option<Hover> {
    let cursor = view.cursor(position);
    let found = match view.inclusion() {
        Some(inclusion) => hover::in_include(&inclusion, cursor)?,
        None => hover::hover(view.analysis()?, cursor)?,
    };
    Some(Hover { contents: HoverContents::Markup(markdown(found.markdown)), range: Some(view.range(found.span)) })
}

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: vec![
            SemanticTokenType::VARIABLE,
            SemanticTokenType::COMMENT,
            SemanticTokenType::FUNCTION,
            SemanticTokenType::MACRO,
            SemanticTokenType::ENUM_MEMBER,
        ],
        token_modifiers: vec![SemanticTokenModifier::new("inFlight")],
    }
}

pub fn semantic_tokens(view: View, lines: Lines<u32>) -> Option<SemanticTokens> {
    let mut last = Position::default();
    let token = |(span, kind)| {
        let Range { start, end } = view.range(span);
        let last = std::mem::replace(&mut last, start);
        SemanticToken {
            delta_line: start.line - last.line,
            delta_start: start.character - if start.line == last.line { last.character } else { 0 },
            length: end.character - start.character,
            token_type: match kind {
                TokenKind::Register | TokenKind::RegisterInFlight => 0,
                TokenKind::Inactive => 1,
                TokenKind::Kernel => 2,
                TokenKind::Macro => 3,
                TokenKind::Symbol => 4,
            },
            token_modifiers_bitset: (kind == TokenKind::RegisterInFlight).into(),
        }
    };
    let data = tokens::tokens(view.analysis()?, bounded(view, lines)).into_iter().map(token).collect();
    Some(SemanticTokens { result_id: None, data })
}

/// `None` if a long file has not been surveyed yet, and the client cannot be told when it has.
pub fn lenses(view: View) -> Option<Vec<Lens>> {
    let wanted = view.workspace.settings.wanted();
    let Some(analysis) = view.analysis().filter(|_| wanted.lenses) else { return Some(Vec::new()) };
    if analysis.session().program().len() <= MAX_FRESH_LENS_INSTRUCTIONS {
        return Some(estimate::lenses(analysis));
    }
    let Some(Survey { lenses, .. }) = &view.buffer.survey else {
        return view.workspace.editor.can_refresh(Shown::Lenses).then(Vec::new);
    };
    let viewed = lenses.partition_point(|lens| lens.line < view.buffer.viewed.get());
    let first = viewed.saturating_sub(MAX_LENSES / 2).min(lenses.len().saturating_sub(MAX_LENSES));
    let (before, after) = (first.checked_sub(1).map(|index| lenses[index].line), lenses.get(first + MAX_LENSES));
    view.buffer.lensed.set((before.unwrap_or(0), after.map_or(u32::MAX, |lens| lens.line)));
    Some(lenses[first..].iter().take(MAX_LENSES).cloned().collect())
}

/// Requests for hints are the only sign of scrolling. Past the lenses that it has, the client is given others.
fn follow_scrolling(view: View, lines: &Lines<u32>) {
    let (start, end) = view.buffer.lensed.get();
    view.buffer.viewed.set(lines.start);
    if lines.start < start || lines.end > end {
        view.buffer.lensed.set((0, u32::MAX));
        view.workspace.editor.refresh(Shown::Lenses);
    }
}

pub fn code_lens(Lens { line, title }: Lens) -> CodeLens {
    let start = Position::new(line, 0);
    let command = Command::new(title, "gpuasm.showReport".to_owned(), None);
    CodeLens { range: Range::new(start, start), command: Some(command), data: None }
}

pub fn folding_ranges(view: View) -> Option<Vec<FoldingRange>> {
    let fold = |it: Lines<u32>| FoldingRange { start_line: it.start, end_line: it.end - 1, ..Default::default() };
    let mut folds: Vec<_> = outline::folds(view.buffer.analysis()?).into_iter().take(MAX_FOLDS).map(fold).collect();
    folds.sort_by_key(|fold| fold.start_line);
    Some(folds)
}
