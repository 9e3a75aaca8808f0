//! Reads CSV and its kin.

use csv_nose::Sniffer;

use super::{
    Decimal, Error,
    grid::{Cell, Grid, Line},
    text::decode,
};

/// A last line of our own. The parser lets an unclosed quote swallow all later rows, and then this one too.
const END: &str = "\u{4}";

pub fn read(bytes: &[u8], delimiter: Option<u8>) -> Result<Grid, Error> {
    let text = decode(bytes);
    let sniffed = || Some(Sniffer::new().sniff_bytes(text.as_bytes()).ok()?.dialect.delimiter);
    let delimiter = delimiter.or_else(sniffed).unwrap_or(b',');
    let text = format!("{}\n{END}", without_spaces_before_quotes(&text, delimiter.into()));
    let mut format = csv::ReaderBuilder::new();
    let reader = format.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut lines, mut number) = (Vec::new(), 0);
    for record in reader.into_records() {
        let record = record.map_err(|error| Error::row(number + 1, error))?;
        number += rows_begun(text.as_bytes(), record.position().map_or(0, |position| position.byte() as usize));
        lines.extend(Line::unless_empty(number, record.iter().map(Cell::typed).collect()));
    }
    if lines.pop().is_none_or(|last| last.cells != [Cell::typed(END)]) {
        return Err(Error::row(number, "a quote opens here and is never closed; close it, or remove it"));
    }
    // Spreadsheets separate by semicolons where the comma is taken for decimals.
    Ok(Grid { name: String::new(), lines, usual_decimal: (delimiter != b';').then_some(Decimal::Point) })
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
