//! One checked parameter, and the passage between its values and its coordinates.
//!
//! A coordinate is what the model and the search see: the fraction of the range, on the log scale if
//! there is one, or the index of an option.

use std::collections::HashMap;

use super::{grid::Grid, value::Value};
use crate::invalid::choices;

#[derive(Debug, Clone)]
pub enum Axis {
    Continuous(Range),
    Stepped(Range, Grid),
    /// In ascending order.
    Levels(Range, Vec<f64>),
    Options(Options),
}

/// A reported value counts as a grid value within this relative error, as 0.1 + 0.2 does for 0.3.
const ROUNDING: f64 = 8.0 * f64::EPSILON;
/// A result further out than this many ranges says no more, and would overflow the model's trend.
const FARTHEST_COORDINATE: f64 = 100.0;

impl Axis {
    /// How many values there are, if they can be counted.
    pub fn count(&self) -> Option<u64> {
        match self {
            Self::Continuous(_) => None,
            Self::Stepped(_, grid) => Some(grid.count()),
            Self::Levels(_, levels) => Some(levels.len() as u64),
            Self::Options(options) => Some(options.names.len() as u64),
        }
    }

    pub fn is_categorical(&self) -> bool {
        matches!(self, Self::Options(_))
    }

    /// Whether there are so many values that a search can close in on one.
    pub fn is_fine(&self) -> bool {
        !self.is_categorical() && self.count().is_none_or(|count| count > 16)
    }

    /// The coordinate of the value with this index, on an axis that can be counted.
    pub fn coordinate_at(&self, index: u64) -> f64 {
        self.encode(self.value_at(index))
    }

    /// The index of the value nearest this coordinate, on an axis that can be counted.
    pub fn index_at(&self, coordinate: f64) -> u64 {
        self.nearest_index(self.range().map_or(coordinate, |range| range.value(coordinate)))
    }

    pub fn encode(&self, value: f64) -> f64 {
        self.range().map_or(value, |range| range.fraction(value).clamp(-FARTHEST_COORDINATE, FARTHEST_COORDINATE))
    }

    /// The allowed value nearest this coordinate.
    pub fn decode(&self, coordinate: f64) -> f64 {
        match self {
            Self::Continuous(range) => range.value(coordinate),
            _ => self.value_at(self.index_at(coordinate)),
        }
    }

    /// The allowed coordinate nearest this one.
    pub fn snap(&self, coordinate: f64) -> f64 {
        match self {
            Self::Continuous(_) => coordinate.clamp(0.0, 1.0),
            _ => self.coordinate_at(self.index_at(coordinate)),
        }
    }

    /// Turns a uniform draw from [0, 1) into an evenly spread coordinate.
    pub fn quantile(&self, draw: f64) -> f64 {
        match (self, self.count()) {
            (Self::Stepped(Range { log: true, .. }, _), _) | (_, None) => self.snap(draw),
            (_, Some(count)) => self.coordinate_at(((draw * count as f64) as u64).min(count - 1)),
        }
    }

    pub fn within_bounds(&self, value: f64) -> bool {
        self.range().is_none_or(|range| {
            let nearest = value.clamp(range.min, range.max);
            (value - nearest).abs() <= ROUNDING * nearest.abs()
        })
    }

    /// The value that a suggestion would have, if this one could be suggested.
    pub(super) fn as_suggested(&self, value: f64) -> Option<f64> {
        let (nearest, size) = match self {
            Self::Continuous(range) => (value.clamp(range.min, range.max), 0.0),
            // Steps are added up from min, so their error is relative to it too.
            Self::Stepped(range, _) => (self.value_at(self.nearest_index(value)), range.min.abs()),
            _ => (self.value_at(self.nearest_index(value)), 0.0),
        };
        ((value - nearest).abs() <= ROUNDING * nearest.abs().max(size)).then_some(nearest)
    }

    /// Reads what a user wrote, or says why it cannot be read.
    pub(super) fn read(&self, written: &Value) -> Result<f64, String> {
        if let Self::Options(options) = self {
            let refusal = || format!("{written} is not an option; use one of {}", choices(&options.names));
            return options.index_of(written).map(|index| index as f64).ok_or_else(refusal);
        }
        match written.number() {
            Some(number) if number <= 0.0 && self.range().is_some_and(|range| range.log) => {
                Err(format!("{written} must be above 0 on a log scale"))
            }
            Some(number) if number.is_finite() => Ok(number),
            _ => Err(format!("{written} is not a finite number; write one such as 60 or 0.5")),
        }
    }

    pub(super) fn write(&self, value: f64) -> Value {
        match self {
            Self::Options(options) => Value::Text(options.names[value as usize].clone()),
            _ => Value::Number(value),
        }
    }

    fn range(&self) -> Option<&Range> {
        match self {
            Self::Continuous(range) | Self::Stepped(range, _) | Self::Levels(range, _) => Some(range),
            Self::Options(_) => None,
        }
    }

    fn value_at(&self, index: u64) -> f64 {
        match self {
            Self::Stepped(_, grid) => grid.value(index),
            Self::Levels(_, levels) => levels[index as usize],
            Self::Continuous(_) | Self::Options(_) => index as f64,
        }
    }

    fn nearest_index(&self, value: f64) -> u64 {
        match self {
            Self::Stepped(_, grid) => grid.nearest(value),
            Self::Levels(_, levels) => {
                let above = levels.partition_point(|level| *level < value).min(levels.len() - 1);
                let below = above.saturating_sub(1);
                (if value - levels[below] < levels[above] - value { below } else { above }) as u64
            }
            Self::Continuous(_) | Self::Options(_) => value as u64,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Range {
    min: f64,
    max: f64,
    log: bool,
    /// The lower end and the width, on the range's own scale.
    origin: f64,
    width: f64,
}

impl Range {
    pub(super) fn new(min: f64, max: f64, log: bool) -> Self {
        let (origin, end) = if log { (min.ln(), max.ln()) } else { (min, max) };
        // A single level has no width, but a result may still be reported beside it.
        let width = if end > origin { end - origin } else { origin.abs().max(1.0) };
        Self { min, max, log, origin, width }
    }

    fn fraction(&self, value: f64) -> f64 {
        (if self.log { value.ln() } else { value } - self.origin) / self.width
    }

    /// The ends are returned as they were written, which arithmetic would miss by a rounding.
    fn value(&self, fraction: f64) -> f64 {
        let scaled = self.origin + fraction * self.width;
        match fraction {
            ..=0.0 => self.min,
            1.0.. => self.max,
            _ => if self.log { scaled.exp() } else { scaled }.clamp(self.min, self.max),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Options {
    names: Vec<String>,
    indices: HashMap<String, usize>,
}

impl Options {
    pub(super) fn new(names: &[String]) -> Self {
        Self { names: names.to_vec(), indices: names.iter().cloned().zip(0..).collect() }
    }

    /// A number stands for the option that spells it: 3 for "3", or else for a lone "3.0".
    fn index_of(&self, written: &Value) -> Option<usize> {
        match written {
            Value::Text(text) => self.indices.get(text).copied(),
            Value::Number(number) => self.indices.get(&number.to_string()).copied().or_else(|| {
                let mut equal = (0..self.names.len()).filter(|&index| self.names[index].parse() == Ok(*number));
                equal.next().filter(|_| equal.next().is_none())
            }),
        }
    }
}
