//! The shape of a line: its text with each number folded to `0` and each run of blanks to one space.
//!
//! `v_add_f32  v12, 0x3f80, v[4:5]` has the shape `v_add_f0 v0, 0x0, v[0:0]`. A grammar never names a digit,
//! so lines of one shape have one parse, and a large kernel has few shapes.

/// With room for every 16-bit index, no index has to be checked.
const ROOM: usize = 1 << u16::BITS;

pub struct Shape {
    folds: &'static Folds,
    bytes: Box<[u8; ROOM]>,
    /// For each byte of the shape, and for its end, the column in the real line.
    columns: Box<[u16; ROOM]>,
    len: u16,
}

const DIGIT: u8 = 1;
const BLANK: u8 = 2;
const HEX_PREFIX: u8 = 4;

#[derive(Clone, Copy)]
#[repr(align(4))]
struct Fold {
    stand_in: u8,
    /// What it may be the second byte of, and the first.
    continues: u8,
    starts: u8,
}

type Folds = [Fold; 256];

const fn folds(with_components: bool) -> Folds {
    let mut folds = [Fold { stand_in: 0, continues: 0, starts: 0 }; 256];
    let mut byte = 0;
    while byte < 256 {
        let (stand_in, continues, starts) = match byte as u8 {
            b'0'..=b'9' => (b'0', DIGIT, DIGIT | HEX_PREFIX),
            b' ' | b'\t' => (b' ', BLANK, BLANK),
            x @ (b'x' | b'X') => (x, HEX_PREFIX, 0),
            b'w'..=b'z' if with_components => (b'x', 0, 0),
            other => (other, 0, 0),
        };
        folds[byte] = Fold { stand_in, continues, starts };
        byte += 1;
    }
    folds
}

impl Shape {
    /// The most bytes at the start of a line that can be left as they are.
    pub const MAX_KEPT: usize = 32;

    /// `with_components` folds the letters `w` to `z` to `x` as well.
    pub fn new(with_components: bool) -> Self {
        let folds = if with_components { &const { folds(true) } } else { &const { folds(false) } };
        Self { folds, bytes: zeroes(), columns: zeroes(), len: 0 }
    }

    /// Whether this byte of a shape stands for a letter that may differ.
    pub fn is_component(&self, byte: u8) -> bool {
        byte == b'x' && self.folds[usize::from(b'y')].stand_in == byte
    }

    /// `line` is shorter than 65,535 bytes. The first `kept`  of them are not folded.
    pub fn fold(&mut self, line: &[u8], kept: usize) {
        let (folds, bytes, columns) = (self.folds, &mut *self.bytes, &mut *self.columns);
        bytes[..kept].copy_from_slice(&line[..kept]);
        (0..).zip(&mut columns[..Self::MAX_KEPT]).for_each(|(at, column)| *column = at);
        let (mut len, mut at, mut started) = (kept as u16, kept, 0);
        while let Some(&byte) = line.get(at) {
            // Always store, and advance only at the start of a run: this keeps the loop free of hard branches.
            let fold = &folds[usize::from(byte)];
            (bytes[usize::from(len)], columns[usize::from(len)]) = (fold.stand_in, at as u16);
            let continued = fold.continues & std::mem::replace(&mut started, fold.starts);
            at += 1;
            if continued != HEX_PREFIX {
                len += u16::from(continued == 0);
            } else {
                let digits = hex_digits_at(line, at);
                (bytes[usize::from(len + 1)], columns[usize::from(len + 1)]) = (b'0', at as u16);
                (len, at) = (len + 1 + u16::from(digits > 0), at + digits);
            }
        }
        (columns[usize::from(len)], self.len) = (line.len() as u16, len);
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len.into()]
    }

    #[inline]
    pub fn columns(&self) -> &[u16] {
        &self.columns[..=self.len.into()]
    }

    /// The column in the real line.
    #[inline]
    pub fn column(&self, in_shape: u16) -> u16 {
        self.columns[usize::from(in_shape)]
    }
}

fn zeroes<T: Clone + Default>() -> Box<[T; ROOM]> {
    vec![T::default(); ROOM].try_into().ok().expect("it has that length")
}

/// How many there are, if `at` follows a `0x` that begins a word, unlike the one in `m10x4`.
#[inline(never)]
fn hex_digits_at(line: &[u8], at: usize) -> usize {
    let begins_word = at < 3 || !(line[at - 3].is_ascii_alphanumeric() || line[at - 3] == b'_');
    if line[at - 2] == b'0' && begins_word {
        line[at..].iter().take_while(|byte| byte.is_ascii_hexdigit()).count()
    } else {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_blanks_fold() {
        let mut shape = Shape::new(false);
        shape.fold(b"op_10x4f16\t v12, 0x3fA0, 0xg", 0);
        assert_eq!(shape.bytes(), b"op_0x0f0 v0, 0x0, 0xg");
        assert_eq!(shape.columns()[9..17], [12, 13, 15, 16, 17, 18, 19, 23]);
    }
}
