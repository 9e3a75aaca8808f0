//! Things that were accepted or worked around, and are worth a look.

use super::{
    archive::Study,
    trial::{State, Trial, TrialId},
};
use crate::invalid::{choices, quoted};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    /// Stable, for scripts.
    pub code: &'static str,
    pub message: String,
    pub trial: Option<TrialId>,
}

impl Warning {
    pub fn general(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), trial: None }
    }

    pub(super) fn about(trial: TrialId, code: &'static str, what: &str) -> Self {
        Self { code, message: format!("trial {trial} {what}"), trial: Some(trial) }
    }
}

/// More would bury the reader, and could swell the reply past what a client accepts.
const MOST_WARNINGS: usize = 100;

pub(super) fn first_few(mut all: impl Iterator<Item = Warning>) -> Vec<Warning> {
    let mut shown: Vec<Warning> = all.by_ref().take(MOST_WARNINGS).collect();
    if let more @ 1.. = all.count() {
        shown.push(Warning::general("more_warnings", format!("{more} more are not shown")));
    }
    shown
}

impl Study {
    /// What the caller who told or amended these trials should know.
    pub fn warnings(&self, told: &[TrialId]) -> Vec<Warning> {
        first_few(told.iter().filter_map(|id| self.trial(*id).ok()).flat_map(|trial| self.warnings_for(trial)))
    }

    fn warnings_for(&self, trial: &Trial) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let mut warn = |code, what: String| warnings.push(Warning::about(trial.id, code, &what));
        let outside = self.space().outside_bounds(&trial.point);
        if !outside.is_empty() {
            warn("outside_bounds", format!("lies outside the bounds of {}; it is kept as told", choices(outside)));
        }
        if let Some(broken) = self.space().broken_by(&trial.point) {
            warn("outside_bounds", format!("breaks {broken}; it is kept as told"));
        }
        if trial.is_late {
            warn("after_lease", "was told after its lease ran out, so its point may have been run twice".into());
        }
        if let Some(name) = trial.metrics.keys().find(|name| {
            self.space().names().contains(name) && self.spec.measures.iter().all(|measure| measure.name != **name)
        }) {
            let advice = "the model keeps the parameter's value, so give what was really run in parameters";
            warn("metric_named_like_parameter", format!("has a metric {}; {advice}", quoted(name)));
        }
        let missing = trial.missing_metrics(&self.spec);
        if let Some(name) = trial.blown_limit(&self.spec) {
            let advice = "suggestions keep away from it until a later Tell gives a number, such as the end of the range that can be measured";
            warn("missing_metric", format!("has no finite {}, which counts as a failure; {advice}", quoted(name)));
        } else if !missing.is_empty() {
            warn("missing_metric", format!("has no {} yet; a later Tell can add it", choices(missing)));
        }
        let is_retracted =
            self.amendments(trial.id).next_back().is_some_and(|last| last.before.state == State::Completed);
        let told = || self.spec.objectives.iter().filter_map(|objective| trial.metrics.get(&objective.name));
        if trial.state == State::Infeasible && told().any(|value| !value.is_finite()) {
            warn("not_finite", "has an objective that is not a finite number, so it is INFEASIBLE".into());
        } else if trial.state != State::Completed && !is_retracted && told().any(|value| value.is_finite()) {
            let advice = "to use them, Amend its state to COMPLETED";
            warn("result_not_used", format!("is {}, so the model ignores its metrics; {advice}", trial.state));
        }
        warnings
    }
}
