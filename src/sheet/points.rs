//! A sheet's rows as points, and faults traced back to their cells.

use std::fmt::Display;

use prost_types::Struct;

use super::{Column, Error, Names, Sheet, rows::Row};
use crate::{api::v1::StudySpec, invalid::choices};

impl Sheet {
    /// Whether it has a column for a declared metric, or else for trials and their states.
    pub fn has_outcomes(&self, names: &Names) -> bool {
        let has = |column: &Column| self.header.heading(column).is_some();
        names.metrics().any(has) || (has(&Column::Trial) && has(&Column::State))
    }

    /// Each row's number and point, for a pool or a prediction.
    pub fn points(&self, spec: &StudySpec) -> Result<(Vec<usize>, Vec<Struct>), Error> {
        let names = Names::of(spec);
        let points = self.rows.iter().filter_map(|row| Some((row, row.trial.parameters.as_ref()?)));
        points.map(|(row, point)| self.check_point(row, &names).map(|()| (row.number, point.clone()))).collect()
    }

    pub(super) fn check_point(&self, row: &Row, names: &Names) -> Result<(), Error> {
        let has = |column: &Column| {
            row.trial.parameters.as_ref().is_some_and(|point| point.fields.contains_key(column.name()))
        };
        match names.parameters().find(|column| !has(column)) {
            None => Ok(()),
            Some(absent) if self.header.heading(absent).is_none() => Err(self.lacks(vec![names.heading(absent)])),
            Some(empty) => {
                Err(self.error(row.number, empty, "is empty; a row that names no trial needs every parameter"))
            }
        }
    }

    pub(super) fn lacks(&self, wanted: Vec<String>) -> Error {
        let problem = format!(
            "the header has no column for {}, only {}; rename one, or give --column NAME=HEADING",
            choices(&wanted),
            choices(&self.header.headings)
        );
        Error::row(self.header.number, problem)
    }

    pub(super) fn error(&self, row: usize, column: &Column, problem: impl Display) -> Error {
        match self.header.heading(column) {
            Some(heading) => Error::cell(row, heading, problem),
            None => Error::row(row, format!("{}: {problem}", column.name())),
        }
    }

    /// Traces a refusal such as `results[3].metrics.yield: ...` to its cell, given the row of each item that was sent.
    pub fn trace(&self, refusal: &str, rows: &[usize]) -> Option<Error> {
        let (list, rest) = refusal.split_once('[')?;
        let (index, rest) = rest.split_once("].")?;
        let row = *rows.get(index.parse::<usize>().ok()?)?;
        let problem_in = |column: &Column| {
            let field = match column {
                Column::Parameter(name) if list == "points" => name.clone(),
                Column::Trial | Column::State | Column::Note => column.name().into(),
                _ => column.to_string(),
            };
            rest.strip_prefix(&field)?.strip_prefix(": ")
        };
        let mut columns = self.header.columns.iter().flatten();
        let in_cell = columns.find_map(|column| Some(self.error(row, column, problem_in(column)?)));
        ["results", "points"].contains(&list).then(|| in_cell.unwrap_or_else(|| Error::row(row, rest)))
    }
}
