//! Quick-fixes, and the actions that rewrite more than one place.

use std::ops::Range;

use gpuasm_analysis::{Flags, Instr, Wait};
use gpuasm_isa::{Change, Check, Finding};
use gpuasm_syntax::{Edit, Source, Span};

use super::{Cursor, cursor, flight};
use crate::rewrite::{Direction, Mode, apply_and_repair, check_move, move_instruction, rewrite};
use crate::rules::{UNCERTAIN_TARGET, UNUSED_ALLOW};
use crate::{Analysis, Document, allow_edit};

pub struct QuickFix {
    pub title: String,
    pub edits: Vec<Edit>,
    /// It repairs the code, and does not just silence the finding.
    pub is_preferred: bool,
}

/// The ways to be rid of a finding, best first.
pub fn quick_fixes(analysis: Analysis, check: &Check, finding: &Finding) -> Vec<QuickFix> {
    let (isa, source, line) = (analysis.target().isa, check.source, finding.span.line);
    if *finding.rule == UNCERTAIN_TARGET {
        let name = |chip| QuickFix {
            title: format!("Name the chip: {chip}"),
            edits: vec![source.insert_line(line, &format!("{} gpuasm: target={chip}", isa.comment_leader(source)))],
            is_preferred: false,
        };
        return analysis.possible_chips().iter().map(name).collect();
    }
    let mut fixes = Vec::new();
    let edits = if finding.changes.is_empty() { Vec::new() } else { check.spell(finding.changes.clone()) };
    if !edits.is_empty() {
        fixes.push(QuickFix { title: title(check, &finding.changes), edits, is_preferred: true });
    }
    if *finding.rule == UNUSED_ALLOW {
        let title = "Remove this comment".to_owned();
        fixes.extend(comment_removal(source, finding.span).map(|it| QuickFix {
            title,
            edits: vec![it],
            is_preferred: true,
        }));
    } else {
        let title = format!("Allow {} on this line", finding.rule.code);
        fixes.push(QuickFix { title, edits: vec![allow_edit(isa, source, finding)], is_preferred: false });
    }
    fixes
}

/// Deletes a line comment that holds one `allow(rule)` and nothing else.
fn comment_removal(source: &Source, annotation: Span) -> Option<Edit> {
    let text = source.slice(annotation);
    let before = source.slice(Span { start: 0, end: annotation.start, ..annotation }).trim_end();
    let leader = [";", "//", "#"].into_iter().find(|leader| before.ends_with(leader))?;
    let code = before.trim_end_matches(leader).trim_end();
    (text.contains("allow(") && text.ends_with(')') && !text.contains(',')).then(|| match code {
        "" => source.delete_line(annotation.line),
        _ => source.replace(Span { start: code.len() as u32, ..annotation }, ""),
    })
}

/// The strongest of the added waits on each counter.
pub(super) fn waits_of(changes: &[Change]) -> Vec<Wait> {
    let wait = |change: &Change| if let Change::Wait { wait, .. } = *change { Some(wait) } else { None };
    Wait::strongest(changes.iter().filter_map(wait))
}

/// Names the changes at the first instruction. There is at least one.
pub(super) fn title(check: &Check, changes: &[Change]) -> String {
    let here = &changes[..changes.iter().take_while(|it| it.at() == changes[0].at()).count()];
    let title = match here[0] {
        Change::Wait { at, .. } => format!("Wait for {}", flight::wait_names(check, at, waits_of(here))),
        Change::Relax { at, counter, count: Some(count) } => {
            format!("Weaken the wait to {}", check.machine.wait_name(at, Wait { counter, count }))
        }
        Change::Relax { at, counter, count: None } => {
            let removed = check.program.waits(&check.program[at]).find(|wait| wait.counter == counter);
            format!("Remove the wait for {}", flight::wait_names(check, at, removed))
        }
        Change::Trim { .. } => "Remove the spare padding".to_owned(),
        _ => check.machine.title(check, &here[0]),
    };
    if here.len() < changes.len() && matches!(here[0], Change::Wait { .. }) {
        return format!("{title}, and add the waits that follow from it");
    }
    title
}

/// An action that has to try its edits on a copy of the document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    Rewrite(Mode),
    Move(Direction),
    /// The vendor's own action with this title.
    Own(String),
}

/// What a task applies to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    File,
    /// The instruction at the cursor; for a rewrite, its kernel.
    Cursor(Cursor),
    Lines(Range<u32>),
}

impl Scope {
    fn lines(&self, analysis: Analysis) -> Range<u32> {
        let check = analysis.check();
        match *self {
            Self::Lines(ref lines) => lines.clone(),
            Self::Cursor(Cursor { line, .. }) if !check.program.is_empty() => {
                let at = check.program.on_lines(line..line.saturating_add(1)).start.min(check.program.len() - 1);
                let lines = check.cfg.kernel_of(at).instrs.clone().map(|at| check.program[at].origin.line);
                lines.clone().min().unwrap_or(line)..lines.max().unwrap_or(line) + 1
            }
            _ => 0..u32::MAX,
        }
    }

