//! The rules of Tell: from what a caller reports to what is recorded.

use std::collections::BTreeMap;

use super::{
    Refusal,
    archive::{Inconsistent, Study},
    checked::CheckedSpec,
    event::Outcome,
    metrics::{check_completes, first_failed, read_errors, read_metrics, same_number},
    trial::{Metrics, Origin, State, Timestamp, Trial, TrialId, has_lines},
};
use crate::{
    invalid::{Invalid, quoted, require},
    limits::{self, check_count, check_labels, check_text},
    space::{Point, Written},
};

/// One result, as a caller reports it.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// `None` for a trial that no Ask suggested.
    pub trial: Option<TrialId>,
    pub metrics: Written,
    pub errors: Written,
    pub parameters: Written,
    pub state: Option<State>,
    pub note: String,
    pub labels: BTreeMap<String, String>,
}

impl Study {
    /// What these reports add, each judged after those before it. A refusal comes with its report's position.
    pub fn judge(&self, reports: &[Report]) -> Result<Vec<Outcome>, (usize, Refusal)> {
        let mut study = self.clone();
        let mut outcomes: Vec<Outcome> = Vec::with_capacity(reports.len());
        for (position, report) in reports.iter().enumerate() {
            if let Some(previous) = outcomes.last() {
                study.record(previous, 0).map_err(|error| (position, Invalid::new("trial", error).into()))?;
            }
            // A report may only name a trial that existed before this call.
            let known = report.trial.map_or(Ok(()), |id| self.trial(id).map(drop));
            outcomes.push(known.and_then(|()| study.judge_one(report)).map_err(|refusal| (position, refusal))?);
        }
        Ok(outcomes)
    }

    /// Returns the trial's id.
    pub(super) fn record(&mut self, outcome: &Outcome, at: Timestamp) -> Result<TrialId, Inconsistent> {
        let run = outcome.values.as_deref().map(|values| self.point(values)).transpose()?;
        let mut trial = match run.as_ref().filter(|_| outcome.trial == self.next_trial()) {
            Some(point) => Trial::new(outcome.trial, point.clone(), Origin::User),
            None => Trial::clone(self.trial(outcome.trial)?),
        };
        let Outcome { metrics, errors, labels, note, .. } = outcome.clone();
        if trial.state.is_open() {
            (trial.is_late, trial.state, trial.told_at) = (trial.state == State::Expired, outcome.state, Some(at));
            run.into_iter().for_each(|run| trial.move_to(run));
        } else if metrics.is_empty() && errors.is_empty() && labels.is_empty() && note.is_none() {
            return Ok(trial.id);
        }
        trial.metrics.extend(metrics);
        trial.errors.extend(errors);
        trial.labels.extend(labels);
        trial.note = note.unwrap_or(trial.note);
        self.put(trial)
    }

    fn judge_one(&self, report: &Report) -> Result<Outcome, Refusal> {
        check_closing(report.state)?;
        check_text("note", &report.note, limits::NOTE_BYTES)?;
        check_labels(&report.labels)?;
        let trial = report.trial.map(|id| self.trial(id)).transpose()?;
        let run = self.space().read(&report.parameters, trial.map(|trial| &trial.point));
        let run = run.map_err(|error| error.within("parameters"))?;
        let mut metrics = read_metrics(&self.spec, &report.metrics)?;
        if let Some(closed) = trial.filter(|trial| !trial.state.is_open()) {
            return self.addition(closed, report, &run, metrics);
        }
        let mut errors = read_errors(&report.errors, |name| metrics.contains_key(name))?;
        let state = closing_state(&self.spec, report, &mut metrics)?;
        errors.retain(|name, _| metrics.contains_key(name));
        Ok(Outcome {
            trial: report.trial.unwrap_or(self.next_trial()),
            state,
            errors,
            values: trial.is_none_or(|trial| trial.point != run).then(|| self.space().write(&run)),
            metrics,
            note: Some(report.note.clone()).filter(|note| !note.is_empty()),
            labels: report.labels.clone(),
        })
    }

