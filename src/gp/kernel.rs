//! The prior covariance: a constant, plus five terms that each have a variance of their own.
//!
//! With a the m numeric places of a [`Frame`], b = a² - 1/3, and ⟨·⟩ a mean over parameters:
//!
//! | term | covariance | what it finds |
//! | --- | --- | --- |
//! | signal | Matérn-5/2 or RBF in r² | anything smooth |
//! | bowl | ⟨aa'⟩ + ⟨bb'⟩ + m⟨b⟩⟨b'⟩ + m⟨aa'⟩²/4 | the quadratic under a rippled function |
//! | additive | ⟨1 / (1 + sharpness (a - a')²)⟩ | each number's main effect |
//! | effects | ⟨options are equal⟩ | each option's main effect |
//! | pairs | ⟨options are equal⟩² | options that work together |
//!
//! r² adds up squared differences in lengthscales, and two different options are 1 apart. The means weigh
//! each parameter by its relevance, 1 / lengthscale, so that one with a long lengthscale drops out of every term.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;
use ndarray::{Array2, ArrayView1, ArrayView2};

use super::{
    frame::{Frame, Sites},
    lanes::{LANES, Lanes, exp, store},
};
use crate::study::KernelShape;

#[derive(Debug, Clone)]
pub struct Kernel {
    pub frame: Arc<Frame>,
    pub shape: KernelShape,
    pub scales: Scales,
    /// By place: what a squared difference adds to r².
    pub(super) weights: Vec<f64>,
    /// By place. The numeric ones add up to 1, and so do the categorical ones.
    pub(super) relevance: Vec<f64>,
}

/// The terms' variances, and the additive term's sharpness.
#[derive(Debug, Clone, Copy, Default)]
pub struct Scales {
    pub constant: f64,
    pub signal: f64,
    pub bowl: f64,
    pub additive: f64,
    pub sharpness: f64,
    pub effects: f64,
    pub pairs: f64,
}

/// One point, ready to meet blocks of sites.
#[derive(Default)]
pub(super) struct Probe {
    pub places: Vec<f64>,
    /// By numeric place: b + m⟨b⟩, so that ⟨bb'⟩ + m⟨b⟩⟨b'⟩ = ⟨bend b'⟩.
    pub bends: Vec<f64>,
    mean_bend: f64,
}

/// The terms between a probe and a block, before their variances.
pub(super) struct Terms<S: Simd> {
    pub signal: Lanes<S>,
    /// d signal / d r².
    pub decay: Lanes<S>,
    pub bowl: Lanes<S>,
    /// d bowl / d ⟨aa'⟩.
    pub tilt: Lanes<S>,
    pub additive: Lanes<S>,
    pub equal: Lanes<S>,
}

impl Kernel {
    /// Lengthscales are by slot, as fractions of the frame's width.
    pub fn new(frame: Arc<Frame>, shape: KernelShape, lengthscales: &[f64], mut scales: Scales) -> Self {
        let by_place = || frame.slots.iter().map(|slot| lengthscales[*slot]);
        let width = |place| if place < frame.numeric() { 2.0 } else { 1.0 };
        let weights = by_place().enumerate().map(|(place, length)| (width(place) * length).powi(-2)).collect();
        let mut relevance: Vec<f64> = by_place().map(|length| length.recip()).collect();
        let (numeric, categorical) = relevance.split_at_mut(frame.numeric());
        for kind in [numeric, categorical] {
            let total: f64 = kind.iter().sum();
            kind.iter_mut().for_each(|share| *share /= total);
        }
        if frame.numeric() == 0 {
            (scales.bowl, scales.additive) = (0.0, 0.0);
        }
        if frame.options.is_empty() {
            (scales.effects, scales.pairs) = (0.0, 0.0);
        }
        Self { frame, shape, scales, weights, relevance }
    }

    /// By parameter position, in coordinates.
    pub fn lengthscales(&self) -> Vec<f64> {
        let mut lengthscales = vec![0.0; self.frame.places()];
        for (place, &slot) in self.frame.slots.iter().enumerate() {
            let half_width = self.frame.spans.get(place).map_or(1.0, |span| span.1);
            lengthscales[slot] = half_width / self.weights[place].sqrt();
        }
        lengthscales.truncate(self.frame.parameters());
        lengthscales
    }

