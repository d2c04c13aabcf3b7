//! Builds a statement from the grammar's nodes.

use std::cell::RefCell;
use std::ops::Range;

use gpuasm_syntax::{Children, LineParser, ParseError};

use super::names::{Meaning, Names};
use crate::registers::{File, Register};
use crate::statement::{Operand, OperandKind, Place, Statement, Use};
use crate::table::{self, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Instruction,
    Guard,
    Destinations,
    Mnemonic,
    Modifier,
    Operand,
    Register,
    Identifier,
    Number,
    Reference,
    Brackets,
    Set,
    Annotation,
    #[strum(serialize = "!")]
    Not,
    BlockHeader,
    BlockFooter,
    Heading,
    RegisterMapping,
    NumberRange,
    #[strum(serialize = "mapping_kind")]
    MappingSign,
    NamePattern,
}

pub type Node<'a> = gpuasm_syntax::Node<'a, Kind>;

/// Parses one line, and hands its first node to `read`.
pub fn parse<T>(text: &str, read: impl FnOnce(Result<Option<Node>, ParseError>) -> T) -> T {
    thread_local! {
        static PARSER: RefCell<LineParser<Kind>> = RefCell::new(LineParser::new(tree_sitter_nvsass::LANGUAGE));
    }
    PARSER.with_borrow_mut(|parser| read(parser.parse(text).map(|mut nodes| nodes.next())))
}

#[derive(Debug)]
pub enum Fault {
    Invalid(String),
    Undefined(Range<usize>),
    /// turingas would evaluate part of it as Python.
    Script,
}

/// Reads SASS, with names if the dialect has them.
pub struct Builder<'a, 'n> {
    pub statement: &'n mut Statement<'a>,
    pub names: Option<&'n Names>,
}

