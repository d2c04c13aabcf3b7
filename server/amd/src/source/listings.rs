//! The frames that llvm-objdump and ACO print around instructions.

use compact_str::CompactString;
use gpuasm_analysis::{Mark, MarkKind};
use gpuasm_syntax::{Source, leading_hex, skip_blanks};

use super::dialect::{FILE_FORMAT, looks_like_mnemonic};
use super::expansion::STATEMENT_COST;
use super::expression::integer;
use super::input::{Input, Line, file_line};
use super::reader::{Pass, Position};
use super::words::split_word;
use crate::marks::Fact;

/// What a dump of Mesa's has said about the shader that is being read, or comes next.
#[derive(Clone, Default, PartialEq)]
pub struct Shader {
    /// The text around the disassembly holds NIR and ACO's own IR, which resemble assembly.
    outside_code: bool,
    title: CompactString,
    workgroup_size: Option<i64>,
}

/// `0000000000002000 <name>:`, or `<L0>:` without an address.
pub fn objdump_symbol(line: &str) -> Option<(Option<u64>, &str)> {
    let (address, name) = line.strip_suffix(">:")?.split_once('<')?;
    let parsed = u64::from_str_radix(address.trim_ascii(), 16).ok();
    (address.is_empty() || parsed.is_some()).then_some((parsed, name))
}

/// Kernels are aligned to 256 bytes.
pub fn starts_kernel(address: Option<u64>, name: &str) -> bool {
    address.is_some_and(|address| address % 256 == 0) && !looks_local(name)
}

/// Objects keep the labels of hand-written code as symbols.
fn looks_local(name: &str) -> bool {
    let numbered =
        |prefix| name.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(|it: char| it.is_ascii_digit()));
    numbered("L") || numbered("BB") || ["label_", "L_", ".L"].iter().any(|prefix| name.starts_with(prefix))
}

/// `// 000000002000: CA220080 01020082`.
#[inline]
pub fn objdump_address(comment: &str) -> Option<u32> {
    let text = comment.strip_prefix("//")?.trim_ascii_start().as_bytes();
    let (address, len) = leading_hex(text);
    (len >= 8 && text.get(len) == Some(&b':')).then_some(address as u32)
}

/// `; d8340000 00000102`.
pub fn is_aco_encoding(comment: &str) -> bool {
    let is_word = |word: &str| word.len() == 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    comment.strip_prefix("; ").is_some_and(|words| words.trim_ascii().split(' ').all(is_word))
}

fn comment_after<'a>(source: &'a Source, line: Line) -> &'a str {
    let rest = source.line(line.number).get(line.end..).unwrap_or_default();
    &rest[skip_blanks(rest.as_bytes(), 0)..]
}

