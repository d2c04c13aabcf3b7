//! Definitions, references, symbols and renaming.

use std::collections::BTreeMap;

use gpuasm_ide::features::names::{Name, NameKind, Names};
use gpuasm_ide::features::navigation::{self, Role};
use gpuasm_ide::features::{Place, outline};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use crate::view::View;
use crate::worker::refusal;
use crate::workspace::Workspace;

const MAX_SYMBOLS: usize = 200;
const MAX_HIGHLIGHTS: usize = 200;
/// A name is highlighted this far on each side of the cursor.
const HIGHLIGHTED_LINES: u32 = 1000;

fn name(view: View<'_>, position: Position) -> Option<(Names<'_>, Name<'_>)> {
    let names = view.names()?;
    Some((names, names.at(view.source, view.cursor(position))?))
}

fn locations(view: View, places: &[Place]) -> Vec<Location> {
    let outermost = view.outermost();
    places.iter().filter_map(|place| outermost.location(place)).collect()
}

pub fn definition(view: View, position: Position) -> Option<GotoDefinitionResponse> {
    let places = match name(view, position) {
        Some((names, name)) => vec![names.definition(&name)],
        None => navigation::definitions(view.analysis()?, view.cursor(position)),
    };
    Some(locations(view, &places).into())
}

pub fn references(view: View, position: Position, with_definition: bool) -> Option<Vec<Location>> {
    let places: Vec<Place> = match name(view, position) {
        Some((names, name)) => {
            let definition = names.definition(&name);
            names.references(&name).into_iter().filter(|place| with_definition || *place != definition).collect()
        }
        None => navigation::references(view.analysis()?, view.cursor(position)).iter().map(|it| it.0.into()).collect(),
    };
    Some(locations(view, &places))
}

pub fn highlights(view: View, position: Position) -> Option<Vec<DocumentHighlight>> {
    let near = position.line.saturating_sub(HIGHLIGHTED_LINES)..position.line.saturating_add(HIGHLIGHTED_LINES);
    let mut found: Vec<_> = match name(view, position) {
        Some((names, name)) => {
            names.occurrences(view.source, &name, near).into_iter().map(|span| (span, None)).collect()
        }
        None => {
            let related = navigation::references(view.analysis()?, view.cursor(position));
            related.into_iter().map(|(span, role)| (span, Some(role))).collect()
        }
    };
    if found.len() > MAX_HIGHLIGHTS {
        found.select_nth_unstable_by_key(MAX_HIGHLIGHTS, |(span, _)| span.line.abs_diff(position.line));
        found.truncate(MAX_HIGHLIGHTS);
    }
    let kind = |role| match role {
        Some(Role::Write) => DocumentHighlightKind::WRITE,
        Some(Role::Read) => DocumentHighlightKind::READ,
        Some(Role::Synchronisation) | None => DocumentHighlightKind::TEXT,
    };
    Some(
        found
            .into_iter()
            .map(|(span, role)| DocumentHighlight { range: view.range(span), kind: Some(kind(role)) })
            .collect(),
    )
}

pub fn prepare_rename(view: View, position: Position) -> Option<PrepareRenameResponse> {
    name(view, position).map(|(_, name)| PrepareRenameResponse::Range(view.range(name.span)))
}

pub fn rename(view: View, position: Position, new: &str) -> Result<WorkspaceEdit> {
    let (names, name) =
        name(view, position).ok_or_else(|| refusal("only labels, symbols and macros can be renamed"))?;
    let mut files = BTreeMap::<Url, Vec<TextEdit>>::new();
    for Location { uri, range } in locations(view, &names.rename(&name, new).map_err(refusal)?) {
        let edits = files.entry(uri).or_default();
        // A file that is included under two spellings is searched twice.
        if edits.last().is_none_or(|last| last.range.end <= range.start) {
            edits.push(TextEdit::new(range, new.to_owned()));
        }
    }
    let version = |uri: &Url| view.workspace.buffers.get(uri).and_then(|buffer| buffer.version);
    Ok(view.workspace.editor.workspace_edit(files.into_iter().map(|(uri, edits)| (uri.clone(), version(&uri), edits))))
}

fn symbol_kind(kind: NameKind) -> SymbolKind {
    match kind {
        NameKind::Kernel => SymbolKind::FUNCTION,
        NameKind::Macro => SymbolKind::METHOD,
        NameKind::Label => SymbolKind::KEY,
        NameKind::Symbol => SymbolKind::CONSTANT,
    }
}

// The symbol types have a deprecated field that a literal would have to name, so they are built from JSON.

pub fn document_symbols(view: View) -> Option<DocumentSymbolResponse> {
    fn symbol(view: View, item: &outline::Item) -> Option<DocumentSymbol> {
        let range = Range::new(Position::new(item.lines.start, 0), view.position(item.lines.end - 1, u32::MAX));
        let fields = json!({
            "name": item.name, "kind": symbol_kind(item.kind), "range": range, "selectionRange": view.range(item.span),
        });
        let children = Some(item.children.iter().filter_map(|child| symbol(view, child)).collect());
        Some(DocumentSymbol { children, ..serde_json::from_value(fields).ok()? })
    }
    let items = outline::outline(view.buffer.analysis()?);
    Some(DocumentSymbolResponse::Nested(items.iter().filter_map(|item| symbol(view, item)).collect()))
}

/// Searches the open files and what they include.
pub fn workspace_symbols(workspace: &Workspace, query: &str) -> Option<Vec<SymbolInformation>> {
    let views = workspace.buffers.keys().filter_map(|uri| View::new(workspace, uri));
    let found = views.filter_map(|view| Some((view, view.analysis()?))).flat_map(|(view, analysis)| {
        outline::search(analysis, query).filter_map(move |(name, kind, place)| {
            Some(json!({ "name": name, "kind": symbol_kind(kind), "location": view.location(&place)? }))
        })
    });
    serde_json::from_value(found.take(MAX_SYMBOLS).collect::<Value>()).ok()
}
