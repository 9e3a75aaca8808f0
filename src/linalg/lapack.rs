//! The `lapack` back end: `ndarray-linalg` on the system's OpenBLAS.

use std::{ffi::c_int, sync::Once};

// Only the other back end calls it, and a feature cannot take a dependency away.
use faer_ext as _;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, linalg::general_mat_mul};
use ndarray_linalg::{Cholesky, Diag, SolveTriangular, UPLO};

use super::Filled;

#[allow(unsafe_code)]
unsafe extern "C" {
    safe fn openblas_set_num_threads(threads: c_int);
}

fn stay_on_this_thread() {
    static SET: Once = Once::new();
    SET.call_once(|| openblas_set_num_threads(1));
}

/// `sum += scale * left * right`. `ndarray` has no triangular product, so the zeros are multiplied too.
pub fn add_product(mut sum: ArrayViewMut2<f64>, scale: f64, left: ArrayView2<f64>, right: ArrayView2<f64>, _: Filled) {
    stay_on_this_thread();
    if !left.is_empty() && !right.is_empty() {
        general_mat_mul(scale, &left, &right, 1.0, &mut sum);
    }
}

/// The lower triangular W with `W A Wᵀ = I`, from A's lower triangle, if A is positive definite.
pub fn inverse_cholesky(matrix: ArrayView2<f64>) -> Option<Array2<f64>> {
    stay_on_this_thread();
    let identity = Array2::eye(matrix.nrows());
    if matrix.is_empty() {
        return Some(identity);
    }
    let inverse = matrix.cholesky(UPLO::Lower).ok()?.solve_triangular(UPLO::Lower, Diag::NonUnit, &identity).ok()?;
    Some(inverse.as_standard_layout().into_owned())
}

/// `Wᵀ W` for a lower triangular W. Only the lower triangle of the result counts.
pub fn lower_gram(factor: ArrayView2<f64>) -> Array2<f64> {
    super::product(factor.t(), factor)
}
