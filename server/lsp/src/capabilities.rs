//! What the server offers.

use tower_lsp::lsp_types::*;

use crate::editor::Editor;
use crate::{actions, commands, reading};

pub fn of_server(editor: &Editor) -> ServerCapabilities {
    let strings = |characters: &str| Some(characters.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let diagnostics = DiagnosticOptions { inter_file_dependencies: true, ..Default::default() };
    let tokens = SemanticTokensOptions {
        legend: reading::legend(),
        range: Some(true),
        // A client that is offered both asks for the whole file after every edit.
        full: Some(SemanticTokensFullOptions::Bool(!editor.can("/textDocument/semanticTokens/requests/range"))),
        ..Default::default()
    };
    let actions = CodeActionOptions { code_action_kinds: Some(actions::KINDS.into()), ..Default::default() };
    let rename = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    ServerCapabilities {
        position_encoding: Some(editor.encoding.name().into()),
        text_document_sync: Some(sync.into()),
        diagnostic_provider: editor.pulls_diagnostics().then_some(DiagnosticServerCapabilities::Options(diagnostics)),
        inlay_hint_provider: Some(OneOf::Left(true)),
        hover_provider: Some(true.into()),
        semantic_tokens_provider: Some(tokens.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        folding_range_provider: Some(true.into()),
        code_action_provider: Some(actions.into()),
        execute_command_provider: Some(ExecuteCommandOptions { commands: commands::names(), ..Default::default() }),
        completion_provider: Some(CompletionOptions { trigger_characters: strings("(."), ..Default::default() }),
        signature_help_provider: Some(SignatureHelpOptions { trigger_characters: strings(" ,"), ..Default::default() }),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        ..Default::default()
    }
}
