//! Predictions and scores that have a closed form.

use super::problems::*;
use crate::harness::*;

const TOLERANCE: f64 = 1e-6;

fn kernels_and_goals() -> impl Iterator<Item = Problem> {
    ["MATERN52", "RBF"]
        .into_iter()
        .flat_map(|kernel| ["MINIMIZE", "MAXIMIZE"].map(|goal| Problem::every_kind(kernel, goal)))
}

#[track_caller]
fn assert_prediction(prediction: &Value, mu: f64, sigma: f64) {
    let half_width = 1.959_963_984_540_054 * sigma;
    for (field, expected) in [("estimate", mu), ("sd", sigma), ("low", mu - half_width), ("high", mu + half_width)] {
        assert_near(prediction[field].num(), expected, TOLERANCE, field);
    }
}

#[track_caller]
fn assert_predictions(study: &Study, metric: &str, problem: &Problem) {
    let posterior = problem.prior.posterior(&problem.results, &problem.points);
    for (x, answer) in study.predict(&problem.points, &Value::Null).iter().enumerate() {
        assert_prediction(&answer["metrics"][metric], posterior.mu[x], posterior.sigma(x));
    }
}

#[track_caller]
fn assert_scores(study: &Study, problem: &Problem, rule: &Value, expected: &[f64]) {
    for (x, score) in study.scores(&problem.points, rule).into_iter().enumerate() {
        let what = format!("{rule} to {} under {} at {}", problem.goal, problem.prior.kernel, problem.points[x]);
        assert_near(score, expected[x], TOLERANCE, what);
    }
}

#[test]
fn predictions_match_the_textbook() {
    let server = Server::start();
    for problem in kernels_and_goals() {
        assert_predictions(&problem.pose(&server, 1), "y", &problem);
    }
}

#[test]
fn predictions_match_from_the_bare_prior_on_as_results_arrive() {
    let mut problem = Problem::every_kind("MATERN52", "MAXIMIZE");
    let study = Study::start(problem.spec());
    for result in std::mem::take(&mut problem.results) {
        assert_predictions(&study, "y", &problem);
        // A trial that is left pending, and so must leave no trace.
        study.ask_one();
        study.import([result.clone()]);
        problem.results.push(result);
    }
}

#[test]
fn scores_match_the_textbook_and_ignore_pending_trials() {
    let server = Server::start();
    for problem in kernels_and_goals() {
        let study = problem.pose(&server, 1);
        study.ask(3);
        for rule in pointwise_rules() {
            assert_scores(&study, &problem, &rule, &problem.scores(&rule, &[]));
        }
    }
}

#[test]
fn ei_keeps_its_relative_accuracy_far_into_the_tail() {
    let (problem, rule) = (Problem::line(20), json!({"ei": {"xi": 6}}));
    let scores = problem.pose(&Server::start(), 1).scores(&problem.points, &rule);
    assert!(scores.iter().any(|score| *score < 1e-50));
    for (score, expected) in scores.iter().zip(problem.scores(&rule, &[])) {
        assert_near(score / expected, 1.0, 1e-4, format!("the ratio to {expected:e}"));
    }
}

#[test]
fn ivr_is_exact_on_a_small_grid() {
    let server = Server::start();
    for problem in [Problem::line(20), Problem::line(200), Problem::mixed()] {
        assert_scores(&problem.pose(&server, 1), &problem, &rule("ivr"), &problem.scores(&rule("ivr"), &[]));
    }
}

#[test]
fn exploring_rules_combine_outputs_that_each_have_their_own_prior_and_results() {
    let a = Problem { goal: "LEARN", ..Problem::mixed() };
    let mut b = a.clone();
    (b.prior.signal_sd, b.prior.noise_sd, b.prior.parameters[0].1) = (0.7, 0.1, 0.6);
    b.results.truncate(3);
    let study = Study::start(a.spec().with(json!({
        "objectives": [a.objective("a"), b.objective("b")],
        "model": {"kernel": a.prior.kernel, "fixed": {"a": a.fixed_prior(), "b": b.fixed_prior()}},
    })));
    for (i, (point, y)) in a.results.iter().enumerate() {
        study.call("Tell", json!({"parameters": point, "metrics": {"a": y, "b": b.results.get(i).map(|(_, y)| y)}}));
    }
    assert_predictions(&study, "a", &a);
    assert_predictions(&study, "b", &b);

    for (rule, weight_a, weight_b) in [
        (rule("max_unc"), 0.5, 0.5),
        (json!({"max_unc": {"weights": {"a": 0.25, "b": 3}}}), 0.25, 3.0),
        (json!({"max_unc": {"weights": {"a": 0, "b": 1}}}), 0.0, 1.0),
        (rule("ivr"), 0.5, 0.5),
    ] {
        let pairs = a.scores(&rule, &[]).into_iter().zip(b.scores(&rule, &[]));
        assert_scores(&study, &a, &rule, &Vec::from_iter(pairs.map(|(a, b)| weight_a * a + weight_b * b)));
    }
}

#[test]
fn a_trial_records_the_posterior_at_its_point() {
    let problem = Problem::every_kind("RBF", "MAXIMIZE");
    let trial = problem.pose(&Server::start(), 1).ask_one();
    let posterior = problem.prior.posterior(&problem.results, &[trial["parameters"].clone()]);
    assert_prediction(&trial["predicted"]["y"], posterior.mu[0], posterior.sigma(0));
}

#[test]
fn best_predicts_the_optimum_of_the_posterior_mean() {
    let server = Server::start();
    for problem in [Problem::line(200), Problem::mixed()] {
        let best = problem.pose(&server, 1).call("Best", json!({}));
        let (x, loss) = (problem.index(&best["predicted"]["parameters"]), problem.loss(&[]));
        assert!(loss.mu.iter().all(|mu| *mu >= loss.mu[x]), "{best}");
        let posterior = problem.prior.posterior(&problem.results, &problem.points);
        assert_prediction(&best["predicted"]["metrics"]["y"], posterior.mu[x], posterior.sigma(x));
    }
}
