//! One output's posterior at blocks of points, with its gradients and its updates for pending points.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::{
    Output,
    belief::{Belief, Slope},
};
use crate::{
    gp::{Gp, Marginals, Sites},
    linalg::{Filled, add_product},
};

/// One output's model, with the rule's anchors.
pub struct Anchored {
    gp: Gp,
    noise: f64,
    sites: Sites,
    anchors: Marginals,
}

pub struct Table {
    /// Block by block, as they were considered: W k for each point.
    pub whitened: Vec<Array2<f64>>,
    pub means: Array1<f64>,
    pub variances: Array1<f64>,
    /// Points × anchors.
    pub covariances: Array2<f64>,
    /// For each booked point, the column that it adds to `whitened`.
    booked: Vec<Array1<f64>>,
}

/// Booking a point leaves at least this share of a variance, since rounding could take it below zero.
const LEAST_LEFT: f64 = 1e-10;

impl Anchored {
    pub fn new(Output { expected: gp, noise, .. }: &Output, anchors: ArrayView2<f64>) -> Self {
        Self { gp: gp.clone(), noise: *noise, sites: gp.kernel.frame.sites(anchors), anchors: gp.marginals(anchors) }
    }

    pub fn table(&self, points: ArrayView2<f64>) -> Table {
        let Marginals { means, variances, whitened } = self.gp.marginals(points);
        let mut covariances = self.gp.kernel.between(points, &self.sites, self.anchors.means.len());
        add_product(covariances.view_mut(), -1.0, whitened.view(), self.anchors.whitened.t(), Filled::Fully);
        Table { whitened: vec![whitened], means, variances, covariances, booked: Vec::new() }
    }

    pub fn belief<'a>(&'a self, table: &'a Table, row: usize) -> Belief<'a> {
        Belief {
            mean: table.means[row],
            variance: table.variances[row],
            noise: self.noise,
            covariances: table.covariances.row(row).to_slice().expect("rows are contiguous"),
            anchor_variances: self.anchors.variances.as_slice().expect("a vector is contiguous"),
        }
    }

    /// With v = W k, the variance is k(x, x) - v·v, and a covariance is k(x, anchor) - v·v(anchor).
    pub fn gradients(&self, points: ArrayView2<f64>, whitened: &Array2<f64>, slopes: &[Slope]) -> Array2<f64> {
        let by_mean: Vec<f64> = slopes.iter().map(|slope| slope.mean).collect();
        let by_variance: Array1<f64> = slopes.iter().map(|slope| slope.variance).collect();
        let shape = (slopes.len(), self.anchors.means.len());
        let by_covariance = Array2::from_shape_fn(shape, |(row, anchor)| slopes[row].covariances[anchor]);
        let mut by_whitened = whitened * &(-2.0 * by_variance).insert_axis(Axis(1));
        add_product(by_whitened.view_mut(), -1.0, by_covariance.view(), self.anchors.whitened.view(), Filled::Fully);
        let mut gradients = self.gp.gradients(points, &by_mean, by_whitened.view());
        for ((point, gradient), slope) in points.rows().into_iter().zip(gradients.rows_mut()).zip(slopes) {
            let gradient = gradient.into_slice().expect("rows are contiguous");
            self.gp.kernel.add_variance_gradient(point, slope.variance, gradient);
            self.gp.kernel.add_gradient(point, &self.sites, &slope.covariances, gradient);
        }
        gradients
    }

    /// The rank-one update of the table for a result to come at one of its points.
    pub fn book(&mut self, table: &mut Table, points: ArrayView2<f64>, index: usize) {
        let rows = || table.whitened.iter().flat_map(|block| block.rows());
        let own = rows().nth(index).expect("the point was considered");
        let (kernel, point) = (&self.gp.kernel, points.row(index).insert_axis(Axis(0)));
        let mut column = kernel.between(point, &kernel.frame.sites(points), points.nrows()).remove_axis(Axis(0));
        let spread = (table.variances[index] + self.noise).max(LEAST_LEFT * column[index]).sqrt();
        column.iter_mut().zip(rows()).for_each(|(covariance, row)| *covariance -= row.dot(&own));
        table.booked.iter().for_each(|earlier| column.scaled_add(-earlier[index], earlier));
        column /= spread;

        let at_anchors = &table.covariances.row(index) / spread;
        let reduce =
            |variance: &mut f64, share: &f64| *variance = (*variance - share * share).max(LEAST_LEFT * *variance);
        table.variances.zip_mut_with(&column, reduce);
        self.anchors.variances.zip_mut_with(&at_anchors, reduce);
        let (left, right) = (column.view().insert_axis(Axis(1)), at_anchors.view().insert_axis(Axis(0)));
        add_product(table.covariances.view_mut(), -1.0, left, right, Filled::Fully);
        table.booked.push(column);
    }
}
