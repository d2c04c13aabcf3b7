//! What the editor shows of AMD code besides findings.

use gpuasm_ide::features::{Cursor, hints::hints, hover::hover};
use gpuasm_isa::HintKind;

use crate::common::{alarms, open, open_at, repository};

/// A comment gives the structure hint that its line must have.
fn assert_structure(text: &str, target: &str) {
    let document = open(text, target);
    let found = hints(document.analysis().unwrap(), 0..u32::MAX, |kind| kind == HintKind::Structure);
    let found: Vec<_> = found.iter().map(|hint| (hint.line, hint.label.as_str())).collect();
    let commented = (0..).zip(text.lines()).filter_map(|(line, text)| Some((line, text.split_once("; ")?.1)));
    assert_eq!(found, commented.collect::<Vec<_>>());
}

const LLVM_IF: &str = "\
s_and_saveexec_b64 s[0:1], vcc ; divergent if
s_xor_b64 s[0:1], exec, s[0:1]
s_cbranch_execz other ; skipped when EXEC is empty
v_mov_b32 v1, 0
other:
s_andn2_saveexec_b64 s[0:1], s[0:1] ; else
v_mov_b32 v1, 1
v_mov_b32 v2, 1
s_or_b64 exec, exec, s[0:1] ; reconverge
s_endpgm";

#[test]
fn llvm_structure_is_named() {
    assert_structure(LLVM_IF, "gfx900");
    let loops = "\
first:
v_cmp_lt_u32 vcc, 9, v1
s_or_b64 s[0:1], vcc, s[0:1]
s_andn2_b64 exec, exec, s[0:1] ; divergent break
s_cbranch_execnz first
s_or_b64 exec, exec, s[0:1] ; reconverge
s_mov_b64 s[4:5], exec
second:
v_readfirstlane_b32 s8, v1
v_cmp_eq_u32 vcc, s8, v1
s_and_saveexec_b64 s[6:7], vcc ; waterfall loop
v_mov_b32 v2, s8
s_xor_b64 exec, exec, s[6:7] ; remaining lanes
s_cbranch_execnz second
s_mov_b64 exec, s[4:5] ; reconverge
s_endpgm";
    assert_structure(loops, "gfx900");
}

#[test]
fn aco_structure_is_named() {
    let text = "\
s_mov_b32 s0, exec_lo
s_mov_b32 s1, exec_lo
head:
s_mov_b32 exec_lo, s1 ; reconverge
s_mov_b32 s2, exec_lo
v_cmpx_lt_u32 9, v1 ; divergent if
s_andn2_b32 s2, s2, exec_lo
s_andn2_b32 s1, s1, exec_lo ; divergent break
s_cbranch_scc0 exit
s_mov_b32 exec_lo, s2 ; reconverge
v_cmpx_lt_u32 3, v2 ; divergent if
s_andn2_b32 s2, s2, exec_lo ; divergent continue
s_cbranch_scc0 head
s_mov_b32 exec_lo, s2 ; reconverge
v_mov_b32 v3, 0
s_branch head
exit:
s_mov_b32 exec_lo, s0 ; reconverge
s_endpgm";
    assert_structure(text, "gfx1030");
}

#[test]
fn each_side_of_a_divergent_if_folds() {
    let document = open(LLVM_IF, "gfx900");
    let check = document.analysis().unwrap().check();
    let lines: Vec<_> = check.machine.regions(&check).into_iter().map(|region| region.lines).collect();
    assert_eq!(lines, [0..5, 5..8]);
}

#[test]
fn a_barrier_lists_what_is_in_flight_by_class() {
    let text = "global_store_b32 v0, v1, s[0:1]\nscratch_load_b32 v2, off, s2\nds_store_b32 v0, v1\ns_barrier";
    let document = open(text, "gfx1100");
    let shown = hover(document.analysis().unwrap(), Cursor { line: 3, column: 2 }).unwrap().markdown;
    for row in [
        "| LDS | LDS write on line 3 | `lgkmcnt(0)` |",
        "| global and buffer | store on line 1 | `vscnt(0)` |",
        "| scratch | load on line 2 | `vmcnt(0)` |",
    ] {
        assert!(shown.contains(row), "{shown}");
    }
}

#[test]
fn the_example_has_one_finding() {
    let text = std::fs::read_to_string(repository().join("examples/amd/saxpy.s")).unwrap();
    let messages: Vec<_> = alarms(&open_at(&text, None, None)).into_iter().map(|it| it.message).collect();
    assert_eq!(messages, ["v5 is read while the load on line 25 may still be in flight; needs vmcnt(0)"]);
}
