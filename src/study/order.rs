//! What an Ask wants of its points, apart from their number.

use super::{checked::CheckedSpec, rule::Rule};
use crate::{
    invalid::{Invalid, quoted, repeated, require},
    space::{Parameter, Written},
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Order {
    pub rule: Option<Rule>,
    pub fixed: Written,
    pub narrow: Vec<Parameter>,
    /// Parameters that take one value for the whole batch.
    pub shared: Vec<String>,
}

impl Order {
    /// The positions of the shared parameters.
    pub fn shared(&self, spec: &CheckedSpec) -> Result<Vec<usize>, Invalid> {
        if let Some(name) = repeated(&self.shared) {
            return Err(Invalid::new("shared", format!("{} is listed twice; list it once", quoted(name))));
        }
        let position = |name: &String| spec.space.position(name).map_err(|error| error.within("shared"));
        let mut positions: Vec<usize> = self.shared.iter().map(position).collect::<Result<_, _>>()?;
        positions.retain(|position| !self.fixed.contains_key(&spec.space.names()[*position]));
        let is_any_free = positions.len() + self.fixed.len() < spec.space.dimensions();
        require!(
            positions.is_empty() || is_any_free || spec.repeats(),
            "shared",
            "leaves no parameter to vary within the batch; share fewer, or set replicates in the spec"
        );
        Ok(positions)
    }

    /// Whether two such Asks may be answered from one batch.
    pub fn merges_with(&self, other: &Self) -> bool {
        self == other && self.shared.is_empty()
    }
}
