//! The derivatives of the [`Kernel`]: in a point, for the search, and in its own settings, for the fit.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;
use ndarray::{Array2, ArrayView1, ArrayView2};

use super::{
    frame::Sites,
    kernel::{Kernel, Probe, Scales},
    lanes::{LANES, Lanes, load},
};

/// Derivatives of a weighted sum of covariances, each in the plain setting.
struct OwnSlopes {
    /// By place.
    weights: Vec<f64>,
    relevance: Vec<f64>,
    scales: Scales,
}

impl Kernel {
    /// Adds `scale` times the gradient of [`Self::variance`].
    pub fn add_variance_gradient(&self, point: ArrayView1<f64>, scale: f64, gradient: &mut [f64]) {
        let mut probe = Probe::default();
        self.aim(&mut probe, point);
        let numeric = || probe.places.iter().zip(&self.relevance).zip(&probe.bends);
        let squares = probe.bends.len() as f64 * numeric().map(|((a, relevance), _)| relevance * a * a).sum::<f64>();
        let slopes = numeric().map(|((a, relevance), bend)| relevance * a * (2.0 + 4.0 * bend + squares));
        self.frame.add_gradient(slopes.map(|slope| scale * self.scales.bowl * slope), gradient);
    }

    /// Adds the gradient, in the point, of the weighted sum of its covariances with the sites.
    pub fn add_gradient(&self, point: ArrayView1<f64>, sites: &Sites, weights: &[f64], gradient: &mut [f64]) {
        if !weights.is_empty() {
            let slopes = dispatch!(Level::new(), simd => self.point_slopes(simd, point, sites, weights));
            self.frame.add_gradient(slopes, gradient);
        }
    }

    /// The derivatives of the weighted sum of [`Self::among`], in the logarithm of each lengthscale, by
    /// slot, and of each scale.
    pub fn own_gradient(&self, points: ArrayView2<f64>, sites: &Sites, weights: &Array2<f64>) -> (Vec<f64>, Scales) {
        let by = dispatch!(Level::new(), simd => self.own_slopes(simd, points, sites, weights));
        let mut lengthscales = vec![0.0; self.frame.places()];
        for kind in [0..self.frame.numeric(), self.frame.numeric()..self.frame.places()] {
            // What one parameter loses in relevance, the others of its kind gain.
            let mean: f64 = kind.clone().map(|place| self.relevance[place] * by.relevance[place]).sum();
            for place in kind {
                let by_relevance = self.relevance[place] * (by.relevance[place] - mean);
                lengthscales[self.frame.slots[place]] = -2.0 * self.weights[place] * by.weights[place] - by_relevance;
            }
        }
        let scales = Scales {
            constant: 0.0,
            signal: by.scales.signal * self.scales.signal,
            bowl: by.scales.bowl * self.scales.bowl,
            additive: by.scales.additive * self.scales.additive,
            sharpness: by.scales.sharpness * self.scales.sharpness,
            effects: by.scales.effects * self.scales.effects,
            pairs: by.scales.pairs * self.scales.pairs,
        };
        (lengthscales, scales)
    }

    #[simd]
    fn point_slopes<S: Simd>(&self, simd: S, point: ArrayView1<f64>, sites: &Sites, weights: &[f64]) -> Vec<f64> {
        let (zero, scales, mut probe) = (Lanes::splat(simd, 0.0), self.scales, Probe::default());
        self.aim(&mut probe, point);
        let (mut sums, mut mean_bend) = (vec![zero; probe.bends.len()], zero);
        let settings = || probe.places.iter().zip(self.weights.iter().zip(&self.relevance));
        for (block, weights) in sites.blocks().zip(weights.chunks(LANES)) {
            let (terms, weights) = (self.terms(simd, &probe, block), load(simd, weights));
            let by_distance = weights * terms.decay * (2.0 * scales.signal);
            let by_bump = weights * (-2.0 * scales.additive * scales.sharpness);
            let (by_bend, by_dot) = (weights * (2.0 * scales.bowl), weights * terms.tilt * scales.bowl);
            for ((sum, site), (a, (weight, relevance))) in sums.iter_mut().zip(block).zip(settings()) {
                let site = Lanes::load_array_ref(simd, site);
                let (difference, bend) = (-site + *a, by_bend * site.mul_sub(site, 1.0 / 3.0));
                let spread = (difference * scales.sharpness).mul_add(difference, 1.0);
                let weighed = (by_bump / (spread * spread)).mul_add(difference, by_dot.mul_add(site, bend * *a));
                *sum += (by_distance * *weight).mul_add(difference, weighed * *relevance);
                mean_bend = bend.mul_add(*relevance, mean_bend);
            }
        }
        let shared = sums.len() as f64 * mean_bend.reduce_sum();
        let slope = |(sum, (a, (_, relevance))): (&Lanes<S>, (&f64, (_, &f64)))| {
            sum.iter().sum::<f64>() + a * relevance * shared
        };
        sums.iter().zip(settings()).map(slope).collect()
    }

