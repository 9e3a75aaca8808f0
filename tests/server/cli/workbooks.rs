//! xlsx.

use std::io::{Cursor, Write, read_to_string};

use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::*;

/// A title, then a table from C4 whose last y is left for the test to write.
fn results(name: &str) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.set_name(name).unwrap().write(0, 0, "Screen of 3 May").unwrap();
    sheet.write_row(3, 2, ["Temp", "Lot", "Y"]).unwrap();
    sheet.write(4, 2, "20,5").unwrap().write(4, 3, true).unwrap();
    sheet.write(4, 4, Formula::new("=0.1+0.2").set_result("0.30000000000000004")).unwrap();
    sheet.write_row(6, 2, [80, 7]).unwrap();
    sheet
}

fn with_y(format: &str) -> Worksheet {
    let mut sheet = results("Data");
    sheet.write_with_format(6, 4, 0.577, &Format::new().set_num_format(format)).unwrap();
    sheet
}

fn book(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut book = Workbook::new();
    sheets.into_iter().for_each(|sheet| book.push_worksheet(sheet));
    book.save_to_buffer().unwrap()
}

/// The workbook with a change to its XML.
fn replaced(book: &[u8], old: &str, new: &str) -> Vec<u8> {
    let (mut parts, mut changed) = (ZipArchive::new(Cursor::new(book)).unwrap(), ZipWriter::new(Cursor::new(vec![])));
    for index in 0..parts.len() {
        let part = parts.by_index(index).unwrap();
        changed.start_file(part.name().unwrap(), SimpleFileOptions::default()).unwrap();
        write!(changed, "{}", read_to_string(part).unwrap().replace(old, new)).unwrap();
    }
    changed.finish().unwrap().into_inner()
}

fn spec() -> Value {
    maximize([real("temp", 20.0, 120.0), categorical("lot", &["007", "true"])]).with(json!({"name": "s"}))
}

#[test]
fn the_table_is_found_and_read_as_stored() {
    let (study, shell) = start(spec());
    let mut cover = Worksheet::new();
    cover.write(0, 0, "Read me").unwrap();
    shell.import("s", book([cover, with_y("0.0\"%\"")])).says("2 new trials of past data");
    let stored = json!([{"temp": 20.5, "lot": "true", "y": 0.1 + 0.2}, {"temp": 80, "lot": "007", "y": 0.577}]);
    assert_eq!(contents(&study), stored);
}

#[test]
fn dates_percentages_and_rival_worksheets_are_not_guessed() {
    let (study, shell) = start(spec());
    shell.import("s", book([with_y("d-mmm")])).exits(1, "row 7, column \"Y\"").exits(1, "is not a number");
    shell.import("s", book([with_y("0%")])).exits(1, "row 7, column \"Y\": \"57.7%\" may be");
    let rivals = book([results("Old"), with_y("0%")]);
    shell.import("s", &rivals).exits(1, "\"Old\", \"Data\"; choose one with --sheet");
    shell.import("s --sheet New", &rivals).exits(1, "has no worksheet \"New\"");
    shell.import("s", &rivals[..rivals.len() / 2]).exits(1, "cannot be read as a workbook");
    assert!(study.trials().is_empty());
    shell.import("s --sheet data --percent whole", &rivals).exits(0, "");
    assert_eq!(study.trials()[1]["metrics"]["y"], 57.7);
}

#[test]
fn a_formula_that_was_never_worked_out_is_no_empty_cell() {
    let (_study, shell) = start(spec());
    let mut sheet = results("Data");
    sheet.set_formula_result_default("").write(6, 4, Formula::new("=2*3")).unwrap();
    let saved = book([sheet]);
    shell.import("s --dry-run", &saved).says("dry run: 1 new trial of past data, 1 row left out for having no result");
    // That formula gave empty text. One with no value has no type either, as openpyxl writes it.
    let ran = shell.import("s", replaced(&saved, r#" t="str"><f>"#, "><f>"));
    ran.exits(1, "row 7, column \"Y\": \"=2*3\" is a formula with no saved value");
}

#[test]
fn the_zero_that_a_program_saves_with_any_formula_is_no_result() {
    let (study, shell) = start(spec());
    let mut sheet = results("Data");
    sheet.write(6, 4, Formula::new("=C7-80")).unwrap();
    let written = book([sheet]);
    shell.import("s", &written).exits(1, "row 7, column \"Y\": \"=C7-80\" is a formula with no saved value");
    // As a spreadsheet saves it, once it has worked the formula out.
    shell.import("s", replaced(&written, r#" fullCalcOnLoad="1""#, "")).says("2 new trials of past data");
    assert_eq!(study.trials()[1]["metrics"]["y"], 0.0);
}
