//! When a model is refitted, and how it is rebuilt to the bit from a logged fit.
//!
//! The results that a fit saw are always factored in bulk, and later ones appended singly in log order,
//! since a rebuilt factor rounds differently from an extended one.

use std::sync::Arc;

use super::{
    marks::Marks,
    model::Model,
    subset::{self, FITTED},
};
use crate::{
    gp::{Assumptions, Frame, Hyperparameters, Results, Singular, Spread, Surrogate},
    space::Region,
    study::{FixedPrior, Goal, KernelShape, Observation, Study},
};

/// A result this many standard deviations from its prediction calls for a new fit.
const SURPRISING: f64 = 4.0;
/// Under a fixed prior, the factor is rebuilt every so many results, which keeps its tail short.
const FIXED_BULK: usize = 32;
/// A search gathers its results where they are good, so an unknown place is likely worse than their mean:
/// by this many of their standard deviations.
const PESSIMISM: f64 = 2.5;
/// Likewise, it is likely nearer to breaking a limit.
const WARINESS: f64 = 1.0;
/// A fit also starts from the prior this many times while the results grow by a factor of e.
const RESTARTS: f64 = 6.0;

/// The model that the next Ask uses. `cached` only saves time.
pub fn current(study: &Study, measure: usize, cached: Option<Arc<Model>>) -> Result<Option<Arc<Model>>, Singular> {
    let source = Source::new(study, measure);
    let (count, logged) = (study.results(measure).len(), study.fit(measure));
    let cached = cached.filter(|model| model.results() <= count);
    if let Some(prior) = study.spec.fixed_priors.get(&study.spec.measures[measure].name) {
        let bulk = count - count % FIXED_BULK;
        let base = cached.filter(|model| model.bulk == bulk).map_or_else(|| source.textbook(prior, bulk), Ok)?;
        return source.caught_up(base, f64::INFINITY).map(Some).ok_or(Singular);
    }
    if count == 0 {
        return Ok(None);
    }
    let last = logged.and_then(|fit| {
        Some((Hyperparameters::recognise(&fit.hyperparameters, &source.assumptions.frame)?, fit.results))
    });
    let last = last.filter(|(_, bulk)| (1..=count).contains(bulk));
    if let Some(model) = cached.as_ref().filter(|model| model.bulk == count && model.previous.as_ref() == logged) {
        return Ok(Some(model.clone()));
    }
    if let Some((hyperparameters, bulk)) = last.as_ref().filter(|(_, bulk)| count < bulk + refit_interval(*bulk)) {
        let base =
            cached.filter(|model| model.bulk == *bulk && model.hyperparameters.as_ref() == Some(hyperparameters));
        let base = base.or_else(|| source.fitted(*bulk, |_, _| hyperparameters.clone()).ok());
        if let Some(model) = base.and_then(|base| source.caught_up(base, SURPRISING)) {
            return Ok(Some(model));
        }
    }
    source.fitted(count, |spread, results| source.refit(spread, results, last)).map(Some)
}

/// After every result while a fit is cheap, then as the model grows by a few percent.
fn refit_interval(results: usize) -> usize {
    1 + results.min(subset::MODELLED).saturating_sub(48) / 16
}

/// Makes models of one metric.
struct Source<'a> {
    study: &'a Study,
    measure: usize,
    assumptions: Assumptions,
    sign: f64,
}

impl<'a> Source<'a> {
    fn new(study: &'a Study, measure: usize) -> Self {
        let declared = &study.spec.measures[measure];
        let (prior, region) = (study.spec.fixed_priors.get(&declared.name), Region::whole(study.space()));
        let unexplored = match (declared.goal, declared.limit) {
            (Some(Goal::Minimize | Goal::Maximize), _) => PESSIMISM,
            (None, Some((min, max))) if min.is_infinite() || max.is_infinite() => WARINESS,
            _ => 0.0,
        };
        let mean = prior.map_or(unexplored, |prior| declared.sign() * prior.mean);
        let assumptions = Assumptions {
            mean,
            frame: Arc::new(if prior.is_some() { Frame::plain(&region) } else { Frame::new(&region) }),
            shape: study.spec.kernel.unwrap_or(KernelShape::Matern52),
            noise_sd: declared.noise_sd,
        };
        Self { study, measure, assumptions, sign: declared.sign() }
    }

