//! A language client that keeps its documents' texts and applies the edits that it is sent.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::command::Folder;

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Client {
    pub folder: Folder,
    pub capabilities: Value,
    server: Child,
    input: Option<ChildStdin>,
    messages: Receiver<Value>,
    /// What has arrived and has not been asked for yet.
    backlog: Vec<Value>,
    documents: HashMap<String, (i64, String)>,
    last_id: i64,
}

impl Client {
    pub fn new() -> Self {
        Self::with(json!({}))
    }

    /// With one file open, `k.s`.
    pub fn on(text: &str) -> Self {
        let mut client = Self::new();
        client.open("k.s", text);
        client
    }

    /// `params` are those of `initialize`.
    pub fn with(mut params: Value) -> Self {
        let folder = Folder::new();
        let mut server = folder.command("lsp --stdio").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        let (input, (capabilities, backlog, documents)) = (server.stdin.take(), Default::default());
        let mut client = Self { folder, capabilities, server, input, messages, backlog, documents, last_id: 0 };
        params["rootUri"] = client.uri("").into();
        params["capabilities"]["workspace"]["applyEdit"] = true.into();
        client.capabilities = client.request("initialize", params).unwrap()["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    /// A name with a scheme is a URI already.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            return name.to_owned();
        }
        format!("file://{}", self.folder.path("").canonicalize().unwrap().join(name).display())
    }

