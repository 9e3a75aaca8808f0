//! One step of a batch, set up for its wave: the models that score, the rule that applies, and where to search.

use ndarray::{Array2, Axis};

use super::{
    gate::{Distances, Gate},
    ground::{Ground, Setting},
    left_out,
    model::Model,
    policy::Step,
    wave::{SPACING, WALKERS, Wave},
};
use crate::{
    acquisition::{self, Output, Prepared},
    gp::{Singular, Surrogate},
    random::Random,
    search::Search,
    space::{Point, Region},
    study::{Measure, Rule},
};

const CANDIDATES: usize = 400;
/// The model allows for this many pending and infeasible points. Older ones only keep their distance.
const OCCUPIED: usize = 512;

pub struct Stage<'a> {
    ground: &'a Ground<'a>,
    rule: Rule,
    /// The first of the models that score.
    lead: &'a Model,
    surrogates: Vec<(&'a Measure, &'a Surrogate)>,
    search: Search<'a>,
    turns: usize,
}

impl<'a> Stage<'a> {
    /// `None` if the rule has no results to go by.
    pub fn new(step: &Step<'a>, ground: &'a Ground<'a>, turns: usize) -> Option<Self> {
        let spec = &ground.study.spec;
        let mut models = ground.models.used_by(&step.rule, spec);
        models.retain(|model| model.results() > 0 || step.rule.only_explores());
        let lead = *models.first()?;
        // Equal results say nothing about where the optimum is, so the best that any rule can do is explore.
        let is_blind = models.iter().all(|model| model.is_flat) && !step.rule.only_explores();
        let rule = if is_blind { Rule::MAX_UNC } else { step.rule.clone() };
        let named = |model: &&'a Model| (&spec.measures[model.measure], step.local.unwrap_or(&model.surrogate));
        let surrogates: Vec<_> = models.iter().map(named).collect();
        let search = ground.search(surrogates[0].1, step.region.clone().unwrap_or_else(|| Region::whole(ground.space)));
        Some(Self { ground, rule, lead, surrogates, search, turns })
    }

    /// Up to one point a turn, from the given candidates or else from a search, each with the logarithm of
    /// what it is worth, and the settings that applied.
    pub fn choose(
        &self,
        given: Option<Array2<f64>>,
        gate: &mut Gate,
        random: &mut Random,
    ) -> Result<(Vec<(Point, f64)>, Rule), Singular> {
        let (search, metric) = (&self.search, self.search.metric());
        let repeats = self.ground.study.spec.repeats();
        let completed = (!repeats).then(|| self.lead.modelled.points.view());
        let from_pending = if repeats && search.is_exhaustive() { 0.0 } else { SPACING };
        let keep = Distances { metric: &metric, from_pending, completed };
        let mut occupied = gate.occupied(OCCUPIED);
        let (acquisition, applied) = self.prepare(&occupied, gate, random)?;
        let is_searched = given.is_none();
        let mut wave =
            Wave::new(acquisition, given.unwrap_or_else(|| search.candidates(CANDIDATES, random)), self.turns, keep);
        if is_searched && self.rule.only_explores() && !self.lead.left_out.is_empty() {
            let places = wave.climb(search, left_out::PLACES.max(2 * self.turns), gate, random);
            let recalled = left_out::recall(&self.lead.left_out, places.view(), &metric);
            occupied.append(Axis(0), recalled.view()).expect("all points have the same parameters");
            wave = Wave::new(self.prepare(&occupied, gate, random)?.0, places, self.turns, keep);
        } else if is_searched && !search.is_exhaustive() {
            wave.climb(search, WALKERS, gate, random);
        }
        Ok((wave.pick(gate), applied))
    }

    fn prepare(&self, occupied: &Array2<f64>, gate: &Gate, random: &mut Random) -> Result<Prepared, Singular> {
        let outputs =
            self.surrogates.iter().map(|(measure, surrogate)| Output::new(measure, surrogate, occupied.view()));
        let guards = self.ground.models.guards(&self.ground.study.spec, occupied.view())?;
        let (outputs, results) = (outputs.collect::<Result<_, _>>()?, self.lead.results());
        let setting = Setting { outputs, guards: &guards, search: &self.search, results, turns: self.turns };
        let situation = self.ground.situation(&self.rule, setting, gate.pending(OCCUPIED), random);
        let (rule, applied) = acquisition::prepare(&self.rule, &situation, random);
        Ok((guards.around(rule), applied))
    }
}
