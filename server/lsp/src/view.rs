//! A document as a request sees it.

use std::path::Path;

use gpuasm_ide::Analysis;
use gpuasm_ide::features::included::Inclusion;
use gpuasm_ide::features::names::Names;
use gpuasm_ide::features::{Cursor, Place};
use gpuasm_isa::Files;
use gpuasm_syntax::{Source, Span};
use tower_lsp::lsp_types::{Location, Position, Range, Url};

use crate::buffer::Buffer;
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub workspace: &'a Workspace,
    pub buffer: &'a Buffer,
    pub source: &'a Source,
}

impl<'a> View<'a> {
    pub fn new(workspace: &'a Workspace, uri: &Url) -> Option<Self> {
        let buffer = workspace.buffers.get(uri)?;
        Some(Self { workspace, buffer, source: buffer.document()?.source() })
    }

    /// `None` for an include, whose instructions mean little without what comes before them.
    pub fn analysis(self) -> Option<Analysis<'a>> {
        self.buffer.analysis().filter(|_| self.buffer.host.is_none())
    }

    /// The file that includes this one, or else this one. Names and places are those of that file.
    pub fn outermost(self) -> Self {
        self.buffer.host.as_ref().and_then(|host| Self::new(self.workspace, host)).unwrap_or(self)
    }

    pub fn inclusion(self) -> Option<Inclusion<'a>> {
        let host = self.workspace.host_of(self.buffer)?;
        let paths = host.dependencies.spellings(self.buffer.identity.as_ref()?);
        Some(Inclusion { host: host.analysis()?, source: self.source, paths })
    }

    pub fn names(self) -> Option<Names<'a>> {
        self.outermost().buffer.analysis().map(Names::new)
    }

    pub fn cursor(self, position: Position) -> Cursor {
        self.workspace.editor.encoding.cursor(self.source, position)
    }

    pub fn position(self, line: u32, column: u32) -> Position {
        self.workspace.editor.encoding.position(self.source, line, column)
    }

    pub fn range(self, span: Span) -> Range {
        self.workspace.editor.encoding.range(self.source, span)
    }

    pub fn location(self, Place { file, span }: &Place) -> Option<Location> {
        let Some(path) = file.as_deref().filter(|&path| Some(path) != self.buffer.path.as_deref()) else {
            return Some(Location::new(self.buffer.uri.clone(), self.range(*span)));
        };
        let source = self.buffer.dependencies.read(path).ok()?;
        Some(Location::new(self.uri_of(path)?, self.workspace.editor.encoding.range(&source, *span)))
    }

    /// The client's own spelling, if it has the file open.
    fn uri_of(self, included: &Path) -> Option<Url> {
        let identity = self.buffer.dependencies.identity(included)?;
        let open = self.workspace.buffers.values().find(|it| it.is_open() && it.identity.as_ref() == Some(&identity));
        open.map(|buffer| buffer.uri.clone()).or_else(|| Url::from_file_path(identity).ok())
    }
}
