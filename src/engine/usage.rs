//! Which settings of the shared parameters a study has tried. These are heuristics.
//!
//! A plate tells nothing about other settings than its own, and the model takes what it has not seen for worse. Left to
//! itself, it would run plate after plate at the first one's.

use ndarray::{Array2, aview1};

use super::{gate::Gate, ground::Ground};
use crate::space::{Axis, Design, Metric};

pub struct Usage<'a> {
    shared: &'a [usize],
    axes: Vec<&'a Axis>,
    /// The shared coordinates of each result, and of each pending or failed trial.
    used: Array2<f64>,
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
const OCCUPIED: usize = 2048;

impl<'a> Usage<'a> {
    /// `None` while there is no result to optimise from.
    pub fn of(ground: &Ground<'a>, shared: &'a [usize]) -> Option<Self> {
        let lead = *ground.models.aimed(&ground.study.spec).first()?;
        let occupied = Gate::new(ground.study, ground.space).occupied(OCCUPIED);
        let all = [&lead.modelled.points, &lead.left_out.points, &occupied];
        let used = all.iter().flat_map(|points| points.rows()).flat_map(|row| shared.iter().map(move |at| row[*at]));
        let used: Vec<f64> = used.collect();
        Some(Self {
            shared,
            axes: shared.iter().map(|at| &ground.space.axes()[*at]).collect(),
            used: Array2::from_shape_vec((used.len() / shared.len(), shared.len()), used).ok()?,
            metric: Metric::new(vec![1.0; shared.len()]),
            free: ground.space.dimensions() - shared.len(),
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
        self.within(UNTRIED, values) == 0
    }

    /// It is the only one so far, or has been worked on for long.
    pub fn has_had_its_turn(&self, values: &[f64], batch: usize) -> bool {
        self.within(SAME, values) >= self.used.nrows().min((BATCHES * batch).max(TRIALS * self.free))
    }

    fn within(&self, distance: f64, values: &[f64]) -> usize {
        let setting: Vec<f64> = self.axes.iter().zip(values).map(|(axis, value)| axis.encode(*value)).collect();
        self.metric.squares(aview1(&setting), self.used.view()).filter(|square| *square < distance * distance).count()
    }
}
