//! Text that is not UTF-8, as Windows programs save it.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The lines that a guess goes by. More would take long, and tell no more.
const SAMPLED_LINES: usize = 256;
const SAMPLED_LINE_BYTES: usize = 1024;

/// How to read the parts of a text that are not UTF-8. Joined files may have both kinds.
#[derive(Clone, Copy)]
pub struct CodePage(&'static Encoding);

impl CodePage {
    /// The likeliest code page of a text, going by its lines that are not UTF-8.
    pub fn of(text: &[u8]) -> Self {
        if str::from_utf8(text).is_ok() {
            return Self(encoding_rs::WINDOWS_1252);
        }

        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        for line in lines
            .filter(|line| str::from_utf8(line).is_err())
            .take(SAMPLED_LINES)
        {
            detector.feed(&line[..line.len().min(SAMPLED_LINE_BYTES)], false);
        }
        Self(detector.guess(None, Utf8Detection::Deny))
    }

    /// The code page of this name, such as `windows-1250`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Encoding::for_label(name.as_bytes()).map(Self)
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.name()
    }

    /// Some bytes as text.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        let in_code_page = |_| self.0.decode_without_bom_handling(bytes).0;
        str::from_utf8(bytes).map_or_else(in_code_page, Cow::Borrowed)
    }

    /// A text of which only some lines may be in this code page.
    pub(crate) fn decode_lines(self, bytes: &[u8]) -> String {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        lines.map(|line| self.decode(line)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_back_from_each_code_page_of_windows() {
        for (encoding, name) in [
            (encoding_rs::WINDOWS_1252, "Hübner, Müller – O’Kelly"),
            (encoding_rs::WINDOWS_1250, "Dvořák, Jiří – Škoda, Čeněk"),
            (encoding_rs::WINDOWS_1251, "Ботвинник, Михаил"),
        ] {
            let tag = format!("[White \"{name}\"]\n");
            let bytes = encoding.encode(&tag).0;

            assert_eq!(CodePage::of(&bytes).decode(&bytes), tag);
            assert_eq!(CodePage::of(&bytes).decode(tag.as_bytes()), tag);
        }
    }
}
