//! `fix --diff` prints what `fix` would do.

use fastrand::Rng;

use crate::command::{Folder, finish};
use crate::common::seeds;
use crate::generator::{TARGETS, program};

fn patched(text: &str, diff: &str) -> String {
    let diff = diff.replace("\n\\ No newline at end of file\n", "\0");
    let (mut old, mut new) = (text.split_inclusive('\n').enumerate().peekable(), String::new());
    for line in diff.split_inclusive(['\n', '\0']).skip(2) {
        let (tag, content) = line.trim_end_matches('\0').split_at(1);
        if tag == "@" {
            let first: usize = content[3..].split([',', ' ']).next().unwrap().parse().unwrap();
            new.extend(std::iter::from_fn(|| old.next_if(|(index, _)| index + 1 < first)).map(|(_, line)| line));
        }
        if tag == " " || tag == "-" {
            assert_eq!(old.next().unwrap().1, content);
        }
        if tag == " " || tag == "+" {
            new += content;
        }
    }
    new + &old.map(|(_, line)| line).collect::<String>()
}

#[test]
fn the_diff_applies_and_gives_the_fixed_text() {
    let folder = Folder::new();
    for (seed, target) in seeds(1).flat_map(|seed| TARGETS.map(|target| (seed, target))) {
        let text = program(&mut Rng::with_seed(seed), target, 100);
        for (mode, text) in [("", &*text), (" --resync", &text.replace('\n', "\r\n")), (" --serial", text.trim_end())] {
            let run = |flag| finish(folder.command(&format!("fix -t {target} -{mode}{flag}")), text.as_bytes());
            assert_eq!(patched(text, run(" --diff").text()), run("").text(), "{target} {mode}");
        }
    }
}
