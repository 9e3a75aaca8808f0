//! A model of one neighbourhood, fitted afresh, warp included. Near an optimum it sees differences that
//! the model of the whole space takes for noise.

use std::sync::Arc;

use ndarray::{Array1, Axis};

use super::model::Model;
use crate::{
    gp::{Assumptions, Frame, Hyperparameters, Results, Spread, Surrogate},
    knob,
    search::{highest, top},
    space::{Metric, Region, Space},
};

pub struct Local<'a> {
    pub surrogate: Surrogate,
    pub region: Region<'a>,
}

impl<'a> Local<'a> {
    /// The model of the results nearest the best one, within the box around them.
    pub fn around_best(model: &Model, space: &'a Space) -> Option<Self> {
        let (gp, dimensions) = (&model.surrogate.gp, space.dimensions());
        let count = (model.results() / 2).min(knob("localcap", 64.0) as usize);
        if model.results() < 3 * dimensions + 6 || model.hyperparameters.is_none() {
            return None;
        }
        let centre = gp.points().row(highest((-gp.fitted()).view())).to_owned();
        let metric = Metric::new(gp.kernel.lengthscales().into_iter().map(|l| l.powf(knob("localard", 0.0))));
        let neighbours = nearest(model, &metric, &centre, count);
        let (region, spread) =
            (Region::around(space, &neighbours.points), Spread::of(neighbours.values.iter().copied()));
        if spread.is_flat {
            return None;
        }
        let assumptions = Assumptions { frame: Arc::new(Frame::new(&region)), ..model.assumptions.clone() };
        let hyperparameters =
            assumptions.fit(spread, &neighbours, vec![Hyperparameters::typical(&assumptions.frame)])?;
        let surrogate = assumptions.surrogate(&hyperparameters, spread, &neighbours, neighbours.values.len()).ok()?;
        Some(Self { surrogate, region })
    }
}

/// The results nearest the centre, whether the model holds them or not.
fn nearest(model: &Model, metric: &Metric, centre: &Array1<f64>, count: usize) -> Results {
    let among = |results: &Results| {
        let nearness: Array1<f64> =
            metric.squares(centre.view(), results.points.view()).map(|square| -square).collect();
        results.select(&top(nearness.view(), count))
    };
    let (mut near, more) = (among(&model.modelled), among(&model.left_out));
    near.points.append(Axis(0), more.points.view()).expect("all points have the same parameters");
    near.values.append(Axis(0), more.values.view()).expect("vectors can be joined");
    among(&near)
}
