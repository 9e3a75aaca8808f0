//! The prior covariance and its derivatives.
//!
//! With a the m numeric places of a [`Frame`] and b = a² - 1/3,
//!
//! ```text
//! k = signal * shape(r²) + trend * ((a·a' + b·b' + Σb Σb' + (a·a')²/4) / m + share of equal options) + constant
//! ```
//!
//! where r² adds up squared differences in lengthscales, and two different options are 1 apart. The trend
//! finds the bowl under a rippled function, and each option's main effect.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;
use ndarray::{Array2, ArrayView1, ArrayView2};

use super::{
    frame::{Frame, Sites},
    lanes::{LANES, Lanes, exp, load, store},
};
use crate::study::KernelShape;

#[derive(Debug, Clone)]
pub struct Kernel {
    pub frame: Arc<Frame>,
    pub shape: KernelShape,
    /// By place: what a squared difference adds to r².
    pub weights: Vec<f64>,
    pub variances: Variances,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Variances {
    pub signal: f64,
    pub trend: f64,
    pub constant: f64,
}

/// One point, ready to meet blocks of sites.
#[derive(Default)]
struct Probe {
    places: Vec<f64>,
    /// b + Σb, so that b·b' + Σb Σb' = bends·b'.
    bends: Vec<f64>,
    bend_sum: f64,
}

/// The parts of the covariance between a probe and a block.
struct Parts<S: Simd> {
    shape: Lanes<S>,
    /// d shape / d r².
    decay: Lanes<S>,
    dot: Lanes<S>,
    trend: Lanes<S>,
}

impl Kernel {
    /// Lengthscales are by parameter position, as fractions of the frame's width.
    pub fn new(frame: Arc<Frame>, shape: KernelShape, lengthscales: &[f64], variances: Variances) -> Self {
        let width = |place| if place < frame.numeric() { 2.0 } else { 1.0 };
        let weight = |(place, &position): (usize, &usize)| (width(place) * lengthscales[position]).powi(-2);
        Self { weights: frame.positions.iter().enumerate().map(weight).collect(), frame, shape, variances }
    }

    /// By parameter position, in coordinates.
    pub fn lengthscales(&self) -> Vec<f64> {
        let mut lengthscales = vec![0.0; self.frame.places()];
        for (place, &position) in self.frame.positions.iter().enumerate() {
            lengthscales[position] =
                self.frame.spans.get(place).map_or(1.0, |span| span.1) / self.weights[place].sqrt();
        }
        lengthscales
    }

    /// One row per point, of its covariances with the first `count` sites.
    pub fn between(&self, points: ArrayView2<f64>, sites: &Sites, count: usize) -> Array2<f64> {
        self.rows(points, sites, count, |_| count)
    }

    /// The lower triangle of the covariance among the points, which are also the sites.
    pub fn among(&self, points: ArrayView2<f64>, sites: &Sites) -> Array2<f64> {
        self.rows(points, sites, points.nrows(), |row| row + 1)
    }

    pub fn variance(&self, point: ArrayView1<f64>) -> f64 {
        let (mut squares, mut bends, mut bend_squares) = (0.0, 0.0, 0.0);
        for a in self.frame.place(point).take(self.frame.numeric()) {
            let b = a * a - 1.0 / 3.0;
            (squares, bends, bend_squares) = (squares + a * a, bends + b, bend_squares + b * b);
        }
        let bowl = (squares + bend_squares + bends * bends + squares * squares / 4.0) * self.per_numeric();
        let Variances { signal, trend, constant } = self.variances;
        signal + trend * (bowl + f64::from(!self.frame.options.is_empty())) + constant
    }

    /// Adds `scale` times the gradient of [`Self::variance`].
    pub fn add_variance_gradient(&self, point: ArrayView1<f64>, scale: f64, gradient: &mut [f64]) {
        let mut probe = Probe::default();
        self.aim(&mut probe, point);
        let numeric = &probe.places[..self.frame.numeric()];
        let squares: f64 = numeric.iter().map(|a| a * a).sum();
        let scale = scale * self.variances.trend * self.per_numeric();
        let slopes = numeric.iter().zip(&probe.bends).map(|(a, bend)| scale * a * (2.0 + 4.0 * bend + squares));
        self.frame.add_gradient(slopes, gradient);
    }

