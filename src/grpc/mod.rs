//! The gRPC face of the service, with reflection and health. It decides nothing.

mod handlers;
mod status;

use std::{sync::Arc, time::Duration};

use futures_util::FutureExt;
use tokio::{net::TcpListener, time::sleep};
use tonic::transport::{Server, server::TcpIncoming};
use tower::util::MapResponseLayer;

use self::handlers::Handlers;
use crate::{
    api::{DESCRIPTORS, v1::optimizer_server::OptimizerServer},
    limits,
    service::Service,
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Reflection(#[from] tonic_reflection::server::Error),
    #[error(transparent)]
    Transport(#[from] tonic::transport::Error),
}

/// How long calls in flight get to finish. A stream, such as a health watch, would never do so by itself.
const GRACE: Duration = Duration::from_secs(10);

/// Serves until `stop` completes and the calls in flight have been answered.
pub async fn serve(listener: TcpListener, service: Arc<Service>, stop: impl Future<Output = ()>) -> Result<(), Error> {
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_serving::<OptimizerServer<Handlers>>().await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
    };
    let stop = stop.shared();
    let serving = Server::builder()
        .layer(MapResponseLayer::new(status::explain_oversized))
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?)
        .add_service(OptimizerServer::new(Handlers(service)).max_decoding_message_size(limits::REQUEST_BYTES))
        .serve_with_incoming_shutdown(TcpIncoming::from(listener).with_nodelay(Some(true)), stop.clone());
    tokio::select! {
        outcome = serving => Ok(outcome?),
        () = stop.then(|()| sleep(GRACE)) => Ok(()),
    }
}
