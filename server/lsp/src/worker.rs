//! The thread that owns the documents.

use std::cell::RefCell;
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

type Task = Box<dyn FnOnce(&mut Workspace, &Inbox) + Send>;

enum Job {
    Edit(DidChangeTextDocumentParams),
    Task(Task),
    Surveyed(Box<Snapshot>, Survey),
}

/// The jobs that are waiting.
struct Inbox {
    arriving: Receiver<Job>,
    arrived: RefCell<VecDeque<Job>>,
}

impl Inbox {
    fn take(&self, wait: Duration) -> Option<Job> {
        self.arrived.borrow_mut().pop_front().or_else(|| self.arriving.recv_timeout(wait).ok())
    }

    fn has_edit(&self, uri: &Url) -> bool {
        let mut arrived = self.arrived.borrow_mut();
        arrived.extend(self.arriving.try_iter());
        arrived.iter().any(|job| matches!(job, Job::Edit(it) if it.text_document.uri == *uri))
    }
}

#[derive(Clone)]
pub struct Worker(Sender<Job>);

impl Worker {
    pub fn start(workspace: Workspace) -> std::io::Result<Self> {
        let (sender, arriving) = channel();
        let worker = Self(sender.clone());
        let thread = std::thread::Builder::new().name("worker".into()).stack_size(STACK_BYTES);
        thread.spawn(move || work(workspace, &Inbox { arriving, arrived: RefCell::default() }, &sender))?;
        Ok(worker)
    }

    pub fn edit(&self, params: DidChangeTextDocumentParams) {
        _ = self.0.send(Job::Edit(params));
    }

    pub fn update(&self, update: impl FnOnce(&mut Workspace) + Send + 'static) {
        _ = self.0.send(Job::Task(Box::new(|workspace, _| update(workspace))));
    }

    /// Answers from the documents as they are after all earlier messages. A later edit to `overtaken_by` cancels it.
    pub async fn ask<T: Send + 'static>(
        &self,
        overtaken_by: Option<Url>,
        answer: impl FnOnce(&Workspace) -> T + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = oneshot::channel();
        let question = move |workspace: &mut Workspace, inbox: &Inbox| {
            // The client's cancellation drops the receiver.
            let is_moot = || sender.is_closed() || overtaken_by.as_ref().is_some_and(|uri| inbox.has_edit(uri));
            let answer = match is_moot() || workspace.settle(&|uri| inbox.has_edit(uri) && is_moot()).is_err() {
                true => Err(Error::content_modified()),
                false => guarded(|| answer(workspace)).map_err(internal_error),
            };
            _ = sender.send(answer);
        };
        _ = self.0.send(Job::Task(Box::new(question)));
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

fn work(mut workspace: Workspace, inbox: &Inbox, sender: &Sender<Job>) {
    let (mut is_surveying, mut disk_due) = (false, Instant::now() + DISK_INTERVAL);
    loop {
        let wake = workspace.next_survey().filter(|_| !is_surveying).map_or(disk_due, |due| due.min(disk_due));
        let mut wait = wake.saturating_duration_since(Instant::now());
        while let Some(job) = inbox.take(std::mem::take(&mut wait)) {
            is_surveying &= !matches!(job, Job::Surveyed(..));
            // The panic hook has written the cause to the client's log.
            _ = guarded(|| run(job, inbox, &mut workspace));
        }
        if Instant::now() >= disk_due {
            if workspace.editor.is_gone() {
                return workspace.editor.link.end();
            }
            workspace.look_at_disk();
            disk_due = Instant::now() + DISK_INTERVAL;
        }
        _ = guarded(|| workspace.settle(&|uri| inbox.has_edit(uri)));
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

fn run(job: Job, inbox: &Inbox, workspace: &mut Workspace) {
    match job {
        Job::Edit(params) => workspace.change(params),
        Job::Task(task) => task(workspace, inbox),
        Job::Surveyed(snapshot, survey) => workspace.finish_survey(&snapshot, survey),
    }
}
