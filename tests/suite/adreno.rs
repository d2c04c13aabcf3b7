//! Adreno's action, rewrites, estimates and hints. Its verdicts are in `tests/cases/adreno`.

use std::collections::{BTreeMap, BTreeSet};

use gpuasm_analysis::{Flags, InstrId, RegSet, Regs};
use gpuasm_ide::Document;
use gpuasm_ide::rewrite::{Direction, Mode, apply_and_repair, move_instruction};

use crate::common::{findings, open, rewritten, seeds};

/// Runs the action on the last fetch.
fn hoisted(document: &Document) -> Result<Document, String> {
    let check = document.analysis().unwrap().check();
    let action = (0..check.program.len()).rev().find_map(|at| check.machine.actions(&check, at).pop());
    let mut result = document.fork();
    apply_and_repair(&mut result, action.ok_or("not offered")?.edits?)?;
    Ok(result)
}

fn text(document: &Document) -> &str {
    document.source().text()
}

/// For each instruction and register unit that it reads, the instructions whose writes reach it, found by walking
/// every path. Instructions are known by their text, so no two may be alike.
fn reaching_definitions(document: &Document) -> BTreeMap<(String, u16), BTreeSet<Option<String>>> {
    let check = document.analysis().unwrap().check();
    let name = |at: InstrId| {
        let text = check.text(at).replace("(ei)", "").replace("(last)", "");
        text[text.split(' ').take_while(|it| it.ends_with(')')).map(|it| it.len() + 1).sum()..]
            .split_inclusive(')')
            .skip_while(|part| part.starts_with('('))
            .collect::<String>()
    };
    let is_work = |at| !check.program[at].flags.contains(Flags::SYNC_ONLY) && !name(at).starts_with("bary.f r63");
    let mut registers = RegSet::default();
    registers.insert(Regs::new(0, 384));
    let (mut found, mut seen) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeSet::new());
    let mut paths = vec![(0, BTreeMap::<u16, String>::new())];
    while let Some((block, mut writers)) = paths.pop() {
        if !seen.insert((block, writers.clone())) {
            continue;
        }
        for at in check.cfg[block].instrs.clone().filter(|&at| is_work(at) && name(at) != "end") {
            let accesses = check.program.accesses(&check.program[at]).iter().filter(|it| registers.overlaps(it.regs));
            let units =
                |write| accesses.clone().filter(move |it| it.write == write).flat_map(|it| it.regs.start..it.regs.end);
            for unit in units(false) {
                found.entry((name(at), unit)).or_default().insert(writers.get(&unit).cloned());
            }
            writers.extend(units(true).map(|unit| (unit, name(at))));
        }
        paths.extend(check.cfg[block].successors.iter().map(|&next| (next, writers.clone())));
    }
    found
}

#[test]
fn fetches_move_with_what_they_depend_on() {
    let before = open(
        "\
bary.f r1.x, 0, r0.x
(rpt2)nop
(nop3) cmps.f.lt p0.x, r1.x, (0.5)
(rpt2)nop
br p0.x, #7
rcp r3.x, r0.z
(ss)(rpt1)mul.f r2.x, (r)r0.x, r3.x
(rpt2)nop
(nop3) bary.f r4.x, 1, r2.x
(nop3) add.f r1.x, r4.x, r1.x
nop
(jp)end
",
        "a660",
    );
    let after = hoisted(&before).unwrap();
    assert_eq!(
        text(&after),
        "\
bary.f r1.x, 0, r0.x
(rpt2)nop
(nop3) cmps.f.lt p0.x, r1.x, (0.5)
(rpt2)nop
rcp r3.x, r0.z
(ss)(rpt1)mul.f r2.x, (r)r0.x, r3.x
(rpt2)nop
bary.f (ei)r4.x, 1, r2.x
br p0.x, #4
(ss)(rpt2)nop
(nop3) add.f r1.x, r4.x, r1.x
nop
(jp)end
"
    );
    assert_eq!(reaching_definitions(&after), reaching_definitions(&before));
}

