//! One study name's place in memory: its latest snapshot, and how that follows the store.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Error, ask_queue::AskQueue};
use crate::{
    engine::Engine,
    store::{Lock, Mark, Store},
    study::Study,
};

#[derive(Default)]
pub struct Live {
    pub name: String,
    pub asks: AskQueue,
    /// Puts this server's changes to the study in order.
    pub writing: Arc<tokio::sync::Mutex<()>>,
    /// Held while the log is folded, so that a crowd of callers does that once.
    loading: tokio::sync::Mutex<()>,
    memory: Mutex<Memory>,
}

#[derive(Default, Clone)]
struct Memory {
    /// `None` until the study is loaded, or if there is no such study.
    snapshot: Option<Snapshot>,
    /// How often the store may have changed without the snapshot, and how many of those times a read has looked into.
    doubts: u64,
    resolved: u64,
}

/// A study at one moment. It never changes, so no one waits to read it.
#[derive(Clone)]
pub struct Snapshot {
    pub mark: Mark,
    pub study: Arc<Study>,
    pub engine: Arc<Engine>,
}

impl Snapshot {
    /// Whether both were folded from one log, so that the later one holds all that the earlier does.
    pub fn shares_history(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.engine, &other.engine)
    }
}

impl Live {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// An estimate of the memory that the study takes, if it is loaded.
    pub fn bytes(&self) -> Option<usize> {
        self.memory.lock().snapshot.as_ref().map(|snapshot| snapshot.study.bytes() + snapshot.engine.bytes())
    }

    /// What is in memory, which may lag behind the store.
    pub fn loaded(&self) -> Option<Snapshot> {
        self.memory.lock().snapshot.clone()
    }

    /// The study, with every change that any replica has acknowledged.
    pub async fn read(&self, store: &Store) -> Result<Snapshot, Error> {
        loop {
            let Memory { snapshot, doubts, resolved } = self.memory.lock().clone();
            let known = match snapshot {
                Some(snapshot) if doubts == resolved && !store.is_shared() => return Ok(snapshot),
                snapshot => snapshot.map(|snapshot| snapshot.mark),
            };
            let mark = store.mark(&self.name).await?.ok_or_else(|| self.gone())?;
            if let Some(snapshot) = self.catch_up(store, known, mark).await? {
                self.memory.lock().resolved = doubts;
                return Ok(snapshot);
            }
        }
    }

    /// The study, kept from other replicas' changes for as long as the lock lives. The caller holds `writing`.
    pub async fn lock(&self, store: &Store) -> Result<(Snapshot, Option<Lock>), Error> {
        while store.is_shared() {
            if let Some(Snapshot { mark: known, .. }) = self.loaded() {
                let lock = store.lock(&self.name).await?.ok_or_else(|| self.gone())?;
                if lock.mark.is_near(known)
                    && let Some(snapshot) = self.catch_up(store, Some(known), lock.mark).await?
                {
                    return Ok((snapshot, Some(lock)));
                }
            }
            // A long reading is done without the lock.
            self.read(store).await?;
        }
        Ok((self.read(store).await?, None))
    }

    /// Keeps the snapshot, unless a later one has been published meanwhile.
    pub fn publish(&self, snapshot: Snapshot) -> Snapshot {
        let latest = &mut self.memory.lock().snapshot;
        if latest.as_ref().is_none_or(|latest| !latest.mark.has_reached(snapshot.mark)) {
            *latest = Some(snapshot.clone());
        }
        snapshot
    }

    /// Makes the next read ask the store.
    pub fn doubt(&self) {
        self.memory.lock().doubts += 1;
    }

    pub fn forget(&self) {
        self.doubt();
        let _freed_outside_the_lock = self.memory.lock().snapshot.take();
    }

    /// `known` is what memory held before the store showed `mark`. `None` asks for another look at the store.
    async fn catch_up(&self, store: &Store, known: Option<Mark>, mark: Mark) -> Result<Option<Snapshot>, Error> {
        if known.is_some_and(|known| !mark.has_reached(known)) {
            tracing::warn!("the store has gone back to an earlier state of the study, which is read again");
            self.forget();
        }
        let caught_up = || self.loaded().filter(|loaded| loaded.mark.has_reached(mark));
        if let Some(snapshot) = caught_up() {
            return Ok(Some(snapshot));
        }
        let _loading = self.loading.lock().await;
        if let Some(snapshot) = caught_up() {
            return Ok(Some(snapshot));
        }
        let earlier = self.loaded().filter(|loaded| loaded.mark.is_of_same_study(mark));
        let (from, engine) = earlier.map(|old| ((old.mark, Study::clone(&old.study)), old.engine)).unzip();
        let Some(study) = store.replay(&self.name, from, mark).await? else {
            self.forget();
            return Ok(None);
        };
        Ok(Some(self.publish(Snapshot { mark, study: Arc::new(study), engine: engine.unwrap_or_default() })))
    }

    fn gone(&self) -> Error {
        self.forget();
        Error::NoSuchStudy(self.name.clone())
    }
}