    pub fn text(&self, name: &str) -> &str {
        &self.documents[&self.uri(name)].1
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_bytes(&framed(&message.to_string()));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// The first message that is wanted, of those not yet returned.
    pub fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.backlog.iter().position(&is_wanted) {
                return self.backlog.remove(index);
            }
            let message =
                self.messages.recv_timeout(PATIENCE).unwrap_or_else(|why| panic!("{why}: {:?}", self.backlog));
            if message["method"] == "workspace/applyEdit" {
                self.apply(&message["params"]["edit"]);
                self.send(json!({ "id": message["id"], "result": { "applied": true } }));
            } else if message["method"].is_string() && !message["id"].is_null() {
                self.send(json!({ "id": message["id"], "result": null }));
            }
            self.backlog.push(message);
        }
    }

    pub fn start(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    pub fn finish(&mut self, id: i64) -> Result<Value, Value> {
        let mut response = self.receive(|it| it["id"] == id && it["method"].is_null());
        if response["error"].is_null() { Ok(response["result"].take()) } else { Err(response["error"].take()) }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = self.start(method, params);
        self.finish(id)
    }

    pub fn try_ask(&mut self, name: &str, method: &str, mut params: Value) -> Result<Value, Value> {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn ask(&mut self, name: &str, method: &str, params: Value) -> Value {
        self.try_ask(name, method, params).unwrap()
    }

    /// Asks at the first place where `k.s` has this text. A `|` in it marks the cursor.
    pub fn ask_at(&mut self, method: &str, needle: &str) -> Value {
        let params = json!({ "position": self.find("k.s", needle), "context": context(method) });
        self.ask("k.s", method, params)
    }

    pub fn find(&self, name: &str, needle: &str) -> Value {
        let text = self.text(name);
        let found = text.find(&needle.replace('|', "")).unwrap_or_else(|| panic!("no {needle} in {text}"));
        position(text, found + needle.find('|').unwrap_or(0))
    }

    pub fn command(&mut self, name: &str, command: &str, mut argument: Value) -> Result<Value, Value> {
        argument["uri"] = self.uri(name).into();
        let params = json!({ "command": format!("gpuasm.server.{command}"), "arguments": [argument] });
        self.request("workspace/executeCommand", params)
    }

    pub fn configure(&mut self, settings: Value) {
        self.notify("workspace/didChangeConfiguration", json!({ "settings": { "gpuasm": settings } }));
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let uri = self.uri(name);
        self.backlog.retain(|it| it["params"]["uri"] != uri);
        self.documents.insert(uri.clone(), (1, text.to_owned()));
        let item = json!({ "uri": uri, "languageId": "asm", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.text(name).find(old).unwrap_or_else(|| panic!("no {old} in {}", self.text(name)));
        self.edit(name, start..start + old.len(), new);
    }

    pub fn edit(&mut self, name: &str, bytes: std::ops::Range<usize>, new: &str) {
        let uri = self.uri(name);
        let (version, text) = self.documents.get_mut(&uri).unwrap();
        let range = json!({ "start": position(text, bytes.start), "end": position(text, bytes.end) });
        text.replace_range(bytes, new);
        *version += 1;
        let document = json!({ "uri": uri, "version": version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": new }] }),
        );
    }

    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            for edit in list(edits).iter().rev() {
                let offset = |end: &str| offset(self.text(uri), &edit["range"][end]);
                self.edit(uri, offset("start")..offset("end"), edit["newText"].as_str().unwrap());
            }
        }
    }

    /// The next diagnostics that are pushed for the text as it is now.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        let version = self.documents[&uri].0;
        let is_wanted = |it: &Value| it["params"]["uri"] == uri && it["params"]["version"] == version;
        list(&self.receive(is_wanted)["params"]["diagnostics"]).to_vec()
    }

    /// Waits until these are the errors and warnings that are pushed, as `LINE CODE`.
    #[track_caller]
    pub fn expect(&mut self, name: &str, expected: &[&str]) {
        loop {
            let pushed = alarms(&self.diagnostics(name));
            if pushed == expected {
                return;
            }
            eprintln!("{name}: waiting for {expected:?}, not {pushed:?}");
        }
    }

    /// `LINE LABEL` of each inlay hint.
    pub fn hints(&mut self, name: &str) -> Vec<String> {
        let hints = self.ask(name, "inlayHint", json!({ "range": lines(0, 1000) }));
        list(&hints).iter().map(|it| format!("{} {}", line(&it["position"]), it["label"].as_str().unwrap())).collect()
    }

    pub fn actions(&mut self, name: &str, needle: &str, mut context: Value) -> Vec<Value> {
        let at = self.find(name, needle);
        context["diagnostics"] = json!([]);
        list(&self.ask(name, "codeAction", json!({ "range": { "start": at, "end": at }, "context": context }))).to_vec()
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        let started = Instant::now();
        while self.server.try_wait().unwrap().is_none() {
            assert!(started.elapsed() < PATIENCE, "the server is still running");
            std::thread::sleep(Duration::from_millis(10));
        }
        self.server.wait().unwrap().code()
    }

    #[cfg(target_os = "linux")]
    pub fn resident_kibibytes(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).unwrap();
        status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

pub fn context(method: &str) -> Value {
    json!({ "includeDeclaration": true, "triggerKind": 1, "isRetrigger": method == "signatureHelp", "diagnostics": [] })
}

pub fn framed(body: &str) -> Vec<u8> {
    format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes()
}

pub fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut headers = output.by_ref().lines().map_while(Result::ok);
    let length = headers.next()?.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    assert_eq!(headers.next()?, "");
    serde_json::from_reader(output.take(length)).ok()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

/// One field of each item.
pub fn strings<'a>(items: &'a [Value], field: &str) -> Vec<&'a str> {
    items.iter().map(|item| item[field].as_str().unwrap()).collect()
}

/// As people count.
pub fn line(position: &Value) -> u64 {
    position["line"].as_u64().unwrap() + 1
}

pub fn start_lines(items: &Value) -> Vec<u64> {
    list(items).iter().map(|item| line(&item["range"]["start"])).collect()
}

pub fn lines(start: u32, end: u32) -> Value {
    json!({ "start": { "line": start, "character": 0 }, "end": { "line": end, "character": 0 } })
}

pub fn alarms(diagnostics: &[Value]) -> Vec<String> {
    let alarms = diagnostics.iter().filter(|it| it["severity"].as_u64().unwrap() <= 2);
    alarms.map(|it| format!("{} {}", line(&it["range"]["start"]), it["code"].as_str().unwrap_or("-"))).collect()
}

fn position(text: &str, offset: usize) -> Value {
    let before = &text[..offset];
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
    json!({ "line": before.matches('\n').count(), "character": column })
}

fn offset(text: &str, position: &Value) -> usize {
    let start: usize = text.split_inclusive('\n').take(line(position) as usize - 1).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(position["character"].as_u64().unwrap() as usize).collect();
    start + String::from_utf16(&units).unwrap().len()
}
