//! The server's port: gRPC with reflection and health, metrics, and any pages that it is given. It decides nothing.

mod connections;
mod gate;
mod handlers;
mod intake;
mod leases;
mod monitoring;
mod status;
mod watch;
mod weight;

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    extract::Request,
    http::{Version, header},
    middleware::from_fn_with_state,
};
use tokio::time::timeout;
use tonic::service::Routes;
use tower::{ServiceExt, service_fn};

pub use self::connections::{Port, TlsError, listen, load_tls};
use self::{gate::Gate, handlers::Handlers, intake::Intake};
use crate::{
    api::{DESCRIPTORS, v1::optimizer_server::OptimizerServer},
    limits,
    service::{Access, Service},
};

pub type Error = tonic_reflection::server::Error;

/// How long calls in flight get to finish, and then their replies to be sent.
const GRACE: Duration = Duration::from_secs(10);
const FLUSH: Duration = Duration::from_secs(2);

/// Serves until `stop` completes and the calls in flight have been answered. `memory` is for requests being read.
pub async fn serve(
    port: Port,
    service: Arc<Service>,
    access: Arc<Access>,
    pages: Router,
    memory: usize,
    stop: impl Future<Output = ()>,
) -> Result<(), Error> {
    let gate = Gate { service: service.clone(), access: access.clone(), intake: Intake::new(memory) };
    let calls = routes(&service)?.into_axum_router().layer(from_fn_with_state(Arc::new(gate), gate::pass));
    let pages = monitoring::router(service.clone(), access).merge(pages);
    let both =
        service_fn(move |request: Request| if is_grpc(&request) { &calls } else { &pages }.clone().oneshot(request));
    // The port stays open during the drain, so that health checks can see it.
    let drained = async {
        stop.await;
        tracing::info!("stopping");
        if timeout(GRACE, service.drain()).await.is_err() {
            tracing::warn!("some calls did not finish within {GRACE:?}");
        }
    };
    let connections = port.serve(Router::new().fallback_service(both), drained).await;
    // A client that keeps a stream open, or does not read its reply, must not keep the server.
    let _ = timeout(FLUSH, connections.close()).await;
    Ok(())
}

fn routes(service: &Arc<Service>) -> Result<Routes, Error> {
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
    };
    Ok(Routes::new(OptimizerServer::new(Handlers(service.clone())).max_decoding_message_size(limits::REQUEST_BYTES))
        .add_service(monitoring::health(service))
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?))
}

/// tonic would take any POST, so a page in the user's browser could make one. Browsers name its origin.
fn is_grpc(request: &Request) -> bool {
    let headers = request.headers();
    request.version() == Version::HTTP_2
        && headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc"))
        && !headers.contains_key(header::ORIGIN)
}
