//! W, the inverse of the Cholesky factor of the results' covariance K, so that K⁻¹ = Wᵀ W.
//!
//! Keeping the inverse makes every use a plain matrix product. The rows of the last fit are shared
//! between clones, and later rows form a tail, so an extension never copies the large part.

use std::sync::Arc;

use ndarray::{Array2, ArrayView1, ArrayView2, s};

use crate::linalg::{Filled, add_product, inverse_cholesky, product};

#[derive(Debug, Clone, Default)]
pub struct Factor {
    bulk: Arc<Array2<f64>>,
    tail: Arc<Array2<f64>>,
}

/// The covariance was not positive definite, even with the most jitter.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("the results' covariance could not be factored")]
pub struct Singular;

/// Added to the diagonal in turn, as shares of the prior variance, until the factor is sound.
const JITTERS: [f64; 5] = [0.0, 1e-11, 1e-8, 1e-5, 1e-2];
/// A pivot below this share of the prior variance is mostly rounding error.
const SMALLEST_PIVOT: f64 = 1e-13;

impl Factor {
    /// From the lower triangle of K.
    pub fn new(covariance: Array2<f64>) -> Result<Self, Singular> {
        let scale = covariance.diag().to_owned();
        let tail = Arc::new(Array2::zeros((0, scale.len())));
        Ok(Self { bulk: Arc::new(sound_inverse_factor(covariance, scale.view())?), tail })
    }

    pub fn size(&self) -> usize {
        self.tail.ncols()
    }

    pub fn bytes(&self) -> usize {
        (self.bulk.len() + self.tail.len()) * size_of::<f64>()
    }

    /// Adds points, given their covariances with the present ones and the lower triangle of their own.
    pub fn extended(&self, across: ArrayView2<f64>, mut own: Array2<f64>) -> Result<Self, Singular> {
        let (size, kept, scale) = (self.size(), self.tail.nrows(), own.diag().to_owned());
        let whitened = self.whiten(across);
        add_product(own.view_mut(), -1.0, whitened.view(), whitened.t(), Filled::Fully);
        let corner = sound_inverse_factor(own, scale.view())?;
        let mut tail = Array2::zeros((kept + scale.len(), size + scale.len()));
        tail.slice_mut(s![..kept, ..size]).assign(&self.tail);
        tail.slice_mut(s![kept.., size..]).assign(&corner);
        let solved = self.unwhiten(whitened.view());
        add_product(tail.slice_mut(s![kept.., ..size]), -1.0, corner.view(), solved.view(), Filled::Fully);
        Ok(Self { bulk: self.bulk.clone(), tail: Arc::new(tail) })
    }

    /// W times each row.
    pub fn whiten(&self, rows: ArrayView2<f64>) -> Array2<f64> {
        let bulk = self.bulk.nrows();
        let mut result = Array2::zeros(rows.dim());
        add_product(result.slice_mut(s![.., ..bulk]), 1.0, rows.slice(s![.., ..bulk]), self.bulk.t(), Filled::Above);
        add_product(result.slice_mut(s![.., bulk..]), 1.0, rows, self.tail.t(), Filled::Fully);
        result
    }

    /// Wᵀ times each row. After [`Self::whiten`], that completes a solve with K.
    pub fn unwhiten(&self, rows: ArrayView2<f64>) -> Array2<f64> {
        let bulk = self.bulk.nrows();
        let mut result = product(rows.slice(s![.., bulk..]), self.tail.view());
        add_product(result.slice_mut(s![.., ..bulk]), 1.0, rows.slice(s![.., ..bulk]), self.bulk.view(), Filled::Below);
        result
    }

    /// The newest row of an extended factor.
    pub fn last_row(&self) -> ArrayView1<'_, f64> {
        self.tail.row(self.tail.nrows() - 1)
    }
}

fn sound_inverse_factor(mut covariance: Array2<f64>, scale: ArrayView1<f64>) -> Result<Array2<f64>, Singular> {
    let is_sound =
        |factor: &Array2<f64>| factor.diag().iter().zip(scale).all(|(w, k)| w * w * k * SMALLEST_PIVOT < 1.0);
    let attempt = |jitter: &f64| {
        covariance.diag_mut().scaled_add(*jitter, &scale);
        inverse_cholesky(covariance.view()).filter(is_sound)
    };
    JITTERS.iter().find_map(attempt).ok_or(Singular)
}
