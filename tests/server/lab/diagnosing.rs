//! Diagnose under the fitted model, and the hint to stop.

use super::calls::*;
use crate::harness::*;

#[test]
fn importance_is_the_total_effect() {
    let study = Study::start(minimize(cube(4)));
    // With u uniform on [-1, 1], the two terms have variances of 3/9 and 4/9. The product has no main effects.
    study.import_from(&spread(120, 4), |point| {
        let u: Vec<_> = coordinates(point).iter().map(|x| 2.0 * x - 1.0).collect();
        500.0 + 40.0 * (u[0] + 2.0 * u[1] * u[2])
    });
    let importance = &study.fit("y")["importance"];
    for (name, share) in [("x0", 3.0 / 7.0), ("x1", 4.0 / 7.0), ("x2", 4.0 / 7.0), ("x3", 0.0)] {
        assert_near(importance[name].num(), share, 0.06, name);
    }
}

#[test]
fn importance_is_in_the_units_of_the_metric_and_covers_categories() {
    let study = Study::start(minimize([categorical("gas", &["N2", "Ar"]), real("x", 0.0, 1.0)]));
    let points = (0..40).map(|i| json!({"gas": (["N2", "Ar"][i % 2]), "x": i as f64 / 39.0}));
    // A skewed metric, which the model warps. The variances are 4 and (e^6 - 1) / 6 - ((e^3 - 1) / 3)^2 = 26.6.
    study.import_from(&Vec::from_iter(points), |p| 4.0 * f64::from(p["gas"] == "Ar") + (3.0 * p["x"].num()).exp());
    let importance = &study.fit("y")["importance"];
    assert_near(importance["gas"].num(), 4.0 / 30.6, 0.04, "gas");
    assert_near(importance["x"].num(), 26.6 / 30.6, 0.06, "x");
}

#[test]
fn noise_and_fit_are_reported_for_each_metric() {
    let objectives = [objective("smooth", "MAXIMIZE"), objective("junk", "LEARN")];
    let (study, mut random) = (Study::start(minimize(cube(2)).with(json!({"objectives": objectives}))), Random(4));
    for points in spread(150, 2).chunks(1) {
        let noise = [random.normal(), random.normal()];
        study.record(points, |p| json!({"smooth": 100.0 * p["x0"].num() + 3.0 * noise[0], "junk": 0.01 * noise[1]}));
    }
    // The first has a variance of 100^2 / 12 + 9.
    for (metric, noise_sd, r_squared) in [("smooth", 3.0, 0.99), ("junk", 0.01, 0.0)] {
        let fit = study.fit(metric);
        assert_eq!(fit["results"], 150);
        assert_near(fit["noise_sd"].num() / noise_sd, 1.0, 0.2, format!("the noise of {metric}"));
        assert_near(fit["r_squared"].num(), r_squared, 0.005 + 0.1 * (1.0 - r_squared), format!("the fit of {metric}"));
        assert_near(fit["coverage"].num(), 0.95, 0.04, format!("the coverage of {metric}"));
        assert!(fit["surprising_trials"].list().len() <= 1, "{fit}");
    }
}

#[test]
fn a_mistyped_result_is_surprising_until_it_is_amended() {
    let server = Server::start();
    for (goal, slip) in [("MAXIMIZE", 10.0), ("MAXIMIZE", 0.1), ("MINIMIZE", 10.0), ("MINIMIZE", 0.1)] {
        let study = server.create(minimize(cube(2)).with(json!({"objectives": [objective("y", goal)]})));
        let mut random = Random(6);
        study.import(spread(30, 2).into_iter().map(|p| (p.clone(), 90.0 - 40.0 * bowl(&p) + 0.5 * random.normal())));
        let right = study.trial(&json!(12))["metrics"]["y"].num();
        study.amend(12, json!({"metrics": {"y": slip * right}}));
        assert_eq!(study.fit("y")["surprising_trials"], json!([12]), "{slip} times too much, to {goal}");
        study.amend(12, json!({"metrics": {"y": right}}));
        assert_eq!(study.fit("y")["surprising_trials"], json!([]));
    }
}

#[test]
fn too_few_or_constant_results_give_no_figure_that_is_not_a_number() {
    let study = Study::start(minimize(cube(2)));
    for (count, point) in spread(4, 2).into_iter().enumerate() {
        study.import([(point, 0.1)]);
        let fit = study.fit("y");
        assert_eq!(fit["results"], count + 1);
        let shares = fit["importance"].as_object().unwrap().values();
        let figures = shares.chain(["noise_sd", "r_squared", "coverage"].map(|field| &fit[field]));
        assert!(figures.into_iter().all(|figure| figure.is_null() || figure.is_number()), "{fit}");
    }
}

#[test]
fn the_expected_gain_is_in_the_units_of_the_objective_and_dwindles() {
    let server = Server::start();
    let gains = |scale: f64| {
        let study = server.create(maximize(cube(2)));
        study.import_from(&spread(6, 2), |point| -scale * bowl(point));
        let early = study.call("Best", json!({}))["expected_gain"].num();
        study.run(20, |point| -scale * bowl(point));
        (early / scale, study.call("Best", json!({}))["expected_gain"].num() / scale)
    };
    let ((early, late), (scaled, _)) = (gains(1.0), gains(1e6));
    assert!((0.002..0.5).contains(&early) && (0.0..early / 20.0).contains(&late), "{early}, then {late}");
    assert_near(scaled / early, 1.0, 0.05, "the gain in other units");
}

#[test]
fn where_every_result_has_its_own_error_the_noise_is_their_median() {
    let study = Study::start(minimize(cube(1)));
    let result = |(point, error): (Value, f64)| json!({"metrics": {"y": 10.0 * point["x0"].num()}, "errors": {"y": error}, "parameters": point});
    let results = spread(7, 1).into_iter().zip([0.1, 0.9, 0.3, 0.2, 0.4, 0.5, 0.2]).map(result);
    study.call("TellBatch", json!({"results": Value::from_iter(results)}));
    assert_eq!(study.fit("y")["noise_sd"], 0.3);
}
