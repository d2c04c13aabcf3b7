//! Completion of mnemonics, modifiers and names, and of the count inside a wait.

use gpuasm_analysis::counters::Pending;
use gpuasm_analysis::{Flags, Flow, InstrId, Wait};
use gpuasm_isa::Check;
use gpuasm_syntax::Span;

use super::names::{NameKind, Names, is_generated};
use super::signature::{find_mnemonic, typed};
use super::words::{word_at, words};
use super::{Cursor, cursor, flight};
use crate::Analysis;

/// The list is cut to this; the editor asks again as the word grows.
const MAX_ITEMS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// The weakest count that the code after the wait needs.
    NeededCount,
    Count,
    Mnemonic,
    Modifier,
    Name(NameKind),
}

pub struct Item {
    pub text: String,
    pub kind: ItemKind,
    pub detail: Option<String>,
}

#[derive(Default)]
pub struct Completions {
    /// What an item replaces.
    pub span: Span,
    /// Best first.
    pub items: Vec<Item>,
}

/// `names` are those of the file, or of the one that includes it.
pub fn complete(analysis: Analysis, names: Names, cursor: Cursor) -> Completions {
    let Some(typed) = typed(analysis, cursor) else { return Completions::default() };
    let (check, isa) = (analysis.check(), analysis.target().isa);
    let mut start = word_at(typed, typed.len()).start;
    let at = cursor::instruction(&check, cursor);
    let item = |kind| move |text: String| Item { text, kind, detail: None };
    let named = |wanted: &dyn Fn(NameKind) -> bool, start: usize| {
        let is_offered = |name: &str, kind| {
            rank(name, &typed[start..]).is_some() && (!is_generated(name, kind) || typed[start..].contains('.'))
        };
        let found = names.nearest(wanted, cursor.line).filter(|&(name, kind)| is_offered(name, kind));
        found.take(MAX_ITEMS).map(|(name, kind)| item(ItemKind::Name(kind))(name.to_owned())).collect::<Vec<_>>()
    };

    let mnemonics = isa.mnemonics(check.chip);
    let mut items: Vec<Item> = Vec::new();
    match find_mnemonic(&mnemonics, typed) {
        Some((mnemonic, columns)) if columns.end < typed.len() => {
            let wait = at.filter(|&at| check.program[at].flags.intersects(Flags::SYNC_ONLY | Flags::DRAINS));
            items.extend(wait.into_iter().flat_map(|at| counts(&check, at, &typed[..start])));
            if items.iter().all(|item| item.text.parse::<u8>().is_err()) {
                let branches = at.map(|at| (check.program[at].flow != Flow::Next, is_unknown(&check, at)));
                let (is_branch, is_unknown) = branches.unwrap_or((false, true));
                let is_place = |kind| matches!(kind, NameKind::Label | NameKind::Kernel);
                if is_branch {
                    items.extend(named(&is_place, start));
                } else if !expects_operand(&typed[columns.end..start.max(columns.end)]) {
                    let modifiers = isa.modifiers(check.chip, mnemonic).into_iter().filter(|it| !it.starts_with('.'));
                    items.extend(modifiers.map(item(ItemKind::Modifier)));
                }
                items.extend(named(&|kind| kind == NameKind::Symbol, start));
                // A branch that lacks its target may not be understood yet.
                if is_unknown && !is_branch && (start < typed.len() || !typed[columns.end..].contains(',')) {
                    items.extend(named(&is_place, start));
                }
            }
        }
        Some((mnemonic, _))
            if typed[start + mnemonic.len()..].contains('.') && !continues(&mnemonics, &typed[start..]) =>
        {
            start = typed.rfind('.').map_or(start, |dot| dot + 1);
            let modifiers = isa.modifiers(check.chip, mnemonic).into_iter();
            items.extend(modifiers.map(|it| it.trim_start_matches('.').to_owned()).map(item(ItemKind::Modifier)));
        }
        _ if follows_statement(names, &typed[..start]) => items.extend(named(&|kind| kind != NameKind::Macro, start)),
        // What stands in brackets before a mnemonic is a flag or a control field.
        _ if typed.rfind(['(', '[']) > typed.rfind([')', ']']) => {
            items.extend(flags(&check, cursor).into_iter().map(item(ItemKind::Modifier)));
        }
        _ => {
            items.extend(named(&|kind| kind == NameKind::Macro, start));
            items.extend(mnemonics.iter().cloned().map(item(ItemKind::Mnemonic)));
        }
    }
    items.retain(|item| rank(&item.text, &typed[start..]).is_some());
    items.sort_by_cached_key(|item| rank(&item.text, &typed[start..]));
    items.truncate(MAX_ITEMS);
    Completions { span: Span::new(cursor.line, start..typed.len()), items }
}

