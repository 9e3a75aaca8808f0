//! The error for input that can never be accepted as it is.

use std::fmt::Display;

use crate::words::listed;

/// A field may hold a name of any length that a caller sent, and a refusal must fit in a gRPC header.
const FIELD_BYTES: usize = 512;

/// Names the field at fault, and says what would be accepted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {problem}")]
pub struct Invalid {
    pub field: String,
    pub problem: String,
}

impl Invalid {
    pub fn new(field: impl Display, problem: impl Display) -> Self {
        let mut field = field.to_string();
        field.truncate(field.floor_char_boundary(FIELD_BYTES));
        Self { field, problem: problem.to_string() }
    }

    /// Places the field inside its parent: `min` becomes `real.min`.
    #[must_use]
    pub fn within(self, parent: impl Display) -> Self {
        Self { field: format!("{parent}.{}", self.field), ..self }
    }
}

/// Returns an [`Invalid`] for the field, with a formatted problem, unless the condition holds.
macro_rules! require {
    ($condition:expr, $field:expr, $($problem:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::invalid::Invalid::new($field, format_args!($($problem)+)).into());
        }
    };
}
pub(crate) use require;

/// A user's text in quotes, cut short so that a message stays readable and fits in a gRPC header.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The first few of the names that would have been accepted.
pub fn choices<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    listed(names.into_iter().map(|name| quoted(name)))
}

/// The first name that occurs twice.
pub fn repeated<'a>(names: impl IntoIterator<Item = &'a String>) -> Option<&'a String> {
    let mut seen = std::collections::HashSet::new();
    names.into_iter().find(|name| !seen.insert(*name))
}
