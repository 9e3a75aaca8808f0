//! The best point: as measured, as the model rates the trials, and as it predicts anywhere.

use std::{collections::HashSet, sync::Arc};

use ndarray::ArrayView1;

use super::{
    Engine, Error,
    gate::Gate,
    model::Model,
    predict::{predictions, read_stream, without_pending},
    wave::WALKERS,
};
use crate::{
    gp::Singular,
    rank::ranking,
    search::Walker,
    space::Point,
    study::{Observation, Predictions, Rule, Study, Trial, TrialId},
};

#[derive(Debug, Default)]
pub struct Best {
    pub observed: Option<Arc<Trial>>,
    /// Best first.
    pub recommended: Vec<Rated>,
    pub predicted: Option<Rated>,
}

#[derive(Debug)]
pub struct Rated {
    pub trial: Option<TrialId>,
    pub point: Point,
    pub metrics: Predictions,
}

const RECOMMENDED: usize = 5;
const CANDIDATES: usize = 1024;

impl Engine {
    pub fn best(&self, study: &Study) -> Result<Best, Error> {
        let Some(objective) = study.spec.optimised() else { return Ok(Best::default()) };
        let (sign, results) = (study.spec.objectives[objective].goal.sign(), study.results(objective));
        let mut observed: Option<&Observation> = None;
        for result in results {
            if observed.is_none_or(|best| sign * result.value < sign * best.value) && qualifies(study, result) {
                observed = Some(result);
            }
        }
        let models = self.models(study)?;
        let Some(model) = models.iter().find(|model| model.objective == objective && model.results() > 0) else {
            return Ok(Best::default());
        };
        let rate = |trial, point: &Point| {
            let metrics = predictions(&study.spec, &models, study.space().encode([point]).view()).concat();
            Rated { trial, point: point.clone(), metrics }
        };
        let mut seen = HashSet::new();
        let ranked =
            ranking((-model.surrogate.gp.fitted()).view()).into_iter().map(|at| &results[model.modelled.indices[at]]);
        let believed = ranked.filter(|result| qualifies(study, result) && seen.insert(&result.point));
        Ok(Best {
            observed: observed.map(|result| study.trial(result.trial)).transpose()?.cloned(),
            recommended: believed.take(RECOMMENDED).map(|result| rate(Some(result.trial), &result.point)).collect(),
            predicted: Some(rate(None, &lowest_mean(study, model)?)),
        })
    }
}

fn qualifies(study: &Study, result: &Observation) -> bool {
    study.trial(result.trial).is_ok_and(|trial| {
        let is_inside = trial.was_asked() || study.space().outside_bounds(&trial.point).is_empty();
        is_inside && trial.missing_metrics(&study.spec).is_empty()
    })
}

/// Where the model expects the best result, among the points that may work.
fn lowest_mean(study: &Study, model: &Model) -> Result<Point, Singular> {
    // Equal results predict the same everywhere, and a tried point is the one that is sure.
    if model.is_flat {
        return Ok(study.space().decode(model.believed_best()));
    }
    let (search, mut random) = (model.search(study.space()), read_stream(study));
    let surface = without_pending(&Rule::Mean, &study.spec, &[model], &search, &mut random)?;
    let candidates = search.candidates(CANDIDATES, &mut random);
    let (gate, metric) = (Gate::new(study), search.metric());
    let may_work = |point: ArrayView1<f64>| !gate.is_shadowed(point, &metric, model.modelled.points.view());
    let heights = -model.surrogate.gp.means(candidates.view());
    let start = |index| Walker { sheet: 0, point: candidates.row(index).to_owned(), height: heights[index] };
    let starts = ranking(heights.view()).into_iter().filter(|index| may_work(candidates.row(*index)));
    let mut walkers: Vec<Walker> = starts.take(WALKERS).map(start).collect();
    search.climb(surface.as_ref(), &mut walkers, &may_work, &mut random);
    let summit = walkers.iter().filter(|walker| walker.height.is_finite()).max_by(|a, b| a.height.total_cmp(&b.height));
    Ok(study.space().decode(summit.map_or(model.believed_best(), |walker| walker.point.view())))
}
