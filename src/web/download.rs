//! A study's trials as a CSV file, the same as `asktell export` writes.

use axum::{
    http::{
        StatusCode,
        header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    },
    response::{IntoResponse, Response},
};
use tokio::task::block_in_place;

use super::{problem::Problem, view::View};
use crate::{api, sheet};

pub async fn csv(view: View) -> Result<Response, Problem> {
    let (study, mut file) = (&view.study, Vec::from(sheet::BYTE_ORDER_MARK));
    let spec = api::study(study).spec.unwrap_or_default();
    let trials: Vec<_> = view.trials().collect();
    block_in_place(|| sheet::write_trials(&mut file, &spec, trials.iter().map(|trial| api::trial(study, trial))))
        .map_err(|error| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    let attachment = format!("attachment; filename=\"{}.csv\"", view.name());
    Ok(([(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, &attachment)], file).into_response())
}
