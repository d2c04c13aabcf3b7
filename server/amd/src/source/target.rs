//! The chip that a file names, or the chips that its instructions leave possible.

use gpuasm_analysis::{Origin, Program};
use gpuasm_syntax::Source;
use rustc_hash::FxHashSet;

use super::dialect::{FILE_FORMAT, code_lines, head_lines, looks_like_mnemonic};
use super::expression::{Node, evaluate, integer};
use super::input::code_len;
use super::reader::PARSER;
use super::words::{lines_starting, split_word};
use crate::chip::{Chip, Modes};
use crate::lower::{self, Site, VgprBanks};

/// The chips that stand for their families, where the first in order would be an unusual one.
const USUAL: [&str; 3] = ["gfx803", "gfx900", "gfx906"];

pub fn declared_target(source: &Source) -> Option<String> {
    let head = source.head(4096);
    let anywhere = |word| source.lines_with(word).flat_map(move |line| lines_starting(line, word));
    let in_listing_header = || {
        let header = head_lines(source).take(8).find(|line| line.ends_with(FILE_FORMAT))?;
        in_triple(header.split(char::is_whitespace).next()?.trim_end_matches(':'))?.split('.').next()
    };
    let named = lines_starting(head, ".amdgcn_target").find_map(in_triple).or_else(in_listing_header);
    let named = named.or_else(|| {
        [".amdgcn_target", ".amd_amdgpu_isa", "amdhsa.target:"].into_iter().flat_map(anywhere).find_map(in_triple)
    });
    named.map(str::to_owned).or_else(|| anywhere(".hsa_code_object_isa").find_map(from_version))
}

/// The chip and features at the end of a triple such as `"amdgcn-amd-amdhsa--gfx90a:xnack-"`.
pub fn in_triple(text: &str) -> Option<&str> {
    let name = text[text.find("-gfx")? + 1..].split(['"', '\'', ' ', '\t']).next()?;
    (!name.contains('\\')).then_some(name)
}

/// `8, 0, 3, "AMD", "AMDGPU"`.
fn from_version(arguments: &str) -> Option<String> {
    let mut numbers = arguments.split(',').map(|number| integer(number.trim_ascii()));
    Some(format!("gfx{}{:x}{:x}", numbers.next()??, numbers.next()??, numbers.next()??))
}

/// What the first kernel descriptor says. It comes after the code that it describes, so it is looked up beforehand.
pub fn declared_modes(source: &Source) -> Modes {
    let fields = [
        (".amdhsa_wavefront_size32", 0, Modes::WAVE64),
        (".amdhsa_workgroup_processor_mode", 0, Modes::CU_MODE),
        (".amdhsa_tg_split", 1, Modes::TGSPLIT),
    ];
    let descriptor = first_descriptor(source);
    let holds = |&(name, value, _): &(&str, i64, Modes)| field(descriptor, name) == Some(value);
    let target = lines_starting(source.head(4096), ".amdgcn_target").find_map(in_triple).and_then(Chip::parse);
    fields.into_iter().filter(holds).map(|(.., mode)| mode).chain(target.map(|chip| chip.modes)).collect()
}

pub fn descriptor_field(source: &Source, name: &str) -> Option<i64> {
    field(first_descriptor(source), name)
}

fn first_descriptor(source: &Source) -> &str {
    let text = source.text();
    let end = source.find_all(".end_amdhsa_kernel").next().unwrap_or(0);
    &text[text.floor_char_boundary(end.saturating_sub(16 << 10))..end]
}

fn field(descriptor: &str, name: &str) -> Option<i64> {
    lines_starting(descriptor, name).last().and_then(|value| integer(split_word(value).0))
}

/// `new` with the modes of `old` that a target's name does not state.
pub fn carry_modes(old: Chip, new: Chip) -> Chip {
    new.with(old.modes - Modes::XNACK - Modes::NO_XNACK)
}

/// One chip of each family among those that accept most of the instructions. Counting, where demanding all would
/// fail, lets a mistyped line pass.
pub fn possible_chips(source: &Source) -> Vec<Chip> {
    let mut scores: Vec<(Chip, u32)> = Chip::all().map(|chip| (chip, 0)).collect();
    scores.sort_by_key(|(chip, _)| (chip.family(), !USUAL.contains(&chip.name())));
    // Code under an `.if` on the chip says nothing about which it is.
    let (mut seen, mut depth_in_choice) = (FxHashSet::default(), 0);
    for line in code_lines(source) {
        let (word, rest) = split_word(line);
        let is_for_some_chips = || [".amdgcn.gfx_", ".option.machine_"].iter().any(|name| rest.contains(name));
        if word.starts_with(".if") && (depth_in_choice > 0 || is_for_some_chips()) {
            depth_in_choice += 1;
        } else if depth_in_choice > 0 {
            depth_in_choice -= u32::from(word == ".endif");
        } else if word == ".macro" {
            seen.insert(split_word(rest).0);
        } else if looks_like_mnemonic(word) && !rest.starts_with([':', '=', '\\']) && seen.insert(word) {
            score(&line[..code_len(line)], chips_likely_with(word), &mut scores);
        }
    }
    let best = scores.iter().map(|&(_, score)| score).max();
    let mut chips: Vec<Chip> =
        scores.into_iter().filter(|&(_, score)| Some(score) == best).map(|(chip, _)| chip).collect();
    chips.dedup_by_key(|chip| chip.family());
    chips
}

/// gfx12 still takes `s_waitcnt`, but ignores its counts, so code that has one was hardly written for it.
fn chips_likely_with(mnemonic: &str) -> u64 {
    let unlikely = Chip::all().filter(|chip| chip.generation() >= 12 && mnemonic.eq_ignore_ascii_case("s_waitcnt"));
    unlikely.fold(lower::select::chips_with(mnemonic), |chips, chip| chips & !chip.bit())
}

/// One point for having the mnemonic, and one for taking these operands, whose symbols all count as 0.
fn score(statement: &str, with_mnemonic: u64, scores: &mut [(Chip, u32)]) {
    PARSER.with_borrow_mut(|parser| {
        let node = parser.parse(statement).ok().and_then(|mut nodes| nodes.next());
        let (mut scratch, mut judged) = (Program::default(), None);
        let evaluate = |node: Node| evaluate(node, &|_| Some(0));
        for (chip, score) in scores.iter_mut().filter(|(chip, _)| with_mnemonic & chip.bit() != 0) {
            if judged.is_none_or(|(family, _)| family != chip.family()) {
                let (site, problems) =
                    (Site { chip: *chip, origin: Origin::default(), address: None }, scratch.problems.len());
                let lowered =
                    node.map(|node| lower::instruction(node, site, &mut VgprBanks::default(), &evaluate, &mut scratch));
                let fits = matches!(lowered, Some(Ok(_))) && scratch.problems.len() == problems;
                judged = Some((chip.family(), fits));
            }
            *score += 1 + judged.map_or(0, |(_, fits)| u32::from(fits));
        }
    });
}
