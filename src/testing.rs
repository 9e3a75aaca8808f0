//! What the numerical tests share.

use ndarray::{Array, Array1, Array2, ArrayView1, Dimension};

use crate::random::{Purpose, Random, normal, stream};

pub fn random(seed: u32) -> Random {
    stream(seed, Purpose::Read, 0)
}

pub fn normals(rows: usize, columns: usize, seed: u32) -> Array2<f64> {
    let mut random = random(seed);
    Array2::from_shape_simple_fn((rows, columns), || normal(&mut random))
}

/// Within the tolerance, which is relative for numbers above 1.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance * expected.abs().max(1.0), "{actual:e} is not {expected:e}");
}

#[track_caller]
pub fn assert_all_close<D: Dimension>(actual: &Array<f64, D>, expected: &Array<f64, D>, tolerance: f64) {
    assert_eq!(actual.shape(), expected.shape());
    for (actual, expected) in actual.iter().zip(expected) {
        assert_close(*actual, *expected, tolerance);
    }
}

/// Checks a gradient against central differences, along the given positions.
#[track_caller]
pub fn assert_gradient(
    function: impl Fn(Array1<f64>) -> f64,
    at: ArrayView1<f64>,
    gradient: ArrayView1<f64>,
    positions: impl IntoIterator<Item = usize>,
) {
    const STEP: f64 = 1e-5;
    let size = gradient.fold(1e-6, |size: f64, slope| size.max(slope.abs()));
    for position in positions {
        let moved = |step: f64| function(Array1::from_shape_fn(at.len(), |i| at[i] + step * f64::from(i == position)));
        assert_close(gradient[position] / size, (moved(STEP) - moved(-STEP)) / (2.0 * STEP * size), 1e-4);
    }
}
