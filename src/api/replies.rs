//! The service's answers, written as replies.

use std::collections::BTreeMap;

use prost::Message;

use super::{
    paging::page,
    v1::{self, ask_response},
    values::{point, timestamp},
};
use crate::study::{
    Amendment, Answer, Origin, Prediction, Predictions, Refusal, Shortfall, State, Study, Summary, Trial, TrialId,
    Warning,
};

pub fn study(study: &Study) -> v1::Study {
    summary(study.summary())
}

pub(super) fn summary(Summary { spec, revision, seed, created_at, counts }: Summary) -> v1::Study {
    let counts = v1::study::Counts {
        pending: Some(counts.pending),
        completed: Some(counts.completed),
        infeasible: Some(counts.infeasible),
        abandoned: Some(counts.abandoned),
        expired: Some(counts.expired),
        candidates: Some(counts.candidates),
    };
    let created_at = Some(timestamp(created_at));
    v1::Study { spec: Some(spec.into()), revision, seed: Some(seed), counts: Some(counts), created_at }
}

/// `expires_at` is left unset, since leases are not in the study's log.
pub fn trial(study: &Study, trial: &Trial) -> v1::Trial {
    let state = match trial.state {
        State::Pending => v1::trial::State::Pending,
        State::Completed => v1::trial::State::Completed,
        State::Infeasible => v1::trial::State::Infeasible,
        State::Abandoned => v1::trial::State::Abandoned,
        State::Expired => v1::trial::State::Expired,
    };
    v1::Trial {
        id: trial.id,
        state: state.into(),
        parameters: Some(point(study.space(), &trial.point)),
        suggested: trial.suggested.as_ref().map(|suggested| point(study.space(), suggested)),
        metrics: trial.metrics.clone(),
        errors: trial.errors.clone(),
        chosen_by: trial.origin.name().into(),
        predicted: predictions(&trial.predicted),
        worker: trial.worker.clone(),
        note: trial.note.clone(),
        labels: trial.labels.clone(),
        asked_at: trial.asked_at.map(timestamp),
        told_at: trial.told_at.map(timestamp),
        expires_at: None,
        acquisition: if let Origin::Rule(rule) = &trial.origin { Some(rule.into()) } else { None },
        missing_metrics: trial.missing_metrics(&study.spec).into_iter().cloned().collect(),
        amended: trial.is_amended,
    }
}

/// Of more amendments than fit a reply, the latest are shown.
pub fn get_trial_reply(study: &Study, id: TrialId) -> Result<v1::GetTrialResponse, Refusal> {
    let write = |amendment: &Amendment| v1::get_trial_response::Amendment {
        before: Some(trial(study, &amendment.before)),
        reason: amendment.reason.clone(),
        at: Some(timestamp(amendment.at)),
    };
    let now = trial(study, study.trial(id)?);
    let mut amendments = page(study.amendments(id).rev().map(write), usize::MAX, now.encoded_len()).0;
    amendments.reverse();
    Ok(v1::GetTrialResponse { trial: Some(now), amendments })
}

pub fn update_reply(answer: Answer) -> v1::UpdateStudyResponse {
    let study = study(&answer.study);
    let warnings = page(warnings(answer.warnings).into_iter(), usize::MAX, study.encoded_len()).0;
    v1::UpdateStudyResponse { study: Some(study), warnings }
}

pub fn candidates_reply(answer: Answer) -> v1::AddCandidatesResponse {
    v1::AddCandidatesResponse { study: Some(study(&answer.study)), warnings: warnings(answer.warnings) }
}

pub fn amend_reply(answer: Answer) -> v1::AmendResponse {
    let trial = trials(&answer).next();
    v1::AmendResponse { trial, warnings: warnings(answer.warnings) }
}

/// A preview's trials exist only in its answer, so they have no id.
pub fn preview_reply(answer: Answer) -> v1::AskResponse {
    let mut reply = ask_reply(answer);
    reply.trials.iter_mut().for_each(|trial| (trial.id, trial.asked_at) = (0, None));
    reply
}

pub fn ask_reply(answer: Answer) -> v1::AskResponse {
    let shortfall = match answer.receipt.shortfall {
        None => ask_response::Shortfall::Unspecified,
        Some(Shortfall::BudgetReached) => ask_response::Shortfall::BudgetReached,
        Some(Shortfall::SpaceExhausted) => ask_response::Shortfall::SpaceExhausted,
        Some(Shortfall::WaitingForPending) => ask_response::Shortfall::WaitingForPending,
    };
    let trials = trials(&answer).collect();
    v1::AskResponse { trials, shortfall: shortfall.into(), warnings: warnings(answer.warnings) }
}

pub fn tell_reply(answer: Answer) -> v1::TellResponse {
    let trial = trials(&answer).next();
    v1::TellResponse { trial, warnings: warnings(answer.warnings) }
}

pub fn tell_batch_reply(answer: Answer) -> v1::TellBatchResponse {
    v1::TellBatchResponse { trials: answer.receipt.trials.to_vec(), warnings: warnings(answer.warnings) }
}

fn trials(Answer { study, receipt, .. }: &Answer) -> impl Iterator<Item = v1::Trial> {
    receipt.trials.iter().filter_map(|id| study.trial(*id).ok()).map(|found| trial(study, found))
}

pub(super) fn predictions(predictions: &Predictions) -> BTreeMap<String, v1::Prediction> {
    let write = |&Prediction { estimate, sd, low, high }| v1::Prediction {
        estimate: Some(estimate),
        sd: Some(sd),
        low: Some(low),
        high: Some(high),
    };
    predictions.iter().map(|(name, prediction)| (name.clone(), write(prediction))).collect()
}

pub(super) fn warnings(warnings: Vec<Warning>) -> Vec<v1::Warning> {
    warnings
        .into_iter()
        .map(|Warning { code, message, trial }| v1::Warning { code: code.into(), message, trial })
        .collect()
}