/// 0 if the text starts with what is typed, 1 if it holds that.
fn rank(text: &str, typed: &str) -> Option<usize> {
    let last = text.len().checked_sub(typed.len())?;
    let holds = |&at: &usize| text.as_bytes()[at..at + typed.len()].eq_ignore_ascii_case(typed.as_bytes());
    (0..=last).find(holds).map(|at| at.min(1))
}

/// Whether what follows the mnemonic leaves an operand or an expression open.
fn expects_operand(arguments: &str) -> bool {
    arguments.trim_end().ends_with([',', '+', '-', '*', ':']) || arguments.rfind('[') > arguments.rfind(']')
}

/// Whether the word is the start of a mnemonic that has a dot of its own.
fn continues(mnemonics: &[String], word: &str) -> bool {
    mnemonics.iter().any(|mnemonic| rank(mnemonic, word) == Some(0))
}

/// Whether the line has begun a directive, an assignment or a macro call, so that its arguments come next.
fn follows_statement(names: Names, before: &str) -> bool {
    let macros = names.all(|kind| kind == NameKind::Macro);
    let is_label = |column: usize, word: &str| before[column + word.len()..].starts_with(':');
    before.contains('=')
        || words(before).any(|(at, word)| (word.starts_with('.') || macros.contains_key(word)) && !is_label(at, word))
}

fn is_unknown(check: &Check, at: InstrId) -> bool {
    check.program[at].flags.contains(Flags::UNKNOWN)
}

/// The waits that are spelled as a flag in parentheses, without those.
fn flags(check: &Check, cursor: Cursor) -> Vec<String> {
    let Some(last) = check.program.len().checked_sub(1) else { return Vec::new() };
    let at = check.program.on_lines(cursor.line..cursor.line + 1).start.min(last);
    let waits = (0..flight::counters(check, at).counters.len() as u8).map(|counter| Wait { counter, count: 0 });
    let flag = |wait| Some(check.machine.wait_name(at, wait).strip_prefix('(')?.strip_suffix(')')?.to_owned());
    waits.filter_map(flag).collect()
}

/// After a counter's name, the counts that would retire something. Elsewhere in a wait, the waits that are needed.
fn counts(check: &Check, at: InstrId, before: &str) -> Vec<Item> {
    let in_flight = check.in_flight_before(at);
    let needed: Vec<&Pending> = in_flight.iter().filter(|&&it| flight::fate(check, at, it).is_needed).collect();
    let weakest_needed = |counter| needed.iter().filter_map(|it| it.cover.weakest(counter)).min();
    let item = |wait: Wait, text| {
        let retired = flight::summary(check, &flight::operations(in_flight.iter().filter(|it| it.cover.by(wait))));
        match weakest_needed(wait.counter) == Some(wait) {
            true => Item { text, kind: ItemKind::NeededCount, detail: Some(format!("needed here: {retired}")) },
            false => Item { text, kind: ItemKind::Count, detail: Some(retired) },
        }
    };
    let counters = (0..).zip(&flight::counters(check, at).counters);
    let last_word = words(before).last().map(|(_, word)| word.to_ascii_lowercase()).unwrap_or_default();
    let named =
        counters.clone().find(|(_, it)| !it.name.is_empty() && last_word.ends_with(&it.name.to_ascii_lowercase()));
    if let Some((counter, _)) = named {
        let mut waits: Vec<Wait> = in_flight.iter().filter_map(|it| it.cover.weakest(counter)).collect();
        waits.sort_by_key(|&wait| (weakest_needed(counter) != Some(wait), wait));
        waits.dedup();
        return waits.into_iter().map(|wait| item(wait, wait.count.to_string())).collect();
    }
    let waits = counters.filter_map(|(counter, _)| weakest_needed(counter));
    waits.map(|wait| item(wait, check.machine.wait_name(at, wait))).filter(|it| !it.text.contains(' ')).collect()
}
