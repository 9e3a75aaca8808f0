//! What the model says, written as replies.

use super::{
    paging::page,
    replies::{predictions, trial, warnings},
    v1,
    values::point,
};
use crate::{
    limits,
    study::{Best, Diagnosis, Forecast, Rated, Study},
};

/// A front that would not fit a reply is cut short, with a warning.
pub fn best_reply(study: &Study, mut best: Best) -> v1::BestResponse {
    let rated = |rated: Rated| v1::best_response::Rated {
        trial: rated.trial,
        parameters: Some(point(study.space(), &rated.point)),
        metrics: predictions(&rated.metrics),
    };
    let half = limits::REPLY_CONTENT_BYTES / 2;
    let (observed, left) = page(best.observed.iter().map(|observed| trial(study, observed)), usize::MAX, half);
    if left.is_some() && best.warnings.is_empty() {
        best.warnings.push(Best::cut_short());
    }
    v1::BestResponse {
        observed,
        recommended: page(best.recommended.into_iter().map(rated), usize::MAX, half + half / 2).0,
        predicted: best.predicted.map(rated),
        expected_gain: best.expected_gain,
        warnings: warnings(best.warnings),
    }
}

pub fn predict_reply(forecasts: Vec<Forecast>) -> v1::PredictResponse {
    let point = |Forecast { metrics, feasibility, score }| v1::predict_response::Point {
        metrics: predictions(&metrics),
        feasibility,
        score,
    };
    v1::PredictResponse { points: forecasts.into_iter().map(point).collect() }
}

pub fn diagnose_reply(diagnoses: Vec<Diagnosis>) -> v1::DiagnoseResponse {
    let fit = |diagnosis: Diagnosis| {
        let Diagnosis { metric, results, noise_sd, importance, r_squared, coverage, surprising, .. } = diagnosis;
        let (results, importance) = (results as u32, importance.into_iter().collect());
        (
            metric,
            v1::diagnose_response::Fit {
                results,
                noise_sd,
                importance,
                r_squared,
                coverage,
                surprising_trials: surprising,
            },
        )
    };
    v1::DiagnoseResponse { metrics: diagnoses.into_iter().map(fit).collect() }
}
