//! Bounds, steps and finite spaces.

use crate::harness::*;

#[test]
fn no_point_of_a_grid_is_repeated() {
    let study = Study::start(minimize([integer("a", 0, 9), integer("b", 0, 9)]));
    let points = points_of(&study.run(60, |p| (p["a"].num() - 3.0).powi(2) + (p["b"].num() - 6.0).powi(2)));
    assert_distinct(&points);
    assert!(points.contains(&json!({"a": 3, "b": 6})));
}

#[test]
fn a_bound_is_reached_exactly() {
    // In doubles, 0.3 + 1.0 * (0.9 - 0.3) is 0.9000000000000001.
    let study = Study::start(minimize([real("x", 0.3, 0.9)]));
    let trials = study.run(15, |p| -p["x"].num());
    assert_eq!(study.best()["parameters"]["x"], 0.9);
    study.server.restart();
    assert_eq!(study.trials(), trials);
}

#[test]
fn a_log_bound_is_never_passed() {
    // exp(ln x) turns these bounds into 9.999999999999997e-6 and 0.10000000000000002.
    let study = Study::start(minimize([log_real("rate", 1e-5, 0.1)]).with(json!({"acquisition": rule("max_unc")})));
    let trials = study.run(20, |p| p["rate"].num().ln().sin());
    study.assert_in_space(&trials);

    let from_zero = minimize([log_real("rate", 0.0, 1.0)]).with(json!({"name": "from-zero"}));
    assert_refused(study.server.try_call("CreateStudy", json!({"spec": from_zero})), Code::InvalidArgument, "rate");
}

#[test]
fn steps_are_the_decimals_that_a_pipette_can_dose() {
    // In doubles, 0.7 / 0.1 is 6.999999999999999.
    let study = Study::start(minimize([stepped("volume", 0.0, 0.7, 0.1)]));
    study.import([(json!({"volume": 0.3}), 0.0)]);
    let mut volumes: Vec<_> = points_of(&study.run(7, bowl)).iter().map(|p| p["volume"].num()).collect();
    volumes.sort_by(f64::total_cmp);
    assert_eq!(volumes, [0.0, 0.1, 0.2, 0.4, 0.5, 0.6, 0.7]);
    let last = study.call("Ask", json!({}));
    assert_eq!((last["trials"].list().len(), last["shortfall"].text()), (0, "SPACE_EXHAUSTED"));
}

#[test]
fn a_small_space_runs_out() {
    let solvents = categorical("solvent", &["water", "ethanol", "toluene"]);
    let study = Study::start(minimize([solvents, categorical("base", &["KOH", "CsF"])]));
    let ask_short = |count: u32| {
        let reply = study.call("Ask", json!({"count": count}));
        (reply["trials"].list().len(), reply["shortfall"].clone())
    };

    let first = study.ask(4);
    assert_eq!(ask_short(4), (2, json!("WAITING_FOR_PENDING")));
    assert_eq!(ask_short(1), (0, json!("WAITING_FOR_PENDING")));
    assert_distinct(&points_of(&study.trials()));

    study.close(&first[2], "ABANDONED");
    let again = study.ask_one();
    assert_eq!((&again["id"], &again["parameters"]), (&json!(7), &first[2]["parameters"]));

    for trial in study.trial_pages(json!({"state": "PENDING"})).concat() {
        study.tell(&trial, trial["id"].num());
    }
    assert_eq!(ask_short(1), (0, json!("SPACE_EXHAUSTED")));
}

#[test]
fn infeasible_points_use_a_space_up() {
    let study = Study::start(minimize([integer("n", 1, 3)]));
    for trial in study.ask(3) {
        study.close(&trial, "INFEASIBLE");
    }
    assert_eq!(study.call("Ask", json!({}))["shortfall"], "SPACE_EXHAUSTED");
}

#[test]
fn the_last_free_points_of_a_large_grid_are_found() {
    let study = Study::start(minimize([integer("a", 0, 69), integer("b", 0, 69)]));
    let mut grid: Vec<_> = (0..70 * 70).map(|i| json!({"a": i / 70, "b": i % 70})).collect();
    let free = [grid.remove(4321), grid.remove(1234)];
    study.import_from(&grid, bowl);
    let points = points_of(&study.ask(2));
    assert!(free.iter().all(|point| points.contains(point)), "{points:?}");
}

#[test]
fn a_huge_grid_is_a_study_like_any_other() {
    let server = Server::start();
    let levels = server.create(minimize((0..12).map(|i| stepped(&format!("x{i}"), 0.0, 1.0, 0.05))));
    assert_distinct(&points_of(&levels.run(40, bowl)));

    // The number of points overflows 64 bits.
    let switches = server.create(minimize((0..70).map(|i| categorical(&format!("s{i}"), &["on", "off"]))));
    let switched_on = |p: &Value| p.as_object().unwrap().values().filter(|value| *value == "on").count() as f64;
    assert_distinct(&points_of(&switches.run(40, switched_on)));
}

#[test]
fn integers_are_whole_up_to_two_to_the_53() {
    let top = 1 << 53;
    let study = Study::start(minimize([integer("n", top - 9, top)]));
    let trials = study.run(10, |p| top as f64 - p["n"].num());
    let mut values: Vec<_> = trials.iter().map(|trial| trial["parameters"]["n"].as_i64().unwrap()).collect();
    values.sort_unstable();
    assert_eq!(values, Vec::from_iter(top - 9..=top));
}
