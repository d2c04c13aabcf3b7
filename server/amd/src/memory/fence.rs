//! `gpuasm: fence(release, workgroup, lds)` comments, which say what the text alone cannot: what a fence is for.

use std::cell::OnceCell;
use std::ops::Range;

use gpuasm_analysis::counters::{Hold, Pending};
use gpuasm_analysis::{Flags, InstrId, Wait};
use gpuasm_isa::rules::INVALID_SYNTAX;
use gpuasm_isa::{Change, Check, Finding, Machine};
use gpuasm_syntax::Span;
use rustc_hash::FxHashMap;

use super::classes::{self, Classes};
use super::lds;
use crate::chip::{Chip, Family, Modes};
use crate::counters::Counter;
use crate::decoded::Modifiers;
use crate::machine::Amd;
use crate::registers::PSEUDO;
use crate::rules::INCOMPLETE_FENCE;
use crate::table::Op;

const MARKER: &str = "gpuasm:";
/// A fence is made of at most this many waits and cache operations.
const MAX_RUN: usize = 16;
const INSERT_CACHE_STEP: u16 = 0;

#[derive(Default)]
pub struct Facts(OnceCell<Vec<Annotation>>);

struct Annotation {
    span: Span,
    fence: Result<Fence, String>,
    /// The waits and cache operations around it, in each expansion. The instruction after them is outside the fence.
    runs: Vec<Range<InstrId>>,
}

#[derive(Clone, Copy)]
struct Fence {
    classes: Classes,
    scope: Scope,
    acquires: bool,
    releases: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Wave,
    Workgroup,
    Agent,
    System,
}

/// A cache operation that a fence needs on some chips, from LLVM's memory model.
pub struct CacheStep {
    families: std::ops::RangeInclusive<Family>,
    scopes: std::ops::RangeInclusive<Scope>,
    pub is_write_back: bool,
    pub text: &'static str,
    /// The operations that do at least as much.
    ops: &'static [Op],
}

const CACHE_STEPS: &[CacheStep] = {
    use Family::*;
    use Scope::{Agent, System, Workgroup};
    macro_rules! steps {
        ($($families:expr, $scopes:expr, $is_write_back:literal, $text:literal, [$($op:ident),*];)*) => {
            &[$(CacheStep { families: $families, scopes: $scopes, is_write_back: $is_write_back, text: $text, ops: &[$(Op::$op),*] }),*]
        };
    }
    steps! {
        Gfx90a..=Gfx90a, System..=System, false, "buffer_invl2", [BUFFER_INVL2];
        Gfx8..=Gfx90a, Workgroup..=System, false, "buffer_wbinvl1_vol", [BUFFER_WBINVL1_VOL, BUFFER_WBINVL1];
        Gfx942..=Gfx950, Workgroup..=Workgroup, false, "buffer_inv sc0", [BUFFER_INV];
        Gfx942..=Gfx950, Agent..=Agent, false, "buffer_inv sc1", [BUFFER_INV];
        Gfx942..=Gfx950, System..=System, false, "buffer_inv sc0 sc1", [BUFFER_INV];
        Gfx1010..=Gfx1150, Agent..=System, false, "buffer_gl1_inv", [BUFFER_GL1_INV];
        Gfx1010..=Gfx1150, Workgroup..=System, false, "buffer_gl0_inv", [BUFFER_GL0_INV];
        Gfx1200..=Gfx1200, Workgroup..=Workgroup, false, "global_inv scope:SCOPE_SE", [GLOBAL_INV, GLOBAL_WBINV];
        Gfx1200..=Gfx1250, Agent..=Agent, false, "global_inv scope:SCOPE_DEV", [GLOBAL_INV, GLOBAL_WBINV];
        Gfx1200..=Gfx1250, System..=System, false, "global_inv scope:SCOPE_SYS", [GLOBAL_INV, GLOBAL_WBINV];
        Gfx90a..=Gfx90a, System..=System, true, "buffer_wbl2", [BUFFER_WBL2];
        Gfx942..=Gfx950, Agent..=Agent, true, "buffer_wbl2 sc1", [BUFFER_WBL2];
        Gfx942..=Gfx950, System..=System, true, "buffer_wbl2 sc0 sc1", [BUFFER_WBL2];
        Gfx1250..=Gfx1250, Agent..=Agent, true, "global_wb scope:SCOPE_DEV", [GLOBAL_WB, GLOBAL_WBINV];
        Gfx1200..=Gfx1250, System..=System, true, "global_wb scope:SCOPE_SYS", [GLOBAL_WB, GLOBAL_WBINV];
    }
};

