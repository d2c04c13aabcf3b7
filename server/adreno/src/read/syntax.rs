//! Parses one instruction with the grammar.

use std::ops::Range;

use gpuasm_syntax::{Alphabet, LineParser, Node, ParseError};
use smallvec::SmallVec;

use crate::registers::{File, Register, component};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
enum Kind {
    Instruction,
    Operand,
    Modifier,
    Register,
    Constant,
    Relative,
    Address,
    Number,
    Target,
    Name,
    #[strum(serialize = "!")]
    Not,
    #[strum(serialize = "-")]
    Minus,
}

/// The flags and the opcode that a statement starts with. They are found without the grammar, so that a line of a
/// log that is no instruction costs nothing, and a half-typed one keeps its flags.
pub(crate) struct Head<'a> {
    pub flags: &'a str,
    pub opcode: &'a str,
}

impl<'a> Head<'a> {
    pub fn of(statement: &'a str) -> Self {
        let mut rest = statement;
        while let Some(flag) = rest.strip_prefix('(')
            && let Some(after) = flag[word_len(flag)..].strip_prefix(')')
        {
            rest = after.trim_ascii_start();
        }
        Self { flags: &statement[..statement.len() - rest.len()], opcode: &rest[..word_len(rest)] }
    }

    /// Each flag, without its parentheses.
    pub fn flags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.flags
            .as_bytes()
            .split(|&byte| byte == b'(')
            .skip(1)
            .filter_map(|flag| str::from_utf8(&flag[..flag.iter().position(|&byte| byte == b')')?]).ok())
    }

    pub fn len(&self) -> usize {
        self.flags.len() + self.opcode.len()
    }
}

pub(crate) fn word_len(text: &str) -> usize {
    const { &Alphabet::with(b"_.") }.word_len(text.as_bytes())
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    Register(Register),
    /// `r<a0.x + 4>`: the file, and the offset.
    Relative(File, i32),
    /// What stands in brackets: the base, an index register and the first number.
    Address {
        base: Option<Register>,
        index: Option<Register>,
        offset: i32,
    },
    Number(i64),
    Label(Range<usize>),
    Offset(i32),
    /// A float, a sampler or a texture.
    #[default]
    Other,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Operand {
    pub value: Value,
    /// In the statement, without the modifiers.
    pub columns: Range<usize>,
    /// `(r)`.
    pub advances: bool,
    /// `(ei)`.
    pub ends_inputs: bool,
    /// `!`.
    pub negated: bool,
    /// Bit n for the nth letter of `(xyzw)`.
    pub mask: u8,
}

pub(crate) type Operands = SmallVec<[Operand; 6]>;

pub(crate) enum Fault {
    Syntax(ParseError),
    Register(Range<usize>),
    Modifier(Range<usize>),
}

pub(crate) struct Parser {
    parser: LineParser<Kind>,
    folded: String,
}

impl Parser {
    pub fn new() -> Self {
        Self { parser: LineParser::new(tree_sitter_ir3::LANGUAGE), folded: String::new() }
    }

    /// The operands of a statement, whose head ends at `start`.
    pub fn operands(&mut self, statement: &str, start: usize, operands: &mut Operands) -> Result<(), Fault> {
        if start == statement.len() {
            return Ok(());
        }
        // The last character of the opcode stands in for the whole head.
        let (shift, text) = (start - 1, &statement[start - 1..]);
        let shifted = |range: Range<usize>| range.start + shift..range.end + shift;
        self.fold(text);
        let mut nodes = self.parser.parse(&self.folded).map_err(|error| match error {
            ParseError::Invalid(columns) => Fault::Syntax(ParseError::Invalid(shifted(columns))),
            other => Fault::Syntax(other),
        })?;
        let invalid = |columns| Fault::Syntax(ParseError::Invalid(shifted(columns)));
        let instruction = nodes.next().filter(|node| node.kind() == Kind::Instruction && node.range().start == 0);
        let instruction = instruction.ok_or_else(|| invalid(1..text.len()))?;
        if instruction.range().end < text.len() {
            let rest = text[instruction.range().end..].trim_start();
            return Err(invalid(text.len() - rest.len()..text.len()));
        }
        for node in instruction.children() {
            operands.push(Reading { statement, shift }.operand(node)?);
        }
        Ok(())
    }

    /// Lines that differ only in their components, widths or modifiers share one parse. No column moves.
    fn fold(&mut self, text: &str) {
        let mut bytes = std::mem::take(&mut self.folded).into_bytes();
        bytes.clear();
        bytes.extend_from_slice(text.as_bytes());
        bytes[0] = b'a';
        let mut at = 1;
        while at < bytes.len() {
            match bytes[at..] {
                [b'.', b'w'..=b'z', ..] => bytes[at + 1] = b'x',
                [b'h', b'r' | b'c', b'0'..=b'9', ..] => bytes[at..at + 2].copy_from_slice(b"r0"),
                [b'c', b'0'..=b'9', ..] if matches!(bytes[at - 1], b' ' | b')') => bytes[at] = b'r',
                [b'(', b'n', b'e', b'g', b')', ..] | [b'(', b'a', b'b', b's', b')', ..] => {
                    bytes[at..at + 5].fill(b' ');
                }
                [b'(', b'l', b'a', b's', b't', b')', ..] => bytes[at..at + 6].fill(b' '),
                _ => {}
            }
            at += 1;
        }
        self.folded = String::from_utf8(bytes).expect("only ASCII was replaced, by ASCII");
    }
}

struct Reading<'a> {
    statement: &'a str,
    /// From a node's columns to the statement's.
    shift: usize,
}

