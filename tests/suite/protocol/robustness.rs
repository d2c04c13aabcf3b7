use std::io::{BufReader, Write};

use gpuasm_analysis::{Chip, Rule};
use gpuasm_ide::Vendors;
use gpuasm_isa::{Code, Isa, Machine, Reading, Settings};
use gpuasm_syntax::Source;
use serde_json::{Value, json};

use super::client::{Client, context, framed, lines, read_message};
use super::{KERNEL, MACROS};
use crate::command::FAULTY;

const METHODS: [&str; 15] = [
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "completion",
    "signatureHelp",
    "prepareRename",
    "codeAction",
    "inlayHint",
    "semanticTokens/range",
    "semanticTokens/full",
    "codeLens",
    "foldingRange",
    "documentSymbol",
    "diagnostic",
];

fn ask_everything(client: &mut Client, name: &str, start: Value, end: Value) {
    for method in METHODS {
        let params = json!({ "position": start, "range": { "start": start, "end": end }, "context": context(method) });
        if let Err(error) = client.try_ask(name, method, params) {
            panic!("{method} at {start}: {error}");
        }
    }
}

fn at(line: u32, character: u32) -> Value {
    json!({ "line": line, "character": character })
}

#[test]
fn every_request_answers_outside_the_text_and_for_unknown_documents() {
    let mut client = Client::on(KERNEL);
    client.open("empty.s", "");
    client.open("bare.s", "; gpuasm: target=gfx942");
    let places = [at(0, 0), at(2, 999), at(999, 0), at(u32::MAX, u32::MAX)];
    for name in ["k.s", "empty.s", "bare.s", "unknown.s"] {
        for (start, end) in places.iter().zip(places.iter().rev()) {
            ask_everything(&mut client, name, start.clone(), end.clone());
        }
    }
    assert!(client.command("unknown.s", "fixAll", json!({})).is_err());
    assert!(
        client
            .command("k.s", "moveUp", json!({ "range": lines(u32::MAX, u32::MAX) }))
            .is_err_and(|it| it["code"] == -32803)
    );
    assert!(client.command("k.s", "nonsense", json!({})).is_err());
}

#[test]
fn every_request_answers_while_each_vendors_lines_are_typed() {
    for (target, name, text) in FAULTY.into_iter().chain([("gfx90a", "k.s", MACROS)]) {
        let mut client = Client::with(json!({ "initializationOptions": { "target": target } }));
        client.open(name, text);
        let typed = text.replace("NOTE", "é𝄞").replace("; acc", "é𝄞");
        for (offset, c) in typed.char_indices().filter(|(offset, _)| *offset < 300) {
            client.edit(name, offset..offset, &c.to_string());
            let line = typed[..offset].matches('\n').count() as u32;
            let cursor = at(line, typed[..offset].rsplit('\n').next().unwrap().len() as u32 + 1);
            ask_everything(&mut client, name, cursor.clone(), cursor);
        }
    }
}

#[test]
fn every_request_answers_on_a_huge_line() {
    let mut client = Client::on(&format!("{MACROS}\tv_mov_b32 v0, {}1\n", "acc+".repeat(500_000)));
    for cursor in [at(1, 6), at(15, 1_000_000)] {
        ask_everything(&mut client, "k.s", cursor, at(16, 0));
    }
    let refused = client.try_ask("k.s", "rename", json!({ "position": at(1, 6), "newName": "sum" })).unwrap_err();
    assert!(refused["message"].as_str().unwrap().contains("4096 bytes"));
}

#[test]
fn edits_outside_the_text_or_to_unknown_documents_do_no_harm() {
    let mut client = Client::on(KERNEL);
    client.expect("k.s", &["7 missing-wait"]);
    let backwards = json!({ "start": at(4, 999), "end": at(4, 0) });
    let changes = json!([{ "range": lines(900, 999), "text": "; end" }, { "range": backwards, "text": "" }]);
    for name in ["unknown.s", "k.s"] {
        let document = json!({ "uri": client.uri(name), "version": 1 });
        client.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    }
    client.close("unknown.s");
    client.expect("k.s", &["6 missing-wait"]);
}

