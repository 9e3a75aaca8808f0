//! Expected improvement, in log space, where it keeps a gradient long after the plain value underflows.

use super::{
    Prepared, Situation,
    belief::{Belief, Score, Slope},
    hypervolume,
    posterior_rule::PosteriorRule,
    scale::Scale,
};
use crate::{normal::log_excess, study::Rule};

struct LogEi {
    best: f64,
    xi: f64,
}

pub fn prepare(xi: f64, situation: &Situation) -> Prepared {
    if situation.outputs.len() <= hypervolume::MOST_OBJECTIVES && situation.blend.is_some() {
        return (hypervolume::prepare(xi, situation), Rule::Ei { xi });
    }
    let best = situation.best();
    (PosteriorRule::pointwise(LogEi { best, xi }, situation), Rule::Ei { xi })
}

impl Score for LogEi {
    fn score(&self, _: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64 {
        let (belief, sd) = (beliefs[0], beliefs[0].sd());
        let z = (self.best - self.xi - belief.mean) / sd;
        let (log_excess, by_z) = log_excess(z);
        slopes[0].mean = -by_z / sd;
        slopes[0].variance = (1.0 - z * by_z) / (2.0 * belief.variance);
        sd.ln() + log_excess
    }

    fn book(&mut self, means: &[f64]) {
        self.best = self.best.min(means[0]);
    }

    fn scale(&self) -> Scale {
        Scale::LogGain(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn a_million_deviations_from_improvement_it_still_points_the_way() {
        let belief = Belief { mean: 1e6, variance: 1.0, noise: 0.0, covariances: &[], anchor_variances: &[] };
        let mut slopes = [Slope::default()];
        assert_close(LogEi { best: 0.0, xi: 0.0 }.score(0, &[belief], &mut slopes), -5e11, 1e-9);
        assert_close(slopes[0].mean, -1e6, 1e-9);
        assert_close(slopes[0].variance, 5e11, 1e-9);
    }
}
