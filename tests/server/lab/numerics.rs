//! Under a FixedPrior, the figures of a campaign against the textbook Gaussian process.

use super::{calls::*, words::*};
use crate::{
    harness::*,
    numerics::{problems::Problem, textbook::*},
};

/// Metrics m0, m1, and so on, measured at the same points under different priors.
fn metrics(count: usize) -> Vec<Problem> {
    let mut random = Random(8);
    let metric = |i: usize| {
        let mut problem = Problem { goal: ["MAXIMIZE", "MINIMIZE"][i % 2], ..Problem::mixed() };
        let (centre, scale) = (10.0 * i as f64, 1.0 + i as f64);
        (problem.prior.mean, problem.prior.signal_sd, problem.prior.noise_sd) = (centre, scale, 0.2 * scale);
        problem.prior.parameters[0].1 += 0.1 * i as f64;
        problem.results.iter_mut().for_each(|(_, y)| *y = centre + scale * random.normal());
        problem
    };
    (0..count).map(metric).collect()
}

fn pose(metrics: &[Problem], changes: Value) -> Study {
    let by_name = |of: &dyn Fn(&Problem) -> Value| -> Value {
        metrics.iter().enumerate().map(|(i, metric)| (format!("m{i}"), of(metric))).collect()
    };
    let model = json!({"kernel": metrics[0].prior.kernel, "fixed": by_name(&Problem::fixed_prior)});
    let study = Study::start(metrics[0].spec().with(json!({"model": model})).with(changes));
    for (row, (point, _)) in metrics[0].results.iter().enumerate() {
        study.call("Tell", json!({"parameters": point, "metrics": by_name(&|metric| metric.results[row].1.into())}));
    }
    study
}

/// The mean of `f` under a normal distribution, by the midpoint rule.
fn expectation(mu: f64, sigma: f64, f: impl Fn(f64) -> f64) -> f64 {
    (-2000..2000).map(|k| (f64::from(k) + 0.5) / 250.0).map(|z| f(mu + sigma * z) * pdf(z) / 250.0).sum()
}

/// By inclusion and exclusion over the tried points: the box of `x`, less its overlaps with theirs.
fn expected_hypervolume_gain(losses: &[Posterior], references: &[f64], tried: &[usize], x: usize) -> f64 {
    let term = |subset: u32| {
        let members = || tried.iter().enumerate().filter(|(i, _)| subset >> i & 1 == 1).map(|(_, member)| *member);
        let sides = losses.iter().zip(references).map(|(loss, reference)| {
            let worst = members().map(|member| loss.mu[member]).fold(f64::NEG_INFINITY, f64::max);
            expectation(loss.mu[x], loss.sigma(x), |y| (reference - y.max(worst)).max(0.0))
        });
        (-1_f64).powi(subset.count_ones() as i32) * sides.product::<f64>()
    };
    (0..1 << tried.len()).map(term).sum()
}

#[test]
fn ei_of_two_or_three_objectives_is_the_expected_hypervolume_improvement() {
    for count in [2, 3] {
        let metrics = metrics(count);
        let (mut objectives, mut references) = (Vec::new(), Vec::new());
        for (i, metric) in metrics.iter().enumerate() {
            let sign = if metric.goal == "MAXIMIZE" { -1.0 } else { 1.0 };
            let reference = metric.prior.mean + sign * metric.prior.signal_sd;
            objectives.push(metric.objective(&format!("m{i}")).with(json!({"reference": reference})));
            references.push(sign * reference);
        }
        let (first, losses) = (&metrics[0], Vec::from_iter(metrics.iter().map(|metric| metric.loss(&[]))));
        let tried: Vec<_> = first.results.iter().map(|(point, _)| first.index(point)).collect();
        let expected = (0..first.points.len()).map(|x| expected_hypervolume_gain(&losses, &references, &tried, x));
        let expected: Vec<_> = expected.collect();

        let study = pose(&metrics, json!({"objectives": objectives}));
        for (x, score) in study.scores(&first.points, &rule("ei")).into_iter().enumerate() {
            assert_near(score, expected[x], 1e-4, format!("{count} objectives at {}", first.points[x]));
        }
        let pick = first.index(&study.ask_by(&rule("ei"), 1)[0]["parameters"]);
        assert!((0..expected.len()).all(|x| first.is_tried(x) || expected[x] <= expected[pick]), "{count} objectives");
    }
}

