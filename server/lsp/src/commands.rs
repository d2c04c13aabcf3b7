//! `workspace/executeCommand`.

use std::sync::Arc;

use gpuasm_ide::TargetSource;
use gpuasm_ide::features::actions::{self, Performed, Scope, Task};
use gpuasm_ide::rewrite::{Direction, Mode};
use gpuasm_report::{Format, Report, Request, render};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{Command, ExecuteCommandParams, MessageType, Range, ShowDocumentParams, Url};

use crate::buffer::{Buffer, Snapshot};
use crate::editor::Editor;
use crate::view::View;
use crate::worker::{Worker, in_background, refusal};
use crate::workspace::Workspace;

const PREFIX: &str = "gpuasm.server.";
const TASKS: [(&str, Task); 6] = [
    ("fixAll", Task::Rewrite(Mode::Fix)),
    ("tighten", Task::Rewrite(Mode::Tighten)),
    ("resync", Task::Rewrite(Mode::Resync)),
    ("serial", Task::Rewrite(Mode::Serial)),
    ("moveUp", Task::Move(Direction::Up)),
    ("moveDown", Task::Move(Direction::Down)),
];

#[derive(Deserialize)]
struct Argument {
    uri: Url,
    range: Option<Range>,
    target: Option<String>,
    title: Option<String>,
    format: Option<String>,
}

pub fn names() -> Vec<String> {
    let names = TASKS.map(|(name, _)| name).into_iter().chain(["action", "report", "setTarget", "status"]);
    names.map(|name| format!("{PREFIX}{name}")).collect()
}

pub fn for_task(title: &str, task: &Task, uri: &Url, range: Option<Range>) -> Command {
    let name = TASKS.into_iter().find(|(_, known)| known == task).map_or("action", |(name, _)| name);
    let argument = json!({ "uri": uri, "range": range, "title": title });
    Command::new(title.to_owned(), format!("{PREFIX}{name}"), Some(vec![argument]))
}

pub async fn execute(worker: &Worker, editor: &Arc<Editor>, params: ExecuteCommandParams) -> Result<Option<Value>> {
    let argument = serde_json::from_value(params.arguments.into_iter().next().unwrap_or_default());
    let argument: Argument = argument.map_err(|error| Error::invalid_params(format!("bad argument: {error}")))?;
    let task = match params.command.strip_prefix(PREFIX).unwrap_or_default() {
        "status" => return ask_status(worker, argument.uri).await,
        "report" => return report(worker, argument).await,
        "setTarget" => return set_target(worker, argument).await,
        "action" => argument.title.clone().map(Task::Own),
        name => TASKS.into_iter().find(|(known, _)| *known == name).map(|(_, task)| task),
    };
    let task = task.ok_or_else(|| Error::invalid_params(format!("there is no command {}", params.command)))?;
    perform(worker, editor, task, argument).await.map(|()| None)
}

pub fn status(workspace: &Workspace, buffer: &Buffer) -> Value {
    let Some(analysis) = workspace.host_of(buffer).unwrap_or(buffer).analysis() else {
        let chips: Vec<String> = workspace.vendors.iter().flat_map(|isa| isa.chips()).collect();
        return json!({ "uri": buffer.uri, "chips": chips });
    };
    let (target, possible) = (analysis.target(), analysis.possible_chips());
    let source = match target.source {
        TargetSource::Option => "option",
        TargetSource::Comment => "comment",
        TargetSource::Header => "header",
        TargetSource::Project => "project",
        TargetSource::FileName => "fileName",
        TargetSource::Instructions => "instructions",
    };
    json!({
        "uri": buffer.uri,
        "isa": target.isa.name(),
        "target": possible.first().filter(|_| possible.len() == 1),
        "source": source,
        "possibleTargets": possible,
        "chips": target.isa.chips(),
    })
}

async fn ask_status(worker: &Worker, uri: Url) -> Result<Option<Value>> {
    worker.ask(None, move |workspace| workspace.buffers.get(&uri).map(|buffer| status(workspace, buffer))).await
}

