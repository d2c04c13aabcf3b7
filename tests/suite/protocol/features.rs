use serde_json::{Value, json};

use super::client::{Client, lines, list, start_lines, strings};
use super::{KERNEL, MACROS};

fn hover(client: &mut Client, needle: &str) -> String {
    client.ask_at("hover", needle)["contents"]["value"].as_str().unwrap().to_owned()
}

fn completions(client: &mut Client, needle: &str) -> Vec<String> {
    strings(list(&client.ask_at("completion", needle)["items"]), "label").into_iter().map(str::to_owned).collect()
}

/// The text of each token that has this type and these modifiers.
fn tokens(client: &mut Client, kind: &str, modifiers: u64) -> Vec<String> {
    let data = client.ask("k.s", "semanticTokens/range", json!({ "range": lines(0, 100) }))["data"].take();
    let data: Vec<usize> = serde_json::from_value(data).unwrap();
    let legend = &client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    let (mut line, mut column, mut found) = (0, 0, Vec::new());
    for token in data.chunks(5) {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        if legend[token[3]] == kind && token[4] as u64 == modifiers {
            found.push(client.text("k.s").lines().nth(line).unwrap()[column..][..token[2]].to_owned());
        }
    }
    found
}

#[test]
fn hints_say_what_is_raised_retired_and_needed_and_each_kind_has_a_switch() {
    let mut client = Client::on(KERNEL);
    assert!(
        client.hints("k.s").iter().any(|hint| hint.contains("still in flight · stalls ~") && hint.ends_with(" cycles"))
    );
    client.configure(json!({ "hints": { "stalls": false }, "defines": [] }));
    let all = ["3 vmcnt +1", "4 vmcnt +1", "5 v[4:5] from line 3; 1 still in flight", "7 needs vmcnt(0)"];
    assert_eq!(client.hints("k.s"), all);
    client.configure(json!({ "hints": { "stalls": false, "counters": false, "needs": false } }));
    assert_eq!(client.hints("k.s"), all[2..3]);
}

#[test]
fn hints_count_stores_join_registers_and_explain_nops() {
    let mut client =
        Client::with(json!({ "initializationOptions": { "hints": { "stalls": false, "counters": false } } }));
    let text = "; gpuasm: target=gfx942\nds_write_b32 v0, v1\nds_write_b32 v0, v2\ns_waitcnt lgkmcnt(0)\n\
        ds_read_b32 v5, v0\nds_read_b32 v4, v0\ns_waitcnt lgkmcnt(0)\n\
        v_readfirstlane_b32 s0, v4\ns_nop 4\nglobal_load_dword v1, v0, s[0:1]\ns_endpgm\n";
    client.open("k.s", text);
    let expected = ["4 2 LDS writes on lines 2 and 3", "7 v[4:5] from lines 5 and 6", "9 for s0 on line 8"];
    assert_eq!(client.hints("k.s"), expected);
    assert!(hover(&mut client, "s_nop").contains("Line 10 needs this"));
}

#[test]
fn hovers_explain_registers_waits_and_instructions() {
    let mut client = Client::on(KERNEL);
    for (needle, parts) in [
        ("v7, |v4", &["Written on line 3", "covered by the wait on line 5"][..]),
        ("v8, |v6", &["**In flight**", "line 4", "`vmcnt(0)` covers it"]),
        ("v_add_f32 |v7", &["Read on line 7"]),
        ("vmcnt", &["Line 3: load into `v[4:5]`, **retired**", "Line 4: load into `v6`, stays", "Estimated stall"]),
        ("global_load", &["`exec` (implicitly)", "Writes `v[4:5]`", "Raises `vmcnt`", "Estimated latency"]),
    ] {
        let text = hover(&mut client, needle);
        assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    }
    assert_eq!(client.ask_at("hover", "gpuasm"), Value::Null);
}

#[test]
fn a_wait_in_a_prefix_is_explained_there_and_names_what_its_instruction_needs() {
    let settings = json!({ "hints": { "stalls": false, "counters": false } });
    let mut client = Client::with(json!({ "initializationOptions": settings }));
    client.open(
        "k.s",
        "; gpuasm: target=a660\nstg.u32 g[r0.x], r1.x, 1\nrcp r2.x, r0.z\n(ss)add.f r3.x, r2.x, r2.x\nend\n",
    );
    assert_eq!(client.hints("k.s"), ["4 waits for r2.x from line 3"]);
    assert!(hover(&mut client, "(s|s)").starts_with("`(ss)`: in flight here"));
    assert!(!hover(&mut client, "a|dd.f").contains("in flight here"));
    assert_eq!(completions(&mut client, "(s|s)"), ["ss", "sy"]);

    let text = "// gpuasm: target=sm_86\n[B------:R1:W-:-:S02] STS [R0], R7 ;\n[B-1----:R-:W-:-:S05] MOV R7, R4 ;\n";
    client.open("k.s", text);
    assert_eq!(client.hints("k.s"), ["3 waits for R7 read on line 2"]);
    assert!(hover(&mut client, "B-|1").contains("**retired**"));
    assert!(completions(&mut client, "[B|-1").is_empty());
    assert!(completions(&mut client, "ST|S").contains(&"STG".to_owned()));
}

