//! A bad call on a good study is refused with the name of what is wrong, and changes nothing.

use crate::{bad_specs::bad_rules, harness::*};

fn good_point() -> Value {
    json!({"heat": 60, "rate": 0.01, "solvent": "water"})
}

/// Sends each request to a study in which trial 1 is completed and trial 2 is pending.
#[track_caller]
fn assert_calls_refused<'a>(method: &str, code: Code, table: impl IntoIterator<Item = (&'a str, Value)>) {
    let solvent = categorical("solvent", &["water", "ethanol"]);
    let study = Study::start(minimize([real("heat", 20.0, 80.0), log_real("rate", 1e-3, 1.0), solvent]));
    study.import([(good_point(), 1.0)]);
    study.ask_one();
    let before = (study.server.studies(), study.trials());
    assert_each_refused(code, table, |request| study.try_call(method, request));
    assert_eq!((study.server.studies(), study.trials()), before);
}

fn bad_points() -> [(&'static str, Value); 12] {
    let changed = |changes: Value| good_point().with(changes);
    [
        ("heat", json!({"rate": 0.01, "solvent": "water"})),
        ("colour", changed(json!({"colour": 1}))),
        ("heat", changed(json!({"heat": "warm"}))),
        ("heat", changed(json!({"heat": ""}))),
        ("heat", changed(json!({"heat": "NaN"}))),
        ("heat", changed(json!({"heat": "Infinity"}))),
        ("heat", changed(json!({"heat": null}))),
        ("heat", changed(json!({"heat": [60]}))),
        ("rate", changed(json!({"rate": 0}))),
        ("rate", changed(json!({"rate": -1}))),
        ("solvent", changed(json!({"solvent": "mercury"}))),
        ("solvent", changed(json!({"solvent": 0}))),
    ]
}

#[test]
fn every_call_on_an_unknown_study_is_not_found() {
    let server = Server::start();
    let result = json!({"trial": 1, "metrics": {"y": 1}});
    for (method, request) in [
        ("GetStudy", json!({})),
        ("DeleteStudy", json!({})),
        ("Ask", json!({})),
        ("Tell", result.clone()),
        ("TellBatch", json!({"results": [result]})),
        ("GetTrial", json!({"trial": 1})),
        ("ListTrials", json!({})),
        ("Best", json!({})),
        ("Predict", json!({"points": [good_point()]})),
    ] {
        assert_refused(server.try_call(method, request.with(json!({"study": "ghost"}))), Code::NotFound, "ghost");
    }
    assert!(server.studies().is_empty());
}

#[test]
fn an_unknown_trial_is_not_found() {
    let ids = [("77", 77), ("0", 0), ("4294967295", u32::MAX)];
    assert_calls_refused("GetTrial", Code::NotFound, ids.map(|(word, id)| (word, json!({"trial": id}))));
    assert_calls_refused(
        "Tell",
        Code::NotFound,
        ids.map(|(word, id)| (word, json!({"trial": id, "metrics": {"y": 1}}))),
    );
}

#[test]
fn bad_points_are_refused_by_tell_and_predict() {
    let tells = bad_points().map(|(word, point)| (word, json!({"parameters": point, "metrics": {"y": 1}})));
    assert_calls_refused("Tell", Code::InvalidArgument, tells);
    let predicts = bad_points().map(|(word, point)| (word, json!({"points": [good_point(), point]})));
    assert_calls_refused("Predict", Code::InvalidArgument, predicts);
}

#[test]
fn bad_outcomes_are_refused() {
    let table = [
        ("parameters", json!({"metrics": {"y": 1}})),
        ("metrics", json!({"trial": 2, "metrics": {"minutes": 12}})),
        ("metrics", json!({"trial": 2, "state": "COMPLETED"})),
        ("metrics", json!({"trial": 2, "metrics": {"y": "high"}})),
        ("metrics", json!({"trial": 2, "metrics": {"y": {"value": 1}}})),
        ("minutes", json!({"trial": 2, "metrics": {"y": 1, "minutes": [12]}})),
        ("state", json!({"trial": 2, "metrics": {"y": 1}, "state": "PENDING"})),
        ("state", json!({"trial": 2, "metrics": {"y": 1}, "state": 99})),
        ("colour", json!({"trial": 2, "metrics": {"y": 1}, "parameters": {"colour": 1}})),
        ("solvent", json!({"trial": 2, "metrics": {"y": 1}, "parameters": {"solvent": "mercury"}})),
        ("state", json!({"parameters": good_point(), "metrics": {"y": "Infinity"}})),
        ("metrics", json!({"parameters": good_point(), "metrics": {"y": "NaN"}, "state": "COMPLETED"})),
    ];
    assert_calls_refused("Tell", Code::InvalidArgument, table);
}

#[test]
fn a_metric_that_differs_from_an_objective_only_in_case_is_refused() {
    let table =
        [json!({"Y": 1}), json!({"y": 1, "Y": 1})].map(|metrics| ("Y", json!({"trial": 2, "metrics": metrics})));
    assert_calls_refused("Tell", Code::InvalidArgument, table);
}

#[test]
fn the_results_of_a_batch_carry_no_study_or_request_id() {
    let batch = |field: &str| json!({"results": [{"trial": 2, "metrics": {"y": 1}, field: "other"}]});
    assert_calls_refused(
        "TellBatch",
        Code::InvalidArgument,
        ["study", "request_id"].map(|field| (field, batch(field))),
    );
}

#[test]
fn bad_rules_are_refused_by_ask_and_predict() {
    assert_calls_refused(
        "Ask",
        Code::InvalidArgument,
        bad_rules().map(|(word, rule)| (word, json!({"acquisition": rule}))),
    );
    let predicts = bad_rules().map(|(word, rule)| (word, json!({"points": [good_point()], "acquisition": rule})));
    assert_calls_refused("Predict", Code::InvalidArgument, predicts);
}

#[test]
fn bad_filters_and_page_tokens_are_refused() {
    let table = [("page_token", json!({"page_token": "not a token"})), ("state", json!({"state": 99}))];
    assert_calls_refused("ListTrials", Code::InvalidArgument, table);
}
