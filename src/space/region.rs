//! A box within the space, and ways to draw valid coordinates from it.

use ndarray::{Array2, ArrayView1};
use rand::RngExt;

use super::{Axis, Space};
use crate::random::{Random, normal};

/// Bounds on the numeric coordinates. Every option of a categorical parameter stays open.
#[derive(Debug, Clone)]
pub struct Region<'a> {
    pub space: &'a Space,
    pub low: Vec<f64>,
    pub high: Vec<f64>,
}

impl<'a> Region<'a> {
    pub fn whole(space: &'a Space) -> Self {
        Self { space, low: vec![0.0; space.dimensions()], high: vec![1.0; space.dimensions()] }
    }

    /// The smallest box that holds these rows, as far as they lie in the space.
    pub fn around(space: &'a Space, rows: &Array2<f64>) -> Self {
        let mut region = Self::whole(space);
        for (position, column) in rows.columns().into_iter().enumerate() {
            if !space.axes()[position].is_categorical() {
                region.low[position] = column.fold(1.0, |low, x| x.min(low)).max(0.0);
                region.high[position] = column.fold(0.0, |high, x| x.max(high)).min(1.0);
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

    /// Turns a uniform draw from [0, 1) into an evenly spread coordinate.
    pub fn quantile(&self, position: usize, draw: f64) -> f64 {
        let axis = &self.space.axes()[position];
        match self.width(position) {
            1.0 => axis.quantile(draw),
            width => axis.snap(self.low[position] + draw * width),
        }
    }

    pub fn uniform(&self, count: usize, random: &mut Random) -> Array2<f64> {
        let shape = (count, self.space.dimensions());
        Array2::from_shape_fn(shape, |(_, position)| self.quantile(position, random.random()))
    }

    /// Moves some of the centre's coordinates, by about `scale` times the region's width.
    pub fn perturb(&self, centre: ArrayView1<f64>, scale: f64, random: &mut Random) -> Vec<f64> {
        // Among many parameters, a move along all of them at once is almost never an improvement.
        const MOVED_AT_ONCE: f64 = 12.0;
        let dimensions = centre.len() as f64;
        let moved = |(position, (axis, &from)): (usize, (&Axis, &f64))| match axis {
            Axis::Options(_) if random.random::<f64>() * dimensions < 1.0 => axis.quantile(random.random()),
            Axis::Options(_) => from,
            _ => {
                let moves = dimensions <= MOVED_AT_ONCE || random.random::<f64>() * dimensions < MOVED_AT_ONCE;
                let shift = if moves { normal(random) * scale * self.width(position) } else { 0.0 };
                axis.snap((from + shift).clamp(self.low[position], self.high[position]))
            }
        };
        self.space.axes().iter().zip(centre).enumerate().map(moved).collect()
    }

    /// Every point of the region. The space must be finite, and small enough to list.
    pub fn enumerate(&self) -> Array2<f64> {
        let inside = |(position, axis): (usize, &Axis)| {
            let all = (0..axis.count().unwrap_or(0)).map(|index| axis.coordinate_at(index));
            all.filter(|coordinate| axis.is_categorical() || self.spans(position, *coordinate)).collect()
        };
        let choices: Vec<Vec<f64>> = self.space.axes().iter().enumerate().map(inside).collect();
        let mut rows = Array2::zeros((choices.iter().map(Vec::len).product(), choices.len()));
        let mut run = 1;
        for (choices, mut column) in choices.iter().zip(rows.columns_mut()) {
            let repeated = choices.iter().flat_map(|coordinate| std::iter::repeat_n(coordinate, run)).cycle();
            column.iter_mut().zip(repeated).for_each(|(slot, coordinate)| *slot = *coordinate);
            run *= choices.len();
        }
        rows
    }
}
