//! Text on its way into a spreadsheet and back.

use std::borrow::Cow;

use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;

const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// A spreadsheet that expects another delimiter than ours starts a cell after each of these, even within our quotes.
const BREAKS: [char; 4] = [';', '\t', '\r', '\n'];

/// A byte-order mark overrides the encoding. None is guessed, since a wrong guess would change text without a word.
pub fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>, NotText> {
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    let line = || text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
    if is_malformed { Err(NotText { line: line(), encoding: encoding.name() }) } else { Ok(text) }
}

#[derive(Debug, thiserror::Error)]
#[error("line {line} is not in the encoding {encoding}; save the file as UTF-8")]
pub struct NotText {
    line: usize,
    encoding: &'static str,
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula, or that reading would trim.
pub fn guard(text: &str) -> String {
    let guarded = |(at, piece): (usize, &str)| [if at > 0 && is_formula(piece) { "'" } else { "" }, piece].concat();
    let text: String = text.split_inclusive(BREAKS).enumerate().map(guarded).collect();
    if needs_guard(&text) { format!("'{text}") } else { text }
}

/// Undoes [`guard`], and trims any other text.
pub fn unguard(cell: &str) -> String {
    let text = cell.trim_start().strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell.trim());
    let bare = |(at, piece)| str::strip_prefix(piece, '\'').filter(|rest| at > 0 && is_formula(rest)).unwrap_or(piece);
    text.split_inclusive(BREAKS).enumerate().map(bare).collect()
}

/// Both look past apostrophes, so that text which only seems guarded comes back unchanged too.
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(FORMULA_SIGNS) || text != text.trim()
}

fn is_formula(piece: &str) -> bool {
    piece.trim_start_matches(['\'', '"']).starts_with(FORMULA_SIGNS)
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
        let letters = ["", "'", "=", "-", "@", " ", "\t", "\r", "a", ";"];
        for index in 0..letters.len().pow(4) {
            let text: String = (0..4).map(|place| letters[index / letters.len().pow(place) % letters.len()]).collect();
            let cell = guard(&text);
            assert_eq!(unguard(&cell), text);
            assert!(!cell.starts_with(['=', '-', '@', ' ', '\t', '\r']), "{cell:?}");
            assert!(!cell.split([';', '\t', '\r']).any(|piece| piece.starts_with(['=', '-', '@'])), "{cell:?}");
        }
    }
}
