//! The rules of Amend: correcting or retracting a closed trial's outcome.

use std::sync::Arc;

use super::{
    Refusal,
    archive::{Inconsistent, Study},
    event::{Change, Correction},
    metrics::{check_completes, first_failed, read_errors, read_metrics, same_number},
    tell::check_closing,
    trial::{Metrics, State, Timestamp, Trial, TrialId},
};
use crate::{
    invalid::{Invalid, require},
    limits::{self, check_count, check_text},
    space::Written,
};

/// A correction, as a caller gives it. Null removes a metric or an error.
#[derive(Debug, Clone, Default)]
pub struct Amend {
    pub trial: TrialId,
    pub metrics: Written,
    pub errors: Written,
    pub parameters: Written,
    pub state: Option<State>,
    pub reason: String,
}

/// What a correction replaced.
#[derive(Debug, Clone)]
pub struct Amendment {
    pub before: Arc<Trial>,
    pub reason: String,
    pub at: Timestamp,
}

impl Study {
    /// Oldest first.
    pub fn amendments(&self, trial: TrialId) -> impl DoubleEndedIterator<Item = &Amendment> {
        self.amendments.get(&trial).into_iter().flatten()
    }

    pub fn judge_amend(&self, amend: &Amend) -> Result<Change, Refusal> {
        check_closing(amend.state)?;
        check_text("reason", &amend.reason, limits::TEXT_BYTES)?;
        let trial = self.trial(amend.trial)?;
        if trial.state.is_open() {
            return Err(Refusal::StillOpen(trial.id));
        }
        let has_room = self.amendments(trial.id).count() < limits::AMENDMENTS;
        require!(has_room, "trial", "has had {} amendments, the limit; Tell a new trial instead", limits::AMENDMENTS);
        let run =
            self.space().read(&amend.parameters, Some(&trial.point)).map_err(|error| error.within("parameters"))?;
        let given = read_metrics(&self.spec, &amend.metrics)?;
        // Only what this call says can fail the trial. An older NaN may be of a metric that was no objective then.
        let failed = first_failed(&self.spec, &given);
        let metrics = replaced(&trial.metrics, &amend.metrics, given);
        check_count("metrics", metrics.len(), limits::METRICS_PER_TRIAL)?;
        let mut errors =
            replaced(&trial.errors, &amend.errors, read_errors(&amend.errors, |name| metrics.contains_key(name))?);
        errors.retain(|name, _| metrics.contains_key(name));
        let state = match (amend.state.unwrap_or(trial.state), failed) {
            (State::Completed, Some(_)) if amend.state.is_none() => State::Infeasible,
            (State::Completed, Some(name)) => {
                let problem = "is not finite, so the trial cannot be COMPLETED; give a number, or null to remove it";
                return Err(Invalid::new(format!("metrics.{name}"), problem).into());
            }
            (State::Completed, None) if trial.state == State::Completed && amend.metrics.is_empty() => State::Completed,
            (State::Completed, None) => check_completes(&self.spec, &metrics).map(|()| State::Completed)?,
            (state, _) => state,
        };
        let (values, reason) = (self.space().write(&run), amend.reason.clone());
        Ok(Change::Amended(Correction { trial: trial.id, state, values, metrics, errors, reason }))
    }

    /// A sheet or a script that sends its results again must not undo an amendment that took one of them away.
    pub(super) fn check_not_withdrawn(
        &self,
        trial: TrialId,
        metrics: &Metrics,
        errors: &Metrics,
    ) -> Result<(), Refusal> {
        for Amendment { before, .. } in self.amendments(trial) {
            for (kind, told, had) in [("metrics", metrics, &before.metrics), ("errors", errors, &before.errors)] {
                let is_back = |name: &&String| had.get(*name).is_some_and(|old| same_number(old, &told[*name]));
                if let Some(name) = told.keys().find(is_back) {
                    return Err(Refusal::Withdrawn { trial, field: format!("{kind}.{name}") });
                }
            }
        }
        Ok(())
    }

    /// A correction that changes nothing leaves no trace.
    pub(super) fn correct(&mut self, correction: &Correction, at: Timestamp) -> Result<TrialId, Inconsistent> {
        let Correction { trial: id, state, values, metrics, errors, reason } = correction.clone();
        let (before, run) = (self.trial(id)?.clone(), self.point(&values)?);
        let same = |a: &Metrics, b: &Metrics| {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same_number(a, b))
        };
        if state == before.state && run == before.point && same(&metrics, &before.metrics) && errors == before.errors {
            return Ok(id);
        }
        let mut trial = Trial { state, metrics, errors, is_late: false, is_amended: true, ..Trial::clone(&before) };
        trial.move_to(run);
        self.bytes += reason.len();
        self.amendments.entry(id).or_default().push_back(Amendment { before, reason, at });
        self.put(trial)
    }
}

fn replaced(recorded: &Metrics, named: &Written, numbers: Metrics) -> Metrics {
    recorded.clone().into_iter().filter(|(name, _)| !named.contains_key(name)).chain(numbers).collect()
}
