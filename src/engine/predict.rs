//! The model's beliefs, and a rule's scores, at points of the caller's choosing.

use ndarray::Axis;

use super::{
    Engine, Error,
    ground::{Ground, Setting},
    model::{CHUNK, Model},
};
use crate::{
    acquisition::{self, Guards, Output, Situation},
    gp::Singular,
    random::{Purpose, Random, stream},
    search::Search,
    space::{Point, Region},
    study::{Forecast, Predictions, Refusal, Rule, Study},
};

impl Engine {
    pub fn predict(&self, study: &Study, points: &[Point], rule: Option<&Rule>) -> Result<Vec<Forecast>, Error> {
        let (spec, models) = (&study.spec, self.models(study)?);
        let no_results =
            || Refusal::NoResults(spec.objectives[spec.optimised().first().copied().unwrap_or(0)].name.clone());
        if models.each.is_empty() {
            return Err(no_results().into());
        }
        let (points, guards) =
            (study.space().encode(points), models.guards(spec, study.space().rows(Vec::new()).view())?);
        let chunks = || points.axis_chunks_iter(Axis(0), CHUNK);
        let mut scores = Vec::new();
        if let Some(rule) = rule {
            let pooled = self.pooled(study);
            let space = pooled.as_deref().unwrap_or(study.space());
            let (ground, used) = (Ground::new(study, space, space, &models)?, models.used_by(rule, spec));
            // EI measures from the best result, which even a fixed prior cannot supply.
            let lead = used.first().filter(|lead| lead.results() > 0 || !matches!(rule, Rule::Ei { .. }));
            let (search, mut random) =
                (ground.search(&lead.ok_or_else(no_results)?.surrogate, Region::whole(space)), read_stream(study));
            let situation = without_pending(&ground, rule, &used, &guards, &search, &mut random)?;
            let acquisition = acquisition::prepare(rule, &situation, &mut random).0;
            let heights = chunks().flat_map(|chunk| acquisition.heights(&vec![0; chunk.nrows()], chunk));
            scores.extend(heights.map(|height| acquisition.scale().plain(height).min(f64::MAX) + 0.0));
        }
        let is_modelled = |at: usize| models.each.iter().any(|model| model.measure == at);
        let is_known = spec.measures.iter().enumerate().all(|(at, measure)| measure.limit.is_none() || is_modelled(at));
        let chances = chunks().flat_map(|chunk| guards.log_chances(chunk));
        let forecast = |(index, (metrics, chance)): (usize, (Predictions, f64))| Forecast {
            metrics,
            feasibility: is_known.then(|| chance.exp()),
            score: scores.get(index).copied(),
        };
        Ok(models.predictions(spec, points.view()).into_iter().zip(chances).enumerate().map(forecast).collect())
    }
}

/// Reads draw from a stream of their own, which moves on only with the results.
pub fn read_stream(study: &Study) -> Random {
    stream(study.seed, Purpose::Read, study.counts().completed.into())
}

pub fn without_pending<'a>(
    ground: &'a Ground,
    rule: &Rule,
    models: &[&'a Model],
    guards: &'a Guards,
    search: &'a Search,
    random: &mut Random,
) -> Result<Situation<'a>, Singular> {
    let (spec, pending) = (&ground.study.spec, ground.space.rows(Vec::new()));
    let outputs =
        models.iter().map(|model| Output::new(&spec.measures[model.measure], &model.surrogate, pending.view()));
    let setting =
        Setting { outputs: outputs.collect::<Result<_, _>>()?, guards, search, results: models[0].results(), turns: 1 };
    Ok(ground.situation(rule, setting, pending.view(), random))
}
