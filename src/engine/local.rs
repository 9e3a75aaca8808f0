//! A model of one neighbourhood, fitted afresh, warp included. Near an optimum it sees differences that
//! the model of the whole space takes for noise.

use std::sync::Arc;

use ndarray::{ArrayView1, Axis};

use super::model::Model;
use crate::{
    gp::{Assumptions, Frame, Hyperparameters, Spread, Surrogate},
    knob,
    space::{Metric, Region, Space},
};

pub struct Local<'a> {
    pub surrogate: Surrogate,
    /// The box around its results.
    pub region: Region<'a>,
}

impl<'a> Local<'a> {
    /// The model of the nearer results, once there are enough of them to fit one.
    pub fn around(centre: ArrayView1<f64>, model: &Model, space: &'a Space) -> Option<Self> {
        let dimensions = space.dimensions();
        let count = ((model.results() as f64 * knob("lshare", 0.6)) as usize).min(knob("localcap", 64.0) as usize);
        if (count as f64) < knob("lfromd", 1.8) * dimensions as f64 + knob("lfrom", 3.0) || model.hyperparameters.is_none() {
            return None;
        }
        let metric = Metric::new(model.surrogate.gp.kernel.lengthscales().into_iter().map(|l| l.powf(knob("localard", 0.8))));
        let mut near = model.left_out.select(&model.left_out.nearest(centre, &metric, count));
        near.append(&model.modelled);
        let near = near.select(&near.nearest(centre, &metric, count));
        let spread = Some(Spread::of(near.values.iter().copied())).filter(|spread| !spread.is_flat)?;

        let region = Region::around(space, &near.points);
        let upright = Frame::new(&region);
        let better = near.points.select(Axis(0), &near.best((count as f64 * knob("rotk", 0.6)) as usize));
        let slanted = (better.nrows() as f64 >= knob("rotn", 2.0) * upright.numeric() as f64 + 2.0).then(|| upright.along(better.view()));
        let frame = Arc::new(slanted.flatten().unwrap_or(upright));
        let assumptions = Assumptions { frame, mean: knob("lpm", model.assumptions.mean), ..model.assumptions.clone() };
        let hyperparameters = assumptions.fit(spread, &near, vec![Hyperparameters::typical(&assumptions.frame)])?;
        Some(Self { surrogate: assumptions.surrogate(&hyperparameters, spread, &near, near.len()).ok()?, region })
    }
}
