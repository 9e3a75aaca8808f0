//! The model's beliefs, and a rule's scores, at points of the caller's choosing.

use std::sync::Arc;

use ndarray::{ArrayView2, Axis};

use super::{Engine, Error, model::Model};
use crate::{
    acquisition::{self, Acquisition, Output, Situation},
    gp::Singular,
    random::{Purpose, Random, stream},
    search::Search,
    space::Point,
    study::{Predictions, Refusal, Rule, Spec, Study},
};

#[derive(Debug)]
pub struct Forecast {
    pub metrics: Predictions,
    pub score: Option<f64>,
}

/// Points are taken this many at a time, which bounds the memory of a large request.
const CHUNK: usize = 1024;

impl Engine {
    pub fn predict(&self, study: &Study, points: &[Point], rule: Option<&Rule>) -> Result<Vec<Forecast>, Error> {
        let (spec, models) = (&study.spec, self.models(study)?);
        let no_results = || Refusal::NoResults(spec.objectives[spec.optimised().unwrap_or(0)].name.clone());
        models.first().ok_or_else(no_results)?;
        let points = study.space().encode(points);
        let mut scores = Vec::new();
        if let Some(rule) = rule {
            let used = Model::used_by(rule, &models, spec);
            // EI measures from the best result, which even a fixed prior cannot supply.
            let lead = used.first().filter(|lead| lead.results() > 0 || !matches!(rule, Rule::Ei { .. }));
            let search = lead.ok_or_else(no_results)?.search(study.space());
            let acquisition = without_pending(rule, spec, &used, &search, &mut read_stream(study))?;
            for chunk in points.axis_chunks_iter(Axis(0), CHUNK) {
                let heights = acquisition.heights(&vec![0; chunk.nrows()], chunk);
                scores.extend(heights.iter().map(|height| acquisition.plain(*height) + 0.0));
            }
        }
        let forecast = |(index, metrics)| Forecast { metrics, score: scores.get(index).copied() };
        Ok(predictions(spec, &models, points.view()).into_iter().enumerate().map(forecast).collect())
    }
}

/// Reads draw from a stream of their own, which moves on only with the results.
pub fn read_stream(study: &Study) -> Random {
    stream(study.seed, Purpose::Read, study.counts().completed.into())
}

pub fn without_pending(
    rule: &Rule,
    spec: &Spec,
    models: &[&Model],
    search: &Search,
    random: &mut Random,
) -> Result<Box<dyn Acquisition>, Singular> {
    let pending = search.region.space.rows(Vec::new());
    let outputs = models
        .iter()
        .map(|model| Output::new(&spec.objectives[model.objective].name, &model.surrogate, pending.view()));
    let outputs = outputs.collect::<Result<_, _>>()?;
    let situation = Situation { outputs, pending: pending.view(), search, results: models[0].results(), turns: 1 };
    Ok(acquisition::prepare(rule, &situation, random).0)
}

/// For each point, what every model believes there.
pub fn predictions(spec: &Spec, models: &[Arc<Model>], points: ArrayView2<f64>) -> Vec<Predictions> {
    let mut all = vec![Predictions::new(); points.nrows()];
    for model in models {
        let beliefs = points.axis_chunks_iter(Axis(0), CHUNK).flat_map(|chunk| model.predict(chunk));
        for (predictions, belief) in all.iter_mut().zip(beliefs) {
            predictions.push((spec.objectives[model.objective].name.clone(), belief));
        }
    }
    all
}
