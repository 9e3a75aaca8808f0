//! A checked spec, trials, events, and the archive that is folded from them. No clock, no I/O.

mod archive;
mod event;
mod footprint;
mod rule;
mod spec;
mod tell;
mod trial;
mod warning;

pub use self::{
    archive::{Counts, Inconsistent, Observation, Receipt, Study},
    event::{Asked, Change, Creation, Event, Fit, Outcome, RequestKey, Shortfall, Suggestion},
    rule::{Genetic, Rule, Width},
    spec::{CheckedSpec, FixedPrior, Goal, KernelShape, Objective, Spec, check_study_name},
    tell::Report,
    trial::{Origin, Prediction, Predictions, State, Timestamp, Trial, TrialId},
    warning::Warning,
};
use crate::invalid::Invalid;

/// Why a study will not take a call.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("{field}: study {study:?} has no trial {trial}; use an id that Ask returned or ListTrials shows")]
    NoSuchTrial { field: String, study: String, trial: TrialId },
    #[error("{field}: trial {trial} already has {recorded}, which stays; Tell a repeated run as a new trial")]
    Contradiction { trial: TrialId, field: String, recorded: String },
    #[error("request_id: {0:?} was used for a different request; repeat that one unchanged, or use a new id")]
    RequestIdReused(String),
    #[error("study: there is no result for {0:?} yet, so it has no model; Tell one first")]
    NoResults(String),
}

impl Refusal {
    /// Places the field at fault inside its parent, as [`Invalid::within`] does.
    #[must_use]
    pub fn within(mut self, parent: String) -> Self {
        if let Self::Invalid(Invalid { field, .. })
        | Self::NoSuchTrial { field, .. }
        | Self::Contradiction { field, .. } = &mut self
        {
            *field = format!("{parent}.{field}");
        }
        self
    }
}
