//! A bad Ask, Amend, update or list of candidates is refused by name, and changes nothing.

use super::{calls::*, words::*};
use crate::harness::*;

fn parameters() -> Vec<Value> {
    vec![
        real("heat", 20.0, 80.0),
        stepped("dose", 0.0, 1.0, 0.25),
        discrete("vial", &[2.0, 5.0]),
        categorical("gas", &["N2", "Ar"]),
    ]
}

fn point(changes: Value) -> Value {
    json!({"heat": 30, "dose": 0.5, "vial": 2, "gas": "N2"}).with(changes)
}

/// On a study whose trial 1 is completed, 2 infeasible and 3 pending.
#[track_caller]
fn assert_calls_refused<'a>(method: &str, code: Code, table: impl IntoIterator<Item = (&'a str, Value)>) {
    let study = Study::start(minimize(parameters()).with(json!({
        "constraints": [{"coefficients": {"heat": 1, "dose": 40}, "max": 100}],
        "forbidden": [{"gas": "Ar", "vial": 5}],
        "pool": method == "AddCandidates",
    })));
    study.import([(point(json!({})), 1.0)]);
    study.record(&[point(json!({"heat": 70}))], |_| Value::Null);
    study.call("Ask", json!({}));
    let state = || (study.server.studies(), study.trials(), study.call("GetTrial", json!({"trial": 1})));
    let before = state();
    assert_each_refused(code, table, |request| study.try_call(method, request));
    study.server.restart();
    assert_eq!(state(), before);
}

#[test]
fn bad_pins_are_refused() {
    let table = [
        ("flow", json!({"flow": 1})),
        ("heat", json!({"heat": 81})),
        ("heat", json!({"heat": "warm"})),
        ("heat", json!({"heat": "NaN"})),
        ("dose", json!({"dose": 0.3})),
        ("vial", json!({"vial": 3})),
        ("Xe", json!({"gas": "Xe"})),
        // No point has these.
        ("fixed", json!({"heat": 80, "dose": 1})),
        ("fixed", json!({"gas": "Ar", "vial": 5})),
        ("fixed", point(json!({"gas": "Ar", "vial": 5}))),
    ];
    assert_calls_refused("Ask", Code::InvalidArgument, table.map(|(word, fixed)| (word, json!({"fixed": fixed}))));
}

#[test]
fn bad_narrowings_are_refused() {
    let table = [
        ("flow", json!([real("flow", 0.0, 1.0)])),
        ("heat", json!([{"name": "heat"}])),
        ("heat", json!([real("heat", 10.0, 50.0)])),
        ("heat", json!([real("heat", 50.0, 40.0)])),
        ("heat", json!([categorical("heat", &["30"])])),
        ("heat", json!([real("heat", 20.0, 30.0), real("heat", 40.0, 50.0)])),
        ("dose", json!([real("dose", 0.3, 0.45)])),
        ("vial", json!([discrete("vial", &[2.0, 3.0])])),
        ("Xe", json!([categorical("gas", &["Xe"])])),
        ("gas", json!([categorical("gas", &[])])),
        ("narrow", json!([real("heat", 75.0, 80.0), real("dose", 0.75, 1.0)])),
    ];
    assert_calls_refused("Ask", Code::InvalidArgument, table.map(|(word, narrow)| (word, json!({"narrow": narrow}))));
}

#[test]
fn bad_sharing_and_contradicting_pins_are_refused() {
    let table = [
        ("flow", json!({"shared": ["flow"]})),
        ("shared", json!({"count": 2, "shared": ["heat", "dose", "vial"], "fixed": {"gas": "N2"}})),
        ("heat", json!({"fixed": {"heat": 70}, "narrow": [real("heat", 20.0, 30.0)]})),
        ("flow", json!({"fixed": {"flow": 1}, "preview": true})),
    ];
    assert_calls_refused("Ask", Code::InvalidArgument, table);
}

#[test]
fn bad_errors_are_refused() {
    let errors =
        [json!({"y": -1}), json!({"y": "NaN"}), json!({"y": "Infinity"}), json!({"y": "small"}), json!({"ph": 1})];
    for (method, trial) in [("Tell", 3), ("Amend", 1)] {
        let table =
            errors.iter().map(|errors| ("errors", json!({"trial": trial, "metrics": {"y": 2}, "errors": errors})));
        assert_calls_refused(method, Code::InvalidArgument, table);
    }
}

