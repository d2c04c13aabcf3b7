//! A statement means the same whichever statements were read before it.

use fastrand::Rng;

use crate::common::{files_in, open, seeds};

/// They lie at the ends of register files, and at the edges of what has a shorter encoding.
const NUMBERS: &str = "0 1 2 3 4 6 7 8 16 47 48 60 61 63 64 65 105 106 127 128 252 254 255 256 010 15360 1065353216";
const HEXADECIMAL: &str = "0 f 40 41 3c00 3118 3c003c00 3f800000 fff0 fffffff0 80000000 1234 123456789";

fn varied(rng: &mut Rng, line: &str) -> String {
    let (mut varied, mut rest) = (String::new(), line);
    while let Some(start) = rest.find(|it: char| it.is_ascii_digit()) {
        let is_hex = rest[start..].starts_with("0x");
        let (before, digits) = rest.split_at(start + if is_hex { 2 } else { 0 });
        let after = digits.trim_start_matches(|it: char| it.is_digit(if is_hex { 16 } else { 10 }));
        let others: Vec<&str> = if is_hex { HEXADECIMAL } else { NUMBERS }.split(' ').collect();
        varied += before;
        varied += if rng.u8(..4) == 0 { rng.choice(others).unwrap() } else { &digits[..digits.len() - after.len()] };
        rest = after;
    }
    (varied + rest).replacen(".x", rng.choice([".x", ".y", ".w"]).unwrap(), 1)
}

/// Each line's effects, sorted. A new thread has no stencils.
fn effects(lines: &[String], target: &str) -> Vec<String> {
    let read = || {
        // The first statement of a shader is never stamped.
        let first = if target.starts_with('a') { "nop\n" } else { "" };
        let document = open(&(first.to_owned() + &lines.join("\n")), target);
        let check = document.analysis().unwrap().check();
        let effect = |at| {
            let it = &check.program[at];
            let fields = (it.flow, it.flags, it.opcode, it.class, it.detail);
            let marks = check.program.marks_at(at).iter().filter(|mark| mark.origin.line == it.origin.line);
            let marks: Vec<_> = marks.map(|mark| (mark.kind, &mark.name)).collect();
            let (accesses, syncs) = (check.program.accesses(it), check.program.syncs(it));
            format!("{} {fields:?} {accesses:?} {syncs:?} {marks:?}", check.text(at))
        };
        let mut effects: Vec<String> = (0..check.program.len()).map(effect).collect();
        effects.sort();
        effects
    };
    std::thread::scope(|scope| scope.spawn(read).join().unwrap())
}

/// These change how later statements are read.
fn is_stateful(line: &str) -> bool {
    ["msb", "alias", "a1.", "mova1", "shp", "end", "/*", "x]", "MESA"].iter().any(|word| line.contains(word))
}

#[test]
fn a_branch_to_an_impossible_address_leaves_later_branches_alone() {
    for impossible in [1, 2] {
        let mut lines = vec!["--:-:-:-:5 @P0 BRA -0x123456789;".to_owned(); impossible];
        lines.extend(["--:-:-:-:5 @P0 BRA -0x10;", "--:-:-:-:5 @P0 BRA -0x20;"].map(String::from));
        assert_eq!(effects(&lines, "sm_80").iter().filter(|it| it.contains("TargetOffset")).count(), 2);
    }
}

#[test]
fn the_order_of_statements_changes_none_of_them() {
    let vendors = [
        ("amd", &["\t", " "][..], &["gfx942", "gfx1100:wave64", "gfx1250:wave64"][..]),
        ("nvidia", &["[B"], &["sm_61", "sm_75", "sm_90"]),
        ("adreno", &["\t", " ", "(", "m", "l", "s"], &["a530", "a750"]),
    ];
    for (folder, starts, targets) in vendors {
        let files = files_in(&format!("tests/cases/{folder}"));
        let text: String = files.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
        let code = text.lines().filter(|line| starts.iter().any(|it| line.starts_with(it)) && !is_stateful(line));
        let code = code.map(|line| line.split(" expect:").next().unwrap());
        let mut code: Vec<&str> = code.filter(|line| line.contains(',') && !line.trim().starts_with('.')).collect();
        code.sort_unstable();
        code.dedup();
        assert!(code.len() > 100, "{folder}");
        for (seed, target) in seeds(1).flat_map(|seed| targets.iter().map(move |target| (seed, target))) {
            let mut rng = Rng::with_seed(seed);
            let mut lines: Vec<String> = code.repeat(10).iter().map(|line| varied(&mut rng, line)).collect();
            let in_order = effects(&lines, target);
            rng.shuffle(&mut lines);
            let difference = in_order.into_iter().zip(effects(&lines, target)).find(|(one, other)| one != other);
            assert_eq!(difference, None, "{target}");
        }
    }
}
