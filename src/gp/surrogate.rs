//! A GP together with the warp that connects it to a metric's values.

use std::sync::Arc;

use ndarray::{Array1, ArrayView1, ArrayView2, Axis};

use super::{
    factor::Singular,
    fit::Evidence,
    frame::Frame,
    kernel::{Kernel, Scales},
    noise::{Noise, prior_scale},
    posterior::Gp,
    priors::Hyperparameters,
    results::Results,
    warp::{Curve, Spread, Warp},
};
use crate::study::KernelShape;

/// What is settled about a model before it is fitted.
#[derive(Debug, Clone)]
pub struct Assumptions {
    pub frame: Arc<Frame>,
    pub shape: KernelShape,
    /// In the metric's units. `None` learns the noise.
    pub noise_sd: Option<f64>,
    /// What to expect far from all results, as modelled.
    pub mean: f64,
}

#[derive(Debug, Clone)]
pub struct Surrogate {
    pub gp: Gp,
    pub warp: Warp,
    noise: Noise,
    /// The noise variance, as modelled, to expect of the next result.
    pub next_noise: f64,
}

impl Assumptions {
    pub fn fit(&self, spread: Spread, results: &Results, starts: Vec<Hyperparameters>) -> Option<Hyperparameters> {
        let (places, noise_sd) = (places(spread, results.values.view()), self.noise_sd.map(|sd| spread.shrink(sd)));
        Evidence::new(self, results.points.view(), places, noise_sd, errors(spread, &results.errors)).fit(starts)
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
        let warp = Warp::Fitted(spread, Curve::new(hyperparameters.theta(), &standard));
        let noise_sd = self.noise_sd.map(|sd| spread.shrink(sd));
        let kernel = hyperparameters.kernel(
            &self.frame,
            self.shape,
            prior_scale(&standard, noise_sd, &errors(spread, &results.errors[..fitted])),
        );
        // Equal results have no deviation to measure the assumed mean in.
        let mean = if spread.is_flat { 0.0 } else { self.mean };
        Surrogate::new(kernel, mean, warp, Noise::new(hyperparameters, noise_sd), results)
    }

    /// The textbook GP: no fit, warp or trend. Lengthscales are by parameter position.
    pub fn textbook(&self, lengthscales: &[f64], sd: f64, results: &Results) -> Result<Surrogate, Singular> {
        let kernel =
            Kernel::new(self.frame.clone(), self.shape, lengthscales, Scales { signal: sd * sd, ..Scales::default() });
        let noise = Noise { even: self.noise_sd.unwrap_or(0.0).powi(2), stretched: 0.0 };
        Surrogate::new(kernel, self.mean, Warp::None, noise, results)
    }
}

impl Surrogate {
    fn new(kernel: Kernel, mean: f64, warp: Warp, noise: Noise, results: &Results) -> Result<Self, Singular> {
        let noises = Array1::from_iter(
            results.values.iter().zip(&results.errors).map(|(value, error)| noise_of(noise, warp, *value, *error)),
        );
        let next_noise = noises.mean().unwrap_or(noise.even);
        let gp =
            Gp::new(kernel, mean, results.points.clone(), results.values.mapv(|value| warp.forward(value)), noises)?;
        Ok(Self { gp, warp, noise, next_noise })
    }

    /// Adds one result under the same warp, and says how many standard deviations it lay from its prediction.
    pub fn with_result(&self, point: ArrayView1<f64>, value: f64, error: Option<f64>) -> Result<(Self, f64), Singular> {
        let (gp, surprise) =
            self.gp.with_result(point, self.warp.forward(value), noise_of(self.noise, self.warp, value, error))?;
        Ok((Self { gp, ..*self }, surprise))
    }

    /// The fitted deviation, as modelled, of a result with no error of its own.
    pub fn learned_sd(&self) -> f64 {
        self.noise.even.sqrt()
    }

    pub fn with_pending(&self, points: ArrayView2<f64>) -> Result<Gp, Singular> {
        self.gp.with_pending(points, self.next_noise)
    }
}

fn places(spread: Spread, values: ArrayView1<f64>) -> Array1<f64> {
    values.mapv(|value| spread.place(value))
}

fn errors(spread: Spread, errors: &[Option<f64>]) -> Vec<Option<f64>> {
    errors.iter().map(|error| error.map(|error| spread.shrink(error))).collect()
}

fn noise_of(usual: Noise, warp: Warp, value: f64, error: Option<f64>) -> f64 {
    match (warp, error) {
        (Warp::Fitted(spread, _), _) => usual.unless(error.map(|error| spread.shrink(error))).at(warp.slope(value)),
        (Warp::None, Some(error)) => (error * error).min(1e200),
        (Warp::None, None) => usual.even,
    }
}
