//! The lower confidence bound: the best that a point could plausibly be.

use std::f64::consts::PI;

use super::{
    Prepared, Situation,
    belief::{Belief, Score, Slope},
    posterior_rule::PosteriorRule,
    scale::Scale,
};
use crate::study::{Rule, Width};

pub struct Lcb {
    kappa: f64,
    scale: Scale,
}

impl Lcb {
    pub fn new(kappa: f64, situation: &Situation) -> Self {
        Self { kappa, scale: situation.beating_the_best() }
    }
}

pub fn prepare(width: Option<Width>, situation: &Situation) -> Prepared {
    let width = width.unwrap_or(Width::Kappa(2.0));
    let kappa = match width {
        Width::Kappa(kappa) => kappa,
        // The GP-UCB schedule for a finite set, with the number of parameters for the set's size.
        Width::Delta(delta) => {
            let (dimensions, round) =
                (situation.search.region.space.dimensions() as f64, situation.results as f64 + 1.0);
            (2.0 * ((dimensions * (round * PI).powi(2) / 6.0).ln() - delta.ln())).sqrt()
        }
    };
    (PosteriorRule::pointwise(Lcb::new(kappa, situation), situation), Rule::Lcb { width: Some(width) })
}

impl Score for Lcb {
    fn score(&self, _: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64 {
        slopes[0].mean = -1.0;
        slopes[0].variance = self.kappa / (2.0 * beliefs[0].sd());
        self.kappa * beliefs[0].sd() - beliefs[0].mean
    }

    fn scale(&self) -> Scale {
        self.scale
    }
}
