//! A unified diff of edits. Comparing the whole texts would take time that grows with the square of the edits.

use std::io::{self, Write};
use std::ops::Range;

use gpuasm_syntax::Edit;
use similar::algorithms::{Capture, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use similar::{DiffOp, group_diff_ops};

const CONTEXT_LINES: usize = 3;

/// `edits` make `new` of `old`.
pub fn print(out: &mut impl Write, name: &str, [old, new]: [&str; 2], edits: &[Edit]) -> io::Result<()> {
    let [old_lines, new_lines] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let (mut ops, mut compared) = (Capture::new(), [0, 0]);
    for ends in ends_of_changes(old, new, edits).into_iter().chain([[old_lines.len(), new_lines.len()]]) {
        let [old_part, new_part]: [Range<usize>; 2] = [0, 1].map(|side| compared[side]..ends[side]);
        let Ok(()) = myers::diff(&mut ops, &old_lines, old_part, &new_lines, new_part);
        compared = ends;
    }
    let mut joined = Replace::new(Capture::new());
    let Ok(()) = ops.ops().iter().try_for_each(|op: &DiffOp| op.apply_to_hook(&mut joined));
    let Ok(()) = similar::algorithms::DiffHook::finish(&mut joined);
    for (index, hunk) in group_diff_ops(joined.into_inner().into_ops(), CONTEXT_LINES).iter().enumerate() {
        if index == 0 {
            writeln!(out, "--- {name}\n+++ {name}")?;
        }
        writeln!(out, "{}", UnifiedHunkHeader::new(hunk))?;
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old_lines, &new_lines)) {
            let ending = if change.value().ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            write!(out, "{}{}{ending}", change.tag(), change.value())?;
        }
    }
    Ok(())
}

/// For each edit that has a line ending after it and before the next, how many lines each text has up to there.
fn ends_of_changes(old: &str, new: &str, edits: &[Edit]) -> Vec<[usize; 2]> {
    let (mut ends, mut offsets, mut lines) = (Vec::new(), [0, 0], [0, 0]);
    let mut growth = 0usize;
    for (index, edit) in edits.iter().enumerate() {
        growth = growth.wrapping_add(edit.text.len()).wrapping_sub(edit.range.len());
        let after = [edit.range.end, edit.range.end.wrapping_add(growth)];
        let gap = &old[after[0]..edits.get(index + 1).map_or(old.len(), |next| next.range.start)];
        let ends_lines = old[..after[0]].ends_with('\n') && new[..after[1]].ends_with('\n');
        if let Some(rest) = if ends_lines { Some(0) } else { gap.find('\n').map(|at| at + 1) } {
            for (side, text) in [old, new].into_iter().enumerate() {
                lines[side] += text[offsets[side]..after[side] + rest].bytes().filter(|&byte| byte == b'\n').count();
                offsets[side] = after[side] + rest;
            }
            ends.push(lines);
        }
    }
    ends
}
