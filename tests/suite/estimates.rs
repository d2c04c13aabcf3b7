//! Stall estimates, as the editor features and `gpuasm report` show them.

use std::cell::Cell;

use gpuasm_analysis::counters::Counters;
use gpuasm_analysis::loops::Nest;
use gpuasm_analysis::timing::{Cost, Issue, Model, Schedule, Timing};
use gpuasm_analysis::{Chip, InstrId, Program};
use gpuasm_ide::Document;
use gpuasm_ide::estimate::{self, Estimator};
use gpuasm_ide::rewrite::{Direction, Mode};
use serde_json::{Value, json};

use crate::command::{FAULTY, Folder};
use crate::common::{findings, open, rewritten, seeds};
use crate::generator::{TARGETS, program};

/// On gfx942 each of these takes four cycles, and a load 320.
const LOAD: &str = "global_load_dword v4, v0, s[0:1]\n";
const WAIT: &str = "s_waitcnt vmcnt(0)\n";
const USE: &str = "v_add_f32 v5, v5, v4\n";
const WORK: &str = "v_mul_f32 v6, v6, v7\n";
const END: &str = "s_endpgm\n";

fn kernel_of(target: &str, text: &str) -> Value {
    let ran = Folder::new().write("k.s", text).run(&format!("report --format json -t {target} k.s"));
    ran.json()["files"][0]["kernels"][0].clone()
}

fn kernel(parts: &[&str]) -> Value {
    kernel_of("gfx942", &parts.concat())
}

fn hints(text: &str, lines: std::ops::Range<u32>) -> Vec<(u32, String)> {
    let document = open(text, "gfx942");
    estimate::hints(document.analysis().unwrap(), lines).into_iter().map(|hint| (hint.line, hint.label)).collect()
}

#[test]
fn work_before_a_wait_shortens_its_stall() {
    let (late, early) = (kernel(&[LOAD, WAIT, USE, WORK, WORK, END]), kernel(&[LOAD, WORK, WORK, WAIT, USE, END]));
    assert_eq!(json!([late["cycles"], late["stall_cycles"], late["stalls"]]), json!([340, 316, {"vmcnt": 316}]));
    assert_eq!(json!([early["cycles"], early["stall_cycles"]]), json!([332, 308]));
    assert_eq!(json!([early["listing"][3]["stall"]["producer"], early["listing"][3]["retires"]]), json!([0, [0]]));
}

#[test]
fn the_slower_arm_of_a_branch_counts() {
    let found = kernel(&["s_cbranch_scc1 slow\n", WORK, WORK, END, "slow:\n", LOAD, WAIT, END]);
    assert_eq!(found["cycles"], 4 + 320 + 4 + 4);
}

#[test]
fn filler_after_the_end_takes_no_time() {
    assert_eq!(kernel(&[WORK, END, &"s_nop 0\n".repeat(256)])["cycles"], 8);
}

#[test]
fn a_loop_has_its_steady_state_and_the_kernel_its_first_trip() {
    let found = kernel(&["top:\n", WAIT, USE, LOAD, "s_cbranch_scc1 top\n", END]);
    assert_eq!(json!([found["cycles"], found["stall_cycles"]]), json!([20, 0]));
    let trip = &found["loops"][0];
    assert_eq!(json!([trip["line"], trip["label"], trip["cycles"], trip["stall_cycles"]]), json!([1, "top", 328, 312]));
}

#[test]
fn a_second_load_in_flight_halves_the_trip() {
    let body = "global_load_dword v4, v0, s[0:1]\ns_waitcnt vmcnt(1)\ns_cbranch_scc1 top\n";
    assert_eq!(kernel(&["top:\n", body, END])["loops"][0]["cycles"], (320 + 8) / 2);
}

#[test]
fn a_busy_matrix_unit_holds_the_next_product_back() {
    let product = |first| format!("v_mfma_f32_32x32x8_f16 a[{first}:{}], v[0:1], v[2:3], 0\n", first + 15);
    assert_eq!(kernel(&[&product(0), &product(16), END])["stalls"], json!({"matrix": 28}));
}

