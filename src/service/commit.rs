//! The order of a study's changes, and their way to the store. Memory changes only after the store has.

use std::sync::Arc;

use tracing::Instrument;

use super::{
    Error, Lane, Service,
    live::{Live, Snapshot},
    registry::Held,
};
use crate::{
    store::{Edit, Lock},
    study::{Event, Study, TrialId},
};

impl Service {
    /// Runs a change after those that came before it. A client can cancel its call while that waits, but a change must
    /// not stop between the store and memory, so it runs in a task of its own.
    pub(super) async fn in_order<T: Send + 'static, F: Future<Output = Result<T, Error>> + Send + 'static>(
        self: &Arc<Self>,
        study: &str,
        change: impl FnOnce(Arc<Self>, Held) -> F,
    ) -> Result<T, Error> {
        let (ticket, live) = self.enter(Lane::Plain, study)?;
        let writing = live.writing.clone().lock_owned().await;
        self.check_store()?;
        let change = change(self.clone(), live);
        let holding = async move {
            let _held = (writing, ticket);
            change.await
        };
        tokio::spawn(holding.in_current_span()).await?
    }

    /// Logs the events that turned the locked study into `after`, and restarts or ends the leases of `trials`.
    pub(super) async fn commit(
        &self,
        live: &Live,
        (before, lock): (Snapshot, Option<Lock>),
        events: &[Event],
        after: Study,
        trials: &[TrialId],
    ) -> Result<Arc<Study>, Error> {
        let edit = Edit { before: &before.study, events, after: &after, trials };
        // A commit that failed may still have happened.
        let mark = self.store.append(lock, before.mark, edit).await.inspect_err(|_| self.doubt(live))?;
        if events.is_empty() {
            return Ok(before.study);
        }
        let study = live.publish(Snapshot { mark, study: Arc::new(after), ..before }).study;
        self.bells.ring(&live.name, Some(mark));
        Ok(study)
    }

    /// Sends readers and watchers to the store, which may hold more than memory does.
    pub(super) fn doubt(&self, live: &Live) {
        live.doubt();
        self.bells.ring(&live.name, None);
    }
}
