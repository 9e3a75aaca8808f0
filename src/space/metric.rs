//! Distances between rows of coordinates.

use ndarray::{ArrayView1, ArrayView2};

#[derive(Debug, Clone)]
pub struct Metric {
    weights: Vec<f64>,
}

impl Metric {
    /// A difference of one length along a parameter is a distance of 1.
    pub fn new(lengths: impl IntoIterator<Item = f64>) -> Self {
        Self { weights: lengths.into_iter().map(|length| length.powi(-2)).collect() }
    }

    /// The squared distance from the point to each row.
    pub fn squares<'a>(&'a self, point: ArrayView1<'a, f64>, rows: ArrayView2<'a, f64>) -> impl Iterator<Item = f64> {
        let point = point.to_slice().expect("coordinates are stored row by row");
        let rows = rows.to_slice().expect("coordinates are stored row by row");
        // Within the space no numeric difference is above 1, so the cap only touches different options.
        rows.chunks_exact(point.len()).map(move |row| {
            row.iter().zip(point).zip(&self.weights).map(|((a, b), weight)| weight * ((a - b) * (a - b)).min(1.0)).sum()
        })
    }

    /// The distance from the point to the nearest row, which is infinite if there is none.
    pub fn nearest(&self, point: ArrayView1<f64>, rows: ArrayView2<f64>) -> f64 {
        self.squares(point.view(), rows.view()).fold(f64::INFINITY, f64::min).sqrt()
    }

    pub fn any_within(&self, distance: f64, point: ArrayView1<f64>, rows: ArrayView2<f64>) -> bool {
        self.squares(point.view(), rows.view()).any(|square| square < distance * distance)
    }
}
