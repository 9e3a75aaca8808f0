//! The handful of dense operations that the GP needs, on `ndarray` views.
//!
//! Both back ends run on the calling thread, since sums that are split by thread count round differently.

#[cfg(not(feature = "lapack"))]
#[path = "faer.rs"]
mod backend;
#[cfg(feature = "lapack")]
#[path = "lapack.rs"]
mod backend;

use ndarray::{Array2, ArrayView2};

pub use self::backend::{add_product, inverse_cholesky, lower_gram};

/// Where a square matrix may be other than zero. The zeros must really be there.
#[derive(Debug, Clone, Copy)]
pub enum Filled {
    Fully,
    Below,
    Above,
}

pub fn product(left: ArrayView2<f64>, right: ArrayView2<f64>) -> Array2<f64> {
    let mut result = Array2::zeros((left.nrows(), right.ncols()));
    add_product(result.view_mut(), 1.0, left, right, Filled::Fully);
    result
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::*;
    use crate::testing::{assert_all_close, normals};

    fn by_definition(left: ArrayView2<f64>, right: ArrayView2<f64>) -> Array2<f64> {
        Array2::from_shape_fn((left.nrows(), right.ncols()), |(i, j)| (&left.row(i) * &right.column(j)).sum())
    }

    fn lower(matrix: &Array2<f64>) -> Array2<f64> {
        Array2::from_shape_fn(matrix.dim(), |(i, j)| if j <= i { matrix[[i, j]] } else { 0.0 })
    }

    #[test]
    fn products_match_their_definition_for_every_layout() {
        for size in [0, 1, 7, 150] {
            let (wide, triangle) = (normals(5, size + 3, 1), lower(&normals(size, size, 2)));
            let left = wide.slice(s![.., ..size]);
            for (right, filled) in [(triangle.view(), Filled::Below), (triangle.t(), Filled::Above)] {
                let mut sum = Array2::ones((5, size));
                add_product(sum.view_mut(), -2.0, left, right, filled);
                assert_all_close(&sum, &(1.0 - 2.0 * by_definition(left, right)), 1e-11);
                assert_all_close(&product(left, right), &by_definition(left, right), 1e-11);
            }
        }
    }

    #[test]
    fn the_inverse_factor_whitens_and_its_gram_inverts() {
        for size in [0, 1, 7, 150] {
            let root = normals(size, size + 20, 3);
            let matrix = by_definition(root.view(), root.t());
            let factor = inverse_cholesky(lower(&matrix).view()).unwrap();
            assert_eq!(factor, lower(&factor));
            let inverse = by_definition(factor.t(), factor.view());
            assert_all_close(&by_definition(inverse.view(), matrix.view()), &Array2::eye(size), 1e-9);
            assert_all_close(&lower(&lower_gram(factor.view())), &lower(&inverse), 1e-11);
        }
    }

    #[test]
    fn an_indefinite_matrix_has_no_factor() {
        assert!(inverse_cholesky(ndarray::array![[1.0, 0.0], [2.0, 1.0]].view()).is_none());
    }
}
