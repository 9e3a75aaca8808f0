//! Studies that suggest only the points given to AddCandidates.

use super::{calls::*, words::*};
use crate::harness::*;

fn pooled(dimensions: usize) -> Value {
    minimize(cube(dimensions)).with(json!({"pool": true}))
}

fn candidate_count(reply: &Value) -> f64 {
    reply["study"]["counts"]["candidates"].num()
}

#[test]
fn each_candidate_is_suggested_once_and_more_may_follow() {
    let (study, candidates) = (Study::start(pooled(2)), spread(15, 2));
    assert_eq!(study.shortfall(json!({})), (0, "SPACE_EXHAUSTED".into()));
    for arrival in candidates.chunks(12) {
        study.add_candidates(arrival);
        let suggested = points_of(&study.rounds(arrival.len(), |point| json!({"y": bowl(point)})));
        assert!(arrival.iter().all(|candidate| suggested.contains(candidate)), "{suggested:?}");
        assert_eq!(study.shortfall(json!({})), (0, "SPACE_EXHAUSTED".into()));
        study.server.restart();
    }
}

#[test]
fn a_point_already_in_the_pool_is_skipped() {
    let study = Study::start(pooled(1));
    assert_eq!(candidate_count(&study.add_candidates(&[at(&[0.5]), at(&[0.0]), at(&[0.5])])), 2.0);
    assert_eq!(candidate_count(&study.add_candidates(&[json!({"x0": "0.5"}), at(&[-0.0]), at(&[0.7])])), 3.0);
    study.server.restart();
    assert_eq!(candidate_count(&study.call("GetStudy", json!({}))), 3.0);
    assert_eq!(study.server.studies()[0]["counts"]["candidates"], 3);
}

#[test]
fn imported_and_pending_candidates_are_taken_and_an_abandoned_one_is_free_again() {
    let (study, candidates) = (Study::start(pooled(2)), spread(4, 2));
    study.import_from(&candidates[..1], bowl);
    study.add_candidates(&candidates);
    study.import_from(&candidates[1..2], bowl);
    assert_eq!(study.shortfall(json!({"count": 3})), (2, "WAITING_FOR_PENDING".into()));
    let pending = &study.trials()[2];
    study.close(pending, "ABANDONED");
    assert_eq!(study.ask_one()["parameters"], pending["parameters"]);
}

#[test]
fn a_candidate_that_the_spec_rules_out_waits_until_the_spec_allows_it() {
    let mut study = Study::start(pooled(1).with(json!({"constraints": [sum_of(&["x0"], json!({"min": 0.2}))]})));
    let reply = study.add_candidates(&[0.1, 0.5, 1.5].map(|x| at(&[x])));
    assert_eq!((candidate_count(&reply), warnings(&reply)), (3.0, vec!["never_suggested"]));
    assert_eq!(numbers(&study.rounds(1, |_| json!({"y": 1})), "x0"), [0.5]);
    assert_eq!(study.shortfall(json!({})), (0, "SPACE_EXHAUSTED".into()));

    study.update(json!({"parameters": [real("x0", 0.0, 2.0)]}), json!({}));
    assert_eq!(numbers(&study.rounds(1, |_| json!({"y": 2})), "x0"), [1.5]);
    study.update(json!({"constraints": []}), json!({}));
    assert_eq!(numbers(&study.ask(1), "x0"), [0.1]);
}

#[test]
fn the_best_of_a_large_pool_is_found_and_predicted() {
    let (study, candidates) = (Study::start(pooled(4)), spread(20_000, 4));
    for part in candidates.chunks(10_000) {
        study.add_candidates(part);
    }
    let best = candidates.iter().min_by(|a, b| bowl(a).total_cmp(&bowl(b))).unwrap();
    let suggested = points_of(&study.rounds(30, |point| json!({"y": bowl(point)})));
    assert!(suggested.iter().all(|point| candidates.contains(point)));
    assert!(suggested.contains(best));
    assert!(candidates.contains(&study.call("Best", json!({}))["predicted"]["parameters"]));
}

#[test]
fn pins_and_a_shared_parameter_choose_among_the_candidates() {
    let parameters = [discrete("heat", &[30.0, 60.0, 90.0]), real("x", 0.0, 1.0)];
    let study = Study::start(minimize(parameters).with(json!({"pool": true})));
    // Only 60 has candidates enough for a plate of 8.
    let wells = [(30, 3), (60, 10), (90, 4)].into_iter().flat_map(|(heat, count)| (1..=count).map(move |i| (heat, i)));
    let candidates: Vec<_> = wells.map(|(heat, i)| json!({"heat": heat, "x": f64::from(i) / 16.0})).collect();
    study.add_candidates(&candidates);

    study.suggest(json!({"count": 8, "shared": ["heat"]}));
    assert_eq!(study.shortfall(json!({"count": 5, "fixed": {"heat": 30}})).0, 3);
    assert_eq!(study.shortfall(json!({"count": 5, "fixed": {"heat": 90}, "narrow": [real("x", 0.1, 0.2)]})).0, 2);
    assert!(points_of(&study.trials()).iter().all(|point| candidates.contains(point)));
}