#[test]
fn malformed_messages_get_errors_and_the_next_one_is_served() {
    let mut client = Client::on(KERNEL);
    for (body, code) in [("{not json", -32700), ("", -32700), ("[1, 2]", -32600), (r#"{"method": 7}"#, -32600)] {
        client.send_bytes(&framed(body));
        assert_eq!(client.receive(|it| !it["error"].is_null())["error"]["code"], code, "{body}");
    }
    client.send_bytes(b"noise\r\nContent-Length: many\r\n\r\n\xff\xfe{}");
    client.send(json!({ "id": 12345, "result": null }));
    client.notify("textDocument/didOpen", json!({ "textDocument": 7 }));
    assert_eq!(client.request("textDocument/hover", json!({})).unwrap_err()["code"], -32602);
    assert_eq!(client.request("no/such", json!({})).unwrap_err()["code"], -32601);
    assert!(client.ask_at("hover", "v6").is_object());
}

#[test]
fn a_flood_of_edits_and_requests_keeps_its_order_and_can_be_cancelled() {
    let body = "\tv_add_f32 v7, v7, v7\n".repeat(20_000);
    let mut client = Client::on(&KERNEL.replace("\ts_endpgm", &format!("{body}\ts_endpgm")));
    let params = json!({ "textDocument": { "uri": client.uri("k.s") }, "range": lines(0, 60) });
    let cancelled = client.start("textDocument/inlayHint", params.clone());
    client.notify("$/cancelRequest", json!({ "id": cancelled }));
    let mut requests = Vec::new();
    for count in 1..500 {
        client.replace("k.s", &format!("vmcnt({count})"), &format!("vmcnt({})", count + 1));
        requests.push(client.start("textDocument/inlayHint", params.clone()));
    }
    client.replace("k.s", "vmcnt(500)", "vmcnt(0)");
    client.expect("k.s", &[]);
    assert_eq!(client.finish(cancelled).unwrap_err()["code"], -32800);
    let overtaken =
        requests.into_iter().filter_map(|id| client.finish(id).err()).inspect(|it| assert_eq!(it["code"], -32801));
    assert!(overtaken.count() > 0);
}

#[test]
fn an_edit_interrupts_the_analysis_that_it_makes_useless() {
    let mut client = Client::new();
    client.open("k.s", &KERNEL.replace("\ts_endpgm", ".rept 700000\nds_read_b32 v7, v9\n.endr\n\ts_endpgm"));
    std::thread::sleep(std::time::Duration::from_millis(20));
    client.replace("k.s", "700000", "1");
    let first = client.receive(|message| message["method"] == "textDocument/publishDiagnostics");
    assert_eq!(first["params"]["version"], 2);
}

#[cfg(target_os = "linux")]
#[test]
fn typing_does_not_grow_memory() {
    let (mut client, mut rng) = (Client::on(KERNEL), fastrand::Rng::with_seed(1));
    let mut type_for_a_while = |client: &mut Client| {
        for _ in 0..1500 {
            let line: String = std::iter::repeat_with(|| rng.lowercase()).take(200).collect();
            let (start, end) = (KERNEL.len(), client.text("k.s").len());
            client.edit("k.s", start..end, &line);
            client.diagnostics("k.s");
        }
        client.resident_kibibytes()
    };
    let (early, late) = (type_for_a_while(&mut client), type_for_a_while(&mut client));
    assert!(late < early + 2048, "{early} KiB, then {late} KiB");
}

#[test]
fn the_server_ends_with_its_client() {
    let mut client = Client::on(KERNEL);
    client.request("shutdown", Value::Null).unwrap();
    client.send(json!({ "method": "exit" }));
    assert_eq!(client.exit_status(), Some(0));

    let mut client = Client::on(KERNEL);
    client.send(json!({ "method": "exit" }));
    assert_eq!(client.exit_status(), Some(1));

    let mut client = Client::on(KERNEL);
    client.send_bytes(b"Content-Length: 100\r\n\r\n{");
    client.close_input();
    assert_eq!(client.exit_status(), Some(1));
}

#[cfg(target_os = "linux")]
#[test]
fn the_server_ends_with_its_clients_process_though_its_input_stays_open() {
    let mut editor = std::process::Command::new("sleep").arg("60").spawn().unwrap();
    let mut client = Client::with(json!({ "processId": editor.id() }));
    editor.kill().unwrap();
    editor.wait().unwrap();
    assert_eq!(client.exit_status(), Some(1));
}

/// A vendor with a bug: it panics on a text that holds `boom`, and claims no other.
struct Faulty;

impl Isa for Faulty {
    fn recognises(&self, source: &Source) -> bool {
        assert!(!source.text().contains("boom"), "boom");
        false
    }
    fn name(&self) -> &'static str {
        "faulty"
    }
    fn language_id(&self) -> &'static str {
        "faulty"
    }
    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }
    fn rules(&self) -> &'static [&'static Rule] {
        &[]
    }
    fn chips(&self) -> Vec<String> {
        Vec::new()
    }
    fn chip(&self, _: &str) -> Option<Chip> {
        None
    }
    fn chip_name(&self, _: Chip) -> String {
        unreachable!()
    }
    fn declared_target(&self, _: &Source) -> Option<String> {
        unreachable!()
    }
    fn possible_chips(&self, _: &Source) -> Vec<Chip> {
        unreachable!()
    }
    fn reading(&self, _: &Source, _: Chip, _: &Settings) -> Reading {
        unreachable!()
    }
    fn machine<'a>(&self, _: Code<'a>) -> Box<dyn Machine + 'a> {
        unreachable!()
    }
    fn mnemonics(&self, _: Chip) -> Vec<String> {
        unreachable!()
    }
    fn modifiers(&self, _: Chip, _: &str) -> Vec<String> {
        unreachable!()
    }
    fn signature(&self, _: Chip, _: &str) -> Option<Vec<String>> {
        unreachable!()
    }
}

