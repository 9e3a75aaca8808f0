//! Max-value entropy search: the entropy that f(x) loses on learning that it lies above the optimal value.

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

struct Mes {
    optimal_values: Array1<f64>,
}

pub fn prepare(samples: Option<u32>, situation: &Situation, random: &mut Random) -> Prepared {
    let samples = samples.unwrap_or(DEFAULT_SAMPLES);
    let optimal_values = Optima::sample(situation, samples as usize, random).values;
    (PosteriorRule::pointwise(Mes { optimal_values }, situation), Rule::Mes { samples: Some(samples) })
}

impl Score for Mes {
    fn score(&self, _: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64 {
        let (belief, sd, count) = (beliefs[0], beliefs[0].sd(), self.optimal_values.len() as f64);
        let (mut score, mut by_mean, mut by_sd) = (0.0, 0.0, 0.0);
        for optimal in &self.optimal_values {
            let gap = ((belief.mean - optimal) / sd).max(DEEPEST_CUT);
            let (log_cdf, ratio) = log_cdf(gap);
            let by_gap = -0.5 * ratio * (1.0 + gap * (gap + ratio));
            score += 0.5 * gap * ratio - log_cdf;
            (by_mean, by_sd) = (by_mean + by_gap / sd, by_sd - by_gap * gap / sd);
        }
        slopes[0].mean = by_mean / count;
        slopes[0].variance = by_sd / (2.0 * sd * count);
        score / count
    }
}
