//! One objective's model, and what can be read from it.

use std::sync::Arc;

use ndarray::{ArrayView1, ArrayView2, Axis};

use crate::{
    gp::{Assumptions, Hyperparameters, Results, Surrogate},
    rank::{highest, top},
    search::Search,
    space::{Region, Space},
    study::{Fit, Prediction, Rule, Spec},
};

#[derive(Debug, Clone)]
pub struct Model {
    pub objective: usize,
    pub surrogate: Surrogate,
    pub assumptions: Assumptions,
    /// The results in the GP, in its order.
    pub modelled: Results,
    /// The results that a long study's bounded model leaves out, oldest first.
    pub left_out: Arc<Results>,
    /// Whether all results are equal, so that they say nothing about where to go.
    pub is_flat: bool,
    /// `None` under a fixed prior.
    pub hyperparameters: Option<Hyperparameters>,
    /// How many results were factored in bulk.
    pub bulk: usize,
    /// The logged fit that this one started from.
    pub previous: Option<Arc<Fit>>,
    /// The factor that turns the objective into one to minimise, and back.
    pub sign: f64,
}

/// The 97.5% quantile of the standard normal.
const INTERVAL: f64 = 1.959963984540054;

impl Model {
    /// The models that this rule scores by.
    pub fn used_by<'a>(rule: &Rule, models: &'a [Arc<Self>], spec: &Spec) -> Vec<&'a Self> {
        let is_used = |model: &&Self| rule.only_explores() || Some(model.objective) == spec.optimised();
        models.iter().map(Arc::as_ref).filter(is_used).collect()
    }

    /// How many of the objective's results the model accounts for.
    pub fn results(&self) -> usize {
        self.modelled.len() + self.left_out.len()
    }

    pub fn fit(&self) -> Option<Fit> {
        let hyperparameters = self.hyperparameters.as_ref()?.0.to_vec();
        Some(Fit { results: self.bulk, hyperparameters })
    }

    pub fn bytes(&self) -> usize {
        let values = |results: &Results| results.points.len() + 2 * results.len();
        self.surrogate.gp.bytes() + (values(&self.modelled) + values(&self.left_out)) * size_of::<f64>()
    }

    /// Beliefs in the objective's own units and sign.
    pub fn predict(&self, points: ArrayView2<f64>) -> Vec<Prediction> {
        let (warp, at) = (&self.surrogate.warp, self.surrogate.gp.marginals(points));
        let predict = |(&mean, sd): (&f64, f64)| {
            let quantile = |deviations: f64| self.sign * warp.backward(mean + self.sign * deviations * sd) + 0.0;
            let (low, estimate, high) = (quantile(-INTERVAL), quantile(0.0), quantile(INTERVAL));
            Prediction { estimate, sd: warp.deviation(mean, sd), low: low.min(estimate), high: high.max(estimate) }
        };
        at.means.iter().zip((at.variances * self.doubt()).sqrt()).map(predict).collect()
    }

    /// The posterior takes its fitted hyperparameters for certain. Akaike's final prediction error puts the
    /// variance that this leaves out at 2p / n, for p of them and n results.
    fn doubt(&self) -> f64 {
        let fitted = self.hyperparameters.as_ref().map_or(0, |hyperparameters| hyperparameters.0.len());
        (1.0 + 2.0 * fitted as f64 / self.modelled.len().max(1) as f64).min(4.0)
    }

    /// The point of the result that the model rates best. There must be one.
    pub fn believed_best(&self) -> ArrayView1<'_, f64> {
        self.modelled.points.row(highest((-self.surrogate.gp.fitted()).view()))
    }

    /// A search of the whole space.
    pub fn search<'a>(&self, space: &'a Space) -> Search<'a> {
        search_with(&self.surrogate, Region::whole(space))
    }
}

/// A search at the surrogate's lengthscales, with candidates crowding around its best results.
pub fn search_with<'a>(surrogate: &Surrogate, region: Region<'a>) -> Search<'a> {
    const LEADERS: usize = 3;
    let gp = &surrogate.gp;
    let leaders = gp.points().select(Axis(0), &top(-gp.fitted(), LEADERS));
    Search::new(region, &gp.kernel.lengthscales(), leaders)
}
