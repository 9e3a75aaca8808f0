//! A space that holds only the given points.
//!
//! Each numeric axis keeps just the values that its members have, so their coordinates decode exactly.

use std::sync::Arc;

use ndarray::{Array2, ArrayView1};

use super::{Axis, Point, Space};
use crate::parallel;

impl Space {
    /// Whether the point lies within the bounds and on the grid, and obeys the restrictions.
    pub fn could_suggest(&self, point: &Point) -> bool {
        self.axes.iter().zip(point.iter()).all(|(axis, value)| axis.as_suggested(*value).is_some()) && self.obeys(point)
    }

    #[must_use]
    pub fn pooled<'a>(&self, candidates: impl IntoIterator<Item = &'a Point>) -> Self {
        let members: Vec<&Point> = candidates.into_iter().filter(|point| self.could_suggest(point)).collect();
        let levels = |(position, axis): (usize, &Axis)| {
            let mut values: Vec<f64> = members.iter().map(|point| point[position]).collect();
            values.sort_unstable_by(f64::total_cmp);
            values.dedup();
            if values.is_empty() { axis.clone() } else { axis.only(values.into()) }
        };
        let axes =
            parallel::map(self.axes.iter().enumerate().collect(), 100 * members.len() * self.dimensions(), levels);
        let mut space = self.with(axes, Some(self.encode(members.iter().copied())));
        if space.axes.iter().any(has_twins) {
            let decoded = space.pool().into_iter().flat_map(|pool| pool.rows()).map(|row| space.decode(row));
            let aliases = decoded.zip(members).filter(|(decoded, member)| decoded != *member);
            space.aliases = Arc::new(aliases.map(|(decoded, member)| (decoded, member.clone())).collect());
        }
        space
    }

    /// The members' coordinates.
    pub fn pool(&self) -> Option<&Array2<f64>> {
        self.pool.as_deref()
    }

    pub(super) fn narrowed_pool(&self, pool: &Array2<f64>, tighter: &[(usize, Axis)]) -> Self {
        let mut axes = self.axes.clone();
        let mut kept: Vec<(usize, Vec<f64>)> = Vec::new();
        for (position, narrow) in tighter {
            let own = &self.axes[*position];
            let values = (0..own.count().filter(|_| !pool.is_empty()).unwrap_or(0)).map(|index| own.value_at(index));
            let values: Vec<f64> = values.filter(|value| narrow.as_suggested(*value).is_some()).collect();
            kept.push((*position, values.iter().map(|value| own.encode(*value)).collect()));
            axes[*position] = if values.is_empty() { narrow.clone() } else { own.only(values.into()) };
        }
        let is_among =
            |coordinates: &[f64], own: f64| coordinates.get(coordinates.partition_point(|at| *at < own)) == Some(&own);
        let is_kept =
            |row: &ArrayView1<f64>| kept.iter().all(|(position, coordinates)| is_among(coordinates, row[*position]));
        self.with(axes, Some(self.rows(pool.rows().into_iter().filter(is_kept).flatten().copied().collect())))
    }
}

/// Whether two values, such as 0.3 and 0.1 + 0.2, are too close for their coordinates to tell apart.
fn has_twins(axis: &Axis) -> bool {
    let Axis::Levels(_, levels) = axis else { return false };
    let is_close = |pair: &&[f64]| {
        pair[1] - pair[0] < 1e-12 * pair[1].abs() || axis.encode(pair[1]) - axis.encode(pair[0]) < 1e-12
    };
    levels.windows(2).filter(is_close).flatten().any(|level| axis.decode(axis.encode(*level)) != *level)
}
