//! What holds for every rule. `tests/server` checks the scores themselves against brute force.

use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate};

use super::*;
use crate::{
    gp::tests::{NUMERIC, example, points},
    space::{Region, examples::mixed},
    study::KernelShape::{Matern52, Rbf},
    testing::{assert_all_close, assert_gradient, random},
};

const RULES: [Rule; 10] = [
    Rule::MAX_UNC,
    Rule::Ei { xi: 0.01 },
    Rule::Lcb { width: None },
    Rule::Rovr { samples: None, regularization: Some(0.1) },
    Rule::Mean,
    Rule::Thompson,
    Rule::Pims,
    Rule::Mes { samples: None },
    Rule::Jes { samples: None },
    Rule::Ivr,
];

fn prepared(rule: &Rule, pending: ArrayView2<f64>) -> Box<dyn Acquisition> {
    let (space, known) = (mixed(), [example(Matern52), example(Rbf)]);
    let search = Search::new(Region::whole(&space), &known[0].kernel.lengthscales(), points(2, 1));
    let output = |known| Output {
        name: "y",
        known,
        expected: known.with_pending(pending, 0.02).unwrap(),
        noise: 0.02,
        warp: Warp::None,
    };
    let outputs = known.iter().take(if rule.only_explores() { 2 } else { 1 }).map(output).collect();
    prepare(
        rule,
        &Situation { outputs, pending: pending.view(), search: &search, results: 21, turns: 2 },
        &mut random(7),
    )
    .0
}

#[test]
fn gradients_match_differences() {
    let probes = points(4, 2);
    for rule in &RULES {
        let acquisition = prepared(rule, points(3, 3).view());
        let (heights, gradients) = acquisition.slopes(&[1; 4], probes.view());
        assert_all_close(&heights, &acquisition.heights(&[1; 4], probes.view()), 1e-10);
        for (probe, gradient) in probes.rows().into_iter().zip(gradients.rows()) {
            let height = |at: Array1<f64>| acquisition.heights(&[1], at.insert_axis(Axis(0)).view())[0];
            assert_gradient(height, probe, gradient, NUMERIC);
        }
    }
}

#[test]
fn booking_points_matches_preparing_with_them_pending() {
    let (first, second, pending) = (points(30, 2), points(5, 4), points(3, 3));
    let all: Array2<f64> = concatenate![Axis(0), first, second];
    for rule in &RULES {
        let mut booked = prepared(rule, pending.view());
        booked.consider(first.view());
        booked.consider(second.view());
        [4, 32, 17].into_iter().for_each(|index| booked.book(index));
        let afresh = prepared(rule, concatenate![Axis(0), pending, all.select(Axis(0), &[4, 32, 17])].view());
        assert_all_close(&booked.scores(1), &afresh.heights(&[1; 35], all.view()), 1e-7);
    }
}

#[test]
fn sampled_optima_are_lower_than_a_dense_search_of_the_same_paths() {
    let (space, gp) = (mixed(), example(Matern52));
    let search = Search::new(Region::whole(&space), &gp.kernel.lengthscales(), points(2, 1));
    let outputs = vec![Output { name: "y", known: &gp, expected: gp.clone(), noise: 0.02, warp: Warp::None }];
    let none = points(0, 0);
    let situation = Situation { outputs, pending: none.view(), search: &search, results: 21, turns: 1 };
    let found = optima::Optima::sample(&situation, 16, &mut random(5)).values;
    let paths = crate::gp::Paths::draw(&gp, 16, &mut crate::random::fork(&mut random(5)));
    let dense = paths.values(points(20_000, 6).view()).fold_axis(Axis(0), f64::INFINITY, |low, value| low.min(*value));
    assert!(found.mean() < dense.mean(), "{found} against {dense}");
}
