//! How far each metric's model can be trusted, and which parameters matter.

use ndarray::{Array1, Array2, Axis};

use super::{Engine, Error, model::Model, predict::read_stream};
use crate::{
    parallel,
    rank::highest,
    space::{Region, Space},
    study::{Check, Diagnosis, Study},
};

/// With fewer results, leaving one out says nothing.
const FEWEST: usize = 4;
/// Importance takes about this many multiplications, within these numbers of sampled points.
const IMPORTANCE_WORK: usize = 600_000_000;
const SAMPLES: (usize, usize) = (32, 4096);
/// A surprise is a result that a sound model would give in at most about this share of studies.
const FALSE_ALARMS: f64 = 0.1;
/// The fit bends to a gross error, by its warp or its noise. So a result two deviations off is a surprise too
/// if it misses by this many times what all but a tenth of the others do.
const GROSS: f64 = 8.0;
const MOST_SURPRISES: usize = 20;

impl Engine {
    /// For each objective and limited metric, also one with no result yet.
    pub fn diagnose(&self, study: &Study) -> Result<Vec<Diagnosis>, Error> {
        let (models, pooled) = (self.models(study)?, self.pooled(study));
        let diagnose = |(index, measure): (usize, &crate::study::Measure)| {
            let (metric, results) = (measure.name.clone(), study.results(index).len());
            let mut diagnosis = Diagnosis { metric, results, noise_sd: measure.noise_sd, ..Diagnosis::default() };
            if let Some(model) =
                models.each.iter().find(|model| model.measure == index && results >= FEWEST && !model.is_flat)
            {
                diagnosis.noise_sd.get_or_insert_with(|| noise_sd(model));
                diagnosis.importance = importance(study, pooled.as_deref().unwrap_or(study.space()), model);
                diagnosis.leave_one_out(study, model);
            }
            diagnosis
        };
        Ok(study.spec.measures.iter().enumerate().map(diagnose).collect())
    }
}

/// As learned or, if next to all results came with errors of their own, the median of those.
fn noise_sd(Model { surrogate, modelled, .. }: &Model) -> f64 {
    let mut told: Vec<f64> = modelled.errors.iter().flatten().copied().collect();
    if 2 * told.len() > modelled.len() && modelled.len() - told.len() < FEWEST {
        told.sort_unstable_by(f64::total_cmp);
        return told[told.len() / 2];
    }
    surrogate.warp.deviation(surrogate.gp.fitted().mean().unwrap_or(0.0), surrogate.learned_sd())
}

/// Total-effect Sobol indices of the model's estimate, by Jansen's formula: half the mean squared change from
/// redrawing one parameter, as a share of the variance.
fn importance(study: &Study, space: &Space, model: &Model) -> Vec<(String, f64)> {
    let (size, mut random) = (space.dimensions().pow(2) * model.modelled.len(), read_stream(study));
    let points = Region::whole(space).uniform((IMPORTANCE_WORK / size / 8).clamp(SAMPLES.0, SAMPLES.1), &mut random);
    let base = model.estimates(points.view());
    // Squares of results such as 1e200 would overflow.
    let unit = base.fold(f64::MIN_POSITIVE, |most, value| most.max(value.abs()));
    let variance = if base.len() > 1 { (&base / unit).var(0.0) } else { 0.0 };
    let share = |position: usize| {
        let mut moved = points.clone();
        let shifted = points.column(position).into_iter().cycle().skip(1);
        moved.column_mut(position).iter_mut().zip(shifted).for_each(|(slot, other)| *slot = *other);
        let change = (model.estimates(moved.view()) / unit - &base / unit).pow2().mean().unwrap_or(0.0);
        if variance > 0.0 { (change / 2.0 / variance).min(1.0) } else { 0.0 }
    };
    let shares = parallel::map((0..space.dimensions()).collect(), 8 * size * points.nrows(), share);
    space.names().iter().cloned().zip(shares).collect()
}

impl Diagnosis {
    /// With P = K⁻¹ and w its product with the results, the others miss result i by w / Pᵢᵢ, with variance 1 / Pᵢᵢ.
    fn leave_one_out(&mut self, study: &Study, model: &Model) {
        let (precision, weights) = model.surrogate.gp.precision();
        let check = |(row, index): (usize, &usize)| {
            let (result, variance) = (&study.results(model.measure)[*index], 1.0 / precision[[row, row]]);
            let mean = model.surrogate.warp.forward(model.modelled.values[row]) - weights[row] * variance;
            Check { trial: result.trial, measured: result.value, predicted: model.prediction(mean, variance) }
        };
        self.checks = model.modelled.indices.iter().enumerate().map(check).collect();
        let unit = self.checks.iter().fold(f64::MIN_POSITIVE, |most, check| most.max(check.measured.abs()));
        let measured: Array1<f64> = self.checks.iter().map(|check| check.measured / unit).collect();
        let missed = self.checks.iter().map(|check| (check.measured / unit - check.predicted.estimate / unit).powi(2));
        let count = measured.len() as f64;
        self.r_squared = Some(1.0 - missed.sum::<f64>() / count / measured.var(0.0)).filter(|share| share.is_finite());
        let covered =
            self.checks.iter().filter(|check| (check.predicted.low..=check.predicted.high).contains(&check.measured));
        self.coverage = Some(covered.count() as f64 / count);
        self.surprising = surprises(model, precision, weights).into_iter().map(|row| self.checks[row].trial).collect();
    }
}

/// Each is set aside before the next is sought, since a wrong result makes its neighbours look wrong too.
fn surprises(model: &Model, mut precision: Array2<f64>, mut weights: Array1<f64>) -> Vec<usize> {
    let (warp, values, count) = (model.surrogate.warp, &model.modelled.values, weights.len());
    let bar = (2.0 * (count as f64 / FALSE_ALARMS).ln()).sqrt();
    let mut found: Vec<usize> = Vec::new();
    while found.len() < MOST_SURPRISES.min(count / FEWEST) {
        let deviations = Array1::from_shape_fn(count, |row| {
            if found.contains(&row) { 0.0 } else { weights[row].abs() / precision[[row, row]].sqrt() }
        });
        let miss = |row: usize, weight: f64, own: f64| {
            (values[row] - warp.backward(warp.forward(values[row]) - weight / own)).abs()
        };
        let worst = highest(deviations.view());
        let own_miss = miss(worst, weights[worst], precision[[worst, worst]]);
        let column = precision.row(worst).to_owned();
        weights -= &(&column * (weights[worst] / column[worst]));
        precision
            .axis_iter_mut(Axis(0))
            .zip(&column)
            .for_each(|(mut row, share)| row.scaled_add(-share / column[worst], &column));
        let others = (0..count).filter(|row| *row != worst && !found.contains(row));
        let mut misses: Vec<f64> = others.map(|row| miss(row, weights[row], precision[[row, row]])).collect();
        misses.sort_unstable_by(f64::total_cmp);
        if !(deviations[worst] > bar
            || (deviations[worst] > 2.0 && own_miss > GROSS * misses[(misses.len() - 1) * 9 / 10]))
        {
            break;
        }
        found.push(worst);
    }
    found
}
