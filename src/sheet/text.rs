//! Text on its way into a spreadsheet and back.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use unicode_normalization::UnicodeNormalization;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    Encoding::for_label(csv_nose::detect_encoding(bytes).name.as_bytes()).unwrap_or(UTF_8).decode(bytes).0
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula, or that reading would trim.
pub fn guard(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`guard`], and trims any other text.
pub fn unguard(cell: &str) -> &str {
    cell.trim_start().strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell.trim())
}

/// It looks past apostrophes, so that text which only seems guarded comes back unchanged too.
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || text != text.trim()
}

/// What two headings share if they differ only in case, spacing, or the way that accents are stored.
pub fn folded(heading: &str) -> String {
    let counts = |letter: &char| !letter.is_whitespace() && !"_-".contains(*letter);
    heading.nfkc().filter(counts).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_text_comes_back_unchanged_and_is_no_formula() {
        let letters = ["", "'", "=", "-", "@", " ", "\t", "\r", "a"];
        for index in 0..letters.len().pow(4) {
            let text: String = (0..4).map(|place| letters[index / letters.len().pow(place) % letters.len()]).collect();
            let cell = guard(&text);
            assert_eq!(unguard(&cell), text);
            assert!(!cell.starts_with(['=', '-', '@', ' ', '\t', '\r']), "{cell:?}");
        }
    }
}
