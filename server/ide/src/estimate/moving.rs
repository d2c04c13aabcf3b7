//! What moving an instruction would gain.

use gpuasm_analysis::InstrId;
use gpuasm_syntax::Edit;

use super::Estimator;
use super::wording::about;
use crate::Document;
use crate::rewrite::{Direction, check_move, move_instruction};

/// `Move instruction up (~4 cycles faster a trip)`, or why it is refused. The move is tried on the document and
/// undone, which costs a few keystrokes' worth of analysis.
pub fn move_title(document: &mut Document, line: u32, direction: Direction) -> Result<String, String> {
    let analysis = document.analysis().map_err(ToString::to_string)?;
    let first = *check_move(analysis, line, direction)?.start();
    let (text, length) = (document.source().text().to_owned(), analysis.session().program().len());

    let before = cycles_around(document, first, length);
    let after = move_instruction(document, line, direction).map(|_| cycles_around(document, first, length));
    let moved = document.source().text();
    let undo = Edit { range: 0..moved.len(), text }.narrowed(moved);
    document.apply(&[undo]);

    let ((before, is_in_loop), (after, _)) = (before, after?);
    let per = if is_in_loop { " a trip" } else { "" };
    let change = match before.abs_diff(after) {
        0 => "no change in estimated cycles".to_owned(),
        cycles => format!("{} {}{per}", about(cycles), if after < before { "faster" } else { "slower" }),
    };
    Ok(format!("Move instruction {} ({change})", if direction == Direction::Up { "up" } else { "down" }))
}

/// The cycles of the innermost loop around `at`, or else of the code around it, and whether there is such a loop.
/// The program had `length` instructions before the move, which may have added or removed waits and nops.
fn cycles_around(document: &Document, at: InstrId, length: InstrId) -> (u64, bool) {
    let Ok(analysis) = document.analysis() else { return (0, false) };
    let check = analysis.check();
    let at = at.min(check.program.len() - 1);
    let wanted = at..(at + check.program.len()).saturating_sub(length);
    let estimate = Estimator::new(analysis, &check).around(check.cfg.kernel_of(at), &wanted);
    match estimate.loop_around(at) {
        Some(id) => (estimate.timing.loops[id].cycles, true),
        None => (estimate.timing.whole.cycles, false),
    }
}
