//! Data and padding among code.

use gpuasm_isa::rules::UNANALYSED;

use super::directives::Directive;
use super::expansion::STATEMENT_COST;
use super::input::{Form, Line};
use super::reader::{Outcome, Pass, Position};
use crate::lower;
use crate::marks::Fact;

/// The same on every chip.
const S_NOP_0: i64 = 0xbf80_0000;

impl Pass<'_> {
    pub fn data(&mut self, line: Line, directive: Directive, arguments: &str) -> Outcome {
        if !self.state.sections.in_code() {
            return Ok(());
        }
        let mut values = split_values(arguments);
        let mut next = |default| values.next().map_or(Some(default), |value| self.optional(value));
        let (bytes, is_nops) = match directive {
            Directive::Values(size) => (Some(i64::from(size) * split_values(arguments).count() as i64), false),
            Directive::Fill => {
                let (count, size, value) = (next(0), next(1), next(0));
                (
                    count.zip(size).map(|(count, size)| count.saturating_mul(size)),
                    (size, value) == (Some(4), Some(S_NOP_0)),
                )
            }
            Directive::Space => (next(0), false),
            _ => (None, false),
        };
        // Only single words are ever written as code that a branch enters; the rest is padding or a table there.
        let position = self.state.position;
        let is_word = matches!(directive, Directive::Values(_));
        // A listing shows the zeroes between kernels as words, and any other word may be a numeric branch's target.
        let is_listed = self.address.is_some() && arguments.trim_ascii() != "0x00000000";
        let may_run = position == Position::Reachable || is_word && (position != Position::Unreachable || is_listed);
        if !may_run {
            self.state.symbols.advance(bytes);
            let origin = self.origin(line);
            self.out.mark(origin, Fact::Data.mark(bytes.unwrap_or(0).clamp(0, u32::MAX.into())), "");
            return Ok(());
        }
        let words = bytes.map_or(1, |bytes| usize::try_from(bytes).unwrap_or(0).div_ceil(4));
        self.affords(line, words)?;
        self.spend(line, words * STATEMENT_COST)?;
        if is_nops {
            (0..words).for_each(|_| self.instruction(Line { text: "s_nop 0", form: Form::Composed, ..line }));
        } else {
            self.state.symbols.advance(bytes);
            self.raw_words(line, words, "raw words among code are not analysed; write them as instructions");
        }
        Ok(())
    }

    pub fn raw_words(&mut self, line: Line, words: usize, message: &str) {
        let mut site = self.site_of(line);
        for _ in 0..words {
            self.out.problem(site.origin, &UNANALYSED, message);
            lower::unknown("", site, self.out);
            site.address = site.address.map(|address| address.wrapping_add(4));
            self.state.position = Position::Reachable;
        }
    }

    pub fn align(&mut self, line: Line, in_bytes: bool, arguments: &str) {
        let amount = split_values(arguments).next().and_then(|amount| self.optional(amount));
        let bytes = amount
            .and_then(|amount| if in_bytes { Some(amount) } else { (0..32).contains(&amount).then(|| 1 << amount) });
        if let Some(bytes) = bytes.filter(|&bytes| (8..1 << 32).contains(&bytes) && self.state.sections.in_code()) {
            let origin = self.origin(line);
            self.out.mark(origin, Fact::Alignment.mark(bytes), "");
            let symbols = &mut self.state.symbols;
            symbols.advance(symbols.builtins.here.map(|here| here.wrapping_neg().rem_euclid(bytes)));
        }
    }
}

/// At the commas outside parentheses.
fn split_values(arguments: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0i64;
    let separates = move |character| {
        depth += i64::from(character == '(') - i64::from(character == ')');
        character == ',' && depth == 0
    };
    arguments.split(separates).filter(|value| !value.is_empty())
}
