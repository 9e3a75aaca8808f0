//! What a call did: enough to answer it, and to answer it again.

use std::sync::Arc;

use super::{event::Shortfall, trial::TrialId};

#[derive(Debug, Clone, Default)]
pub struct Receipt {
    pub trials: Arc<[TrialId]>,
    pub shortfall: Option<Shortfall>,
    /// Of the request, if it had an id.
    pub(super) digest: u64,
}

impl Receipt {
    pub fn without_trials(shortfall: Option<Shortfall>) -> Self {
        Self { shortfall, ..Self::default() }
    }
}
