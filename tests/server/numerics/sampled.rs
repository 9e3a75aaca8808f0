//! The rules that draw sample paths, against brute force with exact joint samples on a small grid.
//!
//! Every tolerance is a number of standard errors, with the spread of one sample taken from the brute force.

use super::{problems::*, textbook::*};
use crate::harness::*;

/// One comparison in 16,000 is this many standard errors off by chance.
const Z: f64 = 4.0;
const EXACT_PATHS: usize = 40_000;
const SERVER_PATHS: usize = 4096;
const SEEDS: usize = 500;

/// The index and value of a path's lowest point, among those that `allowed` lets through.
fn lowest(path: &[f64], allowed: impl Fn(usize) -> bool) -> (usize, f64) {
    path.iter().copied().enumerate().filter(|(x, _)| allowed(*x)).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

fn exact_optima(loss: &Posterior) -> Vec<(usize, f64)> {
    loss.paths(EXACT_PATHS).iter().map(|path| lowest(path, |_| true)).collect()
}

/// Checks a mean of `count` of the server's samples against exact samples of the same quantity.
#[track_caller]
fn assert_same_mean(actual: f64, count: usize, exact: &[f64], what: String) {
    let standard_error = deviation(exact) * (1.0 / count as f64 + 1.0 / exact.len() as f64).sqrt();
    assert_near(actual, mean(exact), Z * standard_error, what);
}

/// Checks a score that is the mean of `term(loss, x, x*, f*)` over sampled optima.
fn assert_mean_over_optima(rule: Value, term: impl Fn(&Posterior, usize, usize, f64) -> f64) {
    let server = Server::start();
    for problem in Problem::small_grids() {
        let loss = problem.loss(&[]);
        let optima = exact_optima(&loss);
        for (x, score) in problem.pose(&server, 1).scores(&problem.points, &rule).into_iter().enumerate() {
            let terms: Vec<_> = optima.iter().map(|&(star, minimum)| term(&loss, x, star, minimum)).collect();
            assert_same_mean(score, SERVER_PATHS, &terms, format!("{rule} at {}", problem.points[x]));
        }
    }
}

#[test]
fn rovr_scores_the_deviation_left_at_the_optimum() {
    for c in [0.0, 0.3] {
        assert_mean_over_optima(json!({"rovr": {"samples": SERVER_PATHS, "regularization": c}}), |loss, x, star, _| {
            c * loss.sigma(x) - (loss.cov[star][star] - loss.variance_reduction(x, star)).sqrt()
        });
    }
}

#[test]
fn mes_scores_the_information_about_the_optimal_value() {
    assert_mean_over_optima(json!({"mes": {"samples": SERVER_PATHS}}), |loss, x, _, minimum| {
        let g = (loss.mu[x] - minimum) / loss.sigma(x);
        g * pdf(g) / (2.0 * cdf(g)) - cdf(g).ln()
    });
}

#[test]
fn jes_scores_the_information_about_the_optimal_point_and_value() {
    assert_mean_over_optima(json!({"jes": {"samples": SERVER_PATHS}}), |loss, x, star, minimum| {
        // Condition on f(x*) = f*, then truncate to f(x) >= f*.
        let slope = loss.cov[x][star] / loss.cov[star][star];
        let (mu, variance) =
            (loss.mu[x] + slope * (minimum - loss.mu[star]), loss.cov[x][x] - slope * loss.cov[x][star]);
        let g = (mu - minimum) / variance.sqrt();
        let hazard = pdf(g) / cdf(g);
        let left = if x == star { 0.0 } else { variance * (1.0 - g * hazard - hazard * hazard) };
        0.5 * ((loss.cov[x][x] + loss.noise) / (left + loss.noise)).ln()
    });
}

fn inverse_cdf(probability: f64) -> f64 {
    (0..60).fold(0.0, |z, i| z + 20.0 * 0.5_f64.powi(i) * (probability - cdf(z)).signum())
}

/// The Kolmogorov-Smirnov test, at a level of 1 in 1,000.
#[track_caller]
fn assert_same_distribution(mut sample: Vec<f64>, exact: &[f64]) {
    sample.sort_by(f64::total_cmp);
    let count = sample.len() as f64;
    for (rank, value) in sample.iter().enumerate() {
        let share = exact.iter().filter(|other| *other <= value).count() as f64 / exact.len() as f64;
        assert_near((rank as f64 + 0.5) / count, share, 1.95 / count.sqrt(), format!("the share below {value}"));
    }
}

#[test]
fn pims_scores_the_chance_of_beating_one_sampled_optimal_value() {
    let server = Server::start();
    for problem in Problem::small_grids() {
        let loss = problem.loss(&[]);
        let sampled_minimum = |seed| {
            let scores = problem.pose(&server, seed).scores(&problem.points, &rule("pims"));
            let (top, _) = lowest(&Vec::from_iter(scores.iter().map(|score| (score - 0.5).abs())), |_| true);
            let minimum = loss.mu[top] + loss.sigma(top) * inverse_cdf(scores[top]);
            for (x, score) in scores.iter().enumerate() {
                assert_near(*score, cdf((minimum - loss.mu[x]) / loss.sigma(x)), 1e-6, &problem.points[x]);
            }
            minimum
        };
        let minima: Vec<_> = (0..SEEDS).map(sampled_minimum).collect();
        let exact: Vec<_> = exact_optima(&loss).iter().map(|(_, minimum)| *minimum).collect();
        assert_same_mean(mean(&minima), SEEDS, &exact, "the mean of f*".to_owned());
        assert_same_distribution(minima, &exact);
    }
}

#[test]
fn thompson_picks_each_point_as_often_as_it_is_the_best_untried_one() {
    let server = Server::start();
    for problem in Problem::small_grids() {
        let pick = |seed| problem.index(&problem.pose(&server, seed).ask_by(&rule("thompson"), 1)[0]["parameters"]);
        let picks: Vec<_> = (0..SEEDS).map(pick).collect();
        let tried: Vec<_> = (0..problem.points.len()).map(|x| problem.is_tried(x)).collect();
        let paths = problem.loss(&[]).paths(EXACT_PATHS);
        let exact: Vec<_> = paths.iter().map(|path| lowest(path, |x| !tried[x]).0).collect();
        for (x, point) in problem.points.iter().enumerate() {
            let share = |picks: &[usize]| picks.iter().filter(|pick| **pick == x).count() as f64 / picks.len() as f64;
            // The square root of a frequency has a standard error of at most 1 / (2 sqrt n), even for a rare event.
            let tolerance = if tried[x] { 0.0 } else { Z / (2.0 * (SEEDS as f64).sqrt()) };
            assert_near(
                share(&picks).sqrt(),
                share(&exact).sqrt(),
                tolerance,
                format!("the root frequency of {point}"),
            );
        }
    }
}

#[test]
fn thompson_scores_are_minus_one_joint_sample_of_the_posterior() {
    let server = Server::start();
    for problem in Problem::small_grids() {
        let score = |seed| problem.pose(&server, seed).scores(&problem.points, &rule("thompson"));
        let (scores, loss): (Vec<_>, _) = ((0..SEEDS).map(score).collect(), problem.loss(&[]));
        let assert_normal = |values: Vec<f64>, mu: f64, sigma: f64, what: String| {
            assert_near(mean(&values), mu, Z * sigma / (SEEDS as f64).sqrt(), format!("the mean {what}"));
            assert_near(deviation(&values), sigma, Z * sigma / (2.0 * SEEDS as f64).sqrt(), format!("the sd {what}"));
        };
        for (x, point) in problem.points.iter().enumerate() {
            assert_normal(scores.iter().map(|s| -s[x]).collect(), loss.mu[x], loss.sigma(x), format!("at {point}"));
            // Independent draws at each point would pass the check above, but not this one.
            let next = (x + 1) % problem.points.len();
            let sigma = (loss.cov[x][x] + loss.cov[next][next] - 2.0 * loss.cov[x][next]).sqrt();
            let steps = scores.iter().map(|s| s[x] - s[next]).collect();
            assert_normal(steps, loss.mu[next] - loss.mu[x], sigma, format!("of the step from {point}"));
        }
    }
}
