//! Copies what a macro call, or a repetition in one, gave before, if the symbols that it touched are as they were.
//!
//! There are only so many registers, so the inner macros of an unrolled kernel have few different expansions.
//! A call that leaves a mark, such as a label, a branch or a definition, is always read anew.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gpuasm_analysis::{Frame, Origin, Program};
use rustc_hash::FxHashMap;

use super::expansion::Budget;
use super::reader::{Outcome, Pass, Scalars};
use super::symbols::Assignments;
use super::table::{Name, hash};

/// The memo starts afresh when it holds this many instructions, names and calls.
const MAX_SIZE: usize = 100_000;
/// One spelling of a call is recorded this many times, and once more for each time that a record is used.
const CREDIT: u32 = 32;

/// It is shared with the reader's checkpoints, and changes no result.
#[derive(Default)]
pub struct Memo(Mutex<Records>);

impl Memo {
    fn lock(&self) -> MutexGuard<'_, Records> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
struct Records {
    spellings: FxHashMap<u64, Spelling>,
    /// By the hash of a spelling with the values of its names.
    effects: FxHashMap<u64, Effect>,
    size: usize,
}

struct Spelling {
    /// The symbols that the latest recorded call touched.
    names: Vec<Name>,
    credit: u32,
}

struct Effect {
    code: Program,
    /// The call's own frame in `code`.
    frame: Arc<Frame>,
    assignments: Assignments,
    scalars: Scalars,
    cost: Budget,
    calls: u32,
}

impl Pass<'_> {
    /// Has the effect of `expand`, whose statements stand on `call`. `text` is a hash of the call as written.
    pub fn memoised(
        &mut self,
        text: u64,
        call: Origin,
        frame: &Arc<Frame>,
        expand: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let spelling = hash((text, self.state.macros.fingerprint(), self.state.scalars(), self.nesting.depth));
        let memo = self.memo;
        let mut guard = memo.lock();
        if guard.size > MAX_SIZE {
            *guard = Records::default();
        }
        let Records { spellings, effects, size } = &mut *guard;
        let Some(known) = spellings.get_mut(&spelling) else {
            spellings.insert(spelling, Spelling { names: Vec::new(), credit: CREDIT });
            *size += 1;
            drop(guard);
            return expand(self);
        };
        let effect = effects.get(&hash((spelling, self.state.symbols.fingerprint(&known.names))));
        if let Some(effect) = effect.filter(|effect| effect.cost <= self.state.budget) {
            known.credit = known.credit.saturating_add(1);
            self.state.symbols.touch(&known.names);
            self.replay(effect, call, frame);
            return Ok(());
        }
        let has_credit = known.credit > 0;
        known.credit = known.credit.saturating_sub(1);
        drop(guard);
        if has_credit { self.record(spelling, frame, expand) } else { expand(self) }
    }

    fn record(&mut self, spelling: u64, frame: &Arc<Frame>, expand: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let log = self.state.symbols.start_log();
        let (before, extent, marks, counted) =
            (self.state.clone(), self.out.extent(), self.out.marks.len(), self.counted_calls);
        let outcome = expand(self);
        let names = self.state.symbols.end_log(log);
        let state = &*self.state;
        let is_plain = outcome.is_ok()
            && (self.out.marks.len(), self.counted_calls) == (marks, counted)
            && (state.macros.fingerprint(), &state.entries) == (before.macros.fingerprint(), &before.entries);
        // Running out of budget takes instructions away.
        let size = self.out.len().saturating_sub(extent.instrs()) as usize + names.len() + 1;
        let mut records = self.memo.lock();
        let Some(known) = records.spellings.get_mut(&spelling) else { return outcome };
        if !is_plain || size > MAX_SIZE / 8 {
            known.credit = 0;
            return outcome;
        }
        let effect = Effect {
            code: self.out.since(extent),
            frame: frame.clone(),
            assignments: state.symbols.assignments(&before.symbols, &names),
            scalars: state.scalars(),
            cost: before.budget - state.budget,
            calls: state.macros.calls.wrapping_sub(before.macros.calls),
        };
        let key = hash((spelling, before.symbols.fingerprint(&names)));
        known.names = names;
        records.effects.insert(key, effect);
        records.size += size;
        outcome
    }

    fn replay(&mut self, effect: &Effect, call: Origin, frame: &Arc<Frame>) {
        let mut chain = vec![(Arc::as_ptr(&effect.frame), frame.clone())];
        self.out.append(&effect.code, call, |old| reframed(old, &mut chain));
        let state = &mut *self.state;
        state.symbols.repeat(&effect.assignments);
        state.set_scalars(effect.scalars);
        state.budget = state.budget - effect.cost;
        state.macros.calls = state.macros.calls.wrapping_add(effect.calls);
    }
}

/// The new frame for a recorded one. `chain` pairs them from the call's own down to the latest that was asked for.
fn reframed(old: &Arc<Frame>, chain: &mut Vec<(*const Frame, Arc<Frame>)>) -> Arc<Frame> {
    if let Some(depth) = chain.iter().rposition(|&(known, _)| known == Arc::as_ptr(old)) {
        chain.truncate(depth + 1);
        return chain[depth].1.clone();
    }
    let caller = old.caller.as_ref().map(|(caller, line)| (reframed(caller, chain), *line));
    let new = Arc::new(Frame { kind: old.kind, name: old.name.clone(), file: old.file.clone(), caller });
    chain.push((Arc::as_ptr(old), new.clone()));
    new
}
