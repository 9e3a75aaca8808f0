//! Specs and histories at the edge of what doubles, grids and changes of plan allow.

use crate::harness::*;

fn sum(names: &[&str], min: Option<f64>, max: f64) -> Value {
    json!({"coefficients": Value::from_iter(names.iter().map(|name| (*name, 1))), "min": min, "max": max})
}

fn update(study: &Study, field: &str, value: Value) {
    study.call("UpdateStudy", json!({"spec": {field: value}, "update_mask": field}));
}

fn ask_and_tell(study: &Study, count: usize) -> Value {
    let reply = study.call("Ask", json!({"count": count}));
    let results =
        reply["trials"].list().iter().map(|trial| json!({"trial": trial["id"], "metrics": {"y": trial["id"]}}));
    study.call("TellBatch", json!({"results": Value::from_iter(results)}));
    reply
}

#[test]
fn a_long_opening_that_skips_many_repeats_goes_on() {
    let size = json!({"name": "size", "integer": {"min": 1, "max": 100_000, "log": true}});
    let study = Study::start(minimize([size]).with(json!({"initial_trials": 10_000})));
    assert_distinct(&points_of(&(0..7).flat_map(|_| study.ask(500)).collect::<Vec<_>>()));
}

#[test]
fn a_constraint_far_inside_the_bounds_holds() {
    let parameters = ["a", "b"].map(|name| log_real(name, 1e-12, 1e3));
    let study = Study::start(minimize(parameters).with(json!({"constraints": [sum(&["a", "b"], None, 1e-10)]})));
    for _ in 0..3 {
        let points = points_of(ask_and_tell(&study, 8)["trials"].list());
        assert_eq!(points.len(), 8);
        points.iter().for_each(|point| assert!(point["a"].num() + point["b"].num() <= 1e-10, "{point}"));
    }
}

#[test]
fn huge_integers_add_up_exactly() {
    let parameters = ["a", "b", "c"].map(|name| integer(name, 0, 10_i64.pow(13)));
    let study =
        Study::start(minimize(parameters).with(json!({"constraints": [sum(&["a", "b", "c"], Some(1e13), 1e13)]})));
    points_of(&study.ask(30)).iter().for_each(|p| assert_eq!(p["a"].num() + p["b"].num() + p["c"].num(), 1e13));
}

#[test]
fn a_handful_of_solutions_in_ten_billion_points_is_found() {
    let rows = [([1; 5], 358), ([39, 37, 76, 64, 65], 19_642), ([76, 5, 62, 32, 96], 20_792)];
    let names = ["a", "b", "c", "d", "e"];
    let constraints = rows.map(|(row, total)| json!({"coefficients": Value::from_iter(names.into_iter().zip(row)), "min": total, "max": total}));
    let study =
        Study::start(minimize(names.map(|name| integer(name, 0, 100))).with(json!({"constraints": constraints})));
    let point = study.ask_one()["parameters"].take();
    for (row, total) in rows {
        assert_eq!(
            names.iter().zip(row).map(|(name, weight)| point[name].num() * f64::from(weight)).sum::<f64>(),
            f64::from(total)
        );
    }
}

#[test]
fn constraints_out_of_all_reach_or_past_the_limit_are_refused() {
    let server = Server::start();
    let names: Vec<String> = (0..30).map(|index| format!("x{index}")).collect();
    let dense = sum(&Vec::from_iter(names.iter().map(String::as_str)), None, 20.0);
    let far = json!([{"coefficients": {"x0": 1e-10}, "min": 1e300, "max": 1e300}, sum(&["x1"], None, 0.5)]);
    assert_each_refused(
        Code::InvalidArgument,
        [("constraints[0].min", far), ("2000", json!(vec![dense; 67]))],
        |constraints| {
            server.try_call(
                "CreateStudy",
                json!({"spec": minimize(cube(30)).with(json!({"name": "s", "constraints": constraints}))}),
            )
        },
    );
}

#[test]
fn candidates_that_differ_by_a_rounding_are_each_suggested_once() {
    let study =
        Study::start(minimize([real("x", -1.0, 1.0), categorical("c", &["a", "b"])]).with(json!({"pool": true})));
    let points = json!([{"x": 0.1 + 0.2, "c": "a"}, {"x": 0.3, "c": "b"}, {"x": 0.5, "c": "b"}]);
    study.call("AddCandidates", json!({"points": points}));
    let asked = points_of(study.call("Ask", json!({"count": 4}))["trials"].list());
    assert!(asked.len() == 3 && points.list().iter().all(|point| asked.contains(point)), "{asked:?}");
}

