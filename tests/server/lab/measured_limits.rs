//! Limits on measured metrics, and metrics that arrive late or never.

use super::{calls::*, words::*};
use crate::harness::*;

fn pure_yield(dimensions: usize) -> Value {
    maximize(cube(dimensions))
        .with(json!({"objectives": [objective("yield", "MAXIMIZE")], "limits": [at_most("impurity", 2.0)]}))
}

#[test]
fn not_every_sample_is_assayed() {
    let study = Study::start(pure_yield(1));
    let points: Vec<_> = (1..=20).map(|i| at(&[f64::from(i) / 20.0])).collect();
    let told = study.record(&points, |point| {
        let x = point["x0"].num();
        json!({"yield": 100.0 * x, "impurity": (x < 0.36).then_some(x)})
    });
    assert_eq!(warnings(&told), ["missing_metric"; 13]);
    study.assert_counts(json!({"completed": 20}));
    let missing = column(&study.trials(), "missing_metrics");
    assert_eq!(missing, [vec![json!([]); 7], vec![json!(["impurity"]); 13]].concat());
    assert_eq!((&study.fit("yield")["results"], &study.fit("impurity")["results"]), (&json!(20), &json!(7)));
    let belief = &study.predict(&[at(&[0.925])], &Value::Null)[0]["metrics"]["yield"];
    assert_near(belief["estimate"].num(), 92.5, 0.5, "a yield between two unassayed samples");

    let leaders = |study: &Study| {
        let best = study.call("Best", json!({}));
        [best["observed"][0]["id"].num(), best["recommended"][0]["trial"].num()]
    };
    assert_eq!(leaders(&study), [7.0; 2]);
    study.server.restart();
    let late = study.call("Tell", json!({"trial": 15, "metrics": {"impurity": 0.75}}));
    assert_eq!((&late["trial"]["missing_metrics"], &late["warnings"]), (&json!([]), &json!([])));
    assert_eq!(leaders(&study), [15.0; 2]);
    assert_eq!(study.fit("impurity")["results"], 8);
}

#[test]
fn a_limited_metric_alone_completes_a_trial_and_one_never_measured_stops_nothing() {
    let server = Server::start();
    for (measured, missing) in [("impurity", "yield"), ("yield", "impurity")] {
        let study = server.create(pure_yield(2));
        assert_distinct(&points_of(&study.rounds(10, |point| json!({measured: bowl(point)}))));
        assert_eq!(study.trial(&json!(10))["missing_metrics"], json!([missing]));
        assert_eq!(study.call("Best", json!({}))["observed"], json!([]));
    }
}

#[test]
fn only_a_result_within_its_limits_qualifies_and_the_bounds_are_included() {
    let study = Study::start(minimize(cube(1)).with(json!({"limits": [{"metric": "ph", "min": 6, "max": 8}]})));
    for (y, ph, best) in [(0.9, 5.9, None), (0.8, 6.0, Some(2)), (0.7, 8.0, Some(3)), (0.1, 8.1, Some(3))] {
        study.record(&[at(&[y])], |_| json!({"y": y, "ph": ph}));
        assert_eq!(study.best()["id"], json!(best));
    }
}

#[test]
fn every_optimising_rule_finds_the_optimum_on_the_edge_of_a_limit() {
    let server = Server::start();
    // The best allowed yield is 0.707, at (0.354, 0.354).
    let measure = |p: &Value| json!({"yield": coordinates(p).iter().sum::<f64>(), "impurity": 4.0 * distance(p, &at(&[0.0, 0.0]))});
    for rule in each_rule().into_iter().filter(|r| *r != rule("max_unc") && *r != rule("ivr")) {
        let study = server.create(pure_yield(2).with(json!({"acquisition": rule})));
        study.rounds(25, measure);
        let best = study.call("Best", json!({}));
        assert_near(best["observed"][0]["metrics"]["yield"].num(), 0.707, 0.04, &rule);
        let predicted = measure(&best["predicted"]["parameters"]);
        assert!(predicted["impurity"].num() < 2.05 && predicted["yield"].num() > 0.65, "{rule}: {predicted}");
    }
}

#[test]
fn every_rule_seeks_a_feasible_point_before_one_is_known() {
    let server = Server::start();
    // Under 1% of the box is allowed, far from where the yield is best.
    let measure =
        |p: &Value| json!({"yield": -bowl(p), "impurity": 1.75 + 100.0 * distance(p, &at(&[0.85, 0.7])).powi(2)});
    for rule in each_rule() {
        let study = server.create(pure_yield(2).with(json!({"acquisition": rule})));
        study.record(&spread(6, 2), measure);
        assert!(study.best().is_null());
        study.rounds(14, measure);
        assert!(!study.best().is_null(), "{rule} found none");
    }
}

#[test]
fn an_objective_may_be_limited_too() {
    let objectives = [objective("yield", "MAXIMIZE"), objective("cost", "MINIMIZE")];
    let study =
        Study::start(maximize(cube(1)).with(json!({"objectives": objectives, "limits": [at_most("cost", 0.5)]})));
    study.record(&[0.1, 0.4, 0.6, 0.9].map(|x| at(&[x])), |point| json!({"yield": point["x0"], "cost": point["x0"]}));
    let best = study.call("Best", json!({}));
    assert_eq!(sorted_ids(&best["observed"], "id"), [1, 2]);
    assert_eq!(sorted_ids(&best["recommended"], "trial"), [1, 2]);
}

#[test]
fn an_optimum_that_is_expected_to_break_a_limit_comes_with_a_warning() {
    let study = Study::start(pure_yield(1));
    let record = |places: &[f64], impurity: f64| {
        let points = Vec::from_iter(places.iter().map(|x| at(&[*x])));
        study.record(&points, |point| json!({"yield": point["x0"], "impurity": impurity + point["x0"].num()}));
        study.call("Best", json!({}))
    };
    assert_eq!(warnings(&record(&[0.0, 0.2, 0.4, 0.6], 5.0)), ["limits_not_met"]);
    assert!(warnings(&record(&[1.0], 0.0)).is_empty());
}

#[test]
fn feasibility_is_unknown_until_a_limited_metric_has_a_result() {
    let study = Study::start(pure_yield(1));
    study.record(&spread(5, 1), |point| json!({"yield": point["x0"]}));
    assert!(study.predict(&[at(&[0.5])], &Value::Null)[0]["feasibility"].is_null());
    study.record(&[at(&[0.5])], |_| json!({"yield": 0.5, "impurity": 1}));
    assert!(study.feasibility(at(&[0.5])) > 0.5);
}

#[test]
fn suggestions_keep_away_from_where_a_limited_metric_blows_up() {
    let server = Server::start();
    for blown in ["Infinity", "-Infinity", "NaN"] {
        let study = server.create(pure_yield(1));
        let measure = |point: &Value| json!({"yield": point["x0"], "impurity": if point["x0"].num() > 0.6 { json!(blown) } else { json!(1) }});
        let places = numbers(&study.rounds(24, measure), "x0");
        assert!(places[12..].iter().filter(|x| **x > 0.7).count() <= 2, "{blown}: {places:?}");
        assert_near(study.best()["parameters"]["x0"].num(), 0.57, 0.03, blown);
    }
}

#[test]
fn a_study_goes_on_while_its_limited_metric_has_only_blown_up() {
    let study = Study::start(pure_yield(2));
    assert_distinct(&points_of(&study.rounds(12, |point| json!({"yield": bowl(point), "impurity": "Infinity"}))));
    assert!(study.best().is_null());
}
