//! What the annotated cases cannot show of AMD's pipeline hazards.

use gpuasm_ide::features::{Cursor, hover::hover};
use gpuasm_ide::rewrite::Mode;

use crate::common::{alarms, open, rewritten};

const MFMA: &str = "v_mfma_f32_16x16x16_f16 v[0:3], v[4:5], v[6:7], v[0:3]\n";

#[test]
fn the_hover_gives_the_passes_and_distances_of_the_chip() {
    for (target, states) in [("gfx942", 7), ("gfx950", 8)] {
        let document = open(MFMA, target);
        let shown = hover(document.analysis().unwrap(), Cursor { line: 0, column: 2 }).unwrap().markdown;
        assert!(shown.contains("It takes 4 passes."), "{shown}");
        assert!(
            shown.contains(&format!("Writing v[0:3] sets up `mfma-result-read` ({states} wait states)")),
            "{shown}"
        );
    }
}

#[test]
fn tighten_leaves_what_the_chip_needs() {
    let padded = |nops: &str| format!("{MFMA}{nops}v_mov_b32 v8, v0\ns_endpgm\n");
    let tightened = rewritten(&open(&padded("s_nop 7\ns_nop 7\n"), "gfx942"), Mode::Tighten);
    assert_eq!(tightened.source().text(), padded("s_nop 6\n"));
}

#[test]
fn tighten_keeps_the_alignment_of_a_loop() {
    let text = "s_mov_b32 s0, 0\ns_nop 0\ns_nop 0\nloop:\ns_cbranch_scc0 loop\ns_endpgm\n";
    assert_eq!(rewritten(&open(text, "gfx1030"), Mode::Tighten).source().text(), text);
}

#[test]
fn serial_settles_when_it_has_to_add_a_cure() {
    let text = "v_cmpx_eq_u32 v0, v1\nv_permlanex16_b32 v2, v3, s0, s1\ns_endpgm\n";
    let serial = rewritten(&open(text, "gfx1201"), Mode::Serial);
    assert!(serial.source().text().contains("v_mov_b32_e32 v3, v3"));
    assert_eq!(rewritten(&serial, Mode::Serial).source().text(), serial.source().text());
}

#[test]
fn serial_outlasts_every_hazard_and_settles() {
    let wmma = "v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]\n";
    for (target, first, between) in [("gfx950", MFMA, "s_nop 7\n"), ("gfx1250", wmma, "s_wait_alu 0\n")] {
        let serial = rewritten(&open(&format!("{first}v_mov_b32 v30, 0\nv_mov_b32 v31, v0\n"), target), Mode::Serial);
        let text = serial.source().text();
        assert!(text.starts_with(&format!("{first}{between}")) && alarms(&serial).is_empty(), "{text}");
        assert_eq!(rewritten(&serial, Mode::Serial).source().text(), text);
    }
}
