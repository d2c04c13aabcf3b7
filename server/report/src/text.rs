//! The text format. Every row that stands for a line of the source starts with its number, for editors to jump to.

use std::fmt::{self, Display, Formatter};

use gpuasm_ide::estimate::grouped;

use crate::Report;
use crate::figures::Figures;
use crate::kernel::{KernelReport, StallReport};
use crate::listing::Note;

/// Remarks are lined up after instructions of up to this many characters.
const MAX_TEXT_WIDTH: usize = 56;
/// Deeper loops are not indented further.
const MAX_DEPTH: usize = 8;

pub struct Text<'a>(pub &'a [Report]);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "Estimates for one wave or warp alone, on its slowest path, with each loop taken once.")?;
        for report in self.0 {
            writeln!(f, "\n{} ({})", report.path, report.target)?;
            report.caveats().iter().try_for_each(|caveat| writeln!(f, "{caveat}"))?;
            report.kernels.iter().try_for_each(|it| kernel(f, it))?;
        }
        Ok(())
    }
}

fn kernel(f: &mut Formatter, kernel: &KernelReport) -> fmt::Result {
    let instructions = grouped(kernel.instructions as u64);
    writeln!(f, "\n{:>7}  {}, {instructions} instructions", kernel.line, kernel.title())?;
    figures(f, 11, &kernel.figures)?;
    writeln!(f, "{:11}allocated: {}", "", kernel.allocated.summary)?;
    for it in &kernel.loops {
        let indent = 2 * MAX_DEPTH.min(it.depth as usize) + 2;
        let label = it.label.as_ref().map(|label| format!(" {label}")).unwrap_or_default();
        writeln!(f, "{:>7}  {:indent$}loop{label}", it.line, "")?;
        figures(f, 11 + indent, &it.figures)?;
    }

    if !kernel.worst_stalls.is_empty() {
        writeln!(f, "\n   line   stall  worst stalls")?;
    }
    let width = text_width(kernel.worst_stalls.iter().map(|it| &it.text));
    for it in &kernel.worst_stalls {
        let row = Row { line: it.line, text: &it.text, padding: 0, stall: Some(&it.stall), notes: &[] };
        row.write(f, width)?;
    }

    if !kernel.listing.is_empty() {
        writeln!(f, "\n   line   stall  listing")?;
    }
    let width = text_width(kernel.listing.iter().map(|it| &it.text));
    for it in &kernel.listing {
        it.label.iter().try_for_each(|label| writeln!(f, "{:15}{label}:", ""))?;
        let row =
            Row { line: it.line, text: &it.text, padding: it.padding, stall: it.stall.as_ref(), notes: &it.notes };
        row.write(f, width)?;
    }
    Ok(())
}

fn figures(f: &mut Formatter, indent: usize, figures: &Figures) -> fmt::Result {
    writeln!(f, "{:indent$}{}", "", figures.headline)?;
    let stalls = figures.stalls.0.iter().map(|(cause, cycles)| format!("{cause} {}", grouped(*cycles)));
    match stalls.collect::<Vec<_>>().join(", ") {
        stalls if stalls.is_empty() => Ok(()),
        stalls => writeln!(f, "{:indent$}stalls: {stalls}", ""),
    }
}

fn text_width<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(String::len).max().unwrap_or(0).min(MAX_TEXT_WIDTH)
}

struct Row<'a> {
    line: u32,
    text: &'a str,
    padding: u16,
    stall: Option<&'a StallReport>,
    notes: &'a [Note],
}

impl Row<'_> {
    fn write(&self, f: &mut Formatter, width: usize) -> fmt::Result {
        let cycles = match self.stall {
            Some(stall) => format!("~{}", grouped(stall.cycles.into())),
            None if self.padding > 0 => format!("+{}", self.padding),
            None => String::new(),
        };
        write!(f, "{:>7} {cycles:>7}  {}", self.line, self.text.replace('\t', " "))?;
        let mut gap = width.saturating_sub(self.text.chars().count()) + 2;
        let mut remark = |remark: fmt::Arguments| write!(f, "{:1$}‹{remark}›", "", std::mem::replace(&mut gap, 1));
        if let Some(stall) = self.stall {
            remark(format_args!("stalls{}: {}", if stall.every_trip { " each trip" } else { "" }, stall.subject))?;
        }
        self.notes.iter().try_for_each(|note| remark(format_args!("{}", note.text)))?;
        writeln!(f)
    }
}
