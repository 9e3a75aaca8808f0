//! A file's cells, before they have a meaning.

use super::{Decimal, number_text, text::unguard};

#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    /// Trimmed and unguarded. An empty cell is empty text.
    Text(String),
    Number(f64),
}

impl Cell {
    pub fn typed(text: &str) -> Self {
        Self::Text(unguard(text))
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Text(text) if text.is_empty())
    }

    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => number_text(*number),
        }
    }
}

pub struct Line {
    /// As a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<Cell>,
    /// A cell in quotes that ends with what looks like a later row, up to the same column.
    pub swallower: Option<usize>,
}

impl Line {
    pub fn unless_empty(number: usize, cells: Vec<Cell>) -> Option<Self> {
        (!cells.iter().all(Cell::is_empty)).then_some(Self { number, cells, swallower: None })
    }

    pub fn texts(&self) -> Vec<String> {
        self.cells.iter().map(Cell::text).collect()
    }
}

/// A text file, or one worksheet.
pub struct Grid {
    /// Of a worksheet.
    pub name: String,
    pub lines: Vec<Line>,
    /// The decimal mark that files of this kind have, unless they show another.
    pub usual_decimal: Option<Decimal>,
    pub is_comma_separated: bool,
}
