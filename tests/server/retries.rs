//! Repeating a call is safe.

use std::thread;

use crate::harness::*;

#[test]
fn a_repeated_tell_counts_once_and_a_contradiction_is_refused() {
    let study = Study::start(minimize(cube(1)));
    let fourth = &study.ask(4)[3];
    let told = study.tell(fourth, 1.5);
    assert_eq!(study.tell(fourth, 1.5), told);
    let contradiction = study.try_call("Tell", json!({"trial": 4, "metrics": {"y": 1.6}}));
    assert_refused(contradiction, Code::FailedPrecondition, "1.5");
    assert_eq!(study.trial(&json!(4)), told);
    study.assert_counts(json!({"pending": 3, "completed": 1}));
}

#[test]
fn an_ask_whose_reply_was_lost_can_be_sent_again_after_a_restart() {
    let study = Study::start(minimize(cube(2)));
    let lost = study.call("Ask", json!({"request_id": "w17-3"}));
    study.server.restart();
    assert_eq!(study.call("Ask", json!({"request_id": "w17-3"})), lost);
    assert_refused(study.try_call("Ask", json!({"request_id": "w17-3", "count": 2})), Code::AlreadyExists, "w17-3");
    study.assert_counts(json!({"pending": 1}));
}

#[test]
fn a_repeated_ask_returns_its_trials_as_they_now_stand() {
    let study = Study::start(minimize(cube(2)));
    let request = json!({"request_id": "plate", "count": 2});
    let first = study.call("Ask", request.clone());
    let told = study.tell(&first["trials"][0], 1.0);
    assert_eq!(study.call("Ask", request)["trials"], json!([told, first["trials"][1]]));
}

#[test]
fn copies_of_one_ask_that_race_take_effect_once() {
    let study = Study::start(minimize(cube(2)));
    study.import_from(&spread(20, 2), bowl);
    thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| assert_eq!(study.call("Ask", json!({"request_id": "race"}))["trials"][0]["id"], 21));
        }
    });
    study.assert_counts(json!({"pending": 1, "completed": 20}));
}

#[test]
fn an_ask_that_returned_nothing_does_not_use_its_id_up() {
    let study = Study::start(minimize(cube(1)).with(json!({"budget": 1})));
    let holder = study.ask_one();
    assert_eq!(study.call("Ask", json!({"request_id": "next"}))["trials"], json!([]));
    study.close(&holder, "ABANDONED");
    assert_eq!(study.call("Ask", json!({"request_id": "next"}))["trials"][0]["id"], 2);
}

#[test]
fn a_refused_call_does_not_use_its_id_up() {
    let study = Study::start(minimize(cube(1)));
    let request = json!({"request_id": "row", "parameters": at(&[0.5])});
    assert_refused(study.try_call("Tell", request.clone()), Code::InvalidArgument, "metrics");
    assert_eq!(study.call("Tell", request.with(json!({"metrics": {"y": 1}})))["trial"]["id"], 1);
}

#[test]
fn an_import_with_a_request_id_is_stored_once() {
    let study = Study::start(minimize(cube(6)));
    let request = json!({"request_id": "row-1", "parameters": spread(1, 6)[0], "metrics": {"y": 1, "a": 2, "b": 3}});
    let first = study.call("Tell", request.clone());
    study.server.restart();
    assert_eq!(study.call("Tell", request.clone()), first);
    assert_refused(study.try_call("Tell", request.with(json!({"metrics": {"y": 2}}))), Code::AlreadyExists, "row-1");
    study.assert_counts(json!({"completed": 1}));
}

#[test]
fn replicates_in_past_data_are_stored_once_and_use_no_budget() {
    let study = Study::start(minimize(cube(1)).with(json!({"budget": 2})));
    let results = [71, 74, 69].map(|y| json!({"parameters": at(&[0.5]), "metrics": {"y": y}}));
    for _ in 0..2 {
        let reply = study.call("TellBatch", json!({"request_id": "past", "results": results}));
        assert_eq!(reply["trials"], json!([1, 2, 3]));
    }
    let shorter = study.try_call("TellBatch", json!({"request_id": "past", "results": results[..2]}));
    assert_refused(shorter, Code::AlreadyExists, "past");
    study.ask(2);
    study.assert_counts(json!({"pending": 2, "completed": 3}));
}

#[test]
fn a_request_id_belongs_to_one_call_in_one_life_of_one_study() {
    let server = Server::start();
    let [study, other] = [(); 2].map(|()| server.create(minimize(cube(1))));
    study.call("Ask", json!({"request_id": "mine"}));
    let tell = json!({"request_id": "mine", "parameters": at(&[0.5]), "metrics": {"y": 1}});
    assert_refused(study.try_call("Tell", tell.clone()), Code::AlreadyExists, "mine");
    other.call("Tell", tell.clone());

    study.call("DeleteStudy", json!({}));
    server.create(study.spec.clone()).call("Tell", tell);
    study.assert_counts(json!({"completed": 1}));
}
