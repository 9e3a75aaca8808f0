//! Draws from the prior, as functions. Random Fourier features stand for the signal and additive terms,
//! and the other terms have finitely many features of their own.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, azip, s};
use rand::RngExt;
use rand_distr::Exp1;

use super::{kernel::Kernel, lanes::cosines};
use crate::{
    linalg::{Filled, add_product, product},
    random::{Random, normal},
    study::KernelShape,
};

const SIGNAL_FEATURES: usize = 192;
/// Each lies along one numeric place, and there is at least one for each.
const ADDITIVE_FEATURES: usize = 64;

/// A bundle of paths that share their frequencies. Points are rows of a frame's places.
pub struct PriorPaths {
    numeric: usize,
    /// Numeric places × features, in turns.
    frequencies: Array2<f64>,
    phases: Array1<f64>,
    /// For the signal's features: how far each stretches its frequencies, and the options' own.
    stretches: Array1<f64>,
    option_frequencies: OptionDraws,
    /// Paths × features.
    amplitudes: Array2<f64>,
    bowls: Vec<Bowl>,
    /// The main effects, and two more sets whose product has the covariance of the pairs.
    effects: [OptionDraws; 3],
}

/// One path's constant and bowl: `level + slope·a + aᵀ curvature a / 2`.
struct Bowl {
    level: f64,
    slope: Array1<f64>,
    curvature: Array2<f64>,
}

/// A run of normal draws for each option. The runs are windows on one list, a step apart, so that ten
/// thousand options cost no more than ten thousand draws. At any one offset, they are still independent.
struct OptionDraws {
    /// By categorical place.
    lists: Vec<Array1<f64>>,
    run: usize,
}

impl PriorPaths {
    pub fn draw(kernel: &Kernel, mean: f64, count: usize, random: &mut Random) -> Self {
        let (numeric, scales) = (kernel.frame.numeric(), kernel.scales);
        let per_place = if scales.additive > 0.0 { ADDITIVE_FEATURES.div_ceil(numeric) } else { 0 };
        let features = SIGNAL_FEATURES + per_place * numeric;
        let (stretches, shares): (Vec<f64>, Vec<f64>) =
            (0..SIGNAL_FEATURES).map(|_| stretch(kernel.shape, random)).unzip();
        let per_share = scales.signal / shares.iter().sum::<f64>();
        let mut variances: Vec<f64> = shares.iter().map(|share| share * per_share).collect();
        let mut frequencies = Array2::zeros((numeric, features));
        for (place, mut row) in frequencies.rows_mut().into_iter().enumerate() {
            for (slot, stretch) in row.iter_mut().zip(&stretches) {
                *slot = normal(random) * kernel.weights[place].sqrt() * stretch;
            }
            // 1 / (1 + d²) is the mean of cos(ωd) over exponential ω.
            for _ in 0..per_place {
                row[variances.len()] = random.sample::<f64, _>(Exp1) * scales.sharpness.sqrt();
                variances.push(scales.additive * kernel.relevance[place] / per_place as f64);
            }
        }
        let amplitudes = (2.0 * Array1::from(variances)).sqrt();
        let (weights, relevance) = (&kernel.weights[numeric..], &kernel.relevance[numeric..]);
        Self {
            numeric,
            frequencies: frequencies / TAU,
            phases: Array1::from_shape_simple_fn(features, || random.random()),
            stretches: Array1::from(stretches) / TAU,
            // Options are the corners of a simplex whose edges are 1 long.
            option_frequencies: OptionDraws::new(kernel, SIGNAL_FEATURES, FRAC_1_SQRT_2, weights, random),
            amplitudes: Array2::from_shape_simple_fn((count, features), || normal(random)) * amplitudes,
            bowls: (0..count).map(|_| Bowl::draw(kernel, mean, random)).collect(),
            effects: [scales.effects, scales.pairs, 1.0]
                .map(|scale| OptionDraws::new(kernel, count, scale.sqrt(), relevance, random)),
        }
    }

    /// Points × paths.
    pub fn values(&self, points: ArrayView2<f64>) -> Array2<f64> {
        let mut values = self.option_values(points);
        add_product(values.view_mut(), 1.0, cosine(self.angles(points)).view(), self.amplitudes.t(), Filled::Fully);
        let by_place = points.slice(s![.., ..self.numeric]).reversed_axes().as_standard_layout().into_owned();
        for (mut values, bowl) in values.columns_mut().into_iter().zip(&self.bowls) {
            let mut heights = Array1::from_elem(points.nrows(), bowl.level);
            let bends = product(bowl.curvature.view(), by_place.view());
            for ((bend, a), slope) in bends.rows().into_iter().zip(by_place.rows()).zip(&bowl.slope) {
                azip!((height in &mut heights, bend in &bend, a in &a) *height += a * (slope + bend / 2.0));
            }
            values += &heights;
        }
        values
    }

