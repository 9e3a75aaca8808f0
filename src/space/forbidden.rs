//! Combinations of values that are never suggested.

use std::collections::{BTreeMap, HashSet};

use super::{Point, Space, Value};
use crate::invalid::{Invalid, require};

/// Values by parameter name, as the user declares them.
pub type Combination = BTreeMap<String, Value>;

/// All the combinations that name the same parameters.
#[derive(Debug)]
pub struct Pattern {
    pub positions: Vec<usize>,
    values: HashSet<Point>,
}

impl Pattern {
    pub fn group(combinations: &[Combination], space: &Space) -> Result<Vec<Self>, Invalid> {
        let mut groups: BTreeMap<Vec<usize>, HashSet<Point>> = BTreeMap::new();
        for (index, combination) in combinations.iter().enumerate() {
            let field = format!("forbidden[{index}]");
            require!(!combination.is_empty(), field, "is empty, which would match every point; name a parameter");
            let read = |(name, written): (&String, &Value)| {
                let position = space.position(name)?;
                let value = space.axes[position].read(written).map_err(|problem| Invalid::new(name, problem))?;
                Ok((position, space.axes[position].as_suggested(value).unwrap_or(value)))
            };
            let read: Result<(Vec<usize>, Vec<f64>), Invalid> = combination.iter().map(read).collect();
            let (positions, values) = read.map_err(|error| error.within(field))?;
            groups.entry(positions).or_default().insert(values.into_iter().collect());
        }
        Ok(groups.into_iter().map(|(positions, values)| Self { positions, values }).collect())
    }

    pub fn matches(&self, values: &[f64]) -> bool {
        self.values.contains(&self.positions.iter().map(|position| values[*position]).collect())
    }
}
