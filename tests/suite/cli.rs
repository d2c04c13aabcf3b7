//! The command line's contract: formats, targets, folders, settings and exit statuses.

use serde_json::json;

use crate::command::{FAULTY, Folder, finish};
use crate::common::repository;

const AMD: &str = FAULTY[0].2;
const MISSING_WAIT: [&str; 1] = ["3 error missing-wait"];

#[test]
fn json_places_the_finding_and_its_producer() {
    let ran = Folder::new().write("k.s", AMD).run("check --format json --target gfx942 k.s");
    let file = &ran.json()["files"][0];
    assert_eq!(ran.status, 1);
    assert_eq!(
        json!([file["path"], file["isa"], file["target"], file["instructions"]]),
        json!(["k.s", "amd", "gfx942", 3])
    );
    let found = &file["diagnostics"][0];
    assert_eq!(
        json!([found["line"], found["column"], found["end_column"], found["related"][0]["line"]]),
        json!([3, 16, 18, 2])
    );
    assert_eq!(found["message"], "v4 is read while the load on line 2 may still be in flight; needs vmcnt(0)");
}

#[test]
fn text_quotes_both_lines() {
    let ran = Folder::new().write("k.gfx942.s", AMD).run("check k.gfx942.s");
    for part in
        ["error[missing-wait]", "k.gfx942.s:3:16", "v_add_f32 v5", "global_load_dword v4", "1 error, 0 warnings"]
    {
        assert!(ran.text().contains(part), "{part} in {}", ran.text());
    }
}

#[cfg(unix)]
#[test]
fn odd_paths_stay_text_in_ci_formats() {
    let folder = Folder::new();
    folder.write("a,b:c%\n::error::.s", AMD);
    let github = folder.run("check -t gfx942 --format github .");
    assert!(github.text().starts_with("::error file=a%2Cb%3Ac%25%0A%3A%3Aerror%3A%3A.s,line=3,col=16,"), "{github:?}");
    assert_eq!(github.text().lines().count(), 1);
    let sarif = folder.run("check -t gfx942 --format sarif .").json();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(json!([sarif["version"], result["ruleId"], result["level"]]), json!(["2.1.0", "missing-wait", "error"]));
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%2Cb%3Ac%25%0A%3A%3Aerror%3A%3A.s"
    );
}

#[test]
fn the_target_comes_from_the_highest_source() {
    let folder = Folder::new();
    let target = |args: &str| folder.run(&format!("check --format json {args}")).json()["files"][0]["target"].clone();
    folder.write("k.gfx900.s", AMD);
    assert_eq!(target("k.gfx900.s"), "gfx900");
    folder.write("gpuasm.toml", "target = 'gfx906'");
    assert_eq!(target("k.gfx900.s"), "gfx906");
    let declared = format!(".amdgcn_target \"amdgcn-amd-amdhsa--gfx908\"\n{AMD}");
    folder.write("k.gfx900.s", &declared);
    assert_eq!(target("k.gfx900.s"), "gfx908");
    folder.write("k.gfx900.s", declared + "; gpuasm: target=gfx90a\n");
    assert_eq!(target("k.gfx900.s"), "gfx90a");
    assert_eq!(target("--target GFX942 k.gfx900.s"), "gfx942");
}

#[test]
fn without_a_target_only_what_is_wrong_on_every_chip_is_reported() {
    let folder = Folder::new();
    assert_eq!(
        folder.write("k.s", AMD).run("check --format json k.s").findings(),
        ["2 info uncertain-target", MISSING_WAIT[0]]
    );
    folder.write("k.s", "v_mov_b32 v1, v0\nv_mov_b32_dpp v2, v1 row_shr:1\ns_endpgm\n");
    assert_eq!(folder.run("check k.s").status, 0);
    assert_eq!(folder.run("check -t gfx900 k.s").status, 1);
    assert!(folder.run("fix --tighten k.s").stderr.contains("needs to know the chip"));
}

