//! Expressions, with llvm-mc's arithmetic: 64 bits that wrap, comparisons that give -1, and a logical `>>`.

use compact_str::CompactString;

use super::Kind;
use super::words::split_name;

pub type Node<'a> = gpuasm_syntax::Node<'a, Kind>;

const FUNCTIONS: [&str; 3] = ["max", "or", "alignto"];

/// An expression with everything in it that has a value worked out.
#[derive(Clone, Hash)]
pub enum Expression {
    Value(i64),
    /// A symbol that has no value yet.
    Symbol(CompactString),
    /// `.`: this many bytes into the code, if they were counted.
    Address(Option<i64>),
    /// An operator or function, and its operands.
    Apply(CompactString, Box<[Expression]>),
    Invalid,
}

impl Expression {
    /// `here` is the value of `.`.
    pub fn fold(node: Node, evaluate: &impl Fn(Node) -> Option<i64>, here: Option<i64>) -> Self {
        if let Some(value) = evaluate(node) {
            return Self::Value(value);
        }
        let fold = |node| Self::fold(node, evaluate, here);
        let mut children = node.children();
        match (node.kind(), children.next(), children.next(), children.next()) {
            (Kind::Identifier, ..) if node.text() == "." => Self::Address(here),
            (Kind::Identifier | Kind::Register | Kind::String, ..) => Self::Symbol(split_name(node.text()).0.into()),
            (Kind::Parenthesized | Kind::List, Some(inner), None, _) => fold(inner),
            (Kind::UnaryExpression, Some(operator), Some(operand), _) => {
                Self::Apply(operator.text().into(), [fold(operand)].into())
            }
            (Kind::BinaryExpression, Some(left), Some(operator), Some(right)) => {
                Self::Apply(operator.text().into(), [fold(left), fold(right)].into())
            }
            (Kind::Call, Some(name), ..) if FUNCTIONS.contains(&name.text()) => {
                Self::Apply(name.text().into(), node.children().skip(1).map(fold).collect())
            }
            _ => Self::Invalid,
        }
    }

    #[inline]
    pub fn value(&self) -> Option<i64> {
        if let Self::Value(value) = self { Some(*value) } else { None }
    }

    pub fn mentions(&self, symbol: &str) -> bool {
        match self {
            Self::Symbol(name) => name == symbol,
            Self::Apply(_, operands) => operands.iter().any(|operand| operand.mentions(symbol)),
            Self::Value(_) | Self::Address(_) | Self::Invalid => false,
        }
    }
}

#[inline]
pub fn evaluate(node: Node, lookup: &impl Fn(&str) -> Option<i64>) -> Option<i64> {
    match node.kind() {
        Kind::Number => integer(node.text()),
        Kind::Identifier | Kind::Register => lookup(node.text()),
        _ => evaluate_compound(node, lookup),
    }
}

fn evaluate_compound(node: Node, lookup: &impl Fn(&str) -> Option<i64>) -> Option<i64> {
    let mut children = node.children();
    match node.kind() {
        Kind::BinaryExpression => {
            let (left, operator, right) = (children.next()?, children.next()?, children.next()?);
            apply(operator.text(), &[evaluate(left, lookup)?, evaluate(right, lookup)?])
        }
        Kind::UnaryExpression => apply(children.next()?.text(), &[evaluate(children.next()?, lookup)?]),
        Kind::Parenthesized | Kind::List => evaluate(children.next()?, lookup).filter(|_| children.next().is_none()),
        Kind::Call => {
            let name = children.next().filter(|name| FUNCTIONS.contains(&name.text()))?;
            apply(name.text(), &children.map(|it| evaluate(it, lookup)).collect::<Option<Vec<i64>>>()?)
        }
        Kind::String => lookup(split_name(node.text()).0),
        Kind::Float => node.text().parse().ok().map(|float: f64| float.to_bits() as i64),
        Kind::Character => character(node.text()),
        _ => None,
    }
}

#[inline]
pub fn apply(operator: &str, operands: &[i64]) -> Option<i64> {
    let truth = |holds: bool| -i64::from(holds);
    Some(match (operator, operands) {
        ("+", &[left, right]) => left.wrapping_add(right),
        ("-", &[left, right]) => left.wrapping_sub(right),
        ("*", &[left, right]) => left.wrapping_mul(right),
        ("/", &[left, right]) if right != 0 => left.wrapping_div(right),
        ("%", &[left, right]) if right != 0 => left.wrapping_rem(right),
        ("<<", &[left, right]) => left.wrapping_shl(right as u32),
        (">>", &[left, right]) => (left as u64).wrapping_shr(right as u32) as i64,
        ("&", &[left, right]) => left & right,
        ("|", &[left, right]) => left | right,
        ("^", &[left, right]) => left ^ right,
        ("!", &[left, right]) => left | !right,
        ("==", &[left, right]) => truth(left == right),
        ("!=" | "<>", &[left, right]) => truth(left != right),
        ("<", &[left, right]) => truth(left < right),
        ("<=", &[left, right]) => truth(left <= right),
        (">", &[left, right]) => truth(left > right),
        (">=", &[left, right]) => truth(left >= right),
        ("&&", &[left, right]) => (left != 0 && right != 0).into(),
        ("||", &[left, right]) => (left != 0 || right != 0).into(),
        ("+", &[value]) => value,
        ("-", &[value]) => value.wrapping_neg(),
        ("~", &[value]) => !value,
        ("!", &[value]) => (value == 0).into(),
        ("max", _) => operands.iter().copied().max()?,
        ("or", _) => operands.iter().copied().reduce(|all, one| all | one)?,
        ("alignto", &[value, alignment]) => (value as u64).checked_next_multiple_of(alignment as u64)? as i64,
        _ => return None,
    })
}

/// Decimal, `0x`, `0b` or octal, perhaps with a C suffix.
#[inline]
pub fn integer(text: &str) -> Option<i64> {
    let digit = |byte: u8| i64::from(byte - b'0');
    match *text.as_bytes() {
        [units @ b'0'..=b'9'] => Some(digit(units)),
        [tens @ b'1'..=b'9', units @ b'0'..=b'9'] => Some(10 * digit(tens) + digit(units)),
        [hundreds @ b'1'..=b'9', tens @ b'0'..=b'9', units @ b'0'..=b'9'] => {
            Some(100 * digit(hundreds) + 10 * digit(tens) + digit(units))
        }
        _ => long_integer(text),
    }
}

fn long_integer(text: &str) -> Option<i64> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', ..] => (8, text),
        [b'1'..=b'9', ..] => (10, text),
        _ => return None,
    };
    let parse = |digits: &str| u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'));
    parse(digits).or_else(|| parse(digits.trim_end_matches(['u', 'U', 'l', 'L']))).map(|value| value as i64)
}

fn character(text: &str) -> Option<i64> {
    Some(i64::from(match *text.as_bytes() {
        [_, b'\\', b't', _] => b'\t',
        [_, b'\\', b'n', _] => b'\n',
        [_, b'\\', b'r', _] => b'\r',
        [_, b'\\', b'b', _] => 8,
        [_, b'\\', b'f', _] => 12,
        [_, b'\\', byte, _] | [_, byte, _] => byte,
        _ => return None,
    }))
}
