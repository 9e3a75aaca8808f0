//! Integrated variance reduction: the point whose result teaches most about the whole space.

use rand::RngExt;

use super::{
    Prepared, Situation,
    belief::{Belief, Score, Slope},
    posterior_rule::PosteriorRule,
};
use crate::{random::Random, space::Design, study::Rule};

struct Ivr;

/// The space is averaged over this many evenly spread points, or all of them if there are no more.
const SPREAD: usize = 256;

pub fn prepare(situation: &Situation, random: &mut Random) -> Prepared {
    let region = &situation.search.region;
    let anchors = match region.space.size() {
        Some(..=SPREAD) => region.enumerate(),
        _ => region.space.rows(Design::Sobol.points(region.space, random.random(), 1).take(SPREAD).flatten().collect()),
    };
    (PosteriorRule::anchored(Ivr, situation, anchors.view()), Rule::Ivr)
}

impl Score for Ivr {
    fn score(&self, _: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64 {
        let mut score = 0.0;
        for (belief, slope) in beliefs.iter().zip(slopes) {
            let total = belief.variance + belief.noise;
            let weight = 1.0 / (total * (beliefs.len() * belief.covariances.len()) as f64);
            let reduction = weight * belief.covariances.iter().map(|covariance| covariance * covariance).sum::<f64>();
            score += reduction;
            slope.variance = -reduction / total;
            for (by_covariance, covariance) in slope.covariances.iter_mut().zip(belief.covariances) {
                *by_covariance = 2.0 * weight * covariance;
            }
        }
        score
    }
}