#[test]
fn bad_amendments_are_refused() {
    let table = [
        ("y", json!({"trial": 1, "metrics": {"y": null}})),
        ("y", json!({"trial": 1, "metrics": {"y": "high"}})),
        ("Y", json!({"trial": 1, "metrics": {"Y": 2}})),
        ("y", json!({"trial": 2, "state": "COMPLETED"})),
        ("flow", json!({"trial": 1, "parameters": {"flow": 2}})),
        ("Xe", json!({"trial": 1, "parameters": {"gas": "Xe"}})),
        ("state", json!({"trial": 1, "state": "PENDING"})),
        ("state", json!({"trial": 1, "state": "EXPIRED"})),
        ("reason", json!({"trial": 1, "metrics": {"y": 2}, "reason": "r".repeat(70_000)})),
    ];
    assert_calls_refused("Amend", Code::InvalidArgument, table);
    assert_calls_refused("Amend", Code::NotFound, [("9", json!({"trial": 9, "metrics": {"y": 2}}))]);
    assert_calls_refused("Amend", Code::FailedPrecondition, [("Tell", json!({"trial": 3, "metrics": {"y": 2}}))]);
}

#[test]
fn bad_updates_are_refused() {
    let with = |extra: Value| replacing(json!({"parameters": ([parameters(), vec![extra]].concat())}));
    let changed = |index: usize, parameter: Value| {
        let mut parameters = parameters();
        parameters[index] = parameter;
        replacing(json!({"parameters": parameters}))
    };
    let (flow, lid) = (with(real("flow", 0.0, 1.0)), with(categorical("lid", &["on", "off"])));
    let table = [
        ("update_mask", json!({"spec": {"budget": 5}})),
        ("colour", json!({"spec": {"budget": 5}, "update_mask": "colour"})),
        ("name", replacing(json!({"name": "other"}))),
        ("seed", replacing(json!({"seed": 2}))),
        ("gas", replacing(json!({"parameters": parameters()[..3], "forbidden": []}))),
        ("objectives", replacing(json!({"objectives": []}))),
        ("vial", changed(2, categorical("vial", &["small", "large"]))),
        // The constraint that stays would leave no point.
        ("constraints", changed(0, real("heat", 110.0, 120.0))),
        ("flow", flow.clone()),
        ("flow", flow.with(json!({"backfill": {"flow": "fast"}}))),
        ("ajar", lid.with(json!({"backfill": {"lid": "ajar"}}))),
        ("heat", replacing(json!({"budget": 5})).with(json!({"backfill": {"heat": 30}}))),
    ];
    assert_calls_refused("UpdateStudy", Code::InvalidArgument, table);
}

#[test]
fn one_bad_candidate_refuses_them_all() {
    let table = [
        ("gas", json!({"heat": 30, "dose": 0.5, "vial": 2})),
        ("flow", point(json!({"flow": 1}))),
        ("Xe", point(json!({"gas": "Xe"}))),
        ("points[1]", point(json!({"heat": "NaN"}))),
    ];
    let table = table.map(|(word, bad)| (word, json!({"points": [point(json!({"heat": 40})), bad]})));
    assert_calls_refused("AddCandidates", Code::InvalidArgument, table);
}

#[test]
fn candidates_need_a_pool_and_every_call_needs_its_study() {
    let study = Study::start(minimize(cube(1)).with(json!({"limits": [at_most("ph", 8.0)]})));
    assert_refused(study.try_call("AddCandidates", json!({"points": [at(&[0.5])]})), Code::FailedPrecondition, "pool");
    for (method, request) in [
        ("AddCandidates", json!({"points": [at(&[0.5])]})),
        ("Amend", json!({"trial": 1, "state": "ABANDONED"})),
        ("Diagnose", json!({})),
        ("UpdateStudy", replacing(json!({"budget": 5}))),
    ] {
        assert_refused(
            study.server.try_call(method, request.with(json!({"study": "absent"}))),
            Code::NotFound,
            "absent",
        );
    }
}