#[test]
fn what_cannot_run_exits_2_and_says_what_to_do() {
    let folder = Folder::new();
    folder.write("k.s", AMD).write("cpu.s", "main:\n\tmovq %rsp, %rbp\n\tret\n").write("host.o", b"\x7fELF".repeat(20));
    folder.write("bad/gpuasm.toml", "\n[rules]\nmissing-wiat = 'off'\n").write("bad/k.s", AMD);
    for (args, part) in [
        ("check --target gfx9999 k.s", "gfx942"),
        ("check --target sm_86 k.s", "this is amd assembly"),
        ("check gone.s", "gone.s: cannot read it"),
        ("check cpu.s", "--target"),
        ("check host.o", "cuobjdump"),
        ("fix host.o", "a binary cannot be fixed"),
        ("check bad", "gpuasm.toml:3: unknown rule `missing-wiat`"),
        ("explain nothing", "`gpuasm explain` lists"),
        ("fix --tighten --serial k.s", "cannot be used with"),
    ] {
        let ran = folder.run(args);
        assert!(ran.status == 2 && ran.stderr.contains(part), "{args}: {ran:?}");
    }
    assert_eq!(folder.run("check --format json -t gfx942 gone.s k.s").findings(), MISSING_WAIT);
}

#[test]
fn a_hint_for_an_unnamed_chip_holds_on_every_possible_one() {
    let hinted_lines = |text: &str, target: &str| {
        let report = Folder::new().write("k.s", text).run(&format!("check --hints --format json k.s{target}")).json();
        let found = report["files"][0]["diagnostics"].as_array().unwrap().iter();
        found.filter(|it| it["code"] == "needless-padding").map(|it| it["line"].clone()).collect::<Vec<_>>()
    };
    // gfx942 needs one of these wait states.
    let padded = "v_mov_b32 v1, v0\ns_nop 4\nv_readfirstlane_b32 s0, v1\ns_nop 4\nv_mov_b32 v3, 0\ns_endpgm\n";
    assert_eq!(hinted_lines(padded, " -t gfx900"), [2, 4]);
    assert_eq!(hinted_lines(padded, ""), [4]);
}

#[test]
fn naks_convergence_barriers_tell_its_generations_apart() {
    for (instruction, possible, impossible) in [("b0 = bssy b0 pT L1", "sm_86", "sm_52"), ("ssy L1", "sm_52", "sm_86")]
    {
        let text =
            format!("block 0 L0 [] -> {{\n  {instruction} // delay=1\n}} -> [1]\nblock 1 L1 [0] -> {{\n}} -> []\n");
        let report = Folder::new().write("k.nak", text).run("check --format json k.nak").json();
        let chips = report["files"][0]["possible_targets"].to_string();
        assert!(chips.contains(possible) && !chips.contains(impossible), "{instruction}: {chips}");
    }
}

#[test]
fn a_missing_disassembler_is_named() {
    for (machine, tool) in [(190, "nvdisasm"), (224, "llvm-objdump")] {
        let folder = Folder::new();
        let mut command =
            folder.write("k.bin", [&b"\x7fELF"[..], &[0; 14], &[machine, 0]].concat()).command("check k.bin");
        command.env("PATH", folder.path("nowhere"));
        assert!(finish(command, b"").stderr.contains(&format!("needs {tool} on PATH")));
    }
}

#[test]
fn folders_skip_what_is_ignored_or_not_gpu_assembly() {
    let folder = Folder::new();
    for (target, name, text) in FAULTY {
        folder.write(&format!("src/{target}.{name}"), text).write(&format!("build/{name}"), text);
    }
    folder.write(".gitignore", "build/\n").write("src/cpu.s", "\tret\n").write("src/site.sass", "a\n  color: red\n");
    let json = folder.run("check --format json .").json();
    let found: Vec<_> = json["files"].as_array().unwrap().iter().map(|file| file["target"].clone()).collect();
    assert_eq!(found, ["a660", "gfx942", "sm_86"]);
}

