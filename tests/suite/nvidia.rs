//! NVIDIA's inference, rewrites, hints and hovers. Its verdicts are in `tests/cases/nvidia`.

use gpuasm_ide::Document;
use gpuasm_ide::features::hints::hints;
use gpuasm_ide::rewrite::{Direction, Mode, move_instruction};
use gpuasm_isa::HintKind;

use crate::common::{alarms, open, rewritten};

const BARE: &str = "\
S2R R0, SR_TID.X ;
IMAD.WIDE R2, R0, R8, R6 ;
LDG.E R4, [R2.64] ;
LDS R5, [R0] ;
FMUL R5, R5, R5 ;
FADD R2, R4, R5 ;
EXIT ;
";

const INFERRED: &str = "\
[B------:R-:W0:-:S02] S2R R0, SR_TID.X ;
[B0-----:R-:W-:Y:S05] IMAD.WIDE R2, R0, R8, R6 ;
[B------:R-:W0:-:S01] LDG.E R4, [R2.64] ;
[B------:R-:W1:-:S02] LDS R5, [R0] ;
[B-1----:R-:W-:Y:S04] FMUL R5, R5, R5 ;
[B0-----:R-:W-:-:S01] FADD R2, R4, R5 ;
[B------:R-:W-:Y:S05] EXIT ;
";

const LISTING: &str = "\
/*0000*/ S2R R0, SR_TID.X ; /* 0x0000000000007919 */
                            /* 0x000e220000002100 */
/*0010*/ MOV R2, RZ ;       /* 0x000000ff00027202 */
                            /* 0x000fe20000000f00 */
/*0020*/ MOV R1, R0 ;       /* 0x0000000000017202 */
                            /* 0x001fe20000000f00 */
";

fn result(text: &str, target: &str, mode: Mode) -> String {
    let once = rewritten(&open(text, target), mode);
    assert_eq!(alarms(&once), []);
    assert_eq!(rewritten(&once, mode).source().text(), once.source().text());
    once.source().text().to_owned()
}

fn control_hints(document: &Document) -> Vec<String> {
    let all = hints(document.analysis().unwrap(), 0..100, |kind| kind == HintKind::Control);
    all.into_iter().map(|hint| hint.label).collect()
}

#[test]
fn resync_writes_the_fields_that_hints_infer() {
    assert_eq!(result(BARE, "sm_86", Mode::Resync), INFERRED);
    let fields: Vec<String> = INFERRED.lines().map(|line| format!("{} inferred", &line[..21])).collect();
    assert_eq!(control_hints(&open(BARE, "sm_86")), fields);
}

#[test]
fn a_quick_operation_does_not_share_a_scoreboard_with_many_slow_ones() {
    let loads: String = (0..12).map(|n| format!("LDG.E R{}, [R2.64] ;\n", 10 + n)).collect();
    let sums: String = (0..12).map(|n| format!("FADD R4, R4, R{} ;\n", 10 + n)).collect();
    let text = result(&format!("{loads}MUFU.RCP R4, R0 ;\nFMUL R4, R4, R4 ;\n{sums}EXIT ;\n"), "sm_86", Mode::Resync);
    let barriers: Vec<&str> = text.lines().take(13).map(|line| &line[12..14]).collect();
    assert!(!barriers[..12].contains(&barriers[12]), "{text}");
}

#[test]
fn bare_code_keeps_what_memory_and_callers_need() {
    let text = "LDGSTS.E [R0], [R2.64] ;\nLDGDEPBAR ;\nDEPBAR.LE SB1, 0x0 ;\nLDS R4, [R0] ;\nRET.ABS.NODEC R20 0x0 ;\n";
    let text = result(text, "sm_80", Mode::Resync);
    let lines: Vec<&str> = text.lines().collect();
    assert!(lines[1].contains(":W1:"), "{text}");
    assert!(lines[4][..8].contains(&lines[3][13..14]), "{text}");
}

