//! Which points may be suggested.

use std::collections::HashSet;

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};

use crate::{
    space::{Metric, Point, Space},
    study::Study,
};

/// Knows the study's trials, and the points that this Ask has chosen so far.
#[derive(Clone)]
pub struct Gate<'a> {
    study: &'a Study,
    space: &'a Space,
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
    /// Completed points to stay off.
    pub completed: Option<ArrayView2<'a, f64>>,
}

/// Older pending or infeasible points than this many are still never repeated, but keep nothing away.
const REMEMBERED: usize = 4096;
/// Of more free points than this, an even share is listed.
const MOST_LISTED: usize = 4096;
/// In a space of this many times more points than trials, random draws find new ones easily.
const SPARSE: usize = 4;
/// Nearer than this to a completed point, an experiment is the same one but for rounding.
const SAME: f64 = 1e-6;

impl<'a> Gate<'a> {
    /// `space` is the part of the study's that this Ask may use.
    pub fn new(study: &'a Study, space: &'a Space) -> Self {
        let mut pending: Vec<&Point> = study.pending().values().rev().take(REMEMBERED).collect();
        pending.reverse();
        let infeasible = space.encode(study.failures().values().rev().take(REMEMBERED));
        Self { study, space, chosen: HashSet::new(), pending: space.encode(pending), infeasible }
    }

    /// The latest `count` pending or chosen points.
    pub fn pending(&self, count: usize) -> ArrayView2<'_, f64> {
        self.pending.view().split_at(Axis(0), self.pending.nrows().saturating_sub(count)).1
    }

    pub fn infeasible(&self) -> ArrayView2<'_, f64> {
        self.infeasible.view()
    }

    /// Up to `count` points that tell no result and will not be tried again: pending ones first, then failures.
    pub fn occupied(&self, count: usize) -> Array2<f64> {
        let points = self.pending(count).into_iter().chain(&self.infeasible);
        self.space.rows(points.take(count * self.space.dimensions()).copied().collect())
    }

    /// Whether the point is allowed, and has no trial yet.
    pub fn is_new(&self, coordinates: ArrayView1<f64>) -> bool {
        let point = self.space.decode(coordinates);
        !self.chosen.contains(&point) && !self.study.is_taken(&point) && self.allows(&point)
    }

    /// Like [`Self::is_new`], but a study with replicates may go back to a point.
    pub fn is_open(&self, coordinates: ArrayView1<f64>) -> bool {
        if !self.study.spec.repeats() {
            return self.is_new(coordinates);
        }
        let point = self.space.decode(coordinates);
        !self.study.bars(&point) && self.allows(&point)
    }

    /// Every source of points sees to this already. It is checked here too, since it must never fail.
    fn allows(&self, point: &Point) -> bool {
        self.space.obeys(point) && (!self.study.spec.pool || self.study.is_candidate(point))
    }

    pub fn admits(&self, coordinates: ArrayView1<f64>, keep: Distances) -> bool {
        !keep.metric.any_within(keep.from_pending, coordinates, self.pending.view())
            && self.is_open(coordinates)
            && keep.completed.is_none_or(|completed| !keep.metric.any_within(SAME, coordinates, completed))
    }

    pub fn take(&mut self, coordinates: ArrayView1<f64>) -> Point {
        let point = self.space.decode(coordinates);
        self.chosen.insert(point.clone());
        self.pending.push_row(coordinates).expect("all points have the same parameters");
        point
    }

    /// The points that are still new, if the space is so full that random draws might not find `wanted` more.
    pub fn last_free_points(&self, wanted: usize) -> Option<Array2<f64>> {
        let space = self.space;
        let all = space
            .listed()
            .cloned()
            .or_else(|| space.list(SPARSE * (self.study.trial_count() + self.chosen.len() + wanted)))?;
        let free: Vec<_> = all.rows().into_iter().filter(|row| self.is_new(*row)).collect();
        Some(space.rows(free.iter().step_by(free.len() / MOST_LISTED + 1).flatten().copied().collect()))
    }
}
