//! Accepts connections, and speaks HTTP/1.1 and HTTP/2 on them. tonic's own server offers only the latter over TLS.

use std::{io, net::SocketAddr, path::Path, pin::pin, sync::Arc, time::Duration};

use axum::{BoxError, Router};
use futures_util::{TryFutureExt, future::OptionFuture};
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::{conn::auto::Builder, graceful::GracefulShutdown},
    service::TowerToHyperService,
};
use parking_lot::Mutex;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpSocket, TcpStream},
    time::{sleep, timeout},
};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        self, ServerConfig,
        pki_types::{
            CertificateDer, PrivateKeyDer,
            pem::{self, PemObject},
        },
    },
};

pub struct Port {
    pub listener: TcpListener,
    pub tls: Option<TlsAcceptor>,
    /// A silent connection is pinged after this long, and closed after as long again.
    pub keepalive: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum TlsError {
    #[error("--tls-cert must name a PEM file of certificates: {0}")]
    Certificate(pem::Error),
    // The parser's error can quote the file.
    #[error("--tls-key must name a readable PEM file with a private key that is not encrypted")]
    Key,
    #[error("--tls-cert and --tls-key must be a certificate and its key: {0}")]
    Pair(#[from] rustls::Error),
}

/// Connections that may wait to be accepted. A whole farm connects at once after a restart.
const BACKLOG: u32 = 4_096;

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let two servers have the port at once.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub fn load_tls(certificate: &Path, key: &Path) -> Result<TlsAcceptor, TlsError> {
    let chain =
        CertificateDer::pem_file_iter(certificate).and_then(Iterator::collect).map_err(TlsError::Certificate)?;
    let key = PrivateKeyDer::from_pem_file(key).map_err(|_| TlsError::Key)?;
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but tonic and sqlx use it already")]
    let builder = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let mut config =
        builder.with_safe_default_protocol_versions()?.with_no_client_auth().with_single_cert(chain, key)?;
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(Arc::new(config).into())
}

/// The connections that speak HTTP. One that has not got so far has no reply to wait for.
#[derive(Clone)]
pub(super) struct Connections(Arc<Mutex<Option<GracefulShutdown>>>);

impl Connections {
    /// Asks each to end once its replies are sent, and waits for that.
    pub async fn close(self) {
        let open = self.0.lock().take();
        OptionFuture::from(open.map(GracefulShutdown::shutdown)).await;
    }
}

impl Port {
    /// Closes the port once `stop` completes.
    pub(super) async fn serve(self, app: Router, stop: impl Future<Output = ()>) -> Connections {
        let (mut stop, all) = (pin!(stop), Connections(Arc::new(Mutex::new(Some(GracefulShutdown::new())))));
        loop {
            let accepted = tokio::select! {
                () = &mut stop => return all,
                accepted = self.listener.accept() => accepted,
            };
            match accepted {
                Ok((stream, peer)) => {
                    let connection = Connection { app: app.clone(), keepalive: self.keepalive, all: all.clone() };
                    let note = move |cause: &BoxError| tracing::debug!(%peer, %cause, "disconnected");
                    tokio::spawn(connection.serve(stream, self.tls.clone()).inspect_err(note));
                }
                Err(cause) => {
                    // Most likely the process is out of file descriptors, until some connections end.
                    tracing::warn!(%cause, "cannot accept a connection");
                    sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }
}

struct Connection {
    app: Router,
    keepalive: Duration,
    all: Connections,
}

impl Connection {
    async fn serve(self, stream: TcpStream, tls: Option<TlsAcceptor>) -> Result<(), BoxError> {
        stream.set_nodelay(true)?;
        let Some(tls) = tls else { return self.speak(stream).await };
        let stream = timeout(self.keepalive, tls.accept(stream)).await??;
        self.speak(stream).await
    }

    async fn speak(self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> Result<(), BoxError> {
        let Some(watcher) = self.all.0.lock().as_ref().map(GracefulShutdown::watcher) else { return Ok(()) };
        let mut http = Builder::new(TokioExecutor::new());
        http.http1().timer(TokioTimer::new());
        let mut http2 = http.http2();
        http2.timer(TokioTimer::new()).keep_alive_interval(self.keepalive).keep_alive_timeout(self.keepalive);
        // A proxy may carry a whole farm on one connection. The service's queues bound the calls.
        http2.max_concurrent_streams(None);
        watcher.watch(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(self.app))).await
    }
}
