//! The model and the shortfall must not tell a user something false with confidence.

use crate::harness::*;

fn line(results: &[(f64, f64)]) -> impl Iterator<Item = (Value, f64)> {
    results.iter().map(|(x, y)| (at(&[*x]), *y))
}

#[test]
fn a_result_far_from_all_others_is_predicted_where_it_was_measured() {
    let study = Study::start(minimize(cube(1)));
    study.import(line(&[(0.0, 0.010), (0.25, 0.012), (0.5, 50.0), (0.75, 0.011), (1.0, 0.013)]));
    let belief = study.belief(at(&[0.5]));
    assert!(belief["low"].num() < 50.0 && 50.0 < belief["high"].num(), "{belief}");
}

#[test]
fn results_that_agree_by_chance_do_not_make_the_model_sure_far_away() {
    let objectives = [objective("y", "MAXIMIZE").with(json!({"noise_sd": 2}))];
    let study = Study::start(maximize(cube(1)).with(json!({"objectives": objectives})));
    study.import(line(&[(0.2, 50.0), (0.25, 50.1)]));
    assert!(study.belief(at(&[1.0]))["sd"].num() > 2.0);
}

#[test]
fn the_results_that_a_long_study_models_are_not_the_lucky_ones() {
    for goal in ["LEARN", "MINIMIZE"] {
        let study = Study::start(minimize(cube(2)).with(json!({"objectives": [objective("y", goal)]})));
        // Irrational strides spread the points and the values evenly, and independently.
        let spread = |index: i32, stride: f64| (f64::from(index) * stride.sqrt()).fract();
        let noise = |index: i32| spread(index * index, 5.0) - 0.5;
        study.import((0..4000).map(|index| (at(&[spread(index, 2.0), spread(index, 3.0)]), noise(index))));
        let estimates = (1..10).map(|step| study.belief(at(&[f64::from(step) / 10.0, 0.5]))["estimate"].num());
        assert_near(estimates.sum::<f64>() / 9.0, 0.0, 0.06, goal);
    }
}

#[test]
fn a_completed_point_is_not_suggested_again_a_rounding_error_away() {
    let study = Study::start(minimize([log_real("x0", 0.001, 10.0)]).with(json!({"initial_trials": 0})));
    study.import(line(&[(0.001, 4.0), (0.01, 1.0), (0.1, 0.0), (1.0, 1.0), (10.0, 4.0)]));
    let suggested = study.ask_by(&rule("mean"), 1)[0]["parameters"]["x0"].num();
    assert!((1e-8..0.05).contains(&(suggested - 0.1).abs()), "{suggested}");
}

#[test]
fn the_predicted_best_is_not_where_experiments_fail() {
    let study = Study::start(minimize([integer("x0", 0, 10)]));
    study.import((0..8).map(|x| (at(&[x.into()]), f64::from(10 - x))));
    for x in 8..=10 {
        study.call("Tell", json!({"parameters": {"x0": x}, "state": "INFEASIBLE"}));
    }
    assert_eq!(study.call("Best", json!({}))["predicted"]["parameters"]["x0"].num(), 7.0);
}

#[test]
fn after_one_result_the_predicted_best_is_the_point_that_was_run() {
    let study = Study::start(maximize([integer("x0", 0, 100)]));
    study.import(line(&[(40.0, 63.2)]));
    assert_eq!(study.call("Best", json!({}))["predicted"]["parameters"]["x0"].num(), 40.0);
}

#[test]
fn an_ask_that_races_an_abandonment_is_never_told_that_the_space_is_exhausted() {
    let server = Server::start();
    for _ in 0..20 {
        let study = server.create(minimize(cube(1)).with(json!({"budget": 1})));
        let trial = study.ask_one();
        let reply = std::thread::scope(|scope| {
            scope.spawn(|| study.close(&trial, "ABANDONED"));
            study.call("Ask", json!({}))
        });
        assert!(reply["trials"].list().len() == 1 || reply["shortfall"] == "WAITING_FOR_PENDING", "{reply}");
    }
}

#[test]
fn the_rule_chooses_the_last_free_points_of_a_large_grid() {
    let study = Study::start(minimize([integer("x0", 0, 64), integer("x1", 0, 63)]));
    let told = (0..65 * 64).filter(|index| index % 701 != 0);
    study.import(told.map(|index| (at(&[f64::from(index / 64), f64::from(index % 64)]), f64::from(index))));
    assert_eq!(column(&study.ask_by(&rule("lcb"), 6), "chosen_by"), ["lcb"; 6]);
}

#[test]
fn a_forecast_too_large_for_a_client_is_refused_with_the_most_that_fits() {
    let objectives: Vec<Value> = (0..8).map(|index| objective(&format!("impurity_peak_{index}"), "LEARN")).collect();
    let study = Study::start(minimize(cube(1)).with(json!({"objectives": objectives})));
    let request = json!({"points": vec![at(&[0.5]); 10_000]});
    assert_refused(study.try_call("Predict", request), Code::InvalidArgument, "at most");
}
