//! Runs the annotated cases in `tests/cases`, whose README has the format.

use std::path::Path;

use gpuasm_ide::rewrite::Mode;

use crate::common::{alarms, files_in, findings, open_at, rewritten};

#[test]
fn annotated_cases() {
    let filter = std::env::var("CASE").unwrap_or_default();
    let (mut failures, mut ran) = (Vec::new(), 0);
    for path in files_in("tests/cases") {
        let name = path.to_string_lossy();
        if name.ends_with(".md") || path.parent().unwrap().ends_with("include") || !name.contains(&filter) {
            continue;
        }
        let text = format!("\n{}", std::fs::read_to_string(&path).unwrap());
        let mut cases: Vec<(&str, &str)> =
            text.split("\n=== ").skip(1).map(|it| it.split_once('\n').unwrap()).collect();
        if cases.is_empty() {
            cases.push(("", &text[1..]));
        }
        for (header, body) in cases {
            let targets = header.split(": ").next().unwrap().split_whitespace().map(Some);
            for target in targets.chain(header.is_empty().then_some(None)) {
                ran += 1;
                let case = format!("{} [{header}] {}", path.file_name().unwrap().display(), target.unwrap_or_default());
                failures.extend(run(&path, body, target).into_iter().map(|failure| format!("{case}: {failure}")));
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    assert!(ran > 0);
}

fn run(path: &Path, body: &str, target: Option<&str>) -> Vec<String> {
    let mut sections = body.split("\n--- ");
    let text = sections.next().unwrap();
    let document = open_at(&format!("{text}\n"), target, Some(path));
    let (mut found, mut failures) = (findings(&document), Vec::new());
    for (line, content) in (0..).zip(text.lines()) {
        for expected in content.split_once("expect: ").into_iter().flat_map(|(_, all)| all.split(" && ")) {
            let (code, part) = expected.trim().split_once(' ').unwrap_or((expected.trim(), ""));
            match found.iter().position(|it| it.span.line == line && it.rule.code == code && it.message.contains(part))
            {
                Some(index) => drop(found.remove(index)),
                None => failures.push(format!("line {}: no {expected}", line + 1)),
            }
        }
    }
    for finding in found.iter().filter(|it| it.severity.is_alarm()) {
        failures.push(format!("line {}: unexpected {}: {}", finding.span.line + 1, finding.rule.code, finding.message));
    }

    let fixed = rewritten(&document, Mode::Fix);
    let result = fixed.source().text();
    if let Some(left) = alarms(&fixed).iter().find(|it| !it.changes.is_empty()) {
        failures.push(format!("fix left `{}` in:\n{result}", left.message));
    }
    if rewritten(&fixed, Mode::Fix).source().text() != result {
        failures.push(format!("a second fix changed:\n{result}"));
    }
    for (name, expected) in sections.map(|section| section.split_once('\n').unwrap_or((section, ""))) {
        let mode = match name {
            "fixed" => Mode::Fix,
            "tightened" => Mode::Tighten,
            "resynced" => Mode::Resync,
            "serialised" => Mode::Serial,
            _ => panic!("{}: there is no section called `{name}`", path.display()),
        };
        let result = rewritten(&document, mode);
        let expected = if expected.trim().is_empty() { text } else { expected };
        if without_expectations(expected) != without_expectations(result.source().text()) {
            failures.push(format!("{name}, it is:\n{}", result.source().text()));
        }
    }
    failures
}

fn without_expectations(text: &str) -> Vec<&str> {
    let bare = |line| match str::split_once(line, "expect: ") {
        Some((code, _)) => {
            code.trim_end().strip_suffix(';').unwrap_or(code.trim_end().trim_end_matches(['/', '#'])).trim_end()
        }
        None => line,
    };
    text.trim_end().lines().map(bare).collect()
}
