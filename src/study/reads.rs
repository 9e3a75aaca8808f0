//! What can be read from a study.

use std::sync::Arc;

use imbl::{OrdMap, Vector};

use super::{
    Refusal,
    archive::{Study, Version},
    event::{Fit, RequestKey, Shortfall},
    index::{Counts, Observation},
    receipt::Receipt,
    spec::Spec,
    trial::{Timestamp, Trial, TrialId},
};
use crate::space::{Point, Space};

/// What is shown of a study without its trials.
#[derive(Debug, Clone, Default)]
pub struct Summary {
    pub spec: Spec,
    pub revision: u32,
    pub seed: u32,
    pub created_at: Timestamp,
    pub counts: Counts,
}

impl Study {
    pub fn space(&self) -> &Space {
        &self.spec.space
    }

    pub fn summary(&self) -> Summary {
        let Self { revision, seed, created_at, .. } = *self;
        Summary { spec: Spec::clone(&self.spec), revision, seed, created_at, counts: self.counts() }
    }

    /// The field in which a spec differs from today's, unless the study has it or was created with it.
    pub fn difference(&self, spec: &Spec) -> Option<String> {
        spec.difference(&self.spec).filter(|_| *spec != **self.first_spec)
    }

    /// How many events have been applied.
    pub fn events(&self) -> u64 {
        self.events
    }

    /// How often the spec or an earlier result has changed. Models of the study hold only while this stays.
    pub fn rewrites(&self) -> u64 {
        self.rewrites
    }

    /// Whether anything but receipts has changed since an earlier snapshot.
    pub fn has_changed_since(&self, earlier: &Self) -> bool {
        (self.changes(), self.revision, self.counts()) != (earlier.changes(), earlier.revision, earlier.counts())
    }

    pub fn counts(&self) -> Counts {
        Counts { candidates: self.candidates().len() as u32, ..self.index.counts }
    }

    /// An estimate of the memory that the study takes.
    pub fn bytes(&self) -> usize {
        self.bytes + self.space().bytes()
    }

    pub fn trial_count(&self) -> usize {
        self.trials.len()
    }

    pub fn next_trial(&self) -> TrialId {
        self.first_trial + self.trials.len() as TrialId
    }

    pub fn trial(&self, id: TrialId) -> Result<&Arc<Trial>, Refusal> {
        let found = id.checked_sub(self.first_trial).and_then(|index| self.trials.get(index as usize));
        found.ok_or_else(|| Refusal::NoSuchTrial { field: "trial".into(), study: self.spec.name.clone(), trial: id })
    }

    /// The trials with this id or a later one, in order.
    pub fn trials_from(&self, id: TrialId) -> impl DoubleEndedIterator<Item = &Arc<Trial>> {
        (id.saturating_sub(self.first_trial) as usize..self.trials.len()).map(|index| &self.trials[index])
    }

    /// How many changes to trials there have been.
    pub fn changes(&self) -> usize {
        self.history.len()
    }

    /// The trial as the change with this index left it.
    pub fn change(&self, index: usize) -> Option<Arc<Trial>> {
        match self.history.get(index)? {
            Version::Asked(id) => Some(Arc::new(self.trial(*id).ok()?.as_asked())),
            Version::Whole(trial) => Some(trial.clone()),
        }
    }

    /// How many trials the opening design has chosen.
    pub fn designed(&self) -> usize {
        self.index.designed
    }

    pub fn pending(&self) -> &OrdMap<TrialId, Point> {
        &self.index.pending
    }

    /// Infeasible trials, and those whose limited metric blew up.
    pub fn failures(&self) -> &OrdMap<TrialId, Point> {
        &self.index.failures
    }

    /// In the order in which they were told.
    pub fn results(&self, measure: usize) -> &Vector<Observation> {
        &self.index.series[measure]
    }

    /// -1 for each trial that failed and 1 for each other completed one, in the order in which they were told.
    pub fn outcomes(&self) -> &Vector<Observation> {
        &self.index.series[self.spec.measures.len()]
    }

    pub fn fit(&self, measure: usize) -> Option<&Arc<Fit>> {
        self.fits.get(&self.spec.measures[measure].name)
    }

    /// Whether a trial at this point of the space is pending, completed or infeasible.
    pub fn is_taken(&self, point: &Point) -> bool {
        self.index.held.contains_key(point) || self.index.settled.contains_key(point)
    }

    /// Whether the model may not suggest this point, because of the trials at it.
    pub fn bars(&self, point: &Point) -> bool {
        if self.spec.repeats() { self.index.failed.contains_key(point) } else { self.is_taken(point) }
    }

    /// How many more trials the budget allows now.
    pub fn budget_left(&self) -> usize {
        self.spec.budget.map_or(usize::MAX, |budget| (budget as usize).saturating_sub(self.index.spent))
    }

    /// Why nothing more can be suggested, once `granted` further trials are pending.
    pub fn shortfall(&self, granted: usize) -> Shortfall {
        if self.space().size() == Some(self.index.settled.len()) && !self.spec.repeats() {
            Shortfall::SpaceExhausted
        } else if self.spec.budget.is_some_and(|budget| self.index.spent - self.pending().len() >= budget as usize) {
            Shortfall::BudgetReached
        } else if granted > 0 || !self.pending().is_empty() {
            Shortfall::WaitingForPending
        } else {
            Shortfall::SpaceExhausted
        }
    }

    /// What an earlier call with this request id did.
    pub fn receipt(&self, request: Option<&RequestKey>) -> Result<Option<Receipt>, Refusal> {
        let Some(request) = request else { return Ok(None) };
        match self.receipts.get(&request.id) {
            Some(receipt) if receipt.digest != request.digest => Err(Refusal::RequestIdReused(request.id.clone())),
            receipt => Ok(receipt.cloned()),
        }
    }
}
