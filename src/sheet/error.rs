//! Why a sheet cannot be read.

use std::fmt::Display;

use crate::invalid::quoted;

/// Rows are numbered as a spreadsheet shows them, and columns are named as the sheet heads them.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    File(String),
    #[error("row {row}: {problem}")]
    Row { row: usize, problem: String },
    #[error("row {row}, column {}: {problem}", quoted(heading))]
    Cell { row: usize, heading: String, problem: String },
}

impl Error {
    pub(super) fn row(row: usize, problem: impl Display) -> Self {
        Self::Row { row, problem: problem.to_string() }
    }

    pub(super) fn cell(row: usize, heading: &str, problem: impl Display) -> Self {
        Self::Cell { row, heading: heading.into(), problem: problem.to_string() }
    }
}
