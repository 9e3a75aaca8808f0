//! Parameters in user units, their encoding, and the sampling of valid points.
//!
//! A [`Point`] holds values. The model and the search work on rows of coordinates; see [`Axis`].

mod axis;
mod carry;
mod descriptors;
mod design;
mod forbidden;
mod grid;
mod lattice;
mod linear;
mod listing;
mod metric;
mod narrow;
mod options;
mod parameter;
mod polytope;
mod pool;
mod projection;
mod range;
mod region;
mod restrictions;
#[cfg(test)]
mod tests;
mod value;

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, OnceLock},
};

use ndarray::Array2;

pub use self::{
    axis::Axis,
    carry::Carry,
    design::Design,
    forbidden::Combination,
    linear::LinearConstraint,
    metric::Metric,
    parameter::{Bounds, Kind, Parameter},
    region::Region,
    value::{Point, Value},
};
use self::{polytope::Polytope, restrictions::Restrictions};
use crate::{
    invalid::{Invalid, choices, quoted, require},
    limits::{self, check_count},
};

/// Values by name, as a user writes them. `None` is JSON's null.
pub type Written = BTreeMap<String, Option<Value>>;

#[derive(Debug, Clone)]
pub struct Space {
    names: Arc<[String]>,
    positions: Arc<HashMap<String, usize>>,
    axes: Vec<Axis>,
    restrictions: Arc<Restrictions>,
    /// The only points that may be suggested, as coordinates.
    pool: Option<Arc<Array2<f64>>>,
    /// Members of the pool that their coordinates decode to something else, which differs only by rounding.
    aliases: Arc<HashMap<Point, Point>>,
    /// These follow from the rest, and are made when first needed.
    polytope: OnceLock<Option<Arc<Polytope>>>,
    reach: OnceLock<Vec<(f64, f64)>>,
    listed: OnceLock<Option<Arc<Array2<f64>>>>,
}

impl Space {
    /// `earlier` is the space before a change of the spec.
    pub fn new(parameters: &[Parameter], earlier: Option<&Self>) -> Result<Self, Invalid> {
        require!(!parameters.is_empty(), "parameters", "is empty; declare at least one");
        check_count("parameters", parameters.len(), limits::PARAMETERS)?;
        let (mut positions, mut axes) = (HashMap::new(), Vec::new());
        for (position, parameter) in parameters.iter().enumerate() {
            let field = parameter.field("parameters");
            let earlier = earlier.and_then(|space| Some(&space.axes[*space.positions.get(&parameter.name)?]));
            axes.push(parameter.axis(earlier).map_err(|error| error.within(&field))?);
            let is_new = positions.insert(parameter.name.clone(), position).is_none();
            require!(is_new, field, "is declared twice; give each parameter its own name");
        }
        Ok(Self {
            names: parameters.iter().map(|parameter| parameter.name.clone()).collect(),
            positions: Arc::new(positions),
            axes,
            restrictions: Arc::default(),
            pool: None,
            aliases: Arc::default(),
            polytope: OnceLock::new(),
            reach: OnceLock::new(),
            listed: OnceLock::new(),
        })
    }

    /// The same parameters and restrictions, with other values allowed.
    fn with(&self, axes: Vec<Axis>, pool: Option<Array2<f64>>) -> Self {
        Self {
            axes,
            pool: pool.map(Arc::new),
            polytope: OnceLock::new(),
            reach: OnceLock::new(),
            listed: OnceLock::new(),
            ..self.clone()
        }
    }

    /// The position of the parameter with this name.
    pub fn position(&self, name: &str) -> Result<usize, Invalid> {
        let unknown = || Invalid::new(quoted(name), format!("is not a parameter; use {}", choices(self.names())));
        self.positions.get(name).copied().ok_or_else(unknown)
    }