#[test]
fn navigation_links_registers_and_waits() {
    let mut client = Client::on(KERNEL);
    assert_eq!(start_lines(&client.ask_at("definition", "v7, |v4")), [3]);
    assert_eq!(start_lines(&client.ask_at("definition", "s_waitcnt")), [3]);
    assert_eq!(start_lines(&client.ask_at("definition", "global_load_dwordx2")), [5]);
    assert_eq!(start_lines(&client.ask_at("references", "v[4:5]")), [3, 6, 6]);
    let highlights = client.ask_at("documentHighlight", "v7");
    assert_eq!((&highlights[0]["kind"], &highlights[1]["kind"]), (&json!(3), &json!(2)));
    assert_eq!(tokens(&mut client, "variable", 1), ["v[4:5]", "v6", "v6"]);
}

#[test]
fn macros_and_symbols_are_resolved() {
    let mut client = Client::on(MACROS);
    assert_eq!(client.hints("k.s").iter().filter(|hint| *hint == "13 v36").count(), 1);
    assert!(hover(&mut client, "load acc").contains("global_load_dword v[acc+4], v0, s[0:1] offset:16"));
    assert!(hover(&mut client, "global_load").starts_with("As first expanded: `global_load_dword v[acc+4]"));
    assert!(hover(&mut client, "v[|acc").starts_with("`acc` = 32"));
    assert_eq!(tokens(&mut client, "comment", 0), ["s_nop 3"]);
    assert_eq!(start_lines(&client.ask_at("definition", "load acc")), [3]);
    assert_eq!(start_lines(&client.ask_at("definition", "scc1 |again")), [11]);
    assert_eq!(start_lines(&client.ask_at("references", "acc")), [2, 7, 13]);
}

#[test]
fn the_outline_folds_and_lenses_follow_the_structure() {
    let mut client = Client::on(MACROS);
    let outline = client.ask("k.s", "documentSymbol", json!({}));
    assert_eq!(strings(list(&outline), "name"), ["acc", "load", "kernel"]);
    assert_eq!(strings(list(&outline[2]["children"]), "name"), ["again"]);
    let found = client.request("workspace/symbol", json!({ "query": "agn" })).unwrap();
    assert_eq!(strings(list(&found), "name"), ["again"]);
    let folds = client.ask("k.s", "foldingRange", json!({}));
    assert!(list(&folds).contains(&json!({ "startLine": 2, "endLine": 4 })), "{folds}");
    let lenses = client.ask("k.s", "codeLens", json!({}));
    assert_eq!(start_lines(&lenses), [6, 11]);
    assert!(lenses[1]["command"]["title"].as_str().unwrap().contains("cycles a trip"));
    client.configure(json!({ "codeLens": false }));
    assert_eq!(client.ask("k.s", "codeLens", json!({})), json!([]));
}

#[test]
fn renaming_changes_uses_but_not_comments_and_refuses_a_clash() {
    let mut client = Client::on(MACROS);
    let rename = |client: &mut Client, needle, new: &str| {
        client.try_ask("k.s", "rename", json!({ "position": client.find("k.s", needle), "newName": new }))
    };
    for (needle, new) in [("acc", "again"), ("acc", "1st"), ("s_endpgm", "stop")] {
        assert!(rename(&mut client, needle, new).is_err(), "{needle} to {new}");
    }
    let edit = rename(&mut client, "acc", "sum").unwrap();
    client.apply(&edit);
    assert_eq!(client.text("k.s"), MACROS.replacen("acc", "sum", 3));
}

#[test]
fn completion_and_signatures_fit_the_place() {
    let mut client = Client::on(&KERNEL.replace("vmcnt(1)", "vmcnt(").replace("v6, v7", "v7, v7"));
    assert_eq!(completions(&mut client, "vmcnt(|"), ["1", "0"]);
    assert!(completions(&mut client, "global_load_dwordx|").contains(&"global_load_dwordx4".to_owned()));
    assert!(completions(&mut client, "s[0:1] |off").contains(&"sc0".to_owned()));
    assert!(completions(&mut client, "v7, |").is_empty());
    assert!(completions(&mut client, "; gpu|").is_empty());
    assert_eq!(client.ask_at("signatureHelp", "v7, v4, |")["activeParameter"], 2);

    let mut client = Client::on(MACROS);
    assert_eq!(completions(&mut client, "scc1 |")[0], "again");
    assert_eq!(completions(&mut client, "v[a|"), ["acc"]);
    assert_eq!(completions(&mut client, "\tlo|")[0], "load");
    assert_eq!(client.ask_at("signatureHelp", "acc+4, |")["signatures"][0]["label"], "load dst, bytes=0");
}

#[test]
fn the_lenses_of_a_long_file_follow_scrolling() {
    let mut client =
        Client::with(json!({ "capabilities": { "workspace": { "codeLens": { "refreshSupport": true } } } }));
    let loops: String = (0..1500).map(|n| format!("l{n}:\n\tv_mov_b32 v0, v1\n\ts_cbranch_scc1 l{n}\n")).collect();
    client.open("k.s", &format!("; gpuasm: target=gfx942\n{loops}\ts_endpgm\n"));
    for line in [0, 3000] {
        client.ask("k.s", "inlayHint", json!({ "range": lines(line, line + 60) }));
        client.receive(|it| it["method"] == "workspace/codeLens/refresh");
        let shown = start_lines(&client.ask("k.s", "codeLens", json!({})));
        assert!(shown.len() <= 200 && shown.contains(&(u64::from(line) + 2)), "{shown:?}");
    }
}