async fn set_target(worker: &Worker, Argument { uri, target, .. }: Argument) -> Result<Option<Value>> {
    let (sender, outcome) = tokio::sync::oneshot::channel();
    let chosen = uri.clone();
    worker.update(move |workspace| {
        let known = target.as_deref().map(|name| workspace.vendors.chip(name)).transpose().map(drop);
        let judged = workspace.buffers.get(&chosen).and_then(|buffer| buffer.host.clone()).unwrap_or(chosen);
        if let Some(buffer) = workspace.buffers.get_mut(&judged).filter(|_| known.is_ok()) {
            buffer.target = target;
            buffer.invalidate();
        }
        _ = sender.send(known);
    });
    outcome.await.map_err(|_| Error::internal_error())?.map_err(Error::invalid_params)?;
    ask_status(worker, uri).await
}

async fn snapshot(worker: &Worker, uri: Url, range: Option<Range>) -> Result<(Snapshot, Scope)> {
    let take = move |workspace: &Workspace| {
        let view = View::new(workspace, &uri).ok_or("the file is not open")?;
        if let Some(host) = &view.buffer.host {
            let name = file_name(host);
            return Err(format!("this file is checked as part of {name}; run the command there"));
        }
        let scope = range.map_or(Scope::File, |range| crate::actions::scope(view, range));
        Ok((view.buffer.snapshot(workspace.vendors).ok_or("the file is not open")?, scope))
    };
    worker.ask(None, take).await?.map_err(refusal)
}

async fn report(worker: &Worker, Argument { uri, format, .. }: Argument) -> Result<Option<Value>> {
    let format = format.as_deref().unwrap_or("text").parse::<Format>();
    let format = format.map_err(|_| Error::invalid_params("the format is one of text, json and html"))?;
    let (snapshot, _) = snapshot(worker, uri, None).await?;
    let work = move || {
        let document = snapshot.analyse(false);
        let analysis = document.analysis().map_err(|unusable| refusal(unusable.to_string()))?;
        Ok(Some(render(&[Report::new(file_name(&snapshot.uri), analysis, &Request::all(format))], format).into()))
    };
    in_background(work).await?
}

fn file_name(uri: &Url) -> String {
    let path = uri.to_file_path().unwrap_or_else(|()| uri.path().into());
    path.file_name().unwrap_or_default().display().to_string()
}

async fn perform(worker: &Worker, editor: &Arc<Editor>, task: Task, argument: Argument) -> Result<()> {
    let (snapshot, scope) = snapshot(worker, argument.uri.clone(), argument.range).await?;
    let (revision, is_move, converter) = (snapshot.revision, matches!(task, Task::Move(_)), editor.clone());
    let work = move || {
        let mut document = snapshot.analyse(true);
        let Performed { edits, cursor } = actions::perform(&mut document, &task, &scope)?;
        let cursor = cursor.map(|it| converter.encoding.position(document.source(), it.line, it.column));
        Ok((!edits.is_empty()).then(|| (snapshot.workspace_edit(&converter, edits), cursor)))
    };
    let refused = |reason: String| refusal(if is_move { format!("cannot move it: {reason}") } else { reason });
    let Some((edit, cursor)) = in_background(work).await?.map_err(refused)? else {
        editor.show(MessageType::INFO, "gpuasm: nothing to change".to_owned());
        return Ok(());
    };
    let uri = argument.uri.clone();
    if worker.ask(None, move |workspace| workspace.buffers.get(&uri).map(|it| it.revision)).await? != Some(revision) {
        return Err(refusal("the text changed meanwhile, so nothing was done"));
    }
    let response = editor.client.apply_edit(edit).await?;
    if !response.applied {
        return Err(refusal(response.failure_reason.unwrap_or_else(|| "the editor refused the edit".to_owned())));
    }
    // The cursor goes with the instruction, so that the same key moves it further.
    if let Some(cursor) = cursor.filter(|_| editor.can("/window/showDocument/support")) {
        let selection = Some(Range::new(cursor, cursor));
        let params = ShowDocumentParams { uri: argument.uri, external: None, take_focus: Some(true), selection };
        _ = editor.client.show_document(params).await;
    }
    Ok(())
}
