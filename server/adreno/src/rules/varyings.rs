//! `(ei)` belongs on the last varying fetch, where every fiber runs it.

use std::ops::Range;

use gpuasm_analysis::{InstrId, Severity};
use gpuasm_isa::{Change, Finding};

use super::releases::{LateUse, Need};
use super::{EARLY_EI, MISSING_EI, Rejoins, Repair, SKIPPED_EI};
use crate::control::{Bits, Ir3Instr};
use crate::opcodes::Class;
use crate::view::{View, within};

pub(super) fn report(view: &View, rejoins: &Rejoins, late_uses: &[LateUse], findings: &mut Vec<Finding>) {
    let late: Vec<&LateUse> = late_uses.iter().filter(|it| it.need == Need::Varyings).collect();
    for shader in view.cfg.kernels.iter().map(|kernel| &kernel.instrs) {
        let inputs = within(&view.landmarks().inputs, shader);
        let Some(&last) = inputs.last() else { continue };
        let rest = &late[late.partition_point(|it| it.release < shader.start)..];
        let finding = match (
            rest.first().filter(|it| it.release < shader.end),
            inputs.iter().find(|&&at| view.program[at].has(Bits::EI)),
        ) {
            (Some(late), _) => Some(early(view, late)),
            (None, Some(&release)) => skipped(view, rejoins, shader, release),
            (None, None) => missing(view, shader, last),
        };
        findings.extend(finding.map(|finding| Finding { changes: repair(view, shader, last), ..finding }));
    }
}

fn repair(view: &View, shader: &Range<InstrId>, last: InstrId) -> Vec<Change> {
    let is_before_every_end = |&place: &InstrId| (shader.start..place).all(|at| view.program[at].kind() != Class::End);
    view.place_for_ei(last).filter(is_before_every_end).map_or_else(Vec::new, |_| Repair::PlaceEi.change(last, 0))
}

fn early(view: &View, &LateUse { at, release, .. }: &LateUse) -> Finding {
    let message = match at == release {
        true => "this fetch runs again after its own (ei) has freed the varying storage".into(),
        false => {
            format!("this fetch comes after the (ei) on line {} has freed the varying storage", view.line_name(release))
        }
    };
    let mut finding = view.finding(&EARLY_EI, at, message);
    finding.related.push(view.related(release, "the storage is freed here"));
    finding
}

fn skipped(view: &View, rejoins: &Rejoins, shader: &Range<InstrId>, release: InstrId) -> Option<Finding> {
    let is_waiting = |(&point, parking): (&InstrId, &super::rejoins::Parking)| {
        (parking.branch < release && release < point).then_some(parking.branch)
    };
    let predication = within(&view.landmarks().predication, &(shader.start..release)).last();
    let predication = predication.filter(|at| rejoins.divergent.binary_search(at).is_ok());
    let parted = rejoins.points.range(release..shader.end).find_map(is_waiting).or(predication.copied());
    let (branch, message, severity) = match parted {
        Some(branch) => (branch, "some fibers skip this (ei), and every fiber must run it", Severity::Error),
        None if !ends_without_ei(view, shader) => return None,
        None => (
            view.leaps(shader).find(|&(from, to)| from < release && release < to).map_or(release, |(from, _)| from),
            "a path skips this (ei), which every fiber must run",
            if view.model.end_frees_varyings() { Severity::Warning } else { Severity::Error },
        ),
    };
    let mut finding = view.finding(&SKIPPED_EI, release, message);
    finding.related.extend((branch != release).then(|| view.related(branch, "this leads past it")));
    Some(Finding { severity, ..finding })
}

fn ends_without_ei(view: &View, shader: &Range<InstrId>) -> bool {
    let blocks = view.cfg.blocks_of(shader);
    let (mut seen, mut stack) = (vec![false; blocks.len()], vec![blocks.start]);
    while let Some(block) = stack.pop() {
        let releases = within(&view.landmarks().releases, &view.cfg[block].instrs);
        if !blocks.contains(&block)
            || std::mem::replace(&mut seen[(block - blocks.start) as usize], true)
            || releases.iter().any(|&at| view.program[at].has(Bits::EI))
        {
            continue;
        }
        if view.program[view.last_of(block)].kind() == Class::End {
            return true;
        }
        stack.extend(&view.cfg[block].successors);
    }
    false
}

fn missing(view: &View, shader: &Range<InstrId>, last: InstrId) -> Option<Finding> {
    // The flag may be on a line that could not be read, or in the part of an excerpt that is left out.
    let is_unread = |at| view.program[at].kind() == Class::Opaque && view.text(at).contains("(ei)");
    if !ends_without_ei(view, shader) || shader.clone().any(is_unread) {
        return None;
    }
    let (severity, effect) = match view.model.end_frees_varyings() {
        true => (Severity::Hint, "is held until the shader ends, which delays later vertex work"),
        false => (Severity::Error, "is never freed"),
    };
    Some(Finding {
        severity,
        ..view.finding(&MISSING_EI, last, format!("no fetch has (ei), so the varying storage {effect}"))
    })
}

impl View<'_> {
    /// The last fetch if it can carry `(ei)`, or else the instruction that a dummy fetch goes in front of.
    pub fn place_for_ei(&self, last: InstrId) -> Option<InstrId> {
        let carries = self.program[last].kind() == Class::Varying && self.first_unconditional(last) == Some(last);
        // Mesa keeps varying fetches out of the preamble.
        let first = if carries { last } else { (last + 1).max(self.cfg[self.start_block(last)].instrs.start) };
        self.first_unconditional(first).filter(|place| self.shader(last).contains(place))
    }
}
