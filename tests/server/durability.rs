//! What was acknowledged survives `kill -9`.

use std::{sync::Mutex, thread};

use crate::harness::*;

#[test]
fn a_sudden_kill_loses_no_acknowledged_tell() {
    let study = Study::start(minimize(cube(2)));
    let trials = study.ask(1000);
    let acknowledged = Mutex::new(Vec::new());
    thread::scope(|scope| {
        for share in trials.chunks(125) {
            scope.spawn(|| {
                for trial in share.iter() {
                    let request = json!({"trial": trial["id"], "metrics": {"y": bowl(&trial["parameters"])}});
                    let Ok(mut reply) = study.try_call("Tell", request) else { return };
                    let mut acknowledged = acknowledged.lock().unwrap();
                    acknowledged.push(reply["trial"].take());
                    if acknowledged.len() == 500 {
                        study.server.kill();
                    }
                }
            });
        }
    });
    let acknowledged = acknowledged.into_inner().unwrap();
    assert!((500..1000).contains(&acknowledged.len()), "{} Tells were acknowledged", acknowledged.len());

    study.server.restart();
    let stored = study.trials();
    assert_eq!(points_of(&stored), points_of(&trials));
    for trial in acknowledged {
        assert_eq!(stored[trial["id"].num() as usize - 1], trial);
    }
}

#[test]
fn a_restart_keeps_every_field_of_a_study_and_its_trials() {
    let spec = minimize([real("x", 0.0, 1.0).with(json!({"unit": "mL"})), categorical("gas", &["N₂", "Ar"])]);
    let study = Study::start(spec.with(json!({"seed": null, "initial_trials": 2, "labels": {"lab": "B12"}})));
    study.run(3, |p| p["x"].num());
    let asked = study.call("Ask", json!({"count": 4, "worker": "robot", "acquisition": rule("rovr")}));
    let asked = asked["trials"].list();
    study.close(&asked[0], "INFEASIBLE");
    study.close(&asked[1], "ABANDONED");
    let details = json!({"parameters": {"x": 1.5}, "note": "spilt", "labels": {"plate": "7"}});
    study.call("Tell", details.with(json!({"trial": asked[2]["id"], "metrics": {"y": 0.1, "cost": 3}})));

    let everything = || (study.server.studies(), study.trials(), study.call("Best", json!({})));
    let before = everything();
    study.server.restart();
    assert_eq!(everything(), before);
}
