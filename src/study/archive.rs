//! A study as folded from its log. Clones share structure, so a snapshot costs next to nothing.

use std::{collections::BTreeMap, sync::Arc};

use imbl::{HashMap, HashSet, OrdMap, Vector};

use super::{
    Refusal,
    event::{Asked, Change, Creation, Event, Fit, Outcome, RequestKey, Shortfall},
    footprint,
    spec::CheckedSpec,
    trial::{Origin, State, Timestamp, Trial, TrialId},
};
use crate::space::{Point, Space, Value};

#[derive(Debug, Clone)]
pub struct Study {
    pub spec: Arc<CheckedSpec>,
    pub seed: u32,
    pub created_at: Timestamp,
    first_trial: TrialId,
    events: u64,
    trials: Vector<Arc<Trial>>,
    counts: Counts,
    /// Asked trials that were not abandoned.
    spent: usize,
    /// Trials that the opening design chose.
    designed: usize,
    pending: OrdMap<TrialId, Point>,
    infeasible: Vector<Point>,
    /// The points that pending trials hold, and those that are used up for good.
    held: HashSet<Point>,
    settled: HashSet<Point>,
    /// For each objective, in the order in which they were told.
    results: Vec<Vector<Observation>>,
    fits: BTreeMap<String, Arc<Fit>>,
    receipts: HashMap<String, Receipt>,
    bytes: usize,
}

/// One objective's value at one completed trial.
#[derive(Debug, Clone)]
pub struct Observation {
    pub trial: TrialId,
    pub point: Point,
    pub value: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub pending: u32,
    pub completed: u32,
    pub infeasible: u32,
    pub abandoned: u32,
}

/// What a call did: enough to answer it, and to answer it again.
#[derive(Debug, Clone, Default)]
pub struct Receipt {
    pub trials: Arc<[TrialId]>,
    pub shortfall: Option<Shortfall>,
    digest: u64,
}

impl Receipt {
    pub fn without_trials(shortfall: Option<Shortfall>) -> Self {
        Self { shortfall, ..Self::default() }
    }
}

/// A log that contradicts itself.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct Inconsistent(String);

impl Study {
    pub fn new(creation: Creation) -> Result<Self, Inconsistent> {
        let spec = CheckedSpec::new(creation.spec).map_err(|error| Inconsistent(error.to_string()))?;
        Ok(Self {
            results: vec![Vector::new(); spec.objectives.len()],
            bytes: footprint::of_spec(&spec),
            spec: Arc::new(spec),
            seed: creation.seed,
            created_at: creation.at,
            first_trial: creation.first_trial,
            events: 0,
            trials: Vector::new(),
            counts: Counts::default(),
            spent: 0,
            designed: 0,
            pending: OrdMap::new(),
            infeasible: Vector::new(),
            held: HashSet::new(),
            settled: HashSet::new(),
            fits: BTreeMap::new(),
            receipts: HashMap::new(),
        })
    }

    pub fn space(&self) -> &Space {
        &self.spec.space
    }

