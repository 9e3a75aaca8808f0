//! One experiment, as it now stands.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::{checked::CheckedSpec, measure::Measure, rule::Rule};
use crate::space::Point;

pub type TrialId = u32;
/// A duration.
pub type Micros = i64;
/// Since the Unix epoch.
pub type Timestamp = Micros;
pub type Metrics = BTreeMap<String, f64>;

#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    pub id: TrialId,
    pub state: State,
    /// What to run or, once told, what was run.
    pub point: Point,
    /// What Ask suggested, where the Tell reported something else.
    pub suggested: Option<Point>,
    pub metrics: Metrics,
    /// Standard errors, where known.
    pub errors: Metrics,
    pub origin: Origin,
    pub predicted: Predictions,
    pub worker: String,
    pub note: String,
    pub labels: BTreeMap<String, String>,
    pub asked_at: Option<Timestamp>,
    pub told_at: Option<Timestamp>,
    /// How long it may stay pending without word from its worker.
    pub lease: Option<Micros>,
    /// Whether it had expired when it was told.
    pub is_late: bool,
    pub is_amended: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    Pending,
    Completed,
    Infeasible,
    Abandoned,
    Expired,
}

/// Who chose a trial's point.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    User,
    Initial,
    /// With the settings that applied.
    Rule(Rule),
}

/// By metric.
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
            metrics: Metrics::new(),
            errors: Metrics::new(),
            origin,
            predicted: Vec::new(),
            worker: String::new(),
            note: String::new(),
            labels: BTreeMap::new(),
            asked_at: None,
            told_at: None,
            lease: None,
            is_late: false,
            is_amended: false,
        }
    }

    pub fn was_asked(&self) -> bool {
        self.asked_at.is_some()
    }

    /// The trial as its Ask returned it.
    pub(super) fn as_asked(&self) -> Self {
        let point = self.suggested.as_ref().unwrap_or(&self.point).clone();
        let Self { id, origin, predicted, worker, asked_at, lease, .. } = self.clone();
        Self { predicted, worker, asked_at, lease, ..Self::new(id, point, origin) }
    }

    /// Records what was run, and keeps the suggestion where that differs.
    pub(super) fn move_to(&mut self, run: Point) {
        let earlier = std::mem::replace(&mut self.point, run);
        let suggested = self.suggested.take().unwrap_or(earlier);
        self.suggested = Some(suggested).filter(|suggested| self.was_asked() && *suggested != self.point);
    }

    /// The value that the model may use: a finite one, of a completed trial.
    pub fn result(&self, metric: &str) -> Option<f64> {
        self.metrics.get(metric).copied().filter(|value| value.is_finite() && self.state == State::Completed)
    }

    /// The objectives and limited metrics that a completed trial still lacks.
    pub fn missing_metrics<'a>(&self, spec: &'a CheckedSpec) -> Vec<&'a String> {
        let names = spec.measures.iter().map(|measure| &measure.name);
        names.filter(|name| self.state == State::Completed && self.result(name).is_none()).collect()
    }

    /// A limited metric that came out as no finite number. In past data, NaN may be an empty cell.
    pub fn blown_limit<'a>(&self, spec: &'a CheckedSpec) -> Option<&'a String> {
        let is_blown = |measure: &&Measure| {
            let told = self.metrics.get(&measure.name).filter(|_| measure.limit.is_some());
            told.is_some_and(|value| value.is_infinite() || (value.is_nan() && self.was_asked()))
        };
        spec.measures.iter().find(is_blown).map(|measure| &measure.name).filter(|_| self.state == State::Completed)
    }

    /// Whether the model of failures counts it as one.
    pub fn has_failed(&self, spec: &CheckedSpec) -> bool {
        self.state == State::Infeasible || self.blown_limit(spec).is_some()
    }

    /// Whether it can be the best: it has every metric, obeys the limits, and was suggested or lies in the space.
    pub fn qualifies(&self, spec: &CheckedSpec) -> bool {
        spec.measures.iter().all(|measure| self.result(&measure.name).is_some_and(|value| measure.allows(value)))
            && (self.was_asked() || spec.space.contains(&self.point))
    }
}

impl State {
    /// Whether a Tell may still close it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::Expired)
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

/// Whether a trial's note has these lines already, so that telling them again adds nothing.
pub fn has_lines(note: &str, lines: &str) -> bool {
    lines.is_empty() || format!("\n{note}\n").contains(&format!("\n{lines}\n"))
}
