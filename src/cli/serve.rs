//! `asktell serve`.

use std::{
    io::{self, IsTerminal},
    num::{NonZeroU16, NonZeroUsize},
    path::PathBuf,
    thread::available_parallelism,
};

use directories::ProjectDirs;
use tokio::net::TcpListener;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::EnvFilter;

use crate::{
    grpc,
    service::Service,
    store::{OpenError, Store},
};

#[derive(clap::Args)]
pub struct Serve {
    /// Where to listen; port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:50051")]
    listen: String,
    /// The SQLite file that holds the studies [default: asktell/studies.db in the user's data directory]
    #[arg(long, value_name = "PATH")]
    store: Option<PathBuf>,
    /// The cores that one computation may use [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// The memory to stay within, by unloading the studies that were unused for longest
    #[arg(long, value_name = "N", default_value_t = 1024)]
    memory_mib: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no home directory to keep the studies in; name a file with --store")]
    NoHome,
    #[error("cannot open the store {}: {cause}", path.display())]
    Store { path: PathBuf, cause: OpenError },
    #[error("cannot listen on {address}: {cause}; choose another --listen")]
    Listen { address: String, cause: io::Error },
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Grpc(#[from] grpc::Error),
}

impl Serve {
    pub fn run(self) -> Result<(), Error> {
        let filter = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
        tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_writer(io::stderr)
            .with_ansi(io::stderr().is_terminal())
            .init();
        let cores = self.threads.map(NonZeroUsize::from).map_or_else(available_parallelism, Ok)?.get();
        rayon::ThreadPoolBuilder::new().num_threads(cores).build_global()?;
        tokio::runtime::Runtime::new()?.block_on(self.serve(cores))
    }

    async fn serve(self, cores: usize) -> Result<(), Error> {
        let default = || Some(ProjectDirs::from("", "", "asktell")?.data_local_dir().join("studies.db"));
        let path = std::path::absolute(self.store.or_else(default).ok_or(Error::NoHome)?)?;
        let store = Store::open(&path).await.map_err(|cause| Error::Store { path: path.clone(), cause })?;
        let listener =
            TcpListener::bind(&self.listen).await.map_err(|cause| Error::Listen { address: self.listen, cause })?;
        let (address, stop) = (listener.local_addr()?, stop_signal()?);
        println!("asktell is listening on {address} and storing studies in {}", path.display());
        if !address.ip().is_loopback() {
            tracing::warn!("anyone who can reach {address} can read and change every study");
        }
        let service = Service::new(store, cores, self.memory_mib.saturating_mul(1 << 20));
        grpc::serve(listener, service.clone(), stop).await?;
        service.close().await;
        Ok(())
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
