use serde_json::{Value, json};

use super::KERNEL;
use super::client::{Client, lines, strings};

fn choose(client: &mut Client, needle: &str, title: &str) -> Value {
    let actions = client.actions("k.s", needle, json!({}));
    let action = actions.iter().find(|it| it["title"].as_str().unwrap().starts_with(title));
    let action = action.unwrap_or_else(|| panic!("no {title} in {:?}", strings(&actions, "title"))).clone();
    match &action["edit"] {
        Value::Null => _ = client.request("workspace/executeCommand", action["command"].clone()).unwrap(),
        edit => client.apply(edit),
    }
    action
}

#[test]
fn a_cursor_that_only_passes_by_is_offered_only_quick_fixes() {
    let mut client = Client::on(KERNEL);
    assert!(client.actions("k.s", "v_add", json!({ "triggerKind": 2 })).is_empty());
    let actions = client.actions("k.s", "v_mul", json!({ "triggerKind": 2 }));
    assert_eq!(strings(&actions, "title"), ["Wait for vmcnt(0)", "Allow missing-wait on this line"]);
}

#[test]
fn an_allow_comment_can_be_added_and_removed_once_unused() {
    let mut client = Client::on(KERNEL);
    choose(&mut client, "v_mul", "Allow missing-wait");
    client.expect("k.s", &[]);
    client.replace("k.s", "vmcnt(1)", "vmcnt(0)");
    choose(&mut client, "allow(", "Remove this comment");
    assert_eq!(client.text("k.s"), KERNEL.replace("vmcnt(1)", "vmcnt(0)"));
}

#[test]
fn each_rewrite_gives_what_the_command_line_gives() {
    let text = KERNEL.replace("\ts_endpgm", "\ts_nop 3\n\ts_endpgm");
    for (command, flag) in [("fixAll", ""), ("tighten", " --tighten"), ("resync", " --resync"), ("serial", " --serial")]
    {
        let mut client = Client::on(&text);
        client.command("k.s", command, json!({})).unwrap();
        client.folder.write("k.s", &text).run(&format!("fix k.s{flag}"));
        assert_ne!(client.text("k.s"), text);
        assert_eq!(client.text("k.s").as_bytes(), client.folder.read("k.s"), "{command}");
    }
}

#[test]
fn a_rewrite_keeps_to_its_selection() {
    let text = KERNEL.replace("vmcnt(1)", "vmcnt(0)").replace("v6, v7", "v7, v7");
    let mut client = Client::on(&text);
    client.command("k.s", "tighten", json!({ "range": lines(5, 7) })).unwrap();
    assert_eq!(client.text("k.s"), text);
    client.command("k.s", "tighten", json!({ "range": lines(4, 5) })).unwrap();
    assert_eq!(client.text("k.s"), text.replace("vmcnt(0)", "vmcnt(1)"));
}

#[test]
fn fix_all_on_save_comes_with_its_edits() {
    let mut client = Client::on(KERNEL);
    let [action] = &client.actions("k.s", "kernel", json!({ "only": ["source.fixAll"] }))[..] else { panic!() };
    client.apply(&action["edit"]);
    client.expect("k.s", &[]);
}

#[test]
fn a_move_shows_its_gain_and_repairs_the_counts_or_says_why_not() {
    let capabilities = json!({
        "textDocument": { "codeAction": { "disabledSupport": true } },
        "window": { "showDocument": { "support": true } },
    });
    let mut client = Client::with(json!({ "capabilities": capabilities }));
    client.open("k.s", &KERNEL.replace("\tv_mul", "\ts_waitcnt vmcnt(0)\n\tv_mul"));
    let refused = client.actions("k.s", "v_mul", json!({})).remove(0);
    assert_eq!(refused["disabled"]["reason"], "it reads v7, which line 6 writes");
    let error = client.command("k.s", "moveUp", json!({ "range": lines(7, 7) })).unwrap_err();
    assert_eq!(error["message"], "cannot move it: it reads v7, which line 6 writes");

    let action = choose(&mut client, "global_load_dword v6", "Move instruction up");
    assert!(action["title"].as_str().unwrap().contains("cycles"), "{action}");
    let shown = client.receive(|it| it["method"] == "window/showDocument");
    assert_eq!(shown["params"]["selection"]["start"], client.find("k.s", "global_load_dword v6"));
    assert!(client.text("k.s").contains("offset:8\n\tglobal_load_dwordx2 v[4:5], v0, s[0:1]\n\ts_waitcnt vmcnt(0)\n"));
    client.expect("k.s", &[]);
}

#[test]
fn the_target_is_reported_and_can_be_set() {
    let mut client = Client::with(json!({ "capabilities": { "experimental": { "gpuasmStatus": true } } }));
    let status = |client: &mut Client| client.receive(|it| it["method"] == "gpuasm/status")["params"].take();
    client.open("k.s", KERNEL);
    assert_eq!(status(&mut client)["source"], "comment");
    client.command("k.s", "setTarget", json!({ "target": "gfx90a" })).unwrap();
    assert_eq!(status(&mut client)["target"], "gfx90a");
    assert!(client.command("k.s", "setTarget", json!({ "target": "gfx9999" })).is_err());
    assert_eq!(client.command("k.s", "setTarget", json!({ "target": null })).unwrap()["target"], "gfx942");
}

#[test]
fn the_report_comes_in_each_format() {
    let mut client = Client::on(KERNEL);
    for (format, part) in [("text", "cycles"), ("json", "\"stall_cycles\""), ("html", "<html")] {
        let report = client.command("k.s", "report", json!({ "format": format })).unwrap();
        assert!(report.as_str().unwrap().contains(part), "{format}");
    }
    assert!(client.command("k.s", "report", json!({ "format": "pdf" })).is_err());
}
