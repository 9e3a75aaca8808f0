//! Results go to standard output, as tables or JSON, and all else to standard error.

mod json;
mod study;
mod table;
mod trial;

use std::{
    fmt::Display,
    io::{self, Write},
};

pub use self::{
    json::{Described, json, terse_json},
    study::{counts, study},
    table::{belief, figure, interval, table, value},
    trial::{assignments, details, point, summary, trials},
};
use crate::{api::v1, words::plural};

pub fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

/// Unlike `eprintln!`, it does not panic when nobody listens any more.
pub fn aside(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

pub fn warn(text: impl Display) {
    aside(format!("warning: {}", printable(&text.to_string())));
}

pub fn warnings(warnings: &[v1::Warning]) {
    warnings.iter().for_each(|warning| warn(&warning.message));
}

/// Shows control characters as escapes, so that nobody's note can command a terminal.
pub fn printable(text: &str) -> String {
    let shown = |letter: char| if letter.is_control() { letter.escape_default().to_string() } else { letter.into() };
    text.chars().map(shown).collect()
}

/// "1 trial", "2 trials".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {}", plural(number, noun))
}
