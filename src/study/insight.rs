//! What the model says of a study, as plain data.

use std::sync::Arc;

use super::{Prediction, Predictions, Trial, TrialId, Warning};
use crate::space::Point;

#[derive(Debug, Default)]
pub struct Best {
    /// One trial or, with several objectives, the Pareto front.
    pub observed: Vec<Arc<Trial>>,
    /// Best first.
    pub recommended: Vec<Rated>,
    pub predicted: Option<Rated>,
    pub expected_gain: Option<f64>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug)]
pub struct Rated {
    pub trial: Option<TrialId>,
    pub point: Point,
    pub metrics: Predictions,
}

#[derive(Debug)]
pub struct Forecast {
    pub metrics: Predictions,
    /// The chance that the experiment works and meets every limit. `None` while a limited metric has no result.
    pub feasibility: Option<f64>,
    pub score: Option<f64>,
}

#[derive(Debug, Default)]
pub struct Diagnosis {
    pub metric: String,
    pub results: usize,
    pub noise_sd: Option<f64>,
    /// By parameter, in their order.
    pub importance: Vec<(String, f64)>,
    pub r_squared: Option<f64>,
    pub coverage: Option<f64>,
    /// The most surprising first.
    pub surprising: Vec<TrialId>,
    /// For each result in the model.
    pub checks: Vec<Check>,
}

/// A result beside what the others predict for it, with the measurement's noise included.
#[derive(Debug)]
pub struct Check {
    pub trial: TrialId,
    pub measured: f64,
    pub predicted: Prediction,
}

impl Best {
    pub fn cut_short() -> Warning {
        Warning::general(
            "front_cut_short",
            "the front is too large for one reply, so its most balanced trials are shown",
        )
    }
}
