//! Each rule's page has examples in fences such as "```amdgpu bad target=gfx942". They must be true.

use gpuasm::VENDORS;

use crate::common::{files_in, findings, open_at};

#[test]
fn bad_examples_break_their_rule_and_good_ones_are_clean() {
    for rule in VENDORS.rules() {
        let mut seen = (false, false);
        for block in rule.page.split("```").skip(1).step_by(2) {
            let (info, text) = block.split_once('\n').unwrap();
            let has = |word| info.split(' ').any(|it| it == word);
            if !has("bad") && !has("good") {
                continue;
            }
            let found = findings(&open_at(text, info.split(' ').find_map(|it| it.strip_prefix("target=")), None));
            let breaks_rule = found.iter().any(|it| it.rule == rule);
            let messages: Vec<_> = found.iter().map(|it| &it.message).collect();
            assert_eq!(breaks_rule, has("bad"), "{}: {messages:?} in\n{block}", rule.code);
            assert!(has("bad") || !found.iter().any(|it| it.severity.is_alarm()), "{messages:?} in\n{block}");
            seen = (seen.0 || has("bad"), seen.1 || has("good"));
        }
        assert_eq!(seen, (true, true), "{} needs a bad and a good example", rule.code);
    }
}

#[test]
fn every_page_belongs_to_a_rule() {
    for path in files_in("docs/rules").iter().filter(|path| !path.ends_with("README.md")) {
        assert!(VENDORS.rule(path.file_stem().unwrap().to_str().unwrap()).is_some(), "{}", path.display());
    }
}