    /// One row per point, of its covariances with the first `count` sites.
    pub fn between(&self, points: ArrayView2<f64>, sites: &Sites, count: usize) -> Array2<f64> {
        let mut rows = Array2::zeros((points.nrows(), count));
        dispatch!(Level::new(), simd => self.fill(simd, points, sites, &mut rows, false));
        rows
    }

    /// The lower triangle of the covariance among the points, which are also the sites.
    pub fn among(&self, points: ArrayView2<f64>, sites: &Sites) -> Array2<f64> {
        let mut rows = Array2::zeros((points.nrows(), points.nrows()));
        dispatch!(Level::new(), simd => self.fill(simd, points, sites, &mut rows, true));
        rows
    }

    pub fn variance(&self, point: ArrayView1<f64>) -> f64 {
        let (mut squares, mut bend_squares) = (0.0, 0.0);
        for (a, relevance) in self.frame.place(point).zip(&self.relevance[..self.frame.numeric()]) {
            squares += relevance * a * a;
            bend_squares += relevance * (a * a - 1.0 / 3.0).powi(2);
        }
        let crossed = self.frame.numeric() as f64 * ((squares - 1.0 / 3.0).powi(2) + squares * squares / 4.0);
        let Scales { constant, signal, bowl, additive, effects, pairs, .. } = self.scales;
        constant + signal + bowl * (squares + bend_squares + crossed) + additive + effects + pairs
    }

    #[inline]
    pub(super) fn aim(&self, probe: &mut Probe, point: ArrayView1<f64>) {
        probe.places.clear();
        probe.places.extend(self.frame.place(point));
        let numeric = self.frame.numeric();
        let bends = probe.places[..numeric].iter().map(|a| a * a - 1.0 / 3.0);
        let mean: f64 = bends.clone().zip(&self.relevance).map(|(b, relevance)| b * relevance).sum();
        probe.bends.clear();
        probe.bends.extend(bends.map(|b| b + numeric as f64 * mean));
        probe.mean_bend = mean * (numeric + 1) as f64;
    }

    #[inline(always)]
    pub(super) fn terms<S: Simd>(&self, simd: S, probe: &Probe, block: &[[f64; LANES]]) -> Terms<S> {
        let (zero, numeric) = (Lanes::splat(simd, 0.0), probe.bends.len());
        let (mut distance, mut dot, mut bend, mut additive) = (zero, zero, zero - probe.mean_bend / 3.0, zero);
        let mut places = block.iter().zip(&probe.places).zip(self.weights.iter().zip(&self.relevance));
        for (own_bend, ((site, a), (weight, relevance))) in probe.bends.iter().zip(&mut places) {
            let site = Lanes::load_array_ref(simd, site);
            let (square, weighted) = ((site - *a) * (site - *a), site * *relevance);
            distance = square.mul_add(*weight, distance);
            dot = weighted.mul_add(*a, dot);
            bend = (weighted * *own_bend).mul_add(site, bend);
            additive += Lanes::splat(simd, *relevance) / square.mul_add(self.scales.sharpness, 1.0);
        }
        let mut equal = zero + 1.0;
        for ((site, option), (weight, relevance)) in places {
            let differs = (Lanes::load_array_ref(simd, site) - *option).abs().min(1.0);
            distance = differs.mul_add(*weight, distance);
            equal = differs.mul_add(-relevance, equal);
        }
        let (signal, decay) = match self.shape {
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
        let bowl = dot.mul_add(dot.mul_add(numeric as f64 / 4.0, 1.0), bend);
        Terms { signal, decay, bowl, tilt: dot.mul_add(numeric as f64 / 2.0, 1.0), additive, equal }
    }

    #[simd]
    fn fill<S: Simd>(&self, simd: S, points: ArrayView2<f64>, sites: &Sites, rows: &mut Array2<f64>, lower: bool) {
        let Scales { constant, signal, bowl, additive, effects, pairs, .. } = self.scales;
        let mut probe = Probe::default();
        for (index, row) in rows.rows_mut().into_iter().enumerate() {
            self.aim(&mut probe, points.row(index));
            let row = row.into_slice().expect("a fresh row is contiguous");
            let used = if lower { index + 1 } else { row.len() };
            for (block, slots) in sites.blocks().zip(row[..used].chunks_mut(LANES)) {
                let terms = self.terms(simd, &probe, block);
                let options = terms.equal.mul_add(terms.equal.mul_add(pairs, effects), constant);
                let numbers = terms.bowl.mul_add(bowl, terms.additive.mul_add(additive, options));
                store(terms.signal.mul_add(signal, numbers), slots);
            }
        }
    }
}
