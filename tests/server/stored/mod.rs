//! What a release stored opens, whole, in every later one. Each `.json` is what was answered from its `.db`.
//!
//! `0.1.db` is in format 1. `format-2.db` holds every kind of event and every field of a spec that came with format 2.

use std::fs;

use crate::harness::*;

const STORE: &[u8] = include_bytes!("0.1.db");

fn serving(bytes: &[u8]) -> Server {
    let store = Store::sqlite();
    fs::write(&store.location, bytes).unwrap();
    Server::on(&store)
}

/// A later release may add fields, but may not drop or change any.
#[track_caller]
fn assert_contains(actual: &Value, expected: &Value) {
    match expected {
        Value::Object(fields) => fields.iter().for_each(|(name, value)| assert_contains(&actual[name], value)),
        Value::Array(items) => {
            assert_eq!(actual.list().len(), items.len());
            actual.list().iter().zip(items).for_each(|(actual, expected)| assert_contains(actual, expected));
        }
        Value::Number(_) => assert_eq!(actual.as_f64(), expected.as_f64()),
        _ => assert_eq!(actual, expected),
    }
}

#[track_caller]
fn assert_same_answers_and_goes_on(store: &[u8], answers: &str) {
    let server = serving(store);
    for call in serde_json::from_str::<Value>(answers).unwrap().list() {
        assert_contains(&server.call(call["method"].as_str().unwrap(), call["request"].clone()), &call["reply"]);
    }
    for study in server.studies() {
        assert_eq!(server.call("Ask", json!({"study": study["spec"]["name"]}))["trials"].list().len(), 1);
    }
}

#[test]
fn a_store_of_release_0_1_gives_the_same_answers_and_goes_on() {
    assert_same_answers_and_goes_on(STORE, include_str!("0.1.json"));
}

#[test]
fn a_store_of_format_2_gives_the_same_answers_and_goes_on() {
    assert_same_answers_and_goes_on(include_bytes!("format-2.db"), include_str!("format-2.json"));
}

#[test]
fn a_damaged_event_is_never_misread_and_stops_no_other_study() {
    let mut store = STORE.to_vec();
    // The first study's yield of 63.25, as MessagePack stores it. SQLite may have left older copies too.
    for start in (0..store.len() - 8).filter(|start| STORE[*start..start + 8] == 63.25_f64.to_be_bytes()) {
        store[start + 1] ^= 1;
    }
    let server = serving(&store);
    assert_refused(server.try_call("Best", json!({"study": "coupling"})), Code::DataLoss, "coupling");
    assert_eq!(server.call("Ask", json!({"study": "surface"}))["trials"].list().len(), 1);
    server.call("DeleteStudy", json!({"study": "coupling"}));
}
