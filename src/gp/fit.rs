//! Fits the hyperparameters, the warp's among them, by maximum a posteriori.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::{
    frame::Sites,
    kernel::Scales,
    noise::{Noise, prior_scale},
    priors::{Hyperparameters, Priors, Scalar},
    surrogate::Assumptions,
    warp::{Curve, ROUNDING},
};
use crate::{
    linalg::{inverse_cholesky, lower_gram},
    parallel,
};

/// The results that a fit explains.
pub struct Evidence<'a> {
    assumptions: &'a Assumptions,
    points: ArrayView2<'a, f64>,
    sites: Sites,
    /// Each result's place between the best and the worst.
    places: Array1<f64>,
    /// In places. `None` learns the noise.
    noise_sd: Option<f64>,
    /// In places. A result that has one takes it for its noise.
    errors: Vec<Option<f64>>,
    priors: Priors,
    prior_scale: f64,
    /// For each result, the one at which the warp's slope is taken for the Jacobian.
    witnesses: Vec<usize>,
}

const MOST_EVALUATIONS: usize = 60;
/// A gain in log posterior that is too small to matter.
const NEGLIGIBLE: f64 = 0.005;

impl<'a> Evidence<'a> {
    pub fn new(
        assumptions: &'a Assumptions,
        points: ArrayView2<'a, f64>,
        places: Array1<f64>,
        noise_sd: Option<f64>,
        errors: Vec<Option<f64>>,
    ) -> Self {
        // The best result lies exactly where the warp is steepest, by construction and not by evidence. Its
        // own slope would reward any θ without bound, so the runner-up's stands in.
        let others = (0..places.len()).filter(|index| places[*index] > ROUNDING);
        let runner_up = others.min_by(|a, b| places[*a].total_cmp(&places[*b])).unwrap_or(0);
        let witnesses =
            (0..places.len()).map(|index| if places[index] > ROUNDING { index } else { runner_up }).collect();
        let (sites, priors) = (assumptions.frame.sites(points), Priors::new(&assumptions.frame));
        let prior_scale = prior_scale(&places, noise_sd, &errors);
        Self { assumptions, points, sites, places, noise_sd, errors, priors, prior_scale, witnesses }
    }

    /// The best fit that descent reaches from any of the starts, unless none of them can be evaluated.
    pub fn fit(&self, starts: Vec<Hyperparameters>) -> Option<Hyperparameters> {
        let descend = |start| self.priors.descend(start, MOST_EVALUATIONS, NEGLIGIBLE, |at| self.cost(at));
        let work = MOST_EVALUATIONS * self.places.len().pow(2) * (self.places.len() + 200);
        let ends = parallel::map(starts, work, descend).into_iter().filter(|(_, cost)| cost.is_finite());
        ends.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(end, _)| end)
    }

    /// The negative log likelihood, up to a constant, and its gradient.
    pub(super) fn cost(&self, at: &Hyperparameters) -> Option<(f64, Array1<f64>)> {
        let kernel = at.kernel(&self.assumptions.frame, self.assumptions.shape, self.prior_scale);
        let curve = Curve::new(at.theta(), &self.places);
        let (values, slopes) = (self.places.mapv(|u| curve.value(u)), self.places.mapv(|u| curve.slope(u)));
        let noise = Noise::new(at, self.noise_sd);
        let mut covariance = kernel.among(self.points, &self.sites);
        for ((variance, slope), error) in covariance.diag_mut().iter_mut().zip(&slopes).zip(&self.errors) {
            *variance += noise.unless(*error).at(*slope);
        }
        let Solved { factor, whitened, weights } = Solved::new(&covariance, &(&values - self.assumptions.mean))?;
        // The slopes are the warp's Jacobian, without which squeezing the results would always pay.
        let cost = 0.5 * whitened.dot(&whitened)
            - (slopes.select(Axis(0), &self.witnesses) * factor.diag()).mapv(f64::ln).sum();

        let by_covariance = by_covariance(&factor, &weights);
        let (lengthscales, by) = kernel.own_gradient(self.points, &self.sites, &by_covariance);
        let Scales { signal, bowl, additive, sharpness, effects, pairs, .. } = by;
        let theta = curve.theta_slopes(&self.places, &values);
        let (mut by_even, by_stretched) = (by_covariance.diag().sum(), &slopes * &slopes * by_covariance.diag());
        let mut by_stretch = 2.0 * noise.stretched * by_stretched.dot(&theta.log_slopes);
        for (index, error) in self.errors.iter().enumerate().filter(|(_, error)| error.is_some()) {
            by_even -= by_covariance[[index, index]];
            by_stretch += 2.0
                * (noise.unless(*error).stretched - noise.stretched)
                * by_stretched[index]
                * theta.log_slopes[index];
        }
        let by_noise = if self.noise_sd.is_none() { by_even * at.exp(Scalar::Noise) } else { 0.0 };
        let by_theta =
            weights.dot(&theta.values) + by_stretch - theta.log_slopes.select(Axis(0), &self.witnesses).sum();
        let scalars = [signal, bowl, additive, sharpness, effects, pairs, by_noise, by_theta];
        Some((cost, lengthscales.into_iter().chain(scalars).collect()))
    }
}

/// W, W r and K⁻¹ r, for the residuals r.
pub struct Solved {
    pub factor: Array2<f64>,
    pub whitened: Array1<f64>,
    pub weights: Array1<f64>,
}

impl Solved {
    pub fn new(covariance: &Array2<f64>, residuals: &Array1<f64>) -> Option<Self> {
        let factor = inverse_cholesky(covariance.view())?;
        let (whitened, mut weights) = (factor.dot(residuals), Array1::zeros(residuals.len()));
        factor.axis_iter(Axis(0)).zip(&whitened).for_each(|(row, share)| weights.scaled_add(*share, &row));
        Some(Self { factor, whitened, weights })
    }
}

/// d cost / d K is (K⁻¹ - w wᵀ) / 2. An entry below the diagonal also stands for its mirror image.
pub fn by_covariance(factor: &Array2<f64>, weights: &Array1<f64>) -> Array2<f64> {
    let mut slopes = lower_gram(factor.view());
    for (mut row, weight) in slopes.rows_mut().into_iter().zip(weights) {
        row.scaled_add(-weight, weights);
    }
    slopes.diag_mut().mapv_inplace(|slope| slope / 2.0);
    slopes
}
