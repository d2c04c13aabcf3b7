//! The documents, kept up to date with each other, the settings and the disk.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gpuasm_disk::{Disk, Projects};
use gpuasm_ide::config::FILE_NAME;
use gpuasm_ide::features::survey::{Survey, Wanted};
use gpuasm_ide::{Document, Options, Vendors};
use gpuasm_isa::{Files, Interrupted};
use gpuasm_syntax::Source;
use ropey::Rope;
use serde_json::Value;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, MessageType, TextDocumentItem, Url};

use crate::buffer::{Buffer, Snapshot, State};
use crate::editor::{Editor, Shown};
use crate::files::{Dependencies, OpenTexts, identity};
use crate::settings::Settings;
use crate::worker::guarded;
use crate::{commands, diagnostics, hosts};

/// Typing has paused after this long. A survey of a long file costs more, so that waits for a longer pause.
const PAUSE: Duration = Duration::from_millis(200);
const PAUSE_PER_INSTRUCTION: Duration = Duration::from_micros(10);
/// An analysis looks this often for edits that overtake it. A quicker one always ends, so typing gets results.
const PATIENCE: Duration = Duration::from_millis(5);
/// How many includes of includes are followed up to the file that holds them all.
const MAX_HOST_DEPTH: usize = 4;

pub struct Workspace {
    pub vendors: Vendors,
    pub editor: Arc<Editor>,
    pub settings: Settings,
    pub buffers: BTreeMap<Url, Buffer>,
    open_texts: OpenTexts,
    last_revision: u64,
    /// The last revision that the client was told of.
    settled_revision: u64,
    /// Since then, something has changed that the client would not ask about by itself, as it does after its own edits.
    has_surprises: bool,
}

/// Whether an edit to this document is waiting, and would make its analysis useless.
pub type IsEdited<'a> = &'a dyn Fn(&Url) -> bool;

impl Workspace {
    pub fn new(vendors: Vendors, editor: Arc<Editor>) -> Self {
        let (settings, buffers, open_texts) = Default::default();
        Self {
            vendors,
            editor,
            settings,
            buffers,
            open_texts,
            last_revision: 0,
            settled_revision: 0,
            has_surprises: false,
        }
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        let text = self.editor.encoding.without_mark(item.text);
        let buffer = Buffer::new(item.uri.clone(), Some(item.language_id), Some(item.version), &text);
        self.buffers.retain(|_, other| other.is_open() || other.identity != buffer.identity);
        self.share(buffer.identity.clone(), Some(buffer.text.clone()));
        self.buffers.insert(item.uri, buffer);
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let Some(buffer) = self.buffers.get_mut(&params.text_document.uri).filter(|it| it.is_open()) else { return };
        buffer.version = Some(params.text_document.version);
        if params.content_changes.is_empty() {
            buffer.edit(&gpuasm_syntax::Edit { range: 0..0, text: String::new() });
        }
        for change in params.content_changes {
            buffer.edit(&self.editor.encoding.edit(&buffer.text, change));
        }
        let (identity, text) = (buffer.identity.clone(), buffer.text.clone());
        self.share(identity, Some(text));
    }

    pub fn close(&mut self, uri: &Url) {
        let Some(buffer) = self.buffers.remove(uri) else { return };
        diagnostics::clear(&self.editor, uri);
        self.share(buffer.identity, None);
        self.buffers.values_mut().filter(|guest| guest.host.as_ref() == Some(uri)).for_each(|guest| {
            guest.has_sought_host = false;
            guest.invalidate();
        });
        self.drop_idle_hosts();
    }

    pub fn configure(&mut self, value: Value) {
        match Settings::parse(value) {
            Some(Ok(settings)) if settings != self.settings => {
                self.settings = settings;
                self.buffers.values_mut().for_each(Buffer::invalidate);
                self.editor.refresh(Shown::Lenses);
            }
            Some(Err(error)) => self.editor.show(MessageType::ERROR, format!("gpuasm: bad settings: {error}")),
            _ => {}
        }
    }

    pub fn look_at_disk(&mut self) {
        self.buffers.values_mut().filter(|it| it.dependencies.changed_on_disk()).for_each(Buffer::invalidate);
    }

