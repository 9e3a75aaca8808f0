//! Each stated limit is accepted, and one more is refused.

use prost::Message;

use crate::harness::*;

/// Checks that `spec(limit + 1)` is refused naming `word`, and returns the study of `spec(limit)`.
#[track_caller]
fn largest_study(limit: usize, word: &str, spec: impl Fn(usize) -> Value) -> Study {
    let server = Server::start();
    let too_large = spec(limit + 1).with(json!({"name": "too-large"}));
    assert_refused(server.try_call("CreateStudy", json!({"spec": too_large})), Code::InvalidArgument, word);
    assert!(server.studies().is_empty());
    server.create(spec(limit))
}

/// Checks that `request(limit + 1)` is refused naming `word`, and returns the reply to `request(limit)`.
#[track_caller]
fn largest_call(study: &Study, method: &str, limit: usize, word: &str, request: impl Fn(usize) -> Value) -> Value {
    let before = study.server.studies();
    assert_refused(study.try_call(method, request(limit + 1)), Code::InvalidArgument, word);
    assert_eq!(study.server.studies(), before);
    study.call(method, request(limit))
}

#[test]
fn a_study_name_has_up_to_128_characters() {
    let study = Study::start(minimize(cube(1)).with(json!({"name": "n".repeat(128)})));
    assert_eq!(study.ask_one()["id"], 1);
}

#[test]
fn a_study_has_up_to_200_parameters() {
    let study = largest_study(200, "parameters", |count| minimize(cube(count)));
    assert_ne!(study.run(12, bowl)[11]["chosen_by"], "initial");
}

#[test]
fn a_parameter_has_up_to_10_000_options() {
    let study = largest_study(10_000, "ligand", |count| {
        let options: Vec<_> = (0..count).map(|i| format!("L{i}")).collect();
        minimize([json!({"name": "ligand", "categorical": {"options": options}})])
    });
    assert_distinct(&points_of(&study.run(8, |p| p["ligand"].text()[1..].parse().unwrap())));
}

#[test]
fn a_parameter_has_up_to_10_000_levels() {
    let levels = |count: usize| Vec::from_iter((0..count).map(|i| (i as f64).sqrt()));
    let study = largest_study(10_000, "vial", |count| minimize([discrete("vial", &levels(count))]));
    assert_distinct(&points_of(&study.run(8, bowl)));
}

#[test]
fn a_study_has_up_to_8_objectives() {
    let study = largest_study(8, "objectives", |count| {
        let objectives: Vec<_> = (0..count).map(|i| objective(&format!("x{i}"), "LEARN")).collect();
        minimize([real("t", 0.0, 1.0)]).with(json!({"objectives": objectives}))
    });
    for (i, metrics) in spread(6, 8).iter().enumerate() {
        study.call("Tell", json!({"parameters": {"t": i as f64 / 5.0}, "metrics": metrics}));
    }
    assert_eq!(study.ask_one()["predicted"].as_object().unwrap().len(), 8);
}

#[test]
fn an_ask_gives_up_to_2000_trials() {
    let study = Study::start(minimize(cube(3)));
    study.import_from(&spread(20, 3), bowl);
    let reply = largest_call(&study, "Ask", 2000, "count", |count| json!({"count": count}));
    assert_eq!(reply["trials"].list().len(), 2000);
    study.assert_in_space(reply["trials"].list());
    assert_distinct(&points_of(&study.trials()));
}

#[test]
fn an_ask_whose_reply_would_not_fit_a_client_leaves_no_trial() {
    let study = Study::start(minimize(cube(200)));
    assert_refused(study.try_call("Ask", json!({"count": 2000})), Code::InvalidArgument, "count");
    study.assert_counts(json!({}));
    assert_eq!(study.ask_one()["id"], 1);
}

#[test]
fn a_batch_has_up_to_250_000_results() {
    let study = Study::start(minimize(cube(1)));
    // Outside the bounds, so that the reply must find room for the warnings too.
    let result = json!({"parameters": at(&[1.5]), "metrics": {"y": 1}});
    largest_call(&study, "TellBatch", 250_000, "results", |count| json!({"results": vec![&result; count]}));
    study.assert_counts(json!({"completed": 250_000}));
}

#[test]
fn a_predict_has_up_to_10_000_points() {
    let study = Study::start(minimize(cube(2)));
    study.import_from(&spread(10, 2), bowl);
    let reply = largest_call(&study, "Predict", 10_000, "points", |count| json!({"points": spread(count, 2)}));
    assert_eq!(reply["points"].list().len(), 10_000);
}

#[test]
fn a_rule_draws_up_to_4096_samples() {
    let study = Study::start(minimize(cube(1)));
    study.import_from(&spread(6, 1), bowl);
    for name in ["rovr", "mes", "jes"] {
        let reply = largest_call(&study, "Ask", 4096, "samples", |n| json!({"acquisition": {name: {"samples": n}}}));
        assert_eq!(reply["trials"][0]["acquisition"][name]["samples"], 4096);
    }
}

#[test]
fn a_request_has_up_to_64_mib() {
    const ROWS: usize = 10_000;
    let study = Study::start(minimize(cube(1)));
    let padded = |padding: usize| {
        let note = |row: usize| "n".repeat(1000 + (padding + row) / ROWS);
        let results = (0..ROWS).map(|row| json!({"parameters": at(&[0.5]), "metrics": {"y": 1}, "note": note(row)}));
        json!({"study": study.spec["name"], "results": Value::from_iter(results)})
    };
    let unpadded = message("TellBatch", padded(0)).encoded_len();
    largest_call(&study, "TellBatch", 64 << 20, "MiB", |bytes| padded(bytes - unpadded));
    study.assert_counts(json!({"completed": ROWS}));
}

#[test]
fn a_trial_that_no_client_could_read_back_is_refused() {
    let study = Study::start(minimize(cube(1)));
    let huge = "n".repeat(5 << 20);
    let table = [("note", json!({"note": huge})), ("labels", json!({"labels": {"log": huge}}))];
    assert_each_refused(Code::InvalidArgument, table, |extra| {
        let result = extra.with(json!({"parameters": at(&[0.5]), "metrics": {"y": 1}}));
        study.try_call("TellBatch", json!({"results": [result]}))
    });
    study.assert_counts(json!({}));
}
