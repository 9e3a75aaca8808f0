//! Reads xlsx, and the other workbooks that calamine knows.

use std::io::{Cursor, read_to_string};

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use zip::ZipArchive;

use super::{
    Error,
    grid::{Cell, Grid, Line},
    number::shifted,
    text::folded,
};
use crate::invalid::{choices, quoted};

/// Whether it starts as a zip archive or an OLE file does.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The worksheet of that name, or else all the visible ones.
pub fn read(bytes: &[u8], wanted: Option<&str>) -> Result<Vec<Grid>, Error> {
    let unreadable = |cause: calamine::Error| {
        Error::File(format!("cannot be read as a workbook ({cause}); save it again as xlsx or CSV, with no password"))
    };
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let is_chosen = |sheet: &&calamine::Sheet| match wanted {
        Some(name) => folded(name) == folded(&sheet.name),
        None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
    };
    let names: Vec<String> = book.sheets_metadata().iter().filter(is_chosen).map(|sheet| sheet.name.clone()).collect();
    if let Some(name) = wanted.filter(|_| names.is_empty()) {
        return Err(Error::File(format!("has no worksheet {}; use {}", quoted(name), choices(&book.sheet_names()))));
    }
    let is_stale = asks_to_be_recalculated(bytes).unwrap_or(false);
    names.into_iter().map(|name| worksheet(&mut book, name, is_stale).map_err(unreadable)).collect()
}

/// Programs that write formulas without working them out ask for that. `None` if it is no xlsx.
fn asks_to_be_recalculated(bytes: &[u8]) -> Option<bool> {
    let mut parts = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let settings = read_to_string(parts.by_name("xl/workbook.xml").ok()?).ok()?;
    Some(settings.contains(r#"fullCalcOnLoad="1""#))
}

fn worksheet(book: &mut Sheets<Cursor<&[u8]>>, name: String, is_stale: bool) -> Result<Grid, calamine::Error> {
    let (range, styles) = (book.worksheet_range(&name)?, book.worksheet_style(&name)?);
    let formulas = book.worksheet_formula(&name)?;
    let (top, left) = range.start().unwrap_or_default();
    let is_percentage = |position: (u32, u32)| {
        let format = styles.get(position).and_then(|style| style.number_format.as_ref());
        format.is_some_and(|format| scales_by_100(&format.format_code))
    };
    // A formula that was not worked out is saved with no value or, by XlsxWriter, with 0.
    let is_placeholder = |data: &Data| *data == Data::Empty || (is_stale && *data == Data::Float(0.0));
    let line = |(row, cells): (u32, &[Data])| {
        let read = |(column, data): (u32, &Data)| match formulas.get_value((row, column)) {
            Some(formula) if is_placeholder(data) && !formula.is_empty() => Cell::Text(format!("={formula}")),
            _ => cell(data, is_percentage((row, column))),
        };
        Line::unless_empty(row as usize + 1, (left..).zip(cells).map(read).collect())
    };
    let lines = (top..).zip(range.rows()).filter_map(line).collect();
    // A number that is stored as text was typed in a locale that the file does not name.
    Ok(Grid { name, lines, usual_decimal: None, is_comma_separated: false })
}

fn cell(data: &Data, is_percentage: bool) -> Cell {
    match data {
        // It is stored as 0.63 and shown as 63%, and either may be meant.
        Data::Float(number) if is_percentage => Cell::Text(format!("{}%", shifted(*number, 2))),
        Data::Float(number) => Cell::Number(*number),
        Data::Int(number) => cell(&Data::Float(*number as f64), is_percentage),
        // It is stored as a count of days, which must not pass for a measurement.
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            Cell::Text(format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"))
        }
        other => Cell::typed(&other.to_string()),
    }
}

/// A percent sign in a number format does, unless it is quoted or escaped.
fn scales_by_100(format: &str) -> bool {
    format.split('"').step_by(2).any(|code| code.replace("\\%", "").contains('%'))
}
