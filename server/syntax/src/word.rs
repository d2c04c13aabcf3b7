//! Where words, blanks and lines end.

use wide::u8x16;

/// The bytes that a kind of word is made of.
pub struct Alphabet([bool; 256]);

impl Alphabet {
    /// Letters, digits and these.
    pub const fn with(signs: &[u8]) -> Self {
        let (mut members, mut at) = ([false; 256], 0);
        while at < members.len() {
            members[at] = (at as u8).is_ascii_alphanumeric();
            at += 1;
        }
        at = 0;
        while at < signs.len() {
            members[signs[at] as usize] = true;
            at += 1;
        }
        Self(members)
    }

    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// The length of the word that `text` starts with.
    #[inline]
    pub fn word_len(&self, text: &[u8]) -> usize {
        text.iter().position(|&byte| !self.has(byte)).unwrap_or(text.len())
    }
}

/// The first byte from `at` on that is not white space.
#[inline]
pub fn skip_blanks(bytes: &[u8], mut at: usize) -> usize {
    let is_blank = |at: usize| bytes.get(at).is_some_and(|&byte| byte <= b' ' && byte.is_ascii_whitespace());
    if !is_blank(at) || !is_blank(at + 1) {
        return at + usize::from(is_blank(at));
    }
    // Listings are mostly blanks.
    while let Some(chunk) = bytes[at..].first_chunk() {
        match places_of(b' ', chunk) {
            u16::MAX => at += chunk.len(),
            blanks => {
                at += blanks.trailing_ones() as usize;
                break;
            }
        }
    }
    while is_blank(at) {
        at += 1;
    }
    at
}

/// The text without the white space at its end.
#[inline]
pub fn trim_end(mut text: &str) -> &str {
    while let Some(rest) = text.strip_suffix("                ") {
        text = rest;
    }
    let blanks =
        text.as_bytes().last_chunk().filter(|_| text.ends_with("  ")).map_or(0, |chunk| places_of(b' ', chunk));
    text = &text[..text.len() - blanks.leading_ones() as usize];
    text.trim_ascii_end()
}

/// Calls `visit` with the offset of each CR and LF. Lines are too short for `memchr` to get going.
#[inline]
pub fn each_line_break(text: &[u8], mut visit: impl FnMut(usize)) {
    let (blocks, rest) = text.as_chunks::<64>();
    for (index, block) in blocks.iter().enumerate() {
        let breaks = block.as_chunks().0.iter().map(|chunk| places_of(b'\n', chunk) | places_of(b'\r', chunk));
        let mut breaks = breaks.rfold(0, |later, these| later << 16 | u64::from(these));
        while breaks != 0 {
            visit(64 * index + breaks.trailing_zeros() as usize);
            breaks &= breaks - 1;
        }
    }
    memchr::memchr2_iter(b'\n', b'\r', rest).for_each(|at| visit(64 * blocks.len() + at));
}

#[inline]
fn places_of(byte: u8, chunk: &[u8; 16]) -> u16 {
    u8x16::from_array(*chunk).simd_eq(u8x16::splat(byte)).to_bitmask() as u16
}