    /// Analyses what has changed, and tells the client.
    pub fn settle(&mut self, is_edited: IsEdited) -> Result<(), Interrupted> {
        if self.settled_revision == self.last_revision && !self.buffers.values().any(Buffer::is_stale) {
            return Ok(());
        }
        self.has_surprises |= self.buffers.values().any(|it| matches!(it.state, State::Unread) && it.revision > 0);
        self.analyse_stale(is_edited)?;
        self.find_hosts(is_edited)?;
        let settled = std::mem::replace(&mut self.settled_revision, self.last_revision);
        let mut surprises = std::mem::take(&mut self.has_surprises);
        let is_new = |buffer: &Buffer| buffer.revision > settled;
        let mut changed = Vec::new();
        for buffer in self.buffers.values().filter(|buffer| buffer.is_open()) {
            if is_new(buffer) || self.host_of(buffer).is_some_and(is_new) {
                surprises |= !is_new(buffer);
                diagnostics::push(self, buffer);
                changed.push(buffer.uri.clone());
            }
        }
        self.send_statuses(&changed);
        if surprises {
            [Shown::Diagnostics, Shown::Hints, Shown::Tokens].into_iter().for_each(|it| self.editor.refresh(it));
        }
        Ok(())
    }

    pub fn host_of(&self, buffer: &Buffer) -> Option<&Buffer> {
        self.buffers.get(buffer.host.as_ref()?)
    }

    pub fn next_survey(&self) -> Option<Instant> {
        self.buffers.values().filter_map(|buffer| buffer.survey_due).min()
    }

    /// A document whose survey is due, if there is one.
    pub fn start_survey(&mut self) -> Option<Snapshot> {
        let (now, vendors) = (Instant::now(), self.vendors);
        self.buffers
            .values_mut()
            .find_map(|it| it.survey_due.take_if(|due| *due <= now).and_then(|_| it.snapshot(vendors)))
    }

    pub fn finish_survey(&mut self, snapshot: &Snapshot, survey: Survey) {
        let is_unchanged = |buffer: &&mut Buffer| buffer.revision == snapshot.revision && !buffer.is_stale();
        let Some(buffer) = self.buffers.get_mut(&snapshot.uri).filter(is_unchanged) else { return };
        if buffer.survey.as_ref().is_none_or(|old| old.lenses != survey.lenses) {
            self.editor.refresh(Shown::Lenses);
        }
        let shown = diagnostics::advice(buffer, &self.settings);
        buffer.survey = Some(survey);
        if diagnostics::advice(buffer, &self.settings) != shown {
            diagnostics::push(self, &self.buffers[&snapshot.uri]);
            self.editor.refresh(Shown::Diagnostics);
        }
    }

    /// Makes a text what others get when they include its file.
    fn share(&mut self, identity: Option<PathBuf>, text: Option<Rope>) {
        let Some(identity) = identity else { return };
        self.open_texts.set(&identity, text);
        self.buffers.values_mut().filter(|it| it.dependencies.looked_for(&identity)).for_each(Buffer::invalidate);
    }

    fn analyse_stale(&mut self, is_edited: IsEdited) -> Result<(), Interrupted> {
        let stale: Vec<Url> = self.buffers.values().filter(|it| it.is_stale()).map(|it| it.uri.clone()).collect();
        for uri in stale {
            let Some(mut buffer) = self.buffers.remove(&uri) else { continue };
            let pause = if buffer.revision > 0 { PAUSE } else { Duration::ZERO };
            let analyse = || {
                let mut document = match std::mem::replace(&mut buffer.state, State::Unread) {
                    State::Edited(document) => document,
                    _ => self.read(&mut buffer),
                };
                let due = Cell::new(Instant::now() + PATIENCE);
                let is_overtaken = || {
                    let now = Instant::now();
                    now >= due.get() && {
                        due.set(now + PATIENCE);
                        self.is_overtaken(&buffer, is_edited)
                    }
                };
                match document.refresh_unless(&is_overtaken) {
                    Ok(()) => State::Current(document),
                    Err(Interrupted) => State::Edited(document),
                }
            };
            buffer.state = guarded(analyse).unwrap_or_else(State::Failed);
            if buffer.is_stale() {
                self.buffers.insert(uri, buffer);
                return Err(Interrupted);
            }
            self.last_revision += 1;
            buffer.revision = self.last_revision;
            let Wanted { advice, lenses } = self.settings.wanted();
            let surveyed = buffer.analysis().filter(|_| buffer.is_open() && (advice || lenses));
            buffer.survey_due =
                surveyed.map(|it| Instant::now() + pause + PAUSE_PER_INSTRUCTION * it.session().program().len());
            self.buffers.insert(uri, buffer);
        }
        Ok(())
    }

