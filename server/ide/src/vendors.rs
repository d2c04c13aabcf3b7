//! The vendors that a build supports.

use gpuasm_analysis::{Chip, Rule};
use gpuasm_isa::Isa;

#[derive(Clone, Copy)]
pub struct Vendors(pub &'static [&'static dyn Isa]);

impl Vendors {
    pub fn iter(self) -> impl Iterator<Item = &'static dyn Isa> + Clone {
        self.0.iter().copied()
    }

    /// The chip of this name, or a message that lists the names.
    pub fn chip(self, name: &str) -> Result<(&'static dyn Isa, Chip), String> {
        let lower = name.to_ascii_lowercase();
        self.iter().find_map(|isa| Some((isa, isa.chip(&lower)?))).ok_or_else(|| {
            let known: Vec<String> = self.iter().map(|isa| isa.chips().join(" ")).collect();
            format!("unknown target `{name}`; use one of: {}", known.join("; "))
        })
    }

    /// The name itself, or a message that lists the dialects.
    pub fn dialect(self, name: &str) -> Result<&'static str, String> {
        let known: Vec<&str> = self.iter().flat_map(Isa::dialects).copied().collect();
        let found = known.iter().copied().find(|&dialect| dialect == name);
        found.ok_or_else(|| format!("unknown dialect `{name}`; use one of: {}", known.join(", ")))
    }

    /// Every rule, by code.
    pub fn rules(self) -> Vec<&'static Rule> {
        let lists = [gpuasm_isa::rules::ALL, crate::rules::ALL].into_iter().chain(self.iter().map(Isa::rules));
        let mut rules: Vec<_> = lists.flatten().copied().collect();
        rules.sort_by_key(|rule| rule.code);
        rules.dedup();
        rules
    }

    pub fn rule(self, code: &str) -> Option<&'static Rule> {
        self.rules().into_iter().find(|rule| rule.code == code)
    }
}
