//! A line of figures over each kernel and loop.

use gpuasm_analysis::timing::Tally;

use super::wording::about;
use super::{Estimator, Pressure, Registers};
use crate::Analysis;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lens {
    pub line: u32,
    pub title: String,
}

/// In text order. This takes a pass over the whole file.
pub fn lenses(analysis: Analysis) -> Vec<Lens> {
    let check = analysis.check();
    let estimator = Estimator::new(analysis, &check);
    let mut lenses = Vec::new();
    for kernel in &check.cfg.kernels {
        let estimate = estimator.kernel(kernel);
        let pressure = Pressure::new(&check, kernel, &estimate.nest);
        let title = format!("estimate: {}", headline(&estimate.timing.whole, "", &pressure.peak));
        lenses.push(Lens { line: estimator.kernel_line(kernel), title });
        for ((it, trip), live) in estimate.nest.loops.iter().zip(&estimate.timing.loops).zip(&pressure.loops) {
            let (_, line) = estimator.label(estimate.nest.nodes[it.nodes.start].instrs.start);
            lenses.push(Lens { line, title: format!("loop estimate: {}", headline(trip, " a trip", live)) });
        }
    }
    lenses.sort_by_key(|lens| lens.line);
    lenses
}

/// `~410 cycles a trip · 71% stalled · VALU 22% busy · 42 VGPR live · 8/8 waves per SIMD`.
pub fn headline(tally: &Tally, per: &str, live: &Registers) -> String {
    let parts = [
        Some(format!("{}{per}", about(tally.cycles))),
        Some(format!("{}% stalled", tally.percent(tally.stall_cycles()))),
        tally.busiest().map(|(unit, cycles)| format!("{unit} {}% busy", tally.percent(cycles))),
        Some(format!("{} live", live.listed())),
        live.allowance(),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
