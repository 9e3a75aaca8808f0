//! Corrections: what was really run, and Amend.

use super::{calls::*, words::*};
use crate::harness::*;

fn gain(point: &Value) -> f64 {
    90.0 - 40.0 * bowl(point)
}

#[test]
fn the_balance_reads_otherwise() {
    let study = Study::start(maximize([stepped("mass", 0.0, 50.0, 0.5)]).with(json!({
        "objectives": [objective("y", "MAXIMIZE").with(json!({"noise_sd": 0}))],
        "model": {"kernel": "RBF", "fixed": {"y": {"lengthscales": {"mass": 0.01}, "signal_sd": 10}}},
    })));
    study.suggest(json!({"fixed": {"mass": 50}}));
    let told = study.call("Tell", json!({"trial": 1, "parameters": {"mass": 50.37}, "metrics": {"y": 61}}));
    assert_eq!((&told["trial"]["state"], warnings(&told)), (&json!("COMPLETED"), vec!["outside_bounds"]));
    assert_eq!(
        (&told["trial"]["parameters"], &told["trial"]["suggested"]),
        (&json!({"mass": 50.37}), &json!({"mass": 50}))
    );
    assert_near(study.belief(json!({"mass": 50.37}))["estimate"].num(), 61.0, 0.01, "where it was run");
    assert!(study.belief(json!({"mass": 50}))["estimate"].num() < 50.0);
    study.assert_counts(json!({"completed": 1}));
    assert_eq!(study.best()["id"], 1);
}

#[test]
fn a_typo_leaves_no_trace_but_its_history() {
    let server = Server::start();
    let study = server.create(maximize(cube(2)));
    study.run(11, gain);
    study.tell(&study.suggest(json!({"fixed": at(&[0.3, 0.56])}))[0], 873.0);
    study.run(5, gain);
    let earlier = [9, 12].map(|id| study.trial(&json!(id)));
    assert_eq!(study.best()["id"], 12);

    study.amend(12, json!({"metrics": {"y": 87.3}, "reason": "a lost decimal point"}));
    study.amend(9, json!({"state": "ABANDONED", "reason": "wrong vial"}));
    let clean = server.create(maximize(cube(2)));
    let kept = study.trials().into_iter().filter(|trial| trial["id"] != 9);
    clean.import(kept.map(|trial| (trial["parameters"].clone(), trial["metrics"]["y"].num())));
    for _ in 0..2 {
        assert_eq!(study.best()["parameters"], clean.best()["parameters"]);
        assert!(!sorted_ids(&study.call("Best", json!({}))["recommended"], "trial").contains(&9));
        for point in spread(10, 2).into_iter().chain(points_of(&earlier)) {
            let [ours, theirs] = [&study, &clean].map(|study| study.belief(point.clone()));
            for field in ["estimate", "sd"] {
                assert_near(ours[field].num(), theirs[field].num(), 0.01 + 0.1 * theirs["sd"].num(), field);
            }
        }
        for (before, reason) in earlier.iter().zip(["wrong vial", "a lost decimal point"]) {
            let history = study.call("GetTrial", json!({"trial": before["id"]}))["amendments"].take();
            assert_eq!(history, json!([{"before": before, "reason": reason, "at": history[0]["at"].text()}]));
        }
        server.restart();
    }
}

#[test]
fn entries_given_replace_a_null_removes_and_the_rest_stay() {
    let study = Study::start(minimize(cube(2)).with(json!({"limits": [at_most("impurity", 2.0)]})));
    let asked = study.ask_one();
    let outcome = json!({"metrics": {"y": 1, "impurity": 1, "minutes": 9}, "errors": {"y": 0.1, "impurity": 0.2}, "note": "cloudy"});
    let first = study.call("Tell", outcome.with(json!({"trial": 1})))["trial"].take();

    let reply = study.amend(1, json!({"metrics": {"y": 2, "impurity": null}, "errors": {"y": 0.3}}));
    let changes = json!({"metrics": {"y": 2, "minutes": 9}, "errors": {"y": 0.3}, "missing_metrics": ["impurity"]});
    assert_eq!(reply["trial"], first.clone().with(changes).with(json!({"amended": true})));
    assert_eq!(warnings(&reply), ["missing_metric"]);
    assert!(study.best().is_null());

    let moved = study.amend(1, json!({"parameters": {"x1": 0.125}}))["trial"].take();
    assert_eq!(moved["parameters"], asked["parameters"].clone().with(json!({"x1": 0.125})));
    assert_eq!(moved["suggested"], asked["parameters"]);
    let history = study.call("GetTrial", json!({"trial": 1}))["amendments"].take();
    assert_eq!(column(history.list(), "before"), [first, reply["trial"].clone()]);
}

