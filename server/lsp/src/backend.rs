//! The protocol's methods. Each hands its work to the worker before it first waits.

use std::sync::{Arc, OnceLock};

use gpuasm_ide::Vendors;
use gpuasm_ide::features::survey::Wanted;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use crate::editor::Editor;
use crate::settings::SECTION;
use crate::transport::Link;
use crate::view::View;
use crate::worker::{Worker, in_background, refusal};
use crate::workspace::Workspace;
use crate::{actions, capabilities, commands, diagnostics, navigation, positions, reading, typing};

pub struct Backend {
    vendors: Vendors,
    client: Client,
    link: Link,
    started: OnceLock<(Worker, Arc<Editor>)>,
}

impl Backend {
    pub fn new(vendors: Vendors, client: Client, link: Link) -> Self {
        Self { vendors, client, link, started: OnceLock::new() }
    }

    fn started(&self) -> &(Worker, Arc<Editor>) {
        self.started.get().expect("tower-lsp passes nothing on before `initialize`")
    }

    fn worker(&self) -> &Worker {
        &self.started().0
    }

    /// Answers a request that the editor makes again after each edit, unless one has overtaken it.
    async fn showing<T: Send + 'static>(
        &self,
        TextDocumentIdentifier { uri }: TextDocumentIdentifier,
        answer: impl FnOnce(View) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.worker().ask(Some(uri.clone()), move |workspace| answer(View::new(workspace, &uri)?)).await
    }

    async fn at<T: Send + 'static>(
        &self,
        TextDocumentPositionParams { text_document, position }: TextDocumentPositionParams,
        answer: impl FnOnce(View, Position) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.worker().ask(None, move |workspace| answer(View::new(workspace, &text_document.uri)?, position)).await
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let editor = Arc::new(Editor::new(self.client.clone(), self.link.clone(), &params));
        let capabilities = capabilities::of_server(&editor);
        let worker =
            Worker::start(Workspace::new(self.vendors, editor.clone())).map_err(|_| Error::internal_error())?;
        worker.update(|workspace| workspace.configure(params.initialization_options.unwrap_or_default()));
        _ = self.started.set((worker, editor));
        let server_info = ServerInfo { name: "gpuasm".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        Ok(InitializeResult { capabilities, server_info: Some(server_info) })
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.worker().update(|workspace| workspace.open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.worker().edit(params);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.worker().update(move |workspace| workspace.close(&params.text_document.uri));
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.worker().update(Workspace::look_at_disk);
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.worker().update(Workspace::look_at_disk);
    }

    async fn did_change_configuration(
        &self,
        DidChangeConfigurationParams { mut settings }: DidChangeConfigurationParams,
    ) {
        let section = match settings.get_mut(SECTION).map(Value::take) {
            Some(section) => section,
            None if settings.is_null() && self.started().1.can("/workspace/configuration") => {
                let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.to_owned()) };
                self.client.configuration(vec![item]).await.unwrap_or_default().pop().unwrap_or_default()
            }
            None => return,
        };
        self.worker().update(|workspace| workspace.configure(section));
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        let uri = params.text_document.uri;
        self.worker().ask(None, move |workspace| diagnostics::pull(workspace, &uri)).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.showing(params.text_document, move |view| reading::inlay_hints(view, positions::lines(params.range))).await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        let lines = positions::lines(params.range);
        self.showing(params.text_document, |view| reading::semantic_tokens(view, lines).map(Into::into)).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.showing(params.text_document, |view| reading::semantic_tokens(view, 0..u32::MAX).map(Into::into)).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let known = |view: View| Some((reading::lenses(view), view.buffer.snapshot(view.workspace.vendors)?));
        let lenses = match self.showing(params.text_document, known).await? {
            Some((Some(lenses), _)) => lenses,
            Some((None, snapshot)) => {
                in_background(move || snapshot.survey(Wanted { advice: false, lenses: true }).lenses).await?
            }
            None => return Ok(None),
        };
        Ok(Some(lenses.into_iter().take(reading::MAX_LENSES).map(reading::code_lens).collect()))
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.showing(params.text_document, reading::folding_ranges).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.showing(params.text_document, navigation::document_symbols).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        self.worker().ask(None, move |workspace| navigation::workspace_symbols(workspace, &params.query)).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.at(params.text_document_position_params, reading::hover).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.at(params.text_document_position, typing::completion).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.at(params.text_document_position_params, typing::signature_help).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.at(params.text_document_position_params, navigation::definition).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let with_definition = params.context.include_declaration;
        self.at(params.text_document_position, move |view, at| navigation::references(view, at, with_definition)).await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        self.at(params.text_document_position_params, navigation::highlights).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.at(params, navigation::prepare_rename).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let rename = move |view: View, at| Some(navigation::rename(view, at, &params.new_name));
        self.at(params.text_document_position, rename).await?.ok_or_else(|| refusal("the file is not open"))?.map(Some)
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let menu = |workspace: &Workspace| actions::menu(View::new(workspace, &params.text_document.uri)?, params);
        let editor = self.started().1.clone();
        match self.worker().ask(None, menu).await? {
            Some(menu) if !menu.is_ready() => in_background(move || Some(menu.finish(&editor))).await,
            menu => Ok(menu.map(|menu| menu.finish(&editor))),
        }
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let (worker, editor) = self.started();
        commands::execute(worker, editor, params).await
    }
}
