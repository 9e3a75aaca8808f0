//! UpdateStudy.

use super::{calls::*, words::*};
use crate::harness::*;

#[test]
fn new_bounds_keep_every_result() {
    let loss = |point: &Value| (point["T"].num() / 10.0).sin();
    let mut study = Study::start(minimize([real("T", 20.0, 80.0)]));
    study.import_from(&Vec::from_iter((0..25).map(|i| json!({"T": 20.0 + 2.5 * f64::from(i)}))), loss);
    let pending = [30, 61].map(|heat| study.suggest(json!({"fixed": {"T": heat}})).remove(0));

    let reply = study.update(json!({"parameters": [real("T", 50.0, 120.0)]}), json!({}));
    assert_eq!((&reply["study"]["revision"], warned_of(&reply)), (&json!(2), vec![json!(26)]));
    study.suggest(json!({"count": 5}));
    assert_eq!(study.tell(&pending[0], loss(&pending[0]["parameters"]))["state"], "COMPLETED");
    for _ in 0..2 {
        assert_eq!(study.fit("y")["results"], 26);
        let old = json!({"T": 26.0});
        assert_near(study.belief(old.clone())["estimate"].num(), loss(&old), 0.02, "outside the new bounds");
        assert_eq!(study.best()["parameters"]["T"], 50, "the import at 47.5 no longer lies in the space");
        study.server.restart();
    }
}

#[test]
fn a_removed_option_is_no_longer_suggested_and_stays_valid_in_tell() {
    let ligands = |options: &[&str]| json!({"parameters": [categorical("ligand", options), real("x", 0.0, 1.0)]});
    let loss = |p: &Value| {
        p["x"].num()
            + if p["ligand"] == "XPhos" {
                0.0
            } else if p["ligand"] == "SPhos" {
                2.0
            } else {
                5.0
            }
    };
    let mut study = Study::start(minimize([]).with(ligands(&["XPhos", "SPhos", "dppf"])));
    let grid = ["XPhos", "SPhos", "dppf"].map(|ligand| [0.1, 0.4, 0.6, 0.9].map(|x| json!({"ligand": ligand, "x": x})));
    study.import_from(&grid.concat(), loss);
    let pending = study.suggest(json!({"fixed": {"ligand": "XPhos"}})).remove(0);

    // The order changes too, so that an option's position means nothing.
    assert_eq!(warned_of(&study.update(ligands(&["BINAP", "dppf", "SPhos"]), json!({}))), [13]);
    study.server.restart();
    assert_eq!(points_of(&study.trials()[..12]), grid.concat());
    assert_eq!(study.best()["parameters"], json!({"ligand": "SPhos", "x": 0.1}));
    assert_near(study.belief(json!({"ligand": "dppf", "x": 0.5}))["estimate"].num(), 5.5, 0.2, "dppf");
    assert!(values(&study.suggest(json!({"count": 12})), "ligand").contains(&json!("BINAP")));

    study.tell(&pending, loss(&pending["parameters"]));
    study.import_from(&[json!({"ligand": "XPhos", "x": 0.5})], loss);
    assert_eq!(study.fit("y")["results"], 14);
    study.update(ligands(&["XPhos", "dppf"]), json!({}));
    assert_eq!(study.best()["parameters"]["ligand"], "XPhos");
}

#[test]
fn a_scale_that_cannot_hold_a_result_is_refused() {
    let study = Study::start(minimize(cube(1)));
    study.import([(at(&[0.0]), 1.0)]);
    let change = replacing(json!({"parameters": [log_real("x0", 0.1, 1.0)]}));
    assert_refused(study.try_call("UpdateStudy", change), Code::InvalidArgument, "x0");
}

#[test]
fn a_new_parameter_is_backfilled_in_every_earlier_trial() {
    let mut study = Study::start(minimize([real("x1", 0.0, 1.0)]));
    study.run(8, |point| bowl(point) + 0.36);
    let pending = study.ask_one();
    study.update(json!({"parameters": cube(2)}), json!({"backfill": {"x0": 0.9}}));
    study.server.restart();
    assert_eq!(numbers(&study.trials(), "x0"), [0.9; 9]);
    assert_eq!(
        study.tell(&pending, bowl(&pending["parameters"]) + 0.36)["parameters"]["x1"],
        pending["parameters"]["x1"]
    );
    study.run(15, bowl);
    assert_near(study.best()["metrics"]["y"].num(), 0.0, 0.01, "the best over both parameters");
}

#[test]
fn a_metric_that_was_only_stored_can_become_a_limit_or_an_objective() {
    let mut study = Study::start(maximize(cube(1)));
    study.record(&[0.1, 0.4, 0.6, 0.9].map(|x| at(&[x])), |point| json!({"y": point["x0"], "cost": point["x0"]}));
    study.import([(at(&[0.95]), 0.95)]);
    let front = |study: &Study| sorted_ids(&study.call("Best", json!({}))["observed"], "id");
    assert_eq!(front(&study), [5]);
    for (changes, expected) in [
        (json!({"limits": [at_most("cost", 0.5)]}), vec![2]),
        (json!({"objectives": [objective("y", "MAXIMIZE"), objective("cost", "MINIMIZE")]}), vec![1, 2]),
        (json!({"limits": []}), vec![1, 2, 3, 4]),
        (json!({"objectives": [matching("cost", 0.65)]}), vec![3]),
    ] {
        study.update(changes, json!({}));
        assert_eq!(front(&study), expected);
        assert_eq!(study.trial(&json!(5))["missing_metrics"], json!(["cost"]));
        study.ask(2);
    }
}