impl<'a> Builder<'a, '_> {
    pub fn instruction(&mut self, node: Node<'a>) -> Result<(), Fault> {
        for child in node.children() {
            match child.kind() {
                Kind::Guard => self.statement.guard = Some(guard(child)?),
                Kind::Mnemonic => self.statement.mnemonic = child.text(),
                Kind::Modifier => self.statement.modifiers.push(child.text().trim_start_matches('.')),
                Kind::Operand => self.operand(child)?,
                _ => return Err(Fault::Invalid("SASS has no '=': results are the first operands".into())),
            }
        }
        Ok(())
    }

    fn operand(&mut self, node: Node<'a>) -> Result<(), Fault> {
        let first_use = self.statement.uses.len();
        let mut operand = Operand { kind: OperandKind::Other, text: node.text(), start: node.range().start };
        let (mut negated, mut keyword) = (false, "");
        for term in node.children() {
            match term.kind() {
                Kind::Not => negated = true,
                Kind::Register | Kind::Identifier => match self.mention(term, Place::Plain, negated)? {
                    Some(_) if matches!(operand.kind, OperandKind::Register(_)) => {
                        return Err(Fault::Invalid(format!("a comma is missing before {}", term.text())));
                    }
                    Some(kind) => operand.kind = kind,
                    None => (operand.kind, keyword) = (OperandKind::Name, term.text()),
                },
                Kind::Modifier => self.suffix(term, first_use),
                Kind::Brackets => {
                    let place = match std::mem::take(&mut keyword) {
                        "" if operand.text.starts_with('c') => Place::Index,
                        "" => Place::Address,
                        "desc" => Place::Descriptor,
                        "gdesc" => Place::MatrixDescriptor,
                        "cx" => Place::ConstantHandle,
                        _ => Place::Index,
                    };
                    operand.kind = OperandKind::Address;
                    self.brackets(term.children(), place)?;
                }
                Kind::Number if operand.kind == OperandKind::Other => operand.kind = OperandKind::Number,
                Kind::Reference if term.text().starts_with('`') && operand.kind == OperandKind::Other => {
                    let name = &term.text()[2..term.text().len() - 1];
                    operand = Operand { kind: OperandKind::Symbol, text: name, start: term.range().start + 2 };
                }
                Kind::Annotation => {
                    let start = term.range().start;
                    self.statement.annotation = Some(Operand { kind: OperandKind::Other, text: term.text(), start });
                }
                Kind::Set if self.statement.mnemonic != "DEPBAR" => return Err(Fault::Script),
                _ => {}
            }
        }
        self.statement.operands.push(operand);
        Ok(())
    }

    fn brackets(&mut self, terms: Children<'a, Kind>, place: Place) -> Result<(), Fault> {
        let mut last_use = self.statement.uses.len();
        for term in terms {
            match term.kind() {
                Kind::Register | Kind::Identifier => {
                    last_use = self.statement.uses.len();
                    if self.mention(term, place, false)?.is_none() && self.is_undefined(term.text()) {
                        return Err(Fault::Undefined(term.range()));
                    }
                }
                Kind::Modifier => self.suffix(term, last_use),
                Kind::Brackets => self.brackets(term.children(), Place::Index)?,
                Kind::Set => return Err(Fault::Script),
                _ => {}
            }
        }
        Ok(())
    }

    /// Records a register. Returns `None` for a word that is neither a register nor a declared name.
    fn mention(&mut self, term: Node<'a>, place: Place, negated: bool) -> Result<Option<OperandKind>, Fault> {
        let text = term.text();
        let register = match self.names.and_then(|names| names.get(text)) {
            Some(Meaning::Register(register)) => register,
            Some(Meaning::Constant) => return Ok(Some(OperandKind::Other)),
            None if text == "CC" => Register::CARRY,
            None if term.kind() == Kind::Identifier || !text.starts_with(['R', 'U', 'P']) => return Ok(None),
            None if text == "PR" => return Ok(Some(OperandKind::Predicates(File::Predicate))),
            None if text == "UPR" => return Ok(Some(OperandKind::Predicates(File::UniformPredicate))),
            None => register(text)?,
        };
        let operand = self.statement.operands.len();
        self.statement.uses.push(Use { register, columns: term.range(), operand, place, len: None, negated });
        Ok(Some(OperandKind::Register(register.file)))
    }

    /// A modifier on the register that became this use.
    fn suffix(&mut self, modifier: Node<'a>, index: usize) {
        let mention = self.statement.uses.get_mut(index);
        match (modifier.text(), mention) {
            (".reuse", _) => self.statement.reuses = true,
            (".CC", _) => self.statement.sets_carry = Some(modifier.range()),
            (".64" | ".F32x2", Some(mention)) => mention.len = Some(2),
            (".U32" | ".F32", Some(mention)) => mention.len = Some(1),
            _ => {}
        }
    }

    /// Keywords are in capitals, and arithmetic and plain memory accesses have next to none.
    fn is_undefined(&self, word: &str) -> bool {
        let takes_no_keyword = || {
            table::find(self.statement.mnemonic).is_some_and(|opcode| {
                use Unit::{Alu, Convert, Fma, Fp64, Global, Half, Math, Matrix, Multiply, Narrow, Shared};
                matches!(
                    opcode.unit,
                    Alu | Convert | Fma | Fp64 | Global | Half | Math | Matrix | Multiply | Narrow | Shared
                ) && opcode.name != "FSWZADD"
            })
        };
        let is_name =
            word.bytes().any(|letter| letter.is_ascii_lowercase()) || (self.names.is_some() && takes_no_keyword());
        is_name && !matches!(word, "blockDim" | "gridDim" | "Rpc" | "INF" | "NAN" | "QNAN" | "SNAN")
    }

    /// The first operand that is a name without a meaning. Labels are not for this to judge.
    pub fn undefined_name(&self) -> Option<Range<usize>> {
        let names = self.statement.operands.iter().filter(|operand| operand.kind == OperandKind::Name);
        names.filter(|operand| !operand.text.starts_with('$')).find_map(|operand| {
            let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
            let start = operand.text.find(is_word)?;
            let word = operand.text[start..].split(|letter| !is_word(letter)).next()?;
            self.is_undefined(word).then(|| operand.start + start..operand.start + start + word.len())
        })
    }
}

pub fn register(text: &str) -> Result<Register, Fault> {
    Register::parse(text).ok_or_else(|| Fault::Invalid(format!("there is no register {text}")))
}

pub fn guard(node: Node) -> Result<Use, Fault> {
    let name = node.text().trim_start_matches(['@', '!']);
    let register = Register::parse(name).filter(|register| register.file.is_predicate());
    let register = register.ok_or_else(|| Fault::Invalid(format!("{name} is not a predicate")))?;
    let columns = node.range().end - name.len()..node.range().end;
    Ok(Use { register, columns, operand: 0, place: Place::Plain, len: None, negated: node.text().starts_with("@!") })
}
