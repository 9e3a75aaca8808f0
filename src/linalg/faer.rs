//! The default back end: pure Rust, with SIMD chosen at run time.

use faer::{
    Accum, Mat, Par,
    dyn_stack::{MemBuffer, MemStack},
    linalg::{
        cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch},
        matmul::triangular::{
            BlockStructure::{Rectangular, TriangularLower, TriangularUpper},
            matmul,
        },
        triangular_inverse::invert_lower_triangular,
    },
};
use faer_ext::IntoFaer;
use ndarray::{Array2, ArrayView2, ArrayViewMut2};

use super::Filled;

/// `sum += scale * left * right`.
pub fn add_product(sum: ArrayViewMut2<f64>, scale: f64, left: ArrayView2<f64>, right: ArrayView2<f64>, filled: Filled) {
    let structure = match filled {
        Filled::Fully => Rectangular,
        Filled::Below => TriangularLower,
        Filled::Above => TriangularUpper,
    };
    let (sum, left, right) = (sum.into_faer(), left.into_faer(), right.into_faer());
    matmul(sum, Rectangular, Accum::Add, left, Rectangular, right, structure, scale, Par::Seq);
}

/// The lower triangular W with `W A Wᵀ = I`, from A's lower triangle, if A is positive definite.
pub fn inverse_cholesky(matrix: ArrayView2<f64>) -> Option<Array2<f64>> {
    let size = matrix.nrows();
    let mut factor = Mat::zeros(size, size);
    factor.copy_from_triangular_lower(matrix.into_faer());
    let mut scratch = MemBuffer::new(cholesky_in_place_scratch::<f64>(size, Par::Seq, Default::default()));
    cholesky_in_place(factor.as_mut(), Default::default(), Par::Seq, MemStack::new(&mut scratch), Default::default())
        .ok()?;
    let mut inverse = Array2::zeros((size, size));
    invert_lower_triangular(inverse.view_mut().into_faer(), factor.as_ref(), Par::Seq);
    Some(inverse)
}

/// `Wᵀ W` for a lower triangular W. Only the lower triangle of the result counts.
pub fn lower_gram(factor: ArrayView2<f64>) -> Array2<f64> {
    let mut gram = Array2::zeros(factor.dim());
    let (result, factor) = (gram.view_mut().into_faer(), factor.into_faer());
    matmul(
        result,
        TriangularLower,
        Accum::Replace,
        factor.transpose(),
        TriangularUpper,
        factor,
        TriangularLower,
        1.0,
        Par::Seq,
    );
    gram
}
