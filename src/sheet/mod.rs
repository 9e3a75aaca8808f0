//! Trials as spreadsheets, and spreadsheets as requests. It knows the API's messages, and no server.
//!
//! Reading goes from bytes to a `grid` of cells, to its `header`, to `rows`, to the `plan` of what the study lacks.

mod column;
mod delimited;
mod error;
mod grid;
mod header;
mod lexicon;
mod named;
mod number;
mod options;
mod past;
mod plan;
mod points;
mod recognise;
mod rows;
mod same;
mod suspect;
mod text;
mod unit;
mod workbook;
mod write;

pub use self::{
    column::{Column, Names},
    error::Error,
    named::Reading,
    number::{Decimal, Percent, number_text},
    plan::Plan,
    rows::{Hints, Sheet},
    text::decode,
    write::{write_form, write_trials},
};

/// Without it at the start of a CSV file, Excel does not read UTF-8.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The label by which an import knows its rows again, even after an amendment: a file's name and a row's fingerprint.
pub const IMPORTED: &str = "imported";