#[test]
fn feasibility_is_the_chance_of_keeping_every_limit() {
    let metrics = metrics(4);
    let bounds = [(1, None, Some(10.5)), (2, Some(18.0), None), (3, Some(27.0), Some(32.0))];
    let limits = bounds.map(|(i, min, max)| {
        json!({"metric": format!("m{i}"), "min": min, "max": max, "noise_sd": metrics[i].prior.noise_sd})
    });
    let study = pose(&metrics, json!({"objectives": [metrics[0].objective("m0")], "limits": limits}));
    let mean_scores = metrics[0].scores(&rule("mean"), &[]);
    for (x, answer) in study.predict(&metrics[0].points, &rule("mean")).iter().enumerate() {
        let chances = bounds.map(|(i, min, max)| {
            let belief = metrics[i].prior.posterior(&metrics[i].results, &metrics[i].points);
            let below = |bound: f64| cdf((bound - belief.mu[x]) / belief.sigma(x));
            max.map_or(1.0, below) - min.map_or(0.0, below)
        });
        assert_near(answer["feasibility"].num(), chances.iter().product(), 1e-6, &metrics[0].points[x]);
        assert_near(answer["score"].num(), mean_scores[x], 1e-6, "the score, before feasibility counts");
    }
}

#[track_caller]
fn assert_beliefs(study: &Study, problem: &Problem) {
    let posterior = problem.prior.posterior(&problem.results, &problem.points);
    for (x, answer) in study.predict(&problem.points, &Value::Null).iter().enumerate() {
        assert_near(answer["metrics"]["y"]["estimate"].num(), posterior.mu[x], 1e-6, "the estimate");
        assert_near(answer["metrics"]["y"]["sd"].num(), posterior.sigma(x), 1e-6, "the sd");
    }
}

#[test]
fn a_result_with_a_smaller_error_counts_as_that_many_replicates() {
    let mut problem = Problem::every_kind("MATERN52", "MAXIMIZE");
    let study = Study::start(problem.spec());
    for (i, (point, y)) in std::mem::take(&mut problem.results).into_iter().enumerate() {
        let replicates = 1 + i % 4;
        let error = (replicates > 1).then(|| problem.prior.noise_sd / (replicates as f64).sqrt());
        study.call("Tell", json!({"parameters": point, "metrics": {"y": y}, "errors": {"y": error}}));
        problem.results.extend(vec![(point, y); replicates]);
        study.ask_one();
    }
    assert_beliefs(&study, &problem);

    study.amend(1, json!({"errors": {"y": 1e6}}));
    problem.results.remove(0);
    assert_beliefs(&study, &problem);
}

#[test]
fn the_fitted_model_discounts_a_result_with_a_large_error() {
    let study = Study::start(minimize(cube(1)));
    for (x, y, error) in
        (0..=10).map(|i| (f64::from(i) / 10.0, f64::from(i) * 100.0, 1.0)).chain([(0.55, 100.0, 400.0)])
    {
        study.call("Tell", json!({"parameters": at(&[x]), "metrics": {"y": y}, "errors": {"y": error}}));
    }
    assert_near(study.belief(at(&[0.55]))["estimate"].num(), 550.0, 10.0, "the estimate");
    assert_eq!(study.fit("y")["surprising_trials"], json!([]));
}

#[test]
fn a_target_leaves_the_model_of_the_raw_metric_as_it_is() {
    let problem = Problem::every_kind("RBF", "MINIMIZE");
    let target = matching("y", 9.0).with(json!({"noise_sd": problem.prior.noise_sd}));
    let study = Study::start(problem.spec().with(json!({"objectives": [target]})));
    study.import(problem.results.clone());
    assert_beliefs(&study, &problem);
}

#[test]
fn leave_one_out_figures_match_refitting_without_each_result() {
    let mut problem = Problem::every_kind("MATERN52", "MAXIMIZE");
    problem.results[4].1 += 12.0;
    let (mut squares, mut covered) = (0.0, 0.0);
    for (i, (point, y)) in problem.results.iter().enumerate() {
        let others = [&problem.results[..i], &problem.results[i + 1..]].concat();
        let belief = problem.prior.posterior(&others, std::slice::from_ref(point));
        squares += (y - belief.mu[0]).powi(2);
        covered += f64::from((y - belief.mu[0]).abs() <= 1.96 * (belief.cov[0][0] + belief.noise).sqrt());
    }
    let told: Vec<_> = problem.results.iter().map(|(_, y)| *y).collect();
    let count = told.len() as f64;

    let fit = problem.pose(&Server::start(), 1).fit("y");
    assert_near(fit["r_squared"].num(), 1.0 - squares / (deviation(&told).powi(2) * (count - 1.0)), 1e-6, "r_squared");
    assert_near(fit["coverage"].num(), covered / count, 1e-9, "coverage");
    assert_near(fit["noise_sd"].num(), problem.prior.noise_sd, 1e-6, "noise_sd");
    assert!(fit["surprising_trials"].list().contains(&json!(5)), "{fit}");
}

#[test]
fn the_expected_gain_is_the_highest_expected_improvement() {
    let server = Server::start();
    for problem in [Problem::line(200), Problem::mixed()] {
        let highest = problem.scores(&rule("ei"), &[]).into_iter().fold(0.0, f64::max);
        assert_near(
            problem.pose(&server, 1).call("Best", json!({}))["expected_gain"].num(),
            highest,
            1e-5,
            problem.goal,
        );
    }
}
