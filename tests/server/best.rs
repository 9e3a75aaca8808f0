//! Best and Predict under the fitted model.

use crate::harness::*;

#[test]
fn before_any_result_best_is_empty_and_predict_is_refused() {
    let study = Study::start(minimize(cube(1)));
    study.close(&study.ask(2)[0], "INFEASIBLE");
    assert_eq!(study.call("Best", json!({})), json!({"observed": [], "recommended": [], "warnings": []}));
    assert_refused(study.try_call("Predict", json!({"points": [at(&[0.5])]})), Code::FailedPrecondition, "result");
}

#[test]
fn best_follows_the_goal_and_predicts_an_untried_optimum() {
    let server = Server::start();
    for (spec, sign) in [(minimize(cube(1)), 1.0), (maximize(cube(1)), -1.0)] {
        let study = server.create(spec);
        let tried = [0.0, 0.1, 0.2, 0.36, 0.5, 0.65, 0.8, 1.0].map(|x| at(&[x]));
        study.import_from(&tried, |p| 100.0 + sign * bowl(p));
        let best = study.call("Best", json!({}));
        assert_eq!(best["observed"], json!([study.trial(&json!(4))]));

        let recommended = best["recommended"].list();
        assert_eq!((&recommended[0]["trial"], &recommended[0]["parameters"]), (&json!(4), &at(&[0.36])));
        assert!(recommended.iter().map(|rated| sign * rated["metrics"]["y"]["estimate"].num()).is_sorted(), "{best}");

        let predicted = &best["predicted"];
        assert_near(predicted["parameters"]["x0"].num(), 0.3, 0.02, "the predicted optimum");
        assert_near(predicted["metrics"]["y"]["estimate"].num(), 100.0, 0.003, "its value");
        assert!(predicted["trial"].is_null(), "{predicted}");
    }
}

#[test]
fn a_lucky_draw_is_observed_but_not_recommended() {
    let noisy = objective("y", "MAXIMIZE").with(json!({"noise_sd": 5}));
    let study = Study::start(maximize(cube(1)).with(json!({"objectives": [noisy]})));
    study.import([78.0, 82.0, 79.0, 81.0, 77.5, 82.5, 80.0, 80.0].map(|y| (at(&[0.2]), y)));
    let near = [(0.8, 83.0), (0.78, 70.0), (0.785, 69.0), (0.79, 71.0), (0.81, 70.5), (0.815, 69.5), (0.82, 70.0)];
    study.import(near.map(|(x, y)| (at(&[x]), y)));

    let best = study.call("Best", json!({}));
    assert_eq!(best["observed"][0]["metrics"]["y"], 83);
    let first = &best["recommended"][0];
    assert_eq!(first["parameters"], at(&[0.2]));
    assert_near(first["metrics"]["y"]["estimate"].num(), 80.0, 2.5, "the estimate");
    assert!(first["metrics"]["y"]["sd"].num() < 5.0, "{first}");
}

#[test]
fn only_completed_trials_within_the_space_qualify() {
    let study = Study::start(minimize(cube(1)));
    let reply = study.import([0.9, 0.5, 0.2, -0.3].map(|x| (at(&[x]), x)));
    assert_eq!(warnings(&reply), ["outside_bounds"]);
    for state in ["INFEASIBLE", "ABANDONED"] {
        study.call("Tell", json!({"parameters": at(&[0.7]), "metrics": {"y": -9}, "state": state}));
    }
    let best = study.call("Best", json!({}));
    assert_eq!(column(best["observed"].list(), "id"), [3]);
    assert_eq!(best["recommended"][0]["trial"], 3);
    assert!(best["recommended"].list().iter().all(|rated| rated["trial"].num() <= 3.0), "{best}");
    assert!(allows(&cube(1)[0], &best["predicted"]["parameters"]["x0"]), "{best}");
}

#[test]
fn a_prediction_is_in_the_terms_of_the_user_and_changes_nothing() {
    let f = |p: &Value| 525.0 + 125.0 * (5.0 * p["x0"].num()).sin();
    let server = Server::start();
    let noisy = objective("y", "MAXIMIZE").with(json!({"noise_sd": 10}));
    let [study, unread] = [(); 2].map(|()| server.create(maximize(cube(1)).with(json!({"objectives": [noisy]}))));
    let tried: Vec<_> = (0..15).map(|i| at(&[f64::from(i) / 14.0])).collect();
    study.import_from(&tried, f);
    unread.import_from(&tried, f);

    let between = [0.25, 0.53, 0.75].map(|x| at(&[x]));
    for (point, answer) in between.iter().zip(study.predict(&between, &Value::Null)) {
        let belief = &answer["metrics"]["y"];
        assert_sound(belief);
        assert_near(belief["estimate"].num(), f(point), 10.0, point);
        assert!((1.0..10.0).contains(&belief["sd"].num()), "noise alone would give an sd of 10: {belief}");
        assert!(answer["score"].is_null(), "no rule was given: {answer}");
    }
    assert_eq!(points_of(&study.ask(1)), points_of(&unread.ask(1)));
}

#[test]
fn learned_noise_is_averaged_away() {
    let study = Study::start(minimize(cube(1)));
    let mut random = Random(3);
    study.import(spread(150, 1).into_iter().map(|p| (p.clone(), 10.0 * bowl(&p) + 0.3 * random.normal())));
    for point in [0.1, 0.3, 0.6].map(|x| at(&[x])) {
        let belief = study.belief(point.clone());
        assert_near(belief["estimate"].num(), 10.0 * bowl(&point), 0.2, &point);
        assert!((0.01..0.15).contains(&belief["sd"].num()), "{belief}");
    }
}

#[test]
fn the_model_learns_from_where_a_trial_was_really_run() {
    let server = Server::start();
    let [moved, imported] = [(); 2].map(|()| server.create(minimize(cube(1))));
    let elsewhere = [0.05, 0.15, 0.6, 0.95].map(|x| at(&[x]));
    for (trial, point) in moved.ask(4).iter().zip(&elsewhere) {
        moved.call("Tell", json!({"trial": trial["id"], "parameters": point, "metrics": {"y": bowl(point)}}));
    }
    imported.import_from(&elsewhere, bowl);
    let estimate = |study: &Study| study.belief(at(&[0.8]))["estimate"].num();
    assert_near(estimate(&moved), estimate(&imported), 1e-3, "the estimate");
}
