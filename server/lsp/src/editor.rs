//! The client: what it can do, and how to tell it things.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tokio::runtime::Handle;
use tower_lsp::Client;
use tower_lsp::lsp_types::*;

use crate::positions::Encoding;
use crate::transport::Link;

pub struct Editor {
    pub client: Client,
    pub link: Link,
    pub runtime: Handle,
    pub encoding: Encoding,
    pub roots: Vec<PathBuf>,
    capabilities: Value,
    /// Where its process shows, on a system that shows them.
    process: Option<PathBuf>,
}

/// What the client shows and may have to ask for again.
#[derive(Clone, Copy)]
pub enum Shown {
    Diagnostics,
    Hints,
    Tokens,
    Lenses,
}

impl Editor {
    pub fn new(client: Client, link: Link, params: &InitializeParams) -> Self {
        let offered = params.capabilities.general.iter().flat_map(|it| it.position_encodings.iter().flatten());
        let known = |kind: &PositionEncodingKind| {
            [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32].into_iter().find(|it| it.name() == kind.as_str())
        };
        let folders = params.workspace_folders.iter().flatten().map(|folder| &folder.uri);
        Self {
            client,
            link,
            runtime: Handle::current(),
            encoding: offered.filter_map(known).next().unwrap_or(Encoding::Utf16),
            roots: folders.chain(&params.root_uri).filter_map(|uri| uri.to_file_path().ok()).collect(),
            capabilities: serde_json::to_value(&params.capabilities).unwrap_or_default(),
            process: params.process_id.map(|id| Path::new("/proc").join(id.to_string())).filter(|it| it.exists()),
        }
    }

    /// The capability at this JSON pointer.
    pub fn capability(&self, pointer: &str) -> &Value {
        self.capabilities.pointer(pointer).unwrap_or(&Value::Null)
    }

    pub fn can(&self, pointer: &str) -> bool {
        !matches!(self.capability(pointer), Value::Null | Value::Bool(false))
    }

    /// A client that cannot be told to pull again would miss what a change to another file does, so it is pushed to.
    pub fn pulls_diagnostics(&self) -> bool {
        self.can("/textDocument/diagnostic") && self.can("/workspace/diagnostic/refreshSupport")
    }

    pub fn is_gone(&self) -> bool {
        self.process.as_ref().is_some_and(|process| !process.exists())
    }

    pub fn root_of(&self, path: &Path) -> Option<&Path> {
        self.roots.iter().map(PathBuf::as_path).find(|root| path.starts_with(root))
    }

    pub fn can_refresh(&self, shown: Shown) -> bool {
        match shown {
            Shown::Diagnostics => self.pulls_diagnostics(),
            Shown::Hints => self.can("/workspace/inlayHint/refreshSupport"),
            Shown::Tokens => self.can("/workspace/semanticTokens/refreshSupport"),
            Shown::Lenses => self.can("/workspace/codeLens/refreshSupport"),
        }
    }

    pub fn refresh(&self, shown: Shown) {
        if self.can_refresh(shown) {
            let client = self.client.clone();
            self.runtime.spawn(async move {
                match shown {
                    Shown::Diagnostics => client.workspace_diagnostic_refresh().await,
                    Shown::Hints => client.inlay_hint_refresh().await,
                    Shown::Tokens => client.semantic_tokens_refresh().await,
                    Shown::Lenses => client.code_lens_refresh().await,
                }
            });
        }
    }

    pub fn show(&self, typ: MessageType, message: String) {
        self.link.notify("window/showMessage", ShowMessageParams { typ, message });
    }

    /// With versions where the client takes them, so that it refuses edits to a text that has moved on.
    pub fn workspace_edit(&self, files: impl IntoIterator<Item = (Url, Option<i32>, Vec<TextEdit>)>) -> WorkspaceEdit {
        let files = files.into_iter();
        if !self.can("/workspace/workspaceEdit/documentChanges") {
            return WorkspaceEdit::new(files.map(|(uri, _, edits)| (uri, edits)).collect::<HashMap<_, _>>());
        }
        let change = |(uri, version, edits): (Url, _, Vec<TextEdit>)| TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        };
        WorkspaceEdit {
            document_changes: Some(DocumentChanges::Edits(files.map(change).collect())),
            ..Default::default()
        }
    }
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}
