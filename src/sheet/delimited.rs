//! Reads CSV and its kin.

use std::cmp::Reverse;

use encoding_rs::UTF_8;

use super::{
    Decimal, Error, Hints,
    grid::{Cell, Grid, Line},
    lexicon::{DEEPEST, Lexicon},
    text::decode,
};
use crate::limits;

/// More than the largest pool, with its titles, its header and [`END`].
const MOST_LINES: usize = limits::POOL + DEEPEST + 2;

/// A last line of our own. The parser lets an unclosed quote swallow all later rows, and then this one too.
const END: &str = "\u{4}";

pub fn read(bytes: &[u8], hints: &Hints, lexicon: &Lexicon) -> Result<Grid, Error> {
    let cure =
        "or name its own, such as --encoding windows-1252 for Excel's plain CSV in the Americas and western Europe";
    let text =
        decode(bytes, hints.encoding.unwrap_or(UTF_8)).map_err(|error| Error::File(format!("{error}, {cure}")))?;
    let text = format!("{text}\n{END}");
    // The study's names are known, so the right delimiter is the one that brings them out. A title misleads a sniffer.
    let named = |delimiter: &u8| Reverse(lexicon.search(&lines(&text, *delimiter, DEEPEST)).map(|found| found.named));
    let delimiter = hints.delimiter.or_else(|| b",;\t|".iter().copied().min_by_key(named)).unwrap_or(b',');
    let mut lines = lines(&without_spaces_before_quotes(&text, delimiter.into()), delimiter, MOST_LINES);
    if lines.len() == MOST_LINES {
        return Err(Error::File(format!("has more than {} rows; split it", limits::POOL)));
    }
    if let Some(last) = lines.pop().filter(|last| last.cells != [Cell::typed(END)]) {
        return Err(Error::row(last.number, "a quote opens here and is never closed; close it, or remove it"));
    }
    // Spreadsheets separate by semicolons where the comma is taken for decimals.
    let usual_decimal = (delimiter != b';').then_some(Decimal::Point);
    Ok(Grid { name: String::new(), lines, usual_decimal, is_comma_separated: delimiter == b',' })
}

fn lines(text: &str, delimiter: u8, most: usize) -> Vec<Line> {
    let mut format = csv::ReaderBuilder::new();
    let reader = format.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut number = 0;
    // Reading cannot fail: the text is UTF-8 and in memory, and a row may have any length.
    let lines = reader.into_records().flatten().filter_map(|record| {
        number += rows_begun(text.as_bytes(), record.position().map_or(0, |position| position.byte() as usize));
        let swallower = record.iter().enumerate().position(|(column, cell)| ends_with_row(cell, column, delimiter));
        Some(Line { swallower, ..Line::unless_empty(number, record.iter().map(Cell::typed).collect())? })
    });
    lines.take(most).collect()
}

/// Two stray quotes in one column, such as ditto marks, make one cell of all that lies between them.
fn ends_with_row(cell: &str, column: usize, delimiter: u8) -> bool {
    cell.rsplit_once(['\r', '\n']).is_some_and(|(_, last)| {
        let cells = || last.split(char::from(delimiter));
        column > 1 && cells().count() == column + 1 && cells().any(|cell| cell.trim().starts_with(char::is_numeric))
    })
}

/// In `a, "b, c"`, the parser would take the quotes for text.
fn without_spaces_before_quotes(text: &str, delimiter: char) -> String {
    let pieces = text.split('"').enumerate().map(|(index, piece)| match piece.trim_end_matches(' ') {
        outside if index % 2 == 0 && outside.ends_with(delimiter) => outside,
        _ => piece,
    });
    pieces.collect::<Vec<_>>().join("\"")
}

/// One for the record that the parser began to look for at `start`, and one for each blank line that it skipped.
fn rows_begun(text: &[u8], start: usize) -> usize {
    let rest = &text[start.saturating_sub(1)..];
    let ends = &rest[..rest.iter().take_while(|byte| b"\r\n".contains(byte)).count()];
    usize::from(start == 0) + ends.len() - ends.windows(2).filter(|pair| pair == b"\r\n").count()
}
