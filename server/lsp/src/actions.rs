//! Code actions.

use std::cell::{LazyCell, RefCell};

use gpuasm_ide::estimate::move_title;
use gpuasm_ide::features::actions::{self, Offer, Scope, Task};
use gpuasm_ide::rewrite::Mode;
use gpuasm_isa::Finding;
use tower_lsp::lsp_types::*;

use crate::buffer::Snapshot;
use crate::editor::Editor;
use crate::view::View;
use crate::{commands, diagnostics, positions};

const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.gpuasm");
pub const KINDS: [CodeActionKind; 3] = [CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE, FIX_ALL];

/// A selection with more findings than this is served by fix-all.
const MAX_FIXED_FINDINGS: usize = 20;
/// In a longer file an action is not tried until it is chosen, so its title cannot say what it gains.
const MAX_TRIED_INSTRUCTIONS: u32 = 10_000;

/// The actions at one place, some of which have yet to be tried on a copy of the document.
pub struct Menu {
    /// Each with its task, if that is to be tried.
    entries: Vec<(CodeAction, Option<Task>)>,
    snapshot: Snapshot,
    scope: Scope,
}

pub fn scope(view: View, range: Range) -> Scope {
    if range.start == range.end {
        Scope::Cursor(view.cursor(range.start))
    } else {
        Scope::Lines(positions::lines(range))
    }
}

pub fn menu(view: View, CodeActionParams { range, context, .. }: CodeActionParams) -> Option<Menu> {
    let (analysis, snapshot) = (view.analysis()?, view.buffer.snapshot(view.workspace.vendors)?);
    let is_part_of = |kind: &CodeActionKind, whole: &CodeActionKind| {
        kind.as_str().strip_prefix(whole.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let is_named = |kind: &CodeActionKind| context.only.iter().flatten().any(|only| is_part_of(kind, only));
    // Editors ask whenever the cursor moves, and would show a light bulb on every line.
    let is_automatic = context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
    let is_wanted = |kind: &CodeActionKind| match context.only {
        Some(_) => is_named(kind),
        None => !is_automatic || *kind == CodeActionKind::QUICKFIX,
    };

    let mut menu = Menu { entries: Vec::new(), snapshot, scope: scope(view, range) };
    if is_wanted(&CodeActionKind::QUICKFIX) {
        menu.entries = quick_fixes(view, &menu.snapshot, range)?.into_iter().map(|fix| (fix, None)).collect();
    }
    if !is_wanted(&FIX_ALL) && !is_wanted(&CodeActionKind::REFACTOR_REWRITE) {
        return Some(menu);
    }
    let is_short = analysis.session().program().len() <= MAX_TRIED_INSTRUCTIONS;
    for Offer { title, task, refusal } in actions::offers(analysis, &menu.scope) {
        let is_fix = task == Task::Rewrite(Mode::Fix);
        let kind = if is_fix { FIX_ALL } else { CodeActionKind::REFACTOR_REWRITE };
        let command = commands::for_task(&title, &task, &view.buffer.uri, (!is_fix).then_some(range));
        let action = CodeAction { title, kind: Some(kind.clone()), command: Some(command), ..Default::default() };
        let is_tried = match task {
            Task::Move(_) => is_short && refusal.is_none(),
            // Fixing on save takes edits.
            _ => is_fix && (is_short || is_named(&kind)),
        };
        if is_wanted(&kind) {
            menu.entries.push((disabled(action, refusal), is_tried.then_some(task)));
        }
    }
    Some(menu)
}

impl Menu {
    pub fn is_ready(&self) -> bool {
        self.entries.iter().all(|(_, untried)| untried.is_none())
    }

    pub fn finish(self, editor: &Editor) -> CodeActionResponse {
        let Self { entries, snapshot, scope } = self;
        let copy = LazyCell::new(|| RefCell::new(snapshot.analyse(true)));
        // A move is undone after its trial. Fix-all is not, and comes last.
        let tried = entries.into_iter().map(|(action, untried)| match (untried, scope.cursor()) {
            (None, _) => action,
            (Some(Task::Move(direction)), Some(cursor)) => {
                match move_title(&mut copy.borrow_mut(), cursor.line, direction) {
                    Ok(title) => CodeAction { title, ..action },
                    Err(reason) => disabled(action, Some(reason)),
                }
            }
            (Some(task), _) => match actions::perform(&mut copy.borrow_mut(), &task, &Scope::File).map(|it| it.edits) {
                Ok(edits) if edits.is_empty() => disabled(action, Some("nothing can be fixed in this file".to_owned())),
                Ok(edits) => CodeAction { edit: Some(snapshot.workspace_edit(editor, edits)), command: None, ..action },
                Err(reason) => disabled(action, Some(reason)),
            },
        });
        let shows_refusals = editor.can("/textDocument/codeAction/disabledSupport");
        tried.filter(|action| shows_refusals || action.disabled.is_none()).map(Into::into).collect()
    }
}

fn disabled(action: CodeAction, reason: Option<String>) -> CodeAction {
    CodeAction { disabled: reason.map(|reason| CodeActionDisabled { reason }), ..action }
}

fn quick_fixes(view: View, snapshot: &Snapshot, range: Range) -> Option<Vec<CodeAction>> {
    let (analysis, lines) = (view.analysis()?, positions::lines(range));
    let advice = match view.workspace.settings.wanted().advice {
        true => view.buffer.survey.as_ref().unwrap_or(&Default::default()).advice_on(analysis, lines.clone()),
        false => Vec::new(),
    };
    let here = |finding: &&Finding| lines.contains(&finding.span.line);
    let (check, mut actions) = (analysis.check(), Vec::new());
    for finding in analysis.findings().iter().filter(here).chain(&advice).take(MAX_FIXED_FINDINGS) {
        actions.extend(actions::quick_fixes(analysis, &check, finding).into_iter().map(|fix| CodeAction {
            title: fix.title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostics::diagnostic(view, finding)]),
            edit: Some(snapshot.workspace_edit(&view.workspace.editor, fix.edits)),
            is_preferred: fix.is_preferred.then_some(true),
            ..Default::default()
        }));
    }
    actions.sort_by_key(|action| action.is_preferred.is_none());
    Some(actions)
}