    pub fn cursor(&self) -> Option<Cursor> {
        match self {
            Self::File => None,
            Self::Cursor(cursor) => Some(*cursor),
            Self::Lines(lines) => Some(Cursor { line: lines.start, column: 0 }),
        }
    }
}

pub struct Offer {
    pub title: String,
    pub task: Task,
    /// Why it cannot be done, as far as a quick look shows.
    pub refusal: Option<String>,
}

/// The tasks that make sense here.
pub fn offers(analysis: Analysis, scope: &Scope) -> Vec<Offer> {
    let check = analysis.check();
    let mut offers = Vec::new();
    let mut offer = |title, task, refusal| offers.push(Offer { title, task, refusal });
    if let Some(cursor) = scope.cursor().filter(|_| !matches!(scope, Scope::Lines(lines) if lines.len() > 1)) {
        for action in own_actions(&check, cursor) {
            offer(action.title.clone(), Task::Own(action.title), action.edits.err());
        }
        if cursor::instruction(&check, cursor).is_some_and(|at| !check.program[at].flags.contains(Flags::SYNC_ONLY)) {
            for (direction, name) in [(Direction::Up, "up"), (Direction::Down, "down")] {
                let refusal = check_move(analysis, cursor.line, direction).err();
                offer(format!("Move instruction {name}"), Task::Move(direction), refusal);
            }
        }
    }
    let place = if matches!(scope, Scope::Lines(_)) { "the selection" } else { "this kernel" };
    let rewrites = [
        (Mode::Tighten, "Tighten the synchronisation of"),
        (Mode::Resync, "Recompute the synchronisation of"),
        (Mode::Serial, "Wait after every instruction of"),
    ];
    for (mode, title) in rewrites.into_iter().filter(|_| !check.program.is_empty()) {
        offer(format!("{title} {place}"), Task::Rewrite(mode), None);
    }
    if analysis.findings().iter().any(|finding| finding.severity.is_alarm() && !finding.changes.is_empty()) {
        offer("Fix all in this file".to_owned(), Task::Rewrite(Mode::Fix), None);
    }
    offers
}

/// The vendor's own actions on the instruction at the cursor.
fn own_actions(check: &Check, cursor: Cursor) -> Vec<gpuasm_isa::Action> {
    cursor::instruction(check, cursor).map_or_else(Vec::new, |at| check.machine.actions(check, at))
}

pub struct Performed {
    /// Against the text as it was.
    pub edits: Vec<Edit>,
    /// Where a moved instruction is now.
    pub cursor: Option<Cursor>,
}

/// Carries a task out, or says why it is refused.
pub fn perform(document: &mut Document, task: &Task, scope: &Scope) -> Result<Performed, String> {
    let rank = scope.cursor().map(|cursor| rank_at(document, cursor.line));
    let edits = edits(document, task, scope)?;
    let rank = match task {
        Task::Move(Direction::Up) => rank.and_then(|rank| rank.checked_sub(1)),
        Task::Move(Direction::Down) => rank.map(|rank| rank + 1),
        Task::Rewrite(_) | Task::Own(_) => None,
    };
    Ok(Performed { edits, cursor: rank.and_then(|rank| start_of_rank(document, rank)) })
}

fn edits(document: &mut Document, task: &Task, scope: &Scope) -> Result<Vec<Edit>, String> {
    let analysis = document.analysis().map_err(ToString::to_string)?;
    match task {
        Task::Rewrite(mode) => {
            let lines = scope.lines(analysis);
            rewrite(document, *mode, lines)
        }
        Task::Move(direction) => {
            move_instruction(document, scope.cursor().ok_or("no instruction is selected")?.line, *direction)
        }
        Task::Own(title) => {
            let offered = scope.cursor().map_or_else(Vec::new, |cursor| own_actions(&analysis.check(), cursor));
            let action = offered.into_iter().find(|it| it.title == *title).ok_or("this action no longer applies")?;
            apply_and_repair(document, action.edits?)
        }
    }
}

/// How many instructions that are not just waits or nops come before this line. A move changes only their order.
fn rank_at(document: &Document, line: u32) -> usize {
    work(document).take_while(|instr| instr.origin.line < line).count()
}

/// Where the instruction of that rank starts.
fn start_of_rank(document: &Document, rank: usize) -> Option<Cursor> {
    work(document).nth(rank).map(|instr| Cursor { line: instr.origin.line, column: instr.origin.start.into() })
}

fn work(document: &Document) -> impl Iterator<Item = &Instr> {
    let instrs = document.analysis().into_iter().flat_map(|analysis| &analysis.session().program().instrs);
    instrs.filter(|instr| !instr.flags.contains(Flags::SYNC_ONLY))
}
