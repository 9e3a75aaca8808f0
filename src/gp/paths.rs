//! Posterior sample paths by pathwise conditioning (Wilson et al., 2020).
//!
//! A path is a draw from the prior, plus the kernel's correction for its residual at the results. The prior
//! draw takes random Fourier features for the stationary part, and the trend's own features exactly.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, azip, s};
use rand::RngExt;

use super::{kernel::Kernel, lanes::cosines, posterior::Gp};
use crate::{
    linalg::{Filled, add_product, product},
    random::{Random, normal},
    study::KernelShape,
};

const FEATURES: usize = 256;

/// A bundle of paths that share their frequencies.
pub struct Paths {
    gp: Gp,
    prior: PriorPaths,
    /// Paths × results.
    corrections: Array2<f64>,
}

struct PriorPaths {
    /// Numeric places × features, in turns.
    frequencies: Array2<f64>,
    phases: Array1<f64>,
    /// By feature: how far its frequencies are stretched.
    stretches: Array1<f64>,
    option_frequencies: OptionDraws,
    /// Paths × features.
    amplitudes: Array2<f64>,
    bowls: Vec<Bowl>,
    option_effects: OptionDraws,
}

/// One path's trend over the numeric places: `level + slope·a + aᵀ curvature a / 2`.
struct Bowl {
    level: f64,
    slope: Array1<f64>,
    curvature: Array2<f64>,
}

/// A run of normal draws for each option. The runs are windows on one list, a step apart, so that ten
/// thousand options cost no more than ten thousand draws. At any one offset, they are still independent.
struct OptionDraws {
    draws: Array1<f64>,
    /// By categorical place.
    firsts: Vec<usize>,
}

impl Paths {
    pub fn draw(gp: &Gp, count: usize, random: &mut Random) -> Self {
        let prior = PriorPaths::draw(&gp.kernel, gp.prior_mean(), count, random);
        let at_results = prior.values(&gp.kernel, gp.points()).reversed_axes().as_standard_layout().into_owned();
        Self { corrections: gp.corrections(at_results, || normal(random)), prior, gp: gp.clone() }
    }

    /// Points × paths.
    pub fn values(&self, points: ArrayView2<f64>) -> Array2<f64> {
        self.prior.values(&self.gp.kernel, points) + product(self.gp.with_results(points).view(), self.corrections.t())
    }

    /// The value of each point on its own path, and the gradient there.
    pub fn gradients(&self, paths: &[usize], points: ArrayView2<f64>) -> (Array1<f64>, Array2<f64>) {
        let (kernel, prior) = (&self.gp.kernel, &self.prior);
        let places = places(kernel, points);
        let angles = prior.angles(kernel, &places);
        let amplitudes = prior.amplitudes.select(Axis(0), paths);
        // The derivative of a cosine is the cosine a quarter of a turn on.
        let ripples = product((cosine(&angles + 0.25) * &amplitudes).view(), prior.frequencies.t()) * TAU;
        let mut values = (cosine(angles) * amplitudes).sum_axis(Axis(1));
        let with_results = self.gp.with_results(points);
        let mut gradients = Array2::zeros(points.dim());
        for (row, &path) in paths.iter().enumerate() {
            let (numeric, options) = places.row(row).split_at(Axis(0), kernel.frame.numeric());
            let (bowl, correction) = (&prior.bowls[path], self.corrections.row(path));
            let bend = bowl.curvature.dot(&numeric);
            values[row] +=
                bowl.level + numeric.dot(&(&bowl.slope + &bend / 2.0)) + with_results.row(row).dot(&correction);
            values[row] += prior.option_effects.runs(options, path + 1).map(|run| run[path]).sum::<f64>();
            let gradient = gradients.row_mut(row).into_slice().expect("rows are fresh");
            kernel.frame.add_gradient(bend + &bowl.slope + ripples.row(row), gradient);
            self.gp.add_site_gradient(points.row(row), correction, gradient);
        }
        (values, gradients)
    }
}

