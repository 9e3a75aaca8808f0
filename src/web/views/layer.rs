//! What a map's colours can stand for.

use super::belief_in;
use crate::study::{Forecast, Rule, Spec};

#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Estimate,
    Uncertainty,
    Acquisition,
    Feasibility,
}

/// Each with its name in an address, its title, and what it means.
pub const LAYERS: [(Layer, &str, &str, &str); 4] = [
    (Layer::Estimate, "estimate", "Estimate", "What the model expects to be measured."),
    (Layer::Uncertainty, "uncertainty", "Uncertainty", "How unsure the model is: its standard deviation."),
    (Layer::Acquisition, "acquisition", "Acquisition", "How promising a next experiment looks: brighter is better."),
    (
        Layer::Feasibility,
        "feasibility",
        "Chance of success",
        "The chance that an experiment works and meets every limit.",
    ),
];

impl Layer {
    /// The rule to score by. The default policy is no single rule, so one stands in for it.
    pub fn rule(self, spec: &Spec) -> Option<Rule> {
        let stand_in = if spec.optimised().is_empty() { Rule::Ivr } else { Rule::Ei { xi: 0.0 } };
        (self == Self::Acquisition).then(|| spec.rule.clone().unwrap_or(stand_in))
    }

    /// What its colours measure.
    pub fn quantity(self, spec: &Spec, metric: &str) -> String {
        match (self.rule(spec), self) {
            (Some(rule), _) => format!("score of the rule {}", rule.name()),
            (_, Self::Uncertainty) => format!("standard deviation of {metric}"),
            (_, Self::Feasibility) => "chance, in %".into(),
            _ => metric.into(),
        }
    }

    pub fn of(self, forecast: &Forecast, metric: &str) -> Option<f64> {
        match self {
            Self::Estimate => belief_in(&forecast.metrics, metric).map(|belief| belief.estimate),
            Self::Uncertainty => belief_in(&forecast.metrics, metric).map(|belief| belief.sd),
            Self::Acquisition => forecast.score,
            Self::Feasibility => forecast.feasibility.map(|chance| 100.0 * chance),
        }
    }
}
