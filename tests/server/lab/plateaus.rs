//! Metrics that read the same over much of the space: no yield at all, no impurity at all, or a pass mark.

use super::{calls::*, words::*};
use crate::harness::*;

/// Exactly 0 outside a ball that fills 11% of the cube.
fn rare_yield(point: &Value) -> f64 {
    (90.0 * (1.0 - (distance(point, &at(&[0.8, 0.75, 0.25])) / 0.3).powi(2))).max(0.0)
}

fn yield_and_cost(point: &Value) -> Value {
    json!({"y": rare_yield(point), "cost": 10.0 + 50.0 * point["x0"].num() + 30.0 * point["x1"].num()})
}

#[test]
fn a_yield_that_is_mostly_zero_is_found_whatever_else_is_wanted() {
    let (server, cheap) = (Server::start(), objective("cost", "MINIMIZE"));
    let wanted = [
        json!({}),
        json!({"objectives": [objective("y", "MAXIMIZE"), cheap]}),
        json!({"objectives": [objective("y", "MAXIMIZE").with(json!({"reference": 60})), cheap]}),
        json!({"objectives": [cheap], "limits": [{"metric": "y", "min": 30}]}),
    ];
    let barren: Vec<_> = spread(8, 3).into_iter().filter(|point| rare_yield(point) == 0.0).collect();
    for wanted in wanted {
        let study = server.create(maximize(cube(3)).with(wanted.clone()));
        study.record(&barren, yield_and_cost);
        let best = points_of(&study.rounds(30, yield_and_cost)).iter().map(rare_yield).fold(0.0, f64::max);
        assert!(best >= 30.0, "{wanted}: {best}");
    }
}

#[test]
fn the_default_looks_around_while_results_are_only_noise() {
    let objectives = [objective("y", "MAXIMIZE").with(json!({"noise_sd": 1}))];
    let (study, mut random) = (Study::start(maximize(cube(3)).with(json!({"objectives": objectives}))), Random(3));
    study.import(spread(60, 3).into_iter().map(|point| (point, random.normal())));
    let rules = column(&study.ask(8), "chosen_by");
    assert_eq!(rules.iter().filter(|rule| *rule == "ivr").count(), 6, "{rules:?}");
}

#[test]
fn no_experiments_are_spent_on_an_impurity_below_zero() {
    let objectives = [objective("y", "MINIMIZE"), objective("impurity", "MINIMIZE")];
    let study = Study::start(minimize(cube(3)).with(json!({"objectives": objectives})));
    // The front lies between x0 = 0.5 and 0.8. All below is as pure as can be, and worse.
    let measure = |point: &Value| {
        let y = distance(point, &at(&[0.8, 0.4, 0.6])).powi(2);
        json!({"y": y, "impurity": (point["x0"].num() - 0.5).max(0.0)})
    };
    study.record(&spread(20, 3), measure);
    let places = numbers(&study.rounds(20, measure), "x0");
    assert!(places.iter().filter(|x| **x < 0.4).count() <= 3, "{places:?}");
}

#[test]
fn the_one_result_that_meets_a_minimum_is_not_taken_for_a_diverged_run() {
    let study = Study::start(minimize(cube(1)).with(json!({"limits": [{"metric": "gain", "min": 20}]})));
    let points: Vec<_> = (0..=10).map(|i| at(&[f64::from(i) / 10.0])).collect();
    let gain = |x: f64| if x == 0.7 { 80.0 } else { 1e-6 * (1.0 + x) };
    study.record(&points, |point| json!({"y": point["x0"], "gain": gain(point["x0"].num())}));
    assert!(study.predict(&[at(&[0.7])], &Value::Null)[0]["metrics"]["gain"]["high"].num() > 20.0);
}

#[test]
fn a_result_exactly_at_its_limit_is_believed_to_keep_it() {
    let server = Server::start();
    for (limit, good, bad) in [(at_most("check", 0.0), 0, 2), (json!({"metric": "check", "min": 1}), 1, 0)] {
        let study = server.create(maximize(cube(2)).with(json!({"limits": [limit]})));
        let check = |point: &Value| if point["x0"].num() < 0.6 { good } else { bad };
        study.record(&spread(30, 2), |point| json!({"y": point["x0"], "check": check(point)}));
        assert!(study.feasibility(at(&[0.2, 0.5])) > 0.9 && study.feasibility(at(&[0.9, 0.5])) < 0.1, "{limit}");
        let shown = study.call("Best", json!({}))["predicted"].take();
        assert_near(shown["parameters"]["x0"].num(), 0.6, 0.05, "the optimum");
        assert_near(shown["metrics"]["check"]["estimate"].num(), good.into(), 0.35, "the estimate at the optimum");
    }
}

#[test]
fn a_metric_that_is_always_the_same_and_within_its_limits_holds_nothing_back() {
    let server = Server::start();
    for (limit, value) in [(json!({"min": 297, "max": 299}), 298), (json!({"max": 0}), 0), (json!({"min": 99}), 100)] {
        let study = server.create(minimize(cube(3)).with(json!({"limits": [limit.with(json!({"metric": "check"}))]})));
        let optimum = at(&[0.9, 0.15, 0.8]);
        study.rounds(25, |point| json!({"y": distance(point, &optimum).powi(2), "check": value}));
        assert!(distance(&study.best()["parameters"], &optimum) < 0.05, "{value}");
        assert!(study.feasibility(optimum) > 0.9, "{value}");
    }
}
