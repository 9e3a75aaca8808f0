//! Tell and TellBatch.

use prost_reflect::DynamicMessage;
use prost_types::Struct;

use crate::harness::*;

#[test]
fn a_tell_records_metrics_note_and_labels() {
    let study = Study::start(minimize(cube(1)));
    let asked = study.ask_one();
    let outcome = json!({"metrics": {"y": 0, "minutes": 12.5}, "note": "cloudy", "labels": {"plate": "7"}});
    let reply = study.call("Tell", outcome.clone().with(json!({"trial": 1})));
    let told_at = reply["trial"]["told_at"].text();
    assert_eq!(reply["trial"], asked.with(outcome).with(json!({"state": "COMPLETED", "told_at": told_at})));
    assert_eq!(reply["warnings"], json!([]));
}

#[test]
fn nan_from_a_simulation_makes_a_trial_infeasible() {
    let study = Study::start(minimize(cube(2)));
    let values = [json!(1.2), json!("NaN"), json!("Infinity"), json!("-Infinity"), json!(0.8)];
    let results = study.ask(5).into_iter().zip(values).map(|(t, y)| json!({"trial": t["id"], "metrics": {"y": y}}));
    study.call("TellBatch", json!({"results": Value::from_iter(results)}));
    for _ in 0..2 {
        study.ask_one();
        let states = column(&study.trials()[..5], "state");
        assert_eq!(states, ["COMPLETED", "INFEASIBLE", "INFEASIBLE", "INFEASIBLE", "COMPLETED"]);
        assert_eq!(study.best()["metrics"]["y"], 0.8);
        study.server.restart();
    }
}

#[test]
fn a_nan_sent_as_a_number_is_infeasible_too_and_can_be_repeated() {
    let study = Study::start(minimize(cube(1)));
    study.ask_one();
    // JSON cannot carry it, but a generated client can.
    let mut request = message("Tell", json!({"study": study.spec["name"], "trial": 1, "metrics": {}}));
    let metrics: &mut DynamicMessage = request.get_field_by_name_mut("metrics").unwrap().as_message_mut().unwrap();
    metrics.transcode_from(&Struct { fields: [("y".to_owned(), f64::NAN.into())].into() }).unwrap();
    for _ in 0..2 {
        assert_eq!(to_json(&study.server.send("Tell", request.clone()).unwrap())["trial"]["state"], "INFEASIBLE");
    }
}

#[test]
fn a_missing_value_is_not_zero() {
    let study = Study::start(minimize(cube(1)));
    let pending = study.ask(1);
    let empty = [("y", json!({"trial": 1, "metrics": {"y": null}})), ("y", json!({"trial": 1}))];
    assert_each_refused(Code::InvalidArgument, empty, |request| study.try_call("Tell", request));

    let rows = [json!(1), json!("NaN"), json!(3)].map(|y| json!({"parameters": at(&[0.5]), "metrics": {"y": y}}));
    assert_refused(study.try_call("TellBatch", json!({"results": rows})), Code::InvalidArgument, "results[1]");
    assert_eq!(study.trials(), pending);
}

#[test]
fn an_imported_nan_is_accepted_when_the_state_says_what_it_means() {
    let study = Study::start(minimize(cube(1)));
    for state in ["INFEASIBLE", "ABANDONED"] {
        let reply = study.call("Tell", json!({"parameters": at(&[0.5]), "metrics": {"y": "NaN"}, "state": state}));
        assert_eq!(reply["trial"]["state"], state);
    }
}

#[test]
fn the_state_of_a_closed_trial_does_not_change() {
    let study = Study::start(minimize(cube(1)));
    let states = ["COMPLETED", "INFEASIBLE", "ABANDONED"];
    for state in states {
        let tell = json!({"trial": study.ask_one()["id"], "metrics": {"y": 1}});
        let closed = study.call("Tell", tell.clone().with(json!({"state": state})));
        let others = states.iter().filter(|other| **other != state).map(|other| (state, json!({"state": other})));
        assert_each_refused(Code::FailedPrecondition, others, |other| study.try_call("Tell", tell.clone().with(other)));
        assert_eq!(study.call("Tell", tell)["trial"], closed["trial"]);
    }
}

#[test]
fn numbers_and_strings_are_read_as_the_parameter_needs() {
    let study = Study::start(minimize([real("t", 20.0, 80.0), integer("n", 1, 9), categorical("rack", &["3", "2.5"])]));
    study.import([(json!({"t": "60", "n": "4", "rack": 3}), 1.0), (json!({"t": "2.25e1", "n": 5, "rack": 2.5}), 2.0)]);
    let expected = [json!({"t": 60, "n": 4, "rack": "3"}), json!({"t": 22.5, "n": 5, "rack": "2.5"})];
    assert_eq!(points_of(&study.trials()), expected);
    assert_eq!(study.belief(json!({"t": "60", "n": "4", "rack": 3})), study.belief(expected[0].clone()));
}