#[test]
fn live_registers_are_not_those_named() {
    let found = kernel(&["v_mov_b32 v200, 0\nv_mov_b32 v1, 0\nv_add_f32 v1, v1, v200\n", END]);
    let of = |what: &str| json!([found[what]["registers"]["VGPR"], found[what]["occupancy"]["waves"]]);
    assert_eq!([of("live"), of("allocated")], [json!([2, 8]), json!([201, 2])]);
    // `end` may read any register, which does not make them all live.
    let shader = kernel_of("a660", "add.f r1.x, r0.x, r0.y\nend\n");
    assert_eq!(json!([shader["live"]["registers"]["vec4"], shader["allocated"]["registers"]["vec4"]]), json!([1, 2]));
}

#[test]
fn every_vendor_stalls_where_the_fix_puts_its_wait() {
    for (target, name, text) in FAULTY {
        let folder = Folder::new();
        let report = || folder.run(&format!("report --format json -t {target} {name}"));
        folder.write(name, text);
        assert_eq!((report().status, &report().json()["files"][0]["errors"]), (1, &json!(1)));
        folder.run(&format!("fix -t {target} {name}"));
        let worst = &report().json()["files"][0]["kernels"][0]["worst_stalls"][0];
        assert_eq!((report().status, json!([worst["line"], worst["producer"]])), (0, json!([3, 0])), "{target}");
    }
}

#[test]
fn a_wait_for_a_late_read_names_the_source() {
    let text = "[B------:R0:W1:-:S02] LDG.E R4, [R2.64] ;\n[B0-----:R-:W-:-:S05] MOV R2, RZ ;\n";
    assert_eq!(kernel_of("sm_86", text)["worst_stalls"][0]["subject"], "read of R2-R3, line 1");
}

#[test]
fn latencies_come_from_the_project() {
    let folder = Folder::new();
    folder.write("gpuasm.toml", "[latency]\nglobal = 1000\n").write("k.gfx942.s", [LOAD, WAIT, END].concat());
    assert_eq!(folder.run("report --format json .").json()["files"][0]["kernels"][0]["stall_cycles"], 996);
}

#[test]
fn hints_hovers_and_lenses_agree() {
    let text = ["top:\n", LOAD, WAIT, USE, "s_cbranch_scc1 top\n", END].concat();
    assert_eq!(hints(&text, 0..9), [(2, "stalls ~316 cycles: v4, line 2".to_owned())]);
    let document = open(&text, "gfx942");
    let hover = estimate::hover(document.analysis().unwrap(), 2).unwrap();
    for part in ["~316 cycles on each trip", "`vmcnt(0)` waits for the load on line 2", "`latency.global`"] {
        assert!(hover.contains(part), "{hover}");
    }
    assert_eq!(
        estimate::lenses(document.analysis().unwrap()).iter().find(|it| it.title.starts_with("loop")).unwrap().title,
        "loop estimate: ~332 cycles a trip · 95% stalled · VALU 1% busy · 3 VGPR, 2 SGPR live · 8/8 waves per SIMD"
    );
}

#[test]
fn hints_for_part_of_a_long_loop_are_those_of_the_whole() {
    let middle = [LOAD, WORK, WAIT, USE].concat().repeat(2000);
    let text = ["top:\n", WAIT, USE, &middle, LOAD, "s_cbranch_scc1 top\n", END].concat();
    let whole = hints(&text, 0..u32::MAX);
    assert_eq!(whole[0], (1, "stalls ~312 cycles: v4, line 8004".to_owned()));
    for lines in [0..40, 4000..4040, 7980..8010] {
        let expected: Vec<_> = whole.iter().filter(|(line, _)| lines.contains(line)).cloned().collect();
        assert_eq!(hints(&text, lines), expected);
    }
}

#[test]
fn a_loops_stall_is_a_finding_only_if_work_is_left_to_hide_it() {
    let is_reported = |body: &[&str]| {
        let document = open(&format!("top:\n{}s_cbranch_scc1 top\n", body.concat()), "gfx942");
        findings(&document).iter().any(|it| it.rule.code == "loop-stall")
    };
    let work = &WORK.repeat(4);
    assert!(is_reported(&[WAIT, USE, work, LOAD]) && is_reported(&[work, LOAD, WAIT, USE]));
    assert!(!is_reported(&[WAIT, USE, LOAD, work]) && !is_reported(&[LOAD, WAIT, &USE.repeat(8)]));
}

