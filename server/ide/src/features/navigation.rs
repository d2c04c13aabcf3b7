//! Definitions and references of what has no name: a register's value, a wait, a branch, an include.

use gpuasm_analysis::{InstrId, MarkKind};
use gpuasm_isa::{Check, Related};
use gpuasm_syntax::Span;

use super::names::{NameKind, Names};
use super::reach::{Use, reaching_writes, readers};
use super::{Cursor, Place, cursor, flight};
use crate::Analysis;

/// The readers of this many of a register's writes are looked for.
const MAX_FOLLOWED_WRITES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Write,
    Read,
    /// A wait, or an operation that it retires.
    Synchronisation,
}

/// From a register to the writes that reach it, from a wait to what it retires and back, from a branch to its
/// target, and from an include to its file.
pub fn definitions(analysis: Analysis, cursor: Cursor) -> Vec<Place> {
    let check = analysis.check();
    let mut includes = check.program.marks.iter().filter(|it| it.kind == MarkKind::Include);
    if let Some(include) = includes.find(|it| it.origin.line == cursor.line) {
        return vec![Place { file: Some(std::path::Path::new(&include.name).into()), span: Span::default() }];
    }
    let Some(at) = cursor::instruction(&check, cursor) else { return Vec::new() };
    let mut places: Vec<Place> = match cursor::operand(&check, at, cursor) {
        Some(access) if access.write => vec![check.access_span(at, &access).into()],
        Some(access) => reaching_writes(&check, at, access.regs)
            .iter()
            .map(|(at, it)| place(&check, *at, check.access_span(*at, it)))
            .collect(),
        None => match branch_targets(Names::new(analysis), &check, at) {
            targets if targets.is_empty() => {
                partners(&check, at).into_iter().map(|at| place(&check, at, check.span(at))).collect()
            }
            targets => targets,
        },
    };
    places.dedup();
    places
}

/// For a register, the writes that reach it and their readers; for a wait or an operation, its partners.
pub fn references(analysis: Analysis, cursor: Cursor) -> Vec<(Span, Role)> {
    let check = analysis.check();
    let Some(at) = cursor::instruction(&check, cursor) else { return Vec::new() };
    let mut found: Vec<(Span, Role)> = match cursor::operand(&check, at, cursor) {
        Some(access) => {
            let mut uses = if access.write { vec![(at, access)] } else { reaching_writes(&check, at, access.regs) };
            let read = |(write, it): &Use| readers(&check, *write, it.regs.intersection(access.regs));
            let reads: Vec<Use> = uses.iter().take(MAX_FOLLOWED_WRITES).flat_map(read).collect();
            uses.extend(reads.into_iter().chain([(at, access)]));
            let role = |write| if write { Role::Write } else { Role::Read };
            uses.iter().map(|(at, it)| (check.access_span(*at, it), role(it.write))).collect()
        }
        None => {
            let partners = partners(&check, at);
            let itself = (!partners.is_empty()).then_some(at);
            partners.into_iter().chain(itself).map(|at| (check.span(at), Role::Synchronisation)).collect()
        }
    };
    found.sort();
    found.dedup_by_key(|(span, _)| *span);
    found
}

/// The instruction's line in an include, if it comes from one, and else `span`.
fn place(check: &Check, at: InstrId, span: Span) -> Place {
    match check.related(at, "") {
        Related { file: None, .. } => span.into(),
        Related { file, span, .. } => Place { file, span },
    }
}

/// The operations that an instruction's waits retire, and the waits that retire its own.
fn partners(check: &Check, at: InstrId) -> Vec<InstrId> {
    let retired = flight::retired(check, at, check.in_flight_before(at).iter());
    retired.iter().map(|it| it.producer).chain(flight::retiring_waits(check, at, |_| true)).collect()
}

fn branch_targets(names: Names, check: &Check, at: InstrId) -> Vec<Place> {
    let place = |target| {
        let labels = check.program.marks_at(target).iter();
        let label = labels.rev().find(|it| matches!(NameKind::of(it), Some(NameKind::Label | NameKind::Kernel)));
        label.map_or_else(|| check.span(target).into(), |label| names.place(label))
    };
    check.cfg.after(at).into_iter().filter(|&start| start != at + 1).map(place).collect()
}