impl CacheStep {
    pub fn of(change: &Change) -> Option<&'static Self> {
        let Change::Own { kind: INSERT_CACHE_STEP, value, .. } = *change else { return None };
        CACHE_STEPS.get(value as usize)
    }

    pub fn bytes(&self, chip: Chip) -> u32 {
        if chip.generation() < 12 { 8 } else { 12 }
    }

    fn is_done_by(&self, amd: &Amd, at: InstrId) -> bool {
        let Some(instr) = amd.decoded(at).filter(|it| self.ops.contains(&it.op())) else { return false };
        let names = |scope: &str| amd.text(at).contains(scope);
        let reach = match (instr.chip().family(), instr.has(Modifiers::GLC), instr.has(Modifiers::COHERENT)) {
            (Family::Gfx1200 | Family::Gfx1250, _, true) if names("SCOPE_SE") => Scope::Workgroup,
            (Family::Gfx1200 | Family::Gfx1250, _, true) if names("SCOPE_DEV") => Scope::Agent,
            (Family::Gfx942 | Family::Gfx950, true, false) => Scope::Workgroup,
            (Family::Gfx942 | Family::Gfx950, false, true) => Scope::Agent,
            (Family::Gfx942 | Family::Gfx950 | Family::Gfx1200 | Family::Gfx1250, _, false) => Scope::Wave,
            _ => Scope::System,
        };
        reach >= *self.scopes.start()
    }
}

fn parse(arguments: &str) -> Result<Fence, String> {
    let (mut classes, mut scope, mut acquires, mut releases) = (Classes::empty(), None, false, false);
    for word in arguments.split([',', ' ', '\t', '|']).filter(|word| !word.is_empty()) {
        match word.to_ascii_lowercase().as_str() {
            "acquire" => acquires = true,
            "release" => releases = true,
            "acq_rel" | "seq_cst" => (acquires, releases) = (true, true),
            "wave" | "wavefront" => scope = Some(Scope::Wave),
            "workgroup" => scope = Some(Scope::Workgroup),
            "agent" | "device" => scope = Some(Scope::Agent),
            "system" => scope = Some(Scope::System),
            "buffer" => classes |= Classes::GLOBAL,
            class => {
                let class = Classes::from_name(&class.to_ascii_uppercase());
                classes |=
                    class.ok_or_else(|| format!("`{word}` is no ordering, scope or storage class of a fence"))?;
            }
        }
    }
    let scope = scope.ok_or("a fence needs a scope: wave, workgroup, agent or system")?;
    let classes = if classes.is_empty() { Classes::all() - Classes::SCRATCH } else { classes };
    match acquires || releases {
        true => Ok(Fence { classes, scope, acquires, releases }),
        false => Err("a fence needs an ordering: acquire, release or acq_rel".into()),
    }
}

fn annotations<'a>(amd: &'a Amd) -> &'a [Annotation] {
    amd.memory.fences.0.get_or_init(|| {
        let source = amd.source;
        let read = |offset: usize| {
            let line = source.line_at(offset);
            let (before, text) = source.line(line).split_at_checked(offset - source.line_start(line))?;
            let rest = text.strip_prefix(MARKER)?.trim_start().strip_prefix("fence")?.trim_start();
            let arguments = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
            let fence =
                arguments.map_or_else(|| Err("expected `fence(ordering, scope, classes)`".into()), |(it, _)| parse(it));
            let span = Span::new(
                line,
                before.len()..before.len() + text.len() - arguments.map_or(0, |(_, after)| after.len()),
            );
            Some(Annotation { span, fence, runs: Vec::new() })
        };
        let mut found: Vec<_> = source.find_all(MARKER).filter_map(read).collect();
        if !found.is_empty() {
            place(amd, &mut found);
        }
        found
    })
}

/// An annotation belongs to the statement on its line, or else to the next, wherever that is expanded.
fn place(amd: &Amd, annotations: &mut [Annotation]) {
    let is_comment = |line| {
        let text = amd.source.line(line).trim_start();
        text.is_empty() || text.starts_with([';', '/', '#', '*']) || text.trim_end().ends_with(':')
    };
    let statement = |it: &Annotation| (it.span.line..amd.source.line_count()).take(64).find(|&line| !is_comment(line));
    let mut by_line: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
    for (index, line) in annotations.iter().enumerate().filter_map(|(index, it)| Some((index, statement(it)?))) {
        by_line.entry(line).or_default().push(index);
    }
    let mut last_line = None;
    for (at, instr) in (0..).zip(&amd.program.instrs) {
        let body =
            amd.program.expansion(instr.origin).filter(|body| body.frame.as_ref().is_some_and(|it| it.file.is_none()));
        let call = Some(instr.origin.line).filter(|&line| last_line.replace(line) != Some(line));
        for &index in call.into_iter().chain(body.map(|body| body.line)).filter_map(|line| by_line.get(&line)).flatten()
        {
            let (block, is_part) = (amd.block(at), |at: &InstrId| is_part_of_fence(amd, *at));
            let start = (block.start..at).rev().take(MAX_RUN).take_while(is_part).last().unwrap_or(at);
            let end = (at..amd.program.len() - 1).take(MAX_RUN).take_while(is_part).last().map_or(at, |last| last + 1);
            annotations[index].runs.push(start..end);
        }
    }
}

