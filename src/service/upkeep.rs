//! What goes on without a call: the leases' heartbeat and expiry, and noticing what became of a shared store.

use std::{mem::replace, sync::Arc, time::Duration};

use tokio::{sync::Notify, time::sleep};

use super::{Condition, Error, Service};

/// How late a lease can expire, or a watcher hear of another replica's change.
const TICK: Duration = Duration::from_millis(200);

impl Service {
    /// Gives the leases their grace, and then looks after the store until the service stops.
    pub async fn start_upkeep(self: &Arc<Self>) {
        let (service, overdue) = (self.clone(), Notify::new());
        let mut trouble = Trouble::of("the store's upkeep");
        trouble.note(self.tick(true, &overdue).await);
        tokio::spawn(async move {
            let ticking = async {
                loop {
                    sleep(TICK).await;
                    trouble.note(service.tick(trouble.is_failing, &overdue).await);
                }
            };
            // Expiry waits its turn in busy studies, and a heartbeat that waited with it would look like downtime.
            let expiring = async {
                let mut trouble = Trouble::of("the expiry of leases");
                loop {
                    overdue.notified().await;
                    trouble.note(service.expire_overdue().await);
                }
            };
            tokio::select! {
                () = service.stopping() => {}
                _ = ticking => {}
                _ = expiring => {}
            }
        });
    }

    async fn tick(&self, is_back: bool, overdue: &Notify) -> Result<(), Error> {
        let pulse = self.store.pulse().await;
        if self.store.is_shared() {
            let seen = if pulse.is_ok() { Condition::Serving } else { Condition::StoreLost };
            self.condition
                .send_if_modified(|condition| *condition != Condition::Stopping && replace(condition, seen) != seen);
        }
        let pulse = pulse?;
        let watched = if self.store.is_shared() { self.bells.names() } else { Vec::new() };
        if !watched.is_empty() {
            let marks = self.store.marks(&watched).await?;
            watched.iter().for_each(|name| self.bells.ring_if_moved(name, marks.get(name).copied()));
        }
        if self.store.beat(pulse, is_back).await? && pulse.has_overdue() {
            overdue.notify_one();
        }
        Ok(())
    }
}

/// Logs a lasting failure twice: when it starts and when it ends.
struct Trouble {
    work: &'static str,
    is_failing: bool,
}

impl Trouble {
    fn of(work: &'static str) -> Self {
        Self { work, is_failing: false }
    }

    fn note(&mut self, outcome: Result<(), Error>) {
        match (replace(&mut self.is_failing, outcome.is_err()), outcome) {
            (false, Err(cause)) => tracing::error!(%cause, "{} is failing", self.work),
            (true, Ok(())) => tracing::info!("{} works again", self.work),
            _ => {}
        }
    }
}
