//! What constraints and forbidden combinations leave of the box, and the way from any point to an allowed one.

use std::{ops::ControlFlow, sync::Arc};

use ndarray::Array2;

use super::{
    Axis, Point, Region, Space,
    forbidden::{Combination, Pattern},
    lattice::Lattice,
    linear::{Linear, LinearConstraint, ROUNDING},
    polytope::Polytope,
};
use crate::{
    invalid::Invalid,
    limits::{self, check_count},
    random::{Purpose, stream},
};

#[derive(Debug, Default)]
pub struct Restrictions {
    pub linear: Vec<Linear>,
    pub forbidden: Vec<Pattern>,
    /// The positions of the parameters in any linear constraint, in ascending order.
    pub constrained: Vec<usize>,
}

/// A space of up to this many points is listed, and searched by scoring them all.
const LISTED: usize = 4096;
/// A reported point may miss a constraint by this share of its size, as a number cut to ten digits does.
const REPORTED: f64 = 1e-9;
/// Grid values that are tried to settle one point, and for each point of a list.
const SETTLING_STEPS: usize = 512;
const LISTING_STEPS: usize = 64;
/// A space in which this many draws find no point counts as empty.
const PROBES: usize = 128;

impl Space {
    pub fn restricted(self, constraints: &[LinearConstraint], forbidden: &[Combination]) -> Result<Self, Invalid> {
        check_count("constraints", constraints.len(), limits::CONSTRAINTS)?;
        check_count("forbidden", forbidden.len(), limits::FORBIDDEN)?;
        let check = |(index, constraint): (usize, &LinearConstraint)| {
            constraint.check(&self).map_err(|error| error.within(format!("constraints[{index}]")))
        };
        let linear: Vec<Linear> = constraints.iter().enumerate().map(check).collect::<Result<_, _>>()?;
        let is_constrained =
            |position: &usize| linear.iter().flat_map(|row| &row.terms).any(|term| term.0 == *position);
        let constrained = (0..self.dimensions()).filter(is_constrained).collect();
        let forbidden = Pattern::group(forbidden, &self)?;
        Ok(Self { restrictions: Arc::new(Restrictions { linear, forbidden, constrained }), ..self })
    }

    pub fn is_restricted(&self) -> bool {
        !self.restrictions.linear.is_empty() || !self.restrictions.forbidden.is_empty()
    }

    /// The positions of the parameters in any linear constraint.
    pub fn constrained(&self) -> &[usize] {
        &self.restrictions.constrained
    }

    /// Whether no point can be found that obeys the restrictions.
    pub fn is_empty(&self) -> bool {
        let mut random = stream(0, Purpose::StandIn, 0);
        self.is_restricted()
            && (0..PROBES).all(|_| Region::whole(self).uniform(1, &mut random).is_empty())
            && self.listed().is_none_or(|all| all.is_empty())
    }

    /// The first restriction that a reported point breaks, as a message names it.
    pub fn broken_by(&self, point: &Point) -> Option<String> {
        match self.restrictions.linear.iter().position(|row| !row.holds(point, REPORTED)) {
            Some(index) => Some(format!("constraints[{index}]")),
            None => self.is_forbidden(point).then(|| "an entry of forbidden".into()),
        }
    }

    /// Whether a reported point lies in the space, on the grid or off it.
    pub fn contains(&self, point: &Point) -> bool {
        self.outside_bounds(point).is_empty() && self.broken_by(point).is_none()
    }

    /// Whether the point nearest these coordinates obeys the restrictions.
    pub fn admits(&self, coordinates: &[f64]) -> bool {
        !self.is_restricted() || self.obeys(&self.decode(coordinates))
    }

    pub fn obeys(&self, values: &[f64]) -> bool {
        self.restrictions.linear.iter().all(|row| row.holds(values, ROUNDING)) && !self.is_forbidden(values)
    }

    pub(super) fn is_forbidden(&self, values: &[f64]) -> bool {
        self.restrictions.forbidden.iter().any(|pattern| pattern.matches(values))
    }

    /// A point near these coordinates that obeys the restrictions, unless none is found. It projects onto the
    /// constraints, rounds to the grid one parameter after another, and lets the real ones make up for that.
    pub fn settle(&self, mut coordinates: Vec<f64>) -> Option<Vec<f64>> {
        if !self.is_restricted() {
            return Some(coordinates);
        }
        self.project(&mut coordinates, &|_| true);
        let mut finish = |values: &[f64]| {
            let place = |((axis, value), own): ((&Axis, &f64), &f64)| match axis.count() {
                Some(_) => axis.encode(*value),
                None => axis.snap(*own),
            };
            let mut end: Vec<f64> = self.axes.iter().zip(values).zip(&coordinates).map(place).collect();
            self.project(&mut end, &|position| self.axes[position].count().is_none());
            if self.admits(&end) { ControlFlow::Break(Some(end)) } else { ControlFlow::Continue(()) }
        };
        Lattice::restricted(self).walk(&self.decode(&coordinates), SETTLING_STEPS, &mut finish).break_value().flatten()
    }

    /// The nearest point within the bounds and constraints, off the grid, unless it is forbidden.
    pub fn nearest_inside<'a>(&self, coordinates: impl IntoIterator<Item = &'a f64>) -> Option<Vec<f64>> {
        let inside = |(axis, at): (&Axis, &f64)| match axis.extent() {
            _ if axis.is_categorical() => axis.snap(*at),
            (low, high) => at.clamp(low, high),
        };
        let mut inside: Vec<f64> = self.axes.iter().zip(coordinates).map(inside).collect();
        self.project(&mut inside, &|_| true);
        (self.restrictions.forbidden.is_empty() || !self.is_forbidden(&self.decode(&inside))).then_some(inside)
    }

    /// Every allowed point, as coordinates, if there are at most `most`.
    pub fn list(&self, most: usize) -> Option<Array2<f64>> {
        if let Some(pool) = self.pool() {
            return (pool.nrows() <= most).then(|| pool.clone());
        }
        let is_finite = self.axes.iter().all(|axis| axis.count().is_some());
        if !is_finite || (!self.is_restricted() && self.size().is_none_or(|size| size > most)) {
            return None;
        }
        let mut coordinates = Vec::new();
        let mut keep = |values: &[f64]| {
            if self.obeys(values) {
                coordinates.extend(self.axes.iter().zip(values).map(|(axis, value)| axis.encode(*value)));
            }
            if coordinates.len() > most * values.len() {
                ControlFlow::Break(None::<()>)
            } else {
                ControlFlow::Continue(())
            }
        };
        let lowest: Vec<f64> = self.axes.iter().map(|axis| axis.ends().0).collect();
        let steps = (most + 1) * LISTING_STEPS.max(self.dimensions());
        Lattice::whole(self).walk(&lowest, steps, &mut keep).is_continue().then(|| self.rows(coordinates))
    }

    /// Every allowed point, if there are few enough to score them all.
    pub fn listed(&self) -> Option<&Array2<f64>> {
        self.listed.get_or_init(|| self.list(LISTED).map(Arc::new)).as_deref()
    }

    /// An estimate of the memory that the pool and the list of points take.
    pub fn bytes(&self) -> usize {
        let listed = self.listed.get().into_iter().flatten();
        listed.chain(&self.pool).map(|rows| 2 * rows.len() * size_of::<f64>()).sum()
    }

    pub(super) fn polytope(&self) -> Option<&Polytope> {
        self.polytope.get_or_init(|| Polytope::new(self).map(Arc::new)).as_deref()
    }
}
