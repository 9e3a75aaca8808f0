//! A model of one neighbourhood, fitted afresh, warp included. Near an optimum it sees differences that
//! the model of the whole space takes for noise.

use std::sync::Arc;

use ndarray::{ArrayView1, Axis};

use super::model::Model;
use crate::{
    gp::{Assumptions, Frame, Hyperparameters, Spread, Surrogate},
    space::{Metric, Region, Space},
};

pub struct Local<'a> {
    pub surrogate: Surrogate,
    /// The box around its results.
    pub region: Region<'a>,
}

/// The model holds this share of the results, and looks for a valley among this share of its own.
const SHARE: f64 = 0.6;
/// It is fitted for every Ask that uses it, so it must stay small.
const MOST_RESULTS: usize = 64;

impl<'a> Local<'a> {
    /// The model of the nearer results, once there are enough of them to fit one.
    /// `searched` is the part of the study's space that the Ask leaves.
    pub fn around(centre: ArrayView1<f64>, model: &Model, space: &Space, searched: &'a Space) -> Option<Self> {
        let count = ((SHARE * model.results() as f64) as usize).min(MOST_RESULTS);
        // A fixed prior is used as it is.
        if count < 2 * space.dimensions() + 5 || model.hyperparameters.is_none() {
            return None;
        }
        let metric = Metric::new(model.surrogate.gp.kernel.lengthscales());
        let mut near = model.left_out.select(&model.left_out.nearest(centre, &metric, count));
        near.append(&model.modelled);
        let near = near.select(&near.nearest(centre, &metric, count));
        let spread = Some(Spread::of(near.values.iter().copied())).filter(|spread| !spread.is_flat)?;

        let (region, upright) =
            (Region::around(searched, &near.points), Frame::new(&Region::around(space, &near.points)));
        let better = near.points.select(Axis(0), &near.best((SHARE * count as f64) as usize));
        let frame = Arc::new(upright.along(better.view()).unwrap_or(upright));
        let assumptions = Assumptions { frame, ..model.assumptions.clone() };
        let hyperparameters = assumptions.fit(spread, &near, vec![Hyperparameters::typical(&assumptions.frame)])?;
        Some(Self { surrogate: assumptions.surrogate(&hyperparameters, spread, &near, near.len()).ok()?, region })
    }
}
