//! The directives, and those of them that describe the file rather than generate code.

use gpuasm_isa::rules::UNANALYSED;

use super::conditionals::Test;
use super::expression::integer;
use super::input::{Input, Line};
use super::reader::{Entry, Leave, Outcome, Pass};
use super::target;
use super::words::{skip_comma, split_name, split_string, split_word};
use crate::chip::Chip;
use crate::marks::Fact;

#[derive(Clone, Copy, PartialEq)]
pub enum Directive {
    Set,
    Equiv,
    If(Test),
    ElseIf,
    Else,
    EndIf,
    Macro,
    EndMacro,
    ExitMacro,
    PurgeMacro,
    Alternate(bool),
    Repeat,
    EachValue,
    EachCharacter,
    EndRepeat,
    Include,
    Error,
    End,
    /// A list of values of this many bytes each.
    Values(u8),
    Fill,
    Space,
    /// Other data.
    Bytes,
    /// To a number of bytes, or else to a power of two.
    Align {
        in_bytes: bool,
    },
    Section,
    KnownSection {
        code: bool,
    },
    PushSection,
    PopSection,
    PreviousSection,
    Type,
    Announce(Entry),
    Target,
    /// Lines of another language, up to this directive.
    Block(&'static str),
    Ignored,
    Unknown,
}

impl Directive {
    pub fn named(name: &str) -> Self {
        match name.strip_prefix('.').unwrap_or_default() {
            "set" | "equ" => Self::Set,
            "equiv" => Self::Equiv,
            "if" | "ifne" => Self::If(Test::Sign([true, false, true])),
            "ifeq" => Self::If(Test::Sign([false, true, false])),
            "iflt" => Self::If(Test::Sign([true, false, false])),
            "ifle" => Self::If(Test::Sign([true, true, false])),
            "ifgt" => Self::If(Test::Sign([false, false, true])),
            "ifge" => Self::If(Test::Sign([false, true, true])),
            "ifdef" => Self::If(Test::Defined(true)),
            "ifndef" | "ifnotdef" => Self::If(Test::Defined(false)),
            "ifb" => Self::If(Test::Blank(true)),
            "ifnb" => Self::If(Test::Blank(false)),
            "ifc" => Self::If(Test::SameText(true)),
            "ifnc" => Self::If(Test::SameText(false)),
            "ifeqs" => Self::If(Test::SameString(true)),
            "ifnes" => Self::If(Test::SameString(false)),
            "elseif" => Self::ElseIf,
            "else" => Self::Else,
            "endif" => Self::EndIf,
            "macro" => Self::Macro,
            "endm" | "endmacro" => Self::EndMacro,
            "exitm" => Self::ExitMacro,
            "purgem" => Self::PurgeMacro,
            "altmacro" => Self::Alternate(true),
            "noaltmacro" => Self::Alternate(false),
            "rept" | "rep" => Self::Repeat,
            "irp" => Self::EachValue,
            "irpc" => Self::EachCharacter,
            "endr" => Self::EndRepeat,
            "include" => Self::Include,
            "error" | "err" | "abort" => Self::Error,
            "end" => Self::End,
            "byte" => Self::Values(1),
            "short" | "2byte" | "value" => Self::Values(2),
            "long" | "int" | "4byte" | "float" | "single" => Self::Values(4),
            "quad" | "8byte" | "double" => Self::Values(8),
            "octa" => Self::Values(16),
            "fill" => Self::Fill,
            "zero" | "skip" | "space" => Self::Space,
            "org" | "ascii" | "asciz" | "string" | "base64" | "incbin" | "uleb128" | "sleb128" | "dc" | "dcb"
            | "ds" => Self::Bytes,
            "p2align" | "p2alignw" | "p2alignl" => Self::Align { in_bytes: false },
            "align" | "align32" | "balign" | "balignw" | "balignl" => Self::Align { in_bytes: true },
            "section" => Self::Section,
            "text" | "hsatext" => Self::KnownSection { code: true },
            "data" | "rodata" | "bss" | "tdata" | "tbss" => Self::KnownSection { code: false },
            "pushsection" => Self::PushSection,
            "popsection" => Self::PopSection,
            "previous" => Self::PreviousSection,
            "type" => Self::Type,
            "amdgpu_hsa_kernel" => Self::Announce(Entry::Function),
            "globl" | "global" => Self::Announce(Entry::Global),
            "amdgcn_target" => Self::Target,
            "amdhsa_kernel" => Self::Block(".end_amdhsa_kernel"),
            "amd_kernel_code_t" => Self::Block(".end_amd_kernel_code_t"),
            "amdgpu_metadata" => Self::Block(".end_amdgpu_metadata"),
            "amdgpu_pal_metadata" => Self::Block(".end_amdgpu_pal_metadata"),
            "amd_amdgpu_hsa_metadata" => Self::Block(".end_amd_amdgpu_hsa_metadata"),
            "amdgpu_code_object_metadata" => Self::Block(".end_amdgpu_code_object_metadata"),
            "amdgpu_runtime_metadata" => Self::Block(".end_amdgpu_runtime_metadata"),
            "loc"
            | "file"
            | "size"
            | "ident"
            | "protected"
            | "hidden"
            | "internal"
            | "weak"
            | "weakref"
            | "local"
            | "extern"
            | "comm"
            | "common"
            | "lcomm"
            | "addrsig"
            | "addrsig_sym"
            | "line"
            | "loc_label"
            | "reloc"
            | "print"
            | "warning"
            | "symver"
            | "version"
            | "subsection"
            | "cg_profile"
            | "macros_on"
            | "amdgpu_lds"
            | "amd_amdgpu_isa"
            | "amd_amdgpu_pal_metadata"
            | "amdhsa_code_object_version" => Self::Ignored,
            other if other.starts_with("cfi_") || other.starts_with("hsa") => Self::Ignored,
            other if ["dc.", "dcb.", "ds."].iter().any(|prefix| other.starts_with(prefix)) => Self::Bytes,
            other if other.bytes().any(|byte| byte.is_ascii_uppercase()) => Self::named(&name.to_ascii_lowercase()),
            _ => Self::Unknown,
        }
    }

