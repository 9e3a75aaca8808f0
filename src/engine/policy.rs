//! The default policy: which rule chooses next, and where, if the study and the Ask name none.
//! Its constants are heuristics, chosen by ablation on the problems that `docs/benchmarks.md` names.

use std::{cell::OnceCell, sync::Arc};

use super::{
    basin::{self, Basin},
    ground::Ground,
    local::Local,
    model::Model,
};
use crate::{
    gp::Surrogate,
    space::Region,
    study::{Rule, Width},
};

/// A new best result is followed up nearby for this many results.
const FOLLOW_UP: usize = 3;
/// How far "nearby" reaches along each range, and how much further after each result that is no better.
const NEARBY: f64 = 0.15;
const WIDENING: f64 = 0.03;
/// The local model is there to exploit, and the other steps to explore.
const GREEDY: Rule = Rule::Lcb { width: Some(Width::Kappa(0.5)) };

pub struct Step<'a> {
    pub rule: Rule,
    /// Where to search, if not everywhere.
    pub region: Option<Region<'a>>,
    /// The model to apply the rule to, if not the study's own.
    pub local: Option<&'a Surrogate>,
}

impl Step<'_> {
    pub fn everywhere(rule: Rule) -> Self {
        Self { rule, region: None, local: None }
    }
}

pub struct Policy<'a> {
    ground: &'a Ground<'a>,
    /// These are made at most once an Ask, and only if needed.
    basin: OnceCell<Option<Basin>>,
    local: OnceCell<Option<Local<'a>>>,
}

impl<'a> Policy<'a> {
    pub fn new(ground: &'a Ground<'a>) -> Self {
        Self { ground, basin: OnceCell::new(), local: OnceCell::new() }
    }

    pub fn step(&self, turn: usize) -> Step<'_> {
        let Ground { study, space, models, standing, .. } = self.ground;
        let Some(&model) = models.aimed(&study.spec).first() else { return Step::everywhere(Rule::Ivr) };
        let is_smooth = space.axes().iter().any(|axis| axis.is_fine()) && study.spec.genetic.is_none();
        if is_smooth && self.looks_around(turn) {
            return Step::everywhere(Rule::Ivr);
        }
        if standing.is_some() {
            return Step::everywhere(Rule::Ei { xi: 0.0 });
        }
        // An improvement that is smaller than the noise is not worth chasing.
        let improve = Rule::Ei { xi: model.surrogate.next_noise.sqrt() };
        if !is_smooth {
            return Step::everywhere(improve);
        }
        let since_best = model.results() - 1 - model.modelled.indices[model.modelled.best(1)[0]];
        let nearby = |rule| {
            let region = Region::whole(space).near(model.believed_best(), NEARBY + WIDENING * since_best as f64);
            Step { rule, region: Some(region), local: None }
        };
        match self.basin.get_or_init(|| Basin::most_promising(model)) {
            Some(basin) if basin.is_best && since_best < FOLLOW_UP => nearby(improve),
            // Descending into a lesser basin gets three turns in four, since little is left to gain elsewhere.
            Some(basin) if !turn.is_multiple_of(if basin.is_best { 2 } else { 4 }) => {
                self.refine(basin, model).unwrap_or_else(|| nearby(improve))
            }
            _ => Step::everywhere(improve),
        }
    }

    /// A model of equal results, or of noise, would send an optimising rule to the edges of the space.
    fn looks_around(&self, turn: usize) -> bool {
        let guides = self.guides();
        match guides.iter().filter(|model| model.is_blind()).count() {
            0 => false,
            blind if blind < guides.len() => !turn.is_multiple_of(2),
            // What looks like noise may be a weak signal, which gets one turn in four.
            _ => guides.iter().all(|model| model.is_flat) || !turn.is_multiple_of(4),
        }
    }

    /// The models that the search goes by: the objectives' or, until a result is feasible, those of unmet limits.
    fn guides(&self) -> Vec<&Model> {
        let Ground { study, models, standing, .. } = self.ground;
        if standing.as_ref().is_none_or(|standing| standing.front > 0) {
            return models.aimed(&study.spec);
        }
        let is_unmet = |model: &&Model| {
            let measure = &study.spec.measures[model.measure];
            !model.modelled.values.iter().any(|value| measure.allows(model.sign * value))
        };
        models.each.iter().map(Arc::as_ref).filter(is_unmet).collect()
    }

    /// A greedy step on the basin's own model.
    fn refine(&self, basin: &Basin, model: &Model) -> Option<Step<'_>> {
        // A lesser basin's neighbours may include a better one, which must not draw the step away.
        let (centre, reach) =
            if basin.is_best { (model.believed_best(), 1.0) } else { (basin.bottom.view(), basin::REACH) };
        let local = self
            .local
            .get_or_init(|| Local::around(centre, model, self.ground.study.space(), self.ground.space))
            .as_ref()?;
        Some(Step {
            rule: GREEDY,
            region: Some(local.region.clone().near(centre, reach)),
            local: Some(&local.surrogate),
        })
    }
}
