//! The posterior: a prior conditioned on results, and perhaps on pending points.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};

use super::{
    factor::{Factor, Singular},
    frame::Sites,
    kernel::Kernel,
};
use crate::parallel;

#[derive(Debug, Clone)]
pub struct Gp {
    pub kernel: Arc<Kernel>,
    prior_mean: f64,
    /// The results' points, then the pending ones.
    points: Array2<f64>,
    sites: Sites,
    factor: Factor,
    /// By result: its noise variance, and K⁻¹ (z - prior mean).
    noise: Array1<f64>,
    weights: Array1<f64>,
    residuals: Array1<f64>,
}

/// The posterior at a block of points.
#[derive(Debug, Clone)]
pub struct Marginals {
    pub means: Array1<f64>,
    pub variances: Array1<f64>,
    /// W k, a row per point. The dot product of two rows is what the results took off their covariance.
    pub whitened: Array2<f64>,
}

/// Points are scored in blocks of this many: enough for a fast matrix product, and few enough for the cache.
const BLOCK: usize = 128;
/// Rounding can take a variance below zero. It is held at this share of the prior's.
const VARIANCE_FLOOR: f64 = 1e-16;

impl Gp {
    pub fn new(
        kernel: Kernel,
        prior_mean: f64,
        points: Array2<f64>,
        values: Array1<f64>,
        noise: Array1<f64>,
    ) -> Result<Self, Singular> {
        let sites = kernel.frame.sites(points.view());
        let mut covariance = kernel.among(points.view(), &sites);
        covariance.diag_mut().scaled_add(1.0, &noise);
        let (factor, residuals) = (Factor::new(covariance)?, values - prior_mean);
        let weights = factor.unwhiten(factor.whiten(residuals.view().insert_axis(Axis(0))).view()).remove_axis(Axis(0));
        Ok(Self { kernel: Arc::new(kernel), prior_mean, points, sites, factor, noise, weights, residuals })
    }

