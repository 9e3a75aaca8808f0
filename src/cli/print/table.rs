//! Tables, and the numbers in them.

use comfy_table::{Table, presets::NOTHING};
use prost_types::{Struct, value::Kind};

use super::printable;
use crate::{api::v1::Prediction, sheet::number_text, words::to_digits};

/// A column with no value in any row is left out.
pub fn table(header: impl IntoIterator<Item = impl ToString>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let header: Vec<String> = header.into_iter().map(|heading| heading.to_string()).collect();
    let rows: Vec<Vec<String>> = rows.into_iter().collect();
    let is_used = |at: &usize| rows.is_empty() || rows.iter().any(|row| !row[*at].is_empty());
    let used: Vec<usize> = (0..header.len()).filter(is_used).collect();
    let mut table = Table::new();
    for row in [&header].into_iter().chain(&rows) {
        table.add_row(used.iter().map(|at| printable(&row[*at])));
    }
    table.load_style(NOTHING).column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}

/// One value of a point, in full, since someone may run it as shown.
pub fn value(point: &Option<Struct>, name: &str) -> String {
    match point.as_ref().and_then(|point| point.fields.get(name)?.kind.as_ref()) {
        Some(Kind::NumberValue(number)) => number_text(*number),
        Some(Kind::StringValue(text)) => text.clone(),
        _ => String::new(),
    }
}

/// One of the model's numbers, to four digits.
pub fn figure(number: Option<f64>) -> String {
    number.map(|number| rounded(number, 4)).unwrap_or_default()
}

/// "63.2 ± 1.4".
pub fn belief(prediction: Option<&Prediction>) -> String {
    let text = |known: &Prediction| format!("{} ± {}", warranted(known.estimate(), known.sd()), rounded(known.sd(), 2));
    prediction.map(text).unwrap_or_default()
}

/// "60.5 to 65.9".
pub fn interval(prediction: Option<&Prediction>) -> String {
    let ends = |known: &Prediction| [known.low(), known.high()].map(|end| warranted(end, known.sd())).join(" to ");
    prediction.map(ends).unwrap_or_default()
}

/// To the place of the sd's second digit.
fn warranted(number: f64, sd: f64) -> String {
    rounded(number, (number.abs().log10().floor() - sd.log10().floor() + 2.0).clamp(1.0, 15.0) as usize)
}

fn rounded(number: f64, digits: usize) -> String {
    number_text(to_digits(number, digits))
}