    #[simd]
    fn own_slopes<S: Simd>(&self, simd: S, points: ArrayView2<f64>, sites: &Sites, weights: &Array2<f64>) -> OwnSlopes {
        let (zero, scales, mut probe) = (Lanes::splat(simd, 0.0), self.scales, Probe::default());
        let numeric = self.frame.numeric();
        // By place: the sums for its weight and for its relevance.
        let mut sums = vec![(zero, zero); self.frame.places()];
        let [mut signal, mut bowl, mut additive, mut sharpness, mut effects, mut pairs] = [zero; 6];
        for (index, row) in weights.rows().into_iter().enumerate() {
            self.aim(&mut probe, points.row(index));
            let row = &row.to_slice().expect("weights are stored row by row")[..=index];
            let mut mean_bend = zero;
            for (block, weights) in sites.blocks().zip(row.chunks(LANES)) {
                let (terms, weights) = (self.terms(simd, &probe, block), load(simd, weights));
                (signal, bowl) = (weights.mul_add(terms.signal, signal), weights.mul_add(terms.bowl, bowl));
                (additive, effects) =
                    (weights.mul_add(terms.additive, additive), weights.mul_add(terms.equal, effects));
                pairs = (weights * terms.equal).mul_add(terms.equal, pairs);
                let (by_distance, by_bowl) = (weights * terms.decay * scales.signal, weights * scales.bowl);
                let mut places = sums.iter_mut().zip(block).zip(probe.places.iter().zip(&self.relevance));
                for (own_bend, ((sums, site), (a, relevance))) in probe.bends.iter().zip(&mut places) {
                    let site = Lanes::load_array_ref(simd, site);
                    let (square, bend) = ((site - *a) * (site - *a), site.mul_sub(site, 1.0 / 3.0));
                    let bump = (zero + 1.0) / square.mul_add(scales.sharpness, 1.0);
                    let by_bump = weights * bump * scales.additive;
                    sums.0 = by_distance.mul_add(square, sums.0);
                    sums.1 += by_bowl.mul_add((terms.tilt * *a).mul_add(site, bend * *own_bend), by_bump);
                    sharpness -= by_bump * bump * square * *relevance;
                    mean_bend = (by_bowl * *relevance).mul_add(bend, mean_bend);
                }
                let by_equal = weights * terms.equal.mul_add(2.0 * scales.pairs, scales.effects);
                for ((sums, site), (option, _)) in places {
                    let differs = (Lanes::load_array_ref(simd, site) - *option).abs().min(1.0);
                    *sums = (by_distance.mul_add(differs, sums.0), sums.1 - by_equal * differs);
                }
            }
            for (sums, a) in sums[..numeric].iter_mut().zip(&probe.places) {
                sums.1 += mean_bend * (numeric as f64 * (a * a - 1.0 / 3.0));
            }
        }
        let total = |lanes: Lanes<S>| lanes.iter().sum::<f64>();
        let [signal, bowl, additive, sharpness, effects, pairs] =
            [signal, bowl, additive, sharpness, effects, pairs].map(total);
        let (weights, relevance) = sums.iter().map(|sums| (total(sums.0), total(sums.1))).unzip();
        OwnSlopes {
            weights,
            relevance,
            scales: Scales { constant: 0.0, signal, bowl, additive, sharpness, effects, pairs },
        }
    }
}
