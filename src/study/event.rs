//! A study's log. These types are what is stored, so their serialised names never change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    spec::Spec,
    trial::{Metrics, Micros, Origin, Predictions, State, Timestamp, TrialId},
};
use crate::space::{Combination, Value};

/// The start of every log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Creation {
    pub at: Timestamp,
    pub spec: Spec,
    pub seed: u32,
    /// Above 1 where a deleted study had this name, so that its workers' late results match no trial.
    pub first_trial: TrialId,
}

/// All that one call changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub at: Timestamp,
    pub request: Option<RequestKey>,
    pub change: Change,
}

/// A caller's `request_id`, with a digest of the request that used it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequestKey {
    pub id: String,
    pub digest: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Asked(Asked),
    Told(Vec<Outcome>),
    Amended(Correction),
    Updated(Box<Update>),
    /// New members of the pool, each in the order of the parameters.
    Candidates(Vec<Vec<Value>>),
    /// Pending trials whose leases ran out, and expired ones that were renewed. Any others are passed over.
    Expired(Vec<TrialId>),
    Revived(Vec<TrialId>),
}

/// New pending trials, which take the next ids.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    pub worker: String,
    pub suggestions: Vec<Suggestion>,
    pub shortfall: Option<Shortfall>,
    /// The fits that this Ask made, by metric.
    pub fits: BTreeMap<String, Fit>,
    #[serde(default)]
    pub lease: Option<Micros>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    /// In the order of the parameters.
    pub values: Vec<Value>,
    pub origin: Origin,
    pub predicted: Predictions,
}

/// Why an Ask returned fewer trials than were asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shortfall {
    BudgetReached,
    SpaceExhausted,
    WaitingForPending,
}

/// With the results themselves, this rebuilds a metric's model to the bit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// How many of the metric's results there were.
    pub results: usize,
    /// Opaque here. The engine fits afresh where it does not recognise them.
    pub hyperparameters: Vec<f64>,
}

/// What a Tell added to one trial. The next free id makes a new trial.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub trial: TrialId,
    pub state: State,
    /// What was run, for a new trial or where it differs from the suggestion.
    pub values: Option<Vec<Value>>,
    pub metrics: Metrics,
    #[serde(default)]
    pub errors: Metrics,
    /// The whole note, where it changed.
    pub note: Option<String>,
    pub labels: BTreeMap<String, String>,
}

/// A closed trial's whole outcome, after an Amend.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    pub trial: TrialId,
    pub state: State,
    pub values: Vec<Value>,
    pub metrics: Metrics,
    pub errors: Metrics,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Update {
    /// The whole new spec.
    pub spec: Spec,
    /// The value that each new parameter had so far.
    pub backfill: Combination,
}
