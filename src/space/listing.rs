//! Lists the points of a finite space, and tells whether a space has any.

use std::{ops::ControlFlow, sync::Arc};

use ndarray::Array2;

use super::{Region, Space, lattice::Lattice};
use crate::random::{Purpose, stream};

/// A space of up to this many points is listed, and searched by scoring them all.
const LISTED: usize = 4096;
/// The grid values that are tried for each point of a list.
const STEPS_PER_POINT: usize = 64;
/// The most terms of constraints that a list adds up: as a rule, and where drawing finds no point.
const USUAL_WORK: usize = 20_000_000;
const UTMOST_WORK: usize = 300_000_000;
/// How many draws may fail before drawing counts as finding nothing.
const PROBES: usize = 64;

impl Space {
    /// Whether no point can be found that obeys the restrictions.
    pub fn is_empty(&self) -> bool {
        self.is_elusive() && self.listed().is_none_or(|all| all.is_empty())
    }

    /// Every allowed point, if there are few enough to score them all.
    pub fn listed(&self) -> Option<&Array2<f64>> {
        let hard = || {
            (self.is_finite() && self.is_elusive()).then(|| self.walk_list(LISTED, UTMOST_WORK / self.step_work()))?
        };
        self.listed.get_or_init(|| self.list(LISTED).or_else(hard).map(Arc::new)).as_deref()
    }

    /// Every allowed point, as coordinates, if there are at most `most`.
    pub fn list(&self, most: usize) -> Option<Array2<f64>> {
        if let Some(pool) = self.pool() {
            return (pool.nrows() <= most).then(|| pool.clone());
        }
        if !self.is_restricted() {
            return self.size().filter(|size| *size <= most).and_then(|_| self.walk_list(most, usize::MAX / 2));
        }
        let steps = (STEPS_PER_POINT.max(self.dimensions()) * (most + 1))
            .min(USUAL_WORK / self.step_work() * most.div_ceil(LISTED));
        self.is_finite().then(|| self.walk_list(most, steps))?
    }

    fn walk_list(&self, most: usize, steps: usize) -> Option<Array2<f64>> {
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
        Lattice::whole(self).walk(&lowest, steps, &mut keep).is_continue().then(|| self.rows(coordinates))
    }

    /// About how many terms one step of a walk adds up, with its other work counted as a few more.
    fn step_work(&self) -> usize {
        16 + self.restrictions.linear.iter().map(|row| row.terms.len().pow(2)).sum::<usize>() / self.dimensions()
    }

    fn is_finite(&self) -> bool {
        self.axes.iter().all(|axis| axis.count().is_some())
    }

    fn is_elusive(&self) -> bool {
        let mut random = stream(0, Purpose::StandIn, 0);
        self.is_restricted() && (0..PROBES).all(|_| Region::whole(self).uniform(1, &mut random).is_empty())
    }
}
