//! Values and points in the user's units.

use std::{
    fmt,
    hash::{Hash, Hasher},
    ops::Deref,
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use crate::invalid::quoted;

/// A value as a user writes it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Number(f64),
    Text(String),
}

impl Value {
    /// The number, also where it was typed as text: "60", "NaN", "-Infinity".
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok(),
        }
    }

    /// What to do about a value that is no number.
    pub fn cure(&self, usual: &'static str) -> &'static str {
        let has_comma = matches!(self, Self::Text(text) if text.contains(',') && text.replace(',', "").trim().parse::<f64>().is_ok());
        if has_comma { "write it with a decimal point and no commas" } else { usual }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number:?}"),
            Self::Text(text) => f.write_str(&quoted(text)),
        }
    }
}

/// One finite number per parameter: its value, or the index of its option.
#[derive(Debug, Clone, PartialEq)]
pub struct Point(Arc<[f64]>);

impl Eq for Point {}

impl Hash for Point {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding 0 turns -0 into 0, which it equals.
        self.0.iter().for_each(|value| (value + 0.0).to_bits().hash(state));
    }
}

impl Deref for Point {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.0
    }
}

impl FromIterator<f64> for Point {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}
