//! One study name's place in memory: its latest snapshot, and the lock that puts its changes in order.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Error, ask::AskQueue};
use crate::{
    engine::Engine,
    store::{Store, StudyId},
    study::{Creation, Event, Study},
};

pub struct Live {
    pub name: String,
    pub asks: AskQueue,
    /// `None` until the study is loaded, or if there is no such study.
    snapshot: Mutex<Option<Snapshot>>,
    writing: tokio::sync::Mutex<()>,
}

/// A study at one moment. It never changes, so no one waits to read it.
#[derive(Clone)]
pub struct Snapshot {
    pub id: StudyId,
    pub study: Arc<Study>,
    pub engine: Arc<Engine>,
}

/// The sole right to change a study. Memory changes only after the store has.
pub struct Writer<'a> {
    live: &'a Live,
    store: &'a Store,
    _turn: tokio::sync::MutexGuard<'a, ()>,
}

impl Live {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), asks: AskQueue::default(), snapshot: Mutex::default(), writing: Default::default() }
    }

    /// An estimate of the memory that the study takes, if it is loaded.
    pub fn bytes(&self) -> Option<usize> {
        self.snapshot.lock().as_ref().map(|snapshot| snapshot.study.bytes() + snapshot.engine.bytes())
    }

    pub async fn read(&self, store: &Store) -> Result<Snapshot, Error> {
        let loaded = self.snapshot.lock().clone();
        match loaded {
            Some(snapshot) => Ok(snapshot),
            None => self.write(store).await.read().await,
        }
    }

    pub async fn write<'a>(&'a self, store: &'a Store) -> Writer<'a> {
        Writer { live: self, store, _turn: self.writing.lock().await }
    }
}

impl Writer<'_> {
    pub async fn read(&self) -> Result<Snapshot, Error> {
        if let Some(snapshot) = self.live.snapshot.lock().clone() {
            return Ok(snapshot);
        }
        let log = self.store.read(&self.live.name).await?.ok_or_else(|| Error::NoSuchStudy(self.live.name.clone()))?;
        let id = log.id;
        let study = Arc::new(tokio::task::spawn_blocking(|| log.fold()).await??);
        Ok(self.publish(Snapshot { id, study, engine: Arc::default() }))
    }

    pub async fn create(&self, creation: Creation) -> Result<Snapshot, Error> {
        let study = Arc::new(Study::new(creation.clone())?);
        Ok(self.publish(Snapshot { id: self.store.create(&creation).await?, study, engine: Arc::default() }))
    }

    /// Logs the events that turned the study of `before` into `after`.
    pub async fn commit(&self, before: Snapshot, events: &[Event], after: Study) -> Result<Snapshot, Error> {
        if events.is_empty() {
            return Ok(before);
        }
        // A commit that failed may still have happened, so the next call must ask the store.
        self.store.append(before.id, events, &after).await.inspect_err(|_| self.forget())?;
        Ok(self.publish(Snapshot { study: Arc::new(after), ..before }))
    }

    pub async fn delete(&self) -> Result<(), Error> {
        self.forget();
        let existed = self.store.delete(&self.live.name).await?;
        if existed { Ok(()) } else { Err(Error::NoSuchStudy(self.live.name.clone())) }
    }

    fn publish(&self, snapshot: Snapshot) -> Snapshot {
        self.live.snapshot.lock().insert(snapshot).clone()
    }

    fn forget(&self) {
        self.live.snapshot.lock().take();
    }
}
