//! Where experiments work: a GP whose sign, blurred by a standard normal, gives each outcome.
//!
//! Expectation propagation stands a noisy number, called a site, in for each outcome. The sites are then
//! results like any others, so the posterior is an ordinary [`Gp`].

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView2, Zip};

use super::{
    factor::Singular,
    fit::{Solved, by_covariance},
    frame::Frame,
    kernel::{Kernel, Scales},
    posterior::Gp,
    priors::{Hyperparameters, Priors},
};
use crate::{normal::log_cdf, study::KernelShape};

/// Outcomes are 1 where an experiment worked, and -1 where it failed.
pub struct Classifier<'a> {
    frame: &'a Arc<Frame>,
    points: ArrayView2<'a, f64>,
    outcomes: &'a Array1<f64>,
    /// By site: its precision, and that times its distance from the prior mean.
    precisions: Array1<f64>,
    pulls: Array1<f64>,
}

/// The factor on the prior's variances. Far above the blur's 1, it expects failures to have sharp edges.
const SCALE: f64 = 25.0;
/// Far from all trials, an experiment is a little more likely to work than not.
const PRIOR_MEAN: f64 = 1.5;
/// All sites move at once, so each goes only part of the way.
const DAMPING: f64 = 0.7;
const SWEEPS: usize = 10;
/// In a fit, the sites start from those of the evaluation before.
const WARM_SWEEPS: usize = 3;
const EVALUATIONS: usize = 16;
const NEGLIGIBLE: f64 = 0.05;
const LEAST_PRECISION: f64 = 1e-8;

impl<'a> Classifier<'a> {
    pub fn new(frame: &'a Arc<Frame>, points: ArrayView2<'a, f64>, outcomes: &'a Array1<f64>) -> Self {
        let precisions = Array1::from_elem(outcomes.len(), 1.0 / SCALE);
        Self { frame, points, outcomes, pulls: (outcomes * SCALE.sqrt() - PRIOR_MEAN) / SCALE, precisions }
    }

    /// By maximum a posteriori, on the propagation's estimate of the evidence.
    pub fn fit(mut self) -> Hyperparameters {
        let (typical, priors, mut sweeps) = (Hyperparameters::typical(self.frame), Priors::new(self.frame), SWEEPS);
        let cost = |at: &Hyperparameters| self.cost(at, std::mem::replace(&mut sweeps, WARM_SWEEPS));
        priors.descend(typical, EVALUATIONS, NEGLIGIBLE, cost).0
    }

    /// The chance that an experiment works is Φ(mean / √(1 + variance)) under this posterior. The number is
    /// the log evidence for it, against failures that strike anywhere at one unknown rate.
    pub fn posterior(mut self, hyperparameters: &Hyperparameters) -> Result<(Gp, f64), Singular> {
        let kernel = self.kernel(hyperparameters);
        let prior = kernel.among(self.points, &self.frame.sites(self.points));
        let cost = (0..SWEEPS).try_fold(0.0, |_, _| Some(self.sweep(&prior)?.0)).ok_or(Singular)?;
        let (sites, noise) = (self.pulls / &self.precisions + PRIOR_MEAN, 1.0 / self.precisions);
        Ok((Gp::new(kernel, PRIOR_MEAN, self.points.to_owned(), sites, noise)?, cost_at_random(self.outcomes) - cost))
    }

    fn kernel(&self, at: &Hyperparameters) -> Kernel {
        at.kernel(self.frame, KernelShape::Matern52, SCALE)
    }

    /// Where the sites have settled, the evidence has the gradient of a regression on them.
    pub(super) fn cost(&mut self, at: &Hyperparameters, sweeps: usize) -> Option<(f64, Array1<f64>)> {
        let (kernel, sites) = (self.kernel(at), self.frame.sites(self.points));
        let prior = kernel.among(self.points, &sites);
        (1..sweeps).try_for_each(|_| self.sweep(&prior).map(drop))?;
        let (cost, solved) = self.sweep(&prior)?;
        let (lengthscales, by) =
            kernel.own_gradient(self.points, &sites, &by_covariance(&solved.factor, &solved.weights));
        let Scales { signal, bowl, additive, sharpness, effects, pairs, .. } = by;
        Some((
            cost,
            lengthscales.into_iter().chain([signal, bowl, additive, sharpness, effects, pairs, 0.0, 0.0]).collect(),
        ))
    }

    /// Moves each site to agree with its outcome, given what the others predict there. Returns the negative
    /// log evidence before the move.
    fn sweep(&mut self, prior: &Array2<f64>) -> Option<(f64, Solved)> {
        let mut covariance = prior.clone();
        covariance.diag_mut().scaled_add(1.0, &self.precisions.recip());
        let solved = Solved::new(&covariance, &(&self.pulls / &self.precisions))?;
        let mut diagonal = Array1::<f64>::zeros(prior.nrows());
        solved
            .factor
            .rows()
            .into_iter()
            .for_each(|row| diagonal.zip_mut_with(&row, |sum, entry| *sum += entry * entry));
        let mut cost = 0.5 * solved.whitened.dot(&solved.whitened) - solved.factor.diag().ln().sum();
        let sites = Zip::from(&mut self.precisions).and(&mut self.pulls).and(self.outcomes);
        sites.and(&diagonal).and(&solved.weights).for_each(|precision, pull, outcome, inverse, weight| {
            let (mean, variance) = (*pull / *precision - weight / inverse, (1.0 / inverse - 1.0 / *precision).max(0.0));
            let spread = (1.0 + variance).sqrt();
            let z = outcome * (mean + PRIOR_MEAN) / spread;
            let (log_chance, ratio) = log_cdf(z);
            cost -= log_chance + 0.5 * (weight * weight / inverse - inverse.ln());
            let (slope, bend) = (outcome * ratio / spread, (ratio * (z + ratio)).clamp(0.0, 1.0) / (1.0 + variance));
            let per_share = 1.0 / (1.0 - variance * bend);
            *precision += DAMPING * ((bend * per_share).max(LEAST_PRECISION) - *precision);
            *pull += DAMPING * ((bend * mean + slope) * per_share - *pull);
        });
        Some((cost, solved))
    }
}

/// The negative log evidence of the outcomes under Laplace's rule of succession.
fn cost_at_random(outcomes: &Array1<f64>) -> f64 {
    let mut seen = [1.0, 1.0];
    let surprise = |outcome: &f64| {
        let (kind, total): (usize, f64) = (usize::from(*outcome > 0.0), seen[0] + seen[1]);
        seen[kind] += 1.0;
        (total / (seen[kind] - 1.0)).ln()
    };
    outcomes.iter().map(surprise).sum()
}
