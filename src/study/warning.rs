//! Things that were accepted or worked around, and are worth a look.

use super::{
    archive::Study,
    trial::{State, Trial, TrialId},
};
use crate::invalid::choices;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    /// Stable, for scripts.
    pub code: &'static str,
    pub message: String,
    pub trial: Option<TrialId>,
}

/// More would bury the reader, and could swell the reply past what a client accepts.
const MOST_WARNINGS: usize = 100;

impl Study {
    /// What the caller who told these trials should know.
    pub fn warnings(&self, told: &[TrialId]) -> Vec<Warning> {
        let mut all = told.iter().filter_map(|id| self.trial(*id).ok()).flat_map(|trial| self.warnings_for(trial));
        let mut shown: Vec<Warning> = all.by_ref().take(MOST_WARNINGS).collect();
        if let more @ 1.. = all.count() {
            shown.push(Warning { code: "more_warnings", message: format!("{more} more are not shown"), trial: None });
        }
        shown
    }

    fn warnings_for(&self, trial: &Trial) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let mut warn = |code, what: String| {
            warnings.push(Warning { code, message: format!("trial {} {what}", trial.id), trial: Some(trial.id) });
        };
        let outside = self.space().outside_bounds(&trial.point);
        if !outside.is_empty() {
            warn("outside_bounds", format!("lies outside the bounds of {}; it is kept as told", choices(outside)));
        }
        let missing = trial.missing_metrics(&self.spec);
        if !missing.is_empty() {
            warn("missing_metric", format!("has no {} yet; a later Tell can add it", choices(missing)));
        }
        let told = || self.spec.objectives.iter().filter_map(|objective| trial.metrics.get(&objective.name));
        if trial.state == State::Infeasible && told().any(|value| !value.is_finite()) {
            warn("not_finite", "has an objective that is not a finite number, so it is INFEASIBLE".into());
        } else if trial.state != State::Completed && told().any(|value| value.is_finite()) {
            let advice = "to use the result, Tell it as a new trial with its parameters";
            warn("result_not_used", format!("is {}, so the model ignores its metrics; {advice}", trial.state));
        }
        warnings
    }
}