#[test]
fn a_moves_title_has_its_gain_and_the_text_stays() {
    let text = ["top:\n", WORK, LOAD, WAIT, USE, "s_cbranch_scc1 top\n", END].concat();
    let mut document = open(&text, "gfx942");
    let mut title = |line, direction| estimate::move_title(&mut document, line, direction);
    assert_eq!(title(2, Direction::Up).unwrap(), "Move instruction up (~4 cycles faster a trip)");
    assert_eq!(title(4, Direction::Up).unwrap_err(), "it reads v4, which line 3 writes");
    assert_eq!(document.source().text(), text);
}

#[test]
fn text_rows_start_with_their_line_and_kernels_can_be_chosen() {
    let named = |name| format!(".type {name},@function\n{name}:\n{LOAD}{WAIT}{END}");
    let folder = Folder::new();
    folder.write("k.gfx942.s", named("first") + &named("second"));
    let ran = folder.run("report --kernel sec k.gfx942.s");
    let rows: Vec<String> =
        ran.text().lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert!(rows.contains(&"9 ~316 s_waitcnt vmcnt(0) ‹stalls: v4, line 8› ‹v4 from line 8›".into()), "{rows:#?}");
    assert!(!ran.text().contains("first") && !folder.run("report --summary .").text().contains("global_load"));
    assert_eq!(folder.run("report --kernel third .").status, 2);
}

#[test]
fn users_text_stays_text() {
    let name = "</script><img src=x>\u{1b}[2J";
    let folder = Folder::new();
    folder.write("k.gfx942.s", format!(".type \"{name}\",@function\n\"{name}\":\n{WORK}{END}"));
    assert!(folder.run("report --format json .").text().contains("<img src=x>"));
    assert!(!folder.run("report --format html .").text().contains("<img"));
    assert!(!folder.run("report .").text().contains('\u{1b}'));
}

struct Counting<'a>(Estimator<'a>, Cell<usize>);

impl Model for Counting<'_> {
    fn program(&self) -> &Program {
        self.0.program()
    }

    fn counters(&self, chip: Chip) -> &Counters {
        self.0.counters(chip)
    }

    fn cost(&self, at: InstrId) -> Cost {
        self.1.set(self.1.get() + 1);
        self.0.cost(at)
    }
}

#[test]
fn work_grows_with_the_code_however_deep_the_loops() {
    let steps = |depth: usize| {
        let heads = (0..depth).map(|level| format!("loop{level}:\n{LOAD}{WAIT}"));
        let text: String = heads.chain((0..depth).rev().map(|level| format!("s_cbranch_scc1 loop{level}\n"))).collect();
        let document = open(&text, "gfx942");
        let (analysis, check) = document.analysis().map(|it| (it, it.check())).unwrap();
        let model = Counting(Estimator::new(analysis, &check), Cell::new(0));
        let timing = Timing::new(&model, &Nest::new(check.program, check.cfg, &(0..check.program.len())), &[]);
        assert_eq!(timing.loops.len(), depth);
        model.1.get()
    };
    assert!(steps(400) <= 4 * steps(100));
}

/// By the shared model, whose schedule must add up to the same.
fn cycles(document: &Document) -> u64 {
    let (analysis, check) = document.analysis().map(|it| (it, it.check())).unwrap();
    let model = Estimator::new(analysis, &check);
    let nest = Nest::new(check.program, check.cfg, &(0..check.program.len()));
    let spent = |it: &Issue| u64::from(model.cost(it.at).issue) + it.stall.map_or(0, |stall| stall.cycles.into());
    let cycles = Timing::new(&model, &nest, &[]).whole.cycles;
    assert_eq!(Schedule::new(&model, &nest).issues.iter().map(spent).sum::<u64>(), cycles);
    cycles
}

#[test]
fn on_random_programs_tightening_saves_time_and_serialising_costs_it() {
    for (target, seed) in TARGETS.into_iter().flat_map(|target| seeds(20).map(move |seed| (target, seed))) {
        let text = program(&mut fastrand::Rng::with_seed(seed), target, 14);
        let mut fixed = rewritten(&open(&text, target), Mode::Fix);
        let [tight, serial] = [Mode::Tighten, Mode::Serial].map(|mode| rewritten(&fixed, mode));
        let [least, text] = [&tight, &fixed].map(|it| it.source().text().to_owned());
        assert!([&tight, &fixed, &serial].map(cycles).is_sorted(), "{target}\n{text}\n{least}");

        let before = findings(&fixed);
        (0..14).for_each(|line| drop(estimate::move_title(&mut fixed, line, Direction::Down)));
        assert_eq!((fixed.source().text(), findings(&fixed)), (&*text, before));
    }
}