    /// Descends from the last fit and, each time the results have grown by a share, from the prior as well.
    fn refit(&self, spread: Spread, results: &Results, last: Option<(Hyperparameters, usize)>) -> Hyperparameters {
        let typical = Hyperparameters::typical(&self.assumptions.frame);
        let epoch = |results: usize| ((results as f64).ln() * RESTARTS) as usize;
        let starts = match last {
            _ if spread.is_flat => return typical,
            Some((last, then)) if epoch(then) == epoch(self.study.results(self.measure).len()) => vec![last],
            Some((last, _)) => vec![last, typical],
            None => vec![typical],
        };
        let fallback = starts[0].clone();
        self.assumptions.fit(spread, results, starts).unwrap_or(fallback)
    }

    fn fitted(
        &self,
        bulk: usize,
        fit: impl FnOnce(Spread, &Results) -> Hyperparameters,
    ) -> Result<Arc<Model>, Singular> {
        let mut all = self.first(bulk);
        let (spec, declared) = (&self.study.spec, &self.study.spec.measures[self.measure]);
        let marks = Marks::of(declared);
        // Where lower is not better, a run that diverged downwards is no breakthrough.
        if declared.target.is_some() || declared.goal.is_none() {
            let floor = marks.lowest_sound(&all.values);
            all.values.mapv_inplace(|value| value.max(floor));
        }
        // With limits or other objectives, a metric's own best results may be of no interest.
        let is_decisive = spec.optimised() == [self.measure] && spec.limits.is_empty();
        let losses = is_decisive.then(|| all.values.mapv(|value| declared.loss(self.sign * value)));
        let (spread, (members, others)) = (marks.spread(&all.values), subset::split(&all, losses));
        let fitted = FITTED.min(members.len());
        let hyperparameters = fit(spread, &all.select(&members[..fitted]));
        let modelled = all.select(&members);
        let surrogate = self.assumptions.surrogate(&hyperparameters, spread, &modelled, fitted)?;
        let model = self.model(surrogate, modelled, all.select(&others));
        Ok(Arc::new(Model { is_flat: spread.is_flat, hyperparameters: Some(hyperparameters), ..model }))
    }

    fn textbook(&self, prior: &FixedPrior, bulk: usize) -> Result<Arc<Model>, Singular> {
        let all = self.first(bulk);
        let (members, others) = subset::split(&all, None);
        let modelled = all.select(&members);
        let lengthscales: Vec<f64> = self.study.space().names().iter().map(|name| prior.lengthscales[name]).collect();
        let surrogate = self.assumptions.textbook(&lengthscales, prior.signal_sd, &modelled)?;
        Ok(Arc::new(self.model(surrogate, modelled, all.select(&others))))
    }

    fn model(&self, surrogate: Surrogate, modelled: Results, left_out: Results) -> Model {
        Model {
            measure: self.measure,
            surrogate,
            assumptions: self.assumptions.clone(),
            bulk: modelled.len() + left_out.len(),
            modelled,
            left_out: Arc::new(left_out),
            is_flat: false,
            hyperparameters: None,
            previous: self.study.fit(self.measure).cloned(),
            sign: self.sign,
        }
    }

    /// The model with every later result appended, unless one of them is too surprising for its fit.
    fn caught_up(&self, mut model: Arc<Model>, surprising: f64) -> Option<Arc<Model>> {
        let results = self.study.results(self.measure);
        for index in model.results()..results.len() {
            let next = self.encode(index, [&results[index]].into_iter());
            let (point, value) = (next.points.row(0), next.values[0]);
            let (surrogate, surprise) = model.surrogate.with_result(point, value, next.errors[0]).ok()?;
            if surprise.abs() > surprising || (model.is_flat && value != model.modelled.values[0]) {
                return None;
            }
            let model = Arc::make_mut(&mut model);
            model.surrogate = surrogate;
            model.modelled.append(&next);
        }
        Some(model)
    }

    fn first(&self, count: usize) -> Results {
        self.encode(0, self.study.results(self.measure).iter().take(count))
    }

    fn encode<'r>(&self, first: usize, results: impl Iterator<Item = &'r Observation>) -> Results {
        let (mut values, mut errors) = (Vec::new(), Vec::new());
        let points = self.study.space().encode(results.map(|result| {
            values.push(self.sign * result.value);
            errors.push(result.error);
            &result.point
        }));
        Results { indices: (first..first + values.len()).collect(), points, values: values.into(), errors }
    }
}
