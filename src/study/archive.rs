//! A study as folded from its log. Clones share structure, so a snapshot costs next to nothing.

use std::{collections::BTreeMap, sync::Arc};

use imbl::{HashMap, OrdMap, Vector};

use super::{
    Refusal,
    amend::Amendment,
    candidates::Pool,
    checked::CheckedSpec,
    event::{Asked, Change, Creation, Event, Fit},
    footprint,
    index::Index,
    receipt::Receipt,
    trial::{State, Timestamp, Trial, TrialId},
};
use crate::{
    invalid::Invalid,
    space::{Combination, Point, Value},
};

#[derive(Debug, Clone)]
pub struct Study {
    pub spec: Arc<CheckedSpec>,
    pub seed: u32,
    pub created_at: Timestamp,
    /// Starts at 1, and counts changes to the spec.
    pub revision: u32,
    pub(super) first_spec: Arc<CheckedSpec>,
    /// What the earlier trials were given for each parameter that was added.
    pub(super) backfills: Arc<Combination>,
    pub(super) trials: Vector<Arc<Trial>>,
    pub(super) history: Vector<Version>,
    pub(super) amendments: OrdMap<TrialId, Vector<Amendment>>,
    pub(super) pool: Pool,
    pub(super) index: Index,
    pub(super) fits: BTreeMap<String, Arc<Fit>>,
    pub(super) rewrites: u64,
    pub(super) bytes: usize,
    pub(super) first_trial: TrialId,
    pub(super) events: u64,
    pub(super) receipts: HashMap<String, Receipt>,
}

/// A trial as one change left it.
#[derive(Debug, Clone)]
pub(super) enum Version {
    /// This follows from the trial as it now stands, so it takes no memory.
    Asked(TrialId),
    Whole(Arc<Trial>),
}

/// A log that contradicts itself.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Inconsistent {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("a point does not fit the spec")]
    Point,
    #[error("trial ids have run out")]
    NoIds,
}

impl Study {
    pub fn new(creation: Creation) -> Result<Self, Inconsistent> {
        let spec = Arc::new(CheckedSpec::new(creation.spec, None)?);
        Ok(Self {
            index: Index::new(&spec),
            bytes: footprint::of_spec(&spec),
            backfills: Arc::default(),
            first_spec: spec.clone(),
            spec,
            seed: creation.seed,
            created_at: creation.at,
            revision: 1,
            trials: Vector::new(),
            history: Vector::new(),
            amendments: OrdMap::new(),
            pool: Pool::default(),
            fits: BTreeMap::new(),
            rewrites: 0,
            first_trial: creation.first_trial,
            events: 0,
            receipts: HashMap::new(),
        })
    }

    /// After an error the study is half changed, and must be dropped.
    pub fn apply(&mut self, event: &Event) -> Result<Receipt, Inconsistent> {
        let trials = match &event.change {
            Change::Asked(asked) => self.open(asked, event.at)?,
            Change::Told(outcomes) => {
                outcomes.iter().map(|outcome| self.record(outcome, event.at)).collect::<Result<_, _>>()?
            }
            Change::Amended(correction) => vec![self.correct(correction, event.at)?],
            Change::Updated(update) => self.revise(update).map(|()| Vec::new())?,
            Change::Candidates(points) => self.extend_pool(points).map(|()| Vec::new())?,
            Change::Expired(trials) => self.switch(trials, State::Pending, State::Expired)?,
            Change::Revived(trials) => self.switch(trials, State::Expired, State::Pending)?,
        };
        let shortfall = if let Change::Asked(asked) = &event.change { asked.shortfall } else { None };
        let digest = event.request.as_ref().map_or(0, |key| key.digest);
        let receipt = Receipt { trials: trials.into(), shortfall, digest };
        if let Some(request) = &event.request {
            self.bytes += footprint::of_receipt(request, &receipt);
            self.receipts.insert(request.id.clone(), receipt.clone());
        }
        self.events += 1;
        Ok(receipt)
    }

    fn open(&mut self, asked: &Asked, at: Timestamp) -> Result<Vec<TrialId>, Inconsistent> {
        self.fits.extend(asked.fits.iter().map(|(name, fit)| (name.clone(), Arc::new(fit.clone()))));
        let mut ids = Vec::new();
        for suggestion in &asked.suggestions {
            ids.push(self.put(Trial {
                predicted: suggestion.predicted.clone(),
                worker: asked.worker.clone(),
                asked_at: Some(at),
                lease: asked.lease,
                ..Trial::new(self.next_trial(), self.point(&suggestion.values)?, suggestion.origin.clone())
            })?);
        }
        Ok(ids)
    }

    /// Returns the trials that were in the first state.
    fn switch(&mut self, trials: &[TrialId], from: State, to: State) -> Result<Vec<TrialId>, Inconsistent> {
        let mut switched = Vec::new();
        for id in trials {
            if self.trial(*id)?.state == from {
                switched.push(self.put(Trial { state: to, ..Trial::clone(self.trial(*id)?) })?);
            }
        }
        Ok(switched)
    }

    /// Adds a trial, or replaces the one with its id. Every change to a trial comes through here.
    pub(super) fn put(&mut self, trial: Trial) -> Result<TrialId, Inconsistent> {
        let (id, old, trial) = (trial.id, self.trial(trial.id).ok().cloned(), Arc::new(trial));
        for series in self.index.replace(&self.spec, old.as_deref(), &trial) {
            self.rewrites += 1;
            // Hyperparameters that were fitted to a mistyped result would keep a trace of it.
            self.spec.measures.get(series).and_then(|measure| self.fits.remove(&measure.name));
        }
        self.bytes += footprint::of_trial(&trial);
        self.bytes -= old.as_ref().filter(|old| old.state == State::Pending).map_or(0, |old| footprint::of_trial(old));
        let is_asked = old.is_none() && trial.state == State::Pending;
        self.history.push_back(if is_asked { Version::Asked(id) } else { Version::Whole(trial.clone()) });
        match old {
            Some(_) => drop(self.trials.set((id - self.first_trial) as usize, trial)),
            None if id == TrialId::MAX => return Err(Inconsistent::NoIds),
            None => self.trials.push_back(trial),
        }
        Ok(id)
    }

    pub(super) fn point(&self, values: &[Value]) -> Result<Point, Inconsistent> {
        self.space().read_in_order(values).ok_or(Inconsistent::Point)
    }
}
