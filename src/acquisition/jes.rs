//! Joint entropy search: the entropy that a result at x loses on learning the optimal point and value.
//!
//! Given an optimum, f(x) is conditioned on it exactly, then cut off below the optimal value and replaced
//! by the normal of the same variance.

use ndarray::Array1;

use super::{
    Prepared, Situation,
    belief::{Belief, Score, Slope},
    optima::{DEFAULT_SAMPLES, Optima},
    posterior_rule::PosteriorRule,
};
use crate::{
    normal::{DEEPEST_CUT, log_cdf},
    random::Random,
    study::Rule,
};

struct Jes {
    optimal_values: Array1<f64>,
    /// The posterior mean at each optimum.
    expected_values: Array1<f64>,
    least_noise: f64,
}

/// Without noise, a result at a sampled optimum would tell infinitely much. As a share of the signal variance.
const LEAST_NOISE: f64 = 1e-10;

pub fn prepare(samples: Option<u32>, situation: &Situation, random: &mut Random) -> Prepared {
    let (samples, gp) = (samples.unwrap_or(DEFAULT_SAMPLES), situation.outputs[0].known);
    let Optima { points, values } = Optima::sample(situation, samples as usize, random);
    let least_noise = LEAST_NOISE * gp.kernel.scales.signal;
    let score = Jes { optimal_values: values, expected_values: situation.losses(points.view()), least_noise };
    (PosteriorRule::anchored(score, situation, points.view()), Rule::Jes { samples: Some(samples) })
}

impl Score for Jes {
    fn peaks_at_anchors(&self) -> bool {
        true
    }

    fn score(&self, _: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64 {
        let (belief, slope) = (beliefs[0], &mut slopes[0]);
        let (noise, per_optimum) = (belief.noise.max(self.least_noise), 1.0 / self.optimal_values.len() as f64);
        let mut score = 0.5 * (belief.variance + noise).ln();
        (slope.mean, slope.variance) = (0.0, 0.5 / (belief.variance + noise));
        for (index, optimal) in self.optimal_values.iter().enumerate() {
            let (covariance, own_variance) = (belief.covariances[index], belief.anchor_variances[index]);
            let pull = (optimal - self.expected_values[index]) / own_variance;
            let variance = (belief.variance - covariance * covariance / own_variance).max(1e-12 * belief.variance);
            let gap = ((belief.mean + covariance * pull - optimal) / variance.sqrt()).clamp(DEEPEST_CUT, -DEEPEST_CUT);
            let ratio = log_cdf(gap).1;
            let kept = 1.0 - ratio * (gap + ratio);
            score -= 0.5 * per_optimum * (variance * kept + noise).ln();

            let by_left = -0.5 * per_optimum / (variance * kept + noise);
            let kept_by_gap = ratio * ((gap + ratio).powi(2) - kept);
            let by_mean = by_left * kept_by_gap * variance.sqrt();
            let by_variance = by_left * (kept - 0.5 * kept_by_gap * gap);
            slope.mean += by_mean;
            slope.variance += by_variance;
            slope.covariances[index] = by_mean * pull - 2.0 * by_variance * covariance / own_variance;
        }
        score
    }
}
