//! Includes, `gpuasm.toml` and settings.

use serde_json::json;

use super::client::{Client, start_lines};

const MAIN: &str = "\
; gpuasm: target=gfx942
.set data, 4
.include \"inc/body.inc\"
\tv_mov_b32 v1, v[data]
\ts_endpgm
";
const BODY: &str = "\tglobal_load_dword v[data], v0, s[0:1]\n\ts_waitcnt vmcnt(0)\n";

#[test]
fn an_unsaved_include_counts_until_it_is_closed() {
    let mut client = Client::new();
    client.folder.write("inc/body.inc", BODY);
    client.open("k.s", MAIN);
    client.expect("k.s", &[]);
    let target = client.ask_at("definition", "body.inc");
    assert_eq!(target[0]["uri"], client.uri("inc/body.inc"));
    client.open("inc/body.inc", BODY);
    client.replace("inc/body.inc", "vmcnt(0)", "vmcnt(1)");
    client.expect("k.s", &["4 missing-wait"]);
    client.close("inc/body.inc");
    client.expect("k.s", &[]);
}

#[test]
fn an_include_that_appears_or_changes_on_disk_is_noticed() {
    let mut client = Client::on(MAIN);
    client.expect("k.s", &["3 missing-include"]);
    client.folder.write("inc/body.inc", BODY.replace("\ts_waitcnt vmcnt(0)\n", ""));
    client.expect("k.s", &["4 missing-wait"]);
}

#[test]
fn an_include_opened_alone_is_judged_through_a_file_that_includes_it() {
    let mut client = Client::new();
    client.folder.write("k.s", MAIN).write("inc/body.inc", ".include \"inner.inc\"\n").write("inc/inner.inc", BODY);
    client.open("inc/inner.inc", BODY);
    assert!(client.diagnostics("inc/inner.inc").is_empty());
    assert_eq!(client.hints("inc/inner.inc"), ["1 vmcnt +1", "2 v4 from line 1 of inner.inc"]);
    let hover = client.ask("inc/inner.inc", "hover", json!({ "position": client.find("inc/inner.inc", "vmcnt") }));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("load into `v4`, **retired**"), "{hover}");
    client.replace("inc/inner.inc", "s_waitcnt vmcnt(0)", "v_mov_b32 v2, v[data]");
    client.expect("inc/inner.inc", &["2 missing-wait"]);

    let at = json!({ "position": client.find("inc/inner.inc", "data") });
    let definition = client.ask("inc/inner.inc", "definition", at);
    assert_eq!((&definition[0]["uri"], start_lines(&definition)), (&json!(client.uri("k.s")), vec![2]));

    client.open("k.s", &MAIN.replace(".set data, 4", ""));
    client.expect("inc/inner.inc", &["1 undefined-symbol"]);
    client.close("k.s");
    client.expect("inc/inner.inc", &["2 missing-wait"]);
}

#[test]
fn renaming_reaches_into_includes() {
    let mut client = Client::on(MAIN);
    client.open("inc/body.inc", BODY);
    let edit = client.ask("k.s", "rename", json!({ "position": client.find("k.s", "data"), "newName": "item" }));
    client.apply(&edit);
    assert_eq!(client.text("k.s"), MAIN.replace("data", "item"));
    assert_eq!(client.text("inc/body.inc"), BODY.replace("data", "item"));
}

#[test]
fn files_that_include_each_other_are_each_judged_alone() {
    let mut client = Client::new();
    client.open("a.s", "; gpuasm: target=gfx942\n.include \"b.s\"\n");
    client.open("b.s", "; gpuasm: target=gfx942\n.include \"a.s\"\n");
    client.expect("a.s", &["2 limit"]);
    client.expect("b.s", &["2 limit"]);
}

#[test]
fn the_project_file_is_reloaded_and_its_faults_are_shown() {
    let mut client = Client::on("\tv_mov_b32 v1, v[data]\n\ts_endpgm\n");
    client.expect("k.s", &["1 undefined-symbol"]);
    client.folder.write("gpuasm.toml", "target = \"gfx942\"\ndefine = { data = 4 }\n");
    client.expect("k.s", &[]);
    assert_eq!(client.command("k.s", "status", json!({})).unwrap()["source"], "project");
    client.folder.write("gpuasm.toml", "targte = 1\n");
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    let broken = std::iter::repeat_with(|| client.diagnostics("k.s")).find(|all| !all.is_empty()).unwrap();
    assert!(broken[0]["message"].as_str().unwrap().contains("gpuasm.toml:1: unknown field `targte`"), "{broken:?}");
}

#[test]
fn settings_apply_at_once_and_bad_ones_are_named() {
    let mut client = Client::on(&MAIN.replace("inc/", "").replace(".set data, 4", ""));
    client.folder.write("inc/body.inc", BODY);
    client.expect("k.s", &["3 missing-include"]);
    client.configure(json!({ "includeDirs": ["inc"], "defines": { "data": 4 } }));
    client.expect("k.s", &[]);
    client.configure(json!({ "includeDirs": 7 }));
    client.receive(|it| it["method"] == "window/showMessage");
}
