//! Input far outside what anyone means ends with a result or a clear message, under a memory cap.
#![cfg(target_os = "linux")]

use std::fmt::Write;

use crate::command::{FAULTY, Folder, Ran};
use crate::common::files_in;

/// The CPU limit only turns a hang into a failure: each of these takes a small part of it.
const LIMITS: &str = "ulimit -v 2097152; ulimit -t 60";

fn survives(target: &str, bytes: impl AsRef<[u8]>) -> Ran {
    let folder = Folder::new();
    folder.write("k", bytes);
    let run = |command| {
        let ran = folder.run_after(LIMITS, &format!("{command} -t {target} k"));
        assert!(
            matches!(ran.status, 0 | 1) || ran.status == 2 && !ran.stderr.is_empty(),
            "{command} {target}: {}",
            ran.stderr
        );
        ran
    };
    let checked = run("check --format json");
    for command in ["check --hints", "report", "fix"] {
        run(command);
    }
    checked
}

fn says(ran: &Ran, part: &str) {
    assert!(ran.text().contains(part), "{part} in {:.600}", ran.text());
}

#[test]
fn deep_brackets_and_a_huge_line() {
    for (target, _, text) in FAULTY {
        let (before, after) = text.rsplit_once(", ").unwrap();
        for depth in [5_000, 200_000] {
            let ran = survives(target, format!("{before}, {}1{}{after}", "(".repeat(depth), ")".repeat(depth)));
            assert!(
                ran.status == 1 && ran.findings()[0].starts_with("3 error"),
                "{target} {depth}: {:.600}",
                ran.text()
            );
        }
        says(&survives(target, format!("{before}, {}{after}", "1 + ".repeat(2_500_000))), "limit");
    }
}

#[test]
fn runaway_macros() {
    let nested = survives("gfx942", ".if 1\n".repeat(100_000) + "s_nop 0\n" + &".endif\n".repeat(100_000));
    assert_eq!((nested.status, &nested.json()["files"][0]["instructions"]), (0, &1.into()));
    let doubling = (1..60).map(|it| format!(".macro m{it}\nm{0}\nm{0}\n.endm\n", it - 1)).collect::<String>();
    says(&survives("gfx942", format!(".macro m0\ns_nop 0\n.endm\n{doubling}m59\n")), "limit");
    says(&survives("gfx942", ".macro m a\nm \\a\\a\n.endm\nm x\n"), "limit");
    says(&survives("gfx942", ".rept 4000000000\ns_nop 0\n.endr\n"), "limit");
    says(&survives("gfx942", "s_nop 0\n.include \"k\"\n"), "error");
}

#[test]
fn a_large_expansion_that_is_faulty_on_every_chip() {
    let folder = Folder::new();
    folder.write("k.s", ".rept 500000\nds_read_b32 v1,v0\nv_mov_b32 v2,v1\n.endr\n");
    let ran = folder.run_after(LIMITS, "check --format json k.s");
    assert_eq!(ran.findings(), ["2 error limit"]);
    says(&ran, "--target");
}

#[test]
fn a_register_range_to_four_billion() {
    says(&survives("gfx942", "global_load_dword v[0:4000000000], v0, s[0:1]\n"), "invalid-syntax");
    says(&survives("sm_86", "[B------:R-:W0:-:S02] LDS R4000000000, [R0] ;\n"), "invalid-syntax");
    says(&survives("a660", "(rpt4000000000)add.f r4000000000.x, r0.x, r0.x\nend\n"), "invalid-syntax");
}

#[test]
fn twenty_thousand_interlocking_loops() {
    let bodies: [fn(usize, usize) -> String; 3] = [
        |r, to| format!("global_load_dword v{r}, v0, s[0:1]\ns_cbranch_scc1 l{to}"),
        |r, to| format!("[B------:R-:W0:-:S02] LDS R{r}, [R0] ;\n[B------:R-:W-:-:S05] @P0 BRA `(l{to}) ;"),
        |r, to| format!("ldg.u32 r{r}.x, g[r0.x], 1\nbr p0.x, #l{to}"),
    ];
    for ((target, ..), body) in FAULTY.into_iter().zip(bodies) {
        let (mut text, mut rng) = (String::new(), fastrand::Rng::with_seed(1));
        for index in 0..20_000usize {
            let to = if index % 2 == 0 { index.saturating_sub(2) } else { rng.usize(..20_000) };
            writeln!(text, "l{index}:\n{}", body(1 + index % 40, to)).unwrap();
        }
        assert_eq!(survives(target, text).json()["files"][0]["instructions"], 40_000);
    }
}

#[test]
fn random_bytes() {
    let mut bytes = vec![0; 200_000];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    for (target, ..) in FAULTY {
        assert_ne!(survives(target, &bytes).findings(), [""; 0]);
    }
}

#[test]
fn every_example_cut_off_anywhere() {
    for path in files_in("examples").iter().filter(|path| path.extension().is_some_and(|it| it != "md")) {
        let text = std::fs::read_to_string(path).unwrap();
        let whole = crate::common::open_at(&text, None, Some(path));
        let Ok(analysis) = whole.analysis() else { continue };
        let (target, instructions) = (&analysis.possible_chips()[0], analysis.session().program().len());
        for end in (0..text.len()).step_by(1 + text.len() / 150).map(|end| text.floor_char_boundary(end)) {
            let cut = crate::common::open_at(&text[..end], Some(target), Some(path));
            assert!(
                cut.analysis().map_or(0, |it| it.session().program().len()) <= instructions + 1,
                "{}",
                path.display()
            );
        }
    }
}

#[test]
fn an_include_that_is_a_device_or_a_pipe() {
    let folder = Folder::new();
    folder.write("k.s", ".include \"/dev/zero\"\n.include \"pipe\"\ns_endpgm\n");
    let ran = folder.run_after(&format!("{LIMITS}; mkfifo pipe"), "check -t gfx942 k.s");
    assert_eq!((ran.status, ran.text().matches("not a regular file").count()), (1, 2), "{}", ran.text());
}
