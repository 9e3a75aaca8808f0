//! Bounds the calls in progress, so that overload is refused at once and does not pile up in memory.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Error;

/// Each has a bound of its own, so that a flood of Asks cannot keep a result from being told.
#[derive(Debug, Clone, Copy)]
pub enum Lane {
    /// Calls that need a model.
    Model,
    Plain,
    Watch,
}

pub struct Admission {
    places: [Arc<Semaphore>; 3],
    size: u32,
}

pub type Ticket = OwnedSemaphorePermit;

impl Lane {
    pub const ALL: [Self; 3] = [Self::Model, Self::Plain, Self::Watch];

    pub fn name(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Plain => "plain",
            Self::Watch => "watch",
        }
    }
}

impl Admission {
    pub fn new(size: u32) -> Self {
        Self { places: Lane::ALL.map(|_| Arc::new(Semaphore::new(size as usize))), size }
    }

    pub fn enter(&self, lane: Lane) -> Result<Ticket, Error> {
        self.places[lane as usize].clone().try_acquire_owned().map_err(|_| Error::Overloaded)
    }

    pub fn depth(&self, lane: Lane) -> usize {
        self.size as usize - self.places[lane as usize].available_permits()
    }

    /// Waits for the calls in progress. A watch whose client has stopped reading would never end.
    pub async fn drain(&self) {
        for lane in [Lane::Model, Lane::Plain] {
            drop(self.places[lane as usize].acquire_many(self.size).await);
        }
    }
}
