//! One Ask's points: what is left of the opening, then waves of the rule, each allowing for those before it.

use ndarray::Array2;

use super::{
    gate::Gate,
    genetic::Breeder,
    ground::Ground,
    opening,
    policy::{Policy, Step},
    stage::Stage,
};
use crate::{
    acquisition::HYPERVOLUME_OBJECTIVES,
    gp::Singular,
    random::{Purpose, Random, stream},
    space::Point,
    study::{Origin, Rule},
};

/// A batch is cut into this many waves, of at most this many points each.
const WAVES: usize = 8;
const LARGEST_WAVE: usize = 64;
/// A wave has one scalarisation of the objectives, so a batch that needs them is cut finer.
const BLENDED_WAVES: usize = 96;

pub struct Batch<'a> {
    ground: &'a Ground<'a>,
    /// `None` for the default policy.
    rule: Option<&'a Rule>,
    gate: Gate<'a>,
    random: Random,
    pub chosen: Vec<(Point, Origin)>,
    /// Why space filling chose instead of the model, if it did.
    pub fault: Option<Singular>,
}

impl<'a> Batch<'a> {
    /// Chooses `count` points, or as many as there are. It gives up early once `is_wanted` says no.
    pub fn of(ground: &'a Ground<'a>, rule: Option<&'a Rule>, count: usize, is_wanted: &dyn Fn() -> bool) -> Self {
        let study = ground.study;
        let (gate, random) =
            (Gate::new(study, ground.space), stream(study.seed, Purpose::Ask, study.trial_count() as u64));
        let mut batch = Self { ground, rule, gate, random, chosen: Vec::new(), fault: None };
        batch.fill(opening::remaining(study).min(count));
        if batch.chosen.len() < count {
            batch.fault = batch.apply_rules(count, is_wanted).err();
        }
        if is_wanted() {
            batch.fill(count - batch.chosen.len());
        }
        batch
    }

    fn fill(&mut self, count: usize) {
        let points = opening::fill(self.ground.study, self.ground.space, &mut self.gate, count);
        self.chosen.extend(points.into_iter().map(|point| (point, Origin::Initial)));
    }

    /// Stops short where the rule has no results to go by, or no point left to choose.
    fn apply_rules(&mut self, count: usize, is_wanted: &dyn Fn() -> bool) -> Result<(), Singular> {
        let ground = self.ground;
        let (breeder, policy) = (Breeder::of(&ground.study.spec), Policy::new(ground));
        let size = breeder.as_ref().map_or(count.div_ceil(self.waves()).min(LARGEST_WAVE), Breeder::share);
        for turn in ground.study.trial_count().. {
            let turns = size.min(count - self.chosen.len());
            let step = self.rule.map_or_else(|| policy.step(turn), |rule| Step::everywhere(rule.clone()));
            let Some(stage) = Stage::new(&step, ground, turns) else { break };
            let offspring = breeder.as_ref().and_then(|breeder| breeder.offspring(ground, &mut self.random));
            if !self.take(&stage, offspring)? {
                // A generation may be all copies of tried points, and a region or the whole space may be full.
                let Some(stage) = Stage::new(&Step::everywhere(step.rule), ground, turns) else { break };
                let free = self.gate.last_free_points(turns).filter(|_| !ground.study.spec.repeats());
                if !self.take(&stage, free)? {
                    break;
                }
            }
            if self.chosen.len() == count || !is_wanted() {
                break;
            }
        }
        Ok(())
    }

    fn waves(&self) -> usize {
        let most_unblended = match self.rule {
            None | Some(Rule::Ei { .. }) => HYPERVOLUME_OBJECTIVES,
            Some(rule) if rule.only_explores() => usize::MAX,
            Some(_) => 1,
        };
        if self.ground.study.spec.optimised().len() > most_unblended { BLENDED_WAVES } else { WAVES }
    }

    /// Adds the points of one wave, and says whether there were any.
    fn take(&mut self, stage: &Stage, candidates: Option<Array2<f64>>) -> Result<bool, Singular> {
        let (points, applied) = stage.choose(candidates, &mut self.gate, &mut self.random)?;
        self.chosen.extend(points.iter().map(|(point, _)| (point.clone(), Origin::Rule(applied.clone()))));
        Ok(!points.is_empty())
    }
}