    /// The directive that a statement starts with, and its arguments.
    #[inline]
    pub fn of(statement: &str) -> (Self, &str) {
        if !statement.starts_with('.') {
            return (Self::Unknown, statement);
        }
        let (name, arguments) = split_word(statement);
        (Self::named(name), arguments)
    }
}

/// A stack of whether the current and the previous section hold code, two bits each. It forgets the oldest.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Sections(u64);

impl Default for Sections {
    fn default() -> Self {
        Self(u64::MAX)
    }
}

impl Sections {
    pub fn in_code(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn switch(&mut self, code: bool) {
        self.0 = self.0 & !3 | (self.0 & 1) << 1 | u64::from(code);
    }

    fn switch_to(&mut self, arguments: &str) {
        let (name, rest) = arguments.split_once(',').unwrap_or((arguments, ""));
        let flags = split_string(rest.trim_ascii_start()).map_or("", |(flags, _)| flags);
        let name = name.trim_start_matches('"');
        self.switch(name.starts_with(".text") || name.starts_with(".hsatext") || flags.contains('x'));
    }
}

impl Pass<'_> {
    pub fn directive(&mut self, line: Line, directive: Directive, arguments: &str, input: &mut Input) -> Outcome {
        let sections = &mut self.state.sections;
        match directive {
            Directive::Set | Directive::Equiv => match split_name(arguments) {
                (name, rest) if name.is_empty() || !rest.starts_with(',') => {
                    self.invalid(line, "expected a name, a comma and a value");
                }
                (name, _) if directive == Directive::Equiv && self.state.symbols.is_defined(name) => {
                    self.invalid(line, format!("`{name}` is already defined"));
                }
                (name, rest) => self.assign(line, name, skip_comma(rest)),
            },
            Directive::If(test) => return self.open_conditional(line, test, arguments, input),
            Directive::ElseIf | Directive::Else | Directive::EndIf => return self.end_arm(line, directive, input),
            Directive::Macro => return self.define_macro(line, arguments, input),
            Directive::ExitMacro | Directive::EndMacro if self.nesting.depth > 0 => return Err(Leave::Body),
            Directive::ExitMacro | Directive::EndMacro => self.invalid(line, "there is no `.macro` to end"),
            Directive::PurgeMacro => self.purge_macro(line, arguments),
            Directive::Alternate(on) => self.state.macros.alternate = on,
            Directive::Repeat | Directive::EachValue | Directive::EachCharacter => {
                return self.repetition(line, directive, arguments, input);
            }
            Directive::EndRepeat => self.invalid(line, "there is no `.rept` or `.irp` to end"),
            Directive::Include => return self.include(line, arguments),
            Directive::Error => self.error_directive(line, arguments),
            Directive::End => {
                self.state.ended = true;
                return Err(Leave::Everything);
            }
            Directive::Values(_) | Directive::Fill | Directive::Space | Directive::Bytes => {
                return self.data(line, directive, arguments);
            }
            Directive::Align { in_bytes } => self.align(line, in_bytes, arguments),
            Directive::Section => sections.switch_to(arguments),
            Directive::KnownSection { code } => sections.switch(code),
            Directive::PushSection => {
                sections.0 = sections.0 << 2 | sections.0 & 3;
                sections.switch_to(arguments);
            }
            Directive::PopSection => sections.0 = sections.0 >> 2 | 3 << 62,
            Directive::PreviousSection => sections.switch(sections.0 & 2 != 0),
            Directive::Type => match split_name(arguments) {
                (name, kind) if kind.contains("function") || kind.contains("STT_FUNC") => {
                    self.announce(name, Entry::Function)
                }
                _ => {}
            },
            Directive::Announce(entry) => self.announce(split_name(arguments).0, entry),
            Directive::Target => self.target(line, arguments),
            Directive::Block(end) => return self.block(line, arguments, end, input),
            Directive::Ignored => {}
            Directive::Unknown => {
                if !self.state.incomplete {
                    let name = split_word(line.text).0;
                    self.invalid(line.narrowed(name), format!("unknown directive or macro `{name}`"));
                }
                self.unread_code(line);
            }
        }
        Ok(())
    }

