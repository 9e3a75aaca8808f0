//! SIGINT and SIGTERM. The first one stops the runs and hands their trials back. A second one gives up on the server.

use std::{io, time::Duration};

use tokio::{sync::watch, task::spawn_local, time::timeout};

use crate::cli::Error;

/// Within the 30 s that Slurm and Kubernetes allow by default before they kill.
const DRAIN: Duration = Duration::from_secs(20);

#[derive(Default)]
struct Phase {
    signal: Option<u8>,
    is_leaving: bool,
}

pub struct Signals(watch::Receiver<Phase>);

impl Signals {
    pub fn listen() -> io::Result<Self> {
        let (mut next, (phase, receiver)) = (listener()?, watch::channel(Phase::default()));
        spawn_local(async move {
            let signal = Some(next().await);
            phase.send_replace(Phase { signal, is_leaving: false });
            let _ = timeout(DRAIN, next()).await;
            phase.send_replace(Phase { signal, is_leaving: true });
        });
        Ok(Self(receiver))
    }

    pub fn received(&self) -> Option<u8> {
        self.0.borrow().signal
    }

    pub async fn stop(&self) {
        let _ = self.0.clone().wait_for(|phase| phase.signal.is_some()).await;
    }

    pub async fn unless_leaving<T>(&self, call: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        let mut phase = self.0.clone();
        tokio::select! {
            outcome = call => outcome,
            _ = phase.wait_for(|phase| phase.is_leaving) => Err(Error::Signal(self.received().unwrap_or_default())),
        }
    }
}

/// Each call of the result waits for a signal, and gives its number.
#[cfg(unix)]
fn listener() -> io::Result<impl AsyncFnMut() -> u8> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move || tokio::select! { _ = interrupt.recv() => 2, _ = terminate.recv() => 15 })
}

#[cfg(windows)]
fn listener() -> io::Result<impl AsyncFnMut() -> u8> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move || interrupt.recv().await.map_or(2, |()| 2))
}
