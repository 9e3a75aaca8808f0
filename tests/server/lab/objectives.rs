//! Several objectives, and targets to match.

use super::{calls::*, words::*};
use crate::harness::*;

fn yield_and_cost() -> Value {
    minimize(cube(1)).with(json!({"objectives": [objective("yield", "MAXIMIZE"), objective("cost", "MINIMIZE")]}))
}

/// Imports one result for each item, at points spread over a line.
fn record_all(study: &Study, metrics: &[Value]) {
    let points = spread(metrics.len(), 1);
    study.record(&points, |point| metrics[points.iter().position(|other| other == point).unwrap()].clone());
}

#[test]
fn best_is_the_pareto_front() {
    let study = Study::start(yield_and_cost());
    let results = [(90, 9), (80, 9), (70, 4), (70, 5), (20, 1), (10, 2), (70, 4)];
    record_all(&study, &results.map(|(gain, cost)| json!({"yield": gain, "cost": cost})));
    study.call("Tell", json!({"parameters": at(&[0.5]), "metrics": {"yield": 99}}));
    let best = study.call("Best", json!({}));
    assert_eq!(sorted_ids(&best["observed"], "id"), [1, 3, 5, 7]);
    assert!(best["predicted"].is_null() && best["expected_gain"].is_null(), "{best}");
}

#[test]
fn the_recommended_front_sees_through_a_lucky_draw() {
    let objectives =
        [objective("yield", "MAXIMIZE"), objective("cost", "MINIMIZE")].map(|o| o.with(json!({"noise_sd": 2})));
    let study = Study::start(yield_and_cost().with(json!({"objectives": objectives})));
    for (x, gain, cost) in [(0.1, 80, 50), (0.5, 40, 20), (0.9, 75, 55)] {
        study.record(&vec![at(&[x]); 6], |_| json!({"yield": gain, "cost": cost}));
    }
    study.record(&[at(&[0.9])], |_| json!({"yield": 81, "cost": 55}));
    let best = study.call("Best", json!({}));
    assert!(sorted_ids(&best["observed"], "id").contains(&19));
    let mut recommended = numbers(best["recommended"].list(), "x0");
    recommended.sort_by(f64::total_cmp);
    recommended.dedup();
    assert_eq!(recommended, [0.1, 0.5]);
}

#[test]
fn suggestions_spread_along_the_front_of_two_to_eight_objectives() {
    let server = Server::start();
    for count in [2, 3, 4, 8] {
        // Each objective wants its own x0, in its own units, and all want x1 = 0.8.
        let measure = |point: &Value| {
            let loss = |i: i32| (point["x0"].num() - f64::from(i) / f64::from(count - 1)).powi(2);
            let shared = 2.0 * (point["x1"].num() - 0.8).powi(2);
            (0..count).map(|i| (format!("f{i}"), (-100_f64).powi(i) * (loss(i) + shared))).collect()
        };
        let objectives = (0..count).map(|i| objective(&format!("f{i}"), ["MINIMIZE", "MAXIMIZE"][i as usize % 2]));
        let study = server.create(minimize(cube(2)).with(json!({"objectives": Value::from_iter(objectives)})));
        let later = study.rounds(32, measure).split_off(12);
        let on_front: Vec<_> = later.into_iter().filter(|t| (t["parameters"]["x1"].num() - 0.8).abs() < 0.1).collect();
        let along = numbers(&on_front, "x0");
        assert!(along.len() >= 14, "{count} objectives: {along:?}");
        for third in [0.0..=0.35, 0.35..=0.65, 0.65..=1.0] {
            assert!(along.iter().any(|x| third.contains(x)), "{count} objectives: {along:?}");
        }
    }
}

#[test]
fn a_reference_keeps_the_search_where_it_is_of_interest() {
    let study = Study::start(yield_and_cost().with(json!({"objectives": [
        objective("yield", "MAXIMIZE").with(json!({"reference": 60})),
        objective("cost", "MINIMIZE").with(json!({"reference": 8})),
    ]})));
    let trials =
        study.rounds(20, |point| json!({"yield": 100.0 * point["x0"].num(), "cost": 10.0 * point["x0"].num()}));
    let later = numbers(&trials[8..], "x0");
    assert!(later.iter().filter(|x| (0.6..=0.8).contains(*x)).count() >= 10, "{later:?}");
}

#[test]
fn best_is_the_result_nearest_a_target_on_either_side() {
    let study = Study::start(minimize(cube(1)).with(json!({"objectives": [matching("y", 7.0)]})));
    study.import_from(&[0.0, 0.3, 0.66, 0.72, 0.9, 1.0].map(|x| at(&[x])), |point| 10.0 * point["x0"].num());
    let best = study.call("Best", json!({}));
    assert_eq!(sorted_ids(&best["observed"], "id"), [4]);
    assert_eq!(column(&best["recommended"].list()[..2], "trial"), [4, 3]);
    assert_near(best["predicted"]["parameters"]["x0"].num(), 0.7, 0.005, "the predicted match");
    assert_near(best["predicted"]["metrics"]["y"]["estimate"].num(), 7.0, 0.02, "its value");
    assert_near(study.belief(at(&[0.15]))["estimate"].num(), 1.5, 0.2, "the raw metric");
}

#[test]
fn every_optimising_rule_closes_in_on_a_target() {
    let server = Server::start();
    let viscosity = |point: &Value| (3.0 * point["x0"].num() - point["x1"].num()).exp();
    for rule in each_rule().into_iter().filter(|r| *r != rule("max_unc") && *r != rule("ivr")) {
        let study =
            server.create(minimize(cube(2)).with(json!({"objectives": [matching("y", 9.0)], "acquisition": rule})));
        study.rounds(20, |point| json!({"y": viscosity(point)}));
        assert_near(study.best()["metrics"]["y"].num(), 9.0, 0.1, &rule);
    }
}

#[test]
fn a_target_out_of_reach_is_approached() {
    let study = Study::start(minimize(cube(2)).with(json!({"objectives": [matching("y", -5.0)]})));
    study.run(20, bowl);
    assert_near(study.best()["metrics"]["y"].num(), 0.0, 0.002, "the nearest value");
}

#[test]
fn a_target_takes_part_in_the_front_by_its_distance() {
    let objectives = [matching("ph", 7.0), objective("cost", "MINIMIZE")];
    let study = Study::start(minimize(cube(1)).with(json!({"objectives": objectives})));
    let results = [(7.1, 9), (6.0, 5), (8.5, 6), (2.0, 1), (13.0, 2)];
    record_all(&study, &results.map(|(ph, cost)| json!({"ph": ph, "cost": cost})));
    assert_eq!(sorted_ids(&study.call("Best", json!({}))["observed"], "id"), [1, 2, 4]);
}

#[test]
fn a_diverged_run_on_either_side_does_not_hide_a_target() {
    let server = Server::start();
    for diverged in [1e30, -1e30] {
        let study = server.create(minimize(cube(2)).with(json!({"objectives": [matching("y", 0.7)]})));
        study.import([(at(&[0.95, 0.95]), diverged)]);
        study.run(20, |point| point["x0"].num().powi(2) + point["x1"].num());
        assert_near(study.best()["metrics"]["y"].num(), 0.7, 0.005, format!("beside {diverged:e}"));
    }
}
