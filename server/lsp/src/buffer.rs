//! One text, and what is known about it.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use gpuasm_analysis::Flow;
use gpuasm_ide::features::survey::{Survey, Wanted};
use gpuasm_ide::{Analysis, Document, Options, Vendors};
use gpuasm_syntax::{Edit, Source};
use ropey::Rope;
use serde_json::Value;
use tower_lsp::lsp_types::{TextEdit, Url, WorkspaceEdit};

use crate::editor::Editor;
use crate::files::{Dependencies, identity};

pub struct Buffer {
    pub uri: Url,
    pub path: Option<PathBuf>,
    pub identity: Option<PathBuf>,
    pub language: Option<String>,
    /// `None` for a file that is not open, and is read only because it includes one that is.
    pub version: Option<i32>,
    pub text: Rope,
    /// The chip that the user chose for this text alone.
    pub target: Option<String>,
    pub state: State,
    pub dependencies: Arc<Dependencies>,
    /// What is wrong with its `gpuasm.toml`.
    pub project_error: Option<String>,
    /// Changes whenever the analysis does.
    pub revision: u64,
    /// The line of the last edit.
    pub focus: u32,
    /// The first line that hints were last asked for, and the lines that the client has all the lenses of.
    pub viewed: Cell<u32>,
    pub lensed: Cell<(u32, u32)>,
    pub survey: Option<Survey>,
    pub survey_due: Option<Instant>,
    /// The file that includes this one, and that it is judged through.
    pub host: Option<Url>,
    pub has_sought_host: bool,
    /// The last status that the client was sent.
    pub status: Value,
}

pub enum State {
    /// It is new, or its settings or includes have changed.
    Unread,
    Edited(Document),
    Current(Document),
    /// The analysis panicked with this message.
    Failed(String),
}

impl Buffer {
    pub fn new(uri: Url, language: Option<String>, version: Option<i32>, text: &str) -> Self {
        let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
        Self {
            identity: path.as_deref().map(identity),
            uri,
            path,
            language,
            version,
            text: Rope::from_str(text),
            target: None,
            state: State::Unread,
            dependencies: Arc::default(),
            project_error: None,
            revision: 0,
            focus: 0,
            viewed: Cell::new(0),
            lensed: Cell::new((0, u32::MAX)),
            survey: None,
            survey_due: None,
            host: None,
            has_sought_host: false,
            status: Value::Null,
        }
    }

    pub fn is_open(&self) -> bool {
        self.version.is_some()
    }

    pub fn is_stale(&self) -> bool {
        matches!(self.state, State::Unread | State::Edited(_))
    }

    pub fn edit(&mut self, edit: &Edit) {
        let (start, end) = (self.text.byte_to_char(edit.range.start), self.text.byte_to_char(edit.range.end));
        self.text.remove(start..end);
        self.text.insert(start, &edit.text);
        self.focus = self.text.char_to_line(start) as u32;
        if let State::Edited(mut document) | State::Current(mut document) =
            std::mem::replace(&mut self.state, State::Unread)
        {
            let change = document.edit(&edit.narrowed(document.source().text()));
            self.survey.iter_mut().for_each(|survey| survey.follow(change));
            self.focus = change.first;
            self.state = State::Edited(document);
        } else {
            self.survey = None;
        }
    }

    pub fn invalidate(&mut self) {
        self.state = State::Unread;
        self.survey.iter_mut().for_each(|survey| survey.is_current = false);
    }

    pub fn document(&self) -> Option<&Document> {
        if let State::Current(document) = &self.state { Some(document) } else { None }
    }

    pub fn analysis(&self) -> Option<Analysis<'_>> {
        self.document()?.analysis().ok()
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.identity.as_deref().is_some_and(|identity| self.dependencies.looked_for(identity))
    }

    /// Whether it never ends a program, and so may be meant for including.
    pub fn is_fragment(&self) -> bool {
        let ends = |it: Analysis| it.session().program().instrs.iter().rev().any(|instr| instr.flow == Flow::Stop);
        !self.analysis().is_some_and(ends)
    }

    pub fn snapshot(&self, vendors: Vendors) -> Option<Snapshot> {
        let (uri, text, options) = (self.uri.clone(), self.text.clone(), self.document()?.options().clone());
        Some(Snapshot { uri, version: self.version, revision: self.revision, text, vendors, options })
    }
}

/// A buffer as it was, for another thread. Taking one copies no text.
#[derive(Clone)]
pub struct Snapshot {
    pub uri: Url,
    pub revision: u64,
    version: Option<i32>,
    text: Rope,
    vendors: Vendors,
    options: Options,
}

impl Snapshot {
    pub fn analyse(&self, editable: bool) -> Document {
        Document::new(self.vendors, Source::new(&self.text), self.options.clone(), editable)
    }

    pub fn survey(&self, wanted: Wanted) -> Survey {
        self.analyse(false).analysis().map(|analysis| Survey::new(analysis, wanted)).unwrap_or_default()
    }

    pub fn workspace_edit(&self, editor: &Editor, edits: Vec<Edit>) -> WorkspaceEdit {
        let edits: Vec<TextEdit> = edits.into_iter().map(|it| editor.encoding.text_edit(&self.text, it)).collect();
        editor.workspace_edit([(self.uri.clone(), self.version, edits)])
    }
}
