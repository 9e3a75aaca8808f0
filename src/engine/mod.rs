//! From an archive to suggestions, predictions and the best point.
//!
//! Every answer depends on the study's log alone. The [`Engine`] is only a cache: dropping it, or reading
//! through it, changes no suggestion.

mod basin;
mod batch;
mod best;
mod diagnose;
mod failures;
mod gate;
mod genetic;
mod ground;
mod left_out;
mod local;
mod marks;
mod model;
mod opening;
mod policy;
mod predict;
mod proposal;
mod refit;
mod shared;
mod stage;
mod subset;
mod usage;
mod wave;

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use parking_lot::Mutex;

pub use self::proposal::Proposal;
use self::{
    failures::Failures,
    model::{Model, Models},
};
use crate::{
    gp::Singular,
    space::Space,
    study::{Refusal, Spec, Study},
};

/// Keeps one study's models between calls.
#[derive(Debug, Default)]
pub struct Engine {
    cache: Mutex<Cache>,
    pooled: Mutex<Option<Pooled>>,
    model_bytes: AtomicUsize,
    pool_bytes: AtomicUsize,
}

/// The space of a study with a pool, after the revision and the number of candidates that it is of.
type Pooled = ((u32, usize), Arc<Space>);

#[derive(Debug, Default)]
struct Cache {
    rewrites: u64,
    /// By measure.
    models: Vec<Option<Arc<Model>>>,
    failures: Option<Arc<Failures>>,
}

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Singular(#[from] Singular),
}

impl Engine {
    /// An estimate of the memory that the cache takes.
    pub fn bytes(&self) -> usize {
        self.model_bytes.load(Ordering::Relaxed) + self.pool_bytes.load(Ordering::Relaxed)
    }

    fn models(&self, study: &Study) -> Result<Models, Singular> {
        // A panic leaves a slot empty, never half made.
        let mut cache = self.cache.lock();
        if cache.rewrites != study.rewrites() {
            *cache = Cache { rewrites: study.rewrites(), ..Cache::default() };
        }
        cache.models.resize(study.spec.measures.len(), None);
        for (measure, slot) in cache.models.iter_mut().enumerate() {
            *slot = refit::current(study, measure, slot.take())?;
        }
        cache.failures = Failures::current(study, cache.failures.take())?;
        let models =
            Models { each: cache.models.iter().flatten().cloned().collect(), failures: cache.failures.clone() };
        self.model_bytes.store(models.bytes(), Ordering::Relaxed);
        Ok(models)
    }

    /// The space that the candidates leave, if the study has a pool.
    fn pooled(&self, study: &Study) -> Option<Arc<Space>> {
        let (mut cached, key) = (self.pooled.lock(), (study.revision, study.candidates().len()));
        cached.take_if(|(earlier, _)| *earlier != key);
        let space = study
            .spec
            .pool
            .then(|| cached.get_or_insert_with(|| (key, Arc::new(study.space().pooled(study.candidates())))).1.clone());
        self.pool_bytes.store(space.as_ref().map_or(0, |space| space.bytes()), Ordering::Relaxed);
        space
    }
}

/// How many trials an Ask returns when it names no count.
pub fn default_count(spec: &Spec) -> usize {
    genetic::Breeder::of(spec).map_or(1, |breeder| breeder.share())
}