    /// A closed trial takes more metrics, labels and notes, but nothing that contradicts it.
    fn addition(&self, trial: &Trial, report: &Report, run: &Point, metrics: Metrics) -> Result<Outcome, Refusal> {
        let contradiction =
            |field: String, recorded: String| Refusal::Contradiction { trial: trial.id, field, recorded };
        let failed = first_failed(&self.spec, &metrics).is_some() && trial.state != State::Abandoned;
        if let Some(changed) = (0..run.len()).find(|&position| run[position] != trial.point[position]) {
            let recorded = self.space().write(&trial.point)[changed].to_string();
            return Err(contradiction(format!("parameters.{}", self.space().names()[changed]), recorded));
        }
        let errors =
            read_errors(&report.errors, |name| metrics.contains_key(name) || trial.metrics.contains_key(name))?;
        // A completed trial lacks a declared metric that is not finite, so a number may still take its place.
        let mut recorded = trial.metrics.clone();
        for name in trial
            .missing_metrics(&self.spec)
            .into_iter()
            .filter(|name| metrics.get(*name).is_some_and(|value| value.is_finite()))
        {
            recorded.remove(name);
        }
        let metrics = new_entries(&recorded, metrics, same_number)
            .map_err(|(name, value)| contradiction(format!("metrics.{name}"), format!("{value:?}")))?;
        let errors = new_entries(&trial.errors, errors, same_number)
            .map_err(|(name, value)| contradiction(format!("errors.{name}"), format!("{value:?}")))?;
        self.check_not_withdrawn(trial.id, &metrics, &errors)?;
        let labels = new_entries(&trial.labels, report.labels.clone(), String::eq)
            .map_err(|(name, text)| contradiction(format!("labels.{name}"), quoted(text)))?;
        if failed.then_some(State::Infeasible).or(report.state).is_some_and(|state| state != trial.state) {
            return Err(contradiction("state".into(), trial.state.to_string()));
        }
        let note = (!has_lines(&trial.note, &report.note)).then(|| {
            if trial.note.is_empty() { report.note.clone() } else { format!("{}\n{}", trial.note, report.note) }
        });
        check_text("note", note.as_deref().unwrap_or_default(), limits::NOTE_BYTES)?;
        check_count("metrics", trial.metrics.len() + metrics.len(), limits::METRICS_PER_TRIAL)?;
        check_count("labels", trial.labels.len() + labels.len(), limits::LABELS)?;
        Ok(Outcome { trial: trial.id, state: trial.state, values: None, metrics, errors, note, labels })
    }
}

pub(super) fn check_closing(state: Option<State>) -> Result<(), Invalid> {
    require!(!state.is_some_and(State::is_open), "state", "must be COMPLETED, INFEASIBLE or ABANDONED, or unset");
    Ok(())
}

fn closing_state(spec: &CheckedSpec, report: &Report, metrics: &mut Metrics) -> Result<State, Invalid> {
    if let Some(state @ (State::Infeasible | State::Abandoned)) = report.state {
        return Ok(state);
    }
    while let Some(name) = first_failed(spec, metrics) {
        if report.trial.is_some() {
            return Ok(State::Infeasible);
        }
        require!(
            report.state.is_some(),
            format!("metrics.{name}"),
            "is not finite, which in past data may be an empty cell; set state to INFEASIBLE if the experiment \
             failed, or write null if it was not measured"
        );
        // The row is COMPLETED, so this is an empty cell.
        metrics.remove(name);
    }
    check_completes(spec, metrics).map(|()| State::Completed)
}

/// The entries that are not yet recorded, or the first recorded one that is contradicted.
fn new_entries<T>(
    recorded: &BTreeMap<String, T>,
    mut told: BTreeMap<String, T>,
    same: impl Fn(&T, &T) -> bool,
) -> Result<BTreeMap<String, T>, (&String, &T)> {
    for (name, value) in recorded {
        if told.remove(name).is_some_and(|again| !same(value, &again)) {
            return Err((name, value));
        }
    }
    Ok(told)
}