    pub fn dimensions(&self) -> usize {
        self.axes.len()
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// How many points the parameters span, before any restriction, unless they are endless or too many to count.
    pub fn size(&self) -> Option<usize> {
        self.axes.iter().try_fold(1_usize, |size, axis| size.checked_mul(axis.count()?.try_into().ok()?))
    }

    /// Reads a point by parameter name. What is left out comes from `base`, or is refused without one.
    pub fn read(&self, written: &Written, base: Option<&Point>) -> Result<Point, Invalid> {
        written.keys().try_for_each(|name| self.position(name).map(drop))?;
        let read = |(position, (name, axis)): (usize, (&String, &Axis))| match (written.get(name), base) {
            (Some(Some(value)), _) => axis.read(value).map_err(|problem| Invalid::new(name, problem)),
            (_, Some(base)) => Ok(base[position]),
            (_, None) => Err(Invalid::new(name, "has no value; give every parameter")),
        };
        self.names.iter().zip(&self.axes).enumerate().map(read).collect()
    }

    /// Reads back what [`Self::write`] gave.
    pub fn read_in_order(&self, values: &[Value]) -> Option<Point> {
        let point: Option<Point> = self.axes.iter().zip(values).map(|(axis, value)| axis.read(value).ok()).collect();
        point.filter(|_| values.len() == self.dimensions())
    }

    /// The point's values, in the order of the parameters.
    pub fn write(&self, point: &Point) -> Vec<Value> {
        self.axes.iter().zip(point.iter()).map(|(axis, value)| axis.write(*value)).collect()
    }

    /// One row of coordinates per point.
    pub fn encode<'a>(&self, points: impl IntoIterator<Item = &'a Point>) -> Array2<f64> {
        let rows = points.into_iter().flat_map(|point| self.axes.iter().zip(point.iter()));
        self.rows(rows.map(|(axis, value)| axis.encode(*value)).collect())
    }

    pub fn decode<'a>(&self, coordinates: impl IntoIterator<Item = &'a f64>) -> Point {
        let point = self.axes.iter().zip(coordinates).map(|(axis, coordinate)| axis.decode(*coordinate)).collect();
        self.aliases.get(&point).cloned().unwrap_or(point)
    }

    /// Cuts coordinates that are listed point after point into rows.
    pub fn rows(&self, coordinates: Vec<f64>) -> Array2<f64> {
        let shape = (coordinates.len() / self.dimensions(), self.dimensions());
        Array2::from_shape_vec(shape, coordinates).expect("whole points fill whole rows")
    }

    /// The suggestion that this point amounts to, unless it is off the grid or outside the bounds.
    pub fn as_suggested(&self, point: &Point) -> Option<Point> {
        let nearest: Option<Point> =
            self.axes.iter().zip(point.iter()).map(|(axis, value)| axis.as_suggested(*value)).collect();
        // Sharing the equal original saves memory in a long study.
        nearest.map(|nearest| if nearest == *point { point.clone() } else { nearest })
    }

    /// The names of the parameters that this point has outside their bounds.
    pub fn outside_bounds(&self, point: &Point) -> Vec<&String> {
        let outside = (0..self.dimensions()).filter(|&position| !self.axes[position].within_bounds(point[position]));
        outside.map(|position| &self.names[position]).collect()
    }
}

#[cfg(test)]
pub mod examples {
    use super::*;

    pub fn space(kinds: impl IntoIterator<Item = Kind>) -> Space {
        let named = |(index, kind)| Parameter { name: format!("p{index}"), kind, unit: String::new() };
        Space::new(&kinds.into_iter().enumerate().map(named).collect::<Vec<_>>(), None).unwrap()
    }

    pub fn unit(step: Option<f64>) -> Kind {
        Kind::Real(Bounds { min: 0.0, max: 1.0, log: false, step })
    }

    pub fn options(count: usize) -> Kind {
        Kind::Categorical { options: (0..count).map(|index| index.to_string()).collect(), descriptors: BTreeMap::new() }
    }

    /// Three real parameters, with two categorical ones among them.
    pub fn mixed() -> Space {
        space([unit(None), options(3), unit(None), unit(None), options(4)])
    }
}
