//! Expressions, with llvm-mc's arithmetic: 64 bits that wrap, comparisons that give -1, and a logical `>>`.

use compact_str::CompactString;

use super::Kind;
use super::words::split_name;

pub type Node<'a> = gpuasm_syntax::Node<'a, Kind>;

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
    #[inline]
    pub fn fold(node: Node, lookup: &impl Fn(&str) -> Self) -> Self {
        match node.kind() {
            Kind::Number => Self::from(integer(node.text())),
            _ => Self::fold_compound(node, lookup),
        }
    }

    fn fold_compound(node: Node, lookup: &impl Fn(&str) -> Self) -> Self {
        let mut children = node.children();
        match (node.kind(), children.next(), children.next(), children.next()) {
            (Kind::Identifier | Kind::Register, ..) => lookup(node.text()),
            (Kind::String, ..) => lookup(split_name(node.text()).0),
            (Kind::Float, ..) => node.text().parse().ok().map(|float: f64| float.to_bits() as i64).into(),
            (Kind::Character, ..) => character(node.text()).into(),
            (Kind::Parenthesized | Kind::List, Some(inner), None, _) => Self::fold(inner, lookup),
            (Kind::UnaryExpression, Some(operator), Some(operand), _) => match Self::fold(operand, lookup) {
                Self::Value(value) => apply(operator.text(), &[value]).into(),
                operand => Self::Apply(operator.text().into(), [operand].into()),
            },
            (Kind::BinaryExpression, Some(left), Some(operator), Some(right)) => {
                match [Self::fold(left, lookup), Self::fold(right, lookup)] {
                    [Self::Value(left), Self::Value(right)] => apply(operator.text(), &[left, right]).into(),
                    operands => Self::Apply(operator.text().into(), operands.into()),
                }
            }
            (Kind::Call, Some(name), ..) if matches!(name.text(), "max" | "or" | "alignto") => {
                let operands: Box<[Self]> = node.children().skip(1).map(|it| Self::fold(it, lookup)).collect();
                match operands.iter().map(Self::value).collect::<Option<Vec<i64>>>() {
                    Some(values) => apply(name.text(), &values).into(),
                    None => Self::Apply(name.text().into(), operands),
                }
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

impl From<Option<i64>> for Expression {
    #[inline]
    fn from(value: Option<i64>) -> Self {
        value.map_or(Self::Invalid, Self::Value)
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
    let (radix, digits) = match text.as_bytes() {
        [digit @ b'0'..=b'9'] => return Some((digit - b'0').into()),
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
