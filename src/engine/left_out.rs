//! A second look for rules that explore. A bounded model is most unsure where it left results out, so the
//! places that it likes are judged again with the results that really lie there.

use ndarray::{Array2, ArrayView2, Axis};

use crate::{gp::Results, parallel, space::Metric};

/// How many places get a second look, at the least.
pub const PLACES: usize = 16;
/// How many left-out results are brought back, over all places together.
const RECALLED: usize = 256;

/// The points of the left-out results nearest these places.
pub fn recall(left_out: &Results, places: ArrayView2<f64>, metric: &Metric) -> Array2<f64> {
    let each = RECALLED.div_ceil(places.nrows().max(1));
    let work = 10 * places.nrows() * left_out.points.len();
    let mut rows =
        parallel::map(places.axis_iter(Axis(0)).collect(), work, |place| left_out.nearest(place, metric, each))
            .concat();
    rows.sort_unstable();
    rows.dedup();
    left_out.select(&rows).points
}
