//! Posterior sample paths by pathwise conditioning: a draw from the prior, plus the kernel's correction for
//! its residual at the results, noise included.

use ndarray::{Array1, Array2, ArrayView2};

use super::{posterior::Gp, prior_paths::PriorPaths};
use crate::{
    linalg::{Filled, add_product},
    random::{Random, normal},
};

pub struct Paths {
    gp: Gp,
    prior: PriorPaths,
    /// Paths × results.
    corrections: Array2<f64>,
}

impl Paths {
    pub fn draw(gp: &Gp, count: usize, random: &mut Random) -> Self {
        let prior = PriorPaths::draw(&gp.kernel, gp.prior_mean(), count, random);
        let at_results = prior.values(gp.kernel.frame.rows(gp.points()).view());
        let corrections = gp.corrections(at_results.t().as_standard_layout().into_owned(), || normal(random));
        Self { gp: gp.clone(), prior, corrections }
    }

    /// Points × paths.
    pub fn values(&self, points: ArrayView2<f64>) -> Array2<f64> {
        let mut values = self.prior.values(self.gp.kernel.frame.rows(points).view());
        add_product(values.view_mut(), 1.0, self.gp.with_results(points).view(), self.corrections.t(), Filled::Fully);
        values
    }

    /// The value of each point on its own path, and the gradient there.
    pub fn gradients(&self, paths: &[usize], points: ArrayView2<f64>) -> (Array1<f64>, Array2<f64>) {
        let frame = &self.gp.kernel.frame;
        let (mut values, by_place) = self.prior.gradients(paths, frame.rows(points).view());
        let (with_results, mut gradients) = (self.gp.with_results(points), Array2::zeros(points.dim()));
        for (row, correction) in paths.iter().map(|path| self.corrections.row(*path)).enumerate() {
            values[row] += with_results.row(row).dot(&correction);
            let gradient = gradients.row_mut(row).into_slice().expect("rows are fresh");
            frame.add_gradient(by_place.row(row).iter().copied(), gradient);
            self.gp.add_site_gradient(points.row(row), correction, gradient);
        }
        (values, gradients)
    }
}