impl Reading<'_> {
    fn columns(&self, node: Node<Kind>) -> Range<usize> {
        let range = node.range();
        range.start + self.shift..range.end + self.shift
    }

    fn text(&self, node: Node<Kind>) -> &str {
        self.statement.get(self.columns(node)).unwrap_or_default()
    }

    fn register(&self, node: Node<Kind>) -> Result<Register, Fault> {
        Register::parse(self.text(node)).ok_or_else(|| Fault::Register(self.columns(node)))
    }

    /// The first number among a node's children, with its sign.
    fn offset(&self, node: Node<Kind>) -> i32 {
        let number = node.child(Kind::Number).and_then(|number| integer(self.text(number))).unwrap_or(0);
        let number = number.clamp(-0x7fff_ffff, 0x7fff_ffff) as i32;
        if node.child(Kind::Minus).is_some() { -number } else { number }
    }

    fn operand(&self, node: Node<Kind>) -> Result<Operand, Fault> {
        let mut operand = Operand { columns: self.columns(node), ..Operand::default() };
        for part in node.children() {
            operand.value = match part.kind() {
                Kind::Modifier => {
                    self.modify(&mut operand, part)?;
                    continue;
                }
                Kind::Not => {
                    operand.negated = true;
                    continue;
                }
                Kind::Register | Kind::Constant => Value::Register(self.register(part)?),
                Kind::Number => integer(self.text(part)).map_or(Value::Other, Value::Number),
                Kind::Relative => {
                    let file = match self.text(part).as_bytes() {
                        [b'r', ..] => File::Full,
                        [b'h', b'r', ..] => File::Half,
                        _ => File::Constant,
                    };
                    Value::Relative(file, self.offset(part))
                }
                Kind::Address => {
                    let registers = part.children().filter(|it| matches!(it.kind(), Kind::Register | Kind::Constant));
                    let mut registers = registers.map(|it| self.register(it));
                    let (base, index) = (registers.next().transpose()?, registers.next().transpose()?);
                    Value::Address { base, index, offset: self.offset(part) }
                }
                Kind::Target => match part.child(Kind::Name) {
                    Some(name) => Value::Label(self.columns(name)),
                    None => Value::Offset(self.offset(part)),
                },
                _ => continue,
            };
            operand.columns = self.columns(part);
            break;
        }
        Ok(operand)
    }

    fn modify(&self, operand: &mut Operand, node: Node<Kind>) -> Result<(), Fault> {
        match self.text(node) {
            "(r)" => operand.advances = true,
            "(ei)" => operand.ends_inputs = true,
            "(sat)" | "(absneg)" | "(even)" | "(pos_infinity)" | "(neg_infinity)" => {}
            "(f16)" | "(f32)" | "(u16)" | "(u32)" | "(s16)" | "(s32)" | "(u8)" | "(s8)" | "(u8_32)" | "(u64)" => {}
            other => {
                let mut letters = other.trim_matches(['(', ')']).bytes();
                let mask = letters.try_fold(0, |mask, letter| Some(mask | 1 << component(letter)?));
                operand.mask = mask.ok_or_else(|| Fault::Modifier(self.columns(node)))?;
            }
        }
        Ok(())
    }
}

pub(crate) fn integer(text: &str) -> Option<i64> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|bits| bits as i64),
        None => text.parse().ok(),
    }
}
