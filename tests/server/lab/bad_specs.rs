//! A bad constraint, prohibition, descriptor, goal or limit is refused by name, in a new study and in an update.

use super::{calls::*, words::*};
use crate::harness::*;

fn parameters() -> Vec<Value> {
    vec![
        real("heat", 0.0, 1.0),
        stepped("dose", 0.0, 1.0, 0.25),
        integer("cycles", 1, 3),
        categorical("gas", &["N2", "Ar"]),
    ]
}

/// Each row changes some fields of a good spec.
#[track_caller]
fn assert_specs_refused<'a>(table: impl IntoIterator<Item = (&'a str, Value)> + Clone) {
    let study = Study::start(minimize(parameters()));
    let before = study.server.studies();
    assert_each_refused(Code::InvalidArgument, table.clone(), |changes| {
        let spec = study.spec.clone().with(json!({"name": "other"})).with(changes);
        study.server.try_call("CreateStudy", json!({"spec": spec}))
    });
    assert_each_refused(Code::InvalidArgument, table, |changes| study.try_call("UpdateStudy", replacing(changes)));
    assert_eq!(study.server.studies(), before);
}

#[test]
fn bad_constraints_are_refused() {
    let table = [
        ("coefficients", json!({"max": 1})),
        ("flow", json!({"coefficients": {"flow": 1}, "max": 1})),
        ("gas", json!({"coefficients": {"gas": 1}, "max": 1})),
        ("heat", json!({"coefficients": {"heat": "NaN"}, "max": 1})),
        ("heat", json!({"coefficients": {"heat": "Infinity"}, "max": 1})),
        ("max", json!({"coefficients": {"heat": 1}})),
        ("max", json!({"coefficients": {"heat": 1}, "max": "NaN"})),
        ("min", json!({"coefficients": {"heat": 1}, "min": 0.6, "max": 0.4})),
    ];
    assert_specs_refused(table.map(|(word, constraint)| (word, json!({"constraints": [constraint]}))));
}

#[test]
fn an_empty_region_is_refused() {
    let (heat, dose) = (|bounds| sum_of(&["heat"], bounds), |bounds| sum_of(&["dose", "cycles"], bounds));
    assert_specs_refused([
        ("constraints", json!({"constraints": [heat(json!({"min": 1.01}))]})),
        ("constraints", json!({"constraints": [heat(json!({"min": 0.6})), heat(json!({"max": 0.4}))]})),
        ("constraints", json!({"constraints": [{"coefficients": {"heat": 0}, "min": 1}]})),
        // These two are empty only on the grid.
        ("constraints", json!({"constraints": [dose(json!({"min": 2.1, "max": 2.1}))]})),
        ("constraints", json!({"constraints": [dose(json!({"min": 2.05, "max": 2.2}))]})),
        ("forbidden", json!({"forbidden": [{"gas": "N2"}, {"gas": "Ar"}]})),
        ("forbidden", json!({"forbidden": [{"cycles": 3}], "constraints": [dose(json!({"min": 3.5}))]})),
    ]);
}

#[test]
fn bad_prohibitions_are_refused() {
    let table = [
        ("forbidden", json!({})),
        ("flow", json!({"flow": 1})),
        ("Xe", json!({"gas": "Xe"})),
        ("cycles", json!({"cycles": "many"})),
        ("cycles", json!({"cycles": null})),
    ];
    assert_specs_refused(table.map(|(word, entry)| (word, json!({"forbidden": [entry]}))));
}

#[test]
fn bad_descriptors_are_refused() {
    let table = [
        ("Ar", json!({"N2": [1]})),
        ("Xe", json!({"N2": [1], "Ar": [2], "Xe": [3]})),
        ("descriptors", json!({"N2": [1], "Ar": [2, 3]})),
        ("descriptors", json!({"N2": [], "Ar": []})),
        ("descriptors", json!({"N2": [1], "Ar": ["heavy"]})),
        ("descriptors", json!({"N2": [1], "Ar": ["NaN"]})),
        ("descriptors", json!({"N2": [1], "Ar": [null]})),
    ];
    assert_specs_refused(table.map(|(word, descriptors)| {
        let mut parameters = parameters();
        parameters[3]["categorical"]["descriptors"] = descriptors;
        (word, json!({"parameters": parameters}))
    }));
}

#[test]
fn bad_goals_are_refused() {
    let with = |goal: &str, changes: Value| json!([objective("y", goal).with(changes), objective("cost", "MINIMIZE")]);
    let table = [
        ("target", with("MATCH", json!({}))),
        ("target", with("MATCH", json!({"target": "NaN"}))),
        ("target", with("MAXIMIZE", json!({"target": 5}))),
        ("reference", with("MAXIMIZE", json!({"reference": "NaN"}))),
        ("reference", with("MAXIMIZE", json!({"reference": "-Infinity"}))),
        ("objectives", (0..9).map(|i| objective(&format!("f{i}"), "MINIMIZE")).collect()),
    ];
    assert_specs_refused(table.map(|(word, objectives)| (word, json!({"objectives": objectives}))));
}

#[test]
fn bad_limits_are_refused() {
    let table = [
        ("name", json!([{"max": 1}])),
        ("max", json!([{"metric": "ph"}])),
        ("max", json!([{"metric": "ph", "max": "NaN"}])),
        ("min", json!([{"metric": "ph", "min": 8, "max": 6}])),
        ("noise_sd", json!([{"metric": "ph", "max": 8, "noise_sd": -1}])),
        ("ph", json!([{"metric": "ph", "min": 8}, {"metric": "ph", "max": 6}])),
        ("case", json!([{"metric": "Y", "max": 6}])),
    ];
    assert_specs_refused(table.map(|(word, limits)| (word, json!({"limits": limits}))));
}

#[test]
fn more_than_a_stated_limit_is_refused() {
    let mut described = parameters();
    described[3]["categorical"]["descriptors"] = json!({"N2": vec![1; 4097], "Ar": vec![2; 4097]});
    assert_specs_refused([
        ("at most 100", json!({"constraints": vec![sum_of(&["heat"], json!({"max": 1})); 101]})),
        ("at most 10000", json!({"forbidden": vec![json!({"gas": "Ar"}); 10_001]})),
        ("at most 16", json!({"limits": Value::from_iter((0..17).map(|i| at_most(&format!("g{i}"), 1.0)))})),
        ("at most 4096", json!({"parameters": described})),
    ]);
}

#[test]
fn a_refusal_of_a_very_long_name_still_arrives() {
    let spec = minimize(cube(1)).with(json!({"name": "s", "forbidden": [{"n".repeat(100_000): null}]}));
    assert_refused(Server::start().try_call("CreateStudy", json!({"spec": spec})), Code::InvalidArgument, "is null");
}
