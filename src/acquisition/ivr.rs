//! Integrated variance reduction: the point whose result teaches most about the whole space.

use ndarray::Array1;
use rand::RngExt;

use super::{
    Output, Prepared, Situation,
    belief::{Belief, Score, Slope},
    posterior_rule::PosteriorRule,
};
use crate::{random::Random, space::Design, study::Rule};

struct Ivr {
    /// For each output, what each anchor counts for. They add up to 1 over all outputs.
    weights: Vec<Array1<f64>>,
}

/// The space is averaged over this many evenly spread points, or all of them if there are no more.
const SPREAD: usize = 256;

pub fn prepare(situation: &Situation, random: &mut Random) -> Prepared {
    let space = situation.space;
    let anchors = match space.listed().filter(|all| all.nrows() <= SPREAD) {
        Some(all) => all.clone(),
        None => space.rows(Design::Sobol.points(space, random.random(), 1).take(SPREAD).flatten().flatten().collect()),
    };
    // An error as modelled is a larger error in the objective's own units where the warp is flatter.
    let weigh = |Output { known, warp, .. }: &Output| {
        let weights = known.means(anchors.view()).mapv(|mean| warp.slope(warp.backward(mean)).powi(-2));
        &weights / (weights.sum() * situation.outputs.len() as f64)
    };
    let score = Ivr { weights: situation.outputs.iter().map(weigh).collect() };
    (PosteriorRule::anchored(score, situation, anchors.view()), Rule::Ivr)
}

impl Score for Ivr {
    fn score(&self, _: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64 {
        let mut score = 0.0;
        for ((belief, slope), weights) in beliefs.iter().zip(slopes).zip(&self.weights) {
            let (per_result, mut reduction) = (1.0 / (belief.variance + belief.noise), 0.0);
            for ((covariance, weight), by_covariance) in
                belief.covariances.iter().zip(weights).zip(&mut slope.covariances)
            {
                *by_covariance = 2.0 * weight * covariance * per_result;
                reduction += 0.5 * covariance * *by_covariance;
            }
            score += reduction;
            slope.variance = -reduction * per_result;
        }
        score
    }
}