#[test]
fn further_metrics_may_follow_but_not_contradict() {
    let study = Study::start(minimize(cube(1)));
    study.run(1, |_| 1.0);
    let later = study.call("Tell", json!({"trial": 1, "metrics": {"purity": 99}}));
    assert_eq!(later["trial"]["metrics"], json!({"y": 1, "purity": 99}));
    let contradiction = study.try_call("Tell", json!({"trial": 1, "metrics": {"colour": 3, "purity": 98}}));
    assert_refused(contradiction, Code::FailedPrecondition, "purity");
    assert_eq!(study.trials(), [later["trial"].clone()]);
}

#[test]
fn a_trial_lacking_an_objective_qualifies_for_best_once_it_arrives() {
    let objectives = [objective("y", "MINIMIZE"), objective("purity", "LEARN")];
    let study = Study::start(minimize(cube(1)).with(json!({"objectives": objectives})));
    study.ask(2);
    study.call("Tell", json!({"trial": 1, "metrics": {"y": 5, "purity": 90}}));
    let partial = study.call("Tell", json!({"trial": 2, "metrics": {"y": 1, "purity": null}}));
    assert_eq!(partial["trial"]["state"], "COMPLETED");
    assert_eq!(partial["trial"]["missing_metrics"], json!(["purity"]));
    assert_eq!(warnings(&partial), ["missing_metric"]);
    assert_eq!(study.best()["id"], 1);

    let whole = study.call("Tell", json!({"trial": 2, "metrics": {"purity": 95}}));
    assert_eq!(whole["trial"]["missing_metrics"], json!([]));
    assert_eq!(study.best()["id"], 2);
}

#[test]
fn what_was_really_run_replaces_what_was_suggested() {
    let study = Study::start(minimize([stepped("mass", 0.0, 50.0, 0.5), real("t", 20.0, 80.0)]));
    let asked = study.ask(3);
    let tell =
        |id: u32, point: &Value| study.call("Tell", json!({"trial": id, "parameters": point, "metrics": {"y": id}}));

    let outside = tell(1, &json!({"mass": 50.37}));
    assert_eq!(outside["trial"]["parameters"], asked[0]["parameters"].clone().with(json!({"mass": 50.37})));
    assert_eq!(outside["trial"]["suggested"], asked[0]["parameters"]);
    assert_eq!((warnings(&outside), &outside["warnings"][0]["trial"]), (vec!["outside_bounds"], &json!(1)));

    let off_grid = tell(2, &json!({"mass": 20.37}));
    assert_eq!(off_grid["trial"]["parameters"]["mass"], 20.37);
    assert!(!warnings(&off_grid).contains(&"outside_bounds"));

    assert!(tell(3, &asked[2]["parameters"])["trial"]["suggested"].is_null());
    study.assert_counts(json!({"completed": 3}));
    assert_eq!(study.best()["id"], 1, "a suggested trial qualifies wherever it was run");

    assert_eq!(tell(1, &json!({"mass": 50.37}))["trial"], outside["trial"]);
    let moved = study.try_call("Tell", json!({"trial": 1, "parameters": {"mass": 49}, "metrics": {"y": 1}}));
    assert_refused(moved, Code::FailedPrecondition, "mass");
}

#[test]
fn a_batch_returns_ids_in_the_order_of_its_results() {
    let study = Study::start(minimize(cube(1)));
    study.ask(2);
    let new = json!({"parameters": at(&[0.25]), "metrics": {"y": 3}});
    let results = json!([{"trial": 2, "metrics": {"y": 2}}, new, {"trial": 1, "state": "ABANDONED"}, new]);
    assert_eq!(study.call("TellBatch", json!({"results": results}))["trials"], json!([2, 3, 1, 4]));
    study.assert_counts(json!({"completed": 3, "abandoned": 1}));
}

#[test]
fn a_batch_is_recorded_whole_or_not_at_all() {
    let study = Study::start(minimize(cube(1)));
    study.run(1, |_| 1.0);
    study.ask_one();
    let before = study.trials();
    for (code, last) in [
        (Code::InvalidArgument, json!({"parameters": {"x9": 0.5}, "metrics": {"y": 1}})),
        (Code::NotFound, json!({"trial": 99, "metrics": {"y": 1}})),
        (Code::FailedPrecondition, json!({"trial": 1, "metrics": {"y": 7}})),
        // This one contradicts the batch's own first row.
        (Code::FailedPrecondition, json!({"trial": 2, "metrics": {"y": 7}})),
    ] {
        let results = json!([{"trial": 2, "metrics": {"y": 2}}, {"parameters": at(&[0.5]), "metrics": {"y": 3}}, last]);
        assert_refused(study.try_call("TellBatch", json!({"results": results})), code, "results[2]");
        assert_eq!(study.trials(), before);
    }
    study.server.restart();
    assert_eq!(study.trials(), before);
    assert_eq!(study.ask_one()["id"], 3);
}

#[test]
fn a_later_note_is_kept_unless_it_repeats_whole_lines() {
    let study = Study::start(minimize(cube(1)));
    let trial = study.tell(&study.ask_one(), 1.0);
    for note in ["not contaminated", "contaminated", "not contaminated", "not contaminated\ncontaminated"] {
        study.call("Tell", json!({"trial": 1, "note": note}));
    }
    assert_eq!(study.trial(&trial["id"])["note"], "not contaminated\ncontaminated");
}
