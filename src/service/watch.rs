//! Waiting for a study to change. The study's history is the only buffer, so a slow watcher costs no memory.

use std::{collections::HashMap, mem::replace, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::{Error, Lane, Service, admission::Ticket};
use crate::{
    store::Mark,
    study::{Study, Timestamp},
};

/// For each study that is being watched, where its log was last seen to end. `None` means "ask the store".
#[derive(Default)]
pub struct Bells(Mutex<HashMap<String, watch::Sender<Option<Mark>>>>);

/// It does not keep its study in memory.
pub struct Watcher {
    service: Arc<Service>,
    name: String,
    /// Tells the study from a later one of the same name.
    created_at: Timestamp,
    bell: watch::Receiver<Option<Mark>>,
    _ticket: Ticket,
}

impl Service {
    /// A watcher, and the study as it stands.
    pub async fn watch(self: &Arc<Self>, study: &str) -> Result<(Watcher, Arc<Study>), Error> {
        let (_ticket, live) = self.enter(Lane::Watch, study)?;
        let study = live.read(&self.store).await?.study;
        let (name, created_at) = (live.name.clone(), study.created_at);
        let bell = self.bells.0.lock().entry(name.clone()).or_default().subscribe();
        Ok((Watcher { service: self.clone(), name, created_at, bell, _ticket }, study))
    }
}

impl Watcher {
    /// The study, once its trials have changed more often than this.
    pub async fn beyond(&mut self, changes: usize) -> Result<Arc<Study>, Error> {
        loop {
            if let Some(study) = Some(self.look().await?).filter(|study| study.changes() > changes) {
                return Ok(study);
            }
            tokio::select! {
                _ = self.bell.changed() => {}
                () = self.service.stopping() => {}
            }
        }
    }

    async fn look(&mut self) -> Result<Arc<Study>, Error> {
        self.service.check_running()?;
        let (live, rung) = (self.service.registry.hold(&self.name), *self.bell.borrow_and_update());
        let study = match live.loaded().filter(|loaded| rung.is_some_and(|mark| loaded.mark.has_reached(mark))) {
            Some(loaded) => loaded.study,
            None => live.read(&self.service.store).await?.study,
        };
        if study.created_at == self.created_at { Ok(study) } else { Err(Error::NoSuchStudy(self.name.clone())) }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let mut bells = self.service.bells.0.lock();
        // Leaving under the lock, so that of two who leave at once, one is the last.
        self.bell = watch::channel(None).1;
        if bells.get(&self.name).is_some_and(watch::Sender::is_closed) {
            bells.remove(&self.name);
        }
    }
}

impl Bells {
    pub fn ring(&self, name: &str, mark: Option<Mark>) {
        self.0.lock().get(name).map(|bell| bell.send_replace(mark));
    }

    pub fn ring_if_moved(&self, name: &str, mark: Option<Mark>) {
        self.0
            .lock()
            .get(name)
            .map(|bell| bell.send_if_modified(|last| mark.is_none() | (replace(last, mark) != mark)));
    }

    pub fn names(&self) -> Vec<String> {
        self.0.lock().keys().cloned().collect()
    }
}