#[test]
fn a_candidate_moves_onto_new_steps() {
    let study = Study::start(minimize([real("x", 0.0, 1.0)]).with(json!({"pool": true})));
    study.call("AddCandidates", json!({"points": [{"x": 0.1 + 0.2}]}));
    update(&study, "parameters", json!([stepped("x", 0.0, 1.0, 0.1)]));
    assert_eq!(ask_and_tell(&study, 1)["trials"][0]["parameters"]["x"], 0.3);
    assert_eq!(ask_and_tell(&study, 1)["shortfall"], "SPACE_EXHAUSTED");
}

#[test]
fn an_empty_pool_can_be_scored_under_a_fixed_prior() {
    let model = json!({"kernel": "RBF", "fixed": {"y": {"lengthscales": {"x0": 0.3}, "signal_sd": 1}}});
    let objectives = [objective("y", "MINIMIZE").with(json!({"noise_sd": 0.1}))];
    let study = Study::start(minimize(cube(1)).with(json!({"pool": true, "model": model, "objectives": objectives})));
    for name in ["mes", "jes", "pims", "rovr"] {
        assert!(study.scores(&[at(&[0.5])], &rule(name))[0].is_finite());
    }
}

#[test]
fn an_old_nan_of_a_new_objective_is_only_missing() {
    let study = Study::start(minimize(cube(1)));
    study.call("Tell", json!({"parameters": at(&[0.5]), "metrics": {"y": 1, "z": "NaN"}}));
    update(&study, "objectives", json!([objective("y", "MINIMIZE"), objective("z", "MINIMIZE")]));
    assert_eq!(study.call("Amend", json!({"trial": 1, "metrics": {"y": 2}}))["trial"]["state"], "COMPLETED");
    study.call("Tell", json!({"trial": 1, "metrics": {"z": 3}}));
    assert_eq!(study.best()["metrics"], json!({"y": 2, "z": 3}));
}

#[test]
fn a_trial_can_follow_its_renamed_objective() {
    let study = Study::start(minimize(cube(1)));
    study.import([(at(&[0.5]), 1.0)]);
    update(&study, "objectives", json!([objective("Y", "MINIMIZE")]));
    study.call("Amend", json!({"trial": 1, "parameters": at(&[0.6])}));
    study.call("Amend", json!({"trial": 1, "metrics": {"y": null, "Y": 1}}));
    assert_eq!((&study.best()["metrics"], &study.best()["parameters"]), (&json!({"Y": 1}), &at(&[0.6])));
}

#[test]
fn narrowing_to_whole_numbers_or_steps_holds_on_any_grid() {
    let study = Study::start(minimize([stepped("a", 0.0, 9.0, 0.5), discrete("b", &[1.0, 2.0, 3.0, 4.0, 5.0])]));
    let narrow = json!([integer("a", 1, 2), {"name": "b", "integer": {"min": 1, "max": 5, "step": 2}}]);
    let reply = study.call("Ask", json!({"count": 7, "narrow": narrow}));
    let mut found: Vec<_> =
        points_of(reply["trials"].list()).iter().map(|p| 10.0 * p["a"].num() + p["b"].num()).collect();
    found.sort_by(f64::total_cmp);
    assert_eq!(found, [11.0, 13.0, 15.0, 21.0, 23.0, 25.0]);
    assert_eq!(reply["warnings"][0]["code"], "narrowed_space_exhausted");
}

#[test]
fn a_budget_lowered_below_what_is_done_is_reached_despite_pending_trials() {
    let study = Study::start(minimize(cube(1)));
    ask_and_tell(&study, 4);
    study.ask_one();
    update(&study, "budget", json!(2));
    assert_eq!(study.call("Ask", json!({}))["shortfall"], "BUDGET_REACHED");
}

#[test]
fn likely_slips_are_pointed_out() {
    let study = Study::start(minimize(cube(1)));
    let tell = |metrics| study.try_call("Tell", json!({"parameters": at(&[0.9]), "metrics": metrics}));
    assert_refused(tell(json!({"y": "63,2"})), Code::InvalidArgument, "decimal point");
    assert_eq!(tell(json!({"y": 1, "x0": 0.8})).unwrap()["warnings"][0]["code"], "metric_named_like_parameter");
    let narrower = json!({"spec": {"parameters": [real("x0", 0.0, 0.5)]}, "update_mask": "parameters"});
    assert_eq!(study.call("UpdateStudy", narrower)["warnings"][0]["code"], "results_outside_bounds");
}
