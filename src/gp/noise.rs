//! The noise variance of a result, as modelled.

use ndarray::Array1;

use super::{
    priors::{Hyperparameters, Scalar},
    warp::standard_unit,
};

/// A part that is the same at every result, and a part that the warp stretches.
#[derive(Debug, Clone, Copy)]
pub struct Noise {
    pub even: f64,
    /// A variance, in places between the best and the worst result.
    pub stretched: f64,
}

impl Noise {
    /// A known deviation, in places, passes through the warp. Otherwise the noise is learned as modelled.
    pub fn new(hyperparameters: &Hyperparameters, known_sd: Option<f64>) -> Self {
        Self::of(if known_sd.is_none() { hyperparameters.exp(Scalar::Noise) } else { 0.0 }, known_sd.unwrap_or(0.0))
    }

    /// The noise of a result whose standard error, in places, may have been told.
    pub fn unless(self, error: Option<f64>) -> Self {
        error.map_or(self, |error| Self::of(0.0, error))
    }

    fn of(learned: f64, known_sd: f64) -> Self {
        // The first floor keeps the factor sound. The second keeps the fit from bending the warp just to
        // magnify a crowd of all but equal results at the optimum.
        Self { even: learned + 1e-10, stretched: known_sd.powi(2) + 1e-12 }
    }

    /// Where the warp has this slope.
    pub fn at(self, slope: f64) -> f64 {
        self.even + self.stretched * slope * slope
    }
}

/// The factor on the prior's variances. Results that agree better than their known noise are a
/// coincidence, and no sign that the whole surface is that flat.
pub fn prior_scale(places: &Array1<f64>, known_sd: Option<f64>, errors: &[Option<f64>]) -> f64 {
    let least = errors.iter().map(|error| error.or(known_sd).unwrap_or(0.0)).reduce(f64::min);
    (2.0 * least.unwrap_or(0.0) / standard_unit(places)).max(1.0).powi(2)
}
