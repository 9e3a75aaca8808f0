//! The probability of improving on the optimal value of a sample path, one for each turn, in log space.

use ndarray::Array1;

use super::{
    Prepared, Situation,
    belief::{Belief, Score, Slope},
    optima::Optima,
    posterior_rule::PosteriorRule,
    scale::Scale,
};
use crate::{normal::log_cdf, random::Random, study::Rule};

struct LogPims {
    optimal_values: Array1<f64>,
}

pub fn prepare(situation: &Situation, random: &mut Random) -> Prepared {
    let optimal_values = Optima::sample(situation, situation.turns, random).values;
    (PosteriorRule::pointwise(LogPims { optimal_values }, situation), Rule::Pims)
}

impl Score for LogPims {
    fn score(&self, turn: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64 {
        let belief = beliefs[0];
        let z = (self.optimal_values[turn] - belief.mean) / belief.sd();
        let (score, by_z) = log_cdf(z);
        slopes[0].mean = -by_z / belief.sd();
        slopes[0].variance = -by_z * z / (2.0 * belief.variance);
        score
    }

    fn scale(&self) -> Scale {
        Scale::LogGain(0.0)
    }
}