fn is_part_of_fence(amd: &Amd, at: InstrId) -> bool {
    amd.program[at].flags.contains(Flags::SYNC_ONLY)
        || amd.op(at).is_some_and(|op| CACHE_STEPS.iter().any(|step| step.ops.contains(&op)))
}

pub fn is_at_fence(amd: &Amd, at: InstrId) -> bool {
    annotations(amd).iter().flat_map(|annotation| &annotation.runs).any(|run| run.contains(&at))
}

pub fn check_fences(amd: &Amd, check: &Check, findings: &mut Vec<Finding>) {
    for Annotation { span, fence, runs } in annotations(amd) {
        match fence {
            Ok(fence) => findings.extend(runs.iter().filter_map(|run| fence.check(amd, check, run.clone()))),
            Err(message) => findings.push(Finding::new(&INVALID_SYNTAX, *span, message)),
        }
    }
}

impl Fence {
    /// The classes in which other waves of the scope can see accesses out of order.
    fn unordered(self, amd: &Amd, at: InstrId) -> Classes {
        let chip = amd.chip_at(at);
        let shares_cache = chip.family() < Family::Gfx1010 && !chip.modes.contains(Modes::TGSPLIT);
        match self.scope {
            Scope::Wave => Classes::empty(),
            Scope::Workgroup if lds::is_one_wave(amd, at) => Classes::empty(),
            Scope::Workgroup if shares_cache => self.classes & (Classes::LDS | Classes::GDS),
            _ => self.classes,
        }
    }

    fn check(self, amd: &Amd, check: &Check, run: Range<InstrId>) -> Option<Finding> {
        let (after, chip, classes) = (run.end, amd.chip_at(run.end), self.unordered(amd, run.end));
        let is_cached = classes.intersects(Classes::GLOBAL | Classes::IMAGE)
            && !(self.scope == Scope::Workgroup && chip.modes.contains(Modes::CU_MODE));
        let steps = (0..).zip(CACHE_STEPS).filter(|(_, step)| {
            let is_asked = if step.is_write_back { self.releases } else { self.acquires };
            is_cached && is_asked && step.families.contains(&chip.family()) && step.scopes.contains(&self.scope)
        });
        let lacking: Vec<_> =
            steps.clone().filter(|(_, step)| !run.clone().any(|at| step.is_done_by(amd, at))).collect();

        // The load that saw the flag has to finish before the invalidation, or stale lines can come back.
        let invalidates =
            |&at: &InstrId| steps.clone().any(|(_, step)| !step.is_write_back && step.is_done_by(amd, at));
        let at = run.clone().find(invalidates).unwrap_or(after);
        let in_flight = check.in_flight_before(at);
        let is_load = |it: &Pending| it.hold == Hold::Result && !PSEUDO.contains(it.regs);
        let matters = |it: &&Pending| classes::of(amd, it).intersects(classes) && (self.releases || is_load(it));
        let newest = in_flight.iter().filter(matters).max_by_key(|pending| pending.producer);
        let mut waits: Vec<Wait> =
            in_flight.iter().filter(matters).filter_map(|it| it.cover.options().next()).collect();
        if lacking.iter().any(|(_, step)| step.is_write_back) {
            waits.push(Wait { counter: Counter::Store.on(chip.family()) as u8, count: 0 });
        }
        let waits = Wait::strongest(waits);

        let mut needs: Vec<String> = waits.iter().map(|&wait| amd.wait_name(at, wait)).collect();
        needs.extend(lacking.iter().map(|(_, step)| step.text.to_owned()));

        let fault = match newest {
            Some(it) => {
                format!("the {} may still be in flight at this fence", super::on_its_line(amd, it))
            }
            None if lacking.is_empty() => return None,
            None => "this fence leaves a cache as it is".into(),
        };
        let mut finding = amd.finding(&INCOMPLETE_FENCE, at, format!("{fault}; needs {}", needs.join(" and ")));
        finding.related.extend(
            newest.map(|it| amd.related(it.producer, format!("this {} may not have finished", super::noun(it)))),
        );
        finding.changes.extend(waits.into_iter().map(|wait| Change::Wait { at, wait }));
        let insert = |(value, step): (u32, &CacheStep)| Change::Own {
            at: if step.is_write_back { run.start } else { at },
            kind: INSERT_CACHE_STEP,
            value,
        };
        finding.changes.extend(lacking.into_iter().map(insert));
        Some(finding)
    }
}
