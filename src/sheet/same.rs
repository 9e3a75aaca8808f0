//! Sets a row beside a recorded trial.

use std::collections::BTreeMap;

use prost_types::{Value, value::Kind};

use super::{Column, number_text};
use crate::{
    api::v1::{Trial, trial::State},
    study::has_lines,
};

/// In saving CSV, Excel rounds a number that is longer than its cell to as few as 6 digits.
const CELL_WIDTH: usize = 11;
const FEWEST_DIGITS: usize = 6;
/// The most that this changes a number, as a share of it.
pub const ROUNDING: f64 = 5e-6;

/// The row without what the trial already has.
pub fn news(mut row: Trial, trial: &Trial) -> Trial {
    // A form still shows what was suggested, even if something else has been told since.
    for recorded in trial.parameters.iter().chain(&trial.suggested) {
        drop_recorded(&mut row.parameters.get_or_insert_default().fields, &recorded.fields, is_same_value);
    }
    drop_recorded(&mut row.metrics, &trial.metrics, is_same_number);
    drop_recorded(&mut row.errors, &trial.errors, is_same_number);
    drop_recorded(&mut row.labels, &trial.labels, String::eq);
    Trial {
        parameters: row.parameters.filter(|point| !point.fields.is_empty()),
        note: if has_lines(&trial.note, &row.note) { String::new() } else { row.note },
        state: if row.state == trial.state { State::Unspecified.into() } else { row.state },
        ..row
    }
}

/// The first column in which the row has one thing and the trial another.
pub fn conflict(row: &Trial, trial: &Trial) -> Option<Column> {
    let Trial { parameters, metrics, errors, labels, state, .. } = news(row.clone(), trial);
    let moved = parameters.and_then(|point| point.fields.into_keys().next()).map(Column::Parameter);
    moved
        .or(metrics.into_keys().find(|name| trial.metrics.contains_key(name)).map(Column::Metric))
        .or(errors.into_keys().find(|name| trial.errors.contains_key(name)).map(Column::Error))
        .or(labels.into_keys().find(|name| trial.labels.contains_key(name)).map(Column::Label))
        .or((state != 0).then_some(Column::State))
}

fn drop_recorded<T>(cells: &mut BTreeMap<String, T>, recorded: &BTreeMap<String, T>, is_same: fn(&T, &T) -> bool) {
    cells.retain(|name, cell| recorded.get(name).is_none_or(|recorded| !is_same(cell, recorded)));
}

fn is_same_value(cell: &Value, recorded: &Value) -> bool {
    match (&cell.kind, &recorded.kind) {
        (Some(Kind::NumberValue(cell)), Some(Kind::NumberValue(recorded))) => is_same_number(cell, recorded),
        _ => cell == recorded,
    }
}

/// Whether the cell is the recorded number, or what a spreadsheet leaves of it.
fn is_same_number(cell: &f64, recorded: &f64) -> bool {
    if cell == recorded || !cell.is_finite() {
        return cell == recorded || (cell.is_nan() && recorded.is_nan());
    }
    let scientific = format!("{cell:e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count().max(FEWEST_DIGITS);
    let last_place = 10_f64.powi(exponent.parse::<i32>().unwrap_or_default() + 1 - digits as i32);
    let slack = recorded.abs() * f64::EPSILON;
    number_text(*recorded).len() > CELL_WIDTH && *cell != 0.0 && (cell - recorded).abs() <= last_place / 2.0 + slack
}

#[cfg(test)]
mod tests {
    use super::is_same_number;

    #[test]
    fn a_number_that_a_spreadsheet_shortened_is_the_same_and_an_edited_one_is_not() {
        let shortened = [(61.53284719, 61.532847192837465), (1.23457e-5, 1.234567891234e-5), (0.3, 0.1 + 0.2)];
        assert!(shortened.iter().all(|(cell, recorded)| is_same_number(cell, recorded)));
        let edited =
            [(61.5, 61.532847192837465), (61.53284718, 61.532847192837465), (1e6, 1e6 + 1.0), (0.0, 1e-9 / 3.0)];
        assert!(!edited.iter().any(|(cell, recorded)| is_same_number(cell, recorded)));
    }
}