    fn is_overtaken(&self, buffer: &Buffer, is_edited: IsEdited) -> bool {
        is_edited(&buffer.uri) || self.buffers.values().any(|other| buffer.includes(other) && is_edited(&other.uri))
    }

    fn read(&self, buffer: &mut Buffer) -> Document {
        buffer.dependencies = Arc::new(Dependencies::new(self.open_texts.clone()));
        let path = buffer.path.as_deref();
        let root = path.and_then(|path| self.editor.root_of(path)).or(self.editor.roots.first().map(PathBuf::as_path));
        let mut options = Options {
            target: buffer.target.clone().or_else(|| self.settings.target.clone()),
            language: buffer.language.clone(),
            is_named: buffer.target.is_some(),
            settings: self.settings.for_reader(root.unwrap_or(Path::new(""))),
            ..Options::default()
        };
        (options.settings.path, options.settings.files) = (buffer.path.clone(), buffer.dependencies.clone());
        if let Some(path) = path {
            path.ancestors().skip(1).for_each(|folder| buffer.dependencies.watch(&folder.join(FILE_NAME)));
            let configured = Projects::new(self.vendors).configure(path, &mut options);
            buffer.project_error = configured.err().map(|error| format!("{error:#}"));
            if !buffer.is_open() {
                buffer.dependencies.watch(path);
                buffer.text = Disk.read(path).map(|source| Rope::from_str(source.text())).unwrap_or_default();
            }
        }
        Document::unread(self.vendors, Source::new(&buffer.text), options, buffer.is_open())
    }

    /// Gives each included buffer a host: a file that includes it and that nothing includes.
    fn find_hosts(&mut self, is_edited: IsEdited) -> Result<(), Interrupted> {
        for _ in 0..MAX_HOST_DEPTH {
            let seeks = |it: &&Buffer| !it.has_sought_host && self.includers(it).next().is_none() && it.is_fragment();
            let paths = self.buffers.values().filter(seeks).filter_map(|buffer| buffer.path.as_deref());
            let mut found: Vec<PathBuf> =
                paths.flat_map(|path| hosts::candidates(self.vendors, path, self.editor.root_of(path))).collect();
            found.retain(|path| self.open_texts.get(&identity(path)).is_none());
            self.buffers.values_mut().for_each(|buffer| buffer.has_sought_host = true);
            for uri in found.iter().filter_map(|path| Url::from_file_path(path).ok()) {
                self.buffers.entry(uri.clone()).or_insert_with(|| Buffer::new(uri, None, None, ""));
            }
            self.analyse_stale(is_edited)?;
        }
        let host = |buffer| {
            let outermost = self.includers(buffer).filter(|it| self.includers(it).next().is_none());
            outermost.max_by_key(|it| (it.is_open(), std::cmp::Reverse(&it.uri))).map(|it| it.uri.clone())
        };
        let hosts: Vec<Option<Url>> = self.buffers.values().map(host).collect();
        for (buffer, host) in self.buffers.values_mut().zip(hosts) {
            if buffer.host != host {
                self.last_revision += 1;
                (buffer.host, buffer.revision) = (host, self.last_revision);
            }
        }
        self.drop_idle_hosts();
        Ok(())
    }

    fn includers<'a>(&'a self, buffer: &'a Buffer) -> impl Iterator<Item = &'a Buffer> {
        self.buffers.values().filter(|other| other.includes(buffer))
    }

    fn drop_idle_hosts(&mut self) {
        let needed: Vec<Url> =
            self.buffers.values().filter(|it| it.is_open()).filter_map(|it| it.host.clone()).collect();
        self.buffers.retain(|uri, buffer| buffer.is_open() || needed.contains(uri));
    }

    fn send_statuses(&mut self, changed: &[Url]) {
        for uri in changed.iter().filter(|_| self.editor.can("/experimental/gpuasmStatus")) {
            let status = commands::status(self, &self.buffers[uri]);
            if let Some(buffer) = self.buffers.get_mut(uri).filter(|buffer| buffer.status != status) {
                self.editor.link.notify("gpuasm/status", &status);
                buffer.status = status;
            }
        }
    }
}
