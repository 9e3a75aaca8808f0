//! The GP against definitions, differences and recomputation.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView1, Axis, s};

use super::{
    fit::Evidence,
    kernel::{Kernel, Scales},
    priors::Scalar,
    warp::Curve,
    *,
};
use crate::{
    space::{
        Kind, Region,
        examples::{mixed, options, space, unit},
    },
    study::KernelShape::{self, Matern52, Rbf},
    testing::{assert_all_close, assert_close, assert_gradient, normals, random},
};

/// The positions of the numeric parameters in [`mixed`].
pub const NUMERIC: [usize; 3] = [0, 2, 3];
const LENGTHSCALES: [f64; 5] = [0.3, 1.5, 0.6, 0.9, 0.8];
const SCALES: Scales =
    Scales { constant: 0.7, signal: 1.3, bowl: 0.4, additive: 0.6, sharpness: 5.0, effects: 0.5, pairs: 0.3 };
const NOISE: f64 = 0.02;

fn frame() -> Arc<Frame> {
    Arc::new(Frame::new(&Region::whole(&mixed())))
}

fn kernel(shape: KernelShape) -> Kernel {
    Kernel::new(frame(), shape, &LENGTHSCALES, SCALES)
}

fn assuming(shape: KernelShape) -> Assumptions {
    Assumptions { frame: frame(), shape, noise_sd: None, mean: 0.5 }
}

/// Like [`frame`], with two traits for the options of the last parameter.
fn described_frame() -> Arc<Frame> {
    let descriptors =
        (0..4).map(|option| (option.to_string(), vec![f64::from(option), f64::from(option % 2)])).collect();
    let described = Kind::Categorical { options: (0..4).map(|option| option.to_string()).collect(), descriptors };
    Arc::new(Frame::new(&Region::whole(&space([unit(None), options(3), unit(None), unit(None), described]))))
}

pub fn points(count: usize, seed: u32) -> Array2<f64> {
    Region::whole(&mixed()).uniform(count, &mut random(seed))
}

fn values(points: &Array2<f64>) -> Array1<f64> {
    points.map_axis(Axis(1), |x| (5.0 * x[0]).sin() + x[2] * x[3] + 0.3 * x[1])
}

fn conditioned(shape: KernelShape, points: Array2<f64>) -> Gp {
    let (values, noise) = (values(&points), Array1::from_elem(points.nrows(), NOISE));
    Gp::new(kernel(shape), 0.2, points, values, noise).unwrap()
}

pub fn example(shape: KernelShape) -> Gp {
    conditioned(shape, points(21, 1))
}

fn by_definition(shape: KernelShape, x: ArrayView1<f64>, y: ArrayView1<f64>) -> f64 {
    let apart = |at: usize| if NUMERIC.contains(&at) { x[at] - y[at] } else { f64::from(x[at] != y[at]) };
    let r = (0..5).map(|at| (apart(at) / LENGTHSCALES[at]).powi(2)).sum::<f64>().sqrt();
    let stationary = match shape {
        Matern52 => (1.0 + 5_f64.sqrt() * r + 5.0 * r * r / 3.0) * (-(5_f64.sqrt()) * r).exp(),
        Rbf => (-r * r / 2.0).exp(),
    };
    let [a, c] = [x.select(Axis(0), &NUMERIC), y.select(Axis(0), &NUMERIC)].map(|numeric| numeric * 2.0 - 1.0);
    let [b, d] = [&a, &c].map(|a| a * a - 1.0 / 3.0);
    let mean = |over: &[usize], of: Array1<f64>| {
        let relevance: Array1<f64> = over.iter().map(|at| 1.0 / LENGTHSCALES[*at]).collect();
        relevance.dot(&of) / relevance.sum()
    };
    let (dot, bends) = (mean(&NUMERIC, &a * &c), mean(&NUMERIC, &b * &d));
    let bowl = dot + bends + 3.0 * mean(&NUMERIC, b) * mean(&NUMERIC, d) + 3.0 * dot * dot / 4.0;
    let additive = mean(&NUMERIC, (a - c).mapv(|gap| 1.0 / (1.0 + 5.0 * gap * gap)));
    let equal = mean(&[1, 4], ndarray::array![1.0 - apart(1), 1.0 - apart(4)]);
    0.7 + 1.3 * stationary + 0.4 * bowl + 0.6 * additive + 0.5 * equal + 0.3 * equal * equal
}

