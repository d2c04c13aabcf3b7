//! Reading AMD text: what annotated cases cannot say.

use gpuasm_analysis::MarkKind;
use gpuasm_ide::Document;
use gpuasm_syntax::Edit;

use crate::common::{alarms, files_in, open, open_at, repository};

fn chips(text: &str) -> Option<Vec<String>> {
    open_at(text, None, None).analysis().ok().map(|analysis| analysis.possible_chips())
}

fn marks(text: &str, wanted: fn(MarkKind) -> bool) -> Vec<(u32, MarkKind, String)> {
    let document = open(text, "gfx942");
    let marks = document.analysis().unwrap().check().program.marks.iter().filter(|mark| wanted(mark.kind));
    marks.map(|mark| (mark.origin.line, mark.kind, mark.name.to_string())).collect()
}

#[test]
fn cpu_assembly_is_not_recognised() {
    assert_eq!(chips(".text\nv_mov_b32:\n  movl %eax, %ebx\n  call s_endpgm\n.ascii \".amdgcn_target\"\n"), None);
    assert_eq!(chips(".macro s_save\n.endm\ns_save\nvadd.f32 s0, s1, s2\n"), None);
}

#[test]
fn directives_name_the_chip() {
    let commented_out = "// .amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\n.amdgcn_target \"amdgcn-amd-amdhsa--gfx908\"";
    assert_eq!(chips(commented_out).unwrap(), ["gfx908"]);
    assert_eq!(chips(".hsa_code_object_isa 9, 0, 6, \"AMD\", \"AMDGPU\"").unwrap(), ["gfx906"]);
    assert_eq!(chips("s_endpgm\n.amd_amdgpu_isa \"amdgcn-mesa-mesa3d--gfx1030\"").unwrap(), ["gfx1030"]);
}

#[test]
fn mnemonics_and_operands_narrow_the_chip_down() {
    assert_eq!(chips("v_add_u32 v[low], vcc, s2, v0").unwrap(), ["gfx803"]);
    assert_eq!(chips("s_wait_kmcnt 0\ns_wait_samplecnt 0\nv_mistyped_b32 v0").unwrap(), ["gfx1200"]);
    assert_eq!(chips("v_mfma_f32_32x32x16_fp8_fp8 a[0:15], v[0:1], v[2:3], 0").unwrap(), ["gfx942", "gfx950"]);
}

#[test]
fn code_for_some_chips_rules_out_none() {
    let text = "v_cmp_eq_u32 vcc, v0, v1\n.if .amdgcn.gfx_generation_number == 10\n.if 1\n.endif\ns_clause 1\n.endif";
    assert!(chips(text).unwrap().contains(&"gfx900".to_owned()));
    let refusal = ".if .amdgcn.gfx_generation_number != 9\n.error\n.end\n.endif\ns_nop 0\n.long 0";
    assert_eq!(chips(refusal).unwrap()[0], "gfx900");
}

#[test]
fn a_file_of_includes_is_recognised_through_them() {
    let path = repository().join("tests/cases/amd/sources/wrapper.s");
    assert!(open_at(".include \"include/load.inc\"", None, Some(&path)).analysis().is_ok());
    assert!(open_at(".include \"include/cycle.inc\"", None, Some(&path)).analysis().is_err());
}

#[test]
fn each_shader_of_a_dump_has_its_own_wave_size() {
    let shaders = ["v_cmp_eq_u32 s[0:1], v0, v1", "s_wqm_b32 exec_lo, exec_lo", "s_mov_b32 exec_lo, 1"];
    let text = shaders.map(|line| format!("BB0:\n\t{line} ; 00000000\n\tv_mov_b32 v0, v1 ; 00000000\n")).concat();
    let document = open(&text, "gfx1100");
    let program = document.analysis().unwrap().check().program;
    let exec_widths = [1, 3, 5].map(|at| program.accesses(&program[at]).last().unwrap().regs.len());
    assert_eq!(exec_widths, [2, 1, 2]);
}

#[test]
fn a_finding_names_the_whole_chain_of_calls() {
    let text =
        ".macro inner\nv_mov_b32 v1, v5\n.endm\n.macro outer\n.rept 1\ninner\n.endr\n.endm\nds_read_b32 v5, v0\nouter";
    let [finding] = &alarms(&open(text, "gfx942"))[..] else { panic!("expected one finding") };
    let lines: Vec<u32> = finding.related.iter().map(|related| related.span.line).collect();
    assert_eq!((finding.span.line, lines), (9, vec![8, 1, 5]));
}

#[test]
fn a_producer_in_a_macro_is_named_by_its_line_in_the_body() {
    let text = ".macro load\ns_nop 0\nds_read_b32 v5, v0\n.endm\nload\nv_mov_b32 v1, v5";
    let producer = &alarms(&open(text, "gfx942"))[0].related[0];
    assert_eq!((producer.span.line, &*producer.message), (4, "v5 is written by this LDS read (line 3, in macro load)"));
}

