//! What an Ask and a Tell bring, and what any change is answered with.

use std::sync::Arc;

use super::{Micros, Order, Receipt, Report, RequestKey, Study, Warning};

#[derive(Debug, Clone, Default)]
pub struct Ask {
    pub count: Option<u32>,
    pub order: Order,
    pub worker: String,
    /// Overrides the study's.
    pub lease: Option<Micros>,
    /// Its answer holds a study that is never committed.
    pub is_preview: bool,
    pub request: Option<RequestKey>,
}

/// The results of one Tell or TellBatch.
pub enum Told {
    One(Report),
    Batch(Vec<Report>),
}

/// The answer to a change, with the study as it stood afterwards.
pub struct Answer {
    pub study: Arc<Study>,
    pub receipt: Receipt,
    pub warnings: Vec<Warning>,
}
