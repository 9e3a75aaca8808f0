//! The default policy: which rule chooses next, where the study and the Ask name none.

use crate::{
    knob,
    study::{Rule, Spec, Width},
};

pub struct Step {
    pub rule: Rule,
    /// Whether to apply it to the model around the best point, where there is one.
    pub is_local: bool,
}

/// A greedy rule wins on smooth problems and gets stuck under noise, and OVR is the reverse, so they alternate.
pub fn step(spec: &Spec, turn: usize) -> Step {
    match (spec.optimised(), turn % 2) {
        (None, _) => Step { rule: Rule::Ivr, is_local: false },
        (_, 0) => Step { rule: Rule::Lcb { width: Some(Width::Kappa(knob("kappa", 1.0))) }, is_local: true },
        _ => Step { rule: Rule::Rovr { samples: None, regularization: Some(0.0) }, is_local: false },
    }
}
