//! Which points may be suggested.

use std::collections::HashSet;

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};

use crate::{
    space::{Metric, Point, Region},
    study::Study,
};

/// Knows the study's trials, and the points that this Ask has chosen so far.
pub struct Gate<'a> {
    study: &'a Study,
    chosen: HashSet<Point>,
    /// The latest pending points, then the chosen ones.
    pending: Array2<f64>,
    /// The latest infeasible points.
    infeasible: Array2<f64>,
}

/// How far to keep from other trials. A suggestion is new whatever this says.
#[derive(Clone, Copy)]
pub struct Distances<'a> {
    pub metric: &'a Metric,
    pub from_pending: f64,
    /// With these completed points: stay off them, and out of the shadow of infeasible ones.
    pub completed: Option<ArrayView2<'a, f64>>,
}

/// Older pending or infeasible points than this many are still never repeated, but keep nothing away.
const REMEMBERED: usize = 4096;
/// Of more free points than this, an even share is listed.
const MOST_LISTED: usize = 4096;
/// A point counts as infeasible where the nearest failure is within this share of the way to the nearest
/// success. Suggestions thereby close in on the edge of a failing region by halves.
const SHADOW: f64 = 0.9;
/// Nearer than this to a completed point, an experiment is the same one but for rounding.
const SAME: f64 = 1e-6;

impl<'a> Gate<'a> {
    pub fn new(study: &'a Study) -> Self {
        let mut pending: Vec<&Point> = study.pending_points().rev().take(REMEMBERED).collect();
        pending.reverse();
        let infeasible = study.space().encode(study.infeasible_points().iter().rev().take(REMEMBERED));
        Self { study, chosen: HashSet::new(), pending: study.space().encode(pending), infeasible }
    }

    /// The latest `count` pending or chosen points.
    pub fn pending(&self, count: usize) -> ArrayView2<'_, f64> {
        self.pending.view().split_at(Axis(0), self.pending.nrows().saturating_sub(count)).1
    }

    /// Up to `count` points that tell no result and will not be tried again: pending ones first, then failures.
    pub fn occupied(&self, count: usize) -> Array2<f64> {
        let mut occupied = self.pending(count).to_owned();
        let failures =
            self.infeasible.view().split_at(Axis(0), self.infeasible.nrows().min(count - occupied.nrows())).0;
        occupied.append(Axis(0), failures).expect("all points have the same parameters");
        occupied
    }

    pub fn is_new(&self, coordinates: ArrayView1<f64>) -> bool {
        let point = self.study.space().decode(coordinates);
        !self.chosen.contains(&point) && !self.study.is_taken(&point)
    }

    pub fn admits(&self, coordinates: ArrayView1<f64>, keep: Distances) -> bool {
        let is_clear = |completed| {
            !keep.metric.any_within(SAME, coordinates, completed)
                && !self.is_shadowed(coordinates, keep.metric, completed)
        };
        !keep.metric.any_within(keep.from_pending, coordinates, self.pending.view())
            && self.is_new(coordinates)
            && keep.completed.is_none_or(is_clear)
    }

    /// Whether an experiment here would likely fail, as the trials around it did.
    pub fn is_shadowed(&self, coordinates: ArrayView1<f64>, metric: &Metric, completed: ArrayView2<f64>) -> bool {
        !self.infeasible.is_empty()
            && metric.nearest(coordinates, self.infeasible.view()) < SHADOW * metric.nearest(coordinates, completed)
    }

    pub fn take(&mut self, coordinates: ArrayView1<f64>) -> Point {
        let point = self.study.space().decode(coordinates);
        self.chosen.insert(point.clone());
        self.pending.push_row(coordinates).expect("all points have the same parameters");
        point
    }

    /// The points that are still new, if the space is so full that random draws might miss them.
    pub fn last_free_points(&self) -> Option<Array2<f64>> {
        let space = self.study.space();
        space.size().filter(|size| *size <= 4 * (self.study.trial_count() + self.chosen.len()))?;
        let all = Region::whole(space).enumerate();
        let free: Vec<_> = all.rows().into_iter().filter(|row| self.is_new(*row)).collect();
        Some(space.rows(free.iter().step_by(free.len() / MOST_LISTED + 1).flatten().copied().collect()))
    }
}
