//! Pure exploitation: a confidence bound of no width.

use super::{Prepared, Situation, lcb::Lcb, posterior_rule::PosteriorRule};
use crate::study::Rule;

pub fn prepare(situation: &Situation) -> Prepared {
    (PosteriorRule::pointwise(Lcb::new(0.0, situation), situation), Rule::Mean)
}
