//! Fits the hyperparameters, the warp's among them, by maximum a posteriori.

use std::sync::Arc;

use ndarray::{Array1, ArrayView2, Axis};

use super::{
    frame::{Frame, Sites},
    priors::{Hyperparameters, LEAST_NOISE, Prior, Scalar, priors},
    warp::Curve,
};
use crate::{
    descent::{Descent, Limits},
    linalg::{inverse_cholesky, lower_gram},
    parallel,
    study::KernelShape,
};

/// The results that a fit explains.
pub struct Evidence<'a> {
    frame: &'a Arc<Frame>,
    shape: KernelShape,
    points: ArrayView2<'a, f64>,
    sites: Sites,
    /// Each result's place between the best and the worst.
    places: Array1<f64>,
    /// In places. `None` learns the noise.
    noise_sd: Option<f64>,
    priors: Vec<Prior>,
}

const MOST_EVALUATIONS: usize = 60;
/// A gain in log posterior that is too small to matter.
const NEGLIGIBLE: f64 = 0.005;

impl<'a> Evidence<'a> {
    pub fn new(
        frame: &'a Arc<Frame>,
        shape: KernelShape,
        points: ArrayView2<'a, f64>,
        places: Array1<f64>,
        noise_sd: Option<f64>,
    ) -> Self {
        Self { frame, shape, points, sites: frame.sites(points), places, noise_sd, priors: priors(frame) }
    }

    /// The best fit that descent reaches from any of the starts, unless none of them can be evaluated.
    pub fn fit(&self, starts: Vec<Hyperparameters>) -> Option<Hyperparameters> {
        let of_priors = |part: fn(&Prior) -> f64| self.priors.iter().map(part).collect();
        let limits = Limits {
            low: of_priors(|prior| prior.low),
            high: of_priors(|prior| prior.high),
            stride: of_priors(|prior| 0.3 * prior.sd),
            absolute: NEGLIGIBLE,
            relative: 0.0,
        };
        let descend = |start: Hyperparameters| {
            let mut descent = Descent::new(start.0.view(), &limits);
            for _ in 0..MOST_EVALUATIONS {
                let Some(trial) = descent.trial() else { break };
                let failed = || (f64::INFINITY, start.0.clone());
                let (cost, gradient) = self.cost(&Hyperparameters(trial.clone())).unwrap_or_else(failed);
                descent.report(cost, gradient.view());
            }
            descent.lowest()
        };
        let work = MOST_EVALUATIONS * self.places.len().pow(2) * (self.places.len() + 200);
        let ends = parallel::map(starts, work, descend).into_iter().filter(|(_, cost)| cost.is_finite());
        ends.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(end, _)| Hyperparameters(end))
    }

    /// The negative log posterior, up to a constant, and its gradient.
    pub(super) fn cost(&self, at: &Hyperparameters) -> Option<(f64, Array1<f64>)> {
        let kernel = at.kernel(self.frame, self.shape);
        let curve = Curve::new(at.get(Scalar::Theta), &self.places);
        let (values, slopes) = (self.places.mapv(|u| curve.value(u)), self.places.mapv(|u| curve.slope(u)));
        let noise = match self.noise_sd {
            Some(sd) => slopes.mapv(|slope| (sd * slope).powi(2)),
            None => Array1::from_elem(values.len(), at.get(Scalar::LogNoise).exp()),
        };
        let mut covariance = kernel.among(self.points, &self.sites);
        covariance.diag_mut().zip_mut_with(&noise, |variance, noise| *variance += noise + LEAST_NOISE);
        let factor = inverse_cholesky(covariance.view())?;
        let whitened = factor.dot(&values);
        let mut weights = Array1::zeros(values.len());
        factor.axis_iter(Axis(0)).zip(&whitened).for_each(|(row, share)| weights.scaled_add(*share, &row));
        // The slopes are the warp's Jacobian, without which squeezing the results would always pay.
        let mut cost = 0.5 * whitened.dot(&whitened) - (&factor.diag() * &slopes).mapv(f64::ln).sum();

        // d cost / d K is (K⁻¹ - w wᵀ) / 2. An entry below the diagonal also stands for its mirror image.
        let mut by_covariance = lower_gram(factor.view());
        for (mut row, weight) in by_covariance.rows_mut().into_iter().zip(&weights) {
            row.scaled_add(-weight, &weights);
        }
        by_covariance.diag_mut().mapv_inplace(|slope| slope / 2.0);
        let (lengthscales, variances) = kernel.own_gradient(self.points, &self.sites, &by_covariance);
        let by_log_noise = &by_covariance.diag() * &noise;
        let theta = curve.theta_slopes(&self.places, &values);
        let mut by_theta = weights.dot(&theta.values) - theta.log_slopes.sum();
        let mut by_noise = by_log_noise.sum();
        if self.noise_sd.is_some() {
            (by_theta, by_noise) = (by_theta + 2.0 * by_log_noise.dot(&theta.log_slopes), 0.0);
        }
        let mut gradient: Array1<f64> =
            lengthscales.into_iter().chain([variances.signal, variances.trend, by_noise, by_theta]).collect();

        for ((slope, value), prior) in gradient.iter_mut().zip(&at.0).zip(&self.priors) {
            let deviations = (value - prior.mean) / prior.sd;
            cost += 0.5 * deviations * deviations;
            *slope += deviations / prior.sd;
        }
        Some((cost, gradient))
    }
}
