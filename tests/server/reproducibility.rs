//! The same seed and sequential calls give the same suggestions, bit for bit.

use crate::harness::*;

fn rippled(point: &Value) -> f64 {
    coordinates(point).iter().map(|x| (x - 0.3).powi(2) + 0.05 * (20.0 * x).sin()).sum()
}

#[test]
fn a_run_split_by_restarts_is_the_same_run() {
    let spec = minimize(cube(3)).with(json!({"seed": 11}));
    let whole = Study::start(spec.clone()).run(40, rippled);
    let split = Study::start(spec);
    for rounds in [5, 20, 15] {
        split.run(rounds, rippled);
        split.server.restart();
    }
    assert_eq!(points_of(&split.trials()), points_of(&whole));
}

struct Campaign {
    rule: Value,
    imported: usize,
    rounds: usize,
}

impl Campaign {
    /// Runs single Asks and batches, with late, infeasible and abandoned trials, calling `disturb` between rounds.
    fn run(&self, flags: &'static [&'static str], disturb: impl Fn(&Study)) -> Vec<Value> {
        let study = Server::with_flags(flags).create(minimize(cube(3)).with(json!({"acquisition": self.rule})));
        if self.imported > 0 {
            study.import_from(&spread(self.imported, 3), rippled);
        }
        let (mut suggestions, mut pending) = (Vec::new(), Vec::new());
        for round in 0..self.rounds {
            let trials = study.ask(if round % 4 == 1 { 3 } else { 1 });
            suggestions.extend(trials.iter().map(|trial| json!([trial["parameters"], trial["predicted"]])));
            pending.extend(trials);
            let left_pending = usize::from(round % 4 == 1);
            for trial in pending.drain(left_pending..).rev() {
                match trial["id"].num() as usize - self.imported {
                    5 => study.close(&trial, "ABANDONED"),
                    13 => study.close(&trial, "INFEASIBLE"),
                    _ => drop(study.tell(&trial, rippled(&trial["parameters"]))),
                }
            }
            disturb(&study);
        }
        suggestions
    }

    fn assert_reproducible(&self) {
        let read = |study: &Study| {
            study.call("Best", json!({}));
            study.predict(&spread(3, 3), &rule("thompson"));
        };
        let plain = self.run(&["--threads", "2"], |_| {});
        for (disturbance, suggestions) in [
            ("restarts", self.run(&["--threads", "2"], |study| study.server.restart())),
            ("reads", self.run(&["--threads", "2"], read)),
            ("one thread", self.run(&["--threads", "1"], |_| {})),
            ("eviction", self.run(&["--threads", "2", "--memory-mib", "0"], |_| {})),
        ] {
            for (i, (disturbed, plain)) in suggestions.iter().zip(&plain).enumerate() {
                assert!(disturbed == plain, "with {disturbance}, suggestion {i} is\n{disturbed} and not\n{plain}");
            }
        }
    }
}

#[test]
fn the_default_is_reproducible_from_the_start() {
    Campaign { rule: Value::Null, imported: 0, rounds: 24 }.assert_reproducible();
}

#[test]
fn rovr_is_reproducible_from_the_start() {
    Campaign { rule: rule("rovr"), imported: 0, rounds: 16 }.assert_reproducible();
}

#[test]
fn the_default_is_reproducible_after_300_results() {
    Campaign { rule: Value::Null, imported: 300, rounds: 12 }.assert_reproducible();
}

#[test]
fn rovr_is_reproducible_after_300_results() {
    Campaign { rule: rule("rovr"), imported: 300, rounds: 6 }.assert_reproducible();
}

#[test]
fn the_default_is_reproducible_with_more_results_than_the_model_keeps() {
    Campaign { rule: Value::Null, imported: 1500, rounds: 5 }.assert_reproducible();
}

#[test]
fn rovr_is_reproducible_with_more_results_than_the_model_keeps() {
    Campaign { rule: rule("rovr"), imported: 1500, rounds: 4 }.assert_reproducible();
}
