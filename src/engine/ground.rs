//! What the steps of one call stand on: the space that is left to it, the models, and the points to beat.

use ndarray::{Array2, ArrayView2, Axis, aview1, s};

use super::model::{Model, Models};
use crate::{
    acquisition::{Guards, Output, Situation},
    gp::{Singular, Surrogate},
    pareto,
    random::Random,
    rank::{ranking, top},
    search::Search,
    space::{Metric, Region, Space},
    study::{Rule, Study},
};

#[derive(Clone)]
pub struct Ground<'a> {
    pub study: &'a Study,
    /// The study's space, as a pool and the Ask narrow it.
    pub space: &'a Space,
    /// That space before the Ask narrows it.
    pub whole: &'a Space,
    pub models: &'a Models,
    /// `None` where the results to beat are simply the lowest of one objective.
    pub standing: Option<Standing>,
}

/// The results' points, moved into the space.
#[derive(Clone)]
pub struct Standing {
    /// The feasible ones that no other beats, the other feasible ones, then the rest by their chance.
    pub ranked: Array2<f64>,
    pub front: usize,
}

/// A result this near the space, as a balance's reading is, counts as inside it.
const NEAR: f64 = 0.02;
/// Candidates crowd around this many of the best results, or of a front.
const LEADERS: usize = 3;
const FRONT_LEADERS: usize = 24;
/// The time that a hypervolume takes grows with its front.
const LARGEST_FRONT: usize = 200;

impl<'a> Ground<'a> {
    pub fn new(study: &'a Study, whole: &'a Space, space: &'a Space, models: &'a Models) -> Result<Self, Singular> {
        let (spec, aimed) = (&study.spec, models.aimed(&study.spec));
        let is_plain = |model: &Model| {
            let (best, metric) = (model.believed_best(), Metric::new(vec![NEAR; space.dimensions()]));
            let is_near = |inside: Vec<f64>| metric.any_within(1.0, best, aview1(&inside).insert_axis(Axis(0)));
            spec.limits.is_empty()
                && spec.measures[model.measure].target.is_none()
                && space.nearest_inside(best).is_some_and(is_near)
        };
        let standing = match aimed[..] {
            [] => None,
            [only] if is_plain(only) => None,
            _ => Some(Standing::new(study, space, models)?),
        };
        Ok(Self { study, space, whole, models, standing })
    }

    /// A search at the surrogate's lengthscales, with candidates crowding around the best results.
    pub fn search<'r>(&self, surrogate: &Surrogate, region: Region<'r>) -> Search<'r> {
        let gp = &surrogate.gp;
        let leaders = match &self.standing {
            None => gp.points().select(Axis(0), &top(-gp.fitted(), LEADERS)),
            Some(Standing { ranked, front }) => {
                let (count, stride) = (ranked.nrows().min(LEADERS.max(*front)), front.div_ceil(FRONT_LEADERS).max(1));
                let rows = (self.study.trial_count() % stride..count).step_by(stride);
                ranked.select(Axis(0), &Vec::from_iter(rows))
            }
        };
        Search::new(region, &gp.kernel.lengthscales(), leaders)
    }

    /// `pending` points are to be beaten too, where they are expected to meet the limits.
    pub fn situation<'s>(
        &'s self,
        rule: &Rule,
        setting: Setting<'s>,
        pending: ArrayView2<f64>,
        random: &mut Random,
    ) -> Situation<'s> {
        let Setting { outputs, guards, search, results, turns } = setting;
        let pending = pending.select(Axis(0), &guards.within_limits(pending));
        let mut incumbents = Array2::zeros((0, outputs.len()));
        if !rule.only_explores() {
            let means = |Output { known, .. }: &Output| {
                let completed = match &self.standing {
                    Some(Standing { ranked, front }) => known.means(ranked.slice(s![..*front, ..])),
                    None => known.fitted(),
                };
                completed.into_iter().chain(known.means(pending.view())).collect::<Vec<f64>>()
            };
            let columns: Vec<Vec<f64>> = outputs.iter().map(means).collect();
            let rows = columns.iter().map(Vec::len).min().unwrap_or(0);
            incumbents = Array2::from_shape_fn((rows, outputs.len()), |(row, at)| columns[at][row]);
        }
        let situation = Situation {
            outputs,
            incumbents,
            blend: None,
            reach: 1.0,
            guards,
            space: self.whole,
            search,
            results,
            turns,
        };
        if rule.only_explores() { situation } else { situation.aimed(random) }
    }
}

/// The parts of a [`Situation`] that differ from step to step.
pub struct Setting<'a> {
    pub outputs: Vec<Output<'a>>,
    pub guards: &'a Guards<'a>,
    pub search: &'a Search<'a>,
    pub results: usize,
    pub turns: usize,
}

impl Standing {
    fn new(study: &Study, space: &Space, models: &Models) -> Result<Self, Singular> {
        let (spec, aimed) = (&study.spec, models.aimed(&study.spec));
        let richest = aimed.iter().rev().max_by_key(|model| model.results());
        let results = richest.into_iter().flat_map(|model| model.sound_points(study));
        let points = space.rows(results.filter_map(|row| space.nearest_inside(row)).flatten().collect());
        let guards = models.guards(spec, space.rows(Vec::new()).view())?;
        let feasible = guards.within_limits(points.view());
        let losses = estimated_losses(study, &aimed, points.select(Axis(0), &feasible).view());
        let front = pareto::front(losses.view(), LARGEST_FRONT);
        // Behind the front, a point ranks by its ranks in the objectives.
        let mut places = vec![0.0; feasible.len()];
        for column in losses.columns() {
            ranking((-&column).view()).into_iter().enumerate().for_each(|(place, row)| places[row] -= place as f64);
        }
        let behind = ranking(aview1(&places)).into_iter().filter(|row| !front.contains(row));
        let mut order: Vec<usize> = front.iter().copied().chain(behind).map(|row| feasible[row]).collect();
        if order.len() < points.nrows() {
            let by_chance = ranking(guards.log_chances(points.view()).view());
            order.extend(by_chance.into_iter().filter(|row| feasible.binary_search(row).is_err()));
        }
        Ok(Self { ranked: points.select(Axis(0), &order).as_standard_layout().into_owned(), front: front.len() })
    }
}

/// Points × models, in the objectives' own units.
pub fn estimated_losses(study: &Study, models: &[&Model], points: ArrayView2<f64>) -> Array2<f64> {
    let estimates: Vec<_> = models.iter().map(|model| model.estimates(points)).collect();
    let loss = |(row, at): (usize, usize)| study.spec.measures[models[at].measure].loss(estimates[at][row]);
    Array2::from_shape_fn((points.nrows(), models.len()), loss)
}
