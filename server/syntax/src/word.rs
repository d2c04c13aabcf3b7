//! Where a word ends.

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
    if bytes.get(at).is_none_or(|&byte| byte > b' ') {
        return at;
    }
    // Listings are mostly blanks.
    while bytes[at..].starts_with(&[b' '; 32]) {
        at += 32;
    }
    while let Some(&chunk) = bytes[at..].first_chunk() {
        let others = u64::from_le_bytes(chunk) ^ u64::from_le_bytes([b' '; 8]);
        if others != 0 {
            at += others.trailing_zeros() as usize / 8;
            break;
        }
        at += 8;
    }
    while bytes.get(at).is_some_and(|&byte| byte <= b' ' && byte.is_ascii_whitespace()) {
        at += 1;
    }
    at
}

/// The text without the white space at its end.
#[inline]
pub fn trim_end(mut text: &str) -> &str {
    if !text.ends_with(' ') {
        return text.trim_ascii_end();
    }
    while let Some(rest) = text.strip_suffix("        ") {
        text = rest;
    }
    let others = text.as_bytes().last_chunk().map(|&chunk| u64::from_be_bytes(chunk) ^ u64::from_be_bytes([b' '; 8]));
    text[..text.len() - others.map_or(0, |others| others.trailing_zeros() as usize / 8)].trim_ascii_end()
}
