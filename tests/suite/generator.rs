//! Small random programs with branches and loops, in each vendor's syntax.

use fastrand::Rng;

pub const TARGETS: [&str; 8] = ["gfx900", "gfx942", "gfx1030", "gfx1201", "sm_75", "sm_86", "a660", "a750"];
const LABELS: usize = 3;

/// It has some synchronisation, placed at random.
pub fn program(rng: &mut Rng, target: &str, instructions: usize) -> String {
    let mut lines: Vec<String> = (0..instructions).map(|_| statement(rng, target)).collect();
    if rng.u8(..4) == 0 {
        lines.insert(rng.usize(..=lines.len()), filler(rng, target));
    }
    for label in 0..LABELS {
        lines.insert(rng.usize(..=lines.len()), format!("l{label}:"));
    }
    lines.push(match &target[..1] {
        "g" => "\ts_endpgm".into(),
        "s" => "[B------:R-:W-:-:S05] EXIT ;".into(),
        _ => "\tend".into(),
    });
    lines.join("\n") + "\n"
}

/// One long block or many short ones, with no choice of path, so that the solver has several stretches.
fn filler(rng: &mut Rng, target: &str) -> String {
    let (work, jump) = match &target[..1] {
        "g" => ("\ts_mov_b32 s30, 0", "\ts_branch NEXT"),
        "s" => ("[B------:R-:W-:-:S02] MOV R30, RZ ;", "[B------:R-:W-:-:S05] BRA `(NEXT) ;"),
        _ => ("\tmov.u32u32 r9.x, 0", "\tjump #NEXT"),
    };
    let hop = |index| format!("{jump}\nNEXT:").replace("NEXT", &format!("l{}", 100 + index));
    if rng.bool() { vec![work.to_owned(); 70] } else { (0..70).map(hop).collect() }.join("\n")
}

pub fn statement(rng: &mut Rng, target: &str) -> String {
    match &target[..1] {
        "g" => amd(rng, target),
        "s" => nvidia(rng),
        _ => adreno(rng),
    }
}

fn amd(rng: &mut Rng, target: &str) -> String {
    let (a, b, c, count, label) = (rng.u8(1..7), rng.u8(1..7), rng.u8(1..7), rng.u8(..3), rng.usize(..LABELS));
    let pick = |old: String, new: String| if target == "gfx1201" { new } else { old };
    let text = match rng.u8(..16) {
        0..=2 => pick(format!("global_load_dword v{a}, v0, s[0:1]"), format!("global_load_b32 v{a}, v0, s[0:1]")),
        3 | 4 => pick(format!("ds_read_b32 v{a}, v{b}"), format!("ds_load_b32 v{a}, v{b}")),
        5 => pick(format!("s_load_dword s{}, s[0:1], 0x0", a + 4), format!("s_load_b32 s{}, s[0:1], 0x0", a + 4)),
        6 => pick(format!("global_store_dword v0, v{a}, s[0:1]"), format!("global_store_b32 v0, v{a}, s[0:1]")),
        7 => pick(format!("s_waitcnt vmcnt({count})"), format!("s_wait_loadcnt {count}")),
        8 => pick(format!("s_waitcnt lgkmcnt({count})"), format!("s_wait_dscnt {count}")),
        9 => format!("v_mov_b32 v{a}, s{}", b + 4),
        10 => format!("s_cbranch_scc1 l{label}"),
        11 => format!("v_mov_b32_dpp v{a}, v{b} row_shr:1"),
        12 => format!("s_nop {count}"),
        _ => format!("v_add_f32 v{a}, v{b}, v{c}"),
    };
    format!("\t{text}")
}

fn nvidia(rng: &mut Rng) -> String {
    let (a, b, c, label) = (rng.u8(2..8), rng.u8(2..8), rng.u8(2..8), rng.usize(..LABELS));
    let (text, write_barrier) = match rng.u8(..12) {
        0 | 1 => (format!("LDG.E R{a}, [R20.64]"), true),
        2 | 3 => (format!("LDS R{a}, [R{b}]"), true),
        4 => (format!("MUFU.RCP R{a}, R{b}"), true),
        5 => (format!("STS [R{a}], R{b}"), false),
        6 => (format!("@P{} BRA `(l{label})", a - 2), false),
        7 | 8 => (format!("IADD3 R{a}, R{b}, R{c}, RZ"), false),
        _ => (format!("FADD R{a}, R{b}, R{c}"), false),
    };
    let waits: String = ('0'..'6').map(|digit| if digit < '3' && rng.u8(..5) == 0 { digit } else { '-' }).collect();
    let barrier = if write_barrier && rng.u8(..4) > 0 { rng.char('0'..'3') } else { '-' };
    let stall = if text.contains("BRA") { 5 } else { rng.u8(1..8) };
    format!("[B{waits}:R-:W{barrier}:-:S{stall:02}] {text} ;")
}

fn adreno(rng: &mut Rng) -> String {
    let mut register = || format!("r{}.{}", rng.u8(1..3), rng.choice(['x', 'y', 'z']).unwrap());
    let (a, b, c) = (register(), register(), register());
    let flag = rng.choice(["", "", "", "", "(ss)", "(sy)"]).unwrap();
    let text = match rng.u8(..12) {
        0 | 1 => format!("ldg.u32 {a}, g[r8.x], 1"),
        2 => format!("{flag}rcp {a}, {b}"),
        3 => format!("ldl.u32 {a}, l[{b}], 1"),
        4 => format!("{flag}bany p0.x, #l{}", rng.usize(..LABELS)),
        5 => format!("{flag}(rpt{})nop", rng.u8(1..6)),
        6 => format!("{flag}(nop{}) add.f {a}, {b}, {c}", rng.u8(1..4)),
        7 => format!("{flag}mad.f32 {a}, {b}, {c}, {a}"),
        _ => format!("{flag}add.f {a}, {b}, {c}"),
    };
    format!("\t{text}")
}