#[test]
fn a_stored_nan_does_no_harm_when_its_metric_becomes_an_objective() {
    let mut study = Study::start(minimize(cube(1)));
    let cost = |point: &Value| if point["x0"].num() > 0.8 { json!("NaN") } else { json!(1.0 + bowl(point)) };
    study.record(&spread(10, 1), |point| json!({"y": 1, "cost": cost(point)}));
    study.update(json!({"objectives": [objective("cost", "MINIMIZE")]}), json!({}));
    assert_near(study.best()["metrics"]["cost"].num(), 1.0, 0.01, "the best cost");
    assert_sound(&study.suggest(json!({}))[0]["predicted"]["cost"]);
}

#[test]
fn only_the_masked_fields_change_and_a_budget_can_be_raised_or_lifted() {
    let mut study = Study::start(minimize(cube(1)).with(json!({"budget": 2, "labels": {"owner": "bench 3"}})));
    study.run(2, bowl);
    let before = study.call("GetStudy", json!({}))["study"].take();
    let reply =
        study.call("UpdateStudy", json!({"spec": {"budget": 3, "parameters": cube(2)}, "update_mask": "budget"}));
    assert_eq!(
        reply["study"],
        before.clone().with(json!({"revision": 2, "spec": before["spec"].clone().with(json!({"budget": 3}))}))
    );
    assert_eq!(study.shortfall(json!({"count": 5})).0, 1);
    study.update(json!({"budget": null}), json!({}));
    study.ask(5);
    assert_eq!(study.server.studies()[0]["revision"], 3);
}

#[test]
fn an_update_is_guarded_by_its_revision_and_takes_effect_once() {
    let study = Study::start(minimize(cube(1)));
    let first = replacing(json!({"budget": 10})).with(json!({"revision": 1, "request_id": "plan-b"}));
    study.call("UpdateStudy", first.clone());
    let second = replacing(json!({"budget": 20}));
    assert_refused(
        study.try_call("UpdateStudy", second.clone().with(json!({"revision": 1}))),
        Code::Aborted,
        "revision",
    );
    assert_refused(
        study.try_call("UpdateStudy", second.clone().with(json!({"request_id": "plan-b"}))),
        Code::AlreadyExists,
        "plan-b",
    );
    study.call("UpdateStudy", second.with(json!({"revision": 2})));
    study.server.restart();
    let now = study.call("UpdateStudy", first)["study"].take();
    assert_eq!((&now["revision"], &now["spec"]["budget"]), (&json!(3), &json!(20)));
}

#[test]
fn workers_may_create_the_study_with_its_first_spec_or_its_present_one() {
    let mut study = Study::start(minimize(cube(1)));
    let mut specs = vec![study.spec.clone()];
    for budget in [10, 20] {
        study.update(json!({"budget": budget}), json!({}));
        specs.push(study.spec.clone());
    }
    study.server.restart();
    let create = |spec: &Value| study.server.try_call("CreateStudy", json!({"spec": spec}));
    for spec in [&specs[0], &specs[2]] {
        assert_eq!(create(spec).unwrap()["study"]["spec"]["budget"], 20);
    }
    assert_refused(create(&specs[1]), Code::AlreadyExists, "budget");
}

#[test]
fn an_ask_that_overlaps_an_update_obeys_the_new_spec_or_is_warned_of() {
    let study = Study::start(minimize(cube(4)));
    study.import_from(&spread(200, 4), bowl);
    let change = replacing(json!({"constraints": [sum_of(&["x0"], json!({"min": 0.9}))]}));
    let (asked, updated) = std::thread::scope(|scope| {
        let asking = scope.spawn(|| study.ask(60));
        // A round trip, so that the Ask is likely to be under way.
        study.trials();
        let updated = study.call("UpdateStudy", change);
        (asking.join().unwrap(), updated)
    });
    for trial in asked {
        assert!(trial["parameters"]["x0"].num() >= 0.9 || warned_of(&updated).contains(&trial["id"]), "{trial}");
    }
}

#[test]
fn a_backfill_may_be_repeated_but_not_corrected() {
    let study = Study::start(minimize(cube(1)));
    study.record(&[at(&[0.5])], |_| json!({"y": 1, "x1": 0.3}));
    let update = |value: Value| {
        let request = json!({"spec": {"parameters": cube(2)}, "update_mask": "parameters", "backfill": {"x1": value}});
        study.try_call("UpdateStudy", request)
    };
    assert_eq!(warnings(&update(json!(0.25)).unwrap()), ["metric_named_like_parameter"]);
    study.server.restart();
    assert_eq!(update(json!("0.25")).unwrap()["study"]["revision"], 2);
    assert_refused(update(json!(0.75)), Code::InvalidArgument, "backfill.x1: was given as 0.25");
}
