//! Watch gives every change once, in order, from any cursor.

use super::*;

fn next(changes: &mut impl Iterator<Item = Outcome>) -> Value {
    changes.next().unwrap().unwrap()
}

#[test]
fn a_watch_gives_the_past_and_then_each_change_as_it_comes() {
    let study = Study::start(designed(1));
    let asked = study.ask_one();
    let told = study.tell(&asked, 1.0);
    let mut changes = watch(&study, &Value::Null);
    assert_eq!([next(&mut changes)["trial"].take(), next(&mut changes)["trial"].take()], [asked, told]);

    study.tell(&json!({"id": 1}), 1.0);
    let amended = study.call("Amend", json!({"trial": 1, "metrics": {"y": 2}}));
    assert_eq!(next(&mut changes)["trial"], amended["trial"]);
    let second = study.ask_one();
    assert_eq!(next(&mut changes)["trial"], second);
}

#[test]
fn a_cursor_resumes_after_a_restart_and_in_the_middle_of_a_batch() {
    let study = Study::start(designed(1));
    let trials = study.ask(5);
    let cursor = watch(&study, &Value::Null).nth(1).unwrap().unwrap()["cursor"].take();
    study.server.restart();
    let rest: Vec<_> = watch(&study, &cursor).take(3).map(|change| change.unwrap()["trial"].take()).collect();
    assert_eq!(rest, trials[2..]);
}

#[test]
fn deleting_a_study_ends_its_watches_and_their_cursors_mean_nothing_in_the_next() {
    let study = Study::start(designed(1));
    study.ask_one();
    let mut changes = watch(&study, &Value::Null);
    let cursor = next(&mut changes)["cursor"].take();
    study.call("DeleteStudy", json!({}));
    let study = study.server.create(study.spec.clone());
    study.ask(3);
    assert_refused(changes.next().unwrap(), Code::NotFound, "study");

    let ahead = format!("{}000", next(&mut watch(&study, &Value::Null))["cursor"].text());
    let table = [cursor, json!("1"), json!("-"), json!(ahead)].map(|cursor| ("cursor", json!({"cursor": cursor})));
    assert_each_refused(Code::InvalidArgument, table, |request| study.try_call("Watch", request));
    assert_refused(study.server.try_call("Watch", json!({"study": "none"})), Code::NotFound, "none");
}

#[test]
fn a_watcher_that_stops_reading_holds_up_no_one_keeps_no_study_loaded_and_misses_nothing() {
    let study = Server::with_flags(&["--memory-mib", "1"]).create(designed(1));
    let own_connection = Client::connect(&study.server.address());
    let changes = own_connection.stream("Watch", json!({"study": study.spec["name"]})).unwrap();
    // 12 MB, which is more than the buffers between the two can take.
    let row = json!({"parameters": at(&[0.5]), "metrics": {"y": 1}, "note": "n".repeat(60_000)});
    for _ in 0..2 {
        study.call("TellBatch", json!({"results": vec![&row; 100]}));
    }
    let other = study.server.create(designed(1));
    eventually("it makes way", || {
        count(&other, "pending") == 0.0 && metric(&study.server, "asktell_loaded_studies") == Some(1.0)
    });
    assert!(changes.take(200).map(|change| change.unwrap()["trial"]["id"].take()).eq((1..=200).map(Value::from)));
}

#[test]
fn watches_are_bounded_and_one_that_leaves_makes_room() {
    let study = Server::with_flags(&["--queue", "2"]).create(designed(1));
    let mut open = vec![watch(&study, &Value::Null), watch(&study, &Value::Null)];
    study.ask_one();
    assert_refused(study.try_call("Watch", json!({})), Code::ResourceExhausted, "pause");
    open.pop();
    eventually("there is room", || study.try_call("Watch", json!({})).is_ok());
}
