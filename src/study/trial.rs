//! One experiment, as it now stands.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::{rule::Rule, spec::Spec};
use crate::space::Point;

pub type TrialId = u32;
/// Microseconds since the Unix epoch.
pub type Timestamp = i64;

#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    pub id: TrialId,
    pub state: State,
    /// What to run or, once told, what was run.
    pub point: Point,
    /// What Ask suggested, where the Tell reported something else.
    pub suggested: Option<Point>,
    pub metrics: BTreeMap<String, f64>,
    pub origin: Origin,
    pub predicted: Predictions,
    pub worker: String,
    pub note: String,
    pub labels: BTreeMap<String, String>,
    pub asked_at: Option<Timestamp>,
    pub told_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    Pending,
    Completed,
    Infeasible,
    Abandoned,
}

/// Who chose a trial's point.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    User,
    Initial,
    /// With the settings that applied.
    Rule(Rule),
}

/// By objective name.
pub type Predictions = Vec<(String, Prediction)>;

/// The belief about a metric's true value, in its own units.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub estimate: f64,
    pub sd: f64,
    pub low: f64,
    pub high: f64,
}

impl Trial {
    pub(super) fn new(id: TrialId, point: Point, origin: Origin) -> Self {
        Self {
            id,
            state: State::Pending,
            point,
            suggested: None,
            metrics: BTreeMap::new(),
            origin,
            predicted: Vec::new(),
            worker: String::new(),
            note: String::new(),
            labels: BTreeMap::new(),
            asked_at: None,
            told_at: None,
        }
    }

    pub fn was_asked(&self) -> bool {
        self.origin != Origin::User
    }

    /// The objectives that a completed trial still lacks.
    pub fn missing_metrics<'a>(&self, spec: &'a Spec) -> Vec<&'a String> {
        let names = spec.objectives.iter().map(|objective| &objective.name);
        names.filter(|name| self.state == State::Completed && !self.metrics.contains_key(*name)).collect()
    }
}

impl Origin {
    pub fn name(&self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Initial => "initial",
            Self::Rule(rule) => rule.name(),
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_uppercase())
    }
}