#[test]
fn a_hook_may_be_given_only_other_files() {
    let folder = Folder::new();
    folder.write("cpu.s", "\tret\n");
    for command in ["check", "fix", "report"] {
        assert_eq!(folder.run(&format!("{command} .")).status, 2);
        assert_eq!(folder.run(&format!("{command} --skip-other cpu.s")).status, 0);
    }
}

#[test]
fn project_settings_apply_by_path_and_flags_outrank_them() {
    let folder = Folder::new();
    let config = "target = 'gfx942'\ninclude = ['inc']\ndefine = { OUT = 4 }\n\
                  [[override]]\npaths = ['old/']\nrules = { missing-wait = 'warning' }\n";
    let kernel = ".include \"load.inc\"\nload OUT\nv_add_f32 v5, v4, v4\ns_endpgm\n";
    folder.write("gpuasm.toml", config).write("inc/load.inc", ".macro load r\nds_read_b32 v[\\r], v0\n.endm\n");
    folder.write("k.s", kernel).write("old/k.s", kernel);
    assert_eq!(folder.run("check --format json k.s").findings(), MISSING_WAIT);
    assert_eq!(folder.run("check --format json old/k.s").findings(), ["3 warning missing-wait"]);
    assert_eq!(folder.run("check --format json old/../k.s").findings(), MISSING_WAIT);
    assert_eq!(folder.run("check -D OUT=7 k.s").status, 0);
}

#[test]
fn allow_comments_cover_a_line_or_a_region() {
    let pair = "ds_read_b32 v4, v0\nv_add_f32 v5, v4, v4";
    let text = format!(
        "{pair} ; gpuasm: allow(missing-wait)\n; gpuasm: allow-begin(missing-wait)\n{pair}\n; gpuasm: allow-end\n\
         ds_read_b32 v4, v0\n// gpuasm: allow(unanalysed, missing-wait)\nv_add_f32 v5, v4, v4\n{pair}\n"
    );
    let folder = Folder::new();
    let ran = folder.write("k.gfx942.s", &text).run("check --format json k.gfx942.s");
    assert_eq!(ran.findings(), ["11 error missing-wait"]);
    assert!(ran.text().contains("nothing here needs allow(unanalysed)"));
    folder.run("fix k.gfx942.s");
    assert_eq!(String::from_utf8(folder.read("k.gfx942.s")).unwrap().matches("s_waitcnt").count(), 1);
}

#[test]
fn fix_filters_standard_input_and_diff_writes_nothing() {
    let folder = Folder::new();
    let ran = finish(folder.command("fix -t gfx942 -"), AMD.as_bytes());
    assert_eq!((ran.status, ran.text()), (0, &*AMD.replace("\tv_add", "\ts_waitcnt vmcnt(0)\n\tv_add")));
    assert!(folder.write("k.s", AMD).run("fix --diff -t gfx942 k.s").text().contains("\n+\ts_waitcnt vmcnt(0)\n"));
    assert_eq!(folder.read("k.s"), AMD.as_bytes());
}

#[test]
fn a_rewrite_that_ends_where_it_began_reports_no_change() {
    let folder = Folder::new();
    folder.write("k.gfx942.s", AMD).run("fix k.gfx942.s");
    assert!(folder.run("fix --resync k.gfx942.s").stderr.starts_with("Made 0 changes in 0 files"));
}

#[test]
fn resync_writes_the_padding_that_only_some_sources_ask_for() {
    let (folder, text) = (Folder::new(), "v_cmp_lt_f32 vcc, v0, v1\nv_cndmask_b32 v2, v0, v1, vcc\ns_endpgm\n");
    let fixed = |flags: &str| finish(folder.command(&format!("fix{flags} -t gfx942 -")), text.as_bytes());
    assert_eq!(fixed("").text(), text);
    assert_eq!(fixed(" --resync").text(), text.replace("v_cndmask", "s_nop 1\nv_cndmask"));
}