    /// Adds the gradient, in the point, of the weighted sum of its covariances with the sites.
    pub fn add_gradient(&self, point: ArrayView1<f64>, sites: &Sites, weights: &[f64], gradient: &mut [f64]) {
        let mut probe = Probe::default();
        self.aim(&mut probe, point);
        let slopes = dispatch!(Level::new(), simd => self.point_slopes(simd, &probe, sites, weights));
        self.frame.add_gradient(slopes, gradient);
    }

    /// The derivatives of the weighted sum of [`Self::among`]: in each ln lengthscale, by position, and in
    /// the logarithms of the variances.
    pub fn own_gradient(&self, points: ArrayView2<f64>, sites: &Sites, weights: &Array2<f64>) -> (Vec<f64>, Variances) {
        dispatch!(Level::new(), simd => self.own_slopes(simd, points, sites, weights))
    }

    pub(super) fn per_numeric(&self) -> f64 {
        1.0 / self.frame.numeric().max(1) as f64
    }

    pub(super) fn per_categorical(&self) -> f64 {
        1.0 / self.frame.options.len().max(1) as f64
    }

    fn aim(&self, probe: &mut Probe, point: ArrayView1<f64>) {
        probe.places.clear();
        probe.places.extend(self.frame.place(point));
        let bends = probe.places[..self.frame.numeric()].iter().map(|a| a * a - 1.0 / 3.0);
        let sum: f64 = bends.clone().sum();
        probe.bends.clear();
        probe.bends.extend(bends.map(|b| b + sum));
        probe.bend_sum = probe.bends.iter().sum();
    }

    fn rows(
        &self,
        points: ArrayView2<f64>,
        sites: &Sites,
        columns: usize,
        used: impl Fn(usize) -> usize,
    ) -> Array2<f64> {
        let mut rows = Array2::zeros((points.nrows(), columns));
        let mut probe = Probe::default();
        for (index, mut row) in rows.rows_mut().into_iter().enumerate() {
            self.aim(&mut probe, points.row(index));
            let row = &mut row.as_slice_mut().expect("a fresh row is contiguous")[..used(index)];
            dispatch!(Level::new(), simd => self.fill(simd, &probe, sites, row));
        }
        rows
    }

    #[inline(always)]
    fn parts<S: Simd>(&self, simd: S, probe: &Probe, block: &[[f64; LANES]]) -> Parts<S> {
        let zero = Lanes::splat(simd, 0.0);
        let (mut distance, mut dot, mut bend, mut unequal) = (zero, zero, zero - probe.bend_sum / 3.0, zero);
        let numeric = probe.bends.len();
        for (((site, a), weight), own_bend) in block.iter().zip(&probe.places).zip(&self.weights).zip(&probe.bends) {
            let site = Lanes::load_array_ref(simd, site);
            let difference = site - *a;
            distance = (difference * *weight).mul_add(difference, distance);
            dot = site.mul_add(*a, dot);
            bend = (site * *own_bend).mul_add(site, bend);
        }
        for ((site, option), weight) in
            block[numeric..].iter().zip(&probe.places[numeric..]).zip(&self.weights[numeric..])
        {
            let differs = (Lanes::load_array_ref(simd, site) - *option).abs().min(1.0);
            distance = differs.mul_add(*weight, distance);
            unequal += differs;
        }
        let (shape, decay) = match self.shape {
            KernelShape::Matern52 => {
                let r = (distance * 5.0).sqrt();
                let fall = exp(simd, -r);
                (distance.mul_add(5.0 / 3.0, r + 1.0) * fall, (r + 1.0) * fall * (-5.0 / 6.0))
            }
            KernelShape::Rbf => {
                let fall = exp(simd, distance * -0.5);
                (fall, fall * -0.5)
            }
        };
        let share = unequal.mul_add(-self.per_categorical(), f64::from(block.len() > numeric));
        let trend = dot.mul_add(dot.mul_add(0.25, 1.0), bend).mul_add(self.per_numeric(), share);
        Parts { shape, decay, dot, trend }
    }

