//! The dashboard: pages rendered on the server, over the same service as gRPC. It decides nothing.

mod chart;
mod download;
mod fields;
mod forms;
mod guard;
mod layout;
mod panel;
mod plain;
mod problem;
mod sign_in;
mod studies;
mod tabs;
mod text;
mod view;
mod views;

use std::sync::Arc;

use axum::{
    Router,
    http::{StatusCode, header::CONTENT_TYPE},
    middleware::from_fn_with_state,
    routing::{MethodRouter, get, post},
};

use self::problem::Problem;
use crate::service::{Access, Service};

pub fn router(service: Arc<Service>, access: Arc<Access>) -> Router {
    let private = Router::new()
        .route("/", get(studies::page))
        .route("/new", get(forms::create::page).post(forms::create::submit))
        .route("/studies/{study}", get(tabs::overview))
        .route("/studies/{study}/run", get(forms::run::page))
        .route("/studies/{study}/ask", post(forms::run::ask).get(forms::run::page))
        .route("/studies/{study}/tell", post(forms::run::tell).get(forms::run::page))
        .route("/studies/{study}/map", get(tabs::map))
        .route("/studies/{study}/model", get(tabs::model))
        .route("/studies/{study}/workers", get(tabs::workers))
        .route("/studies/{study}/setup", get(tabs::setup))
        .route("/studies/{study}/trials", get(tabs::trials))
        .route("/studies/{study}/trials.csv", get(download::csv))
        .route("/studies/{study}/trials/new", get(forms::trial::new).post(forms::trial::add))
        .route("/studies/{study}/trials/{trial}", get(forms::trial::page).post(forms::trial::submit))
        .route("/studies/{study}/panels/{panel}", get(panel::refresh))
        .fallback(async || Problem::new(StatusCode::NOT_FOUND, "There is no page at this address."))
        .layer(from_fn_with_state(access.clone(), guard::check_role))
        .with_state(service);
    Router::new()
        .route("/sign-in", post(sign_in::submit).get(sign_in::home))
        .route("/sign-out", post(sign_in::leave))
        .route("/style.css", asset("text/css; charset=utf-8", include_str!("assets/style.css")))
        .route("/chart.css", asset("text/css; charset=utf-8", include_str!("assets/chart.css")))
        .route("/live.js", asset("text/javascript; charset=utf-8", include_str!("assets/live.js")))
        .route("/icon.svg", asset("image/svg+xml", include_str!("assets/icon.svg")))
        .with_state(access.clone())
        .merge(private)
        .layer(from_fn_with_state(access, guard::check_site))
}

fn asset(kind: &'static str, text: &'static str) -> MethodRouter<Arc<Access>> {
    get(async move || ([(CONTENT_TYPE, kind)], text))
}
