//! The hyperparameters, and every prior and bound on them.

use std::sync::Arc;

use ndarray::Array1;

use super::{
    frame::Frame,
    kernel::{Kernel, Scales},
};
use crate::{
    descent::{Descent, Limits},
    study::KernelShape,
};

/// ln lengthscale for each of a frame's slots, then the [`Scalar`]s.
#[derive(Debug, Clone, PartialEq)]
pub struct Hyperparameters(pub Array1<f64>);

/// The kernel's [`Scales`] and the noise variance, as logarithms, and the warp's θ.
#[derive(Debug, Clone, Copy)]
pub enum Scalar {
    Signal,
    Bowl,
    Additive,
    Sharpness,
    Effects,
    Pairs,
    Noise,
    Theta,
}

/// A normal prior, cut off at two bounds.
#[derive(Debug, Clone, Copy)]
pub struct Prior {
    pub mean: f64,
    pub sd: f64,
    pub low: f64,
    pub high: f64,
}

/// For a categorical parameter. Numeric ones have a mean of their own.
const LENGTHSCALE: Prior = Prior { mean: 0.0, sd: 1.0, low: -5.0, high: 4.5 };
/// For a lone trait of described options.
const TRAIT: Prior = Prior { mean: 0.3, sd: 1.3, ..LENGTHSCALE };
/// The scale and degrees of freedom with which a numeric ln lengthscale strays from the others.
const STRAY: f64 = 0.6;
const DEGREES: f64 = 4.0;

const SCALARS: [Prior; 8] = [
    Prior { mean: 0.0, sd: 1.5, low: -9.0, high: 7.0 },   // Signal
    Prior { mean: -1.0, sd: 2.0, low: -9.0, high: 7.0 },  // Bowl
    Prior { mean: -0.5, sd: 1.5, low: -9.0, high: 7.0 },  // Additive
    Prior { mean: 1.7, sd: 1.5, low: -5.0, high: 7.0 },   // Sharpness
    Prior { mean: -0.3, sd: 1.0, low: -9.0, high: 7.0 },  // Effects
    Prior { mean: -1.0, sd: 1.5, low: -9.0, high: 7.0 },  // Pairs
    Prior { mean: -7.0, sd: 4.0, low: -28.0, high: 0.5 }, // Noise
    Prior { mean: 0.0, sd: 2.0, low: -1.0, high: 14.0 },  // Theta
];

pub struct Priors {
    /// In the order of [`Hyperparameters`].
    pub each: Vec<Prior>,
    /// The positions of the numeric parameters.
    pooled: Vec<usize>,
}

impl Priors {
    pub fn new(frame: &Frame) -> Self {
        // Distances grow with the root of the dimension, so lengthscales must too, or all points look unrelated.
        let numeric = Prior { mean: (0.28 * (frame.parameters() as f64).sqrt()).ln(), ..LENGTHSCALE };
        let pooled = frame.positions[..frame.numbers()].to_vec();
        let lengthscales =
            (0..frame.parameters()).map(|position| if pooled.contains(&position) { numeric } else { LENGTHSCALE });
        let traits = frame.places() - frame.parameters();
        let lengthscales =
            lengthscales.chain(vec![Prior { mean: TRAIT.mean + 0.5 * (traits as f64).ln(), ..TRAIT }; traits]);
        Self { each: lengthscales.chain(SCALARS).collect(), pooled }
    }