#[test]
fn the_move_says_why_it_is_refused() {
    let refusal = |arm: &str, rest: &str| {
        let text = format!("mov.f32f32 r1.x, c0.x\nbr p0.x, #done\n{arm}\ndone:\n{rest}");
        hoisted(&rewritten(&open(&text, "a660"), Mode::Fix)).err().unwrap()
    };
    let fetch = "bary.f r1.x, 0, r2.x";
    assert!(refusal(fetch, "mov.f32f32 r3.x, r1.x\nend").ends_with("would read another value of r1.x"));
    assert!(refusal(fetch, "end\n; FRAG: outputs: r1.x (FRAG_RESULT_DATA0)").ends_with("another value of an output"));
    assert!(refusal(&format!("ldg.u32 r2.x, g[r4.x], 2\n{fetch}"), "end").ends_with("accesses memory or other fibers"));
    assert!(refusal("mov.f32f32 r2.x, c0.y", &format!("{fetch}\nend")).ends_with("depends on the path taken"));
    assert!(refusal(&format!("raw 0x0\n{fetch}"), "end").contains("does not show which registers line 3"));
    assert_eq!(refusal("nop", "end"), "not offered");
}

#[test]
fn random_moves_keep_every_reaching_definition() {
    let (mut moved, mut refused) = (0, 0);
    for seed in seeds(300) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut lines = Vec::new();
        for line in 0..12 {
            let mut register = || format!("r{}.{}", rng.u8(..4), rng.choice(['x', 'y', 'z']).unwrap());
            let (to, from) = (register(), register());
            lines.push(match rng.u8(..8) {
                0 | 1 => format!("bary.f {to}, {line}, {from}"),
                2 => format!("ldlv.u32 {to}, l[{line}], 1"),
                3 => format!("br p0.x, #l{}", rng.usize(1..=12)),
                4 => format!("ldl.u32 {to}, l[{from}+{line}], 1"),
                _ => format!("add.u {to}, {from}, {line}"),
            });
            lines.push(format!("l{}:", line + 1));
        }
        let before = rewritten(&open(&(lines.join("\n") + "\nend\n"), "a660"), Mode::Fix);
        let Ok(after) = hoisted(&before).map_err(|why| refused += usize::from(why != "not offered")) else { continue };
        moved += 1;
        assert_eq!(reaching_definitions(&after), reaching_definitions(&before), "{}\n{}", text(&before), text(&after));
        let left: Vec<_> =
            findings(&after).into_iter().filter(|it| it.severity.is_alarm() || it.rule.code == "missing-ei").collect();
        assert!(left.is_empty(), "{left:?}\n{}", text(&after));
        assert_eq!(hoisted(&after).err().as_deref(), Some("not offered"), "{}", text(&after));
    }
    assert!(moved >= 10 && refused >= 10, "{moved} moved, {refused} refused");
}

#[test]
fn resync_follows_mesa_where_fix_has_doubts() {
    let bare = "\
rsq r1.x, r0.x
rcp r1.y, r1.x
mul.f r2.x, r1.x, r0.x
stl.u32 l[r0.y], r2.x, 1
bar.g
predt
mov.f32f32 r3.x, r1.y
prede
end
";
    let synchronised = "\
rsq r1.x, r0.x
(ss)rcp r1.y, r1.x
(nop3) mul.f r2.x, r1.x, r0.x
(rpt2)nop
stl.u32 l[r0.y], r2.x, 1
bar.g
(sy)(ss)predt
mov.f32f32 r3.x, r1.y
prede
(rpt6)nop
end
";
    assert_eq!(text(&rewritten(&open(bare, "a660"), Mode::Resync)), synchronised);
}

