//! The options of the commands that read a sheet.

use std::path::Path;

use encoding_rs::Encoding;

use super::{Pair, bytes, pair};
use crate::{
    api::v1::StudySpec,
    cli::{Error, print},
    sheet::{Decimal, Hints, Percent, Sheet},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the sheet")]
pub struct SheetOptions {
    /// Read the column with this heading as this parameter or metric
    #[arg(long = "column", value_name = "NAME=HEADING", value_parser = pair)]
    columns: Vec<Pair>,
    /// Pass over the column with this heading
    #[arg(long, value_name = "HEADING")]
    ignore: Vec<String>,
    /// The worksheet [default: the one with the study's columns]
    #[arg(long = "sheet", value_name = "NAME")]
    worksheet: Option<String>,
    /// The character between cells, or "tab" [default: as the file shows]
    #[arg(long, value_name = "CHARACTER", value_parser = delimiter)]
    delimiter: Option<u8>,
    /// The encoding of a text file with no byte-order mark, such as windows-1252 or shift_jis [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// The decimal mark [default: as the file shows]
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// What a percentage means [default: it is refused]
    #[arg(long, value_name = "SCALE")]
    percent: Option<Percent>,
}

impl SheetOptions {
    pub fn read(self, path: &Path, spec: &StudySpec) -> Result<Sheet, Error> {
        let Self { columns, ignore, worksheet, delimiter, encoding, decimal, percent } = self;
        let hints = Hints { worksheet, delimiter, encoding, decimal, percent, columns, ignore };
        let sheet = Sheet::read(&bytes(path)?, spec, &hints).map_err(|error| Error::in_file(path, error))?;
        sheet.remarks().iter().for_each(|remark| print::warn(format!("{}: {remark}", path.display())));
        Ok(sheet)
    }
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        [only] => Ok(*only),
        _ => Err("give one ASCII character, or \"tab\""),
    }
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("give a name such as windows-1252, macintosh or shift_jis")
}

impl Error {
    /// Puts a refusal of one item in terms of its cell. `rows` has the row of each item that was sent.
    pub fn traced(self, path: &Path, sheet: &Sheet, rows: &[usize]) -> Self {
        let Self::Refused(status) = &self else { return self };
        sheet.trace(status.message(), rows).map_or(self, |error| Self::in_file(path, error))
    }
}
