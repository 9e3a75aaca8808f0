//! Results that are apt to break a Gaussian process.

use crate::harness::*;

#[test]
fn nearly_coincident_results_are_all_accepted() {
    let study = Study::start(minimize(cube(1)));
    let cluster = (0..50).map(|k| (at(&[0.4 + k as f64 * 1e-12]), [1.0, 1.3][k % 2]));
    study.import(cluster.chain([(at(&[0.9]), 2.0)]));
    study.assert_counts(json!({"completed": 51}));

    let reply = study.call("Ask", json!({"count": 8}));
    let trials = reply["trials"].list();
    assert_eq!(trials.len(), 8);
    study.assert_in_space(trials);
    assert_distinct(&points_of(&study.trials()));
    let modelled = trials.iter().all(|trial| trial["predicted"]["y"].is_object());
    assert!(modelled || warnings(&reply).contains(&"model_fallback"), "{reply}");
}

#[test]
fn a_long_run_without_noise_stays_finite() {
    let parameters = ["x0", "x1", "x2"].map(|name| real(name, 0.0, 10.0));
    let study = Study::start(minimize(parameters).with(json!({"acquisition": rule("ei")})));
    let mut points = points_of(&study.run(150, |p| distance(p, &at(&[4.0; 3])).powi(2)));
    assert_distinct(&points);

    points.extend((0..8).map(|corner| at(&[0, 1, 2].map(|axis| f64::from((corner >> axis) & 1) * 10.0))));
    for point in study.predict(&points, &rule("ei")) {
        assert_sound(&point["metrics"]["y"]);
        assert!(point["score"].num() >= 0.0, "{point}");
    }
}

#[test]
fn when_nothing_has_worked_yet_each_rule_spreads_out() {
    let server = Server::start();
    // The computed deviation of three times 0.1 is 1.4e-17.
    for (count, y) in [(12, 0.0), (1, 0.0), (3, 0.1)] {
        for rule in each_rule() {
            let study = server.create(minimize(cube(2)).with(json!({"initial_trials": 1})));
            study.import_from(&spread(count, 2), |_| y);
            let points = points_of(&study.ask_by(&rule, 5));
            assert_distinct(&points_of(&study.trials()));

            let gaps =
                || (0..5).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| distance(&points[i], &points[j]));
            let is_spread = gaps().all(|gap| gap > 0.1) && gaps().any(|gap| gap > 0.5);
            assert!(is_spread, "{rule} after {count} results of {y}: {}", json!(points));
            for point in study.predict(&points, &rule) {
                assert_sound(&point["metrics"]["y"]);
                assert!(rule.is_null() || point["score"].is_number(), "{rule}: {point}");
            }
        }
    }
}

#[test]
fn the_units_of_the_objective_do_not_matter() {
    let server = Server::start();
    for (scale, offset) in [(1.0, 0.0), (1e12, 0.0), (1e200, 0.0), (1.0, 1e9)] {
        let units = format!("{scale:e} f + {offset:e}");
        let study = server.create(minimize(cube(1)));
        study.run(20, |p| scale * bowl(p) + offset);
        assert_near(study.best()["parameters"]["x0"].num(), 0.3, 0.02, &units);

        let belief = study.belief(at(&[0.5]));
        assert_sound(&belief);
        assert_near((belief["estimate"].num() - offset) / scale, 0.04, 0.005, &units);
        assert!((1e-9..0.02).contains(&(belief["sd"].num() / scale)), "{units}: {belief}");
    }
}

#[test]
fn one_diverged_run_does_not_hide_the_optimum() {
    let f = |p: &Value| 0.1 + 2.0 * distance(p, &at(&[0.3, 0.6])).powi(2);
    let study = Study::start(minimize(cube(2)));
    let mediocre: Vec<_> = spread(40, 2).into_iter().filter(|p| f(p) > 0.13).take(29).collect();
    study.import_from(&mediocre, f);
    study.import([(at(&[0.95, 0.05]), 1e30)]);
    study.run(15, f);
    assert!(study.best()["metrics"]["y"].num() < 0.11, "{}", study.best());
    assert_eq!(study.trial(&json!(30))["metrics"]["y"], 1e30);
}

/// Imports the results, and asks under each rule for a batch that must be new, in the space and free of NaN.
fn assert_each_rule_copes(points: &[Value], y: impl Fn(usize) -> f64) {
    let server = Server::start();
    for spec in [minimize(cube(2)), maximize(cube(2))] {
        let study = server.create(spec);
        study.import(points.iter().enumerate().map(|(i, point)| (point.clone(), y(i))));
        let mut asked = Vec::new();
        for rule in each_rule() {
            let trials = study.ask_by(&rule, 2);
            let predictions = study.predict(&points_of(&trials), &rule);
            let replies = json!([trials, predictions]).to_string();
            assert!(!replies.contains("NaN"), "{rule}: {replies}");
            asked.extend(points_of(&trials));
        }
        assert_distinct(&asked);
        assert!(asked.iter().all(|point| !points.contains(point)));
        let best = study.call("Best", json!({})).to_string();
        assert!(!best.contains("NaN"), "{best}");
    }
}

#[test]
fn each_rule_copes_with_constant_results() {
    assert_each_rule_copes(&spread(12, 2), |_| 7.0);
    assert_each_rule_copes(&spread(12, 2), |_| 1e308);
}

#[test]
fn each_rule_copes_with_huge_results() {
    assert_each_rule_copes(&spread(12, 2), |i| 1e200 * (i as f64).sin());
}

#[test]
fn each_rule_copes_with_tiny_results() {
    assert_each_rule_copes(&spread(12, 2), |i| 1e-18 * (i as f64).sin());
    assert_each_rule_copes(&spread(12, 2), |i| 5e-324 * i as f64);
}

#[test]
fn each_rule_copes_with_results_whose_range_overflows() {
    assert_each_rule_copes(&spread(12, 2), |i| [1e308, -1e308, 0.0][i % 3]);
}

#[test]
fn each_rule_copes_with_one_point_measured_again_and_again() {
    assert_each_rule_copes(&vec![at(&[0.5, 0.5]); 20], |i| (i % 3) as f64);
}

#[test]
fn each_rule_copes_with_one_wild_outlier() {
    assert_each_rule_copes(&spread(12, 2), |i| if i == 5 { 1e30 } else { (i as f64).sin() });
}

#[test]
fn each_rule_copes_with_a_result_far_outside_the_bounds() {
    let points = [spread(12, 2), vec![at(&[1e300, -1e6])]].concat();
    assert_each_rule_copes(&points, |i| (i as f64).sin());
}

#[test]
fn replicates_that_disagree_are_borne_by_a_model_without_noise() {
    let exact = objective("y", "MINIMIZE").with(json!({"noise_sd": 0}));
    let study = Study::start(minimize(cube(2)).with(json!({"objectives": [exact]})));
    study.import_from(&spread(8, 2), bowl);
    study.import_from(&spread(8, 2), |p| bowl(p) + 0.5);
    let asked: Vec<_> = each_rule().iter().flat_map(|rule| study.ask_by(rule, 1)).collect();
    assert_distinct(&points_of(&asked));
    assert_sound(&study.belief(at(&[0.5, 0.5])));
}
