//! SIGINT, SIGTERM and SIGHUP. The first stops the runs and hands their trials back. A second gives up on the server.

use std::{io, time::Duration};

use tokio::{sync::watch, task::spawn_local, time::timeout};

use crate::cli::Error;

/// Within the 30 s that Slurm and Kubernetes allow by default before they kill.
const DRAIN: Duration = Duration::from_secs(20);
const HANGUP: u8 = 1;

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
            // A terminal that closes may send two hangups, one from the shell and one from the kernel.
            let _ = timeout(DRAIN, async { while next().await == HANGUP {} }).await;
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
    let mut hangup = if ignore_hangups() { None } else { Some(signal(SignalKind::hangup())?) };
    Ok(async move || {
        tokio::select! {
            _ = interrupt.recv() => 2,
            _ = terminate.recv() => 15,
            Some(()) = async { hangup.as_mut()?.recv().await } => HANGUP,
        }
    })
}

/// Returns whether they were ignored already, as under `nohup`. Neither std, tokio nor rustix can tell.
#[cfg(unix)]
#[allow(unsafe_code)]
fn ignore_hangups() -> bool {
    // SAFETY: SIG_IGN runs no code.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}

#[cfg(windows)]
fn listener() -> io::Result<impl AsyncFnMut() -> u8> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move || interrupt.recv().await.map_or(2, |()| 2))
}