#[test]
fn a_repeated_call_has_its_own_place_and_sees_new_values() {
    let macros = ".macro inner\nv_mov_b32 v1, v[n]\n.endm\n.macro outer\ninner\n.endm\nn = 4\n";
    let text =
        format!("{macros}{}ds_read_b32 v4, v0\nouter\nds_read_b32 v5, v0\nouter\nn = 5\nouter", "outer\n".repeat(3));
    let places =
        |finding: &gpuasm_isa::Finding| (finding.span.line, finding.related.iter().map(|it| it.span.line).collect());
    let found: Vec<(u32, Vec<u32>)> = alarms(&open(&text, "gfx942")).iter().map(places).collect();
    assert_eq!(found, [(11, vec![10, 1, 4]), (15, vec![12, 1, 4])]);
}

#[test]
fn arms_that_are_not_taken_are_marked() {
    let text = ".if 0\na\n.if 1\n.endif\n.elseif 1\ns_nop 0\n.else\nb\n.endif";
    let inactive = marks(text, |kind| matches!(kind, MarkKind::Inactive(_)));
    assert_eq!(inactive, [(1, MarkKind::Inactive(3), "".into()), (7, MarkKind::Inactive(1), "".into())]);
}

#[test]
fn only_entry_points_start_kernels() {
    let text =
        "first:\ns_branch on\non:\ns_endpgm\n.type second,@function\nsecond:\ns_endpgm\n.data\n.globl table\ntable:";
    let names: Vec<String> = marks(text, |kind| kind == MarkKind::Kernel).into_iter().map(|mark| mark.2).collect();
    assert_eq!(names, ["first", "second"]);
}

#[test]
fn runaway_sources_stop_with_one_error() {
    let doubling = (1..60).map(|level| format!(".macro m{level}\nm{0}\nm{0}\n.endm\n", level - 1)).collect::<String>();
    let sources = [
        format!(".macro m0\n.endm\n{doubling}m59\nm59"),
        ".rept 9999\n.rept 9999\n.rept 9999\nx = 1\n.endr\n.endr\n.endr".to_owned(),
        (0..60).map(|it| format!("a{it} = a{0} + a{0}\n", it + 1)).collect::<String>()
            + "a60 = 1\n.rept 999999\ns_nop a53\n.endr",
        ".rept 1\n".repeat(100_000) + &".endr\n".repeat(100_000),
        ".if 1\n".repeat(100_000),
        ".if 0\n".repeat(100_000),
        format!(".set x, {}1{}", "(".repeat(200_000), ")".repeat(200_000)),
        format!(".set x, {}1{}", "(".repeat(20_000), ")".repeat(20_000)),
        format!("s_nop {}", "1+".repeat(5_000_000)),
        "v_mov_b32 v[0:4000000000], 0".to_owned(),
        "s_nop 0\n.fill 4000000000, 4, 0".to_owned(),
        "BB0:\n\ts_nop 0 ; bf800000\n\t(then repeated 4000000000 times)".to_owned(),
    ];
    for source in sources {
        let codes: Vec<&str> = alarms(&open(&source, "gfx942")).iter().map(|finding| finding.rule.code).collect();
        assert!(matches!(codes[..], ["limit" | "invalid-syntax"]), "{codes:?} for {:.60}", source);
    }
}

fn everything_read(document: &Document) -> String {
    format!("{:?}", document.analysis().map(|analysis| analysis.check().program))
}

#[test]
fn edits_leave_what_a_fresh_reading_gives() {
    let insertions = [
        "\n",
        "\r\n",
        "/*",
        "*/",
        ".if 0\n",
        ".endif\n",
        ".endm\n",
        ".endr\n",
        "1",
        "é",
        "\\",
        "\"",
        ":",
        "sum = 6\n",
        "",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    let paths = files_in("tests/oracles/amd_sources/written");
    for path in paths.iter().filter(|path| path.extension().is_some_and(|it| it == "s")) {
        // Blank lines put checkpoints between the statements.
        let text = std::fs::read_to_string(path).unwrap().replace('\n', &"\n".repeat(20));
        for _ in 0..60 {
            let mut document = open_at(&text, Some("gfx942"), Some(path));
            for _ in 0..5 {
                let source = document.source();
                let start = source.text().floor_char_boundary(random.usize(..source.text().len()));
                let end = source.text().floor_char_boundary(start + random.usize(..4));
                document.apply(&[Edit { range: start..end, text: random.choice(insertions).unwrap().into() }]);
                let (kept, fresh) = (everything_read(&document), everything_read(&document.fork()));
                let difference = kept.split("Origin").zip(fresh.split("Origin")).find(|(kept, fresh)| kept != fresh);
                assert_eq!(difference, None, "{}", document.source().text().replace("\n\n", ""));
                assert_eq!(kept.len(), fresh.len());
            }
        }
    }
}
