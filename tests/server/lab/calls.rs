//! More shorthands on a study, for several metrics and for the calls of a campaign.

use super::oracle::assert_obeyed;
use crate::harness::*;

pub trait Campaign {
    /// Checks that every trial comes, with no fallback, and obeys both the spec and the request.
    fn suggest(&self, request: Value) -> Vec<Value>;
    /// Tells each trial `measure` of its point, as metrics. A null makes it INFEASIBLE.
    fn report(&self, trials: &[Value], measure: impl Fn(&Value) -> Value) -> Value;
    /// Like `report`, for points that no Ask suggested.
    fn record(&self, points: &[Value], measure: impl Fn(&Value) -> Value) -> Value;
    /// Rounds of one trial each. Returns them as they were asked.
    fn rounds(&self, count: usize, measure: impl Fn(&Value) -> Value) -> Vec<Value>;
    /// Replaces the fields of `changes`, here and on the server. `rest` has the request's other fields.
    fn update(&mut self, changes: Value, rest: Value) -> Value;
    fn amend(&self, trial: u32, request: Value) -> Value;
    fn add_candidates(&self, points: &[Value]) -> Value;
    fn feasibility(&self, point: Value) -> f64;
    /// What Diagnose says of one metric.
    fn fit(&self, metric: &str) -> Value;
    /// The size of an Ask's reply, and the reason for it.
    fn shortfall(&self, request: Value) -> (usize, String);
}

/// The UpdateStudy request that replaces the fields of `changes`.
pub fn replacing(changes: Value) -> Value {
    // A mask's JSON form spells its paths in camel case.
    let paths: Vec<_> = changes.as_object().unwrap().keys().map(|field| field.replace("_t", "T")).collect();
    json!({"update_mask": paths.join(","), "spec": changes})
}

fn outcome(metrics: Value) -> Value {
    if metrics.is_null() { json!({"state": "INFEASIBLE"}) } else { json!({"metrics": metrics}) }
}

impl Campaign for Study {
    #[track_caller]
    fn suggest(&self, request: Value) -> Vec<Value> {
        let reply = self.call("Ask", request.clone());
        let trials = reply["trials"].list();
        assert_eq!(trials.len() as u64, request["count"].as_u64().unwrap_or(1), "{request}: {}", reply["shortfall"]);
        assert!(!warnings(&reply).contains(&"model_fallback"), "{}", reply["warnings"]);
        assert_obeyed(&self.spec, &request, trials);
        trials.to_vec()
    }

    #[track_caller]
    fn report(&self, trials: &[Value], measure: impl Fn(&Value) -> Value) -> Value {
        let results = trials.iter().map(|t| outcome(measure(&t["parameters"])).with(json!({"trial": t["id"]})));
        self.call("TellBatch", json!({"results": Value::from_iter(results)}))
    }

    #[track_caller]
    fn record(&self, points: &[Value], measure: impl Fn(&Value) -> Value) -> Value {
        let results = points.iter().map(|point| outcome(measure(point)).with(json!({"parameters": point})));
        self.call("TellBatch", json!({"results": Value::from_iter(results)}))
    }

    #[track_caller]
    fn rounds(&self, count: usize, measure: impl Fn(&Value) -> Value) -> Vec<Value> {
        let mut trials = Vec::new();
        for round in 0..count {
            trials.extend(self.suggest(json!({"count": 1})));
            self.report(&trials[round..], &measure);
        }
        trials
    }

    #[track_caller]
    fn update(&mut self, changes: Value, rest: Value) -> Value {
        self.spec = self.spec.take().with(changes.clone());
        self.call("UpdateStudy", replacing(changes).with(rest))
    }

    #[track_caller]
    fn amend(&self, trial: u32, request: Value) -> Value {
        self.call("Amend", request.with(json!({"trial": trial})))
    }

    #[track_caller]
    fn add_candidates(&self, points: &[Value]) -> Value {
        self.call("AddCandidates", json!({"points": points}))
    }

    #[track_caller]
    fn feasibility(&self, point: Value) -> f64 {
        self.predict(&[point], &Value::Null)[0]["feasibility"].num()
    }

    #[track_caller]
    fn fit(&self, metric: &str) -> Value {
        self.call("Diagnose", json!({}))["metrics"][metric].take()
    }

    #[track_caller]
    fn shortfall(&self, request: Value) -> (usize, String) {
        let reply = self.call("Ask", request.clone());
        assert_obeyed(&self.spec, &request, reply["trials"].list());
        (reply["trials"].list().len(), reply["shortfall"].text().to_owned())
    }
}
