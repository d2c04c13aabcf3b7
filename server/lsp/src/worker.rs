//! The thread that owns the documents.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use gpuasm_ide::features::survey::Survey;
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, Url};

use crate::STACK_BYTES;
use crate::buffer::Snapshot;
use crate::workspace::Workspace;

/// Not every client watches files, so the server looks at those that it depends on.
const DISK_INTERVAL: Duration = Duration::from_secs(1);
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// It is given no workspace if an edit has overtaken it.
type Question = Box<dyn FnOnce(Option<&mut Workspace>) + Send>;

enum Job {
    Edit(DidChangeTextDocumentParams),
    Update(Box<dyn FnOnce(&mut Workspace) + Send>),
    /// With the document whose edits make the answer useless, if any do.
    Question(Option<Url>, Question),
    Surveyed(Box<Snapshot>, Survey),
}

#[derive(Clone)]
pub struct Worker(Sender<Job>);

impl Worker {
    pub fn start(workspace: Workspace) -> std::io::Result<Self> {
        let (sender, jobs) = channel();
        let worker = Self(sender.clone());
        let thread = std::thread::Builder::new().name("worker".into()).stack_size(STACK_BYTES);
        thread.spawn(move || work(workspace, &jobs, &sender))?;
        Ok(worker)
    }

    pub fn edit(&self, params: DidChangeTextDocumentParams) {
        _ = self.0.send(Job::Edit(params));
    }

    pub fn update(&self, update: impl FnOnce(&mut Workspace) + Send + 'static) {
        _ = self.0.send(Job::Update(Box::new(update)));
    }

    /// Answers from the documents as they are after all earlier messages. A later edit to `overtaken_by` that is
    /// already waiting cancels it.
    pub async fn ask<T: Send + 'static>(
        &self,
        overtaken_by: Option<Url>,
        answer: impl FnOnce(&Workspace) -> T + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = oneshot::channel();
        let question = move |workspace: Option<&mut Workspace>| {
            // The client's cancellation drops the receiver.
            if !sender.is_closed() {
                _ = sender.send(workspace.ok_or_else(Error::content_modified).and_then(|workspace| {
                    workspace.settle();
                    guarded(|| answer(workspace)).map_err(internal_error)
                }));
            }
        };
        _ = self.0.send(Job::Question(overtaken_by, Box::new(question)));
        receiver.await.unwrap_or_else(|_| Err(Error::internal_error()))
    }
}

/// Runs work that takes a pass over a whole file, away from the worker.
pub async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let finished = tokio::task::spawn_blocking(|| guarded(work)).await;
    finished.unwrap_or_else(|error| Err(error.to_string())).map_err(internal_error)
}

/// Turns a panic into its message.
pub fn guarded<T>(work: impl FnOnce() -> T) -> std::result::Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        format!("this is a bug in gpuasm, please report it: {}", text.unwrap_or("unknown cause"))
    })
}

pub fn refusal(message: impl Into<String>) -> Error {
    Error { code: REQUEST_FAILED, message: message.into().into(), data: None }
}

fn internal_error(message: String) -> Error {
    Error { code: ErrorCode::InternalError, ..refusal(message) }
}

fn work(mut workspace: Workspace, jobs: &Receiver<Job>, sender: &Sender<Job>) {
    let (mut queue, mut is_surveying, mut disk_due) = (VecDeque::new(), false, Instant::now() + DISK_INTERVAL);
    loop {
        let wake = workspace.next_survey().filter(|_| !is_surveying).map_or(disk_due, |due| due.min(disk_due));
        queue.extend(jobs.recv_timeout(wake.saturating_duration_since(Instant::now())));
        while let Some(job) = queue.pop_front() {
            queue.extend(jobs.try_iter());
            is_surveying &= !matches!(job, Job::Surveyed(..));
            // The panic hook has written the cause to the client's log.
            _ = guarded(|| run(job, &queue, &mut workspace));
        }
        if Instant::now() >= disk_due {
            if workspace.editor.is_gone() {
                return workspace.editor.link.end();
            }
            workspace.look_at_disk();
            disk_due = Instant::now() + DISK_INTERVAL;
        }
        _ = guarded(|| workspace.settle());
        if !is_surveying && let Some(snapshot) = workspace.start_survey() {
            let (sender, wanted) = (sender.clone(), workspace.settings.wanted());
            is_surveying = true;
            workspace.editor.runtime.spawn_blocking(move || {
                let survey = guarded(|| snapshot.survey(wanted)).unwrap_or_default();
                _ = sender.send(Job::Surveyed(Box::new(snapshot), survey));
            });
        }
    }
}

fn run(job: Job, waiting: &VecDeque<Job>, workspace: &mut Workspace) {
    let is_edited = |uri: Url| waiting.iter().any(|job| matches!(job, Job::Edit(it) if it.text_document.uri == uri));
    match job {
        Job::Edit(params) => workspace.change(params),
        Job::Update(update) => update(workspace),
        Job::Question(uri, question) => question((!uri.is_some_and(is_edited)).then_some(workspace)),
        Job::Surveyed(snapshot, survey) => workspace.finish_survey(&snapshot, survey),
    }
}
