//! Creating, getting and deleting studies.

use std::thread;

use crate::harness::*;

#[test]
fn a_new_study_shows_its_spec_seed_and_zero_counts() {
    let server = Server::start();
    let spec = minimize([real("t", 20.0, 80.0).with(json!({"unit": "°C"}))])
        .with(json!({"name": "Run_7.b-2", "seed": 0, "budget": 30, "labels": {"lab": "B12"}}));
    let study = server.call("CreateStudy", json!({"spec": spec}))["study"].take();

    for field in ["name", "seed", "budget", "labels", "objectives"] {
        assert_eq!(study["spec"][field], spec[field]);
    }
    assert_eq!(
        study["spec"]["parameters"],
        json!([{"name": "t", "unit": "°C", "real": {"min": 20, "max": 80, "log": false}}])
    );
    assert_eq!((&study["revision"], &study["seed"]), (&json!(1), &json!(0)));
    assert_eq!(
        study["counts"],
        json!({"pending": 0, "completed": 0, "infeasible": 0, "abandoned": 0, "expired": 0, "candidates": 0})
    );
    assert!(study["created_at"].is_string());
    assert_eq!(server.call("GetStudy", json!({"study": "Run_7.b-2"}))["study"], study);
}

#[test]
fn creating_a_study_again_returns_it_as_it_stands() {
    let study = Study::start(minimize(cube(2)).with(json!({"seed": null})));
    study.ask(2);
    let before = study.call("GetStudy", json!({}));
    study.server.restart();
    assert_eq!(study.server.call("CreateStudy", json!({"spec": study.spec}))["study"], before["study"]);
}

#[test]
fn workers_that_start_at_once_share_one_study() {
    let server = Server::start();
    let spec = minimize(cube(2)).with(json!({"name": "shared", "seed": null}));
    thread::scope(|scope| {
        for _ in 0..40 {
            scope.spawn(|| server.create(spec.clone()).run(1, bowl));
        }
    });
    assert_eq!(server.studies().len(), 1);
    server.create(spec).assert_counts(json!({"completed": 40}));
}

#[test]
fn another_spec_under_the_same_name_is_refused_naming_the_difference() {
    let study = Study::start(minimize([real("heat", 20.0, 80.0)]));
    let before = study.server.studies();
    let differences = [
        ("heat", json!({"parameters": [real("heat", 20.0, 90.0)]})),
        ("parameters", json!({"parameters": [real("heat", 20.0, 80.0), real("time", 0.0, 1.0)]})),
        ("objectives", json!({"objectives": [objective("y", "MAXIMIZE")]})),
        ("acquisition", json!({"acquisition": rule("ei")})),
        ("genetic", json!({"genetic": {}})),
        ("model", json!({"model": {"kernel": "RBF"}})),
        ("initial_trials", json!({"initial_trials": 3})),
        ("budget", json!({"budget": 10})),
        ("seed", json!({"seed": 2})),
        ("labels", json!({"labels": {"lab": "B12"}})),
    ];
    assert_each_refused(Code::AlreadyExists, differences, |change| {
        study.server.try_call("CreateStudy", json!({"spec": study.spec.clone().with(change)}))
    });
    assert_eq!(study.server.studies(), before);
}

#[test]
fn a_drawn_seed_is_shown_and_repeats_the_study() {
    let server = Server::start();
    let drawn = [(); 2].map(|()| server.create(minimize(cube(2)).with(json!({"seed": null}))));
    let seeds = drawn.each_ref().map(|study| study.call("GetStudy", json!({}))["study"]["seed"].take());
    assert_ne!(seeds[0], seeds[1]);
    let copy = server.create(minimize(cube(2)).with(json!({"seed": seeds[0]})));
    assert_eq!(points_of(&copy.run(8, bowl)), points_of(&drawn[0].run(8, bowl)));
}

#[test]
fn a_deleted_study_is_gone_for_good_and_its_neighbour_is_not() {
    let server = Server::start();
    let [study, neighbour] = [(); 2].map(|()| server.create(minimize(cube(1))));
    study.run(2, bowl);
    let kept = neighbour.run(2, bowl);
    study.call("DeleteStudy", json!({}));
    for _ in 0..2 {
        assert_refused(study.try_call("Ask", json!({})), Code::NotFound, study.spec["name"].text());
        assert_eq!(server.studies().len(), 1);
        assert_eq!(neighbour.trials(), kept);
        server.restart();
    }
}

#[test]
fn trial_ids_are_never_reused_under_one_name() {
    let server = Server::start();
    let old = server.create(minimize(cube(1)).with(json!({"name": "reborn"})));
    assert_eq!(column(&old.ask(3), "id"), [1, 2, 3]);
    old.call("DeleteStudy", json!({}));
    server.restart();
    server.create(old.spec.clone()).call("DeleteStudy", json!({}));

    let new = server.create(minimize(cube(2)).with(json!({"name": "reborn"})));
    let trial = new.ask_one();
    assert_eq!(trial["id"], 4);
    assert_refused(new.try_call("Tell", json!({"trial": 2, "metrics": {"y": 1}})), Code::NotFound, "trial");
    assert_eq!(new.trials(), [trial]);
}
