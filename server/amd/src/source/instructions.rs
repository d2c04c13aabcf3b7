//! Hands instructions to lowering, and keeps one fault from becoming many findings.

use std::cell::Cell;

use gpuasm_analysis::{Flags, Flow, MarkKind, Origin, Regs};
use gpuasm_isa::rules::{INVALID_SYNTAX, LIMIT, UNANALYSED};
use gpuasm_syntax::ParseError;

use super::Kind;
use super::expression::{Expression, Node};
use super::input::Line;
use super::reader::{Pass, Position};
use crate::lower::{self, NoValue, Site};
use crate::registers::{SGPRS, VGPRS};

impl Pass<'_> {
    #[inline]
    pub fn instruction(&mut self, line: Line) {
        self.state.wave.observe(line.text, &mut self.state.symbols.chip);
        let (site, problems, marks) = (self.site_of(line), self.out.problems.len(), self.out.marks.len());
        let is_instruction = |node: &Node| matches!(node.kind(), Kind::Instruction | Kind::DualInstruction);
        let node = match self.parser.parse(line.text).map(|mut nodes| nodes.next().filter(is_instruction)) {
            Ok(Some(node)) => node,
            Ok(None) => return self.unparsed(line, site, ParseError::Invalid(0..line.text.len())),
            Err(error) => return self.unparsed(line, site, error),
        };
        let (symbols, unresolved) = (&self.state.symbols, Cell::new(Expression::Invalid));
        let evaluate = |node: Node| match symbols.fold(node) {
            Expression::Value(value) => Some(value),
            expression => {
                unresolved.set(expression);
                None
            }
        };
        if let Err(NoValue) = lower::instruction(node, site, &mut self.state.banks, &evaluate, self.out)
            && let Err(lack) = symbols.resolve(&unresolved.into_inner())
        {
            self.report_lack(line, lack);
        } else if self.out.problems.len() > problems {
            self.sift_problem(line);
        }
        if self.state.incomplete {
            self.drop_lost_targets(marks);
        }
        self.follow_instruction();
    }

    #[inline]
    pub fn site_of(&mut self, line: Line) -> Site {
        Site { chip: self.state.symbols.chip, origin: self.origin(line), address: self.address }
    }

    #[cold]
    fn unparsed(&mut self, line: Line, site: Site, error: ParseError) {
        let (rule, origin) = match &error {
            ParseError::Invalid(at) if !at.is_empty() && !site.origin.is_expanded() => {
                (&INVALID_SYNTAX, Origin::new(line.number, line.start + at.start..line.start + at.end))
            }
            ParseError::Invalid(_) => (&INVALID_SYNTAX, site.origin),
            _ => (&LIMIT, site.origin),
        };
        self.out.problem(origin, rule, error.to_string());
        lower::unknown(line.text, site, self.out);
        self.sift_problem(line);
        self.follow_instruction();
    }

    /// Takes back the last problem if an earlier finding accounts for it.
    #[cold]
    fn sift_problem(&mut self, line: Line) {
        let Some(problem) = self.out.problems.pop() else { return };
        if self.state.incomplete && lower::select::chips_with(super::words::split_word(line.text).0) == 0 {
            // It may be a macro from the text that is missing.
            self.assume_waits();
        } else if self.is_news(&problem.message) || *problem.rule == UNANALYSED {
            self.out.problems.push(problem);
        }
    }

    /// Their labels may be in the text that is missing.
    #[cold]
    fn drop_lost_targets(&mut self, first_mark: usize) {
        let mut marks = self.out.marks.split_off(first_mark);
        marks.retain(|mark| mark.kind != MarkKind::Target || self.state.symbols.is_defined(&mark.name));
        self.out.marks.append(&mut marks);
    }

    /// Stands for code that could not be read.
    pub fn unread_code(&mut self, line: Line) {
        let site = self.site_of(line);
        lower::unknown("", site, self.out);
        self.assume_waits();
    }

    fn assume_waits(&mut self) {
        if let Some(instr) = self.out.instrs.last_mut() {
            instr.flags |= Flags::DRAINS;
        }
    }

    #[inline]
    pub fn follow_instruction(&mut self) {
        let Some(instr) = self.out.instrs.last() else { return };
        self.state.symbols.advance(Some(instr.class.into()));
        let is_padding = self.state.position == Position::Unreachable && instr.flags.contains(Flags::SYNC_ONLY);
        let goes_on = matches!(instr.flow, Flow::Next | Flow::Branch) && !is_padding;
        self.state.position = if goes_on { Position::Reachable } else { Position::Unreachable };
        if self.state.counts_registers {
            let accesses = self.out.accesses(instr);
            let used = |file: Regs| {
                let inside = accesses.iter().filter(|access| (file.start..file.end).contains(&access.regs.start));
                inside.map(|access| access.regs.end - file.start).max().unwrap_or(0)
            };
            self.state.symbols.use_registers([used(VGPRS).div_ceil(2), used(SGPRS)]);
        }
    }
}