    fn announce(&mut self, name: &str, entry: Entry) {
        if self.state.entries.get(name) != Some(&Entry::Function) {
            self.state.entries.insert(name, entry);
        }
    }

    fn error_directive(&mut self, line: Line, arguments: &str) {
        if !self.state.incomplete {
            let reason = split_string(arguments).map_or(line.text, |(reason, _)| reason);
            self.invalid(line, format!("the source stops here: {reason}"));
        }
    }

    fn target(&mut self, line: Line, arguments: &str) {
        if std::mem::take(&mut self.state.after_metadata) {
            self.new_scope(line);
        }
        let Some(name) = target::in_triple(arguments).filter(|_| !self.settings.chip_is_forced) else { return };
        match Chip::parse(name) {
            Some(chip) => {
                self.state.symbols.builtins.chip = target::carry_modes(self.state.symbols.builtins.chip, chip)
            }
            None => self.report(line, &UNANALYSED, format!("`{name}` is not a supported target")),
        }
    }

    /// Passes over a kernel descriptor or metadata, and marks what it says about kernels.
    fn block(&mut self, line: Line, arguments: &str, end: &str, input: &mut Input) -> Outcome {
        if end == ".end_amdhsa_kernel" {
            self.mark(line, Fact::KernelDescriptor.mark(0), split_name(arguments).0);
        }
        let (mut buffer, mut kernel, mut size) = (String::new(), None, None);
        while let Some(inner) = self.next_line(input, &mut buffer)? {
            let (key, value) = split_word(inner.text.trim_start_matches(['-', ' ']));
            let value = value.trim_start_matches([':', ' ']).trim_matches(['"', '\'']);
            match key {
                ".symbol" => kernel = Some(value.trim_end_matches(".kd").to_owned()),
                ".max_flat_workgroup_size" => size = integer(value),
                _ if key == end => {
                    self.state.after_metadata |= end == ".end_amdgpu_metadata";
                    return Ok(());
                }
                _ => continue,
            }
            if let Some((name, lanes)) = kernel.as_ref().zip(size) {
                let origin = self.origin(inner);
                self.out.mark(origin, Fact::WorkgroupSize.mark(lanes), name);
                (kernel, size) = (None, None);
            }
        }
        self.invalid(line, format!("this block never ends; add `{end}`"));
        Ok(())
    }
}
