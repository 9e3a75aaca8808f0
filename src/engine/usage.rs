//! Which settings of the shared parameters a study has tried. These are heuristics.
//!
//! A plate tells nothing about other settings than its own, and the model takes what it has not seen for worse. Left to
//! itself, it would run plate after plate at the first one's.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

use super::{gate::Gate, ground::Ground};
use crate::space::{Axis, Design, Metric};

pub struct Usage<'a> {
    shared: &'a [usize],
    axes: Vec<&'a Axis>,
    /// The shared coordinates of each result and pending trial, and of each failed one.
    used: Array2<f64>,
    failed: Array2<f64>,
    metric: Metric,
    free: usize,
}

/// As shares of the ranges: settings this near are the same, and one this far from all others is untried.
const SAME: f64 = 0.1;
const UNTRIED: f64 = 0.25;
/// A setting has had its turn after this many batches, and this many trials for each other parameter.
const BATCHES: usize = 2;
const TRIALS: usize = 10;
/// Of this many design points, this many untried settings are compared.
const SOUGHT: usize = 64;
const COMPARED: usize = 4;
const PENDING: usize = 2048;

impl<'a> Usage<'a> {
    /// `None` while there is no result to optimise from.
    pub fn of(ground: &Ground<'a>, shared: &'a [usize]) -> Option<Self> {
        let (study, space) = (ground.study, ground.space);
        let (lead, gate) = (*ground.models.aimed(&study.spec).first()?, Gate::new(study, space));
        let sound = space.rows(lead.sound_points(study).flatten().copied().collect());
        let settings = |parts: &[ArrayView2<f64>]| {
            let rows = parts.iter().flat_map(|points| points.rows());
            let values: Vec<f64> = rows.flat_map(|row| shared.iter().map(move |at| row[*at])).collect();
            Array2::from_shape_vec((values.len() / shared.len(), shared.len()), values).ok()
        };
        Some(Self {
            shared,
            axes: shared.iter().map(|at| &space.axes()[*at]).collect(),
            used: settings(&[sound.view(), lead.left_out.points.view(), gate.pending(PENDING)])?,
            failed: settings(&[gate.infeasible()])?,
            metric: Metric::new(vec![1.0; shared.len()]),
            free: space.dimensions() - shared.len(),
        })
    }

    pub fn untried(&self, ground: &Ground) -> Vec<Vec<f64>> {
        let points =
            Design::Sobol.points(ground.space, ground.study.seed, ground.study.trial_count()).take(SOUGHT).flatten();
        let settings =
            points.map(|row| self.shared.iter().zip(&self.axes).map(|(at, axis)| axis.decode(row[*at])).collect());
        settings.filter(|values: &Vec<f64>| self.is_untried(values)).take(COMPARED).collect()
    }

    pub fn is_untried(&self, values: &[f64]) -> bool {
        let distance = if self.is_hemmed_in() { SAME } else { UNTRIED };
        [&self.used, &self.failed].iter().all(|tried| self.near(distance, self.encode(values).view(), tried) == 0)
    }

    /// One setting has worked and others have failed. Those may leave no setting far from all, yet the slope is unknown.
    fn is_hemmed_in(&self) -> bool {
        let Some(first) = self.used.rows().into_iter().next() else { return false };
        let is_all_there = |tried: &Array2<f64>| self.near(SAME, first, tried) == tried.nrows();
        is_all_there(&self.used) && !is_all_there(&self.failed)
    }

    /// It is the only one that has worked so far, or has been worked on for long.
    pub fn has_had_its_turn(&self, values: &[f64], batch: usize) -> bool {
        self.near(SAME, self.encode(values).view(), &self.used)
            >= self.used.nrows().min((BATCHES * batch).max(TRIALS * self.free))
    }

    fn encode(&self, values: &[f64]) -> Array1<f64> {
        self.axes.iter().zip(values).map(|(axis, value)| axis.encode(*value)).collect()
    }

    fn near(&self, distance: f64, setting: ArrayView1<f64>, tried: &Array2<f64>) -> usize {
        self.metric.squares(setting, tried.view()).filter(|square| *square < distance * distance).count()
    }
}
