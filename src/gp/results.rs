//! One metric's results, as the model sees them.

use ndarray::{Array1, Array2, ArrayView1, Axis};

use crate::{rank::top, space::Metric};

#[derive(Debug, Clone)]
pub struct Results {
    pub points: Array2<f64>,
    /// Lower is better.
    pub values: Array1<f64>,
    /// Standard errors, where they were told.
    pub errors: Vec<Option<f64>>,
    /// Where each stands in the order in which they were told.
    pub indices: Vec<usize>,
}

impl Results {
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        let mut points = Array2::zeros((rows.len(), self.points.ncols()));
        points.rows_mut().into_iter().zip(rows).for_each(|(mut point, row)| point.assign(&self.points.row(*row)));
        let (values, indices) =
            rows.iter().map(|row| (self.values[*row], self.indices[*row])).unzip::<_, _, Vec<_>, _>();
        Self { points, values: values.into(), errors: rows.iter().map(|row| self.errors[*row]).collect(), indices }
    }

    pub fn append(&mut self, more: &Self) {
        self.points.append(Axis(0), more.points.view()).expect("all points have the same parameters");
        self.values.append(Axis(0), more.values.view()).expect("vectors can be joined");
        self.errors.extend(&more.errors);
        self.indices.extend(&more.indices);
    }

    /// The rows of the `count` best results, best first.
    pub fn best(&self, count: usize) -> Vec<usize> {
        top(self.values.iter().map(|value| -value), count)
    }

    /// The rows of the `count` results nearest the centre, nearest first.
    pub fn nearest(&self, centre: ArrayView1<f64>, metric: &Metric, count: usize) -> Vec<usize> {
        top(metric.squares(centre.view(), self.points.view()).map(|square| -square), count)
    }
}
