//! A box within the space, and ways to draw valid coordinates from it.

use ndarray::{Array2, ArrayView1, aview1};
use rand::RngExt;

use super::{Axis, Metric, Space};
use crate::{
    random::{Random, normal},
    rank::top,
};

/// Bounds on the numeric coordinates. Every option of a categorical parameter stays open.
///
/// Constraints come first: to obey them, a drawn point may leave the box.
#[derive(Debug, Clone)]
pub struct Region<'a> {
    pub space: &'a Space,
    pub low: Vec<f64>,
    pub high: Vec<f64>,
}

/// A point of the opening design becomes the nearest of this many members of a pool.
const STAND_INS: usize = 4;
/// A region may hold few of a pool's members, so this many are drawn for each that is wanted.
const POOL_DRAWS: usize = 8;
/// How often a forbidden draw is repeated before it is moved to the nearest allowed point.
const REDRAWS: usize = 4;

impl<'a> Region<'a> {
    pub fn whole(space: &'a Space) -> Self {
        let (low, high) = space.axes().iter().map(Axis::extent).unzip();
        Self { space, low, high }
    }

    /// The smallest box that holds these rows, as far as they lie in the space.
    pub fn around(space: &'a Space, rows: &Array2<f64>) -> Self {
        let mut region = Self::whole(space);
        for (position, column) in rows.columns().into_iter().enumerate() {
            if !space.axes()[position].is_categorical() {
                let (first, last) = space.axes()[position].extent();
                region.low[position] = column.fold(last, |low, x| x.min(low)).max(first);
                region.high[position] = column.fold(first, |high, x| x.max(high)).min(last);
            }
        }
        region
    }

    /// The part of the region within `reach` of the centre along each fine axis.
    #[must_use]
    pub fn near(mut self, centre: ArrayView1<f64>, reach: f64) -> Self {
        for position in (0..centre.len()).filter(|position| self.space.axes()[*position].is_fine()) {
            let centre = centre[position].clamp(self.low[position], self.high[position]);
            self.low[position] = self.low[position].max(centre - reach);
            self.high[position] = self.high[position].min(centre + reach);
        }
        self
    }

    pub fn width(&self, position: usize) -> f64 {
        self.high[position] - self.low[position]
    }

    pub fn spans(&self, position: usize, coordinate: f64) -> bool {
        (self.low[position]..=self.high[position]).contains(&coordinate)
    }

    pub fn contains(&self, point: ArrayView1<f64>) -> bool {
        let mut axes = self.space.axes().iter().enumerate();
        axes.all(|(position, axis)| axis.is_categorical() || self.spans(position, point[position]))
    }

    /// Allowed points, evenly spread: `count` of them, or fewer where they are hard to find.
    pub fn uniform(&self, count: usize, random: &mut Random) -> Array2<f64> {
        if let Some(pool) = self.space.pool() {
            let members = (0..POOL_DRAWS * count)
                .take_while(|_| !pool.is_empty())
                .map(|_| pool.row(random.random_range(0..pool.nrows())));
            return self.space.rows(members.filter(|row| self.contains(*row)).take(count).flatten().copied().collect());
        }
        let draws = (0..count).filter_map(|_| self.stand_in(self.in_box(random), random));
        self.space.rows(draws.flatten().collect())
    }

    /// The point itself if it is allowed, and otherwise a random one that is.
    pub(super) fn stand_in(&self, mut point: Vec<f64>, random: &mut Random) -> Option<Vec<f64>> {
        if self.space.pool().is_some() {
            let (members, metric) = (self.uniform(STAND_INS, random), Metric::new(vec![1.0; point.len()]));
            let nearest = top(metric.squares(aview1(&point), members.view()).map(|square| -square), 1);
            return nearest.first().map(|row| members.row(*row).to_vec());
        }
        if self.space.admits(&point) {
            return Some(point);
        }
        let is_whole = (0..point.len()).all(|at| (self.low[at], self.high[at]) == self.space.axes()[at].extent());
        for _ in 0..REDRAWS {
            point = self.in_box(random);
            if let Some(polytope) = self.space.polytope().filter(|_| is_whole) {
                polytope.draw(self.space, &mut point, random);
            }
            if !self.space.is_forbidden(&self.space.decode(&point)) {
                break;
            }
        }
        self.space.settle(point)
    }

    fn in_box(&self, random: &mut Random) -> Vec<f64> {
        let draw = |(position, axis): (usize, &Axis)| match (self.low[position], self.high[position]) {
            own if own == axis.extent() => axis.quantile(random.random()),
            (low, high) => axis.snap(low + random.random::<f64>() * (high - low)),
        };
        self.space.axes().iter().enumerate().map(draw).collect()
    }

    /// Moves some of the centre's coordinates, by about `scale` times the region's width.
    pub fn perturb(&self, centre: ArrayView1<f64>, scale: f64, random: &mut Random) -> Option<Vec<f64>> {
        // Among many parameters, a move along all of them at once is almost never an improvement.
        const MOVED_AT_ONCE: f64 = 12.0;
        let dimensions = centre.len() as f64;
        let moved = |(position, (axis, &from)): (usize, (&Axis, &f64))| match axis {
            Axis::Options(_) if random.random::<f64>() * dimensions < 1.0 => axis.quantile(random.random()),
            Axis::Options(_) => axis.snap(from),
            _ => {
                let moves = dimensions <= MOVED_AT_ONCE || random.random::<f64>() * dimensions < MOVED_AT_ONCE;
                let shift = if moves { normal(random) * scale * self.width(position) } else { 0.0 };
                axis.snap((from + shift).clamp(self.low[position], self.high[position]))
            }
        };
        self.space.settle(self.space.axes().iter().zip(centre).enumerate().map(moved).collect())
    }

    /// Every point of the region, if the space has few enough to list.
    pub fn all(&self) -> Option<Array2<f64>> {
        let inside = self.space.listed()?.rows().into_iter().filter(|row| self.contains(*row));
        Some(self.space.rows(inside.flatten().copied().collect()))
    }

    /// Up to `count` members of the space's pool that are nearest the point.
    pub fn members_near(&self, point: ArrayView1<f64>, metric: &Metric, count: usize) -> Array2<f64> {
        let Some(pool) = self.space.pool() else { return self.space.rows(Vec::new()) };
        let nearest = top(metric.squares(point.view(), pool.view()).map(|square| -square), count);
        let inside = nearest.into_iter().map(|row| pool.row(row)).filter(|row| self.contains(*row));
        self.space.rows(inside.flatten().copied().collect())
    }
}
