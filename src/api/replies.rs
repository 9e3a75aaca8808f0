//! The service's answers, written as replies.

use std::collections::BTreeMap;

use super::{
    v1::{self, ask_response},
    values::{point, timestamp},
};
use crate::{
    engine::{Best, Forecast, Rated},
    service::Answer,
    study::{Counts, Origin, Prediction, Predictions, Shortfall, Spec, State, Study, Timestamp, Trial, Warning},
};

pub fn study(study: &Study) -> v1::Study {
    summary(Spec::clone(&study.spec), study.seed, study.created_at, study.counts())
}

pub(super) fn summary(spec: Spec, seed: u32, created_at: Timestamp, counts: Counts) -> v1::Study {
    let counts = v1::study::Counts {
        pending: Some(counts.pending),
        completed: Some(counts.completed),
        infeasible: Some(counts.infeasible),
        abandoned: Some(counts.abandoned),
    };
    let created_at = Some(timestamp(created_at));
    v1::Study { spec: Some(spec.into()), revision: 1, seed: Some(seed), counts: Some(counts), created_at }
}

pub fn trial(study: &Study, trial: &Trial) -> v1::Trial {
    let state = match trial.state {
        State::Pending => v1::trial::State::Pending,
        State::Completed => v1::trial::State::Completed,
        State::Infeasible => v1::trial::State::Infeasible,
        State::Abandoned => v1::trial::State::Abandoned,
    };
    v1::Trial {
        id: trial.id,
        state: state.into(),
        parameters: Some(point(study.space(), &trial.point)),
        suggested: trial.suggested.as_ref().map(|suggested| point(study.space(), suggested)),
        metrics: trial.metrics.clone(),
        chosen_by: trial.origin.name().into(),
        predicted: predictions(&trial.predicted),
        worker: trial.worker.clone(),
        note: trial.note.clone(),
        labels: trial.labels.clone(),
        asked_at: trial.asked_at.map(timestamp),
        told_at: trial.told_at.map(timestamp),
        acquisition: if let Origin::Rule(rule) = &trial.origin { Some(rule.into()) } else { None },
        missing_metrics: trial.missing_metrics(&study.spec).into_iter().cloned().collect(),
    }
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

pub fn best_reply(study: &Study, best: Best) -> v1::BestResponse {
    let rated = |rated: Rated| v1::best_response::Rated {
        trial: rated.trial,
        parameters: Some(point(study.space(), &rated.point)),
        metrics: predictions(&rated.metrics),
    };
    v1::BestResponse {
        observed: best.observed.iter().map(|observed| trial(study, observed)).collect(),
        recommended: best.recommended.into_iter().map(rated).collect(),
        predicted: best.predicted.map(rated),
    }
}

pub fn predict_reply(forecasts: Vec<Forecast>) -> v1::PredictResponse {
    let point = |Forecast { metrics, score }| v1::predict_response::Point { metrics: predictions(&metrics), score };
    v1::PredictResponse { points: forecasts.into_iter().map(point).collect() }
}

fn trials(Answer { study, receipt, .. }: &Answer) -> impl Iterator<Item = v1::Trial> {
    receipt.trials.iter().filter_map(|id| study.trial(*id).ok()).map(|found| trial(study, found))
}

fn predictions(predictions: &Predictions) -> BTreeMap<String, v1::Prediction> {
    let write = |&Prediction { estimate, sd, low, high }| v1::Prediction {
        estimate: Some(estimate),
        sd: Some(sd),
        low: Some(low),
        high: Some(high),
    };
    predictions.iter().map(|(name, prediction)| (name.clone(), write(prediction))).collect()
}

fn warnings(warnings: Vec<Warning>) -> Vec<v1::Warning> {
    warnings
        .into_iter()
        .map(|Warning { code, message, trial }| v1::Warning { code: code.into(), message, trial })
        .collect()
}
