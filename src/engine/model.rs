//! The metrics' models, and what can be read from them.

use std::sync::Arc;

use ndarray::{Array1, ArrayView1, ArrayView2, Axis};

use super::{failures::Failures, marks::Marks};
use crate::{
    acquisition::{Guards, Output},
    gp::{Assumptions, Hyperparameters, Results, Singular, Surrogate},
    rank::{ends, highest},
    study::{CheckedSpec, Fit, Goal, Prediction, Predictions, Rule, Study},
};

#[derive(Debug, Clone, Default)]
pub struct Models {
    /// Of the measures that have one.
    pub each: Vec<Arc<Model>>,
    pub failures: Option<Arc<Failures>>,
}

/// Points are taken this many at a time, which bounds the memory of a large request.
pub const CHUNK: usize = 1024;

impl Models {
    /// Those that this rule scores by.
    pub fn used_by(&self, rule: &Rule, spec: &CheckedSpec) -> Vec<&Model> {
        let is_used = |model: &&Model| {
            spec.measures[model.measure].goal.is_some_and(|goal| rule.only_explores() || goal != Goal::Learn)
        };
        self.each.iter().map(Arc::as_ref).filter(is_used).collect()
    }

    /// Those of the objectives that have an optimum, and a result.
    pub fn aimed(&self, spec: &CheckedSpec) -> Vec<&Model> {
        self.used_by(&Rule::Mean, spec).into_iter().filter(|model| model.results() > 0).collect()
    }

    pub fn guards<'a>(&'a self, spec: &'a CheckedSpec, pending: ArrayView2<f64>) -> Result<Guards<'a>, Singular> {
        self.guards_with_slack(spec, pending, 0.5)
    }

    /// `slack` is as [`Marks::band`] takes it. At a half, a result is as likely to keep such a limit as to break it.
    pub fn guards_with_slack<'a>(
        &'a self,
        spec: &'a CheckedSpec,
        pending: ArrayView2<f64>,
        slack: f64,
    ) -> Result<Guards<'a>, Singular> {
        let mut guards = Guards::default();
        for model in &self.each {
            let measure = &spec.measures[model.measure];
            if let Some(limit) = Marks::of(measure).band(&model.modelled.values, model.surrogate.warp, slack) {
                guards.limit(Output::new(measure, &model.surrogate, pending)?, limit);
            }
        }
        self.failures.iter().for_each(|failures| guards.failures(&failures.gp, failures.is_patterned));
        Ok(guards)
    }

    /// For each point, what every model believes there.
    pub fn predictions(&self, spec: &CheckedSpec, points: ArrayView2<f64>) -> Vec<Predictions> {
        let mut all = vec![Predictions::new(); points.nrows()];
        for model in &self.each {
            let beliefs = points.axis_chunks_iter(Axis(0), CHUNK).flat_map(|chunk| model.predict(chunk));
            for (predictions, belief) in all.iter_mut().zip(beliefs) {
                predictions.push((spec.measures[model.measure].name.clone(), belief));
            }
        }
        all
    }

    pub fn bytes(&self) -> usize {
        self.each
            .iter()
            .map(|model| model.bytes())
            .chain(self.failures.iter().map(|failures| failures.gp.bytes()))
            .sum()
    }
}

#[derive(Debug, Clone)]
pub struct Model {
    /// Its position in the spec.
    pub measure: usize,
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
    /// The factor that turns the metric into one to minimise, and back.
    pub sign: f64,
}

/// The 97.5% quantile of the standard normal.
const INTERVAL: f64 = 1.959963984540054;
/// In deviations of the noise.
const STANDS_OUT: f64 = 2.0;

impl Model {
    /// How many of the metric's results the model accounts for.
    pub fn results(&self) -> usize {
        self.modelled.len() + self.left_out.len()
    }

    pub fn fit(&self) -> Option<Fit> {
        let hyperparameters = self.hyperparameters.as_ref()?.0.to_vec();
        Some(Fit { results: self.bulk, hyperparameters })
    }

    pub fn bytes(&self) -> usize {
        let values = |results: &Results| results.points.len() + 4 * results.len();
        self.surrogate.gp.bytes() + (values(&self.modelled) + values(&self.left_out)) * size_of::<f64>()
    }

    /// Beliefs in the metric's own units and sign.
    pub fn predict(&self, points: ArrayView2<f64>) -> Vec<Prediction> {
        let at = self.surrogate.gp.marginals(points);
        at.means.iter().zip(&at.variances).map(|(mean, variance)| self.prediction(*mean, *variance)).collect()
    }

    /// From a belief as modelled.
    pub fn prediction(&self, mean: f64, variance: f64) -> Prediction {
        let (warp, sd) = (&self.surrogate.warp, (variance * self.doubt()).sqrt());
        let quantile = |deviations: f64| self.sign * warp.backward(mean + self.sign * deviations * sd) + 0.0;
        let (low, estimate, high) = (quantile(-INTERVAL), quantile(0.0), quantile(INTERVAL));
        Prediction { estimate, sd: warp.deviation(mean, sd), low: low.min(estimate), high: high.max(estimate) }
    }

    /// The estimates alone, which take far less time.
    pub fn estimates(&self, points: ArrayView2<f64>) -> Array1<f64> {
        self.surrogate.gp.means(points).mapv_into(|mean| self.sign * self.surrogate.warp.backward(mean))
    }

    /// The posterior takes its fitted hyperparameters for certain. Akaike's final prediction error puts the
    /// variance that this leaves out at 2p / n, for p of them and n results.
    fn doubt(&self) -> f64 {
        let fitted = self.hyperparameters.as_ref().map_or(0, |hyperparameters| hyperparameters.0.len());
        (1.0 + 2.0 * fitted as f64 / self.modelled.len().max(1) as f64).min(4.0)
    }

    /// Whether no result stands out from the others, by more than their noise.
    pub fn is_blind(&self) -> bool {
        let (best, worst) = ends(self.surrogate.gp.fitted());
        self.is_flat || (self.hyperparameters.is_some() && worst - best < STANDS_OUT * self.surrogate.next_noise.sqrt())
    }

    /// Those of the modelled results whose trial did not fail by another metric.
    pub fn sound_points<'a>(&'a self, study: &'a Study) -> impl Iterator<Item = ArrayView1<'a, f64>> {
        let (failures, results) = (study.failures(), study.results(self.measure));
        let points = self.modelled.points.rows().into_iter().zip(&self.modelled.indices);
        points
            .filter(|(_, index)| failures.is_empty() || !failures.contains_key(&results[**index].trial))
            .map(|(point, _)| point)
    }

    /// The point of the result that the model rates best. There must be one.
    pub fn believed_best(&self) -> ArrayView1<'_, f64> {
        self.modelled.points.row(highest((-self.surrogate.gp.fitted()).view()))
    }
}
