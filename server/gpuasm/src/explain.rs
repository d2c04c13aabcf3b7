//! `gpuasm explain`.

use std::io::Write;

use anyhow::Context;

use crate::{VENDORS, output};

pub fn run(code: Option<&str>) -> anyhow::Result<()> {
    let mut out = output::stdout();
    let Some(code) = code else {
        for rule in VENDORS.rules() {
            writeln!(out, "{:<26}{:<9}{}", rule.code, rule.severity.name(), rule.summary())?;
        }
        return Ok(());
    };
    let rule = VENDORS.rule(&code.to_ascii_lowercase());
    let rule = rule.with_context(|| format!("there is no rule `{code}`; `gpuasm explain` lists the rules"))?;
    for line in rule.page.lines() {
        match line.strip_prefix("```").map(|info| info.split(' ').collect::<Vec<_>>()).as_deref() {
            Some([language, "bad", ..]) => writeln!(out, "Bad:\n```{language}")?,
            Some([language, "good", ..]) => writeln!(out, "Good:\n```{language}")?,
            _ => writeln!(out, "{line}")?,
        }
    }
    Ok(())
}
