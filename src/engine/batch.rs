//! One Ask's points: what is left of the opening, then waves of the rule, each allowing for those before it.

use std::{collections::BTreeMap, sync::Arc};

use ndarray::{Array2, Axis};

use super::{
    Engine,
    gate::{Distances, Gate},
    genetic::Breeder,
    left_out,
    model::{Model, search_with},
    opening,
    policy::{Policy, Step},
    predict::predictions,
    wave::{SPACING, WALKERS, Wave},
};
use crate::{
    acquisition::{self, Output, Situation},
    gp::Singular,
    random::{Purpose, Random, stream},
    space::{Point, Region},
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

const CANDIDATES: usize = 400;
/// A batch is cut into this many waves, of at most this many points each.
const WAVES: usize = 8;
const LARGEST_WAVE: usize = 64;
/// The model allows for this many pending and infeasible points. Older ones only keep their distance.
const OCCUPIED: usize = 512;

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
            // A generation may be all copies of tried points, and a small region may be full.
            let found = self.wave(&step, &models, breeder.as_ref(), turns)?
                || self.wave(&Step::everywhere(step.rule), &models, None, turns)?;
            if !found || self.chosen.len() == count || !is_wanted() {
                break;
            }
        }
        Ok(())
    }

    /// Adds up to `turns` points, and says whether there were any.
    fn wave<'a>(
        &mut self,
        step: &Step<'a>,
        models: &'a [Arc<Model>],
        breeder: Option<&Breeder>,
        turns: usize,
    ) -> Result<bool, Singular> {
        let (study, spec) = (self.study, &self.study.spec);
        let mut models = Model::used_by(&step.rule, models, spec);
        models.retain(|model| model.results() > 0 || step.rule.only_explores());
        let Some(&lead) = models.first() else { return Ok(false) };
        // Equal results say nothing about where the optimum is, so the best that any rule can do is explore.
        let rule = if lead.is_flat && !step.rule.only_explores() { &Rule::MAX_UNC } else { &step.rule };
        let region = step.region.clone().unwrap_or_else(|| Region::whole(study.space()));
        let search = search_with(step.local.unwrap_or(&lead.surrogate), region);

        let metric = search.metric();
        let keep = Distances { metric: &metric, from_pending: SPACING, completed: Some(lead.modelled.points.view()) };
        let (gate, random) = (&self.gate, &mut self.random);
        let prepare = |occupied: &Array2<f64>, random: &mut Random| {
            let output = |model: &&'a Model| {
                Output::new(
                    &spec.objectives[model.objective].name,
                    step.local.unwrap_or(&model.surrogate),
                    occupied.view(),
                )
            };
            let (outputs, pending) = (models.iter().map(output).collect::<Result<_, _>>()?, gate.pending(OCCUPIED));
            let situation = Situation { outputs, pending, search: &search, results: lead.results(), turns };
            Ok(acquisition::prepare(rule, &situation, random))
        };

        let mut occupied = gate.occupied(OCCUPIED);
        let (acquisition, applied) = prepare(&occupied, random)?;
        let wave = if let Some(offspring) = breeder.and_then(|breeder| breeder.offspring(study, random)) {
            Wave::new(acquisition, offspring, turns, keep)
        } else {
            let mut wave = Wave::new(acquisition, search.candidates(CANDIDATES, random), turns, keep);
            if rule.only_explores() && !lead.left_out.is_empty() {
                let places = wave.climb(&search, left_out::PLACES.max(2 * turns), gate, random);
                let recalled = left_out::recall(&lead.left_out, places.view(), &metric);
                occupied.append(Axis(0), recalled.view()).expect("all points have the same parameters");
                wave = Wave::new(prepare(&occupied, random)?.0, places, turns, keep);
            } else if !search.is_exhaustive() {
                wave.climb(&search, WALKERS, gate, random);
            }
            wave
        };
        let (points, before) = (wave.pick(&mut self.gate), self.chosen.len());
        self.chosen.extend(points.into_iter().map(|point| (point, Origin::Rule(applied.clone()))));
        Ok(self.chosen.len() > before)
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