impl PriorPaths {
    fn draw(kernel: &Kernel, mean: f64, count: usize, random: &mut Random) -> Self {
        let (stretches, mut shares): (Vec<f64>, Vec<f64>) =
            (0..FEATURES).map(|_| stretch(kernel.shape, random)).unzip();
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share = (2.0 * kernel.variances.signal * *share / total).sqrt());
        let stretches = Array1::from(stretches) / TAU;
        let numeric = kernel.frame.numeric();
        let frequency =
            |(place, feature): (usize, usize)| normal(random) * kernel.weights[place].sqrt() * stretches[feature];
        let effect = (kernel.variances.trend * kernel.per_categorical()).sqrt();
        Self {
            frequencies: Array2::from_shape_fn((numeric, FEATURES), frequency),
            phases: Array1::from_shape_simple_fn(FEATURES, || random.random()),
            stretches,
            // Options are the corners of a simplex whose edges are 1 long.
            option_frequencies: OptionDraws::new(kernel, FEATURES, FRAC_1_SQRT_2, random),
            amplitudes: Array2::from_shape_fn((count, FEATURES), |(_, feature)| normal(random) * shares[feature]),
            bowls: (0..count).map(|_| Bowl::draw(kernel, mean, random)).collect(),
            option_effects: OptionDraws::new(kernel, count, effect, random),
        }
    }

    /// Points × features, in turns.
    fn angles(&self, kernel: &Kernel, places: &Array2<f64>) -> Array2<f64> {
        let (numeric, options) = places.view().split_at(Axis(1), kernel.frame.numeric());
        let mut angles = Array2::zeros((places.nrows(), FEATURES));
        let roots: Vec<f64> = kernel.weights[kernel.frame.numeric()..].iter().map(|weight| weight.sqrt()).collect();
        for (mut angles, options) in angles.rows_mut().into_iter().zip(options.rows()) {
            for (run, root) in self.option_frequencies.runs(options, FEATURES).zip(&roots) {
                angles.scaled_add(*root, &run);
            }
            azip!((angle in &mut angles, stretch in &self.stretches, phase in &self.phases) *angle = *angle * stretch + phase);
        }
        add_product(angles.view_mut(), 1.0, numeric, self.frequencies.view(), Filled::Fully);
        angles
    }

    /// Points × paths.
    fn values(&self, kernel: &Kernel, points: ArrayView2<f64>) -> Array2<f64> {
        let places = places(kernel, points);
        let mut values = product(cosine(self.angles(kernel, &places)).view(), self.amplitudes.t());
        let (numeric, options) = places.view().split_at(Axis(1), kernel.frame.numeric());
        for (mut values, bowl) in values.columns_mut().into_iter().zip(&self.bowls) {
            let bends = product(bowl.curvature.view(), numeric.t());
            values += bowl.level;
            for ((bend, a), slope) in bends.rows().into_iter().zip(numeric.columns()).zip(&bowl.slope) {
                azip!((value in &mut values, bend in &bend, a in &a) *value += a * (slope + bend / 2.0));
            }
        }
        for (mut values, options) in values.rows_mut().into_iter().zip(options.rows()) {
            self.option_effects.runs(options, self.bowls.len()).for_each(|effects| values += &effects);
        }
        values
    }
}

impl Bowl {
    fn draw(kernel: &Kernel, mean: f64, random: &mut Random) -> Self {
        let (size, sd) = (kernel.frame.numeric(), (kernel.variances.trend * kernel.per_numeric()).sqrt());
        let level = mean + kernel.variances.constant.sqrt() * normal(random);
        let mut draw = || sd * normal(random);
        let products = Array2::from_shape_simple_fn((size, size), &mut draw);
        let shared_bend = draw();
        let bends = Array1::from_shape_simple_fn(size, || shared_bend + draw());
        let curvature = (&products + &products.t()) / 2.0 + Array2::from_diag(&bends) * 2.0;
        Self { level: level - bends.sum() / 3.0, slope: Array1::from_shape_simple_fn(size, draw), curvature }
    }
}

impl OptionDraws {
    fn new(kernel: &Kernel, run: usize, sd: f64, random: &mut Random) -> Self {
        let counts = kernel.frame.options.iter();
        let firsts = counts.clone().scan(0, |next, count| Some(std::mem::replace(next, *next + count))).collect();
        let draws = if counts.len() == 0 { 0 } else { counts.sum::<usize>() + run };
        Self { draws: Array1::from_shape_simple_fn(draws, || sd * normal(random)), firsts }
    }

    fn runs<'a>(&'a self, options: ArrayView1<'a, f64>, run: usize) -> impl Iterator<Item = ArrayView1<'a, f64>> {
        let starts = self.firsts.iter().zip(options).map(|(first, option)| first + *option as usize);
        starts.map(move |start| self.draws.slice(s![start..start + run]))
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

fn places(kernel: &Kernel, points: ArrayView2<f64>) -> Array2<f64> {
    let mut places = Array2::zeros(points.dim());
    for (mut row, point) in places.rows_mut().into_iter().zip(points.rows()) {
        row.iter_mut().zip(kernel.frame.place(point)).for_each(|(slot, value)| *slot = value);
    }
    places
}

fn cosine(mut turns: Array2<f64>) -> Array2<f64> {
    cosines(turns.as_slice_memory_order_mut().expect("an owned array is contiguous"));
    turns
}