    /// How many events have been applied.
    pub fn events(&self) -> u64 {
        self.events
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// An estimate of the memory that the study takes.
    pub fn bytes(&self) -> usize {
        self.bytes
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
    pub fn trials_from(&self, id: TrialId) -> impl Iterator<Item = &Arc<Trial>> {
        (id.saturating_sub(self.first_trial) as usize..self.trials.len()).map(|index| &self.trials[index])
    }

    pub fn designed(&self) -> usize {
        self.designed
    }

    /// Oldest first.
    pub fn pending_points(&self) -> impl DoubleEndedIterator<Item = &Point> {
        self.pending.values()
    }

    pub fn infeasible_points(&self) -> &Vector<Point> {
        &self.infeasible
    }

    pub fn results(&self, objective: usize) -> &Vector<Observation> {
        &self.results[objective]
    }

    pub fn fit(&self, objective: usize) -> Option<&Arc<Fit>> {
        self.fits.get(&self.spec.objectives[objective].name)
    }

    /// Whether a trial at this point of the space is pending, completed or infeasible.
    pub fn is_taken(&self, point: &Point) -> bool {
        self.held.contains(point) || self.settled.contains(point)
    }

    /// How many more trials the budget allows now.
    pub fn budget_left(&self) -> usize {
        self.spec.budget.map_or(usize::MAX, |budget| (budget as usize).saturating_sub(self.spent))
    }

    /// Why nothing more can be suggested, once `granted` further trials are pending.
    pub fn shortfall(&self, granted: usize) -> Shortfall {
        if self.space().size() == Some(self.settled.len()) {
            Shortfall::SpaceExhausted
        } else if granted > 0 || !self.pending.is_empty() {
            Shortfall::WaitingForPending
        } else if self.budget_left() == 0 {
            Shortfall::BudgetReached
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

    /// After an error the study is half changed, and must be dropped.
    pub fn apply(&mut self, event: &Event) -> Result<Receipt, Inconsistent> {
        let (trials, shortfall) = match &event.change {
            Change::Asked(asked) => (self.open(asked, event.at)?, asked.shortfall),
            Change::Told(outcomes) => {
                (outcomes.iter().map(|outcome| self.record(outcome, event.at)).collect::<Result<_, _>>()?, None)
            }
        };
        let receipt = Receipt { trials, shortfall, digest: event.request.as_ref().map_or(0, |key| key.digest) };
        if let Some(request) = &event.request {
            self.bytes += footprint::of_receipt(request, &receipt);
            self.receipts.insert(request.id.clone(), receipt.clone());
        }
        self.events += 1;
        Ok(receipt)
    }

    fn open(&mut self, asked: &Asked, at: Timestamp) -> Result<Arc<[TrialId]>, Inconsistent> {
        self.fits.extend(asked.fits.iter().map(|(name, fit)| (name.clone(), Arc::new(fit.clone()))));
        let first = self.next_trial();
        for suggestion in &asked.suggestions {
            let trial = Trial {
                predicted: suggestion.predicted.clone(),
                worker: asked.worker.clone(),
                asked_at: Some(at),
                ..Trial::new(self.next_trial(), self.point(&suggestion.values)?, suggestion.origin.clone())
            };
            self.spent += 1;
            self.designed += usize::from(trial.origin == Origin::Initial);
            self.pending.insert(trial.id, trial.point.clone());
            self.held.insert(trial.point.clone());
            self.push(trial)?;
        }
        Ok((first..self.next_trial()).collect())
    }

    pub(super) fn record(&mut self, outcome: &Outcome, at: Timestamp) -> Result<TrialId, Inconsistent> {
        let run = outcome.values.as_deref().map(|values| self.point(values)).transpose()?;
        if let Some(point) = run.as_ref().filter(|_| outcome.trial == self.next_trial()) {
            self.push(Trial::new(outcome.trial, point.clone(), Origin::User))?;
        }
        let mut trial = Trial::clone(self.trial(outcome.trial).map_err(|error| Inconsistent(error.to_string()))?);
        self.bytes -= footprint::of_trial(&trial);
        if trial.state == State::Pending {
            self.close(&mut trial, outcome.state, run);
            trial.told_at = Some(at);
        }
        for (objective, results) in self.spec.objectives.iter().zip(&mut self.results) {
            if let (State::Completed, Some(&value)) = (trial.state, outcome.metrics.get(&objective.name)) {
                results.push_back(Observation { trial: trial.id, point: trial.point.clone(), value });
            }
        }
        trial.metrics.extend(outcome.metrics.clone());
        trial.labels.extend(outcome.labels.clone());
        trial.note = outcome.note.clone().unwrap_or(trial.note);
        self.bytes += footprint::of_trial(&trial);
        self.trials.set((trial.id - self.first_trial) as usize, Arc::new(trial));
        Ok(outcome.trial)
    }

    fn close(&mut self, trial: &mut Trial, state: State, run: Option<Point>) {
        if trial.was_asked() {
            self.pending.remove(&trial.id);
            self.held.remove(&trial.point);
            self.spent -= usize::from(state == State::Abandoned);
            trial.suggested = run.map(|run| std::mem::replace(&mut trial.point, run));
        }
        trial.state = state;
        self.counts.pending -= 1;
        *self.counts.of(state) += 1;
        if state != State::Abandoned {
            // The suggestion is used up too: asking for it again would only be run otherwise again.
            self.settled.extend(self.spec.space.as_suggested(&trial.point).into_iter().chain(trial.suggested.clone()));
        }
        if state == State::Infeasible {
            self.infeasible.push_back(trial.point.clone());
        }
    }

    fn push(&mut self, trial: Trial) -> Result<(), Inconsistent> {
        if trial.id == TrialId::MAX {
            return Err(Inconsistent("trial ids have run out".into()));
        }
        self.counts.pending += 1;
        self.bytes += footprint::of_trial(&trial);
        self.trials.push_back(Arc::new(trial));
        Ok(())
    }

    fn point(&self, values: &[Value]) -> Result<Point, Inconsistent> {
        self.space().read_in_order(values).ok_or_else(|| Inconsistent("a point does not fit the spec".into()))
    }
}

impl Counts {
    fn of(&mut self, state: State) -> &mut u32 {
        match state {
            State::Pending => &mut self.pending,
            State::Completed => &mut self.completed,
            State::Infeasible => &mut self.infeasible,
            State::Abandoned => &mut self.abandoned,
        }
    }
}
