//! What every gRPC call passes through: its token, its deadline, and the count of calls.

use std::{
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, header},
    middleware::Next,
    response::Response,
};
use prost_reflect::MethodDescriptor;
use tonic::{Code, Status};

use super::{intake::Intake, status};
use crate::{
    api::POOL,
    service::{Access, Metrics, Role, Service},
};

pub struct Gate {
    pub service: Arc<Service>,
    pub access: Arc<Access>,
    pub intake: Intake,
}

/// Any other method needs the full token, so a new one is safe until it is listed.
const READS: [&str; 8] = ["GetStudy", "ListStudies", "GetTrial", "ListTrials", "Watch", "Best", "Predict", "Diagnose"];

static METHODS: LazyLock<Vec<MethodDescriptor>> =
    LazyLock::new(|| POOL.services().flat_map(|service| service.methods().collect::<Vec<_>>()).collect());

pub async fn pass(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    let path = request.uri().path();
    if path.starts_with("/grpc.health.v1.Health/") {
        return next.run(request).await;
    }
    let name = path.strip_prefix("/asktell.v1.Optimizer/");
    let Some(method) = METHODS.iter().find(|method| Some(method.name()) == name) else {
        // Reflection, or nothing that exists.
        return match authorise(&gate.access, request.headers(), Role::Read) {
            Ok(()) => next.run(request).await,
            Err(status) => status.into_http(),
        };
    };
    let mut tally =
        Tally { metrics: &gate.service.metrics, method: method.name(), code: Code::Cancelled, start: Instant::now() };
    let patience = patience(request.headers());
    let call = async {
        authorise(
            &gate.access,
            request.headers(),
            if READS.contains(&method.name()) { Role::Read } else { Role::Full },
        )?;
        let (request, _room) = gate.intake.receive(request, &method.input()).await?;
        Ok(next.run(request).await)
    };
    let late = |_| {
        Err(Status::deadline_exceeded("the deadline passed; repeat the call with the same request_id and more time"))
    };
    let outcome = match patience {
        Some(patience) => tokio::time::timeout(patience, call).await.unwrap_or_else(late),
        None => call.await,
    };
    let response = outcome.unwrap_or_else(|status: Status| {
        tracing::info!(method = method.name(), code = ?status.code(), cause = ?status.message(), "refused");
        status.into_http()
    });
    // A call that fails has no body, so its status is among the headers.
    tally.code = response.headers().get(Status::GRPC_STATUS).map_or(Code::Ok, |code| Code::from_bytes(code.as_bytes()));
    response
}

pub fn authorise(access: &Access, headers: &HeaderMap, needed: Role) -> Result<(), Status> {
    let credentials = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let token = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
    match (access.role(token), token) {
        (Some(role), _) if role >= needed => Ok(()),
        (Some(_), _) => Err(Status::permission_denied("authorization: this token may only read; use the full one")),
        (None, Some(_)) => {
            Err(Status::unauthenticated("authorization: this is not the server's token; ask its operator"))
        }
        (None, None) => Err(Status::unauthenticated("authorization: the server needs a token; send \"Bearer TOKEN\"")),
    }
}

/// The time that the caller allows.
fn patience(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get("grpc-timeout")?.to_str().ok()?;
    let (count, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_hours(1),
        "M" => Duration::from_mins(1),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(count.parse().ok()?)
}

/// Counts a call when it is dropped, which is all that happens to one that its client cancels.
struct Tally<'a> {
    metrics: &'a Metrics,
    method: &'static str,
    code: Code,
    start: Instant,
}

impl Drop for Tally<'_> {
    fn drop(&mut self) {
        self.metrics.count_call(self.method, status::name(self.code), self.start.elapsed());
    }
}