#[test]
fn no_rewrite_removes_what_the_text_cannot_explain() {
    let arrays = "rcp r1.y, r0.x\n(ss)mov.f32f32 r1.z, c0.x\n(rpt2)nop\n(ul)mov.f32f32 r4.x, r<a0.x + 4>\nend\n";
    let hidden_prefetch = "bary.f (ei)r63.x, 0, r0.x\n(sy)add.f r2.x, r1.x, r1.x\nend\nnop\nnop\n";
    let hidden_output = "sam (f32)(x)r1.x, r0.x, s#0, t#0\n(sy)end\n";
    let barriers = "fence.r.w\n(ss)nop\n(sy)bar.g\n(sy)(ss)end\n";
    for code in [arrays, hidden_prefetch, hidden_output, barriers] {
        for mode in [Mode::Tighten, Mode::Resync] {
            assert_eq!(text(&rewritten(&open(code, "a660"), mode)), code);
        }
    }
}

#[test]
fn a_moved_instruction_leaves_jp_and_last_behind() {
    let mut document = open("getone #2\nnop\n(jp)add.f r1.x, r0.x, c0.x\nadd.f r2.x, (last)r0.x, c0.y\nend\n", "a750");
    move_instruction(&mut document, 3, Direction::Up).unwrap();
    assert_eq!(text(&document), "getone #2\nnop\n(jp)add.f r2.x, r0.x, c0.y\nadd.f r1.x, r0.x, c0.x\nend\n");
}

#[test]
fn stalls_are_counted_as_mesa_counts_them() {
    let stalls = |stage: &str| {
        let code = "\
shps #l
rcp r48.x, c0.x
(sy)(ss)shpe
l:
sam (f32)(xy)r1.x, r0.x, s#0, t#0
rcp r2.x, r0.x
(rpt2)nop
(sy)(ss)end
";
        let document = open(&format!("Native code for unnamed {stage} shader (null) with blake3 00:\n{code}"), "a660");
        let check = document.analysis().unwrap().check();
        let stalls = check.machine.own_stalls(&check.cfg.kernels[0]).unwrap();
        stalls.iter().map(|stall| (stall.cause, stall.cycles)).collect::<Vec<_>>()
    };
    assert_eq!(stalls("FRAG"), [("ss", 7), ("sy", 26)]);
    assert_eq!(stalls("VERT"), [("ss", 7), ("sy", 49)]);
}

#[test]
fn repeats_and_rejoins_are_explained() {
    let document = open(
        "(rpt1)bary.f (ei)r1.w, (r)0, r0.x\n(rpt5)nop\ncmps.f.lt p0.x, r1.w, (0.5)\n(rpt5)nop\nbr p0.x, #2\nnop\n(jp)end\n",
        "a660",
    );
    let (check, mut hints) = (document.analysis().unwrap().check(), Vec::new());
    check.machine.hints(&check, 0..check.program.len(), &mut hints);
    let labels: Vec<_> = hints.iter().map(|hint| (hint.line, hint.label.as_str())).collect();
    assert_eq!(labels, [(0, "..r2.x"), (4, "divergent"), (6, "rejoins line 5")]);
    let hover = check.machine.hover(&check, 0, 2).unwrap();
    assert!(
        hover.starts_with("`(rpt1)` runs")
            && hover.ends_with("| 0 | r1.w | r0.x, r0.y | 2 | 5 |\n| 1 | r2.x | r0.x, r0.y | 3 | 6 |"),
        "{hover}"
    );
}

#[test]
fn occupancy_follows_the_drivers_wave_size() {
    let waves = |doubled: u8| {
        let heading = "Native code for unnamed CL shader (null) with blake3 00:";
        let document =
            open(&format!("{heading}\nend\n; CL prog 1/1: 0 max_waves, {doubled} double_threadsize\n"), "a630");
        let check = document.analysis().unwrap().check();
        check.machine.occupancy(&check.cfg.kernels[0], &[12]).unwrap().waves
    };
    assert_eq!((waves(0), waves(1)), (16, 8));
}
