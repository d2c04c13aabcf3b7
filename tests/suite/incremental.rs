//! After any sequence of edits and interrupted analyses, a document's results are those of a fresh one.

use std::cell::Cell;

use fastrand::Rng;
use gpuasm_ide::Document;
use gpuasm_syntax::Edit;

use crate::common::{files_in, open, open_at, seeds};
use crate::generator::{TARGETS, program, statement};

const FRAGMENTS: &[&str] = &[
    "\n",
    "\r\n",
    "\r",
    "é😀",
    "/*",
    "*/",
    ";",
    "//",
    ":",
    " ",
    "1",
    "l1:\n",
    "l9:\n",
    ".endm\n",
    ".if 0\n",
    ".else\n",
    ".endif\n",
    ".rept 2\n",
    ".endr\n",
    ".set base, 2\n",
    "twice 3\n",
    "; gpuasm: allow(missing-wait)\n",
];
const PRELUDE: &str =
    ".set base, 1\n.macro twice r\n\tds_read_b32 v[base+\\r], v0\n\tv_mov_b32 v9, v[base+\\r]\n.endm\n";

fn results(document: &Document) -> String {
    let Ok(analysis) = document.analysis() else { return format!("{:?}", document.analysis().err()) };
    let program = analysis.session().program();
    let places: Vec<_> = program.instrs.iter().map(|it| (it.origin.line, it.opcode, program.accesses(it))).collect();
    let findings = analysis.findings().iter().map(|it| (it.rule.code, it.span, &it.message, &it.related, &it.changes));
    format!("{:?} {:?} {places:?}", findings.collect::<Vec<_>>(), analysis.idle_waits(0..u32::MAX).len())
}

fn edit_at_random(rng: &mut Rng, mut document: Document, target: Option<&str>) {
    for _ in 0..25 {
        for _ in 0..rng.usize(1..4) {
            let source = document.source();
            let line = rng.u32(..source.line_count());
            let near = source.text().floor_char_boundary(source.line_start(line) + rng.usize(..20));
            let edit = match rng.u8(..7) {
                0 => source.delete_line(line),
                1 => source.insert_line(line, source.line(rng.u32(..source.line_count()))),
                2 if target.is_some() => source.insert_line(line, &statement(rng, target.unwrap())),
                3 => Edit {
                    range: near..source.text().floor_char_boundary(near + rng.usize(..200)),
                    text: String::new(),
                },
                4 => source.insert_line(line, rng.choice(FRAGMENTS).unwrap()),
                _ => Edit { range: near..near, text: rng.choice(FRAGMENTS).unwrap().to_string() },
            };
            document.edit(&edit);
            let polls = Cell::new(rng.u8(..40));
            _ = rng.bool().then(|| document.refresh_unless(&|| polls.replace(polls.get().saturating_sub(1)) == 0));
        }
        document.refresh();
        assert_eq!(results(&document), results(&document.fork()), "{target:?}\n{}", document.source().text());
    }
}

#[test]
fn a_finding_on_the_last_line_follows_an_edit_that_only_blank_lines_come_after() {
    let mut document = open(&format!("/* open{}", "\n".repeat(200)), "sm_86");
    document.apply(&[Edit { range: 7..7, text: " still".into() }]);
    assert_eq!(document.analysis().unwrap().findings()[0].span.end, 13);
}

#[test]
fn generated_programs() {
    for seed in seeds(2) {
        for target in TARGETS {
            let mut rng = Rng::with_seed(seed);
            let prelude = if target.starts_with('g') { PRELUDE } else { "" };
            let text = prelude.to_owned()
                + &program(&mut rng, target, 400)
                + if prelude.is_empty() { "" } else { "twice 1\n" };
            edit_at_random(&mut rng, open(&text, target), Some(target));
        }
    }
}

#[test]
fn shipped_examples() {
    for seed in seeds(1) {
        for path in files_in("examples").iter().filter(|path| path.extension().is_some_and(|it| it != "md")) {
            // Twice over, so that even a short one has several checkpoints.
            let text = std::fs::read_to_string(path).unwrap().repeat(2);
            edit_at_random(&mut Rng::with_seed(seed), open_at(&text, None, Some(path)), None);
        }
    }
}
