//! The acquisition rules, one file each. `proto/asktell/v1/acquisition.proto` defines their scores.
//!
//! A rule is prepared once for a few picks, called turns. Most rules are a [`belief::Score`]: a formula
//! in the posterior at one point, from which [`posterior_rule`] makes blocks, gradients and batches.
//! Under any rule, a blend makes one loss of several objectives, and [`Guards`] weigh in the limits.

mod anchored;
mod belief;
mod blend;
mod boxes;
mod ei;
mod floor;
mod guards;
mod hypervolume;
mod ivr;
mod jes;
mod lcb;
mod max_unc;
mod mean;
mod mes;
mod optima;
mod pims;
mod posterior_rule;
mod rovr;
mod samples;
mod scale;
mod situation;
#[cfg(test)]
mod tests;
mod thompson;

use ndarray::{Array1, Array2, ArrayView2};

pub use self::{
    guards::Guards,
    hypervolume::MOST_OBJECTIVES as HYPERVOLUME_OBJECTIVES,
    scale::Scale,
    situation::{Output, Situation},
};
use crate::{random::Random, search::Surface, study::Rule};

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
    fn book(&mut self, _index: usize, _is_feasible: bool) {}

    fn scale(&self) -> Scale;
}

/// The rule, ready to score, and its settings with the defaults filled in.
pub type Prepared = (Box<dyn Acquisition>, Rule);

/// Its scores leave the guards out; see [`Guards::around`].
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

/// The expected improvement of one objective, in its own units.
pub fn expected_gain(situation: &Situation) -> Box<dyn Acquisition> {
    hypervolume::prepare(0.0, situation)
}
