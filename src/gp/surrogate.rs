//! A GP together with the warp that connects it to a metric's values.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};

use super::{
    factor::Singular,
    fit::Evidence,
    frame::Frame,
    kernel::{Kernel, Variances},
    posterior::Gp,
    priors::{Hyperparameters, LEAST_NOISE, Scalar},
    warp::{Curve, Spread, Warp},
};
use crate::study::KernelShape;

/// Points, and the values to minimise that were measured there.
#[derive(Debug, Clone, Default)]
pub struct Results {
    pub points: Array2<f64>,
    pub values: Array1<f64>,
}

impl Results {
    pub fn select(&self, indices: &[usize]) -> Self {
        let rows = indices.iter().flat_map(|index| self.points.row(*index)).copied().collect();
        let points = Array2::from_shape_vec((indices.len(), self.points.ncols()), rows).expect("whole rows were taken");
        Self { points, values: self.values.select(Axis(0), indices) }
    }
}

/// What is settled about a model before it is fitted.
#[derive(Debug, Clone)]
pub struct Assumptions {
    pub frame: Arc<Frame>,
    pub shape: KernelShape,
    /// In the metric's units. `None` learns the noise.
    pub noise_sd: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct Surrogate {
    pub gp: Gp,
    pub warp: Warp,
    noise: Noise,
    /// The noise variance, as modelled, to expect of the next result.
    pub next_noise: f64,
}

#[derive(Debug, Clone, Copy)]
enum Noise {
    /// A variance, as modelled.
    Everywhere(f64),
    /// A deviation in the metric's units, which the warp stretches differently at each value.
    Measured(f64),
}

impl Assumptions {
    pub fn fit(&self, spread: Spread, results: &Results, starts: Vec<Hyperparameters>) -> Option<Hyperparameters> {
        let (places, noise_sd) = (places(spread, results.values.view()), self.noise_sd.map(|sd| spread.shrink(sd)));
        Evidence::new(&self.frame, self.shape, results.points.view(), places, noise_sd).fit(starts)
    }

    /// The model of these results, of which the hyperparameters were fitted to the first `fitted`.
    pub fn surrogate(
        &self,
        hyperparameters: &Hyperparameters,
        spread: Spread,
        results: &Results,
        fitted: usize,
    ) -> Result<Surrogate, Singular> {
        let standard = places(spread, results.values.view().split_at(Axis(0), fitted).0);
        let warp = Warp::Fitted(spread, Curve::new(hyperparameters.get(Scalar::Theta), &standard));
        let learned = Noise::Everywhere(hyperparameters.get(Scalar::LogNoise).exp() + LEAST_NOISE);
        let noise = self.noise_sd.map_or(learned, Noise::Measured);
        Surrogate::new(hyperparameters.kernel(&self.frame, self.shape), 0.0, warp, noise, results)
    }

    /// The textbook GP: no fit, warp or trend. Lengthscales are by parameter position.
    pub fn textbook(&self, lengthscales: &[f64], sd: f64, mean: f64, results: &Results) -> Result<Surrogate, Singular> {
        let variances = Variances { signal: sd * sd, ..Variances::default() };
        let kernel = Kernel::new(self.frame.clone(), self.shape, lengthscales, variances);
        Surrogate::new(kernel, mean, Warp::None, Noise::Everywhere(self.noise_sd.unwrap_or(0.0).powi(2)), results)
    }
}

impl Surrogate {
    fn new(kernel: Kernel, mean: f64, warp: Warp, noise: Noise, results: &Results) -> Result<Self, Singular> {
        let noises = results.values.mapv(|value| noise.at(value, &warp));
        let next_noise = noises.mean().unwrap_or(noise.at(mean, &warp));
        let gp =
            Gp::new(kernel, mean, results.points.clone(), results.values.mapv(|value| warp.forward(value)), noises)?;
        Ok(Self { gp, warp, noise, next_noise })
    }

    /// Adds one result under the same warp, and says how many standard deviations it lay from its prediction.
    pub fn with_result(&self, point: ArrayView1<f64>, value: f64) -> Result<(Self, f64), Singular> {
        let (gp, surprise) = self.gp.with_result(point, self.warp.forward(value), self.noise.at(value, &self.warp))?;
        Ok((Self { gp, ..*self }, surprise))
    }

    pub fn with_pending(&self, points: ArrayView2<f64>) -> Result<Gp, Singular> {
        self.gp.with_pending(points, self.next_noise)
    }
}

impl Noise {
    fn at(self, value: f64, warp: &Warp) -> f64 {
        match self {
            Self::Everywhere(variance) => variance,
            Self::Measured(sd) => warp.noise(value, sd) + LEAST_NOISE,
        }
    }
}

fn places(spread: Spread, values: ArrayView1<f64>) -> Array1<f64> {
    values.mapv(|value| spread.place(value))
}
