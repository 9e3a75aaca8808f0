//! One Ask's points: what is left of the opening, then waves of the rule, each allowing for those before it.

use std::{cell::OnceCell, collections::BTreeMap, sync::Arc};

use super::{
    Engine,
    gate::{Distances, Gate},
    genetic::Breeder,
    local::Local,
    model::{Model, search_with},
    opening,
    policy::{self, Step},
    predict::predictions,
    wave::{SPACING, Wave},
};
use crate::{
    acquisition::{self, Output, Situation},
    gp::Singular,
    knob,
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

const CANDIDATES: usize = 900;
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
            local: OnceCell::new(),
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
    local: OnceCell<Option<Local<'a>>>,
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
        let spec = &self.study.spec;
        let breeder = Breeder::of(spec);
        let size = breeder.as_ref().map_or((count / WAVES).clamp(1, LARGEST_WAVE), Breeder::share);
        let mut turn = self.study.trial_count();
        while self.chosen.len() < count && is_wanted() {
            let step = match self.rule {
                Some(rule) => Step { rule: rule.clone(), is_local: false },
                None => policy::step(spec, turn),
            };
            let turns = size.min(count - self.chosen.len());
            // A generation may be all copies of tried points, and a small region may be full.
            let mut found = self.wave(&step, breeder.as_ref(), turns)?;
            if found == 0 && (step.is_local || breeder.is_some()) {
                found = self.wave(&Step { is_local: false, ..step }, None, turns)?;
            }
            if found == 0 {
                break;
            }
            turn += 1;
        }
        Ok(())
    }

    /// Adds up to `turns` points, and says how many.
    fn wave(&mut self, step: &Step, breeder: Option<&Breeder>, turns: usize) -> Result<usize, Singular> {
        let (study, space) = (self.study, self.study.space());
        let mut models = Model::used_by(&step.rule, &self.models, &study.spec);
        models.retain(|model| model.results() > 0 || step.rule.only_explores());
        let Some(&model) = models.first() else { return Ok(0) };
        // Equal results say nothing about where the optimum is, so the best that any rule can do is explore.
        let rule = if model.is_flat && !step.rule.only_explores() { &Rule::MAX_UNC } else { &step.rule };
        let local = if step.is_local && breeder.is_none() {
            self.local.get_or_init(|| Local::around_best(model, space)).as_ref()
        } else {
            None
        };
        let search =
            local.map_or_else(|| model.search(space), |local| search_with(&local.surrogate, local.region.clone()));

        let occupied = self.gate.occupied(OCCUPIED);
        let mut outputs = Vec::new();
        for model in &models {
            let surrogate = local.map_or(&model.surrogate, |local| &local.surrogate);
            outputs.push(Output::new(&study.spec.objectives[model.objective].name, surrogate, occupied.view())?);
        }
        let pending = self.gate.pending(OCCUPIED);
        let situation = Situation { outputs, pending, search: &search, results: model.results(), turns };
        let (acquisition, applied) = acquisition::prepare(rule, &situation, &mut self.random);

        let metric = search.metric();
        let keep = Distances { metric: &metric, from_pending: SPACING, completed: Some(model.modelled.points.view()) };
        let candidates = match breeder.zip(study.spec.optimised()).filter(|(_, by)| !study.results(*by).is_empty()) {
            Some((breeder, by)) => breeder.offspring(study, by, &mut self.random),
            None => search.candidates(knob("cands", CANDIDATES as f64) as usize, &mut self.random),
        };
        let mut wave = Wave::new(acquisition, candidates, turns, keep);
        if breeder.is_none() {
            wave.climb(&search, &self.gate, &mut self.random);
        }
        let points = wave.pick(&mut self.gate);
        let found = points.len();
        self.chosen.extend(points.into_iter().map(|point| (point, Origin::Rule(applied.clone()))));
        Ok(found)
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
