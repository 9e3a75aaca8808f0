//! From an archive to suggestions, predictions and the best point.
//!
//! Every answer depends on the study's log alone. The [`Engine`] is only a cache: dropping it, or reading
//! through it, changes no suggestion.

mod basin;
mod batch;
mod best;
mod gate;
mod genetic;
mod left_out;
mod local;
mod model;
mod opening;
mod policy;
mod predict;
mod refit;
mod stage;
mod subset;
mod wave;

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicUsize, Ordering},
};

use self::model::Model;
pub use self::{
    batch::Proposal,
    best::{Best, Rated},
    predict::Forecast,
};
use crate::{
    gp::Singular,
    study::{Refusal, Spec, Study},
};

/// Keeps one study's models between calls.
#[derive(Debug, Default)]
pub struct Engine {
    /// By objective.
    cached: Mutex<Vec<Option<Arc<Model>>>>,
    bytes: AtomicUsize,
}

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Singular(#[from] Singular),
}

impl Engine {
    /// An estimate of the memory that the cached models take.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }

    /// The models of the objectives that have one.
    fn models(&self, study: &Study) -> Result<Vec<Arc<Model>>, Singular> {
        // A panic cannot leave a half-made model behind, so the lock's poison means nothing.
        let mut cached = self.cached.lock().unwrap_or_else(PoisonError::into_inner);
        cached.resize(study.spec.objectives.len(), None);
        for (objective, slot) in cached.iter_mut().enumerate() {
            *slot = refit::current(study, objective, slot.take())?;
        }
        self.bytes.store(cached.iter().flatten().map(|model| model.bytes()).sum(), Ordering::Relaxed);
        Ok(cached.iter().flatten().cloned().collect())
    }
}

/// How many trials an Ask returns when it names no count.
pub fn default_count(spec: &Spec) -> usize {
    genetic::Breeder::of(spec).map_or(1, |breeder| breeder.share())
}
