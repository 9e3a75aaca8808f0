//! MaxUnc: go where the model knows least.

use std::collections::BTreeMap;

use super::{
    Output, Prepared, Situation,
    belief::{Belief, Score, Slope},
    posterior_rule::PosteriorRule,
};
use crate::study::Rule;

struct MaxUnc {
    weights: Vec<f64>,
}

pub fn prepare(weights: &BTreeMap<String, f64>, situation: &Situation) -> Prepared {
    let outputs = &situation.outputs;
    let weight = |output: &Output| weights.get(output.name).copied().unwrap_or(1.0 / outputs.len() as f64);
    let applied = Rule::MaxUnc { weights: outputs.iter().map(|output| (output.name.into(), weight(output))).collect() };
    (PosteriorRule::pointwise(MaxUnc { weights: outputs.iter().map(weight).collect() }, situation), applied)
}

impl Score for MaxUnc {
    fn score(&self, _: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64 {
        let mut score = 0.0;
        for ((belief, slope), weight) in beliefs.iter().zip(slopes).zip(&self.weights) {
            score += weight * belief.sd();
            slope.variance = weight / (2.0 * belief.sd());
        }
        score
    }
}
