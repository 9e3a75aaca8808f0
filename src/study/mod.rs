//! A checked spec, trials, events, and the archive that is folded from them. No clock, no I/O.

mod amend;
mod archive;
mod call;
mod candidates;
mod checked;
mod event;
mod footprint;
mod index;
mod insight;
mod measure;
mod metrics;
mod order;
mod reads;
mod receipt;
mod rule;
mod spec;
mod tell;
mod trial;
mod update;
mod warning;

pub use self::{
    amend::{Amend, Amendment},
    archive::{Inconsistent, Study},
    call::{Answer, Ask, Told},
    checked::{CheckedSpec, check_lease, check_study_name},
    event::{Asked, Change, Creation, Event, Fit, Outcome, RequestKey, Shortfall, Suggestion},
    index::{Counts, Observation},
    insight::{Best, Check, Diagnosis, Forecast, Rated},
    measure::Measure,
    order::Order,
    reads::Summary,
    receipt::Receipt,
    rule::{Genetic, Rule, Width},
    spec::{FixedPrior, Goal, KernelShape, MetricLimit, Objective, Spec},
    tell::Report,
    trial::{Micros, Origin, Prediction, Predictions, State, Timestamp, Trial, TrialId, has_lines},
    update::Revision,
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
    #[error(
        "{field}: trial {trial} already has {recorded}, which stays; correct it with Amend, or Tell a repeated run as a new trial"
    )]
    Contradiction { trial: TrialId, field: String, recorded: String },
    #[error("{field}: this value was withdrawn from trial {trial}; leave it out, or put it back with Amend")]
    Withdrawn { trial: TrialId, field: String },
    #[error("request_id: {0:?} was used for a different request; repeat that one unchanged, or use a new id")]
    RequestIdReused(String),
    #[error("study: there is no result for {0:?} yet, so it has no model; Tell one first")]
    NoResults(String),
    #[error("trial: {0} is still open, so there is nothing to correct; Tell its outcome")]
    StillOpen(TrialId),
    #[error("study: it has no pool; set pool in its spec, with UpdateStudy")]
    NoPool,
    #[error("revision: the study is at revision {now}, not {expected}; read it again with GetStudy")]
    StaleRevision { expected: u32, now: u32 },
}

impl Refusal {
    /// Places the field at fault inside its parent, as [`Invalid::within`] does.
    #[must_use]
    pub fn within(mut self, parent: String) -> Self {
        if let Self::Invalid(Invalid { field, .. })
        | Self::NoSuchTrial { field, .. }
        | Self::Contradiction { field, .. }
        | Self::Withdrawn { field, .. } = &mut self
        {
            *field = format!("{parent}.{field}");
        }
        self
    }
}
