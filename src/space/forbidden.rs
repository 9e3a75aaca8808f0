//! Combinations of values that are never suggested.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Space, Value};
use crate::invalid::{Invalid, require};

/// Values by parameter name, as the user declares them.
pub type Combination = BTreeMap<String, Value>;

#[derive(Debug, Default)]
pub struct Forbidden {
    /// Positions of parameters, with their values.
    entries: Vec<Vec<(usize, f64)>>,
    /// The entries that have a value, by its position and bits.
    having: HashMap<(usize, u64), Vec<usize>>,
    /// Of the parameters that any entry names.
    pub positions: BTreeSet<usize>,
}

impl Forbidden {
    pub fn new(combinations: &[Combination], space: &Space) -> Result<Self, Invalid> {
        let mut forbidden = Self::default();
        for (index, combination) in combinations.iter().enumerate() {
            let field = format!("forbidden[{index}]");
            require!(!combination.is_empty(), field, "is empty, which would match every point; name a parameter");
            let read = |(name, written): (&String, &Value)| {
                let position = space.position(name)?;
                let value = space.axes[position].read(written).map_err(|problem| Invalid::new(name, problem))?;
                Ok((position, space.axes[position].as_suggested(value).unwrap_or(value)))
            };
            let entry: Vec<_> =
                combination.iter().map(read).collect::<Result<_, Invalid>>().map_err(|error| error.within(field))?;
            for (position, value) in &entry {
                forbidden.having.entry(key(*position, *value)).or_default().push(index);
                forbidden.positions.insert(*position);
            }
            forbidden.entries.push(entry);
        }
        Ok(forbidden)
    }

    pub fn matches(&self, values: &[f64]) -> bool {
        self.positions.iter().any(|position| self.matches_at(*position, values, &|_| true))
    }

    /// Whether an entry matches that names this parameter, and otherwise only those that are set.
    pub fn matches_at(&self, position: usize, values: &[f64], is_set: &dyn Fn(usize) -> bool) -> bool {
        let mut entries = self.having.get(&key(position, values[position])).into_iter().flatten();
        entries.any(|entry| self.entries[*entry].iter().all(|(at, value)| values[*at] == *value && is_set(*at)))
    }
}

/// Adding 0 turns -0 into 0, which it equals.
fn key(position: usize, value: f64) -> (usize, u64) {
    (position, (value + 0.0).to_bits())
}
