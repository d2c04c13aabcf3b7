//! The path simulator judges findings, fixes, rewrites and moves on random programs.
//! `SEEDS=5000` runs many more than usual.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use gpuasm_analysis::Flags;
use gpuasm_ide::Document;
use gpuasm_ide::rewrite::{Direction, Mode, move_instruction};
use gpuasm_isa::Change;

use crate::common::{alarms, open, rewritten, seeds};
use crate::generator::{TARGETS, program};
use crate::simulator::simulate;

/// Shows the first failure on each target.
fn each_program(mut test: impl FnMut(&mut Rng, &Document)) {
    let mut on_target = |target| {
        for seed in seeds(40) {
            let mut rng = Rng::with_seed(seed);
            let document = open(&program(&mut rng, target, 14), target);
            assert_eq!(document.analysis().unwrap().session().unanalysed(), 0, "{}", text(&document));
            test(&mut rng, &document);
        }
    };
    let failed = TARGETS.into_iter().filter(|&target| catch_unwind(AssertUnwindSafe(|| on_target(target))).is_err());
    assert_eq!(failed.collect::<Vec<_>>(), [""; 0]);
}

fn text(document: &Document) -> String {
    format!("\n{:?}\n{}", document.options().target, document.source().text())
}

/// The instructions that do more than wait or pad.
fn work(document: &Document) -> Vec<(u16, Vec<gpuasm_analysis::Regs>)> {
    let program = document.analysis().unwrap().session().program();
    let working = program.instrs.iter().filter(|instr| !instr.flags.contains(Flags::SYNC_ONLY));
    working.map(|instr| (instr.opcode, program.accesses(instr).iter().map(|it| it.regs).collect())).collect()
}

/// The lines that the two engines find unsafe, at any severity. One finding may stand for several.
fn hazard_lines(document: &Document) -> BTreeSet<u32> {
    let is_hazard = |change: &Change| matches!(change, Change::Wait { .. } | Change::Signal(_) | Change::Pad(_));
    let analysis = document.analysis().unwrap();
    let changes = analysis.findings().iter().flat_map(|it| &it.changes).filter(|it| is_hazard(it));
    changes.map(|it| analysis.session().program()[it.at()].origin.line).collect()
}

fn assert_safe(result: &Document, original: &Document) {
    assert_eq!(alarms(result), [], "{}{}", text(original), text(result));
    // What is left is doubtful, and said to be so.
    let missed = &simulate(result).first_unsafe_lines - &hazard_lines(result);
    assert!(missed.is_empty(), "{missed:?}{}{}", text(original), text(result));
}

#[test]
fn findings_are_real_and_no_faulty_program_passes() {
    let mut faulty = 0;
    each_program(|_, document| {
        let (found, verdict) = (hazard_lines(document), simulate(document));
        assert!(found.is_subset(&verdict.unsafe_lines), "{found:?} {verdict:?}{}", text(document));
        assert_eq!(found.is_empty(), verdict.unsafe_lines.is_empty(), "{verdict:?}{}", text(document));
        faulty += usize::from(!found.is_empty());
    });
    assert!(faulty > 100);
}

#[test]
fn fixes_and_rewrites_are_safe_and_settle() {
    each_program(|_, document| {
        for mode in [Mode::Fix, Mode::Tighten, Mode::Resync, Mode::Serial] {
            let result = rewritten(document, mode);
            assert_safe(&result, document);
            assert_eq!(work(&result), work(document), "{mode:?}{}", text(document));
            let again = rewritten(&result, mode);
            assert!(text(&again) == text(&result), "{mode:?}{}{}{}", text(document), text(&result), text(&again));
        }
    });
}

/// Takes one wait out of correct code, and checks that nothing weaker than the fix would do.
#[test]
fn a_fix_is_the_weakest_that_is_safe() {
    let mut judged = 0;
    each_program(|rng, document| {
        let changed = |document: &Document, change| {
            let mut copy = document.fork();
            copy.apply(&document.analysis().unwrap().check().spell(vec![change]));
            copy
        };
        let waits = |document: &Document| {
            let program = document.analysis().unwrap().session().program();
            (0..program.len()).flat_map(|at| program.waits(&program[at]).map(move |it| (at, it))).collect::<Vec<_>>()
        };
        let correct = rewritten(document, Mode::Resync);
        let Some((at, wait)) = rng.choice(waits(&correct)) else { return };
        let broken = changed(&correct, Change::Relax { at, counter: wait.counter, count: None });
        let [finding] = &alarms(&broken)[..] else { return };
        let [change @ Change::Wait { wait, .. }] = finding.changes[..] else { return };
        if !broken.analysis().unwrap().check().machine.counters(broken.analysis().unwrap().session().chip()).counters
            [usize::from(wait.counter)]
        .counted
        {
            return;
        }
        let faults = |document: &Document| simulate(document).unsafe_lines.len();
        let weaker = Change::Wait { at: change.at(), wait: gpuasm_analysis::Wait { count: wait.count + 1, ..wait } };
        assert_eq!(faults(&changed(&broken, change)), 0, "{}", text(&broken));
        assert_ne!(faults(&changed(&broken, weaker)), 0, "{}", text(&broken));
        judged += 1;
    });
    assert!(judged > 50, "{judged}");
}

#[test]
fn moves_are_safe_and_exchange_only_independent_neighbours() {
    let (mut moved, mut refused) = (0, 0);
    each_program(|rng, document| {
        let correct = rewritten(document, Mode::Fix);
        for _ in 0..4 {
            let mut result = correct.fork();
            let (line, direction) =
                (rng.u32(..correct.source().line_count()), rng.choice([Direction::Up, Direction::Down]));
            if move_instruction(&mut result, line, direction.unwrap()).is_err() {
                refused += 1;
                continue;
            }
            moved += 1;
            assert_safe(&result, &correct);
            assert_eq!(reaching_writes(&result), reaching_writes(&correct), "{}{}", text(&correct), text(&result));
        }
    });
    assert!(moved > 100 && refused > 100, "{moved} {refused}");
}

/// For each register that an instruction touches, the last instruction above it that writes it, by their operands.
fn reaching_writes(document: &Document) -> Vec<String> {
    let program = document.analysis().unwrap().session().program();
    let name = |instr: &gpuasm_analysis::Instr| {
        format!("{} {:?}", instr.opcode, program.accesses(instr).iter().map(|it| it.regs).collect::<Vec<_>>())
    };
    let mut found = Vec::new();
    for (index, instr) in program.instrs.iter().enumerate() {
        for unit in program.accesses(instr).iter().flat_map(|access| access.regs.start..access.regs.end) {
            let unit = gpuasm_analysis::Regs::new(unit, 1);
            let writes = |other: &&_| program.accesses(other).iter().any(|it| it.write && it.regs.overlaps(unit));
            let writer = program.instrs[..index].iter().rfind(writes);
            found.extend(writer.map(|writer| format!("{} {unit:?} <- {}", name(instr), name(writer))));
        }
    }
    found.sort();
    found
}
