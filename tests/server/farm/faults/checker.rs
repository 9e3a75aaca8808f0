//! Sets what the workers were told beside what the store holds. It shares no logic with the server.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::worker::Call;
use crate::harness::*;

/// All that is known of one study after a run.
#[derive(Clone)]
pub struct Record {
    pub budget: usize,
    pub calls: Vec<Call>,
    /// From ListTrials.
    pub trials: Vec<Value>,
    /// From Watch.
    pub changes: Vec<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breach {
    Refused,
    Lost,
    AppliedTwice,
    HandedOutTwice,
    PointRepeated,
    Budget,
}

/// The first example of each kind of breach.
#[derive(Default, Debug)]
pub struct Findings(pub BTreeMap<Breach, String>);

impl Findings {
    fn unless(&mut self, holds: bool, breach: Breach, example: &Value) {
        if !holds {
            self.0.entry(breach).or_insert_with(|| example.to_string());
        }
    }
}

impl Record {
    pub fn check(&self, findings: &mut Findings) {
        self.check_calls(findings);
        self.check_history(findings);
    }

    fn check_calls(&self, findings: &mut Findings) {
        let stored: HashMap<&Value, &Value> = self.trials.iter().map(|trial| (&trial["id"], trial)).collect();
        let stored = |trial: &Value| stored.get(&trial["id"]).copied().unwrap_or(&Value::Null);
        let mut acknowledged = HashSet::new();
        for Call { method, request, reply } in &self.calls {
            match (*method, reply) {
                (_, Err(refusal)) => findings.unless(false, Breach::Refused, &json!([request, refusal])),
                ("Ask", Ok(reply)) => {
                    for trial in reply["trials"].list() {
                        let is_kept = stored(trial)["parameters"] == trial["parameters"]
                            && stored(trial)["worker"] == request["worker"];
                        findings.unless(is_kept, Breach::Lost, trial);
                        findings.unless(acknowledged.insert(&trial["id"]), Breach::HandedOutTwice, trial);
                    }
                }
                ("Tell", Ok(reply)) => {
                    let (trial, value) = (stored(&reply["trial"]), |of: &Value| of["metrics"]["y"].as_f64());
                    findings.unless(
                        trial["state"] == request["state"] && value(trial) == value(request),
                        Breach::Lost,
                        request,
                    );
                    if request["trial"].is_null() {
                        findings.unless(acknowledged.insert(&reply["trial"]["id"]), Breach::HandedOutTwice, trial);
                    }
                }
                _ => {}
            }
        }
        // Each request was repeated until it was answered, so any other trial is a second effect of one.
        for trial in &self.trials {
            findings.unless(acknowledged.contains(&trial["id"]), Breach::AppliedTwice, trial);
        }
    }

    /// At the moment when a trial is handed out, its point must be free and the budget must have room.
    fn check_history(&self, findings: &mut Findings) {
        let (mut seen, mut closed) = (HashSet::new(), HashSet::new());
        let (mut holders, mut spent) = (HashMap::<&Value, HashSet<&Value>>::new(), HashSet::new());
        for trial in self.changes.iter().filter(|trial| trial["chosen_by"] != "user") {
            let (id, state, holders) =
                (&trial["id"], trial["state"].text(), holders.entry(&trial["parameters"]).or_default());
            if seen.insert(id) {
                findings.unless(holders.is_empty(), Breach::PointRepeated, trial);
                findings.unless(spent.len() < self.budget, Breach::Budget, trial);
            }
            findings.unless(!closed.contains(id), Breach::AppliedTwice, trial);
            if ["COMPLETED", "ABANDONED"].contains(&state) {
                closed.insert(id);
            }
            for set in [holders, &mut spent] {
                if ["PENDING", "COMPLETED"].contains(&state) {
                    set.insert(id)
                } else {
                    set.remove(id)
                };
            }
        }
        findings.unless(spent.len() >= self.budget, Breach::Budget, &json!({"spent": spent.len()}));
    }
}
