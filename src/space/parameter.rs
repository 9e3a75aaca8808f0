//! A parameter as the user declares it, and the checks that turn it into an [`Axis`].

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    axis::Axis,
    grid::{Grid, LARGEST_EXACT},
    options::Options,
    range::Range,
};
use crate::{
    invalid::{Invalid, quoted, require},
    limits::{self, check_count, check_name, check_text},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub kind: Kind,
    pub unit: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Real(Bounds),
    Integer(Bounds),
    Discrete {
        values: Vec<f64>,
        log: bool,
    },
    Categorical {
        options: Vec<String>,
        /// By option.
        #[serde(default)]
        descriptors: BTreeMap<String, Vec<f64>>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: f64,
    pub max: f64,
    pub log: bool,
    pub step: Option<f64>,
}

/// A range or step narrower than this share of the bounds' size holds too few doubles to search.
const FINEST_RESOLUTION: f64 = 1e-14;

impl Parameter {
    /// The parameter's place in a list, as a message names it.
    pub fn field(&self, list: &str) -> String {
        format!("{list}[{}]", quoted(&self.name))
    }

    /// `earlier` is the parameter's axis before a change of the spec. Its options stay readable.
    pub(super) fn axis(&self, earlier: Option<&Axis>) -> Result<Axis, Invalid> {
        check_name("name", &self.name)?;
        check_text("unit", &self.unit, limits::NAME_BYTES)?;
        match &self.kind {
            Kind::Real(bounds) => real(*bounds).map_err(|error| error.within("real")),
            Kind::Integer(bounds) => integer(*bounds).map_err(|error| error.within("integer")),
            Kind::Discrete { values, log } => discrete(values, *log).map_err(|error| error.within("discrete")),
            Kind::Categorical { options, descriptors } => {
                let earlier = if let Some(Axis::Options(earlier)) = earlier { Some(earlier) } else { None };
                Options::new(options, descriptors, earlier)
                    .map(Axis::Options)
                    .map_err(|error| error.within("categorical"))
            }
        }
    }
}

fn real(bounds: Bounds) -> Result<Axis, Invalid> {
    let range = range(bounds)?;
    let finest = FINEST_RESOLUTION * bounds.min.abs().max(bounds.max.abs()).max(1e-280);
    require!(bounds.max - bounds.min >= 1e3 * finest, "max", "is too close to min to search between; shift or rescale");
    let Some(step) = bounds.step else { return Ok(Axis::Continuous(range)) };
    require!(step <= 0.0 || step >= finest, "step", "{step:?} is finer than doubles resolve here; leave it out");
    stepped(range, bounds, step)
}

fn integer(bounds: Bounds) -> Result<Axis, Invalid> {
    let step = bounds.step.unwrap_or(1.0);
    for (field, value) in [("min", bounds.min), ("max", bounds.max), ("step", step)] {
        let whole = value.fract() == 0.0 && value.abs() <= LARGEST_EXACT;
        require!(whole, field, "{value:?} is not a whole number within 2^53; for fractions, use a real parameter");
    }
    stepped(range(bounds)?, bounds, step)
}

fn range(Bounds { min, max, log, .. }: Bounds) -> Result<Range, Invalid> {
    require!(min.is_finite(), "min", "must be a finite number");
    require!((max - min).is_finite(), "max", "must be a finite number, a finite distance from min");
    require!(min < max, "min", "{min:?} must be below max, {max:?}; for one value, use a discrete parameter");
    require!(!log || min > 0.0, "min", "{min:?} must be above 0 on a log scale; raise it, or leave log out");
    require!(!log || max / min > 1.000_001, "log", "the range is too narrow for a log scale; leave log out");
    Ok(Range::new(min, max, log))
}

fn stepped(range: Range, Bounds { min, max, .. }: Bounds, step: f64) -> Result<Axis, Invalid> {
    require!(step > 0.0 && step.is_finite(), "step", "{step:?} must be a finite number above 0, or left out");
    let grid = Grid::new(min, max, step)
        .ok_or_else(|| Invalid::new("step", "min, max and step differ too much in size; round them"))?;
    require!(grid.count() > 1, "step", "{step:?} is wider than the range, which leaves only min; make it smaller");
    Ok(Axis::Stepped(range, grid))
}

fn discrete(values: &[f64], log: bool) -> Result<Axis, Invalid> {
    check_count("values", values.len(), limits::OPTIONS)?;
    let mut levels = values.to_vec();
    levels.sort_by(f64::total_cmp);
    let (Some(&min), Some(&max)) = (levels.first(), levels.last()) else {
        return Err(Invalid::new("values", "is empty; list at least one"));
    };
    require!((max - min).is_finite(), "values", "must be finite numbers, a finite distance apart");
    require!(!log || min > 0.0, "values", "{min:?} must be above 0 on a log scale; remove it, or leave log out");
    for pair in levels.windows(2) {
        require!(pair[0] != pair[1], "values", "{:?} is listed twice; list it once", pair[0]);
    }
    let axis = Axis::Levels(Range::new(min, max, log), levels.as_slice().into());
    for level in levels {
        let is_distinct = axis.decode(axis.encode(level)) == level;
        require!(is_distinct, "values", "{level:?} cannot be told from its neighbour at this scale; remove one");
    }
    Ok(axis)
}
