//! Regularised optimal-point variance reduction (Takeno, arXiv:2606.00956): go where one more result leaves
//! the least uncertainty at the optimum, wherever that may be.

use super::{
    Prepared, Situation,
    belief::{Belief, Score, Slope},
    optima::Optima,
    posterior_rule::PosteriorRule,
    scale::Scale,
};
use crate::{random::Random, study::Rule};

struct Rovr {
    regularization: f64,
    scale: Scale,
}

/// The square root has no gradient where nothing is left, so this share of an optimum's variance always is.
const LEAST_LEFT: f64 = 1e-8;
/// The default schedules. `docs/rules.md` says which conditions of the paper's bound they meet.
const MOST_DEFAULT_SAMPLES: u32 = 64;
const RELATIVE_WEIGHT: f64 = 0.01;
const LEAST_WEIGHT: f64 = 1e-4;

pub fn prepare(
    samples: Option<u32>,
    regularization: Option<f64>,
    situation: &Situation,
    random: &mut Random,
) -> Prepared {
    let round = situation.results as f64 + 1.0;
    let samples = samples.unwrap_or((4 + round.sqrt() as u32).min(MOST_DEFAULT_SAMPLES));
    let optima = Optima::sample(situation, samples as usize, random);
    let regularization = regularization.unwrap_or_else(|| default_regularization(&optima, situation, random));
    let applied = Rule::Rovr { samples: Some(samples), regularization: Some(regularization) };
    // A result that tells nothing leaves the optima's deviations as they are.
    let untouched = situation.deviations(optima.points.view()).mean().unwrap_or(0.0);
    let scale = Scale::Above { floor: -untouched, unit: untouched };
    (PosteriorRule::anchored(Rovr { regularization, scale }, situation, optima.points.view()), applied)
}

/// As the optimum is pinned down, its σ becomes tiny beside the σ far away, and any constant c would turn
/// the rule into MaxUnc. So c follows the ratio of the two, down to a floor that decays more slowly than 1/t.
fn default_regularization(optima: &Optima, situation: &Situation, random: &mut Random) -> f64 {
    let at_optima = situation.deviations(optima.points.view()).mean().unwrap_or(0.0);
    let spread = situation.search.region.uniform(64, random);
    let widest = situation.deviations(spread.view()).fold(at_optima, |widest, sd| widest.max(*sd));
    (RELATIVE_WEIGHT * at_optima / widest).max(LEAST_WEIGHT / (situation.results as f64 + 1.0).sqrt())
}

impl Score for Rovr {
    fn peaks_at_anchors(&self) -> bool {
        true
    }

    fn score(&self, _: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64 {
        let (belief, slope) = (beliefs[0], &mut slopes[0]);
        let (per_result, per_optimum) = (1.0 / (belief.variance + belief.noise), 1.0 / belief.covariances.len() as f64);
        let mut score = self.regularization * belief.sd();
        slope.variance = self.regularization / (2.0 * belief.sd());
        for ((covariance, before), by_covariance) in
            belief.covariances.iter().zip(belief.anchor_variances).zip(&mut slope.covariances)
        {
            let gain = covariance * per_result;
            let left = ((before - gain * covariance).max(0.0) + LEAST_LEFT * before).sqrt();
            score -= per_optimum * left;
            *by_covariance = per_optimum * gain / left;
            slope.variance -= 0.5 * gain * *by_covariance;
        }
        score
    }

    fn scale(&self) -> Scale {
        self.scale
    }
}
