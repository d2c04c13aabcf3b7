//! Holds the cases and the manual to the table.

use std::fs;
use std::path::{Path, PathBuf};

use super::index::{Index, Kinds};
use super::rows;
use crate::chip::{Chip, Family};

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The families, title and text of each case.
fn cases() -> Vec<(Vec<Family>, String, String)> {
    let mut cases = Vec::new();
    for file in fs::read_dir(repository("tests/cases/amd/hazards")).unwrap() {
        let text = format!("\n{}", fs::read_to_string(file.unwrap().path()).unwrap());
        for case in text.split("\n=== ").skip(1) {
            let (header, body) = case.split_once('\n').unwrap();
            let (targets, title) = header.split_once(": ").unwrap();
            let families = targets.split(' ').map(|target| Chip::parse(target).unwrap().family());
            cases.push((families.collect(), title.to_owned(), body.to_owned()));
        }
    }
    cases
}

#[test]
fn every_row_has_a_bad_and_a_good_case_on_each_family() {
    let cases = cases();
    for (row, family) in rows().flat_map(|row| Chip::all().map(move |chip| (row, chip.family()))) {
        let has = |verdict: &str, expectation: &str| {
            let wanted = format!("{}, {verdict}", row.name);
            let fits = |title: &str, body: &str| title.starts_with(&wanted) && body.contains(expectation);
            cases.iter().any(|(families, title, body)| families.contains(&family) && fits(title, body))
        };
        // A row that is not reported shows itself in the padding that it keeps.
        let is_tested = match row.severity {
            Some(_) => has("bad", &format!("({})", row.name)) && has("good", ""),
            None => has("bad", "") && has("good", "expect: needless-padding"),
        };
        assert!(is_tested || !row.families.contains(&family), "{} lacks a case on {family:?}", row.name);
    }
}

#[test]
fn the_manual_lists_every_row() {
    let manual = fs::read_to_string(repository("docs/amd-hazards.md")).unwrap();
    for row in rows() {
        assert!(manual.contains(&format!("\n| `{}` |", row.name)), "{}", row.name);
    }
}

#[test]
fn every_cause_of_a_family_has_a_bit() {
    assert!(Chip::all().all(|chip| Index::of(chip.family()).kinds.len() <= Kinds::BITS as usize));
}