#[test]
fn resync_pairs_instructions_before_sm_70() {
    let text = result("FADD R0, R1, R2 ;\nLDS R4, [R3] ;\nEXIT ;\n", "sm_52", Mode::Resync);
    assert!(text.starts_with("[B------:R-:W-:-:S00] FADD"), "{text}");
}

#[test]
fn tighten_leaves_the_waits_that_may_order_memory() {
    let text = "\
[B------:R-:W0:-:S02] LDGDEPBAR ;
[B------:R-:W-:Y:S04] DEPBAR.LE SB0, 0x1 ;
[B------:R-:W1:-:S02] FENCE.VIEW.ASYNC.S ;
[B-12---:R-:W-:-:S09] MOV R0, RZ ;
[B------:R-:W-:-:S05] EXIT ;
";
    assert_eq!(result(text, "sm_90", Mode::Tighten), text.replace("[B-12---:R-:W-:-:S09]", "[B-1----:R-:W-:-:S01]"));
}

#[test]
fn serial_waits_for_each_instruction() {
    let text = "[B------:R-:W-:-:S01] STS [R0], R1 ;\n[B------:R-:W-:-:S01] FADD R2, R3.reuse, R4 ;\n";
    let serial = "[B------:R0:W-:Y:S15] STS [R0], R1 ;\n[B0-----:R-:W-:Y:S15] FADD R2, R3, R4 ;\n";
    assert_eq!(result(text, "sm_86", Mode::Serial), serial);
}

#[test]
fn encoded_fields_are_shown_and_explained() {
    let document = open(LISTING, "sm_86");
    assert_eq!(control_hints(&document), ["[B------:R-:W0:-:S01]", "[B------:R-:W-:-:S01]", "[B0-----:R-:W-:-:S01]"]);
    let check = document.analysis().unwrap().check();
    let hover = check.machine.hover(&check, 2, 0).unwrap();
    assert!(hover.contains("Waits for: scoreboard 0") && hover.contains("| 0 | line 1 writing R0 |"), "{hover}");
}

#[test]
fn maxas_is_explained_in_its_own_numbering() {
    let document = open("--:-:1:-:2 S2R R0, SR_TID.X;\n01:-:-:-:1 MOV R1, R0;\n", "sm_52");
    let check = document.analysis().unwrap().check();
    let hover = check.machine.hover(&check, 1, 0).unwrap();
    assert!(hover.contains("Waits for: scoreboard 1") && hover.contains("| 6 | nothing |"), "{hover}");
}

#[test]
fn a_moved_instruction_takes_its_encoding_but_not_its_address() {
    let mut document = open(LISTING, "sm_86");
    move_instruction(&mut document, 2, Direction::Up).unwrap();
    let words: Vec<&str> = document.source().text().split_whitespace().take(17).collect();
    let expected =
        "/*0000*/ MOV R2, RZ ; /* 0x000000ff00027202 */ /* 0x000fe20000000f00 */ /*0010*/ S2R R0, SR_TID.X ; /*";
    assert_eq!(words.join(" "), expected);
    assert_eq!(document.source().line(3).trim(), "/* 0x000e240000002100 */");
}

#[test]
fn hints_in_a_long_kernel_are_inferred_from_the_code_around_them() {
    let trip = |n| format!("l{n}:\nLDS R4, [R0] ;\nFADD R5, R4, R4 ;\nFADD R0, R5, R5 ;\nNOP ;\n@P0 BRA `(l{n}) ;\n");
    let document = open(&((0..1000).map(trip).collect::<String>() + "EXIT ;\n"), "sm_86");
    let (check, mut hints) = (document.analysis().unwrap().check(), Vec::new());
    check.machine.hints(&check, 2500..2502, &mut hints);
    let [load, user] = &hints[..] else { panic!("{} hints", hints.len()) };
    assert!(user.label[..8].contains(&load.label[13..14]) && &load.label[13..14] != "-", "{}", load.label);
}
