//! The codes of short texts, such as moves, without a search for each row.

use arrow_array::StringArray;

use crate::checking::texts::Texts;

/// More than a position of chess has names of moves, so that few of them share a slot.
const SLOTS: usize = 4096;

/// A text of up to seven bytes is one number: its bytes, and above them its length. No text is this.
const NO_TEXT: u64 = u64::MAX;

/// The short text that was last met in each slot, with its code.
#[derive(Default)]
pub struct RecentTexts(Vec<(u64, i64)>);

impl RecentTexts {
    /// The code that `texts` gives to the text in a row of an array.
    #[inline(always)]
    pub fn code(&mut self, array: &StringArray, row: usize, texts: &mut Texts) -> i64 {
        let start = array.value_offsets()[row] as usize;
        let length = array.value_offsets()[row + 1] as usize - start;

        let window = array.value_data()[start..]
            .first_chunk()
            .filter(|_| length < 8);
        let Some(&window) = window else {
            return texts.code(array.value(row));
        };
        let number = u64::from_le_bytes(window) & ((1 << (8 * length)) - 1) | (length as u64) << 56;

        if self.0.is_empty() {
            self.0 = vec![(NO_TEXT, 0); SLOTS];
        }
        let hash = number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2());
        let slot = &mut self.0[hash as usize];
        if slot.0 != number {
            *slot = (number, texts.code(array.value(row)));
        }
        slot.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_text_gets_its_own_code_whatever_follows_it() {
        let words = [
            "Ra1",
            "Ra1+",
            "",
            "Ra1\0",
            "Ra1",
            "a long remark",
            "",
            "Ra1+",
            "Ra1",
        ];
        let array = StringArray::from(words.to_vec());
        let (mut recent, mut texts) = (RecentTexts::default(), Texts::new());

        for (row, word) in words.into_iter().enumerate() {
            assert_eq!(recent.code(&array, row, &mut texts), texts.code(word));
        }
    }
}
