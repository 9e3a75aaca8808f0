//! Health, for load balancers, and metrics, for Prometheus.

use std::sync::Arc;

use axum::{
    Router,
    extract::State,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use tonic_health::{
    ServingStatus,
    pb::health_server::{Health, HealthServer},
};

use super::gate::authorise;
use crate::{
    api::v1::optimizer_server::SERVICE_NAME,
    service::{Access, Condition, Role, Service},
};

/// The standard health service, which follows the service's condition.
pub fn health(service: &Service) -> HealthServer<impl Health + use<>> {
    let ((reporter, server), mut condition) = (tonic_health::server::health_reporter(), service.condition());
    tokio::spawn(async move {
        loop {
            let is_serving = *condition.borrow_and_update() == Condition::Serving;
            let status = if is_serving { ServingStatus::Serving } else { ServingStatus::NotServing };
            for name in ["", SERVICE_NAME] {
                reporter.set_service_status(name, status).await;
            }
            if condition.changed().await.is_err() {
                return;
            }
        }
    });
    server
}

pub fn router(service: Arc<Service>, access: Arc<Access>) -> Router {
    Router::new().route("/healthz", get(healthz)).route("/metrics", get(metrics)).with_state((service, access))
}

type Shared = State<(Arc<Service>, Arc<Access>)>;

async fn healthz(State((service, _)): Shared) -> (StatusCode, &'static str) {
    match *service.condition().borrow() {
        Condition::Serving => (StatusCode::OK, "SERVING\n"),
        Condition::StoreLost | Condition::Stopping => (StatusCode::SERVICE_UNAVAILABLE, "NOT_SERVING\n"),
    }
}

async fn metrics(State((service, access)): Shared, headers: HeaderMap) -> Response {
    if let Err(refusal) = authorise(&access, &headers, Role::Read) {
        return (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], refusal.message().to_owned())
            .into_response();
    }
    let kind = [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")];
    service.scrape().await.map(|text| (kind, text)).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
}
