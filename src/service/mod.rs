//! Live studies: the order of changes, the compute pool, leases, watchers and the memory budget.

mod access;
mod admission;
mod ask;
mod ask_queue;
mod change;
mod commit;
mod compute;
mod error;
mod insights;
mod leases;
mod live;
mod metrics;
mod registry;
#[cfg(test)]
mod tests;
mod upkeep;
mod watch;

use std::{
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

pub use self::{
    access::{Access, Role},
    error::Error,
    metrics::Metrics,
    watch::Watcher,
};
use self::{
    admission::{Admission, Lane, Ticket},
    compute::Compute,
    registry::{Held, Registry},
    watch::Bells,
};
use crate::{
    engine::Engine,
    invalid::Invalid,
    store::{self, Store},
    study::{Study, Summary, Timestamp, check_study_name},
};

pub struct Service {
    pub metrics: Metrics,
    store: Store,
    registry: Arc<Registry>,
    compute: Compute,
    admission: Admission,
    bells: Bells,
    condition: tokio::sync::watch::Sender<Condition>,
    suggest: ask::Suggest,
}

/// What a service may use.
pub struct Resources {
    pub cores: usize,
    pub memory: usize,
    /// Calls of each kind that may be in progress.
    pub queue: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Serving,
    /// A shared store cannot be reached from here, so another replica may do better.
    StoreLost,
    Stopping,
}

impl Service {
    pub fn new(store: Store, resources: &Resources) -> Arc<Self> {
        Arc::new(Self {
            metrics: Metrics::new(),
            store,
            registry: Registry::new(resources.memory),
            compute: Compute::new(resources.cores),
            admission: Admission::new(resources.queue),
            bells: Bells::default(),
            condition: tokio::sync::watch::Sender::new(Condition::Serving),
            suggest: Engine::suggest,
        })
    }

    pub async fn study(&self, study: &str) -> Result<Arc<Study>, Error> {
        let (_ticket, live) = self.enter(Lane::Plain, study)?;
        Ok(live.read(&self.store).await?.study)
    }

    /// Up to `count` studies whose names come after the given one, and whether there are more.
    pub async fn list(&self, after: &str, count: usize) -> Result<(Vec<Summary>, bool), Error> {
        if !after.is_empty() && check_study_name("page_token", after).is_err() {
            return Err(Invalid::new("page_token", "is not one that ListStudies gave; leave it out").into());
        }
        let _ticket = self.admit(Lane::Plain)?;
        Ok(self.store.list(after, count).await?)
    }

    pub fn condition(&self) -> tokio::sync::watch::Receiver<Condition> {
        self.condition.subscribe()
    }

    /// Refuses new calls, ends the watches, and waits for the calls in progress.
    pub async fn drain(&self) {
        self.condition.send_replace(Condition::Stopping);
        self.admission.drain().await;
    }

    pub async fn close(&self) {
        self.store.close().await;
    }

    /// A call keeps both until its work is done.
    fn enter(&self, lane: Lane, study: &str) -> Result<(Ticket, Held), Error> {
        check_study_name("study", study)?;
        Ok((self.admit(lane)?, self.registry.hold(study)))
    }

    fn admit(&self, lane: Lane) -> Result<Ticket, Error> {
        // In this order, a drain either waits for the call or has it refused.
        let ticket = self.admission.enter(lane);
        self.check_running().and(self.check_store()).and(ticket)
    }

    fn check_running(&self) -> Result<(), Error> {
        if *self.condition.borrow() == Condition::Stopping { Err(Error::Stopping) } else { Ok(()) }
    }

    /// Spares each call in a queue its own wait for a database that is known to be down.
    fn check_store(&self) -> Result<(), Error> {
        let lost = || store::Error::Failed("the database cannot be reached".into()).into();
        if *self.condition.borrow() == Condition::StoreLost { Err(lost()) } else { Ok(()) }
    }

    async fn stopping(&self) {
        // The sender lives as long as `self`.
        let _ = self.condition().wait_for(|condition| *condition == Condition::Stopping).await;
    }
}

fn now() -> Timestamp {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_micros() as Timestamp)
}
