//! The acquisition rules, one file each. `proto/asktell/v1/acquisition.proto` defines their scores.
//!
//! A rule is prepared once for a few picks, called turns. Most rules are a [`belief::Score`]: a formula
//! in the posterior at one point, from which [`posterior_rule`] makes blocks, gradients and batches.

mod belief;
mod ei;
mod ivr;
mod jes;
mod lcb;
mod max_unc;
mod mean;
mod mes;
mod normal;
mod optima;
mod pims;
mod posterior_rule;
mod rovr;
#[cfg(test)]
mod tests;
mod thompson;

use ndarray::{Array1, Array2, ArrayView2};

use crate::{
    gp::{Gp, Singular, Surrogate, Warp},
    random::Random,
    search::{Search, Surface},
    study::Rule,
};

/// A prepared rule. As a [`Surface`] it has one sheet for each turn.
pub trait Acquisition: Surface {
    /// Adds points to the list that [`Self::scores`] and [`Self::book`] refer to.
    fn consider(&mut self, points: ArrayView2<f64>);

    fn scores(&self, turn: usize) -> Array1<f64>;

    /// Points at which the score may peak too sharply for a search to find.
    fn landmarks(&self) -> Option<&Array2<f64>> {
        None
    }

    /// Treats a considered point as pending from now on. Nothing more may be considered after that.
    fn book(&mut self, _index: usize) {}

    /// The score as the API defines it, where the rule works on its logarithm.
    fn plain(&self, score: f64) -> f64 {
        score
    }
}

/// One objective's model.
#[derive(Clone)]
pub struct Output<'a> {
    pub name: &'a str,
    /// Conditioned on the results, and on those and the pending points.
    pub known: &'a Gp,
    pub expected: Gp,
    /// The noise variance of the next result.
    pub noise: f64,
    pub warp: Warp,
}

impl<'a> Output<'a> {
    pub fn new(name: &'a str, surrogate: &'a Surrogate, pending: ArrayView2<f64>) -> Result<Self, Singular> {
        Ok(Self {
            name,
            known: &surrogate.gp,
            expected: surrogate.with_pending(pending)?,
            noise: surrogate.next_noise,
            warp: surrogate.warp,
        })
    }
}

/// What a rule is prepared from.
pub struct Situation<'a> {
    /// Every objective for a rule that only explores, and otherwise the optimised one.
    pub outputs: Vec<Output<'a>>,
    pub pending: ArrayView2<'a, f64>,
    pub search: &'a Search<'a>,
    /// How many results the study has, in or out of the model.
    pub results: usize,
    pub turns: usize,
}

/// The rule, ready to score, and its settings with the defaults filled in.
pub type Prepared = (Box<dyn Acquisition>, Rule);

pub fn prepare(rule: &Rule, situation: &Situation, random: &mut Random) -> Prepared {
    match rule {
        Rule::MaxUnc { weights } => max_unc::prepare(weights, situation),
        Rule::Ei { xi } => ei::prepare(*xi, situation),
        Rule::Lcb { width } => lcb::prepare(*width, situation),
        Rule::Rovr { samples, regularization } => rovr::prepare(*samples, *regularization, situation, random),
        Rule::Mean => mean::prepare(situation),
        Rule::Thompson => thompson::prepare(situation, random),
        Rule::Pims => pims::prepare(situation, random),
        Rule::Mes { samples } => mes::prepare(*samples, situation, random),
        Rule::Jes { samples } => jes::prepare(*samples, situation, random),
        Rule::Ivr => ivr::prepare(situation, random),
    }
}
