//! What holds for every rule. `tests/server` checks the scores themselves against brute force.

use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate};

use super::*;
use crate::{
    gp::{
        Gp, Warp,
        tests::{NUMERIC, example, points},
    },
    search::Search,
    space::{Region, examples::mixed},
    study::KernelShape::{Matern52, Rbf},
    testing::{assert_all_close, assert_close, assert_gradient, normals, random},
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

/// The targets of the outputs that a rule is tried on, and whether there are guards.
const CASES: [(&[Option<f64>], bool); 6] = [
    (&[None], false),
    (&[None], true),
    (&[Some(0.3)], false),
    (&[None, None], true),
    (&[None, Some(0.3), None], false),
    (&[None, Some(0.3), None, None], false),
];

fn output<'a>(known: &'a Gp, target: Option<f64>, pending: ArrayView2<f64>) -> Output<'a> {
    let expected = known.with_pending(pending, 0.02).unwrap();
    Output { name: "y", known, expected, noise: 0.02, warp: Warp::None, target, reference: Some(2.0) }
}

fn prepared(
    rule: &Rule,
    (targets, is_guarded): (&[Option<f64>], bool),
    pending: ArrayView2<f64>,
) -> Box<dyn Acquisition> {
    let (space, known) = (mixed(), [example(Matern52), example(Rbf)]);
    let search = Search::new(Region::whole(&space), &known[0].kernel.lengthscales(), points(2, 1));
    let outputs: Vec<_> =
        targets.iter().enumerate().map(|(at, target)| output(&known[at % 2], *target, pending)).collect();
    let mut guards = Guards::default();
    if is_guarded {
        guards.limit(output(&known[1], None, pending), (-0.5, 0.7));
        guards.limit(output(&known[0], None, pending), (f64::NEG_INFINITY, 0.7));
        guards.failures(&known[0], false);
    }
    let beaten = concatenate![Axis(0), known[0].points(), pending];
    let means: Vec<_> = outputs.iter().map(|output| output.known.means(beaten.view())).collect();
    let incumbents = Array2::from_shape_fn((beaten.nrows(), outputs.len()), |(row, at)| means[at][row]);
    let situation = Situation {
        outputs,
        incumbents,
        blend: None,
        reach: 1.0,
        guards: &guards,
        space: &space,
        search: &search,
        results: 21,
        turns: 2,
    };
    let situation = if rule.only_explores() { situation } else { situation.aimed(&mut random(8)) };
    guards.around(prepare(rule, &situation, &mut random(7)).0)
}

#[test]
fn gradients_match_differences() {
    let probes = points(4, 2);
    for (rule, case) in RULES.iter().flat_map(|rule| CASES.map(|case| (rule, case))) {
        println!("{rule:?} {case:?}");
        let acquisition = prepared(rule, case, points(3, 3).view());
        let (heights, gradients) = acquisition.slopes(&[1; 4], probes.view());
        assert_all_close(&heights, &acquisition.heights(&[1; 4], probes.view()), 1e-9);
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
    let several = [(&Rule::Ivr, CASES[4]), (&RULES[0], CASES[3]), (&RULES[1], CASES[4])];
    for (rule, case) in RULES.iter().map(|rule| (rule, CASES[0])).chain(several) {
        let mut booked = prepared(rule, case, pending.view());
        booked.consider(first.view());
        booked.consider(second.view());
        [4, 32, 17].into_iter().for_each(|index| booked.book(index, true));
        let afresh = prepared(rule, case, concatenate![Axis(0), pending, all.select(Axis(0), &[4, 32, 17])].view());
        assert_all_close(&booked.scores(1), &afresh.heights(&[1; 35], all.view()), 1e-7);
    }
}

#[test]
fn a_blend_has_the_moments_of_its_samples() {
    let known = example(Matern52);
    for targets in [&[Some(0.3)][..], &[None, None]] {
        let outputs: Vec<_> = targets.iter().map(|target| output(&known, *target, points(0, 0).view())).collect();
        let (blend, probe) = (blend::Blend::draw(&outputs, &[(-1.0, 1.0), (-2.0, 0.5)], &mut random(3)), points(1, 9));
        let at = known.marginals(probe.view());
        let draws = normals(200_000, outputs.len(), 4) * at.variances[0].sqrt() + at.means[0];
        let losses = draws.map_axis(Axis(1), |values| blend.of_values(&values.to_vec()).mean);
        let moments = blend.at(&outputs, probe.view())[0];
        assert_close(moments.mean, losses.mean().unwrap(), 0.005);
        // The variance leaves out the small share of the mean loss.
        assert_close(moments.variance / losses.var(0.0), 1.0, if outputs.len() == 1 { 0.02 } else { 0.1 });
    }
}

#[test]
fn sampled_optima_are_lower_than_a_dense_search_of_the_same_paths() {
    let (space, gp) = (mixed(), example(Matern52));
    let search = Search::new(Region::whole(&space), &gp.kernel.lengthscales(), points(2, 1));
    let (outputs, guards) = (vec![output(&gp, None, points(0, 0).view())], Guards::default());
    let incumbents = Array2::zeros((0, 1));
    let situation = Situation {
        outputs,
        incumbents,
        blend: None,
        reach: 1.0,
        guards: &guards,
        space: &space,
        search: &search,
        results: 21,
        turns: 1,
    };
    let found = optima::Optima::sample(&situation, 16, &mut random(5)).values;
    let paths = crate::gp::Paths::draw(&gp, 16, &mut crate::random::fork(&mut random(5)));
    let dense = paths.values(points(20_000, 6).view()).fold_axis(Axis(0), f64::INFINITY, |low, value| low.min(*value));
    assert!(found.mean() < dense.mean(), "{found} against {dense}");
}
