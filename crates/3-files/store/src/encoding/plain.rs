//! Parquet's plain encoding of texts: each follows its length, which takes four bytes.

/// Appends one text.
#[inline]
pub fn push_text(plain: &mut Vec<u8>, text: &str) {
    // A page that is too long for this length is refused as a whole.
    plain.extend((text.len() as u32).to_le_bytes());
    plain.extend(text.as_bytes());
}

/// The texts, as far as they are whole.
pub fn texts_in(mut plain: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = plain.split_first_chunk()?;
        let (text, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        plain = rest;
        Some(text)
    })
}
