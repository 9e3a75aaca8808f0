//! The best point: as measured, as the model rates the trials, and as it predicts anywhere.

use std::{collections::HashSet, sync::Arc};

use ndarray::{Array1, Array2, ArrayView1, Axis};

use super::{
    Engine, Error,
    ground::{Ground, estimated_losses},
    model::{Model, Models},
    predict::{read_stream, without_pending},
    wave::WALKERS,
};
use crate::{
    acquisition::{self, Acquisition, Guards},
    gp::Singular,
    pareto,
    random::Random,
    rank::ranking,
    search::{Admits, Search, Walker},
    space::{Point, Region},
    study::{Best, Rated, Rule, Study, Trial, TrialId, Warning},
};

const RECOMMENDED: usize = 5;
const CANDIDATES: usize = 1024;
const MOST_SHOWN: usize = 2000;
/// The search goes to where a pass mark is as likely missed as met. The optimum that is shown keeps to the safe side.
const SLACK: f64 = 0.1;

impl Engine {
    pub fn best(&self, study: &Study) -> Result<Best, Error> {
        let (spec, mut best) = (&study.spec, Best { observed: observed(study), ..Best::default() });
        best.warnings.extend((best.observed.len() == MOST_SHOWN).then(Best::cut_short));
        if spec.optimised().is_empty() {
            return Ok(best);
        }
        let models = self.models(study)?;
        let aimed = models.aimed(spec);
        if aimed.len() < spec.optimised().len() {
            return Ok(best);
        }
        let guards = models.guards(spec, study.space().rows(Vec::new()).view())?;
        best.recommended = rate(
            study,
            &models,
            recommended(study, &aimed, &guards).map(|trial| (Some(trial.id), trial.point.clone())),
        );
        let pooled = self.pooled(study);
        let space = pooled.as_deref().unwrap_or(study.space());
        if let [model] = aimed[..] {
            let (point, gain) = outlook(&Ground::new(study, space, space, &models)?, model, &guards)?;
            if best.observed.is_empty()
                && point.is_some()
                && guards.within_limits(space.encode(&point).view()).is_empty()
            {
                let message =
                    "the model expects its own optimum to break a limit, as it knows of no point that keeps them";
                best.warnings.push(Warning::general("limits_not_met", message));
            }
            best.predicted = rate(study, &models, point.map(|point| (None, point))).pop();
            best.expected_gain = gain;
        }
        Ok(best)
    }
}

fn rate(study: &Study, models: &Models, points: impl IntoIterator<Item = (Option<TrialId>, Point)>) -> Vec<Rated> {
    let (trials, points): (Vec<_>, Vec<_>) = points.into_iter().unzip();
    let predictions = models.predictions(&study.spec, study.space().encode(&points).view());
    trials
        .into_iter()
        .zip(points)
        .zip(predictions)
        .map(|((trial, point), metrics)| Rated { trial, point, metrics })
        .collect()
}

/// A front is in the order of its first objective.
fn observed(study: &Study) -> Vec<Arc<Trial>> {
    let (spec, optimised) = (&study.spec, study.spec.optimised());
    let qualified = |id| study.trial(id).ok().filter(|trial| trial.qualifies(spec));
    if let [only] = optimised[..] {
        let mut best = None;
        for result in study.results(only) {
            let loss = spec.measures[only].loss(result.value);
            if best.is_none_or(|(_, least)| loss < least) {
                best = qualified(result.trial).map(|trial| (trial, loss)).or(best);
            }
        }
        return best.map(|(trial, _)| trial.clone()).into_iter().collect();
    }
    let trials: Vec<_> = optimised
        .first()
        .into_iter()
        .flat_map(|first| study.results(*first))
        .filter_map(|result| qualified(result.trial))
        .collect();
    let loss = |(row, at): (usize, usize)| {
        spec.measures[optimised[at]].loss(trials[row].metrics[&spec.measures[optimised[at]].name])
    };
    let losses = Array2::from_shape_fn((trials.len(), optimised.len()), loss);
    let mut front = pareto::front(losses.view(), MOST_SHOWN);
    if front.len() < MOST_SHOWN {
        front.sort_by(|a, b| losses[[*a, 0]].total_cmp(&losses[[*b, 0]]));
    }
    front.into_iter().map(|row| trials[row].clone()).collect()
}

