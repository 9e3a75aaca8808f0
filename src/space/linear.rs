//! Linear constraints, on values in the user's units.

use std::collections::BTreeMap;

use ndarray::Array1;
use serde::{Deserialize, Serialize};

use super::Space;
use crate::invalid::{Invalid, quoted, require};

/// As the user declares it: `min <= sum of coefficient * parameter <= max`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LinearConstraint {
    pub coefficients: BTreeMap<String, f64>,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct Linear {
    /// Positions of parameters, with their coefficients.
    pub terms: Vec<(usize, f64)>,
    pub min: f64,
    pub max: f64,
    /// The most that the terms' sizes can add up to.
    pub size: f64,
    /// The share of its size by which a suggestion may miss it: 0.33 + 0.56 + 0.11 is not 1 in doubles.
    pub tolerance: f64,
}

/// The tolerance where real parameters are solved for. Values on a grid are only added up.
const SOLVED: f64 = 1e-13;
/// Solving loses digits relative to the ranges, but a point far smaller than those must still obey.
const LARGEST_LOSS: f64 = 1e4;

impl LinearConstraint {
    pub(super) fn check(&self, space: &Space) -> Result<Linear, Invalid> {
        let (mut terms, mut size) = (Vec::new(), 0.0);
        for (name, &coefficient) in &self.coefficients {
            let position = space.position(name).map_err(|error| error.within("coefficients"))?;
            let (axis, field) = (&space.axes[position], format!("coefficients.{}", quoted(name)));
            require!(!axis.is_categorical(), field, "is categorical; rule out its options with forbidden instead");
            let (low, high) = axis.ends();
            size += coefficient.abs() * low.abs().max(high.abs());
            require!(size < 1e150, field, "must be a finite number, whose products with the bounds stay below 1e150");
            terms.extend((coefficient != 0.0).then_some((position, coefficient)));
        }
        require!(!terms.is_empty(), "coefficients", "has none other than 0; give at least one");
        require!(self.min.is_some() || self.max.is_some(), "min", "is not set, nor is max; set one or both");
        for (field, end) in [("min", self.min), ("max", self.max)] {
            require!(end.is_none_or(f64::is_finite), field, "must be a finite number, or left out");
        }
        let (min, max) = (self.min.unwrap_or(f64::NEG_INFINITY), self.max.unwrap_or(f64::INFINITY));
        require!(min <= max, "min", "{min:?} must not be above max, {max:?}");
        require!(min <= 2.0 * size, "min", "{min:?} is beyond what the bounds allow, which leaves no point; lower it");
        require!(max >= -2.0 * size, "max", "{max:?} is beyond what the bounds allow, which leaves no point; raise it");
        let is_on_grid = terms.iter().all(|(position, _)| space.axes[*position].count().is_some());
        let tolerance = if is_on_grid { SOLVED.min(4.0 * (terms.len() + 2) as f64 * f64::EPSILON) } else { SOLVED };
        Ok(Linear { terms, min, max, size, tolerance })
    }
}

impl Linear {
    pub fn sum(&self, values: &[f64]) -> f64 {
        self.products(values).sum()
    }

    fn products(&self, values: &[f64]) -> impl Iterator<Item = f64> {
        self.terms.iter().map(|(position, coefficient)| coefficient * values[*position])
    }

    /// Whether it holds, to within this share of its size.
    pub fn holds(&self, values: &[f64], tolerance: f64) -> bool {
        let size: f64 = self.products(values).map(f64::abs).sum();
        let slack = tolerance * self.size.min(LARGEST_LOSS * size);
        (self.min - slack..=self.max + slack).contains(&self.sum(values))
    }

    pub fn is_equality(&self) -> bool {
        self.max - self.min <= 100.0 * SOLVED * self.max.abs().min(self.min.abs())
    }

    /// The values of one of its parameters for which it can be met, with the others anywhere in their spans.
    pub fn allows(&self, (position, coefficient): (usize, f64), spans: &[(f64, f64)]) -> (f64, f64) {
        let (mut least, mut most, mut size) = (0.0, 0.0, self.min.abs().min(self.max.abs()));
        for (other, weight) in self.terms.iter().filter(|term| term.0 != position) {
            let (a, b) = (weight * spans[*other].0, weight * spans[*other].1);
            (least, most, size) = (least + a.min(b), most + a.max(b), size + a.abs().max(b.abs()));
        }
        let slack = self.tolerance * self.size.min(2.0 * size);
        let (a, b) = ((self.min - most - slack) / coefficient, (self.max - least + slack) / coefficient);
        (a.min(b), a.max(b))
    }

    /// The sum as `normal · shares + offset`, where the parameters at these ascending positions are each a
    /// share of the way along their spans.
    pub fn in_shares(&self, positions: &[usize], spans: &[(f64, f64)]) -> (Array1<f64>, f64) {
        let (mut normal, mut offset) = (Array1::zeros(positions.len()), 0.0);
        for (position, coefficient) in &self.terms {
            let at = positions.partition_point(|other| other < position);
            (normal[at], offset) = (coefficient * (spans[at].1 - spans[at].0), offset + coefficient * spans[at].0);
        }
        (normal, offset)
    }
}
