//! The hyperparameters, and every prior and bound on them.

use std::sync::Arc;

use ndarray::Array1;

use super::{
    frame::Frame,
    kernel::{Kernel, Variances},
};
use crate::study::KernelShape;

/// ln lengthscale for each parameter, then the [`Scalar`]s.
#[derive(Debug, Clone, PartialEq)]
pub struct Hyperparameters(pub Array1<f64>);

#[derive(Debug, Clone, Copy)]
pub enum Scalar {
    LogSignal,
    LogTrend,
    LogNoise,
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

/// Even a noise-free result gets this variance, as modelled, which keeps the factor sound.
pub const LEAST_NOISE: f64 = 1e-8;

const SCALARS: [Prior; 4] = [
    Prior { mean: 0.0, sd: 1.5, low: -9.0, high: 7.0 },
    Prior { mean: -1.0, sd: 2.0, low: -9.0, high: 7.0 },
    Prior { mean: -9.0, sd: 4.0, low: -20.0, high: 0.5 },
    Prior { mean: 0.0, sd: 3.0, low: -2.0, high: 14.0 },
];

/// In the order of [`Hyperparameters`].
pub fn priors(frame: &Frame) -> Vec<Prior> {
    // Distances grow with the root of the dimension, so lengthscales must too, or all points look unrelated.
    let numeric = Prior { mean: (0.28 * (frame.places() as f64).sqrt()).ln(), sd: 1.0, low: -5.0, high: 4.5 };
    let mut priors = vec![numeric; frame.places()];
    for position in &frame.positions[frame.numeric()..] {
        priors[*position].mean = 1.5_f64.ln();
    }
    priors.extend(SCALARS);
    priors
}

impl Hyperparameters {
    /// The prior's mode.
    pub fn typical(frame: &Frame) -> Self {
        Self(priors(frame).iter().map(|prior| prior.mean).collect())
    }

    /// Stored hyperparameters, if they are of this layout and within today's bounds.
    pub fn recognise(stored: &[f64], frame: &Frame) -> Option<Self> {
        let priors = priors(frame);
        let within = stored.iter().zip(&priors).all(|(value, prior)| (prior.low..=prior.high).contains(value));
        (within && stored.len() == priors.len()).then(|| Self(stored.iter().copied().collect()))
    }

    pub fn index(&self, scalar: Scalar) -> usize {
        self.0.len() - SCALARS.len() + scalar as usize
    }

    pub fn get(&self, scalar: Scalar) -> f64 {
        self.0[self.index(scalar)]
    }

    pub fn kernel(&self, frame: &Arc<Frame>, shape: KernelShape) -> Kernel {
        let lengthscales: Vec<f64> = self.0.iter().take(frame.places()).map(|log| log.exp()).collect();
        let (signal, trend) = (self.get(Scalar::LogSignal).exp(), self.get(Scalar::LogTrend).exp());
        // The constant stands for an unknown mean, of the size of the standardised results.
        Kernel::new(frame.clone(), shape, &lengthscales, Variances { signal, trend, constant: 1.0 })
    }
}
