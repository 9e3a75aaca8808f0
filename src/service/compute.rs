//! Runs long computations off the async threads, a bounded number at a time.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::sync::Semaphore;
use tracing::Span;

use super::Error;

pub struct Compute {
    permits: Arc<Semaphore>,
}

/// More jobs than cores may run, so that the system's scheduler lets a small one past a few slow ones.
const JOBS_PER_CORE: usize = 4;

impl Compute {
    pub fn new(cores: usize) -> Self {
        Self { permits: Arc::new(Semaphore::new(JOBS_PER_CORE * cores)) }
    }

    /// Returns how long the job ran too. A panic in it fails this call alone.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<(T, Duration), Error> {
        let (permit, span) = (self.permits.clone().acquire_owned().await, Span::current());
        let holding_permit = move || {
            let (_permit, start) = (permit, Instant::now());
            (span.in_scope(job), start.elapsed())
        };
        Ok(tokio::task::spawn_blocking(holding_permit).await?)
    }
}
