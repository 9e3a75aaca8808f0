//! One Ask's points: what is left of the opening, then waves of the rule, each allowing for those before it.

use std::{collections::BTreeMap, sync::Arc};

use ndarray::Array2;

use super::{
    Engine,
    gate::Gate,
    genetic::Breeder,
    model::Model,
    opening,
    policy::{Policy, Step},
    predict::predictions,
    stage::Stage,
};
use crate::{
    gp::Singular,
    random::{Purpose, Random, stream},
    space::Point,
    study::{Fit, Origin, Predictions, Rule, Study, Suggestion, Warning},
};

/// What the engine proposes for an Ask.
#[derive(Debug, Default)]
pub struct Proposal {
    /// Fewer than were asked for only if the space has run out.
    pub suggestions: Vec<Suggestion>,
    /// The new fits, by objective name, which must be logged with the suggestions.
    pub fits: BTreeMap<String, Fit>,
    pub warnings: Vec<Warning>,
}

/// A batch is cut into this many waves, of at most this many points each.
const WAVES: usize = 8;
const LARGEST_WAVE: usize = 64;

impl Engine {
    /// Chooses `count` new points by the given rule, or else the study's, or else the default policy.
    /// It gives up early, with fewer, once `is_wanted` says no.
    pub fn suggest(&self, study: &Study, rule: Option<&Rule>, count: usize, is_wanted: &dyn Fn() -> bool) -> Proposal {
        let mut batch = Batch {
            study,
            rule: rule.or(study.spec.rule.as_ref()),
            models: Vec::new(),
            gate: Gate::new(study),
            random: stream(study.seed, Purpose::Ask, study.trial_count() as u64),
            chosen: Vec::new(),
        };
        let mut warnings = Vec::new();
        batch.fill(opening::remaining(study).min(count));
        if batch.chosen.len() < count {
            let outcome = self.models(study).and_then(|models| {
                batch.models = models;
                batch.apply_rules(count, is_wanted)
            });
            if let Err(error) = outcome {
                let message = format!("{error}, so space filling chose instead of the model");
                warnings.push(Warning { code: "model_fallback", message, trial: None });
            }
        }
        if is_wanted() {
            batch.fill(count - batch.chosen.len());
        }
        Proposal { fits: batch.new_fits(), suggestions: batch.suggestions(), warnings }
    }
}

struct Batch<'a> {
    study: &'a Study,
    rule: Option<&'a Rule>,
    /// Of the objectives that have one.
    models: Vec<Arc<Model>>,
    gate: Gate<'a>,
    random: Random,
    chosen: Vec<(Point, Origin)>,
}

impl Batch<'_> {
    fn fill(&mut self, count: usize) {
        let points = opening::fill(self.study, &mut self.gate, count);
        self.chosen.extend(points.into_iter().map(|point| (point, Origin::Initial)));
    }

    /// Stops short where the rule has no results to go by, or no point left to choose.
    fn apply_rules(&mut self, count: usize, is_wanted: &dyn Fn() -> bool) -> Result<(), Singular> {
        let (study, models) = (self.study, self.models.clone());
        let (breeder, policy) = (Breeder::of(&study.spec), Policy::new(study, &models));
        let size = breeder.as_ref().map_or(count.div_ceil(WAVES).min(LARGEST_WAVE), Breeder::share);
        for turn in study.trial_count().. {
            let turns = size.min(count - self.chosen.len());
            let step = self.rule.map_or_else(|| policy.step(turn), |rule| Step::everywhere(rule.clone()));
            let Some(stage) = Stage::new(&step, study, &models, turns) else { break };
            let offspring = breeder.as_ref().and_then(|breeder| breeder.offspring(study, &mut self.random));
            if !self.take(&stage, offspring)? {
                // A generation may be all copies of tried points, and a region or the whole space may be full.
                let Some(stage) = Stage::new(&Step::everywhere(step.rule), study, &models, turns) else { break };
                if !self.take(&stage, self.gate.last_free_points())? {
                    break;
                }
            }
            if self.chosen.len() == count || !is_wanted() {
                break;
            }
        }
        Ok(())
    }

    /// Adds the points of one wave, and says whether there were any.
    fn take(&mut self, stage: &Stage, candidates: Option<Array2<f64>>) -> Result<bool, Singular> {
        let (points, applied) = stage.choose(candidates, &mut self.gate, &mut self.random)?;
        self.chosen.extend(points.iter().map(|point| (point.clone(), Origin::Rule(applied.clone()))));
        Ok(!points.is_empty())
    }

    fn new_fits(&self) -> BTreeMap<String, Fit> {
        let new_fit = |model: &Arc<Model>| {
            let fit =
                model.fit().filter(|fit| self.study.fit(model.objective).is_none_or(|logged| **logged != *fit))?;
            Some((self.study.spec.objectives[model.objective].name.clone(), fit))
        };
        self.models.iter().filter_map(new_fit).collect()
    }

    fn suggestions(self) -> Vec<Suggestion> {
        let space = self.study.space();
        let points = space.encode(self.chosen.iter().map(|(point, _)| point));
        let suggest = |((point, origin), predicted): ((Point, Origin), Predictions)| Suggestion {
            values: space.write(&point),
            predicted: if origin == Origin::Initial { Vec::new() } else { predicted },
            origin,
        };
        self.chosen.into_iter().zip(predictions(&self.study.spec, &self.models, points.view())).map(suggest).collect()
    }
}
