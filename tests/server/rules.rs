//! What holds under the default policy and under each of the ten rules.

use std::thread;

use crate::harness::*;

fn every_kind() -> Vec<Value> {
    vec![
        real("heat", -20.0, 80.0),
        log_real("rate", 1e-5, 0.1),
        stepped("volume", 0.1, 2.0, 0.05),
        json!({"name": "cycles", "integer": {"min": 2, "max": 21, "step": 3}}),
        json!({"name": "cells", "integer": {"min": 1, "max": 100_000, "log": true}}),
        discrete("vial", &[0.5, 2.0, 5.0, 20.0]),
        categorical("solvent", &["water", "ethanol", "toluene"]),
    ]
}

#[test]
fn each_rule_handles_every_kind_of_parameter_in_batches_with_trials_pending() {
    let f = |p: &Value| (p["heat"].num() / 50.0).powi(2) + p["volume"].num() + f64::from(p["solvent"] == "water");
    let server = Server::start();
    for rule in each_rule() {
        let study = server.create(minimize(every_kind()).with(json!({"acquisition": rule, "initial_trials": 8})));
        for round in 0..3 {
            let batch = study.ask(if round == 0 { 12 } else { 5 });
            for trial in &batch[2..] {
                study.tell(trial, f(&trial["parameters"]));
            }
        }
        let trials = study.trials();
        assert_distinct(&points_of(&trials));
        for trial in &trials[12..] {
            assert!(rule.is_null() || rule[trial["chosen_by"].text()].is_object(), "{rule}: {trial}");
            assert_sound(&trial["predicted"]["y"]);
        }
    }
}

#[test]
fn each_optimising_rule_closes_in_on_a_minimum_and_a_maximum() {
    let server = Server::start();
    for rule in each_rule().iter().filter(|rule| rule["max_unc"].is_null() && rule["ivr"].is_null()) {
        for (spec, sign) in [(minimize(cube(2)), 1.0), (maximize(cube(2)), -1.0)] {
            let study = server.create(spec.with(json!({"acquisition": rule, "initial_trials": 8})));
            study.run(22, |p| sign * bowl(p));
            // Random search comes this close in one run out of sixteen.
            let miss = bowl(&study.best()["parameters"]).sqrt();
            assert!(miss < 0.03, "{rule} misses the optimum of {sign} * bowl by {miss}");
        }
    }
}

/// 200 workers ask at once, under each rule, a study that has `results` results.
fn assert_workers_spread_out(results: usize) {
    let server = Server::start();
    for rule in each_rule() {
        let study = server.create(minimize(cube(4)).with(json!({"acquisition": rule})));
        if results > 0 {
            study.import_from(&spread(results, 4), bowl);
        }
        let trials: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> = (0..200).map(|_| scope.spawn(|| study.ask_one())).collect();
            workers.into_iter().map(|worker| worker.join().unwrap()).collect()
        });
        let points = points_of(&trials);
        assert_distinct(&column(&trials, "id"));
        assert_distinct(&points);
        let pile = points.iter().map(|a| points.iter().filter(|b| distance(a, b) < 0.02).count()).max().unwrap();
        assert!(pile <= 50, "{rule} puts {pile} points within 0.02 of one");
    }
}

#[test]
fn workers_that_share_a_seed_spread_out_before_any_result() {
    assert_workers_spread_out(0);
}

#[test]
fn workers_that_share_a_seed_spread_out_under_a_model() {
    assert_workers_spread_out(30);
}

#[test]
fn each_rule_steers_away_from_infeasible_points_but_not_from_abandoned_ones() {
    // The objective falls towards the right, where nothing has been measured.
    let (left, right): (Vec<_>, Vec<_>) = spread(60, 2).into_iter().partition(|p| p["x0"].num() < 0.5);
    let server = Server::start();
    for rule in each_rule() {
        let [infeasible, abandoned] = ["INFEASIBLE", "ABANDONED"].map(|state| {
            let study = server.create(minimize(cube(2)));
            study.import_from(&left, |p| distance(p, &at(&[0.8, 0.5])).powi(2));
            let failures: Vec<_> = right.iter().map(|point| json!({"parameters": point, "state": state})).collect();
            study.call("TellBatch", json!({"results": failures}));
            points_of(&study.ask_by(&rule, 4)).iter().filter(|p| p["x0"].num() > 0.65).count()
        });
        assert!(infeasible == 0 && abandoned > 0, "{rule} goes right {infeasible} and {abandoned} times of 4");
    }
}

#[test]
fn a_study_in_which_everything_has_failed_keeps_searching() {
    let study = Study::start(minimize(cube(2)).with(json!({"initial_trials": 2})));
    for rule in each_rule() {
        study.close(&study.ask_by(&rule, 1)[0], "INFEASIBLE");
    }
    assert_distinct(&points_of(&study.trials()));
}
