//! The shape of a line: its text with each number folded to `0` and each run of blanks to one space.
//!
//! `v_add_f32  v12, 0x3f80, v[4:5]` has the shape `v_add_f0 v0, 0x0, v[0:0]`. A grammar never names a digit,
//! so lines of one shape have one parse, and a large kernel has few shapes.

use crate::leading_hex;

pub struct Shape {
    folds: &'static Folds,
    bytes: Vec<u8>,
    /// For each byte of the shape, and for its end, the column in the real line.
    columns: Vec<u16>,
    len: usize,
}

const DIGIT: u8 = 1;
const BLANK: u8 = 2;

/// Each byte's stand-in, and the run that it belongs to.
type Folds = [(u8, u8); 256];

const fn folds(with_components: bool) -> Folds {
    let mut folds = [(0, 0); 256];
    let mut byte = 0;
    while byte < 256 {
        folds[byte] = match byte as u8 {
            b'0'..=b'9' => (b'0', DIGIT),
            b' ' | b'\t' => (b' ', BLANK),
            b'w'..=b'z' if with_components => (b'x', 0),
            other => (other, 0),
        };
        byte += 1;
    }
    folds
}

impl Shape {
    /// `with_components` folds the letters `w` to `z` to `x` as well.
    pub fn new(with_components: bool) -> Self {
        let folds = if with_components { &const { folds(true) } } else { &const { folds(false) } };
        Self { folds, bytes: Vec::new(), columns: Vec::new(), len: 0 }
    }

    /// Whether this byte of a shape stands for a letter that may differ.
    pub fn is_component(&self, byte: u8) -> bool {
        byte == b'x' && self.folds[usize::from(b'y')].0 == byte
    }

    /// `line` is shorter than 65,536 bytes.
    pub fn fold(&mut self, line: &[u8]) {
        if self.bytes.len() <= line.len() {
            self.bytes.resize(line.len() + 1, 0);
            self.columns.resize(line.len() + 1, 0);
        }
        let (bytes, columns) = (&mut self.bytes[..=line.len()], &mut self.columns[..=line.len()]);
        let (mut len, mut at, mut previous_run) = (0, 0, 0);
        while let Some(&byte) = line.get(at) {
            // Always store, and advance only at the start of a run: this keeps the loop free of hard branches.
            let (folded, run) = self.folds[usize::from(byte)];
            bytes[len] = folded;
            columns[len] = at as u16;
            len += usize::from(run & previous_run == 0);
            at += 1;
            if byte | 0x20 == b'x' && previous_run == DIGIT && starts_hex_digits(line, at) {
                bytes[len] = b'0';
                columns[len] = at as u16;
                len += 1;
                at += leading_hex(&line[at..]).1;
            }
            previous_run = run;
        }
        columns[len] = line.len() as u16;
        self.len = len;
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    #[inline]
    pub fn columns(&self) -> &[u16] {
        &self.columns[..=self.len]
    }
}

/// Whether `at` follows a `0x` that begins a word, unlike the one in `m10x4`.
fn starts_hex_digits(line: &[u8], at: usize) -> bool {
    let begins_word = at < 3 || !(line[at - 3].is_ascii_alphanumeric() || line[at - 3] == b'_');
    line[at - 2] == b'0' && begins_word && line.get(at).is_some_and(u8::is_ascii_hexdigit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_blanks_fold() {
        let mut shape = Shape::new(false);
        shape.fold(b"op_10x4f16\t v12, 0x3fA0, 0xg");
        assert_eq!(shape.bytes(), b"op_0x0f0 v0, 0x0, 0xg");
        assert_eq!(shape.columns()[9..17], [12, 13, 15, 16, 17, 18, 19, 23]);
    }
}
