//! Messages on the wire.
//!
//! tower-lsp's own transport stops at the first malformed message, lingers after `exit`, and lets four slow
//! requests hold up edits. This one feeds the same service.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::Poll;

use futures::{SinkExt, StreamExt};
use serde::Serialize;
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use crate::backend::Backend;

const MAX_MESSAGE_BYTES: u64 = 256 << 20;
const MAX_HEADER_BYTES: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    AfterShutdown,
    Abrupt,
}

pub enum Event {
    Request(Request),
    Response(Response),
    Malformed(Id, Error),
    End,
}

/// The way to the client, for any thread.
#[derive(Clone)]
pub struct Link {
    output: Arc<Mutex<dyn Write + Send>>,
    events: UnboundedSender<Event>,
}

impl Link {
    pub fn open(
        input: impl Read + Send + 'static,
        output: impl Write + Send + 'static,
    ) -> io::Result<(Self, UnboundedReceiver<Event>)> {
        let (events, received) = unbounded_channel();
        let link = Self { output: Arc::new(Mutex::new(output)), events: events.clone() };
        std::thread::Builder::new().name("input".into()).spawn(move || {
            let mut input = BufReader::new(input);
            while let Ok(body) = read_body(&mut input) {
                _ = events.send(decode(&body));
            }
            _ = events.send(Event::End);
        })?;
        Ok((link, received))
    }

    /// Unlike tower-lsp's client, this builds no JSON tree first, which counts with thousands of diagnostics.
    pub fn notify(&self, method: &str, params: impl Serialize) {
        #[derive(Serialize)]
        struct Notification<'a, P> {
            jsonrpc: &'a str,
            method: &'a str,
            params: P,
        }
        self.send(&Notification { jsonrpc: "2.0", method, params });
    }

    pub fn end(&self) {
        _ = self.events.send(Event::End);
    }

    fn send(&self, message: &impl Serialize) {
        let body = serde_json::to_vec(message).expect("every key is a string");
        let framed = [format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes(), body].concat();
        let mut output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
        if output.write_all(&framed).and_then(|()| output.flush()).is_err() {
            self.end();
        }
    }
}

pub async fn run(
    mut service: LspService<Backend>,
    socket: ClientSocket,
    link: Link,
    mut events: UnboundedReceiver<Event>,
) -> Ending {
    let (questions, mut answers) = socket.split();
    let asker = link.clone();
    tokio::spawn(questions.for_each(move |question| {
        asker.send(&question);
        std::future::ready(())
    }));
    let mut ending = Ending::Abrupt;
    while let Some(event) = events.recv().await {
        match event {
            Event::End => break,
            Event::Request(request) if request.method() == "exit" => break,
            Event::Request(request) => {
                if request.method() == "shutdown" {
                    ending = Ending::AfterShutdown;
                }
                let (reply, link) = (service.call(request), link.clone());
                let mut handler = Box::pin(async move {
                    if let Ok(Some(response)) = reply.await {
                        link.send(&response);
                    }
                });
                // Each handler queues its work before it first waits, so this keeps the client's order.
                if futures::poll!(&mut handler) == Poll::Pending {
                    tokio::spawn(handler);
                }
            }
            Event::Response(response) => _ = answers.send(response).await,
            Event::Malformed(id, error) => link.send(&Response::from_error(id, error)),
        }
    }
    ending
}

/// Skips whatever comes before a length. The body of a message that is too long is dropped, and reads as empty.
fn read_body(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut length, mut line) = (None, Vec::new());
    let length = loop {
        line.clear();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (header.rsplit_once("content-length:"), length) {
            (Some((_, value)), _) => length = value.trim().parse::<u64>().ok(),
            (None, Some(length)) if header.trim().is_empty() => break length,
            _ => {}
        }
    };
    if length > MAX_MESSAGE_BYTES {
        return io::copy(&mut input.take(length), &mut io::sink()).map(|_| Vec::new());
    }
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body)?;
    Ok(body)
}

fn decode(body: &[u8]) -> Event {
    let Ok(mut message) = serde_json::from_str::<Value>(&String::from_utf8_lossy(body)) else {
        return Event::Malformed(Id::Null, Error::parse_error());
    };
    let id = serde_json::from_value(message["id"].clone()).unwrap_or(Id::Null);
    let event = if message.get("method").is_some() {
        adapt(&mut message);
        serde_json::from_value(message).map(Event::Request)
    } else {
        serde_json::from_value(message).map(Event::Response)
    };
    event.unwrap_or(Event::Malformed(id, Error::invalid_request()))
}

/// Makes up for two places where tower-lsp and lsp-types differ from what clients send.
fn adapt(message: &mut Value) {
    if message["method"] == "shutdown"
        && let Some(fields) = message.as_object_mut()
    {
        fields.remove("params");
    }
    if let Some(Value::Object(workspace)) = message.pointer_mut("/params/capabilities/workspace")
        && let Some(diagnostics) = workspace.remove("diagnostics")
    {
        workspace.insert("diagnostic".into(), diagnostics);
    }
}
