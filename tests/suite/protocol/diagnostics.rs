use serde_json::json;

use super::KERNEL;
use super::client::{Client, alarms, line, list};
use crate::command::FAULTY;

#[test]
fn each_vendors_fault_is_shown_explained_and_fixed() {
    for (target, name, text) in FAULTY {
        let mut client = Client::with(json!({ "initializationOptions": { "target": target } }));
        client.open(name, text);
        let found = client.diagnostics(name);
        assert_eq!(alarms(&found), ["3 missing-wait"], "{target}");
        let error = found.iter().find(|it| it["severity"] == 1).unwrap();
        assert_eq!(line(&error["relatedInformation"][0]["location"]["range"]["start"]), 2);
        assert!(client.hints(name).iter().any(|hint| hint.starts_with("3 ") && hint.contains("needs ")), "{target}");
        let hover = client.ask(name, "hover", json!({ "position": error["range"]["start"] }));
        assert!(hover["contents"]["value"].as_str().unwrap().contains("**In flight**"), "{hover}");

        let params = json!({ "range": error["range"], "context": { "diagnostics": [error] } });
        let actions = client.ask(name, "codeAction", params);
        assert_eq!(actions[0]["isPreferred"], true);
        client.apply(&actions[0]["edit"]);
        client.expect(name, &[]);
        assert!(client.hints(name).iter().any(|hint| hint.contains("from line 2")), "{target}");
    }
}

#[test]
fn findings_follow_edits_and_go_when_the_file_is_closed() {
    let mut client = Client::on(KERNEL);
    client.expect("k.s", &["7 missing-wait"]);
    client.replace("k.s", "\ts_waitcnt vmcnt(1)\n", "");
    client.expect("k.s", &["5 missing-wait"]);
    client.close("k.s");
    client.receive(|it| it["params"]["diagnostics"] == json!([]) && it["params"]["version"].is_null());
}

#[test]
fn random_typing_ends_with_the_findings_of_check() {
    let pieces = ["\n", "\r\n", "é𝄞", "\x0c", "/*", "*/", "v4", " ", "s_waitcnt vmcnt(0)\n", ";", "x:"];
    for seed in 0..8 {
        let (mut client, mut rng) = (Client::on(KERNEL), fastrand::Rng::with_seed(seed));
        for _ in 0..12 {
            let text = client.text("k.s");
            let is_place = |&at: &usize| text.is_char_boundary(at) && !text[..at].ends_with('\r');
            let places: Vec<usize> = (KERNEL.find("kernel").unwrap()..=text.len()).filter(is_place).collect();
            let start = rng.usize(..places.len());
            let end = places[(start + rng.usize(..3)).min(places.len() - 1)];
            client.edit("k.s", places[start]..end, rng.choice(pieces).unwrap());
        }
        let mut checked = client.folder.write("k.s", client.text("k.s")).run("check --format json k.s").findings();
        checked.retain(|it| !it.contains(" info "));
        let checked: Vec<_> = checked.iter().map(|it| it.replace(" error", "").replace(" warning", "")).collect();
        assert_eq!(alarms(&client.diagnostics("k.s")), checked, "{:?}", client.text("k.s"));
    }
}

#[test]
fn columns_are_counted_as_the_client_asks() {
    for (offered, chosen, column) in
        [(json!(["utf-8", "utf-16"]), "utf-8", 27), (json!(["utf-32"]), "utf-32", 23), (json!([]), "utf-16", 24)]
    {
        let mut client = Client::with(json!({ "capabilities": { "general": { "positionEncodings": offered } } }));
        assert_eq!(client.capabilities["positionEncoding"], chosen);
        client.open("k.s", &KERNEL.replace("\tv_mul", "/* é𝄞 */ v_mul"));
        let start = client.diagnostics("k.s")[0]["range"]["start"].take();
        assert_eq!(start, json!({ "line": 6, "character": column }), "{chosen}");
        let hover = client.ask("k.s", "hover", json!({ "position": start }));
        assert!(hover["contents"]["value"].as_str().unwrap().starts_with("`v6`"));
    }
}

#[test]
fn a_byte_order_mark_is_not_code() {
    Client::on(&format!("\u{feff}{KERNEL}")).expect("k.s", &["7 missing-wait"]);
}

#[test]
fn a_pasted_dump_is_checked_and_cpu_assembly_is_not() {
    let mut client = Client::with(json!({ "initializationOptions": { "target": "gfx942" } }));
    client.open("untitled:Untitled-1", KERNEL);
    client.expect("untitled:Untitled-1", &["7 missing-wait"]);
    client.open("cpu.s", "main:\n\tmovq %rsp, %rbp\n\tret\n");
    assert!(client.diagnostics("cpu.s").is_empty());
}

#[test]
fn a_client_that_pulls_is_told_when_to_pull_again() {
    let capabilities =
        json!({ "textDocument": { "diagnostic": {} }, "workspace": { "diagnostics": { "refreshSupport": true } } });
    let mut client = Client::with(json!({ "capabilities": capabilities }));
    assert!(client.capabilities["diagnosticProvider"].is_object());
    client.open("k.s", KERNEL);
    assert_eq!(alarms(list(&client.ask("k.s", "diagnostic", json!({}))["items"])), ["7 missing-wait"]);
    client.configure(json!({ "target": "gfx9999" }));
    client.receive(|it| it["method"] == "workspace/diagnostic/refresh");
    let report = client.ask("k.s", "diagnostic", json!({}));
    assert!(report["items"][0]["message"].as_str().unwrap().starts_with("unknown target `gfx9999`"));
}

#[test]
fn advice_is_faded_has_a_fix_and_can_be_turned_off() {
    let text = KERNEL.replace("vmcnt(1)", "vmcnt(0)").replace("v6, v7", "v7, v7");
    let mut client = Client::on(&text);
    let advice = std::iter::repeat_with(|| client.diagnostics("k.s")).find_map(|mut all| all.pop()).unwrap();
    assert_eq!(
        (&advice["code"], &advice["severity"], &advice["tags"]),
        (&json!("needless-wait"), &json!(4), &json!([1]))
    );
    let fix = client.actions("k.s", "s_waitcnt", json!({})).remove(0);
    assert_eq!(fix["title"], "Weaken the wait to vmcnt(1)");
    client.configure(json!({ "advice": false }));
    assert!(client.diagnostics("k.s").is_empty());
}