#[test]
fn the_kernel_matches_its_definition() {
    let (left, right) = (points(5, 1), points(19, 2));
    for shape in [Matern52, Rbf] {
        let kernel = kernel(shape);
        let expected = Array2::from_shape_fn((5, 19), |(i, j)| by_definition(shape, left.row(i), right.row(j)));
        assert_all_close(&kernel.between(left.view(), &kernel.frame.sites(right.view()), 19), &expected, 1e-13);
        assert_close(kernel.variance(left.row(0)), by_definition(shape, left.row(0), left.row(0)), 1e-13);
    }
}

#[test]
fn appending_results_matches_recomputation() {
    let (all, probes) = (points(40, 1), points(9, 2));
    let mut grown = conditioned(Matern52, all.slice(s![..25, ..]).to_owned());
    for (point, value) in all.rows().into_iter().zip(values(&all)).skip(25) {
        let before = grown.marginals(point.insert_axis(Axis(0)));
        let (next, surprise) = grown.with_result(point, value, NOISE).unwrap();
        assert_close(surprise, (value - before.means[0]) / (before.variances[0] + NOISE).sqrt(), 1e-9);
        grown = next;
    }
    let (ours, expected) =
        (grown.marginals(probes.view()), conditioned(Matern52, all.clone()).marginals(probes.view()));
    assert_all_close(&ours.means, &expected.means, 1e-10);
    assert_all_close(&ours.variances, &expected.variances, 1e-10);
    assert_all_close(&grown.fitted(), &grown.means(all.view()), 1e-10);
}

#[test]
fn pending_points_reduce_the_variance_as_results_would_and_leave_the_mean() {
    let (all, probes) = (points(40, 1), points(9, 2));
    let known = conditioned(Rbf, all.slice(s![..25, ..]).to_owned());
    let pending = known.with_pending(all.slice(s![25..31, ..]), NOISE).unwrap();
    let ours = pending.with_pending(all.slice(s![31.., ..]), NOISE).unwrap().marginals(probes.view());
    assert_all_close(&ours.means, &known.means(probes.view()), 1e-12);
    assert_all_close(&ours.variances, &conditioned(Rbf, all).marginals(probes.view()).variances, 1e-10);
}

#[test]
fn coincident_results_without_noise_still_factor() {
    let same = points(1, 1).select(Axis(0), &[0; 30]);
    let gp = Gp::new(kernel(Rbf), 0.0, same.clone(), Array1::from_elem(30, 2.0), Array1::zeros(30)).unwrap();
    let at = gp.with_pending(same.view(), 0.0).unwrap().marginals(same.view());
    assert_close(at.means[0], 2.0, 1e-4);
    assert!((0.0..1e-9).contains(&at.variances[0]));
}

#[test]
fn the_likelihoods_gradient_matches_differences() {
    let (frame, points) = (described_frame(), points(21, 1));
    let spread = Spread::of(values(&points).into_iter());
    let errors: Vec<_> = (0..21).map(|row| (row % 4 == 0).then_some(0.1)).collect();
    for (shape, noise_sd, theta) in [(Matern52, None, 2.0), (Rbf, Some(0.05), -1.0), (Matern52, Some(0.01), 0.01)] {
        let places = values(&points).mapv(|value| spread.place(value));
        let assumptions = Assumptions { frame: frame.clone(), ..assuming(shape) };
        let evidence = Evidence::new(&assumptions, points.view(), places, noise_sd, errors.clone());
        let mut at = Hyperparameters::typical(&frame);
        at.0 += &(0.3 * &normals(1, at.0.len(), 4).row(0));
        let (noise, warp) = (at.index(Scalar::Noise), at.index(Scalar::Theta));
        (at.0[noise], at.0[warp]) = (-3.0, theta);
        let cost = |at| {
            let (at, priors) = (Hyperparameters(at), priors::Priors::new(&frame));
            let (cost, mut gradient) = evidence.cost(&at).unwrap();
            (cost + priors.cost(&at, &mut gradient), gradient)
        };
        assert_gradient(|at| cost(at).0, at.0.view(), cost(at.0.clone()).1.view(), 0..at.0.len());
    }
}