    /// The value of each point on its own path, and the gradient there over the numeric places.
    pub fn gradients(&self, paths: &[usize], points: ArrayView2<f64>) -> (Array1<f64>, Array2<f64>) {
        let (angles, amplitudes) = (self.angles(points), self.amplitudes.select(Axis(0), paths));
        // The derivative of a cosine is the cosine a quarter of a turn on.
        let mut gradients = product((cosine(&angles + 0.25) * &amplitudes).view(), self.frequencies.t()) * TAU;
        let (mut values, options) = ((cosine(angles) * amplitudes).sum_axis(Axis(1)), self.option_values(points));
        for (row, &path) in paths.iter().enumerate() {
            let (bowl, a) = (&self.bowls[path], points.slice(s![row, ..self.numeric]));
            let slope = bowl.curvature.dot(&a) + &bowl.slope;
            values[row] += options[[row, path]] + bowl.level + (a.dot(&slope) + a.dot(&bowl.slope)) / 2.0;
            gradients.row_mut(row).scaled_add(1.0, &slope);
        }
        (values, gradients)
    }

    /// Points × features, in turns.
    fn angles(&self, points: ArrayView2<f64>) -> Array2<f64> {
        let (numbers, options) = points.split_at(Axis(1), self.numeric);
        let mut angles = Array2::zeros((points.nrows(), self.phases.len())) + &self.phases;
        if !options.is_empty() {
            angles
                .slice_mut(s![.., ..SIGNAL_FEATURES])
                .scaled_add(1.0, &(self.option_frequencies.sums(options) * &self.stretches));
        }
        add_product(angles.view_mut(), 1.0, numbers, self.frequencies.view(), Filled::Fully);
        angles
    }

    /// Points × paths.
    fn option_values(&self, points: ArrayView2<f64>) -> Array2<f64> {
        let [effects, first, second] =
            self.effects.each_ref().map(|draws| draws.sums(points.slice(s![.., self.numeric..])));
        effects + first * second
    }
}

impl Bowl {
    fn draw(kernel: &Kernel, mean: f64, random: &mut Random) -> Self {
        let size = kernel.frame.numeric();
        let (relevance, root) = (ArrayView1::from(&kernel.relevance[..size]), (size as f64).sqrt());
        let (roots, level) = (relevance.sqrt(), mean + kernel.scales.constant.sqrt() * normal(random));
        let mut draw = || kernel.scales.bowl.sqrt() * normal(random);
        let products = Array2::from_shape_fn((size, size), |(i, j)| draw() * root * roots[i] * roots[j]);
        let bends = draw() * root * &relevance + roots.mapv(|root| root * draw());
        let curvature = (&products + &products.t()) / 2.0 + Array2::from_diag(&bends) * 2.0;
        Self { level: level - bends.sum() / 3.0, slope: roots.mapv(|root| root * draw()), curvature }
    }
}

impl OptionDraws {
    /// A place's draws have `sd` times the root of its variance as their deviation.
    fn new(kernel: &Kernel, run: usize, sd: f64, variances: &[f64], random: &mut Random) -> Self {
        let list = |(options, variance): (&usize, &f64)| {
            Array1::from_shape_simple_fn(options + run, || sd * variance.sqrt() * normal(random))
        };
        Self { lists: kernel.frame.options.iter().zip(variances).map(list).collect(), run }
    }

    /// For each row of options, the sum of their runs.
    fn sums(&self, options: ArrayView2<f64>) -> Array2<f64> {
        let mut sums = Array2::zeros((options.nrows(), self.run));
        for (list, column) in self.lists.iter().zip(options.columns()) {
            let list = list.as_slice().expect("a fresh vector is contiguous");
            for (sum, option) in sums.rows_mut().into_iter().zip(column) {
                let sum: &mut [f64] = sum.into_slice().expect("a fresh row is contiguous");
                sum.iter_mut().zip(&list[*option as usize..]).for_each(|(sum, draw)| *sum += draw);
            }
        }
        sums
    }
}

/// How far to stretch a normal frequency, and that feature's share of the variance.
fn stretch(shape: KernelShape, random: &mut Random) -> (f64, f64) {
    match shape {
        KernelShape::Rbf => (1.0, 1.0),
        // Matérn-5/2 frequencies are Student-t with 5 degrees of freedom. A few hundred of those would miss
        // the high ones, which are all that is left uncertain near a well-known optimum. So they are drawn
        // with 1 degree, and weighted by the ratio of the two densities.
        KernelShape::Matern52 => {
            let precision = normal(random).powi(2).max(1e-12);
            (precision.sqrt().recip(), (precision * (-precision).exp()).powi(2))
        }
    }
}

fn cosine(mut turns: Array2<f64>) -> Array2<f64> {
    cosines(turns.as_slice_memory_order_mut().expect("an owned array is contiguous"));
    turns
}
