//! What constraints and forbidden combinations leave of the box, and the way from any point to an allowed one.

use std::{ops::ControlFlow, sync::Arc};

use super::{
    Axis, Point, Space,
    forbidden::{Combination, Forbidden},
    lattice::Lattice,
    linear::{Linear, LinearConstraint},
    polytope::Polytope,
};
use crate::{
    invalid::Invalid,
    limits::{self, check_count},
};

#[derive(Debug, Default)]
pub struct Restrictions {
    pub linear: Vec<Linear>,
    pub forbidden: Forbidden,
    /// The positions of the parameters in any linear constraint, in ascending order.
    pub constrained: Vec<usize>,
    /// By position: the constraints that name the parameter, with its coefficient in each.
    pub naming: Vec<Vec<(usize, f64)>>,
}

/// A reported point may miss a constraint by this share of its size, as a number cut to ten digits does.
const REPORTED: f64 = 1e-9;
/// Grid values that are tried to settle one point.
const SETTLING_STEPS: usize = 512;
const SLIVER: f64 = 1e-3;

impl Space {
    pub fn restricted(self, constraints: &[LinearConstraint], forbidden: &[Combination]) -> Result<Self, Invalid> {
        check_count("constraints", constraints.len(), limits::CONSTRAINTS)?;
        check_count(
            "constraints.coefficients",
            constraints.iter().map(|each| each.coefficients.len()).sum(),
            limits::COEFFICIENTS,
        )?;
        check_count("forbidden", forbidden.len(), limits::FORBIDDEN)?;
        let check = |(index, constraint): (usize, &LinearConstraint)| {
            constraint.check(&self).map_err(|error| error.within(format!("constraints[{index}]")))
        };
        let linear: Vec<Linear> = constraints.iter().enumerate().map(check).collect::<Result<_, _>>()?;
        let mut naming = vec![Vec::new(); self.dimensions()];
        for (index, row) in linear.iter().enumerate() {
            row.terms.iter().for_each(|(position, coefficient)| naming[*position].push((index, *coefficient)));
        }
        let constrained = (0..self.dimensions()).filter(|position| !naming[*position].is_empty()).collect();
        let forbidden = Forbidden::new(forbidden, &self)?;
        Ok(Self { restrictions: Arc::new(Restrictions { linear, forbidden, constrained, naming }), ..self })
    }

    pub fn is_restricted(&self) -> bool {
        !self.restrictions.linear.is_empty() || !self.restrictions.forbidden.positions.is_empty()
    }

    /// The positions of the parameters in any linear constraint.
    pub fn constrained(&self) -> &[usize] {
        &self.restrictions.constrained
    }

    /// The first restriction that a reported point breaks, as a message names it.
    pub fn broken_by(&self, point: &Point) -> Option<String> {
        match self.restrictions.linear.iter().position(|row| !row.holds(point, REPORTED)) {
            Some(index) => Some(format!(
                "constraints[{index}], with a sum of {}",
                self.restrictions.linear[index].sum(point) as f32
            )),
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
        self.restrictions.linear.iter().all(|row| row.holds(values, row.tolerance)) && !self.is_forbidden(values)
    }

    pub(super) fn is_forbidden(&self, values: &[f64]) -> bool {
        self.restrictions.forbidden.matches(values)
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
        (self.restrictions.forbidden.positions.is_empty() || !self.is_forbidden(&self.decode(&inside)))
            .then_some(inside)
    }

    /// The values of a parameter for which each constraint, taken alone, can be met within these spans.
    pub(super) fn allowed(&self, position: usize, spans: &[(f64, f64)]) -> (f64, f64) {
        self.restrictions.naming[position].iter().fold(spans[position], |(low, high), (row, coefficient)| {
            let (least, most) = self.restrictions.linear[*row].allows((position, *coefficient), spans);
            (low.max(least), high.min(most))
        })
    }

    /// By position: the bounds, or the constraints' own where those leave only a sliver of them. Solving in shares
    /// of the bounds could not resolve that.
    pub(super) fn reach(&self) -> &[(f64, f64)] {
        self.reach.get_or_init(|| {
            let bounds: Vec<(f64, f64)> = self.axes.iter().map(Axis::ends).collect();
            let reach = |(position, (first, last)): (usize, &(f64, f64))| match self.allowed(position, &bounds) {
                (low, high) if low <= high && high - low < SLIVER * (last - first) => (low, high),
                _ => (*first, *last),
            };
            bounds.iter().enumerate().map(reach).collect()
        })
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