/// The binary has no way to make it panic, so this one runs the server in the test's own process.
#[test]
fn a_panic_costs_one_document_until_its_next_edit() {
    let vendors = Vendors([&Faulty as &dyn Isa].into_iter().chain(gpuasm::VENDORS.iter()).collect::<Vec<_>>().leak());
    let ((server_input, mut input), (output, server_output)) = (std::io::pipe().unwrap(), std::io::pipe().unwrap());
    std::thread::spawn(move || gpuasm_lsp::serve(vendors, server_input, server_output));
    let mut output = BufReader::new(output);
    let mut exchange = |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        input.write_all(&framed(&message.to_string())).unwrap();
        read_message(&mut output).unwrap()["params"]["diagnostics"].take()
    };
    let code = FAULTY[0].2;
    let open = |uri: &str, text: &str| {
        let item = json!({ "uri": uri, "languageId": "asm", "version": 1, "text": text });
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": item } })
    };
    let first_line = |text: &str| {
        let (document, change) =
            (json!({ "uri": "untitled:a", "version": 2 }), json!({ "range": lines(0, 1), "text": text }));
        json!({ "method": "textDocument/didChange", "params": { "textDocument": document, "contentChanges": [change] } })
    };
    let has_fault = |found: Value| super::client::alarms(found.as_array().unwrap()).concat().contains("missing-wait");
    let params = json!({ "capabilities": {}, "initializationOptions": { "advice": false } });
    exchange(json!({ "id": 1, "method": "initialize", "params": params }));
    assert!(has_fault(exchange(open("untitled:a", code))));
    assert!(exchange(first_line("boom:\n"))[0]["message"].as_str().unwrap().contains("bug in gpuasm"));
    assert!(has_fault(exchange(open("untitled:b", code))));
    assert!(has_fault(exchange(first_line("calm:\n"))));
}