    /// Descends from the start on a negative log likelihood with its gradient, plus [`Self::cost`]. The
    /// lowest cost is infinite if not even the start has one.
    pub fn descend(
        &self,
        start: Hyperparameters,
        evaluations: usize,
        negligible: f64,
        mut likelihood: impl FnMut(&Hyperparameters) -> Option<(f64, Array1<f64>)>,
    ) -> (Hyperparameters, f64) {
        let of_priors = |part: fn(&Prior) -> f64| self.each.iter().map(part).collect();
        let limits = Limits {
            low: of_priors(|prior| prior.low),
            high: of_priors(|prior| prior.high),
            stride: of_priors(|prior| 0.3 * prior.sd),
            absolute: negligible,
            relative: 0.0,
        };
        let mut descent = Descent::new(start.0.view(), &limits);
        for _ in 0..evaluations {
            let Some(trial) = descent.trial().cloned().map(Hyperparameters) else { break };
            let (cost, mut gradient) = likelihood(&trial).unwrap_or_else(|| (f64::INFINITY, start.0.clone()));
            descent.report(cost + self.cost(&trial, &mut gradient), gradient.view());
        }
        let (end, cost) = descent.lowest();
        (Hyperparameters(end), cost)
    }

    /// The negative log prior, up to a constant. Its gradient is added to `gradient`.
    ///
    /// A few results cannot tell numeric lengthscales apart, so their prior is on their mean, and each
    /// STRAYs from that by a Student-t, whose heavy tail still lets an idle parameter go.
    pub fn cost(&self, at: &Hyperparameters, gradient: &mut Array1<f64>) -> f64 {
        let count = self.pooled.len() as f64;
        let shared = self.pooled.iter().map(|position| at.0[*position]).sum::<f64>() / count;
        let (mut cost, mut by_shared) = (0.0, 0.0);
        for (index, (prior, &value)) in self.each.iter().zip(&at.0).enumerate() {
            if self.pooled.binary_search(&index).is_ok() {
                let (together, apart) = ((shared - prior.mean) / prior.sd, (value - shared) / STRAY);
                let by_apart = (DEGREES + 1.0) * apart / (DEGREES + apart * apart) / STRAY;
                cost += 0.5 * (together * together / count + (DEGREES + 1.0) * (apart * apart / DEGREES).ln_1p());
                gradient[index] += by_apart;
                by_shared += together / prior.sd / count - by_apart;
            } else {
                cost += 0.5 * ((value - prior.mean) / prior.sd).powi(2);
                gradient[index] += (value - prior.mean) / (prior.sd * prior.sd);
            }
        }
        self.pooled.iter().for_each(|position| gradient[*position] += by_shared / count);
        cost
    }
}

impl Hyperparameters {
    /// The prior's mode.
    pub fn typical(frame: &Frame) -> Self {
        Self(Priors::new(frame).each.iter().map(|prior| prior.mean).collect())
    }

    /// Stored hyperparameters, if they are of this layout and within today's bounds.
    pub fn recognise(stored: &[f64], frame: &Frame) -> Option<Self> {
        let priors = Priors::new(frame).each;
        let within = stored.iter().zip(&priors).all(|(value, prior)| (prior.low..=prior.high).contains(value));
        (within && stored.len() == priors.len()).then(|| Self(stored.iter().copied().collect()))
    }

    pub fn index(&self, scalar: Scalar) -> usize {
        self.0.len() - SCALARS.len() + scalar as usize
    }

    pub fn theta(&self) -> f64 {
        self.0[self.index(Scalar::Theta)]
    }

    pub fn exp(&self, scalar: Scalar) -> f64 {
        self.0[self.index(scalar)].exp()
    }

    pub fn kernel(&self, frame: &Arc<Frame>, shape: KernelShape, scale: f64) -> Kernel {
        let lengthscales: Vec<f64> = self.0.iter().take(frame.places()).map(|log| log.exp()).collect();
        let scales = Scales {
            // How far the true mean may be from the assumed one.
            constant: scale * 0.1,
            signal: scale * self.exp(Scalar::Signal),
            bowl: scale * self.exp(Scalar::Bowl),
            additive: scale * self.exp(Scalar::Additive),
            sharpness: self.exp(Scalar::Sharpness),
            effects: scale * self.exp(Scalar::Effects),
            pairs: scale * self.exp(Scalar::Pairs),
        };
        Kernel::new(frame.clone(), shape, &lengthscales, scales)
    }
}
