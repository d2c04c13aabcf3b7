//! Hands instructions to lowering, and keeps one fault from becoming many findings.

use std::cell::Cell;
use std::ops::Range;

use gpuasm_analysis::{Flags, Flow, Instr, MarkKind, Origin, Program, Regs};
use gpuasm_isa::rules::{INVALID_SYNTAX, LIMIT};
use gpuasm_isa::stencils::{OperandReader, Operands, Value};
use gpuasm_syntax::{LineParser, ParseError};

use super::Kind;
use super::expression::{self, Node};
use super::input::Line;
use super::reader::{PARSER, Pass, Position};
use super::symbols::{Lack, Symbols};
use crate::lower::varying::{self, Varying};
use crate::lower::{self, NoValue, Site};
use crate::registers::{SGPRS, VGPRS};

impl Pass<'_> {
    #[inline]
    pub fn instruction(&mut self, line: Line) {
        self.state.wave.observe(line.text, &mut self.state.symbols.builtins.chip);
        let (site, problems, marks) = (self.site_of(line), self.out.problems.len(), self.out.marks.len());
        if let Err(lack) = self.stamp_or_lower(line, site) {
            self.report_lack(line, lack);
        } else if self.state.incomplete && self.out.problems.len() > problems {
            self.excuse_unknown(line);
        }
        if self.state.incomplete {
            self.drop_lost_targets(marks);
        }
        self.follow_instruction();
    }

    /// Pushes one instruction, and at most one problem.
    #[inline]
    fn stamp_or_lower(&mut self, line: Line, site: Site) -> Result<(), Lack> {
        let mut blank = Instr::new(site.origin, site.chip.into());
        blank.address = site.address;
        let (context, symbols) = (self.state.banks.bits().into(), &self.state.symbols);
        let Err(unstamped) = self.stencils.stamp(line.text, context, &blank, symbols, self.out) else { return Ok(()) };
        let lowered = PARSER.with_borrow_mut(|parser| self.lower(parser, line, site));
        self.stencils.learn(unstamped, lowered.clone().unwrap_or(None), &self.state.symbols, self.out);
        lowered.map(drop)
    }

    #[inline(never)]
    fn lower(
        &mut self,
        parser: &mut LineParser<Kind>,
        line: Line,
        site: Site,
    ) -> Result<Option<Operands<Varying>>, Lack> {
        let is_instruction = |node: &Node| matches!(node.kind(), Kind::Instruction | Kind::DualInstruction);
        let parsed = parser.parse(line.text).map(|mut nodes| nodes.next().filter(is_instruction));
        let node = match parsed.and_then(|node| node.ok_or(ParseError::Invalid(0..line.text.len()))) {
            Ok(node) => node,
            Err(error) => {
                unparsed(line, site, &error, self.out);
                return Ok(None);
            }
        };
        let (symbols, unresolved, lookups) = (&self.state.symbols, Cell::new(0..0), Cell::new(0));
        let look_up = |name: &str| {
            lookups.update(|count| count + 1);
            symbols.value_of(name)
        };
        let evaluate = |node: Node| {
            let value = expression::evaluate(node, &look_up);
            if value.is_none() {
                unresolved.set(node.range());
            }
            value
        };
        let operands =
            lower::instruction(node, site, &mut self.state.banks, &evaluate, self.out).map_err(|NoValue| {
                let expression = innermost(node, &unresolved.take());
                symbols.resolve(&symbols.fold(expression)).err().unwrap_or(Lack::Address)
            })?;
        Ok(operands.filter(|operands| varying::explains_lookups(operands, lookups.get())))
    }

    #[inline(always)]
    pub fn site_of(&mut self, line: Line) -> Site {
        Site { chip: self.state.symbols.builtins.chip, origin: self.origin(line), address: self.address }
    }

    /// Takes back the last problem if the statement may call a macro from the text that is missing.
    #[cold]
    fn excuse_unknown(&mut self, line: Line) {
        if lower::select::chips_with(super::words::split_word(line.text).0) == 0 {
            self.out.problems.pop();
            self.assume_waits();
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

impl OperandReader for Symbols {
    type Role = Varying;

    #[inline(always)]
    fn read(&self, varying: Varying, text: &str) -> Option<Value> {
        varying::read(varying, text, |name| self.value_of(name).is_some())
    }
}

#[cold]
fn unparsed(line: Line, site: Site, error: &ParseError, out: &mut Program) {
    let (rule, origin) = match error {
        ParseError::Invalid(at) if !at.is_empty() && !site.origin.is_expanded() => {
            (&INVALID_SYNTAX, Origin::new(line.number, line.start + at.start..line.start + at.end))
        }
        ParseError::Invalid(_) => (&INVALID_SYNTAX, site.origin),
        _ => (&LIMIT, site.origin),
    };
    out.problem(origin, rule, error.to_string());
    lower::unknown(line.text, site, out);
}

/// The smallest node that covers these columns.
fn innermost<'a>(node: Node<'a>, columns: &Range<usize>) -> Node<'a> {
    let covers = |child: &Node| child.range().start <= columns.start && columns.end <= child.range().end;
    node.children().find(covers).map_or(node, |child| innermost(child, columns))
}