impl Pass<'_> {
    pub fn objdump_line(&mut self, source: &Source, mut next: u32) -> u32 {
        let mut buffer = String::new();
        let line = file_line(source, &mut next, &mut buffer);
        let is_relocation = || line.text.contains(" R_AMDGPU_") || line.text.contains("\tR_AMDGPU_");
        self.address = objdump_address(comment_after(source, line));
        if self.address.is_some() && self.state.sections.in_code() {
            match line.text {
                "<unknown>" => {
                    self.raw_words(line, 1, "llvm-objdump could not decode this; give it the right `--mcpu`")
                }
                _ => {
                    let marks = self.out.marks.len();
                    next = self.listed_statement(line, source, next);
                    if self.out.marks.len() > marks {
                        self.follow_encoding(comment_after(source, line));
                    }
                }
            }
        } else if let Some((address, name)) = objdump_symbol(line.text) {
            let after_end = self.state.position != Position::Reachable && !looks_local(name);
            self.mark(
                line,
                if after_end || starts_kernel(address, name) { MarkKind::Kernel } else { MarkKind::Label },
                name,
            );
            self.state.position = Position::Reachable;
        } else if let Some(section) = line.text.strip_prefix("Disassembly of section ") {
            self.state.sections.switch(section.contains("text"));
            self.new_scope(line);
        } else if line.text.ends_with(FILE_FORMAT) {
            self.new_scope(line);
        } else if self.state.sections.in_code() && line.text != "..." && !is_relocation() {
            let (word, rest) = split_word(line.text);
            // Before the first symbol or instruction there may be a shell prompt or a tool's messages.
            if self.state.position != Position::Start || looks_like_mnemonic(word) || rest == ":" {
                return self.listed_statement(line, source, next);
            }
        }
        next
    }

    /// Of several labels at one address, a branch may name one and the heading another. The encoding has the offset.
    fn follow_encoding(&mut self, comment: &str) {
        let word = comment.split_once(':').and_then(|(_, words)| words.split_ascii_whitespace().next());
        let offset =
            word.and_then(|word| u32::from_str_radix(word, 16).ok()).map(|word| i32::from(word as i16) * 4 + 4);
        let is_named = |mark: &&mut Mark| mark.kind == MarkKind::Target;
        if let Some(mark) = self.out.marks.last_mut().filter(is_named)
            && let Some((address, offset)) = self.address.zip(offset)
        {
            mark.kind = MarkKind::TargetAddress(address.wrapping_add_signed(offset));
        }
    }

    fn listed_statement(&mut self, line: Line, source: &Source, next: u32) -> u32 {
        let mut input = Input::File { source, next };
        _ = self.statement(line, &mut input);
        self.resume_at(source, &input)
    }

    pub fn aco_line(&mut self, source: &Source, mut next: u32) -> u32 {
        let mut buffer = String::new();
        let line = file_line(source, &mut next, &mut buffer);
        let (word, rest) = split_word(line.text);
        let has_encoding = || is_aco_encoding(comment_after(source, line));
        if word.starts_with("BB") && rest == ":" {
            self.aco_block(line, word);
        } else if line.text.is_empty() {
        } else if line.text == "(invalid instruction)" {
            self.raw_words(line, 1, "the disassembler that Mesa uses could not decode this instruction");
        } else if self.state.shader.outside_code && (line.text.contains('%') || !has_encoding())
            || line.start == 0 && !looks_like_mnemonic(word) && word != "exp" && word != "export" && rest != ":"
            || word == "disasm"
        {
            self.aco_log_line(line, word, rest);
        } else if repeats(line.text).is_none() {
            self.state.shader.outside_code = false;
            let Some(repeats) = repeats(source.line(next)) else { return self.listed_statement(line, source, next) };
            self.state.budget.refill();
            if self.affords(line, repeats).and_then(|()| self.spend(line, repeats * STATEMENT_COST)).is_ok() {
                (0..=repeats).for_each(|_| self.instruction(line));
            }
            return next + 1;
        }
        next
    }

    fn aco_block(&mut self, line: Line, name: &str) {
        self.state.shader.outside_code = false;
        if name == "BB0" {
            let Shader { title, workgroup_size, .. } = std::mem::take(&mut self.state.shader);
            let title = if title.is_empty() { "shader" } else { &title };
            self.new_scope(line);
            let origin = self.origin(line.narrowed(name));
            self.out.mark(origin, MarkKind::Kernel, title);
            if let Some(lanes) = workgroup_size {
                self.out.mark(origin, Fact::WorkgroupSize.mark(lanes), title);
            }
        }
        self.mark(line, MarkKind::Label, name);
    }

    fn aco_log_line(&mut self, line: Line, word: &str, rest: &str) {
        let shader = &mut self.state.shader;
        shader.outside_code = word != "disasm";
        if word == "shader" {
            shader.workgroup_size = None;
        } else if let Some(sizes) = rest.strip_prefix(':').filter(|_| word == "workgroup_size") {
            let product = sizes.split(',').try_fold(1i64, |all, size| all.checked_mul(integer(size.trim_ascii())?));
            shader.workgroup_size = product.filter(|&lanes| lanes > 0);
        } else if line.start == 0 && line.text.contains(" Shader") && line.text.len() < 100 {
            shader.title = line.text.trim_end_matches(':').into();
        }
    }
}

/// `(then repeated 3 times)`.
fn repeats(line: &str) -> Option<usize> {
    line.trim_ascii().strip_prefix("(then repeated ")?.strip_suffix(" times)")?.parse().ok()
}
