//! Maximises any scored function over a region: many candidates, then gradient steps and moves on the grid.
//!
//! Every point that leaves here lies on its grid, obeys the restrictions, and was scored there.

mod climb;
mod grid_moves;
mod pool_moves;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use rand::RngExt;

use crate::{
    random::Random,
    space::{Metric, Region},
};

/// One or more functions to maximise, called sheets. Row i of the points lies on `sheets[i]`.
pub trait Surface {
    fn heights(&self, sheets: &[usize], points: ArrayView2<f64>) -> Array1<f64>;
    /// The heights, and a row of gradient for each.
    fn slopes(&self, sheets: &[usize], points: ArrayView2<f64>) -> (Array1<f64>, Array2<f64>);
}

/// One local search.
#[derive(Debug, Clone)]
pub struct Walker {
    pub sheet: usize,
    pub point: Array1<f64>,
    pub height: f64,
}

/// Says whether a walker may stop at a point.
pub type Admits<'a> = &'a dyn Fn(ArrayView1<f64>) -> bool;

pub struct Search<'a> {
    pub region: Region<'a>,
    /// By parameter: the distance over which the surface changes.
    lengths: Vec<f64>,
    /// The best known points, around which candidates crowd.
    leaders: Array2<f64>,
}

/// The share of candidates that lie around the leaders, at scales between these shares of the region.
const CROWD: f64 = 0.45;
const CROWD_SCALES: (f64, f64) = (0.001, 0.3);

impl<'a> Search<'a> {
    pub fn new(region: Region<'a>, lengthscales: &[f64], leaders: Array2<f64>) -> Self {
        // A lengthscale beyond the region says that the surface is smooth, not that the whole region is one spot.
        let length = |(position, length): (usize, &f64)| length.min(region.width(position)).max(1e-12);
        Self { lengths: lengthscales.iter().enumerate().map(length).collect(), region, leaders }
    }

    pub fn metric(&self) -> Metric {
        Metric::new(self.lengths.iter().copied())
    }

    /// Whether the candidates are all the points there are, so that there is nothing left to climb.
    pub fn is_exhaustive(&self) -> bool {
        self.region.space.listed().is_some()
    }

    pub fn candidates(&self, count: usize, random: &mut Random) -> Array2<f64> {
        let space = self.region.space;
        if let Some(all) = self.region.all() {
            return all;
        }
        if space.pool().is_some() {
            return self.pool_candidates(count, random);
        }
        let crowd = if self.leaders.is_empty() { 0 } else { (CROWD * count as f64) as usize };
        let (mut coordinates, _) = self.region.uniform(count - crowd, random).into_raw_vec_and_offset();
        for index in 0..crowd {
            let scale = CROWD_SCALES.0 * (CROWD_SCALES.1 / CROWD_SCALES.0).powf(random.random());
            // The leaders themselves come first, since a rule or path may peak too sharply to be found beside them.
            let scale = if index < self.leaders.nrows() { 0.0 } else { scale };
            coordinates.extend(
                self.region
                    .perturb(self.leaders.row(index % self.leaders.nrows()), scale, random)
                    .into_iter()
                    .flatten(),
            );
        }
        space.rows(coordinates)
    }

    /// The walkers' points, a row each.
    pub fn positions(&self, walkers: &[Walker]) -> Array2<f64> {
        self.region.space.rows(walkers.iter().flat_map(|walker| &walker.point).copied().collect())
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Axis, array};

    use super::*;
    use crate::{
        space::examples::{options, space, unit},
        testing::{assert_all_close, random},
    };

    /// Highest at (0.52, 0.52, option 7), with the second parameter tied to the first.
    struct Ridge;

    impl Surface for Ridge {
        fn heights(&self, _: &[usize], points: ArrayView2<f64>) -> Array1<f64> {
            points.map_axis(Axis(1), |x| -(x[0] - 0.52).powi(2) - 0.5 * (x[1] - x[0]).powi(2) - f64::from(x[2] != 7.0))
        }

        fn slopes(&self, sheets: &[usize], points: ArrayView2<f64>) -> (Array1<f64>, Array2<f64>) {
            let slope = |x: ArrayView1<f64>| [1.04 - 3.0 * x[0] + x[1], x[0] - x[1], 0.0];
            (self.heights(sheets, points), points.rows().into_iter().map(slope).collect::<Vec<_>>().into())
        }
    }

    fn summit(admits: Admits) -> Array1<f64> {
        let space = space([unit(Some(0.1)), unit(None), options(9)]);
        let search = Search::new(Region::whole(&space), &[1.0; 3], Array2::zeros((0, 3)));
        let point = array![0.0, 0.9, 2.0];
        let height = Ridge.heights(&[0], point.view().insert_axis(Axis(0)))[0];
        let mut walkers = [Walker { sheet: 0, point, height }];
        search.climb(&Ridge, &mut walkers, admits, &mut random(1));
        walkers[0].point.clone()
    }

    #[test]
    fn real_parameters_are_tuned_to_the_grid_values_that_were_chosen() {
        assert_all_close(&summit(&|_| true), &array![0.5, 0.5, 7.0], 1e-3);
    }

    #[test]
    fn a_walker_stops_only_where_it_is_admitted() {
        assert_all_close(&summit(&|x| x[0] != 0.5), &array![0.6, 0.6, 7.0], 1e-3);
    }
}
