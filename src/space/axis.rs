//! One checked parameter, and the passage between its values and its coordinates.
//!
//! A coordinate is what the model and the search see: the fraction of the range, on the log scale if
//! there is one, or the index of an option. Narrowing an axis leaves its coordinates as they are.

use std::sync::Arc;

use super::{grid::Grid, options::Options, range::Range, value::Value};

#[derive(Debug, Clone)]
pub enum Axis {
    Continuous(Range),
    Stepped(Range, Grid),
    /// In ascending order.
    Levels(Range, Arc<[f64]>),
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
            Self::Options(options) => Some(options.open().len() as u64),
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
            Self::Continuous(range) => coordinate.clamp(range.low, range.high),
            _ => self.coordinate_at(self.index_at(coordinate)),
        }
    }

    /// Turns a uniform draw from [0, 1) into an evenly spread coordinate.
    pub fn quantile(&self, draw: f64) -> f64 {
        match (self, self.count()) {
            (Self::Stepped(Range { log: true, .. }, _), _) | (_, None) => {
                let (low, high) = self.extent();
                self.snap(low + draw * (high - low))
            }
            (_, Some(count)) => self.coordinate_at(((draw * count as f64) as u64).min(count - 1)),
        }
    }

    /// The lowest and the highest coordinate of a numeric axis.
    pub fn extent(&self) -> (f64, f64) {
        self.range().map_or((0.0, 1.0), |range| (range.low, range.high))
    }

    /// Whether the value lies between the bounds, on the grid or off it, or is an option that is still open.
    pub fn within_bounds(&self, value: f64) -> bool {
        let nearest = self.range().map_or_else(|| self.decode(value), |range| value.clamp(range.min, range.max));
        (value - nearest).abs() <= ROUNDING * nearest.abs()
    }

    /// The lowest and the highest allowed value.
    pub(super) fn ends(&self) -> (f64, f64) {
        match (self, self.count()) {
            (Self::Continuous(range), _) => (range.min, range.max),
            (_, count) => (self.value_at(0), self.value_at(count.unwrap_or(1) - 1)),
        }
    }

    /// The indices of the values from `low` to `high`, on an axis that can be counted.
    pub(super) fn indices_between(&self, low: f64, high: f64) -> std::ops::Range<u64> {
        let (first, last) = (self.nearest_index(low), self.nearest_index(high));
        first + u64::from(self.value_at(first) < low)..last + u64::from(self.value_at(last) <= high)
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
    pub fn read(&self, written: &Value) -> Result<f64, String> {
        if let Self::Options(options) = self {
            return options.read(written);
        }
        match written.number() {
            Some(number) if number <= 0.0 && self.range().is_some_and(|range| range.log) => {
                Err(format!("{written} must be above 0 on a log scale"))
            }
            Some(number) if number.is_finite() => Ok(number),
            _ => Err(format!("{written} is not a finite number; {}", written.cure("write one such as 60 or 0.5"))),
        }
    }

    pub(super) fn write(&self, value: f64) -> Value {
        match self {
            Self::Options(options) => Value::Text(options.name(value).into()),
            _ => Value::Number(value),
        }
    }

    pub(super) fn range(&self) -> Option<&Range> {
        match self {
            Self::Continuous(range) | Self::Stepped(range, _) | Self::Levels(range, _) => Some(range),
            Self::Options(_) => None,
        }
    }

    pub(super) fn value_at(&self, index: u64) -> f64 {
        match self {
            Self::Stepped(_, grid) => grid.value(index),
            Self::Levels(_, levels) => levels[index as usize],
            Self::Options(options) => options.open()[index as usize],
            Self::Continuous(_) => index as f64,
        }
    }

    pub(super) fn nearest_index(&self, value: f64) -> u64 {
        match self {
            Self::Stepped(_, grid) => grid.nearest(value),
            Self::Levels(_, levels) => nearest_in(levels, value),
            Self::Options(options) => nearest_in(options.open(), value),
            Self::Continuous(_) => value as u64,
        }
    }
}

fn nearest_in(ascending: &[f64], value: f64) -> u64 {
    let above = ascending.partition_point(|level| *level < value).min(ascending.len() - 1);
    let below = above.saturating_sub(1);
    (if value - ascending[below] < ascending[above] - value { below } else { above }) as u64
}
