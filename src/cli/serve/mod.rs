//! `asktell serve`.

mod process;
mod security;

use std::{
    ffi::OsString,
    io::{self, Write},
    net::{SocketAddr, ToSocketAddrs},
    num::{NonZeroU16, NonZeroUsize},
    sync::Arc,
    thread::available_parallelism,
    time::Duration,
};

use clap::value_parser;
use directories::ProjectDirs;

use self::{process::LogFormat, security::Security};
use crate::{
    grpc::{self, Port},
    service::{Resources, Service},
    store::{BadLocation, Location, OpenError, Store},
};

#[derive(clap::Args)]
pub struct Serve {
    /// Where to listen; port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", env = "ASKTELL_LISTEN", default_value = "127.0.0.1:50051")]
    listen: String,
    /// A SQLite file or a postgres:// URL [default: asktell/studies.db in the user's data directory]
    #[arg(long, value_name = "STORE", env = "ASKTELL_STORE", hide_env_values = true)]
    store: Option<OsString>,
    /// The most connections to PostgreSQL
    #[arg(long, value_name = "N", env = "ASKTELL_STORE_CONNECTIONS", default_value_t = 16)]
    #[arg(value_parser = value_parser!(u32).range(4..=4_096))]
    store_connections: u32,
    /// The cores that one computation may use [default: all]
    #[arg(long, value_name = "N", env = "ASKTELL_THREADS")]
    threads: Option<NonZeroU16>,
    /// The memory to stay within, by unloading the studies that were unused for longest
    #[arg(long, value_name = "N", env = "ASKTELL_MEMORY_MIB", default_value_t = 1024)]
    memory_mib: usize,
    /// The most calls in progress that need a model; as many others and as many watches are taken too
    #[arg(long, value_name = "N", env = "ASKTELL_QUEUE", default_value_t = 10_000)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    queue: u32,
    /// Ping a silent HTTP/2 connection after this many seconds, and close it after as many again
    #[arg(long, value_name = "N", env = "ASKTELL_KEEPALIVE_SECONDS", default_value_t = 60)]
    #[arg(value_parser = value_parser!(u64).range(1..=86_400))]
    keepalive_seconds: u64,
    /// How to write the log, on standard error; RUST_LOG sets its level
    #[arg(long, value_name = "FORMAT", env = "ASKTELL_LOG_FORMAT", default_value = "text")]
    log_format: LogFormat,
    #[command(flatten)]
    security: Security,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no home directory to keep the studies in; name a file with --store")]
    NoHome,
    #[error("--store: {0}")]
    Location(#[from] BadLocation),
    #[error("cannot open the store {0}: {1}")]
    Store(String, OpenError),
    #[error("cannot listen on {0}: {1}; choose another --listen")]
    Listen(String, io::Error),
    #[error(transparent)]
    Security(#[from] security::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Grpc(#[from] grpc::Error),
}

impl Serve {
    pub fn run(self) -> Result<(), Error> {
        process::start_log(self.log_format);
        process::allow_many_connections();
        let cores = self.threads.map(NonZeroUsize::from).map_or_else(available_parallelism, Ok)?.get();
        rayon::ThreadPoolBuilder::new().num_threads(cores).build_global()?;
        let runtime = tokio::runtime::Runtime::new()?;
        let outcome = runtime.block_on(self.serve(cores));
        // A computation that outlasted the drain has no caller left.
        runtime.shutdown_background();
        outcome
    }

    async fn serve(self, cores: usize) -> Result<(), Error> {
        let unheard = |cause| Error::Listen(self.listen.clone(), cause);
        let address = self.address().map_err(unheard)?;
        let (access, tls) = self.security.prepare(address)?;
        let location = self.location()?;
        let store = Store::open(&location, self.store_connections).await;
        let store = store.map_err(|cause| Error::Store(location.to_string(), cause))?;
        let listener = grpc::listen(address).map_err(unheard)?;
        let (address, stop) = (listener.local_addr()?, process::stop_signal()?);

        let memory = self.memory_mib.saturating_mul(1 << 20);
        let service = Service::new(store, &Resources { cores, memory, queue: self.queue });
        service.start_upkeep().await;
        let scheme = if tls.is_some() { "https" } else { "http" };
        let greeting = format!(
            "asktell is listening on {address} and storing studies in {location}\nthe dashboard is at {scheme}://{address}/\n"
        );
        // The server is of use even if no one reads this.
        let _ = io::stdout().write_all(greeting.as_bytes());
        let port = Port { listener, tls, keepalive: Duration::from_secs(self.keepalive_seconds) };
        let access = Arc::new(access);
        grpc::serve(port, service.clone(), access.clone(), crate::web::router(service.clone(), access), memory, stop)
            .await?;
        // Every answered change is on disk already, so a database that hangs is not worth waiting for.
        let _ = tokio::time::timeout(Duration::from_secs(2), service.close()).await;
        Ok(())
    }

    /// Of a name's addresses IPv4 comes first, since that is where clients look by default.
    fn address(&self) -> io::Result<SocketAddr> {
        self.listen.to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::AddrNotAvailable.into())
    }

    fn location(&self) -> Result<Location, Error> {
        let default = || Some(ProjectDirs::from("", "", "asktell")?.data_local_dir().join("studies.db").into());
        Ok(Location::parse(&self.store.clone().or_else(default).ok_or(Error::NoHome)?)?)
    }
}