/// Trials that met their limits only by luck come last, or not at all on a front.
fn recommended<'a>(study: &'a Study, aimed: &[&Model], guards: &Guards) -> impl Iterator<Item = &'a Arc<Trial>> {
    let (lead, mut seen) = (aimed[0], HashSet::new());
    let trials =
        lead.modelled.indices.iter().filter_map(|index| study.trial(study.results(lead.measure)[*index].trial).ok());
    let trials: Vec<_> = trials.filter(|trial| trial.qualifies(&study.spec) && seen.insert(&trial.point)).collect();
    let points = study.space().encode(trials.iter().map(|trial| &trial.point));
    let (losses, feasible) = (estimated_losses(study, aimed, points.view()), guards.within_limits(points.view()));
    let rows: Vec<usize> = if aimed.len() == 1 {
        let mut rows = ranking((-&losses.column(0)).view());
        rows.sort_by_key(|row| feasible.binary_search(row).is_err());
        rows.into_iter().take(RECOMMENDED).collect()
    } else {
        pareto::front(losses.select(Axis(0), &feasible).view(), MOST_SHOWN)
            .into_iter()
            .map(|row| feasible[row])
            .collect()
    };
    rows.into_iter().map(move |row| trials[row])
}

/// Where the model expects the best result among the points that may work, and what one more may gain.
fn outlook(ground: &Ground, model: &Model, guards: &Guards) -> Result<(Option<Point>, Option<f64>), Singular> {
    let (study, space) = (ground.study, ground.space);
    // Equal results predict the same everywhere, and a tried point is the one that is sure.
    if model.is_flat && ground.standing.is_none() {
        return Ok((
            space.settle(model.believed_best().to_vec()).filter(|_| !study.spec.pool).map(|row| space.decode(&row)),
            None,
        ));
    }
    let (search, mut random) = (ground.search(&model.surrogate, Region::whole(space)), read_stream(study));
    let situation = without_pending(ground, &Rule::Mean, &[model], guards, &search, &mut random)?;
    let candidates = search.candidates(CANDIDATES, &mut random);
    let strict = ground.models.guards_with_slack(&study.spec, space.rows(Vec::new()).view(), SLACK)?;
    let (likely, bar) = strict.likeliest(candidates.clone());
    let mean = acquisition::prepare(&Rule::Mean, &situation, &mut random).0;
    let lowest = summit(mean.as_ref(), &search, &likely, &|point| strict.clears(point, bar), &mut random);

    let is_open = |point: ArrayView1<f64>| !study.bars(&space.decode(point));
    let hope = summit(
        guards.around(acquisition::expected_gain(&situation)).as_ref(),
        &search,
        &candidates,
        &is_open,
        &mut random,
    );
    let gain = hope.map_or(0.0, |point| {
        let point = point.view().insert_axis(Axis(0));
        let gain = acquisition::expected_gain(&situation);
        gain.scale().plain(gain.heights(&[0], point)[0] + guards.log_chances(point)[0]).min(f64::MAX)
    });
    // Until a result is feasible, there is nothing to measure a gain from.
    let is_measurable = !situation.incumbents.is_empty() && !model.is_flat;
    Ok((lowest.map(|point| space.decode(&point)), is_measurable.then_some(gain)))
}

fn summit(
    surface: &dyn Acquisition,
    search: &Search,
    candidates: &Array2<f64>,
    admits: Admits,
    random: &mut Random,
) -> Option<Array1<f64>> {
    let heights = surface.heights(&vec![0; candidates.nrows()], candidates.view());
    let starts = ranking(heights.view()).into_iter().filter(|row| admits(candidates.row(*row))).take(WALKERS);
    let mut walkers: Vec<Walker> =
        starts.map(|row| Walker { sheet: 0, point: candidates.row(row).to_owned(), height: heights[row] }).collect();
    let start = walkers.first().cloned();
    search.climb(surface, &mut walkers, admits, random);
    walkers.into_iter().chain(start).max_by(|a, b| a.height.total_cmp(&b.height)).map(|walker| walker.point)
}
