//! Studies that learn a surface instead of seeking an optimum.

use crate::harness::*;

fn learn(dimensions: usize, outputs: &[&str]) -> Value {
    let objectives: Vec<_> = outputs.iter().map(|name| objective(name, "LEARN")).collect();
    minimize(cube(dimensions)).with(json!({"objectives": objectives}))
}

fn wave(point: &Value) -> f64 {
    (4.0 * point["x0"].num()).sin() * (3.0 * point["x1"].num()).cos()
}

/// The root mean square error of the estimates of `metric` over the unit square.
fn error(study: &Study, metric: &str, f: impl Fn(&Value) -> f64) -> f64 {
    let points = spread(200, 2);
    let answers = study.predict(&points, &Value::Null);
    let errors =
        points.iter().zip(answers).map(|(point, answer)| answer["metrics"][metric]["estimate"].num() - f(point));
    (errors.map(|error| error * error).sum::<f64>() / 200.0).sqrt()
}

#[test]
fn the_default_explores_until_the_whole_surface_is_known() {
    let study = Study::start(learn(2, &["y"]));
    let trials = study.run(30, wave);
    assert!(trials[10..].iter().all(|trial| ["max_unc", "ivr"].contains(&trial["chosen_by"].text())));
    let error = error(&study, "y", wave);
    assert!(error < 0.03, "{error}");
}

#[test]
fn several_outputs_are_learned_at_once_each_in_its_own_units() {
    let pressure = |p: &Value| 1e5 + 1e4 * bowl(p);
    let server = Server::start();
    for rule in [Value::Null, rule("max_unc"), rule("ivr")] {
        let study = server.create(learn(2, &["y", "pressure"]));
        for trial in (0..10).flat_map(|_| study.ask_by(&rule, 3)) {
            let point = &trial["parameters"];
            study.call(
                "Tell",
                json!({"trial": trial["id"], "metrics": {"y": wave(point), "pressure": pressure(point)}}),
            );
        }
        let errors = [error(&study, "y", wave), error(&study, "pressure", pressure) / 1e4];
        assert!(errors.iter().all(|error| *error < 0.05), "{rule}: {errors:?}");
    }
}

#[test]
fn an_output_that_was_never_measured_does_not_stop_the_others() {
    let study = Study::start(learn(2, &["y", "purity"]));
    assert_distinct(&points_of(&study.run(12, wave)));
    assert_sound(&study.belief(at(&[0.5, 0.5])));
}

#[test]
fn a_study_that_only_learns_has_no_best() {
    let study = Study::start(learn(2, &["y"]));
    study.import_from(&spread(8, 2), wave);
    assert_eq!(study.call("Best", json!({})), json!({"observed": [], "recommended": [], "warnings": []}));
}

#[test]
fn an_optimising_rule_is_refused_where_there_is_no_optimum() {
    let study = Study::start(learn(2, &["y"]));
    study.import_from(&spread(8, 2), wave);
    let optimising = RULES.into_iter().filter(|name| !["max_unc", "ivr"].contains(name));
    let table = optimising.map(|name| ("acquisition", json!({"acquisition": rule(name)})));
    assert_each_refused(Code::InvalidArgument, table.clone(), |request| study.try_call("Ask", request));
    assert_each_refused(Code::InvalidArgument, table.clone(), |request| {
        study.try_call("Predict", request.with(json!({"points": spread(1, 2)})))
    });
    assert_each_refused(Code::InvalidArgument, table, |changes| {
        study.server.try_call("CreateStudy", json!({"spec": learn(2, &["y"]).with(changes).with(json!({"name": "b"}))}))
    });
}

#[test]
fn weights_are_given_for_all_outputs_or_none() {
    let study = Study::start(learn(2, &["y", "purity"]));
    let some = study.try_call("Ask", json!({"acquisition": {"max_unc": {"weights": {"y": 1}}}}));
    assert_refused(some, Code::InvalidArgument, "purity");
}

#[test]
fn an_output_is_learned_beside_the_one_that_is_optimised() {
    let objectives = [objective("ripple", "LEARN"), objective("y", "MINIMIZE")];
    let study = Study::start(minimize(cube(2)).with(json!({"objectives": objectives})));
    for trial in (0..20).map(|_| study.ask_one()) {
        let point = &trial["parameters"];
        study.call("Tell", json!({"trial": trial["id"], "metrics": {"y": bowl(point), "ripple": wave(point)}}));
    }
    let best = &study.call("Best", json!({}))["predicted"];
    assert!(bowl(&best["parameters"]).sqrt() < 0.03, "{best}");
    assert_near(best["metrics"]["ripple"]["estimate"].num(), wave(&best["parameters"]), 0.05, "the ripple");
}