#[test]
fn the_classifiers_evidence_matches_sampling_and_its_gradient_matches_differences() {
    let (frame, points) = (frame(), points(7, 1));
    let outcomes = points.column(0).mapv(|x| (0.5 - x).signum());
    let at = Hyperparameters::typical(&frame);
    let cost = |at| Classifier::new(&frame, points.view(), &outcomes).cost(&Hyperparameters(at), 60).unwrap();
    assert_gradient(|at| cost(at).0, at.0.view(), cost(at.0.clone()).1.view(), 0..at.0.len());

    let posterior = Classifier::new(&frame, points.view(), &outcomes).posterior(&at).unwrap().0;
    let mut covariance = posterior.kernel.among(points.view(), &frame.sites(points.view()));
    covariance.diag_mut().mapv_inplace(|variance| variance + 1.0);
    // K Wᵀ turns independent normals into draws with covariance K.
    let factor = crate::linalg::inverse_cholesky(covariance.view()).unwrap();
    let full = &covariance + &covariance.t() - Array2::from_diag(&covariance.diag());
    let draws = normals(400_000, 7, 2).dot(&factor).dot(&full) + posterior.prior_mean();
    let agreeing = draws.rows().into_iter().filter(|draw| draw.signum() == outcomes).count();
    assert_close(cost(at.0.clone()).0, -(agreeing as f64 / 400_000.0).ln(), 0.03);
}

#[test]
fn a_fit_finds_the_noise_and_the_idle_parameter() {
    let (frame, points) = (frame(), points(150, 1));
    let told = values(&points) + 0.1 * &normals(1, 150, 5).row(0);
    let spread = Spread::of(told.iter().copied());
    let places = told.mapv(|value| spread.place(value));
    let assumptions = assuming(Matern52);
    let evidence = Evidence::new(&assumptions, points.view(), places.clone(), None, vec![None; 150]);
    let fit = evidence.fit(vec![Hyperparameters::typical(&frame)]).unwrap();
    let warp = Warp::Fitted(spread, Curve::new(fit.theta(), &places));
    assert_close(warp.deviation(0.0, fit.exp(Scalar::Noise).sqrt()), 0.1, 0.025);
    let lengthscales = fit.kernel(&frame, Matern52, 1.0).lengthscales();
    assert!(lengthscales[4] > 10.0 * lengthscales[1], "{lengthscales:?}");
}

#[test]
fn sample_paths_have_the_posteriors_mean_and_covariance() {
    for shape in [Matern52, Rbf] {
        let (gp, probes, mut random) = (example(shape), points(6, 2), random(3));
        let bundles: Vec<_> = (0..1500).map(|_| Paths::draw(&gp, 8, &mut random).values(probes.view())).collect();
        let draws: Array2<f64> =
            ndarray::concatenate(Axis(1), &bundles.iter().map(|bundle| bundle.view()).collect::<Vec<_>>()).unwrap();
        let at = gp.marginals(probes.view());
        let prior = gp.kernel.between(probes.view(), &gp.kernel.frame.sites(probes.view()), 6);
        let centred = draws - at.means.view().insert_axis(Axis(1));
        assert_all_close(&centred.mean_axis(Axis(1)).unwrap(), &Array1::zeros(6), 0.04);
        assert_all_close(&(centred.dot(&centred.t()) / 12_000.0), &(prior - at.whitened.dot(&at.whitened.t())), 0.05);
    }
}

#[test]
fn a_paths_gradient_matches_differences() {
    for shape in [Matern52, Rbf] {
        let (paths, probes) = (Paths::draw(&example(shape), 3, &mut random(3)), points(3, 2));
        let (values, gradients) = paths.gradients(&[2, 0, 1], probes.view());
        for (row, path) in [2, 0, 1].into_iter().enumerate() {
            let value = |at: Array1<f64>| paths.values(at.insert_axis(Axis(0)).view())[[0, path]];
            assert_close(values[row], value(probes.row(row).to_owned()), 1e-11);
            assert_gradient(value, probes.row(row), gradients.row(row), NUMERIC);
        }
    }
}

#[test]
fn a_frame_along_a_slanted_valley_rounds_it_and_keeps_gradients_right() {
    let mut valley = points(40, 1);
    valley.rows_mut().into_iter().for_each(|mut point| point[2] = 0.9 * point[0] + 0.1 * point[2]);
    assert!(frame().along(points(40, 1).view()).is_none());
    let slanted = Arc::new(frame().along(valley.view()).unwrap());
    let places = slanted.rows(valley.view());
    let [first, second] = [places.column(0), places.column(1)];
    assert_close(first.dot(&second) / first.dot(&first), 0.0, 0.05);

    let kernel = Kernel::new(slanted, Matern52, &LENGTHSCALES, SCALES);
    let gp = Gp::new(kernel, 0.0, valley.clone(), values(&valley), Array1::from_elem(40, NOISE)).unwrap();
    let gradients = gp.gradients(valley.slice(s![..1, ..]), &[1.0], Array2::zeros((1, 40)).view());
    assert_gradient(|at| gp.means(at.insert_axis(Axis(0)).view())[0], valley.row(0), gradients.row(0), NUMERIC);
}