    /// The points of the results.
    pub fn points(&self) -> ArrayView2<'_, f64> {
        self.points.slice(s![..self.weights.len(), ..])
    }

    /// Results and pending points.
    pub fn size(&self) -> usize {
        self.points.nrows()
    }

    pub fn bytes(&self) -> usize {
        self.factor.bytes() + (2 * self.points.len() + 3 * self.size()) * size_of::<f64>()
    }

    /// The results, as modelled.
    pub fn values(&self) -> Array1<f64> {
        &self.residuals + self.prior_mean
    }

    /// The posterior mean at each result, which the solve has already given away.
    pub fn fitted(&self) -> Array1<f64> {
        &self.residuals - &self.noise * &self.weights + self.prior_mean
    }

    /// K⁻¹ and K⁻¹ (z - prior mean), from which follows each result's prediction by the others.
    pub fn precision(&self) -> (Array2<f64>, Array1<f64>) {
        (self.factor.unwhiten(self.factor.whiten(Array2::eye(self.size()).view()).view()), self.weights.clone())
    }

    /// Adds one result in O(n²), and says how many standard deviations it lay from its prediction.
    pub fn with_result(&self, point: ArrayView1<f64>, value: f64, noise: f64) -> Result<(Self, f64), Singular> {
        debug_assert_eq!(self.size(), self.weights.len(), "results come before pending points");
        let mut next = self.with_pending(point.insert_axis(Axis(0)), noise)?;
        let push = |vector: &Array1<f64>, last: f64| vector.iter().copied().chain([last]).collect::<Array1<f64>>();
        next.noise = push(&self.noise, noise);
        next.residuals = push(&self.residuals, value - self.prior_mean);
        let surprise = next.factor.last_row().dot(&next.residuals);
        next.weights = push(&self.weights, 0.0) + surprise * &next.factor.last_row();
        Ok((next, surprise))
    }

    /// Adds points whose results are still to come. They reduce the variance and leave the mean alone.
    pub fn with_pending(&self, pending: ArrayView2<f64>, noise: f64) -> Result<Self, Singular> {
        if pending.is_empty() {
            return Ok(self.clone());
        }
        let mut own = self.kernel.among(pending, &self.kernel.frame.sites(pending));
        own.diag_mut().mapv_inplace(|variance| variance + noise);
        let factor = self.factor.extended(self.kernel.between(pending, &self.sites, self.size()).view(), own)?;
        let mut points = self.points.clone();
        points.append(Axis(0), pending).expect("all points have the same parameters");
        Ok(Self { sites: self.kernel.frame.sites(points.view()), points, factor, ..self.clone() })
    }

    /// O(n) a point, against O(n²) with the variance.
    pub fn means(&self, points: ArrayView2<f64>) -> Array1<f64> {
        let blocks = points.axis_chunks_iter(Axis(0), BLOCK);
        blocks.flat_map(|block| self.with_results(block).dot(&self.weights) + self.prior_mean).collect()
    }

    pub fn marginals(&self, points: ArrayView2<f64>) -> Marginals {
        let count = points.nrows();
        let (mut means, mut variances) = (Array1::zeros(count), Array1::zeros(count));
        let mut whitened = Array2::zeros((count, self.size()));
        let outputs = means.axis_chunks_iter_mut(Axis(0), BLOCK).zip(variances.axis_chunks_iter_mut(Axis(0), BLOCK));
        let blocks = points.axis_chunks_iter(Axis(0), BLOCK).zip(whitened.axis_chunks_iter_mut(Axis(0), BLOCK));
        let work = count * self.size() * (self.size() + 200);
        parallel::map(blocks.zip(outputs).collect(), work, |((points, mut whitened), (mut means, mut variances))| {
            let across = self.kernel.between(points, &self.sites, self.size());
            whitened.assign(&self.factor.whiten(across.view()));
            for (index, explained) in whitened.rows().into_iter().enumerate() {
                let prior = self.kernel.variance(points.row(index));
                means[index] = self.prior_mean + across.slice(s![index, ..self.weights.len()]).dot(&self.weights);
                variances[index] = (prior - explained.dot(&explained)).max(VARIANCE_FLOOR * prior);
            }
        });
        Marginals { means, variances, whitened }
    }

    /// A row per point: the gradient of `by_mean * mean + by_whitened · whitened`.
    pub fn gradients(&self, points: ArrayView2<f64>, by_mean: &[f64], by_whitened: ArrayView2<f64>) -> Array2<f64> {
        let mut by_site = self.factor.unwhiten(by_whitened);
        let mut gradients = Array2::zeros(points.dim());
        for (index, (mut weights, mut gradient)) in by_site.rows_mut().into_iter().zip(gradients.rows_mut()).enumerate()
        {
            weights.slice_mut(s![..self.weights.len()]).scaled_add(by_mean[index], &self.weights);
            self.add_site_gradient(points.row(index), weights.view(), gradient.as_slice_mut().expect("rows are fresh"));
        }
        gradients
    }

    /// The prior covariances of the points with the results.
    pub(super) fn with_results(&self, points: ArrayView2<f64>) -> Array2<f64> {
        self.kernel.between(points, &self.sites, self.weights.len())
    }

    pub(super) fn add_site_gradient(&self, point: ArrayView1<f64>, weights: ArrayView1<f64>, gradient: &mut [f64]) {
        self.kernel.add_gradient(point, &self.sites, weights.to_slice().expect("rows are contiguous"), gradient);
    }

    /// The weights on the results that turn each row, a prior draw at the results' points, into a posterior draw.
    pub(super) fn corrections(&self, mut draws: Array2<f64>, mut normal: impl FnMut() -> f64) -> Array2<f64> {
        debug_assert_eq!(self.size(), self.weights.len(), "paths are conditioned on results alone");
        for mut draw in draws.rows_mut() {
            draw.zip_mut_with(&self.noise, |value, noise| *value += noise.sqrt() * normal() - self.prior_mean);
        }
        -self.factor.unwhiten(self.factor.whiten(draws.view()).view()) + &self.weights
    }

    pub(super) fn prior_mean(&self) -> f64 {
        self.prior_mean
    }
}