#[test]
fn telling_a_result_again_does_not_bring_back_what_was_withdrawn() {
    let study = Study::start(minimize(cube(1)).with(json!({"limits": [at_most("impurity", 2.0)]})));
    let changes = [
        ("metrics.impurity", json!({"metrics": {"impurity": null}})),
        ("metrics.impurity", json!({"metrics": {"impurity": "NaN"}})),
        ("errors.y", json!({"errors": {"y": null}})),
    ];
    for (id, (field, change)) in (1..).zip(changes) {
        let row = json!({"trial": study.ask_one()["id"], "metrics": {"y": 1, "impurity": 0}, "errors": {"y": 0.1}});
        study.call("Tell", row.clone());
        let amended = study.amend(id, change)["trial"].take();
        let again = study.try_call("TellBatch", json!({"results": [row]}));
        assert_refused(again, Code::FailedPrecondition, &format!("results[0].{field}: this value was withdrawn"));
        assert_eq!(study.trial(&json!(id)), amended);
    }
    study.call("Tell", json!({"trial": 1, "metrics": {"impurity": 0.5}}));
    study.amend(2, json!({"metrics": {"impurity": 0}}));
    assert_eq!([1, 2].map(|id| study.trial(&json!(id))["metrics"]["impurity"].num()), [0.5, 0.0]);
}

#[test]
fn counts_budget_and_free_points_follow_an_amended_state() {
    let study = Study::start(minimize([integer("n", 1, 2)]).with(json!({"budget": 2})));
    let trials = study.run(2, |_| 1.0);
    study.amend(1, json!({"state": "INFEASIBLE"}));
    study.assert_counts(json!({"completed": 1, "infeasible": 1}));
    assert_eq!(study.shortfall(json!({})).0, 0);

    study.amend(1, json!({"state": "COMPLETED", "metrics": {"y": 0.5}}));
    assert_eq!(study.best()["id"], 1);
    study.amend(1, json!({"state": "ABANDONED"}));
    study.assert_counts(json!({"completed": 1, "abandoned": 1}));
    assert_eq!(column(&study.trial_pages(json!({"state": "ABANDONED"})).concat(), "id"), [1]);
    assert_eq!(study.ask_one()["parameters"], trials[0]["parameters"]);
}

#[test]
fn an_amended_point_frees_the_old_one_and_takes_the_new() {
    let study = Study::start(minimize([integer("n", 1, 3)]));
    study.import([(json!({"n": 1}), 1.0), (json!({"n": 1}), 1.1), (json!({"n": 2}), 2.0)]);
    study.amend(1, json!({"parameters": {"n": 3}}));
    assert_eq!(study.shortfall(json!({})).0, 0, "the replicate still holds 1");
    study.amend(3, json!({"parameters": {"n": 3}}));
    assert_eq!(values(&study.ask(1), "n"), [2]);
}

#[test]
fn a_failure_that_is_retracted_is_forgotten() {
    let study = Study::start(minimize(cube(1)));
    study.record(&spread(12, 1), |point| if point["x0"].num() > 0.7 { Value::Null } else { json!({"y": bowl(point)}) });
    assert!(study.feasibility(at(&[0.9])) < 0.5);
    for trial in study.trials().iter().filter(|trial| trial["state"] == "INFEASIBLE") {
        study.amend(trial["id"].num() as u32, json!({"state": "ABANDONED"}));
    }
    assert_eq!(study.feasibility(at(&[0.9])), 1.0);
}

#[test]
fn a_repeated_amend_counts_once_and_does_not_undo_a_later_one() {
    let study = Study::start(minimize(cube(1)));
    study.run(1, |_| 1.0);
    let first = json!({"metrics": {"y": 2}, "request_id": "fix-1"});
    study.amend(1, first.clone());
    study.amend(1, json!({"metrics": {"y": 3}}));
    study.server.restart();
    assert_eq!(study.amend(1, first.clone())["trial"]["metrics"]["y"], 3);
    assert_eq!(study.call("GetTrial", json!({"trial": 1}))["amendments"].list().len(), 2);
    assert_refused(
        study.try_call("Amend", first.with(json!({"trial": 1, "metrics": {"y": 4}}))),
        Code::AlreadyExists,
        "fix-1",
    );
    assert_refused(study.try_call("Tell", json!({"trial": 1, "metrics": {"y": 1}})), Code::FailedPrecondition, "Amend");
}

#[test]
fn a_trial_takes_a_hundred_amendments() {
    let study = Study::start(minimize(cube(1)));
    study.run(1, |_| 0.0);
    let amend = |y: u32| study.try_call("Amend", json!({"trial": 1, "metrics": {"y": y}}));
    assert!((1..=100).all(|y| amend(y).is_ok()));
    assert_refused(amend(101), Code::InvalidArgument, "100");
}