#[test]
fn a_streamed_dump_keeps_its_line_numbers_and_targets() {
    let padding = format!("{}\n", " ".repeat(999)).repeat(3000);
    let function = |name| {
        format!(
            "\t\tFunction : {name}\n\
             /*0000*/ LDS R4, [R0] ; /* 0x0000000000047984 */\n /* 0x000e240000000800 */\n\
             /*0010*/ FADD R5, R4, R4 ; /* 0x0000000404057221 */\n /* 0x000fca0000000000 */\n\
             /*0020*/ EXIT ; /* 0x000000000000794d */\n /* 0x000fea0003800000 */\n{padding}"
        )
    };
    let text = format!("\tcode for sm_86\n{}", (0..7).map(function).collect::<String>());
    let ran = Folder::new().write("lib.sass", text).run("check --format json lib.sass");
    assert_eq!(ran.findings(), (0..7).map(|it| format!("{} error missing-wait", 5 + it * 3007)).collect::<Vec<_>>());
    assert!(ran.text().contains(&format!("on line {} may", 3 + 6 * 3007)));
    assert_eq!(ran.json()["files"][0]["instructions"], 21);
}

#[test]
fn a_target_comment_at_the_end_of_a_streamed_dump_holds_for_all_of_it() {
    let padding = format!("{}\n", " ".repeat(999)).repeat(9000);
    let kernel = format!(
        "0000000000000000 <kernel>:\n\
         \tv_readfirstlane_b32 s4, v0 // 000000000000: 7E080500\n\
         \tglobal_load_dword v1, v0, s[4:5] // 000000000004: DC508000 01040000\n\
         \ts_endpgm // 00000000000C: BF810000\n{padding}"
    );
    let text = format!("k.co:\tfile format elf64-amdgpu\n{kernel}{kernel}// gpuasm: target=gfx900\n");
    let folder = Folder::new();
    let ran = folder.write("k.s", &text).run("check --format json k.s");
    assert_eq!(ran.findings(), ["4 error wait-states", "9008 error wait-states"]);
    let piped = finish(folder.command("check -"), text.as_bytes());
    assert!(piped.status == 2 && piped.stderr.contains("--target gfx900"), "{piped:?}");
}

#[test]
fn a_streamed_listing_is_not_cut_at_a_kernels_own_label() {
    let padding = format!("{}\n", " ".repeat(999)).repeat(17_000);
    let text = format!(
        "k.co:\tfile format elf64-amdgpu\n0000000000000000 <kernel>:\n\
         \tds_read_b32 v4, v0 // 000000000000: D86C0000 04000000\n{padding}0000000000000100 <loop>:\n\
         \tv_mov_b32_e32 v5, v4 // 000000000100: 7E0A0304\n\ts_endpgm // 000000000104: BF810000\n"
    );
    let ran = Folder::new().write("k.s", text).run("check --format json -t gfx942 k.s");
    assert_eq!(ran.findings(), ["17005 error missing-wait"]);
}

#[test]
fn the_committed_schema_and_rule_index_are_current() {
    let folder = Folder::new();
    let committed = |name| std::fs::read_to_string(repository().join(name)).unwrap();
    assert!(folder.run("schema").text() == committed("docs/gpuasm.schema.json"), "run `gpuasm schema` again");
    for rule in gpuasm::VENDORS.rules() {
        let row = format!("| [{0}]({0}.md) | {1} | {2} |", rule.code, rule.severity.name(), rule.summary());
        assert!(committed("docs/rules/README.md").contains(&row), "docs/rules/README.md lacks:\n{row}");
        assert!(folder.run(&format!("explain {}", rule.code)).text().contains("Good:\n```"));
    }
}