    #[simd]
    fn fill<S: Simd>(&self, simd: S, probe: &Probe, sites: &Sites, row: &mut [f64]) {
        let Variances { signal, trend, constant } = self.variances;
        for (block, slots) in sites.blocks().zip(row.chunks_mut(LANES)) {
            let parts = self.parts(simd, probe, block);
            store(parts.shape.mul_add(signal, parts.trend.mul_add(trend, constant)), slots);
        }
    }

    #[simd]
    fn point_slopes<S: Simd>(&self, simd: S, probe: &Probe, sites: &Sites, weights: &[f64]) -> Vec<f64> {
        let zero = Lanes::splat(simd, 0.0);
        let trend = self.variances.trend * self.per_numeric();
        let mut sums = vec![zero; probe.bends.len()];
        // The part that every place shares: the weighted sum of Σb' - 1/3.
        let mut shared = zero;
        for (block, weights) in sites.blocks().zip(weights.chunks(LANES)) {
            let (parts, weights) = (self.parts(simd, probe, block), load(simd, weights));
            let by_distance = weights * parts.decay * (2.0 * self.variances.signal);
            let (by_bend, by_dot) = (weights * (2.0 * trend), weights * parts.dot.mul_add(0.5 * trend, trend));
            for (((sum, site), a), weight) in sums.iter_mut().zip(block).zip(&probe.places).zip(&self.weights) {
                let site = Lanes::load_array_ref(simd, site);
                let bend = by_bend * site * site;
                shared += bend;
                *sum += (by_distance * *weight).mul_add(-site + *a, by_dot.mul_add(site, bend * *a));
            }
            shared -= by_bend * ((probe.bends.len() + 1) as f64 / 3.0);
        }
        let shared = shared.reduce_sum();
        sums.iter().zip(&probe.places).map(|(sum, a)| sum.iter().sum::<f64>() + a * shared).collect()
    }

    #[simd]
    fn own_slopes<S: Simd>(
        &self,
        simd: S,
        points: ArrayView2<f64>,
        sites: &Sites,
        weights: &Array2<f64>,
    ) -> (Vec<f64>, Variances) {
        let zero = Lanes::splat(simd, 0.0);
        let (mut sums, mut signal, mut trend) = (vec![zero; self.frame.places()], zero, zero);
        let (mut probe, numeric) = (Probe::default(), self.frame.numeric());
        for (index, row) in weights.rows().into_iter().enumerate() {
            self.aim(&mut probe, points.row(index));
            let row = &row.to_slice().expect("weights are stored row by row")[..=index];
            for (block, weights) in sites.blocks().zip(row.chunks(LANES)) {
                let (parts, weights) = (self.parts(simd, &probe, block), load(simd, weights));
                (signal, trend) = (weights.mul_add(parts.shape, signal), weights.mul_add(parts.trend, trend));
                let by_distance = weights * parts.decay;
                for (place, ((sum, site), own)) in sums.iter_mut().zip(block).zip(&probe.places).enumerate() {
                    let difference = Lanes::load_array_ref(simd, site) - *own;
                    let square = if place < numeric { difference * difference } else { difference.abs().min(1.0) };
                    *sum = by_distance.mul_add(square, *sum);
                }
            }
        }
        let mut lengthscales = vec![0.0; sums.len()];
        for ((sum, weight), position) in sums.iter().zip(&self.weights).zip(&self.frame.positions) {
            lengthscales[*position] = -2.0 * weight * self.variances.signal * sum.reduce_sum();
        }
        let (signal, trend) = (self.variances.signal * signal.reduce_sum(), self.variances.trend * trend.reduce_sum());
        (lengthscales, Variances { signal, trend, constant: 0.0 })
    }
}
